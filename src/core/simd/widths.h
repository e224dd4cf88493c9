/* Operations whose lanes are not all 32 bits wide: doubles, half floats, and the narrowing of floats to
 * bytes. Each has a form that serves any instruction set, or a macro that says where it exists. */
#ifndef XR_CORE_SIMD_WIDTHS_H
#define XR_CORE_SIMD_WIDTHS_H

#include "core/simd/vector.h"

/* The doubles of one side of a vector: side 0 is its first LANES / 2 lanes, and side 1 is the rest. */
typedef double f64h __attribute__((vector_size(4 * LANES)));

#ifdef XR_CORE_SIMD_X86_H
#if LANES == 16
#define X86_SIDE(a, side) ((side) ? _mm512_extractf32x8_ps(a, 1) : _mm512_castps512_ps256(a))
#define X86_JOIN(first, second) _mm512_insertf32x8(_mm512_castps256_ps512(first), second, 1)
typedef __m256i x86_side_integers;
#elif LANES == 8
#define X86_SIDE(a, side) ((side) ? _mm256_extractf128_ps(a, 1) : _mm256_castps256_ps128(a))
#define X86_JOIN(first, second) _mm256_insertf128_ps(_mm256_castps128_ps256(first), second, 1)
typedef __m128i x86_side_integers;
#else
#define X86_SIDE(a, side) ((side) ? _mm_movehl_ps(a, a) : (__m128)(a))
#define X86_JOIN(first, second) _mm_movelh_ps(first, second)
typedef __m128i x86_side_integers;
#endif

XR_INLINE f64h i_to_double(i32v a, size_t side)
{
    return X86(cvtepi32_pd)((x86_side_integers)X86_SIDE((f32v)a, side));
}

XR_INLINE f64h f_to_double(f32v a, size_t side)
{
    return X86(cvtps_pd)(X86_SIDE(a, side));
}

XR_INLINE f32v doubles_to_float(const f64h sides[2])
{
    return X86_JOIN(X86(cvtpd_ps)(sides[0]), X86(cvtpd_ps)(sides[1]));
}
#else
XR_INLINE f64h i_to_double(i32v a, size_t side)
{
    return (f64h){a[2 * side], a[2 * side + 1]};
}

XR_INLINE f64h f_to_double(f32v a, size_t side)
{
    return (f64h){a[2 * side], a[2 * side + 1]};
}

XR_INLINE f32v doubles_to_float(const f64h sides[2])
{
    return (f32v){(float)sides[0][0], (float)sides[0][1], (float)sides[1][0], (float)sides[1][1]};
}
#endif

/* With XR_HAS_NARROWING there are:
 *
 *   shuffle_bytes     each byte of `order` picks one of the 16 bytes of its quad
 *   narrow_floats     in each quad, a's four and then b's, truncated to 16 bits. None may be above 32767.
 *                     Negative numbers and NaNs give 0.
 *   narrow_to_bytes   in each quad, a's eight and then b's. All must be from 0 to 255.
 *   i16_mul_rounded   (a * b + 16384) >> 15
 */
#if defined(XR_CORE_SIMD_X86_H) && LANES > 4
#define XR_HAS_NARROWING

X86_BINARY(i16v, i16_mul_rounded, mulhrs_epi16)

XR_INLINE i16v narrow_floats(f32v a, f32v b)
{
    return (i16v)X86(packus_epi32)(X86(cvttps_epi32)(a), X86(cvttps_epi32)(b));
}

XR_INLINE u32v narrow_to_bytes(i16v a, i16v b)
{
    return (u32v)X86(packus_epi16)((x86_integers)a, (x86_integers)b);
}
#elif defined(XR_CORE_SIMD_NEON_H)
#define XR_HAS_NARROWING

NEON_BINARY(u32v, shuffle_bytes, uint8x16_t, vqtbl1q_u8)
NEON_BINARY(i16v, i16_mul_rounded, int16x8_t, vqrdmulhq_s16)

XR_INLINE i16v narrow_floats(f32v a, f32v b)
{
    return (i16v)vmovn_high_u32(vmovn_u32(vcvtq_u32_f32((float32x4_t)a)), vcvtq_u32_f32((float32x4_t)b));
}

XR_INLINE u32v narrow_to_bytes(i16v a, i16v b)
{
    return (u32v)vuzp1q_u8((uint8x16_t)a, (uint8x16_t)b);
}
#elif defined(XR_CORE_SIMD_WASM_H)
#define XR_HAS_NARROWING

WASM_BINARY(i16v, i16_mul_rounded, i16x8_q15mulr_sat)

XR_INLINE i16v narrow_floats(f32v a, f32v b)
{
    return (i16v)wasm_u16x8_narrow_i32x4(wasm_i32x4_trunc_sat_f32x4((v128_t)a),
                                         wasm_i32x4_trunc_sat_f32x4((v128_t)b));
}

XR_INLINE u32v narrow_to_bytes(i16v a, i16v b)
{
    return (u32v)wasm_u8x16_narrow_i16x8((v128_t)a, (v128_t)b);
}
#endif

