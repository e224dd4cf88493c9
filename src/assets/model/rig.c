/* Building a rig, which sorts its instances into submeshes within the limits; and baking a pose of it, which
 * morphs, skins and places each vertex, and converts it to Unity's space: x negated, v from the bottom. */
#include "assets/model/rig.h"

const uint32_t xr_rig_components[XR_RIG_ATTRIBUTES] = {3, 3, 4, 4, 2, 2, 2, 2, 2, 2, 2, 2};

/* A submesh has a material of its own, since its instances decide part of that. */
typedef struct submesh_entry {
    size_t number;
    xr_model_material material;
} submesh_entry;

/* Instances share a submesh if they have the same material and topology. Lines and points that have no
 * normals cannot be lit, so they are kept apart from those that have some. */
static submesh_entry *submesh_for(xr_task *task, xr_rig *rig, xr_place cause, const xr_rig_instance *instance)
{
    const xrast_mesh_desc *desc = &instance->primitive->desc;
    const bool unlit = desc->triangle_count == 0 && !desc->attributes[XRAST_ATTRIBUTE_NORMAL].values;
    const uintptr_t key[] = {(uintptr_t)instance->material, desc->topology, unlit};
    submesh_entry *entry = xr_map_slot(task, &rig->submesh_keys, key, sizeof key, sizeof *entry);
    if (rig->submesh_keys.count > rig->submeshes.count) {
        xr_model_check_limit(task, cause, rig->submesh_keys.count, XR_MODEL_MAX_MATERIALS, "materials");
        *entry = (submesh_entry){rig->submeshes.count, *instance->material};
        entry->material.unlit = entry->material.unlit || unlit;
        XR_PUSH(task, rig->submeshes,
                (xr_submesh){.desc.topology = desc->topology, .material = &entry->material});
    }
    return entry;
}

/* An attribute that one instance has is stored for all of the submesh, and normals always are. */
static void make_room(xrast_mesh_desc *room, const xr_rig_primitive *primitive)
{
    room->vertex_count += xr_rig_vertex_count(primitive);
    room->triangle_count += primitive->desc.triangle_count;
    room->index_count += primitive->desc.index_count;
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        if (primitive->desc.attributes[i].values || i == XRAST_ATTRIBUTE_NORMAL) {
            room->attributes[i].components = xr_rig_components[i];
        }
    }
}

static uint64_t submesh_bytes(const xrast_mesh_desc *room)
{
    uint64_t vertex_bytes = 0;
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        vertex_bytes += room->attributes[i].components * sizeof(float);
    }
    return vertex_bytes * room->vertex_count + sizeof(uint32_t) * (uint64_t)xr_mesh_index_count(room);
}

static void add_to_submesh(xr_model_reader *reader, xr_rig *rig, xr_place cause, xr_rig_instance *instance)
{
    submesh_entry *entry = submesh_for(reader->task, rig, cause, instance);
    if (instance->colors != XR_COLORS_UNUSED) {
        entry->material.vertex_colors = instance->colors;
    }
    instance->submesh = entry->number;
    instance->material = &entry->material;
    xr_submesh *submesh = &rig->submeshes.items[entry->number];
    const uint64_t before = submesh_bytes(&submesh->desc);
    make_room(&submesh->desc, instance->primitive);
    xr_model_spend(reader, cause, submesh_bytes(&submesh->desc) - before);
    XR_PUSH(reader->task, submesh->ranges,
            (xr_part_range){(uint32_t)instance->node,
                            (uint32_t)xr_mesh_index_count(&instance->primitive->desc),
                            (uint32_t)rig->instances.count});
}

/* A hidden node's instance joins no submesh. It is still kept, since the node's mesh may be asked for
 * alone. */
