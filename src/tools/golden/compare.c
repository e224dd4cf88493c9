/* Compares a frame with its golden, within the limits in force. */
#include <string.h>
#include <xrast/preview.h>

#include "base/pool.h"
#include "tools/golden/run.h"

typedef enum verdict { VERDICT_PASSES, VERDICT_DIFFERS, VERDICT_OTHER_SIZE, VERDICT_OTHER_DEPTH } verdict;

/* The planes are compared side by side, each by a job that leaves its findings here. */
typedef struct plane_job {
    const xr_test *test;
    xr_plane_change change; /* Its pixels are gone once the job is done, but not its mask. */
    verdict verdict;

    /* If it differs. */
    xr_limit limit;       /* The first that it is beyond. */
    const char *was, *is; /* at the first pixel that differs */
    xr_comparison_views views;
} plane_job;

static bool has_picture(xr_task *task, const xr_test *test, xr_plane plane)
{
    return xr_file_exists(xr_path_in(task, test->folder, xr_plane_files[plane]));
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
static void note_limits(xr_task *task, xr_test *test)
{
    xr_text text = {0};
    for (size_t i = 0; i < test->settings.limits.count; i++) {
        const xr_limit *limit = &test->settings.limits.items[i];
        if (!is_exact(limit) && xr_has_plane(test->target, limit->plane)) {
            xr_text_format(task, &text, "%s%s: tolerance %u, max pixels %zu", text.count ? "; " : "",
                           xr_plane_names[limit->plane], limit->tolerance, limit->max_pixels);
        }
    }
    if (text.count > 0) {
        xr_test_note(test, "limits from %s: %s", test->settings.limits_file, text.items);
    }
}

/* Comparing one plane. */

/* Compares the plane under this limit, which also draws its diff and its mask anew. */
static bool holds(plane_job *job, xr_limit limit)
{
    xr_plane_change *change = &job->change;
    xrast_comparison_desc comparison = xr_plane_comparison(&change->golden, &change->actual, change->plane);
    comparison.tolerance = limit.tolerance;
    comparison.picture = change->diff.pixels;
    comparison.mask = change->mask;
    job->limit = limit;
    change->difference = xrast_compare_pixels(&comparison);
    return change->difference.pixel_count <= limit.max_pixels;
}

/* Every limit for the plane must hold, and a plane that has none must be exact. It stops at the first that
 * fails, so the diff is that limit's. */
static bool is_within_limits(plane_job *job)
{
    const xr_golden_settings *settings = &job->test->settings;
    bool limited = false;
    for (size_t i = 0; i < settings->limits.count; i++) {
        const xr_limit limit = settings->limits.items[i];
        limited |= limit.plane == job->change.plane;
        if (limit.plane == job->change.plane && !holds(job, limit)) {
            return false;
        }
    }
    return limited || holds(job, (xr_limit){.plane = job->change.plane});
}

static void compare_pixels(xr_task *task, xr_task *scratch, plane_job *job)
{
    xr_plane_change *change = &job->change;
    /* Optimisers and editors drop an alpha channel that is all 255, and add one. The reader gives 255 for
     * none, so only the frame's picture decides whether alpha counts. */
    change->golden.has_alpha = change->actual.has_alpha;
    change->diff = (xr_image){change->format.width, change->format.height, .has_alpha = false};
    change->diff.pixels = xr_alloc_large(scratch, 4 * xr_picture_area(&change->diff));
    change->mask = xr_alloc_large(task, xr_picture_area(&change->diff));
    if (!is_within_limits(job)) {
        const int32_t x = change->difference.first_x, y = change->difference.first_y;
        job->verdict = VERDICT_DIFFERS;
        job->was = xr_plane_value(task, &change->golden, change->plane, x, y);
        job->is = xr_plane_value(task, &change->actual, change->plane, x, y);
        job->views = xr_failure_keep_pictures(task, job->test, change);
    }
}

static void compare_plane(xr_task *task, void *data)
{
    plane_job *job = data;
    xr_plane_change *change = &job->change;
    xr_task scratch = xr_task_scratch(task);
    *change =
        xr_read_plane(&scratch, job->test->target, change->plane, job->test->folder, job->test->checksums);
    if (!xr_is_same_size(change)) {
        job->verdict = VERDICT_OTHER_SIZE;
    } else if (change->plane == XR_PLANE_DEPTH &&
               xr_holds_float_depth(&change->golden) != xr_holds_float_depth(&change->actual)) {
        job->verdict = VERDICT_OTHER_DEPTH;
    } else if (!xr_is_unchanged(change)) {
        compare_pixels(task, &scratch, job);
    }
    xr_arena_destroy(scratch.arena);
}

/* Telling what was found. */

/* A view's legend is in the arena of the job that made it, so it is copied. */
static void keep_views(xr_test *test, xr_comparison_views views)
{
    for (size_t i = 0; i < views.count; i++) {
        xr_comparison_view view = views.items[i];
        XR_COPY_LIST(test->keeper, view.legend);
        XR_PUSH(test->keeper, test->views, view);
    }
}

static void note_change(xr_task *task, xr_test *test, const plane_job *job)
{
    const xrast_difference *difference = &job->change.difference;
    const xrast_rect box = difference->bounds;
    const char *buffer = xr_plane_names[job->change.plane];
    const char *allowed = is_exact(&job->limit) ? ""
                                                : xr_format(task, "; %zu may be off by over %u",
                                                            job->limit.max_pixels, job->limit.tolerance);
    test->changes[test->result.change_count++] = (xrast_test_change){buffer, *difference};
    test->result.changes = test->changes;
    xr_test_note(test, "%s: %zu of %zu pixels differ, by up to %u, within %dx%d from (%d, %d)%s", buffer,
                 difference->pixel_count, xr_picture_area(&job->change.diff), difference->largest, box.width,
                 box.height, box.x, box.y, allowed);
    xr_test_note(test, "  (%d, %d) was %s and is %s", difference->first_x, difference->first_y, job->was,
                 job->is);
    keep_views(test, job->views);
}

/* Returns the change's mask, with the pixels of an earlier one added. That may be NULL. */
static const uint8_t *join_masks(const xr_plane_change *change, const uint8_t *earlier)
{
    uint8_t *mask = change->mask;
    for (size_t i = 0, area = earlier ? xr_picture_area(&change->diff) : 0; i < area; i++) {
        mask[i] |= earlier[i];
    }
    return mask;
}

/* Where pixels cannot be set against each other, the page shows the two colour pictures side by side. */
static void show_side_by_side(xr_task *task, xr_test *test)
{
    xr_task scratch = xr_task_scratch(task);
    xr_plane_change change = {XR_PLANE_COLOR, .format = xrast_target_describe(test->target)};
    if (has_picture(task, test, XR_PLANE_COLOR)) {
        change = xr_read_plane(&scratch, test->target, XR_PLANE_COLOR, test->folder, NULL);
    } else {
        change.actual = xr_plane_picture(&scratch, test->target, XR_PLANE_COLOR);
    }
    keep_views(test, xr_failure_keep_pictures(&scratch, test, &change));
    xr_arena_destroy(scratch.arena);
}

static void note_other_format(xr_task *task, xr_test *test, const char *golden)
{
    const xrast_target_desc format = xrast_target_describe(test->target);
    const char *scene = test->result.scene;
    test->differs = true;
    xr_test_note(test, "the golden is of another format: it has %s, and the frame has %s", golden,
                 xr_format_text(task, &format));
    /* xrast 0.1 drew lone shaders under opengl, so its goldens of them end up here. */
    if (scene && xrast_has_preview(scene) && format.reversed_z && !strstr(golden, "reversed") &&
        !strstr(golden, "float depth")) {
        xr_test_note(test, "  a lone shader is drawn under direct3d, unless you give --graphics-api opengl");
    }
}

/* The whole golden. */

/* 0 if the golden does not say. */
static long stored_version(xr_task *task, const char *folder)
{
    const char *line = xr_stored_line(task, folder, XR_VERSION_FILE);
    return line ? strtol(line, NULL, 10) : 0;
}

/* Arithmetic version 1 had one format. Of other goldens that do not state theirs, only the pictures can tell.
 */
static bool is_same_format(xr_task *task, xr_test *test)
{
    const xrast_target_desc format = xrast_target_describe(test->target), first = xrast_target_desc_default();
    const char *stated = xr_stored_line(task, test->folder, XR_FORMAT_FILE);
    const bool has_halves = has_picture(task, test, XR_PLANE_HALF);
    stated = stated && *stated                         ? stated
             : stored_version(task, test->folder) == 1 ? xr_format_text(task, &first)
                                                       : NULL;
    if (stated ? strcmp(stated, xr_format_text(task, &format)) == 0
               : !has_halves || xr_has_plane(test->target, XR_PLANE_HALF)) {
        return true;
    }
    note_other_format(task, test, stated ? stated : "half-float colour");
    return false;
}

/* Returns false if some plane could not be compared. After a picture of another size or format, the other
 * planes would say nothing new. */
static bool compare_planes(xr_task *task, xr_test *test, const uint8_t **changed)
{
    plane_job planes[XR_PLANE_COUNT];
    xr_jobs jobs = {0};
    xr_text missing = {0};
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        planes[plane] = (plane_job){test, .change = {.plane = plane}};
        if (xr_has_plane(test->target, plane) && has_picture(task, test, plane)) {
            xr_jobs_add(task, &jobs, compare_plane, &planes[plane]);
        } else if (xr_has_plane(test->target, plane) &&
                   (plane == XR_PLANE_COLOR || !test->settings.drawn_by)) {
            xr_text_format(task, &missing, "%s %s", missing.count ? "," : "", xr_plane_files[plane]);
        }
    }
    xr_jobs_run(task, &jobs, test->threads);
    for (const plane_job *job = planes; job < planes + XR_PLANE_COUNT; job++) {
        const xr_image *golden = &job->change.golden, *actual = &job->change.actual;
        test->differs |= job->verdict != VERDICT_PASSES;
        switch (job->verdict) {
        case VERDICT_PASSES: break;
        case VERDICT_DIFFERS:
            note_change(task, test, job);
            *changed = join_masks(&job->change, *changed);
            break;
        case VERDICT_OTHER_DEPTH:
            note_other_format(task, test, actual->has_alpha ? "depth in whole steps" : "float depth");
            return false;
        case VERDICT_OTHER_SIZE:
            xr_test_note(test, "%s: the golden's size is %dx%d, and the frame's is %dx%d",
                         xr_plane_names[job->change.plane], golden->width, golden->height, actual->width,
                         actual->height);
            return false;
        }
    }
    if (missing.count > 0) {
        xr_test_note(test, "missing golden: %s has no%s", test->folder, missing.items);
    }
    return missing.count == 0;
}

