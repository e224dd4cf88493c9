/* Compares a frame with its golden, or makes it the golden. */
#include <stdlib.h>
#include <string.h>
#include <xrast/preview.h>

#include "base/file.h"
#include "base/path.h"
#include "tools/golden/run.h"

typedef struct match {
    xr_test *test;
    const xrast_target *target;
    const char *folder;
    xr_golden_settings settings;
    uint8_t *changed;    /* Not 0 for each pixel that did. */
    xr_plane_change now; /* The plane in hand. */
    bool other_depth;    /* It is depth, and one of its pictures holds floats and the other does not. */
} match;

static const char *picture_path(xr_task *task, const match *state, xr_plane plane)
{
    return xr_path_in(task, state->folder, xr_plane_files[plane]);
}

/* Optimisers and editors drop an alpha channel that is all 255, and add one. The reader gives 255 for none,
 * so only the frame's picture decides whether alpha counts. */
static void read_plane(xr_task *task, void *data)
{
    match *state = data;
    xr_plane_change *now = &state->now;
    now->golden = xr_image_read(task, picture_path(task, state, now->plane), XR_NOWHERE, NULL);
    now->actual = xr_plane_picture(task, state->target, now->plane);
    state->other_depth = now->plane == XR_PLANE_DEPTH &&
                         xr_holds_float_depth(&now->golden) != xr_holds_float_depth(&now->actual);
    now->golden.has_alpha = now->actual.has_alpha;
}

static bool is_same_size(const xr_plane_change *change)
{
    return change->golden.width == change->actual.width && change->golden.height == change->actual.height;
}

/* Updating. A file that is right is left alone, so that version control sees only real changes. */

typedef struct new_file {
    const char *name;
    const char *text; /* NULL for the picture of the plane */
    xr_plane plane;
} new_file;

typedef XR_LIST(new_file) new_files;

static bool is_current(xr_task *task, match *state, xr_plane plane)
{
    xr_arena *scratch = xr_task_scratch(task).arena;
    const xr_plane_change *now = &state->now;
    state->now = (xr_plane_change){plane, .format = xrast_target_describe(state->target)};
    const bool current =
        xr_task_run(scratch, NULL, read_plane, state) && is_same_size(now) &&
        memcmp(now->golden.pixels, now->actual.pixels, 4 * xr_picture_area(&now->actual)) == 0;
    xr_arena_destroy(scratch);
    return current;
}

static void want_text(xr_task *task, const match *state, new_files *files, const char *name, const char *text)
{
    const char *stored = xr_stored_text(task, state->folder, name);
    if (!stored || strcmp(stored, text) != 0) {
        XR_PUSH(task, *files, (new_file){.name = name, .text = text});
    }
}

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
static void refuse_others_pictures(xr_task *task, const match *state)
{
    const char *color = picture_path(task, state, XR_PLANE_COLOR);
    if (xr_file_exists(color) && !xr_file_exists(xr_path_in(task, state->folder, XR_VERSION_FILE)) &&
        (!xr_file_exists(picture_path(task, state, XR_PLANE_DEPTH)) ||
         is_in_foreign_set(task, state->folder))) {
        xr_fail(task, XR_NOWHERE, "file-exists",
                "xrast test did not draw '%s', and will not replace it; delete it first, or give another "
                "--golden folder",
                color);
    }
}

static void write_file(xr_task *task, const match *state, const new_file *file)
{
    const xr_test *test = state->test;
    xr_task scratch = xr_task_scratch(task);
    xr_file_bytes content = {file->text, file->text ? strlen(file->text) : 0};
    if (!file->text) {
        const xr_image picture = xr_plane_picture(&scratch, state->target, file->plane);
        content = xr_plane_encode(&scratch, &picture, file->plane, test->threads);
    }
    xr_write_under(task, test->run->desc.golden, xr_path_in(task, test->result.name, file->name),
                   content.bytes, content.size);
    xr_arena_destroy(scratch.arena);
}

