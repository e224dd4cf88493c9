#include "unity/pipeline/motion.h"

#include <math.h>
#include <string.h>

#include "base/trig.h"

/* The number of keys at or before the time. */
static size_t keys_passed(const xr_track *track, double time)
{
    size_t low = 0;
    size_t high = track->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (track->items[middle].time <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static double eased(xr_ease ease, double t)
{
    switch (ease) {
    case XR_EASE_SMOOTH: return t * t * (3 - 2 * t);
    case XR_EASE_STEP: return 0;
    default: return t;
    }
}

static void sample(const xr_track *track, double time, double value[4])
{
    const size_t passed = keys_passed(track, time);
    const xr_key *from = &track->items[passed ? passed - 1 : 0];
    memcpy(value, from->value, sizeof from->value);
    if (passed == 0 || passed == track->count) {
        return;
    }
    const xr_key *to = from + 1;
    const double t = eased(to->ease, (time - from->time) / (to->time - from->time));
    for (int i = 0; i < 4; i++) {
        value[i] += (to->value[i] - from->value[i]) * t;
    }
}

xr_mat4 xr_transform_matrix(const xr_transform *transform)
{
    const xr_vec3 *parts = transform->parts;
    const xr_mat4 rotation =
        transform->looks
            ? xr_mat4_look(xr_vec3_subtract(parts[XR_TRANSFORM_LOOK_AT], parts[XR_TRANSFORM_POSITION]))
            : xr_mat4_from_euler(parts[XR_TRANSFORM_ROTATION]);
    return xr_mat4_trs(parts[XR_TRANSFORM_POSITION], &rotation, parts[XR_TRANSFORM_SCALE]);
}

static xr_mat4 keyed_matrix(const struct xr_keyed_transform *keyed, double time)
{
    xr_transform now = keyed->rest;
    for (size_t part = 0; part < XR_TRANSFORM_PART_COUNT; part++) {
        if (keyed->tracks[part].count) {
            double value[4];
            sample(&keyed->tracks[part], time, value);
            now.parts[part] = (xr_vec3){value[0], value[1], value[2]};
        }
    }
    const xr_mat4 matrix = xr_transform_matrix(&now);
    return xr_affine_multiply(&matrix, &keyed->fit);
}

static xr_mat4 orbit_matrix(const xr_motion *motion, double time)
{
    const double turns = fmod(time, motion->orbit_seconds) / motion->orbit_seconds;
    const xr_mat4 turn = xr_mat4_from_euler((xr_vec3){0, 360 * turns, 0});
    const xr_vec3 shift =
        xr_vec3_subtract(motion->orbit_center, xr_affine_direction(&turn, motion->orbit_center));
    return xr_mat4_trs(shift, &turn, (xr_vec3){1, 1, 1});
}

void xr_node_move(xr_scene_node *node, double time)
{
    const xr_motion *motion = node->motion;
    node->to_world = motion->keyed ? keyed_matrix(motion->keyed, time) : motion->to_parent;
    if (motion->orbit_seconds != 0) {
        const xr_mat4 orbit = orbit_matrix(motion, time);
        node->to_world = xr_affine_multiply(&orbit, &node->to_world);
    }
    if (motion->parent) {
        node->to_world = xr_affine_multiply(&motion->parent->to_world, &node->to_world);
    }
}

static xr_vec3 column(const xr_mat4 *matrix, int index)
{
    return (xr_vec3){matrix->m[0][index], matrix->m[1][index], matrix->m[2][index]};
}

xr_vec3 xr_node_position(const xr_scene_node *node)
{
    return column(&node->to_world, 3);
}

xr_vec3 xr_node_forward(const xr_scene_node *node)
{
    return column(&node->to_world, 2);
}

void xr_value_animate(xr_animated_value *animated, double time)
{
    double value[4];
    sample(&animated->track, time, value);
    for (uint32_t i = 0; i < animated->value.count; i++) {
        animated->value.numbers[i] =
            (float)(animated->decode && i < 3 ? xr_srgb_to_linear(value[i]) : value[i]);
    }
}