const uint8_t *xr_test_compare(xr_task *task, xr_test *test)
{
    const uint8_t *changed = NULL;
    choose_limits(task, &test->settings, test->run->desc.limits);
    const bool compared = is_same_format(task, test) && compare_planes(task, test, &changed);
    if (!compared || test->differs) {
        test->result.status = XRAST_TEST_FAILED;
    }
    if (!compared && test->views.count == 0) {
        show_side_by_side(task, test);
    }
    note_limits(task, test);
    if (test->settings.drawn_by && test->result.status == XRAST_TEST_FAILED) {
        xr_test_note(test, "these goldens were drawn by %s, and are never updated", test->settings.drawn_by);
    }
    return changed;
}

void xr_test_note_version(xr_task *task, xr_test *test)
{
    const long version = stored_version(task, test->folder);
    if (version == 0 || version == XRAST_ARITHMETIC_VERSION) {
        return;
    }
    const char *text =
        xr_format(task,
                  "the golden is of arithmetic version %ld and this xrast has version %d, so a likely cause "
                  "is a change in xrast, not in your files; its changelog says what to do",
                  version, XRAST_ARITHMETIC_VERSION);
    /* If pixels changed and the record shows no cause, this is the best guess, and goes first. */
    const bool leads = test->result.change_count > 0 && test->result.cause_count == 0;
    const char *earlier = leads ? xr_test_take_details(task, test) : "";
    xr_test_note(test, "%s", text);
    xr_text_add(test->keeper, &test->details, earlier);
    /* The text report leaves out the details of an error, so there this must be a diagnostic. */
    if (test->result.status == XRAST_TEST_ERROR) {
        xr_report(test->diagnostics, XRAST_SEVERITY_NOTE, XR_NOWHERE, "other-version", "%s: %s",
                  test->result.name, text);
    }
}
