/* Compares a frame with its golden, within the limits in force. */
#include <stdlib.h>
#include <string.h>
#include <xrast/preview.h>

#include "base/jobs.h"
#include "tools/golden/run.h"

typedef struct match {
    xr_test *test;
    const xrast_target *target;
    const char *folder, *checksums; /* The second is NULL if the golden has none. */
    xr_golden_settings settings;
    uint8_t *changed; /* Not 0 for each pixel that did; NULL until one has. */
} match;

typedef enum verdict { VERDICT_PASSES, VERDICT_DIFFERS, VERDICT_OTHER_SIZE, VERDICT_OTHER_DEPTH } verdict;

/* The planes are compared side by side, each by a job that leaves its findings here. */
typedef struct plane_job {
    const match *whole;
    xr_plane plane;
    verdict verdict;
    xr_plane_change change; /* Its pixels are gone once the job is done. */

    /* If it differs. */
    xr_limit limit; /* The first that it is beyond. */
    xrast_difference difference;
    const char *was, *is; /* at the first pixel that differs */
    uint8_t *mask;
    xr_comparison_views views;
} plane_job;

static bool has_picture(xr_task *task, const match *state, xr_plane plane)
{
    return xr_file_exists(xr_path_in(task, state->folder, xr_plane_files[plane]));
}

/* Limits. */

static bool is_exact(const xr_limit *limit)
{
    return limit->tolerance == 0 && limit->max_pixels == 0;
}

/* Limits that the caller gives replace those of the settings. */
static void choose_limits(xr_task *task, xr_golden_settings *settings, const xrast_test_limits *given)
{
    if (given) {
        const uint32_t tolerances[XR_PLANE_COUNT] = {[XR_PLANE_COLOR] = given->tolerance,
                                                     [XR_PLANE_HALF] = given->tolerance,
                                                     [XR_PLANE_DEPTH] = given->depth_tolerance};
        *settings = (xr_golden_settings){.drawn_by = settings->drawn_by, .limits_file = "the options"};
        for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
            XR_PUSH(task, settings->limits, (xr_limit){plane, tolerances[plane], given->max_pixels});
        }
    }
}

/* A test that passes within limits proves less than an exact one, so they are always shown. */
static void note_limits(xr_task *task, const match *state)
{
    xr_text text = {0};
    for (size_t i = 0; i < state->settings.limits.count; i++) {
        const xr_limit *limit = &state->settings.limits.items[i];
        if (!is_exact(limit) && xr_has_plane(state->target, limit->plane)) {
            xr_text_format(task, &text, "%s%s: tolerance %u, max pixels %zu", text.count ? "; " : "",
                           xr_plane_names[limit->plane], limit->tolerance, limit->max_pixels);
        }
    }
    if (text.count > 0) {
        xr_test_note(state->test, XRAST_TEST_PASSED, "limits from %s: %s", state->settings.limits_file,
                     text.items);
    }
}

/* Comparing one plane. */

static bool holds(plane_job *job, xr_limit limit)
{
    xrast_comparison_desc comparison =
        xr_plane_comparison(&job->change.golden, &job->change.actual, job->plane);
    comparison.tolerance = limit.tolerance;
    comparison.picture = job->change.diff.pixels;
    comparison.mask = job->mask;
    job->limit = limit;
    job->difference = xrast_compare_pixels(&comparison);
    return job->difference.pixel_count <= limit.max_pixels;
}

static bool is_within_limits(plane_job *job)
{
    const xr_golden_settings *settings = &job->whole->settings;
    bool limited = false;
    for (size_t i = 0; i < settings->limits.count; i++) {
        limited |= settings->limits.items[i].plane == job->plane;
        if (settings->limits.items[i].plane == job->plane && !holds(job, settings->limits.items[i])) {
            return false;
        }
    }
    return limited || holds(job, (xr_limit){.plane = job->plane});
}

static void compare_pixels(xr_task *task, xr_task *scratch, plane_job *job)
{
    xr_plane_change *change = &job->change;
    change->diff = (xr_image){change->format.width, change->format.height, .has_alpha = false};
    change->diff.pixels = xr_alloc_large(scratch, 4 * xr_picture_area(&change->diff));
    change->mask = job->mask = xr_alloc_large(task, xr_picture_area(&change->diff));
    if (!is_within_limits(job)) {
        const int32_t x = job->difference.first_x, y = job->difference.first_y;
        job->verdict = VERDICT_DIFFERS;
        job->was = xr_plane_value(task, &change->golden, job->plane, x, y);
        job->is = xr_plane_value(task, &change->actual, job->plane, x, y);
        change->bounds = job->difference.bounds;
        job->views = xr_failure_keep_pictures(task, job->whole->test, change);
    }
}

