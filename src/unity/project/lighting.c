/* Lights, and a scene's render settings: the sky, ambient light and fog.
 *
 * A description has one main light, which is directional and the only one with shadows. The light says
 * whether it casts them, but their reach and quality come from URP's asset or else from the current quality
 * level. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "unity/project/reader.h"

/* Unity's LightType, whose later values are area lights, and its AmbientMode, whose others are a flat
 * colour. */
enum { LIGHT_SPOT, LIGHT_DIRECTIONAL, LIGHT_POINT };
enum { AMBIENT_SKY, AMBIENT_GRADIENT };

static void read_color(xr_task *task, const xr_yaml *fields, const char *key, xr_color_desc *color)
{
    if (xr_yaml_get(fields, key)) {
        xr_yaml_numbers(task, fields, key, "rgba", color->rgba);
        color->place = xr_yaml_place(fields, key);
    }
}

/* Lights. */

/* Multiplies by the colour of a black body at `t` kelvins, by Krystek's fit to the Planckian locus in CIE
 * 1960 coordinates. From there it goes to XYZ, then to linear sRGB with its brightest channel at 1. */
static void tint_by_temperature(double t, double rgba[4])
{
    const double u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * t * t) /
                     (1 + 8.42420235e-4 * t + 7.08145163e-7 * t * t);
    const double v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * t * t) /
                     (1 - 2.89741816e-5 * t + 1.61456053e-7 * t * t);
    const xr_vec3 xyz = {1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v)};
    const double rgb[] = {xr_vec3_dot((xr_vec3){3.2406, -1.5372, -0.4986}, xyz),
                          xr_vec3_dot((xr_vec3){-0.9689, 1.8758, 0.0415}, xyz),
                          xr_vec3_dot((xr_vec3){0.0557, -0.2040, 1.0570}, xyz)};
    const double brightest = fmax(rgb[0], fmax(rgb[1], rgb[2]));
    for (size_t i = 0; i < XR_COUNT(rgb); i++) {
        rgba[i] = xr_linear_to_srgb(xr_srgb_to_linear(fmax(rgba[i], 0)) * fmax(rgb[i], 0) / brightest);
    }
}

static int64_t type_of(xr_task *task, const xr_game_object *object)
{
    return xr_yaml_integer(task, &object->light->fields, "m_Type", LIGHT_POINT);
}

static void read_light(xr_unity_reader *reader, const xr_game_object *object, xr_light_desc *light)
{
    xr_task *task = &reader->task;
    const xr_yaml *fields = &object->light->fields;
    const int64_t type = type_of(task, object);
    light->place = fields->place;
    light->node.rest = xr_world_pose(object);
    light->type = type == LIGHT_SPOT    ? XR_LIGHT_SPOT
                  : type == LIGHT_POINT ? XR_LIGHT_POINT
                                        : XR_LIGHT_DIRECTIONAL;
    light->intensity = xr_yaml_number(task, fields, "m_Intensity", 1);
    light->range = fmax(xr_yaml_number(task, fields, "m_Range", light->range), 1e-4);
    light->spot_angle = xr_yaml_clamped(task, fields, "m_SpotAngle", 1, 179, light->spot_angle);
    read_color(task, fields, "m_Color", &light->color);
    if ((reader->settings->urp || reader->settings->linear_intensity) &&
        xr_yaml_flag(task, fields, "m_UseColorTemperature", false)) {
        tint_by_temperature(xr_yaml_clamped(task, fields, "m_ColorTemperature", 1000, 20000, 6570),
                            light->color.rgba);
    }
    if ((uint32_t)xr_yaml_integer(task, fields, "m_CullingMask.m_Bits", UINT32_MAX) != UINT32_MAX) {
        xr_omit(reader, XR_OMIT_LIGHT_MASKS, object->name);
    }
    if (xr_reference_at(reader, fields, "m_Cookie").id) {
        xr_omit(reader, XR_OMIT_LIGHT_COOKIES, object->name);
    }
}

/* The most that the project allows. */
static xr_shadow_mode allowed_shadows(xr_task *task, const xr_unity_settings *settings)
{
    if (settings->urp) {
        return !xr_yaml_flag(task, settings->urp, "m_MainLightShadowsSupported", true) ? XR_SHADOWS_OFF
               : xr_yaml_flag(task, settings->urp, "m_SoftShadowsSupported", false)    ? XR_SHADOWS_SOFT
                                                                                       : XR_SHADOWS_HARD;
    }
    return (xr_shadow_mode)xr_yaml_clamped(task, settings->quality, "shadows", 0, XR_SHADOWS_SOFT,
                                           XR_SHADOWS_SOFT);
}

