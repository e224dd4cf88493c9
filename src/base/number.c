/* Decimal numbers, read and written the same way in every locale. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* A number that is halfway between two doubles has at most 767 significant digits. So beyond KEPT_DIGITS, all
 * that matters is whether any digit is not 0, and one more digit records that. */
enum { KEPT_DIGITS = 768, EXACT_DIGITS = 15, LARGEST_EXPONENT = 100000000 };

/* The number is digits * 10^exponent. */
typedef struct decimal {
    char digits[KEPT_DIGITS + 32];
    size_t count;
    int64_t exponent;
    uint64_t whole; /* The digits as an integer, while there are at most EXACT_DIGITS. */
} decimal;

/* Each digit adds `weight` to the exponent: 0 before the point, and -1 after it. Leading zeros are dropped.
 */
static const char *read_digits(const char *at, decimal *number, int weight)
{
    for (; xr_is_digit(*at); at++) {
        number->exponent += weight;
        if (number->count == KEPT_DIGITS + 1) {
            number->exponent++;
            if (*at != '0' && number->digits[KEPT_DIGITS] == '0') {
                number->digits[KEPT_DIGITS] = '1'; /* Enough to break a tie. */
            }
        } else if (number->count || *at != '0') {
            number->digits[number->count++] = *at;
            number->whole = number->whole * 10 + (uint64_t)(*at - '0');
        }
    }
    return at;
}

/* An "e" with no digits after it is not part of the number. A huge exponent stops growing, at a size that
 * gives infinity or 0 all the same. */
static const char *read_exponent(const char *at, decimal *number)
{
    if (*at != 'e' && *at != 'E') {
        return at;
    }
    const char *digit = at + 1 + (at[1] == '+' || at[1] == '-');
    if (!xr_is_digit(*digit)) {
        return at;
    }
    int64_t size = 0;
    for (; xr_is_digit(*digit); digit++) {
        size = size < LARGEST_EXPONENT ? size * 10 + (*digit - '0') : size;
    }
    number->exponent += at[1] == '-' ? -size : size;
    return digit;
}

/* Up to 15 digits and 1e22 are both exact in a double, so one multiplication or division rounds correctly
 * (Clinger's fast path). */
static double nearest_double(decimal *number)
{
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const size_t power = (size_t)llabs(number->exponent);
    if (number->count == 0) {
        return 0;
    }
    if (number->count <= EXACT_DIGITS && power < XR_COUNT(exact_powers)) {
        const double whole = (double)number->whole;
        return number->exponent < 0 ? whole / exact_powers[power] : whole * exact_powers[power];
    }
    /* With no decimal point left, strtod has no use for the locale. */
    snprintf(number->digits + number->count, sizeof number->digits - number->count, "e%lld",
             (long long)number->exponent);
    return strtod(number->digits, NULL);
}

/* strtod alone will not do: it follows the locale, and also takes hexadecimal numbers, "inf" and "nan". So
 * the digits are gathered here first. */
size_t xr_parse_number(const char *text, double *value)
{
    const char *at = text + (*text == '+' || *text == '-');
    if (!xr_is_digit(at[*at == '.'])) {
        return 0;
    }
    /* Not initialised as a whole, which would clear 800 bytes of digits for every number. */
    decimal number;
    number.count = 0;
    number.exponent = 0;
    number.whole = 0;
    at = read_digits(at, &number, 0);
    if (*at == '.') {
        at = read_digits(at + 1, &number, -1);
    }
    at = read_exponent(at, &number);
    const double size = nearest_double(&number);
    *value = *text == '-' ? -size : size;
    return (size_t)(at - text);
}

/* In ASCII the two cases of a letter differ in one bit, and setting it gives the small one. */
int xr_hex_digit(char character)
{
    const int letter = character | ('a' ^ 'A');
    return xr_is_digit(character) ? character - '0' : letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* printf writes the locale's decimal point, which may be several bytes. It is found as whatever is not a
 * digit, a sign, or a letter of "e", "inf" and "nan", and is replaced by ".". */
void xr_text_add_number(xr_task *task, xr_text *text, double value, int digits)
{
    static const char plain[] = "0123456789+-einfa";
    char printed[64] = "nan";
    /* The sign of a NaN differs between CPUs, and its spelling between C libraries. */
    if (!isnan(value)) {
        snprintf(printed, sizeof printed, "%.*g", digits, value);
    }
    const size_t before_point = strspn(printed, plain);
    xr_text_add_bytes(task, text, printed, before_point);
    if (printed[before_point]) {
        xr_text_add(task, text, ".");
        xr_text_add(task, text, printed + before_point + strcspn(printed + before_point, plain));
    }
}

/* Tries more and more digits until the text reads back as the value. It starts at `safe_digits`, which any
 * decimal survives a round trip with: if fewer would do, %g drops the zeros after them. A whole number starts
 * at 15, so that a float of a million is written 1000000 and not 1e+06. */
static void add_shortest(xr_task *task, xr_text *text, double value, int safe_digits, bool is_float)
{
    const size_t start = text->count;
    const bool whole = fabs(value) < 1e15 && value == floor(value);
    for (int digits = whole ? DBL_DIG : safe_digits; digits <= DBL_DECIMAL_DIG; digits++) {
        double read = 0;
        text->count = start;
        xr_text_add_number(task, text, value, digits);
        xr_parse_number(text->items + start, &read);
        if (is_float ? (float)read == (float)value : read == value) {
            return;
        }
    }
}

void xr_text_add_double(xr_task *task, xr_text *text, double value)
{
    add_shortest(task, text, value, DBL_DIG, false);
}

void xr_text_add_float(xr_task *task, xr_text *text, float value)
{
    add_shortest(task, text, value, FLT_DIG, true);
}