/* The low 16 bits of each lane, as both of its halves. */
XR_INLINE u16v low_half_twice(u32v a)
{
#ifdef XR_HAS_NARROWING
    return (u16v)shuffle_bytes(a, EVERY_QUAD(u32v, 0x01000100, 0x05040504, 0x09080908, 0x0D0C0D0C));
#else
    return (u16v)((a & 0xFFFFU) | a << 16);
#endif
}

/* One byte of each lane, as all four of its bytes. */
XR_INLINE u32v byte_four_times(u32v a, uint32_t byte)
{
#ifdef XR_HAS_NARROWING
    return shuffle_bytes(a, EVERY_QUAD(u32v, 0, 0x04040404, 0x08080808, 0x0C0C0C0C) + byte * 0x01010101);
#else
    const u32v twice = (u32v)byte_in_halves(a, byte);
    return twice | twice << 8;
#endif
}

/* The product of the low halves of two lanes plus that of the high halves, which are all below 2^15. */
XR_INLINE i32v halves_dot(u32v a, u32v b)
{
#ifdef XR_CORE_SIMD_X86_H
    return (i32v)X86(madd_epi16)((x86_integers)a, (x86_integers)b);
#else
    return (i32v)((a & 0xFFFFU) * (b & 0xFFFFU) + (a >> 16) * (b >> 16));
#endif
}

/* The nearest to a 255th, for numbers up to 255 * 255. */
XR_INLINE u16v nearest_255th(u16v number)
{
    return u16_mul_high(number + 128, u16_splat(257));
}

/* For each byte, the nearest to (a * weight + b * (255 - weight)) / 255. */
XR_INLINE u32v bytes_mix(u32v a, u32v b, u32v weights)
{
#if defined(XR_CORE_SIMD_X86_H) && LANES > 4
    /* The instruction takes one side as signed, so those bytes are 128 too small, and the sums 128 * 255. */
    const x86_integers first = (x86_integers)(a ^ 0x80808080U), second = (x86_integers)(b ^ 0x80808080U);
    const x86_integers own = (x86_integers)weights, rest = (x86_integers)~weights;
    const u16v low =
        (u16v)X86(maddubs_epi16)(X86(unpacklo_epi8)(own, rest), X86(unpacklo_epi8)(first, second));
    const u16v high =
        (u16v)X86(maddubs_epi16)(X86(unpackhi_epi8)(own, rest), X86(unpackhi_epi8)(first, second));
    return narrow_to_bytes((i16v)nearest_255th(low + 128 * 255), (i16v)nearest_255th(high + 128 * 255));
#else
    const u16v even = ((u16v)a & 255) * ((u16v)weights & 255) + ((u16v)b & 255) * (~(u16v)weights & 255);
    const u16v odd = ((u16v)a >> 8) * ((u16v)weights >> 8) + ((u16v)b >> 8) * (~(u16v)weights >> 8);
    return (u32v)(nearest_255th(even) | nearest_255th(odd) << 8);
#endif
}

/* With XR_HAS_HALF_PAIRS, instructions convert the two half floats of each lane, the low one first. A NaN
 * keeps some of its bits. */
#if LANES == 16 || defined(XR_ISA_F16C)
#define XR_HAS_HALF_PAIRS

XR_INLINE void halves_to_floats(u32v pairs, f32v floats[2])
{
    const x86_integers by_quad =
        (x86_integers)shuffle_bytes(pairs, EVERY_QUAD(u32v, 0x05040100, 0x0D0C0908, 0x07060302, 0x0F0E0B0A));
#if LANES == 16
    const f32v sorted = (f32v)_mm512_permutexvar_epi64(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), by_quad);
#else
    const f32v sorted = (f32v)_mm256_permute4x64_epi64(by_quad, 0xD8);
#endif
    floats[0] = X86(cvtph_ps)((x86_side_integers)X86_SIDE(sorted, 0));
    floats[1] = X86(cvtph_ps)((x86_side_integers)X86_SIDE(sorted, 1));
}

XR_INLINE u32v x86_interleave_halves(x86_side_integers low, x86_side_integers high)
{
#if LANES == 16
    return (u32v)_mm512_cvtepu16_epi32(low) | (u32v)_mm512_cvtepu16_epi32(high) << 16;
#else
    return (u32v)_mm256_set_m128i(_mm_unpackhi_epi16(low, high), _mm_unpacklo_epi16(low, high));
#endif
}

XR_INLINE u32v floats_to_halves_nearest(f32v low, f32v high)
{
    return x86_interleave_halves(X86(cvtps_ph)(low, _MM_FROUND_TO_NEAREST_INT),
                                 X86(cvtps_ph)(high, _MM_FROUND_TO_NEAREST_INT));
}

XR_INLINE u32v floats_to_halves_toward_zero(f32v low, f32v high)
{
    return x86_interleave_halves(X86(cvtps_ph)(low, _MM_FROUND_TO_ZERO),
                                 X86(cvtps_ph)(high, _MM_FROUND_TO_ZERO));
}

XR_INLINE f32v nearest_half(f32v a)
{
    return X86(cvtph_ps)(X86(cvtps_ph)(a, _MM_FROUND_TO_NEAREST_INT));
}
#endif

XR_INLINE f32v f_ceil(f32v a)
{
#ifdef X86_ROUND
    return X86_ROUND(a, _MM_FROUND_TO_POS_INF);
#else
    return -f_floor(-a);
#endif
}

#endif
