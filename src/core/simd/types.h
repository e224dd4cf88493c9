/* Vector types. Include vector.h, not this. */
#ifndef XR_CORE_SIMD_TYPES_H
#define XR_CORE_SIMD_TYPES_H

#include <string.h>
#include <xrast/base.h>

#define XR_INLINE static inline __attribute__((always_inline, unused))

/* For a loop whose count is fixed where it is inlined. Given a number, clang would settle the loop before it
 * knows the count, and leave its vectors in memory. Sanitizer builds define this as nothing, which halves the
 * time to compile a back end. */
#if !defined(XR_UNROLL) && defined(__clang__)
#define XR_UNROLL _Pragma("clang loop unroll(full)")
#pragma clang diagnostic ignored "-Wpass-failed" /* A loop that stays rolled is only slower. */
#elif !defined(XR_UNROLL)
#define XR_UNROLL _Pragma("GCC unroll 16")
#endif

/* A quad is four adjacent lanes: 128 bits, and for fragments 2x2 pixels. */
#if defined(XR_ISA_AVX512)
#define XR_EACH_QUAD(F, ...) F(0, __VA_ARGS__), F(4, __VA_ARGS__), F(8, __VA_ARGS__), F(12, __VA_ARGS__)
#define LANES 16
#elif defined(XR_ISA_AVX2)
#define XR_EACH_QUAD(F, ...) F(0, __VA_ARGS__), F(4, __VA_ARGS__)
#define LANES 8
#else
#define XR_EACH_QUAD(F, ...) F(0, __VA_ARGS__)
#define LANES 4
#endif

enum { QUADS = LANES / 4, ALL_LANES = (1 << LANES) - 1 };

#define XR_LISTED(first, a, b, c, d) a, b, c, d

/* The same four values in every quad. */
#define EVERY_QUAD(type, a, b, c, d) ((type){XR_EACH_QUAD(XR_LISTED, a, b, c, d)})

/* Long chains of operations keep a CPU busy only side by side, so loops take a block of vectors at a turn. */
enum { BLOCK = LANES == 16 ? 2 : 4, BLOCK_LANES = BLOCK * LANES };

#define EACH_OF(count, k) \
    XR_UNROLL             \
    for (size_t k = 0; (k) < (count); (k)++)

typedef float f32v __attribute__((vector_size(4 * LANES)));
typedef int32_t i32v __attribute__((vector_size(4 * LANES)));
typedef uint32_t u32v __attribute__((vector_size(4 * LANES)));
typedef int16_t i16v __attribute__((vector_size(4 * LANES)));
typedef uint16_t u16v __attribute__((vector_size(4 * LANES)));

typedef uint32_t u32x4 __attribute__((vector_size(16)));

/* For each choice of four lanes, their numbers, and then padding. */
static const u32x4 chosen_lanes[16] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

#endif
