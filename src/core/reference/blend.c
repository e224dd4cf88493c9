/* Blending joins the shader's colour, the source, to the stored one, the destination. For each channel,
 *
 *     result = source * source_factor  OP  destination * destination_factor
 *
 * SrcAlpha and OneMinusSrcAlpha, added, lay one colour over another like tinted glass. One and One add light.
 * Colour and alpha each have their own factors and operation.
 *
 * The source is first rounded as if it were stored. A plain target then blends bytes, and the others blend
 * half floats: sRGB bytes are not in proportion to light, so they are decoded first and encoded after. */
#include "core/reference/reference.h"

enum { ALPHA = 3 };

/* The numbers to blend. On a plain target they are bytes, so 255 stands for one, and on the others they are
 * halves. A float holds either exactly, and their products too. */
typedef struct operands {
    float source[4], destination[4], constant[4];
    bool are_bytes;
} operands;

/* A factor is stored as a colour is, so for halves the difference is rounded. */
static float one_minus(const operands *in, float value)
{
    return in->are_bytes ? 255 - value : xrast_half_to_float(xr_half_nearest(1 - value));
}

/* A Color factor is the same channel of that operand, and an Alpha factor is its alpha, whatever the channel.
 * SrcAlphaSaturate is the source's alpha, but no more than the destination still lacks of being opaque. */
static float factor_value(xrast_blend_factor factor, const operands *in, int channel)
{
    const float one = in->are_bytes ? 255 : 1;
    switch (factor) {
    case XRAST_FACTOR_ZERO: return 0;
    case XRAST_FACTOR_ONE: return one;
    case XRAST_FACTOR_SRC_COLOR: return in->source[channel];
    case XRAST_FACTOR_SRC_ALPHA: return in->source[ALPHA];
    case XRAST_FACTOR_DST_COLOR: return in->destination[channel];
    case XRAST_FACTOR_DST_ALPHA: return in->destination[ALPHA];
    case XRAST_FACTOR_CONSTANT_COLOR: return in->constant[channel];
    case XRAST_FACTOR_CONSTANT_ALPHA: return in->constant[ALPHA];
    case XRAST_FACTOR_ONE_MINUS_SRC_COLOR: return one_minus(in, in->source[channel]);
    case XRAST_FACTOR_ONE_MINUS_SRC_ALPHA: return one_minus(in, in->source[ALPHA]);
    case XRAST_FACTOR_ONE_MINUS_DST_COLOR: return one_minus(in, in->destination[channel]);
    case XRAST_FACTOR_ONE_MINUS_DST_ALPHA: return one_minus(in, in->destination[ALPHA]);
    case XRAST_FACTOR_ONE_MINUS_CONSTANT_COLOR: return one_minus(in, in->constant[channel]);
    case XRAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA: return one_minus(in, in->constant[ALPHA]);
    case XRAST_FACTOR_SRC_ALPHA_SATURATE:
        return channel == ALPHA ? one : xr_min(in->source[ALPHA], one_minus(in, in->destination[ALPHA]));
    }
    return 0;
}

/* a * b + c * d, with one rounding. A product of two bytes is 255 times too large, so the sum is divided by
 * that, to the nearest byte from 0 to 255. */
static float sum_of_products(const operands *in, float a, float b, float c, float d)
{
    if (in->are_bytes) {
        const int32_t byte = ((int32_t)xr_clamp(a * b + c * d, 0, 255 * 255) + 127) / 255;
        return (float)byte;
    }
    return xrast_half_to_float(xr_half_sum_of_products(a, b, c, d));
}

/* The operation in the formula at the top. Min and Max ignore the factors, and of a NaN and a number they
 * give the number. */
static float combine(const xrast_blend_equation *equation, const operands *in, int channel,
                     float source_factor, float destination_factor)
{
    const float source = in->source[channel], destination = in->destination[channel];
    switch (equation->op) {
    case XRAST_BLEND_ADD: return sum_of_products(in, source, source_factor, destination, destination_factor);
    case XRAST_BLEND_SUB: return sum_of_products(in, source, source_factor, -destination, destination_factor);
    case XRAST_BLEND_REV_SUB:
        return sum_of_products(in, -source, source_factor, destination, destination_factor);
    case XRAST_BLEND_MIN: return destination == destination ? xr_min(source, destination) : source;
    case XRAST_BLEND_MAX: return destination == destination ? xr_max(source, destination) : source;
    }
    return source;
}

static operands find_operands(const xr_draw *draw, const xrast_pixel *source, const xrast_pixel *destination)
{
    const xrast_color_format format = draw->format.color;
    operands in = {.are_bytes = format == XRAST_COLOR_RGBA8};
    for (int channel = 0; channel < 4; channel++) {
        in.source[channel] =
            in.are_bytes ? (float)source->color[channel] : xr_channel_value(format, source, channel);
        in.destination[channel] = in.are_bytes ? (float)destination->color[channel]
                                               : xr_channel_value(format, destination, channel);
        in.constant[channel] = draw->state.blend.constant[channel];
    }
    return in;
}

/* Tells the observer what went in. */
static void note_operands(const operands *in, int channel, float source_factor, float destination_factor,
                          xrast_fragment_event *sample)
{
    const float one = in->are_bytes ? 255 : 1;
    sample->blend.source[channel] = in->source[channel] / one;
    sample->blend.destination[channel] = in->destination[channel] / one;
    sample->blend.source_factor[channel] = source_factor / one;
    sample->blend.destination_factor[channel] = destination_factor / one;
    sample->source_factor[channel] = in->are_bytes ? (uint8_t)source_factor : xr_float_to_byte(source_factor);
    sample->destination_factor[channel] =
        in->are_bytes ? (uint8_t)destination_factor : xr_float_to_byte(destination_factor);
}

/* One, Zero and Add is blending turned off: the source is stored as it is, with no second rounding. */
void xr_blend_sample(const xr_draw *draw, xrast_fragment_event *sample)
{
    const xrast_blend_state *state = &draw->state.blend;
    xrast_pixel source = {0}, result = {0};
    xr_encode_color(&draw->format, sample->shader_color, &source);
    memcpy(sample->source, source.color, sizeof sample->source);

    const operands in = find_operands(draw, &source, &sample->before);
    float blended[4];
    for (int channel = 0; channel < 4; channel++) {
        const xrast_blend_equation *equation = channel == ALPHA ? &state->alpha : &state->color;
        const float source_factor = factor_value(equation->source, &in, channel);
        const float destination_factor = factor_value(equation->destination, &in, channel);
        blended[channel] = xr_replaces(equation)
                               ? in.source[channel]
                               : combine(equation, &in, channel, source_factor, destination_factor);
        result.color[channel] = in.are_bytes ? (uint8_t)blended[channel] : 0;
        note_operands(&in, channel, source_factor, destination_factor, sample);
    }
    if (!in.are_bytes) {
        xr_encode_color(&draw->format, blended, &result);
    }

    /* The write mask comes last: the channels that it leaves out keep what they had. */
    for (int channel = 0; channel < 4; channel++) {
        if (state->write_mask >> channel & 1) {
            sample->after.color[channel] = result.color[channel];
            sample->after.half[channel] = result.half[channel];
        }
    }
}
