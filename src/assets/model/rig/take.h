/* How FBX places and animates nodes: by Euler angles about pivots, with a curve for each number. A take is
 * FBX's word for a clip. Lengths are in the file's units until a pose is made. */
#ifndef XR_ASSETS_MODEL_RIG_TAKE_H
#define XR_ASSETS_MODEL_RIG_TAKE_H

#include "assets/model/model.h"

typedef enum xr_channel_path { XR_TRANSLATION, XR_ROTATION, XR_SCALE, XR_WEIGHTS } xr_channel_path;
typedef enum xr_key_interpolation { XR_LINEAR, XR_STEP, XR_CUBIC_SPLINE } xr_key_interpolation;

/* The first axis is the first to be turned about. */
typedef enum xr_euler_order {
    XR_XYZ,
    XR_XZY,
    XR_YZX,
    XR_YXZ,
    XR_ZXY,
    XR_ZYX,
    XR_EULER_ORDERS
} xr_euler_order;

/* Right-handed turns about fixed axes. */
xr_quat xr_euler_rotation(xr_vec3 degrees, xr_euler_order order);

/* What a take can change. */
typedef struct xr_euler_pose {
    double values[XR_WEIGHTS][3]; /* By path and axis. Angles are in degrees. */
} xr_euler_pose;

typedef struct xr_pivoted_node {
    xr_euler_pose rest;
    xr_euler_order order;
    xr_quat pre_rotation, post_rotation;
    xr_vec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    xr_vec3 parents_pivot; /* The parent's rotation pivot. */
    xr_quat upright;       /* For a top node, the turn that makes y point up. */
    double unit;           /* One of the file's units, in the model's. */
} xr_pivoted_node;

/* The node as Unity has it, with its origin and its parent's moved to their rotation pivots. */
xr_part_pose xr_pivoted_pose(const xr_pivoted_node *node, const xr_euler_pose *pose);

/* A key, and the stretch from it to the next. */
typedef struct xr_curve_key {
    double seconds;
    float value;
    xr_key_interpolation interpolation;
    bool steps_at_once; /* A step goes to the next key's value at its start, and not at its end. */
    float slopes[2];    /* Of a spline, per second: leaving this key, and reaching the next. */
    float reaches[2];   /* How much of the stretch each of the spline's two handles spans. */
} xr_curve_key;

/* What a curve does past one of its ends. */
typedef enum xr_curve_end {
    XR_END_HOLD,
    XR_END_REPEAT,
    XR_END_MIRROR,
    XR_END_ADD_ON,
    XR_END_KEEP_SLOPE
} xr_curve_end;

typedef struct xr_take_curve {
    const xr_curve_key *keys; /* At least one, never falling in time. */
    size_t key_count;
    xr_curve_end ends[2]; /* Before its first key, and after its last. */
    xr_channel_path path;
    size_t target; /* A node; or one of the rig's morph weights, which a curve gives in per cent. */
    size_t axis;
    bool adds; /* To what earlier curves gave, rather than taking its place. */
    double strength;
} xr_take_curve;

typedef struct xr_take {
    const xr_pivoted_node *nodes; /* All of the rig's. */
    size_t node_count, weight_count;
    XR_LIST(xr_take_curve) curves; /* Layer after layer. */
    double start, duration, frame_rate;
} xr_take;

/* Gives a pose for each node, and changes the weights, which come in as they are at rest. */
const xr_part_pose *xr_take_sample(xr_task *task, const xr_take *take, double seconds, double *weights);

#endif
