/* Writing files safely, and listing and walking folders. */
#ifndef XR_BASE_FILE_H
#define XR_BASE_FILE_H

#include "base/os.h"
#include "base/text.h"

bool xr_file_exists(const char *path);

/* Whether both exist and are one file or folder, by whatever paths. */
bool xr_is_same_file(xr_file_status a, xr_file_status b);

/* Unlike xr_path_join, this takes the name as the file system gave it, backslashes included. */
char *xr_path_in(xr_task *task, const char *folder, const char *name);

/* For a path that the user named: as xr_os_write, and "-" is standard output. */
bool xr_write_file(const char *path, const void *bytes, size_t size, xrast_diagnostics *diagnostics);

/* Makes a folder and any missing parents. */
bool xr_make_folder(const char *path, xrast_diagnostics *diagnostics);

/* For the files whose names xrast chose. `folder` is the user's choice and may be a link. `name` is ours, and
 * may have folders of its own: a link anywhere in it is an error, since a checked-out repository can hold one
 * that leads to any file. Writing makes the missing folders. Removing also removes the folders of `name` that
 * this leaves empty, and a missing file is no error. */
void xr_write_under(xr_task *task, const char *folder, const char *name, const void *bytes, size_t size);
void xr_remove_under(xr_task *task, const char *folder, const char *name);

/* The test that those two make, for failing before anything has been written. */
void xr_refuse_links_under(xr_task *task, const char *folder, const char *name);

/* Every name in the folder, in the order of their bytes. Returns 0 or an errno value. */
int xr_list_folder(xr_task *task, const char *path, xr_strings *names);

typedef struct xr_walk_entry {
    const char *path;      /* The root, then `relative`. */
    const char *relative;  /* With "/" between its names on every system. */
    xr_file_status status; /* Of what it leads to. */
    bool is_link;
} xr_walk_entry;

typedef enum xr_walk_step {
    XR_WALK_ON,
    XR_WALK_PASS_OVER, /* Do not enter this folder. */
    XR_WALK_STOP,
} xr_walk_step;

typedef struct xr_walk {
    xr_walk_step (*visit)(xr_task *task, const xr_walk_entry *entry, void *user);
    void *user;
    bool lenient; /* A folder that cannot be listed is empty, instead of an error. */
} xr_walk;

/* Visits all that is under the root, breadth first and in the order of xr_list_folder, except names that
 * start with a dot. No folder is entered twice, so circles of links end. The entries' strings are the task's.
 */
void xr_walk_folder(xr_task *task, const char *root, xr_walk walk);

#endif
