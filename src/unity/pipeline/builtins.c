/* The values that the engine gives shaders: time, the camera's matrices, lights, and the object's place. */
#include "unity/pipeline/builtins.h"

#include <string.h>

#include "base/trig.h"

enum { VECTOR = 4, MATRIX = 16, ARRAY_LIGHTS = 8, LIGHT_ARRAY = ARRAY_LIGHTS * VECTOR };

/* Each list is one block: X(scope, id, Unity's name, floats). */

#define FRAME_UNIFORMS(X)                                                 \
    X(FRAME, TIME, "_Time", VECTOR)                                       \
    X(FRAME, SIN_TIME, "_SinTime", VECTOR)                                \
    X(FRAME, COS_TIME, "_CosTime", VECTOR)                                \
    X(FRAME, DELTA_TIME, "unity_DeltaTime", VECTOR)                       \
    X(FRAME, AMBIENT, "unity_AmbientSky", VECTOR)                         \
    X(FRAME, MAIN_POSITION, "_MainLightPosition", VECTOR)                 \
    X(FRAME, MAIN_COLOR, "_MainLightColor", VECTOR)                       \
    X(FRAME, FURTHER_COUNT, "_AdditionalLightsCount", VECTOR)             \
    X(FRAME, FURTHER_POSITIONS, "_AdditionalLightsPosition", LIGHT_ARRAY) \
    X(FRAME, FURTHER_COLORS, "_AdditionalLightsColor", LIGHT_ARRAY)       \
    X(FRAME, FURTHER_FALLOFFS, "_AdditionalLightsAttenuation", LIGHT_ARRAY)

#define VIEW_UNIFORMS(X)                                             \
    X(VIEW, TO_VIEW, "unity_MatrixV", MATRIX)                        \
    X(VIEW, INVERSE_VIEW, "unity_MatrixInvV", MATRIX)                \
    X(VIEW, PROJECTION, "glstate_matrix_projection", MATRIX)         \
    X(VIEW, INVERSE_PROJECTION, "unity_CameraInvProjection", MATRIX) \
    X(VIEW, VIEW_PROJECTION, "unity_MatrixVP", MATRIX)               \
    X(VIEW, CAMERA_POSITION, "_WorldSpaceCameraPos", VECTOR)         \
    X(VIEW, PROJECTION_PARAMS, "_ProjectionParams", VECTOR)          \
    X(VIEW, SCREEN_PARAMS, "_ScreenParams", VECTOR)                  \
    X(VIEW, DEPTH_PARAMS, "_ZBufferParams", VECTOR)                  \
    X(VIEW, ORTHO_PARAMS, "unity_OrthoParams", VECTOR)               \
    X(VIEW, VERTEX_POSITIONS, "unity_LightPosition", LIGHT_ARRAY)    \
    X(VIEW, VERTEX_COLORS, "unity_LightColor", LIGHT_ARRAY)          \
    X(VIEW, VERTEX_FALLOFFS, "unity_LightAtten", LIGHT_ARRAY)

#define LIGHT_UNIFORMS(X)                                    \
    X(LIGHT, LIGHT_POSITION, "_WorldSpaceLightPos0", VECTOR) \
    X(LIGHT, LIGHT_COLOR, "_LightColor0", VECTOR)            \
    X(LIGHT, WORLD_TO_LIGHT, "unity_WorldToLight", MATRIX)

#define OBJECT_UNIFORMS(X)                              \
    X(OBJECT, TO_WORLD, "unity_ObjectToWorld", MATRIX)  \
    X(OBJECT, TO_OBJECT, "unity_WorldToObject", MATRIX) \
    X(OBJECT, MIRROR_SIGN, "unity_WorldTransformParams", VECTOR)

