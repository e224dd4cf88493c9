/* The values that the engine gives shaders: time, the camera's matrices, lights, and the object's place. */
#include "unity/pipeline/builtins.h"

#include <math.h>
#include <string.h>

#include "base/trig.h"

enum { VECTOR = 4, MATRIX = 16, ARRAY_LIGHTS = 8, LIGHT_ARRAY = ARRAY_LIGHTS * VECTOR };

/* Each list is one block: X(scope, id, Unity's name, floats). */

#define FRAME_UNIFORMS(X)                                                   \
    X(FRAME, TIME, "_Time", VECTOR)                                         \
    X(FRAME, SIN_TIME, "_SinTime", VECTOR)                                  \
    X(FRAME, COS_TIME, "_CosTime", VECTOR)                                  \
    X(FRAME, DELTA_TIME, "unity_DeltaTime", VECTOR)                         \
    X(FRAME, TIME_PARAMETERS, "_TimeParameters", VECTOR)                    \
    X(FRAME, AMBIENT, "unity_AmbientSky", VECTOR)                           \
    X(FRAME, AMBIENT_HORIZON, "unity_AmbientEquator", VECTOR)               \
    X(FRAME, AMBIENT_BELOW, "unity_AmbientGround", VECTOR)                  \
    X(FRAME, HALF_AMBIENT, "glstate_lightmodel_ambient", VECTOR)            \
    X(FRAME, REFLECTED, "unity_IndirectSpecColor", VECTOR)                  \
    X(FRAME, LINEAR_R, "unity_SHAr", VECTOR)                                \
    X(FRAME, LINEAR_G, "unity_SHAg", VECTOR)                                \
    X(FRAME, LINEAR_B, "unity_SHAb", VECTOR)                                \
    X(FRAME, SQUARE_R, "unity_SHBr", VECTOR)                                \
    X(FRAME, SQUARE_G, "unity_SHBg", VECTOR)                                \
    X(FRAME, SQUARE_B, "unity_SHBb", VECTOR)                                \
    X(FRAME, LAST_HARMONICS, "unity_SHC", VECTOR)                           \
    X(FRAME, FOG_COLOR, "unity_FogColor", VECTOR)                           \
    X(FRAME, FOG_PARAMS, "unity_FogParams", VECTOR)                         \
    X(FRAME, SHADOW_PARAMS, "_MainLightShadowParams", VECTOR)               \
    X(FRAME, SHADOW_MAP_SIZE, "_MainLightShadowmapSize", VECTOR)            \
    X(FRAME, MAIN_POSITION, "_MainLightPosition", VECTOR)                   \
    X(FRAME, MAIN_COLOR, "_MainLightColor", VECTOR)                         \
    X(FRAME, LIGHT_DATA, "unity_LightData", VECTOR)                         \
    X(FRAME, FURTHER_COUNT, "_AdditionalLightsCount", VECTOR)               \
    X(FRAME, FURTHER_POSITIONS, "_AdditionalLightsPosition", LIGHT_ARRAY)   \
    X(FRAME, FURTHER_COLORS, "_AdditionalLightsColor", LIGHT_ARRAY)         \
    X(FRAME, FURTHER_FALLOFFS, "_AdditionalLightsAttenuation", LIGHT_ARRAY) \
    X(FRAME, FURTHER_SPOTS, "_AdditionalLightsSpotDir", LIGHT_ARRAY)

