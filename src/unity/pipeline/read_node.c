/* Transforms and their keyframes, for objects, cameras and lights alike. */
#include <math.h>

#include "unity/pipeline/loader.h"

static const char *const part_keys[XR_TRANSFORM_PART_COUNT] = {"position", "rotation", "scale", "look_at"};

xr_key xr_read_key(xr_task *task, const xr_json *keyframe)
{
    return (xr_key){.time = xr_json_number(task, xr_json_require(task, keyframe, "time"), "time"),
                    .ease = (xr_ease)xr_read_word(task, keyframe, XR_WORDS_EASE, XR_EASE_LINEAR)};
}

void xr_check_keyframes(xr_loader *loader, const xr_json *object, xr_key_set keys)
{
    const xr_items keyframes = xr_read_list(loader->task, object, "keyframes");
    double latest = -INFINITY;
    for (size_t i = 0; i < keyframes.count; i++) {
        const xr_json *keyframe = xr_check_keys(loader->task, &keyframes.items[i], keys);
        const double time = xr_read_key(loader->task, keyframe).time;
        if (time < latest) {
            xr_fail(loader->task, xr_json_place(xr_json_get(keyframe, "time")), "bad-keyframe",
                    "this keyframe is earlier than the one before it; list them in order of time");
        }
        latest = time;
    }
    loader->duration = fmax(loader->duration, latest);
}

xr_transform xr_transform_default(void)
{
    return (xr_transform){.parts[XR_TRANSFORM_SCALE] = {1, 1, 1}};
}

/* False if the object lacks that part. */
static bool read_part(xr_task *task, const xr_json *object, size_t part, double value[3])
{
    const xr_json *json = xr_json_get(object, part_keys[part]);
    if (part == XR_TRANSFORM_SCALE && xr_json_is(json, XR_JSON_NUMBER)) {
        value[0] = value[1] = value[2] = json->number;
    } else if (json) {
        xr_json_numbers(task, json, part_keys[part], value, 3, 3);
    }
    return json != NULL;
}

static xr_transform read_transform(xr_task *task, const xr_json *json, xr_transform transform)
{
    for (size_t part = 0; part < XR_TRANSFORM_PART_COUNT; part++) {
        double value[3];
        if (read_part(task, json, part, value)) {
            transform.parts[part] = (xr_vec3){value[0], value[1], value[2]};
            transform.looks |= part == XR_TRANSFORM_LOOK_AT;
        }
    }
    return transform;
}

/* Returns whether any keyframe has a part of the transform. */
static bool read_tracks(xr_task *task, const xr_json *json, struct xr_keyed_transform *keyed)
{
    const xr_items keyframes = xr_read_list(task, json, "keyframes");
    bool any = false;
    for (size_t i = 0; i < keyframes.count; i++) {
        xr_key key = xr_read_key(task, &keyframes.items[i]);
        for (size_t part = 0; part < XR_TRANSFORM_PART_COUNT; part++) {
            if (read_part(task, &keyframes.items[i], part, key.value)) {
                XR_PUSH(task, keyed->tracks[part], key);
                any = true;
            }
        }
    }
    keyed->rest.looks |= keyed->tracks[XR_TRANSFORM_LOOK_AT].count > 0;
    return any;
}

xr_motion *xr_node_motion(xr_task *task, xr_scene_node *node)
{
    if (!node->motion) {
        node->motion = XR_NEW(task, xr_motion);
        node->motion->to_parent = node->to_world;
    }
    return node->motion;
}

void xr_read_node(xr_loader *loader, const xr_json *json, xr_transform defaults, const xr_mat4 *fit,
                  xr_scene_node *node)
{
    xr_task *task = loader->task;
    struct xr_keyed_transform keyed = {.rest = read_transform(task, json, defaults),
                                       .fit = fit ? *fit : XR_MAT4_IDENTITY};
    node->to_world = xr_transform_matrix(&keyed.rest);
    if (fit) {
        node->to_world = xr_affine_multiply(&node->to_world, fit);
    }
    if (read_tracks(task, json, &keyed)) {
        xr_node_motion(task, node)->keyed = xr_copy(task, &keyed, sizeof keyed);
    }
    if (keyed.rest.looks && (xr_json_get(json, "rotation") || keyed.tracks[XR_TRANSFORM_ROTATION].count)) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, xr_json_place(json), "rotation-ignored",
                  "\"look_at\" takes the place of \"rotation\"; remove one of them");
    }
}

void xr_keep_if_moving(xr_loader *loader, xr_scene_node *node)
{
    if (node->motion) {
        node->motion->index = loader->scene->moving_nodes.count;
        XR_PUSH(loader->task, loader->scene->moving_nodes, node);
    }
}
