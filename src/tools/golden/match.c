/* Compares a frame with its goldens, or makes them its goldens. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/jobs.h"
#include "base/path.h"
#include "base/source.h"
#include "tools/golden/run.h"
#include "tools/output/guard.h"

#define VERSION_FILE "arithmetic-version.txt"

enum { MAX_VERSION_SIZE = 1024 };

static const char *const roles[] = {"golden", "actual", "diff"};

typedef struct match {
    xr_test *test;
    const xrast_test_desc *desc;
    const xrast_target *target;
    const xr_golden_settings *settings;
    const char *folder;
    uint8_t *mask;
    xrast_rect bounds;
    bool differs;

    /* The plane in hand. */
    xr_plane plane;
    const char *path;
    xr_image golden, actual, diff;
} match;

static void take_plane(xr_task *task, match *state, xr_plane plane)
{
    state->plane = plane;
    state->path = xr_format(task, "%s/%s.png", state->folder, xr_plane_names[plane]);
    state->actual = xr_plane_picture(task, state->target, plane);
    state->golden = state->diff = (xr_image){0};
}

static void read_golden(xr_task *task, void *data)
{
    match *state = data;
    state->golden = xr_image_read(task, state->path, XR_NOWHERE, NULL);
}

static bool is_same_size(const match *state)
{
    return state->golden.width == state->actual.width && state->golden.height == state->actual.height;
}

static void make_folder(xr_task *task, const char *path)
{
    if (!xrast_folder_create(path, task->diagnostics)) {
        xr_abandon(task);
    }
}

static void write_plane(xr_task *task, const char *path, const xr_image *picture, xr_plane plane,
                        uint32_t threads)
{
    const xr_file_bytes file = xr_plane_encode(task, picture, plane, threads);
    xr_write_named(task, path, file.bytes, file.size);
}

/* 0 if none is recorded. */
static long recorded_version(xr_task *task, const match *state)
{
    const char *path = xr_path_in(task, state->folder, VERSION_FILE);
    return access(path, F_OK) == 0
               ? strtol(xr_source_read_text(task, path, MAX_VERSION_SIZE, XR_NOWHERE)->text, NULL, 10)
               : 0;
}

/* Updating. A file whose pixels are right is left alone, so that version control sees only real changes. */

static bool is_current(xr_task *task, match *state)
{
    return xr_task_run(task->arena, NULL, read_golden, state) && is_same_size(state) &&
           memcmp(state->golden.pixels, state->actual.pixels, 4 * xr_picture_area(&state->actual)) == 0;
}

static void update(xr_task *task, match *state)
{
    xr_text written = {0};
    make_folder(task, state->folder);
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        xr_task scratch = xr_task_scratch(task);
        take_plane(&scratch, state, plane);
        if (!is_current(&scratch, state)) {
            write_plane(&scratch, state->path, &state->actual, plane, state->test->run->threads);
            xr_text_format(task, &written, " %s", xr_path_name(state->path));
        }
        xr_arena_destroy(scratch.arena);
    }
    if (recorded_version(task, state) != XRAST_ARITHMETIC_VERSION) {
        const char *text = xr_format(task, "%d\n", XRAST_ARITHMETIC_VERSION);
        if (!xrast_file_write(xr_path_in(task, state->folder, VERSION_FILE), text, strlen(text),
                              task->diagnostics)) {
            xr_abandon(task);
        }
        xr_text_add(task, &written, " " VERSION_FILE);
    }
    if (written.count > 0) {
        xr_test_note(state->test, XRAST_TEST_UPDATED,
                     xr_format(task, "wrote in %s:%s", state->folder, written.items));
    }
}

/* The pictures of a failure. */

const char *xr_failure_picture(xr_task *task, const xr_test *test, const char *role, xr_plane plane)
{
    return xr_format(task, "%s/%s-%s.png", test->result.name, role, xr_plane_names[plane]);
}

