/* Sorting a rig's instances into submeshes, and holding it to the limits. */
#include "assets/model/rig/rig.h"

/* A submesh has a material of its own, since its instances decide part of that. */
typedef struct submesh_entry {
    size_t number;
    xr_model_material material;
} submesh_entry;

/* Lines and points that have no normals cannot be lit. */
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
    xr_rig_make_room(&submesh->desc, instance->primitive);
    xr_model_spend(reader, cause, submesh_bytes(&submesh->desc) - before);
    XR_PUSH(reader->task, submesh->runs,
            (xr_part_run){(uint32_t)instance->node, (uint32_t)xr_mesh_index_count(&instance->primitive->desc),
                          (uint32_t)rig->instances.count});
}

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
    node->first_instance = rig->instances.count - node->instance_count++;
    XR_PUSH(task, rig->instances, instance);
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
