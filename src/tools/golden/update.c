/* Makes a frame the golden, if it is fit to be one. A file that is right is left alone, so that version
 * control sees only real changes. */
#include <string.h>
#include <xrast/preview.h>

#include "base/path.h"
#include "tools/golden/run.h"
#include "tools/replay/replay.h"

#define BLANK "nothing was drawn, so the picture did not become a golden: "

enum { MOST_OBJECTS_NAMED = 3 };

/* Blank pictures. A golden of one would pass for ever, whatever became of the shaders. */

static bool is_filled_with(const xrast_target *target, xrast_pixel pixel)
{
    for (int32_t y = 0; y < xrast_target_height(target); y++) {
        for (int32_t x = 0; x < xrast_target_width(target); x++) {
            const xrast_pixel each = xrast_target_pixel(target, x, y);
            if (!xr_same_pixel(&each, &pixel)) {
                return false;
            }
        }
    }
    return true;
}

/* A sky or an effect is enough only in a scene that has no objects to draw. */
static bool writes_fragments(const xrast_scene *scene)
{
    bool in_picture = false, of_object = scene->parts.count == 0;
    for (size_t number = 1; number <= xrast_scene_draw_count(scene); number++) {
        const xrast_scene_draw drawn = xrast_scene_get_draw(scene, number);
        if (drawn.stats.fragments_written > 0) {
            in_picture |= !drawn.texture;
            of_object |= drawn.role != XRAST_ROLE_SKY && drawn.role != XRAST_ROLE_EFFECT;
        }
    }
    return in_picture && of_object;
}

static void draw(xr_task *task, const xr_test *test, size_t last_draw)
{
    xrast_render_desc render = test->render;
    render.last_draw = last_draw;
    xr_abandon_unless(task, xrast_scene_render(test->scene, test->workspace.context, test->workspace.target,
                                               &render, task->diagnostics));
}

/* Fragments may be written and still leave nothing, as under ColorMask 0 or with an alpha of 0. So a picture
 * of one colour is held against the frame without its draws. The whole frame is then drawn again. */
static bool is_as_cleared(xr_task *task, const xr_test *test)
{
    const xrast_pixel drawn = xrast_target_pixel(test->target, 0, 0);
    if (!is_filled_with(test->target, drawn)) {
        return false;
    }
    draw(task, test, 0);
    const xrast_pixel cleared = xrast_target_pixel(test->target, 0, 0);
    draw(task, test, test->render.last_draw);
    return xr_same_pixel(&drawn, &cleared);
}

static const char *list_objects(xr_task *task, const xrast_scene *scene)
{
    xr_text names = {0};
    size_t count = 0;
    for (size_t i = 0; i < scene->parts.count && count <= MOST_OBJECTS_NAMED; i++) {
        const xr_object *object = scene->parts.items[i].object;
        if (i == 0 || object != scene->parts.items[i - 1].object) {
            xr_text_format(task, &names, count < MOST_OBJECTS_NAMED ? "%s\"%s\"" : "%sthe others",
                           count ? ", " : "", xr_short_name(task, object->name));
            count++;
        }
    }
    return count ? xr_format(task, "%s drew no pixel", names.items) : "the scene has no objects";
}

/* NULL if something was drawn, or if a blank picture is meant. */
static const char *why_blank(xr_task *task, const xr_test *test)
{
    if (!test->scene) {
        const xrast_target_desc format = xrast_target_describe(test->target);
        const xrast_pixel fresh = {.depth = xrast_depth_far(&format)};
        return is_filled_with(test->target, fresh) ? BLANK "the target is as it was created" : NULL;
    }
    if (xr_scene_silences(test->scene, "nothing-drawn") || test->render.last_draw == 0 ||
        (writes_fragments(test->scene) && !is_as_cleared(task, test))) {
        return NULL;
    }
    return xr_format(task, BLANK "%s. If that is meant, add \"silence\": [\"nothing-drawn\"] to the scene",
                     list_objects(task, test->scene));
}

/* Stand-ins. A golden of one would go on passing while the real thing was never drawn. */

