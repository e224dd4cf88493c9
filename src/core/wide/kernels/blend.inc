/* Turns the shader's colours into bytes and blends them into the tile, as reference/blend.c does. */
#ifndef XR_CORE_WIDE_KERNELS_BLEND_INC
#define XR_CORE_WIDE_KERNELS_BLEND_INC

#include "core/wide/kernels/tile.inc"

/* One of the shader's outputs: a register, or a constant with a `step` of 0. */
typedef struct output {
    _Alignas(u32v) uint32_t constant[LANES];
    const uint32_t *words;
    size_t step; /* a mask for a lane's number */
} output;

XR_INLINE void find_colors(const tile *t, output colors[4])
{
    XR_UNROLL
    for (size_t channel = 0; channel < 4; channel++) {
        const xr_operand operand = t->call->plan->fragment.outputs[XR_OUTPUT_COLOR + channel];
        output *color = &colors[channel];
        color->words = xr_is_register(operand) ? t->shader.registers + operand : color->constant;
        color->step = xr_is_register(operand) ? SIZE_MAX : 0;
        u_store(color->constant, u_splat(xr_is_register(operand) ? 0 : constant_bits(&t->shader, operand)));
    }
}

/* As xr_float_to_byte, into the low bytes of each lane's halves. */
XR_INLINE u32v pair_to_bytes(f32v low, f32v high)
{
    const i16v steps =
        (i16v)(f_to_int(f_saturate(low) * 4096.0F) | f_to_int(f_saturate(high) * 4096.0F) << 16);
    return (u32v)((steps + ((2047 - steps) >> 8)) >> 4);
}

XR_INLINE u32v to_srgb_bytes(const f32v light[3])
{
    return (u32v)(f_to_srgb_byte(light[0]) | f_to_srgb_byte(light[1]) << 8 | f_to_srgb_byte(light[2]) << 16);
}

XR_INLINE void pack_each(const output colors[4], size_t lanes, bool encodes, uint32_t *packed)
{
    const uint32_t *const words[] = {colors[0].words, colors[1].words, colors[2].words, colors[3].words};
    const size_t steps[] = {colors[0].step, colors[1].step, colors[2].step, colors[3].step};
    for (size_t at = 0; at < lanes; at += LANES) {
        f32v color[4];
        XR_UNROLL
        for (size_t channel = 0; channel < 4; channel++) {
            color[channel] = f_load(words[channel] + (at & steps[channel]));
        }
        const u32v bytes = pair_to_bytes(color[0], color[2]) | pair_to_bytes(color[1], color[3]) << 8;
        u_store(packed + at, encodes ? (bytes & 0xFF000000U) | to_srgb_bytes(color) : bytes);
    }
}

static void pack_colors(const tile *t, size_t lanes, uint32_t *packed)
{
    output colors[4];
    find_colors(t, colors);
    if (t->call->draw->state.blend.srgb && t->call->blend.kind != XR_BLEND_WITH_LIGHT) {
        pack_each(colors, lanes, true, packed);
    } else {
        pack_each(colors, lanes, false, packed);
    }
}

/* Channels as 16-bit numbers: red and blue, then green and alpha. */
XR_INLINE u16v channel_pair(u32v bytes, int pair)
{
    return pair ? (u16v)bytes >> 8 : (u16v)bytes & 255;
}

/* The nearest to a 255th, for numbers up to 255 * 255. */
XR_INLINE u32v to_nearest_byte(u16v number)
{
    return (u32v)u16_mul_high(number + 128, u16_splat(257));
}

/* The same for a sum that may be larger. */
XR_INLINE u32v sum_to_byte(u16v a, u16v b)
{
    enum { SPARE = UINT16_MAX - 255 * 255 };
    return to_nearest_byte(u16_add_saturated(a + SPARE, b) - SPARE);
}

XR_INLINE u32v alpha_in_each_byte(u32v color)
{
    const u32v twice = (u32v)byte_in_halves(color, 3);
    return twice | twice << 8;
}

XR_INLINE u16v factor_by_alpha(const xr_derived_factor *factor, u16v alpha, int pair)
{
    return (alpha & channel_pair(u_splat(factor->source_alpha), pair)) ^
           channel_pair(u_splat(factor->one_minus), pair);
}

