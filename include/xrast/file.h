/* Files held in memory, and output that is written whole or not at all. */
#ifndef XRAST_FILE_H
#define XRAST_FILE_H

#include <xrast/diagnostics.h>

XRAST_BEGIN_DECLS

/* Tables of these end with an entry whose name is NULL. */
typedef struct xrast_memory_file {
    const char *name;
    const char *bytes;
    size_t size;
} xrast_memory_file;

/* Writes beside the path and renames, so that a failure or an interrupt leaves no half-written file and keeps
 * an existing one. A symlink stays a symlink, a device or pipe is written to, and "-" is standard output. */
XRAST_API bool xrast_file_write(const char *path, const void *bytes, size_t size,
                                xrast_diagnostics *diagnostics);

/* Makes a folder and any missing parents. */
XRAST_API bool xrast_folder_create(const char *path, xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
