/* The small things that all parts of a scene file are made of: strings, colours, values, keyframes and
 * transforms.
 *
 * A file lists keyframes by time, each with any of the values that change. A description has a track for each
 * value instead, which holds only the keyframes that give that value. */
#include <math.h>
#include <string.h>

#include "scene/json/reader.h"

enum { ROW = 4, MAX_PASS_INDEX = 65535, MAX_TEXTURE_FILES = 2048 };

xr_json_items xr_json_one_or_more(const xr_json *value)
{
    return xr_json_is(value, XR_JSON_ARRAY) ? (xr_json_items){value->items, value->count}
                                            : (xr_json_items){value, value != NULL};
}

xr_json_items xr_json_list(xr_task *task, const xr_json *object, const char *key)
{
    return xr_json_one_or_more(xr_json_get_typed(task, object, key, XR_JSON_ARRAY));
}

xr_placed_text xr_json_text(xr_task *task, const xr_json *value, const char *name)
{
    return (xr_placed_text){value ? xr_string_copy(task, xr_json_string(task, value, name)) : NULL,
                            xr_json_place(value)};
}

xr_placed_text xr_json_get_text(xr_task *task, const xr_json *object, const char *key)
{
    return xr_json_text(task, xr_json_get(object, key), key);
}

xr_placed_texts xr_json_get_texts(xr_task *task, const xr_json *object, const char *key)
{
    const xr_json_items list = xr_json_list(task, object, key);
    xr_placed_texts texts = {0};
    for (size_t i = 0; i < list.count; i++) {
        XR_PUSH(task, texts, xr_json_text(task, &list.items[i], key));
    }
    return texts;
}

xr_place xr_json_key_place(const xr_json *object, const char *key)
{
    return xr_json_place(xr_json_get(object, key));
}

double xr_json_get_positive(xr_task *task, const xr_json *object, const char *key, double fallback)
{
    const xr_json *json = xr_json_get_typed(task, object, key, XR_JSON_NUMBER);
    return json ? xr_require_positive(task, json->number, key, xr_json_place(json)) : fallback;
}

xr_vec3 xr_json_get_vec3(xr_task *task, const xr_json *object, const char *key, xr_vec3 fallback)
{
    double v[3];
    return xr_json_get_numbers(task, object, key, v, XR_COUNT(v)) ? (xr_vec3){v[0], v[1], v[2]} : fallback;
}

void xr_json_color(xr_task *task, const xr_json *value, const char *name, double rgba[4])
{
    if (xr_json_is(value, XR_JSON_STRING)) {
        xr_parse_color(task, (xr_placed_text){value->string, xr_json_place(value)}, name, rgba);
    } else if (xr_json_numbers(task, value, name, rgba, 3, 4) == 3) {
        rgba[3] = 1;
    }
}

void xr_json_get_color(xr_task *task, const xr_json *object, const char *key, xr_color_desc *color)
{
    const xr_json *value = xr_json_get(object, key);
    if (value) {
        xr_json_color(task, value, key, color->rgba);
        color->place = xr_json_place(value);
    }
}

xr_placed_text xr_json_pass(xr_task *task, const xr_json *value, const char *name)
{
    if (!value || xr_json_is(value, XR_JSON_STRING)) {
        return xr_json_text(task, value, name);
    }
    const int64_t index = xr_json_integer(task, value, name, 0, MAX_PASS_INDEX);
    return (xr_placed_text){xr_format(task, "%d", (int)index), xr_json_place(value)};
}

/* Values. */

/* One word for both axes, or a list of two. */
static void read_wrap(xr_task *task, const xr_json *wrap, xr_texture_desc *texture)
{
    const xr_json_items axes = xr_json_one_or_more(wrap);
    if (xr_json_is(wrap, XR_JSON_ARRAY) && axes.count != 2) {
        xr_fail(task, xr_json_place(wrap), "wrong-type",
                "\"wrap\" is one word, or a list of two for u and v, such as [\"repeat\", \"clamp\"]");
    }
    texture->has_wrap = true;
    texture->wrap_u = (xrast_wrap)xr_json_word(task, &axes.items[0], "wrap");
    texture->wrap_v = (xrast_wrap)xr_json_word(task, &axes.items[axes.count - 1], "wrap");
}

