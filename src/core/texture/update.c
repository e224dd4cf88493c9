/* Changing a texture that draws may be waiting to read. It stands apart because it needs the context, which
 * in turn needs textures. */
#include <xrast/raster.h>

#include "base/task.h"
#include "core/texture/texture.h"

static bool fits(const xrast_texture_desc *desc, int32_t layer, xrast_rect area)
{
    return layer >= 0 && layer < desc->layers && area.x >= 0 && area.y >= 0 && area.width > 0 &&
           area.height > 0 && area.width <= desc->width - area.x && area.height <= desc->height - area.y;
}

bool xrast_texture_update(xrast_context *context, xrast_texture *texture, int32_t layer, xrast_rect area,
                          const void *texels, xrast_diagnostics *diagnostics)
{
    if (!xr_require(context, "context", diagnostics) || !xr_require(texture, "texture", diagnostics) ||
        !xr_require(texels, "texels", diagnostics)) {
        return false;
    }
    const xrast_texture_desc *desc = &texture->desc;
    if (area.x == 0 && area.y == 0 && area.width == 0 && area.height == 0) {
        area = (xrast_rect){0, 0, desc->width, desc->height};
    }
    if (!fits(desc, layer, area)) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  "an area of %dx%d at (%d, %d) of layer %d does not fit a texture of %dx%d with %d layers",
                  area.width, area.height, area.x, area.y, layer, desc->width, desc->height, desc->layers);
        return false;
    }
    if (!xrast_finish(context, diagnostics) || !xr_texture_unshare(texture, diagnostics)) {
        return false;
    }
    xr_texture_fill(texture, layer, area, texels);
    return true;
}
