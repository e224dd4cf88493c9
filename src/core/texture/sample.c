#include "core/texture/sample.h"

#include <math.h>

#include "core/simd/functions.h"
#include "core/simd/scalar.h"

/* A cheap stand-in for the length of (x, y), as the GPU has it. */
static float rough_length(float x, float y)
{
    return xr_max(fabsf(x), fabsf(y)) + xr_min(fabsf(x), fabsf(y)) * (11.0F / 32);
}

float xr_texture_lod(const xrast_texture *texture, float du_dx, float dv_dx, float du_dy, float dv_dy)
{
    const xr_level *top = &texture->levels[0];
    const float across[] = {du_dx * top->width, dv_dx * top->height};
    const float down[] = {du_dy * top->width, dv_dy * top->height};
    const float straight = xr_max(rough_length(across[0], across[1]), rough_length(down[0], down[1]));
    const float diagonal = xr_max(rough_length(across[0] + down[0], across[1] + down[1]),
                                  rough_length(across[0] - down[0], across[1] - down[1]));
    const float footprint = xr_max(straight, diagonal * (11.0F / 16));
    return f_log2_unchecked(f_splat(xr_clamp(footprint, 0x1p-32F, 0x1p32F)))[0];
}

/* Brings a coordinate to between 0 and 1; clamping is left to the texel's position. */
static float wrap_coordinate(float u, xrast_wrap wrap)
{
    switch (wrap) {
    case XRAST_WRAP_REPEAT: return u - floorf(u);
    case XRAST_WRAP_MIRROR: return fabsf(u - 2 * rintf(u * 0.5F));
    default: return u;
    }
}

/* In 256ths of a texel from the centre of the first. A point sample is a bilinear one with no fraction. */
static int32_t texel_position(float u, float size, xrast_filter filter, xrast_wrap wrap)
{
    const float wrapped = wrap_coordinate(u, wrap);
    if (filter == XRAST_FILTER_POINT) {
        return (int32_t)xr_clamp(wrapped * size, 0, size - 1) * 256;
    }
    const float border = wrap == XRAST_WRAP_REPEAT ? 128 : 0;
    return (int32_t)rintf(xr_clamp(wrapped * (size * 256) - 128, -border, size * 256 - 256 + border));
}

/* Out of 65535. */
static uint32_t channel_value(const xrast_texture *texture, uint32_t texel, int channel)
{
    const uint32_t byte = texel >> 8 * channel & 255;
    return texture->desc.format == XRAST_TEXEL_SRGB8_A8 && channel < 3 ? xr_srgb_byte_to_linear[byte]
                                                                       : byte * 257;
}

static void sample_level(const xr_texture_binding *binding, float u, float v, int32_t level_number,
                         int32_t layer, float color[4])
{
    const xrast_texture *texture = binding->texture;
    const xr_level *level = &texture->levels[level_number];
    const xrast_sampler sampler = binding->sampler;
    const int32_t x = texel_position(u, level->width, sampler.filter, xr_wrap_u(sampler.wrap));
    const int32_t y = texel_position(v, level->height, sampler.filter, xr_wrap_v(sampler.wrap));
    const xr_texel_pair *pair =
        texture->pairs + layer * texture->layer_stride + level->origin + (y >> 8) * level->stride + (x >> 8);
    if (texture->desc.format == XRAST_TEXEL_FLOAT) {
        memcpy(color, (const float[]){xr_float_of(pair->texel), 0, 0, 1}, 4 * sizeof(float));
        return;
    }
    const uint32_t a = (uint32_t)x & 255;
    const uint32_t b = (uint32_t)y & 255;
    const uint32_t both = (a * b + 128) >> 8;
    for (int channel = 0; channel < 4; channel++) {
        const uint32_t sum = channel_value(texture, pair[0].texel, channel) * (256 - a - b + both) +
                             channel_value(texture, pair[1].texel, channel) * (a - both) +
                             channel_value(texture, pair[0].above, channel) * (b - both) +
                             channel_value(texture, pair[1].above, channel) * both;
        color[channel] = (float)((sum + 128) >> 8) / 65535;
    }
}

void xr_texture_sample(const xr_texture_binding *binding, float u, float v, float lod, float layer,
                       float color[4])
{
    const xrast_texture *texture = binding->texture;
    const int32_t last_level = texture->level_count - 1;
    const int32_t level_256ths = (int32_t)(xr_clamp(lod, 0, (float)last_level) * 256);
    const int32_t layer_number = (int32_t)rintf(xr_clamp(layer, 0, (float)(texture->desc.layers - 1)));
    if (binding->sampler.filter != XRAST_FILTER_TRILINEAR) {
        sample_level(binding, u, v, (level_256ths + 128) >> 8, layer_number, color);
        return;
    }
    float smaller[4];
    sample_level(binding, u, v, level_256ths >> 8, layer_number, color);
    sample_level(binding, u, v, xr_min_int((level_256ths >> 8) + 1, last_level), layer_number, smaller);
    for (int channel = 0; channel < 4; channel++) {
        color[channel] += (float)(level_256ths & 255) * (1.0F / 256) * (smaller[channel] - color[channel]);
    }
}
