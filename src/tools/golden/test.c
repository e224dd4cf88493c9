/* One test, from its file to its result. */
#include <string.h>
#include <xrast/preview.h>

#include "base/path.h"
#include "scene/json/keys.h"
#include "tools/golden/expect.h"
#include "tools/golden/run.h"
#include "tools/output/command_line.h"
#include "tools/replay/words.h"

#define BLANK "nothing was drawn, so the picture did not become a golden: "

enum { MAX_OTHER_JSON_SIZE = 256 << 20, MOST_OBJECTS_NAMED = 3 };

XR_DEFINE_ADOPT(adopt_scene, xrast_scene, xrast_scene_destroy)

/* Drawing. */

typedef struct stage {
    xrast_scene *scene;
    xrast_target *target;
    xrast_context *context;
    xrast_render_desc render;
} stage;

/* A size of 0 is the scene's own. */
static xrast_scene *load(xr_task *task, const xr_test *test, int32_t width, int32_t height)
{
    const char *path = test->result.scene;
    xrast_scene_desc desc = test->run->desc.scene;
    desc.width = width;
    desc.height = height;
    desc.threads = test->threads;
    desc.file_read = xr_guard_add_input;
    desc.user = test->run->guard;
    xr_guard_add_input(test->run->guard, path);
    return adopt_scene(task, xrast_has_preview(path)
                                 ? xrast_preview_load(path, NULL, &desc, NULL, task->diagnostics)
                                 : xrast_scene_load(path, &desc, task->diagnostics));
}

static stage set_stage(xr_task *task, xr_test *test, xrast_scene *scene)
{
    const xrast_test_desc *desc = &test->run->desc;
    stage shown = {.scene = scene, .render = xrast_render_desc_default(scene)};
    shown.render.time = desc->time ? *desc->time : shown.render.time;
    shown.render.last_draw = desc->last_draw;
    shown.render.stats = desc->update; /* They tell which draws left a trace. */
    const xr_workspace workspace =
        xr_workspace_take(task, test->run->workspaces, &scene->info.target, test->threads);
    shown.target = workspace.target;
    shown.context = workspace.context;
    test->threads = workspace.threads;
    return shown;
}

static void draw(xr_task *task, const stage *shown, const xrast_render_desc *render)
{
    if (!xrast_scene_render(shown->scene, shown->context, shown->target, render, task->diagnostics)) {
        xr_abandon(task);
    }
}

static void judge(xr_task *task, xr_test *test, const stage *shown)
{
    const char *const *failures =
        xr_judge_expectations(task, shown->scene, shown->context, shown->target, shown->render);
    for (size_t i = 0; i < shown->scene->given->expectations.count; i++) {
        const xr_expectation *expectation = &shown->scene->given->expectations.items[i];
        if (failures[i]) {
            const char *description = expectation->description;
            const char *place = xr_format(test->keeper, "%s:%u", expectation->place.source->path,
                                          xr_place_line(expectation->place));
            test->failed_expectation = test->failed_expectation ? test->failed_expectation : place;
            xr_test_note(test, XRAST_TEST_FAILED, "%s: expectation failed: %s%s%s", place,
                         description ? description : "", description ? ": " : "", failures[i]);
        }
    }
}

/* Expectations name pixels and counts, so they hold only at the scene's own size. */
static void judge_at_own_size(xr_task *task, xr_test *test)
{
    xr_task scratch = xr_task_scratch(task);
    const stage judged = set_stage(&scratch, test, load(&scratch, test, 0, 0));
    judge(&scratch, test, &judged);
    xr_arena_destroy(scratch.arena);
}

/* Blank pictures. A golden of one would pass for ever, whatever became of the shaders. */

static bool is_same_pixel(xrast_pixel a, xrast_pixel b)
{
    return memcmp(a.color, b.color, sizeof a.color) == 0 && a.depth == b.depth && a.stencil == b.stencil &&
           memcmp(a.half, b.half, sizeof a.half) == 0;
}

