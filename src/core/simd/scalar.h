/* The same rules as vector.h, for one number at a time. */
#ifndef XR_CORE_SIMD_SCALAR_H
#define XR_CORE_SIMD_SCALAR_H

#include <string.h>
#include <xrast/base.h>

static inline uint32_t xr_bits_of(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline float xr_float_of(uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Where it knows that a bound is a number, clang picks AArch64's fminnm or fmaxnm, which let a signalling NaN
 * through. This keeps it from knowing. */
#ifdef __aarch64__
#define XR_HIDE_BOUND(bound) __asm__("" : "+w"(bound))
#else
#define XR_HIDE_BOUND(bound) (void)0
#endif

/* A NaN on either side gives b. */
static inline float xr_min(float a, float b)
{
    XR_HIDE_BOUND(b);
    return a < b ? a : b;
}

static inline float xr_max(float a, float b)
{
    XR_HIDE_BOUND(b);
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline float xr_clamp(float a, float low, float high)
{
    return xr_min(xr_max(a, low), high);
}

static inline int32_t xr_min_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t xr_max_int(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

#endif
