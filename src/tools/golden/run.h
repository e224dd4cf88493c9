/* A run and its tests. run.c leads. search.c lists the tests, and test.c carries out each with the help of
 * match.c, update.c and diagnosis.c. reports.c and failures.c tell of the results, which result.c gathers. */
#ifndef XR_TOOLS_GOLDEN_RUN_H
#define XR_TOOLS_GOLDEN_RUN_H

#include <xrast/golden.h>

#include "base/text.h"
#include "tools/golden/owners.h"
#include "tools/golden/store.h"
#include "tools/golden/views.h"
#include "tools/golden/workspace.h"
#include "tools/output/guard.h"

/* What the folder of failures keeps of a test besides its pictures. */
#define XR_FAILURE_FILE "xrast-failure.json"

typedef struct xr_test {
    xrast_test_run *run;
    xrast_test_result result;
    const xrast_target *target; /* Given instead of a scene. */
    bool may_be_no_scene;       /* It is a JSON file that a search found, and has no golden. */
    const char
        *replaced_by;     /* For a Unity scene that a search found: the JSON scene that is tested instead. */
    const char *conflict; /* If its golden's name is taken by another input, the error to give. */

    /* These last as long as the run. */
    xr_task *keeper; /* Their task, while the test is in progress. */
    xrast_diagnostics *diagnostics;
    xr_text details;
    XR_LIST(xrast_test_change) changes;
    XR_LIST(xrast_test_suspect) suspects;
    XR_LIST(xrast_test_cause) causes;
    const char *failed_expectation; /* The place of the first. */
    bool differs;                   /* from a golden that is there */
    xr_comparison_views views;      /* Those whose pictures are in the folder of failures. */
    const char *announcement;       /* Its part of the report, once it is done. */

    uint32_t threads; /* that it may use */
} xr_test;

typedef struct xr_orphan {
    const char *path, *name;
    const char *owner; /* If its input exists but is not among those searched, the path to it. */
} xr_orphan;

struct xrast_test_run {
    xr_arena *arena;
    xrast_test_desc desc; /* With the defaults filled in. Not valid after the call that made the run. */
    const char *path;     /* What it was asked to test; likewise. */
    xr_goldens goldens;
    xr_guard *guard;
    xr_workspaces *workspaces; /* while its tests are carried out */

    /* The folder of failures is `failures_name` in `failures_parent`. The name is the part that xrast chose.
     */
    const char *failures_parent, *failures_name;

    XR_LIST(xr_test) tests;
    XR_LIST(xr_orphan) orphans;
    const char *page;
    const char *reports[XRAST_REPORT_JSON + 1];

    /* What the tests share while they run, under the monitor's lock. */
    xr_monitor *monitor;
    size_t done, announced;
    xrast_diagnostics *diagnostics; /* The caller's. */
};

/* result.c */

/* Adds a line to the details, and raises the status to at least this. */
void xr_test_note(xr_test *test, xrast_test_status status, const char *format, ...) XR_PRINTF(3, 4);

/* Empties the details and returns what they held, so that something else can come first. */
const char *xr_test_take_details(xr_task *task, xr_test *test);

/* The folder of the test's golden. */
const char *xr_test_folder(xr_task *task, const xr_test *test);

/* search.c: fills in the goldens, the tests' names and scenes, and the orphans. */
void xr_search_scenes(xr_task *task, xrast_test_run *run);

/* test.c. These are the bodies of jobs, whose data is the test. They fail only if memory runs out. */
void xr_test_carry_out(xr_task *task, void *data);

/* Only loads the scene, so that the run's guard learns which files it reads. */
void xr_test_learn_inputs(xr_task *task, void *data);

/* match.c */

/* Returns a byte for each pixel, which is not 0 if it changed; or NULL if there are none to show. */
const uint8_t *xr_test_compare(xr_task *task, xr_test *test, const xrast_target *target,
                               const xr_golden_settings *settings);

/* For a test that did not pass: says so if its golden was made under other rules. */
void xr_test_note_version(xr_task *task, xr_test *test);

/* update.c */

/* Makes the frame the golden, with its record unless that is NULL. If `unfit` is not NULL and the pictures
 * would change, the test fails with that message instead. */
void xr_test_update(xr_task *task, xr_test *test, const xrast_target *target, const char *record,
                    const char *unfit);

/* diagnosis.c. Both are about the frame that the scene rendered last, as `render` describes it. */

/* The text of its record. */
const char *xr_test_record(xr_task *task, const xr_test *test, xrast_scene *scene,
                           const xrast_render_desc *render);

/* Puts the causes of a failure before its details, and after them what the draws did at the changed pixels.
 */
void xr_test_diagnose(xr_task *task, xr_test *test, xrast_scene *scene, const xrast_render_desc *render,
                      const uint8_t *changed);

/* failures.c. Showing a failure is a courtesy: if these cannot write, that is a warning and the verdict
 * stands. */

const char *xr_failures_folder(xr_task *task, const xrast_test_run *run);

/* Whether an earlier run left files of this test, and their removal. */
bool xr_failure_is_kept(xr_task *task, const xr_test *test);
void xr_failure_forget(xr_task *task, const xrast_test_run *run, const char *name);

/* Any thread may call this. It uses up the pixels of the change. */
xr_comparison_views xr_failure_keep_pictures(xr_task *task, const xr_test *test,
                                             const xr_plane_change *change);

void xr_failure_keep_result(xr_task *task, xr_test *test);

/* Writes the page of all the failures that are kept, or removes it if there are none. */
void xr_failures_write_page(xr_task *task, xrast_test_run *run);

/* reports.c */

/* The part of a report that can be given as soon as the test is done. */
const char *xr_test_announcement(xr_task *task, const xr_test *test, xrast_report_format format);
void xr_run_write_reports(xr_task *task, xrast_test_run *run);

#endif
