/* The primitives that vector.h lists, for AArch64. */
#ifndef XR_CORE_SIMD_NEON_H
#define XR_CORE_SIMD_NEON_H

#include <arm_neon.h>

#include "core/simd/types.h"

#define XR_HAS_ROUNDING
#define XR_HAS_INTEGER_MIN_MAX

#define NEON_BINARY(type, name, native, instruction)    \
    XR_INLINE type name(type a, type b)                 \
    {                                                   \
        return (type)instruction((native)a, (native)b); \
    }

NEON_BINARY(u16v, u16_add_saturated, uint16x8_t, vqaddq_u16)
NEON_BINARY(u16v, u16_sub_saturated, uint16x8_t, vqsubq_u16)
NEON_BINARY(u32v, bytes_add_saturated, uint8x16_t, vqaddq_u8)
NEON_BINARY(u32v, bytes_sub_saturated, uint8x16_t, vqsubq_u8)
NEON_BINARY(u32v, bytes_min, uint8x16_t, vminq_u8)
NEON_BINARY(u32v, bytes_max, uint8x16_t, vmaxq_u8)
NEON_BINARY(i32v, i_min, int32x4_t, vminq_s32)
NEON_BINARY(i32v, i_max, int32x4_t, vmaxq_s32)

XR_INLINE u16v u16_mul_high(u16v a, u16v b)
{
    const uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    return (u16v)vshrn_high_n_u32(vshrn_n_u32(low, 16), vmull_high_u16((uint16x8_t)a, (uint16x8_t)b), 16);
}

XR_INLINE f32v f_sqrt(f32v a)
{
    return (f32v)vsqrtq_f32((float32x4_t)a);
}

XR_INLINE f32v f_round(f32v a)
{
    return (f32v)vrndnq_f32((float32x4_t)a);
}

XR_INLINE f32v f_floor(f32v a)
{
    return (f32v)vrndmq_f32((float32x4_t)a);
}

XR_INLINE i32v f_round_to_int(f32v a)
{
    return (i32v)vcvtnq_s32_f32((float32x4_t)a);
}

XR_INLINE uint32_t sign_bits(i32v a)
{
    return vaddvq_u32((uint32x4_t)((a >> 31) & (i32v){1, 2, 4, 8}));
}

#endif
