/* The files of a command: those that it read, which --watch follows, and those that it wrote. No output may
 * replace either. Threads may share a guard. */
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
    xr_monitor *monitor;
    XR_LIST(xr_input_file *) inputs;
    xr_map input_paths, inputs_by_id, outputs_by_id;
    bool incomplete; /* Memory ran out, so some files are not listed. */
} xr_guard;

/* Goes with the task. */
xr_guard *xr_guard_create(xr_task *task);

/* Has the form of xrast_scene_desc.file_read, and so never leaves a task. */
void xr_guard_add_input(void *guard, const char *path);

/* Whether an output's name means standard output. False for NULL. */
bool xr_is_standard_output(const char *path);

/* Fails if memory ran out while a file was being added. */
void xr_guard_require_complete(xr_task *task, const xr_guard *guard);

/* Fails if writing to the path would replace an input or an earlier output, under whatever name. */
void xr_guard_check(xr_task *task, const xr_guard *guard, const char *path);

/* Fails if two outputs that are yet to be written would be one file. Either may be NULL. */
void xr_refuse_same_output(xr_task *task, const char *path, const char *other);

/* Checks the path, writes the file, and remembers it as an output. */
void xr_guard_write(xr_task *task, xr_guard *guard, const char *path, const void *bytes, size_t size);

#endif