static const char *where_to_silence(xr_task *task, const char *input)
{
    if (xr_path_has_extension(input, XR_UNITY_EXTENSION)) {
        return xr_format(task, "'%.*s" XR_SCENE_EXTENSION "', with \"extends\": \"%s\"",
                         (int)(strlen(input) - strlen(XR_UNITY_EXTENSION)), input, xr_path_name(input));
    }
    return xrast_has_preview(input) ? "a JSON scene that uses this file" : "the scene";
}

/* NULL unless loading warned of one. A warning that the scene silences is never given. */
static const char *why_incomplete(xr_task *task, const xr_test *test)
{
    static const char *const ids[] = {"stand-in-material", "missing-asset"};
    for (size_t i = 0; i < XR_COUNT(ids); i++) {
        if (xrast_diagnostics_find(task->diagnostics, ids[i])) {
            return xr_format(task,
                             "the picture has a stand-in or lacks an asset, so it did not become a golden. "
                             "Mend what the warning names, or put \"silence\": [\"%s\"] in %s",
                             ids[i], where_to_silence(task, test->result.scene));
        }
    }
    return NULL;
}

/* What must be written. */

typedef struct new_file {
    const char *name;
    xr_file_bytes content;
} new_file;

typedef struct update {
    xr_test *test;
    XR_LIST(new_file) files;
    xr_plane plane;       /* The one that require_current is to look at. */
    const char *checksum; /* Its line of the file of checksums. */
} update;

/* Fails unless the golden's picture holds the frame's plane already. */
static void require_current(xr_task *task, void *data)
{
    update *state = data;
    const xr_plane_change change =
        xr_read_plane(task, state->test->target, state->plane, state->test->folder, state->test->checksums);
    xr_abandon_unless(task, xr_is_unchanged(&change));
    state->checksum = xr_checksum_line(task, state->test->target, state->plane, change.golden_file);
}

/* A picture that is missing or damaged is replaced like one that differs. */
static void want_picture(xr_task *task, update *state, xr_plane plane, xr_text *checksums)
{
    xr_task scratch = xr_task_scratch(task);
    state->plane = plane;
    if (!xr_task_run(scratch.arena, NULL, require_current, state)) {
        const xr_image picture = xr_plane_picture(&scratch, state->test->target, plane);
        const xr_file_bytes content = xr_plane_encode(task, &picture, plane, state->test->threads, false);
        XR_PUSH(task, state->files, (new_file){xr_plane_files[plane], content});
        state->checksum = xr_checksum_line(&scratch, state->test->target, plane, content);
    }
    xr_text_add(task, checksums, state->checksum);
    xr_arena_destroy(scratch.arena);
}

static void want_text(xr_task *task, update *state, const char *name, const char *text)
{
    const char *stored = xr_stored_text(task, state->test->folder, name);
    if (!stored || strcmp(stored, text) != 0) {
        XR_PUSH(task, state->files, (new_file){name, {text, strlen(text)}});
    }
}

/* What must not be replaced. */

static void require_drawn_by(xr_task *task, void *folder)
{
    xr_abandon_unless(task, xr_golden_settings_read(task, folder, "").drawn_by != NULL);
}

/* Settings above the folder of goldens do not apply to a test, but one that says who drew the pictures is
 * still a reason not to destroy them. */
static bool lies_under_foreign_set(xr_task *task, const char *folder)
{
    char *each = xr_path_resolve(task, folder);
    for (char *above; strcmp(above = xr_path_folder(task, each), each) != 0; each = above) {
        if (xr_task_run_once(NULL, require_drawn_by, above)) {
            return true;
        }
    }
    return false;
}

/* A folder is taken for a golden if it has the file of the version, or if it has colour and depth as `render
 * --dump` leaves them. In any other, a file with one of a golden's names is somebody's own, such as a texture
 * that is called stencil.png. */
