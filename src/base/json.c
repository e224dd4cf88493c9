/* The JSON parser, by recursive descent. Beyond strict JSON it accepts what can have only one meaning:
 * comments, trailing commas, pasted blanks, and numbers such as +1 and .5. Scenes are written by hand, so
 * each of the usual mistakes gets a message of its own.
 *
 * The source ends in a 0 byte, which no rule accepts, so looking ahead needs no test for the end. */
#include "base/json.h"

#include <math.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"

/* Up to this many keys are searched in order; more get an index. */
enum { FEW_KEYS = 16 };

/* A list this long keeps the storage that it grew in, instead of being copied, so that a large mesh is not in
 * memory twice. */
enum { MANY_VALUES = 1 << 14 };

/* The longest string is the most that the 29 bits of xr_json's `count` can hold. */
enum { MAX_STRING_BYTES = (1 << 29) - 1, REPLACEMENT_CHARACTER = 0xFFFD };

typedef XR_LIST(xr_json) value_list;

struct xr_json_object {
    const xr_json *pairs; /* key, value, key, value, ... */
    const xr_map *index;  /* From a key's text to its place in `pairs`; or NULL. */
};

typedef struct parser {
    xr_task *task;
    const xr_source *source;
    const char *next, *end;
    size_t value_count, key_count;
    value_list open[XR_JSON_MAX_DEPTH]; /* What the list or object at each depth has so far. */
} parser;

static xr_json parse_value(parser *p, size_t depth);

static xr_place place_of(const parser *p, const char *at)
{
    return (xr_place){p->source, (uint32_t)(at - p->source->text)};
}

static const char *end_of_line(const parser *p, const char *at)
{
    while (at < p->end && !xr_is_line_end(*at)) {
        at++;
    }
    return at;
}

/* Plain spaces and visible ASCII are by far the commonest, so they are decided without a call. */
static const char *after_blanks(const char *at)
{
    for (;;) {
        if (*at == ' ' || xr_is_line_end(*at)) {
            at++;
            continue;
        }
        const size_t length = *at > ' ' && *at <= '~' ? 0 : xr_blank_length(at);
        if (length == 0) {
            return at;
        }
        at += length;
    }
}

static void skip_blanks_and_comments(parser *p)
{
    for (;;) {
        const char *at = after_blanks(p->next);
        if (at[0] == '/' && at[1] == '/') {
            p->next = end_of_line(p, at);
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = at + 2;
            while (close < p->end && (close[0] != '*' || close[1] != '/')) {
                close++;
            }
            if (close == p->end) {
                xr_fail(p->task, place_of(p, at), "json-syntax", "this comment is never closed: add */");
            }
            p->next = close + 2;
        } else {
            p->next = at;
            return;
        }
    }
}

/* Called where a digit cannot belong, or at the start of the file, before the plainer message is given. */
static void refuse_line_numbers(const parser *p)
{
    if (xr_is_digit(*p->next)) {
        xr_refuse_pasted_line_numbers(p->task, place_of(p, p->next));
    }
}

/* What the writer probably meant by the text at p->next, or NULL. */
static const char *advice_for(const parser *p)
{
    static const struct {
        const char *start, *advice;
    } MISTAKES[] = {
        {"\xE2\x80\x9C", "this is a curly quote: JSON needs straight double quotes (\")"},
        {"\xE2\x80\x9D", "this is a curly quote: JSON needs straight double quotes (\")"},
        {"\xE2\x80\x9E", "this is a curly quote: JSON needs straight double quotes (\")"},
        {"\xE2\x80\x98", "this is a curly quote: JSON needs straight double quotes (\")"},
        {"\xE2\x80\x99", "this is a curly quote: JSON needs straight double quotes (\")"},
        {"'", "JSON needs double quotes (\"), not single ones"},
        {"\xE2\x88\x92", "this is a typographic minus sign: type a plain -"},
        {"\xE2\x80\x93", "this is a dash: type a plain - for a minus sign"},
        {"#", "comments start with //, and a colour such as \"#ff8000\" needs quotes"},
        {"```", "this is a Markdown code fence: delete its line"},
        {"(", "lists are written in square brackets"},
        {",", "remove the extra comma"},
    };
    if (p->next == p->end) {
        return "the file ends here";
    }
    for (size_t i = 0; i < XR_COUNT(MISTAKES); i++) {
        if (xr_starts_with(p->next, MISTAKES[i].start)) {
            return MISTAKES[i].advice;
        }
    }
    const bool after_decimal_comma = xr_is_digit(*p->next) && p->next - p->source->text >= 2 &&
                                     p->next[-1] == ',' && xr_is_digit(p->next[-2]);
    return after_decimal_comma ? "write decimals with a point, not a comma" : NULL;
}

