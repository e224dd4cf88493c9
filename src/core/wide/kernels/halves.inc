/* Half floats and sRGB bytes in vectors, and the blending that both kinds of target share, with the results
 * of half.c, color.c and reference/blend.c. A half is held as the float of the same value. */
#ifndef XR_CORE_WIDE_KERNELS_HALVES_INC
#define XR_CORE_WIDE_KERNELS_HALVES_INC

#include "core/wide/kernels/tile.inc"

/* The power of two at or below the size of a number, and 0 for 0. */
XR_INLINE f32v leading_bit(f32v a)
{
    return (f32v)((u32v)a & 0x7F800000U);
}

/* Adding this and taking it away rounds a size to the nearest half. */
XR_INLINE f32v half_rounder(f32v size)
{
    return f_max(leading_bit(size), f_splat(0x1p-14F)) * 0x1p13F;
}

#ifndef XR_HAS_HALF_PAIRS
XR_INLINE f32v f_from_half(u32v halves)
{
    const i32v size = (i32v)(halves & 0x7FFFU);
    const i32v exponent_bias =
        i_select(i_less(size, i_splat(XR_HALF_INFINITY)), i_splat(112 << 23), i_splat(224 << 23));
    const f32v value = f_select(i_less(size, i_splat(1024)), i_to_float(size) * 0x1p-24F,
                                (f32v)((size << 13) + exponent_bias));
    return f_flip_sign(value, halves << 16);
}

/* `size` is that of a half, or 65536 for an infinity. */
XR_INLINE u32v half_bits(f32v size, f32v original)
{
    const i32v bits = i_select(f_less(size, f_splat(0x1p-14F)), f_to_int(f_min(size, f_splat(1)) * 0x1p24F),
                               ((i32v)size >> 13) - (112 << 10));
    return u_select(f_is_number(original), (u32v)bits | ((u32v)original >> 16 & (uint32_t)XR_HALF_SIGN),
                    u_splat(XR_HALF_NAN));
}

XR_INLINE u32v f_to_half_nearest(f32v a)
{
    const f32v size = f_min(f_abs(a), f_splat(65536));
    return half_bits((size + half_rounder(size)) - half_rounder(size), a);
}

XR_INLINE u32v f_to_half_toward_zero(f32v a)
{
    const f32v size =
        f_select(f_less(f_abs(a), f_splat(INFINITY)), f_min(f_abs(a), f_splat(65504)), f_splat(65536));
    const f32v rounder = half_rounder(size);
    const f32v nearest = (size + rounder) - rounder;
    return half_bits(f_select(f_less(size, nearest), nearest - rounder * 0x1p-23F, nearest), a);
}

XR_INLINE void halves_to_floats(u32v pairs, f32v floats[2])
{
    floats[0] = f_from_half(pairs);
    floats[1] = f_from_half(pairs >> 16);
}

XR_INLINE u32v floats_to_halves_nearest(f32v low, f32v high)
{
    return f_to_half_nearest(low) | f_to_half_nearest(high) << 16;
}

XR_INLINE u32v floats_to_halves_toward_zero(f32v low, f32v high)
{
    return f_to_half_toward_zero(low) | f_to_half_toward_zero(high) << 16;
}

XR_INLINE f32v nearest_half(f32v a)
{
    return f_from_half(f_to_half_nearest(a));
}
#endif

/* A shader's outputs, as a word of two halves. */
XR_INLINE u32v pair_to_halves(f32v low, f32v high)
{
    const i16v halves = (i16v)floats_to_halves_toward_zero(low, high);
    const i16v is_nan = (XR_HALF_INFINITY - (halves & 0x7FFF)) >> 15;
    return (u32v)(halves ^ ((halves ^ XR_HALF_NAN) & is_nan));
}

/* Toward zero. Below 2^-14 it keeps too many bits, which no caller can tell. */
XR_INLINE f32v cut_to_half(f32v a)
{
    return (f32v)((u32v)a & 0xFFFFE000U);
}

