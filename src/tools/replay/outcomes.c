#include "tools/replay/outcomes.h"

#include "tools/replay/replay.h"

typedef struct counter {
    xr_outcomes result;
    const uint8_t *mask;
    struct visit {
        uint32_t draw;
        xrast_outcome outcome;
    } * visits;
} counter;

static void count_fragment(void *user, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    static const int progress[] = {5, 3, 4, 2, 1};
    counter *counts = user;
    const size_t index = (size_t)fragment->y * (size_t)replay->frame->width + (size_t)fragment->x;
    struct visit *last = &counts->visits[index];
    size_t *pixels = counts->result.pixels[replay->step->number - 1];
    if (!counts->mask[index] ||
        (last->draw == replay->step->number && progress[fragment->outcome] <= progress[last->outcome])) {
        return;
    }
    pixels[last->outcome] -= last->draw == replay->step->number;
    counts->result.unreached -= last->draw == 0;
    pixels[fragment->outcome]++;
    *last = (struct visit){replay->step->number, fragment->outcome};
}

xr_outcomes xr_count_outcomes(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc,
                              const xrast_context *context, const uint8_t *mask)
{
    (void)context;
    const size_t pixels = (size_t)frame->width * (size_t)frame->height;
    counter counts = {.mask = mask, .visits = XR_NEW_ARRAY(task, struct visit, pixels)};
    counts.result.pixels = xr_alloc(task, frame->draws.count, sizeof *counts.result.pixels);
    for (size_t i = 0; i < pixels; i++) {
        counts.result.examined += mask[i] != 0;
    }
    counts.result.unreached = counts.result.examined;
    xr_replay *replay = xr_replay_create(task, (xrast_scene *)frame->scene, desc->time);
    xr_replay_stop_after(replay, desc->last_draw);
    xr_replay_run(replay, &(xr_listener){.user = &counts, .fragment = count_fragment});
    return counts.result;
}