void xr_rig_add_instance(xr_model_reader *reader, xr_rig *rig, xr_place cause, xr_rig_instance instance)
{
    xr_task *task = reader->task;
    const xr_rig_primitive *primitive = instance.primitive;
    rig->vertex_count += primitive->desc.vertex_count;
    rig->index_count += xr_mesh_index_count(&primitive->desc);
    xr_model_check_limit(task, cause, rig->vertex_count, XR_MODEL_MAX_VERTICES, "vertices");
    xr_model_check_limit(task, cause, rig->index_count / 3, XR_MODEL_MAX_TRIANGLES, "triangles");
    xr_model_spend(reader, cause,
                   xr_rig_blend_count(primitive) * xr_rig_vertex_count(primitive) + 2 * sizeof instance);

    xr_named_part *node = &rig->nodes.items[instance.node];
    if (!node->hidden) {
        add_to_submesh(reader, rig, cause, &instance);
    }
    node->has_mesh = true;
    /* The node's instances are the latest of the rig's. */
    node->first_instance = rig->instances.count - node->instance_count++;
    XR_PUSH(task, rig->instances, instance);
}

/* Baking. */

/* For a primitive that lacks what another of its submesh has. */
static const float ABSENT[XR_RIG_ATTRIBUTES][4] = {
    [XRAST_ATTRIBUTE_TANGENT] = {1, 0, 0, 1}, [XRAST_ATTRIBUTE_COLOR] = {1, 1, 1, 1}};

/* The part of a submesh that is still to be filled. */
typedef struct cursor {
    float *attributes[XR_RIG_ATTRIBUTES];
    uint32_t *indices;
    uint32_t vertex;
} cursor;

/* What moves the vertices of one instance. The caller of add_instance sets the first three. */
typedef struct deformer {
    xr_mat4 to_model;
    const xr_mat4 *joints; /* Or NULL. */
    const double *weights;
    const xr_rig_primitive *primitive;
    const xr_vec3 *morphed[XR_MORPHED_ATTRIBUTES]; /* By vertex; NULL where no target is in use. */
} deformer;

/* From a primitive's space to Unity's. */
typedef struct placement {
    xr_mat4 points, normals;
    bool mirrors;
} placement;

/* Negating the first row mirrors x, on the way from the rig's space to Unity's. */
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

/* Linear blend skinning: the weighted mean of the vertex's joints. A vertex with no weights follows its node.
 */
