/* Morphs, skins and places each vertex, and converts it to Unity's space: x negated, v from the bottom. */
#include <math.h>

#include "assets/model/rig/rig.h"

const uint32_t xr_rig_components[XR_RIG_ATTRIBUTES] = {3, 3, 4, 4, 2, 2, 2, 2, 2, 2, 2, 2};

/* For a primitive that lacks what another of its submesh has. */
static const float ABSENT[XR_RIG_ATTRIBUTES][4] = {
    [XRAST_ATTRIBUTE_TANGENT] = {1, 0, 0, 1}, [XRAST_ATTRIBUTE_COLOR] = {1, 1, 1, 1}};

/* The part of a submesh that is still to be filled. */
typedef struct cursor {
    float *attributes[XR_RIG_ATTRIBUTES];
    uint32_t *indices;
    uint32_t vertex;
} cursor;

/* What moves the vertices of one instance. */
typedef struct deformer {
    const xr_rig_primitive *primitive;
    xr_mat4 to_model;
    const xr_mat4 *joints;                         /* Or NULL. */
    const xr_vec3 *morphed[XR_MORPHED_ATTRIBUTES]; /* By vertex; NULL where no target is in use. */
} deformer;

/* From a primitive's space to Unity's. */
typedef struct placement {
    xr_mat4 points, normals;
    bool mirrors;
} placement;

static placement placement_of(xr_mat4 to_model)
{
    for (int j = 0; j < 4; j++) {
        to_model.m[0][j] = -to_model.m[0][j];
    }
    return (placement){to_model, xr_affine_normal_matrix(&to_model), xr_affine_determinant(&to_model) < 0};
}

static void add_weighted(xr_mat4 *sum, const xr_mat4 *matrix, double weight)
{
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++) {
            sum->m[i][j] += weight * matrix->m[i][j];
        }
    }
}

/* Weights are scaled to add up to 1. A vertex with none follows its node. */
static xr_mat4 skin_matrix(const deformer *by, size_t vertex)
{
    xr_mat4 sum = {0};
    double total = 0;
    for (size_t s = 0; s < by->primitive->joint_set_count; s++) {
        const xr_joint_set *set = &by->primitive->joint_sets[s];
        for (size_t i = XR_JOINTS_PER_SET * vertex; i < XR_JOINTS_PER_SET * (vertex + 1); i++) {
            if (set->weights[i] > 0) {
                add_weighted(&sum, &by->joints[set->joints[i]], set->weights[i]);
                total += set->weights[i];
            }
        }
    }
    if (total == 0) {
        return by->to_model;
    }
    xr_mat4 mean = {.m[3][3] = 1};
    add_weighted(&mean, &sum, 1 / total);
    return mean;
}

static xr_vec3 unmorphed(const xr_rig_primitive *primitive, xrast_attribute attribute, size_t vertex)
{
    const xrast_attribute_data *data = &primitive->desc.attributes[attribute];
    return xr_vec3_load(data->values + data->components * vertex);
}

static double share_of(xr_morph_ramp ramp, double weight)
{
    if (weight > ramp.full && isfinite(ramp.until)) {
        return fmax((ramp.until - weight) / (ramp.until - ramp.full), 0);
    }
    const double rising = (weight - ramp.from) / (ramp.full - ramp.from);
    return ramp.from == 0 ? rising : fmax(rising, 0);
}

/* NULL if the attribute is absent, or no target with a weight moves it. */
static const xr_vec3 *morph(xr_task *task, const xr_rig_primitive *primitive, const double *weights,
                            xrast_attribute attribute)
{
    xr_vec3 *values = NULL;
    for (size_t t = 0; primitive->desc.attributes[attribute].values && t < primitive->target_count; t++) {
        const xr_morph_target *target = &primitive->targets[t];
        const double share = share_of(target->ramp, weights[target->weight]);
        if (!target->offsets[attribute] || share == 0) {
            continue;
        }
        if (!values) {
            values = XR_NEW_ARRAY(task, xr_vec3, primitive->desc.vertex_count);
            for (size_t i = 0; i < primitive->desc.vertex_count; i++) {
                values[i] = unmorphed(primitive, attribute, i);
            }
        }
        for (size_t i = 0; i < target->count; i++) {
            xr_vec3 *value = &values[target->vertices ? target->vertices[i] : i];
            *value =
                xr_vec3_add(*value, xr_vec3_scale(xr_vec3_load(target->offsets[attribute] + 3 * i), share));
        }
    }
    return values;
}

