/* Counts the pixels that rules blame, and keeps where they are. */
#include <string.h>

#include "tools/check/checker.h"

enum { MOST_SPANS = 1 << 20 }; /* of all the findings; 24 bytes each */

xr_tally *xr_tally_for(xr_tallies *tallies, xr_tally_key key, const xr_action *draw)
{
    /* Neighbouring pixels mostly blame the same tally, which saves the look-up. */
    xr_tally *tally = tallies->latest;
    if (!tally || memcmp(&tally->key, &key, sizeof key) != 0) {
        tally = xr_map_get(&tallies->by_key, &key, sizeof key);
    }
    if (!tally) {
        tally = XR_NEW(tallies->task, xr_tally);
        tally->key = key;
        XR_PUSH(tallies->task, tallies->list, tally);
        xr_map_put(tallies->task, &tallies->by_key, &tally->key, sizeof key, tally);
    }
    tally->draw = tally->draw ? tally->draw : draw;
    tally->several_objects |= draw && tally->draw->object != draw->object;
    return tallies->latest = tally;
}

xr_tally_key xr_key_of(const xr_rule *rule, const xr_action *draw, uintptr_t variety)
{
    return (xr_tally_key){rule, draw->shading->pass, draw->material, draw->target, variety};
}

/* A span that continues the last one takes its place in the list. A band keeps every span, so that the limit
 * falls on the same one whatever the bands are. */
void xr_tally_add(xr_tallies *tallies, xr_tally *tally, xr_span span)
{
    xr_span *last = &tally->last;
    const bool joins = tally->pixels > 0 && last->y == span.y && last->x + last->length == span.x &&
                       last->draw == span.draw && last->other == span.other;
    tally->pixels += (uint64_t)span.length;
    if (joins) {
        last->length = (int16_t)(last->length + span.length);
        tally->spans.count -= !tally->lost_spans;
    } else {
        *last = span;
        tally->lost_spans |= ++tallies->span_count > MOST_SPANS && !tallies->of_band;
    }
    if (!tally->lost_spans) {
        XR_PUSH(tallies->task, tally->spans, *last);
    }
    if (last->length > tally->longest.length) {
        tally->longest = *last;
    }
}

xr_tally *xr_blame_as(xr_inspection *inspection, xr_tally_key key, const xr_action *draw,
                      const xr_action *other)
{
    xr_tally *tally = xr_tally_for(&inspection->tallies, key, draw);
    const xr_span pixel = {(int16_t)inspection->pixel->x, (int16_t)inspection->pixel->y, 1, draw, other};
    if (tally->pixels == 0 || tally->last.y != pixel.y || tally->last.x + tally->last.length <= pixel.x) {
        xr_tally_add(&inspection->tallies, tally, pixel);
    }
    return tally;
}

xr_tally *xr_blame(xr_inspection *inspection, const xr_action *draw, const xr_action *other)
{
    return xr_blame_as(inspection, xr_key_of(inspection->rule, draw, 0), draw, other);
}

/* Inspecting the pixels. */

/* Each band gets a copy of the inspection with empty tallies of its own, so its thread needs no lock. */
static void *begin_band(void *model, xr_task *task)
{
    xr_inspection *inspection = xr_copy(task, model, sizeof *inspection);
    inspection->tallies = (xr_tallies){task, .of_band = true};
    return inspection;
}

static void visit_pixel(void *state, const xr_traced_pixel *pixel)
{
    xr_inspection *inspection = state;
    inspection->pixel = pixel;
    inspection->explained = false;
    for (uint32_t i = 0; i < pixel->count; i++) {
        inspection->inspect(inspection, &pixel->samples[i]);
    }
}

static void end_band(void *user, void *state)
{
    xr_tallies *all = ((xr_inspection *)user)->totals;
    const xr_tallies *band = &((xr_inspection *)state)->tallies;
    for (size_t i = 0; i < band->list.count; i++) {
        const xr_tally *from = band->list.items[i];
        xr_tally *tally = xr_tally_for(all, from->key, from->draw);
        tally->several_objects |= from->several_objects;
        tally->is_flagged |= from->is_flagged;
        for (size_t span = 0; span < from->spans.count; span++) {
            xr_tally_add(all, tally, from->spans.items[span]);
        }
    }
}

void xr_inspect_pixels(xr_checker *checker, xr_trace_desc desc, xr_inspection inspection)
{
    inspection.checker = checker;
    inspection.totals = &checker->tallies;
    desc.target = checker->target;
    desc.user = &inspection;
    desc.begin = begin_band;
    desc.visit = visit_pixel;
    desc.end = end_band;
    xr_trace(checker->replay, &desc);
}

/* Asking where they are. */

static int find_pixel(const void *wanted, const void *candidate)
{
    const xr_span *pixel = wanted;
    const xr_span *span = candidate;
    if (pixel->y != span->y) {
        return pixel->y - span->y;
    }
    return pixel->x < span->x ? -1 : pixel->x >= span->x + span->length;
}

const xr_span *xr_tally_span_at(const xr_tally *tally, int32_t x, int32_t y)
{
    const xr_span pixel = {.x = (int16_t)x, .y = (int16_t)y};
    return tally->spans.count > 0
               ? bsearch(&pixel, tally->spans.items, tally->spans.count, sizeof pixel, find_pixel)
               : NULL;
}

/* Whether the rows above hold the rest of the square whose bottom right is at x of this span. */
static bool square_reaches_up(const xr_tally *tally, const xr_span *bottom, int32_t x, int32_t side)
{
    for (int32_t y = bottom->y - 1; y > bottom->y - side; y--) {
        const xr_span *above = xr_tally_span_at(tally, x, y);
        if (!above || above->draw != bottom->draw || above->other != bottom->other ||
            above->x > x - side + 1) {
            return false;
        }
    }
    return true;
}

bool xr_tally_has_square(const xr_tally *tally, int32_t side, const xr_tally *meeting)
{
    for (size_t i = 0; i < tally->spans.count; i++) {
        const xr_span *span = &tally->spans.items[i];
        for (int32_t x = span->x + side - 1; x < span->x + span->length; x++) {
            if ((!meeting || xr_tally_span_at(meeting, x, span->y)) &&
                square_reaches_up(tally, span, x, side)) {
                return true;
            }
        }
    }
    return false;
}
