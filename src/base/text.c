/* Strings: copying, comparing, suggesting, formatting and escaping. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/bytes.h"

/* Longer words get no suggestion, which lets the table of edit distances be on the stack. */
enum { LONGEST_SUGGESTION = 63 };

/* The first byte gives the length and the top bits, and each later one six bits more. A longer form than the
 * code needs is invalid. */
size_t xr_utf8_decode(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    *code = lead;
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xC0 || lead > 0xF4) {
        return 0;
    }
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if (!xr_utf8_continues(text[i])) {
            return 0;
        }
        *code = *code << 6 | ((uint8_t)text[i] & 0x3FU);
    }
    /* UTF-16 uses these codes in pairs, and they are no characters themselves. */
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

/* The first byte of a longer form starts with as many ones as there are bytes. The others start with 10. */
size_t xr_utf8_encode(uint32_t code, char *out)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t *bytes = (uint8_t *)out;
    bytes[0] = (uint8_t)(leads[trailing] | code >> 6 * trailing);
    for (int i = 1; i <= trailing; i++) {
        bytes[i] = (uint8_t)(0x80 | (code >> 6 * (trailing - i) & 0x3F));
    }
    return 1 + (size_t)trailing;
}

size_t xr_utf8_count(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t at = 0; at < size; count++) {
        uint32_t code;
        const size_t length = xr_utf8_decode(text + at, &code);
        at += length ? length : 1;
    }
    return count;
}

char *xr_string_slice(xr_task *task, const char *text, size_t length)
{
    char *copy = xr_alloc(task, length + 1, 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *xr_string_copy(xr_task *task, const char *text)
{
    return xr_string_slice(task, text, strlen(text));
}

bool xr_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void xr_sort_strings(xr_strings *strings)
{
    XR_SORT(*strings, by_bytes);
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (uint8_t)letter;
}

bool xr_equal_ignoring_case(const char *a, const char *b)
{
    while (*a && lower(*a) == lower(*b)) {
        a++;
        b++;
    }
    return !*a && !*b;
}

const char *xr_find_word(const char *bytes, size_t size, const char *word)
{
    const size_t length = strlen(word);
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memchr(at, *word, (size_t)(end - at))); at++) {
        if ((size_t)(end - at) >= length && memcmp(at, word, length) == 0) {
            return at;
        }
    }
    return NULL;
}

char *xr_lower_case(xr_task *task, const char *text)
{
    char *copy = xr_string_copy(task, text);
    for (char *at = copy; *at; at++) {
        *at = (char)lower(*at);
    }
    return copy;
}

