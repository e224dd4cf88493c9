/* Writing JSON. The writer keeps no stack of containers: the commas and indentation follow from the depth and
 * from whether the innermost container has an item yet. */
#include "base/json_writer.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"

static void start_line(xr_json_writer *json)
{
    if (!json->compact) {
        xr_text_format(json->task, &json->text, "\n%*s", 2 * (int)json->depth, "");
    }
}

/* Writes all that comes before a value: the comma after the one before, a new line, and the key. */
static void begin_value(xr_json_writer *json, const char *key)
{
    const bool spaced = !json->compact;
    if (json->has_items) {
        xr_text_add(json->task, &json->text, spaced && json->line_depth ? ", " : ",");
    }
    if (json->depth > 0 && !json->line_depth) {
        start_line(json);
    }
    if (key) {
        xr_text_add_json_string(json->task, &json->text, key);
        xr_text_add(json->task, &json->text, spaced ? ": " : ":");
    }
    json->has_items = true;
}

static void put_word(xr_json_writer *json, const char *key, const char *word)
{
    begin_value(json, key);
    xr_text_add(json->task, &json->text, word);
}

static void begin_container(xr_json_writer *json, const char *key, const char *opener)
{
    put_word(json, key, opener);
    json->depth++;
    json->has_items = false;
}

/* An empty container closes on the line where it opened. Once closed, it is an item of the one around it. */
static void end_container(xr_json_writer *json, const char *closer)
{
    json->depth--;
    if (json->has_items && !json->line_depth) {
        start_line(json);
    }
    if (json->line_depth > json->depth) {
        json->line_depth = 0;
    }
    xr_text_add(json->task, &json->text, closer);
    if (json->depth == 0) {
        start_line(json);
    }
    json->has_items = true;
}

void xr_json_begin_object(xr_json_writer *json, const char *key)
{
    begin_container(json, key, "{");
}

void xr_json_end_object(xr_json_writer *json)
{
    end_container(json, "}");
}

void xr_json_begin_array(xr_json_writer *json, const char *key)
{
    begin_container(json, key, "[");
}

void xr_json_end_array(xr_json_writer *json)
{
    end_container(json, "]");
}

/* Inside a container that is already on one line, that outer one still decides where the line ends. */
void xr_json_one_line(xr_json_writer *json)
{
    json->line_depth = json->line_depth ? json->line_depth : json->depth;
}

void xr_json_put_null(xr_json_writer *json, const char *key)
{
    put_word(json, key, "null");
}

void xr_json_put_boolean(xr_json_writer *json, const char *key, bool value)
{
    put_word(json, key, value ? "true" : "false");
}

void xr_json_put_string(xr_json_writer *json, const char *key, const char *text)
{
    put_word(json, key, text ? "" : "null");
    if (text) {
        xr_text_add_json_string(json->task, &json->text, text);
    }
}

void xr_json_put_double(xr_json_writer *json, const char *key, double value)
{
    put_word(json, key, isfinite(value) ? "" : "null");
    if (isfinite(value)) {
        xr_text_add_double(json->task, &json->text, value);
    }
}

void xr_json_put_float(xr_json_writer *json, const char *key, float value)
{
    put_word(json, key, isfinite(value) ? "" : "null");
    if (isfinite(value)) {
        xr_text_add_float(json->task, &json->text, value);
    }
}

void xr_json_put_integer(xr_json_writer *json, const char *key, int64_t value)
{
    begin_value(json, key);
    xr_text_format(json->task, &json->text, "%" PRId64, value);
}

void xr_json_put_doubles(xr_json_writer *json, const char *key, const double *values, size_t count)
{
    xr_json_begin_array(json, key);
    xr_json_one_line(json);
    for (size_t i = 0; i < count; i++) {
        xr_json_put_double(json, NULL, values[i]);
    }
    xr_json_end_array(json);
}

void xr_json_put_floats(xr_json_writer *json, const char *key, const float *values, size_t count)
{
    xr_json_begin_array(json, key);
    xr_json_one_line(json);
    for (size_t i = 0; i < count; i++) {
        xr_json_put_float(json, NULL, values[i]);
    }
    xr_json_end_array(json);
}

void xr_json_put_bytes(xr_json_writer *json, const char *key, const uint8_t *values, size_t count)
{
    xr_json_begin_array(json, key);
    xr_json_one_line(json);
    for (size_t i = 0; i < count; i++) {
        xr_json_put_integer(json, NULL, values[i]);
    }
    xr_json_end_array(json);
}

void xr_json_put_rect(xr_json_writer *json, const char *key, xrast_rect rect)
{
    if (rect.width == 0) {
        xr_json_put_null(json, key);
        return;
    }
    xr_json_begin_object(json, key);
    xr_json_put_integer(json, "x", rect.x);
    xr_json_put_integer(json, "y", rect.y);
    xr_json_put_integer(json, "width", rect.width);
    xr_json_put_integer(json, "height", rect.height);
    xr_json_end_object(json);
}

typedef struct request {
    void (*write)(xr_json_writer *json, const void *subject);
    const void *subject;
    char *result;
} request;

static void write_for_caller(xr_task *task, void *data)
{
    request *asked = data;
    xr_json_writer json = {.task = task};
    asked->write(&json, asked->subject);
    asked->result = xr_copy_for_caller(json.text.items, json.text.count);
    if (!asked->result) {
        xr_fail_out_of_memory(task);
    }
}

char *xr_json_for_caller(void (*write)(xr_json_writer *json, const void *subject), const void *subject,
                         xrast_diagnostics *diagnostics)
{
    request asked = {write, subject, NULL};
    xr_task_run_once(diagnostics, write_for_caller, &asked);
    return asked.result;
}
