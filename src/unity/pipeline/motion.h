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

/* For a node with a motion, whose parent has been moved already. */
void xr_node_move(xr_scene_node *node, double time);
xr_vec3 xr_node_position(const xr_scene_node *node);
xr_vec3 xr_node_forward(const xr_scene_node *node);

void xr_value_animate(xr_animated_value *animated, double time);

#endif
