/* Sampling as the textbook has it: choose a mip level from how fast the coordinates change, then take a
 * weighted mean of the four nearest texels of that level, or of the eight in the two levels around it.
 * Weights are whole 256ths, and are rounded as one GPU rounds them; docs/arithmetic.md states the rules. */
#include <math.h>

#include "core/color.h"
#include "core/simd/functions.h"
#include "core/texture/texture.h"

/* Keeps 10 significant bits, toward zero. */
static float top_10_bits(float x)
{
    return xr_float_of(xr_bits_of(x) & ~0x3FFFU);
}

/* About 11/32 of |x|: its 10 significant bits are multiplied by 11/8, rounded, and quartered. The last factor
 * is the power of two in x. */
static float minor_part(float x)
{
    const uint32_t significand = 512 + (xr_bits_of(x) >> 14 & 511);
    return (float)((11 * significand + 4) >> 3) * 0x1p-11F * xr_float_of(xr_bits_of(x) & 0x7F800000U);
}

/* A cheap stand-in for the length of (x, y): the longer side and 11/32 of the shorter. */
static float rough_length(float x, float y)
{
    return top_10_bits(xr_max(fabsf(x), fabsf(y))) + minor_part(xr_min(fabsf(x), fabsf(y)));
}

/* The same times 11/16, which is about 1 / sqrt(2), for a diagonal of the pixel. */
static float rough_diagonal(float x, float y)
{
    return rough_length(2 * minor_part(x), 2 * minor_part(y));
}

/* log2, in steps of 1/256. The exponent is the whole part, and the top nine bits give the fraction: 0 for a
 * power of two, and otherwise the logarithm of the middle of the range that they stand for. */
static float stepped_log2(float size)
{
    const uint32_t bits = xr_bits_of(size);
    const uint32_t m = 256 + (bits >> 15 & 255);
    const float fraction = f_log2_unchecked(f_splat(((float)m + 0.5F) / 256))[0];
    const int32_t steps = m == 256 ? 0 : xr_min_int(255, (int32_t)(256 * fraction + 0.47F));
    return (float)(256 * ((int32_t)(bits >> 23) - 127) + steps) / 256;
}

/* A pixel covers a parallelogram of the texture. Its span is the longest of its two sides and its two
 * diagonals. */
float xr_texel_span(float du_dx, float dv_dx, float du_dy, float dv_dy)
{
    const float across[] = {top_10_bits(du_dx), top_10_bits(dv_dx)},
                down[] = {top_10_bits(du_dy), top_10_bits(dv_dy)};
    const float straight = xr_max(rough_length(across[0], across[1]), rough_length(down[0], down[1]));
    const float diagonal = xr_max(rough_diagonal(across[0] + down[0], across[1] + down[1]),
                                  rough_diagonal(across[0] - down[0], across[1] - down[1]));
    return xr_clamp(xr_max(straight, diagonal), 0x1p-32F, 0x1p32F);
}

/* Each level halves the texture, so the level is log2 of how many texels a pixel spans. */
float xr_texture_lod(const xrast_texture *texture, float du_dx, float dv_dx, float du_dy, float dv_dy)
{
    const xr_level *top = &texture->levels[0];
    return stepped_log2(
        xr_texel_span(du_dx * top->width, dv_dx * top->height, du_dy * top->width, dv_dy * top->height));
}

/* Brings a coordinate to between 0 and 1; clamping is left to the texel's position. */
static float wrap_coordinate(float u, xrast_wrap wrap)
{
    return wrap == XRAST_WRAP_REPEAT   ? u - floorf(u)
           : wrap == XRAST_WRAP_MIRROR ? fabsf(u - 2 * rintf(u * 0.5F))
                                       : u;
}

/* In 256ths of a texel from the centre of the first, so u * size less half a texel. A point sample is a
 * bilinear one with no fraction. Only a repeating texture is sampled beyond its outer centres, where the
 * border holds the opposite side. */
static int32_t texel_position(float u, float size, xrast_filter filter, xrast_wrap wrap)
{
    const float wrapped = wrap_coordinate(u, wrap);
    if (filter == XRAST_FILTER_POINT) {
        return (int32_t)xr_clamp(wrapped * size, 0, size - 1) * 256;
    }
    const float border = wrap == XRAST_WRAP_REPEAT ? 128 : 0;
    return (int32_t)rintf(xr_clamp(wrapped * (size * 256) - 128, -border, size * 256 - 256 + border));
}

/* The four texels around a point of one level: the first, and those above, beside and across. */
typedef struct neighbours {
    const xr_texel_pair *pairs;
    uint32_t weights[4];
} neighbours;