/* Older URP has an enum for 1, 2 or 4 cascades. Splits that do not rise are left to their usual places. */
static void read_cascades(xr_task *task, const xr_unity_settings *settings, xr_light_desc *light)
{
    const xr_yaml *urp = settings->urp;
    const xr_yaml *fields = urp ? urp : settings->quality;
    const double old_count = 1 << (int)xr_yaml_clamped(task, urp, "m_ShadowCascades", 0, 2, 0);
    const char *count_key = urp ? "m_ShadowCascadeCount" : "shadowCascades";
    light->shadow_cascades = (int32_t)xr_yaml_clamped(task, fields, count_key, 1, XR_MAX_CASCADES,
                                                      urp ? old_count : XR_MAX_CASCADES);
    /* Each count has its own field: a number for two cascades, and a vector for more. */
    const char *key =
        xr_format(task, urp ? "m_Cascade%dSplit" : "shadowCascade%dSplit", light->shadow_cascades);
    double *splits = light->shadow_splits;
    if (light->shadow_cascades == 2) {
        splits[0] = xr_yaml_number(task, fields, key, 0);
    } else {
        xr_yaml_numbers(task, fields, key, "xyz", splits);
    }
    /* A first split of 0 asks for the usual places of them all. */
    for (int32_t i = 0; i + 1 < light->shadow_cascades; i++) {
        splits[0] = splits[i] > (i ? splits[i - 1] : 0) && splits[i] < 1 ? splits[0] : 0;
    }
}

/* The built-in pipeline sizes the map by the screen, and halves it for each step below Very High. The levels
 * run from 0 for Low to 3, and a light's own -1 leaves the choice to the quality level. */
static double resolution_scale(xr_task *task, const xr_unity_settings *settings, const xr_yaml *shadows)
{
    const double own = xr_yaml_number(task, shadows, "m_Resolution", -1);
    const double level =
        own >= 0 ? fmin(own, 3) : xr_yaml_clamped(task, settings->quality, "shadowResolution", 0, 3, 2);
    return 3.8 / (8 >> (int)level);
}

/* The built-in pipeline's biases are not in texels, so they count as multiples of their defaults. */
static void read_shadows(xr_task *task, const xr_unity_settings *settings, const xr_yaml *shadows,
                         xr_light_desc *light)
{
    const xr_yaml *urp = settings->urp;
    const xr_yaml *distance =
        urp ? xr_yaml_get(urp, "m_ShadowDistance") : xr_yaml_get(settings->quality, "shadowDistance");
    light->shadow_distance = xr_yaml_number(task, distance, "", light->shadow_distance);
    light->shadow_strength = xr_yaml_clamped(task, shadows, "m_Strength", 0, 1, 1);
    light->shadow_resolution = (int32_t)xr_yaml_clamped(task, urp, "m_MainLightShadowmapResolution", 256,
                                                        4096, light->shadow_resolution);
    light->shadow_resolution_scale = urp ? 0 : resolution_scale(task, settings, shadows);
    read_cascades(task, settings, light);
    light->shadow_bias = urp ? xr_yaml_clamped(task, urp, "m_ShadowDepthBias", 0, 100, 1)
                             : xr_yaml_clamped(task, shadows, "m_Bias", 0, 5, 0.05) / 0.05;
    light->shadow_normal_bias = urp ? xr_yaml_clamped(task, urp, "m_ShadowNormalBias", 0, 100, 1)
                                    : xr_yaml_clamped(task, shadows, "m_NormalBias", 0, 40, 0.4) / 0.4;
    if (light->shadow_distance > 0) {
        light->shadows =
            (xr_shadow_mode)xr_yaml_clamped(task, shadows, "m_Type", 0, allowed_shadows(task, settings), 0);
    }
}

/* With the weights of Unity's Color.grayscale, rounded. */
static double brightness(xr_task *task, const xr_game_object *object)
{
    double rgb[] = {1, 1, 1};
    xr_yaml_numbers(task, &object->light->fields, "m_Color", "rgb", rgb);
    return (0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2]) *
           xr_yaml_number(task, &object->light->fields, "m_Intensity", 1);
}