/* Writes none unless it may write them all. */
static void write_files(xr_task *task, const match *state, const new_files *files, bool has_pictures)
{
    xr_test *test = state->test;
    xr_text names = {0};
    for (const new_file *file = files->items; file < files->items + files->count; file++) {
        xr_refuse_links_under(task, test->run->desc.golden, xr_path_in(task, test->result.name, file->name));
        xr_guard_check(task, test->run->guard, xr_path_in(task, state->folder, file->name));
        xr_text_format(task, &names, " %s", file->name);
    }
    if (has_pictures) {
        refuse_others_pictures(task, state);
    }
    /* From the last, so that a golden whose first update is interrupted already says whose it is. */
    const bool is_new = !xr_file_exists(state->folder);
    for (size_t i = 0; i < files->count; i++) {
        write_file(task, state, &files->items[is_new ? files->count - 1 - i : i]);
    }
    xr_test_note(test, XRAST_TEST_UPDATED, "wrote in %s:%s", state->folder, names.items);
}

static void remove_stale_halves(xr_task *task, const match *state)
{
    xr_test *test = state->test;
    const char *path = picture_path(task, state, XR_PLANE_HALF);
    if (!xr_has_plane(state->target, XR_PLANE_HALF) && xr_file_exists(path)) {
        xr_guard_check(task, test->run->guard, path);
        xr_remove_under(task, test->run->desc.golden,
                        xr_path_in(task, test->result.name, xr_plane_files[XR_PLANE_HALF]));
        xr_test_note(test, XRAST_TEST_UPDATED, "removed %s", path);
    }
}

void xr_test_update(xr_task *task, xr_test *test, const xrast_target *target, const char *record,
                    const char *blank)
{
    if (test->result.status == XRAST_TEST_FAILED) {
        xr_test_note(test, XRAST_TEST_FAILED, "the goldens were not updated, since an expectation failed");
        return;
    }
    match state = {test, target, .folder = xr_test_folder(task, test)};
    new_files files = {0};
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (xr_has_plane(target, plane) && !is_current(task, &state, plane)) {
            XR_PUSH(task, files, (new_file){.name = xr_plane_files[plane], .plane = plane});
        }
    }
    const bool has_pictures = files.count > 0;
    if (blank && has_pictures) {
        xr_test_note(test, XRAST_TEST_FAILED, "nothing was drawn, so the picture did not become a golden: %s",
                     blank);
        return;
    }
    const xrast_target_desc format = xrast_target_describe(target);
    want_text(task, &state, &files, XR_FORMAT_FILE, xr_format(task, "%s\n", xr_format_text(task, &format)));
    if (record) {
        want_text(task, &state, &files, XR_RECORD_FILE, record);
    }
    want_text(task, &state, &files, XR_VERSION_FILE, xr_format(task, "%d\n", XRAST_ARITHMETIC_VERSION));
    if (test->result.scene) {
        want_text(task, &state, &files, XR_OWNER_FILE,
                  xr_format(task, "%s\n", xr_owner_line(task, state.folder, test->result.scene)));
    }
    if (files.count > 0) {
        write_files(task, &state, &files, has_pictures);
    }
    remove_stale_halves(task, &state);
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

/* Comparing. */

static void mark_changes(xr_task *task, match *state, xrast_comparison_desc comparison)
{
    xr_plane_change *now = &state->now;
    now->diff = (xr_image){comparison.width, comparison.height, .has_alpha = false};
    const size_t area = xr_picture_area(&now->diff);
    now->diff.pixels = xr_alloc_large(task, 4 * area);
    comparison.picture = now->diff.pixels;
    comparison.mask = xr_alloc_large(task, area);
    xrast_compare_pixels(&comparison);
    for (size_t i = 0; i < area; i++) {
        state->changed[i] |= comparison.mask[i];
    }
}

static void note_change(xr_task *task, const match *state, const xr_limit *limit, xrast_difference difference)
{
    xr_test *test = state->test;
    const xr_plane_change *now = &state->now;
    const xrast_rect box = difference.bounds;
    const int32_t x = difference.first_x, y = difference.first_y;
    XR_PUSH(test->keeper, test->changes, (xrast_test_change){xr_plane_names[now->plane], difference});
    xr_test_note(test, XRAST_TEST_FAILED,
                 "%s: %zu of %zu pixels differ, by up to %u, within %dx%d from (%d, %d)%s",
                 xr_plane_names[now->plane], difference.pixel_count,
                 (size_t)now->format.width * (size_t)now->format.height, difference.largest, box.width,
                 box.height, box.x, box.y,
                 is_exact(limit)
                     ? ""
                     : xr_format(task, "; %zu may be off by over %u", limit->max_pixels, limit->tolerance));
    xr_test_note(test, XRAST_TEST_FAILED, "  (%d, %d) was %s and is %s", x, y,
                 xr_plane_value(task, &now->golden, now->plane, x, y),
                 xr_plane_value(task, &now->actual, now->plane, x, y));
}