/* For the fractions a across and b up, the weights are (1 - a)(1 - b), (1 - a)b, a(1 - b) and ab. They add up
 * to exactly the level's share of 256. */
static neighbours find_neighbours(const xr_texture_binding *binding, float u, float v, int32_t layer,
                                  int32_t level_number, uint32_t share)
{
    const xrast_texture *texture = binding->texture;
    const xrast_sampler sampler = binding->sampler;
    const xr_level *level = &texture->levels[xr_min_int(level_number, texture->level_count - 1)];
    const int32_t x = texel_position(u, level->width, sampler.filter, xr_wrap_u(sampler.wrap));
    const int32_t y = texel_position(v, level->height, sampler.filter, xr_wrap_v(sampler.wrap));
    const uint32_t a = (uint32_t)x & 255;
    const uint32_t b = (uint32_t)y & 255;
    const uint32_t right = (a * share + 128) >> 8;
    const uint32_t right_above = (right * b + 128) >> 8;
    const uint32_t left_above = ((share - right) * b + 127) >> 8;
    return (neighbours){texture->pairs + layer * texture->layer_stride + level->origin +
                            (y >> 8) * level->stride + (x >> 8),
                        {share - right - left_above, left_above, right - right_above, right_above}};
}

static uint32_t word_at(const xr_texel_pair *pairs, int corner)
{
    return corner % 2 ? pairs[corner / 2].above : pairs[corner / 2].texel;
}

/* Bytes are filtered as whole numbers. The sum is out of 255 * 256, and is rounded to 16 bits, out of
 * 65535. */
static float filter_bytes(const neighbours levels[2], int channel)
{
    uint32_t sum = 0;
    for (int i = 0; i < 8; i++) {
        sum += (word_at(levels[i / 4].pairs, i % 4) >> 8 * channel & 255) * levels[i / 4].weights[i % 4];
    }
    return (float)((sum * 257 + 128) >> 8) / 65535;
}

static float decode(const xrast_texture *texture, const xr_texel_pair *pairs, int corner, int channel)
{
    if (texture->desc.format == XRAST_TEXEL_SRGB8_A8) {
        return xr_srgb_decode((uint8_t)(word_at(pairs, corner) >> 8 * channel));
    }
    const uint32_t word = word_at(pairs + (channel < 2 ? 0 : xr_second_word_offset(texture)), corner);
    return xrast_half_to_float((uint16_t)(word >> 16 * (channel % 2)));
}

/* For sRGB colours and halves. A texel with no weight is left out, since it may be infinite. */
static float filter_floats(const xrast_texture *texture, const neighbours levels[2], int channel)
{
    float sum = 0;
    for (int i = 0; i < 8; i++) {
        const int level = i / 4, corner = i % 4;
        const float weight = (float)levels[level].weights[corner] / 256;
        sum += weight == 0 ? 0 : weight * decode(texture, levels[level].pairs, corner, channel);
    }
    return sum;
}

static float filter_channel(const xrast_texture *texture, const neighbours levels[2], int channel)
{
    const xrast_texel_format format = texture->desc.format;
    if (format == XRAST_TEXEL_FLOAT) {
        return channel == 0 ? xr_float_of(levels[0].pairs->texel) : (float)(channel == 3);
    }
    const bool are_bytes = format == XRAST_TEXEL_RGBA8 || (format == XRAST_TEXEL_SRGB8_A8 && channel == 3);
    return are_bytes ? filter_bytes(levels, channel) : filter_floats(texture, levels, channel);
}

void xr_texture_sample(const xr_texture_binding *binding, float u, float v, float lod, float layer,
                       float color[4])
{
    const xrast_texture *texture = binding->texture;
    const int32_t layer_number = (int32_t)rintf(xr_clamp(layer, 0, (float)(texture->desc.layers - 1)));
    const int32_t exact = (int32_t)(xr_clamp(lod, 0, (float)(texture->level_count - 1)) * 256);
    /* The other filters take the nearest level, which leaves no share for the next. */
    const int32_t level = binding->sampler.filter == XRAST_FILTER_TRILINEAR ? exact : (exact + 128) & ~255;
    const uint32_t share = (uint32_t)level & 255;
    const neighbours levels[] = {find_neighbours(binding, u, v, layer_number, level >> 8, 256 - share),
                                 find_neighbours(binding, u, v, layer_number, (level >> 8) + 1, share)};
    for (int channel = 0; channel < 4; channel++) {
        color[channel] = filter_channel(texture, levels, channel);
    }
}
