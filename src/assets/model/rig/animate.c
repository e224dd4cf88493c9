/* From a clip and a time to the matrices of nodes and joints, and the morph weights. */
#include "assets/model/rig/rig.h"

/* A moment between two keys, which are one and the same outside the channel's range. */
typedef struct span {
    size_t before, after;
    double seconds, fraction;
} span;

static span find_span(const xr_rig_channel *channel, double seconds)
{
    const float *times = channel->times;
    size_t before = 0;
    size_t after = channel->key_count - 1;
    if (seconds >= times[after]) {
        return (span){after, after, 0, 0};
    }
    if (!(seconds >= times[0])) {
        return (span){0, 0, 0, 0};
    }
    while (after - before > 1) {
        const size_t middle = (before + after) / 2;
        *(times[middle] <= seconds ? &before : &after) = middle;
    }
    const double length = (double)times[after] - times[before];
    return (span){before, after, length,
                  channel->interpolation == XR_STEP ? 0 : (seconds - times[before]) / length};
}

static double sample_spline(const xr_rig_channel *channel, span at, size_t component)
{
    const size_t width = channel->width;
    const float *before = channel->values + 3 * width * at.before + component;
    const float *after = channel->values + 3 * width * at.after + component;
    const double t = at.fraction;
    const double blend = t * t * (3 - 2 * t);
    const double slopes = (1 - t) * before[2 * width] - t * after[0];
    return (1 - blend) * before[width] + blend * after[width] + at.seconds * t * (1 - t) * slopes;
}

static double sample(const xr_rig_channel *channel, span at, size_t component)
{
    if (channel->interpolation == XR_CUBIC_SPLINE) {
        return sample_spline(channel, at, component);
    }
    const double before = channel->values[channel->width * at.before + component];
    const double after = channel->values[channel->width * at.after + component];
    return before + at.fraction * (after - before);
}

static xr_vec3 sample_vector(const xr_rig_channel *channel, span at)
{
    return (xr_vec3){sample(channel, at, 0), sample(channel, at, 1), sample(channel, at, 2)};
}

static xr_quat sample_components(const xr_rig_channel *channel, span at)
{
    const xr_vec3 axis = sample_vector(channel, at);
    return xr_quat_normalize((xr_quat){axis.x, axis.y, axis.z, sample(channel, at, 3)});
}

static xr_quat sample_rotation(const xr_rig_channel *channel, span at)
{
    if (channel->interpolation != XR_LINEAR) {
        return sample_components(channel, at);
    }
    return xr_quat_slerp(sample_components(channel, (span){at.before, at.before, 0, 0}),
                         sample_components(channel, (span){at.after, at.after, 0, 0}), at.fraction);
}

static void apply_channel(const xr_rig_channel *channel, double seconds, xr_rig_node *node, double *weights)
{
    const span at = find_span(channel, seconds);
    switch (channel->path) {
    case XR_TRANSLATION: node->pose.position = sample_vector(channel, at); break;
    case XR_ROTATION: node->pose.rotation = sample_rotation(channel, at); break;
    case XR_SCALE: node->pose.scale = sample_vector(channel, at); break;
    case XR_WEIGHTS:
        for (size_t i = 0; i < channel->width; i++) {
            weights[node->first_weight + i] = sample(channel, at, i);
        }
        break;
    }
}

static xr_mat4 local_matrix(const xr_rig_node *node)
{
    const xr_mat4 rotation = xr_mat4_from_quat(node->pose.rotation);
    return node->matrix ? *node->matrix : xr_mat4_trs(node->pose.position, &rotation, node->pose.scale);
}

static const xr_mat4 *place_nodes(xr_task *task, const xr_rig *rig, const xr_rig_node *nodes)
{
    xr_mat4 *matrices = XR_NEW_ARRAY(task, xr_mat4, rig->node_count);
    for (size_t i = 0; i < rig->order.count; i++) {
        const uint32_t index = rig->order.items[i];
        const uint32_t parent = nodes[index].parent;
        const xr_mat4 local = local_matrix(&nodes[index]);
        matrices[index] = parent == XR_NO_PARENT ? local : xr_affine_multiply(&matrices[parent], &local);
    }
    return matrices;
}

