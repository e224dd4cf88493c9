/* The targets other than the picture, and the textures that copies fill: the plan lists them, and each runner
 * makes its own. */
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

xrast_target_desc xr_target_desc_from(const xrast_scene *scene, const xr_buffers_desc *given)
{
    const xrast_color_format bytes = scene->linear ? XRAST_COLOR_SRGB8_A8 : XRAST_COLOR_RGBA8;
    const bool is_float = given->depth_bits == 32 || xr_is_direct3d(scene);
    return (xrast_target_desc){
        .width = given->width ? given->width : scene->info.width,
        .height = given->height ? given->height : scene->info.height,
        .color = given->depth_only ? XRAST_COLOR_NONE
                 : given->hdr      ? XRAST_COLOR_RGBA16F
                                   : bytes,
        .depth = given->depth_bits == 16 ? XRAST_DEPTH_16
                 : is_float              ? XRAST_DEPTH_FLOAT_STENCIL_8
                                         : XRAST_DEPTH_24_STENCIL_8,
        .reversed_z = xr_is_direct3d(scene),
        .samples = given->samples,
        .shows_srgb = given->hdr && scene->linear,
    };
}

/* Where the plan keeps what the key stands for. Its samples are counted when it is new. */
static const void **slot_for(xr_loader *loader, const char *key, const xrast_target_desc *desc,
                             uint32_t samples, xr_place place)
{
    const void **slot = xr_map_get_name(&loader->offscreen, key);
    if (!slot) {
        xr_spend(loader, XR_BUDGET_OFFSCREEN_PIXELS, (uint64_t)desc->width * (uint64_t)desc->height * samples,
                 place);
        slot = XR_NEW(loader->task, const void *);
        xr_map_put_name(loader->task, &loader->offscreen, key, slot);
    }
    return slot;
}

const xr_render_texture *xr_plan_render_texture(xr_loader *loader, const char *name,
                                                const xrast_target_desc *desc, xr_place place)
{
    xr_frame_resources *resources = &loader->scene->resources;
    const char *key = xr_format(loader->task, "target %dx%d %d %d %u %s", desc->width, desc->height,
                                desc->color, desc->depth, desc->samples, name);
    const void **slot = slot_for(loader, key, desc, desc->samples, place);
    if (!*slot) {
        const xr_render_texture texture = {name, (uint32_t)resources->render_textures.count, .desc = *desc};
        *slot = xr_copy(loader->task, &texture, sizeof texture);
        XR_PUSH(loader->task, resources->render_textures, *slot);
    }
    return *slot;
}

/* A copy loses nothing: it holds what its source does. */
static xrast_texel_format format_of(const char *capture, const xrast_target_desc *source)
{
    switch (strcmp(capture, XR_DEPTH_TEXTURE) == 0 ? XRAST_COLOR_NONE : source->color) {
    case XRAST_COLOR_RGBA8: return XRAST_TEXEL_RGBA8;
    case XRAST_COLOR_SRGB8_A8: return XRAST_TEXEL_SRGB8_A8;
    case XRAST_COLOR_RGBA16F: return XRAST_TEXEL_RGBA16F;
    case XRAST_COLOR_NONE: break;
    }
    return XRAST_TEXEL_FLOAT;
}

const xr_texture_copy *xr_plan_copy(xr_loader *loader, const char *capture, const xrast_target_desc *source,
                                    xr_place place)
{
    xr_frame_resources *resources = &loader->scene->resources;
    const xrast_texture_desc desc = {source->width, source->height, 1, .format = format_of(capture, source)};
    const char *key =
        xr_format(loader->task, "copy %dx%d %d %s", desc.width, desc.height, desc.format, capture);
    const void **slot = slot_for(loader, key, source, 1, place);
    if (!*slot) {
        xr_texels *texels = xr_capture(loader, capture)->texture->texels;
        texels->filled = true;
        const xr_texture_copy copy = {texels, (uint32_t)resources->textures.count};
        *slot = xr_copy(loader->task, &copy, sizeof copy);
        XR_PUSH(loader->task, resources->textures, desc);
    }
    return *slot;
}