#define VIEW_UNIFORMS(X)                                                           \
    X(VIEW, TO_VIEW, "unity_MatrixV", MATRIX)                                      \
    X(VIEW, INVERSE_VIEW, "unity_MatrixInvV", MATRIX)                              \
    X(VIEW, PROJECTION, "glstate_matrix_projection", MATRIX)                       \
    X(VIEW, INVERSE_PROJECTION, "unity_MatrixInvP", MATRIX)                        \
    X(VIEW, VIEW_PROJECTION, "unity_MatrixVP", MATRIX)                             \
    X(VIEW, INVERSE_VIEW_PROJECTION, "unity_MatrixInvVP", MATRIX)                  \
    X(VIEW, TO_CAMERA, "unity_WorldToCamera", MATRIX)                              \
    X(VIEW, FROM_CAMERA, "unity_CameraToWorld", MATRIX)                            \
    X(VIEW, LENS, "unity_CameraProjection", MATRIX)                                \
    X(VIEW, INVERSE_LENS, "unity_CameraInvProjection", MATRIX)                     \
    X(VIEW, CLIP_PLANES, "unity_CameraWorldClipPlanes", 6 * VECTOR)                \
    X(VIEW, CAMERA_POSITION, "_WorldSpaceCameraPos", VECTOR)                       \
    X(VIEW, PROJECTION_PARAMS, "_ProjectionParams", VECTOR)                        \
    X(VIEW, UPRIGHT_PARAMS, "_ProjectionParams, where nothing is flipped", VECTOR) \
    X(VIEW, SCALE_BIAS, "_ScaleBiasRt", VECTOR)                                    \
    X(VIEW, SCREEN_PARAMS, "_ScreenParams", VECTOR)                                \
    X(VIEW, SCREEN_SIZE, "_ScreenSize", VECTOR)                                    \
    X(VIEW, DEPTH_PARAMS, "_ZBufferParams", VECTOR)                                \
    X(VIEW, ORTHO_PARAMS, "unity_OrthoParams", VECTOR)                             \
    X(VIEW, TO_SHADOW, "_MainLightWorldToShadow", XR_MAX_CASCADES *MATRIX)         \
    X(VIEW, CASCADE_SPHERES, "unity_ShadowSplitSpheres", XR_MAX_CASCADES *VECTOR)  \
    X(VIEW, CASCADE_RADII, "unity_ShadowSplitSqRadii", VECTOR)                     \
    X(VIEW, CLIP_BIAS, "unity_LightShadowBias", VECTOR)                            \
    X(VIEW, WORLD_BIAS, "_ShadowBias", VECTOR)                                     \
    X(VIEW, VERTEX_POSITIONS, "unity_LightPosition", LIGHT_ARRAY)                  \
    X(VIEW, VERTEX_COLORS, "unity_LightColor", LIGHT_ARRAY)                        \
    X(VIEW, VERTEX_FALLOFFS, "unity_LightAtten", LIGHT_ARRAY)                      \
    X(VIEW, VERTEX_SPOTS, "unity_SpotDirection", LIGHT_ARRAY)

#define LIGHT_UNIFORMS(X)                                    \
    X(LIGHT, LIGHT_POSITION, "_WorldSpaceLightPos0", VECTOR) \
    X(LIGHT, LIGHT_COLOR, "_LightColor0", VECTOR)            \
    X(LIGHT, LIGHT_RANGE, "_LightPositionRange", VECTOR)     \
    X(LIGHT, WORLD_TO_LIGHT, "unity_WorldToLight", MATRIX)

#define OBJECT_UNIFORMS(X)                                                       \
    X(OBJECT, TO_WORLD, "unity_ObjectToWorld", MATRIX)                           \
    X(OBJECT, TO_OBJECT, "unity_WorldToObject", MATRIX)                          \
    X(OBJECT, TRANSPOSED_TO_VIEW, "glstate_matrix_transpose_modelview0", MATRIX) \
    X(OBJECT, MIRROR_SIGN, "unity_WorldTransformParams", VECTOR)

/* Further names for the same. A frame knows no earlier one, so its "previous" matrices are its own. */
#define OTHER_NAMES(X)                                                           \
    X(FRAME, MAIN_POSITION, "_LightDirection", VECTOR)                           \
    X(VIEW, TO_SHADOW, "unity_WorldToShadow", XR_MAX_CASCADES *MATRIX)           \
    X(VIEW, CASCADE_SPHERES, "_CascadeShadowSplitSpheres0", VECTOR)              \
    X(VIEW, CASCADE_SPHERES + VECTOR, "_CascadeShadowSplitSpheres1", VECTOR)     \
    X(VIEW, CASCADE_SPHERES + 2 * VECTOR, "_CascadeShadowSplitSpheres2", VECTOR) \
    X(VIEW, CASCADE_SPHERES + 3 * VECTOR, "_CascadeShadowSplitSpheres3", VECTOR) \
    X(VIEW, CASCADE_RADII, "_CascadeShadowSplitSphereRadii", VECTOR)             \
    X(FRAME, REFLECTED, "_GlossyEnvironmentColor", VECTOR)                       \
    X(VIEW, SCREEN_SIZE, "_SourceSize", VECTOR)                                  \
    X(VIEW, SCREEN_PARAMS, "_ScaledScreenParams", VECTOR)                        \
    X(VIEW, VIEW_PROJECTION, "_PrevViewProjMatrix", MATRIX)                      \
    X(VIEW, VIEW_PROJECTION, "_NonJitteredViewProjMatrix", MATRIX)               \
    X(VIEW, VERTEX_COLORS, "unity_LightColor0", VECTOR)                          \
    X(VIEW, VERTEX_COLORS + VECTOR, "unity_LightColor1", VECTOR)                 \
    X(VIEW, VERTEX_COLORS + 2 * VECTOR, "unity_LightColor2", VECTOR)             \
    X(VIEW, VERTEX_COLORS + 3 * VECTOR, "unity_LightColor3", VECTOR)             \
    X(OBJECT, TO_WORLD, "unity_MatrixPreviousM", MATRIX)                         \
    X(OBJECT, TO_OBJECT, "unity_MatrixPreviousMI", MATRIX)

