/* Making, cloning and destroying textures. levels.c fills them. */
#include "core/texture/texture.h"

#include <string.h>

#include "base/memory.h"
#include "base/task.h"
#include "core/simd/scalar.h"

#define GREY 0xFF808080U
#define GREY_PAIR  \
    {              \
        GREY, GREY \
    }

static const xr_texel_pair grey_pairs[] = {GREY_PAIR, GREY_PAIR, GREY_PAIR, GREY_PAIR, GREY_PAIR, GREY_PAIR};

const xrast_texture xr_grey_texture = {
    .desc = {.width = 1, .height = 1, .layers = 1, .format = XRAST_TEXEL_RGBA8},
    .level_count = 1,
    .layer_stride = XR_COUNT(grey_pairs),
    .levels = {{.width = 1, .height = 1, .stride = 3, .origin = 4}},
    .pairs = grey_pairs,
};

xrast_sampler xrast_sampler_default(void)
{
    return (xrast_sampler){XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT};
}

xrast_wrap xrast_wrap_axes(xrast_wrap u, xrast_wrap v)
{
    return (xrast_wrap)(xr_wrap_u(u) + 3 * ((3 + xr_wrap_v(v) - xr_wrap_u(u)) % 3));
}

xrast_texture_desc xrast_texture_desc_default(void)
{
    return (xrast_texture_desc){.layers = 1, .format = XRAST_TEXEL_RGBA8, .mipmaps = true};
}

xrast_texture_desc xrast_texture_describe(const xrast_texture *texture)
{
    return texture ? texture->desc : (xrast_texture_desc){0};
}

static void lay_out_levels(xrast_texture *texture)
{
    int32_t width = texture->desc.width;
    int32_t height = texture->desc.height;
    for (bool more = true; more; width = xr_max_int(width / 2, 1), height = xr_max_int(height / 2, 1)) {
        const int32_t stride = width + 2;
        texture->levels[texture->level_count++] =
            (xr_level){(float)width, (float)height, stride, texture->layer_stride + stride + 1};
        texture->layer_stride += stride * (height + 1);
        more = texture->desc.mipmaps && texture->desc.format != XRAST_TEXEL_FLOAT && width * height > 1;
    }
}

static bool check_desc(const xrast_texture_desc *desc, xrast_diagnostics *diagnostics)
{
    if (desc->width < 1 || desc->width > XRAST_MAX_SIDE || desc->height < 1 ||
        desc->height > XRAST_MAX_SIDE || desc->layers < 1 || desc->layers > XR_MAX_LAYERS ||
        (uint64_t)desc->width * (uint64_t)desc->height * (uint64_t)desc->layers > XRAST_MAX_TEXELS) {
        xr_report(
            diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-size",
            "a texture cannot be %dx%d with %d layers: the limits are 1 to %d a side, 1 to %d layers and "
            "%zu texels",
            desc->width, desc->height, desc->layers, XRAST_MAX_SIDE, XR_MAX_LAYERS, XRAST_MAX_TEXELS);
        return false;
    }
    if ((uint32_t)desc->format > XRAST_TEXEL_RGBA16F) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument", "%d is not a texel format",
                  (int)desc->format);
        return false;
    }
    return true;
}

static uint64_t size_of_pairs(const xrast_texture *texture)
{
    return (uint64_t)xr_second_word_offset(texture) * (uint64_t)xr_texel_words(texture) *
           sizeof(xr_texel_pair);
}

/* Gives the texture pairs of its own, which are not yet filled. */
static void *allocate_pairs(xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    const uint64_t size = size_of_pairs(texture);
    atomic_size_t *users = size < SIZE_MAX / 2 ? xr_aligned_alloc(XR_CACHE_LINE + (size_t)size) : NULL;
    if (!users) {
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    atomic_init(users, 1);
    void *pairs = (uint8_t *)users + XR_CACHE_LINE;
    texture->users = users;
    texture->pairs = pairs;
    return pairs;
}

static void release_pairs(const xrast_texture *texture)
{
    if (texture->users && atomic_fetch_sub(texture->users, 1) == 1) {
        xr_aligned_free(texture->users);
    }
}

static void fill_layers(xrast_texture *texture, const uint8_t *texels)
{
    const xrast_rect whole = {0, 0, texture->desc.width, texture->desc.height};
    const size_t layer_size =
        4 * (size_t)xr_texel_words(texture) * (size_t)whole.width * (size_t)whole.height;
    for (int32_t layer = 0; layer < texture->desc.layers; layer++) {
        xr_texture_fill(texture, layer, whole, texels + (size_t)layer * layer_size);
    }
}

xrast_texture *xrast_texture_create(const xrast_texture_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(desc, "desc", diagnostics)) {
        return NULL;
    }
    xrast_texture shape = {.desc = *desc};
    shape.desc.texels = NULL;
    shape.desc.layers += desc->layers == 0;
    if (!check_desc(&shape.desc, diagnostics)) {
        return NULL;
    }
    lay_out_levels(&shape);
    void *pairs = allocate_pairs(&shape, diagnostics);
    if (!pairs) {
        return NULL;
    }
    if (desc->texels) {
        fill_layers(&shape, desc->texels);
    } else {
        memset(pairs, 0, (size_t)size_of_pairs(&shape));
    }
    xrast_texture *texture = xrast_texture_clone(&shape, diagnostics);
    release_pairs(&shape);
    return texture;
}

xrast_texture *xrast_texture_clone(const xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    if (!xr_require(texture, "texture", diagnostics)) {
        return NULL;
    }
    xrast_texture *clone = xr_malloc(sizeof *clone);
    if (!clone) {
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    *clone = *texture;
    if (clone->users) { /* The grey texture has no count. */
        atomic_fetch_add(clone->users, 1);
    }
    return clone;
}

bool xr_texture_unshare(xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    if (texture->users && atomic_load(texture->users) == 1) {
        return true;
    }
    const xrast_texture shared = *texture;
    void *pairs = allocate_pairs(texture, diagnostics);
    if (pairs) {
        memcpy(pairs, shared.pairs, (size_t)size_of_pairs(texture));
        release_pairs(&shared);
    }
    return pairs != NULL;
}

void xrast_texture_destroy(xrast_texture *texture)
{
    if (texture) {
        release_pairs(texture);
        xr_free(texture);
    }
}
