/* The primitives that vector.h lists, for SSE2, AVX2 and AVX-512. */
#ifndef XR_CORE_SIMD_X86_H
#define XR_CORE_SIMD_X86_H

#include <immintrin.h>

#include "core/simd/types.h"

#if LANES == 16
#define X86(name) _mm512_##name
#define X86_WHOLE(name) _mm512_##name##_si512
typedef __m512i x86_integers;
#elif LANES == 8
#define X86(name) _mm256_##name
#define X86_WHOLE(name) _mm256_##name##_si256
typedef __m256i x86_integers;
#else
#define X86(name) _mm_##name
#define X86_WHOLE(name) _mm_##name##_si128
typedef __m128i x86_integers;
#endif

#define X86_BINARY(type, name, instruction)                              \
    XR_INLINE type name(type a, type b)                                  \
    {                                                                    \
        return (type)X86(instruction)((x86_integers)a, (x86_integers)b); \
    }

X86_BINARY(u16v, u16_add_saturated, adds_epu16)
X86_BINARY(u16v, u16_sub_saturated, subs_epu16)
X86_BINARY(u16v, u16_mul_high, mulhi_epu16)
X86_BINARY(u32v, bytes_add_saturated, adds_epu8)
X86_BINARY(u32v, bytes_sub_saturated, subs_epu8)
X86_BINARY(u32v, bytes_min, min_epu8)
X86_BINARY(u32v, bytes_max, max_epu8)

#define XR_HAS_FLOAT_MIN_MAX

XR_INLINE f32v f_min(f32v a, f32v b)
{
    return X86(min_ps)(a, b);
}

XR_INLINE f32v f_max(f32v a, f32v b)
{
    return X86(max_ps)(a, b);
}

XR_INLINE f32v f_sqrt(f32v a)
{
    return X86(sqrt_ps)(a);
}

XR_INLINE i32v f_round_to_int(f32v a)
{
    return (i32v)X86(cvtps_epi32)(a);
}

XR_INLINE void store_past_cache(void *aligned, u32v value)
{
    X86_WHOLE(stream)(aligned, (x86_integers)value);
}

XR_INLINE void end_stores_past_cache(void)
{
    _mm_sfence();
}

XR_INLINE __m128i x86_load_quad(const void *from)
{
    return _mm_loadu_si128(from);
}

XR_INLINE u32v load_quads(const void *const from[QUADS])
{
#if LANES == 16
    __m512i all = _mm512_castsi128_si512(x86_load_quad(from[0]));
    all = _mm512_inserti32x4(all, x86_load_quad(from[1]), 1);
    all = _mm512_inserti32x4(all, x86_load_quad(from[2]), 2);
    return (u32v)_mm512_inserti32x4(all, x86_load_quad(from[3]), 3);
#elif LANES == 8
    return (u32v)_mm256_inserti128_si256(_mm256_castsi128_si256(x86_load_quad(from[0])),
                                         x86_load_quad(from[1]), 1);
#else
    return (u32v)x86_load_quad(from[0]);
#endif
}

XR_INLINE void store_quads(void *const to[QUADS], u32v value)
{
#if LANES == 16
    _mm_storeu_si128(to[0], _mm512_castsi512_si128((__m512i)value));
    _mm_storeu_si128(to[1], _mm512_extracti32x4_epi32((__m512i)value, 1));
    _mm_storeu_si128(to[2], _mm512_extracti32x4_epi32((__m512i)value, 2));
    _mm_storeu_si128(to[3], _mm512_extracti32x4_epi32((__m512i)value, 3));
#elif LANES == 8
    _mm_storeu_si128(to[0], _mm256_castsi256_si128((__m256i)value));
    _mm_storeu_si128(to[1], _mm256_extracti128_si256((__m256i)value, 1));
#else
    _mm_storeu_si128(to[0], (__m128i)value);
#endif
}

#if LANES > 4
#define XR_HAS_BYTE_SHUFFLE
#define XR_HAS_ROUNDING
#define XR_HAS_INTEGER_MIN_MAX

X86_BINARY(i32v, i_min, min_epi32)
X86_BINARY(i32v, i_max, max_epi32)
X86_BINARY(u32v, shuffle_bytes, shuffle_epi8)

#if LANES == 16
#define X86_ROUND(a, direction) _mm512_roundscale_ps(a, (direction) | _MM_FROUND_NO_EXC)
#else
#define X86_ROUND(a, direction) _mm256_round_ps(a, (direction) | _MM_FROUND_NO_EXC)
#endif

XR_INLINE f32v f_round(f32v a)
{
    return X86_ROUND(a, _MM_FROUND_TO_NEAREST_INT);
}

XR_INLINE f32v f_floor(f32v a)
{
    return X86_ROUND(a, _MM_FROUND_TO_NEG_INF);
}
#endif

#if LANES == 16
#define XR_HAS_MASK_REGISTERS

typedef __mmask16 vmask;

XR_INLINE vmask f_less(f32v a, f32v b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

XR_INLINE vmask f_less_equal(f32v a, f32v b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

XR_INLINE vmask f_equal(f32v a, f32v b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

XR_INLINE vmask i_less(i32v a, i32v b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

XR_INLINE vmask i_equal(i32v a, i32v b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

XR_INLINE i32v i_select(vmask mask, i32v if_true, i32v if_false)
{
    return (i32v)_mm512_mask_blend_epi32(mask, (__m512i)if_false, (__m512i)if_true);
}

XR_INLINE i32v mask_lanes(vmask mask)
{
    return (i32v)_mm512_movm_epi32(mask);
}

XR_INLINE uint32_t mask_bits(vmask mask)
{
    return mask;
}

XR_INLINE vmask mask_from_word(uint32_t bits, uint32_t first)
{
    return (vmask)(bits >> first);
}

XR_INLINE uint32_t sign_bits(i32v a)
{
    return _mm512_movepi32_mask((__m512i)a);
}

XR_INLINE u32v load_spread(const uint32_t *from, uint32_t lanes)
{
    return (u32v)_mm512_maskz_expand_epi32((vmask)lanes, _mm512_loadu_si512(from));
}

XR_INLINE size_t store_chosen(uint32_t *to, u32v value, uint32_t bits)
{
    _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((vmask)bits, (__m512i)value));
    return (size_t)__builtin_popcount(bits);
}
#else
XR_INLINE uint32_t sign_bits(i32v a)
{
    return (uint32_t)X86(movemask_ps)((f32v)a);
}
#endif

#if LANES == 8
#define XR_HAS_BLEND

XR_INLINE i32v select_by_lanes(i32v mask, i32v if_true, i32v if_false)
{
    return (i32v)_mm256_blendv_ps((f32v)if_false, (f32v)if_true, (f32v)mask);
}

XR_INLINE size_t store_chosen(uint32_t *to, u32v value, uint32_t bits)
{
    const u32v order = load_quads((const void *const[]){&chosen_lanes[bits & 15], &chosen_lanes[bits >> 4]});
    store_quads((void *const[]){to, to + __builtin_popcount(bits & 15)},
                (u32v)_mm256_permutevar_ps((f32v)value, (__m256i)order));
    return (size_t)__builtin_popcount(bits);
}
#endif

#endif
