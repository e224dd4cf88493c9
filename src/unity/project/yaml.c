/* Reads block and flow collections, and plain and quoted scalars that may wrap over lines. Unity writes no
 * anchors, tags or comments inside an object.
 *
 * A block collection has an item on each line, and indentation says where it ends. A flow collection is in
 * brackets, as in JSON. The parser descends recursively, with no tokens. After each value in a block it has
 * moved on to the next line that has text, and `column` tells each open block whether that line is its own. A
 * function's `parent` is the column of the block that holds the value. */
#include "unity/project/yaml.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"

enum { NO_LINE = -1, LONGEST_WORD = 64, MAX_VALUES = 1 << 24 };

typedef struct parser {
    xr_task *task;
    xr_yaml_buffers *buffers;
    const xr_source *source;
    const char *at, *end;
    ptrdiff_t column; /* Where the block that starts at `at` is indented to, or NO_LINE at the end. */
    const char *last_key;
    size_t depth, values;
} parser;

static xr_place here(const parser *p)
{
    return (xr_place){p->source, (uint32_t)(p->at - p->source->text)};
}

static _Noreturn void fail(const parser *p, const char *message)
{
    xr_fail(p->task, here(p), "yaml-syntax", "%s", message);
}

/* Blanks and lines. */

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_line(const parser *p, const char *at)
{
    return at >= p->end || xr_is_line_end(*at);
}

static bool ends_word(const parser *p, const char *at)
{
    return ends_line(p, at) || xr_blank_length(at) > 0;
}

static void skip_blanks(parser *p)
{
    while (p->at < p->end && xr_blank_length(p->at) > 0) {
        p->at += xr_blank_length(p->at);
    }
}

/* Moves past blanks, comments and line ends. Returns how many lines it ended, and sets the column if any. The
 * end of the text counts as the end of a line. Inside quotes, `has_comments` is false. */
static size_t skip_space(parser *p, bool has_comments)
{
    size_t lines = 0;
    for (const char *line = NULL; p->at < p->end; p->at++) {
        if (has_comments && *p->at == '#') {
            while (!ends_line(p, p->at + 1)) {
                p->at++;
            }
        } else if (xr_is_line_end(*p->at)) {
            /* CRLF counts once. */
            lines += *p->at == '\n' || p->at[1] != '\n';
            line = p->at + 1;
        } else if (!is_blank(*p->at)) {
            if (line && has_comments && memchr(line, '\t', (size_t)(p->at - line))) {
                fail(p, "this line is indented with a tab, and YAML needs spaces");
            }
            p->column = line ? p->at - line : p->column;
            return lines;
        }
    }
    p->column = NO_LINE;
    return lines + 1;
}

/* Scalars. */

static void add_bytes(parser *p, const char *bytes, size_t size)
{
    if (memchr(bytes, 0, size)) {
        fail(p, "there is a zero byte in this line");
    }
    xr_text_add_bytes(p->task, &p->buffers->text, bytes, size);
}

/* Inside a scalar, one line end is a space, and each further one is itself. */
static void fold_lines(parser *p, size_t lines)
{
    for (size_t i = lines > 1; i < lines; i++) {
        add_bytes(p, lines > 1 ? "\n" : " ", 1);
    }
}

/* Ends the scalar in the buffer. A text that was seen lately is shared instead of copied again, which spares
 * most of the memory that a scene's keys would take. A clash of hashes only costs a copy. */
static const char *take_text(parser *p)
{
    xr_text *text = &p->buffers->text;
    const size_t size = text->count;
    if (size == 0) {
        return "";
    }
    text->count = 0;
    const char **recent = &p->buffers->recent[xr_hash(text->items, size) % XR_COUNT(p->buffers->recent)];
    if (!*recent || strcmp(*recent, text->items) != 0) {
        *recent = xr_string_slice(p->task, text->items, size);
    }
    return *recent;
}