static xr_mat4 skin_matrix(const deformer *by, size_t vertex)
{
    xr_mat4 sum = {0};
    double total = 0;
    for (size_t s = 0; s < by->primitive->joint_sets.count; s++) {
        const xr_joint_set *set = &by->primitive->joint_sets.items[s];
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

/* How much of a morph target a weight gives. See xr_morph_ramp. */
static double share_of(xr_morph_ramp ramp, double weight)
{
    if (weight > ramp.full && isfinite(ramp.until)) {
        return fmax((ramp.until - weight) / (ramp.until - ramp.full), 0);
    }
    const double rising = (weight - ramp.from) / (ramp.full - ramp.from);
    return ramp.from == 0 ? rising : fmax(rising, 0);
}

/* Each target adds its offsets, times its share. NULL if the attribute is absent, or no target with a weight
 * moves it. */
static const xr_vec3 *morph(xr_task *task, const xr_rig_primitive *primitive, const double *weights,
                            xrast_attribute attribute)
{
    xr_vec3 *values = NULL;
    for (size_t t = 0; primitive->desc.attributes[attribute].values && t < primitive->targets.count; t++) {
        const xr_morph_target *target = &primitive->targets.items[t];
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

/* A normal goes through the inverse transpose, and a tangent, which lies in the surface, through the matrix
 * itself. The tangent was copied before, for its w, whose sign a mirror turns over. */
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

/* glTF's v runs down from the top of a texture, and Unity's up from the bottom. */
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

/* In both spaces a triangle's front is where the cross product of its edges points. A mirror turns that to
 * the back, so the corners of a mirrored instance are reversed. */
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

/* Each skinned vertex has a matrix of its own. Returns whether most of them are mirrored, as all are by the
 * change to Unity's space alone. */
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

/* Writes one instance at the cursor, and moves that on. Colours and UVs are only copied; positions, normals
 * and tangents are morphed first, and then skinned or placed. */
static void add_instance(xr_task *task, cursor *out, const xr_rig *rig, const xr_rig_instance *instance,
                         deformer by)
{
    const xr_rig_primitive *primitive = by.primitive = instance->primitive;
    by.joints = primitive->joint_sets.count > 0 ? by.joints : NULL;
    if (instance->offset) {
        by.to_model = xr_affine_multiply(&by.to_model, instance->offset);
    }
    for (int i = XRAST_ATTRIBUTE_TANGENT; i < XR_RIG_ATTRIBUTES; i++) {
        if (out->attributes[i]) {
            copy_attribute(out->attributes[i], primitive, (xrast_attribute)i, rig->v_runs_down);
        }
    }
    /* Only morphing needs memory, and a model may have very many instances without it. */
    xr_task scratch = primitive->targets.count ? xr_task_scratch(task) : (xr_task){0};
    for (int i = 0; i < XR_MORPHED_ATTRIBUTES; i++) {
        by.morphed[i] = morph(&scratch, primitive, by.weights, (xrast_attribute)i);
    }
    add_indices(out, primitive, place_vertices(out, &by));
    xr_arena_destroy(scratch.arena);
    const size_t count = xr_rig_vertex_count(primitive);
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        out->attributes[i] = out->attributes[i] ? out->attributes[i] + xr_rig_components[i] * count : NULL;
    }
    out->vertex += (uint32_t)count;
}

/* Gives the submesh its values and indices, which are still zeros. */
static cursor allocate_submesh(xr_task *task, xrast_mesh_desc *room)
{
    cursor start = {0};
    room->indices = start.indices = XR_NEW_ARRAY(task, uint32_t, xr_mesh_index_count(room));
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        xrast_attribute_data *data = &room->attributes[i];
        if (data->components > 0) {
            data->values = start.attributes[i] =
                XR_NEW_ARRAY(task, float, data->components * room->vertex_count);
        }
    }
    return start;
}

/* The matrix from each node's space to the model's. The clip also changes the weights. Nodes keep their poses
 * in Unity's space, for their users, while clips work in the file's. */
static const xr_mat4 *place_nodes(xr_task *task, const xr_rig *rig, const xr_clip *clip, double seconds,
                                  double *weights)
{
    xr_part_pose *poses = XR_NEW_ARRAY(task, xr_part_pose, rig->nodes.count);
    for (size_t i = 0; i < rig->nodes.count; i++) {
        poses[i] = xr_pose_mirrored(rig->nodes.items[i].pose);
    }
    if (clip) {
        clip->sample(task, clip, seconds, poses, weights);
    }
    xr_mat4 *matrices = XR_NEW_ARRAY(task, xr_mat4, rig->nodes.count);
    for (size_t i = 0; i < rig->order.count; i++) {
        const uint32_t at = rig->order.items[i];
        const xr_named_part *node = &rig->nodes.items[at];
        const xr_mat4 rotation = xr_mat4_from_quat(poses[at].rotation);
        const xr_mat4 local =
            node->matrix ? *node->matrix : xr_mat4_trs(poses[at].position, &rotation, poses[at].scale);
        matrices[at] =
            node->parent == XR_NO_PARENT ? local : xr_affine_multiply(&matrices[node->parent], &local);
    }
    return matrices;
}

xr_model *xr_rig_bake(xr_task *task, const xr_rig *rig, const xr_clip *clip, double seconds)
{
    xr_task scratch = xr_task_scratch(task);
    double *weights = xr_copy(&scratch, rig->weights.items, rig->weights.count * sizeof *weights);
    const xr_mat4 *matrices = place_nodes(&scratch, rig, clip, seconds, weights);
    /* A joint's matrix takes a vertex into its bone's space as it was bound, and out again as it is posed. */
    xr_mat4 *joints = XR_NEW_ARRAY(&scratch, xr_mat4, rig->joints.count);
    for (size_t i = 0; i < rig->joints.count; i++) {
        joints[i] =
            xr_affine_multiply(&matrices[rig->joints.items[i].node], &rig->joints.items[i].inverse_bind);
    }
    xr_submesh *submeshes = xr_copy(task, rig->submeshes.items, rig->submeshes.count * sizeof *submeshes);
    cursor *cursors = XR_NEW_ARRAY(&scratch, cursor, rig->submeshes.count);
    for (size_t i = 0; i < rig->submeshes.count; i++) {
        cursors[i] = allocate_submesh(task, &submeshes[i].desc);
    }
    for (size_t i = 0; i < rig->instances.count; i++) {
        const xr_rig_instance *instance = &rig->instances.items[i];
        const xr_named_part *node = &rig->nodes.items[instance->node];
        if (!node->hidden) {
            add_instance(&scratch, &cursors[instance->submesh], rig, instance,
                         (deformer){matrices[instance->node],
                                    node->bone_count ? joints + node->first_joint : NULL,
                                    .weights = weights + node->first_weight});
        }
    }
    xr_arena_destroy(scratch.arena);
    return xr_model_of(task, submeshes, rig->submeshes.count);
}

xr_model *xr_rig_finish(xr_task *task, const xr_rig *rig)
{
    xr_model *model = xr_rig_bake(task, rig, NULL, 0);
    model->parts = rig->nodes.items;
    model->part_count = rig->nodes.count;
    model->clips = rig->clips.items;
    model->clip_count = rig->clips.count;
    model->rig = xr_copy(task, rig, sizeof *rig);
    return model;
}

/* A matrix in Unity's space is one in the rig's with a mirror on both sides. */
static xr_mat4 mirrored_matrix(xr_mat4 matrix)
{
    for (int i = 1; i < 4; i++) {
        matrix.m[0][i] = -matrix.m[0][i];
        matrix.m[i][0] = -matrix.m[i][0];
    }
    return matrix;
}

/* The rig's own pose is not used: the caller gives the bones and weights, as a Unity scene does for a skinned
 * mesh. Each instance becomes a submesh. */
xr_model *xr_rig_bake_node(xr_task *task, const xr_rig *rig, const xr_named_part *node,
                           xr_deformation deformation)
{
    xr_task scratch = xr_task_scratch(task);
    double *weights = XR_NEW_ARRAY(&scratch, double, node->blend_shape_count);
    for (size_t i = 0; i < node->blend_shape_count && i < deformation.blend_weight_count; i++) {
        weights[i] = deformation.blend_weights[i];
    }
    xr_mat4 *joints =
        deformation.bones && node->bone_count ? XR_NEW_ARRAY(&scratch, xr_mat4, node->bone_count) : NULL;
    for (size_t i = 0; joints && i < node->bone_count; i++) {
        const xr_mat4 bone = mirrored_matrix(deformation.bones[i]);
        joints[i] = xr_affine_multiply(&bone, &rig->joints.items[node->first_joint + i].inverse_bind);
    }
    xr_submesh *submeshes = XR_NEW_ARRAY(task, xr_submesh, node->instance_count);
    for (size_t i = 0; i < node->instance_count; i++) {
        const xr_rig_instance *instance = &rig->instances.items[node->first_instance + i];
        submeshes[i] =
            (xr_submesh){.desc.topology = instance->primitive->desc.topology, .material = instance->material};
        make_room(&submeshes[i].desc, instance->primitive);
        cursor out = allocate_submesh(task, &submeshes[i].desc);
        add_instance(&scratch, &out, rig, instance, (deformer){XR_MAT4_IDENTITY, joints, .weights = weights});
    }
    xr_arena_destroy(scratch.arena);
    return xr_model_of(task, submeshes, node->instance_count);
}
