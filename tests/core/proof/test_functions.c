/* The error of each maths function, against libm's doubles. With XRAST_MEASURE=N in the environment this
 * takes N times as many samples, and prints the table that docs/arithmetic.md has. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/simd/scalar.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "maths functions";

enum { SIDE = 64, LANES = SIDE * SIDE };

typedef enum unit { ULP, ABSOLUTE } unit;

typedef struct function {
    const char *expression;
    double (*of_x)(double x);
    double (*of_both)(double x, double y);
    float x_range[2], y_range[2];
    unit measure;
    double limit;
} function;

static double inverse_root(double x)
{
    return 1 / sqrt(x);
}

static const function functions[] = {
    {"sin(x)", sin, NULL, {-3.1415927F, 3.1415927F}, {0}, ULP, 2},
    {"sin(x)", sin, NULL, {-10000, 10000}, {0}, ABSOLUTE, 3e-7},
    {"sin(x)", sin, NULL, {-100000, 100000}, {0}, ABSOLUTE, 3e-5},
    {"cos(x)", cos, NULL, {-3.1415927F, 3.1415927F}, {0}, ULP, 2},
    {"cos(x)", cos, NULL, {-10000, 10000}, {0}, ABSOLUTE, 3e-7},
    {"cos(x)", cos, NULL, {-100000, 100000}, {0}, ABSOLUTE, 3e-5},
    {"tan(x)", tan, NULL, {-1.57F, 1.57F}, {0}, ULP, 4},
    {"asin(x)", asin, NULL, {-1, 1}, {0}, ULP, 3},
    {"acos(x)", acos, NULL, {-1, 1}, {0}, ULP, 3},
    {"atan(x)", atan, NULL, {-1e30F, 1e30F}, {0}, ULP, 2.5},
    {"atan2(x, y)", NULL, atan2, {-1000, 1000}, {-1000, 1000}, ULP, 2.5},
    {"exp2(x)", exp2, NULL, {-126, 127.99F}, {0}, ULP, 1.25},
    {"exp(x)", exp, NULL, {-1, 1}, {0}, ULP, 2},
    {"exp(x)", exp, NULL, {-87, 88}, {0}, ULP, 65},
    {"log2(x)", log2, NULL, {FLT_MIN, FLT_MAX}, {0}, ULP, 2.5},
    {"log(x)", log, NULL, {FLT_MIN, FLT_MAX}, {0}, ULP, 3},
    {"log10(x)", log10, NULL, {FLT_MIN, FLT_MAX}, {0}, ULP, 3.5},
    {"pow(x, y)", NULL, pow, {FLT_MIN, 1}, {0.25F, 512}, ABSOLUTE, 1e-7},
    {"pow(x, y)", NULL, pow, {0.001F, 1000}, {-4, 4}, ULP, 50},
    {"sinh(x)", sinh, NULL, {-1, 1}, {0}, ABSOLUTE, 3e-7},
    {"sinh(x)", sinh, NULL, {1, 10}, {0}, ULP, 9},
    {"cosh(x)", cosh, NULL, {-10, 10}, {0}, ULP, 9},
    {"tanh(x)", tanh, NULL, {-100, 100}, {0}, ABSOLUTE, 2.5e-7},
    {"sqrt(x)", sqrt, NULL, {0, FLT_MAX}, {0}, ULP, 0.5},
    {"rsqrt(x)", inverse_root, NULL, {FLT_MIN, FLT_MAX}, {0}, ULP, 1.5},
};

/* A third each: even over the range, even over its floats, and of about the size of 1. */
static float roll_within(dice *from, const float range[2])
{
    const uint32_t way = roll_below(from, 3);
    for (int attempt = 0; attempt < 20 && way > 0; attempt++) {
        const float value = way == 1 ? xr_float_of(roll_bits(from)) : roll_float(from, -4, 4);
        if (value >= range[0] && value <= range[1]) {
            return value;
        }
    }
    return roll_float(from, range[0], range[1]);
}

