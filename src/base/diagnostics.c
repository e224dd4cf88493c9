/* Diagnostics: the list, making an entry from a place and a message, and formatting one for a terminal. */
#include "base/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/source.h"
#include "base/text.h"

/* The list. */

static const xrast_diagnostic out_of_memory = {
    .severity = XRAST_SEVERITY_ERROR, .id = "out-of-memory", .message = "out of memory"};

xrast_diagnostics *xrast_diagnostics_create(void)
{
    return xr_calloc(1, sizeof(xrast_diagnostics));
}

void xrast_diagnostics_clear(xrast_diagnostics *diagnostics)
{
    if (diagnostics) {
        xr_arena_destroy(diagnostics->arena);
        *diagnostics = (xrast_diagnostics){0};
    }
}

void xrast_diagnostics_destroy(xrast_diagnostics *diagnostics)
{
    xrast_diagnostics_clear(diagnostics);
    xr_free(diagnostics);
}

XR_DEFINE_ADOPT(adopt_diagnostics, xrast_diagnostics, xrast_diagnostics_destroy)

xrast_diagnostics *xr_make_diagnostics(xr_task *task)
{
    return adopt_diagnostics(task, xr_allocated(xrast_diagnostics_create(), task->diagnostics));
}

typedef struct addition {
    xrast_diagnostics *list;
    const xrast_diagnostic *entry;
} addition;

static const char *copy_if_any(xr_task *task, const char *text)
{
    return text ? xr_string_copy(task, text) : NULL;
}

/* An entry that is already listed is dropped, since each pass or variant of a shader finds the same fault. */
static void add_copy(xr_task *task, void *data)
{
    const addition *job = data;
    const xrast_diagnostic *entry = job->entry;
    xr_task scratch = xr_task_scratch(task);
    const char *key = xr_format(&scratch, "%d\n%s\n%s\n%u\n%u\n%s", (int)entry->severity, entry->id,
                                entry->file ? entry->file : "", entry->line, entry->column, entry->message);
    key = xr_map_get_name(&job->list->seen, key) ? NULL : xr_string_copy(task, key);
    xr_arena_destroy(scratch.arena);
    if (!key) {
        return;
    }
    xrast_diagnostic *copy = xr_copy(task, entry, sizeof *copy);
    copy->id = xr_string_copy(task, copy->id);
    copy->message = xr_string_copy(task, copy->message);
    copy->file = copy_if_any(task, copy->file);
    copy->source_line = copy_if_any(task, copy->source_line);
    XR_PUSH(task, job->list->entries, copy);
    xr_map_put_name(task, &job->list->seen, key, copy);
}

/* The list copies the entry into an arena of its own, since it outlives the task and the source that the
 * entry speaks of. The copying is a task with no diagnostics, so that a failure cannot come back here. */
void xrast_diagnostics_add(xrast_diagnostics *diagnostics, const xrast_diagnostic *entry)
{
    if (!diagnostics || !entry) {
        return;
    }
    if (!diagnostics->arena) {
        diagnostics->arena = xr_arena_create(NULL);
    }
    if (!xr_task_run(diagnostics->arena, NULL, add_copy, &(addition){diagnostics, entry})) {
        diagnostics->out_of_memory = true;
    }
}

void xr_diagnostics_append(xrast_diagnostics *to, const xrast_diagnostics *from)
{
    for (size_t i = 0; i < xrast_diagnostics_count(from); i++) {
        xrast_diagnostics_add(to, xrast_diagnostics_get(from, i));
    }
}

/* Running out of memory counts as one more entry, after all the others. */
size_t xrast_diagnostics_count(const xrast_diagnostics *diagnostics)
{
    return diagnostics ? diagnostics->entries.count + diagnostics->out_of_memory : 0;
}

const xrast_diagnostic *xrast_diagnostics_get(const xrast_diagnostics *diagnostics, size_t index)
{
    if (index >= xrast_diagnostics_count(diagnostics)) {
        return NULL;
    }
    return index < diagnostics->entries.count ? diagnostics->entries.items[index] : &out_of_memory;
}

const xrast_diagnostic *xrast_diagnostics_find(const xrast_diagnostics *diagnostics, const char *id)
{
    const xrast_diagnostic *entry = xrast_diagnostics_get(diagnostics, 0);
    for (size_t next = 1; entry && strcmp(entry->id, id) != 0; next++) {
        entry = xrast_diagnostics_get(diagnostics, next);
    }
    return entry;
}

