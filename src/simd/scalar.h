/* The same rules as vector.h, for one number at a time. */
#ifndef XR_SIMD_SCALAR_H
#define XR_SIMD_SCALAR_H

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

/* A NaN on either side gives b. */
static inline float xr_min(float a, float b)
{
    return a < b ? a : b;
}

static inline float xr_max(float a, float b)
{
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
