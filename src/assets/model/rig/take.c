/* From FBX's pivots and curves to plain poses. */
#include "assets/model/rig/take.h"

#include <math.h>

#include "base/trig.h"

enum { BISECTIONS = 24 };

/* Frames and keys that are meant to coincide differ by rounding, but by less than this many seconds. */
static const double SLACK = 1e-6;

/* Turns by `b`, then by `a`. */
static xr_quat compose(xr_quat a, xr_quat b)
{
    return (xr_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
        a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static xr_vec3 rotate(xr_quat rotation, xr_vec3 v)
{
    const xr_mat4 matrix = xr_mat4_from_quat(rotation);
    return xr_affine_direction(&matrix, v);
}

xr_quat xr_euler_rotation(xr_vec3 degrees, xr_euler_order order)
{
    static const uint8_t AXES[XR_EULER_ORDERS][3] = {
        [XR_XYZ] = {0, 1, 2}, [XR_XZY] = {0, 2, 1}, [XR_YZX] = {1, 2, 0},
        [XR_YXZ] = {1, 0, 2}, [XR_ZXY] = {2, 0, 1}, [XR_ZYX] = {2, 1, 0}};
    const xr_vec3 half = xr_vec3_scale(degrees, 0.5);
    const xr_quat turns[] = {{xr_sin_degrees(half.x), 0, 0, xr_cos_degrees(half.x)},
                             {0, xr_sin_degrees(half.y), 0, xr_cos_degrees(half.y)},
                             {0, 0, xr_sin_degrees(half.z), xr_cos_degrees(half.z)}};
    const uint8_t *axes = AXES[order];
    return compose(turns[axes[2]], compose(turns[axes[1]], turns[axes[0]]));
}

static xr_vec3 vector_of(const xr_euler_pose *pose, xr_channel_path path)
{
    return (xr_vec3){pose->values[path][0], pose->values[path][1], pose->values[path][2]};
}

/* FBX's matrix for a node is, with offsets O and pivots P for rotation and for scaling,
 *
 *     T Or Pr (Rpre R Rpost^-1) Pr^-1 Os Ps S Ps^-1
 *
 * The position is where that puts the rotation pivot, as seen from the parent's. */
xr_part_pose xr_pivoted_pose(const xr_pivoted_node *node, const xr_euler_pose *pose)
{
    const xr_quat post = node->post_rotation;
    const xr_quat rotation =
        compose(compose(node->pre_rotation, xr_euler_rotation(vector_of(pose, XR_ROTATION), node->order)),
                (xr_quat){-post.x, -post.y, -post.z, post.w});
    const xr_vec3 scale = vector_of(pose, XR_SCALE);
    const xr_vec3 arm = xr_vec3_subtract(node->rotation_pivot, node->scaling_pivot);
    const xr_vec3 shift = xr_vec3_add(
        node->scaling_offset, (xr_vec3){(scale.x - 1) * arm.x, (scale.y - 1) * arm.y, (scale.z - 1) * arm.z});
    xr_vec3 position = xr_vec3_add(vector_of(pose, XR_TRANSLATION), node->rotation_offset);
    position = xr_vec3_add(position, xr_vec3_subtract(node->rotation_pivot, node->parents_pivot));
    position = xr_vec3_add(position, rotate(rotation, shift));
    return (xr_part_pose){.position = xr_vec3_scale(rotate(node->upright, position), node->unit),
                          .rotation = xr_quat_normalize(compose(node->upright, rotation)),
                          .scale = scale};
}

static double bezier(double a, double b, double c, double d, double t)
{
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/* Time too is a Bezier curve, and rises, so its parameter is found by halving. */
static double sample_spline(const xr_curve_key *key, double fraction)
{
    double t = 0.5;
    double step = 0.25;
    for (int i = 0; i < BISECTIONS; i++) {
        t += bezier(0, key->reaches[0], 1 - key->reaches[1], 1, t) < fraction ? step : -step;
        step /= 2;
    }
    const double length = key[1].seconds - key->seconds;
    return bezier(key->value, key->value + length * key->reaches[0] * key->slopes[0],
                  key[1].value - length * key->reaches[1] * key->slopes[1], key[1].value, t);
}

static double sample_keys(const xr_take_curve *curve, double seconds)
{
    size_t before = 0;
    for (size_t after = curve->key_count; after - before > 1;) {
        const size_t middle = (before + after) / 2;
        *(curve->keys[middle].seconds <= seconds + SLACK ? &before : &after) = middle;
    }
    const xr_curve_key *key = &curve->keys[before];
    if (before + 1 == curve->key_count || !(seconds > key->seconds + SLACK)) {
        return key->value;
    }
    const double fraction = (seconds - key->seconds) / (key[1].seconds - key->seconds);
    switch (key->interpolation) {
    case XR_STEP: return key[key->steps_at_once].value;
    case XR_CUBIC_SPLINE: return sample_spline(key, fraction);
    case XR_LINEAR: break;
    }
    return key->value + fraction * ((double)key[1].value - key->value);
}

/* Of the stretch at one end of the curve. */
static double end_slope(const xr_take_curve *curve, bool is_after)
{
    const xr_curve_key *key = &curve->keys[is_after ? curve->key_count - 2 : 0];
    return key->interpolation == XR_CUBIC_SPLINE ? key->slopes[is_after]
           : key->interpolation == XR_LINEAR
               ? ((double)key[1].value - key->value) / (key[1].seconds - key->seconds)
               : 0;
}

static double sample_curve(const xr_take_curve *curve, double seconds)
{
    const xr_curve_key *first = curve->keys, *last = &curve->keys[curve->key_count - 1];
    const double length = last->seconds - first->seconds;
    const bool is_after = seconds > last->seconds + SLACK;
    if (!(length > 0) || !(is_after || seconds < first->seconds - SLACK)) {
        return sample_keys(curve, seconds);
    }
    const xr_curve_key *end = is_after ? last : first;
    const double laps = floor((seconds - first->seconds) / length);
    const double within = seconds - first->seconds - laps * length;
    switch (curve->ends[is_after]) {
    case XR_END_REPEAT: return sample_keys(curve, first->seconds + within);
    case XR_END_MIRROR:
        return sample_keys(curve,
                           floor(laps / 2) * 2 == laps ? first->seconds + within : last->seconds - within);
    case XR_END_ADD_ON:
        return sample_keys(curve, first->seconds + within) + laps * ((double)last->value - first->value);
    case XR_END_KEEP_SLOPE: return end->value + (seconds - end->seconds) * end_slope(curve, is_after);
    case XR_END_HOLD: break;
    }
    return end->value;
}

static void apply_curve(const xr_take_curve *curve, double seconds, double *number)
{
    const double value = sample_curve(curve, seconds) / (curve->path == XR_WEIGHTS ? 100 : 1);
    const double full = !curve->adds ? value : curve->path == XR_SCALE ? *number * value : *number + value;
    *number = (1 - curve->strength) * *number + curve->strength * full;
}

static xr_part_pose *sample_frame(xr_task *task, const xr_take *take, double seconds, double *weights)
{
    xr_euler_pose *numbers = XR_NEW_ARRAY(task, xr_euler_pose, take->node_count);
    for (size_t i = 0; i < take->node_count; i++) {
        numbers[i] = take->nodes[i].rest;
    }
    for (size_t i = 0; i < take->curves.count; i++) {
        const xr_take_curve *curve = &take->curves.items[i];
        apply_curve(curve, take->start + seconds,
                    curve->path == XR_WEIGHTS ? &weights[curve->target]
                                              : &numbers[curve->target].values[curve->path][curve->axis]);
    }
    xr_part_pose *poses = XR_NEW_ARRAY(task, xr_part_pose, take->node_count);
    for (size_t i = 0; i < take->node_count; i++) {
        poses[i] = xr_pivoted_pose(&take->nodes[i], &numbers[i]);
    }
    return poses;
}

static xr_vec3 mix(xr_vec3 from, xr_vec3 to, double t)
{
    return xr_vec3_add(from, xr_vec3_scale(xr_vec3_subtract(to, from), t));
}

/* As Unity does, this reads the curves only at whole frames and blends the poses between them. A captured
 * motion's angles may jump from 179 to -179 degrees, which is a small turn and not a spin. */
const xr_part_pose *xr_take_sample(xr_task *task, const xr_take *take, double seconds, double *weights)
{
    seconds = seconds > 0 ? fmin(seconds, take->duration) : 0;
    const double frame = floor(seconds * take->frame_rate);
    const double before = frame / take->frame_rate;
    const double after = fmin((frame + 1) / take->frame_rate, take->duration);
    double *next_weights = xr_copy(task, weights, take->weight_count * sizeof *weights);
    xr_part_pose *poses = sample_frame(task, take, before, weights);
    if (!(seconds > before && after > before)) {
        return poses;
    }
    const xr_part_pose *next = sample_frame(task, take, after, next_weights);
    const double t = (seconds - before) / (after - before);
    for (size_t i = 0; i < take->node_count; i++) {
        poses[i] = (xr_part_pose){.position = mix(poses[i].position, next[i].position, t),
                                  .scale = mix(poses[i].scale, next[i].scale, t),
                                  .rotation = xr_quat_slerp(poses[i].rotation, next[i].rotation, t)};
    }
    for (size_t i = 0; i < take->weight_count; i++) {
        weights[i] += t * (next_weights[i] - weights[i]);
    }
    return poses;
}
