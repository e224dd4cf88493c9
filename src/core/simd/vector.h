/* Vectors of LANES 32-bit lanes, with the same results on every instruction set. A file picks one by defining
 * XR_ISA_SSE2, XR_ISA_AVX2, XR_ISA_AVX512, XR_ISA_NEON or XR_ISA_SIMD128 first; otherwise it gets four
 * portable lanes. C's operators do most of the work. Each instruction set supplies the rest:
 *
 *   f_min, f_max           a < b ? a : b and a > b ? a : b, so a NaN gives b
 *   f_round, f_floor       keep the sign of zero; ties go to even
 *   f_round_to_int         for values that fit
 *   sign_bits              bit i is the sign of lane i
 *   u16_*, bytes_*         on the halves or the bytes of each lane
 *   load_quads, store_quads, load_spread, store_chosen, store_past_cache, and masks
 *
 * What an instruction set has no better way to do is written here once. */
#ifndef XR_CORE_SIMD_VECTOR_H
#define XR_CORE_SIMD_VECTOR_H

#include "core/simd/scalar.h"

#if defined(XR_ISA_SSE2) || defined(XR_ISA_AVX2) || defined(XR_ISA_AVX512)
#include "core/simd/x86.h"
#elif defined(XR_ISA_NEON)
#include "core/simd/neon.h"
#elif defined(XR_ISA_SIMD128)
#include "core/simd/wasm.h"
#else
#include "core/simd/portable.h"
#endif

#define XR_FOUR_TIMES(first, value) value, value, value, value
#define XR_COUNTING(first, unused) (first), (first) + 1, (first) + 2, (first) + 3
#define XR_PICK(first, i) ((first) + (i) % 4 + (i) / 4 * LANES)
#define XR_PICKED(first, a, b, c, d) \
    XR_PICK(first, a), XR_PICK(first, b), XR_PICK(first, c), XR_PICK(first, d)

#define LANE_NUMBERS ((i32v){XR_EACH_QUAD(XR_COUNTING, 0)})

#ifdef __clang__
#define XR_SHUFFLE(x, y, ...) __builtin_shufflevector(x, y, __VA_ARGS__)
#else
#define XR_SHUFFLE(x, y, ...) __builtin_shuffle(x, y, (i32v){__VA_ARGS__})
#endif

/* Within each quad: 0 to 3 pick from x, and 4 to 7 from y. */
#define QUAD_SHUFFLE(x, y, a, b, c, d) XR_SHUFFLE(x, y, XR_EACH_QUAD(XR_PICKED, a, b, c, d))
#define QUAD_LANE(x, i) QUAD_SHUFFLE(x, x, i, i, i, i)

/* Lane i fills quad i. */
#define XR_QUARTER(first, unused) (first) / 4, (first) / 4, (first) / 4, (first) / 4
#define LANES_TO_QUADS(x) XR_SHUFFLE(x, x, XR_EACH_QUAD(XR_QUARTER, 0))

XR_INLINE f32v f_splat(float value)
{
    return (f32v){XR_EACH_QUAD(XR_FOUR_TIMES, value)};
}

XR_INLINE i32v i_splat(int32_t value)
{
    return (i32v){XR_EACH_QUAD(XR_FOUR_TIMES, value)};
}

XR_INLINE u32v u_splat(uint32_t value)
{
    return (u32v){XR_EACH_QUAD(XR_FOUR_TIMES, value)};
}

XR_INLINE u16v u16_splat(uint16_t value)
{
    return (u16v)u_splat(value * 0x10001U);
}

/* Loads and stores need no alignment, and memory may have any type. */
XR_INLINE u32v u_load(const void *from)
{
    u32v value;
    memcpy(&value, from, sizeof value);
    return value;
}

XR_INLINE i32v i_load(const void *from)
{
    return (i32v)u_load(from);
}

XR_INLINE f32v f_load(const void *from)
{
    f32v value;
    memcpy(&value, from, sizeof value);
    return value;
}

XR_INLINE void u_store(void *to, u32v value)
{
    memcpy(to, &value, sizeof value);
}

XR_INLINE void i_store(void *to, i32v value)
{
    u_store(to, (u32v)value);
}

XR_INLINE void f_store(void *to, f32v value)
{
    memcpy(to, &value, sizeof value);
}