static const xr_texture_desc *read_texture(xr_task *task, const xr_json *json)
{
    const xr_json *file = xr_json_require(task, xr_check_keys(task, json, XR_KEYS_TEXTURE), "file");
    const xr_json_items files = xr_json_one_or_more(file);
    if (files.count == 0 || files.count > MAX_TEXTURE_FILES) {
        xr_fail(task, xr_json_place(file), "texture-layers", "\"file\" must list from 1 to %d images",
                MAX_TEXTURE_FILES);
    }
    xr_texture_desc *texture = xr_texture_desc_create(task, (xr_placed_text){0});
    for (size_t i = 0; i < files.count; i++) {
        XR_PUSH(task, texture->files, xr_require_path(task, xr_json_text(task, &files.items[i], "file")));
    }
    /* Several files are a layer each, unless "layers" divides them further. */
    texture->layers =
        (int32_t)xr_json_get_integer(task, json, "layers", 1, MAX_TEXTURE_FILES, (int64_t)files.count);
    texture->mipmaps = xr_json_get_boolean(task, json, "mipmaps", texture->mipmaps);
    texture->has_srgb = xr_json_get(json, "srgb") != NULL;
    texture->srgb = xr_json_get_boolean(task, json, "srgb", false);
    texture->filter = (xrast_filter)xr_json_get_word(task, json, "filter", texture->filter);
    if (xr_json_get(json, "wrap")) {
        read_wrap(task, xr_json_get(json, "wrap"), texture);
    }
    xr_json_get_numbers(task, json, "scale", texture->scale, XR_COUNT(texture->scale));
    xr_json_get_numbers(task, json, "offset", texture->offset, XR_COUNT(texture->offset));
    return texture;
}

/* A number, true or false, a colour, or a list of up to four numbers. After three numbers the fourth is 1, so
 * that a colour is opaque. Any others that are missing are 0. */
static void read_row(xr_task *task, const xr_json *json, const char *name, double row[ROW])
{
    memset(row, 0, ROW * sizeof *row);
    if (xr_json_is(json, XR_JSON_STRING)) {
        xr_json_color(task, json, name, row);
    } else if (xr_json_is(json, XR_JSON_BOOLEAN)) {
        row[0] = json->boolean;
    } else if (!xr_json_is(json, XR_JSON_ARRAY)) {
        row[0] = xr_json_number(task, json, name);
    } else if (xr_json_numbers(task, json, name, row, 1, ROW) == 3) {
        row[3] = 1;
    }
}

/* The first item says whether it is a list of numbers or of rows, each of which becomes four numbers. */
static xr_value_desc read_list(xr_task *task, const xr_json *list, const char *name)
{
    const bool rows = list->count > 0 &&
                      (xr_json_is(list->items, XR_JSON_ARRAY) || xr_json_is(list->items, XR_JSON_STRING));
    const size_t count = rows ? (size_t)list->count * ROW : list->count;
    double *numbers = XR_NEW_ARRAY(task, double, count);
    for (size_t i = 0; rows && i < list->count; i++) {
        read_row(task, &list->items[i], name, &numbers[i * ROW]);
    }
    if (!rows) {
        xr_json_numbers(task, list, name, numbers, 1, count > ROW ? count : ROW);
    }
    return (xr_value_desc){.form = rows ? XR_FORM_ROWS : XR_FORM_LIST,
                           .count = (uint32_t)count,
                           .numbers = numbers,
                           .place = xr_json_place(list)};
}

xr_value_desc xr_json_value(xr_task *task, const xr_json *value, const char *name)
{
    const xr_place place = xr_json_place(value);
    if (xr_json_is(value, XR_JSON_OBJECT)) {
        return (xr_value_desc){.form = XR_FORM_TEXTURE, .texture = read_texture(task, value), .place = place};
    }
    if (xr_json_is(value, XR_JSON_STRING)) {
        return xr_value_of_text(task, xr_json_text(task, value, name), name);
    }
    if (xr_json_is(value, XR_JSON_ARRAY)) {
        return read_list(task, value, name);
    }
    double row[ROW];
    read_row(task, value, name, row);
    return xr_value_of_numbers(task, row, 1, place);
}

