/* What bends an FBX mesh. A skin has a cluster for each bone, with the control points that follow it. A blend
 * shape has channels, each with the offsets of the control points that it moves. */
#include "assets/model/fbx/fbx.h"

enum { MATRIX_NUMBERS = 16 };

/* Skins. */

typedef struct influences {
    uint32_t joints[XR_JOINTS_PER_SET];
    float weights[XR_JOINTS_PER_SET];
} influences;

/* Unity keeps a vertex's four strongest bones. */
static void add_influence(influences *point, uint32_t joint, float weight)
{
    size_t weakest = 0;
    for (size_t i = 1; i < XR_JOINTS_PER_SET; i++) {
        weakest = point->weights[i] < point->weights[weakest] ? i : weakest;
    }
    if (weight > point->weights[weakest]) {
        point->joints[weakest] = joint;
        point->weights[weakest] = weight;
    }
}

static void add_cluster(xr_fbx *fbx, xr_fbx_mesh *mesh, const xr_fbx_object *cluster, influences *points)
{
    xr_task scratch = xr_task_scratch(fbx->task);
    const xr_fbx_array indices = xr_fbx_numbers(fbx, &scratch, cluster->record, "Indexes");
    const xr_fbx_array weights = xr_fbx_numbers(fbx, &scratch, cluster->record, "Weights");
    xr_fbx_need(fbx, weights, indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        add_influence(&points[xr_fbx_index(fbx, indices, indices.numbers[i], mesh->point_count)],
                      (uint32_t)mesh->clusters.count, (float)weights.numbers[i]);
    }
    xr_fbx_spend(&fbx->document, cluster->record, 2 * sizeof(xr_mat4));
    XR_PUSH(fbx->document.scratch, mesh->clusters, cluster);
    xr_arena_destroy(scratch.arena);
}

/* As in Unity, a vertex with no weights follows the first bone. */
static void set_joints(xr_fbx *fbx, xr_task *scratch, xr_fbx_mesh *mesh, const influences *points)
{
    struct {
        uint32_t *joints;
        float *weights;
    } *sets = xr_alloc(scratch, mesh->primitive_count, sizeof *sets);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        xr_rig_primitive *primitive = &mesh->primitives[i];
        sets[i].joints = XR_NEW_ARRAY(fbx->task, uint32_t, XR_JOINTS_PER_SET * primitive->desc.vertex_count);
        sets[i].weights = XR_NEW_ARRAY(fbx->task, float, XR_JOINTS_PER_SET * primitive->desc.vertex_count);
        primitive->joint_sets =
            xr_copy(fbx->task, &(xr_joint_set){sets[i].joints, sets[i].weights}, sizeof(xr_joint_set));
        primitive->joint_set_count = 1;
    }
    for (size_t point = 0; point < mesh->point_count; point++) {
        const influences own = points[point].weights[0] > 0 ? points[point] : (influences){.weights = {1}};
        for (uint32_t at = mesh->first_vertices[point]; at; at = mesh->vertices[at - 1].next) {
            const xr_fbx_vertex *vertex = &mesh->vertices[at - 1];
            for (size_t i = 0; i < XR_JOINTS_PER_SET; i++) {
                sets[vertex->primitive].joints[XR_JOINTS_PER_SET * (size_t)vertex->number + i] =
                    own.joints[i];
                sets[vertex->primitive].weights[XR_JOINTS_PER_SET * (size_t)vertex->number + i] =
                    own.weights[i];
            }
        }
    }
}

static const xr_fbx_object *bone_of(const xr_fbx *fbx, const xr_fbx_object *cluster)
{
    return xr_fbx_next_source(fbx, cluster, "Model", NULL, &(size_t){0});
}

static void add_skin(xr_fbx *fbx, const xr_fbx_object *skin, xr_fbx_mesh *mesh)
{
    xr_task scratch = xr_task_scratch(fbx->task);
    xr_fbx_spend(&fbx->document, skin->record, sizeof(influences) * (uint64_t)mesh->point_count);
    influences *points = XR_NEW_ARRAY(&scratch, influences, mesh->point_count);
    size_t next = 0;
    for (const xr_fbx_object *cluster;
         (cluster = xr_fbx_next_source(fbx, skin, "Deformer", "Cluster", &next));) {
        if (bone_of(fbx, cluster)) {
            add_cluster(fbx, mesh, cluster, points);
        }
    }
    if (mesh->clusters.count > 0) {
        set_joints(fbx, &scratch, mesh, points);
    }
    xr_arena_destroy(scratch.arena);
}

