/* The numbers that colours are stored as, and the mean of several. These rules were measured on one GPU, and
 * differ from the textbook's only in their rounding. docs/arithmetic.md states them. */
#ifndef XR_CORE_COLOR_H
#define XR_CORE_COLOR_H

#include <xrast/target.h>

#include "core/simd/scalar.h"

/* Bytes. */

/* About round(value * 255), but by way of 12 bits, so 0.5 gives 127. */
static inline uint8_t xr_float_to_byte(float value)
{
    const uint32_t twelve_bits = (uint32_t)(xr_clamp(value, 0, 1) * 4096);
    return (uint8_t)((twelve_bits * 255 + 2047) >> 12);
}

/* The mean of `count` bytes that add up to `sum`. */
uint8_t xr_resolve_bytes(uint32_t sum, uint32_t count);

/* Half floats, as their bits. xrast_half_to_float reads one. Every NaN becomes XR_HALF_NAN. */

enum { XR_HALF_LARGEST = 0x7BFF, XR_HALF_INFINITY = 0x7C00, XR_HALF_NAN = 0x7E00, XR_HALF_SIGN = 0x8000 };

/* A finite number stays finite. */
uint16_t xr_half_toward_zero(float value);

/* Ties go to even. */
uint16_t xr_half_nearest(float value);

/* The mean of `count` halves that add up to `sum`, which a double holds exactly. */
uint16_t xr_resolve_halves(double sum, uint32_t count);

/* a * b + c * d for four halves, as blending rounds it. */
uint16_t xr_half_sum_of_products(float a, float b, float c, float d);

/* sRGB bytes, by tables in XR_SRGB_STEPS parts of one. Alpha is linear, but has a rounding of its own. */

enum { XR_SRGB_STEPS = 16384 };

/* What each byte stands for, which is always a half; and the least value that is stored as that byte. */
extern const uint16_t xr_srgb_decoded[256], xr_srgb_thresholds[256];

uint8_t xr_srgb_encode(float linear);
uint8_t xr_srgb_encode_alpha(float alpha);
float xr_srgb_decode(uint8_t byte);
float xr_srgb_decode_alpha(uint8_t byte);

/* The mean of `count` alpha bytes of an sRGB target that add up to `sum`. */
uint8_t xr_resolve_srgb_alpha(uint32_t sum, uint32_t count);

#endif
