/* Sine, exponential, logarithm and arc tangent, from basic operations alone, since libm's differ between
 * systems. Every back end uses these. The polynomials are minimax fits; docs/arithmetic.md gives their
 * errors. */
#ifndef XR_CORE_SIMD_FUNCTIONS_H
#define XR_CORE_SIMD_FUNCTIONS_H

#include <math.h>

#include "core/simd/vector.h"

#define XR_FLOAT_PI 3.14159274F

/* Floats of this size, 1.5 * 2^23, are 1 apart. So adding it rounds a small number to the nearest integer,
 * and leaves that integer in the low bits of the sum. */
#define XR_ROUNDER 0x1.8p23F

/* The functions of `count` vectors, at most BLOCK, work in place. */

/* Horner's rule, so terms run from the highest power down. The vectors take each term side by side, which
 * hides the wait for each product. Were the loop of terms unrolled, compilers would undo that order. */
XR_INLINE void polynomials(const f32v *x, size_t count, const float *terms, size_t term_count, f32v *sums)
{
    EACH_OF (count, k) {
        sums[k] = terms[0] * x[k] + terms[1];
    }
    _Pragma("GCC unroll 1") for (size_t i = 2; i < term_count; i++)
    {
        EACH_OF (count, k) {
            sums[k] = sums[k] * x[k] + terms[i];
        }
    }
}

#define POLYNOMIALS(x, count, terms, sums) polynomials(x, count, terms, sizeof(terms) / sizeof(float), sums)

/* Takes away a multiple of pi, or for a cosine an odd multiple of its half, to get within a quarter circle of
 * zero. Each pi flips the sine, and so the sign of the result. 0.318... is 1 / pi. Pi itself comes in three
 * parts, of which the first two have so few bits that their products are exact. */
XR_INLINE f32v reduced_angle(f32v x, bool is_cosine)
{
    const f32v rounded = (is_cosine ? x * 0.318309873F + 0.5F : x * 0.318309873F) + XR_ROUNDER;
    const f32v turns = is_cosine ? (rounded - XR_ROUNDER) - 0.5F : rounded - XR_ROUNDER;
    const f32v angle = ((x - turns * 3.140625F) - turns * 9.67502593994140625e-4F) - turns * 1.50995803e-7F;
    /* Only a huge x is out of range by now. This operand order lets NaN through. */
    return f_flip_sign(f_min(f_splat(XR_FLOAT_PI / 2), f_max(f_splat(-XR_FLOAT_PI / 2), angle)),
                       (u32v)rounded << 31);
}

/* sin(x) = x + x^3 P(x^2) */
XR_INLINE void sines_of_reduced(f32v *angles, size_t count)
{
    static const float terms[] = {2.60578395e-06F, -0.000198096663F, 0.00833306834F, -0.166666597F};
    f32v squares[BLOCK], sums[BLOCK];
    EACH_OF (count, k) {
        squares[k] = angles[k] * angles[k];
    }
    POLYNOMIALS(squares, count, terms, sums);
    EACH_OF (count, k) {
        angles[k] += (angles[k] * squares[k]) * sums[k];
    }
}

/* 2^x = 2^n 2^f, where n is the nearest integer. A polynomial gives 2^f, and n is added to the bits of its
 * exponent. Results too small to be normal are zero. */
XR_INLINE void powers_of_two(f32v *x, size_t count)
{
    static const float terms[] = {
        0.000153293106F, 0.00133909704F, 0.00961849932F, 0.0555035956F, 0.240226477F, 0.693147182F, 1};
    f32v rounded[BLOCK], fractions[BLOCK], sums[BLOCK];
    EACH_OF (count, k) {
        const f32v bounded = f_clamp(x[k], f_splat(-126), f_splat(128));
        rounded[k] = bounded + XR_ROUNDER;
        fractions[k] = bounded - (rounded[k] - XR_ROUNDER);
    }
    POLYNOMIALS(fractions, count, terms, sums);
    EACH_OF (count, k) {
        const f32v scaled = (f32v)((u32v)sums[k] + ((u32v)rounded[k] << 23));
        x[k] = f_select(f_less_equal(f_splat(-126), x[k]), scaled, f_max(f_splat(0), x[k]));
    }
}

