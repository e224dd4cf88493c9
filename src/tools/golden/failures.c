/* The folder of failures. Each failed test leaves its pictures and an account of itself there, until it next
 * runs. The page is made from all that are there, so a run over part of a suite keeps the rest. */
#include <string.h>

#include "base/path.h"
#include "tools/golden/run.h"

/* Files. */

static void put_file(xr_task *task, const xrast_test_run *run, const char *name, xr_file_bytes content)
{
    xr_guard_check(task, run->guard, xr_path_in(task, run->failures, name));
    xr_write_under(task, run->failures_parent, xr_path_in(task, run->failures_name, name), content.bytes,
                   content.size);
}

static void remove_file(xr_task *task, const xrast_test_run *run, const char *name)
{
    const char *path = xr_path_in(task, run->failures, name);
    if (xr_file_exists(path)) {
        xr_guard_check(task, run->guard, path);
        xr_remove_under(task, run->failures_parent, xr_path_in(task, run->failures_name, name));
    }
}

/* Runs the body, whose errors become warnings. What it allocates stays with the task. */
static void try_with_warnings(xr_task *task, void (*body)(xr_task *task, void *data), void *data)
{
    xrast_diagnostics *errors = xr_make_diagnostics(task);
    xr_task_run(xr_task_scratch(task).arena, errors, body, data);
    for (size_t i = 0; i < xrast_diagnostics_count(errors); i++) {
        xrast_diagnostic entry = *xrast_diagnostics_get(errors, i);
        entry.severity = XRAST_SEVERITY_WARNING;
        xrast_diagnostics_add(task->diagnostics, &entry);
    }
}

/* One test's files. */

typedef struct failure {
    const xrast_test_run *run;
    const char *name;
    const xr_test *test;
    const xr_plane_change *change;
    xr_comparison_views views;
} failure;

bool xr_failure_is_kept(xr_task *task, const xrast_test_run *run, const char *name)
{
    return xr_file_exists(xr_path_in(task, run->failures, name));
}

static void remove_files(xr_task *task, void *data)
{
    static const char *const roles[] = {"golden", "actual", "diff"};
    const failure *old = data;
    remove_file(task, old->run, xr_path_in(task, old->name, XR_FAILURE_FILE));
    /* Only the names that xrast writes, since the user may keep other files there. */
    for (xr_plane plane = 0; plane <= XR_PLANE_COUNT; plane++) {
        const char *buffer = plane < XR_PLANE_COUNT ? xr_plane_names[plane] : "alpha";
        for (size_t role = 0; role < XR_COUNT(roles); role++) {
            remove_file(task, old->run, xr_failure_picture(task, old->name, false, roles[role], buffer));
            remove_file(task, old->run, xr_failure_picture(task, old->name, true, roles[role], buffer));
        }
    }
}

void xr_failure_forget(xr_task *task, const xrast_test_run *run, const char *name)
{
    if (xr_failure_is_kept(task, run, name)) {
        try_with_warnings(task, remove_files, &(failure){.run = run, .name = name});
    }
}

/* Does nothing for a picture without pixels. */
static void put_picture(xr_task *task, const failure *failed, const char *name, const xr_image *picture,
                        xr_plane layout)
{
    if (picture->pixels) {
        xr_task scratch = xr_task_scratch(task);
        put_file(task, failed->run, name,
                 xr_plane_encode(&scratch, picture, layout, failed->test->threads, true));
        xr_arena_destroy(scratch.arena);
    }
}

/* Writes the golden's own file, the frame's buffer in the same layout and their diff, and then the pictures
 * that are painted for the page. */
