#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "support/in_task.h"

const char suite_name[] = "base/number";

static void assert_reads(const char *text, size_t length, double expected)
{
    double value = 0;
    ck_assert_uint_eq(xr_parse_number(text, &value), length);
    ck_assert_msg(value == expected && !signbit(value) == !signbit(expected), "%.60s gave %a, not %a", text,
                  value, expected);
}

static const struct {
    const char *text;
    size_t length;
    double value;
} numbers[] = {
    {"0.1", 3, 0x1.999999999999ap-4},
    {"-0", 2, -0.0},
    {"+.5f", 3, 0.5},
    {"5.e1,", 4, 50},
    {"00012", 5, 12},
    {"25E-2", 5, 0.25},
    {"1e+", 1, 1},
    {"1,5", 1, 1},
    {"0x10", 1, 0},
    {"1e23", 4, 0x1.52d02c7e14af6p+76},
    {"9007199254740993", 16, 0x1p53},
    {"9007199254740995", 16, 0x1p53 + 4},
    {"1.7976931348623157e308", 22, DBL_MAX},
    {"5e-324", 6, 0x1p-1074},
    {"1e99999999999999999999", 22, (double)INFINITY},
    {"-1e-99999999999999999999", 24, -0.0},
    {"0e999", 5, 0},
    {"", 0, 0},
    {"-.", 0, 0},
    {" 1", 0, 0},
    {"inf", 0, 0},
};

START_TEST(reads_a_number)
{
    assert_reads(numbers[_i].text, numbers[_i].length, numbers[_i].value);
}
END_TEST

/* 2^53 + 1 lies halfway between two doubles. */
TASK_TEST(a_distant_digit_breaks_a_tie)
{
    assert_reads(xr_format(task, "9007199254740993.%02000d", 0), 2017, 0x1p53);
    assert_reads(xr_format(task, "9007199254740993.%02000d", 1), 2017, 0x1p53 + 2);
    assert_reads(xr_format(task, "9007199254740993%02000de-2000", 1), 2022, 0x1p53 + 2);
    assert_reads(xr_format(task, "0.%02000de2000", 7), 2007, 7);
}

TASK_TEST(agrees_with_libc)
{
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 5000; i++) {
        const long whole = nrand48(seed) >> i % 31;
        const long fraction = nrand48(seed) >> i % 29;
        const char *text = xr_format(task, "%ld.%lde%ld", whole, fraction, nrand48(seed) % 70 - 35);
        assert_reads(text, strlen(text), strtod(text, NULL));
    }
}

TASK_TEST(writes_as_printf_does_in_the_c_locale)
{
    static const double values[] = {0, -1.5, 0.123456, 1e-7, 2.5e20, (double)INFINITY, -(double)NAN};
    xr_text text = {0};
    for (size_t i = 0; i < XR_COUNT(values); i++) {
        xr_text_add_number(task, &text, values[i], 4);
        xr_text_add(task, &text, " ");
    }
    ck_assert_str_eq(text.items, "0 -1.5 0.1235 1e-07 2.5e+20 inf nan ");
}

START_TEST(sizes_are_compared_and_divided_up)
{
    ck_assert(xr_larger_size(1, SIZE_MAX) == SIZE_MAX && xr_larger_size(2, 1) == 2);
    ck_assert(xr_smaller_size(1, SIZE_MAX) == 1 && xr_smaller_size(2, 1) == 1);
    ck_assert(xr_divide_up(0, 8) == 0 && xr_divide_up(8, 8) == 1 && xr_divide_up(9, 8) == 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_a_number, 0, XR_COUNT(numbers));
    tcase_add_test(tests, a_distant_digit_breaks_a_tie);
    tcase_add_test(tests, agrees_with_libc);
    tcase_add_test(tests, writes_as_printf_does_in_the_c_locale);
    tcase_add_test(tests, sizes_are_compared_and_divided_up);
}
