/* Keeps outputs off inputs. Files are told apart by identity, so links and other spellings deceive nothing.
 */
#include "tools/output/guard.h"

#include "base/file.h"
#include "base/text.h"

xr_guard *xr_guard_create(xr_task *task)
{
    xr_guard *guard = XR_NEW(task, xr_guard);
    guard->arena = xr_task_scratch(task).arena;
    return guard;
}

typedef struct addition {
    xr_guard *guard;
    const char *path;
} addition;

static void add_input(xr_task *task, void *data)
{
    const addition *added = data;
    xr_input_file *input = XR_NEW(task, xr_input_file);
    *input = (xr_input_file){xr_string_copy(task, added->path), xr_os_status(added->path)};
    XR_PUSH(task, added->guard->inputs, input);
    if (input->status.kind == XR_FILE_REGULAR) {
        xr_map_put(task, &added->guard->inputs_by_id, &input->status.id, sizeof input->status.id, input);
    }
}

void xr_guard_add_input(void *guard, const char *path)
{
    addition added = {guard, path};
    added.guard->incomplete |= !xr_task_run(added.guard->arena, NULL, add_input, &added);
}

void xr_guard_check(xr_task *task, const xr_guard *guard, const char *path)
{
    if (guard->incomplete) {
        xr_fail_out_of_memory(task);
    }
    const xr_file_status status = xr_os_status(path);
    const xr_input_file *input = xr_map_get(&guard->inputs_by_id, &status.id, sizeof status.id);
    if (input && status.kind == XR_FILE_REGULAR) {
        xr_fail(task, XR_NOWHERE, "output-is-input",
                "writing '%s' would replace the input '%s'; choose another name", path, input->path);
    }
}

void xr_write_named(xr_task *task, const char *path, const void *bytes, size_t size)
{
    if (!xrast_file_write(path, bytes, size, task->diagnostics)) {
        xr_abandon(task);
    }
}
