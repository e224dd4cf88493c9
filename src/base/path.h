/* File paths. */
#ifndef XR_BASE_PATH_H
#define XR_BASE_PATH_H

#include "base/task.h"

/* `name` as seen from the folder that holds `file`. Backslashes in the name are separators, as Windows writes
 * them. An absolute name stands as it is. */
char *xr_path_beside(xr_task *task, const char *file, const char *name);
char *xr_path_join(xr_task *task, const char *folder, const char *name);

/* The folder that holds the file: "." if the path names none. */
char *xr_path_folder(xr_task *task, const char *file);

/* What follows the last separator. */
const char *xr_path_name(const char *path);

/* Ignores case. The extension includes its dot. */
bool xr_path_has_extension(const char *path, const char *extension);

/* The existing file that the path names or, failing that, the only one that differs from it just in letter
 * case, as it would be found on Windows and macOS. NULL if there is none. */
const char *xr_path_find(xr_task *task, const char *path);

#endif