/* With this taken from its bits, a number's exponent is the whole number nearest to its logarithm. */
#define XR_ROOT_OF_HALF_BITS 0x3F3504F3U

/* For positive, normal, finite x. That is 2^n m, with m from sqrt(1/2) to sqrt(2), and its logarithm is n +
 * (m - 1) P(m - 1). */
XR_INLINE void unchecked_logarithms(f32v *x, size_t count)
{
    static const float terms[] = {0.129542306F,  -0.208626807F, 0.21495305F,   -0.238715336F, 0.28797555F,
                                  -0.360714853F, 0.480908692F,  -0.721347213F, 1.44269502F};
    f32v near_zero[BLOCK], sums[BLOCK];
    EACH_OF (count, k) {
        near_zero[k] =
            (f32v)((((u32v)x[k] - XR_ROOT_OF_HALF_BITS) & 0x7FFFFFU) + XR_ROOT_OF_HALF_BITS) - 1.0F;
    }
    POLYNOMIALS(near_zero, count, terms, sums);
    EACH_OF (count, k) {
        x[k] = i_to_float((i32v)((u32v)x[k] - XR_ROOT_OF_HALF_BITS) >> 23) + near_zero[k] * sums[k];
    }
}

/* To the base 2. Denormals count as zero. */
XR_INLINE void logarithms(f32v *x, size_t count)
{
    const f32v smallest = f_splat(0x1p-126F);
    f32v usual[BLOCK];
    EACH_OF (count, k) {
        usual[k] = x[k];
    }
    unchecked_logarithms(usual, count);
    EACH_OF (count, k) {
        const f32v low = f_select(f_less(-smallest, x[k]), f_splat(-INFINITY), f_splat(NAN));
        x[k] =
            f_select(f_less(x[k], f_splat(INFINITY)), f_select(f_less(x[k], smallest), low, usual[k]), x[k]);
    }
}

/* What to raise 2 to for pow(x, y): y log2(x). But a y of 0 gives 0 even where the logarithm is infinite, so
 * that pow(0, 0) is 1. */
XR_INLINE f32v power_exponent(f32v x, f32v y, f32v logarithm)
{
    return f_select(f_equal(y, f_splat(0)) & f_less_equal(f_splat(0), x), f_splat(0), y * logarithm);
}

#define OF_ONE_VECTOR(name, function, argument) \
    XR_INLINE f32v name(f32v x)                 \
    {                                           \
        f32v value = argument;                  \
        function(&value, 1);                    \
        return value;                           \
    }

OF_ONE_VECTOR(f_sin, sines_of_reduced, reduced_angle(x, false))
OF_ONE_VECTOR(f_cos, sines_of_reduced, reduced_angle(x, true))
OF_ONE_VECTOR(f_exp2, powers_of_two, x)
OF_ONE_VECTOR(f_log2, logarithms, x)
OF_ONE_VECTOR(f_log2_unchecked, unchecked_logarithms, x)

XR_INLINE f32v f_pow(f32v x, f32v y)
{
    return f_exp2(power_exponent(x, y, f_log2(x)));
}

/* The polynomial covers slopes from 0 to 1, an eighth of the circle. That angle is then mirrored in the
 * diagonal, in the y axis and in the x axis, as the point requires. */
XR_INLINE f32v f_atan2(f32v y, f32v x)
{
    static const float terms[] = {0.00297553698F, -0.0165850837F, 0.0435600914F, -0.0758115426F,
                                  0.106792226F,   -0.142142847F,  0.199941471F,  -0.333331674F};
    const f32v across = f_abs(x);
    const f32v up = f_abs(y);
    f32v slope = f_select(f_equal(across, up), f_splat(1), f_min(across, up) / f_max(across, up));
    slope = f_select(f_equal(up, f_splat(0)), up, slope);
    const f32v square = slope * slope;
    f32v angle;
    POLYNOMIALS(&square, 1, terms, &angle);
    angle = slope + (slope * square) * angle;
    angle = f_select(f_less(across, up), XR_FLOAT_PI / 2 - angle, angle);
    angle = f_select(f_less(x, f_splat(0)), XR_FLOAT_PI - angle, angle);
    return f_select(f_is_number(x) & f_is_number(y), f_flip_sign(angle, (u32v)y), f_splat(NAN));
}

#endif
