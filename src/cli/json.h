/* Prints one JSON value as it is built, with the commas and the indentation. The key is NULL for the
 * outermost value and for the items of an array. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdio.h>
#include <xrast/diagnostics.h>

/* Set the first two; the rest start as zero. */
typedef struct cli_json {
    FILE *stream;
    xrast_diagnostics *diagnostics; /* Gets the error if memory runs out. */
    int depth;
    bool has_items;
} cli_json;

void cli_json_begin_object(cli_json *json, const char *key);
void cli_json_end_object(cli_json *json);
void cli_json_begin_array(cli_json *json, const char *key);
void cli_json_end_array(cli_json *json);

/* NULL text, and a number that is not finite, become null. */
void cli_json_string(cli_json *json, const char *key, const char *text);
void cli_json_number(cli_json *json, const char *key, double value);
void cli_json_integer(cli_json *json, const char *key, int64_t value);
void cli_json_boolean(cli_json *json, const char *key, bool value);

/* An object of "x", "y", "width" and "height"; null if it is empty. */
void cli_json_rect(cli_json *json, const char *key, xrast_rect rect);

#endif