static xr_vec3 morphed(const deformer *by, xrast_attribute attribute, size_t vertex)
{
    return by->morphed[attribute] ? by->morphed[attribute][vertex]
                                  : unmorphed(by->primitive, attribute, vertex);
}

/* The primitive's own vertex for one that it adds to a submesh. */
static size_t source_vertex(const xr_rig_primitive *primitive, size_t vertex)
{
    return xr_rig_is_flat(primitive) ? primitive->desc.indices[vertex] : vertex;
}

static void place_vertex(const cursor *out, const deformer *by, const placement *place, size_t vertex)
{
    const xr_rig_primitive *primitive = by->primitive;
    const xr_vec3 position = morphed(by, XRAST_ATTRIBUTE_POSITION, source_vertex(primitive, vertex));
    xr_vec3_store(out->attributes[XRAST_ATTRIBUTE_POSITION] + 3 * vertex,
                  xr_affine_point(&place->points, position));
    if (xr_rig_is_flat(primitive)) {
        return;
    }
    const xr_vec3 normal = primitive->desc.attributes[XRAST_ATTRIBUTE_NORMAL].values
                               ? morphed(by, XRAST_ATTRIBUTE_NORMAL, vertex)
                               : XR_DEFAULT_NORMAL;
    xr_vec3_store(out->attributes[XRAST_ATTRIBUTE_NORMAL] + 3 * vertex,
                  xr_vec3_normalize(xr_affine_direction(&place->normals, normal), XR_DEFAULT_NORMAL));

    if (primitive->desc.attributes[XRAST_ATTRIBUTE_TANGENT].values &&
        out->attributes[XRAST_ATTRIBUTE_TANGENT]) {
        const xr_vec3 tangent = morphed(by, XRAST_ATTRIBUTE_TANGENT, vertex);
        float *stored = out->attributes[XRAST_ATTRIBUTE_TANGENT] + 4 * vertex;
        xr_vec3_store(stored,
                      xr_vec3_normalize(xr_affine_direction(&place->points, tangent), (xr_vec3){1, 0, 0}));
        stored[3] = place->mirrors ? -stored[3] : stored[3];
    }
}

static void copy_attribute(float *out, const xr_rig_primitive *primitive, xrast_attribute attribute,
                           bool v_runs_down)
{
    const xrast_attribute_data *data = &primitive->desc.attributes[attribute];
    for (size_t vertex = 0; vertex < xr_rig_vertex_count(primitive);
         vertex++, out += xr_rig_components[attribute]) {
        const size_t first = data->components * source_vertex(primitive, vertex);
        for (uint32_t i = 0; i < xr_rig_components[attribute]; i++) {
            out[i] = data->values && i < data->components ? data->values[first + i] : ABSENT[attribute][i];
        }
        if (v_runs_down && data->values && attribute >= XRAST_ATTRIBUTE_TEXCOORD0) {
            out[1] = 1 - out[1];
        }
    }
}

static void set_flat_normals(const cursor *out, const uint32_t corners[3])
{
    const float *positions = out->attributes[XRAST_ATTRIBUTE_POSITION];
    const xr_vec3 normal =
        xr_triangle_normal(xr_vec3_load(positions + 3 * corners[0]), xr_vec3_load(positions + 3 * corners[1]),
                           xr_vec3_load(positions + 3 * corners[2]));
    for (int k = 0; k < 3; k++) {
        xr_vec3_store(out->attributes[XRAST_ATTRIBUTE_NORMAL] + 3 * corners[k],
                      xr_vec3_normalize(normal, XR_DEFAULT_NORMAL));
    }
}

static void add_indices(cursor *out, const xr_rig_primitive *primitive, bool reversed)
{
    for (size_t i = 0; i < primitive->desc.index_count; i++) { /* of lines or points */
        *out->indices++ = out->vertex + primitive->desc.indices[i];
    }
    for (uint32_t i = 0; i < 3 * primitive->desc.triangle_count; i += 3) {
        const uint32_t corners[] = {i, i + (reversed ? 2 : 1), i + (reversed ? 1 : 2)};
        if (xr_rig_is_flat(primitive)) {
            set_flat_normals(out, corners);
        }
        for (int k = 0; k < 3; k++) {
            *out->indices++ =
                out->vertex + (xr_rig_is_flat(primitive) ? corners[k] : primitive->desc.indices[corners[k]]);
        }
    }
}

