/* Ambient light, the main light and further ones. */
#include "base/trig.h"
#include "unity/pipeline/loader.h"

enum { DEFAULT_RANGE = 10 };

/* The built-in pipeline decodes the product of colour and intensity, and URP the colour alone. */
static double light_channel(const xrast_scene *scene, double color, double intensity)
{
    if (!scene->linear) {
        return color * intensity;
    }
    return scene->pipeline == XR_PIPELINE_URP ? xr_srgb_to_linear(color) * intensity
                                              : xr_srgb_to_linear(color * intensity);
}

static void read_light(xr_loader *loader, const xr_json *json, xr_light *light)
{
    xr_task *task = loader->task;
    const bool placed =
        xr_json_get(json, "position") && !xr_json_get(json, "look_at") && !xr_json_get(json, "rotation");
    light->type = (xr_light_type)xr_read_word(task, json, XR_WORDS_TYPE,
                                              placed ? XR_LIGHT_POINT : XR_LIGHT_DIRECTIONAL);
    light->range = xr_read_positive(task, json, "range", DEFAULT_RANGE);

    double color[] = {1, 1, 1, 1};
    xr_read_color(task, xr_json_get(json, "color"), "color", color);
    const double intensity = xr_json_get_number(task, json, "intensity", 1);
    for (size_t i = 0; i < XR_COUNT(light->color); i++) {
        light->color[i] = light_channel(loader->scene, color[i], intensity);
    }

    xr_transform defaults = xr_transform_default();
    defaults.parts[XR_TRANSFORM_ROTATION] = (xr_vec3){50, -30, 0};
    xr_check_keyframes(loader, json, XR_KEYS_POSE_KEYFRAME);
    xr_read_node(loader, json, defaults, NULL, &light->node);
    xr_keep_if_moving(loader, &light->node);
}

void xr_read_lights(xr_loader *loader)
{
    xr_task *task = loader->task;
    xrast_scene *scene = loader->scene;
    double ambient[] = {0.2, 0.2, 0.2, 1};
    xr_read_color(task, xr_json_get(scene->json, "ambient"), "ambient", ambient);
    for (size_t i = 0; i < XR_COUNT(scene->ambient); i++) {
        scene->ambient[i] = light_channel(scene, ambient[i], 1);
    }

    const xr_items further = xr_read_list(task, scene->json, "lights");
    xr_spend(loader, XR_BUDGET_LIGHTS, further.count, xr_json_place(xr_json_get(scene->json, "lights")));
    XR_RESERVE(task, scene->lights, 1 + further.count);
    scene->lights.count = 1 + further.count;
    read_light(loader, xr_check_keys(task, xr_json_get(scene->json, "light"), XR_KEYS_MAIN_LIGHT),
               scene->lights.items);
    for (size_t i = 0; i < further.count; i++) {
        read_light(loader, xr_check_keys(task, &further.items[i], XR_KEYS_LIGHT),
                   &scene->lights.items[1 + i]);
    }
    if (further.count > 0 && scene->pipeline == XR_PIPELINE_URP) {
        XR_PUSH(task, loader->keywords, "_ADDITIONAL_LIGHTS");
    }
}
