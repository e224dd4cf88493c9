/* The text form of FBX, which its makers call ASCII. A comment runs from ";" to the end of the line.
 *
 *     record = name ":" [value {"," value}] ["{" {record} "}"]
 *     value  = number | word | string | "*" count "{" ["a:" number {"," number}] "}"
 */
#include <string.h>

#include "assets/model/fbx/fbx.h"
#include "base/text.h"

typedef struct text_parser {
    const xr_fbx *fbx;
    const char *at, *end;
    XR_LIST(xr_fbx_value) values; /* Of the latest record. */
} text_parser;

static text_parser parser_at(const xr_fbx *fbx, const char *start)
{
    return (text_parser){.fbx = fbx, .at = start, .end = fbx->source->text + fbx->source->size};
}

static _Noreturn void fail_expecting(const text_parser *p, const char *what)
{
    xr_fail(p->fbx->scratch, xr_fbx_place_at(p->fbx, p->at), "bad-fbx", "expected %s%s", what,
            p->at == p->end ? ", but the FBX file is cut short" : " in this FBX file");
}

/* The next character that counts. */
static char peek(text_parser *p)
{
    for (;;) {
        const size_t blank = xr_is_line_end(*p->at) ? 1 : xr_blank_length(p->at);
        if (*p->at == ';') {
            while (p->at < p->end && !xr_is_line_end(*p->at)) {
                p->at++;
            }
        } else if (blank == 0) {
            return *p->at;
        }
        p->at += blank;
    }
}

static bool accept(text_parser *p, char character)
{
    const bool found = peek(p) == character;
    p->at += found;
    return found;
}

/* Such a word may be a name like "Maya|baseColor", or a number like "-1.#IND". */
static size_t word_length(const char *text)
{
    size_t length = 0;
    while (xr_is_letter_or_digit(text[length]) || (text[length] && strchr("|.#-+()", text[length]))) {
        length++;
    }
    return length;
}

/* Objects' ids need all of 64 bits, which a double lacks. */
static bool parse_integer(const char *text, size_t length, int64_t *integer)
{
    const bool negative = *text == '-';
    uint64_t size = 0;
    for (size_t i = negative; i < length; i++) {
        if (!xr_is_digit(text[i]) || size > (UINT64_MAX - 9) / 10) {
            return false;
        }
        size = 10 * size + (uint64_t)(text[i] - '0');
    }
    *integer = (int64_t)(negative ? 0 - size : size);
    return true;
}

/* C libraries print what is not finite in many ways, such as "-1.#IND" and "nan". All become NaN. */
static double parse_real(text_parser *p)
{
    const char first = peek(p);
    double value = 0;
    const size_t length = xr_parse_number(p->at, &value);
    const char *rest = p->at + (length ? length : first == '-' || first == '+');
    char start[4] = {0};
    for (size_t i = 0; i < 3 && xr_is_letter(rest[i]); i++) {
        start[i] = rest[i];
    }
    if (length ? *rest == '#'
               : xr_equal_ignoring_case(start, "nan") || xr_equal_ignoring_case(start, "inf")) {
        p->at += word_length(p->at);
        return NAN;
    }
    if (length == 0) {
        fail_expecting(p, "a number");
    }
    p->at += length;
    return value;
}

/* There are no escapes: a writer puts "&quot;" for a quotation mark. */
static xr_fbx_value parse_string(text_parser *p)
{
    const char *close = memchr(p->at, '"', (size_t)(p->end - p->at));
    if (!close) {
        fail_expecting(p, "the quotation mark that ends this string");
    }
    const xr_fbx_value value = {XR_FBX_TEXT, (uint32_t)(close - p->at), .start = p->at};
    p->at = close + 1;
    return value;
}

/* Only finds the array's end; its numbers are read when they are asked for. Each takes at least a byte, which
 * bounds the count. The value points just inside the braces. */
