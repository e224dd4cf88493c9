/* Sorting a rig's instances into submeshes, and holding it to the limits. */
#include "assets/model/rig/rig.h"

enum { FREE_BYTES = 64 << 20, BYTES_PER_BYTE_READ = 200, MAX_BYTES_SPENT = 512 << 20 };

void xr_rig_spend(xr_rig_builder *builder, xr_place cause, uint64_t bytes)
{
    const uint64_t earned = FREE_BYTES + BYTES_PER_BYTE_READ * builder->bytes_read;
    const uint64_t allowance = earned < MAX_BYTES_SPENT ? earned : MAX_BYTES_SPENT;
    builder->bytes_spent += bytes;
    if (builder->bytes_spent > allowance) {
        xr_fail(builder->task, cause, "limit-exceeded",
                "the model unpacks to more than %u MiB, the limit for files of its size",
                (unsigned)(allowance >> 20));
    }
}

/* Lines and points that have no normals cannot be lit. */
static size_t submesh_for(xr_rig_builder *builder, xr_place cause, const xrast_mesh_desc *desc,
                          const xr_model_material *material)
{
    xr_task *task = builder->task;
    const bool unlit = desc->triangle_count == 0 && !desc->attributes[XRAST_ATTRIBUTE_NORMAL].values;
    const uintptr_t key[] = {(uintptr_t)material, desc->topology, unlit};
    size_t *number = xr_map_get(&builder->submeshes, key, sizeof key);
    if (!number) {
        number = xr_copy(task, &builder->rig.submeshes.count, sizeof *number);
        xr_model_check_limit(task, cause, *number + 1, XR_MODEL_MAX_MATERIALS, "materials");
        xr_model_material *own = xr_copy(task, material, sizeof *material);
        own->unlit = own->unlit || unlit;
        XR_PUSH(task, builder->rig.submeshes, (xr_rig_submesh){.material = own, .topology = desc->topology});
        xr_map_put(task, &builder->submeshes, xr_copy(task, key, sizeof key), sizeof key, number);
    }
    return *number;
}

/* An attribute that one instance has is stored for all of the submesh. */
static uint64_t submesh_bytes(const xr_rig_submesh *submesh)
{
    uint64_t vertex_bytes = 0;
    for (size_t i = 0; i < XR_RIG_ATTRIBUTES; i++) {
        vertex_bytes += submesh->has_attribute[i] ? xr_rig_components[i] * sizeof(float) : 0;
    }
    return vertex_bytes * submesh->vertex_count + sizeof(uint32_t) * (uint64_t)submesh->index_count;
}

static size_t add_to_submesh(xr_rig_builder *builder, xr_place cause, const xr_rig_instance *instance)
{
    const xrast_mesh_desc *desc = &instance->primitive->desc;
    const size_t number = submesh_for(builder, cause, desc, instance->material);
    xr_rig_submesh *submesh = &builder->rig.submeshes.items[number];
    const uint64_t before = submesh_bytes(submesh);
    xr_rig_make_room(submesh, instance->primitive);
    xr_rig_spend(builder, cause, submesh_bytes(submesh) - before);
    XR_PUSH(builder->task, submesh->runs,
            (xr_part_run){(uint32_t)instance->node, (uint32_t)xr_mesh_index_count(desc),
                          (uint32_t)builder->rig.instances.count});
    return number;
}

void xr_rig_add_instance(xr_rig_builder *builder, xr_place cause, xr_rig_instance instance)
{
    xr_task *task = builder->task;
    const xr_rig_primitive *primitive = instance.primitive;
    builder->vertex_count += primitive->desc.vertex_count;
    builder->index_count += xr_mesh_index_count(&primitive->desc);
    xr_model_check_limit(task, cause, builder->vertex_count, XR_MODEL_MAX_VERTICES, "vertices");
    xr_model_check_limit(task, cause, builder->index_count / 3, XR_MODEL_MAX_TRIANGLES, "triangles");
    const uint64_t blended =
        primitive->target_count + XR_JOINTS_PER_SET * (uint64_t)primitive->joint_set_count;
    xr_rig_spend(builder, cause, blended * xr_rig_vertex_count(primitive) + 2 * sizeof instance);

    xr_rig_node *node = &builder->rig.nodes[instance.node];
    instance.submesh = node->hidden ? 0 : add_to_submesh(builder, cause, &instance);
    node->first_instance = builder->rig.instances.count - node->instance_count++;
    XR_PUSH(task, builder->rig.instances, instance);
}

