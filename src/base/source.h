/* The user's files, as readers see them. */
#ifndef XR_BASE_SOURCE_H
#define XR_BASE_SOURCE_H

#include "base/task.h"

struct xr_source {
    const char *path;
    const char *text; /* text[size] is 0, and so may earlier bytes be. */
    size_t size;
    bool binary; /* Its diagnostics name the file but no line. */
    /* Where each line starts. LF, CRLF and a lone CR all end a line. */
    const uint32_t *line_starts;
    size_t line_count;
};

/* Text loses a UTF-8 byte-order mark and is otherwise unchanged; UTF-16 is refused by name. A file that
 * cannot be read, is no regular file or is larger than max_size fails at `wanted_at`. */
const xr_source *xr_source_read_text(xr_task *task, const char *path, size_t max_size, xr_place wanted_at);
const xr_source *xr_source_read_binary(xr_task *task, const char *path, size_t max_size, xr_place wanted_at);

/* The same from memory. The path and the bytes are copied. */
const xr_source *xr_source_from_text(xr_task *task, const char *path, const char *text, size_t size);
const xr_source *xr_source_from_binary(xr_task *task, const char *path, const void *bytes, size_t size);

/* The file as a whole: a diagnostic there names it, but no line. */
xr_place xr_place_in_file(xr_task *task, const char *path);

/* From 1; 0 for a binary source or for nowhere. */
uint32_t xr_place_line(xr_place place);

/* The length in bytes of the blank at the start of 0-terminated text, or 0. Line ends are not blanks; pasted
 * ones are: no-break, ideographic and zero-width spaces, and a stray byte-order mark. */
size_t xr_blank_length(const char *text);

/* For a reader that has met something unexpected. Fails if that line starts with a number, and one soon after
 * it with the next number, as text does that was copied from a web page. */
void xr_refuse_pasted_line_numbers(xr_task *task, xr_place place);

/* A file that embed.sh built into the program. Tables of these end with an entry whose name is NULL. */
typedef struct xr_memory_file {
    const char *name;
    const char *bytes;
    size_t size;
} xr_memory_file;

/* The entry of that name, or NULL. */
const xr_memory_file *xr_memory_file_find(const xr_memory_file *table, const char *name);

#endif