static double error_of(const function *tested, float x, float y, float result)
{
    const double exact = tested->of_x ? tested->of_x(x) : tested->of_both(x, y);
    const double ulp = ldexp(1, ilogb(fmax(fabs(exact), FLT_MIN)) - 23);
    return isnan(result) ? INFINITY : fabs(result - exact) / (tested->measure == ULP ? ulp : 1);
}

static void evaluate(const canvas *on, const float *xs, const float *ys)
{
    set_operands(on, "xs", xs);
    set_operands(on, "ys", ys);
    draw_now(on);
}

/* On the reference; each other back end must then give the same bits. */
static double worst_error(xr_task *task, const function *tested, dice *from)
{
    float *xs = XR_NEW_ARRAY(task, float, LANES);
    float *ys = XR_NEW_ARRAY(task, float, LANES);
    for (size_t i = 0; i < LANES; i++) {
        xs[i] = roll_within(from, tested->x_range);
        ys[i] = tested->of_both ? roll_within(from, tested->y_range) : 0;
    }
    canvas reference = canvas_create(task, 0, SIDE, SIDE);
    use_expression(&reference, tested->expression);
    evaluate(&reference, xs, ys);
    for (int backend = 1; xrast_backend_name((size_t)backend); backend++) {
        canvas on = canvas_create(task, backend, SIDE, SIDE);
        use_bindings(&on, reference.bindings);
        draw_now(&on);
        const char *difference = first_difference(task, on.target, reference.target);
        ck_assert_msg(!difference, "%s: %s: %s", on.backend, tested->expression, difference);
    }
    double worst = 0;
    for (size_t i = 0; i < LANES; i++) {
        const double error = error_of(tested, xs[i], ys[i], xr_float_of(lane_result(&reference, i)));
        expect(error <= tested->limit, "%s of %a and %a is off by %g", tested->expression, xs[i], ys[i],
               error);
        worst = fmax(worst, error);
    }
    return worst;
}

TASK_TEST(the_error_is_within_its_stated_limit)
{
    const function *tested = &functions[_i];
    const char *setting = getenv("XRAST_MEASURE");
    dice from = {(uint64_t)_i};
    double worst = 0;
    for (long round = setting ? strtol(setting, NULL, 10) : 1; round > 0; round--) {
        xr_task scratch = xr_task_scratch(task);
        worst = fmax(worst, worst_error(&scratch, tested, &from));
        xr_arena_destroy(scratch.arena);
    }
    if (setting) {
        printf("%-12s x in [%g, %g], y in [%g, %g]: %.3g %s\n", tested->expression, tested->x_range[0],
               tested->x_range[1], tested->y_range[0], tested->y_range[1], worst,
               tested->measure == ULP ? "ulp" : "absolute");
        fflush(stdout);
    }
}

#define PI_FLOAT 3.14159274F

static const struct {
    const char *expression;
    float x, y, result;
} exact_cases[] = {
    {"sin(x)", 0, 0, 0},
    {"sin(x)", INFINITY, 0, NAN},
    {"sin(x)", NAN, 0, NAN},
    {"cos(x)", 0, 0, 1},
    {"cos(x)", -INFINITY, 0, NAN},
    {"exp2(x)", 0, 0, 1},
    {"exp2(x)", 10, 0, 1024},
    {"exp2(x)", -126, 0, FLT_MIN},
    {"exp2(x)", -126.5F, 0, 0},
    {"exp2(x)", 128, 0, INFINITY},
    {"exp2(x)", -INFINITY, 0, 0},
    {"exp2(x)", INFINITY, 0, INFINITY},
    {"exp2(x)", NAN, 0, NAN},
    {"log2(x)", 1, 0, 0},
    {"log2(x)", 0.125F, 0, -3},
    {"log2(x)", 0, 0, -INFINITY},
    {"log2(x)", -0.0F, 0, -INFINITY},
    {"log2(x)", FLT_MIN / 2, 0, -INFINITY},
    {"log2(x)", -1, 0, NAN},
    {"log2(x)", INFINITY, 0, INFINITY},
    {"log2(x)", NAN, 0, NAN},
    {"pow(x, y)", 0, 0, 1},
    {"pow(x, y)", 0, 2, 0},
    {"pow(x, y)", 0, -1, INFINITY},
    {"pow(x, y)", 1, 77, 1},
    {"pow(x, y)", 4, 1.5F, 8},
    {"pow(x, y)", -2, 2, NAN},
    {"pow(x, 2)", -3, 0, 9},
    {"atan2(y, x)", 0, 0, 0},
    {"atan2(y, x)", -1, 0, PI_FLOAT},
    {"atan2(y, x)", -1, -0.0F, -PI_FLOAT},
    {"atan2(y, x)", 0, 5, PI_FLOAT / 2},
    {"atan2(y, x)", 1, -INFINITY, -PI_FLOAT / 2},
    {"atan2(y, x)", NAN, 0, NAN},
    {"asin(x)", 1.5F, 0, NAN},
    {"acos(x)", 1, 0, 0},
    {"tanh(x)", INFINITY, 0, 1},
    {"tanh(x)", -INFINITY, 0, -1},
};

