#include "cli/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <xrast/text.h>

#include "cli/messages.h"

static void print_quoted(cli_json *json, const char *text)
{
    char *quoted = text ? xrast_json_quote(text) : NULL;
    if (text && !quoted) {
        cli_fail_out_of_memory(json->diagnostics);
    }
    fputs(quoted ? quoted : "null", json->stream);
    free(quoted);
}

static void start_line(const cli_json *json)
{
    fprintf(json->stream, "\n%*s", 2 * json->depth, "");
}

static void begin_value(cli_json *json, const char *key)
{
    if (json->depth > 0) {
        fputs(json->has_items ? "," : "", json->stream);
        start_line(json);
    }
    if (key) {
        print_quoted(json, key);
        fputs(": ", json->stream);
    }
    json->has_items = true;
}

static void begin_container(cli_json *json, const char *key, char opener)
{
    begin_value(json, key);
    fputc(opener, json->stream);
    json->depth++;
    json->has_items = false;
}

static void end_container(cli_json *json, char closer)
{
    json->depth--;
    if (json->has_items) {
        start_line(json);
    }
    fprintf(json->stream, "%c%s", closer, json->depth == 0 ? "\n" : "");
    json->has_items = true;
}

void cli_json_begin_object(cli_json *json, const char *key)
{
    begin_container(json, key, '{');
}

void cli_json_end_object(cli_json *json)
{
    end_container(json, '}');
}

void cli_json_begin_array(cli_json *json, const char *key)
{
    begin_container(json, key, '[');
}

void cli_json_end_array(cli_json *json)
{
    end_container(json, ']');
}

void cli_json_string(cli_json *json, const char *key, const char *text)
{
    begin_value(json, key);
    print_quoted(json, text);
}

void cli_json_number(cli_json *json, const char *key, double value)
{
    begin_value(json, key);
    if (isfinite(value)) {
        fprintf(json->stream, "%.6g", value);
    } else {
        fputs("null", json->stream);
    }
}

void cli_json_integer(cli_json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    fprintf(json->stream, "%" PRId64, value);
}

void cli_json_boolean(cli_json *json, const char *key, bool value)
{
    begin_value(json, key);
    fputs(value ? "true" : "false", json->stream);
}

void cli_json_rect(cli_json *json, const char *key, xrast_rect rect)
{
    if (rect.width == 0) {
        cli_json_string(json, key, NULL);
        return;
    }
    cli_json_begin_object(json, key);
    cli_json_integer(json, "x", rect.x);
    cli_json_integer(json, "y", rect.y);
    cli_json_integer(json, "width", rect.width);
    cli_json_integer(json, "height", rect.height);
    cli_json_end_object(json);
}
