/* The YAML that Unity writes, as a tree whose values know their place in the file. Scalars stay text, since a
 * guid can look like a number, and a map may repeat a key, as old materials do. */
#ifndef XR_UNITY_PROJECT_YAML_H
#define XR_UNITY_PROJECT_YAML_H

#include "base/matrix.h"
#include "base/source.h"
#include "base/text.h"

/* A key is only looked for among a map's first XR_YAML_MAX_FIELDS. Longer maps are tables, to be gone
 * through. */
enum { XR_YAML_MAX_DEPTH = 64, XR_YAML_MAX_FIELDS = 256 };

typedef enum xr_yaml_kind { XR_YAML_SCALAR, XR_YAML_MAP, XR_YAML_LIST } xr_yaml_kind;

typedef struct xr_yaml {
    const char *key; /* In a map; otherwise NULL. */
    union {
        const char *text;
        struct xr_yaml *items;
    };
    xr_place place;
    unsigned count : 28; /* of items; 0 for a scalar */
    unsigned kind : 2;   /* xr_yaml_kind */

    /* For prefabs.c. */
    unsigned owns_items : 1; /* No other tree shares them, so they may be changed. */
    unsigned is_linked : 1;  /* It is a reference to the object that lies `link` places after its own. */
    int32_t link;
} xr_yaml;

/* What one parse hands on to the next, so that a scene of many small objects takes little more room than
 * their trees. All zeros at first; it must always be used with the same arena. */
typedef struct xr_yaml_buffers {
    XR_LIST(xr_yaml) pending; /* The items of the collections that are open. */
    xr_text text;             /* The scalar that is being read. */
    const char *recent[1024]; /* Texts by their hash. Nearly every key and most values have come before. */
} xr_yaml_buffers;

/* Reads the lines from byte `start` to byte `end`. With a `last_key`, it stops after that key's value. */
xr_yaml xr_yaml_parse(xr_task *task, xr_yaml_buffers *buffers, const xr_source *source, size_t start,
                      size_t end, const char *last_key);

/* In all that follow, a path is keys with dots between them, or "" for the node itself. The node may be NULL,
 * and the value may be absent or empty: then they give NULL or the fallback. */

const xr_yaml *xr_yaml_get(const xr_yaml *node, const char *path);
const char *xr_yaml_text(const xr_yaml *node, const char *path, const char *fallback);

/* The items of a list or a map. Anything else has none. */
typedef struct xr_yaml_items {
    const xr_yaml *items;
    size_t count;
} xr_yaml_items;

xr_yaml_items xr_yaml_list(const xr_yaml *node, const char *path);

/* That of the value, or else of the node. */
xr_place xr_yaml_place(const xr_yaml *node, const char *path);

/* A text that must be short, since it is read again for each instance of a prefab; "" if there is none. */
const char *xr_yaml_word(xr_task *task, const xr_yaml *node, const char *path);

/* These fail at a value that is no number. Infinity becomes the largest float, and NaN becomes 0. */
double xr_yaml_number(xr_task *task, const xr_yaml *node, const char *path, double fallback);
int64_t xr_yaml_integer(xr_task *task, const xr_yaml *node, const char *path, int64_t fallback);
bool xr_yaml_flag(xr_task *task, const xr_yaml *node, const char *path, bool fallback);

/* The number or the fallback, brought into the range. Unity's inspector does the same. */
double xr_yaml_clamped(xr_task *task, const xr_yaml *node, const char *path, double least, double most,
                       double fallback);
xr_vec3 xr_yaml_vec3(xr_task *task, const xr_yaml *node, const char *path, xr_vec3 fallback);

/* Lays the members that the letters name, such as "xyz" or "rgba", over the numbers. */
void xr_yaml_numbers(xr_task *task, const xr_yaml *node, const char *path, const char *letters,
                     double *numbers);

typedef struct xr_yaml_bytes {
    const uint8_t *bytes;
    size_t size;
} xr_yaml_bytes;

/* Two hexadecimal digits to a byte. */
xr_yaml_bytes xr_yaml_hex(xr_task *task, const xr_yaml *node, const char *path);

/* Reads a signed 64-bit number. Returns the bytes read: 0 if none starts here, or if it is too large. */
size_t xr_parse_int64(const char *text, int64_t *value);

#endif