XR_INLINE void load_block(const void *from, f32v values[BLOCK])
{
    EACH_OF (BLOCK, k) {
        values[k] = f_load((const float *)from + k * LANES);
    }
}

XR_INLINE void store_block(void *to, const f32v values[BLOCK])
{
    EACH_OF (BLOCK, k) {
        f_store((float *)to + k * LANES, values[k]);
    }
}

XR_INLINE f32v i_to_float(i32v a)
{
    return __builtin_convertvector(a, f32v);
}

/* Truncates; for values that fit. */
XR_INLINE i32v f_to_int(f32v a)
{
    return __builtin_convertvector(a, i32v);
}

XR_INLINE f32v f_abs(f32v a)
{
    return (f32v)((i32v)a & INT32_MAX);
}

XR_INLINE f32v f_flip_sign(f32v a, u32v sign)
{
    return (f32v)((u32v)a ^ (sign & 0x80000000U));
}

#ifndef XR_HAS_BLEND
/* Each lane of the mask is all ones or 0. */
XR_INLINE i32v select_by_lanes(i32v mask, i32v if_true, i32v if_false)
{
    return (if_true & mask) | (if_false & ~mask);
}
#endif

#ifndef XR_HAS_MASK_REGISTERS
typedef i32v vmask;

XR_INLINE vmask f_less(f32v a, f32v b)
{
    return a < b;
}

XR_INLINE vmask f_less_equal(f32v a, f32v b)
{
    return a <= b;
}

XR_INLINE vmask f_equal(f32v a, f32v b)
{
    return a == b;
}

XR_INLINE vmask i_less(i32v a, i32v b)
{
    return a < b;
}

XR_INLINE vmask i_equal(i32v a, i32v b)
{
    return a == b;
}

XR_INLINE i32v i_select(vmask mask, i32v if_true, i32v if_false)
{
    return select_by_lanes(mask, if_true, if_false);
}

XR_INLINE i32v mask_lanes(vmask mask)
{
    return mask;
}

XR_INLINE uint32_t mask_bits(vmask mask)
{
    return sign_bits(mask);
}

/* From the bit `first` upward. */
XR_INLINE vmask mask_from_word(uint32_t bits, uint32_t first)
{
    const u32v each = u_splat(1U << first) << (u32v)LANE_NUMBERS;
    return (u_splat(bits) & each) == each;
}

/* Consecutive quads from memory go to the quads that `lanes` names. May read a quad on either side of them.
 */
XR_INLINE u32v load_spread(const uint32_t *from, uint32_t lanes)
{
    return u_load(from - (LANES == 8 ? (~lanes & 1) * 4 : 0));
}
#endif

XR_INLINE vmask mask_from_bits(uint32_t bits)
{
    return mask_from_word(bits, 0);
}

XR_INLINE f32v f_select(vmask mask, f32v if_true, f32v if_false)
{
    return (f32v)i_select(mask, (i32v)if_true, (i32v)if_false);
}

XR_INLINE u32v u_select(vmask mask, u32v if_true, u32v if_false)
{
    return (u32v)i_select(mask, (i32v)if_true, (i32v)if_false);
}

/* Zero in the other lanes. */
XR_INLINE u32v u_where(vmask mask, u32v value)
{
#ifdef XR_HAS_MASK_REGISTERS
    return u_select(mask, value, u_splat(0));
#else
    return value & (u32v)mask;
#endif
}

XR_INLINE vmask f_is_number(f32v a)
{
    return f_equal(a, a);
}

#ifndef XR_HAS_FLOAT_MIN_MAX
XR_INLINE f32v f_min(f32v a, f32v b)
{
    XR_HIDE_BOUND(b);
    return f_select(f_less(a, b), a, b);
}

XR_INLINE f32v f_max(f32v a, f32v b)
{
    XR_HIDE_BOUND(b);
    return f_select(f_less(b, a), a, b);
}
#endif

#ifndef XR_CORE_SIMD_X86_H
XR_INLINE u32v load_quads(const void *const from[QUADS])
{
    return u_load(from[0]);
}

XR_INLINE void store_quads(void *const to[QUADS], u32v value)
{
    u_store(to[0], value);
}

XR_INLINE void store_past_cache(void *aligned, u32v value)
{
    u_store(aligned, value);
}

XR_INLINE void end_stores_past_cache(void)
{
}
#endif

