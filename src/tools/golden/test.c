/* One test, from its file to its result. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xrast/preview.h>

#include "base/jobs.h"
#include "core/adopt.h"
#include "tools/golden/run.h"
#include "tools/output/command_line.h"
#include "unity/pipeline/scene.h"

enum { MAX_OTHER_JSON_SIZE = 256 << 20 };

void xr_test_note(xr_test *test, xrast_test_status status, const char *line)
{
    test->result.status = status > test->result.status ? status : test->result.status;
    xr_text_format(test->keeper, &test->details, "%s\n", xr_printable(test->keeper, line));
}

/* Drawing. */

typedef struct stage {
    xrast_scene *scene;
    xrast_target *target;
    xrast_render_desc render;
} stage;

XR_DEFINE_ADOPT(adopt_scene, xrast_scene, xrast_scene_destroy)

/* A size of 0 is the scene's own. */
static stage load(xr_task *task, const xr_test *test, int32_t width, int32_t height)
{
    const xrast_test_desc *asked = &test->run->desc;
    const char *path = test->result.scene;
    xrast_scene_desc desc = asked->scene;
    desc.width = width;
    desc.height = height;
    desc.threads = test->run->threads;
    desc.file_read = NULL;
    xrast_scene *scene = adopt_scene(
        task, xrast_has_preview(path) ? xrast_preview_load(path, NULL, &desc, NULL, task->diagnostics)
                                      : xrast_scene_load(path, &desc, task->diagnostics));
    xrast_target *target =
        xr_adopt_target(task, xrast_target_create(scene->info.width, scene->info.height, task->diagnostics));
    xrast_render_desc render = xrast_render_desc_default(scene);
    render.time = asked->time ? *asked->time : render.time;
    render.last_draw = asked->last_draw;
    return (stage){scene, target, render};
}

/* Expectations name pixels and counts, so they hold only at the scene's own size. */
static void draw_and_judge(xr_task *task, xr_test *test, const stage *shown, bool resized)
{
    const xrast_context_desc desc = {test->run->desc.context.backend, test->run->threads};
    xr_task scratch = xr_task_scratch(task);
    xrast_context *context = xr_adopt_context(&scratch, xrast_context_create(&desc, task->diagnostics));
    const bool apart = resized && shown->scene->expectations.count > 0;
    const stage judged = apart ? load(&scratch, test, 0, 0) : *shown;
    xr_test_expectations(&scratch, test, judged.scene, context, judged.target, judged.render);
    if (apart &&
        !xrast_scene_render(shown->scene, context, shown->target, &shown->render, task->diagnostics)) {
        xr_abandon(task);
    }
    xr_arena_destroy(scratch.arena);
}

static void suggest_explaining(xr_task *task, xr_test *test, const stage *shown, bool resized)
{
    const xrast_test_desc *desc = &test->run->desc;
    const xrast_difference *first = &test->changes.items[0].difference;
    xr_text line = {0};
    xr_text_format(task, &line, "for more: xrast explain %s %d %d", xr_shell_word(task, test->result.scene),
                   first->first_x, first->first_y);
    xrast_scene_desc scene = desc->scene;
    scene.width = resized ? shown->scene->info.width : 0;
    scene.height = shown->scene->info.height;
    xr_text_add_scene_options(task, &line, &scene, desc->time, desc->last_draw);
    xr_test_note(test, XRAST_TEST_FAILED, line.items);
}

static void test_scene(xr_task *task, xr_test *test, const xr_golden_settings *settings)
{
    const xrast_test_desc *desc = &test->run->desc;
    const int32_t width = desc->scene.width ? desc->scene.width : settings->width;
    const int32_t height = desc->scene.height ? desc->scene.height : settings->height;
    const stage shown = load(task, test, width, height);
    if (!desc->golden && shown.scene->expectations.count == 0) {
        test->result.status = XRAST_TEST_SKIPPED;
        xr_test_note(test, XRAST_TEST_SKIPPED, "it has no \"expect\", and no goldens were given");
        return;
    }
    draw_and_judge(task, test, &shown, width || height);
    const xr_changed changed =
        desc->golden ? xr_test_goldens(task, test, shown.target, settings) : (xr_changed){0};
    if (changed.mask) {
        xr_test_name_suspects(task, test, shown.scene, &shown.render, changed);
        suggest_explaining(task, test, &shown, width || height);
    }
}

static void run_test(xr_task *task, void *data)
{
    xr_test *test = data;
    const char *golden = test->run->desc.golden;
    xr_golden_settings settings = {0};
    if (golden) {
        settings = xr_golden_settings_read(task, xr_path_in(task, golden, test->result.name));
    }
    if (test->target) {
        xr_test_goldens(task, test, test->target, &settings);
    } else {
        test_scene(task, test, &settings);
    }
}

/* Errors. */

/* Succeeds for sound JSON that is plainly meant as something else, such as a package's manifest. */
static void prove_no_scene(xr_task *task, void *data)
{
    static const char *const signs[] = {"objects", "cameras", "materials", "expect"};
    const xr_test *test = data;
    const char *golden = test->run->desc.golden;
    const xr_json *root =
        xr_json_parse(task, xr_source_read_text(task, test->result.scene, MAX_OTHER_JSON_SIZE, XR_NOWHERE));
    bool is_scene = xr_json_is(xr_json_get(root, "version"), XR_JSON_NUMBER) ||
                    xr_json_is(xr_json_get(root, "width"), XR_JSON_NUMBER) ||
                    (golden && access(xr_path_in(task, golden, test->result.name), F_OK) == 0);
    for (size_t i = 0; i < XR_COUNT(signs); i++) {
        is_scene |= xr_json_get(root, signs[i]) != NULL;
    }
    if (is_scene) {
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
            xr_test_note(test, XRAST_TEST_ERROR,
                         xr_format(task, "%s: error: %s [%s]", place, entry->message, entry->id));
        }
    }
}

void xr_test_carry_out(xr_task *task, void *data)
{
    xr_test *test = data;
    test->keeper = task;
    test->diagnostics = xr_make_diagnostics(task);
    test->result.status = XRAST_TEST_PASSED;
    xr_text_add(task, &test->details, "");
    xr_task scratch = xr_task_scratch(task);
    if (!xr_task_run(scratch.arena, test->diagnostics, run_test, test)) {
        if (test->found && !xrast_diagnostics_find(test->diagnostics, "out-of-memory") &&
            xr_task_run(scratch.arena, NULL, prove_no_scene, test)) {
            xrast_diagnostics_clear(test->diagnostics);
            test->result.status = XRAST_TEST_SKIPPED;
            xr_test_note(test, XRAST_TEST_SKIPPED, "not a scene: it has no \"objects\" or \"cameras\"");
        } else {
            note_errors(task, test);
        }
    }
    xr_arena_destroy(scratch.arena);
    test->keeper = NULL;
    test->result.details = test->details.items;
    test->result.changes = test->changes.items;
    test->result.change_count = test->changes.count;
    test->result.suspects = test->suspects.items;
    test->result.suspect_count = test->suspects.count;
}
