/* A model before it is posed: nodes, skins, morph targets and clips, all checked. It is in its file's own
 * space, which is right-handed with y up. */
#ifndef XR_ASSETS_MODEL_RIG_RIG_H
#define XR_ASSETS_MODEL_RIG_RIG_H

#include <math.h>

#include "assets/model/reader.h"
#include "assets/model/rig/take.h"

enum {
    XR_UV_SETS = 8,
    XR_RIG_ATTRIBUTES = XRAST_ATTRIBUTE_TEXCOORD0 + XR_UV_SETS,
    XR_MORPHED_ATTRIBUTES = XRAST_ATTRIBUTE_TANGENT + 1,
    XR_JOINTS_PER_SET = 4,
};

/* Of each attribute, in a submesh. */
extern const uint32_t xr_rig_components[XR_RIG_ATTRIBUTES];

typedef struct xr_rig_node {
    const char *name;
    uint32_t parent;
    xr_part_pose pose;
    const xr_mat4 *matrix;             /* Stands in for the pose; or NULL. */
    bool hidden;                       /* Its instances are in no submesh. */
    size_t first_weight, weight_count; /* Its morph weights, among the rig's. */
    size_t first_instance, instance_count;
} xr_rig_node;

/* A target's share rises from 0 to 1 as its weight goes from `from` to `full`, and falls to 0 again at
 * `until`. So several can follow one weight in turn. One that starts at 0, or never falls, runs on past that
 * end. */
typedef struct xr_morph_ramp {
    double from, full, until;
} xr_morph_ramp;

#define XR_PLAIN_RAMP ((xr_morph_ramp){0, 1, INFINITY})

typedef struct xr_morph_target {
    size_t weight; /* Among its node's. */
    xr_morph_ramp ramp;
    const uint32_t *vertices; /* Those that it moves; or NULL for each in turn. */
    size_t count;
    const float *offsets[XR_MORPHED_ATTRIBUTES]; /* Three for each of them, or NULL. */
} xr_morph_target;

typedef struct xr_joint_set {
    const uint32_t *joints;
    const float *weights;
} xr_joint_set;

typedef struct xr_rig_primitive {
    xrast_mesh_desc desc; /* With indices; anticlockwise is the front. */
    const xr_morph_target *targets;
    size_t target_count;
    const xr_joint_set *joint_sets;
    size_t joint_set_count;
    uint64_t joints_needed;
} xr_rig_primitive;

/* Without normals, each triangle gets three vertices of its own, and the normal of its plane as posed. */
static inline bool xr_rig_is_flat(const xr_rig_primitive *primitive)
{
    return primitive->desc.triangle_count > 0 && !primitive->desc.attributes[XRAST_ATTRIBUTE_NORMAL].values;
}

/* How many vertices it adds to a submesh. */
static inline size_t xr_rig_vertex_count(const xr_rig_primitive *primitive)
{
    return xr_rig_is_flat(primitive) ? 3 * primitive->desc.triangle_count : primitive->desc.vertex_count;
}

typedef struct xr_rig_skin {
    const uint32_t *nodes;
    const xr_mat4 *inverse_binds;
    size_t joint_count;
    size_t first_joint; /* Among the joints of all the rig's skins. */
} xr_rig_skin;

/* A primitive at a node. */
typedef struct xr_rig_instance {
    const xr_rig_primitive *primitive;
    const xr_model_material *material;
    const xr_rig_skin *skin; /* Or NULL. */
    const xr_mat4 *offset;   /* From the node; or NULL. A skin's inverse binds include it. */
    size_t node, submesh;
} xr_rig_instance;

/* The room that a submesh needs for all its instances. */
typedef struct xr_rig_submesh {
    xr_model_material *material;
    xrast_topology topology;
    size_t vertex_count, index_count;
    bool has_attribute[XR_RIG_ATTRIBUTES];
    XR_LIST(xr_part_run) runs;
} xr_rig_submesh;

