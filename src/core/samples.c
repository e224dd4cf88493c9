/* Reading and writing the samples of a target one at a time, and the resolve, which makes a pixel of them. */
#include "core/target.h"

enum { ALPHA = 3 };

static uint8_t to_byte(float value, bool as_srgb, int channel)
{
    if (as_srgb) {
        return channel == ALPHA ? xr_srgb_encode_alpha(value) : xr_srgb_encode(value);
    }
    return xr_float_to_byte(value);
}

/* Also sets the byte that the picture shows for it. */
static void set_half(const xrast_target_desc *format, xrast_pixel *pixel, int channel, uint16_t half)
{
    pixel->half[channel] = half;
    pixel->color[channel] = to_byte(xrast_half_to_float(half), format->shows_srgb, channel);
}

void xr_encode_color(const xrast_target_desc *format, const float color[4], xrast_pixel *pixel)
{
    for (int channel = 0; channel < 4 && format->color != XRAST_COLOR_NONE; channel++) {
        if (format->color == XRAST_COLOR_RGBA16F) {
            set_half(format, pixel, channel, xr_half_toward_zero(color[channel]));
        } else {
            pixel->color[channel] = to_byte(color[channel], format->color == XRAST_COLOR_SRGB8_A8, channel);
        }
    }
}

float xr_channel_value(xrast_color_format format, const xrast_pixel *pixel, int channel)
{
    const uint8_t byte = pixel->color[channel];
    if (format == XRAST_COLOR_SRGB8_A8) {
        return channel == ALPHA ? xr_srgb_decode_alpha(byte) : xr_srgb_decode(byte);
    }
    return format == XRAST_COLOR_RGBA16F ? xrast_half_to_float(pixel->half[channel]) : (float)byte / 255;
}

/* A byte or a half, from the planes. */
static uint32_t channel_at(const xrast_target *target, size_t word, int channel)
{
    return target->colors[1] ? target->colors[channel / 2][word] >> 16 * (channel % 2) & UINT16_MAX
                             : target->colors[0][word] >> 8 * channel & UINT8_MAX;
}

static void set_channel(const xrast_target *target, xrast_pixel *pixel, int channel, uint32_t value)
{
    if (target->colors[1]) {
        set_half(&target->desc, pixel, channel, (uint16_t)value);
    } else {
        pixel->color[channel] = (uint8_t)value;
    }
}

void xr_load_sample(const xrast_target *target, int32_t x, int32_t y, uint32_t sample, xrast_pixel *value)
{
    const xr_address at = xr_address_of(target, x, y);
    const size_t word = at.word + (size_t)sample * XR_TILE_PIXELS;
    *value = (xrast_pixel){.depth = target->depth[word] & xr_depth_bits(target),
                           .stencil = (uint8_t)(target->stencil[word] >> XR_STENCIL_SHIFT)};
    if (target->colors[0]) {
        for (int channel = 0; channel < 4; channel++) {
            set_channel(target, value, channel,
                        channel_at(target, target->is_split[at.stamp] ? word : at.word, channel));
        }
    } else if (target->picture) {
        memcpy(value->color, xr_color_at(target, x, y), sizeof value->color);
    }
}

void xr_split_stamp(xrast_target *target, xr_address at)
{
    for (size_t i = 0; i < 2 && target->colors[i]; i++) {
        uint32_t *first = target->colors[i] + at.word / XR_STAMP_PIXELS * XR_STAMP_PIXELS;
        for (size_t sample = 1; sample < target->desc.samples; sample++) {
            memcpy(first + sample * XR_TILE_PIXELS, first, XR_STAMP_PIXELS * sizeof *first);
        }
    }
    target->is_split[at.stamp] = true;
}