xr_mat4 xr_fbx_to_rig(const xr_pivoted_node *node, const xr_mat4 *matrix)
{
    const xr_mat4 change = xr_mat4_trs(xr_vec3_scale(node->rotation_pivot, -node->unit), &XR_MAT4_IDENTITY,
                                       (xr_vec3){node->unit, node->unit, node->unit});
    return xr_affine_multiply(&change, matrix);
}

/* A cluster's "Transform" goes from the space of the mesh's node to the bone's, as they were when bound. */
static xr_mat4 read_bind(const xr_fbx *fbx, const xr_fbx_object *cluster)
{
    const xr_fbx_array by_columns = xr_fbx_numbers(fbx, fbx->document.scratch, cluster->record, "Transform");
    xr_fbx_need(fbx, by_columns, MATRIX_NUMBERS);
    xr_mat4 bind;
    for (size_t i = 0; i < MATRIX_NUMBERS; i++) {
        bind.m[i % 4][i / 4] = by_columns.numbers[i];
    }
    return bind;
}

const xr_rig_skin *xr_fbx_skin(xr_fbx *fbx, const xr_fbx_mesh *mesh, const xr_mat4 *geometric)
{
    const size_t count = mesh->clusters.count;
    if (count == 0) {
        return NULL;
    }
    xr_fbx_spend(&fbx->document, mesh->clusters.items[0]->record, 3 * sizeof(xr_mat4) * (uint64_t)count);
    uint32_t *nodes = XR_NEW_ARRAY(fbx->task, uint32_t, count);
    xr_mat4 *inverse_binds = XR_NEW_ARRAY(fbx->task, xr_mat4, count);
    for (size_t i = 0; i < count; i++) {
        const xr_mat4 bind = read_bind(fbx, mesh->clusters.items[i]);
        const xr_mat4 to_bone = xr_affine_multiply(&bind, geometric);
        nodes[i] = bone_of(fbx, mesh->clusters.items[i])->targets.items[0];
        inverse_binds[i] = xr_fbx_to_rig(&fbx->nodes[nodes[i]], &to_bone);
    }
    return xr_rig_add_skin(&fbx->builder.rig, nodes, inverse_binds, count);
}

/* Blend shapes. */

/* A morph target while it is filled. */
typedef struct target_draft {
    XR_LIST(uint32_t) vertices;
    XR_LIST(float) positions, normals;
} target_draft;

/* Adds the shape's offsets to a target for each primitive. */
static void read_shape(xr_fbx *fbx, xr_task *scratch, const xr_fbx_mesh *mesh, const xr_fbx_record *record,
                       target_draft *drafts)
{
    const xr_fbx_array indices = xr_fbx_numbers(fbx, scratch, record, "Indexes");
    const xr_fbx_array positions = xr_fbx_numbers(fbx, scratch, record, "Vertices");
    const xr_fbx_array normals = xr_fbx_numbers(fbx, scratch, record, "Normals");
    xr_fbx_need(fbx, positions, 3 * indices.count);
    for (size_t i = 0; i < indices.count; i++) {
        const uint32_t point = xr_fbx_index(fbx, indices, indices.numbers[i], mesh->point_count);
        for (uint32_t at = mesh->first_vertices[point]; at; at = mesh->vertices[at - 1].next) {
            target_draft *draft = &drafts[mesh->vertices[at - 1].primitive];
            xr_fbx_spend(&fbx->document, record, sizeof(uint32_t) + sizeof(float[6]));
            XR_PUSH(scratch, draft->vertices, mesh->vertices[at - 1].number);
            for (size_t j = 3 * i; j < 3 * i + 3; j++) {
                XR_PUSH(scratch, draft->positions, (float)positions.numbers[j]);
                XR_PUSH(scratch, draft->normals, j < normals.count ? (float)normals.numbers[j] : 0);
            }
        }
    }
}

/* One of a channel's shapes. All but the last are in-between ones, which it passes through. */
typedef struct shape {
    const xr_fbx_record *record;
    size_t weight;
    xr_morph_ramp ramp;
} shape;