/* Keyframes. */

/* The time and the ease of a keyframe, for the value that it gives. */
static xr_key start_key(xr_task *task, const xr_json *keyframe, const xr_json *value)
{
    return (xr_key){.time = xr_json_number(task, xr_json_require(task, keyframe, "time"), "time"),
                    .ease = (xr_ease)xr_json_get_word(task, keyframe, "ease", XR_EASE_LINEAR),
                    .place = xr_json_place(value)};
}

void xr_json_check_keyframes(xr_scene_builder *builder, const xr_json *object, xr_key_set set)
{
    xr_task *task = builder->task;
    const xr_json_items keyframes = xr_json_list(task, object, "keyframes");
    double latest = -INFINITY;
    for (size_t i = 0; i < keyframes.count; i++) {
        const xr_json *keyframe = xr_check_keys(task, &keyframes.items[i], set);
        const double time = start_key(task, keyframe, NULL).time;
        /* Two keyframes may have one time, which makes the value jump. */
        if (time < latest) {
            xr_fail(task, xr_json_key_place(keyframe, "time"), "bad-keyframe",
                    "this keyframe is earlier than the one before it; list them in order of time");
        }
        latest = time;
    }
    builder->description->duration = fmax(builder->description->duration, latest);
}

static xr_property_desc read_property(xr_task *task, const xr_json *values, size_t index)
{
    const xr_placed_text name = xr_json_text(task, xr_json_key_at(values, index), "name");
    return (xr_property_desc){.name = name,
                              .value = xr_json_value(task, xr_json_value_at(values, index), name.text)};
}

/* Adds the values of one keyframe. A property's first key takes the place of a value that the object itself
 * gives. */
static void add_keys(xr_task *task, xr_task *scratch, const xr_json *keyframe, const char *key,
                     xr_property_descs *properties, xr_map *by_name)
{
    const xr_json *values = xr_json_get_typed(task, keyframe, key, XR_JSON_OBJECT);
    for (size_t i = 0; values && i < values->count; i++) {
        const char *name = xr_json_key_at(values, i)->string;
        const xr_json *value = xr_json_value_at(values, i);
        if (xr_json_is(value, XR_JSON_STRING) && value->string[0] != '#') {
            xr_fail(task, xr_json_place(value), "bad-keyframe",
                    "keyframes take numbers and colours; give \"%s\" its number", name);
        }
        xr_key read = start_key(task, keyframe, value);
        read_row(task, value, name, read.value);
        xr_property_desc *property = xr_map_get_name(by_name, name);
        if (!property) {
            property = &properties->items[properties->count++];
            xr_map_put_name(scratch, by_name, name, property);
        }
        if (property->track.count == 0) {
            *property = read_property(task, values, i);
        }
        XR_PUSH(task, property->track, read);
    }
}

xr_property_descs xr_json_properties(xr_task *task, const xr_json *object, const char *key)
{
    const xr_json *values = xr_json_get_typed(task, object, key, XR_JSON_OBJECT);
    const xr_json_items keyframes = xr_json_list(task, object, "keyframes");
    /* The list never moves, so the map can point into it. It has no more room than it could need, since each
     * of a million objects may have one. */
    xr_property_descs properties = {.capacity = values ? values->count : 0};
    for (size_t i = 0; i < keyframes.count; i++) {
        const xr_json *keyed = xr_json_get(&keyframes.items[i], key);
        properties.capacity += xr_json_is(keyed, XR_JSON_OBJECT) ? keyed->count : 0;
    }
    properties.items = properties.capacity ? XR_NEW_ARRAY(task, xr_property_desc, properties.capacity) : NULL;
    for (size_t i = 0; values && i < values->count; i++) {
        XR_PUSH(task, properties, read_property(task, values, i));
    }
    if (keyframes.count > 0) {
        xr_task scratch = xr_task_scratch(task);
        xr_map by_name = {0};
        for (size_t i = 0; i < properties.count; i++) {
            xr_map_put_name(&scratch, &by_name, properties.items[i].name.text, &properties.items[i]);
        }
        for (size_t i = 0; i < keyframes.count; i++) {
            add_keys(task, &scratch, &keyframes.items[i], key, &properties, &by_name);
        }
        xr_arena_destroy(scratch.arena);
    }
    return properties;
}

