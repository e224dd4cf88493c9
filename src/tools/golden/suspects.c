/* Says which draws reached the pixels that changed, and what became of them there. */
#include <stdlib.h>
#include <string.h>

#include "tools/golden/run.h"
#include "tools/replay/outcomes.h"
#include "tools/replay/words.h"

enum { MOST_NAMED = 12 };

/* From the outcome that gets least far. */
static const xrast_outcome by_progress[XR_OUTCOME_COUNT] = {XRAST_OUTCOME_CULLED, XRAST_OUTCOME_DISCARDED,
                                                            XRAST_OUTCOME_STENCIL_FAIL,
                                                            XRAST_OUTCOME_DEPTH_FAIL, XRAST_OUTCOME_WRITTEN};

static bool decides(const char *setting, xrast_outcome outcome)
{
    switch (outcome) {
    case XRAST_OUTCOME_STENCIL_FAIL:
        return strstr(setting, "Stencil Comp") || strcmp(setting, "Stencil Ref") == 0;
    case XRAST_OUTCOME_DEPTH_FAIL: return strcmp(setting, "ZTest") == 0;
    case XRAST_OUTCOME_CULLED: return strcmp(setting, "Cull") == 0;
    default: return false;
    }
}

static const char *outcome_line(xr_task *task, const xrast_history_step *step, xrast_outcome outcome,
                                size_t pixels)
{
    static const char *const verbs[XR_OUTCOME_COUNT] = {
        [XRAST_OUTCOME_WRITTEN] = "drew",
        [XRAST_OUTCOME_STENCIL_FAIL] = "failed the stencil test at",
        [XRAST_OUTCOME_DEPTH_FAIL] = "failed the depth test at",
        [XRAST_OUTCOME_DISCARDED] = "was discarded at",
        [XRAST_OUTCOME_CULLED] = "was culled at"};
    xr_text line = {0};
    xr_text_format(task, &line, "    %s %zu", verbs[outcome], pixels);
    const char *separator = ": ";
    for (const xrast_setting *setting = step->settings; setting < step->settings + step->setting_count;
         setting++) {
        if (decides(setting->name, outcome)) {
            xr_text_format(task, &line, "%s%s %s (%s)", separator, setting->name, setting->value,
                           setting->origin);
            separator = ", ";
        }
    }
    return line.items;
}

static void name_suspect(xr_task *task, xr_test *test, const xr_frame *frame,
                         const xrast_test_suspect *suspect)
{
    const xr_command *drawn = &frame->commands.items[frame->draws.items[suspect->draw - 1]];
    const xrast_history_step *step = xr_command_explain(task, frame, drawn);
    const char *camera = frame->scene->info.camera_count > 1
                             ? xr_format(task, ", %s", xr_camera_label(task, drawn->view->camera))
                             : "";
    xr_test_note(test, XRAST_TEST_FAILED, "  %s, %s of \"%s\"%s", step->label,
                 xr_pass_label(task, &step->draw), step->draw.shader, camera);
    for (size_t rank = XR_OUTCOME_COUNT; rank-- > 0;) {
        const xrast_outcome outcome = by_progress[rank];
        if (suspect->pixels[outcome] > 0) {
            xr_test_note(test, XRAST_TEST_FAILED, "%s",
                         outcome_line(task, step, outcome, suspect->pixels[outcome]));
        }
    }
}

static size_t pixel_total(const xrast_test_suspect *suspect)
{
    size_t total = 0;
    for (size_t outcome = 0; outcome < XR_OUTCOME_COUNT; outcome++) {
        total += suspect->pixels[outcome];
    }
    return total;
}

static int by_draw(const void *first, const void *second)
{
    const xrast_test_suspect *a = first;
    const xrast_test_suspect *b = second;
    return (a->draw > b->draw) - (a->draw < b->draw);
}

/* Among equals, later draws are the likelier to be seen. */
static int by_weight(const void *a, const void *b)
{
    return pixel_total(a) == pixel_total(b) ? by_draw(b, a) : pixel_total(a) < pixel_total(b) ? 1 : -1;
}

static void name_suspects(xr_task *task, xr_test *test, const xr_frame *frame)
{
    const size_t count = test->suspects.count;
    const size_t named = count < MOST_NAMED ? count : MOST_NAMED;
    xrast_test_suspect *chosen = xr_copy(task, test->suspects.items, count * sizeof *chosen);
    qsort(chosen, count, sizeof *chosen, by_weight);
    qsort(chosen, named, sizeof *chosen, by_draw);
    for (size_t i = 0; i < named; i++) {
        name_suspect(task, test, frame, &chosen[i]);
    }
    if (count > named) {
        xr_test_note(test, XRAST_TEST_FAILED, "  and %zu more draws, which --json lists", count - named);
    }
}

static void keep_suspects(xr_test *test, const xr_frame *frame, const xr_outcomes *outcomes)
{
    for (size_t i = 0; i < frame->draws.count; i++) {
        xrast_test_suspect suspect = {.draw = i + 1};
        memcpy(suspect.pixels, outcomes->pixels[i], sizeof suspect.pixels);
        if (pixel_total(&suspect) > 0) {
            const xrast_scene_draw draw =
                xr_draw_names(test->keeper, frame, &frame->commands.items[frame->draws.items[i]]);
            suspect.pass = draw.pass;
            suspect.object = xr_string_copy(test->keeper, draw.object);
            XR_PUSH(test->keeper, test->suspects, suspect);
        }
    }
}

void xr_test_name_suspects(xr_task *task, xr_test *test, xrast_scene *scene, const xrast_render_desc *render,
                           const uint8_t *changed)
{
    const xr_frame *frame = xr_frame_build(task, scene, render->time);
    const xr_outcomes outcomes = xr_count_outcomes(task, frame, render, NULL, changed);
    keep_suspects(test, frame, &outcomes);

    size_t total = 0;
    for (size_t i = 0; i < (size_t)frame->width * (size_t)frame->height; i++) {
        total += changed[i] != 0;
    }
    const char *sample = outcomes.examined < total ? xr_format(task, "%zu of ", outcomes.examined) : "";
    xr_test_note(test, XRAST_TEST_FAILED, "at %sthe %zu changed pixel%s:", sample, total,
                 total == 1 ? "" : "s");
    if (test->suspects.count > 0) {
        name_suspects(task, test, frame);
    }
    if (outcomes.unreached > 0) {
        xr_test_note(test, XRAST_TEST_FAILED,
                     "  no draw reaches %zu: the clear changed, or something has moved away",
                     outcomes.unreached);
    }
}