/* Returns whether most of them are mirrored, as all are by the change to Unity's space alone. */
static bool place_vertices(const cursor *out, const deformer *by)
{
    const xr_rig_primitive *primitive = by->primitive;
    placement place = placement_of(by->to_model);
    size_t mirrored = 0;
    for (size_t vertex = 0; vertex < xr_rig_vertex_count(primitive); vertex++) {
        if (by->joints) {
            place = placement_of(skin_matrix(by, source_vertex(primitive, vertex)));
        }
        place_vertex(out, by, &place, vertex);
        mirrored += place.mirrors;
    }
    return 2 * mirrored >= xr_rig_vertex_count(primitive);
}

/* `state` has just this instance's node, joints and weights. */
static void add_instance(xr_task *task, cursor *out, const xr_rig *rig, const xr_rig_instance *instance,
                         xr_rig_state state)
{
    for (int i = XRAST_ATTRIBUTE_TANGENT; i < XR_RIG_ATTRIBUTES; i++) {
        if (out->attributes[i]) {
            copy_attribute(out->attributes[i], instance->primitive, (xrast_attribute)i, rig->v_runs_down);
        }
    }
    deformer by = {.primitive = instance->primitive,
                   .joints = state.joints,
                   .to_model =
                       instance->offset ? xr_affine_multiply(state.nodes, instance->offset) : *state.nodes};
    xr_task scratch = instance->primitive->target_count ? xr_task_scratch(task) : (xr_task){0};
    for (int i = 0; i < XR_MORPHED_ATTRIBUTES; i++) {
        by.morphed[i] = morph(&scratch, instance->primitive, state.weights, (xrast_attribute)i);
    }
    add_indices(out, instance->primitive, place_vertices(out, &by));
    xr_arena_destroy(scratch.arena);
    const size_t count = xr_rig_vertex_count(instance->primitive);
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        out->attributes[i] = out->attributes[i] ? out->attributes[i] + xr_rig_components[i] * count : NULL;
    }
    out->vertex += (uint32_t)count;
}

static xr_submesh allocate_submesh(xr_task *task, const xr_rig_submesh *room, cursor *start)
{
    start->indices = XR_NEW_ARRAY(task, uint32_t, room->index_count);
    xrast_mesh_desc desc = {.vertex_count = room->vertex_count, .topology = room->topology};
    xr_mesh_set_indices(&desc, start->indices, room->index_count);
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        if (room->has_attribute[i]) {
            start->attributes[i] = XR_NEW_ARRAY(task, float, xr_rig_components[i] * room->vertex_count);
            desc.attributes[i] = (xrast_attribute_data){start->attributes[i], xr_rig_components[i]};
        }
    }
    return (xr_submesh){
        .desc = desc, .material = room->material, .runs = room->runs.items, .run_count = room->runs.count};
}

xr_model xr_rig_bake(xr_task *task, const xr_rig *rig, const xr_rig_clip *clip, double seconds)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_rig_state state = xr_rig_animate(&scratch, rig, clip, seconds);
    xr_submesh *submeshes = XR_NEW_ARRAY(task, xr_submesh, rig->submeshes.count);
    cursor *cursors = XR_NEW_ARRAY(&scratch, cursor, rig->submeshes.count);
    for (size_t i = 0; i < rig->submeshes.count; i++) {
        submeshes[i] = allocate_submesh(task, &rig->submeshes.items[i], &cursors[i]);
    }
    for (size_t i = 0; i < rig->instances.count; i++) {
        const xr_rig_instance *instance = &rig->instances.items[i];
        const xr_rig_node *node = &rig->nodes[instance->node];
        if (!node->hidden) {
            add_instance(&scratch, &cursors[instance->submesh], rig, instance,
                         (xr_rig_state){&state.nodes[instance->node],
                                        instance->skin ? state.joints + instance->skin->first_joint : NULL,
                                        state.weights + node->first_weight});
        }
    }
    xr_arena_destroy(scratch.arena);
    return xr_model_of(submeshes, rig->submeshes.count);
}

/* The bones are in Unity's space, so each is first mirrored on both sides. */
static const xr_mat4 *joints_of_bones(xr_task *task, const xr_rig_skin *skin, const xr_mat4 *bones)
{
    xr_mat4 *joints = XR_NEW_ARRAY(task, xr_mat4, skin->joint_count);
    for (size_t j = 0; j < skin->joint_count; j++) {
        xr_mat4 bone = bones[j];
        for (int i = 1; i < 4; i++) {
            bone.m[0][i] = -bone.m[0][i];
            bone.m[i][0] = -bone.m[i][0];
        }
        joints[j] = xr_affine_multiply(&bone, &skin->inverse_binds[j]);
    }
    return joints;
}