/* Transforms. */

static const char *const part_keys[XR_TRANSFORM_PART_COUNT] = {"position", "rotation", "scale", "look_at"};

/* One number scales all three axes. */
static void read_part(xr_task *task, const xr_json *json, size_t part, double value[3])
{
    if (part == XR_TRANSFORM_SCALE && xr_json_is(json, XR_JSON_NUMBER)) {
        value[0] = value[1] = value[2] = json->number;
    } else {
        xr_json_numbers(task, json, part_keys[part], value, 3, 3);
    }
}

/* Four numbers of any other length are more likely a slip in typing three angles. */
static xr_quat read_quaternion(xr_task *task, const xr_json *json)
{
    double q[4];
    xr_json_numbers(task, json, "rotation", q, 4, 4);
    if (fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) > 0.05) {
        xr_fail(
            task, xr_json_place(json), "wrong-type",
            "\"rotation\" must be a list of 3 numbers, in degrees, or a quaternion x, y, z, w of length 1");
    }
    return xr_quat_normalize((xr_quat){q[0], q[1], q[2], q[3]});
}

/* The transform that holds wherever no keyframe says otherwise. */
static void read_rest(xr_task *task, const xr_json *object, xr_transform *rest)
{
    for (size_t part = 0; part < XR_TRANSFORM_PART_COUNT; part++) {
        const xr_json *json = xr_json_get(object, part_keys[part]);
        if (part == XR_TRANSFORM_ROTATION && xr_json_is(json, XR_JSON_ARRAY) && json->count == 4) {
            rest->quaternion = read_quaternion(task, json);
            rest->orientation = XR_ORIENTATION_QUATERNION;
        } else if (json) {
            double value[3];
            read_part(task, json, part, value);
            rest->parts[part] = (xr_vec3){value[0], value[1], value[2]};
            rest->orientation = part == XR_TRANSFORM_ROTATION ? XR_ORIENTATION_EULER : rest->orientation;
        }
    }
}

/* Adds a key to the track of each part that the keyframe gives. Most nodes never move, so the tracks are
 * allocated on first use. */
static void read_tracks(xr_task *task, const xr_json *keyframe, xr_node_desc *node)
{
    for (size_t part = 0; part < XR_TRANSFORM_PART_COUNT; part++) {
        const xr_json *json = xr_json_get(keyframe, part_keys[part]);
        if (json) {
            xr_key key = start_key(task, keyframe, json);
            read_part(task, json, part, key.value);
            node->tracks =
                node->tracks ? node->tracks : XR_NEW_ARRAY(task, xr_track, XR_TRANSFORM_PART_COUNT);
            XR_PUSH(task, node->tracks[part], key);
        }
    }
}

static bool has_track(const xr_node_desc *node, xr_transform_part part)
{
    return node->tracks && node->tracks[part].count > 0;
}

/* Of the ways to turn it, "look_at" comes first, then keyed angles, then its own "rotation". */
void xr_json_node(xr_scene_builder *builder, const xr_json *object, xr_node_desc *node)
{
    xr_task *task = builder->task;
    read_rest(task, object, &node->rest);
    const xr_json_items keyframes = xr_json_list(task, object, "keyframes");
    for (size_t i = 0; i < keyframes.count; i++) {
        read_tracks(task, &keyframes.items[i], node);
    }
    const bool turns = xr_json_get(object, "rotation") || has_track(node, XR_TRANSFORM_ROTATION);
    const bool looks = xr_json_get(object, "look_at") || has_track(node, XR_TRANSFORM_LOOK_AT);
    if (looks || has_track(node, XR_TRANSFORM_ROTATION)) {
        node->rest.orientation = looks ? XR_ORIENTATION_LOOK_AT : XR_ORIENTATION_EULER;
    }
    if (looks && turns && !xr_description_silences(builder->description, "rotation-ignored")) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, xr_json_place(object), "rotation-ignored",
                  "\"look_at\" takes the place of \"rotation\"; remove one of them");
    }
}
