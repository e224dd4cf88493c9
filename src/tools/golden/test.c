/* One test, from its file to its result. */
#include <xrast/preview.h>

#include "base/path.h"
#include "scene/description.h"
#include "tools/golden/expect.h"
#include "tools/golden/run.h"
#include "tools/output/command_line.h"

enum { MAX_OTHER_JSON_SIZE = 256 << 20 };

XR_DEFINE_ADOPT(adopt_scene, xrast_scene, xrast_scene_destroy)

/* Drawing. */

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

/* Makes it the test's scene, and takes a workspace for it that goes with the task. */
static void set_up(xr_task *task, xr_test *test, xrast_scene *scene)
{
    const xrast_test_desc *desc = &test->run->desc;
    test->scene = scene;
    test->render = xrast_render_desc_default(scene);
    test->render.time = desc->time ? *desc->time : test->render.time;
    test->render.last_draw = desc->last_draw;
    test->render.stats = desc->update; /* They tell which draws left a trace. */
    test->workspace = xr_workspace_take(task, test->run->workspaces, &scene->info.target, test->threads);
    test->target = test->workspace.target;
    test->threads = test->workspace.threads;
}

/* Draws the frame, and notes the expectations that fail. */
static void judge(xr_task *task, xr_test *test)
{
    const char *const *failures = xr_judge_expectations(task, test->scene, test->workspace.context,
                                                        test->workspace.target, test->render);
    for (size_t i = 0; i < test->scene->given->expectations.count; i++) {
        const xr_expectation *expectation = &test->scene->given->expectations.items[i];
        if (failures[i]) {
            const char *description = expectation->description;
            const char *place = xr_format(test->keeper, "%s:%u", expectation->place.source->path,
                                          xr_place_line(expectation->place));
            test->result.status = XRAST_TEST_FAILED;
            test->failed_expectation = test->failed_expectation ? test->failed_expectation : place;
            xr_test_note(test, "%s: expectation failed: %s%s%s", place, description ? description : "",
                         description ? ": " : "", failures[i]);
        }
    }
}

/* The test itself. */

static void skip(xr_test *test, const char *reason)
{
    test->result.status = XRAST_TEST_SKIPPED;
    xr_test_note(test, "%s", reason);
}

static void suggest_explaining(xr_task *task, xr_test *test, const xrast_scene_desc *loading)
{
    const xrast_difference *first = &test->changes[0].difference;
    xr_text options = {0};
    xr_text_add_scene_options(task, &options, loading, test->run->desc.time, test->run->desc.last_draw);
    xr_test_note(test, "for more: xrast explain %s %d %d%s", xr_shell_word(task, test->result.scene),
                 first->first_x, first->first_y, options.items);
}

/* Returns false if there is nothing to check. */
static bool draw_scene(xr_task *task, xr_test *test, int32_t width, int32_t height)
{
    xrast_scene *scene = load(task, test, width, height);
    const bool has_expectations = scene->given->expectations.count > 0;
    if (!test->run->desc.golden && !has_expectations) {
        return false;
    }
    if (!has_expectations || (!width && !height)) {
        set_up(task, test, scene);
        judge(task, test);
        return true;
    }
    /* Expectations name pixels and counts, so they hold only at the scene's own size. */
    xr_task scratch = xr_task_scratch(task);
    set_up(&scratch, test, load(&scratch, test, 0, 0));
    judge(&scratch, test);
    xr_arena_destroy(scratch.arena);
    set_up(task, test, scene);
    xr_abandon_unless(task, xrast_scene_render(scene, test->workspace.context, test->workspace.target,
                                               &test->render, task->diagnostics));
    return true;
}

/* Draws the scene, if the test has one, and then updates the golden or compares with it. A size that the
 * caller gives comes before that of the settings. */
static void check_frame(xr_task *task, xr_test *test)
{
    const xrast_test_desc *desc = &test->run->desc;
    xrast_scene_desc loading = desc->scene;
    loading.width = loading.width ? loading.width : test->settings.width;
    loading.height = loading.height ? loading.height : test->settings.height;
    if (test->result.scene && !draw_scene(task, test, loading.width, loading.height)) {
        skip(test, "it has no \"expect\", and no goldens were given");
        return;
    }
    if (xrast_target_is_unfinished(test->target)) {
        xr_fail(
            task, XR_NOWHERE, "unfinished-target",
            "the target has unfinished commands, so its pixels are not drawn yet; call xrast_finish first");
    }
    if (desc->update && !test->settings.drawn_by) {
        xr_test_update(task, test);
        return;
    }
    const uint8_t *changed = desc->golden ? xr_test_compare(task, test) : NULL;
    if (test->scene && test->differs) {
        xr_test_diagnose(task, test, changed);
    }
    if (test->scene && changed) {
        suggest_explaining(task, test, &loading);
    }
}

