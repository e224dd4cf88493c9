#include "core/copy.h"

#include <stdatomic.h>

#include "base/task.h"
#include "core/target.h"
#include "core/texture/texture.h"

enum { BAND_ROWS = 16 };

typedef struct copying {
    const xrast_target *target;
    int32_t left, top;
    xrast_texture *texture;
    atomic_int next_row;
} copying;

static void copy_depth_row(const copying *job, int32_t y)
{
    const int32_t width = job->texture->desc.width;
    for (int32_t first = 0; first < width; first += XR_TILE_SIDE) {
        const int32_t count = xr_min_int(XR_TILE_SIDE, width - first);
        float depths[XR_TILE_SIDE];
        for (int32_t i = 0; i < count; i++) {
            const uint32_t word = *xr_depth_stencil_at(job->target, job->left + first + i, job->top + y);
            depths[i] = (float)(word & XRAST_DEPTH_MAX) / XRAST_DEPTH_MAX;
        }
        xr_texture_put(job->texture, 0, first, y, depths, count);
    }
}

static void copy_bands(void *data, uint32_t worker)
{
    (void)worker;
    copying *job = data;
    const xrast_texture_desc *desc = &job->texture->desc;
    for (int32_t first; (first = atomic_fetch_add(&job->next_row, BAND_ROWS)) < desc->height;) {
        for (int32_t y = first; y < xr_min_int(first + BAND_ROWS, desc->height); y++) {
            if (desc->format == XRAST_TEXEL_FLOAT) {
                copy_depth_row(job, y);
            } else {
                xr_texture_put(job->texture, 0, 0, y, xr_color_at(job->target, job->left, job->top + y),
                               desc->width);
            }
        }
    }
}

bool xr_copy_to_texture(xr_queue *queue, const xrast_target *target, int32_t x, int32_t y,
                        xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    const xrast_texture_desc *desc = &texture->desc;
    if (desc->layers > 1 || x < 0 || y < 0 || x > target->width - desc->width ||
        y > target->height - desc->height) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  "a copy needs a texture of one layer that fits the target: this one is %dx%dx%d, at (%d, "
                  "%d) of %dx%d",
                  desc->width, desc->height, desc->layers, x, y, target->width, target->height);
        return false;
    }
    copying job = {target, x, y, texture, 0};
    if (queue) {
        xr_queue_share(queue, copy_bands, &job);
    } else {
        copy_bands(&job, 0);
    }
    xr_texture_complete(texture, 0);
    return true;
}
