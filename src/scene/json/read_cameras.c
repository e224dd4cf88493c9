/* Cameras, with their targets, replacement shaders, redraws and effects.
 *
 * An entry is laid over a camera that may have settings already: the defaults, those of the camera that it
 * copies, or those of the imported camera that it names. So a key that is absent must change nothing. */
#include <math.h>
#include <string.h>

#include "scene/json/reader.h"

static void read_orbit(xr_scene_builder *builder, const xr_json *orbit, xr_camera_desc *camera)
{
    xr_task *task = builder->task;
    const xr_json *seconds = xr_json_require(task, xr_check_keys(task, orbit, XR_KEYS_ORBIT), "seconds");
    camera->orbit_seconds = xr_json_number(task, seconds, "seconds");
    if (camera->orbit_seconds == 0) {
        xr_fail(task, xr_json_place(seconds), "out-of-range", "an orbit cannot take 0 seconds");
    }
    /* By default it circles the point that it looks at. Negative seconds turn it the other way. */
    camera->orbit_center =
        xr_json_get_vec3(task, orbit, "center", camera->node.rest.parts[XR_TRANSFORM_LOOK_AT]);
    builder->description->duration = fmax(builder->description->duration, fabs(camera->orbit_seconds));
}

static void read_clip_plane(xr_task *task, const xr_json *plane, xr_camera_desc *camera)
{
    xr_json_require(task, xr_check_keys(task, plane, XR_KEYS_CLIP_PLANE), "normal");
    camera->is_oblique = true;
    camera->clip_point = xr_json_get_vec3(task, plane, "point", camera->clip_point);
    camera->clip_normal = xr_json_get_vec3(task, plane, "normal", camera->clip_normal);
    camera->places.clip_plane = xr_json_place(plane);
}

/* Keeps the old place if the key is absent. */
static void take_place(xr_place *place, const xr_json *object, const char *key)
{
    *place = xr_json_get(object, key) ? xr_json_key_place(object, key) : *place;
}

static void read_lens(xr_task *task, const xr_json *json, xr_camera_desc *camera)
{
    /* A copied or imported camera may be orthographic already, and then "fov" makes it perspective. */
    camera->orthographic =
        xr_json_get(json, "orthographic_size") || (camera->orthographic && !xr_json_get(json, "fov"));
    camera->orthographic_size =
        xr_json_get_positive(task, json, "orthographic_size", camera->orthographic_size);
    camera->fov = xr_json_get_number(task, json, "fov", camera->fov);
    camera->near_plane = xr_json_get_number(task, json, "near", camera->near_plane);
    camera->far_plane = xr_json_get_number(task, json, "far", camera->far_plane);
    take_place(&camera->places.fov, json, "fov");
    take_place(&camera->places.near_plane, json, "near");
    take_place(&camera->places.far_plane, json, "far");
    if (xr_json_get(json, "clip_plane")) {
        read_clip_plane(task, xr_json_get(json, "clip_plane"), camera);
    }
}

/* A name, or an object with a name and options. */
static const xr_render_texture_desc *read_target(xr_scene_builder *builder, const xr_json *target)
{
    xr_task *task = builder->task;
    const xr_json *options =
        xr_json_is(target, XR_JSON_OBJECT) ? xr_check_keys(task, target, XR_KEYS_TARGET) : NULL;
    const xr_placed_text name = options ? xr_json_text(task, xr_json_require(task, options, "name"), "name")
                                        : xr_json_text(task, target, "target");
    /* Starting from what an earlier camera gave lets this one leave the format out. */
    xr_buffers_desc buffers = xr_describe_buffers(builder, name.text, xr_json_place(target));
    xr_json_buffers(task, options, &buffers);
    return xr_describe_render_texture(builder, name.text, buffers);
}

