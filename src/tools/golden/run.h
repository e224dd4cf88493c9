/* A run and its tests. run.c leads. search.c lists the tests, and test.c carries out each with the help of
 * compare.c, update.c and diagnosis.c. results.c and failures.c tell of what they found. */
#ifndef XR_TOOLS_GOLDEN_RUN_H
#define XR_TOOLS_GOLDEN_RUN_H

#include <xrast/golden.h>

#include "tools/golden/files.h"
#include "tools/output/guard.h"
#include "tools/view/palette.h"

#define XR_SCENE_EXTENSION ".json"
#define XR_UNITY_EXTENSION ".unity"

/* What the folder of failures keeps of a test besides its pictures, and the page that shows them all. */
#define XR_FAILURE_FILE "xrast-failure.json"
#define XR_PAGE_FILE "failures.html"

typedef struct xr_legend_entry {
    xr_rgb color;
    char label[32];
} xr_legend_entry;

/* A changed buffer as the page shows it. */
typedef struct xr_comparison_view {
    const char *name;        /* The plane's, or "alpha". */
    xr_plane plane;          /* Whose diff goes with it. */
    bool has_own_pictures;   /* Otherwise the buffers are fit to be shown as they are. */
    xr_image golden, actual; /* Their pixels last only until they have been written. */
    xrast_rect changed;      /* All zeros if there is no diff. */
    int32_t middle;          /* The column that has half of the changed pixels on each side. */
    bool is_grey;
    XR_LIST(xr_legend_entry) legend;
} xr_comparison_view;

typedef XR_LIST(xr_comparison_view) xr_comparison_views;

/* What a test draws with. */
typedef struct xr_workspace {
    xrast_target *target; /* It may hold an earlier test's frame. */
    xrast_context *context;
    uint32_t threads; /* of the context */
} xr_workspace;

typedef struct xr_workspaces xr_workspaces;

typedef struct xr_test {
    xrast_test_run *run;
    xrast_test_result result;
    const xrast_target *target; /* The frame: as it was given, or once the scene has been drawn. */
    bool may_be_no_scene;       /* It is a JSON file that a search found, and has no golden. */
    const char *replaced_by;    /* For a Unity scene: the JSON scene that is tested instead. */
    const char *conflict;       /* If its golden's name is taken by another input, the error to give. */

    /* These last as long as the run. */
    xr_task *keeper;    /* Their task, while the test is in progress. */
    const char *folder; /* of its golden */
    xrast_diagnostics *diagnostics;
    xr_text details;
    xrast_test_change changes[XR_PLANE_COUNT];
    const char *failed_expectation; /* The place of the first. */
    bool differs;                   /* from a golden that is there */
    xr_comparison_views views;      /* Those whose pictures are in the folder of failures. */
    const char *announcement;       /* Its part of the report, once it is done. */

    /* These last only while it is in progress. */
    uint32_t threads; /* that it may use */
    xr_golden_settings settings;
    const char *checksums; /* The text of its golden's file of those, or NULL. */
    xrast_scene *scene;
    xrast_render_desc render;
    xr_workspace workspace;
} xr_test;

typedef struct xr_orphan {
    const char *path, *name;
    const char *owner; /* If its input exists but is not among those searched, the path to it. */
} xr_orphan;

struct xrast_test_run {
    xr_arena *arena;
    xrast_test_desc desc; /* With the defaults filled in. Not valid after the call that made the run. */
    const char *path;     /* What it was asked to test; likewise. */
    xr_strings goldens;   /* The names of all in the folder of goldens. */
    bool top_is_known;    /* Some golden has an input in this suite, so any run will find the same top. */
    xr_guard *guard;
    xr_workspaces *workspaces; /* while its tests are carried out */

    /* The folder of failures; and the same as the part that the user chose and the part that xrast did. */
    const char *failures, *failures_parent, *failures_name;

    XR_LIST(xr_test) tests;
    XR_LIST(xr_orphan) orphans;
    const char *page;
    const char *reports[XRAST_REPORT_JSON + 1];

    /* What the tests share while they run, under the monitor's lock. */
    xr_monitor *monitor;
    size_t done, announced;
    xrast_diagnostics *diagnostics; /* The caller's. */
};

