/* Poses a scene: works out its keyframes, orbits, parents and animation clips for one time. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "core/adopt.h"
#include "unity/pipeline/scene.h"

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

/* From the share of the time between two keys that has passed to the share of the way. The smooth curve is
 * smoothstep, which starts and ends at rest. */
static double eased(xr_ease ease, double t)
{
    switch (ease) {
    case XR_EASE_SMOOTH: return t * t * (3 - 2 * t);
    case XR_EASE_STEP: return 0;
    case XR_EASE_LINEAR: break;
    }
    return t;
}

/* Before the first key and after the last, the value holds. */
static void sample(const xr_track *track, double time, double value[4])
{
    const size_t passed = keys_passed(track, time);
    const xr_key *from = &track->items[passed ? passed - 1 : 0];
    memcpy(value, from->value, sizeof from->value);
    if (passed == 0 || passed == track->count) {
        return;
    }
    /* It is the later key that says how it is approached. */
    const xr_key *to = from + 1;
    const double t = eased(to->ease, (time - from->time) / (to->time - from->time));
    for (int i = 0; i < 4; i++) {
        value[i] += (to->value[i] - from->value[i]) * t;
    }
}

static xr_mat4 keyed_matrix(const xr_scene_node *node, double time)
{
    const xr_node_desc *keyed = node->motion->keyed;
    xr_transform now = keyed->rest;
    for (size_t part = 0; part < XR_TRANSFORM_PART_COUNT; part++) {
        if (keyed->tracks[part].count) {
            double value[4];
            sample(&keyed->tracks[part], time, value);
            now.parts[part] = (xr_vec3){value[0], value[1], value[2]};
        }
    }
    const xr_mat4 matrix = xr_transform_matrix(&now);
    return xr_affine_multiply(&matrix, node->fit ? node->fit : &XR_MAT4_IDENTITY);
}

/* A turn about the vertical through the orbit's centre. */
static xr_mat4 orbit_matrix(const xr_camera_desc *camera, double time)
{
    const double turns = fmod(time, camera->orbit_seconds) / camera->orbit_seconds;
    const xr_mat4 turn = xr_mat4_from_euler((xr_vec3){0, 360 * turns, 0});
    /* Turning about a centre c is R (p - c) + c, which is R p and then a shift by c - R c. */
    const xr_vec3 shift =
        xr_vec3_subtract(camera->orbit_center, xr_affine_direction(&turn, camera->orbit_center));
    return xr_mat4_trs(shift, &turn, (xr_vec3){1, 1, 1});
}

/* The parent has been posed already. */
static xr_mat4 moved_matrix(const xr_scene_node *node, const xr_pose *pose)
{
    const xr_motion *motion = node->motion;
    xr_mat4 matrix = motion->keyed ? keyed_matrix(node, pose->time) : node->to_parent;
    if (motion->orbit) {
        const xr_mat4 orbit = orbit_matrix(motion->orbit, pose->time);
        matrix = xr_affine_multiply(&orbit, &matrix);
    }
    return motion->parent ? xr_affine_multiply(xr_pose_matrix(pose, motion->parent), &matrix) : matrix;
}

xr_pose xr_pose_nodes(xr_task *task, const xrast_scene *scene, double time)
{
    const xr_pose pose = {time, .matrices = XR_NEW_ARRAY(task, xr_mat4, scene->moving_nodes.count)};
    for (size_t i = 0; i < scene->moving_nodes.count; i++) {
        pose.matrices[i] = moved_matrix(scene->moving_nodes.items[i], &pose);
    }
    return pose;
}

void xr_value_animate(const xr_animated_value *animated, double time, float numbers[4])
{
    double value[4];
    sample(animated->track, time, value);
    for (size_t i = 0; i < XR_COUNT(value); i++) {
        numbers[i] = (float)(animated->decode && i < 3 ? xr_decode_color(value[i]) : value[i]);
    }
}

void xr_geometry_pose(xr_task *task, xr_geometry *geometry, double time)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_model *model = geometry->model;
    if (geometry->animated) {
        model = xr_model_pose(&scratch, model, geometry->clip, geometry->start + geometry->speed * time,
                              geometry->loop);
    }
    geometry->bounds = model->bounds;
    geometry->meshes = XR_NEW_ARRAY(task, xrast_mesh *, geometry->mesh_count);
    for (size_t i = 0; i < geometry->mesh_count; i++) {
        const xrast_mesh_desc *plain = &model->submeshes[i].desc;
        const xrast_mesh_desc desc = geometry->tangents ? xr_mesh_with_tangents(&scratch, plain) : *plain;
        geometry->meshes[i] = xr_adopt_mesh(task, xrast_mesh_create(&desc, task->diagnostics));
    }
    xr_arena_destroy(scratch.arena);
}

xr_pose xr_scene_pose(xr_task *task, const xrast_scene *scene, double time)
{
    xr_pose pose = xr_pose_nodes(task, scene, time);
    pose.numbers = XR_NEW_ARRAY(task, float, 4 * scene->animated_values.count);
    for (size_t i = 0; i < scene->animated_values.count; i++) {
        xr_value_animate(scene->animated_values.items[i], time, pose.numbers + 4 * i);
    }
    pose.geometries = XR_NEW_ARRAY(task, xr_geometry, scene->animated_geometries.count);
    for (size_t i = 0; i < scene->animated_geometries.count; i++) {
        pose.geometries[i] = *scene->animated_geometries.items[i];
        xr_geometry_pose(task, &pose.geometries[i], time);
    }
    return pose;
}
