/* A glTF or FBX model before it is posed: nodes, skins, morph targets and clips, all checked. Each node is a
 * named part. Apart from those parts' poses, it is in its file's own space, which is right-handed with y up.
 */
#ifndef XR_ASSETS_MODEL_RIG_H
#define XR_ASSETS_MODEL_RIG_H

#include <math.h>

#include "assets/model/reader.h"

enum {
    XR_UV_SETS = 8,
    XR_RIG_ATTRIBUTES = XRAST_ATTRIBUTE_TEXCOORD0 + XR_UV_SETS,
    XR_MORPHED_ATTRIBUTES = XRAST_ATTRIBUTE_TANGENT + 1,
    XR_JOINTS_PER_SET = 4,
    XR_BLENDS_PER_VERTEX = 32, /* So many take about as long as placing a plain vertex. */
};

/* Of each attribute, in a submesh. */
extern const uint32_t xr_rig_components[XR_RIG_ATTRIBUTES];

/* What an animation can change of a node. */
typedef enum xr_channel_path { XR_TRANSLATION, XR_ROTATION, XR_SCALE, XR_WEIGHTS } xr_channel_path;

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
    XR_LIST(xr_morph_target) targets;
    XR_LIST(xr_joint_set) joint_sets;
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

/* How many morph targets and joints may move each of them. */
static inline uint64_t xr_rig_blend_count(const xr_rig_primitive *primitive)
{
    return primitive->targets.count + XR_JOINTS_PER_SET * (uint64_t)primitive->joint_sets.count;
}

typedef struct xr_joint {
    uint32_t node;
    xr_mat4 inverse_bind; /* From the mesh's space to the node's, as they were when it was skinned. */
} xr_joint;

/* A primitive at a node. It is skinned if it has joint sets and the node has bones. */
typedef struct xr_rig_instance {
    const xr_rig_primitive *primitive;
    const xr_model_material *material;
    xr_vertex_colors colors; /* If these are used, they are for all of its submesh. */
    const xr_mat4 *offset;   /* From the node; or NULL. A skin's inverse binds include it. */
    size_t node, submesh;
} xr_rig_instance;

/* All zeros is empty. */
typedef struct xr_rig {
    XR_LIST(xr_named_part) nodes;
    XR_LIST(uint32_t) order; /* Every node, each after its parent. */
    XR_LIST(double) weights; /* At rest. */
    XR_LIST(xr_joint) joints;
    XR_LIST(xr_rig_instance) instances;
    XR_LIST(xr_submesh) submeshes; /* With counts and components, but no values or indices. */
    XR_LIST(xr_clip) clips;
    bool v_runs_down;
    /* Only for building it. */
    xr_map submesh_keys;
    size_t vertex_count, index_count;
} xr_rig;

/* From the rig's space to Unity's, or back. */
static inline xr_part_pose xr_pose_mirrored(xr_part_pose pose)
{
    pose.position.x = -pose.position.x;
    pose.rotation.y = -pose.rotation.y;
    pose.rotation.z = -pose.rotation.z;
    return pose;
}

/* Finds the instance its submesh, and makes room there. A node's instances must come together, and only
 * once `hidden` is set. */
void xr_rig_add_instance(xr_model_reader *reader, xr_rig *rig, xr_place cause, xr_rig_instance instance);

/* The model at rest, which keeps a copy of the rig. */
xr_model *xr_rig_finish(xr_task *task, const xr_rig *rig);

/* The submeshes and bounds of a pose, in Unity's space. A NULL clip gives the rest pose. */
xr_model *xr_rig_bake(xr_task *task, const xr_rig *rig, const xr_clip *clip, double seconds);

/* As xr_model_part_mesh. */
xr_model *xr_rig_bake_node(xr_task *task, const xr_rig *rig, const xr_named_part *node,
                           xr_deformation deformation);

#endif