typedef XR_LIST(shape) shape_list;

static xr_morph_target finish_target(xr_task *task, const shape *from, const target_draft *draft)
{
    const size_t count = draft->vertices.count;
    xr_morph_target target = {.weight = from->weight, .ramp = from->ramp, .count = count};
    if (count > 0) {
        target.vertices = xr_copy(task, draft->vertices.items, count * sizeof(uint32_t));
        target.offsets[XRAST_ATTRIBUTE_POSITION] =
            xr_copy(task, draft->positions.items, count * sizeof(float[3]));
        target.offsets[XRAST_ATTRIBUTE_NORMAL] =
            xr_copy(task, draft->normals.items, count * sizeof(float[3]));
    }
    return target;
}

static void add_targets(xr_fbx *fbx, xr_fbx_mesh *mesh, shape_list shapes)
{
    xr_morph_target *targets = XR_NEW_ARRAY(fbx->task, xr_morph_target, shapes.count * mesh->primitive_count);
    for (size_t t = 0; t < shapes.count; t++) {
        xr_task scratch = xr_task_scratch(fbx->task);
        target_draft *drafts = XR_NEW_ARRAY(&scratch, target_draft, mesh->primitive_count);
        read_shape(fbx, &scratch, mesh, shapes.items[t].record, drafts);
        for (size_t i = 0; i < mesh->primitive_count; i++) {
            targets[shapes.count * i + t] = finish_target(fbx->task, &shapes.items[t], &drafts[i]);
        }
        xr_arena_destroy(scratch.arena);
    }
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        mesh->primitives[i].targets = targets + shapes.count * i;
        mesh->primitives[i].target_count = shapes.count;
    }
}

/* Each shape is reached at its own weight, in per cent. Blender puts other numbers there for a lone shape. */
static void set_ramps(xr_fbx *fbx, const xr_fbx_object *channel, shape *shapes, size_t count)
{
    const xr_fbx_array full = xr_fbx_numbers(fbx, fbx->document.scratch, channel->record, "FullWeights");
    xr_fbx_need(fbx, full, count);
    /* Unity has no shapes at weights below 0. Those keep a ramp that never starts. */
    double from = 0;
    for (size_t i = 0; i < count; i++) {
        const double at = full.numbers[i] / 100;
        shapes[i].ramp = at > from
                             ? (xr_morph_ramp){from, at, i + 1 < count ? full.numbers[i + 1] / 100 : INFINITY}
                             : (xr_morph_ramp){0, INFINITY, INFINITY};
        from = fmax(from, at);
    }
}

static void add_channel(xr_fbx *fbx, xr_fbx_object *channel, xr_fbx_mesh *mesh, shape_list *shapes)
{
    const size_t first = shapes->count;
    size_t next = 0;
    for (const xr_fbx_object *source;
         (source = xr_fbx_next_source(fbx, channel, "Geometry", "Shape", &next));) {
        xr_fbx_spend(&fbx->document, channel->record,
                     sizeof(xr_morph_target) * 2 * (2 + (uint64_t)mesh->primitive_count));
        XR_PUSH(fbx->document.scratch, *shapes, (shape){source->record, mesh->channels.count, XR_PLAIN_RAMP});
    }
    if (shapes->count > first + 1) {
        set_ramps(fbx, channel, shapes->items + first, shapes->count - first);
    }
    XR_PUSH(fbx->document.scratch, mesh->channels, channel);
}

void xr_fbx_add_deformers(xr_fbx *fbx, const xr_fbx_object *geometry, xr_fbx_mesh *mesh)
{
    const xr_fbx_object *skin = xr_fbx_next_source(fbx, geometry, "Deformer", "Skin", &(size_t){0});
    if (skin) {
        add_skin(fbx, skin, mesh);
    }
    shape_list shapes = {0};
    size_t next_blend = 0;
    for (const xr_fbx_object *blend;
         (blend = xr_fbx_next_source(fbx, geometry, "Deformer", "BlendShape", &next_blend));) {
        size_t next = 0;
        for (xr_fbx_object *channel;
             (channel = xr_fbx_next_source(fbx, blend, "Deformer", "BlendShapeChannel", &next));) {
            add_channel(fbx, channel, mesh, &shapes);
        }
    }
    add_targets(fbx, mesh, shapes);
}