void xr_test_forget_failure(xr_task *task, const xr_test *test)
{
    const char *failures = test->run->desc.failures;
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        for (size_t role = 0; role < XR_COUNT(roles); role++) {
            unlink(xr_path_in(task, failures, xr_failure_picture(task, test, roles[role], plane)));
        }
    }
    const char *name = test->result.name;
    while (*xr_path_name(name) != '.' && *xr_path_name(name) &&
           rmdir(xr_path_in(task, failures, name)) == 0) {
        name = xr_path_folder(task, name);
    }
}

bool xr_try_to_show(xr_task *task, void (*body)(xr_task *task, void *data), void *data)
{
    xrast_diagnostics *errors = xr_make_diagnostics(task);
    const bool shown = xr_task_run(task->arena, errors, body, data);
    for (size_t i = 0; i < xrast_diagnostics_count(errors); i++) {
        xrast_diagnostic entry = *xrast_diagnostics_get(errors, i);
        entry.severity = XRAST_SEVERITY_WARNING;
        xrast_diagnostics_add(task->diagnostics, &entry);
    }
    return shown;
}

static void write_pictures(xr_task *task, void *data)
{
    const match *state = data;
    const xr_test *test = state->test;
    const xr_image *pictures[XR_COUNT(roles)] = {&state->golden, &state->actual, &state->diff};
    make_folder(task, xr_path_in(task, state->desc->failures, test->result.name));
    for (size_t role = 0; role < XR_COUNT(roles); role++) {
        if (pictures[role]->pixels) {
            const char *name = xr_failure_picture(task, test, roles[role], state->plane);
            write_plane(task, xr_path_in(task, state->desc->failures, name), pictures[role],
                        pictures[role] == &state->diff ? XR_PLANE_COLOR : state->plane, test->run->threads);
        }
    }
}

/* Comparing. */

static xrast_rect around(xrast_rect a, xrast_rect b)
{
    if (a.width == 0) {
        return b;
    }
    const int32_t left = a.x < b.x ? a.x : b.x;
    const int32_t top = a.y < b.y ? a.y : b.y;
    const int32_t right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    const int32_t bottom = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    return (xrast_rect){left, top, right - left, bottom - top};
}

static void mark_changes(xr_task *task, match *state, xrast_comparison_desc comparison)
{
    const size_t area = xr_picture_area(&state->actual);
    state->diff = (xr_image){state->actual.width, state->actual.height, .pixels = xr_alloc(task, area, 4)};
    comparison.picture = state->diff.pixels;
    comparison.mask = xr_alloc(task, area, 1);
    state->bounds = around(state->bounds, xrast_compare_pixels(&comparison).bounds);
    for (size_t i = 0; i < area; i++) {
        state->mask[i] |= comparison.mask[i];
    }
}

static void note_change(xr_task *task, const match *state, const xr_limit *limit, xrast_difference difference)
{
    xr_test *test = state->test;
    const char *name = xr_plane_names[state->plane];
    const xrast_rect box = difference.bounds;
    const int32_t x = difference.first_x;
    const int32_t y = difference.first_y;
    XR_PUSH(test->keeper, test->changes, (xrast_test_change){name, difference});
    xr_test_note(
        test, XRAST_TEST_FAILED,
        xr_format(task, "%s: %zu of %zu pixels differ, by up to %u, within %dx%d from (%d, %d)%s", name,
                  difference.pixel_count, xr_picture_area(&state->actual), difference.largest, box.width,
                  box.height, box.x, box.y,
                  limit->tolerance || limit->max_pixels
                      ? xr_format(task, "; %zu may be off by over %u", limit->max_pixels, limit->tolerance)
                      : ""));
    xr_test_note(test, XRAST_TEST_FAILED,
                 xr_format(task, "  (%d, %d) was %s and is %s", x, y,
                           xr_plane_value(task, &state->golden, state->plane, x, y),
                           xr_plane_value(task, &state->actual, state->plane, x, y)));
}

static bool holds(xr_task *task, match *state, const xr_limit *limit)
{
    xrast_comparison_desc comparison = xr_plane_comparison(&state->golden, &state->actual, state->plane);
    comparison.tolerance = limit->tolerance;
    const xrast_difference difference = xrast_compare_pixels(&comparison);
    if (difference.pixel_count > limit->max_pixels) {
        note_change(task, state, limit, difference);
        mark_changes(task, state, comparison);
    }
    return difference.pixel_count <= limit->max_pixels;
}

