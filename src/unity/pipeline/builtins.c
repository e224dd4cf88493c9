#include "unity/pipeline/builtins.h"

#include <string.h>

#include "base/trig.h"
#include "unity/pipeline/binder.h"

enum { VECTOR = 4, MATRIX = 16, ARRAY_LIGHTS = 8, LIGHT_ARRAY = ARRAY_LIGHTS * VECTOR };

#define BUILTINS(X)                                                  \
    X(ZERO, "", 0)                                                   \
    X(PLAIN_HDR, "", VECTOR)                                         \
    X(TIME, "_Time", VECTOR)                                         \
    X(SIN_TIME, "_SinTime", VECTOR)                                  \
    X(COS_TIME, "_CosTime", VECTOR)                                  \
    X(DELTA_TIME, "unity_DeltaTime", VECTOR)                         \
    X(AMBIENT, "unity_AmbientSky", VECTOR)                           \
    X(VIEW, "unity_MatrixV", MATRIX)                                 \
    X(INVERSE_VIEW, "unity_MatrixInvV", MATRIX)                      \
    X(PROJECTION, "glstate_matrix_projection", MATRIX)               \
    X(INVERSE_PROJECTION, "unity_CameraInvProjection", MATRIX)       \
    X(VIEW_PROJECTION, "unity_MatrixVP", MATRIX)                     \
    X(CAMERA_POSITION, "_WorldSpaceCameraPos", VECTOR)               \
    X(PROJECTION_PARAMS, "_ProjectionParams", VECTOR)                \
    X(SCREEN_PARAMS, "_ScreenParams", VECTOR)                        \
    X(DEPTH_PARAMS, "_ZBufferParams", VECTOR)                        \
    X(ORTHO_PARAMS, "unity_OrthoParams", VECTOR)                     \
    X(LIGHT_POSITION, "_WorldSpaceLightPos0", VECTOR)                \
    X(LIGHT_COLOR, "_LightColor0", VECTOR)                           \
    X(WORLD_TO_LIGHT, "unity_WorldToLight", MATRIX)                  \
    X(MAIN_POSITION, "_MainLightPosition", VECTOR)                   \
    X(MAIN_COLOR, "_MainLightColor", VECTOR)                         \
    X(FURTHER_COUNT, "_AdditionalLightsCount", VECTOR)               \
    X(FURTHER_POSITIONS, "_AdditionalLightsPosition", LIGHT_ARRAY)   \
    X(FURTHER_COLORS, "_AdditionalLightsColor", LIGHT_ARRAY)         \
    X(FURTHER_FALLOFFS, "_AdditionalLightsAttenuation", LIGHT_ARRAY) \
    X(VERTEX_POSITIONS, "unity_LightPosition", LIGHT_ARRAY)          \
    X(VERTEX_COLORS, "unity_LightColor", LIGHT_ARRAY)                \
    X(VERTEX_FALLOFFS, "unity_LightAtten", LIGHT_ARRAY)

#define AS_ENUMERATOR(id, name, count) id,
#define AS_ENTRY(id, name, count) {name, count},

typedef enum builtin { BUILTINS(AS_ENUMERATOR) BUILTIN_COUNT } builtin;

static const struct {
    const char *name;
    uint32_t count;
} table[BUILTIN_COUNT] = {BUILTINS(AS_ENTRY)};

struct xr_builtins {
    xr_scene_value values[BUILTIN_COUNT];
    xr_map by_name;
};

xr_builtins *xr_builtins_create(xr_task *task)
{
    xr_builtins *builtins = XR_NEW(task, xr_builtins);
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        builtins->values[i] =
            (xr_scene_value){.count = table[i].count, .numbers = XR_NEW_ARRAY(task, float, table[i].count)};
        xr_map_put_name(task, &builtins->by_name, table[i].name, &builtins->values[i]);
    }
    return builtins;
}

const xr_scene_value *xr_builtin_zero(const xr_builtins *builtins)
{
    return &builtins->values[ZERO];
}

const xr_scene_value *xr_builtin_plain_hdr(const xr_builtins *builtins)
{
    return &builtins->values[PLAIN_HDR];
}

const xr_scene_value *xr_builtin_find(const xr_builtins *builtins, const char *name, xr_light_mode mode)
{
    const xr_scene_value *value = xr_map_get_name(&builtins->by_name, name);
    const bool lit_per_pixel = mode == XR_LIGHT_MODE_FORWARD_BASE || mode == XR_LIGHT_MODE_FORWARD_ADD;
    return value && lit_per_pixel && value >= &builtins->values[VERTEX_POSITIONS] ? xr_builtin_zero(builtins)
                                                                                  : value;
}

static void set_element(xr_builtins *builtins, builtin id, size_t element, xr_vec3 xyz, double w)
{
    const float numbers[] = {(float)xyz.x, (float)xyz.y, (float)xyz.z, (float)w};
    memcpy(builtins->values[id].numbers + element * VECTOR, numbers, sizeof numbers);
}

static void set(xr_builtins *builtins, builtin id, double x, double y, double z, double w)
{
    set_element(builtins, id, 0, (xr_vec3){x, y, z}, w);
}

