#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "base/utf8.h"

struct xrast_diagnostics {
    xr_arena *arena; /* Made with the first entry. */
    XR_LIST(const xrast_diagnostic *) entries;
    xr_map seen;
    bool out_of_memory;
};

static const xrast_diagnostic out_of_memory = {
    .severity = XRAST_SEVERITY_ERROR, .id = "out-of-memory", .message = "out of memory"};

xrast_diagnostics *xrast_diagnostics_create(void)
{
    return calloc(1, sizeof(xrast_diagnostics));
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
    free(diagnostics);
}

void xr_report_out_of_memory(xrast_diagnostics *diagnostics)
{
    if (diagnostics) {
        diagnostics->out_of_memory = true;
    }
}

typedef struct addition {
    xrast_diagnostics *list;
    const xrast_diagnostic *entry;
    const char *key;
} addition;

static const char *copy_if_any(xr_task *task, const char *text)
{
    return text ? xr_string_copy(task, text) : NULL;
}

static void add_copy(xr_task *task, void *data)
{
    const addition *job = data;
    xrast_diagnostic *copy = xr_copy(task, job->entry, sizeof *copy);
    copy->id = xr_string_copy(task, copy->id);
    copy->message = xr_string_copy(task, copy->message);
    copy->file = copy_if_any(task, copy->file);
    copy->source_line = copy_if_any(task, copy->source_line);
    XR_PUSH(task, job->list->entries, copy);
    xr_map_put_name(task, &job->list->seen, xr_string_copy(task, job->key), copy);
}

void xrast_diagnostics_add(xrast_diagnostics *diagnostics, const xrast_diagnostic *entry)
{
    char *key = NULL;
    if (!diagnostics) {
        return;
    }
    if (asprintf(&key, "%d\n%s\n%s\n%u\n%u\n%s", (int)entry->severity, entry->id,
                 entry->file ? entry->file : "", entry->line, entry->column, entry->message) < 0) {
        diagnostics->out_of_memory = true;
        return;
    }
    if (!diagnostics->arena) {
        diagnostics->arena = xr_arena_create(NULL);
    }
    if (!xr_map_get_name(&diagnostics->seen, key) &&
        !xr_task_run(diagnostics->arena, NULL, add_copy, &(addition){diagnostics, entry, key})) {
        diagnostics->out_of_memory = true;
    }
    free(key);
}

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

/* Keeps a user's bytes from driving the terminal. */
static void print_harmless(FILE *out, const char *text)
{
    while (*text) {
        uint32_t code;
        const size_t length = xr_utf8_decode(text, &code);
        if (!length || (code < ' ' && code != '\t') || (code >= 0x7F && code < 0xA0)) {
            fputc('?', out);
        } else {
            fwrite(text, 1, length, out);
        }
        text += length ? length : 1;
    }
}

/* Chinese, Japanese and Korean characters take two columns. */
static bool is_wide(uint32_t code)
{
    return (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xFF01 && code <= 0xFF60);
}

static void print_caret(FILE *out, const char *line, size_t caret)
{
    for (size_t at = 0; at < caret && line[at];) {
        uint32_t code;
        const size_t length = xr_utf8_decode(line + at, &code);
        fputs(code == '\t' ? "\t" : length && is_wide(code) ? "  " : " ", out);
        at += length ? length : 1;
    }
    fputs("^\n", out);
}

static void print_entry(FILE *out, const xrast_diagnostic *entry)
{
    print_harmless(out, entry->file ? entry->file : "xrast");
    if (entry->file && entry->line) {
        fprintf(out, ":%u:%u", entry->line, entry->column ? entry->column : 1);
    }
    fprintf(out, ": %s: ", xrast_severity_name(entry->severity));
    print_harmless(out, entry->message);
    fprintf(out, " [%s]\n", entry->id);
    if (entry->source_line) {
        print_harmless(out, entry->source_line);
        fputc('\n', out);
        print_caret(out, entry->source_line, entry->caret);
    }
}

char *xrast_diagnostic_format(const xrast_diagnostic *entry)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    print_entry(out, entry);
    if (fclose(out) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
