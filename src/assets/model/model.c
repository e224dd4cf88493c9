/* What every reader starts its model, materials and textures from. */
#include <string.h>

#include "assets/model/reader.h"

xr_model xr_model_of(xr_submesh *submeshes, size_t count)
{
    xr_model model = {.submeshes = submeshes, .submesh_count = count};
    bool empty = true;
    for (size_t i = 0; i < count; i++) {
        submeshes[i].bounds = xr_mesh_bounds(&submeshes[i].desc);
        if (submeshes[i].desc.vertex_count > 0) {
            model.bounds = empty ? submeshes[i].bounds : xr_bounds_union(model.bounds, submeshes[i].bounds);
            empty = false;
        }
    }
    return model;
}

xr_model_material xr_model_material_default(const char *name)
{
    return (xr_model_material){.name = name, .color = {1, 1, 1, 1}, .alpha_cutoff = 0.5};
}

xr_model_texture xr_model_texture_default(xr_place place)
{
    return (xr_model_texture){.place = place,
                              .sampler = {XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT},
                              .mipmaps = true,
                              .scale = {1, 1}};
}

void xr_model_check_limit(xr_task *task, xr_place place, size_t count, size_t limit, const char *things)
{
    if (count > limit) {
        xr_fail(task, place, "limit-exceeded", "the model is over the limit of %zu %s", limit, things);
    }
}

void *xr_gather(xr_task *task, const void *items, size_t size, const uint32_t *indices, size_t count)
{
    uint8_t *picked = xr_alloc(task, count, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(picked + i * size, (const uint8_t *)items + indices[i] * size, size);
    }
    return picked;
}
