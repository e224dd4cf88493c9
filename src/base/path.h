/* File paths. On Windows they may also have backslashes, a drive letter or a server's name. */
#ifndef XR_BASE_PATH_H
#define XR_BASE_PATH_H

#include "base/map.h"

/* Whether it means the same from every folder. */
bool xr_path_is_absolute(const char *path);

/* `name` as seen from the folder that holds `file`. Backslashes in the name are separators, as Windows writes
 * them. An absolute name stands as it is. */
char *xr_path_beside(xr_task *task, const char *file, const char *name);
char *xr_path_join(xr_task *task, const char *folder, const char *name);

/* The folder that holds the file: "." if the path names none. A root, such as "/" or "C:/", is its own
 * folder. */
char *xr_path_folder(xr_task *task, const char *file);

/* What follows the last separator. It is empty for a root. */
const char *xr_path_name(const char *path);

/* Ignores case. The extension includes its dot. */
bool xr_path_has_extension(const char *path, const char *extension);
bool xr_path_has_any_extension(const char *path, const char *const *extensions, size_t count);

/* Fails for a Windows path whose backslashes were read as escapes, as in "art\new.png". */
void xr_refuse_escapes(xr_task *task, const char *path, xr_place place);

/* One spelling for all the paths to a file: absolute, with links resolved and "/" between its names. Names at
 * the end that do not exist yet are kept as they are, so this also tells whether two outputs would collide.
 */
char *xr_path_resolve(xr_task *task, const char *path);

/* The rest of `path` after `folder`, or NULL if it is not inside; "" for the folder itself. Both must be
 * resolved. */
const char *xr_path_within(const char *folder, const char *path);

/* The way from the folder to the path, both resolved; "." for the folder itself. On another drive there is no
 * way but the whole path. */
const char *xr_path_between(xr_task *task, const char *folder, const char *path);

/* The existing file that the path names or, failing that, the only one that differs from it just in letter
 * case, as it would be found on Windows and macOS. NULL if there is none. `listings` starts as all zeros and
 * remembers, in the task's arena, the folders that had to be listed. It may be NULL for a single path. */
const char *xr_path_find(xr_task *task, xr_map *listings, const char *path);

#endif
