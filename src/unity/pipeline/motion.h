/* What changes with time: keyframes, orbits and parents. Each result depends on the time alone. */
#ifndef XR_UNITY_PIPELINE_MOTION_H
#define XR_UNITY_PIPELINE_MOTION_H

#include "base/matrix.h"
#include "unity/pipeline/value.h"

/* How a key is approached from the one before it. */
typedef enum xr_ease { XR_EASE_LINEAR, XR_EASE_SMOOTH, XR_EASE_STEP } xr_ease;

typedef struct xr_key {
    double time;
    double value[4];
    xr_ease ease;
} xr_key;

/* In order of time. Before the first key and after the last, the value holds. */
typedef XR_LIST(xr_key) xr_track;

typedef struct xr_animated_value {
    xr_scene_value value;
    xr_track track;
    bool decode; /* Keys are sRGB, and the value is linear. */
} xr_animated_value;

typedef enum xr_transform_part {
    XR_TRANSFORM_POSITION,
    XR_TRANSFORM_ROTATION,
    XR_TRANSFORM_SCALE,
    XR_TRANSFORM_LOOK_AT,
} xr_transform_part;

enum { XR_TRANSFORM_PART_COUNT = XR_TRANSFORM_LOOK_AT + 1 };

typedef struct xr_transform {
    xr_vec3 parts[XR_TRANSFORM_PART_COUNT];
    bool looks; /* look_at takes the place of rotation. */
} xr_transform;

/* Where an object, a camera or a light is. */
typedef struct xr_scene_node {
    xr_mat4 to_world;
    struct xr_motion *motion; /* NULL if it has no parent and stays still. */
} xr_scene_node;

typedef struct xr_motion {
    size_t index; /* in the scene's moving nodes */
    const xr_scene_node *parent;
    xr_mat4 to_parent; /* without any keyframes */
    struct xr_keyed_transform {
        xr_transform rest;
        xr_track tracks[XR_TRANSFORM_PART_COUNT];
        xr_mat4 fit; /* Applied first. */
    } * keyed;
    double orbit_seconds; /* For one turn about the vertical through orbit_center; 0 for no orbit. */
    xr_vec3 orbit_center;
} xr_motion;

xr_mat4 xr_transform_matrix(const xr_transform *transform);

static inline xr_vec3 xr_mat4_position(const xr_mat4 *to_world)
{
    return (xr_vec3){to_world->m[0][3], to_world->m[1][3], to_world->m[2][3]};
}

static inline xr_vec3 xr_mat4_forward(const xr_mat4 *to_world)
{
    return (xr_vec3){to_world->m[0][2], to_world->m[1][2], to_world->m[2][2]};
}

/* All that moves in a scene, at one time. Each array is in the order of the scene's list of that kind. */
typedef struct xr_pose {
    double time;
    xr_mat4 *matrices;
    float *numbers; /* four for each animated value */
    struct xr_geometry *geometries;
} xr_pose;

static inline const xr_mat4 *xr_pose_matrix(const xr_pose *pose, const xr_scene_node *node)
{
    return node->motion ? &pose->matrices[node->motion->index] : &node->to_world;
}

void xr_value_animate(const xr_animated_value *animated, double time, float numbers[4]);

#endif
