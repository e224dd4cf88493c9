/* Counts outcomes from the histories of the pixels that are asked for. */
#include "tools/replay/trace.h"

const xrast_outcome xr_outcomes_by_progress[XR_OUTCOME_COUNT] = {
    XRAST_OUTCOME_CULLED, XRAST_OUTCOME_DISCARDED, XRAST_OUTCOME_STENCIL_FAIL, XRAST_OUTCOME_DEPTH_FAIL,
    XRAST_OUTCOME_WRITTEN};

/* The earliest command that some sample has yet to show, or NULL. */
static const xr_action *next_action(const xr_traced_pixel *pixel, const xr_event *const *next)
{
    const xr_action *first = NULL;
    for (uint32_t i = 0; i < pixel->count; i++) {
        first = next[i] < pixel->samples[i].end && (!first || next[i]->by < first) ? next[i]->by : first;
    }
    return first;
}

/* Goes through the histories of all the samples side by side, a command at a time. Each draw counts once for
 * the pixel, under the outcome of its fragment that got furthest. */
static void count_pixel(void *state, const xr_traced_pixel *pixel)
{
    xr_outcomes *counts = state;
    const xr_event *next[XRAST_MAX_SAMPLES];
    for (uint32_t i = 0; i < pixel->count; i++) {
        next[i] = pixel->samples[i].events;
    }
    for (const xr_action *action; (action = next_action(pixel, next));) {
        unsigned outcomes = 0;
        for (uint32_t i = 0; i < pixel->count; i++) {
            for (; next[i] < pixel->samples[i].end && next[i]->by == action; next[i]++) {
                outcomes |= 1U << next[i]->outcome;
            }
        }
        size_t furthest = XR_OUTCOME_COUNT - 1;
        while (furthest > 0 && !(outcomes >> xr_outcomes_by_progress[furthest] & 1)) {
            furthest--;
        }
        if (action->is_draw) {
            counts->pixels[action->command->number - 1][xr_outcomes_by_progress[furthest]]++;
        }
    }
    counts->unreached--;
}

xr_outcomes xr_count_outcomes(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc,
                              const xrast_context *context, const uint8_t *mask)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_selection chosen =
        xr_select_pixels(&scratch, mask, frame->picture.width, frame->picture.height, XR_MOST_SELECTED);
    /* Every pixel starts as unreached. The trace visits only those that have a fragment, and takes each
     * off. */
    xr_outcomes counts = {chosen.count, chosen.count,
                          xr_alloc(task, frame->draws.count, sizeof *counts.pixels)};
    const xr_trace_desc trace = {.area = chosen.bounds,
                                 .mask = chosen.mask,
                                 .culled = true,
                                 .drawn_only = true,
                                 .user = &counts,
                                 .visit = count_pixel,
                                 .is_serial = true};
    if (chosen.count > 0) {
        xr_trace(xr_replay_open(&scratch, (xr_subject){NULL, desc, context, frame}), &trace);
    }
    xr_arena_destroy(scratch.arena);
    return counts;
}

/* One block of 8x8 pixels in every `stride` is kept. Blocks are kept whole because some mistakes show only in
 * a pixel's neighbours. Each row of blocks starts about 5/8 of a stride further on than the last, so that the
 * kept ones do not line up in columns. */
xr_selection xr_select_pixels(xr_task *task, const uint8_t *mask, int32_t width, int32_t height, size_t most)
{
    enum { BLOCK = 8 };
    const size_t pixels = (size_t)width * (size_t)height;
    size_t wanted = 0;
    for (size_t i = 0; i < pixels; i++) {
        wanted += !mask || mask[i];
    }
    const size_t stride = wanted / (most + 1) + 1;
    uint8_t *kept = XR_NEW_ARRAY(task, uint8_t, pixels);
    xr_selection chosen = {.mask = kept};
    for (int32_t y = 0; y < height; y++) {
        const size_t row = (size_t)y * (size_t)width;
        const size_t first = (size_t)(y / BLOCK) * (stride * 5 / 8 + 1) % stride;
        for (size_t left = first * BLOCK; left < (size_t)width; left += stride * BLOCK) {
            for (size_t x = left; x < left + BLOCK && x < (size_t)width; x++) {
                if (!mask || mask[row + x]) {
                    kept[row + x] = 1;
                    chosen.count++;
                    chosen.bounds = xr_rect_union(chosen.bounds, (xrast_rect){(int32_t)x, y, 1, 1});
                }
            }
        }
    }
    return chosen;
}