static _Noreturn void fail_expecting(const parser *p, const char *expected)
{
    refuse_line_numbers(p);
    const char *advice = advice_for(p);
    xr_fail(p->task, place_of(p, p->next), "json-syntax", "expected %s%s%s", expected, advice ? "; " : "",
            advice ? advice : "");
}

static xr_json new_value(parser *p, xr_json_type type)
{
    const xr_place place = place_of(p, p->next);
    if (++p->value_count > XR_JSON_MAX_VALUES) {
        xr_fail(p->task, place, "limit-exceeded", "the file has more than %d values", XR_JSON_MAX_VALUES);
    }
    return (xr_json){.source = place.source, .offset = place.offset, .type = type & 7U};
}

static void set_count(xr_json *value, size_t count)
{
    value->count = (unsigned)count & MAX_STRING_BYTES;
}

/* The code of a \uXXXX escape, or 0 if there is none. */
static uint32_t escaped_code(const char *text)
{
    if (!xr_starts_with(text, "\\u")) {
        return 0;
    }
    uint32_t code = 0;
    for (int i = 2; i < 6; i++) {
        const int digit = xr_hex_digit(text[i]);
        if (digit < 0) {
            return 0;
        }
        code = code * 16 + (uint32_t)digit;
    }
    return code;
}

/* Reads the escape at p->next, and returns its character. Half of a surrogate pair on its own is no
 * character, and gives U+FFFD. */
static uint32_t parse_escape(parser *p)
{
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    const char *letter = p->next[1] ? strchr(LETTERS, p->next[1]) : NULL;
    if (letter) {
        p->next += 2;
        return (uint32_t)MEANINGS[letter - LETTERS];
    }
    const uint32_t code = escaped_code(p->next);
    if (code == 0) {
        xr_fail(p->task, place_of(p, p->next), "json-syntax", "%s",
                xr_starts_with(p->next, "\\u0000")
                    ? "a string cannot hold the character 0"
                    : "this backslash starts no escape: in a Windows path, write / or \\\\ between folders");
    }
    p->next += 6;
    /* Characters past U+FFFF are written as in UTF-16: a high surrogate, and then a low one. */
    if (code < 0xD800 || code > 0xDFFF) {
        return code;
    }
    const uint32_t low = escaped_code(p->next);
    if (code >= 0xDC00 || low < 0xDC00 || low > 0xDFFF) {
        return REPLACEMENT_CHARACTER;
    }
    p->next += 6;
    return 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
}

/* Finding the end first gives the room that the string needs. Only \" and \\ can hide where that is. */
static const char *find_closing_quote(const parser *p)
{
    const char *at = p->next + 1;
    for (; *at != '"'; at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\') ? 2 : 1) {
        if (*at == '\0' || xr_is_line_end(*at)) {
            xr_fail(p->task, place_of(p, p->next), "json-syntax",
                    "this string is not closed on its line: end it with a straight double quote (\")");
        }
    }
    if (at - p->next > MAX_STRING_BYTES) {
        xr_fail(p->task, place_of(p, p->next), "limit-exceeded", "this string is longer than 512 MiB");
    }
    return at;
}

/* string = '"' (character | escape)* '"'. No escape is shorter than the UTF-8 that it stands for. */
static xr_json parse_string(parser *p)
{
    xr_json value = new_value(p, XR_JSON_STRING);
    const char *close = find_closing_quote(p);
    char *out = XR_NEW_ARRAY(p->task, char, (size_t)(close - p->next));
    value.string = out;
    for (p->next++; p->next < close;) {
        if (*p->next == '\\') {
            out += xr_utf8_encode(parse_escape(p), out);
        } else {
            *out++ = *p->next++;
        }
    }
    p->next++;
    set_count(&value, (size_t)(out - value.string));
    return value;
}

/* The letters and digits there, for a message to quote. */
static const char *word_at(const parser *p, const char *at)
{
    enum { LONGEST_SHOWN = 40 };
    size_t length = 0;
    while (length < LONGEST_SHOWN && xr_is_letter_or_digit(at[length])) {
        length++;
    }
    return xr_string_slice(p->task, at, length);
}