/* Depth and stencil may share a word, so each is stored without touching the other's bits. */
void xr_store_sample(xrast_target *target, int32_t x, int32_t y, uint32_t sample, uint32_t buffers,
                     const xrast_pixel *value)
{
    const xr_address at = xr_address_of(target, x, y);
    const size_t word = at.word + (size_t)sample * XR_TILE_PIXELS;
    if (buffers & XRAST_BUFFER_DEPTH) {
        target->depth[word] = (target->depth[word] & ~xr_depth_bits(target)) | value->depth;
    }
    if (buffers & XRAST_BUFFER_STENCIL) {
        const uint32_t below = target->stencil[word] & XRAST_DEPTH_MAX;
        target->stencil[word] = (uint32_t)value->stencil << XR_STENCIL_SHIFT | below;
    }
    if (buffers & XRAST_BUFFER_COLOR && target->colors[0]) {
        if (!target->is_split[at.stamp]) {
            xr_split_stamp(target, at);
        }
        for (size_t i = 0; i < 2 && target->colors[i]; i++) {
            target->colors[i][word] = xr_color_word(target->desc.color, value, i);
        }
    } else if (buffers & XRAST_BUFFER_COLOR && target->picture) {
        memcpy(xr_color_at(target, x, y), value->color, sizeof value->color);
    }
}

/* The resolve, for one channel: the mean of its samples. So a triangle that covers half of a pixel's samples
 * gives it half of its colour, which is what smooths an edge. The mean must be of light, so sRGB bytes are
 * decoded first. Samples that all agree are their own mean. */
static uint32_t mean_of_channel(const xrast_target *target, size_t word, int channel)
{
    const uint32_t count = target->desc.samples;
    const bool is_half = target->desc.color == XRAST_COLOR_RGBA16F;
    const bool is_srgb = target->desc.color == XRAST_COLOR_SRGB8_A8;
    const uint32_t first = channel_at(target, word, channel);
    uint32_t agreeing = 1;
    while (agreeing < count &&
           channel_at(target, word + (size_t)agreeing * XR_TILE_PIXELS, channel) == first) {
        agreeing++;
    }
    if (agreeing == count) {
        return first;
    }
    double sum = 0;
    for (size_t sample = 0; sample < count; sample++) {
        const uint32_t value = channel_at(target, word + sample * XR_TILE_PIXELS, channel);
        sum += is_half                       ? xrast_half_to_float((uint16_t)value)
               : is_srgb && channel != ALPHA ? xr_srgb_decode((uint8_t)value)
                                             : (float)value;
    }
    return is_half            ? xr_resolve_halves(sum, count)
           : !is_srgb         ? xr_resolve_bytes((uint32_t)sum, count)
           : channel == ALPHA ? xr_resolve_srgb_alpha((uint32_t)sum, count)
                              : xr_srgb_encode((float)(sum / count));
}

void xr_mean_color(const xrast_target *target, xr_address at, xrast_pixel *pixel)
{
    for (int channel = 0; channel < 4; channel++) {
        set_channel(target, pixel, channel,
                    target->is_split[at.stamp] ? mean_of_channel(target, at.word, channel)
                                               : channel_at(target, at.word, channel));
    }
}

/* The picture has the resolved bytes already. The resolved halves are not stored, and are worked out here. */
void xr_load_pixel(const xrast_target *target, int32_t x, int32_t y, xrast_pixel *pixel)
{
    xr_load_sample(target, x, y, xrast_shown_sample(target->desc.samples), pixel);
    if (target->desc.samples > 1 && target->picture) {
        if (target->colors[1]) {
            xr_mean_color(target, xr_address_of(target, x, y), pixel);
        }
        memcpy(pixel->color, xr_color_at(target, x, y), sizeof pixel->color);
    }
}

void xr_resolve_pixel(xrast_target *target, int32_t x, int32_t y)
{
    if (target->colors[0]) {
        xrast_pixel mean;
        xr_mean_color(target, xr_address_of(target, x, y), &mean);
        memcpy(xr_color_at(target, x, y), mean.color, sizeof mean.color);
    }
}