const xr_rig_skin *xr_rig_add_skin(xr_rig *rig, const uint32_t *nodes, const xr_mat4 *inverse_binds,
                                   size_t count)
{
    rig->skins[rig->skin_count] = (xr_rig_skin){nodes, inverse_binds, count, rig->joint_count};
    rig->joint_count += count;
    return &rig->skins[rig->skin_count++];
}

/* Each end is a vertex at the origin of a joint of its own. */
void xr_rig_add_lines(xr_rig_builder *builder, xr_place cause, const uint32_t *nodes, size_t count)
{
    xr_task *task = builder->task;
    xr_rig_spend(builder, cause, 2 * sizeof(xr_mat4) * (uint64_t)count);
    xr_mat4 *binds = XR_NEW_ARRAY(task, xr_mat4, count);
    uint32_t *indices = XR_NEW_ARRAY(task, uint32_t, count);
    uint32_t *joints = XR_NEW_ARRAY(task, uint32_t, XR_JOINTS_PER_SET * count);
    float *weights = XR_NEW_ARRAY(task, float, XR_JOINTS_PER_SET *count);
    for (size_t i = 0; i < count; i++) {
        binds[i] = XR_MAT4_IDENTITY;
        indices[i] = joints[XR_JOINTS_PER_SET * i] = (uint32_t)i;
        weights[XR_JOINTS_PER_SET * i] = 1;
    }
    xr_rig_primitive lines = {.desc = {.vertex_count = count,
                                       .topology = XRAST_TOPOLOGY_LINES,
                                       .indices = indices,
                                       .index_count = count},
                              .joint_sets =
                                  xr_copy(task, &(xr_joint_set){joints, weights}, sizeof(xr_joint_set)),
                              .joint_set_count = 1};
    lines.desc.attributes[XRAST_ATTRIBUTE_POSITION] =
        (xrast_attribute_data){XR_NEW_ARRAY(task, float, 3 * count), 3};
    const xr_model_material plain = xr_model_material_default("");
    builder->rig.nodes[nodes[0]].hidden = false;
    xr_rig_add_instance(builder, cause,
                        (xr_rig_instance){.primitive = xr_copy(task, &lines, sizeof lines),
                                          .material = xr_copy(task, &plain, sizeof plain),
                                          .skin = xr_rig_add_skin(&builder->rig, nodes, binds, count),
                                          .node = nodes[0]});
}

static xr_named_part part_of(const xr_rig *rig, const xr_rig_node *node)
{
    xr_named_part part = {.name = node->name,
                          .parent = node->parent,
                          .pose = xr_pose_mirrored(node->pose),
                          .has_mesh = node->instance_count > 0,
                          .hidden = node->hidden,
                          .blend_shape_count = node->weight_count};
    for (size_t i = 0; i < node->instance_count; i++) {
        const xr_rig_skin *skin = rig->instances.items[node->first_instance + i].skin;
        if (skin) {
            part.bones = skin->nodes;
            part.bone_count = skin->joint_count;
        }
    }
    return part;
}

xr_model xr_rig_finish(xr_rig_builder *builder, const xr_clip *clips, size_t clip_count)
{
    const xr_rig *rig = xr_copy(builder->task, &builder->rig, sizeof *rig);
    xr_named_part *parts = XR_NEW_ARRAY(builder->task, xr_named_part, rig->node_count);
    for (size_t i = 0; i < rig->node_count; i++) {
        parts[i] = part_of(rig, &rig->nodes[i]);
    }
    const uint64_t earned = BYTES_PER_BYTE_READ * builder->bytes_read;
    xr_model model = xr_rig_bake(builder->task, rig, NULL, 0);
    model.parts = parts;
    model.part_count = rig->node_count;
    model.clips = clips;
    model.clip_count = clip_count;
    model.unearned_bytes = builder->bytes_spent > earned ? builder->bytes_spent - earned : 0;
    model.rig = rig;
    return model;
}
