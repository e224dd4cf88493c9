/* Filling a texture's levels: the largest from the caller's texels, and each of the others from the one
 * above. A smaller texel is the mean of four, rounded as the samples of a pixel are when they are resolved.
 */
#include <string.h>

#include "core/color.h"
#include "core/texture/texture.h"

/* The four weights of a mean add up to this. */
enum { WHOLE = 1 << 16 };

/* One level of one layer, for writing. */
typedef struct grid {
    xr_texel_pair *origin;
    int32_t width, height;
    ptrdiff_t stride;
} grid;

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

static uint32_t mix_byte(const uint32_t words[4], const uint32_t weights[4], int shift)
{
    uint64_t sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += (uint64_t)(words[i] >> shift & 255) * weights[i];
    }
    return xr_float_to_byte((float)((sum * 257 + WHOLE / 2) >> 16) / 65535);
}

/* Light is averaged, not the bytes that stand for it. */
static uint32_t mix_srgb_byte(const uint32_t words[4], const uint32_t weights[4], int shift)
{
    uint32_t sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += xr_srgb_decoded[words[i] >> shift & 255] * weights[i];
    }
    return xr_srgb_encode((float)(sum >> 16) / XR_SRGB_STEPS);
}

static uint32_t mix_half(const uint32_t words[4], const uint32_t weights[4], int shift)
{
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += weights[i] ? (double)xrast_half_to_float((uint16_t)(words[i] >> shift)) * weights[i] : 0;
    }
    return xr_resolve_halves(sum / WHOLE, 1);
}

static uint32_t mix_words(xrast_texel_format format, const uint32_t words[4], const uint32_t weights[4])
{
    if (format == XRAST_TEXEL_RGBA16F) {
        return mix_half(words, weights, 0) | mix_half(words, weights, 16) << 16;
    }
    uint32_t word = mix_byte(words, weights, 24) << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        word |= (format == XRAST_TEXEL_SRGB8_A8 ? mix_srgb_byte : mix_byte)(words, weights, shift) << shift;
    }
    return word;
}

/* Where the centre of texel i of `count` falls among `larger` texels, in 256ths. */
static uint32_t centre_among(int32_t i, int32_t count, int32_t larger)
{
    return (uint32_t)((int64_t)(2 * i + 1) * larger * 128 / count - 128);
}

/* Bilinear at each new centre, which for even sides weighs four texels equally. */
static void halve(xrast_texel_format format, const grid *from, const grid *to)
{
    for (int32_t y = 0; y < to->height; y++) {
        const uint32_t row = centre_among(y, to->height, from->height);
        const uint32_t b = row & 255;
        for (int32_t x = 0; x < to->width; x++) {
            const uint32_t column =
                from->width % 2 ? centre_among(x, to->width, from->width) : 512U * (uint32_t)x + 128;
            const uint32_t a = column & 255;
            const xr_texel_pair *source = from->origin + (ptrdiff_t)(row >> 8) * from->stride + (column >> 8);
            const uint32_t words[] = {source[0].texel, source[0].above, source[1].texel, source[1].above};
            const uint32_t weights[] = {(256 - a) * (256 - b), (256 - a) * b, a * (256 - b), a * b};
            put_texel(to, x, y, mix_words(format, words, weights));
        }
    }
}

/* The same for plain bytes and even sides, on all four channels at once in lanes of 16 bits. There the mean
 * is (sum + 1) >> 2, except for the sums 62, 126 and so on up to 446, which round up. */
static void halve_even_bytes(const grid *from, const grid *to)
{
    const uint64_t ones = 0x0001000100010001;
    for (int32_t y = 0; y < to->height; y++) {
        const xr_texel_pair *source = from->origin + 2 * y * from->stride;
        for (int32_t x = 0; x < to->width; x++, source += 2) {
            uint64_t columns[2];
            memcpy(columns, source, sizeof columns);
            const uint64_t red_blue = (columns[0] & 255 * ones) + (columns[1] & 255 * ones);
            const uint64_t green_alpha = (columns[0] >> 8 & 255 * ones) + (columns[1] >> 8 & 255 * ones);
            const uint64_t sums = (uint32_t)(red_blue + (red_blue >> 32)) +
                                  ((green_alpha + (green_alpha >> 32)) << 32) + 2 * ones;
            const uint64_t rounds_down = ((sums & 0x23F * ones) + 0x3FF * ones) >> 10 & ones;
            const uint64_t means = (sums - rounds_down) >> 2 & 255 * ones;
            put_texel(to, x, y, (uint32_t)(means | means >> 24));
        }
    }
}

static uint32_t read_word(const uint8_t *bytes, xrast_texel_format format)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ || format == XRAST_TEXEL_FLOAT) {
        return word;
    }
    return format == XRAST_TEXEL_RGBA16F ? word << 16 | word >> 16 : __builtin_bswap32(word);
}

static void put_row(xrast_texture *texture, int32_t layer, int32_t level_index, int32_t x, int32_t y,
                    const void *texels, int32_t count)
{
    const xrast_texel_format format = texture->desc.format;
    const int32_t words = xr_texel_words(texture);
    for (int32_t word = 0; word < words; word++) {
        const grid level = grid_of(texture, layer + word * texture->desc.layers, level_index);
        const uint8_t *bytes = (const uint8_t *)texels + 4 * word;
        for (int32_t i = 0; i < count; i++) {
            put_texel(&level, x + i, level.height - 1 - y, read_word(bytes + 4 * words * i, format));
        }
    }
}

void xr_texture_put(xrast_texture *texture, int32_t layer, int32_t x, int32_t y, const void *texels,
                    int32_t count)
{
    put_row(texture, layer, 0, x, y, texels, count);
}

void xr_texture_put_level(xrast_texture *texture, int32_t layer, int32_t level, const void *texels)
{
    const int32_t words = xr_texel_words(texture);
    const grid shape = grid_of(texture, layer, level);
    for (int32_t y = 0; y < shape.height; y++) {
        put_row(texture, layer, level, 0, y, (const uint8_t *)texels + (ptrdiff_t)4 * words * shape.width * y,
                shape.width);
    }
    for (int32_t word = 0; word < words; word++) {
        const grid filled = grid_of(texture, layer + word * texture->desc.layers, level);
        wrap_border(&filled);
    }
}

static void complete_words(xrast_texture *texture, int32_t layer)
{
    grid level = grid_of(texture, layer, 0);
    wrap_border(&level);
    for (int32_t next = 1; next < texture->level_count; next++) {
        const grid smaller = grid_of(texture, layer, next);
        if (texture->desc.format == XRAST_TEXEL_RGBA8 && level.width % 2 == 0 && level.height % 2 == 0) {
            halve_even_bytes(&level, &smaller);
        } else {
            halve(texture->desc.format, &level, &smaller);
        }
        wrap_border(&smaller);
        level = smaller;
    }
}

void xr_texture_complete(xrast_texture *texture, int32_t layer)
{
    for (int32_t word = 0; word < xr_texel_words(texture); word++) {
        complete_words(texture, layer + word * texture->desc.layers);
    }
}

void xr_texture_fill(xrast_texture *texture, int32_t layer, xrast_rect area, const void *texels)
{
    const size_t row_size = 4 * (size_t)xr_texel_words(texture) * (size_t)area.width;
    for (int32_t y = 0; y < area.height; y++) {
        xr_texture_put(texture, layer, area.x, area.y + y, (const uint8_t *)texels + (size_t)y * row_size,
                       area.width);
    }
    xr_texture_complete(texture, layer);
}
