/* The account of a failure: its causes, what check newly finds, and what became of the draws at the changed
 * pixels. */
#include <stdlib.h>
#include <string.h>

#include "tools/golden/causes.h"
#include "tools/golden/run.h"
#include "tools/replay/words.h"

enum { MOST_NAMED = 12, MOST_CAUSES_NAMED = 5 };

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

static bool is_blamed(const xr_test *test, size_t draw)
{
    for (size_t i = 0; i < test->causes.count && i < MOST_CAUSES_NAMED; i++) {
        if (test->causes.items[i].draw == draw) {
            return true;
        }
    }
    return false;
}

/* Where the causes are known, the other draws would only distract from them. */
static void name_suspects(xr_task *task, xr_test *test, const xr_evidence *evidence)
{
    xrast_test_suspect *chosen = XR_NEW_ARRAY(task, xrast_test_suspect, test->suspects.count);
    size_t count = 0;
    for (size_t i = 0; i < test->suspects.count; i++) {
        chosen[count] = test->suspects.items[i];
        count += test->causes.count == 0 || is_blamed(test, chosen[count].draw);
    }
    const size_t named = count < MOST_NAMED ? count : MOST_NAMED, total = evidence->changed_count;
    if (count > 0 || test->causes.count == 0) {
        const char *sample = evidence->outcomes.examined < total
                                 ? xr_format(task, "%zu of ", evidence->outcomes.examined)
                                 : "";
        xr_test_note(test, XRAST_TEST_FAILED, "at %sthe %zu changed pixel%s:", sample, total,
                     total == 1 ? "" : "s");
    }
    qsort(chosen, count, sizeof *chosen, by_weight);
    qsort(chosen, named, sizeof *chosen, by_draw);
    for (size_t i = 0; i < named; i++) {
        name_suspect(task, test, evidence->frame, &chosen[i]);
    }
    if (count > named) {
        xr_test_note(test, XRAST_TEST_FAILED, "  and %zu more draws, which --json lists", count - named);
    }
    if (evidence->outcomes.unreached > 0 && test->causes.count == 0) {
        xr_test_note(test, XRAST_TEST_FAILED,
                     "  no draw reaches %zu: the clear changed, or something has moved away",
                     evidence->outcomes.unreached);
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

/* Causes. */

static const char *keep(const xr_test *test, const char *text)
{
    return text ? xr_printable(test->keeper, text) : NULL;
}

static void name_causes(xr_task *task, xr_test *test, const xr_evidence *evidence)
{
    const xr_causes causes = xr_find_causes(task, evidence);
    for (size_t i = 0; i < causes.count; i++) {
        const xrast_test_cause *cause = &causes.items[i];
        XR_PUSH(test->keeper, test->causes,
                (xrast_test_cause){keep(test, cause->message), keep(test, cause->object), cause->draw,
                                   keep(test, cause->what), keep(test, cause->was), keep(test, cause->is),
                                   keep(test, cause->origin)});
        if (i < MOST_CAUSES_NAMED) {
            xr_test_note(test, XRAST_TEST_FAILED, "%s", cause->message);
        }
    }
    if (causes.count > MOST_CAUSES_NAMED) {
        xr_test_note(test, XRAST_TEST_FAILED, "and %zu more differences, which --json lists",
                     causes.count - MOST_CAUSES_NAMED);
    }
}

const char *xr_test_record(xr_task *task, const xrast_scene *scene, const xrast_context *context,
                           const xrast_render_desc *render)
{
    (void)context;
    xr_record record = xr_record_of_frame(task, scene->frame, render);
    return xr_record_write(task, &record);
}

void xr_test_diagnose(xr_task *task, xr_test *test, const xrast_scene *scene, const xrast_context *context,
                      const xrast_render_desc *render, const uint8_t *changed)
{
    const xr_frame *frame = scene->frame;
    xr_evidence evidence = {frame, .changed = changed};
    if (changed) {
        for (size_t i = 0; i < (size_t)frame->picture.width * (size_t)frame->picture.height; i++) {
            evidence.changed_count += changed[i] != 0;
        }
        evidence.outcomes = xr_count_outcomes(task, frame, render, context, changed);
        keep_suspects(test, frame, &evidence.outcomes);
    }
    char *stored = xr_stored_text(task, xr_test_folder(task, test), XR_RECORD_FILE);
    evidence.was = stored ? xr_record_read(task, stored) : evidence.was;
    if (evidence.was.count > 0 && evidence.was.items[0].kind == XR_ENTRY_SCENE) {
        const char *measured = xr_string_copy(task, test->details.items);
        test->details.items[test->details.count = 0] = '\0';
        evidence.is = xr_record_of_frame(task, frame, render);
        name_causes(task, test, &evidence);
        xr_text_add(test->keeper, &test->details, measured);
    }
    if (changed) {
        name_suspects(task, test, &evidence);
    }
}