static inline void xr_rig_make_room(xr_rig_submesh *submesh, const xr_rig_primitive *primitive)
{
    submesh->vertex_count += xr_rig_vertex_count(primitive);
    submesh->index_count += xr_mesh_index_count(&primitive->desc);
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        submesh->has_attribute[i] =
            submesh->has_attribute[i] || primitive->desc.attributes[i].values || i == XRAST_ATTRIBUTE_NORMAL;
    }
}

typedef struct xr_rig_channel {
    size_t node;
    xr_channel_path path;
    xr_key_interpolation interpolation;
    const float *times;  /* At least one, never falling. */
    const float *values; /* `width` for each key; a spline has its in and out slopes before and after them. */
    size_t key_count, width;
} xr_rig_channel;

/* glTF gives channels, and FBX a take. */
typedef struct xr_rig_clip {
    XR_LIST(xr_rig_channel) channels;
    const xr_take *take; /* Or NULL. */
} xr_rig_clip;

typedef struct xr_rig {
    xr_rig_node *nodes;
    size_t node_count;
    XR_LIST(uint32_t) order; /* Every node, each after its parent. */
    XR_LIST(double) weights;
    xr_rig_skin *skins;
    size_t skin_count, joint_count;
    XR_LIST(xr_rig_instance) instances;
    XR_LIST(xr_rig_submesh) submeshes;
    xr_rig_clip *clips;
    bool v_runs_down;
} xr_rig;

/* The nearest pose, for a matrix that may shear. */
xr_part_pose xr_pose_of_matrix(const xr_mat4 *matrix);

/* From the rig's space to Unity's. */
static inline xr_part_pose xr_pose_mirrored(xr_part_pose pose)
{
    pose.position.x = -pose.position.x;
    pose.rotation.y = -pose.rotation.y;
    pose.rotation.z = -pose.rotation.z;
    return pose;
}

/* Where everything is at one moment. */
typedef struct xr_rig_state {
    const xr_mat4 *nodes, *joints; /* To the model's space. */
    const double *weights;
} xr_rig_state;

/* A NULL clip gives the rest pose. */
xr_rig_state xr_rig_animate(xr_task *task, const xr_rig *rig, const xr_rig_clip *clip, double seconds);

/* The submeshes and bounds of that pose, in Unity's space. */
xr_model xr_rig_bake(xr_task *task, const xr_rig *rig, const xr_rig_clip *clip, double seconds);

/* As xr_model_part_mesh. */
xr_model xr_rig_bake_node(xr_task *task, const xr_rig *rig, const xr_rig_node *node,
                          xr_deformation deformation);

/* Fills a rig for a reader, within the limits. Start with just the task and the size of the files. */
typedef struct xr_rig_builder {
    xr_task *task;
    uint64_t bytes_read, bytes_spent;
    xr_rig rig;
    xr_map submeshes; /* From a material and a topology to a number. */
    size_t vertex_count, index_count;
} xr_rig_builder;

/* References let a few bytes ask for much. Whatever one causes to be stored or gone through is counted here
 * first, against an allowance that grows with the size of the files. */
void xr_rig_spend(xr_rig_builder *builder, xr_place cause, uint64_t bytes);

/* Finds the instance its submesh, and makes room there. A node's instances must come together. */
void xr_rig_add_instance(xr_rig_builder *builder, xr_place cause, xr_rig_instance instance);

/* The rig's array of skins must have room for it. */
const xr_rig_skin *xr_rig_add_skin(xr_rig *rig, const uint32_t *nodes, const xr_mat4 *inverse_binds,
                                   size_t count);

/* Joins each pair of these nodes by a line that follows them. This takes a skin. */
void xr_rig_add_lines(xr_rig_builder *builder, xr_place cause, const uint32_t *nodes, size_t count);

/* The model at rest, with a part for each node. */
xr_model xr_rig_finish(xr_rig_builder *builder, const xr_clip *clips, size_t clip_count);

#endif
