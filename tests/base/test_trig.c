/* libm is the independent yardstick; it is itself within a last place. */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/task.h"
#include "base/trig.h"
#include "support/suite.h"

enum { SAMPLES = 20001 };

static double atan2_at_one(double y)
{
    return xr_atan2(y, 1);
}

static double atan2_from_left(double y)
{
    return xr_atan2(y, -0.7);
}

static double libm_atan2_from_left(double y)
{
    return atan2(y, -0.7);
}

static double gamma_curve(double x)
{
    return xr_pow(x, 2.4);
}

static double libm_gamma_curve(double x)
{
    return pow(x, 2.4);
}

static double libm_sin_degrees(double degrees)
{
    return sin(degrees * XR_PI / 180);
}

static const struct {
    double (*ours)(double), (*libm)(double);
    double from, to, last_places;
} SWEEPS[] = {
    {xr_sin, sin, -7, 7, 2},
    {xr_sin, sin, -1e6, 1e6, 2},
    {xr_cos, cos, -7, 7, 2},
    {xr_cos, cos, -1e6, 1e6, 2},
    {xr_asin, asin, -1, 1, 3},
    {xr_acos, acos, -1, 1, 3},
    {atan2_at_one, atan, -9, 9, 2},
    {atan2_from_left, libm_atan2_from_left, -9, 9, 2},
    {xr_exp, exp, -700, 700, 2},
    {xr_log, log, 0.001, 3, 2},
    {xr_log, log, 1, 1e300, 2},
    {gamma_curve, libm_gamma_curve, 0.1, 2, 8},
    {xr_sin_degrees, libm_sin_degrees, -90, 90, 2},
};

static double sample(int sweep, int i)
{
    return SWEEPS[sweep].from + (SWEEPS[sweep].to - SWEEPS[sweep].from) * ((double)i / (SAMPLES - 1));
}

START_TEST(agrees_with_libm)
{
    for (int i = 0; i < SAMPLES; i++) {
        const double x = sample(_i, i);
        const double expected = SWEEPS[_i].libm(x);
        const double error = fabs(SWEEPS[_i].ours(x) - expected);
        if (!(error <= SWEEPS[_i].last_places * DBL_EPSILON * fabs(expected))) {
            ck_abort_msg("at %a: %a, not %a", x, SWEEPS[_i].ours(x), expected);
        }
    }
}
END_TEST

/* Detects change alone: the point is that every compiler and CPU arrives at this number. */
START_TEST(gives_the_same_bits_everywhere)
{
    uint64_t hash = 0;
    for (int sweep = 0; sweep < (int)XR_COUNT(SWEEPS); sweep++) {
        for (int i = 0; i < SAMPLES; i++) {
            const double value = SWEEPS[sweep].ours(sample(sweep, i));
            uint64_t bits;
            memcpy(&bits, &value, sizeof bits);
            hash = (hash ^ hash >> 29 ^ bits) * 0x100000001B3U;
        }
    }
    ck_assert_uint_eq(hash, 2736429964780973606U);
}
END_TEST

START_TEST(round_angles_are_exact)
{
    static const double SINES[] = {0, 1, 0, -1};
    for (int quarters = -8; quarters <= 8; quarters++) {
        ck_assert(xr_sin_degrees(90.0 * quarters) == SINES[(quarters + 8) % 4]);
        ck_assert(xr_cos_degrees(90.0 * quarters) == SINES[(quarters + 9) % 4]);
    }
    ck_assert(xr_sin_degrees(30) == 0.5 && xr_cos_degrees(-60) == 0.5 && xr_sin_degrees(210) == -0.5);
    ck_assert_double_eq_tol(xr_tan_degrees(45), 1, 2 * DBL_EPSILON);
    ck_assert_double_eq_tol(xr_tan_degrees(60), sqrt(3), 4 * DBL_EPSILON);
    ck_assert(xr_sin_degrees(360 * 0x1p40 + 30) == 0.5);
}
END_TEST

START_TEST(extremes_are_defined)
{
    ck_assert(fabs(xr_sin(1e300)) <= 1 && fabs(xr_cos_degrees(-1e300)) <= 1);
    ck_assert(isnan(xr_sin(INFINITY)) && isnan(xr_cos_degrees(NAN)) && isnan(xr_atan2(NAN, 1)));
    ck_assert(xr_atan2(0, 0) == 0 && xr_atan2(0, -1) == XR_PI && xr_atan2(INFINITY, INFINITY) == XR_PI / 4);
    ck_assert(xr_acos(1.5) == 0 && xr_acos(-1.5) == XR_PI && xr_asin(-2) == -XR_PI / 2);
    ck_assert(xr_exp(-1e9) == 0 && xr_exp(1e9) == INFINITY && xr_exp(0) == 1 && isnan(xr_exp(NAN)));
    ck_assert(xr_log(0) == -INFINITY && xr_log(INFINITY) == INFINITY && xr_log(1) == 0 && isnan(xr_log(-1)));
    ck_assert(xr_pow(0, 2) == 0 && xr_pow(0, 0) == 1 && xr_pow(1, INFINITY) == 1);
}
END_TEST

START_TEST(the_srgb_curve_goes_both_ways)
{
    ck_assert(xr_srgb_to_linear(0) == 0 && xr_srgb_to_linear(1) == 1 && xr_linear_to_srgb(1) == 1);
    ck_assert_double_eq_tol(xr_srgb_to_linear(0.5), 0.214041140, 1e-9);
    for (int level = 0; level <= 255; level++) {
        ck_assert_double_eq_tol(xr_linear_to_srgb(xr_srgb_to_linear(level / 255.0)), level / 255.0, 1e-14);
    }
}
END_TEST

const char suite_name[] = "trig";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, agrees_with_libm, 0, XR_COUNT(SWEEPS));
    tcase_add_test(tests, gives_the_same_bits_everywhere);
    tcase_add_test(tests, round_angles_are_exact);
    tcase_add_test(tests, extremes_are_defined);
    tcase_add_test(tests, the_srgb_curve_goes_both_ways);
}