XR_INLINE u32v encode_srgb(const xr_srgb_tables *tables, const f32v color[4])
{
    const f32v alpha = f_saturate(color[3]);
    const f32v half =
        cut_to_half(alpha + f_select(f_less(alpha, f_splat(0.5F)), f_splat(0), f_splat(0x1p-12F)));
    const u32v steps = (u32v)f_to_int(half * 65536.0F);
    u32v bytes = ((steps << 8) - steps + 32767) >> 16 << 24;
    EACH_OF (3, channel) {
        const u32v index = (u32v)f_to_int(f_saturate(color[channel]) * (float)XR_SRGB_STEPS);
        bytes |= (gather_words(tables->encoded, index >> 2) >> (index & 3) * 8 & 255)
                 << 8 * (uint32_t)channel;
    }
    return bytes;
}

XR_INLINE void decode_srgb(const xr_srgb_tables *tables, u32v bytes, f32v color[4])
{
    EACH_OF (3, channel) {
        color[channel] = (f32v)gather_words(tables->decoded, bytes >> 8 * (uint32_t)channel & 255);
    }
    color[3] = cut_to_half(i_to_float((i32v)(bytes >> 24)) / 255.0F);
}

/* A whole number stays, and any other takes its odd neighbour. It is given halved. */
XR_INLINE f32v to_odd(f32v halved)
{
    return f_floor(halved) + f_ceil(halved);
}

/* The sum in xr_half_sum_of_products, in 2^13ths of `leading`. */
XR_INLINE f32v sum_in_fixed_point(f32v a, f32v b, f32v c, f32v d, f32v *leading)
{
    *leading =
        f_max(f_max(leading_bit(a) * leading_bit(b), leading_bit(c) * leading_bit(d)), f_splat(0x1p-60F));
    const f32v scale = (f32v)((266U << 23) - (u32v)*leading); /* 2^12 / leading */
    return to_odd(a * b * scale) + to_odd(c * d * scale);
}

/* Infinities and NaNs are rare, and go the slow way. */
static void sum_each_lane(const f32v operands[4], f32v *sum)
{
    for (int lane = 0; lane < LANES; lane++) {
        (*sum)[lane] = xrast_half_to_float(xr_half_sum_of_products(operands[0][lane], operands[1][lane],
                                                                   operands[2][lane], operands[3][lane]));
    }
}

/* As xr_half_sum_of_products, but for its last rounding. */
XR_INLINE f32v sum_of_half_products(f32v a, f32v b, f32v c, f32v d)
{
    const f32v first = a * b, second = c * d;
    if (__builtin_expect(mask_bits(f_less(f_abs(first + second), f_splat(INFINITY))) != ALL_LANES, 0)) {
        f32v sum;
        sum_each_lane((const f32v[]){a, b, c, d}, &sum);
        return sum;
    }
    f32v leading;
    const i32v sum = f_to_int(sum_in_fixed_point(a, b, c, d, &leading));
    const vmask loses_a_bit =
        f_less(f_abs(i_to_float(sum)), f_splat(4096)) & f_less(f_splat(0x1p-13F), leading);
    return i_to_float(i_select(loses_a_bit, (sum - (sum >> 31)) & ~1, sum)) * (leading * 0x1p-13F);
}

typedef struct half_operands {
    f32v source[4], destination[4];
    const float *constant;
} half_operands;

