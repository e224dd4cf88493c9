/* Words, numbers and names, as OBJ and MTL files write them: a keyword and its values on each line, # for
 * comments, and a backslash to go on to the next line. */
#include <math.h>

#include "assets/model/obj/obj.h"
#include "base/text.h"

/* Visible ASCII with no special meaning. Nearly every character is that, and needs none of the slower
 * tests. */
static bool is_plain(char c)
{
    return c > ' ' && c <= '~' && c != '\\' && c != '#';
}

static bool is_file_end(const xr_lines *lines, const char *at)
{
    return at == lines->source->text + lines->source->size;
}

/* The length of a backslash that ends its line, with that line end; or 0. */
static size_t continuation_length(const xr_lines *lines, const char *at)
{
    if (*at != '\\') {
        return 0;
    }
    const char *end = at + 1;
    while (xr_blank_length(end)) {
        end += xr_blank_length(end);
    }
    if (xr_is_line_end(*end)) {
        return (size_t)(end - at) + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    }
    return is_file_end(lines, end) ? (size_t)(end - at) : 0;
}

/* Of what separates two values: a blank, or a line that goes on. */
static size_t gap_length(const xr_lines *lines, const char *at)
{
    return *at == ' ' ? 1 : *at == '\\' ? continuation_length(lines, at) : xr_blank_length(at);
}

static bool ends_statement(const xr_lines *lines, const char *at)
{
    return xr_is_line_end(*at) || *at == '#' || is_file_end(lines, at);
}

xr_place xr_lines_place(const xr_lines *lines)
{
    return (xr_place){lines->source, (uint32_t)(lines->next - lines->source->text)};
}

bool xr_lines_is_boundary(const xr_lines *lines, const char *at)
{
    return *at == ' ' || ends_statement(lines, at) || gap_length(lines, at);
}

bool xr_lines_has_more(xr_lines *lines)
{
    for (;;) {
        if (is_plain(*lines->next)) {
            return true;
        }
        if (ends_statement(lines, lines->next)) {
            return false;
        }
        const size_t gap = gap_length(lines, lines->next);
        if (gap == 0) {
            return true;
        }
        lines->next += gap;
    }
}

/* Messages may quote the word, so what is not plain becomes "?". */
void xr_lines_read_word(xr_lines *lines)
{
    xr_lines_has_more(lines);
    size_t length = 0;
    for (; is_plain(*lines->next) || !xr_lines_is_boundary(lines, lines->next); lines->next++) {
        const char c = *lines->next;
        if (length + 1 < sizeof lines->word) {
            lines->word[length++] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : is_plain(c) ? c : '?');
        }
    }
    lines->word[length] = '\0';
}

/* The rest of a statement is passed over word by word, since a backslash may carry it on to another line. A
 * backslash at the end of a comment does not. */
bool xr_lines_next_statement(xr_lines *lines)
{
    while (lines->statement.source && xr_lines_has_more(lines)) {
        xr_lines_read_word(lines);
    }
    /* Comments and empty lines. */
    while (!xr_lines_has_more(lines)) {
        while (!xr_is_line_end(*lines->next)) {
            if (is_file_end(lines, lines->next)) {
                return false;
            }
            lines->next++;
        }
        lines->next++;
    }
    lines->statement = xr_lines_place(lines);
    xr_lines_read_word(lines);
    return true;
}

/* "#" starts a comment, so -1.#IND, which is how Windows programs printed NaN, would otherwise read as -1. */
bool xr_lines_accept_number(xr_lines *lines, double *number)
{
    double value;
    const size_t length = xr_lines_has_more(lines) ? xr_parse_number(lines->next, &value) : 0;
    if (length == 0) {
        return false;
    }
    const char *end = lines->next + length;
    const bool is_windows_nan = *end == '#' && end[-1] == '.'; /* As in -1.#IND. */
    if (!xr_lines_is_boundary(lines, end) || is_windows_nan || !isfinite(value)) {
        return false;
    }
    *number = value;
    lines->next = end;
    return true;
}

static const char *advice_for_number(const char *text)
{
    double value;
    const char *end = text + xr_parse_number(text, &value);
    if (end > text && *end == ',') {
        return xr_is_digit(end[1]) && !memchr(text, '.', (size_t)(end - text))
                   ? "the file has decimal commas: replace them with points, or export it with an English "
                     "locale"
                   : "separate the numbers with spaces, not commas";
    }
    if (xr_starts_with(text, "\xE2\x88\x92")) {
        return "this is a typographic minus sign: type a plain -";
    }
    return "it must be finite, and written like -1.25 or 3e-2";
}

size_t xr_lines_read_numbers(xr_lines *lines, double *numbers, size_t least, size_t most)
{
    size_t count = 0;
    for (double number; xr_lines_accept_number(lines, &number);) {
        if (count < most) {
            numbers[count++] = number;
        }
    }
    if (xr_lines_has_more(lines)) {
        xr_fail(lines->task, xr_lines_place(lines), "bad-number", "expected a number; %s",
                advice_for_number(lines->next));
    }
    if (count < least) {
        xr_fail(lines->task, xr_lines_place(lines), "bad-number", "'%s' needs %zu number%s, but has %zu",
                lines->word, least, xr_plural(least), count);
    }
    return count;
}

/* 3ds Max names its materials "Material #25", so here only a # that stands alone starts a comment. */
static bool ends_name(const xr_lines *lines, const char *at)
{
    return *at == '#' ? xr_lines_is_boundary(lines, at + 1) : ends_statement(lines, at) || *at == '\0';
}

/* Blanks inside the name are kept as they are, and those at its end are dropped. A line that goes on counts
 * as one space. */
char *xr_lines_read_name(xr_lines *lines)
{
    xr_lines_has_more(lines);
    xr_text name = {0};
    xr_text_add(lines->task, &name, "");
    size_t length = 0; /* Up to the last character that is no blank. */
    while (!ends_name(lines, lines->next)) {
        const size_t gap = gap_length(lines, lines->next);
        const bool continues = gap && *lines->next == '\\';
        xr_text_add_bytes(lines->task, &name, continues ? " " : lines->next, gap && !continues ? gap : 1);
        lines->next += gap ? gap : 1;
        length = gap ? length : name.count;
    }
    const bool quoted = length >= 2 && name.items[0] == '"' && name.items[length - 1] == '"';
    name.items[length - quoted] = '\0';
    return name.items + quoted;
}
