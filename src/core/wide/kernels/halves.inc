/* Half floats and sRGB bytes in vectors, with the results of core/color.c. A half is held as the float
 * of the same value. */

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
/* A float has 13 more bits of fraction than a half, and its exponent's bias is 112 more. */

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

/* A shader's outputs, as a word of two halves. Every NaN becomes XR_HALF_NAN. */
XR_INLINE u32v pair_to_halves(f32v low, f32v high)
{
    const i16v halves = (i16v)floats_to_halves_toward_zero(low, high);
    const i16v is_nan = (XR_HALF_INFINITY - (halves & 0x7FFF)) >> 15;
    return (u32v)(halves ^ ((halves ^ XR_HALF_NAN) & is_nan));
}

/* Toward zero. Below 2^-14 it keeps too many bits, which no caller can tell. */
XR_INLINE f32v truncate_to_half(f32v a)
{
    return (f32v)((u32v)a & 0xFFFFE000U);
}

XR_INLINE u32v encode_srgb_alpha(f32v unclamped)
{
    const f32v alpha = f_saturate(unclamped);
    const f32v half =
        truncate_to_half(alpha + f_select(f_less(alpha, f_splat(0.5F)), f_splat(0), f_splat(0x1p-12F)));
    const u32v steps = (u32v)f_to_int(half * 65536.0F);
    return ((steps << 8) - steps + 32767) >> 16;
}

/* The tables are read a number at a time, in loops of their own. On many CPUs that beats a gather. */

/* The places in the table of up to a batch of colours. */
typedef struct srgb_steps {
    _Alignas(u32v) int32_t of[3][XR_BATCH_LANES];
} srgb_steps;

/* Encodes the alpha of a vector of words, and leaves their colours to finish_srgb. */
XR_INLINE void begin_srgb(const f32v color[4], size_t at, srgb_steps *steps, uint32_t *words)
{
    EACH_OF (3, channel) {
        i_store(steps->of[channel] + at, f_to_int(f_saturate(color[channel]) * (float)XR_SRGB_STEPS));
    }
    u_store(words + at, encode_srgb_alpha(color[3]) << 24);
}

static void finish_srgb(const xr_srgb_tables *tables, const srgb_steps *steps, size_t count, uint32_t *words)
{
    const uint8_t *const bytes = tables->encoded;
    for (size_t i = 0; i < count; i++) {
        words[i] |= bytes[steps->of[0][i]] | (uint32_t)bytes[steps->of[1][i]] << 8 |
                    (uint32_t)bytes[steps->of[2][i]] << 16;
    }
}