static void set_matrix(xr_builtins *builtins, builtin id, xr_mat4 matrix)
{
    xr_mat4_to_floats(&matrix, builtins->values[id].numbers);
}

/* The position of a point light, or the direction toward a directional one, in the space of `from_world`. */
static void set_light(xr_builtins *builtins, builtin position, builtin color, size_t element,
                      const xr_light *light, const xr_mat4 *from_world)
{
    const bool point = light->type == XR_LIGHT_POINT;
    const xr_vec3 where =
        point ? xr_affine_point(from_world, xr_node_position(&light->node))
              : xr_affine_direction(from_world, xr_vec3_scale(xr_node_forward(&light->node), -1));
    set_element(builtins, position, element, where, point);
    set_element(builtins, color, element, (xr_vec3){light->color[0], light->color[1], light->color[2]}, 1);
}

static double inverse_square_range(const xr_light *light)
{
    return light->type == XR_LIGHT_POINT ? 1 / (light->range * light->range) : 0;
}

static void set_urp_lights(xr_builtins *builtins, const xrast_scene *scene)
{
    const size_t further = scene->lights.count - 1 < ARRAY_LIGHTS ? scene->lights.count - 1 : ARRAY_LIGHTS;
    set_light(builtins, MAIN_POSITION, MAIN_COLOR, 0, scene->lights.items, &XR_MAT4_IDENTITY);
    set(builtins, FURTHER_COUNT, (double)further, 0, 0, 0);
    for (size_t i = 0; i < further; i++) {
        const xr_light *light = &scene->lights.items[1 + i];
        set_light(builtins, FURTHER_POSITIONS, FURTHER_COLORS, i, light, &XR_MAT4_IDENTITY);
        set_element(builtins, FURTHER_FALLOFFS, i, (xr_vec3){inverse_square_range(light), 0, 0}, 1);
    }
}

void xr_builtins_set_frame(xr_builtins *builtins, const xrast_scene *scene, double time)
{
    const double fps = scene->info.fps;
    set(builtins, PLAIN_HDR, 1, 1, 0, 0);
    set(builtins, TIME, 0.05 * time, time, 2 * time, 3 * time);
    set(builtins, SIN_TIME, xr_sin(time / 8), xr_sin(time / 4), xr_sin(time / 2), xr_sin(time));
    set(builtins, COS_TIME, xr_cos(time / 8), xr_cos(time / 4), xr_cos(time / 2), xr_cos(time));
    set(builtins, DELTA_TIME, 1 / fps, fps, 1 / fps, fps);
    set(builtins, AMBIENT, scene->ambient[0], scene->ambient[1], scene->ambient[2], 1);
    set_urp_lights(builtins, scene);
}

static void set_vertex_lights(xr_builtins *builtins, const xrast_scene *scene, const xr_mat4 *view)
{
    for (size_t i = 0; i < scene->lights.count && i < ARRAY_LIGHTS; i++) {
        const xr_light *light = &scene->lights.items[i];
        set_light(builtins, VERTEX_POSITIONS, VERTEX_COLORS, i, light, view);
        set_element(builtins, VERTEX_FALLOFFS, i, (xr_vec3){-1, 1, 25 * inverse_square_range(light)},
                    light->type == XR_LIGHT_POINT ? light->range * light->range : 0);
    }
}

void xr_builtins_set_camera(xr_builtins *builtins, const xrast_scene *scene, const xr_camera *camera,
                            bool full_screen)
{
    static const xr_mat4 unit_square = {{{2, 0, 0, -1}, {0, 2, 0, -1}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    set_matrix(builtins, VIEW, camera->view);
    set_matrix(builtins, INVERSE_VIEW, xr_affine_inverse(&camera->view));
    set_matrix(builtins, PROJECTION, camera->projection);
    set_matrix(builtins, INVERSE_PROJECTION, xr_mat4_inverse(&camera->projection));
    set_matrix(builtins, VIEW_PROJECTION,
               full_screen ? unit_square : xr_mat4_multiply(&camera->projection, &camera->view));

    const double n = camera->near_plane;
    const double f = camera->far_plane;
    const double width = camera->viewport.width;
    const double height = camera->viewport.height;
    const double size = camera->orthographic_size;
    set_element(builtins, CAMERA_POSITION, 0, xr_node_position(&camera->node), 1);
    set(builtins, PROJECTION_PARAMS, 1, n, f, 1 / f);
    set(builtins, SCREEN_PARAMS, width, height, 1 + 1 / width, 1 + 1 / height);
    set(builtins, DEPTH_PARAMS, 1 - f / n, f / n, 1 / f - 1 / n, 1 / n);
    set(builtins, ORTHO_PARAMS, size * width / height, size, 0, camera->orthographic);
    set_vertex_lights(builtins, scene, &camera->view);
}

void xr_builtins_set_light(xr_builtins *builtins, const xr_light *light)
{
    const double scale = 1 / light->range;
    set_light(builtins, LIGHT_POSITION, LIGHT_COLOR, 0, light, &XR_MAT4_IDENTITY);
    set_matrix(builtins, WORLD_TO_LIGHT,
               xr_mat4_trs(xr_vec3_scale(xr_node_position(&light->node), -scale), &XR_MAT4_IDENTITY,
                           (xr_vec3){scale, scale, scale}));
}