XR_INLINE f32v half_factor(xrast_blend_factor factor, const half_operands *in, size_t channel)
{
    f32v operand = f_splat(0);
    switch (factor) {
    case XRAST_FACTOR_ZERO: return f_splat(0);
    case XRAST_FACTOR_ONE: return f_splat(1);
    case XRAST_FACTOR_SRC_COLOR: return in->source[channel];
    case XRAST_FACTOR_SRC_ALPHA: return in->source[3];
    case XRAST_FACTOR_DST_COLOR: return in->destination[channel];
    case XRAST_FACTOR_DST_ALPHA: return in->destination[3];
    case XRAST_FACTOR_CONSTANT_COLOR: return f_splat(in->constant[channel]);
    case XRAST_FACTOR_CONSTANT_ALPHA: return f_splat(in->constant[3]);
    case XRAST_FACTOR_SRC_ALPHA_SATURATE:
        return channel == 3 ? f_splat(1) : f_min(in->source[3], nearest_half(1.0F - in->destination[3]));
    case XRAST_FACTOR_ONE_MINUS_SRC_COLOR: operand = in->source[channel]; break;
    case XRAST_FACTOR_ONE_MINUS_SRC_ALPHA: operand = in->source[3]; break;
    case XRAST_FACTOR_ONE_MINUS_DST_COLOR: operand = in->destination[channel]; break;
    case XRAST_FACTOR_ONE_MINUS_DST_ALPHA: operand = in->destination[3]; break;
    case XRAST_FACTOR_ONE_MINUS_CONSTANT_COLOR: operand = f_splat(in->constant[channel]); break;
    case XRAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA: operand = f_splat(in->constant[3]); break;
    }
    return nearest_half(1.0F - operand);
}

XR_INLINE f32v blend_half_channel(const xrast_blend_equation *equation, const half_operands *in,
                                  size_t channel)
{
    const f32v source = in->source[channel], destination = in->destination[channel];
    if (xr_replaces(equation)) {
        return source;
    }
    if (equation->op == XRAST_BLEND_MIN || equation->op == XRAST_BLEND_MAX) {
        const f32v chosen =
            equation->op == XRAST_BLEND_MIN ? f_min(source, destination) : f_max(source, destination);
        return f_select(f_is_number(destination), chosen, source);
    }
    return sum_of_half_products(equation->op == XRAST_BLEND_REV_SUB ? -source : source,
                                half_factor(equation->source, in, channel),
                                equation->op == XRAST_BLEND_SUB ? -destination : destination,
                                half_factor(equation->destination, in, channel));
}

static void blend_any_halves(const xrast_blend_state *state, const half_operands *in, f32v result[4])
{
    for (size_t channel = 0; channel < 4; channel++) {
        result[channel] = blend_half_channel(channel == 3 ? &state->alpha : &state->color, in, channel);
    }
}

/* A factor that is 0, 1, the source's alpha or 1 minus that. */
XR_INLINE f32v half_factor_by_alpha(const xr_alpha_factor *factor, f32v alpha, f32v remainder)
{
    return (f32v)(((u32v)alpha & factor->alpha) | ((u32v)remainder & factor->remainder) | factor->constant);
}

/* Adding by alpha is the usual blend, and its products are seldom negative or infinite. Nothing then cancels,
 * and the sum needs no more care. Returns false if they are, in any lane. */
XR_INLINE bool blend_halves_by_alpha(const xr_derived_blend *derived, const half_operands *in, f32v result[4])
{
    const f32v alpha = in->source[3], remainder = nearest_half(1.0F - alpha);
    f32v total = f_splat(0);
    i32v signs = i_splat(0);
    EACH_OF (4, channel) {
        if (channel == 3 && derived->replaces_alpha) {
            result[channel] = alpha;
            break;
        }
        const xr_alpha_factor *factors = derived->by_alpha[channel == 3];
        const f32v a = in->source[channel], b = half_factor_by_alpha(&factors[0], alpha, remainder);
        const f32v c = in->destination[channel], d = half_factor_by_alpha(&factors[1], alpha, remainder);
        f32v leading;
        const f32v sum = sum_in_fixed_point(a, b, c, d, &leading);
        result[channel] = sum * (leading * 0x1p-13F);
        signs |= (i32v)(a * b) | (i32v)(c * d);
        total += result[channel];
    }
    return (mask_bits(f_less(f_abs(total), f_splat(INFINITY))) & ~sign_bits(signs)) == ALL_LANES;
}

#endif
