/* Named textures that are filled during a frame, and the targets that cameras draw into for them. */
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

typedef struct capture_kind {
    const char *name;
    const char *blank; /* a stock texture */
    xrast_texel_format format;
    xrast_filter filter;
} capture_kind;

static capture_kind kind_of(const xr_loader *loader, const char *name)
{
    static const capture_kind data[] = {
        {XR_DEPTH_TEXTURE, "white", XRAST_TEXEL_FLOAT, XRAST_FILTER_POINT},
        {XR_DEPTH_NORMALS_TEXTURE, "bump", XRAST_TEXEL_RGBA8, XRAST_FILTER_POINT},
    };
    for (size_t i = 0; i < XR_COUNT(data); i++) {
        if (strcmp(name, data[i].name) == 0) {
            return data[i];
        }
    }
    return (capture_kind){name, xr_map_get_name(&loader->render_textures.map, name) ? "black" : "gray",
                          loader->scene->linear ? XRAST_TEXEL_SRGB8_A8 : XRAST_TEXEL_RGBA8,
                          XRAST_FILTER_BILINEAR};
}

xr_scene_value *xr_capture(xr_loader *loader, const char *name)
{
    xr_scene_value *value = xr_map_get_name(&loader->captures, name);
    if (!value) {
        const capture_kind kind = kind_of(loader, name);
        xr_texels *texels = xr_texels_create(loader->task, xr_string_copy(loader->task, name));
        texels->capture = ++loader->scene->resources.capture_count;
        texels->texture = xr_stock_texture_value(loader, kind.blank)->texture->texels->texture;
        value = xr_texture_value(loader->task, texels, (xrast_sampler){kind.filter, XRAST_WRAP_CLAMP});
        xr_map_put_name(loader->task, &loader->captures, texels->name, value);
    }
    return value;
}

static uint64_t pixels_in(xrast_rect area)
{
    return (uint64_t)area.width * (uint64_t)area.height;
}

static const char *offscreen_key(xr_task *task, const char *kind, const char *name, xrast_rect area)
{
    return xr_format(task, "%s %dx%d %s", kind, area.width, area.height, name);
}

const xr_texture_copy *xr_texture_copy_create(xr_loader *loader, const char *name, xrast_rect area,
                                              xr_place place)
{
    const char *key = offscreen_key(loader->task, "copy", name, area);
    xr_texture_copy *copy = xr_map_get_name(&loader->offscreen, key);
    if (copy) {
        return copy;
    }
    xr_spend(loader, XR_BUDGET_OFFSCREEN_PIXELS, pixels_in(area), place);
    xr_frame_resources *resources = &loader->scene->resources;
    xr_texels *capture = xr_capture(loader, name)->texture->texels;
    capture->filled = true;
    copy = XR_NEW(loader->task, xr_texture_copy);
    *copy = (xr_texture_copy){capture, (uint32_t)resources->textures.count};
    XR_PUSH(
        loader->task, resources->textures,
        (xrast_texture_desc){
            .width = area.width, .height = area.height, .layers = 1, .format = kind_of(loader, name).format});
    xr_map_put_name(loader->task, &loader->offscreen, key, copy);
    return copy;
}

xr_render_texture *xr_render_texture_create(xr_loader *loader, const char *name, xrast_rect area,
                                            xr_place place)
{
    xr_spend(loader, XR_BUDGET_OFFSCREEN_PIXELS, pixels_in(area), place);
    xr_frame_resources *resources = &loader->scene->resources;
    xr_render_texture *texture = XR_NEW(loader->task, xr_render_texture);
    *texture = (xr_render_texture){name, (uint32_t)resources->render_textures.count, .width = area.width,
                                   area.height};
    XR_PUSH(loader->task, resources->render_textures, texture);
    return texture;
}

const xr_render_texture *xr_render_texture_shared(xr_loader *loader, const char *name, xrast_rect area,
                                                  xr_place place)
{
    const char *key = offscreen_key(loader->task, "canvas", name, area);
    xr_render_texture *render_texture = xr_map_get_name(&loader->offscreen, key);
    if (!render_texture) {
        render_texture = xr_render_texture_create(loader, name, area, place);
        xr_map_put_name(loader->task, &loader->offscreen, key, render_texture);
    }
    return render_texture;
}
