#include "core/command.h"
#include "core/reference/fragment.h"
#include "core/simd/functions.h"

enum { ALPHA = 3 };

/* Bytes (where one is 255) or linear light (where it is 1). Floats hold sums of products of bytes exactly. */
typedef struct operands {
    float source[4], destination[4], one;
} operands;

static float factor_value(xrast_blend_factor factor, const operands *in, int channel)
{
    switch (factor) {
    case XRAST_FACTOR_ZERO: return 0;
    case XRAST_FACTOR_ONE: return in->one;
    case XRAST_FACTOR_SRC_COLOR: return in->source[channel];
    case XRAST_FACTOR_SRC_ALPHA: return in->source[ALPHA];
    case XRAST_FACTOR_DST_COLOR: return in->destination[channel];
    case XRAST_FACTOR_DST_ALPHA: return in->destination[ALPHA];
    case XRAST_FACTOR_ONE_MINUS_SRC_COLOR: return in->one - in->source[channel];
    case XRAST_FACTOR_ONE_MINUS_SRC_ALPHA: return in->one - in->source[ALPHA];
    case XRAST_FACTOR_ONE_MINUS_DST_COLOR: return in->one - in->destination[channel];
    case XRAST_FACTOR_ONE_MINUS_DST_ALPHA: return in->one - in->destination[ALPHA];
    default: return channel == ALPHA ? in->one : xr_min(in->source[ALPHA], in->one - in->destination[ALPHA]);
    }
}

/* Out of one * one. */
static float combine(const xrast_blend_equation *equation, const operands *in, int channel)
{
    const float source = in->source[channel] * factor_value(equation->source, in, channel);
    const float destination = in->destination[channel] * factor_value(equation->destination, in, channel);
    switch (equation->op) {
    case XRAST_BLEND_ADD: return source + destination;
    case XRAST_BLEND_SUB: return source - destination;
    case XRAST_BLEND_REV_SUB: return destination - source;
    case XRAST_BLEND_MIN: return xr_min(in->source[channel], in->destination[channel]) * in->one;
    default: return xr_max(in->source[channel], in->destination[channel]) * in->one;
    }
}

static operands as_bytes(const xrast_fragment_event *fragment)
{
    operands bytes = {.one = 255};
    for (int channel = 0; channel < 4; channel++) {
        bytes.source[channel] = xr_float_to_byte(fragment->shader_color[channel]);
        bytes.destination[channel] = fragment->before.color[channel];
    }
    return bytes;
}

static operands as_light(const xrast_fragment_event *fragment)
{
    operands light = {.one = 1};
    for (int channel = 0; channel < 4; channel++) {
        light.source[channel] = xr_clamp(fragment->shader_color[channel], 0, 1);
        light.destination[channel] = (float)xr_srgb_byte_to_linear[fragment->before.color[channel]] / 65535;
    }
    return light;
}

void xr_fragment_blend(const xrast_blend_state *state, xrast_fragment_event *fragment)
{
    const operands bytes = as_bytes(fragment);
    for (int channel = 0; channel < 4; channel++) {
        const xrast_blend_equation *equation = channel == ALPHA ? &state->alpha : &state->color;
        fragment->source[channel] = (uint8_t)bytes.source[channel];
        fragment->source_factor[channel] = (uint8_t)factor_value(equation->source, &bytes, channel);
        fragment->destination_factor[channel] = (uint8_t)factor_value(equation->destination, &bytes, channel);
        if (!(state->write_mask >> channel & 1)) {
            continue;
        }
        if (state->srgb && channel != ALPHA) {
            operands light = as_light(fragment);
            light.destination[ALPHA] = bytes.destination[ALPHA] / 255;
            fragment->after.color[channel] =
                (uint8_t)f_to_srgb_byte(f_splat(combine(equation, &light, channel)))[0];
        } else {
            const int32_t value = (int32_t)xr_clamp(combine(equation, &bytes, channel), 0, 255 * 255);
            fragment->after.color[channel] = (uint8_t)((value + 127) / 255);
        }
    }
}