/* search.c */

/* Fills in the goldens, the tests' names and scenes, and the orphans. */
void xr_search_scenes(xr_task *task, xrast_test_run *run);

/* The input that the golden in this folder records, as a path from the working folder. NULL if it records
 * none, or that file is gone. */
const char *xr_owner_from_here(xr_task *task, const char *golden_folder);

/* What the golden in this folder must record for the input to be its owner. */
const char *xr_owner_line(xr_task *task, const char *golden_folder, const char *input);

/* workspace.c */

/* For at most as many tests at once as the desc has threads, which must not be 0. It goes with the task's
 * arena. */
xr_workspaces *xr_workspaces_create(xr_task *task, const xrast_context_desc *desc);

/* Waits for room, and gives the workspace back with the task's arena. Any thread may call this. */
xr_workspace xr_workspace_take(xr_task *task, xr_workspaces *all, const xrast_target_desc *format,
                               uint32_t least_threads);

/* test.c. These are the bodies of jobs, whose data is the test. They fail only if memory runs out. */
void xr_test_carry_out(xr_task *task, void *data);

/* Only loads the scene, so that the run's guard learns which files it reads. */
void xr_test_learn_inputs(xr_task *task, void *data);

/* compare.c */

/* Returns a byte for each pixel, which is not 0 if it changed; or NULL if there are none to show. */
const uint8_t *xr_test_compare(xr_task *task, xr_test *test);

/* For a test that did not pass: says so if its golden was made under other rules. */
void xr_test_note_version(xr_task *task, xr_test *test);

/* update.c: makes the frame the golden, or fails the test if it is not fit to be one. */
void xr_test_update(xr_task *task, xr_test *test);

/* diagnosis.c. Both are about the frame that the test's scene rendered last. */

/* The text of its record. */
const char *xr_test_record(xr_task *task, const xr_test *test);

/* Puts the causes of a failure before its details, and after them what the draws did at the changed pixels.
 */
void xr_test_diagnose(xr_task *task, xr_test *test, const uint8_t *changed);

/* failures.c. Showing a failure is a courtesy: if these cannot write, that is a warning and the verdict
 * stands. */

/* Whether an earlier run left files of the test of that name, and their removal. */
bool xr_failure_is_kept(xr_task *task, const xrast_test_run *run, const char *name);
void xr_failure_forget(xr_task *task, const xrast_test_run *run, const char *name);

/* Any thread may call this. It uses up the pixels of the change. */
xr_comparison_views xr_failure_keep_pictures(xr_task *task, const xr_test *test,
                                             const xr_plane_change *change);
void xr_failure_keep_result(xr_task *task, xr_test *test);

/* Writes the page of all the failures that are kept, or removes it if there are none. */
void xr_failures_write_page(xr_task *task, xrast_test_run *run);

/* views.c. It paints over the change's pictures, unless they are of colour. Any further pixels are the
 * scratch task's. */
xr_comparison_views xr_view_change(xr_task *task, xr_task *scratch, const xr_plane_change *change);

/* page.c */

/* A file of the test's in the folder of failures: "TEST/ROLE-BUFFER.png", or "TEST/view-ROLE-BUFFER.png" for
 * one that is painted for the page. The roles are "golden", "actual" and "diff". */
const char *xr_failure_picture(xr_task *task, const char *test, bool painted, const char *role,
                               const char *buffer);

/* The account of one failure, as JSON. */
xr_text xr_page_account(xr_task *task, const xr_test *test);

/* The page of these tests, from the accounts that they left in the folder of failures. */
xr_text xr_page_text(xr_task *task, const char *folder, xr_strings tests);

/* results.c */

/* Adds a line to the details. */
void xr_test_note(xr_test *test, const char *format, ...) XR_PRINTF(2, 3);

/* Empties the details and returns what they held, so that something else can come first. */
const char *xr_test_take_details(xr_task *task, xr_test *test);

/* The part of a report that can be given as soon as the test is done. */
const char *xr_test_announcement(xr_task *task, const xr_test *test, xrast_report_format format);
void xr_run_write_reports(xr_task *task, xrast_test_run *run);

#endif