XR_INLINE u32v blend_by_alpha(const xr_derived_blend *derived, u32v source, u32v destination)
{
    const u16v alpha = byte_in_halves(source, 3);
    u32v result = u_splat(0);
    XR_UNROLL
    for (int pair = 0; pair < 2; pair++) {
        result |=
            sum_to_byte(channel_pair(source, pair) * factor_by_alpha(&derived->source, alpha, pair),
                        channel_pair(destination, pair) * factor_by_alpha(&derived->destination, alpha, pair))
            << 8 * pair;
    }
    return result;
}

XR_INLINE u32v factor_bytes(const xr_derived_factor *factor, u32v source, u32v destination)
{
    const u32v source_alpha = alpha_in_each_byte(source), destination_alpha = alpha_in_each_byte(destination);
    return ((source & factor->source) | (destination & factor->destination) |
            (source_alpha & factor->source_alpha) | (destination_alpha & factor->destination_alpha) |
            (bytes_min(source_alpha, ~destination_alpha) & factor->saturated_alpha)) ^
           factor->one_minus;
}

XR_INLINE u32v blend_any(const xr_derived_blend *derived, bool only_adds, u32v source, u32v destination)
{
    const u32v source_factor = factor_bytes(&derived->source, source, destination);
    const u32v destination_factor = factor_bytes(&derived->destination, source, destination);
    const uint32_t *equations = derived->equations;
    u32v result = u_splat(0);
    XR_UNROLL
    for (int pair = 0; pair < 2; pair++) {
        const u16v incoming = channel_pair(source, pair) * channel_pair(source_factor, pair);
        const u16v stored = channel_pair(destination, pair) * channel_pair(destination_factor, pair);
        const u32v sum = sum_to_byte(incoming, stored) << 8 * pair;
        result |= only_adds ? sum
                            : (sum & equations[XRAST_BLEND_ADD]) |
                                  (to_nearest_byte(u16_sub_saturated(incoming, stored)) << 8 * pair &
                                   equations[XRAST_BLEND_SUB]) |
                                  (to_nearest_byte(u16_sub_saturated(stored, incoming)) << 8 * pair &
                                   equations[XRAST_BLEND_REV_SUB]);
    }
    return only_adds ? result
                     : result | (bytes_min(source, destination) & equations[XRAST_BLEND_MIN]) |
                           (bytes_max(source, destination) & equations[XRAST_BLEND_MAX]);
}

XR_INLINE u32v blend_bytes(const xr_derived_blend *derived, xr_blend_kind kind, vmask covered, u32v source,
                           u32v destination)
{
    switch (kind) {
    case XR_BLEND_REPLACE: return destination ^ u_where(covered, (destination ^ source) & derived->written);
    case XR_BLEND_SUM: return bytes_add_saturated(u_where(covered, source & derived->written), destination);
    case XR_BLEND_BY_ALPHA:
        return u_select(covered, blend_by_alpha(derived, source, destination), destination);
    default:
        return u_select(covered, blend_any(derived, kind == XR_BLEND_ANY_SUM, source, destination),
                        destination);
    }
}

typedef struct light_operands {
    f32v source, source_alpha, destination, destination_alpha;
} light_operands;

XR_INLINE f32v light_factor(const xr_derived_factor *factor, uint32_t byte, const light_operands *in)
{
    const f32v value = factor->source & byte              ? in->source
                       : factor->source_alpha & byte      ? in->source_alpha
                       : factor->destination & byte       ? in->destination
                       : factor->destination_alpha & byte ? in->destination_alpha
                       : factor->saturated_alpha & byte
                           ? f_min(in->source_alpha, 1.0F - in->destination_alpha)
                           : f_splat(0);
    return factor->one_minus & byte ? 1.0F - value : value;
}

XR_INLINE f32v combine_light(const xr_draw_call *call, uint32_t byte, const light_operands *in)
{
    const f32v incoming = in->source * light_factor(&call->blend.source, byte, in);
    const f32v stored = in->destination * light_factor(&call->blend.destination, byte, in);
    switch (call->draw->state.blend.color.op) {
    case XRAST_BLEND_ADD: return incoming + stored;
    case XRAST_BLEND_SUB: return incoming - stored;
    case XRAST_BLEND_REV_SUB: return stored - incoming;
    case XRAST_BLEND_MIN: return f_min(in->source, in->destination);
    default: return f_max(in->source, in->destination);
    }
}

