/* The files that a command has read: those that no output may replace, and those that --watch follows. */
#ifndef XR_TOOLS_OUTPUT_GUARD_H
#define XR_TOOLS_OUTPUT_GUARD_H

#include "base/map.h"
#include "base/os.h"

typedef struct xr_input_file {
    const char *path;
    xr_file_status status; /* When it was added. It may be missing. */
} xr_input_file;

typedef struct xr_guard {
    xr_arena *arena;
    XR_LIST(xr_input_file *) inputs;
    xr_map inputs_by_id;
    bool incomplete; /* Memory ran out, so some inputs are not listed. */
} xr_guard;

/* Goes with the task. */
xr_guard *xr_guard_create(xr_task *task);

/* Has the form of xrast_scene_desc.file_read, and so never leaves a task. */
void xr_guard_add_input(void *guard, const char *path);

/* Fails if writing to the path would replace an input, under whatever name. */
void xr_guard_check(xr_task *task, const xr_guard *guard, const char *path);

/* xrast_file_write in a task, for a file that the user named. */
void xr_write_named(xr_task *task, const char *path, const void *bytes, size_t size);

#endif
