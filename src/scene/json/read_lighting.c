/* The lights, and what surrounds the scene: the sky, ambient light and fog. */
#include "scene/json/reader.h"

static double read_between(xr_task *task, const xr_json *object, const char *key, int least, int most,
                           double fallback)
{
    const double number = xr_json_get_number(task, object, key, fallback);
    if (number < least || number > most) {
        xr_fail(task, xr_json_key_place(object, key), "out-of-range", "\"%s\" must be from %d to %d", key,
                least, most);
    }
    return number;
}

/* Lights. */

static void read_shadows(xr_task *task, const xr_json *json, xr_light_desc *light)
{
    light->shadows = (xr_shadow_mode)xr_json_get_switch(task, json, "shadows", XR_SHADOWS_SOFT,
                                                        XR_SHADOWS_OFF, light->shadows);
    light->shadow_strength = read_between(task, json, "shadow_strength", 0, 1, light->shadow_strength);
    light->shadow_distance = xr_json_get_positive(task, json, "shadow_distance", light->shadow_distance);
    light->shadow_resolution =
        (int32_t)xr_json_get_integer(task, json, "shadow_resolution", 16, 4096, light->shadow_resolution);
    light->shadow_cascades = (int32_t)xr_json_get_integer(task, json, "shadow_cascades", 1, XR_MAX_CASCADES,
                                                          light->shadow_cascades);
    light->shadow_bias = read_between(task, json, "shadow_bias", 0, 100, light->shadow_bias);
    light->shadow_normal_bias =
        read_between(task, json, "shadow_normal_bias", 0, 100, light->shadow_normal_bias);
}

static void read_light(xr_scene_builder *builder, const xr_json *json, xr_light_desc *light)
{
    xr_task *task = builder->task;
    const bool is_aimed = xr_json_get(json, "look_at") || xr_json_get(json, "rotation");
    const xr_light_type usual =
        xr_json_get(json, "position") && !is_aimed ? XR_LIGHT_POINT : XR_LIGHT_DIRECTIONAL;
    light->place = xr_json_place(json);
    light->type = (xr_light_type)xr_json_get_word(task, json, "type", usual);
    light->range = xr_json_get_positive(task, json, "range", light->range);
    light->spot_angle = read_between(task, json, "spot_angle", 1, 179, light->spot_angle);
    read_shadows(task, json, light);
    xr_json_get_color(task, json, "color", &light->color);
    light->intensity = xr_json_get_number(task, json, "intensity", light->intensity);
    xr_json_check_keyframes(builder, json, "a keyframe of a camera or a light");
    xr_json_node(builder, json, &light->node);
}

static void read_lights(xr_scene_builder *builder, const xr_json *root)
{
    xr_task *task = builder->task;
    const xr_json *main_light = xr_check_keys(task, xr_json_get(root, "light"), "the main light");
    xr_light_desc *first = builder->description->lights.items[0];
    if (main_light) {
        /* An imported scene without a directional light has left it dark. */
        first->intensity = first->place.source ? first->intensity : 1;
        read_light(builder, main_light, first);
    }
    const xr_json_items further = xr_json_list(task, root, "lights");
    for (size_t i = 0; i < further.count; i++) {
        const xr_json *json = xr_check_keys(task, &further.items[i], "a light");
        read_light(builder, json, xr_describe_light(builder, xr_json_place(json)));
    }
}

/* Surroundings. */

/* "procedural", or an object with a material or the colours of a gradient. */
static void read_sky(xr_scene_builder *builder, const xr_json *sky)
{
    xr_task *task = builder->task;
    xr_description *description = builder->description;
    if (xr_json_is(sky, XR_JSON_STRING)) {
        xr_json_choice(task, sky, "sky", (const char *[]){"procedural"}, 1);
        xr_material_desc *material = xr_describe_material(builder, "sky", true, xr_json_place(sky));
        material->shader.text = "Skybox/Procedural";
        description->sky_material = material;
        return;
    }
    const xr_json *material = xr_json_get(xr_check_keys(task, sky, "the sky"), "material");
    if (material && sky->count > 1) {
        xr_fail(task, xr_json_place(sky), "conflicting-keys",
                "give the sky a \"material\" or colours, not both");
    }
    description->sky_material = material ? xr_json_material(builder, material, "sky") : NULL;
    xr_json_get_color(task, sky, "top", &description->sky_top);
    xr_json_get_color(task, sky, "horizon", &description->sky_horizon);
    xr_json_get_color(task, sky, "bottom", &description->sky_bottom);
}

static void read_gradient(xr_task *task, const xr_json *gradient, xr_description *description)
{
    static const char *const keys[] = {"top", "horizon", "bottom"};
    xr_color_desc *const colors[] = {&description->ambient, &description->ambient_horizon,
                                     &description->ambient_bottom};
    xr_check_keys(task, gradient, "a gradient of ambient light");
    for (size_t i = 0; i < XR_COUNT(keys); i++) {
        xr_json_require(task, gradient, keys[i]);
        xr_json_get_color(task, gradient, keys[i], colors[i]);
    }
}

/* A colour, a gradient, or "sky". */
static void read_ambient(xr_task *task, const xr_json *root, xr_description *description)
{
    const xr_json *ambient = xr_json_get(root, "ambient");
    if (xr_json_is(ambient, XR_JSON_OBJECT)) {
        description->ambient_mode = XR_AMBIENT_GRADIENT;
        read_gradient(task, ambient, description);
    } else if (xr_json_is(ambient, XR_JSON_STRING) && xr_equal_ignoring_case(ambient->string, "sky")) {
        description->ambient_mode = XR_AMBIENT_SKY;
    } else if (ambient) {
        description->ambient_mode = XR_AMBIENT_FLAT;
        xr_json_get_color(task, root, "ambient", &description->ambient);
    }
    description->ambient_intensity =
        read_between(task, root, "ambient_intensity", 0, 8, description->ambient_intensity);
}

static void read_fog(xr_task *task, const xr_json *json, xr_fog_desc *fog)
{
    const bool has_ends =
        xr_json_get(xr_check_keys(task, json, "the fog"), "start") || xr_json_get(json, "end");
    fog->mode = (xr_fog_mode)xr_json_get_word(task, json, "mode", has_ends ? XR_FOG_LINEAR : XR_FOG_EXP2);
    xr_json_get_color(task, json, "color", &fog->color);
    fog->density = xr_json_get_positive(task, json, "density", fog->density);
    fog->start = xr_json_get_number(task, json, "start", fog->start);
    fog->end = xr_json_get_number(task, json, "end", fog->end);
    if (fog->start >= fog->end) {
        xr_fail(task, xr_json_place(json), "out-of-range",
                "the fog's \"start\" must be less than its \"end\" (300 by default)");
    }
}

void xr_json_add_lighting(xr_scene_builder *builder, const xr_json *root)
{
    read_lights(builder, root);
    read_ambient(builder->task, root, builder->description);
    if (xr_json_get(root, "sky")) {
        read_sky(builder, xr_json_get(root, "sky"));
    }
    if (xr_json_get(root, "fog")) {
        read_fog(builder->task, xr_json_get(root, "fog"), &builder->description->fog);
    }
}