const char *xrast_severity_name(xrast_severity severity)
{
    static const char *const names[] = {"note", "warning", "error"};
    return (size_t)severity < XR_COUNT(names) ? names[severity] : NULL;
}

/* From a place to an entry. */

/* A minified file is one long line. So that many messages about it stay cheap, only the bytes within
 * EXCERPT_REACH of the place are quoted. The column counts characters in the first COUNTED_BYTES of the line,
 * and bytes after that. */
enum { EXCERPT_REACH = 120, COUNTED_BYTES = 4096, MESSAGE_SIZE = 2048 };

/* Bisects for the first line that starts after the place. That line's index, which counts from 0, is also the
 * number of the line before it, which counts from 1. */
uint32_t xr_place_line(xr_place place)
{
    if (!place.source || place.source->binary) {
        return 0;
    }
    size_t low = 1;
    size_t high = place.source->line_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (place.source->line_starts[middle] <= place.offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (uint32_t)low;
}

/* Sets the entry's column, and its excerpt of the line, which starts and ends on whole characters. */
static void quote_line(xr_place place, xrast_diagnostic *entry, char excerpt[2 * EXCERPT_REACH + 1])
{
    const char *text = place.source->text;
    const size_t size = place.source->size;
    size_t at = place.offset < size ? place.offset : size;
    /* A place inside a CRLF is shown at its start. */
    if (at > 0 && text[at - 1] == '\r' && text[at] == '\n') {
        at--;
    }
    size_t first = place.source->line_starts[entry->line - 1];
    const size_t counted = at - first < COUNTED_BYTES ? at - first : COUNTED_BYTES;
    entry->column = (uint32_t)(1 + xr_utf8_count(text + first, counted) + (at - first - counted));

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
    for (size_t i = first; i < end && !xr_is_line_end(text[i]); i++) {
        excerpt[length++] = text[i] ? text[i] : ' ';
    }
    excerpt[length] = '\0';
    entry->source_line = excerpt;
    entry->caret = (uint32_t)(at - first);
}

/* The message and the excerpt are made on the stack, so that a report needs no task. A message that is too
 * long is cut short, and ends in "...". */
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

bool xr_require(const void *argument, const char *name, xrast_diagnostics *diagnostics)
{
    return argument ||
           XR_REFUSE(diagnostics, "null-argument", "the %s is NULL; did the call that makes it fail?", name);
}

/* Formatting. */

/* Chinese, Japanese and Korean characters take two columns. */
static bool is_wide(uint32_t code)
{
    return (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xFF01 && code <= 0xFF60);
}

/* Pads with the tabs and widths of the quoted line, so that the caret stands under the place. */
static void add_caret(xr_task *task, xr_text *text, const char *line, size_t caret)
{
    for (size_t at = 0; at < caret && line[at];) {
        uint32_t code;
        const size_t length = xr_utf8_decode(line + at, &code);
        xr_text_add(task, text, code == '\t' ? "\t" : length && is_wide(code) ? "  " : " ");
        at += length ? length : 1;
    }
    xr_text_add(task, text, "^\n");
}

/* The layout is that of C compilers, which editors know how to follow:
 *
 *     FILE:LINE:COLUMN: SEVERITY: MESSAGE [ID]
 *     the line of the source
 *                     ^
 */
void xr_text_add_diagnostic(xr_task *task, xr_text *text, const xrast_diagnostic *entry)
{
    xr_text_add(task, text, xr_printable(task, entry->file ? entry->file : "xrast"));
    if (entry->file && entry->line) {
        xr_text_format(task, text, ":%u:%u", entry->line, entry->column ? entry->column : 1);
    }
    xr_text_format(task, text, ": %s: %s [%s]\n", xrast_severity_name(entry->severity),
                   xr_printable(task, entry->message), entry->id);
    if (entry->source_line) {
        xr_text_format(task, text, "%s\n", xr_printable(task, entry->source_line));
        add_caret(task, text, entry->source_line, entry->caret);
    }
}

typedef struct formatting {
    const xrast_diagnostic *entry;
    char *result;
} formatting;

static void format_entry(xr_task *task, void *data)
{
    formatting *job = data;
    xr_text text = {0};
    xr_text_add_diagnostic(task, &text, job->entry);
    job->result = xr_copy_for_caller(text.items, text.count);
}

char *xrast_diagnostic_format(const xrast_diagnostic *entry)
{
    formatting job = {entry, NULL};
    if (entry) {
        xr_task_run_once(NULL, format_entry, &job);
    }
    return job.result;
}
