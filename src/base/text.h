/* Strings and numbers. Nothing here depends on the locale; letter case means ASCII's. */
#ifndef XR_BASE_TEXT_H
#define XR_BASE_TEXT_H

#include <stdarg.h>

#include "base/task.h"

/* Characters. Text may hold any bytes, and is read as UTF-8. */

static inline bool xr_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* As in names, an underscore counts. */
static inline bool xr_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static inline bool xr_is_letter_or_digit(char c)
{
    return xr_is_letter(c) || xr_is_digit(c);
}

static inline bool xr_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

#define XR_REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

static inline bool xr_utf8_continues(char byte)
{
    return ((uint8_t)byte & 0xC0) == 0x80;
}

/* The length of the character at the start of 0-terminated text, or 0 if it is not valid. */
size_t xr_utf8_decode(const char *text, uint32_t *code);

/* Writes the 1 to 4 bytes of a character, and returns their count. */
size_t xr_utf8_encode(uint32_t code, char *out);

/* Characters in the first `size` bytes of 0-terminated text. Each invalid byte counts as one. */
size_t xr_utf8_count(const char *text, size_t size);

/* Strings. */

typedef XR_LIST(const char *) xr_strings;

/* In the order of their bytes. */
void xr_sort_strings(xr_strings *strings);

char *xr_string_copy(xr_task *task, const char *text);
char *xr_string_slice(xr_task *task, const char *text, size_t length);

/* printf's %f and %g follow the locale: for text that a program reads, use xr_text_add_number. */
char *xr_format(xr_task *task, const char *format, ...) XR_PRINTF(2, 3);

bool xr_starts_with(const char *text, const char *prefix);
bool xr_equal_ignoring_case(const char *a, const char *b);
char *xr_lower_case(xr_task *task, const char *text);
char *xr_upper_case(xr_task *task, const char *text);

/* "s", unless the count is 1. */
const char *xr_plural(size_t count);

/* strstr for bytes that may hold zeros, or have none at their end. */
const char *xr_find_word(const char *bytes, size_t size, const char *word);

/* As a shell does it, except that "*" and "?" also match "/": "*", "?", and "[a-z]" or "[!a-z]". */
bool xr_matches_pattern(const char *pattern, const char *text);

/* A user's text as one line that cannot drive a terminal: each control code but the tab, each mark that
 * changes the direction of writing, and each invalid byte becomes "?". The second form needs no memory. */
char *xr_printable(xr_task *task, const char *text);
void xr_make_printable(char *text);

/* The four calls below search `count` words that are `stride` bytes apart, so the words can be a field of a
 * table. They pass over a word that is NULL. This macro gives their three last arguments, for an array whose
 * entries are words or start with one. */
#define XR_WORDS(table) (const char *const *)(table), XR_COUNT(table), sizeof *(table)

/* The word's index, or `count` if it is not there. */
size_t xr_index_of(const char *word, const char *const *words, size_t count, size_t stride);
size_t xr_index_of_ignoring_case(const char *word, const char *const *words, size_t count, size_t stride);

/* The candidate that `word` most likely misspells, or NULL if none is near. */
const char *xr_nearest_word(const char *word, const char *const *candidates, size_t count, size_t stride);

/* "; did you mean 'NEAREST'?" to end a message with, or "" if none is near. */
const char *xr_did_you_mean(xr_task *task, const char *word, const char *const *candidates, size_t count,
                            size_t stride);

/* Reads [sign] digits [. digits] [e [sign] digits], where ".5" and "5." count, correctly rounded. Returns the
 * bytes read: 0 if no number starts here. */
size_t xr_parse_number(const char *text, double *value);

/* From 0 to 15, or -1 for any other character. */
int xr_hex_digit(char character);

/* A growing string, always 0-terminated once something is added. All zeros is empty. */
typedef XR_LIST(char) xr_text;

void xr_text_add(xr_task *task, xr_text *text, const char *string);
void xr_text_add_bytes(xr_task *task, xr_text *text, const void *bytes, size_t size);
void xr_text_format(xr_task *task, xr_text *text, const char *format, ...) XR_PRINTF(3, 4);
void xr_text_vformat(xr_task *task, xr_text *text, const char *format, va_list arguments) XR_PRINTF(3, 0);

/* As %.*g in the C locale. */
void xr_text_add_number(xr_task *task, xr_text *text, double value, int digits);

/* The same with the fewest digits that read back as the same value, and a whole number written out. */
void xr_text_add_double(xr_task *task, xr_text *text, double value);
void xr_text_add_float(xr_task *task, xr_text *text, float value);

/* As xrast_diagnostic_format. */
void xr_text_add_diagnostic(xr_task *task, xr_text *text, const xrast_diagnostic *entry);

/* Users' text, kept as text; invalid UTF-8 becomes U+FFFD. The JSON string comes with its quotes and is also
 * safe on a terminal and inside an HTML script element. The markup form serves HTML and XML, as content or as
 * an attribute. */
void xr_text_add_json_string(xr_task *task, xr_text *text, const char *string);
char *xr_markup(xr_task *task, const char *string);

#endif
