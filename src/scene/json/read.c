/* Reads a scene file from the top: its own settings and lighting, its parts, and last what it expects of the
 * result.
 *
 * The description holds its defaults already, or the values of the Unity scene that the file extends. So most
 * keys are read with the member's present value as their fallback, and one that is absent changes nothing. */
#include <math.h>

#include "base/path.h"
#include "scene/json/reader.h"

enum {
    SCENE_VERSION = 1,
    MAX_SCENE_SIZE = 256 << 20,
    LAST_FRAME = 1000000000,
    BITS_OF_FLOAT_ONE = 0x3F800000
};

/* The largest whole number that JSON's doubles all hold exactly. */
#define MOST_FRAGMENTS ((int64_t)1 << 53)

/* Settings. */

/* This comes before the keys are checked, since a later version may have others. */
static void check_version(xr_task *task, const xr_json *root)
{
    const int64_t version = xr_json_get_integer(task, root, "version", 1, INT32_MAX, SCENE_VERSION);
    if (version != SCENE_VERSION) {
        xr_fail(task, xr_json_key_place(root, "version"), "unknown-version",
                "the scene is of version %d, and xrast " XRAST_VERSION " reads version %d", (int)version,
                SCENE_VERSION);
    }
}

static void read_settings(xr_scene_builder *builder, const xr_json *root)
{
    xr_task *task = builder->task;
    xr_description *description = builder->description;
    xr_json_get_string(task, root, "$schema", NULL); /* It is for editors, so only its type is checked. */
    description->summary = xr_json_get_text(task, root, "description").text;
    xr_json_buffers(task, root, &description->picture);
    description->time = xr_json_get_number(task, root, "time", description->time);
    description->fps = xr_json_get_positive(task, root, "fps", description->fps);
    /* This only checks that there are two numbers. They are then read as whole ones, each with its own
     * range. */
    description->has_frames = xr_json_get_numbers(task, root, "frames", (double[2]){0}, 2);
    if (description->has_frames) {
        const xr_json *ends = xr_json_get(root, "frames")->items;
        description->first_frame = (int32_t)xr_json_integer(task, &ends[0], "frames", 0, LAST_FRAME);
        description->last_frame =
            (int32_t)xr_json_integer(task, &ends[1], "frames", description->first_frame, LAST_FRAME);
    }
    description->linear = xr_json_get_word(task, root, "color_space", description->linear);
    description->direct3d = xr_json_get_word(task, root, "graphics_api", description->direct3d);
    description->pipeline =
        (xr_pipeline_choice)xr_json_get_word(task, root, "pipeline", description->pipeline);
    description->keywords = xr_json_get_texts(task, root, "keywords");
    xr_json_check_keyframes(builder, root, XR_KEYS_SCENE_KEYFRAME);
    description->globals = xr_json_properties(task, root, "globals");
}

/* Lights. */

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

/* For the main light and the further ones alike. The caller has checked the keys that each kind may have. */
static void read_light(xr_scene_builder *builder, const xr_json *json, xr_light_desc *light)
{
    xr_task *task = builder->task;
    /* Without a "type", a light that has a position and no aim is a point light. */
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
    xr_json_check_keyframes(builder, json, XR_KEYS_POSE_KEYFRAME);
    xr_json_node(builder, json, &light->node);
}

