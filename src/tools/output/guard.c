/* Keeps outputs off inputs and off each other. Files are told apart by identity, so links and other spellings
 * deceive nothing. */
#include "tools/output/guard.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"

/* It has an arena of its own, since several threads add to it and an arena has no lock. */
xr_guard *xr_guard_create(xr_task *task)
{
    xr_guard *guard = XR_NEW(task, xr_guard);
    guard->arena = xr_task_scratch(task).arena;
    guard->monitor = xr_make_monitor(task);
    return guard;
}

typedef struct addition {
    xr_guard *guard;
    xr_input_file file;
} addition;

static void add_input(xr_task *task, void *data)
{
    const addition *added = data;
    xr_guard *guard = added->guard;
    if (!xr_map_add_name(task, &guard->input_paths, added->file.path)) {
        return;
    }
    xr_input_file *input = XR_NEW(task, xr_input_file);
    *input = (xr_input_file){xr_string_copy(task, added->file.path), added->file.status};
    XR_PUSH(task, guard->inputs, input);
    /* A missing file is listed all the same, since --watch waits for it. */
    if (input->status.kind == XR_FILE_REGULAR) {
        xr_map_put(task, &guard->inputs_by_id, &input->status.id, sizeof input->status.id, input);
    }
}

static void add_output(xr_task *task, void *data)
{
    const addition *added = data;
    if (added->file.status.kind == XR_FILE_REGULAR) {
        xr_map_add(task, &added->guard->outputs_by_id, &added->file.status.id, sizeof(xr_file_id));
    }
}

/* Each addition is a task of its own, so that running out of memory cannot leave the lock held. */
static void add(xr_guard *guard, void (*body)(xr_task *task, void *data), const char *path)
{
    addition added = {guard, {path, xr_os_status(path)}};
    xr_monitor_lock(guard->monitor);
    guard->incomplete |= !xr_task_run(guard->arena, NULL, body, &added);
    xr_monitor_unlock(guard->monitor);
}

void xr_guard_add_input(void *guard, const char *path)
{
    add(guard, add_input, path);
}

void xr_guard_require_complete(xr_task *task, const xr_guard *guard)
{
    xr_monitor_lock(guard->monitor);
    const bool incomplete = guard->incomplete;
    xr_monitor_unlock(guard->monitor);
    if (incomplete) {
        xr_fail_out_of_memory(task);
    }
}

static _Noreturn void fail_twice(xr_task *task, const char *path)
{
    xr_fail(task, XR_NOWHERE, "output-twice",
            "two outputs would be written to '%s'; choose another name for one", path);
}

bool xr_is_standard_output(const char *path)
{
    return path && (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0);
}

/* Only a regular file has content to lose. */
void xr_guard_check(xr_task *task, const xr_guard *guard, const char *path)
{
    xr_guard_require_complete(task, guard);
    const xr_file_status status = xr_os_status(path);
    if (status.kind != XR_FILE_REGULAR || xr_is_standard_output(path)) {
        return;
    }
    xr_monitor_lock(guard->monitor);
    const xr_input_file *input = xr_map_get(&guard->inputs_by_id, &status.id, sizeof status.id);
    const bool written = xr_map_get(&guard->outputs_by_id, &status.id, sizeof status.id) != NULL;
    xr_monitor_unlock(guard->monitor);
    if (input) {
        xr_fail(task, XR_NOWHERE, "output-is-input",
                "writing '%s' would replace the input '%s'; choose another name", path, input->path);
    }
    if (written) {
        fail_twice(task, path);
    }
}

/* Files that do not exist yet have no identity, so their resolved paths are compared. A device such as
 * /dev/null may take both. */
void xr_refuse_same_output(xr_task *task, const char *path, const char *other)
{
    if (path && other && xr_os_status(path).kind != XR_FILE_OTHER &&
        strcmp(xr_path_resolve(task, path), xr_path_resolve(task, other)) == 0) {
        fail_twice(task, path);
    }
}

void xr_guard_write(xr_task *task, xr_guard *guard, const char *path, const void *bytes, size_t size)
{
    xr_guard_check(task, guard, path);
    xr_abandon_unless(task, xr_write_file(path, bytes, size, task->diagnostics));
    /* Standard output takes one frame after another, even when the shell has sent it to a file. */
    if (!xr_is_standard_output(path)) {
        add(guard, add_output, path);
    }
}
