/* Taking one named part out of a model. */
#include <string.h>

#include "assets/model/reader.h"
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

/* Climbs to the first part that is settled, then settles all on the way, so that no chain is climbed twice.
 */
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

static xr_submesh select_runs(xr_task *task, const xr_model *model, membership *known,
                              const xr_submesh *whole)
{
    XR_LIST(uint32_t) indices = {0};
    XR_RESERVE(task, indices, 1);
    const uint32_t *next = whole->desc.indices;
    for (size_t i = 0; i < whole->run_count; next += whole->runs[i++].index_count) {
        if (is_inside(model, known, whole->runs[i].part)) {
            XR_RESERVE(task, indices, indices.count + whole->runs[i].index_count);
            memcpy(indices.items + indices.count, next, whole->runs[i].index_count * sizeof *next);
            indices.count += whole->runs[i].index_count;
        }
    }
    xr_submesh kept = {.desc = whole->desc, .material = whole->material};
    xr_mesh_set_indices(&kept.desc, indices.items, indices.count);
    xr_task scratch = xr_task_scratch(task);
    keep_used_vertices(task, &scratch, &kept.desc, indices.items, indices.count);
    xr_arena_destroy(scratch.arena);
    return kept;
}

const xr_model *xr_model_part(xr_task *task, const xr_model *model, size_t part)
{
    membership *known = XR_NEW_ARRAY(task, membership, model->part_count);
    known[part] = INSIDE;
    xr_submesh *submeshes = XR_NEW_ARRAY(task, xr_submesh, model->submesh_count);
    for (size_t i = 0; i < model->submesh_count; i++) {
        submeshes[i] = select_runs(task, model, known, &model->submeshes[i]);
    }
    const xr_model selected = xr_model_of(submeshes, model->submesh_count);
    return xr_copy(task, &selected, sizeof selected);
}