static bool is_directional(xr_task *task, const xr_game_object *object)
{
    return object && object->is_active && object->light && type_of(task, object) == LIGHT_DIRECTIONAL;
}

/* The scene's sun, or else the brightest directional light. NULL if there is none. */
static const xr_game_object *main_light(xr_unity_reader *reader, const xr_expanded_object *settings)
{
    xr_task *task = &reader->task;
    const xr_game_object *best =
        settings ? xr_linked_game_object(reader, settings, xr_yaml_get(&settings->fields, "m_Sun")) : NULL;
    if (is_directional(task, best)) {
        return best;
    }
    best = NULL;
    for (size_t i = 0; i < reader->active.count; i++) {
        const xr_game_object *each = reader->active.items[i];
        if (is_directional(task, each) && (!best || brightness(task, each) > brightness(task, best))) {
            best = each;
        }
    }
    return best;
}

static void add_lights(xr_unity_reader *reader, const xr_game_object *sun)
{
    xr_task *task = &reader->task;
    const xr_description *description = reader->builder->description;
    xr_light_desc *first = description->lights.items[0];
    first->intensity = 0; /* A description has a main light, even if the scene has none. */
    if (sun) {
        read_light(reader, sun, first);
        read_shadows(task, reader->settings, xr_yaml_get(&sun->light->fields, "m_Shadows"), first);
    }
    for (size_t i = 0; i < reader->active.count; i++) {
        const xr_game_object *object = reader->active.items[i];
        if (!object->light || object == sun) {
            continue;
        }
        if (type_of(task, object) > LIGHT_POINT || description->lights.count > XR_MAX_FURTHER_LIGHTS) {
            xr_omit(reader, XR_OMIT_LIGHTS, object->name);
            continue;
        }
        read_light(reader, object, xr_describe_light(reader->builder, object->light->fields.place));
        if (xr_yaml_flag(task, &object->light->fields, "m_Shadows.m_Type", false)) {
            xr_omit(reader, XR_OMIT_FURTHER_SHADOWS, object->name);
        }
    }
}

/* A baked probe is a picture in a format that xrast does not read, so only the realtime ones are drawn. */
static void add_probe(xr_unity_reader *reader, const xr_game_object *object)
{
    enum { REALTIME = 1 };
    xr_task *task = &reader->task;
    xr_description *description = reader->builder->description;
    const xr_yaml *fields = &object->probe->fields;
    if (xr_yaml_integer(task, fields, "m_Mode", 0) != REALTIME ||
        description->probes.count == XR_MAX_PROBES) {
        xr_omit(reader, XR_OMIT_PROBES, object->name);
        return;
    }
    xr_probe_desc probe = {fields->place, .position = xr_world_pose(object).parts[XR_TRANSFORM_POSITION]};
    const xr_vec3 half = xr_vec3_scale(xr_yaml_vec3(task, fields, "m_BoxSize", (xr_vec3){10, 10, 10}), 0.5);
    const xr_vec3 center =
        xr_vec3_add(probe.position, xr_yaml_vec3(task, fields, "m_BoxOffset", (xr_vec3){0}));
    probe.box_min = xr_vec3_subtract(center, half);
    probe.box_max = xr_vec3_add(center, half);
    probe.near_plane = fmax(xr_yaml_number(task, fields, "m_NearClip", 0.3), 0.01);
    probe.far_plane = fmax(xr_yaml_number(task, fields, "m_FarClip", 1000), 2 * probe.near_plane);
    probe.intensity = xr_yaml_clamped(task, fields, "m_IntensityMultiplier", 0, 8, 1);
    probe.layers = xr_layer_mask(reader, xr_yaml_get(fields, "m_CullingMask"));
    probe.importance = (int32_t)xr_yaml_clamped(task, fields, "m_Importance", 0, INT16_MAX, 1);
    XR_PUSH(task, description->probes, probe);
}

/* Render settings. */

static void read_fog(xr_task *task, const xr_yaml *fields, xr_fog_desc *fog)
{
    fog->mode =
        (xr_fog_mode)xr_yaml_clamped(task, fields, "m_FogMode", XR_FOG_LINEAR, XR_FOG_EXP2, XR_FOG_EXP2);
    fog->density = xr_yaml_number(task, fields, "m_FogDensity", fog->density);
    fog->start = xr_yaml_number(task, fields, "m_LinearFogStart", fog->start);
    fog->end = fmax(xr_yaml_number(task, fields, "m_LinearFogEnd", fog->end), fog->start + 1e-4);
    read_color(task, fields, "m_FogColor", &fog->color);
}