static void compare_plane(xr_task *task, void *data)
{
    plane_job *job = data;
    xr_task scratch = xr_task_scratch(task);
    job->change =
        xr_read_plane(&scratch, job->whole->target, job->plane, job->whole->folder, job->whole->checksums);
    if (!xr_is_same_size(&job->change)) {
        job->verdict = VERDICT_OTHER_SIZE;
    } else if (job->change.other_depth) {
        job->verdict = VERDICT_OTHER_DEPTH;
    } else if (!xr_is_unchanged(&job->change)) {
        compare_pixels(task, &scratch, job);
    }
    xr_arena_destroy(scratch.arena);
}

/* Telling what was found. */

static void keep_views(xr_test *test, const xr_comparison_views *views)
{
    for (size_t i = 0; i < views->count; i++) {
        xr_comparison_view view = views->items[i];
        view.legend.items = view.legend.count ? xr_copy(test->keeper, view.legend.items,
                                                        view.legend.count * sizeof *view.legend.items)
                                              : NULL;
        XR_PUSH(test->keeper, test->views, view);
    }
}

static void note_change(xr_task *task, match *state, const plane_job *job)
{
    xr_test *test = state->test;
    const xrast_difference *difference = &job->difference;
    const xrast_rect box = difference->bounds;
    const size_t area = xr_picture_area(&job->change.diff);
    XR_PUSH(test->keeper, test->changes, (xrast_test_change){xr_plane_names[job->plane], *difference});
    xr_test_note(test, XRAST_TEST_FAILED,
                 "%s: %zu of %zu pixels differ, by up to %u, within %dx%d from (%d, %d)%s",
                 xr_plane_names[job->plane], difference->pixel_count, area, difference->largest, box.width,
                 box.height, box.x, box.y,
                 is_exact(&job->limit) ? ""
                                       : xr_format(task, "; %zu may be off by over %u", job->limit.max_pixels,
                                                   job->limit.tolerance));
    xr_test_note(test, XRAST_TEST_FAILED, "  (%d, %d) was %s and is %s", difference->first_x,
                 difference->first_y, job->was, job->is);
    keep_views(test, &job->views);
    uint8_t *earlier = state->changed, *mask = job->mask;
    for (size_t i = 0; earlier && i < area; i++) {
        mask[i] |= earlier[i];
    }
    state->changed = mask;
}

/* Where pixels cannot be set against each other, the page shows the two colour pictures side by side. */
static void show_apart(xr_task *task, const match *state)
{
    xr_task scratch = xr_task_scratch(task);
    xr_plane_change change = {XR_PLANE_COLOR, .format = xrast_target_describe(state->target)};
    if (has_picture(task, state, XR_PLANE_COLOR)) {
        change = xr_read_plane(&scratch, state->target, XR_PLANE_COLOR, state->folder, NULL);
    } else {
        change.actual = xr_plane_picture(&scratch, state->target, XR_PLANE_COLOR);
    }
    const xr_comparison_views views = xr_failure_keep_pictures(&scratch, state->test, &change);
    keep_views(state->test, &views);
    xr_arena_destroy(scratch.arena);
}

static void note_other_format(xr_task *task, const match *state, const char *golden)
{
    const xrast_target_desc format = xrast_target_describe(state->target);
    const char *scene = state->test->result.scene;
    state->test->differs = true;
    xr_test_note(state->test, XRAST_TEST_FAILED,
                 "the golden is of another format: it has %s, and the frame has %s", golden,
                 xr_format_text(task, &format));
    if (scene && xrast_has_preview(scene) && format.reversed_z && !strstr(golden, "reversed") &&
        !strstr(golden, "float depth")) {
        xr_test_note(state->test, XRAST_TEST_FAILED,
                     "  a lone shader is drawn under direct3d, unless you give --graphics-api opengl");
    }
}

/* Returns false if the golden's picture has another size or format, so that the other planes say nothing new.
 */