static uint32_t read_hex(parser *p, size_t digits)
{
    uint32_t code = 0;
    for (size_t i = 0; i < digits; i++, p->at++) {
        if (p->at >= p->end || xr_hex_digit(*p->at) < 0) {
            fail(p, "this escape lacks a hexadecimal digit");
        }
        code = code << 4 | (uint32_t)xr_hex_digit(*p->at);
    }
    return code;
}

/* A character past U+FFFF may be two \u escapes, a surrogate pair. A lone surrogate becomes U+FFFD. */
static void read_code_point(parser *p, size_t digits)
{
    uint32_t code = read_hex(p, digits);
    if (code >> 10 == 0xD800 >> 10 && strncmp(p->at, "\\u", 2) == 0) {
        p->at += 2;
        code = 0x10000 + ((code & 0x3FF) << 10 | (read_hex(p, 4) & 0x3FF));
    }
    const bool is_character = code > 0 && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11;
    char bytes[4];
    add_bytes(p, bytes, xr_utf8_encode(is_character ? code : 0xFFFD, bytes));
}

/* After the backslash. */
static void read_escape(parser *p)
{
    /* A backslash at the end of a line joins the next to it without a space. */
    if (ends_line(p, p->at)) {
        skip_space(p, false);
        return;
    }
    const char letter = *p->at++;
    if (letter == 'x' || letter == 'u' || letter == 'U') {
        read_code_point(p, letter == 'x' ? 2 : letter == 'u' ? 4 : 8);
    } else {
        add_bytes(p, letter == 'n' ? "\n" : letter == 't' ? "\t" : letter == 'r' ? "\r" : p->at - 1, 1);
    }
}