void xr_json_buffers(xr_task *task, const xr_json *object, xr_buffers_desc *buffers)
{
    buffers->width = (int32_t)xr_json_get_integer(task, object, "width", 1, XRAST_MAX_SIDE, buffers->width);
    buffers->height =
        (int32_t)xr_json_get_integer(task, object, "height", 1, XRAST_MAX_SIDE, buffers->height);
    /* The builder checks the next two against their few valid values, at the places that are kept below. */
    buffers->samples = (uint32_t)xr_json_get_integer(task, object, "samples", 0, INT32_MAX, buffers->samples);
    buffers->depth_bits =
        (uint32_t)xr_json_get_integer(task, object, "depth_bits", 0, INT32_MAX, buffers->depth_bits);
    buffers->hdr = xr_json_get_boolean(task, object, "hdr", buffers->hdr);
    buffers->depth_only = xr_json_get_boolean(task, object, "depth_only", buffers->depth_only);
    buffers->samples_place = xr_json_key_place(object, "samples");
    buffers->depth_place = xr_json_key_place(object, "depth_bits");
}

static void read_output(xr_scene_builder *builder, const xr_json *json, xr_camera_desc *camera)
{
    xr_task *task = builder->task;
    const xr_json *target = xr_json_get(json, "target");
    camera->target = target ? read_target(builder, target) : camera->target;
    xr_json_get_numbers(task, json, "viewport", camera->viewport, XR_COUNT(camera->viewport));
    camera->clear = (xr_clear_mode)xr_json_get_word(task, json, "clear", camera->clear);
    camera->depth_mode = (xr_depth_mode)xr_json_get_word(task, json, "depth_texture", camera->depth_mode);
    xr_json_get_color(task, json, "background", &camera->background);
    take_place(&camera->places.target, json, "target");
    take_place(&camera->places.viewport, json, "viewport");
    take_place(&camera->places.clear, json, "clear");
    take_place(&camera->places.depth_mode, json, "depth_texture");
}

/* A list replaces the mask, whose bits are set when the scene is finished. An empty list sees nothing. */
static void read_layers(xr_scene_builder *builder, const xr_json *object, uint64_t *mask)
{
    const xr_json *json = xr_json_get(object, "layers");
    const xr_json_items names = xr_json_one_or_more(json);
    *mask = json ? 0 : *mask;
    for (size_t i = 0; i < names.count; i++) {
        xr_describe_seen_layer(builder, mask, xr_json_text(builder->task, &names.items[i], "layers"));
    }
}

static void read_replacement(xr_task *task, const xr_json *json, xr_replacement_desc *replacement)
{
    const xr_json *shader = xr_json_require(task, xr_check_keys(task, json, XR_KEYS_REPLACEMENT), "shader");
    replacement->place = xr_json_place(json);
    replacement->shader = xr_require_path(task, xr_json_text(task, shader, "shader"));
    const char *tag = xr_json_get_text(task, json, "tag").text;
    replacement->tag = tag ? tag : "";
    replacement->state = xr_json_get_text(task, json, "state");
}

static void read_redraw(xr_scene_builder *builder, const xr_json *json, xr_redraw_desc *redraw)
{
    xr_task *task = builder->task;
    const xr_json *material = xr_json_get(xr_check_keys(task, json, XR_KEYS_REDRAW), "material");
    redraw->place = xr_json_place(json);
    redraw->event = (xr_redraw_event)xr_json_get_word(task, json, "after", XR_REDRAW_AFTER_OPAQUE);
    redraw->queues = (xr_queue_range)xr_json_get_word(task, json, "queues", XR_QUEUES_OPAQUE);
    redraw->layers = XR_ALL_LAYERS;
    read_layers(builder, json, &redraw->layers);
    redraw->material = material ? xr_json_material(builder, material, "redraw") : NULL;
    redraw->state = xr_json_get_text(task, json, "state");
    redraw->pass = xr_json_pass(task, xr_json_get(json, "pass"), "pass");
    if (redraw->pass.text && !material) {
        xr_fail(task, redraw->pass.place, "missing-key", "a redraw with \"pass\" needs a \"material\"");
    }
}

