/* Each function reduces its argument to a short interval and sums a Taylor series there, smallest term first.
 */
#include "base/trig.h"

#include <math.h>

/* pi/2, pi/180 and log 2, each as a sum of pieces, which together are more exact than a double. The leading
 * pieces end in many zero bits, so that their products below are exact. */
static const double HALF_PI_PIECES[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
static const double DEGREE_PIECES[] = {0x1.1df46a2p-6, 0x1.4a74e45707630p-36};
static const double LOG_2_PIECES[] = {0x1.62e42feep-1, 0x1.a39ef35793c76p-33};

/* quarter_turns * pi/2 + high + low, where |high| is at most about pi/4 and low is its rounding error. */
typedef struct reduced_angle {
    int quarter_turns;
    double high, low;
} reduced_angle;

/* Knuth's two-sum: high + low is exactly a + b. */
static reduced_angle angle_from_sum(double quarter_turns, double a, double b)
{
    const double high = a + b;
    const double part_of_b = high - a;
    return (reduced_angle){(int)quarter_turns, high, (a - (high - part_of_b)) + (b - part_of_b)};
}

/* Whole quarter turns come off exactly. The rest is split, so that its larger product is exact too. */
static reduced_angle reduce_degrees(double degrees)
{
    if (!isfinite(degrees)) {
        return (reduced_angle){0, NAN, 0};
    }
    const double within_turn = fmod(degrees, 360);
    const double quarter_turns = rint(within_turn / 90);
    const double rest = within_turn - 90 * quarter_turns;
    const double head = (float)rest;
    return angle_from_sum(quarter_turns, head * DEGREE_PIECES[0],
                          (rest - head) * DEGREE_PIECES[0] + rest * DEGREE_PIECES[1]);
}

/* Cody and Waite's reduction: the multiple of pi/2 is subtracted a piece at a time. */
static reduced_angle reduce_radians(double radians)
{
    if (!isfinite(radians)) {
        return (reduced_angle){0, NAN, 0};
    }
    const double x = fabs(radians) > 1e6 ? fmod(radians, 2 * XR_PI) : radians;
    const double quarter_turns = rint(x * (2 / XR_PI));
    const reduced_angle angle = angle_from_sum(quarter_turns, x - quarter_turns * HALF_PI_PIECES[0],
                                               -quarter_turns * HALF_PI_PIECES[1]);
    return angle_from_sum(quarter_turns, angle.high, angle.low - quarter_turns * HALF_PI_PIECES[2]);
}

/* 1 - x^2/(n(n+1)) * (1 - x^2/((n+2)(n+3)) * (1 - ...)) for n = first: what sine and cosine have in common.
 */
static double alternating_series(double square, int first)
{
    double sum = 1;
    for (int n = first + 14; n >= first; n -= 2) {
        sum = 1 - square / (n * (n + 1)) * sum;
    }
    return sum;
}

/* In the even quadrants this is the sine of the small angle, and in the odd ones its cosine. The low part
 * enters by the derivative. */
static double sine(reduced_angle angle, int added_quarter_turns)
{
    const unsigned quadrant = (unsigned)(angle.quarter_turns + added_quarter_turns) % 4;
    const double x = angle.high;
    const double square = x * x;
    const double magnitude =
        quadrant % 2 == 0
            ? x + (angle.low * (1 - square / 2) - x * square / 6 * alternating_series(square, 4))
            : 1 - (square / 2 * alternating_series(square, 3) + x * angle.low);
    /* Subtracting keeps an exact zero positive. */
    return quadrant < 2 ? magnitude : 0 - magnitude;
}

double xr_sin_degrees(double degrees)
{
    return sine(reduce_degrees(degrees), 0);
}

double xr_cos_degrees(double degrees)
{
    return sine(reduce_degrees(degrees), 1);
}

double xr_tan_degrees(double degrees)
{
    const reduced_angle angle = reduce_degrees(degrees);
    return sine(angle, 0) / sine(angle, 1);
}

double xr_sin(double radians)
{
    return sine(reduce_radians(radians), 0);
}

double xr_cos(double radians)
{
    return sine(reduce_radians(radians), 1);
}

/* s/3 + s^2/5 + s^3/7 + ..., for |s| up to 1/16. */
static double odd_reciprocal_series(double s)
{
    double sum = 0;
    for (int n = 29; n >= 3; n -= 2) {
        sum = s * (1.0 / n + sum);
    }
    return sum;
}

/* For t in [0, 1]: atan t = atan c + atan((t - c) / (1 + tc)), with c the quarter just below t. */
static double arc_tangent(double t)
{
    static const double AT_QUARTERS[] = {0, 0.24497866312686415417, 0.46364760900080611621,
                                         0.64350110879328438680, XR_PI / 4};
    const int quarters = (int)(t * 4);
    const double c = quarters / 4.0;
    const double u = (t - c) / (1 + t * c);
    return AT_QUARTERS[quarters] + (u + u * odd_reciprocal_series(-u * u));
}

/* Works in the first eighth of the circle, where the ratio is at most 1, and reflects the angle from there.
 * Equal sizes need no ratio, which also serves for two zeros or two infinities. */
double xr_atan2(double y, double x)
{
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    const double across = fabs(x);
    const double up = fabs(y);
    double angle = up == 0 ? 0 : XR_PI / 4;
    if (up != across) {
        angle = up < across ? arc_tangent(up / across) : XR_PI / 2 - arc_tangent(across / up);
    }
    angle = x < 0 ? XR_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

/* The other leg of a right triangle whose hypotenuse is 1. Near 1, (1 - x)(1 + x) keeps the digits that 1 -
 * x^2 would lose. */
static double other_leg(double x)
{
    return fabs(x) >= 1 ? 0 : sqrt((1 - x) * (1 + x));
}

double xr_asin(double x)
{
    return xr_atan2(x, other_leg(x));
}

double xr_acos(double x)
{
    return xr_atan2(other_leg(x), x);
}

/* e^x = 2^k * e^r, where k is the whole number that leaves |r| at most log(2) / 2. */
double xr_exp(double x)
{
    /* Out here the result is 0 or infinite in a double. NaN comes this way too, and stays NaN. */
    if (!(fabs(x) < 800)) {
        return x < 0 ? 0 : x * INFINITY;
    }
    const double doublings = rint(x / (LOG_2_PIECES[0] + LOG_2_PIECES[1]));
    const double rest = (x - doublings * LOG_2_PIECES[0]) - doublings * LOG_2_PIECES[1];
    double sum = 1;
    for (int n = 14; n >= 3; n--) {
        sum = 1 + rest / n * sum;
    }
    return ldexp(1 + (rest + rest * rest / 2 * sum), (int)doublings);
}

/* x = 2^exponent * (1 + f), with 1 + f between the square roots of 1/2 and 2. Then log(1 + f) = 2 atanh s,
 * where s = f / (2 + f), and the series of atanh is s + s^3/3 + s^5/5 + .... Its first term is written as 2s
 * = f - sf, since f has no rounding error. */
double xr_log(double x)
{
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -INFINITY : x > 0 ? INFINITY : NAN;
    }
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < sqrt(0.5)) {
        mantissa *= 2;
        exponent--;
    }
    const double f = mantissa - 1;
    const double s = f / (2 + f);
    const double correction = s * (f - 2 * odd_reciprocal_series(s * s)) - exponent * LOG_2_PIECES[1];
    return exponent * LOG_2_PIECES[0] + (f - correction);
}

double xr_pow(double base, double exponent)
{
    return exponent == 0 || base == 1 ? 1 : xr_exp(exponent * xr_log(base));
}

/* The sRGB standard's curve: a straight line near black, and a power above it. */
double xr_srgb_to_linear(double encoded)
{
    if (encoded <= 0.04045) {
        return encoded / 12.92;
    }
    return xr_pow((encoded + 0.055) / (1 + 0.055), 2.4);
}

double xr_linear_to_srgb(double linear)
{
    if (linear <= 0.0031308) {
        return linear * 12.92;
    }
    const double root = xr_pow(linear, 1 / 2.4);
    /* This is 1.055 * root - 0.055, in a form that gives exactly 1 for 1. */
    return root + 0.055 * (root - 1);
}