/* The command that accepts this test's change. It names the scene alone if that would find the same golden.
 * While no golden shows where the suite starts, it must repeat the run's own path and filters. */
static const char *update_command(xr_task *task, const xr_test *test)
{
    const xrast_test_run *run = test->run;
    const xrast_test_desc *desc = &run->desc;
    const bool alone = run->top_is_known;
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

/* NULL if there is nothing more to say. */
static const char *how_to_accept(xr_task *task, const xr_test *test)
{
    if (test->failed_expectation) {
        const bool then_update = test->differs && !test->settings.drawn_by;
        return xr_format(task, "edit the expectation at %s%s%s", test->failed_expectation,
                         then_update ? ", then run " : "", then_update ? update_command(task, test) : "");
    }
    if (test->settings.drawn_by) {
        return "replace the images, or raise the limits in " XR_SETTINGS_FILE;
    }
    if (test->run->desc.update) {
        return NULL; /* The picture is unfit, and the failure has said what to do. */
    }
    return test->result.scene ? update_command(task, test)
                              : "test it again with `update` set, which under Check is XRAST_UPDATE=1";
}

static void run_test(xr_task *task, void *data)
{
    xr_test *test = data;
    const char *golden = test->run->desc.golden;
    /* The results outlive this task, so they go into the outer arena. But running out of memory there must
     * leave through this task, or its workspace would not be given back and other tests would wait for ever.
     */
    xr_task keeper = xr_task_in(task, test->keeper->arena);
    test->keeper = xr_copy(task, &keeper, sizeof keeper);
    if (test->replaced_by) {
        skip(test, xr_format(task, "%s extends it, and is tested instead", test->replaced_by));
        return;
    }
    if (test->conflict) {
        xr_fail(task, XR_NOWHERE, "golden-of-another", "%s", test->conflict);
    }
    if (golden) {
        test->settings = xr_golden_settings_read(task, golden, test->result.name);
        test->checksums = xr_stored_text(task, test->folder, XR_CHECKSUM_FILE);
    }
    check_frame(task, test);
    const char *accept = test->result.status == XRAST_TEST_FAILED ? how_to_accept(task, test) : NULL;
    test->result.accept = accept ? xr_printable(test->keeper, accept) : NULL;
}

/* Errors. */

/* Succeeds for sound JSON that is plainly meant as something else, such as a package's manifest, whose
 * "version" is a string. */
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

/* The reports other than text have no diagnostics beside them, so the errors go into the details too. */
static void note_errors(xr_task *task, xr_test *test)
{
    test->result.status = XRAST_TEST_ERROR;
    for (size_t i = 0; i < xrast_diagnostics_count(test->diagnostics); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(test->diagnostics, i);
        const char *file = entry->file ? entry->file : "xrast";
        if (entry->severity == XRAST_SEVERITY_ERROR) {
            const char *place =
                entry->line ? xr_format(task, "%s:%u:%u", file, entry->line, entry->column) : file;
            xr_test_note(test, "%s: error: %s [%s]", place, entry->message, entry->id);
        }
    }
}

void xr_test_carry_out(xr_task *task, void *data)
{
    xr_test *test = data;
    const char *golden = test->run->desc.golden;
    test->keeper = task;
    test->folder = golden ? xr_path_in(task, golden, test->result.name) : NULL;
    test->diagnostics = xr_make_diagnostics(task);
    test->result.status = XRAST_TEST_PASSED;
    xr_text_add(task, &test->details, "");
    /* The test has a task of its own, so that its error ends only that, and its scene and frame are freed at
     * once. */
    const bool ran = xr_task_run_once(test->diagnostics, run_test, test);
    test->keeper = task;
    if (!ran && test->may_be_no_scene && !xrast_diagnostics_find(test->diagnostics, "out-of-memory") &&
        xr_task_run_once(NULL, prove_no_scene, test)) {
        xrast_diagnostics_clear(test->diagnostics);
        skip(test, "not a scene: it has no \"objects\" or \"cameras\"");
    } else if (!ran) {
        note_errors(task, test);
    }
    if (golden && test->result.status >= XRAST_TEST_FAILED && !test->conflict) {
        xr_test_note_version(task, test);
    }
    if (test->result.accept) {
        xr_test_note(test, "to accept the change: %s", test->result.accept);
    }
    test->result.details = test->details.items;
    if (golden && test->result.status == XRAST_TEST_FAILED) {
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