static const xr_mat4 *place_joints(xr_task *task, const xr_rig *rig, const xr_mat4 *nodes)
{
    xr_mat4 *joints = XR_NEW_ARRAY(task, xr_mat4, rig->joint_count);
    for (size_t i = 0; i < rig->skin_count; i++) {
        const xr_rig_skin *skin = &rig->skins[i];
        for (size_t j = 0; j < skin->joint_count; j++) {
            joints[skin->first_joint + j] =
                xr_affine_multiply(&nodes[skin->nodes[j]], &skin->inverse_binds[j]);
        }
    }
    return joints;
}

/* Copies of the nodes and weights, as the clip has them. */
static xr_rig_node *apply_clip(xr_task *task, const xr_rig *rig, const xr_rig_clip *clip, double seconds,
                               double **weights)
{
    xr_rig_node *nodes = xr_copy(task, rig->nodes, rig->node_count * sizeof *nodes);
    *weights = xr_copy(task, rig->weights.items, rig->weights.count * sizeof **weights);
    for (size_t i = 0; clip && i < clip->channels.count; i++) {
        const xr_rig_channel *channel = &clip->channels.items[i];
        apply_channel(channel, seconds, &nodes[channel->node], *weights);
    }
    const xr_part_pose *poses =
        clip && clip->take ? xr_take_sample(task, clip->take, seconds, *weights) : NULL;
    for (size_t i = 0; poses && i < rig->node_count; i++) {
        nodes[i].pose = poses[i];
    }
    return nodes;
}

xr_rig_state xr_rig_animate(xr_task *task, const xr_rig *rig, const xr_rig_clip *clip, double seconds)
{
    double *weights;
    const xr_mat4 *matrices = place_nodes(task, rig, apply_clip(task, rig, clip, seconds, &weights));
    return (xr_rig_state){matrices, place_joints(task, rig, matrices), weights};
}

const xr_part_pose *xr_model_part_poses(xr_task *task, const xr_model *model, size_t clip, double seconds)
{
    xr_task scratch = xr_task_scratch(task);
    double *weights;
    const xr_rig_node *nodes =
        clip < model->clip_count
            ? apply_clip(&scratch, model->rig, &model->rig->clips[clip], seconds, &weights)
            : NULL;
    xr_part_pose *poses = XR_NEW_ARRAY(task, xr_part_pose, model->part_count);
    for (size_t i = 0; i < model->part_count; i++) {
        poses[i] = nodes ? xr_pose_mirrored(nodes[i].pose) : model->parts[i].pose;
    }
    xr_arena_destroy(scratch.arena);
    return poses;
}

/* The columns are the turned axes. Sums and differences of their components give each product of two of the
 * quaternion's, and the row with the largest square is the most exact. */
static xr_quat rotation_of_axes(xr_vec3 x, xr_vec3 y, xr_vec3 z)
{
    const xr_quat rows[] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                            {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                            {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                            {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    const double squares[] = {rows[0].x, rows[1].y, rows[2].z, rows[3].w};
    size_t largest = 3;
    for (size_t i = 0; i < 3; i++) {
        largest = squares[i] > squares[largest] ? i : largest;
    }
    return xr_quat_normalize(rows[largest]);
}

xr_part_pose xr_pose_of_matrix(const xr_mat4 *matrix)
{
    const xr_vec3 x = xr_affine_direction(matrix, (xr_vec3){1, 0, 0});
    const xr_vec3 y = xr_affine_direction(matrix, (xr_vec3){0, 1, 0});
    const xr_vec3 z = xr_affine_direction(matrix, (xr_vec3){0, 0, 1});
    const double sign = xr_affine_determinant(matrix) < 0 ? -1 : 1;
    return (xr_part_pose){.position = xr_affine_point(matrix, (xr_vec3){0, 0, 0}),
                          .scale = {sign * xr_vec3_length(x), xr_vec3_length(y), xr_vec3_length(z)},
                          .rotation =
                              rotation_of_axes(xr_vec3_normalize(xr_vec3_scale(x, sign), (xr_vec3){1, 0, 0}),
                                               xr_vec3_normalize(y, (xr_vec3){0, 1, 0}),
                                               xr_vec3_normalize(z, (xr_vec3){0, 0, 1}))};
}