static bool is_filled_with(const xrast_target *target, xrast_pixel pixel)
{
    for (int32_t y = 0; y < xrast_target_height(target); y++) {
        for (int32_t x = 0; x < xrast_target_width(target); x++) {
            if (!is_same_pixel(xrast_target_pixel(target, x, y), pixel)) {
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

/* Fragments may be written and still leave nothing, as under ColorMask 0 or with an alpha of 0. */
static bool is_as_cleared(xr_task *task, const stage *shown)
{
    const xrast_pixel drawn = xrast_target_pixel(shown->target, 0, 0);
    if (!is_filled_with(shown->target, drawn)) {
        return false;
    }
    xrast_render_desc no_draws = shown->render;
    no_draws.last_draw = 0;
    draw(task, shown, &no_draws);
    const bool same = is_same_pixel(drawn, xrast_target_pixel(shown->target, 0, 0));
    draw(task, shown, &shown->render);
    return same;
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
static const char *why_blank(xr_task *task, const stage *shown)
{
    if (xr_scene_silences(shown->scene, "nothing-drawn") || shown->render.last_draw == 0 ||
        (writes_fragments(shown->scene) && !is_as_cleared(task, shown))) {
        return NULL;
    }
    return xr_format(task, BLANK "%s. If that is meant, add \"silence\": [\"nothing-drawn\"] to the scene",
                     list_objects(task, shown->scene));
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

/* The test itself. */

static void update_scene(xr_task *task, xr_test *test, const stage *shown, const char *stand_in)
{
    if (test->failed_expectation) {
        xr_test_note(test, XRAST_TEST_FAILED, "the goldens were not updated, since an expectation failed");
        return;
    }
    const char *unfit = stand_in ? stand_in : why_blank(task, shown);
    xr_test_update(task, test, shown->target, xr_test_record(task, test, shown->scene, &shown->render),
                   unfit);
}

static void suggest_explaining(xr_task *task, xr_test *test, int32_t width, int32_t height)
{
    const xrast_test_desc *desc = &test->run->desc;
    const xrast_difference *first = &test->changes.items[0].difference;
    xrast_scene_desc scene = desc->scene;
    scene.width = width;
    scene.height = height;
    xr_text options = {0};
    xr_text_add_scene_options(task, &options, &scene, desc->time, desc->last_draw);
    xr_test_note(test, XRAST_TEST_FAILED, "for more: xrast explain %s %d %d%s",
                 xr_shell_word(task, test->result.scene), first->first_x, first->first_y, options.items);
}

static void test_scene(xr_task *task, xr_test *test, const xr_golden_settings *settings)
{
    const xrast_test_desc *desc = &test->run->desc;
    const int32_t width = desc->scene.width ? desc->scene.width : settings->width;
    const int32_t height = desc->scene.height ? desc->scene.height : settings->height;
    xrast_scene *scene = load(task, test, width, height);
    const char *stand_in = why_incomplete(task, test);
    const bool judged_apart = (width || height) && scene->given->expectations.count > 0;
    if (!desc->golden && scene->given->expectations.count == 0) {
        test->result.status = XRAST_TEST_SKIPPED;
        xr_test_note(test, XRAST_TEST_SKIPPED, "it has no \"expect\", and no goldens were given");
        return;
    }
    if (judged_apart) {
        judge_at_own_size(task, test);
    }
    const stage shown = set_stage(task, test, scene);
    if (judged_apart) {
        draw(task, &shown, &shown.render);
    } else {
        judge(task, test, &shown);
    }
    if (desc->update && !settings->drawn_by) {
        update_scene(task, test, &shown, stand_in);
        return;
    }
    const uint8_t *changed = desc->golden ? xr_test_compare(task, test, shown.target, settings) : NULL;
    if (test->differs) {
        xr_test_diagnose(task, test, scene, &shown.render, changed);
    }
    if (changed) {
        suggest_explaining(task, test, width, height);
    }
}

static void test_target(xr_task *task, xr_test *test, const xr_golden_settings *settings)
{
    if (xrast_target_is_unfinished(test->target)) {
        xr_fail(
            task, XR_NOWHERE, "unfinished-target",
            "the target has unfinished commands, so its pixels are not drawn yet; call xrast_finish first");
    }
    if (!test->run->desc.update || settings->drawn_by) {
        xr_test_compare(task, test, test->target, settings);
        return;
    }
    const char *folder = xr_test_folder(task, test), *owner = xr_recorded_owner(task, folder);
    if (owner) {
        xr_fail(task, XR_NOWHERE, "golden-of-another",
                "the golden '%s' belongs to '%s'; give the target's another name", folder,
                xr_path_from_here(task, owner));
    }
    const xrast_target_desc format = xrast_target_describe(test->target);
    const bool untouched = is_filled_with(test->target, (xrast_pixel){.depth = xrast_depth_far(&format)});
    xr_test_update(task, test, test->target, NULL,
                   untouched ? BLANK "the target is as it was created" : NULL);
}

/* The scene alone finds the same golden as this run does, unless no golden shows yet where the suite starts.
 */
static const char *update_command(xr_task *task, const xr_test *test)
{
    const xrast_test_run *run = test->run;
    const xrast_test_desc *desc = &run->desc;
    const bool alone = run->goldens.placed;
    xr_text line = {0};
    xr_text_format(task, &line, "xrast test %s", xr_shell_word(task, alone ? test->result.scene : run->path));
    xr_text_add_option(task, &line, "--golden", desc->golden);
    xr_text_add_option(task, &line, "--failures", desc->failures);
    for (size_t i = 0; !alone && i < desc->filter_count; i++) {
        xr_text_add_option(task, &line, "--filter", desc->filters[i]);
    }
    xr_text_add_scene_options(task, &line, &desc->scene, desc->time, desc->last_draw);
    xr_text_add(task, &line, " --update");
    return line.items;
}

static const char *how_to_accept(xr_task *task, const xr_test *test, const xr_golden_settings *settings)
{
    if (test->failed_expectation) {
        const bool then_update = test->differs && !settings->drawn_by;
        return xr_format(task, "edit the expectation at %s%s%s", test->failed_expectation,
                         then_update ? ", then run " : "", then_update ? update_command(task, test) : "");
    }
    if (settings->drawn_by) {
        return "replace the images, or raise the limits in " XR_SETTINGS_FILE;
    }
    if (test->run->desc.update) {
        return NULL; /* The picture is unfit, and the failure has said what to do. */
    }
    return test->target ? "test it again with `update` set, which under Check is XRAST_UPDATE=1"
                        : update_command(task, test);
}

static void run_test(xr_task *task, void *data)
{
    xr_test *test = data;
    const char *golden = test->run->desc.golden;
    /* The results outlive this task, but a failure to keep one must leave through it, to release its frame.
     */
    test->keeper =
        xr_copy(task, &(xr_task){test->keeper->arena, task->diagnostics, task->escape}, sizeof *task);
    if (test->replaced_by) {
        test->result.status = XRAST_TEST_SKIPPED;
        xr_test_note(test, XRAST_TEST_SKIPPED, "%s extends it, and is tested instead", test->replaced_by);
        return;
    }
    if (test->conflict) {
        xr_fail(task, XR_NOWHERE, "golden-of-another", "%s", test->conflict);
    }
    const xr_golden_settings settings =
        golden ? xr_golden_settings_read(task, golden, test->result.name) : (xr_golden_settings){0};
    (test->target ? test_target : test_scene)(task, test, &settings);
    const char *accept =
        test->result.status == XRAST_TEST_FAILED ? how_to_accept(task, test, &settings) : NULL;
    test->result.accept = accept ? xr_printable(test->keeper, accept) : NULL;
}

/* Errors. */

/* Succeeds for sound JSON that is plainly meant as something else, such as a package's manifest. */
static void prove_no_scene(xr_task *task, void *data)
{
    const xr_test *test = data;
    const xr_json *root =
        xr_json_parse(task, xr_source_read_text(task, test->result.scene, MAX_OTHER_JSON_SIZE, XR_NOWHERE));
    const xr_json *base = xr_json_get(root, "extends");
    if (xr_json_resembles_scene(task, root) ||
        (xr_json_is(base, XR_JSON_STRING) && xr_path_has_extension(base->string, XR_UNITY_EXTENSION)) ||
        xr_json_is(xr_json_get(root, "version"), XR_JSON_NUMBER) ||
        xr_json_is(xr_json_get(root, "width"), XR_JSON_NUMBER)) {
        xr_abandon(task);
    }
}

static void note_errors(xr_task *task, xr_test *test)
{
    test->result.status = XRAST_TEST_ERROR;
    for (size_t i = 0; i < xrast_diagnostics_count(test->diagnostics); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(test->diagnostics, i);
        const char *file = entry->file ? entry->file : "xrast";
        if (entry->severity == XRAST_SEVERITY_ERROR) {
            const char *place =
                entry->line ? xr_format(task, "%s:%u:%u", file, entry->line, entry->column) : file;
            xr_test_note(test, XRAST_TEST_ERROR, "%s: error: %s [%s]", place, entry->message, entry->id);
        }
    }
}

static void skip_or_blame(xr_task *task, xr_test *test)
{
    if (test->may_be_no_scene && !xrast_diagnostics_find(test->diagnostics, "out-of-memory") &&
        xr_task_run_once(NULL, prove_no_scene, test)) {
        xrast_diagnostics_clear(test->diagnostics);
        test->result.status = XRAST_TEST_SKIPPED;
        xr_test_note(test, XRAST_TEST_SKIPPED, "not a scene: it has no \"objects\" or \"cameras\"");
    } else {
        note_errors(task, test);
    }
}

static void publish(xr_test *test)
{
    test->result.details = test->details.items;
    test->result.changes = test->changes.items;
    test->result.change_count = test->changes.count;
    test->result.suspects = test->suspects.items;
    test->result.suspect_count = test->suspects.count;
    test->result.causes = test->causes.items;
    test->result.cause_count = test->causes.count;
}

void xr_test_carry_out(xr_task *task, void *data)
{
    xr_test *test = data;
    test->keeper = task;
    test->diagnostics = xr_make_diagnostics(task);
    test->result.status = XRAST_TEST_PASSED;
    xr_text_add(task, &test->details, "");
    const bool ran = xr_task_run_once(test->diagnostics, run_test, test);
    test->keeper = task;
    if (!ran) {
        skip_or_blame(task, test);
    }
    if (test->run->desc.golden && test->result.status >= XRAST_TEST_FAILED && !test->conflict) {
        xr_test_note_version(task, test);
    }
    if (test->result.accept) {
        xr_test_note(test, XRAST_TEST_FAILED, "to accept the change: %s", test->result.accept);
    }
    publish(test);
    if (test->run->desc.golden && test->result.status == XRAST_TEST_FAILED) {
        xr_failure_keep_result(task, test);
    }
    test->keeper = NULL;
}

static void load_only(xr_task *task, void *data)
{
    load(task, data, 0, 0);
}

void xr_test_learn_inputs(xr_task *task, void *data)
{
    xrast_diagnostics *messages = xr_make_diagnostics(task); /* The test itself will give them. */
    if (!((const xr_test *)data)->target && !xr_task_run_once(messages, load_only, data) &&
        xrast_diagnostics_find(messages, "out-of-memory")) {
        xr_fail_out_of_memory(task);
    }
    xrast_diagnostics_clear(messages);
}
