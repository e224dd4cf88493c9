/* Golden-image tests: what `xrast test` does. See docs/testing.md, and check.h for Check's assertions.
 *
 *     xrast_test_desc desc = xrast_test_desc_default();
 *     desc.golden = "golden";
 *     xrast_test_run *run = xrast_test_scenes("scenes", &desc, diagnostics);
 *     fputs(xrast_test_report(run, XRAST_REPORT_TEXT), stdout);
 *
 * The goldens of the test NAME are color.png, depth.png and stencil.png in the folder GOLDEN/NAME. */
#ifndef XRAST_GOLDEN_H
#define XRAST_GOLDEN_H

#include <xrast/image.h>
#include <xrast/observer.h>
#include <xrast/scene.h>

XRAST_BEGIN_DECLS

typedef struct xrast_test_limits {
    uint32_t tolerance;       /* Colour levels that a pixel may be off without counting as different. */
    uint32_t depth_tolerance; /* The same in depth steps. Stencil has none. */
    size_t max_pixels;        /* How many may differ in each buffer. */
} xrast_test_limits;

typedef enum xrast_report_format {
    XRAST_REPORT_TEXT, /* It leaves errors to the diagnostics. */
    XRAST_REPORT_TAP,
    XRAST_REPORT_JUNIT,
    XRAST_REPORT_JSON,
} xrast_report_format;

typedef struct xrast_test_progress {
    size_t done, total; /* tests */
    /* The next piece of the report, or "". The pieces add up to xrast_test_report. JUnit and JSON come whole,
     * at the end. The diagnostics of the tests so far are in the caller's list. */
    const char *text;
} xrast_test_progress;

typedef struct xrast_test_desc {
    const char *golden;   /* The folder of goldens. NULL checks only the scenes' expectations. */
    const char *failures; /* The folder for failures' pictures and page. NULL is GOLDEN-failures. */
    bool update;          /* Write the goldens that are missing or differ. */
    const xrast_test_limits *limits; /* NULL is exact, unless an xrast-golden.json gives limits. */

    /* For scenes. If there are filters, a scene's relative path must contain one or match it as a glob. */
    const char *const *filters;
    size_t filter_count;
    /* Its threads are not used, and without a cache the run makes its own. Its callback hears at the end of
     * every input, and of the goldens' files. */
    xrast_scene_desc scene;
    xrast_context_desc context; /* Its threads are shared out among the scenes. */
    const double *time;         /* NULL for each scene's own. */
    size_t last_draw;

    /* To split a suite: of the tests in the order of their names, take number `shard`, counting from 1, and
     * every `shard_count`th after it. A count of 0 takes them all. */
    uint32_t shard, shard_count;

    /* If not NULL, is called as tests end, and once more at the end: on any thread, but one call at a time.
     */
    void (*progress)(void *user, const xrast_test_progress *progress);
    xrast_report_format progress_format;
    void *user;
} xrast_test_desc;

/* No goldens, exact, every scene as it is, on every core. */
XRAST_API xrast_test_desc xrast_test_desc_default(void);

/* From best to worst. */
typedef enum xrast_test_status {
    XRAST_TEST_SKIPPED, /* No scene, or nothing to check. */
    XRAST_TEST_PASSED,
    XRAST_TEST_UPDATED,
    XRAST_TEST_FAILED,
    XRAST_TEST_ERROR, /* It could not be loaded, drawn or compared. The diagnostics say why. */
} xrast_test_status;

/* "skipped", "passed", "updated", "failed" or "error". */
XRAST_API const char *xrast_test_status_name(xrast_test_status status);

/* A buffer that is beyond a limit. */
typedef struct xrast_test_change {
    const char *buffer; /* "color", "color-half", "depth" or "stencil" */
    xrast_difference difference;
} xrast_test_change;

/* A draw that reached changed pixels. Each counts once, by the fragment that got furthest. */
typedef struct xrast_test_suspect {
    size_t draw, pass;
    const char *object;
    size_t pixels[XRAST_OUTCOME_CULLED + 1]; /* by xrast_outcome */
} xrast_test_suspect;

/* A difference between the frame and the golden's record of its own, which bears on the changed pixels; or a
 * finding of `check` that is new there. */
typedef struct xrast_test_cause {
    const char *message; /* such as `"wall" pass 0: ZWrite was Off and is On (mask.shader:12)` */
    const char *object;  /* NULL for a change to a camera or to the scene */
    size_t draw;         /* In this frame; 0 if it has none. */
    const char
        *what; /* such as "ZWrite", "_Color", "position", "the program", "order", "draw" or "finding" */
    const char *was, *is;
    const char *origin; /* Where it is set now, or NULL. */
} xrast_test_cause;

typedef struct xrast_test_result {
    const char *name;
    const char *scene; /* Its path; NULL for a target. */
    xrast_test_status status;
    const char *details; /* For people: whole lines, or "". */
    const xrast_test_change *changes;
    size_t change_count;
    const xrast_test_suspect *suspects; /* in drawing order */
    size_t suspect_count;
    const xrast_test_cause *causes; /* The likeliest first. There are none if the golden has no record. */
    size_t cause_count;
    const char *accept; /* For a test that failed, how to accept the change; otherwise NULL. */
} xrast_test_result;

typedef struct xrast_test_run xrast_test_run;

/* Tests one scene, shader or mesh; or every scene under a folder, and the shaders and meshes there that have
 * a golden. Finding nothing to test is an error; a test that fails is not. */
XRAST_API xrast_test_run *xrast_test_scenes(const char *path, const xrast_test_desc *desc,
                                            xrast_diagnostics *diagnostics);

/* Tests a target against the goldens of that name. One that waits for xrast_finish is an error of the test.
 */
XRAST_API xrast_test_run *xrast_test_target(const xrast_target *target, const char *name,
                                            const xrast_test_desc *desc, xrast_diagnostics *diagnostics);
XRAST_API void xrast_test_run_destroy(xrast_test_run *run);

/* The worst of its results. To this call and those below, a NULL run is an error that has no results. */
XRAST_API xrast_test_status xrast_test_run_status(const xrast_test_run *run);

/* In the order of their names. NULL past the last. */
XRAST_API const xrast_test_result *xrast_test_run_result(const xrast_test_run *run, size_t index);

/* The folders of goldens whose input the search did not find. NULL past the last. */
XRAST_API const char *xrast_test_run_orphan(const xrast_test_run *run, size_t index);

/* The path of the HTML page that shows the changes, or NULL if none was written. */
XRAST_API const char *xrast_test_run_page(const xrast_test_run *run);

/* Lives as long as the run. NULL for a format out of range. */
XRAST_API const char *xrast_test_report(const xrast_test_run *run, xrast_report_format format);

XRAST_END_DECLS

#endif
