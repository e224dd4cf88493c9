/* A run and its tests. run.c leads: search.c lists the tests, test.c carries out each with the help of
 * expect.c, match.c and suspects.c, and reports.c and page.c tell of them. */
#ifndef XR_TOOLS_GOLDEN_RUN_H
#define XR_TOOLS_GOLDEN_RUN_H

#include <xrast/golden.h>

#include "base/text.h"
#include "tools/golden/settings.h"

#define XR_FAILURE_PAGE "failures.html"

typedef struct xr_test {
    const xrast_test_run *run;
    xrast_test_result result;
    const xrast_target *target; /* Given instead of a scene. */
    bool found;                 /* In a folder, where a JSON file may be no scene. */

    /* These last as long as the run. */
    xr_task *keeper; /* Their task, while the test is in progress. */
    xrast_diagnostics *diagnostics;
    xr_text details;
    XR_LIST(xrast_test_change) changes;
    XR_LIST(xrast_test_suspect) suspects;
    bool shown[XR_PLANE_COUNT]; /* Its pictures are in the folder of failures. */
} xr_test;

struct xrast_test_run {
    xr_arena *arena;
    xrast_test_desc desc; /* With the defaults filled in. Not valid after the call that made the run. */
    uint32_t threads;     /* for each test */
    XR_LIST(xr_test) tests;
    XR_LIST(const char *) orphans;
    const char *page;
    const char *reports[XRAST_REPORT_JSON + 1];
};

/* search.c: fills in the tests' names and scenes, and the orphans. */
void xr_search_scenes(xr_task *task, xrast_test_run *run, const char *path);

/* Unlike xr_path_join, this takes the name as the file system gave it, backslashes included. */
const char *xr_path_in(xr_task *task, const char *folder, const char *name);

/* test.c. The body of a job, whose data is the test. It fails only if memory runs out. */
void xr_test_carry_out(xr_task *task, void *data);

/* Adds a line to the details, and raises the status to at least this. */
void xr_test_note(xr_test *test, xrast_test_status status, const char *line);

/* expect.c. The target is of the scene's size, and ends up holding the frame that `render` describes. */
void xr_test_expectations(xr_task *task, xr_test *test, xrast_scene *scene, xrast_context *context,
                          xrast_target *target, xrast_render_desc render);

/* match.c: compares with the goldens, or updates them. */
typedef struct xr_changed {
    const uint8_t *mask; /* Not 0 for each pixel that changed; NULL if there are none to show. */
    xrast_rect bounds;
} xr_changed;

xr_changed xr_test_goldens(xr_task *task, xr_test *test, const xrast_target *target,
                           const xr_golden_settings *settings);

/* "NAME/ROLE-PLANE.png", within the folder of failures. The roles are "golden", "actual" and "diff". */
const char *xr_failure_picture(xr_task *task, const xr_test *test, const char *role, xr_plane plane);

/* Removes the pictures that an earlier run left of this test. */
void xr_test_forget_failure(xr_task *task, const xr_test *test);

/* suspects.c: says which draws reached the changed pixels. */
void xr_test_name_suspects(xr_task *task, xr_test *test, xrast_scene *scene, const xrast_render_desc *render,
                           xr_changed changed);

/* page.c: writes the page if there are pictures to show, and otherwise removes an earlier one. */
void xr_run_write_page(xr_task *task, xrast_test_run *run);

/* Showing a failure is a courtesy: if the body cannot write, that is a warning and the verdict stands. */
bool xr_try_to_show(xr_task *task, void (*body)(xr_task *task, void *data), void *data);

/* reports.c */
void xr_run_write_reports(xr_task *task, xrast_test_run *run);

#endif
