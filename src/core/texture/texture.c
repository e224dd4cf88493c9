/* Making a texture and filling its mip levels: the largest from the caller's texels, and each of the others
 * from the one above. A smaller texel is the mean of four, rounded as the samples of a pixel are when they
 * are resolved. */
#include "core/texture/texture.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/task.h"
#include "core/color.h"

#define GREY 0xFF808080U

/* One texel, and its border. */
static const xr_texel_pair grey_pairs[] = {{GREY, GREY}, {GREY, GREY}, {GREY, GREY},
                                           {GREY, GREY}, {GREY, GREY}, {GREY, GREY}};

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

/* Each level has half the sides of the one before, down to 1x1. The levels of a layer follow each other, each
 * with the border that texture.h describes: a column on either side, and a row below. */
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
        return XR_REFUSE(
            diagnostics, "bad-size",
            "a texture cannot be %dx%d with %d layers: the limits are 1 to %d a side, 1 to %d layers and "
            "%zu texels",
            desc->width, desc->height, desc->layers, XRAST_MAX_SIDE, XR_MAX_LAYERS, XRAST_MAX_TEXELS);
    }
    if ((uint32_t)desc->format > XRAST_TEXEL_RGBA16F) {
        return XR_REFUSE(diagnostics, "bad-argument", "%d is not a texel format", (int)desc->format);
    }
    return true;
}

static uint64_t size_of_pairs(const xrast_texture *texture)
{
    return (uint64_t)xr_second_word_offset(texture) * (uint64_t)xr_texel_words(texture) *
           sizeof(xr_texel_pair);
}

/* Gives the texture pairs of its own, which are not yet filled. The cache line before them counts their
 * users. */
static void *allocate_pairs(xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    const uint64_t size = size_of_pairs(texture);
    atomic_size_t *users = size < SIZE_MAX / 2 ? xr_aligned_alloc(XR_CACHE_LINE + (size_t)size) : NULL;
    if (!xr_allocated(users, diagnostics)) {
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
    if (!desc->texels) {
        memset(pairs, 0, (size_t)size_of_pairs(&shape));
    }
    const size_t layer_size = 4 * (size_t)xr_texel_words(&shape) * (size_t)desc->width * (size_t)desc->height;
    for (int32_t layer = 0; layer < shape.desc.layers && desc->texels; layer++) {
        xr_texture_put(&shape, layer, 0, (xrast_rect){0, 0, desc->width, desc->height},
                       (const uint8_t *)desc->texels + (size_t)layer * layer_size);
        xr_texture_complete(&shape, layer);
    }
    xrast_texture *texture = xrast_texture_clone(&shape, diagnostics);
    release_pairs(&shape);
    return texture;
}

xrast_texture *xrast_texture_clone(const xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    xrast_texture *clone = xr_require(texture, "texture", diagnostics)
                               ? xr_allocated(xr_malloc(sizeof *clone), diagnostics)
                               : NULL;
    if (clone) {
        *clone = *texture;
        if (clone->users) { /* The grey texture has no count. */
            atomic_fetch_add(clone->users, 1);
        }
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

/* Filling the levels. */

/* One level of one layer, for writing. A texel of halves has a grid for each of its two words. */
typedef struct grid {
    xr_texel_pair *origin;
    int32_t width, height;
    ptrdiff_t stride;
} grid;

static grid grid_of(xrast_texture *texture, int32_t layer, int32_t word, int32_t level)
{
    const xr_level *shape = &texture->levels[level];
    const ptrdiff_t start = (ptrdiff_t)(layer + word * texture->desc.layers) * texture->layer_stride;
    return (grid){(xr_texel_pair *)texture->pairs + start + shape->origin, (int32_t)shape->width,
                  (int32_t)shape->height, shape->stride};
}

/* A texel is in two pairs: its own, and the one below it. */
static void put_texel(const grid *to, int32_t x, int32_t y, uint32_t texel)
{
    to->origin[y * to->stride + x].texel = texel;
    to->origin[(y - 1) * to->stride + x].above = texel;
}

/* Fills in what lies beyond the edges, from the opposite side. */
static void wrap_border(grid level)
{
    xr_texel_pair *below_first = level.origin - level.stride;
    xr_texel_pair *last = level.origin + (level.height - 1) * level.stride;
    for (int32_t x = 0; x < level.width; x++) {
        below_first[x].texel = last[x].texel;
        last[x].above = level.origin[x].texel;
    }
    for (xr_texel_pair *row = below_first; row <= last; row += level.stride) {
        row[-1] = row[level.width - 1];
        row[level.width] = row[0];
    }
}

/* The four weights of a mean add up to this. */
enum { WHOLE = 1 << 16 };

/* As xr_resolve_bytes, but with weights. */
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

/* A texel with no weight is left out, since it may be infinite. */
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

/* The same for plain bytes and even sides, on all four channels at once in lanes of 16 bits. There mix_byte
 * comes to (sum + 1) >> 2, except for the sums 62, 126 and so on up to 446, which round up. So 2 is added to
 * each sum, and 1 is taken back unless it is then a multiple of 64 below 512, which the mask 0x23F tests. */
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

/* Four of the caller's bytes, two halves or a float, as a word with red lowest. */
static uint32_t read_word(const uint8_t *bytes, xrast_texel_format format)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ || format == XRAST_TEXEL_FLOAT) {
        return word;
    }
    return format == XRAST_TEXEL_RGBA16F ? word << 16 | word >> 16 : __builtin_bswap32(word);
}

void xr_texture_put(xrast_texture *texture, int32_t layer, int32_t level, xrast_rect area, const void *texels)
{
    const xrast_texel_format format = texture->desc.format;
    const int32_t words = xr_texel_words(texture);
    for (int32_t word = 0; word < words; word++) {
        const grid to = grid_of(texture, layer, word, level);
        for (int32_t y = 0; y < area.height; y++) {
            const uint8_t *row = (const uint8_t *)texels + 4 * ((ptrdiff_t)words * area.width * y + word);
            for (int32_t x = 0; x < area.width; x++) {
                put_texel(&to, area.x + x, to.height - 1 - (area.y + y),
                          read_word(row + 4 * words * x, format));
            }
        }
    }
}

void xr_texture_put_level(xrast_texture *texture, int32_t layer, int32_t level, const void *texels)
{
    const grid whole = grid_of(texture, layer, 0, level);
    xr_texture_put(texture, layer, level, (xrast_rect){0, 0, whole.width, whole.height}, texels);
    for (int32_t word = 0; word < xr_texel_words(texture); word++) {
        wrap_border(grid_of(texture, layer, word, level));
    }
}

void xr_texture_complete(xrast_texture *texture, int32_t layer)
{
    const xr_float_mode callers = xr_float_mode_enter();
    for (int32_t word = 0; word < xr_texel_words(texture); word++) {
        wrap_border(grid_of(texture, layer, word, 0));
        for (int32_t level = 1; level < texture->level_count; level++) {
            const grid from = grid_of(texture, layer, word, level - 1),
                       to = grid_of(texture, layer, word, level);
            if (texture->desc.format == XRAST_TEXEL_RGBA8 && from.width % 2 == 0 && from.height % 2 == 0) {
                halve_even_bytes(&from, &to);
            } else {
                halve(texture->desc.format, &from, &to);
            }
            wrap_border(to);
        }
    }
    xr_float_mode_leave(&callers);
}
