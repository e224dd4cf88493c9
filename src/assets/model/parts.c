/* Taking one named part out of a model: with those under it, or as a mesh of its own. */
#include <stdlib.h>
#include <string.h>

#include "assets/model/rig/rig.h"
#include "base/text.h"

typedef enum membership { UNKNOWN, INSIDE, OUTSIDE } membership;

size_t xr_model_find_part(xr_task *task, const xr_model *model, const char *name, xr_place place)
{
    for (size_t i = 0; i < model->part_count; i++) {
        if (strcmp(model->parts[i].name, name) == 0) {
            return i;
        }
    }
    xr_fail(task, place, "unknown-part", "the model has no part named '%s'%s", name,
            model->part_count
                ? xr_did_you_mean(task, name, &model->parts->name, model->part_count, sizeof *model->parts)
                : "");
}

/* Climbs to the first part that is settled, and settles all on the way, so no chain is climbed twice. */
static bool is_inside(const xr_model *model, membership *known, uint32_t part)
{
    uint32_t top = part;
    while (top != XR_NO_PARENT && known[top] == UNKNOWN) {
        top = model->parts[top].parent;
    }
    const membership found = top == XR_NO_PARENT ? OUTSIDE : known[top];
    for (; part != top; part = model->parts[part].parent) {
        known[part] = found;
    }
    return found == INSIDE;
}

/* The vertices that the indices use, in order of first use. The indices are numbered again to match. */
static void keep_used_vertices(xr_task *task, xr_task *scratch, xrast_mesh_desc *desc, uint32_t *indices,
                               size_t count)
{
    uint32_t *new_numbers = XR_NEW_ARRAY(scratch, uint32_t, desc->vertex_count); /* from 1 */
    XR_LIST(uint32_t) used = {0};
    for (size_t i = 0; i < count; i++) {
        if (new_numbers[indices[i]] == 0) {
            XR_PUSH(scratch, used, indices[i]);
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
}

/* The runs of one part and, if `known` is given, of those under it. */
typedef struct selection {
    const xr_model *model;
    size_t part;
    membership *known;
} selection;

static bool is_selected(selection wanted, uint32_t part)
{
    return wanted.known ? is_inside(wanted.model, wanted.known, part) : part == wanted.part;
}

/* Its `runs` point at the first that it took, if any. */
static xr_submesh select_runs(xr_task *task, selection wanted, const xr_submesh *whole)
{
    xr_submesh kept = {.desc = whole->desc, .material = whole->material};
    XR_LIST(uint32_t) indices = {0};
    XR_RESERVE(task, indices, 1);
    const uint32_t *next = whole->desc.indices;
    for (size_t i = 0; i < whole->run_count; next += whole->runs[i++].index_count) {
        if (is_selected(wanted, whole->runs[i].part)) {
            XR_RESERVE(task, indices, indices.count + whole->runs[i].index_count);
            memcpy(indices.items + indices.count, next, whole->runs[i].index_count * sizeof *next);
            indices.count += whole->runs[i].index_count;
            kept.runs = kept.runs ? kept.runs : &whole->runs[i];
        }
    }
    xr_mesh_set_indices(&kept.desc, indices.items, indices.count);
    xr_task scratch = xr_task_scratch(task);
    keep_used_vertices(task, &scratch, &kept.desc, indices.items, indices.count);
    xr_arena_destroy(scratch.arena);
    return kept;
}

const xr_model *xr_model_part(xr_task *task, const xr_model *model, size_t part)
{
    const selection wanted = {model, part, XR_NEW_ARRAY(task, membership, model->part_count)};
    wanted.known[part] = INSIDE;
    xr_submesh *submeshes = XR_NEW_ARRAY(task, xr_submesh, model->submesh_count);
    for (size_t i = 0; i < model->submesh_count; i++) {
        submeshes[i] = select_runs(task, wanted, &model->submeshes[i]);
    }
    const xr_model selected = xr_model_of(submeshes, model->submesh_count);
    return xr_copy(task, &selected, sizeof selected);
}

static bool has_run_of(const xr_submesh *submesh, size_t part)
{
    for (size_t i = 0; i < submesh->run_count; i++) {
        if (submesh->runs[i].part == part) {
            return true;
        }
    }
    return false;
}

static int compare_first_runs(const void *a, const void *b)
{
    const uint32_t first = ((const xr_submesh *)a)->runs->order,
                   second = ((const xr_submesh *)b)->runs->order;
    return (first > second) - (first < second);
}

/* An OBJ file's groups are all in the space of the whole. */
static xr_model group_mesh(xr_task *task, const xr_model *model, size_t part)
{
    XR_LIST(xr_submesh) used = {0};
    XR_RESERVE(task, used, 1);
    for (size_t i = 0; i < model->submesh_count; i++) {
        if (has_run_of(&model->submeshes[i], part)) {
            XR_PUSH(task, used, select_runs(task, (selection){model, part, NULL}, &model->submeshes[i]));
        }
    }
    qsort(used.items, used.count, sizeof *used.items, compare_first_runs);
    return xr_model_of(used.items, used.count);
}

const xr_model *xr_model_part_mesh(xr_task *task, const xr_model *model, size_t part,
                                   const xr_deformation *deformation)
{
    const xr_model mesh = model->rig ? xr_rig_bake_node(task, model->rig, &model->rig->nodes[part],
                                                        deformation ? *deformation : (xr_deformation){0})
                                     : group_mesh(task, model, part);
    return xr_copy(task, &mesh, sizeof mesh);
}