static xr_fbx_value parse_array(text_parser *p)
{
    const double count = parse_real(p);
    if (!(count >= 0 && count <= (double)(p->end - p->at))) {
        fail_expecting(p, "as many numbers as this array's count");
    }
    if (!accept(p, '{')) {
        fail_expecting(p, "'{' after the array's count");
    }
    const xr_fbx_value value = {XR_FBX_ARRAY, (uint32_t)count, .start = p->at};
    /* A comment may hold a brace. */
    do {
        p->at += strcspn(p->at, ";}");
    } while (*p->at == ';' && peek(p));
    if (!accept(p, '}')) {
        fail_expecting(p, "the '}' that ends an array");
    }
    return value;
}

static xr_fbx_value parse_value(text_parser *p)
{
    if (accept(p, '"')) {
        return parse_string(p);
    }
    if (accept(p, '*')) {
        return parse_array(p);
    }
    const char *start = p->at;
    if (xr_is_letter(*start)) {
        p->at += word_length(start);
        return (xr_fbx_value){XR_FBX_TEXT, (uint32_t)(p->at - start), .start = start};
    }
    const double real = parse_real(p);
    int64_t integer = 0;
    return parse_integer(start, (size_t)(p->at - start), &integer)
               ? (xr_fbx_value){XR_FBX_INTEGER, .integer = integer}
               : (xr_fbx_value){XR_FBX_REAL, .real = real};
}

/* A line end does not end a record, since a long list runs over many lines. Only a brace does, or the name
 * and colon of the next record. */
static bool value_follows(text_parser *p)
{
    const char next = peek(p);
    return next && next != '{' && next != '}' && p->at[word_length(p->at)] != ':';
}

/* A list may start or end with a comma, as that of an embedded file does. */
static void parse_values(text_parser *p, xr_fbx_record *record)
{
    xr_task *task = p->fbx->scratch;
    p->values.count = 0;
    accept(p, ',');
    for (bool more = true; more && value_follows(p); more = accept(p, ',')) {
        xr_fbx_spend(p->fbx, record, sizeof(xr_fbx_value));
        XR_PUSH(task, p->values, parse_value(p));
    }
    record->values = xr_copy(task, p->values.items, p->values.count * sizeof *p->values.items);
    record->value_count = p->values.count;
}

static const xr_fbx_record *parse_records(text_parser *p, int depth)
{
    const xr_fbx_record *first = NULL;
    for (const xr_fbx_record **link = &first; peek(p) != '}' && p->at < p->end;) {
        xr_fbx_record *record = XR_NEW(p->fbx->scratch, xr_fbx_record);
        record->name = (xr_fbx_text){p->at, word_length(p->at)};
        if (record->name.size == 0 || p->at[record->name.size] != ':') {
            fail_expecting(p, "a name and a colon");
        }
        p->at += record->name.size + 1;
        xr_fbx_spend(p->fbx, record, sizeof *record);
        xr_model_check_limit(p->fbx->scratch, xr_fbx_place(p->fbx, record), (size_t)depth, XR_FBX_MAX_DEPTH,
                             "levels of records");
        parse_values(p, record);
        if (accept(p, '{')) {
            record->first_child = parse_records(p, depth + 1);
            if (!accept(p, '}')) {
                fail_expecting(p, "'}'");
            }
        }
        *link = record;
        link = &record->next;
    }
    return first;
}

void xr_fbx_parse_text(xr_fbx *fbx)
{
    text_parser p = parser_at(fbx, fbx->source->text);
    fbx->top.first_child = parse_records(&p, 1);
    if (p.at < p.end) {
        fail_expecting(&p, "a name and a colon");
    }
}

void xr_fbx_decode_text(const xr_fbx *fbx, const xr_fbx_value *array, double *numbers)
{
    text_parser p = parser_at(fbx, array->start);
    if (accept(&p, 'a') && !accept(&p, ':')) {
        fail_expecting(&p, "'a:'");
    }
    for (size_t i = 0; i < array->size; i++) {
        if (peek(&p) == '}') {
            fail_expecting(&p, "as many numbers as the array's count");
        }
        numbers[i] = parse_real(&p);
        accept(&p, ',');
    }
    if (peek(&p) != '}') {
        fail_expecting(&p, "no more numbers than the array's count");
    }
    /* Blanks may make it far longer than its count, and it may be asked for many times. */
    xr_model_spend(fbx->reader, xr_fbx_place_at(fbx, array->start), (uint64_t)(p.at - array->start) / 4);
}