static void refuse_others_files(xr_task *task, const char *folder)
{
    static const char *const texts[] = {XR_CHECKSUM_FILE, XR_FORMAT_FILE, XR_RECORD_FILE};
    if (xr_file_exists(xr_path_in(task, folder, XR_VERSION_FILE)) ||
        (xr_file_exists(xr_path_in(task, folder, xr_plane_files[XR_PLANE_COLOR])) &&
         xr_file_exists(xr_path_in(task, folder, xr_plane_files[XR_PLANE_DEPTH])) &&
         !lies_under_foreign_set(task, folder))) {
        return;
    }
    for (size_t i = 0; i < XR_PLANE_COUNT + XR_COUNT(texts); i++) {
        const bool is_picture = i < XR_PLANE_COUNT;
        const char *path =
            xr_path_in(task, folder, is_picture ? xr_plane_files[i] : texts[i - XR_PLANE_COUNT]);
        if (xr_file_exists(path)) {
            xr_fail(task, XR_NOWHERE, "file-exists",
                    "xrast test did not %s '%s', and will not replace it; delete it first, or give another "
                    "--golden folder",
                    is_picture ? "draw" : "write", path);
        }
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
        xr_guard_check(task, test->run->guard, xr_path_in(task, test->folder, file->name));
        xr_text_format(task, &names, " %s", file->name);
    }
    /* From the last, so that a golden whose first update is interrupted already says whose it is. */
    const bool is_new = !xr_file_exists(test->folder);
    for (size_t i = 0; i < count; i++) {
        const new_file *file = &state->files.items[is_new ? count - 1 - i : i];
        xr_write_under(task, root, xr_path_in(task, test->result.name, file->name), file->content.bytes,
                       file->content.size);
    }
    test->result.status = XRAST_TEST_UPDATED;
    xr_test_note(test, "wrote in %s:%s", test->folder, names.items);
}

/* A golden that no longer has half-float colour would otherwise fail as one of another format. */
static void remove_stale_halves(xr_task *task, xr_test *test)
{
    const char *path = xr_path_in(task, test->folder, xr_plane_files[XR_PLANE_HALF]);
    if (!xr_has_plane(test->target, XR_PLANE_HALF) && xr_file_exists(path)) {
        xr_guard_check(task, test->run->guard, path);
        xr_remove_under(task, test->run->desc.golden,
                        xr_path_in(task, test->result.name, xr_plane_files[XR_PLANE_HALF]));
        test->result.status = XRAST_TEST_UPDATED;
        xr_test_note(test, "removed %s", path);
    }
}

/* An unfit frame fails only if it would change a picture, so a blank golden that is already there can still
 * gain its text files. */
void xr_test_update(xr_task *task, xr_test *test)
{
    if (test->failed_expectation) {
        xr_test_note(test, "the goldens were not updated, since an expectation failed");
        return;
    }
    const char *owner = test->scene ? NULL : xr_owner_from_here(task, test->folder);
    if (owner) {
        xr_fail(task, XR_NOWHERE, "golden-of-another",
                "the golden '%s' belongs to '%s'; give the target's another name", test->folder, owner);
    }
    const char *unfit = why_incomplete(task, test);
    unfit = unfit ? unfit : why_blank(task, test);
    const char *record = test->scene ? xr_test_record(task, test) : NULL;
    update state = {.test = test};
    xr_text checksums = {0};
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (xr_has_plane(test->target, plane)) {
            want_picture(task, &state, plane, &checksums);
        }
    }
    if (state.files.count > 0 && unfit) {
        test->result.status = XRAST_TEST_FAILED;
        xr_test_note(test, "%s", unfit);
        return;
    }
    if (state.files.count > 0) {
        refuse_others_files(task, test->folder);
    }
    const xrast_target_desc format = xrast_target_describe(test->target);
    want_text(task, &state, XR_CHECKSUM_FILE, checksums.items);
    want_text(task, &state, XR_FORMAT_FILE, xr_format(task, "%s\n", xr_format_text(task, &format)));
    if (record) {
        want_text(task, &state, XR_RECORD_FILE, record);
    }
    want_text(task, &state, XR_VERSION_FILE, xr_format(task, "%d\n", XRAST_ARITHMETIC_VERSION));
    if (test->result.scene) {
        want_text(task, &state, XR_OWNER_FILE,
                  xr_format(task, "%s\n", xr_owner_line(task, test->folder, test->result.scene)));
    }
    if (state.files.count > 0) {
        write_files(task, &state);
    }
    remove_stale_halves(task, test);
}
