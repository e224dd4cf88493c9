#include "raster/copy.h"

#include <stdlib.h>

#include "base/task.h"
#include "raster/target.h"
#include "texture/texture.h"

static bool copy_depth(const xrast_target *target, int32_t left, int32_t top, xrast_texture *texture)
{
    const size_t row_size = (size_t)texture->desc.width * sizeof(float);
    float *depths = malloc(row_size * (size_t)texture->desc.height);
    if (!depths) {
        return false;
    }
    float *next = depths;
    for (int32_t y = top; y < top + texture->desc.height; y++) {
        for (int32_t x = left; x < left + texture->desc.width; x++) {
            *next++ = (float)(*xr_depth_stencil_at(target, x, y) & XRAST_DEPTH_MAX) / XRAST_DEPTH_MAX;
        }
    }
    xr_texture_fill(texture, 0, depths, row_size);
    free(depths);
    return true;
}

bool xr_copy_to_texture(const xrast_target *target, int32_t x, int32_t y, xrast_texture *texture,
                        xrast_diagnostics *diagnostics)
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
    if (desc->format != XRAST_TEXEL_FLOAT) {
        xr_texture_fill(texture, 0, xr_color_at(target, x, y), 4 * (size_t)target->width);
    } else if (!copy_depth(target, x, y, texture)) {
        xr_report_out_of_memory(diagnostics);
        return false;
    }
    return true;
}