static bool holds(xr_task *task, match *state, const xr_limit *limit)
{
    xrast_comparison_desc comparison =
        xr_plane_comparison(&state->now.golden, &state->now.actual, state->now.plane);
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
    bool limited = false;
    for (size_t i = 0; i < state->settings.limits.count; i++) {
        const xr_limit *limit = &state->settings.limits.items[i];
        limited |= limit->plane == state->now.plane;
        if (limit->plane == state->now.plane && !holds(task, state, limit)) {
            return false;
        }
    }
    return limited || holds(task, state, &(xr_limit){.plane = state->now.plane});
}

/* Where pixels cannot be set against each other, the page shows the two colour pictures side by side. */
static void show_apart(xr_task *task, match *state)
{
    xr_task scratch = xr_task_scratch(task);
    state->now = (xr_plane_change){XR_PLANE_COLOR, .format = xrast_target_describe(state->target)};
    state->now.actual = xr_plane_picture(&scratch, state->target, XR_PLANE_COLOR);
    if (xr_file_exists(picture_path(task, state, XR_PLANE_COLOR))) {
        read_plane(&scratch, state);
    }
    xr_failure_keep_pictures(&scratch, state->test, &state->now);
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

/* Returns false if the golden's picture has another size or format, so that the rest need not be compared. */
static bool compare_plane(xr_task *task, match *state, xr_plane plane)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_plane_change *now = &state->now;
    state->now = (xr_plane_change){plane, .format = xrast_target_describe(state->target)};
    read_plane(&scratch, state);
    const bool comparable = is_same_size(now) && !state->other_depth;
    if (!is_same_size(now)) {
        state->test->differs = true;
        xr_test_note(state->test, XRAST_TEST_FAILED,
                     "%s: the golden's size is %dx%d, and the frame's is %dx%d", xr_plane_names[plane],
                     now->golden.width, now->golden.height, now->actual.width, now->actual.height);
    } else if (state->other_depth) {
        note_other_format(task, state, now->actual.has_alpha ? "depth in whole steps" : "float depth");
    } else if (!is_within_limits(&scratch, state)) {
        state->test->differs = true;
        xr_failure_keep_pictures(&scratch, state->test, now);
    }
    xr_arena_destroy(scratch.arena);
    return comparable;
}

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
    const bool has_halves = xr_file_exists(picture_path(task, state, XR_PLANE_HALF));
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

const uint8_t *xr_test_compare(xr_task *task, xr_test *test, const xrast_target *target,
                               const xr_golden_settings *settings)
{
    match state = {test, target, xr_test_folder(task, test), .settings = *settings};
    state.changed = xr_alloc(task, (size_t)xrast_target_width(target), (size_t)xrast_target_height(target));
    choose_limits(task, &state.settings, test->run->desc.limits);
    xr_text missing = {0};
    bool comparable = is_same_format(task, &state);
    for (xr_plane plane = 0; comparable && plane < XR_PLANE_COUNT; plane++) {
        if (xr_has_plane(target, plane) && xr_file_exists(picture_path(task, &state, plane))) {
            comparable = compare_plane(task, &state, plane);
        } else if (xr_has_plane(target, plane) && (plane == XR_PLANE_COLOR || !settings->drawn_by)) {
            xr_text_format(task, &missing, "%s %s", missing.count ? "," : "", xr_plane_files[plane]);
        }
    }
    if ((!comparable || missing.count > 0) && test->views.count == 0) {
        show_apart(task, &state);
    }
    if (missing.count > 0) {
        xr_test_note(test, XRAST_TEST_FAILED, "missing golden: %s has no%s", state.folder, missing.items);
    }
    note_limits(task, &state);
    if (settings->drawn_by && test->result.status == XRAST_TEST_FAILED) {
        xr_test_note(test, XRAST_TEST_FAILED, "these goldens were drawn by %s, and are never updated",
                     settings->drawn_by);
    }
    return test->changes.count > 0 ? state.changed : NULL;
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
    xr_test_note(test, XRAST_TEST_FAILED, "%s", text);
    if (test->result.status == XRAST_TEST_ERROR) {
        xr_report(test->diagnostics, XRAST_SEVERITY_NOTE, XR_NOWHERE, "other-version", "%s: %s",
                  test->result.name, text);
    }
}
