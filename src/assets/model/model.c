/* What is made from a model that has been read: a pose of it, or one named part, with those under it or as a
 * mesh of its own. */
#include <string.h>

#include "assets/model/rig.h"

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
    const xr_model *baked = xr_rig_bake(task, model->rig, &model->clips[clip], seconds);
    xr_model *posed = xr_copy(task, model, sizeof *model);
    posed->submeshes = baked->submeshes;
    posed->bounds = baked->bounds;
    return posed;
}

uint64_t xr_model_pose_cost(const xr_model *model, size_t clip)
{
    enum { SUBMESH_COST = 128, INDICES_PER_VERTEX = 12 };
    const xr_rig *rig = model->rig;
    uint64_t cost = model->clips[clip].cost + rig->nodes.count + rig->joints.count + rig->weights.count +
                    SUBMESH_COST * (uint64_t)model->submesh_count;
    for (size_t i = 0; i < rig->instances.count; i++) {
        const xr_rig_primitive *primitive = rig->instances.items[i].primitive;
        cost += xr_rig_vertex_count(primitive) * (1 + xr_rig_blend_count(primitive) / XR_BLENDS_PER_VERTEX) +
                xr_mesh_index_count(&primitive->desc) / INDICES_PER_VERTEX;
    }
    return cost;
}

/* A pose between two of the times tried may reach a little further. The costlier a pose is, the fewer are
 * tried. */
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

size_t xr_model_find_part(xr_task *task, const xr_model *model, const char *name, xr_place place)
{
    const char *const *names = model->part_count ? &model->parts->name : NULL;
    const size_t part = xr_index_of(name, names, model->part_count, sizeof *model->parts);
    if (part == model->part_count) {
        xr_fail(task, place, "unknown-part", "the model has no part named '%s'%s", name,
                xr_did_you_mean(task, name, names, model->part_count, sizeof *model->parts));
    }
    return part;
}

/* The vertices that the indices use, in order of first use. The indices are numbered again to match. */
static void keep_used_vertices(xr_task *task, xrast_mesh_desc *desc, uint32_t *indices, size_t count)
{
    xr_task scratch = xr_task_scratch(task);
    uint32_t *new_numbers = XR_NEW_ARRAY(&scratch, uint32_t, desc->vertex_count); /* from 1 */
    XR_LIST(uint32_t) used = {0};
    for (size_t i = 0; i < count; i++) {
        if (new_numbers[indices[i]] == 0) {
            XR_PUSH(&scratch, used, indices[i]);
            new_numbers[indices[i]] = (uint32_t)used.count;
        }
        indices[i] = new_numbers[indices[i]] - 1;
    }
    desc->vertex_count = used.count;
    for (xrast_attribute_data *data = desc->attributes; data < desc->attributes + XRAST_MAX_ATTRIBUTES;
         data++) {
        if (data->values) {
            data->values =
                xr_gather(task, data->values, data->components * sizeof(float), used.items, used.count);
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* A submesh of the ranges of one part and, if `under` is given, of the parts that it marks. It keeps only the
 * vertices that those use, so that its bounds are the part's. */
static xr_submesh select_ranges(xr_task *task, const xr_submesh *whole, size_t part, const bool *under)
{
    xr_submesh kept = {.desc = whole->desc, .material = whole->material};
    XR_LIST(uint32_t) indices = {0};
    XR_RESERVE(task, indices, 1);
    const uint32_t *next = whole->desc.indices;
    for (size_t i = 0; i < whole->ranges.count; next += whole->ranges.items[i++].index_count) {
        const xr_part_range range = whole->ranges.items[i];
        if (range.part == part || (under && under[range.part])) {
            XR_RESERVE(task, indices, indices.count + range.index_count);
            memcpy(indices.items + indices.count, next, range.index_count * sizeof *next);
            indices.count += range.index_count;
            XR_PUSH(task, kept.ranges, range);
        }
    }
    xr_mesh_set_indices(&kept.desc, indices.items, indices.count);
    keep_used_vertices(task, &kept.desc, indices.items, indices.count);
    return kept;
}

/* Going through the parts with parents first marks all those under this one in a single pass. An OBJ file's
 * parts are in that order already, and a rig has a list of it. */
const xr_model *xr_model_part(xr_task *task, const xr_model *model, size_t part)
{
    bool *under = XR_NEW_ARRAY(task, bool, model->part_count);
    for (size_t i = 0; i < model->part_count; i++) {
        const size_t at = model->rig ? model->rig->order.items[i] : i;
        const uint32_t parent = model->parts[at].parent;
        under[at] = parent != XR_NO_PARENT && (parent == part || under[parent]);
    }
    xr_submesh *submeshes = XR_NEW_ARRAY(task, xr_submesh, model->submesh_count);
    for (size_t i = 0; i < model->submesh_count; i++) {
        submeshes[i] = select_ranges(task, &model->submeshes[i], part, under);
    }
    return xr_model_of(task, submeshes, model->submesh_count);
}

static bool has_range_of(const xr_submesh *submesh, size_t part)
{
    for (size_t i = 0; i < submesh->ranges.count; i++) {
        if (submesh->ranges.items[i].part == part) {
            return true;
        }
    }
    return false;
}

static int compare_first_ranges(const void *a, const void *b)
{
    const xr_submesh *first = a, *second = b;
    return XR_ORDER(first->ranges.items->order, second->ranges.items->order);
}

const xr_model *xr_model_part_mesh(xr_task *task, const xr_model *model, size_t part,
                                   const xr_deformation *deformation)
{
    if (model->rig) {
        return xr_rig_bake_node(task, model->rig, &model->parts[part],
                                deformation ? *deformation : (xr_deformation){0});
    }
    /* An OBJ file's groups are all in the space of the whole. */
    XR_LIST(xr_submesh) used = {0};
    for (size_t i = 0; i < model->submesh_count; i++) {
        if (has_range_of(&model->submeshes[i], part)) {
            XR_PUSH(task, used, select_ranges(task, &model->submeshes[i], part, NULL));
        }
    }
    XR_SORT(used, compare_first_ranges);
    return xr_model_of(task, used.items, used.count);
}
