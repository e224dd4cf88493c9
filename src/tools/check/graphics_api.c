/* Whether the picture depends on the graphics API. The frame is drawn again under the other one, and where
 * the two pictures differ, the first draw whose result differs is found in the two histories. */
#include <math.h>
#include <stdlib.h>

#include "tools/check/checker.h"

enum {
    LEVELS = 12,            /* Rounding in a shader that decodes depth can move a colour this far. */
    BLOCK = 4,              /* The side of a dither pattern. */
    MOST_DRAWS = 12,        /* that are compared at a pixel */
    STRIPE_PIXELS = 1 << 16 /* The other API's histories are kept for this many pixels at a time. */
};

typedef enum divergence { DEPTH, COVERAGE, COLOR } divergence;

/* What one draw did at a sample: its fragment that got furthest. */
typedef struct result {
    const xr_action *draw, *depth_writer; /* Both in the checker's own replay. */
    double depth, stored_depth;
    float slack;
    uint8_t outcome, color[3];
} result;

typedef struct results {
    result items[MOST_DRAWS];
    size_t count;
} results;

/* The frame under the other API. */
typedef struct other_api {
    const xr_checker *checker;
    xr_replay *replay;
    xrast_rect stripe;
    results *pixels; /* of the stripe */
} other_api;

/* Where the pictures differ. */

/* A dither pattern that is upside down has other pixels, but much the same mean. So the differences are
 * summed with their signs over the pattern's block. */
static bool means_differ(const uint8_t *ours, const uint8_t *theirs, xrast_target_desc format, int32_t x,
                         int32_t y)
{
    int sums[3] = {0};
    for (int32_t row = y - y % BLOCK; row < y - y % BLOCK + BLOCK && row < format.height; row++) {
        for (int32_t column = x - x % BLOCK; column < x - x % BLOCK + BLOCK && column < format.width;
             column++) {
            const size_t at = 4 * ((size_t)row * (size_t)format.width + (size_t)column);
            for (size_t channel = 0; channel < 3; channel++) {
                sums[channel] += ours[at + channel] - theirs[at + channel];
            }
        }
    }
    return abs(sums[0]) + abs(sums[1]) + abs(sums[2]) > 4 * LEVELS;
}

/* Marks the pixels that differ, and returns the rectangle around those that fill a square of 2 by 2. */
static xrast_rect mark_differences(xr_checker *checker, const uint8_t *theirs, uint8_t *mask)
{
    const uint8_t *ours = xr_drawn_color(checker);
    const size_t width = (size_t)checker->format.width;
    const size_t pixels = checker->pixels;
    xrast_rect bounds = {0};
    for (size_t i = 0; (i = xr_next_difference(ours, theirs, i, pixels)) < pixels; i++) {
        const xrast_rect pixel = {(int32_t)(i % width), (int32_t)(i / width), 1, 1};
        mask[i] = xr_differ_by(ours + 4 * i, theirs + 4 * i, LEVELS) &&
                  means_differ(ours, theirs, checker->format, pixel.x, pixel.y);
        const bool ends_square =
            mask[i] && pixel.x > 0 && pixel.y > 0 && mask[i - 1] && mask[i - width] && mask[i - width - 1];
        bounds = ends_square ? xr_rect_union(bounds, (xrast_rect){pixel.x - 1, pixel.y - 1, 2, 2}) : bounds;
    }
    return bounds;
}

/* Which draw is to blame. */

/* One result for each draw: its last written fragment, or else its first. Both replays have the same commands
 * in the same places, so an action's index finds it in the checker's. */
static void sum_up(const xr_checker *checker, const xr_replay *replay, const xr_history *sample, results *out)
{
    out->count = 0;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        const xr_action *draw = &checker->replay->actions[event->by - replay->actions];
        const bool goes_on = out->count > 0 && out->items[out->count - 1].draw == draw;
        if (event->is_clear || (goes_on ? !xr_is_written(event) : out->count == MOST_DRAWS)) {
            continue;
        }
        const xr_event *writer = event->depth_writer;
        out->count += !goes_on;
        out->items[out->count - 1] =
            (result){draw,
                     writer ? &checker->replay->actions[writer->by - replay->actions] : NULL,
                     event->depth,
                     event->stored_depth,
                     event->slack + (writer ? writer->slack : 0),
                     event->outcome,
                     {event->color[0], event->color[1], event->color[2]}};
    }
}