xr_model xr_rig_bake_node(xr_task *task, const xr_rig *rig, const xr_rig_node *node,
                          xr_deformation deformation)
{
    xr_task scratch = xr_task_scratch(task);
    double *weights = XR_NEW_ARRAY(&scratch, double, node->weight_count);
    for (size_t i = 0; i < node->weight_count && i < deformation.blend_weight_count; i++) {
        weights[i] = deformation.blend_weights[i];
    }
    const xr_mat4 *joints = NULL;
    xr_submesh *submeshes = XR_NEW_ARRAY(task, xr_submesh, node->instance_count);
    for (size_t i = 0; i < node->instance_count; i++) {
        const xr_rig_instance *instance = &rig->instances.items[node->first_instance + i];
        if (instance->skin && deformation.bones && !joints) {
            joints = joints_of_bones(&scratch, instance->skin, deformation.bones);
        }
        xr_rig_submesh room = {.topology = instance->primitive->desc.topology};
        xr_rig_make_room(&room, instance->primitive);
        cursor out = {0};
        submeshes[i] = allocate_submesh(task, &room, &out);
        submeshes[i].material =
            node->hidden ? instance->material : rig->submeshes.items[instance->submesh].material;
        add_instance(&scratch, &out, rig, instance,
                     (xr_rig_state){&XR_MAT4_IDENTITY, instance->skin ? joints : NULL, weights});
    }
    xr_arena_destroy(scratch.arena);
    return xr_model_of(submeshes, node->instance_count);
}

const xr_model *xr_model_pose(xr_task *task, const xr_model *model, size_t clip, double seconds, bool loop)
{
    if (clip >= model->clip_count) {
        return model;
    }
    const double duration = model->clips[clip].duration;
    if (loop && duration > 0) {
        seconds = fmod(seconds, duration);
        seconds += seconds < 0 ? duration : 0;
    }
    const xr_model baked = xr_rig_bake(task, model->rig, &model->rig->clips[clip], seconds);
    xr_model *posed = xr_copy(task, model, sizeof *model);
    posed->submeshes = baked.submeshes;
    posed->bounds = baked.bounds;
    return posed;
}

uint64_t xr_model_pose_cost(const xr_model *model, size_t clip)
{
    enum { SUBMESH_COST = 128, TAKE_COST = 4, INDICES_PER_VERTEX = 12, BLENDS_PER_VERTEX = 32 };
    const xr_rig *rig = model->rig;
    uint64_t cost = rig->node_count + rig->joint_count + rig->weights.count +
                    SUBMESH_COST * (uint64_t)model->submesh_count;
    const xr_rig_clip *motion = &rig->clips[clip];
    for (size_t i = 0; i < motion->channels.count; i++) {
        cost += 1 + motion->channels.items[i].width / BLENDS_PER_VERTEX;
    }
    cost += motion->take ? TAKE_COST * ((uint64_t)motion->take->curves.count + rig->node_count) : 0;
    for (size_t i = 0; i < rig->instances.count; i++) {
        const xr_rig_primitive *primitive = rig->instances.items[i].primitive;
        const uint64_t blends =
            primitive->target_count + XR_JOINTS_PER_SET * (uint64_t)primitive->joint_set_count;
        cost += xr_rig_vertex_count(primitive) * (1 + blends / BLENDS_PER_VERTEX) +
                xr_mesh_index_count(&primitive->desc) / INDICES_PER_VERTEX;
    }
    return cost;
}

xr_bounds xr_model_clip_bounds(xr_task *task, const xr_model *model, size_t clip)
{
    enum { MOST_STEPS = 120, AFFORDABLE_COST = 1 << 20 };
    const uint64_t affordable = 2 + AFFORDABLE_COST / (1 + xr_model_pose_cost(model, clip));
    const uint64_t steps = affordable < MOST_STEPS ? affordable : MOST_STEPS;
    xr_bounds bounds = {0};
    for (uint64_t i = 0; i <= steps; i++) {
        xr_task scratch = xr_task_scratch(task);
        const double seconds = model->clips[clip].duration * (double)i / (double)steps;
        const xr_bounds posed = xr_model_pose(&scratch, model, clip, seconds, false)->bounds;
        bounds = i == 0 ? posed : xr_bounds_union(bounds, posed);
        xr_arena_destroy(scratch.arena);
    }
    return bounds;
}