static bool is_within_limits(xr_task *task, match *state)
{
    const xrast_test_limits *given = state->desc->limits;
    if (given) {
        const uint32_t tolerances[XR_PLANE_COUNT] = {given->tolerance, given->depth_tolerance, 0};
        return holds(task, state, &(xr_limit){state->plane, tolerances[state->plane], given->max_pixels});
    }
    for (size_t i = 0; i < state->settings->limits.count; i++) {
        const xr_limit *limit = &state->settings->limits.items[i];
        if (limit->plane == state->plane && !holds(task, state, limit)) {
            return false;
        }
    }
    return true;
}

static void compare_plane(xr_task *task, match *state)
{
    read_golden(task, state);
    if (is_same_size(state) && is_within_limits(task, state)) {
        return;
    }
    if (!is_same_size(state)) {
        xr_test_note(state->test, XRAST_TEST_FAILED,
                     xr_format(task, "%s: the golden's size is %dx%d, and the frame's is %dx%d",
                               xr_plane_names[state->plane], state->golden.width, state->golden.height,
                               state->actual.width, state->actual.height));
    }
    state->differs = true;
    state->test->shown[state->plane] = xr_try_to_show(task, write_pictures, state) && state->diff.pixels;
}

static void note_missing(xr_task *task, const match *state, const char *names)
{
    xr_test *test = state->test;
    xr_test_note(test, XRAST_TEST_FAILED,
                 xr_format(task, "missing golden: %s has no%s", state->folder, names));
    if (state->settings->drawn_by) {
        xr_test_note(test, XRAST_TEST_FAILED,
                     xr_format(task, "  these goldens must be drawn by %s", state->settings->drawn_by));
    } else if (test->result.scene) {
        xr_test_note(test, XRAST_TEST_FAILED,
                     "  to make it, run the same command with --update, then look at the picture");
    }
}

static void note_origin(xr_task *task, const match *state)
{
    const long version = state->settings->drawn_by ? 0 : recorded_version(task, state);
    if (state->settings->drawn_by) {
        xr_test_note(state->test, XRAST_TEST_FAILED,
                     xr_format(task, "these goldens were drawn by %s, and are never updated",
                               state->settings->drawn_by));
    } else if (version != 0 && version != XRAST_ARITHMETIC_VERSION) {
        xr_test_note(state->test, XRAST_TEST_FAILED,
                     xr_format(task,
                               "these goldens are of arithmetic version %ld and this xrast has version %d, "
                               "so the cause may be a changed rule and not your files",
                               version, XRAST_ARITHMETIC_VERSION));
    }
}

static void compare(xr_task *task, match *state)
{
    xr_text missing = {0};
    state->mask =
        xr_alloc(task, (size_t)xrast_target_width(state->target), (size_t)xrast_target_height(state->target));
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        xr_task scratch = xr_task_scratch(task);
        take_plane(&scratch, state, plane);
        if (access(state->path, F_OK) == 0) {
            compare_plane(&scratch, state);
        } else if (plane == XR_PLANE_COLOR || !state->settings->drawn_by) {
            xr_text_format(task, &missing, "%s %s", missing.count ? "," : "", xr_path_name(state->path));
        }
        xr_arena_destroy(scratch.arena);
    }
    if (missing.count > 0) {
        note_missing(task, state, missing.items);
    }
    if (state->differs) {
        note_origin(task, state);
    }
}

xr_changed xr_test_goldens(xr_task *task, xr_test *test, const xrast_target *target,
                           const xr_golden_settings *settings)
{
    const xrast_test_desc *desc = &test->run->desc;
    match state = {test, desc, target, settings, .folder = xr_path_in(task, desc->golden, test->result.name)};
    if (!desc->update || settings->drawn_by) {
        compare(task, &state);
    } else if (test->result.status == XRAST_TEST_FAILED) {
        xr_test_note(test, XRAST_TEST_FAILED, "the goldens were not updated, since an expectation failed");
    } else {
        update(task, &state);
    }
    return (xr_changed){state.bounds.width ? state.mask : NULL, state.bounds};
}