static bool note_verdict(xr_task *task, match *state, const plane_job *job)
{
    const xr_image *golden = &job->change.golden, *actual = &job->change.actual;
    state->test->differs |= job->verdict != VERDICT_PASSES;
    switch (job->verdict) {
    case VERDICT_PASSES: return true;
    case VERDICT_DIFFERS: note_change(task, state, job); return true;
    case VERDICT_OTHER_DEPTH:
        note_other_format(task, state, actual->has_alpha ? "depth in whole steps" : "float depth");
        break;
    case VERDICT_OTHER_SIZE:
        xr_test_note(state->test, XRAST_TEST_FAILED,
                     "%s: the golden's size is %dx%d, and the frame's is %dx%d", xr_plane_names[job->plane],
                     golden->width, golden->height, actual->width, actual->height);
        break;
    }
    return false;
}

/* The whole golden. */

static long stored_version(xr_task *task, const char *folder)
{
    const char *line = xr_stored_line(task, folder, XR_VERSION_FILE);
    return line ? strtol(line, NULL, 10) : 0;
}

/* Arithmetic version 1 had one format. Of other goldens that do not state theirs, only the pictures can tell.
 */
static bool is_same_format(xr_task *task, const match *state)
{
    const xrast_target_desc format = xrast_target_describe(state->target),
                            first = xrast_target_desc_default();
    const char *stated = xr_stored_line(task, state->folder, XR_FORMAT_FILE);
    const bool has_halves = has_picture(task, state, XR_PLANE_HALF);
    stated = stated && *stated                          ? stated
             : stored_version(task, state->folder) == 1 ? xr_format_text(task, &first)
                                                        : NULL;
    if (stated ? strcmp(stated, xr_format_text(task, &format)) == 0
               : !has_halves || xr_has_plane(state->target, XR_PLANE_HALF)) {
        return true;
    }
    note_other_format(task, state, stated ? stated : "half-float colour");
    return false;
}

/* Returns false if some plane could not be compared. */
static bool compare_planes(xr_task *task, match *state)
{
    plane_job planes[XR_PLANE_COUNT];
    xr_jobs jobs = {0};
    xr_text missing = {0};
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        planes[plane] = (plane_job){.whole = state, .plane = plane};
        if (xr_has_plane(state->target, plane) && has_picture(task, state, plane)) {
            xr_jobs_add(task, &jobs, compare_plane, &planes[plane]);
        } else if (xr_has_plane(state->target, plane) &&
                   (plane == XR_PLANE_COLOR || !state->settings.drawn_by)) {
            xr_text_format(task, &missing, "%s %s", missing.count ? "," : "", xr_plane_files[plane]);
        }
    }
    xr_jobs_run(task, &jobs, state->test->threads);
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (!note_verdict(task, state, &planes[plane])) {
            return false;
        }
    }
    if (missing.count > 0) {
        xr_test_note(state->test, XRAST_TEST_FAILED, "missing golden: %s has no%s", state->folder,
                     missing.items);
    }
    return missing.count == 0;
}

const uint8_t *xr_test_compare(xr_task *task, xr_test *test, const xrast_target *target,
                               const xr_golden_settings *settings)
{
    match state = {test, target, xr_test_folder(task, test), .settings = *settings};
    state.checksums = xr_stored_text(task, state.folder, XR_CHECKSUM_FILE);
    choose_limits(task, &state.settings, test->run->desc.limits);
    if (!(is_same_format(task, &state) && compare_planes(task, &state)) && test->views.count == 0) {
        show_apart(task, &state);
    }
    note_limits(task, &state);
    if (settings->drawn_by && test->result.status == XRAST_TEST_FAILED) {
        xr_test_note(test, XRAST_TEST_FAILED, "these goldens were drawn by %s, and are never updated",
                     settings->drawn_by);
    }
    return state.changed;
}

void xr_test_note_version(xr_task *task, xr_test *test)
{
    const long version = stored_version(task, xr_test_folder(task, test));
    if (version == 0 || version == XRAST_ARITHMETIC_VERSION) {
        return;
    }
    const char *text =
        xr_format(task,
                  "the golden is of arithmetic version %ld and this xrast has version %d, so a likely cause "
                  "is a change in xrast, not in your files; its changelog says what to do",
                  version, XRAST_ARITHMETIC_VERSION);
    const bool leads = test->changes.count > 0 && test->causes.count == 0;
    const char *earlier = leads ? xr_test_take_details(task, test) : "";
    xr_test_note(test, XRAST_TEST_FAILED, "%s", text);
    xr_text_add(test->keeper, &test->details, earlier);
    if (test->result.status == XRAST_TEST_ERROR) {
        xr_report(test->diagnostics, XRAST_SEVERITY_NOTE, XR_NOWHERE, "other-version", "%s: %s",
                  test->result.name, text);
    }
}
