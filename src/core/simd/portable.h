/* The primitives that vector.h lists, for any CPU. */
#ifndef XR_CORE_SIMD_PORTABLE_H
#define XR_CORE_SIMD_PORTABLE_H

#include <math.h>

#include "core/simd/types.h"

typedef uint8_t u8v __attribute__((vector_size(4 * LANES)));

XR_INLINE u16v u16_add_saturated(u16v a, u16v b)
{
    return (a + b) | (u16v)(a + b < a);
}

XR_INLINE u16v u16_sub_saturated(u16v a, u16v b)
{
    return (a - b) & (u16v)(a > b);
}

XR_INLINE u16v u16_mul_high(u16v a, u16v b)
{
    const u32v lower = (((u32v)a & 0xFFFFU) * ((u32v)b & 0xFFFFU)) >> 16;
    const u32v upper = (((u32v)a >> 16) * ((u32v)b >> 16)) & 0xFFFF0000U;
    return (u16v)(lower | upper);
}

XR_INLINE u32v bytes_add_saturated(u32v a, u32v b)
{
    const u8v sum = (u8v)a + (u8v)b;
    return (u32v)sum | (u32v)(sum < (u8v)a);
}

XR_INLINE u32v bytes_sub_saturated(u32v a, u32v b)
{
    return ~bytes_add_saturated(~a, b);
}

XR_INLINE u32v bytes_min(u32v a, u32v b)
{
    return b ^ ((a ^ b) & (u32v)((u8v)a < (u8v)b));
}

XR_INLINE u32v bytes_max(u32v a, u32v b)
{
    return a ^ b ^ bytes_min(a, b);
}

XR_INLINE f32v f_sqrt(f32v a)
{
    return (f32v){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

/* Adding 2^23 pushes the fraction out of a smaller number; a larger one has none. */
XR_INLINE i32v f_round_to_int(f32v a)
{
    const i32v has_fraction = ((i32v)a & INT32_MAX) < 0x4B000000;
    const f32v shift = (f32v)((((i32v)a & INT32_MIN) | 0x4B000000) & has_fraction);
    return __builtin_convertvector((a + shift) - shift, i32v);
}

XR_INLINE uint32_t sign_bits(i32v a)
{
    const u32v bits = (u32v)(a >> 31) & (u32v){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

#endif
