/* Sine, exponential, logarithm and arc tangent, from basic operations alone, since libm's differ between
 * systems. Every back end uses these. The polynomials are minimax fits; docs/arithmetic.md gives their
 * errors. */
#ifndef XR_SIMD_FUNCTIONS_H
#define XR_SIMD_FUNCTIONS_H

#include <math.h>

#include "simd/vector.h"

#define XR_PI 3.14159274F

/* Adding this leaves a number's nearest integer in the low bits of the sum. */
#define XR_ROUNDER 0x1.8p23F

/* Coefficients run from the highest power down. */
XR_INLINE f32v polynomial(f32v x, const float *coefficients, size_t count)
{
    f32v sum = f_splat(coefficients[0]);
    XR_UNROLL
    for (size_t i = 1; i < count; i++) {
        sum = sum * x + coefficients[i];
    }
    return sum;
}

#define POLYNOMIAL(x, coefficients) polynomial(x, coefficients, sizeof(coefficients) / sizeof(float))

/* sin(x - turns * pi), for turns that bring x within a quarter circle of zero. Pi comes in three parts, of
 * which the first two have so few bits that their products are exact. */
XR_INLINE f32v reduced_sine(f32v x, f32v turns)
{
    static const float terms[] = {2.60578395e-06F, -0.000198096663F, 0.00833306834F, -0.166666597F};
    f32v angle = ((x - turns * 3.140625F) - turns * 9.67502593994140625e-4F) - turns * 1.50995803e-7F;
    /* Only a huge x is out of range by now. This operand order lets NaN through. */
    angle = f_min(f_splat(XR_PI / 2), f_max(f_splat(-XR_PI / 2), angle));
    const f32v square = angle * angle;
    return angle + (angle * square) * POLYNOMIAL(square, terms);
}

XR_INLINE f32v f_sin(f32v x)
{
    const f32v rounded = x * 0.318309873F + XR_ROUNDER;
    return f_flip_sign(reduced_sine(x, rounded - XR_ROUNDER), (u32v)rounded << 31);
}

XR_INLINE f32v f_cos(f32v x)
{
    const f32v rounded = (x * 0.318309873F + 0.5F) + XR_ROUNDER;
    return f_flip_sign(reduced_sine(x, (rounded - XR_ROUNDER) - 0.5F), (u32v)rounded << 31);
}

/* Results too small to be normal are zero. */
XR_INLINE f32v f_exp2(f32v x)
{
    static const float terms[] = {
        0.000153293106F, 0.00133909704F, 0.00961849932F, 0.0555035956F, 0.240226477F, 0.693147182F, 1};
    const f32v bounded = f_clamp(x, f_splat(-126), f_splat(128));
    const f32v rounded = bounded + XR_ROUNDER;
    const f32v power = POLYNOMIAL(bounded - (rounded - XR_ROUNDER), terms);
    const f32v scaled = (f32v)((u32v)power + ((u32v)rounded << 23));
    return f_select(f_less_equal(f_splat(-126), x), scaled, f_max(f_splat(0), x));
}

/* For positive, normal, finite x. */
XR_INLINE f32v f_log2_unchecked(f32v x)
{
    static const float terms[] = {0.129542306F,  -0.208626807F, 0.21495305F,   -0.238715336F, 0.28797555F,
                                  -0.360714853F, 0.480908692F,  -0.721347213F, 1.44269502F};
    const uint32_t root_of_half = 0x3F3504F3;
    const u32v relative = (u32v)x - root_of_half;
    const f32v near_zero = (f32v)((relative & 0x7FFFFFU) + root_of_half) - 1.0F;
    return i_to_float((i32v)relative >> 23) + near_zero * POLYNOMIAL(near_zero, terms);
}

/* Denormals count as zero. */
XR_INLINE f32v f_log2(f32v x)
{
    const f32v smallest = f_splat(0x1p-126F);
    const f32v low = f_select(f_less(-smallest, x), f_splat(-INFINITY), f_splat(NAN));
    const f32v finite = f_select(f_less(x, smallest), low, f_log2_unchecked(x));
    return f_select(f_less(x, f_splat(INFINITY)), finite, x);
}

XR_INLINE f32v f_pow(f32v x, f32v y)
{
    const vmask gives_one = f_equal(y, f_splat(0)) & f_less_equal(f_splat(0), x);
    return f_select(gives_one, f_splat(1), f_exp2(y * f_log2(x)));
}

XR_INLINE f32v f_atan2(f32v y, f32v x)
{
    static const float terms[] = {0.00297553698F, -0.0165850837F, 0.0435600914F, -0.0758115426F,
                                  0.106792226F,   -0.142142847F,  0.199941471F,  -0.333331674F};
    const f32v across = f_abs(x);
    const f32v up = f_abs(y);
    f32v slope = f_select(f_equal(across, up), f_splat(1), f_min(across, up) / f_max(across, up));
    slope = f_select(f_equal(up, f_splat(0)), up, slope);
    const f32v square = slope * slope;
    f32v angle = slope + (slope * square) * POLYNOMIAL(square, terms);
    angle = f_select(f_less(across, up), XR_PI / 2 - angle, angle);
    angle = f_select(f_less(x, f_splat(0)), XR_PI - angle, angle);
    return f_select(f_is_number(x) & f_is_number(y), f_flip_sign(angle, (u32v)y), f_splat(NAN));
}

/* The sRGB byte nearest to a linear value. */
XR_INLINE i32v f_to_srgb_byte(f32v linear)
{
    const f32v x = f_saturate(linear);
    const f32v curve = f_pow(x, f_splat(1 / 2.4F)) * 1.055F - 0.055F;
    return f_round_to_int(f_select(f_less_equal(x, f_splat(0.0031308F)), x * 12.92F, curve) * 255.0F);
}

#endif