/* Double quotes have escapes. Single ones have none, but a quote that is doubled stands for itself. */
static const char *read_quoted(parser *p)
{
    const char *start = p->at;
    const char quote = *p->at++;
    while (p->at < p->end) {
        if (*p->at == quote && (quote == '"' || p->at[1] != quote)) {
            p->at++;
            return take_text(p);
        }
        if (xr_is_line_end(*p->at)) {
            fold_lines(p, skip_space(p, false));
        } else if (*p->at == '\\' && quote == '"') {
            p->at++;
            read_escape(p);
        } else {
            add_bytes(p, p->at, 1);
            p->at += *p->at == quote ? 2 : 1;
        }
    }
    p->at = start;
    fail(p, "this quotation is never closed");
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static bool is_key_end(const parser *p, const char *at)
{
    return at < p->end && *at == ':' && ends_word(p, at + 1);
}

/* One line's share of a plain scalar, without the blanks at its end. A '#' starts a comment only after a
 * blank, and commas and brackets end the scalar only in a flow collection. */
static void read_words(parser *p, bool in_flow, bool is_key)
{
    const char *start = p->at;
    const char *last = start;
    for (; !ends_line(p, p->at); p->at++) {
        const char c = *p->at;
        if ((in_flow && (c == ',' || c == '}' || c == ']')) || (is_key && is_key_end(p, p->at)) ||
            (c == '#' && p->at > last)) {
            break;
        }
        last = is_blank(c) ? last : p->at + 1;
    }
    add_bytes(p, start, (size_t)(last - start));
}

/* It goes on in each next line that is indented further than its parent. */
static const char *read_plain(parser *p, ptrdiff_t parent)
{
    for (;;) {
        read_words(p, false, false);
        const size_t lines = skip_space(p, true);
        if (p->column <= parent) {
            return take_text(p);
        }
        fold_lines(p, lines);
    }
}

/* A key, or a scalar in a flow collection. Unless it is quoted, it ends with its line. */
static const char *read_short_scalar(parser *p, bool in_flow, bool is_key)
{
    if (p->at < p->end && is_quote(*p->at)) {
        return read_quoted(p);
    }
    read_words(p, in_flow, is_key);
    return take_text(p);
}

/* Collections. */

/* A collection's size is not known until it ends, so its items wait on one stack that all open collections
 * share. Returns where its own start there. */
static size_t open_collection(parser *p)
{
    if (++p->depth > XR_YAML_MAX_DEPTH) {
        xr_fail(p->task, here(p), "limit-exceeded", "values are nested more than %d deep", XR_YAML_MAX_DEPTH);
    }
    return p->buffers->pending.count;
}

static void add_item(parser *p, const char *key, xr_yaml item)
{
    if (++p->values > MAX_VALUES) {
        xr_fail(p->task, item.place, "limit-exceeded", "an object has more than %d values", MAX_VALUES);
    }
    item.key = key;
    XR_PUSH(p->task, p->buffers->pending, item);
}

/* Moves its items to an array of their exact size. The masks only tell the compiler that the values fit. */
static xr_yaml close_collection(parser *p, xr_yaml_kind kind, xr_place place, size_t first)
{
    const size_t count = p->buffers->pending.count - first;
    p->buffers->pending.count = first;
    p->depth--;
    return (xr_yaml){
        .items = count ? xr_copy(p->task, p->buffers->pending.items + first, count * sizeof(xr_yaml)) : NULL,
        .place = place,
        .count = count & (2 * MAX_VALUES - 1),
        .kind = kind & 3};
}

/* Skips to the next text, and takes the character if it is there. */
static bool accept(parser *p, char c)
{
    skip_space(p, true);
    const bool found = p->at < p->end && *p->at == c;
    p->at += found;
    return found;
}

/* flow := "{" (scalar ":" flow) "," ... "}" | "[" flow "," ... "]" | scalar */
static xr_yaml parse_flow(parser *p)
{
    skip_space(p, true);
    const xr_place place = here(p);
    const bool is_map = accept(p, '{');
    if (!is_map && !accept(p, '[')) {
        return (xr_yaml){.text = read_short_scalar(p, true, false), .place = place};
    }
    const size_t first = open_collection(p);
    const char close = is_map ? '}' : ']';
    for (bool has_comma = true; !accept(p, close); has_comma = accept(p, ',')) {
        if (!has_comma || p->at >= p->end) {
            xr_fail(p->task, place, "yaml-syntax", "this bracket is not closed by '%c'", close);
        }
        const char *key = is_map ? read_short_scalar(p, true, true) : NULL;
        if (is_map && !accept(p, ':')) {
            fail(p, "a key must be followed by ': ' and its value");
        }
        skip_blanks(p);
        add_item(p, key, parse_flow(p));
    }
    return close_collection(p, is_map ? XR_YAML_MAP : XR_YAML_LIST, place, first);
}

static bool is_at_dash(const parser *p)
{
    return p->at < p->end && *p->at == '-' && ends_word(p, p->at + 1);
}

/* Whether the line has a key. A quoted one may itself hold ": ". */
static bool is_at_key(const parser *p)
{
    if (*p->at == '{' || *p->at == '[') {
        return false;
    }
    for (const char *at = p->at; !ends_line(p, at); at++) {
        if (is_key_end(p, at) && (!is_quote(*p->at) || at[-1] == *p->at)) {
            return true;
        }
    }
    return false;
}

/* A value on the line of its key or its dash. */
static xr_yaml parse_inline(parser *p, ptrdiff_t parent)
{
    const xr_place place = here(p);
    if (*p->at != '{' && *p->at != '[' && !is_quote(*p->at)) {
        return (xr_yaml){.text = read_plain(p, parent), .place = place};
    }
    const xr_yaml value = parse_flow(p);
    if (skip_space(p, true) == 0) {
        fail(p, "the line should end here");
    }
    return value;
}

static xr_yaml parse_block(parser *p, ptrdiff_t parent);

/* What follows a key or a dash. A list may stand at the indentation of its key. */
static xr_yaml parse_value(parser *p, ptrdiff_t parent, bool follows_key)
{
    const char *start = p->at;
    skip_blanks(p);
    const xr_place place = here(p);
    if (skip_space(p, true) == 0) {
        /* After a dash, a map may start on the same line, and its later keys stand under the first. */
        p->column = parent + 1 + (p->at - start);
        return follows_key ? parse_inline(p, parent) : parse_block(p, parent);
    }
    const bool is_nested = p->column > parent || (follows_key && p->column == parent && is_at_dash(p));
    return is_nested ? parse_block(p, parent) : (xr_yaml){.text = "", .place = place};
}

/* block := ("- " value)+ | (key ":" value)+ | inline, with all the items in one column */
static xr_yaml parse_block(parser *p, ptrdiff_t parent)
{
    const bool is_list = is_at_dash(p);
    if (!is_list && !is_at_key(p)) {
        return parse_inline(p, parent);
    }
    const xr_place place = here(p);
    const ptrdiff_t column = p->column;
    const size_t first = open_collection(p);
    while (p->column == column && is_at_dash(p) == is_list) {
        const char *start = p->at;
        const char *key = is_list ? NULL : read_short_scalar(p, false, true);
        if (key && !is_key_end(p, p->at)) {
            p->at = start;
            fail(p, "this line should be 'key: value'");
        }
        p->at++; /* past the dash or the colon */
        add_item(p, key, parse_value(p, column, !is_list));
        if (key && p->last_key && strcmp(key, p->last_key) == 0) {
            p->column = NO_LINE; /* as if the text ended here */
        }
    }
    return close_collection(p, is_list ? XR_YAML_LIST : XR_YAML_MAP, place, first);
}

xr_yaml xr_yaml_parse(xr_task *task, xr_yaml_buffers *buffers, const xr_source *source, size_t start,
                      size_t end, const char *last_key)
{
    buffers->pending.count = buffers->text.count = 0; /* The last parse may have failed midway. */
    parser p = {task, buffers, source, source->text + start, source->text + end, .last_key = last_key};
    if (skip_space(&p, true) == 0) {
        p.column = p.at - (source->text + start);
    }
    const xr_yaml root =
        p.column == NO_LINE ? (xr_yaml){.text = "", .place = here(&p)} : parse_block(&p, NO_LINE);
    if (p.column != NO_LINE) {
        fail(&p, "this line is not indented like those before it");
    }
    return root;
}

/* Taking values. */

/* The first with that key, which need not be 0-terminated. */
static const xr_yaml *member(const xr_yaml *map, const char *key, size_t length)
{
    const size_t count = map && map->kind == XR_YAML_MAP ? map->count : 0;
    for (size_t i = 0; i < count && i < XR_YAML_MAX_FIELDS; i++) {
        if (strncmp(map->items[i].key, key, length) == 0 && !map->items[i].key[length]) {
            return &map->items[i];
        }
    }
    return NULL;
}

const xr_yaml *xr_yaml_get(const xr_yaml *node, const char *path)
{
    while (node && *path) {
        const size_t length = strcspn(path, ".");
        node = member(node, path, length);
        path += length + (path[length] == '.');
    }
    return node;
}

const char *xr_yaml_text(const xr_yaml *node, const char *path, const char *fallback)
{
    const xr_yaml *value = xr_yaml_get(node, path);
    return value && value->kind == XR_YAML_SCALAR && *value->text ? value->text : fallback;
}

xr_yaml_items xr_yaml_list(const xr_yaml *node, const char *path)
{
    const xr_yaml *value = xr_yaml_get(node, path);
    return value && value->count ? (xr_yaml_items){value->items, value->count} : (xr_yaml_items){0};
}

xr_place xr_yaml_place(const xr_yaml *node, const char *path)
{
    const xr_yaml *value = xr_yaml_get(node, path);
    return value ? value->place : node ? node->place : XR_NOWHERE;
}

/* strtoll would also take leading blanks and a plus sign. */
size_t xr_parse_int64(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return xr_is_digit(text[*text == '-']) && errno == 0 ? (size_t)(end - text) : 0;
}

const char *xr_yaml_word(xr_task *task, const xr_yaml *node, const char *path)
{
    const char *text = xr_yaml_text(node, path, "");
    if (!memchr(text, '\0', LONGEST_WORD + 1)) { /* Unlike strlen, this stops early in a huge text. */
        xr_fail(task, xr_yaml_place(node, path), "wrong-type", "this is too long for a number or a guid");
    }
    return text;
}

double xr_yaml_number(xr_task *task, const xr_yaml *node, const char *path, double fallback)
{
    static const struct {
        const char *word;
        double number;
    } words[] = {{"Infinity", FLT_MAX}, {"-Infinity", -FLT_MAX}, {"NaN", 0}, {"true", 1}, {"false", 0}};
    const xr_yaml *value = xr_yaml_get(node, path);
    const char *text = xr_yaml_word(task, value, "");
    if (!value || (!*text && value->count == 0)) {
        return fallback;
    }
    double number;
    if (*text && !text[xr_parse_number(text, &number)]) {
        return fmin(fmax(number, -FLT_MAX), FLT_MAX);
    }
    const size_t word = xr_index_of_ignoring_case(text, XR_WORDS(words));
    if (word < XR_COUNT(words)) {
        return words[word].number;
    }
    xr_fail(task, value->place, "wrong-type", "\"%s\" must be a number", value->key ? value->key : path);
}

double xr_yaml_clamped(xr_task *task, const xr_yaml *node, const char *path, double least, double most,
                       double fallback)
{
    return fmin(fmax(xr_yaml_number(task, node, path, fallback), least), most);
}

/* An id needs all its 64 bits, so a whole number does not go through a double. */
int64_t xr_yaml_integer(xr_task *task, const xr_yaml *node, const char *path, int64_t fallback)
{
    const xr_yaml *value = xr_yaml_get(node, path);
    const char *text = xr_yaml_word(task, value, "");
    int64_t whole;
    if (*text && !text[xr_parse_int64(text, &whole)]) {
        return whole;
    }
    return (int64_t)xr_yaml_clamped(task, value, "", -0x1p62, 0x1p62, (double)fallback);
}

bool xr_yaml_flag(xr_task *task, const xr_yaml *node, const char *path, bool fallback)
{
    return xr_yaml_number(task, node, path, fallback) != 0;
}

void xr_yaml_numbers(xr_task *task, const xr_yaml *node, const char *path, const char *letters,
                     double *numbers)
{
    const xr_yaml *value = xr_yaml_get(node, path);
    for (size_t i = 0; value && letters[i]; i++) {
        numbers[i] = xr_yaml_number(task, member(value, &letters[i], 1), "", numbers[i]);
    }
}

xr_vec3 xr_yaml_vec3(xr_task *task, const xr_yaml *node, const char *path, xr_vec3 fallback)
{
    double v[] = {fallback.x, fallback.y, fallback.z};
    xr_yaml_numbers(task, node, path, "xyz", v);
    return (xr_vec3){v[0], v[1], v[2]};
}

xr_yaml_bytes xr_yaml_hex(xr_task *task, const xr_yaml *node, const char *path)
{
    const char *digits = xr_yaml_text(node, path, "");
    const size_t size = strlen(digits) / 2;
    uint8_t *bytes = xr_alloc(task, size, 1);
    for (size_t i = 0; i < size; i++) {
        const int high = xr_hex_digit(digits[2 * i]);
        const int low = xr_hex_digit(digits[2 * i + 1]);
        if (high < 0 || low < 0) {
            xr_fail(task, xr_yaml_place(node, path), "wrong-type", "\"%s\" must be hexadecimal digits", path);
        }
        bytes[i] = (uint8_t)(16 * high + low);
    }
    return (xr_yaml_bytes){bytes, size};
}