/* An id is the offset of its first float in its block. */
#define AS_OFFSET(scope, id, name, floats) id, id##_LAST = (id) + (floats)-1,
#define AS_ROW(which, id, name, floats) \
    {name, {.scope = XR_SCOPE_##which, .count = (floats), .offset = (id)}},

enum { FRAME_UNIFORMS(AS_OFFSET) FRAME_FLOATS };
enum { VIEW_UNIFORMS(AS_OFFSET) VIEW_FLOATS };
enum { LIGHT_UNIFORMS(AS_OFFSET) LIGHT_FLOATS };
enum { OBJECT_UNIFORMS(AS_OFFSET) };

#define FLOATS(...) ((float[]){__VA_ARGS__})
#define CONSTANT(name, ...)                                                        \
    {                                                                              \
        name,                                                                      \
        {                                                                          \
            .count = XR_COUNT(FLOATS(__VA_ARGS__)), .numbers = FLOATS(__VA_ARGS__) \
        }                                                                          \
    }

/* URP reads these floats' bits as masks: the first rendering layer, and all of them. */
#define FIRST_LAYER 0x1p-149F
#define ALL_LAYERS 0x1.fffffep0F

typedef struct builtin {
    const char *name;
    xr_scene_value value;
} builtin;

static const builtin worked_out[] = {FRAME_UNIFORMS(AS_ROW) VIEW_UNIFORMS(AS_ROW) LIGHT_UNIFORMS(AS_ROW)
                                         OBJECT_UNIFORMS(AS_ROW) OTHER_NAMES(AS_ROW)};

/* The values that leave out what xrast does not have: fading, baked light, stereo, scaled targets and so on.
 */
static const builtin constants[] = {
    CONSTANT("unity_LODFade", 1, 1),
    CONSTANT("unity_ProbesOcclusion", 1, 1, 1, 1),
    CONSTANT("unity_OcclusionMaskSelector", 1),
    CONSTANT("unity_SpecCube0_HDR", 1, 1),
    CONSTANT("unity_SpecCube1_HDR", 1, 1),
    CONSTANT("unity_SpecCube0_BoxMin", 0, 0, 0, 1),
    CONSTANT("unity_StereoScaleOffset", 1, 1),
    CONSTANT("unity_LightIndices", 0, 1, 2, 3, 4, 5, 6, 7),
    CONSTANT("unity_RenderingLayer", FIRST_LAYER),
    CONSTANT("unity_SpriteColor", 1, 1, 1, 1),
    CONSTANT("unity_SpriteProps", 1, 1, 1, 1),
    CONSTANT("_RendererColor", 1, 1, 1, 1),
    CONSTANT("_Flip", 1, 1),
    CONSTANT("_MainLightLayerMask", 0xFFFFFF),
    CONSTANT("_AdditionalLightsLayerMasks", ALL_LAYERS, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS, ALL_LAYERS,
             ALL_LAYERS, ALL_LAYERS, ALL_LAYERS),
    CONSTANT("_MainLightOcclusionProbes", 0),
    CONSTANT("_AdditionalLightsOcclusionProbes", 0),
    CONSTANT("_AmbientOcclusionParam", 0),
    CONSTANT("_SubtractiveShadowColor", 0),
    CONSTANT("_LightShadowData", 1),
    CONSTANT("_GlobalMipBias", 0, 1),
    CONSTANT("_RTHandleScale", 1, 1, 1, 1),
    CONSTANT("_TextureSampleAdd", 0),
    CONSTANT("unity_GUIZTestMode", 4), /* LEqual */
    CONSTANT("_BlitScaleBias", 1, 1),
};

const xr_scene_value *xr_builtin_find(const char *name)
{
    const size_t index = xr_index_of(name, XR_WORDS(worked_out));
    return index < XR_COUNT(worked_out) ? &worked_out[index].value : xr_builtin_constant(name);
}

const xr_scene_value *xr_builtin_constant(const char *name)
{
    const size_t index = xr_index_of(name, XR_WORDS(constants));
    return index < XR_COUNT(constants) ? &constants[index].value : NULL;
}

/* _ProjectionParams.x is -1 only where clip space is really flipped. A pass that is lit per pixel gets no
 * vertex lights, as in Unity. Theirs are the last rows of VIEW_UNIFORMS, from VERTEX_POSITIONS on. */
const xr_scene_value *xr_builtin_for(const xr_scene_value *value, const xr_shading *shading)
{
    static const xr_scene_value upright = {.scope = XR_SCOPE_VIEW, .count = VECTOR, .offset = UPRIGHT_PARAMS};
    static const xr_scene_value no_lights = {.scope = XR_SCOPE_VIEW};
    const xr_light_mode mode = shading->pass->light_mode;
    const bool lit_per_pixel = mode == XR_LIGHT_MODE_FORWARD_BASE || mode == XR_LIGHT_MODE_FORWARD_ADD;
    if (value->scope == XR_SCOPE_VIEW && value->offset == PROJECTION_PARAMS && !shading->flipped) {
        return &upright;
    }
    return value->scope == XR_SCOPE_VIEW && value->offset >= VERTEX_POSITIONS && lit_per_pixel ? &no_lights
                                                                                               : value;
}

bool xr_builtin_is_projection(const xr_scene_value *value)
{
    return value && value->scope == XR_SCOPE_VIEW &&
           (value->offset == PROJECTION || value->offset == VIEW_PROJECTION);
}

/* Everything is worked out in double, and rounded once. */
static void set(float *numbers, double x, double y, double z, double w)
{
    memcpy(numbers, (const float[]){(float)x, (float)y, (float)z, (float)w}, VECTOR * sizeof *numbers);
}

static void set_vector(float *numbers, xr_vec3 xyz, double w)
{
    set(numbers, xyz.x, xyz.y, xyz.z, w);
}

static void set_matrix(float *numbers, xr_mat4 matrix)
{
    for (size_t row = 0; row < 4; row++) {
        set(numbers + row * VECTOR, matrix.m[row][0], matrix.m[row][1], matrix.m[row][2], matrix.m[row][3]);
    }
}

/* Lights. */

/* The position of a point or spot light, or the direction toward a directional one, in the space of
 * `from_world`. Shaders tell the two apart by w, which is 1 for a position and 0 for a direction. */
static void set_light(float *position, float *color, const xr_light *light, const xr_pose *pose,
                      const xr_mat4 *from_world)
{
    const xr_mat4 *to_world = xr_pose_matrix(pose, &light->node);
    const bool point = light->type != XR_LIGHT_DIRECTIONAL;
    set_vector(position,
               point ? xr_affine_point(from_world, xr_mat4_position(to_world))
                     : xr_affine_direction(from_world, xr_vec3_scale(xr_mat4_forward(to_world), -1)),
               point);
    set(color, light->color[0], light->color[1], light->color[2], 1);
}

static double inverse_square_range(const xr_light *light)
{
    return light->type != XR_LIGHT_DIRECTIONAL ? 1 / (light->range * light->range) : 0;
}

/* The direction from which a spot light shines; (0, 0, 1) for any other. */
static void set_spot_direction(float *numbers, const xr_light *light, const xr_pose *pose,
                               const xr_mat4 *from_world)
{
    const xr_vec3 back = xr_vec3_scale(xr_mat4_forward(xr_pose_matrix(pose, &light->node)), -1);
    set_vector(numbers,
               light->type == XR_LIGHT_SPOT ? xr_affine_direction(from_world, back) : (xr_vec3){0, 0, 1}, 0);
}

/* x and y fade a light with its distance; 0.36 is 1 - 0.8 squared, as the fade starts at 0.8 of the range. A
 * spot's strength is the square of z times the cosine from its axis, plus w. */
static void set_urp_falloff(float *numbers, const xr_light *light)
{
    const bool spot = light->type == XR_LIGHT_SPOT;
    const double half_angle = light->given->spot_angle / 2;
    const double core = XR_SPOT_CORE * xr_tan_degrees(half_angle);
    const double edge = xr_cos_degrees(half_angle);
    /* 1 / sqrt(1 + core^2) is the cosine at the rim of the core. With this slope, the strength rises from
     * 0 at the cone's edge to 1 there. */
    const double slope = spot ? 1 / fmax(1 / sqrt(1 + core * core) - edge, 0.001) : 0;
    set(numbers, inverse_square_range(light), light->type == XR_LIGHT_DIRECTIONAL ? 1 : 1 / 0.36, slope,
        spot ? -edge * slope : 1);
}

static void set_further_light(float *block, size_t slot, const xr_light *light, const xr_pose *pose)
{
    float *element = block + slot * VECTOR;
    set_light(element + FURTHER_POSITIONS, element + FURTHER_COLORS, light, pose, &XR_MAT4_IDENTITY);
    set_urp_falloff(element + FURTHER_FALLOFFS, light);
    set_spot_direction(element + FURTHER_SPOTS, light, pose, &XR_MAT4_IDENTITY);
    /* y counts the further lights so far, and z lets the main light through. */
    set(block + LIGHT_DATA, 0, (double)slot + 1, 1, 0);
    set(block + FURTHER_COUNT, (double)slot + 1, 0, 0, 0);
}

/* The main light, and as many further ones as URP's arrays hold. xr_object_lights chooses when there are
 * more. */
static void set_urp_lights(float *block, const xrast_scene *scene, const xr_pose *pose)
{
    set_light(block + MAIN_POSITION, block + MAIN_COLOR, scene->lights.items, pose, &XR_MAT4_IDENTITY);
    set(block + LIGHT_DATA, 0, 0, 1, 0);
    for (size_t i = 1; i < scene->lights.count && i <= ARRAY_LIGHTS; i++) {
        set_further_light(block, i - 1, &scene->lights.items[i], pose);
    }
}

/* Roughly how much of the light reaches the nearest point of the bounds. */
static double influence(const xr_light *light, const xr_pose *pose, xr_bounds bounds)
{
    const double brightness = fabs(light->color[0]) + fabs(light->color[1]) + fabs(light->color[2]);
    const double distance =
        light->type == XR_LIGHT_DIRECTIONAL
            ? 0
            : xr_distance_to_bounds(xr_mat4_position(xr_pose_matrix(pose, &light->node)), bounds);
    return distance < light->range ? brightness / (1 + distance * distance) : 0;
}

const float *xr_object_lights(xr_task *task, const xr_frame *frame, const xr_pose *pose,
                              const xr_object *object)
{
    const xrast_scene *scene = frame->scene;
    if (scene->pipeline != XR_PIPELINE_URP || scene->lights.count - 1 <= ARRAY_LIGHTS) {
        return NULL;
    }
    /* An insertion sort that keeps only the strongest. The extra place takes what falls off the end. */
    struct {
        double influence;
        const xr_light *light;
    } best[ARRAY_LIGHTS + 1] = {{0}};
    const xr_bounds bounds = xr_world_bounds(pose, object);
    for (size_t i = 1; i < scene->lights.count; i++) {
        const double own = influence(&scene->lights.items[i], pose, bounds);
        size_t place = ARRAY_LIGHTS;
        for (; place > 0 && best[place - 1].influence < own; place--) {
            best[place] = best[place - 1];
        }
        best[place].influence = own;
        best[place].light = &scene->lights.items[i];
    }
    float *block = xr_copy(task, frame->uniforms, FRAME_FLOATS * sizeof *block);
    block[FURTHER_COUNT] = block[LIGHT_DATA + 1] = 0;
    for (size_t slot = 0; slot < ARRAY_LIGHTS && best[slot].light; slot++) {
        set_further_light(block, slot, best[slot].light, pose);
    }
    return block;
}

/* For LightMode = Vertex, in view space. unity_LightAtten has the cosine at a spot's edge, 1 over the span
 * from there to its inner cone, the quadratic falloff, and the square of the range. The falloff is 1 / (1
 * + 25 (distance / range)^2), as for a light that is drawn per pixel. */
static void set_vertex_lights(float *block, const xrast_scene *scene, const xr_pose *pose,
                              const xr_view *view)
{
    for (size_t i = 0; i < scene->lights.count && i < ARRAY_LIGHTS; i++) {
        const xr_light *light = &scene->lights.items[i];
        float *element = block + i * VECTOR;
        set_light(element + VERTEX_POSITIONS, element + VERTEX_COLORS, light, pose, &view->to_view);
        const bool spot = light->type == XR_LIGHT_SPOT;
        const double edge = spot ? xr_cos_degrees(light->given->spot_angle / 2) : -1;
        set_spot_direction(element + VERTEX_SPOTS, light, pose, &view->to_view);
        set(element + VERTEX_FALLOFFS, edge,
            spot ? 1 / (xr_cos_degrees(light->given->spot_angle / 4) - edge) : 1,
            25 * inverse_square_range(light),
            light->type != XR_LIGHT_DIRECTIONAL ? light->range * light->range : 0);
    }
}

/* Into a space where the light's range is 1. For a spot light, xy / w also runs from -1/2 to 1/2 across its
 * cone. */
static xr_mat4 world_to_light(const xr_light *light, const xr_mat4 *to_world)
{
    const double scale = 1 / light->range;
    const xr_mat4 centred = xr_mat4_trs(xr_vec3_scale(xr_mat4_position(to_world), -scale), &XR_MAT4_IDENTITY,
                                        (xr_vec3){scale, scale, scale});
    if (light->type != XR_LIGHT_SPOT) {
        return centred;
    }
    const xr_mat4 turn = xr_mat4_look(xr_mat4_forward(to_world));
    const xr_mat4 turn_back = xr_mat4_transpose(&turn);
    xr_mat4 matrix = xr_affine_multiply(&turn_back, &centred);
    for (size_t column = 0; column < 4; column++) {
        matrix.m[3][column] = 2 * xr_tan_degrees(light->given->spot_angle / 2) * matrix.m[2][column];
    }
    return matrix;
}

const float *const *xr_light_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose)
{
    const float **blocks = XR_NEW_ARRAY(task, const float *, scene->lights.count);
    for (size_t i = 0; i < scene->lights.count; i++) {
        const xr_light *light = &scene->lights.items[i];
        const xr_mat4 *to_world = xr_pose_matrix(pose, &light->node);
        float *block = XR_NEW_ARRAY(task, float, LIGHT_FLOATS);
        blocks[i] = block;
        set_light(block + LIGHT_POSITION, block + LIGHT_COLOR, light, pose, &XR_MAT4_IDENTITY);
        set_vector(block + LIGHT_RANGE, xr_mat4_position(to_world), 1 / light->range);
        set_matrix(block + WORLD_TO_LIGHT, world_to_light(light, to_world));
    }
    return blocks;
}

/* The frame, a view and an object. */

/* The old glstate_lightmodel_ambient holds half of the colour, which the includes double. */
static void set_ambient(float *block, const xrast_scene *scene)
{
    const xr_environment *environment = &scene->environment;
    const double *above = scene->ambient[0];
    set(block + HALF_AMBIENT, above[0] / 2, above[1] / 2, above[2] / 2, 0.5);
    set(block + REFLECTED, environment->average[0], environment->average[1], environment->average[2], 1);
    for (size_t i = 0; i < 3; i++) {
        const double *factors = environment->harmonics[i];
        set(block + AMBIENT + i * VECTOR, scene->ambient[i][0], scene->ambient[i][1], scene->ambient[i][2],
            1);
        set(block + LINEAR_R + i * VECTOR, factors[0], factors[1], factors[2], factors[3]);
        set(block + SQUARE_R + i * VECTOR, factors[4], factors[5], factors[6], factors[7]);
        block[LAST_HARMONICS + i] = (float)factors[8];
    }
}

/* At a distance d, the share of a surface's colour that is left is
 *
 *     exp2:    e^-(density d)^2           = 2^-(x d)^2
 *     exp:     e^-(density d)             = 2^-(y d)
 *     linear:  (end - d) / (end - start)  = z d + w
 *
 * where x, y, z and w are unity_FogParams. */
static void set_fog(float *block, const xrast_scene *scene)
{
    const xr_fog_desc *fog = &scene->given->fog;
    const double span = fog->end != fog->start ? fog->end - fog->start : INFINITY;
    for (size_t i = 0; i < VECTOR; i++) {
        block[FOG_COLOR + i] =
            (float)(scene->linear && i < 3 ? xr_decode_color(fog->color.rgba[i]) : fog->color.rgba[i]);
    }
    set(block + FOG_PARAMS, fog->density / sqrt(xr_log(2)), fog->density / xr_log(2), -1 / span,
        fog->end / span);
}

/* Shadows fade over the last fifth of their distance, which shaders measure by its square. So z times that
 * square, plus w, runs from 0 where the fade starts to 1 where it ends. */
static void set_shadow_params(float *block, const xr_light *main_light)
{
    const xr_light_desc *light = main_light->given;
    const double full = 0.8 * 0.8;
    const double side = main_light->shadow_map_side;
    set(block + SHADOW_PARAMS, light->shadow_strength, light->shadows == XR_SHADOWS_SOFT,
        1 / ((1 - full) * light->shadow_distance * light->shadow_distance), -full / (1 - full));
    set(block + SHADOW_MAP_SIZE, 1 / side, 1 / side, side, side);
}

/* The vectors of time are laid out as Unity's manual lists them. */
const float *xr_frame_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose)
{
    float *block = XR_NEW_ARRAY(task, float, FRAME_FLOATS);
    const double time = pose->time;
    const double fps = scene->info.fps;
    set(block + TIME, 0.05 * time, time, 2 * time, 3 * time);
    set(block + SIN_TIME, xr_sin(time / 8), xr_sin(time / 4), xr_sin(time / 2), xr_sin(time));
    set(block + COS_TIME, xr_cos(time / 8), xr_cos(time / 4), xr_cos(time / 2), xr_cos(time));
    set(block + DELTA_TIME, 1 / fps, fps, 1 / fps, fps);
    set(block + TIME_PARAMETERS, time, xr_sin(time), xr_cos(time), 0);
    set_ambient(block, scene);
    if (scene->given->fog.mode != XR_FOG_OFF) {
        set_fog(block, scene);
    }
    if (scene->lights.items->given->shadows != XR_SHADOWS_OFF) {
        set_shadow_params(block, scene->lights.items);
    }
    set_urp_lights(block, scene, pose);
    return block;
}

