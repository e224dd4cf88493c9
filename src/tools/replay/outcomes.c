/* Counts outcomes from the histories of the pixels that are asked for. */
#include "tools/replay/outcomes.h"

#include <stdatomic.h>

#include "tools/replay/trace.h"

typedef struct counter {
    atomic_size_t (*pixels)[XR_OUTCOME_COUNT];
    atomic_size_t reached;
} counter;

static int progress(uint8_t outcome)
{
    static const int ranks[XR_OUTCOME_COUNT] = {[XRAST_OUTCOME_CULLED] = 1,
                                                [XRAST_OUTCOME_DISCARDED] = 2,
                                                [XRAST_OUTCOME_STENCIL_FAIL] = 3,
                                                [XRAST_OUTCOME_DEPTH_FAIL] = 4,
                                                [XRAST_OUTCOME_WRITTEN] = 5};
    return ranks[outcome];
}

/* The earliest command that some sample has yet to show, or NULL. */
static const xr_action *next_action(const xr_history *samples, const xr_event *const *next, uint32_t count)
{
    const xr_action *first = NULL;
    for (uint32_t i = 0; i < count; i++) {
        first = next[i] < samples[i].end && (!first || next[i]->by < first) ? next[i]->by : first;
    }
    return first;
}

static void count_pixel(void *state, const xr_history *samples, uint32_t count)
{
    counter *counts = state;
    const xr_event *next[XRAST_MAX_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        next[i] = samples[i].events;
    }
    for (const xr_action *action; (action = next_action(samples, next, count));) {
        uint8_t furthest = XRAST_OUTCOME_CULLED;
        for (uint32_t i = 0; i < count; i++) {
            for (; next[i] < samples[i].end && next[i]->by == action; next[i]++) {
                furthest = progress(next[i]->outcome) > progress(furthest) ? next[i]->outcome : furthest;
            }
        }
        if (xr_is_draw(action->command)) {
            counts->pixels[action->command->number - 1][furthest]++;
        }
    }
    counts->reached++;
}

xr_outcomes xr_count_outcomes(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc,
                              const xrast_context *context, const uint8_t *mask)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_selection chosen =
        xr_select_pixels(&scratch, mask, frame->picture.width, frame->picture.height, XR_MOST_SELECTED);
    counter counts = {xr_alloc(&scratch, frame->draws.count, sizeof *counts.pixels), 0};
    if (chosen.count > 0) {
        xr_trace(xr_replay_create(&scratch, frame, desc, context), &(xr_trace_desc){.area = chosen.bounds,
                                                                                    .mask = chosen.mask,
                                                                                    .culled = true,
                                                                                    .drawn_only = true,
                                                                                    .user = &counts,
                                                                                    .visit = count_pixel});
    }
    xr_outcomes result = {chosen.count, chosen.count - counts.reached,
                          xr_alloc(task, frame->draws.count, sizeof *result.pixels)};
    for (size_t i = 0; i < frame->draws.count * XR_OUTCOME_COUNT; i++) {
        result.pixels[i / XR_OUTCOME_COUNT][i % XR_OUTCOME_COUNT] =
            counts.pixels[i / XR_OUTCOME_COUNT][i % XR_OUTCOME_COUNT];
    }
    xr_arena_destroy(scratch.arena);
    return result;
}

/* Whole blocks are kept, since some mistakes show only in a pixel's neighbours. The diagonal pattern of the
 * blocks follows neither rows nor columns. */
xr_selection xr_select_pixels(xr_task *task, const uint8_t *mask, int32_t width, int32_t height, size_t most)
{
    enum { BLOCK = 8 };
    const size_t pixels = (size_t)width * (size_t)height;
    size_t wanted = 0;
    for (size_t i = 0; i < pixels; i++) {
        wanted += mask[i] != 0;
    }
    const size_t stride = wanted / (most + 1) + 1;
    uint8_t *kept = XR_NEW_ARRAY(task, uint8_t, pixels);
    xr_selection chosen = {.mask = kept};
    for (int32_t y = 0; y < height; y++) {
        const size_t row = (size_t)y * (size_t)width;
        const size_t first = (size_t)(y / BLOCK) * (stride * 5 / 8 + 1) % stride;
        for (size_t left = first * BLOCK; left < (size_t)width; left += stride * BLOCK) {
            for (size_t x = left; x < left + BLOCK && x < (size_t)width; x++) {
                if (mask[row + x]) {
                    kept[row + x] = 1;
                    chosen.count++;
                    chosen.bounds = xr_rect_union(chosen.bounds, (xrast_rect){(int32_t)x, y, 1, 1});
                }
            }
        }
    }
    return chosen;
}