/* For a value that is none of JSON's. It may be one as Python or JavaScript prints it, such as True or
 * NaN. */
static _Noreturn void fail_at_word(const parser *p)
{
    const char *word = word_at(p, p->next + (*p->next == '-' || *p->next == '+'));
    const xr_place place = place_of(p, p->next);
    if (xr_equal_ignoring_case(word, "nan") || xr_equal_ignoring_case(word, "inf") ||
        xr_equal_ignoring_case(word, "infinity")) {
        xr_fail(p->task, place, "json-syntax", "JSON has no %s: numbers must be finite", word);
    }
    if (xr_equal_ignoring_case(word, "true") || xr_equal_ignoring_case(word, "false") ||
        xr_equal_ignoring_case(word, "null") || xr_equal_ignoring_case(word, "none")) {
        xr_fail(p->task, place, "json-syntax",
                "JSON writes true, false and null in lower case, and text in quotes");
    }
    if (xr_is_letter(*p->next)) {
        xr_fail(p->task, place, "json-syntax", "text needs double quotes, as in \"%s\"", word);
    }
    fail_expecting(p, "a value");
}

static bool accept_word(parser *p, const char *word)
{
    const size_t length = strlen(word);
    if (!xr_starts_with(p->next, word) || xr_is_letter_or_digit(p->next[length])) {
        return false;
    }
    p->next += length;
    return true;
}

/* scalar = number | "true" | "false" | "null" */
static xr_json parse_scalar(parser *p)
{
    xr_json value = new_value(p, XR_JSON_NUMBER);
    const size_t length = xr_parse_number(p->next, &value.number);
    if (length > 0) {
        if (!isfinite(value.number)) {
            xr_fail(p->task, xr_json_place(&value), "json-syntax", "this number is too large");
        }
        p->next += length;
        if (xr_is_letter(*p->next) || *p->next == '.' || *p->next == '-' || *p->next == '+') {
            xr_fail(p->task, place_of(p, p->next), "json-syntax",
                    "a number must be plain decimal, with no suffix, unit or arithmetic");
        }
    } else if (accept_word(p, "null")) {
        value.type = XR_JSON_NULL;
    } else {
        value.type = XR_JSON_BOOLEAN;
        value.boolean = accept_word(p, "true");
        if (!value.boolean && !accept_word(p, "false")) {
            fail_at_word(p);
        }
    }
    return value;
}

/* key = string ":" */
static xr_json parse_key(parser *p)
{
    if (xr_is_letter(*p->next)) {
        xr_fail(p->task, place_of(p, p->next), "json-syntax", "a key needs double quotes, as in \"%s\"",
                word_at(p, p->next));
    }
    if (*p->next != '"') {
        fail_expecting(p, "a key in double quotes, or '}'");
    }
    const xr_json key = parse_string(p);
    if (++p->key_count > XR_JSON_MAX_KEYS) {
        xr_fail(p->task, xr_json_place(&key), "limit-exceeded", "the file has more than %d keys",
                XR_JSON_MAX_KEYS);
    }
    skip_blanks_and_comments(p);
    if (*p->next != ':') {
        fail_expecting(p, "':' after the key");
    }
    p->next++;
    skip_blanks_and_comments(p);
    return key;
}

/* Moves past the comma after an item. If another value starts there instead, the message points at the end of
 * the first, which is where the comma belongs and may be lines earlier. */
static void parse_separator(parser *p, char close)
{
    const char *after_value = p->next;
    skip_blanks_and_comments(p);
    if (*p->next == ',') {
        p->next++;
        skip_blanks_and_comments(p);
    } else if (*p->next != close && p->next != p->end) {
        if (close == '}') {
            refuse_line_numbers(p);
        }
        if (*p->next && (strchr("\"{[-", *p->next) || xr_is_letter_or_digit(*p->next))) {
            xr_fail(p->task, place_of(p, after_value), "json-syntax", "a comma is missing after this value");
        }
        fail_expecting(p, close == '}' ? "',' or '}'" : "',' or ']'");
    }
}

/* items = ("[" | "{") ([key] value ",")* [[key] value] ("]" | "}")
 *
 * Their number is not known until the end, so they are gathered in a list that all containers at this depth
 * reuse, and then copied to storage of just the right size. */
