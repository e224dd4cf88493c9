#include "cli/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/text.h>

static bool add_error(xrast_diagnostics *diagnostics, const char *id, const char *message)
{
    const xrast_diagnostic entry = {.severity = XRAST_SEVERITY_ERROR, .id = id, .message = message};
    xrast_diagnostics_add(diagnostics, &entry);
    return false;
}

bool cli_fail_out_of_memory(xrast_diagnostics *diagnostics)
{
    return add_error(diagnostics, "out-of-memory", "out of memory");
}

bool cli_fail(xrast_diagnostics *diagnostics, const char *id, const char *format, ...)
{
    char *message = NULL;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&message, format, values);
    va_end(values);
    if (length < 0) {
        return cli_fail_out_of_memory(diagnostics);
    }
    add_error(diagnostics, id, message);
    free(message);
    return false;
}

void cli_words_add(cli_words *words, const char *word)
{
    if (words->count < CLI_MAX_WORDS) {
        words->items[words->count++] = word;
    }
}

bool cli_fail_unknown(xrast_diagnostics *diagnostics, const char *id, const char *kind, const char *word,
                      const cli_words *known)
{
    const char *nearest = xrast_nearest_word(word, known->items, known->count);
    if (nearest) {
        return cli_fail(diagnostics, id, "unknown %s '%s'; did you mean '%s'?", kind, word, nearest);
    }
    char list[1024] = "";
    for (size_t i = 0; i < known->count; i++) {
        const size_t length = strlen(list);
        snprintf(list + length, sizeof list - length, "%s%s", i > 0 ? ", " : "", known->items[i]);
    }
    return cli_fail(diagnostics, id, "unknown %s '%s'; the choices are %s", kind, word, list);
}

void cli_move_diagnostics(xrast_diagnostics *from, xrast_diagnostics *to)
{
    for (size_t i = 0; i < xrast_diagnostics_count(from); i++) {
        xrast_diagnostics_add(to, xrast_diagnostics_get(from, i));
    }
    xrast_diagnostics_clear(from);
}

cli_status cli_diagnostics_status(const xrast_diagnostics *diagnostics, bool strict)
{
    cli_status status = CLI_DONE;
    for (size_t i = 0; i < xrast_diagnostics_count(diagnostics); i++) {
        const xrast_severity severity = xrast_diagnostics_get(diagnostics, i)->severity;
        if (severity == XRAST_SEVERITY_ERROR) {
            return CLI_BAD_INPUT;
        }
        if (severity == XRAST_SEVERITY_WARNING && strict) {
            status = CLI_FAILED;
        }
    }
    return status;
}

void cli_print_diagnostics(xrast_diagnostics *diagnostics)
{
    for (size_t i = 0; i < xrast_diagnostics_count(diagnostics); i++) {
        char *text = xrast_diagnostic_format(xrast_diagnostics_get(diagnostics, i));
        fputs(text ? text : "xrast: error: out of memory\n", stderr);
        free(text);
    }
    xrast_diagnostics_clear(diagnostics);
}

void cli_print_name(FILE *stream, const char *name)
{
    for (; *name; name++) {
        fputc((unsigned char)*name < ' ' || *name == '\x7F' ? '?' : *name, stream);
    }
}
