#include "core/texture/texture.h"

#include <stdlib.h>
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

/* One level of one layer, for writing. */
typedef struct grid {
    xr_texel_pair *origin;
    int32_t width, height;
    ptrdiff_t stride;
} grid;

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
    return texture->desc;
}

static grid grid_of(xrast_texture *texture, int32_t layer, int32_t level)
{
    const xr_level *shape = &texture->levels[level];
    xr_texel_pair *origin = (xr_texel_pair *)texture->pairs + (ptrdiff_t)layer * texture->layer_stride;
    return (grid){origin + shape->origin, (int32_t)shape->width, (int32_t)shape->height, shape->stride};
}

static void put_texel(const grid *to, int32_t x, int32_t y, uint32_t texel)
{
    to->origin[y * to->stride + x].texel = texel;
    to->origin[(y - 1) * to->stride + x].above = texel;
}

static void wrap_border(const grid *level)
{
    xr_texel_pair *below_first = level->origin - level->stride;
    xr_texel_pair *last = level->origin + (level->height - 1) * level->stride;
    for (int32_t x = 0; x < level->width; x++) {
        below_first[x].texel = last[x].texel;
        last[x].above = level->origin[x].texel;
    }
    for (xr_texel_pair *row = below_first; row <= last; row += level->stride) {
        row[-1] = row[level->width - 1];
        row[level->width] = row[0];
    }
}

/* (a + b + c + d + 1) >> 2, on two channels at a time. */
static void halve_even(const grid *from, const grid *to)
{
    const uint32_t alternate = 0x00FF00FF;
    for (int32_t y = 0; y < to->height; y++) {
        const xr_texel_pair *source = from->origin + 2 * y * from->stride;
        for (int32_t x = 0; x < to->width; x++, source += 2) {
            const uint32_t four[] = {source[0].texel, source[0].above, source[1].texel, source[1].above};
            uint32_t red_blue = 0x00010001;
            uint32_t green_alpha = 0x00010001;
            for (size_t i = 0; i < XR_COUNT(four); i++) {
                red_blue += four[i] & alternate;
                green_alpha += four[i] >> 8 & alternate;
            }
            put_texel(to, x, y, (red_blue >> 2 & alternate) | (green_alpha >> 2 & alternate) << 8);
        }
    }
}

/* Where the centre of texel i of `count` falls among `larger` texels, in 256ths. */
static uint32_t centre_among(int32_t i, int32_t count, int32_t larger)
{
    return (uint32_t)((int64_t)(2 * i + 1) * larger * 128 / count - 128);
}

/* Bilinear at each new centre, which for even sides is the same as halve_even. */
static void halve_any(const grid *from, const grid *to)
{
    for (int32_t y = 0; y < to->height; y++) {
        const uint32_t row = centre_among(y, to->height, from->height);
        const uint32_t b = row & 255;
        for (int32_t x = 0; x < to->width; x++) {
            const uint32_t column = centre_among(x, to->width, from->width);
            const uint32_t a = column & 255;
            const xr_texel_pair *source = from->origin + (row >> 8) * from->stride + (column >> 8);
            uint32_t texel = 0;
            for (int shift = 0; shift < 32; shift += 8) {
                const uint32_t left =
                    (source[0].texel >> shift & 255) * (256 - b) + (source[0].above >> shift & 255) * b;
                const uint32_t right =
                    (source[1].texel >> shift & 255) * (256 - b) + (source[1].above >> shift & 255) * b;
                texel |= (left * (256 - a) + right * a + 0x4000) >> 16 << shift;
            }
            put_texel(to, x, y, texel);
        }
    }
}

static uint32_t read_texel(const uint8_t *bytes, bool is_float)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && !is_float ? __builtin_bswap32(word) : word;
}

void xr_texture_put(xrast_texture *texture, int32_t layer, int32_t x, int32_t y, const void *texels,
                    int32_t count)
{
    const bool is_float = texture->desc.format == XRAST_TEXEL_FLOAT;
    const grid level = grid_of(texture, layer, 0);
    for (int32_t i = 0; i < count; i++) {
        put_texel(&level, x + i, level.height - 1 - y, read_texel((const uint8_t *)texels + 4 * i, is_float));
    }
}

void xr_texture_complete(xrast_texture *texture, int32_t layer)
{
    grid level = grid_of(texture, layer, 0);
    wrap_border(&level);
    for (int32_t next = 1; next < texture->level_count; next++) {
        const grid smaller = grid_of(texture, layer, next);
        ((level.width | level.height) & 1 ? halve_any : halve_even)(&level, &smaller);
        wrap_border(&smaller);
        level = smaller;
    }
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
    if ((uint32_t)desc->format > XRAST_TEXEL_FLOAT) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument", "%d is not a texel format",
                  (int)desc->format);
        return false;
    }
    return true;
}

xrast_texture *xrast_texture_create(const xrast_texture_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!check_desc(desc, diagnostics)) {
        return NULL;
    }
    xrast_texture shape = {.desc = *desc};
    shape.desc.texels = NULL;
    lay_out_levels(&shape);
    const size_t size = (size_t)shape.layer_stride * (size_t)desc->layers * sizeof(xr_texel_pair);
    xrast_texture *texture = xr_aligned_alloc(sizeof *texture + size);
    if (!texture) {
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    *texture = shape;
    texture->pairs = (const xr_texel_pair *)(texture + 1);
    if (!desc->texels) {
        memset(texture + 1, 0, size);
        return texture;
    }
    const size_t row_size = 4 * (size_t)desc->width;
    for (int32_t layer = 0; layer < desc->layers; layer++) {
        for (int32_t y = 0; y < desc->height; y++) {
            const size_t row = (size_t)layer * (size_t)desc->height + (size_t)y;
            xr_texture_put(texture, layer, 0, y, (const uint8_t *)desc->texels + row * row_size, desc->width);
        }
        xr_texture_complete(texture, layer);
    }
    return texture;
}

void xrast_texture_destroy(xrast_texture *texture)
{
    xr_aligned_free(texture);
}
