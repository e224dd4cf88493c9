/* Replays a frame to learn which draws reached the pixels that changed, and what became of them there. */
#include <stdlib.h>
#include <string.h>

#include "tools/golden/run.h"
#include "tools/replay/replay.h"
#include "tools/replay/steps.h"

enum { MOST_NAMED = 12, OUTCOME_COUNT = XRAST_OUTCOME_CULLED + 1 };

/* From the outcome that gets least far. */
static const xrast_outcome by_progress[OUTCOME_COUNT] = {XRAST_OUTCOME_CULLED, XRAST_OUTCOME_DISCARDED,
                                                         XRAST_OUTCOME_STENCIL_FAIL, XRAST_OUTCOME_DEPTH_FAIL,
                                                         XRAST_OUTCOME_WRITTEN};

/* The last draw at a pixel, and the furthest that it got. */
typedef struct visit {
    uint32_t draw;
    xrast_outcome outcome;
} visit;

typedef struct tally {
    xr_changed changed;
    int32_t width;
    visit *visits;             /* for each pixel of the bounds */
    xrast_test_suspect *draws; /* by number - 1 */
    size_t reached;            /* pixels */
} tally;

static size_t progress(xrast_outcome outcome)
{
    size_t rank = 0;
    while (rank < OUTCOME_COUNT - 1 && by_progress[rank] != outcome) {
        rank++;
    }
    return rank;
}

static void count_fragment(void *user, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    tally *counts = user;
    const xrast_rect box = counts->changed.bounds;
    if (!counts->changed.mask[(size_t)fragment->y * (size_t)counts->width + (size_t)fragment->x]) {
        return;
    }
    visit *last =
        &counts->visits[(size_t)(fragment->y - box.y) * (size_t)box.width + (size_t)(fragment->x - box.x)];
    size_t *pixels = counts->draws[replay->step->number - 1].pixels;
    if (last->draw == replay->step->number) {
        if (progress(fragment->outcome) <= progress(last->outcome)) {
            return;
        }
        pixels[last->outcome]--;
    }
    counts->reached += last->draw == 0;
    pixels[fragment->outcome]++;
    *last = (visit){replay->step->number, fragment->outcome};
}

/* Words. */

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
    static const char *const verbs[OUTCOME_COUNT] = {[XRAST_OUTCOME_WRITTEN] = "drew",
                                                     [XRAST_OUTCOME_STENCIL_FAIL] =
                                                         "failed the stencil test at",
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

static void name_suspect(xr_task *task, xr_test *test, const xrast_scene *scene,
                         const xrast_test_suspect *suspect)
{
    const xr_step *drawn = &scene->frame->steps.items[scene->frame->draws.items[suspect->draw - 1]];
    const xrast_history_step *step = xr_step_explain(task, scene, drawn);
    xr_test_note(test, XRAST_TEST_FAILED,
                 xr_format(task, "  %s, %s of \"%s\"%s%s", step->label, xr_pass_label(task, &step->draw),
                           step->draw.shader, scene->cameras.count > 1 ? ", " : "",
                           scene->cameras.count > 1 ? xr_camera_label(task, drawn->camera) : ""));
    for (size_t rank = OUTCOME_COUNT; rank-- > 0;) {
        const xrast_outcome outcome = by_progress[rank];
        if (suspect->pixels[outcome] > 0) {
            xr_test_note(test, XRAST_TEST_FAILED,
                         outcome_line(task, step, outcome, suspect->pixels[outcome]));
        }
    }
}

static size_t pixel_total(const xrast_test_suspect *suspect)
{
    size_t total = 0;
    for (size_t outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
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

static void name_suspects(xr_task *task, xr_test *test, const xrast_scene *scene)
{
    const size_t count = test->suspects.count;
    const size_t named = count < MOST_NAMED ? count : MOST_NAMED;
    xrast_test_suspect *chosen = xr_copy(task, test->suspects.items, count * sizeof *chosen);
    qsort(chosen, count, sizeof *chosen, by_weight);
    qsort(chosen, named, sizeof *chosen, by_draw);
    for (size_t i = 0; i < named; i++) {
        name_suspect(task, test, scene, &chosen[i]);
    }
    if (count > named) {
        xr_test_note(test, XRAST_TEST_FAILED,
                     xr_format(task, "  and %zu more draws, which --json lists", count - named));
    }
}

static void keep_suspects(xr_test *test, const xr_frame *frame, xrast_test_suspect *draws)
{
    for (size_t i = 0; i < frame->draws.count; i++) {
        if (pixel_total(&draws[i]) > 0) {
            const xrast_scene_draw draw = xr_step_describe(&frame->steps.items[frame->draws.items[i]]);
            draws[i].draw = draw.number;
            draws[i].pass = draw.pass;
            draws[i].object = xr_string_copy(test->keeper, draw.object);
            XR_PUSH(test->keeper, test->suspects, draws[i]);
        }
    }
}

void xr_test_name_suspects(xr_task *task, xr_test *test, xrast_scene *scene, const xrast_render_desc *render,
                           xr_changed changed)
{
    xr_replay *replay = xr_replay_create(task, scene, render->time);
    xr_replay_stop_after(replay, render->last_draw);
    tally counts = {changed, scene->info.width, .reached = 0};
    counts.visits = XR_NEW_ARRAY(task, visit, (size_t)changed.bounds.width * (size_t)changed.bounds.height);
    counts.draws = XR_NEW_ARRAY(task, xrast_test_suspect, replay->frame->draws.count);
    xr_replay_run(replay,
                  &(xr_listener){.area = changed.bounds, .user = &counts, .fragment = count_fragment});
    keep_suspects(test, replay->frame, counts.draws);

    size_t total = 0;
    for (size_t i = 0; i < (size_t)scene->info.width * (size_t)scene->info.height; i++) {
        total += changed.mask[i] != 0;
    }
    xr_test_note(test, XRAST_TEST_FAILED,
                 xr_format(task, "at the %zu changed pixel%s:", total, total == 1 ? "" : "s"));
    if (test->suspects.count > 0) {
        name_suspects(task, test, scene);
    }
    if (counts.reached < total) {
        xr_test_note(test, XRAST_TEST_FAILED,
                     xr_format(task, "  no draw reaches %zu: the clear changed, or something has moved away",
                               total - counts.reached));
    }
}