/* A projection as Unity hands it to the GPU: under Direct3D, upside down. */
static xr_mat4 for_gpu(xr_mat4 projection, double y_sign)
{
    for (size_t column = 0; column < 4; column++) {
        projection.m[1][column] *= y_sign;
    }
    return projection;
}

static void set_view_matrices(float *block, const xr_view *view, double y_sign)
{
    /* For an effect, as in Graphics.Blit, the square from (0, 0) to (1, 1) covers the viewport. */
    static const xr_mat4 unit_square = {{{2, 0, 0, -1}, {0, 2, 0, -1}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    const bool is_effect = view->render_pass && view->render_pass->role == XRAST_ROLE_EFFECT;
    const xr_mat4 projection = for_gpu(view->projection, y_sign);
    const xr_mat4 to_clip = xr_mat4_multiply(&projection, &view->to_view);
    set_matrix(block + TO_VIEW, view->to_view);
    set_matrix(block + INVERSE_VIEW, xr_affine_inverse(&view->to_view));
    set_matrix(block + PROJECTION, projection);
    set_matrix(block + INVERSE_PROJECTION, xr_mat4_inverse(&projection));
    set_matrix(block + VIEW_PROJECTION, is_effect ? for_gpu(unit_square, y_sign) : to_clip);
    set_matrix(block + INVERSE_VIEW_PROJECTION, xr_mat4_inverse(&to_clip));
    set_matrix(block + TO_CAMERA, xr_affine_inverse(&view->to_world));
    set_matrix(block + FROM_CAMERA, view->to_world);
    set_matrix(block + LENS, view->lens_projection);
    set_matrix(block + INVERSE_LENS, xr_mat4_inverse(&view->lens_projection));
}

/* With these, 1 / (z * depth + w) is the distance along the camera's axis, and 1 / (x * depth + y) is that as
 * a share of the far plane's. */
static void set_depth_params(float *numbers, double n, double f, bool reversed)
{
    if (reversed) {
        set(numbers, f / n - 1, 1, 1 / n - 1 / f, 1 / f);
    } else {
        set(numbers, 1 - f / n, f / n, 1 / f - 1 / n, 1 / n);
    }
}

static void set_clip_planes(float *numbers, const xr_view *view)
{
    xr_half_space planes[XR_VIEW_PLANES];
    xr_view_planes(view, planes);
    for (size_t i = 0; i < XR_VIEW_PLANES; i++) {
        set_vector(numbers + i * VECTOR, planes[i].normal, planes[i].offset);
    }
}

/* A caster is moved away from the light and shrunk along its normals: in URP by distances in the world, and
 * in the built-in pipeline partly in clip space. */
static void set_caster_bias(float *block, const xr_view *view)
{
    /* The light gives its biases in texels of the map. This is the side of one in the world. */
    const double texel = 2 * view->lens.orthographic_size / view->area.height;
    const double away = view->light->given->shadow_bias * texel;
    const double inward = view->light->given->shadow_normal_bias * texel;
    set(block + CLIP_BIAS, -away * view->projection.m[2][2], 1, inward, 0);
    set(block + WORLD_BIAS, -away, -inward, 0, 0);
}

/* The last cascade fills the places of any that are missing. */
static void set_cascades(float *block, const xrast_scene *scene, const xr_view *map)
{
    for (size_t i = 0; i < XR_MAX_CASCADES; i++) {
        const xr_view *cascade = &map->cascades[i < map->cascade_count ? i : map->cascade_count - 1];
        const double square = cascade->served.radius * cascade->served.radius;
        set_matrix(block + TO_SHADOW + i * MATRIX, xr_world_to_shadow(scene, cascade));
        set_vector(block + CASCADE_SPHERES + i * VECTOR, cascade->served.center, square);
        block[CASCADE_RADII + i] = (float)square;
    }
}

const float *xr_view_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose,
                              const xr_view *view)
{
    float *block = XR_NEW_ARRAY(task, float, VIEW_FLOATS);
    const double n = view->lens.near_plane;
    const double f = view->lens.far_plane;
    const double width = view->area.width;
    const double height = view->area.height;
    const double size = view->lens.orthographic_size;
    const double y_sign = xr_is_direct3d(scene) ? -1 : 1;
    set_view_matrices(block, view, y_sign);
    set_clip_planes(block + CLIP_PLANES, view);
    /* While shadows are cast, this is still the position of the camera that they are for. */
    set_vector(block + CAMERA_POSITION,
               xr_mat4_position(view->light ? xr_pose_matrix(pose, &view->camera->node) : &view->to_world),
               1);
    if (view->light) {
        set_caster_bias(block, view);
    } else if (view->shadow_view) {
        set_cascades(block, scene, view->shadow_view);
    }
    set(block + PROJECTION_PARAMS, y_sign, n, f, 1 / f);
    set(block + UPRIGHT_PARAMS, 1, n, f, 1 / f);
    set(block + SCALE_BIAS, y_sign, y_sign < 0, y_sign, 1);
    set(block + SCREEN_PARAMS, width, height, 1 + 1 / width, 1 + 1 / height);
    set(block + SCREEN_SIZE, width, height, 1 / width, 1 / height);
    set_depth_params(block + DEPTH_PARAMS, n, f, xr_is_direct3d(scene));
    set(block + ORTHO_PARAMS, size * width / height, size, 0, view->lens.orthographic);
    set_vertex_lights(block, scene, pose, view);
    return block;
}

const float *xr_object_uniform(const xr_command *command, const xr_scene_value *value, float numbers[16])
{
    const xr_mat4 *to_world = command->draw.to_world;
    switch (value->offset) {
    case TO_WORLD: set_matrix(numbers, *to_world); break;
    case TO_OBJECT: set_matrix(numbers, xr_affine_inverse(to_world)); break;
    case TRANSPOSED_TO_VIEW: {
        const xr_mat4 to_view = xr_affine_multiply(&command->view->to_view, to_world);
        set_matrix(numbers, xr_mat4_transpose(&to_view));
        break;
    }
    default: /* MIRROR_SIGN, by which shaders turn a mirrored object's bitangents round */
        set(numbers, 0, 0, 0, xr_affine_determinant(to_world) < 0 ? -1 : 1);
        break;
    }
    return numbers;
}
