/* The targets other than the picture, and the textures that copies fill: the plan lists them, and each runner
 * makes its own. */
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

/* Where the plan keeps the thing of that kind, name and size. Its pixels are counted when it is new. */
static const void **slot_for(xr_loader *loader, const char *kind, const char *name, xrast_rect area,
                             xr_place place)
{
    const char *key = xr_format(loader->task, "%s %dx%d %s", kind, area.width, area.height, name);
    const void **slot = xr_map_get_name(&loader->offscreen, key);
    if (!slot) {
        xr_spend(loader, XR_BUDGET_OFFSCREEN_PIXELS, (uint64_t)area.width * (uint64_t)area.height, place);
        slot = XR_NEW(loader->task, const void *);
        xr_map_put_name(loader->task, &loader->offscreen, key, slot);
    }
    return slot;
}

const xr_render_texture *xr_plan_render_texture(xr_loader *loader, const char *name, xrast_rect area,
                                                xr_place place)
{
    xr_frame_resources *resources = &loader->scene->resources;
    const void **slot = slot_for(loader, "target", name, area, place);
    if (!*slot) {
        const xr_render_texture texture = {name, (uint32_t)resources->render_textures.count,
                                           .width = area.width, area.height};
        *slot = xr_copy(loader->task, &texture, sizeof texture);
        XR_PUSH(loader->task, resources->render_textures, *slot);
    }
    return *slot;
}

static xrast_texel_format format_of(const xrast_scene *scene, const char *capture)
{
    if (strcmp(capture, XR_DEPTH_TEXTURE) == 0) {
        return XRAST_TEXEL_FLOAT;
    }
    return scene->linear && strcmp(capture, XR_DEPTH_NORMALS_TEXTURE) != 0 ? XRAST_TEXEL_SRGB8_A8
                                                                           : XRAST_TEXEL_RGBA8;
}

const xr_texture_copy *xr_plan_copy(xr_loader *loader, const char *capture, xrast_rect area, xr_place place)
{
    xr_frame_resources *resources = &loader->scene->resources;
    const void **slot = slot_for(loader, "copy", capture, area, place);
    if (!*slot) {
        xr_texels *texels = xr_capture(loader, capture)->texture->texels;
        texels->filled = true;
        const xr_texture_copy copy = {texels, (uint32_t)resources->textures.count};
        *slot = xr_copy(loader->task, &copy, sizeof copy);
        XR_PUSH(
            loader->task, resources->textures,
            (xrast_texture_desc){area.width, area.height, 1, .format = format_of(loader->scene, capture)});
    }
    return *slot;
}