/* Without a sky, Unity's light from the sky is the flat colour. */
static void read_ambient(xr_task *task, const xr_yaml *fields, xr_description *description)
{
    const int64_t mode = xr_yaml_integer(task, fields, "m_AmbientMode", -1);
    description->ambient_mode = mode == AMBIENT_SKY && description->sky_material ? XR_AMBIENT_SKY
                                : mode == AMBIENT_GRADIENT                       ? XR_AMBIENT_GRADIENT
                                                                                 : XR_AMBIENT_FLAT;
    description->ambient_intensity = xr_yaml_clamped(task, fields, "m_AmbientIntensity", 0, 8, 1);
    description->reflection_intensity = xr_yaml_clamped(task, fields, "m_ReflectionIntensity", 0, 1, 1);
    /* The first key is the older name of the second. */
    read_color(task, fields, "m_AmbientLight", &description->ambient);
    read_color(task, fields, "m_AmbientSkyColor", &description->ambient);
    read_color(task, fields, "m_AmbientEquatorColor", &description->ambient_horizon);
    read_color(task, fields, "m_AmbientGroundColor", &description->ambient_bottom);
}

static xr_file_reference own_sky(xr_unity_reader *reader, const xr_game_object *object)
{
    return xr_reference_at(reader, object->camera && object->skybox ? &object->skybox->fields : NULL,
                           "m_CustomSkybox");
}

/* A camera's Skybox component comes before the scene's. A description has only one sky, so the first such
 * component gives it to every camera, and those that would show another are named. */
static xr_file_reference find_sky(xr_unity_reader *reader, const xr_yaml *settings)
{
    const xr_file_reference shared = xr_reference_at(reader, settings, "m_SkyboxMaterial");
    xr_file_reference chosen = {0};
    for (size_t i = 0; i < reader->active.count && !chosen.id; i++) {
        chosen = own_sky(reader, reader->active.items[i]);
    }
    for (size_t i = 0; i < reader->active.count && chosen.id; i++) {
        const xr_game_object *object = reader->active.items[i];
        const xr_file_reference own = own_sky(reader, object);
        if (object->camera &&
            strcmp(xr_reference_key(reader, "sky", own.id ? own : shared),
                   xr_reference_key(reader, "sky", chosen)) != 0 &&
            xr_yaml_integer(&reader->task, &object->camera->fields, "m_ClearFlags", XR_UNITY_CLEAR_SKY) ==
                XR_UNITY_CLEAR_SKY) {
            xr_omit(reader, XR_OMIT_FURTHER_SKIES, object->name);
        }
    }
    return chosen.id ? chosen : shared;
}

void xr_add_unity_lighting(xr_unity_reader *reader)
{
    xr_task *task = &reader->task;
    xr_description *description = reader->builder->description;
    const xr_expanded_object *settings = NULL;
    const xr_yaml *baking = NULL;
    for (size_t i = 0; i < reader->expanded.count; i++) {
        const xr_expanded_object *each = &reader->expanded.items[i];
        settings = !settings && each->class_id == XR_CLASS_RENDER_SETTINGS ? each : settings;
        baking = !baking && each->class_id == XR_CLASS_LIGHTMAP_SETTINGS ? &each->fields : baking;
    }
    const xr_yaml *fields = settings ? &settings->fields : NULL;
    const xr_file_reference sky = find_sky(reader, fields);
    description->sky_material = sky.id ? xr_unity_sky(reader, sky) : NULL;
    read_ambient(task, fields, description);
    if (xr_yaml_flag(task, fields, "m_Fog", false)) {
        read_fog(task, fields, &description->fog);
    }
    add_lights(reader, main_light(reader, settings));
    for (size_t i = 0; i < reader->active.count; i++) {
        if (reader->active.items[i]->probe) {
            add_probe(reader, reader->active.items[i]);
        }
    }
    const xr_file_reference baked = xr_reference_at(reader, baking, "m_LightingDataAsset");
    if (baked.id && !xr_is_built_in(baked)) {
        xr_omit(reader, XR_OMIT_BAKED_LIGHT, NULL);
    }
}