/* An id is the offset of its first float in its block. */
#define AS_OFFSET(scope, id, name, floats) id, id##_LAST = (id) + (floats)-1,
#define AS_ROW(which, id, name, floats) \
    {name, {.scope = XR_SCOPE_##which, .count = (floats), .offset = (id)}},

enum { FRAME_UNIFORMS(AS_OFFSET) FRAME_FLOATS };
enum { VIEW_UNIFORMS(AS_OFFSET) VIEW_FLOATS };
enum { LIGHT_UNIFORMS(AS_OFFSET) LIGHT_FLOATS };
enum { OBJECT_UNIFORMS(AS_OFFSET) };

static const struct {
    const char *name;
    xr_scene_value value;
} builtins[] = {FRAME_UNIFORMS(AS_ROW) VIEW_UNIFORMS(AS_ROW) LIGHT_UNIFORMS(AS_ROW) OBJECT_UNIFORMS(AS_ROW)};

const xr_scene_value *xr_builtin_find(const char *name)
{
    for (size_t i = 0; i < XR_COUNT(builtins); i++) {
        if (strcmp(builtins[i].name, name) == 0) {
            return &builtins[i].value;
        }
    }
    return NULL;
}

bool xr_builtin_is_vertex_light(const xr_scene_value *value)
{
    return value->scope == XR_SCOPE_VIEW && value->offset >= VERTEX_POSITIONS;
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

/* The position of a point light, or the direction toward a directional one, in the space of `from_world`. */
static void set_light(float *position, float *color, const xr_light *light, const xr_pose *pose,
                      const xr_mat4 *from_world)
{
    const xr_mat4 *to_world = xr_pose_matrix(pose, &light->node);
    const bool point = light->type == XR_LIGHT_POINT;
    set_vector(position,
               point ? xr_affine_point(from_world, xr_mat4_position(to_world))
                     : xr_affine_direction(from_world, xr_vec3_scale(xr_mat4_forward(to_world), -1)),
               point);
    set(color, light->color[0], light->color[1], light->color[2], 1);
}

static double inverse_square_range(const xr_light *light)
{
    return light->type == XR_LIGHT_POINT ? 1 / (light->range * light->range) : 0;
}

static void set_urp_lights(float *block, const xrast_scene *scene, const xr_pose *pose)
{
    const size_t further = scene->lights.count - 1 < ARRAY_LIGHTS ? scene->lights.count - 1 : ARRAY_LIGHTS;
    set_light(block + MAIN_POSITION, block + MAIN_COLOR, scene->lights.items, pose, &XR_MAT4_IDENTITY);
    set(block + FURTHER_COUNT, (double)further, 0, 0, 0);
    for (size_t i = 0; i < further; i++) {
        const xr_light *light = &scene->lights.items[1 + i];
        float *element = block + i * VECTOR;
        set_light(element + FURTHER_POSITIONS, element + FURTHER_COLORS, light, pose, &XR_MAT4_IDENTITY);
        set(element + FURTHER_FALLOFFS, inverse_square_range(light), 0, 0, 1);
    }
}

static void set_vertex_lights(float *block, const xrast_scene *scene, const xr_pose *pose,
                              const xr_view *view)
{
    for (size_t i = 0; i < scene->lights.count && i < ARRAY_LIGHTS; i++) {
        const xr_light *light = &scene->lights.items[i];
        float *element = block + i * VECTOR;
        set_light(element + VERTEX_POSITIONS, element + VERTEX_COLORS, light, pose, &view->to_view);
        set(element + VERTEX_FALLOFFS, -1, 1, 25 * inverse_square_range(light),
            light->type == XR_LIGHT_POINT ? light->range * light->range : 0);
    }
}

const float *xr_light_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose)
{
    float *blocks = XR_NEW_ARRAY(task, float, scene->lights.count *LIGHT_FLOATS);
    for (size_t i = 0; i < scene->lights.count; i++) {
        const xr_light *light = &scene->lights.items[i];
        const double scale = 1 / light->range;
        const xr_vec3 shift = xr_vec3_scale(xr_mat4_position(xr_pose_matrix(pose, &light->node)), -scale);
        float *block = blocks + i * LIGHT_FLOATS;
        set_light(block + LIGHT_POSITION, block + LIGHT_COLOR, light, pose, &XR_MAT4_IDENTITY);
        set_matrix(block + WORLD_TO_LIGHT,
                   xr_mat4_trs(shift, &XR_MAT4_IDENTITY, (xr_vec3){scale, scale, scale}));
    }
    return blocks;
}

const float *xr_light_uniform(const xr_frame *frame, uint32_t light, const xr_scene_value *value)
{
    return frame->light_uniforms + (size_t)light * LIGHT_FLOATS + value->offset;
}

/* The frame, a view and an object. */

const float *xr_frame_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose)
{
    float *block = XR_NEW_ARRAY(task, float, FRAME_FLOATS);
    const double time = pose->time;
    const double fps = scene->info.fps;
    set(block + TIME, 0.05 * time, time, 2 * time, 3 * time);
    set(block + SIN_TIME, xr_sin(time / 8), xr_sin(time / 4), xr_sin(time / 2), xr_sin(time));
    set(block + COS_TIME, xr_cos(time / 8), xr_cos(time / 4), xr_cos(time / 2), xr_cos(time));
    set(block + DELTA_TIME, 1 / fps, fps, 1 / fps, fps);
    set(block + AMBIENT, scene->ambient[0], scene->ambient[1], scene->ambient[2], 1);
    set_urp_lights(block, scene, pose);
    return block;
}

static void set_view_matrices(float *block, const xr_view *view)
{
    /* For an effect, as in Graphics.Blit, the square from (0, 0) to (1, 1) covers the viewport. */
    static const xr_mat4 unit_square = {{{2, 0, 0, -1}, {0, 2, 0, -1}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    const bool is_effect = view->render_pass && view->render_pass->role == XRAST_ROLE_EFFECT;
    set_matrix(block + TO_VIEW, view->to_view);
    set_matrix(block + INVERSE_VIEW, xr_affine_inverse(&view->to_view));
    set_matrix(block + PROJECTION, view->projection);
    set_matrix(block + INVERSE_PROJECTION, xr_mat4_inverse(&view->projection));
    set_matrix(block + VIEW_PROJECTION,
               is_effect ? unit_square : xr_mat4_multiply(&view->projection, &view->to_view));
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
    set_view_matrices(block, view);
    set_vector(block + CAMERA_POSITION, xr_mat4_position(&view->to_world), 1);
    set(block + PROJECTION_PARAMS, 1, n, f, 1 / f);
    set(block + SCREEN_PARAMS, width, height, 1 + 1 / width, 1 + 1 / height);
    set(block + DEPTH_PARAMS, 1 - f / n, f / n, 1 / f - 1 / n, 1 / n);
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
    default: set(numbers, 0, 0, 0, xr_affine_determinant(to_world) < 0 ? -1 : 1); break;
    }
    return numbers;
}