static void read_render_passes(xr_scene_builder *builder, const xr_json *json, xr_camera_desc *camera)
{
    camera->wireframe = xr_json_get_boolean(builder->task, json, "wireframe", false);
    camera->depth_priming = xr_json_get_boolean(builder->task, json, "depth_priming", camera->depth_priming);
    take_place(&camera->places.depth_priming, json, "depth_priming");
    read_layers(builder, json, &camera->layers);
    if (xr_json_get(json, "replacement")) {
        read_replacement(builder->task, xr_json_get(json, "replacement"), &camera->replacement);
    }
    const xr_json_items redraws = xr_json_one_or_more(xr_json_get(json, "redraw"));
    /* Finishing will write to their layer masks, so they must not move once they are read. */
    XR_RESERVE(builder->task, camera->redraws, camera->redraws.count + redraws.count);
    for (size_t i = 0; i < redraws.count; i++) {
        read_redraw(builder, &redraws.items[i], &camera->redraws.items[camera->redraws.count++]);
    }
    camera->effects = xr_json_materials(builder, xr_json_get(json, "effects"), "effect");
}

/* An entry with the name of an imported scene's camera changes that one. */
static xr_camera_desc *find_or_add(xr_scene_builder *builder, const char *name, xr_place place)
{
    xr_camera_desc *found = name ? xr_map_get_name(&builder->cameras.map, name) : NULL;
    if (!found || found->index >= builder->imported.cameras) {
        return xr_describe_camera(builder, name, place);
    }
    /* Once an entry has changed it, its place is in this file. */
    if (found->place.source == place.source) {
        xr_fail(builder->task, place, "conflicting-keys",
                "an earlier entry changes the camera \"%s\" already", name);
    }
    found->place = place;
    return found;
}

/* It sees the same as the other, at every time. The two share their tracks, which is why a copy may have no
 * keyframes: those would be added to both. */
static void copy_view(const xr_scene_builder *builder, xr_placed_text name, xr_camera_desc *camera)
{
    const xr_camera_desc *from = xr_describe_find(builder, &builder->cameras, name, "camera");
    camera->node = from->node;
    camera->orbit_seconds = from->orbit_seconds;
    camera->orbit_center = from->orbit_center;
    camera->orthographic = from->orthographic;
    camera->fov = from->fov;
    camera->orthographic_size = from->orthographic_size;
    camera->near_plane = from->near_plane;
    camera->far_plane = from->far_plane;
    camera->places.near_plane = from->places.near_plane; /* It may suit an orthographic view only. */
    memmove(camera->viewport, from->viewport, sizeof camera->viewport);
}

static void read_camera(xr_scene_builder *builder, const xr_json *json)
{
    xr_task *task = builder->task;
    const char *name = xr_json_get_text(task, xr_check_keys(task, json, XR_KEYS_CAMERA), "name").text;
    xr_camera_desc *camera = find_or_add(builder, name, xr_json_place(json));
    if (xr_json_get(json, "copy")) {
        if (xr_json_get(json, "keyframes")) {
            xr_fail(task, xr_json_key_place(json, "keyframes"), "conflicting-keys",
                    "a camera with \"copy\" moves as the other does, so it cannot have \"keyframes\"");
        }
        copy_view(builder, xr_json_get_text(task, json, "copy"), camera);
    }
    xr_json_check_keyframes(builder, json, XR_KEYS_POSE_KEYFRAME);
    xr_json_node(builder, json, &camera->node);
    if (xr_json_get(json, "orbit")) {
        read_orbit(builder, xr_json_get(json, "orbit"), camera);
    }
    read_lens(task, json, camera);
    read_output(builder, json, camera);
    read_render_passes(builder, json, camera);
}

void xr_json_add_cameras(xr_scene_builder *builder, const xr_json *root)
{
    const xr_json *cameras = xr_json_get_typed(builder->task, root, "cameras", XR_JSON_ARRAY);
    if (cameras && cameras->count == 0) {
        xr_fail(builder->task, xr_json_place(cameras), "no-cameras",
                "\"cameras\" is empty: add one, or leave the key out for a camera that frames the objects");
    }
    for (size_t i = 0; cameras && i < cameras->count; i++) {
        read_camera(builder, &cameras->items[i]);
    }
}
