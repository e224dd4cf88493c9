/* Makes a frame the golden. A file that is right is left alone, so that version control sees only real
 * changes. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "tools/golden/run.h"

typedef struct new_file {
    const char *name;
    xr_file_bytes content;
} new_file;

typedef struct update {
    xr_test *test;
    const xrast_target *target;
    const char *folder, *checksums; /* The second is NULL if the golden has none. */
    XR_LIST(new_file) files;

    xr_plane plane; /* in hand */
    const char *checksum;
} update;

/* What must be written. */

static void require_current(xr_task *task, void *data)
{
    update *state = data;
    const xr_plane_change change =
        xr_read_plane(task, state->target, state->plane, state->folder, state->checksums);
    if (!xr_is_unchanged(&change)) {
        xr_abandon(task);
    }
    state->checksum = xr_checksum_line(task, state->target, state->plane, change.golden_file);
}

/* A picture that is missing or damaged is replaced like one that differs. */
static void want_picture(xr_task *task, update *state, xr_plane plane, xr_text *checksums)
{
    xr_task scratch = xr_task_scratch(task);
    state->plane = plane;
    if (!xr_task_run(scratch.arena, NULL, require_current, state)) {
        const xr_image picture = xr_plane_picture(&scratch, state->target, plane);
        const xr_file_bytes content = xr_plane_encode(task, &picture, plane, state->test->threads);
        XR_PUSH(task, state->files, (new_file){xr_plane_files[plane], content});
        state->checksum = xr_checksum_line(&scratch, state->target, plane, content);
    }
    xr_text_add(task, checksums, state->checksum);
    xr_arena_destroy(scratch.arena);
}

static void want_text(xr_task *task, update *state, const char *name, const char *text)
{
    const char *stored = xr_stored_text(task, state->folder, name);
    if (!stored || strcmp(stored, text) != 0) {
        XR_PUSH(task, state->files, (new_file){name, {text, strlen(text)}});
    }
}

/* What must not be replaced. */

static void require_drawn_by(xr_task *task, void *folder)
{
    if (!xr_golden_settings_read(task, folder, "").drawn_by) {
        xr_abandon(task);
    }
}

/* Settings above the folder of goldens do not apply to a test, but one that says who drew the pictures is
 * still a reason not to destroy them. */
static bool is_in_foreign_set(xr_task *task, const char *folder)
{
    char *each = xr_path_resolve(task, folder);
    for (char *above; strcmp(above = xr_path_folder(task, each), each) != 0; each = above) {
        if (xr_task_run_once(NULL, require_drawn_by, above)) {
            return true;
        }
    }
    return false;
}

/* A picture that lies alone is more likely somebody's texture than a golden. */
static void refuse_others_pictures(xr_task *task, const update *state)
{
    const char *color = xr_path_in(task, state->folder, xr_plane_files[XR_PLANE_COLOR]);
    if (xr_file_exists(color) && !xr_file_exists(xr_path_in(task, state->folder, XR_VERSION_FILE)) &&
        (!xr_file_exists(xr_path_in(task, state->folder, xr_plane_files[XR_PLANE_DEPTH])) ||
         is_in_foreign_set(task, state->folder))) {
        xr_fail(task, XR_NOWHERE, "file-exists",
                "xrast test did not draw '%s', and will not replace it; delete it first, or give another "
                "--golden folder",
                color);
    }
}

/* Writing. */

/* Writes none unless it may write them all. */
static void write_files(xr_task *task, const update *state)
{
    xr_test *test = state->test;
    const char *root = test->run->desc.golden;
    const size_t count = state->files.count;
    xr_text names = {0};
    for (const new_file *file = state->files.items; file < state->files.items + count; file++) {
        xr_refuse_links_under(task, root, xr_path_in(task, test->result.name, file->name));
        xr_guard_check(task, test->run->guard, xr_path_in(task, state->folder, file->name));
        xr_text_format(task, &names, " %s", file->name);
    }
    /* From the last, so that a golden whose first update is interrupted already says whose it is. */
    const bool is_new = !xr_file_exists(state->folder);
    for (size_t i = 0; i < count; i++) {
        const new_file *file = &state->files.items[is_new ? count - 1 - i : i];
        xr_write_under(task, root, xr_path_in(task, test->result.name, file->name), file->content.bytes,
                       file->content.size);
    }
    xr_test_note(test, XRAST_TEST_UPDATED, "wrote in %s:%s", state->folder, names.items);
}

static void remove_stale_halves(xr_task *task, const update *state)
{
    xr_test *test = state->test;
    const char *path = xr_path_in(task, state->folder, xr_plane_files[XR_PLANE_HALF]);
    if (!xr_has_plane(state->target, XR_PLANE_HALF) && xr_file_exists(path)) {
        xr_guard_check(task, test->run->guard, path);
        xr_remove_under(task, test->run->desc.golden,
                        xr_path_in(task, test->result.name, xr_plane_files[XR_PLANE_HALF]));
        xr_test_note(test, XRAST_TEST_UPDATED, "removed %s", path);
    }
}

void xr_test_update(xr_task *task, xr_test *test, const xrast_target *target, const char *record,
                    const char *unfit)
{
    update state = {test, target, .folder = xr_test_folder(task, test)};
    state.checksums = xr_stored_text(task, state.folder, XR_CHECKSUM_FILE);
    xr_text checksums = {0};
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (xr_has_plane(target, plane)) {
            want_picture(task, &state, plane, &checksums);
        }
    }
    if (state.files.count > 0 && unfit) {
        xr_test_note(test, XRAST_TEST_FAILED, "%s", unfit);
        return;
    }
    if (state.files.count > 0) {
        refuse_others_pictures(task, &state);
    }
    const xrast_target_desc format = xrast_target_describe(target);
    want_text(task, &state, XR_CHECKSUM_FILE, checksums.items);
    want_text(task, &state, XR_FORMAT_FILE, xr_format(task, "%s\n", xr_format_text(task, &format)));
    if (record) {
        want_text(task, &state, XR_RECORD_FILE, record);
    }
    want_text(task, &state, XR_VERSION_FILE, xr_format(task, "%d\n", XRAST_ARITHMETIC_VERSION));
    if (test->result.scene) {
        want_text(task, &state, XR_OWNER_FILE,
                  xr_format(task, "%s\n", xr_owner_line(task, state.folder, test->result.scene)));
    }
    if (state.files.count > 0) {
        write_files(task, &state);
    }
    remove_stale_halves(task, &state);
}