static results *results_at(const other_api *other, const xr_traced_pixel *pixel)
{
    return &other->pixels[(size_t)(pixel->y - other->stripe.y) * (size_t)other->stripe.width +
                          (size_t)(pixel->x - other->stripe.x)];
}

static void note_other_pixel(void *state, const xr_traced_pixel *pixel)
{
    const other_api *other = state;
    sum_up(other->checker, other->replay, pixel->shown, results_at(other, pixel));
}

/* The fault is in a pass's code, whatever its material. */
static xr_tally_key key_of(const xr_action *draw, divergence kind)
{
    return (xr_tally_key){&xr_rule_differs_between_apis, draw->shading->pass, .variety = kind};
}

/* What is wrong with the depth texture under any API has a finding of its own. `draw` is NULL for a clear. */
static void blame(xr_inspection *inspection, const xr_action *draw, divergence kind)
{
    if (draw && !draw->facts->decodes_perspective && !draw->facts->reads_it_early) {
        xr_blame_as(inspection, key_of(draw, kind), draw, NULL);
    }
}

/* The draw passed under one API and not under the other. It may have been discarded, or have met a rival
 * whose depth moved, or have moved itself. If none of those holds, rounding decided the test and nothing is
 * to blame. */
static void blame_test(xr_inspection *inspection, const result *ours, const result *theirs)
{
    const double rounding = 2 * ((double)ours->slack + theirs->slack);
    const bool meets_other_depth = fabs(ours->stored_depth - theirs->stored_depth) > rounding;
    const bool has_one_rival = ours->depth_writer == theirs->depth_writer;
    if (ours->outcome == XRAST_OUTCOME_DISCARDED || theirs->outcome == XRAST_OUTCOME_DISCARDED) {
        blame(inspection, ours->draw, COLOR);
    } else if (meets_other_depth && has_one_rival) {
        blame(inspection, ours->depth_writer, DEPTH);
    } else if (fabs(ours->depth - theirs->depth) > rounding) {
        blame(inspection, ours->draw, DEPTH);
    }
}

/* Merges the two lists by draw, and stops at the first that differs. A draw that only one list has is both
 * `ours` and `theirs`. One that wrote nothing under either API is passed over. */
static void find_divergence(xr_inspection *inspection, const xr_history *sample)
{
    if (sample != inspection->pixel->shown) {
        return;
    }
    results own;
    sum_up(inspection->checker, inspection->checker->replay, sample, &own);
    const results *other = results_at(inspection->user, inspection->pixel);
    const result *const own_end = own.items + own.count;
    const result *const other_end = other->items + other->count;
    for (const result *next = own.items, *other_next = other->items;
         next < own_end || other_next < other_end;) {
        const bool in_ours = next < own_end && (other_next == other_end || next->draw <= other_next->draw);
        const bool in_theirs = !in_ours || (other_next < other_end && other_next->draw == next->draw);
        const result *ours = in_ours ? next++ : other_next;
        const result *theirs = in_theirs ? other_next++ : ours;
        if (ours->outcome != XRAST_OUTCOME_WRITTEN && theirs->outcome != XRAST_OUTCOME_WRITTEN) {
            continue;
        }
        if (ours == theirs) {
            blame(inspection, ours->draw, COVERAGE);
        } else if (ours->outcome != theirs->outcome) {
            blame_test(inspection, ours, theirs);
        } else if (xr_differ_by(ours->color, theirs->color, LEVELS)) {
            const bool moved = ours->draw->state.depth.compare != XRAST_COMPARE_ALWAYS &&
                               fabs(ours->depth - theirs->depth) > 2 * ((double)ours->slack + theirs->slack);
            blame(inspection, ours->draw, moved ? DEPTH : COLOR);
        } else {
            continue;
        }
        return;
    }
}

