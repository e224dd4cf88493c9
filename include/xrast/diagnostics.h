/* Errors, warnings and notes. The library never prints: it adds to a list that the caller owns. */
#ifndef XRAST_DIAGNOSTICS_H
#define XRAST_DIAGNOSTICS_H

#include <xrast/base.h>

XRAST_BEGIN_DECLS

typedef enum xrast_severity {
    XRAST_SEVERITY_NOTE,
    XRAST_SEVERITY_WARNING,
    XRAST_SEVERITY_ERROR,
} xrast_severity;

typedef struct xrast_diagnostic {
    xrast_severity severity;
    const char *id; /* Stable, such as "unknown-key". Programs test this, not the message. */
    const char *message;
    const char *file;        /* NULL if no file is at fault. */
    uint32_t line, column;   /* From 1, or 0 if the file is not text. The column counts characters, and after
                              * the first 4,096 bytes of a line it counts bytes. */
    const char *source_line; /* That line, or the part around the column if it is very long; or NULL. */
    uint32_t caret;          /* The byte of source_line that the column names. */
} xrast_diagnostic;

typedef struct xrast_diagnostics xrast_diagnostics;

XRAST_API xrast_diagnostics *xrast_diagnostics_create(void);
XRAST_API void xrast_diagnostics_destroy(xrast_diagnostics *diagnostics);
XRAST_API void xrast_diagnostics_clear(xrast_diagnostics *diagnostics);

/* Copies the entry and its strings. An entry equal to an earlier one is dropped. If memory runs out, the
 * list ends with an "out-of-memory" error in its place. */
XRAST_API void xrast_diagnostics_add(xrast_diagnostics *diagnostics, const xrast_diagnostic *entry);

XRAST_API size_t xrast_diagnostics_count(const xrast_diagnostics *diagnostics);

/* Valid until the list is cleared or destroyed. NULL past the end. */
XRAST_API const xrast_diagnostic *xrast_diagnostics_get(const xrast_diagnostics *diagnostics, size_t index);

/* The first entry with this id, or NULL. */
XRAST_API const xrast_diagnostic *xrast_diagnostics_find(const xrast_diagnostics *diagnostics,
                                                         const char *id);

/* "note", "warning" or "error". */
XRAST_API const char *xrast_severity_name(xrast_severity severity);

/* "file:line:column: error: message [id]", then the line and a caret, ending in a newline. Control characters
 * from the user's file are made harmless. The caller frees it; NULL if memory runs out. */
XRAST_API char *xrast_diagnostic_format(const xrast_diagnostic *entry);

XRAST_END_DECLS

#endif
