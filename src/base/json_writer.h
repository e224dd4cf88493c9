/* Writes one JSON value as it is built, with the commas and the indentation. The key is NULL for the
 * outermost value and for the items of an array. The text is safe on a terminal and inside an HTML script
 * element. */
#ifndef XR_BASE_JSON_WRITER_H
#define XR_BASE_JSON_WRITER_H

#include "base/text.h"

/* Set `task`, and `compact` if no person will read it; the rest start as zero. */
typedef struct xr_json_writer {
    xr_task *task;
    bool compact; /* No spaces and no line ends. */
    xr_text text; /* What has been written. Unless it is compact, a finished value ends with a line end. */
    uint32_t depth;
    uint32_t line_depth; /* If not 0, the depth of the container that is being kept on one line. */
    bool has_items;
} xr_json_writer;

void xr_json_begin_object(xr_json_writer *json, const char *key);
void xr_json_end_object(xr_json_writer *json);
void xr_json_begin_array(xr_json_writer *json, const char *key);
void xr_json_end_array(xr_json_writer *json);

/* Keeps the object or array that has just begun on one line, with all that it holds. */
void xr_json_one_line(xr_json_writer *json);

/* NULL text, and a number that is not finite, become null. A number gets the fewest digits that read back as
 * the same double, or as the same float. */
void xr_json_put_string(xr_json_writer *json, const char *key, const char *text);
void xr_json_put_double(xr_json_writer *json, const char *key, double value);
void xr_json_put_float(xr_json_writer *json, const char *key, float value);
void xr_json_put_integer(xr_json_writer *json, const char *key, int64_t value);
void xr_json_put_boolean(xr_json_writer *json, const char *key, bool value);
void xr_json_put_null(xr_json_writer *json, const char *key);

/* Arrays of numbers, each on one line. */
void xr_json_put_doubles(xr_json_writer *json, const char *key, const double *values, size_t count);
void xr_json_put_floats(xr_json_writer *json, const char *key, const float *values, size_t count);
void xr_json_put_bytes(xr_json_writer *json, const char *key, const uint8_t *values, size_t count);

/* An object of "x", "y", "width" and "height"; null if it is empty. */
void xr_json_put_rect(xr_json_writer *json, const char *key, xrast_rect rect);

/* What a public call returns: the value that `write` writes, which the caller releases with free. NULL, with
 * a diagnostic, if that fails. */
char *xr_json_for_caller(void (*write)(xr_json_writer *json, const void *subject), const void *subject,
                         xrast_diagnostics *diagnostics);

#endif
