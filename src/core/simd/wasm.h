/* The primitives that vector.h lists, for WebAssembly's SIMD128. */
#ifndef XR_CORE_SIMD_WASM_H
#define XR_CORE_SIMD_WASM_H

#include <wasm_simd128.h>

#include "core/simd/types.h"

#define XR_HAS_BYTE_SHUFFLE
#define XR_HAS_FLOAT_MIN_MAX
#define XR_HAS_INTEGER_MIN_MAX
#define XR_HAS_ROUNDING

#define WASM_BINARY(type, name, instruction)                   \
    XR_INLINE type name(type a, type b)                        \
    {                                                          \
        return (type)wasm_##instruction((v128_t)a, (v128_t)b); \
    }

WASM_BINARY(u16v, u16_add_saturated, u16x8_add_sat)
WASM_BINARY(u16v, u16_sub_saturated, u16x8_sub_sat)
WASM_BINARY(u32v, bytes_add_saturated, u8x16_add_sat)
WASM_BINARY(u32v, bytes_sub_saturated, u8x16_sub_sat)
WASM_BINARY(u32v, bytes_min, u8x16_min)
WASM_BINARY(u32v, bytes_max, u8x16_max)
WASM_BINARY(i32v, i_min, i32x4_min)
WASM_BINARY(i32v, i_max, i32x4_max)
WASM_BINARY(u32v, shuffle_bytes, i8x16_swizzle)

XR_INLINE u16v u16_mul_high(u16v a, u16v b)
{
    return (u16v)wasm_i16x8_shuffle(wasm_u32x4_extmul_low_u16x8((v128_t)a, (v128_t)b),
                                    wasm_u32x4_extmul_high_u16x8((v128_t)a, (v128_t)b), 1, 3, 5, 7, 9, 11, 13,
                                    15);
}

/* The pseudo-minimum and maximum give their first operand for a NaN. */
XR_INLINE f32v f_min(f32v a, f32v b)
{
    return (f32v)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

XR_INLINE f32v f_max(f32v a, f32v b)
{
    return (f32v)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

XR_INLINE f32v f_sqrt(f32v a)
{
    return (f32v)wasm_f32x4_sqrt((v128_t)a);
}

XR_INLINE f32v f_round(f32v a)
{
    return (f32v)wasm_f32x4_nearest((v128_t)a);
}

XR_INLINE f32v f_floor(f32v a)
{
    return (f32v)wasm_f32x4_floor((v128_t)a);
}

XR_INLINE i32v f_round_to_int(f32v a)
{
    return (i32v)wasm_i32x4_trunc_sat_f32x4((v128_t)f_round(a));
}

XR_INLINE uint32_t sign_bits(i32v a)
{
    return wasm_i32x4_bitmask((v128_t)a);
}

#endif
