/* Turns a place and a message into a diagnostic. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/source.h"
#include "base/utf8.h"

/* A minified file is one long line: quote this many bytes on each side of the place. */
enum { EXCERPT_REACH = 120, MESSAGE_SIZE = 2048 };

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

static void quote_line(xr_place place, xrast_diagnostic *entry, char excerpt[2 * EXCERPT_REACH + 1])
{
    const char *text = place.source->text;
    const size_t size = place.source->size;
    size_t at = place.offset < size ? place.offset : size;
    if (at > 0 && text[at - 1] == '\r' && text[at] == '\n') {
        at--;
    }
    size_t first = place.source->line_starts[entry->line - 1];
    entry->column = xr_place_column((xr_place){place.source, (uint32_t)at});

    if (at - first > EXCERPT_REACH) {
        first = at - EXCERPT_REACH;
        while (first < at && xr_utf8_continues(text[first])) {
            first++;
        }
    }
    size_t end = size - at > EXCERPT_REACH ? at + EXCERPT_REACH : size;
    while (end > at && xr_utf8_continues(text[end])) {
        end--;
    }
    size_t length = 0;
    for (size_t i = first; i < end && !ends_line(text[i]); i++) {
        excerpt[length++] = text[i] ? text[i] : ' ';
    }
    excerpt[length] = '\0';
    entry->source_line = excerpt;
    entry->caret = (uint32_t)(at - first);
}

XR_PRINTF(5, 0)
static void report(xrast_diagnostics *diagnostics, xrast_severity severity, xr_place place, const char *id,
                   const char *format, va_list arguments)
{
    char message[MESSAGE_SIZE];
    char excerpt[2 * EXCERPT_REACH + 1];
    if (vsnprintf(message, sizeof message, format, arguments) >= MESSAGE_SIZE) {
        memcpy(message + MESSAGE_SIZE - sizeof "...", "...", sizeof "...");
    }
    xrast_diagnostic entry = {
        .severity = severity, .id = id, .message = message, .line = xr_place_line(place)};
    entry.file = place.source ? place.source->path : NULL;
    if (place.source && entry.line) {
        quote_line(place, &entry, excerpt);
    }
    xrast_diagnostics_add(diagnostics, &entry);
}

void xr_report(xrast_diagnostics *diagnostics, xrast_severity severity, xr_place place, const char *id,
               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, severity, place, id, format, arguments);
    va_end(arguments);
}

void xr_fail(xr_task *task, xr_place place, const char *id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(task->diagnostics, XRAST_SEVERITY_ERROR, place, id, format, arguments);
    va_end(arguments);
    xr_abandon(task);
}