char *xr_upper_case(xr_task *task, const char *text)
{
    char *copy = xr_string_copy(task, text);
    for (char *at = copy; *at; at++) {
        *at = (char)(*at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
    }
    return copy;
}

const char *xr_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Moves past one character, or one invalid byte. */
static uint32_t take_character(const char **text)
{
    uint32_t code;
    const size_t length = xr_utf8_decode(*text, &code);
    code = length ? code : (uint8_t) * *text;
    *text += length ? length : 1;
    return code;
}

/* Moves past one item of a pattern, other than "*", and says whether it matches the character. As in a shell,
 * a "]" that comes first in a set is one of its members, and a "[" that is never closed is plain. */
static bool take_match(const char **pattern, uint32_t code)
{
    const char *at = *pattern + 1 + (**pattern == '[' && (*pattern)[1] == '!');
    const char *end = **pattern == '[' && *at ? strchr(at + 1, ']') : NULL;
    if (!end) {
        const uint32_t wanted = take_character(pattern);
        return wanted == '?' || wanted == code;
    }
    const bool negated = at[-1] == '!';
    bool listed = false;
    while (at < end) {
        const uint32_t first = take_character(&at);
        const bool is_range = *at == '-' && at + 1 < end;
        at += is_range;
        const uint32_t last = is_range ? take_character(&at) : first;
        listed |= code >= first && code <= last;
    }
    *pattern = end + 1;
    return listed != negated;
}

/* A "*" first matches nothing. After a mismatch it takes one more character, and the rest of the pattern
 * starts again. Only the latest "*" ever need take more, so no pattern makes this exponential. */
bool xr_matches_pattern(const char *pattern, const char *text)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (!*pattern || !take_match(&pattern, take_character(&text))) {
            if (!after_star) {
                return false;
            }
            take_character(&star_end);
            pattern = after_star;
            text = star_end;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

/* Control codes: ASCII's, DEL, and those from U+0080 to U+009F. Also Unicode's line and paragraph separators,
 * and the marks that would show a line in another order. */
static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

/* A "?" is never longer than what it replaces, so this can work in place. */
void xr_make_printable(char *text)
{
    char *out = text;
    while (*text) {
        uint32_t code;
        const size_t length = xr_utf8_decode(text, &code);
        const bool harmless = length && (code == '\t' || !is_control(code));
        memmove(out, harmless ? text : "?", harmless ? length : 1);
        out += harmless ? length : 1;
        text += length ? length : 1;
    }
    *out = '\0';
}

char *xr_printable(xr_task *task, const char *text)
{
    char *copy = xr_string_copy(task, text);
    xr_make_printable(copy);
    return copy;
}

static const char *word_at(const char *const *words, size_t index, size_t stride)
{
    const char *word;
    memcpy(&word, (const char *)words + index * stride, sizeof word);
    return word;
}

size_t xr_index_of(const char *word, const char *const *words, size_t count, size_t stride)
{
    for (size_t i = 0; i < count; i++) {
        if (word_at(words, i, stride) && strcmp(word, word_at(words, i, stride)) == 0) {
            return i;
        }
    }
    return count;
}

size_t xr_index_of_ignoring_case(const char *word, const char *const *words, size_t count, size_t stride)
{
    for (size_t i = 0; i < count; i++) {
        if (word_at(words, i, stride) && xr_equal_ignoring_case(word, word_at(words, i, stride))) {
            return i;
        }
    }
    return count;
}

/* The fewest insertions, deletions, substitutions and swaps of neighbours that turn one word into the other,
 * ignoring case. cost[i][j] is that number for the first i letters of a and the first j of b. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = xr_smaller_size(cost[i - 1][j], cost[i][j - 1]) + 1;
                best =
                    xr_smaller_size(best, (size_t)cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1])));
            }
            if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1])) {
                best = xr_smaller_size(best, (size_t)cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

/* A candidate is near if it is within one edit, and one more for every three letters of the word, and if that
 * is fewer edits than the word has letters. Of equally near ones, the first wins. */
const char *xr_nearest_word(const char *word, const char *const *candidates, size_t count, size_t stride)
{
    const size_t length = strlen(word);
    const char *nearest = NULL;
    size_t to_beat = length < 3 ? 2 : length / 3 + 2;
    for (size_t i = 0; i < count && length <= LONGEST_SUGGESTION; i++) {
        const char *candidate = word_at(candidates, i, stride);
        if (candidate && strlen(candidate) <= LONGEST_SUGGESTION) {
            const size_t distance = edit_distance(word, length, candidate, strlen(candidate));
            if (distance < to_beat && distance < length) {
                to_beat = distance;
                nearest = candidate;
            }
        }
    }
    return nearest;
}

const char *xr_did_you_mean(xr_task *task, const char *word, const char *const *candidates, size_t count,
                            size_t stride)
{
    const char *nearest = xr_nearest_word(word, candidates, count, stride);
    return nearest ? xr_format(task, "; did you mean '%s'?", nearest) : "";
}

void xr_text_add_bytes(xr_task *task, xr_text *text, const void *bytes, size_t size)
{
    XR_RESERVE(task, *text, text->count + size + 1);
    if (size) {
        memcpy(text->items + text->count, bytes, size);
    }
    text->count += size;
    text->items[text->count] = '\0';
}

void xr_text_add(xr_task *task, xr_text *text, const char *string)
{
    xr_text_add_bytes(task, text, string, strlen(string));
}

/* Formats twice: once to measure, and once into the room that this makes. */
void xr_text_vformat(xr_task *task, xr_text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0) {
        xr_fail_out_of_memory(task); /* It is over 2 GiB long. */
    }
    XR_RESERVE(task, *text, text->count + (size_t)length + 1);
    vsnprintf(text->items + text->count, (size_t)length + 1, format, arguments);
    text->count += (size_t)length;
}

void xr_text_format(xr_task *task, xr_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    xr_text_vformat(task, text, format, arguments);
    va_end(arguments);
}

char *xr_format(xr_task *task, const char *format, ...)
{
    xr_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    xr_text_vformat(task, &text, format, arguments);
    va_end(arguments);
    return text.items;
}

typedef enum escaping { ESCAPE_JSON, ESCAPE_MARKUP } escaping;

static bool is_one_of(uint32_t code, const char *characters)
{
    return code < 0x80 && strchr(characters, (int)code);
}

/* XML forbids most of ASCII's control codes, and U+FFFE and U+FFFF, even as character references, so markup
 * replaces them. JSON escapes "<" so that "</script>" in a string cannot end the script element of a page
 * that holds it. */
static void add_escaped(xr_task *task, xr_text *text, const char *string, escaping kind)
{
    xr_text_add(task, text, "");
    while (*string) {
        uint32_t code;
        const size_t length = xr_utf8_decode(string, &code);
        const bool illegal_in_xml = (code < ' ' && !is_one_of(code, "\t\n\r")) || (code | 1) == 0xFFFF;
        if (!length || (kind == ESCAPE_MARKUP && illegal_in_xml)) {
            xr_text_add(task, text, XR_REPLACEMENT_CHARACTER);
        } else if (kind == ESCAPE_MARKUP &&
                   (is_one_of(code, "<>&\"'") || (code > ' ' && code < 0xA0 && is_control(code)))) {
            xr_text_format(task, text, "&#%u;", code);
        } else if (kind == ESCAPE_JSON && is_one_of(code, "\"\\\n")) {
            xr_text_format(task, text, "\\%c", code == '\n' ? 'n' : *string);
        } else if (kind == ESCAPE_JSON && (is_control(code) || code == '<')) {
            xr_text_format(task, text, "\\u%04x", code);
        } else {
            xr_text_add_bytes(task, text, string, length);
        }
        string += length ? length : 1;
    }
}

void xr_text_add_json_string(xr_task *task, xr_text *text, const char *string)
{
    xr_text_add(task, text, "\"");
    add_escaped(task, text, string, ESCAPE_JSON);
    xr_text_add(task, text, "\"");
}

char *xr_markup(xr_task *task, const char *string)
{
    xr_text text = {0};
    add_escaped(task, &text, string, ESCAPE_MARKUP);
    return text.items;
}