static xr_json *parse_items(parser *p, xr_json *container, size_t depth)
{
    if (depth == XR_JSON_MAX_DEPTH) {
        xr_fail(p->task, xr_json_place(container), "limit-exceeded",
                "lists and objects nest more than %d deep", XR_JSON_MAX_DEPTH);
    }
    const bool keyed = container->type == XR_JSON_OBJECT;
    const char close = keyed ? '}' : ']';
    value_list *list = &p->open[depth];
    list->count = 0;
    p->next++;
    for (skip_blanks_and_comments(p); *p->next != close; parse_separator(p, close)) {
        if (p->next == p->end) {
            xr_fail(p->task, xr_json_place(container), "json-syntax",
                    "the file ends before this is closed with '%c'", close);
        }
        if (keyed) {
            XR_PUSH(p->task, *list, parse_key(p));
        }
        XR_PUSH(p->task, *list, parse_value(p, depth + 1));
    }
    p->next++;
    set_count(container, keyed ? list->count / 2 : list->count);
    xr_json *items = list->items;
    if (list->count < MANY_VALUES) {
        return list->count ? xr_copy(p->task, items, list->count * sizeof *items) : NULL;
    }
    *list = (value_list){0};
    return items;
}

/* Looks among the first `count` keys. While an object is parsed, its index holds just those. */
static const xr_json *find_key(const struct xr_json_object *object, size_t count, const char *key)
{
    if (object->index) {
        return xr_map_get_name(object->index, key);
    }
    for (size_t i = 0; i < count; i++) {
        if (strcmp(object->pairs[2 * i].string, key) == 0) {
            return &object->pairs[2 * i];
        }
    }
    return NULL;
}

/* JSON does not say what a repeated key means, and readers differ, so it is an error. */
static xr_json parse_object(parser *p, size_t depth)
{
    xr_json value = new_value(p, XR_JSON_OBJECT);
    xr_json *pairs = parse_items(p, &value, depth);
    xr_map *index = value.count > FEW_KEYS ? XR_NEW(p->task, xr_map) : NULL;
    value.object = xr_copy(p->task, &(struct xr_json_object){pairs, index}, sizeof *value.object);
    for (size_t i = 0; i < value.count; i++) {
        xr_json *key = &pairs[2 * i];
        const xr_json *earlier = find_key(value.object, i, key->string);
        if (earlier) {
            xr_fail(p->task, xr_json_place(key), "duplicate-key",
                    "\"%s\" is already set, on line %u: keep one", key->string,
                    (unsigned)xr_place_line(xr_json_place(earlier)));
        }
        if (index) {
            xr_map_put_name(p->task, index, key->string, key);
        }
    }
    return value;
}

/* value = string | object | list | scalar */
static xr_json parse_value(parser *p, size_t depth)
{
    switch (*p->next) {
    case '"': return parse_string(p);
    case '{': return parse_object(p, depth);
    case '[': {
        xr_json value = new_value(p, XR_JSON_ARRAY);
        value.items = parse_items(p, &value, depth);
        return value;
    }
    default: return parse_scalar(p);
    }
}

const xr_json *xr_json_parse(xr_task *task, const xr_source *source)
{
    parser p = {.task = task, .source = source, .next = source->text, .end = source->text + source->size};
    skip_blanks_and_comments(&p);
    if (p.next == p.end) {
        xr_fail(task, place_of(&p, p.next), "json-syntax", "the file is empty");
    }
    refuse_line_numbers(&p);
    const xr_json root = parse_value(&p, 0);
    skip_blanks_and_comments(&p);
    if (p.next != p.end) {
        fail_expecting(&p, "the end of the file, since every bracket is closed");
    }
    return xr_copy(task, &root, sizeof root);
}

xr_place xr_json_place(const xr_json *value)
{
    return value ? (xr_place){value->source, value->offset} : XR_NOWHERE;
}

bool xr_json_is(const xr_json *value, xr_json_type type)
{
    return value && value->type == type;
}

const xr_json *xr_json_key_at(const xr_json *object, size_t index)
{
    return &object->object->pairs[2 * index];
}

const xr_json *xr_json_value_at(const xr_json *object, size_t index)
{
    return xr_json_key_at(object, index) + 1;
}

const xr_json *xr_json_get(const xr_json *object, const char *key)
{
    const xr_json *found =
        xr_json_is(object, XR_JSON_OBJECT) ? find_key(object->object, object->count, key) : NULL;
    return found ? found + 1 : NULL;
}