TASK_TEST(special_values_are_exact)
{
    canvas on = canvas_create(task, _i, 1, 1);
    for (size_t i = 0; i < XR_COUNT(exact_cases); i++) {
        use_expression(&on, exact_cases[i].expression);
        evaluate(&on, &exact_cases[i].x, &exact_cases[i].y);
        const float result = xr_float_of(lane_result(&on, 0));
        const float wanted = exact_cases[i].result;
        expect(isnan(wanted) ? isnan(result) : xr_bits_of(result) == xr_bits_of(wanted),
               "%s: %s of x = %g and y = %g is %a, not %a", on.backend, exact_cases[i].expression,
               exact_cases[i].x, exact_cases[i].y, result, wanted);
    }
}

/* Hashes such as frac(sin(x) * 43758.5453) are given numbers of any size. */
TASK_TEST(sine_and_cosine_of_any_finite_number_stay_within_one)
{
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    float *xs = XR_NEW_ARRAY(task, float, LANES);
    dice from = {1};
    for (size_t i = 0; i < LANES; i++) {
        const float fraction = roll_float(&from, -1, 1);
        xs[i] = i % 2 ? ldexpf(fraction, roll_int(&from, 0, 127)) : (float)M_PI_2 + fraction / 1000;
    }
    use_expression(&on, "abs(sin(x)) <= 1 && abs(cos(x)) <= 1 && abs(cos(x - 1.5707964)) <= 1 ? 1.0 : 0.0");
    evaluate(&on, xs, xs);
    for (size_t i = 0; i < LANES; i++) {
        expect(xr_float_of(lane_result(&on, i)) == 1, "%s: not for %a", on.backend, xs[i]);
    }
}

/* The polynomials are the definition, so no model can give their last bits. This only notices a change, which
 * calls for a new XRAST_ARITHMETIC_VERSION. */
TASK_TEST(the_bits_are_those_of_this_version)
{
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    float *xs = XR_NEW_ARRAY(task, float, LANES + 1);
    dice from = {1};
    for (size_t i = 0; i <= LANES; i++) {
        xs[i] = i % 2 ? roll_any_float(&from) : roll_float(&from, -4, 4);
    }
    uint32_t hash = 0;
    for (size_t i = 0; i < XR_COUNT(functions); i++) {
        use_expression(&on, functions[i].expression);
        evaluate(&on, xs, xs + 1);
        for (size_t lane = 0; lane < LANES; lane++) {
            hash = roll_bits(&(dice){(uint64_t)hash << 32 | lane_result(&on, lane)});
        }
    }
    ck_assert_int_eq(XRAST_ARITHMETIC_VERSION, 2);
    ck_assert_uint_eq(hash, 3851532095);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_error_is_within_its_stated_limit, 0, XR_COUNT(functions));
    add_backend_test(tests, the_bits_are_those_of_this_version);
    add_backend_test(tests, special_values_are_exact);
    add_backend_test(tests, sine_and_cosine_of_any_finite_number_stay_within_one);
}