#if LANES == 4
/* Packs the lanes that `bits` names, and returns their count. May write a whole vector. */
XR_INLINE size_t store_chosen(uint32_t *to, u32v value, uint32_t bits)
{
    size_t count = 0;
    XR_UNROLL
    for (int lane = 0; lane < LANES; lane++) {
        to[count] = value[lane];
        count += bits >> lane & 1;
    }
    return count;
}
#endif

#ifndef XR_HAS_INTEGER_MIN_MAX
XR_INLINE i32v i_min(i32v a, i32v b)
{
    return i_select(i_less(a, b), a, b);
}

XR_INLINE i32v i_max(i32v a, i32v b)
{
    return i_select(i_less(a, b), b, a);
}
#endif

/* One byte of each lane, as both of its 16-bit halves. */
XR_INLINE u16v byte_in_halves(u32v a, uint32_t byte)
{
#ifdef XR_HAS_BYTE_SHUFFLE
    /* An index of 0x80 picks zero. */
    return (u16v)shuffle_bytes(a, EVERY_QUAD(u32v, 0, 0x40004, 0x80008, 0xC000C) +
                                      (0x80008000U + byte * 0x10001));
#else
    const u32v chosen = a >> 8 * byte & 255;
    return (u16v)(chosen | chosen << 16);
#endif
}

#ifndef XR_HAS_ROUNDING
XR_INLINE f32v f_round(f32v a)
{
    const f32v size = f_abs(a);
    const f32v whole = f_select(f_less(size, f_splat(0x1p23F)), (size + 0x1p23F) - 0x1p23F, size);
    return f_flip_sign(whole, (u32v)a);
}

XR_INLINE f32v f_floor(f32v a)
{
    const f32v nearest = f_round(a);
    return nearest - f_select(f_less(a, nearest), f_splat(1), f_splat(0));
}
#endif

/* NaN gives `low`. */
XR_INLINE f32v f_clamp(f32v a, f32v low, f32v high)
{
    return f_min(f_max(a, low), high);
}

XR_INLINE f32v f_saturate(f32v a)
{
    return f_clamp(a, f_splat(0), f_splat(1));
}

/* Lane i of each quad of vector j changes places with lane j of vector i. */
XR_INLINE void transpose_quads(u32v rows[4])
{
    const u32v low_ab = QUAD_SHUFFLE(rows[0], rows[1], 0, 4, 1, 5);
    const u32v high_ab = QUAD_SHUFFLE(rows[0], rows[1], 2, 6, 3, 7);
    const u32v low_cd = QUAD_SHUFFLE(rows[2], rows[3], 0, 4, 1, 5);
    const u32v high_cd = QUAD_SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = QUAD_SHUFFLE(low_ab, low_cd, 0, 1, 4, 5);
    rows[1] = QUAD_SHUFFLE(low_ab, low_cd, 2, 3, 6, 7);
    rows[2] = QUAD_SHUFFLE(high_ab, high_cd, 0, 1, 4, 5);
    rows[3] = QUAD_SHUFFLE(high_ab, high_cd, 2, 3, 6, 7);
}

/* fields[k] gets word k of each lane's record, which starts `scale` * indices[lane] bytes after `base`.
 * Plain loads and a transpose beat the CPUs' gather instructions, and need none. */
XR_INLINE void gather_records(const void *base, const uint32_t indices[LANES], size_t scale, u32v fields[4])
{
    XR_UNROLL
    for (int k = 0; k < 4; k++) {
        const void *from[QUADS];
        XR_UNROLL
        for (int quad = 0; quad < QUADS; quad++) {
            from[quad] = (const char *)base + indices[4 * quad + k] * scale;
        }
        fields[k] = load_quads(from);
    }
    transpose_quads(fields);
}

/* The reverse, into records that are `stride` words apart. Spoils `fields`. */
XR_INLINE void scatter_records(uint32_t *first, size_t stride, u32v fields[4])
{
    transpose_quads(fields);
    XR_UNROLL
    for (size_t k = 0; k < 4; k++) {
        void *to[QUADS];
        XR_UNROLL
        for (size_t quad = 0; quad < QUADS; quad++) {
            to[quad] = first + (4 * quad + k) * stride;
        }
        store_quads(to, fields[k]);
    }
}

#endif