/* Whether the same pass is blamed for more pixels in another way. A tie goes to the earlier kind. */
static bool has_larger_kind(const xr_checker *checker, const xr_tally *tally)
{
    for (divergence kind = DEPTH; kind <= COLOR; kind++) {
        const xr_tally_key key = key_of(tally->draw, kind);
        const xr_tally *other = xr_map_get(&checker->tallies.by_key, &key, sizeof key);
        if (other && (other->pixels > tally->pixels ||
                      (other->pixels == tally->pixels && kind < tally->key.variety))) {
            return true;
        }
    }
    return false;
}

/* A pass gets one finding. A draw that samples the picture only spreads the differences of those before it.
 * The first turn finds the earliest draw that differs. */
static void drop_knock_on_findings(const xr_checker *checker)
{
    const xr_action *first = NULL;
    for (int turn = 0; turn < 2; turn++) {
        for (size_t i = 0; i < checker->tallies.list.count; i++) {
            xr_tally *tally = checker->tallies.list.items[i];
            if (tally->key.rule == &xr_rule_differs_between_apis && xr_tally_has_square(tally, 2, NULL)) {
                const bool samples_picture =
                    tally->draw->is_effect || xr_shading_samples(tally->draw->shading, XR_GRAB_TEXTURE);
                first = !first || tally->draw < first ? tally->draw : first;
                tally->dropped = has_larger_kind(checker, tally) || (first < tally->draw && samples_picture);
            }
        }
    }
}

static void compare_apis(xr_checker *checker)
{
    if (checker->extent != XR_WHOLE_FRAME || checker->target ||
        xr_scene_silences(checker->scene, xr_rule_differs_between_apis.id)) {
        return;
    }
    xr_task scratch = xr_task_scratch(checker->task);
    other_api other = {checker, .replay = xr_replay_variant(&scratch, checker->replay, NULL, 0, true)};
    /* A shader that picks other passes for the other API means to differ. */
    if (other.replay && other.replay->count == checker->replay->count &&
        xr_has_same_order(other.replay->commands, checker->replay->commands, other.replay->count)) {
        uint8_t *mask = XR_NEW_ARRAY(&scratch, uint8_t, checker->pixels);
        xr_replay_draw(other.replay, other.replay->commands, other.replay->count);
        const xrast_rect bounds = mark_differences(checker, xrast_target_color(other.replay->picture), mask);
        const int32_t rows = bounds.width ? STRIPE_PIXELS / bounds.width : 0;
        const xrast_rect largest = {0, 0, bounds.width, rows < bounds.height ? rows : bounds.height};
        other.pixels = (void *)xr_alloc_large(&scratch, xr_rect_pixels(largest) * sizeof(results) + 1);
        for (int32_t y = bounds.y; y < bounds.y + bounds.height; y += rows) {
            other.stripe = xr_rect_overlap(bounds, (xrast_rect){bounds.x, y, bounds.width, rows});
            const xr_trace_desc desc = {
                .area = other.stripe, .mask = mask, .user = &other, .visit = note_other_pixel};
            xr_trace(other.replay, &desc);
            xr_inspect_pixels(checker, desc, (xr_inspection){find_divergence, .user = &other});
        }
        drop_knock_on_findings(checker);
    }
    xr_arena_destroy(scratch.arena);
}

static void describe_divergence(xr_finding *finding)
{
    static const char *const deeds[] = {
        [DEPTH] =
            "lies at another depth there, as when a shader changes clip z with no branch on UNITY_REVERSED_Z",
        [COVERAGE] = "covers them under only one of the two, which clip z to different ranges and disagree "
                     "on which way is up",
        [COLOR] = "works out another colour there, as when a shader uses a raw depth or a screen position "
                  "without allowing for UNITY_REVERSED_Z or UNITY_UV_STARTS_AT_TOP"};
    xr_say(finding, xr_pass_place(finding->draw), "%s change under --graphics-api %s, because %s %s",
           finding->pixels, xr_is_direct3d(finding->draw->scene) ? "opengl" : "direct3d", finding->culprit,
           deeds[finding->tally->key.variety]);
}

const xr_rule xr_rule_differs_between_apis = {"differs-between-apis", .end_target = compare_apis,
                                              .describe = describe_divergence, .least_square = 2};