/* The colour's three bytes, for one vector of a record of the batch. */
XR_INLINE u32v blend_light(const tile *t, uint32_t spread, size_t vector, u32v destination)
{
    f32v color[4];
    XR_UNROLL
    for (size_t channel = 0; channel < 4; channel++) {
        const xr_operand operand = t->call->plan->fragment.outputs[XR_OUTPUT_COLOR + channel];
        color[channel] = f_saturate((f32v)(xr_is_register(operand)
                                               ? load_for_stamp(t->shader.registers + operand, spread, vector)
                                               : u_splat(constant_bits(&t->shader, operand))));
    }
    light_operands in = {.source_alpha = color[3],
                         .destination_alpha = i_to_float((i32v)(destination >> 24)) / 255.0F};
    for (uint32_t channel = 0; channel < 3; channel++) {
        in.source = color[channel];
        in.destination = out_of_65535(look_up_bytes(xr_srgb_byte_to_linear, destination >> 8 * channel));
        color[channel] = combine_light(t->call, 255U << 8 * channel, &in);
    }
    return to_srgb_bytes(color);
}

/* With `packed`, the records are the batch's. Without, they all get the tile's one colour. */
XR_INLINE void blend_each(tile *t, const stamp_record *records, size_t count, xr_blend_kind kind,
                          bool is_packed, const uint32_t *packed)
{
    const xr_derived_blend derived = t->call->blend;
    const u32v one_color = u_splat(t->one_color);
    for (size_t i = 0; i < count; i++) {
        const stamp_record record = records[i];
        const uint32_t spread = is_packed ? t->batch.spreads[i] : 0;
        XR_UNROLL
        for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
            const uint32_t pixels = bits_of_vector(record_pixels(record), vector);
            if (!pixels && (LANES == 4 || kind >= XR_BLEND_ANY_SUM)) {
                continue;
            }
            uint32_t *words = t->color + record_stamp(record) * XR_STAMP_PIXELS + vector * LANES;
            const u32v before = u_load(words);
            const vmask covered = lanes_of_vector(record, vector);
            u32v after = blend_bytes(&derived, kind, covered,
                                     is_packed ? load_for_stamp(packed, spread, vector) : one_color, before);
            if (kind == XR_BLEND_WITH_LIGHT) {
                after ^= u_where(covered, (after ^ blend_light(t, spread, vector, before)) &
                                              (derived.written & 0xFFFFFFU));
            }
            u_store(words, after);
        }
    }
}

XR_INLINE void blend_by_kind(tile *t, const stamp_record *records, size_t count, bool is_packed,
                             const uint32_t *packed)
{
    switch (t->call->blend.kind) {
    case XR_BLEND_REPLACE: blend_each(t, records, count, XR_BLEND_REPLACE, is_packed, packed); break;
    case XR_BLEND_SUM: blend_each(t, records, count, XR_BLEND_SUM, is_packed, packed); break;
    case XR_BLEND_BY_ALPHA: blend_each(t, records, count, XR_BLEND_BY_ALPHA, is_packed, packed); break;
    case XR_BLEND_ANY_SUM: blend_each(t, records, count, XR_BLEND_ANY_SUM, is_packed, packed); break;
    default: blend_each(t, records, count, XR_BLEND_ANY, is_packed, packed); break;
    }
}

static void blend_one_color(tile *t)
{
    blend_by_kind(t, t->records, t->record_count, false, NULL);
}

static void blend_batch(tile *t)
{
    /* A spread load reads a little to either side. */
    _Alignas(u32v) uint32_t room[LANES + XR_BATCH_LANES + LANES];
    uint32_t *packed = room + LANES;
    pack_colors(t, t->shader.lanes, packed);
    if (t->call->blend.kind == XR_BLEND_WITH_LIGHT) {
        blend_each(t, t->batch.records, t->batch.record_count, XR_BLEND_WITH_LIGHT, true, packed);
    } else {
        blend_by_kind(t, t->batch.records, t->batch.record_count, true, packed);
    }
}

#endif
