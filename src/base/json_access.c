/* Reading a parsed tree, with messages for values of the wrong kind. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

const char *xr_json_type_name(xr_json_type type)
{
    static const char *const NAMES[] = {"null",     "true or false", "a number",
                                        "a string", "a list",        "an object"};
    return NAMES[type];
}

/* Whether a string such as "1.5" or "true" would be of the wanted type without its quotes. */
static bool is_quoted_scalar(const xr_json *value, xr_json_type wanted)
{
    if (value->type != XR_JSON_STRING || value->count == 0) {
        return false;
    }
    if (wanted == XR_JSON_BOOLEAN) {
        return strcmp(value->string, "true") == 0 || strcmp(value->string, "false") == 0;
    }
    double number;
    return wanted == XR_JSON_NUMBER && xr_parse_number(value->string, &number) == value->count;
}

const xr_json *xr_json_expect(xr_task *task, const xr_json *value, const char *name, xr_json_type type)
{
    if (value->type != type) {
        xr_fail(task, xr_json_place(value), "wrong-type", "\"%s\" must be %s, not %s%s", name,
                xr_json_type_name(type), xr_json_type_name(value->type),
                is_quoted_scalar(value, type) ? ": remove the quotes" : "");
    }
    return value;
}

double xr_json_number(xr_task *task, const xr_json *value, const char *name)
{
    return xr_json_expect(task, value, name, XR_JSON_NUMBER)->number;
}

/* The size is tested before the cast, which is undefined for a double that does not fit in 64 bits. */
int64_t xr_json_integer(xr_task *task, const xr_json *value, const char *name, int64_t least, int64_t most)
{
    const double number = xr_json_number(task, value, name);
    if (number != floor(number) || fabs(number) >= 0x1p63 || (int64_t)number < least ||
        (int64_t)number > most) {
        xr_fail(task, xr_json_place(value), "out-of-range",
                "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, name, least, most);
    }
    return (int64_t)number;
}

const char *xr_json_string(xr_task *task, const xr_json *value, const char *name)
{
    return xr_json_expect(task, value, name, XR_JSON_STRING)->string;
}

const char *xr_json_path(xr_task *task, const xr_json *value, const char *name)
{
    const char *path = xr_json_string(task, value, name);
    xr_refuse_escapes(task, path, xr_json_place(value));
    return path;
}

size_t xr_json_numbers(xr_task *task, const xr_json *value, const char *name, double *numbers, size_t least,
                       size_t most)
{
    const bool is_list = value->type == XR_JSON_ARRAY;
    if (!is_list || value->count < least || value->count > most) {
        const char *wanted =
            least == most ? xr_format(task, "%zu", least)
                          : xr_format(task, "%zu %s %zu", least, most == least + 1 ? "or" : "to", most);
        xr_fail(task, xr_json_place(value), "wrong-type", "\"%s\" must be a list of %s numbers, not %s", name,
                wanted,
                is_list ? xr_format(task, "of %u", (unsigned)value->count) : xr_json_type_name(value->type));
    }
    for (size_t i = 0; i < value->count; i++) {
        const xr_json *item = &value->items[i];
        if (item->type != XR_JSON_NUMBER) {
            xr_fail(task, xr_json_place(item), "wrong-type", "\"%s\" must hold numbers, but this is %s", name,
                    xr_json_type_name(item->type));
        }
        numbers[i] = item->number;
    }
    return value->count;
}

/* What to write in place of `word`: the nearest known one or, failing that, all of them. */
static const char *suggestion(xr_task *task, const char *word, const char *const *known, size_t count)
{
    const char *nearest = xr_nearest_word(word, known, count, sizeof *known);
    if (nearest) {
        return xr_format(task, "did you mean \"%s\"?", nearest);
    }
    xr_text text = {0};
    xr_text_add(task, &text, count ? "use " : "remove it");
    for (size_t i = 0; i < count; i++) {
        xr_text_format(task, &text, "%s\"%s\"", i == 0 ? "" : i + 1 < count ? ", " : " or ", known[i]);
    }
    return text.items;
}

size_t xr_json_choice(xr_task *task, const xr_json *value, const char *name, const char *const *words,
                      size_t count)
{
    const char *word = xr_json_string(task, value, name);
    const size_t index = xr_index_of_ignoring_case(word, words, count, sizeof *words);
    if (index == count) {
        xr_fail(task, xr_json_place(value), "unknown-word", "\"%s\" cannot be \"%s\"; %s", name, word,
                suggestion(task, word, words, count));
    }
    return index;
}

const xr_json *xr_json_require(xr_task *task, const xr_json *object, const char *key)
{
    const xr_json *value = xr_json_get(object, key);
    if (!value) {
        xr_fail(task, xr_json_place(object), "missing-key", "this %s the key \"%s\"",
                xr_json_is(object, XR_JSON_OBJECT) ? "object needs" : "must be an object with", key);
    }
    return value;
}

const xr_json *xr_json_get_typed(xr_task *task, const xr_json *object, const char *key, xr_json_type type)
{
    const xr_json *value = xr_json_get(object, key);
    return value ? xr_json_expect(task, value, key, type) : NULL;
}

bool xr_json_get_boolean(xr_task *task, const xr_json *object, const char *key, bool fallback)
{
    const xr_json *value = xr_json_get_typed(task, object, key, XR_JSON_BOOLEAN);
    return value ? value->boolean : fallback;
}

double xr_json_get_number(xr_task *task, const xr_json *object, const char *key, double fallback)
{
    const xr_json *value = xr_json_get(object, key);
    return value ? xr_json_number(task, value, key) : fallback;
}

int64_t xr_json_get_integer(xr_task *task, const xr_json *object, const char *key, int64_t least,
                            int64_t most, int64_t fallback)
{
    const xr_json *value = xr_json_get(object, key);
    return value ? xr_json_integer(task, value, key, least, most) : fallback;
}

const char *xr_json_get_string(xr_task *task, const xr_json *object, const char *key, const char *fallback)
{
    const xr_json *value = xr_json_get(object, key);
    return value ? xr_json_string(task, value, key) : fallback;
}

bool xr_json_get_numbers(xr_task *task, const xr_json *object, const char *key, double *numbers, size_t count)
{
    const xr_json *value = xr_json_get(object, key);
    if (value) {
        xr_json_numbers(task, value, key, numbers, count, count);
    }
    return value != NULL;
}

void xr_json_check_keys(xr_task *task, const xr_json *object, const char *what, const char *const *known,
                        size_t count)
{
    if (object->type != XR_JSON_OBJECT) {
        xr_fail(task, xr_json_place(object), "wrong-type", "%s must be an object, in { }, not %s", what,
                xr_json_type_name(object->type));
    }
    for (size_t i = 0; i < object->count; i++) {
        const xr_json *key = xr_json_key_at(object, i);
        if (xr_index_of(key->string, known, count, sizeof *known) == count) {
            xr_fail(task, xr_json_place(key), "unknown-key", "%s has no key \"%s\"; %s", what, key->string,
                    suggestion(task, key->string, known, count));
        }
    }
}