static void write_pictures(xr_task *task, void *data)
{
    failure *failed = data;
    const xr_plane_change *change = failed->change;
    const char *name = failed->name, *buffer = xr_plane_names[change->plane];
    if (change->golden.pixels) {
        put_file(task, failed->run, xr_failure_picture(task, name, false, "golden", buffer),
                 change->golden_file);
    }
    put_picture(task, failed, xr_failure_picture(task, name, false, "actual", buffer), &change->actual,
                change->plane);
    put_picture(task, failed, xr_failure_picture(task, name, false, "diff", buffer), &change->diff,
                XR_PLANE_COLOR);

    xr_task scratch = xr_task_scratch(task);
    const xr_comparison_views views = xr_view_change(task, &scratch, change);
    for (const xr_comparison_view *view = views.items; view < views.items + views.count; view++) {
        /* The layout of stencil is one grey channel. */
        const xr_plane layout = view->is_grey ? XR_PLANE_STENCIL : XR_PLANE_COLOR;
        if (view->has_own_pictures) {
            put_picture(task, failed, xr_failure_picture(task, name, true, "golden", view->name),
                        &view->golden, layout);
            put_picture(task, failed, xr_failure_picture(task, name, true, "actual", view->name),
                        &view->actual, layout);
        }
    }
    xr_arena_destroy(scratch.arena);
    failed->views = views;
}

xr_comparison_views xr_failure_keep_pictures(xr_task *task, const xr_test *test,
                                             const xr_plane_change *change)
{
    failure failed = {test->run, test->result.name, test, .change = change};
    try_with_warnings(task, write_pictures, &failed);
    return failed.views;
}

static void write_result(xr_task *task, void *data)
{
    const xr_test *test = data;
    const xr_text account = xr_page_account(task, test);
    put_file(task, test->run, xr_path_in(task, test->result.name, XR_FAILURE_FILE),
             (xr_file_bytes){account.items, account.count});
}

void xr_failure_keep_result(xr_task *task, xr_test *test)
{
    try_with_warnings(task, write_result, test);
}

/* The page. */

/* Lists the folders that hold an account. Links are not followed, since they may lead to any file. */
static xr_walk_step note_kept(xr_task *task, const xr_walk_entry *entry, void *names)
{
    const char *file = xr_path_name(entry->relative);
    if (file != entry->relative && strcmp(file, XR_FAILURE_FILE) == 0 && !entry->is_link) {
        XR_PUSH(task, *(xr_strings *)names, xr_path_folder(task, entry->relative));
    }
    return entry->is_link ? XR_WALK_PASS_OVER : XR_WALK_ON;
}

/* A failure of an earlier run stands while its golden and its input are both still there. */
static xr_strings standing_failures(xr_task *task, const xrast_test_run *run)
{
    xr_map tested = {0}, gone = {0};
    for (size_t i = 0; i < run->tests.count; i++) {
        xr_map_add_name(task, &tested, run->tests.items[i].result.name);
    }
    for (size_t i = 0; i < run->orphans.count; i++) {
        if (!run->orphans.items[i].owner) {
            xr_map_add_name(task, &gone, run->orphans.items[i].name);
        }
    }
    xr_strings kept = {0}, standing = {0};
    xr_walk_folder(task, run->failures, (xr_walk){note_kept, &kept, .lenient = true});
    for (size_t i = 0; i < kept.count; i++) {
        const char *name = kept.items[i];
        if (xr_map_get_name(&tested, name) ||
            (!xr_map_get_name(&gone, name) && xr_file_exists(xr_path_in(task, run->desc.golden, name)))) {
            XR_PUSH(task, standing, name);
        } else {
            xr_failure_forget(task, run, name);
        }
    }
    return standing;
}

static void write_page(xr_task *task, void *data)
{
    xrast_test_run *run = data;
    xr_strings names = standing_failures(task, run);
    if (names.count == 0) {
        remove_file(task, run, XR_PAGE_FILE);
        return;
    }
    xr_sort_strings(&names);
    const xr_text page = xr_page_text(task, run->failures, names);
    put_file(task, run, XR_PAGE_FILE, (xr_file_bytes){page.items, page.count});
    /* A run that passed does not point to a page that has only other runs' failures. */
    if (xrast_test_run_status(run) >= XRAST_TEST_FAILED) {
        run->page = xr_path_in(task, run->failures, XR_PAGE_FILE);
    }
}

void xr_failures_write_page(xr_task *task, xrast_test_run *run)
{
    if (xr_file_exists(run->failures)) {
        try_with_warnings(task, write_page, run);
    }
}
