/* Half floats: a sign, 5 bits of exponent and 10 of fraction. */
#include <math.h>

#include "core/color.h"

enum { FRACTION_BITS = 10, LEAST_EXPONENT = -14 };

static float power_of_two(int32_t exponent)
{
    return xr_float_of((uint32_t)(exponent + 127) << 23);
}

/* floor(log2(abs(value))), and -127 for 0. */
static int32_t exponent_of(float value)
{
    return (int32_t)(xr_bits_of(value) >> 23 & 255) - 127;
}

float xrast_half_to_float(uint16_t half)
{
    const int32_t exponent = half >> FRACTION_BITS & 31;
    const int32_t fraction = half & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? (float)fraction * 0x1p-24F
                                       : (float)(1024 + fraction) * power_of_two(exponent - 25);
    return half & XR_HALF_SIGN ? -size : size;
}

/* Halves of one exponent are evenly spaced, and their bits count those steps. A step too many carries into
 * the exponent, which is right. */
static uint16_t to_half(double value, double (*to_whole)(double), int32_t limit)
{
    const uint16_t sign = signbit(value) ? XR_HALF_SIGN : 0;
    if (!isfinite(value)) {
        return isnan(value) ? XR_HALF_NAN : sign | XR_HALF_INFINITY;
    }
    const int32_t exponent = xr_max_int(exponent_of((float)value), LEAST_EXPONENT);
    const int32_t steps = (int32_t)to_whole(fabs(value) * power_of_two(FRACTION_BITS - exponent));
    return (uint16_t)(sign | xr_min_int(((exponent - LEAST_EXPONENT) << FRACTION_BITS) + steps, limit));
}

uint16_t xr_half_toward_zero(float value)
{
    return to_half(value, trunc, XR_HALF_LARGEST);
}

uint16_t xr_half_nearest(float value)
{
    return to_half(value, rint, XR_HALF_INFINITY);
}

uint16_t xr_resolve_halves(double sum, uint32_t count)
{
    return to_half(sum / count, round, XR_HALF_INFINITY);
}

/* A whole number stays. Any other takes its odd neighbour, which keeps a trace of the bits that were lost. */
static int32_t to_odd(float value)
{
    const float below = floorf(value);
    return (int32_t)below | (below < value);
}

/* The products are exact. The GPU then adds them in fixed point, with 13 bits below the larger's leading one.
 */
uint16_t xr_half_sum_of_products(float a, float b, float c, float d)
{
    const float first = a == 0 || b == 0 ? 0 : a * b; /* even times an infinity */
    const float second = c == 0 || d == 0 ? 0 : c * d;
    if (!isfinite(first + second) || (first == 0 && second == 0)) {
        return xr_half_nearest(first + second);
    }
    const int32_t unit = xr_max_int(first != 0 ? exponent_of(a) + exponent_of(b) : INT32_MIN,
                                    second != 0 ? exponent_of(c) + exponent_of(d) : INT32_MIN) -
                         13;
    int32_t sum = to_odd(first * power_of_two(-unit)) + to_odd(second * power_of_two(-unit));
    if (sum > -4096 && sum < 4096 && unit > -26) {
        sum -= sum % 2;
    }
    return xr_half_nearest((float)sum * power_of_two(unit));
}
