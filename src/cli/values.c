#include "cli/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/raster.h>

#define QUOTE(text) #text
#define NUMBER_TEXT(macro) QUOTE(macro)

/* What follows the digits at the start of the text, or NULL if there are none or their number is too large.
 */
static const char *read_digits(const char *text, uint32_t *value)
{
    if (*text < '0' || *text > '9') {
        return NULL;
    }
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 10);
    *value = (uint32_t)number;
    return number <= INT32_MAX ? end : NULL;
}

bool cli_parse_whole_number(const char *text, uint32_t *value)
{
    const char *end = read_digits(text, value);
    return end && *end == '\0';
}

bool cli_parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return *text != '\0';
}

static bool parse_integer(const char *text, void *field)
{
    cli_integer *integer = field;
    integer->given = true;
    return cli_parse_whole_number(text, &integer->value);
}

static bool parse_count(const char *text, void *field)
{
    return parse_integer(text, field) && ((const cli_integer *)field)->value > 0;
}

static bool parse_threads(const char *text, void *field)
{
    return parse_count(text, field) && ((const cli_integer *)field)->value <= XRAST_MAX_THREADS;
}

/* The program never calls setlocale, so strtod reads a point. */
static bool parse_number(const char *text, void *field)
{
    cli_number *number = field;
    char *end = NULL;
    *number = (cli_number){.given = true, .value = strtod(text, &end)};
    return end != text && *end == '\0' && isfinite(number->value);
}

static bool parse_positive(const char *text, void *field)
{
    return parse_number(text, field) && ((const cli_number *)field)->value > 0;
}

static bool is_side(uint32_t side)
{
    return side >= 1 && side <= XRAST_MAX_SIDE;
}

static bool parse_size(const char *text, void *field)
{
    uint32_t width = 0;
    uint32_t height = 0;
    const char *cross = read_digits(text, &width);
    if (!cross || (*cross != 'x' && *cross != 'X') || !cli_parse_whole_number(cross + 1, &height)) {
        return false;
    }
    *(cli_size *)field = (cli_size){.given = true, .width = (int32_t)width, .height = (int32_t)height};
    return is_side(width) && is_side(height);
}

static bool parse_range(const char *text, void *field)
{
    cli_range *range = field;
    *range = (cli_range){.given = true, .all = strcmp(text, "all") == 0};
    const char *dash = read_digits(text, &range->first);
    range->last = range->first;
    if (dash && *dash == '-') {
        return cli_parse_whole_number(dash + 1, &range->last) && range->first <= range->last;
    }
    return range->all || (dash && *dash == '\0');
}

const cli_value_type cli_text_type = {.expected = "a name", .parse = cli_parse_text};
const cli_value_type cli_list_type = {.expected = "a name", .repeats = true};
const cli_value_type cli_integer_type = {.expected = "a whole number from 0", .parse = parse_integer};
const cli_value_type cli_count_type = {.expected = "a whole number from 1", .parse = parse_count};
const cli_value_type cli_threads_type = {
    .expected = "a whole number from 1 to " NUMBER_TEXT(XRAST_MAX_THREADS),
    .parse = parse_threads,
};
const cli_value_type cli_number_type = {.expected = "a number, such as 1.5", .parse = parse_number};
const cli_value_type cli_positive_type = {.expected = "a number above 0", .parse = parse_positive};
const cli_value_type cli_size_type = {
    .expected = "a size such as 1920x1080, with sides from 1 to " NUMBER_TEXT(XRAST_MAX_SIDE),
    .parse = parse_size,
};
const cli_value_type cli_range_type = {
    .expected = "a frame number, the first and the last such as 0-119, or all",
    .parse = parse_range,
};
const cli_value_type cli_backend_type = {
    .expected = "back end",
    .parse = cli_parse_text,
    .choice = xrast_backend_name,
};
