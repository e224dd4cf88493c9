/* JSON, with comments and trailing commas, as a tree whose values know their place in the file. */
#ifndef XR_BASE_JSON_H
#define XR_BASE_JSON_H

#include "base/source.h"

enum { XR_JSON_MAX_DEPTH = 128, XR_JSON_MAX_VALUES = 1 << 24, XR_JSON_MAX_KEYS = 1 << 21 };

typedef enum xr_json_type {
    XR_JSON_NULL,
    XR_JSON_BOOLEAN,
    XR_JSON_NUMBER,
    XR_JSON_STRING,
    XR_JSON_ARRAY,
    XR_JSON_OBJECT,
} xr_json_type;

/* 24 bytes: a scene may hold a mesh of millions of numbers. */
typedef struct xr_json {
    union {
        bool boolean;
        double number;      /* Always finite. */
        const char *string; /* 0-terminated, with no 0 inside. */
        const struct xr_json *items;
        const struct xr_json_object *object;
    };
    const xr_source *source;
    uint32_t offset;
    unsigned type : 3;   /* xr_json_type */
    unsigned count : 29; /* Items, members, or the bytes of a string. */
} xr_json;

const xr_json *xr_json_parse(xr_task *task, const xr_source *source);

/* XR_NOWHERE for NULL. */
xr_place xr_json_place(const xr_json *value);

/* An object's members in file order; no two keys are equal. A key is a string value with its own place. */
const xr_json *xr_json_key_at(const xr_json *object, size_t index);
const xr_json *xr_json_value_at(const xr_json *object, size_t index);

/* In constant time. NULL if the key is absent, or if `object` is NULL or no object. */
const xr_json *xr_json_get(const xr_json *object, const char *key);

/* False for NULL. */
bool xr_json_is(const xr_json *value, xr_json_type type);

/* "a number", "a list" and so on. */
const char *xr_json_type_name(xr_json_type type);

/* These fail at the value unless it is of the right kind. `name` is its key, which the message quotes. */
const xr_json *xr_json_expect(xr_task *task, const xr_json *value, const char *name, xr_json_type type);
double xr_json_number(xr_task *task, const xr_json *value, const char *name);
int64_t xr_json_integer(xr_task *task, const xr_json *value, const char *name, int64_t least, int64_t most);
const char *xr_json_string(xr_task *task, const xr_json *value, const char *name);

/* A string, unless it is a Windows path whose backslashes were read as escapes, as in "art\new.png". */
const char *xr_json_path(xr_task *task, const xr_json *value, const char *name);

/* A list of `least` to `most` numbers. Returns their count, and leaves the rest of `numbers` alone. */
size_t xr_json_numbers(xr_task *task, const xr_json *value, const char *name, double *numbers, size_t least,
                       size_t most);

/* The index of a string among `words`, in any letter case. Fails naming the nearest word, or them all. */
size_t xr_json_choice(xr_task *task, const xr_json *value, const char *name, const char *const *words,
                      size_t count);

/* A member that must be there. */
const xr_json *xr_json_require(xr_task *task, const xr_json *object, const char *key);

/* Members that may be absent, as may the object itself: then these give NULL or the fallback. */
const xr_json *xr_json_get_typed(xr_task *task, const xr_json *object, const char *key, xr_json_type type);
bool xr_json_get_boolean(xr_task *task, const xr_json *object, const char *key, bool fallback);
double xr_json_get_number(xr_task *task, const xr_json *object, const char *key, double fallback);
int64_t xr_json_get_integer(xr_task *task, const xr_json *object, const char *key, int64_t least,
                            int64_t most, int64_t fallback);
const char *xr_json_get_string(xr_task *task, const xr_json *object, const char *key, const char *fallback);

/* Exactly `count` numbers. If the member is absent, returns false and leaves `numbers` alone. */
bool xr_json_get_numbers(xr_task *task, const xr_json *object, const char *key, double *numbers,
                         size_t count);

/* Fails unless the value is an object with only known keys ("unknown-key", naming the nearest).
 * `what` describes the object, such as "a camera". */
void xr_json_check_keys(xr_task *task, const xr_json *object, const char *what, const char *const *known,
                        size_t count);

#endif