static void read_lights(xr_scene_builder *builder, const xr_json *root)
{
    xr_task *task = builder->task;
    const xr_json *main_light = xr_check_keys(task, xr_json_get(root, "light"), XR_KEYS_MAIN_LIGHT);
    xr_light_desc *first = builder->description->lights.items[0];
    if (main_light) {
        /* An imported scene without a directional light has left it dark. */
        first->intensity = first->place.source ? first->intensity : 1;
        read_light(builder, main_light, first);
    }
    const xr_json_items further = xr_json_list(task, root, "lights");
    for (size_t i = 0; i < further.count; i++) {
        const xr_json *json = xr_check_keys(task, &further.items[i], XR_KEYS_LIGHT);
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
    const xr_json *material = xr_json_get(xr_check_keys(task, sky, XR_KEYS_SKY), "material");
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
    xr_check_keys(task, gradient, XR_KEYS_AMBIENT);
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
    /* Only linear fog has a start and an end, so either of them implies that mode. */
    const bool has_ends =
        xr_json_get(xr_check_keys(task, json, XR_KEYS_FOG), "start") || xr_json_get(json, "end");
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

static void read_lighting(xr_scene_builder *builder, const xr_json *root)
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

/* Expectations. */

static void read_expected_color(xr_task *task, const xr_json *json, xr_expectation *expectation)
{
    double color[4];
    xr_json_color(task, json, "color", color);
    const bool hex = xr_json_is(json, XR_JSON_STRING);
    expectation->buffers |= XRAST_BUFFER_COLOR;
    /* A string's count is its length: 7 for "#rrggbb" and 9 with alpha. Without alpha, alpha is not
     * compared. */
    expectation->channels = hex ? json->count / 2 : json->count;
    for (size_t i = 0; i < expectation->channels; i++) {
        const double level = hex ? rint(color[i] * UINT8_MAX) : color[i];
        if (!xr_is_byte(level)) {
            xr_fail(task, xr_json_place(&json->items[i]), "out-of-range",
                    "an expected \"color\" is in bytes: whole numbers from 0 to 255, or \"#rrggbb\"");
        }
        expectation->pixel.color[i] = (uint8_t)level;
    }
}

/* It is the stored whole number, or the depth from 0 to 1 that shaders see. A float buffer is stored as its
 * bits; there, 1 means 1.0 and not the tiny float with those bits. */
static void read_expected_depth(xr_task *task, const xr_json *json, const xr_description *description,
                                xr_expectation *expectation)
{
    const uint32_t bits = description->picture.depth_bits;
    /* Under direct3d a 24-bit buffer holds floats too. Depth is at most 1, so the bits of 1.0 are the
     * most. */
    const bool is_float = bits == 32 || (bits == 24 && description->direct3d);
    const double number = xr_json_number(task, json, "depth");
    expectation->buffers |= XRAST_BUFFER_DEPTH;
    expectation->depth_is_number = number > 0 && (is_float ? number <= 1 : number < 1);
    if (expectation->depth_is_number) {
        expectation->depth_number = number;
    } else {
        const int64_t most = is_float ? BITS_OF_FLOAT_ONE : ((int64_t)1 << bits) - 1;
        expectation->pixel.depth = (uint32_t)xr_json_integer(task, json, "depth", 0, most);
    }
}

static void read_contents(xr_task *task, const xr_json *json, const xr_description *description,
                          xr_expectation *expectation)
{
    if (xr_json_get(json, "color")) {
        read_expected_color(task, xr_json_get(json, "color"), expectation);
    }
    const xr_json *half = xr_json_get(json, "color_half");
    expectation->half_channels =
        half ? (uint32_t)xr_json_numbers(task, half, "color_half", expectation->half_color, 3, 4) : 0;
    if (half && !description->picture.hdr) {
        xr_fail(task, xr_json_place(half), "conflicting-keys",
                "\"color_half\" needs a scene with \"hdr\": true; for bytes, use \"color\"");
    }
    if (xr_json_get(json, "depth")) {
        read_expected_depth(task, xr_json_get(json, "depth"), description, expectation);
    }
    if (xr_json_get(json, "stencil")) {
        expectation->buffers |= XRAST_BUFFER_STENCIL;
        expectation->pixel.stencil = (uint8_t)xr_json_get_integer(task, json, "stencil", 0, UINT8_MAX, 0);
    }
    if (!expectation->buffers && !expectation->half_channels) {
        xr_fail(task, expectation->place, "missing-key",
                "say what the pixel should be: \"color\", \"depth\" or \"stencil\"");
    }
}

static void read_pixel(const xr_scene_builder *builder, const xr_json *json, xr_expectation *expectation)
{
    xr_task *task = builder->task;
    const xr_buffers_desc *picture = &builder->description->picture;
    const xr_json *pixel =
        xr_json_require(task, xr_check_keys(task, json, XR_KEYS_PIXEL_EXPECTATION), "pixel");
    xr_json_numbers(task, pixel, "pixel", (double[2]){0}, 2, 2);
    expectation->kind = XR_EXPECT_PIXEL;
    expectation->x = (int32_t)xr_json_integer(task, &pixel->items[0], "pixel", 0, picture->width - 1);
    expectation->y = (int32_t)xr_json_integer(task, &pixel->items[1], "pixel", 0, picture->height - 1);
    expectation->tolerance = (uint32_t)xr_json_get_integer(task, json, "tolerance", 0, XRAST_DEPTH_MAX, 0);
    expectation->has_sample = xr_json_get(json, "sample") != NULL;
    expectation->sample = (uint32_t)xr_json_get_integer(task, json, "sample", 0, picture->samples - 1, 0);
    read_contents(task, json, builder->description, expectation);
}

/* A number, or a range. */
static void read_count(xr_task *task, const xr_json *json, xr_expectation *expectation)
{
    if (!xr_json_is(json, XR_JSON_OBJECT)) {
        expectation->least = expectation->most =
            (uint64_t)xr_json_integer(task, json, "written", 0, MOST_FRAGMENTS);
        return;
    }
    if (xr_check_keys(task, json, XR_KEYS_COUNT_RANGE)->count == 0) {
        xr_fail(task, xr_json_place(json), "missing-key", "\"written\" needs \"min\", \"max\" or both");
    }
    const int64_t least = xr_json_get_integer(task, json, "min", 0, MOST_FRAGMENTS, 0);
    expectation->least = (uint64_t)least;
    expectation->most = xr_json_get(json, "max")
                            ? (uint64_t)xr_json_get_integer(task, json, "max", least, MOST_FRAGMENTS, 0)
                            : UINT64_MAX;
}

/* By its name or its index. */
static const xr_camera_desc *find_camera(const xr_scene_builder *builder, const xr_json *json)
{
    const xr_description *description = builder->description;
    if (xr_json_is(json, XR_JSON_STRING)) {
        return xr_describe_find(builder, &builder->cameras, xr_json_text(builder->task, json, "camera"),
                                "camera");
    }
    const int64_t last = (int64_t)description->cameras.count - 1;
    return description->cameras.items[xr_json_integer(builder->task, json, "camera", 0, last)];
}

static void read_written(const xr_scene_builder *builder, const xr_json *json, xr_expectation *expectation)
{
    xr_task *task = builder->task;
    const xr_json *name =
        xr_json_require(task, xr_check_keys(task, json, XR_KEYS_WRITTEN_EXPECTATION), "object");
    const xr_object_desc *object =
        xr_describe_find(builder, &builder->objects, xr_json_text(task, name, "object"), "object");
    const xr_json *camera = xr_json_get(json, "camera");
    expectation->kind = XR_EXPECT_WRITTEN;
    expectation->object = object->name;
    expectation->pass = xr_json_pass(task, xr_json_get(json, "pass"), "pass").text;
    expectation->camera = camera ? find_camera(builder, camera) : NULL;
    read_count(task, xr_json_require(task, json, "written"), expectation);
}

static void read_expectation(const xr_scene_builder *builder, const xr_json *json)
{
    xr_task *task = builder->task;
    xr_expectation expectation = {.place = xr_json_place(json)};
    if (xr_json_get(json, "object") || xr_json_get(json, "written")) {
        read_written(builder, json, &expectation);
    } else {
        read_pixel(builder, json, &expectation);
    }
    expectation.description = xr_json_get_text(task, json, "description").text;
    expectation.has_time = xr_json_get(json, "time") != NULL;
    expectation.time = xr_json_get_number(task, json, "time", 0);
    XR_PUSH(task, builder->description->expectations, expectation);
}

/* The whole. */

/* The order matters: silences hold for all that follows, and the scene's keys are laid over a scene that it
 * extends. */
static void read_scene(xr_scene_builder *builder, const xr_json *root)
{
    check_version(builder->task, root);
    xr_check_keys(builder->task, root, XR_KEYS_SCENE);
    const xr_json_items silences = xr_json_one_or_more(xr_json_get(root, "silence"));
    for (size_t i = 0; i < silences.count; i++) {
        xr_describe_silence(builder, xr_json_text(builder->task, &silences.items[i], "silence"));
    }
    if (xr_json_get(root, "extends")) {
        xr_describe_unity_scene(builder, xr_json_get_text(builder->task, root, "extends"));
    }
    read_settings(builder, root);
    xr_json_add_objects(builder, root);
    xr_json_add_cameras(builder, root);
    read_lighting(builder, root);
    /* Expectations come after this, since one may name the camera that finishing adds. */
    xr_describe_finish(builder);
    const xr_json_items expectations = xr_json_list(builder->task, root, "expect");
    for (size_t i = 0; i < expectations.count; i++) {
        read_expectation(builder, &expectations.items[i]);
    }
}

/* An error quotes the line at fault. If scene.json were a link to a private file, as it could be in a
 * stranger's repository, that would print a line of the private file. */
static const xr_source *read_file(xr_task *task, const char *path)
{
    if (xr_path_has_extension(path, ".json") &&
        !xr_path_has_extension(xr_path_resolve(task, path), ".json")) {
        xr_fail(task, XR_NOWHERE, "cannot-read", "'%s' is a link to a file that does not end in .json", path);
    }
    return xr_source_read_text(task, path, MAX_SCENE_SIZE, XR_NOWHERE);
}

void xr_description_read_json(xr_task *task, xr_description *description, const char *path, const char *text,
                              size_t size, const xr_importer *importer)
{
    const xr_source *source = text ? xr_source_from_text(task, path, text, size) : read_file(task, path);
    xr_task scratch = xr_task_scratch(task);
    const xr_json *root = xr_json_parse(&scratch, source);
    xr_scene_builder builder = xr_describe_start(task, description, xr_json_place(root), importer);
    read_scene(&builder, root);
    xr_arena_destroy(scratch.arena);
}
