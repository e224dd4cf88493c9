#include "tools/explain/verdict.h"

#include <string.h>

#include "base/text.h"
#include "tools/replay/steps.h"

_Static_assert(sizeof(xr_verdict) == 6 * sizeof(xr_step *) + 8, "a verdict's bytes are a key");

/* How a fragment that showed stands to what was there. */
typedef enum top_reason { UNOPPOSED, NEARER, TIED, BEHIND, OVER_NO_DEPTH } top_reason;

/* Why a fragment did not show, from the least telling to the most. */
typedef enum loser_reason {
    CULLED = 1,
    HIDDEN, /* The depth test did its everyday work. */
    NO_COLOR,
    NO_CHANGE,
    DISCARDED,
    DEPTH_REFUSED,
    STENCIL_REFUSED,
} loser_reason;

enum { COLOR_CHANNELS = XRAST_CHANNEL_R | XRAST_CHANNEL_G | XRAST_CHANNEL_B };

static bool is_draw(const xr_step *step)
{
    return step && step->kind == XR_STEP_DRAW;
}

static bool same_object(const xr_step *a, const xr_step *b)
{
    return is_draw(a) && is_draw(b) && a->draw.entry->part->object == b->draw.entry->part->object;
}

/* An object's own back faces and far sides explain nothing where that object shows. */
static bool is_telling(const xr_verdict *verdict, const xr_step *loser, loser_reason reason)
{
    const bool shows = same_object(loser, verdict->top) || same_object(loser, verdict->base);
    return loser && loser != verdict->top && !(shows && reason <= HIDDEN);
}

/* Taking in events. */

void xr_verdict_add_clear(xr_verdict *verdict, const xr_replay *replay)
{
    if (replay->step->clear.buffers & XRAST_BUFFER_COLOR) {
        *verdict = (xr_verdict){.base = replay->step, .top = replay->step};
    }
}

static bool reads_destination(xrast_blend_factor factor)
{
    return factor == XRAST_FACTOR_DST_COLOR || factor == XRAST_FACTOR_ONE_MINUS_DST_COLOR ||
           factor == XRAST_FACTOR_DST_ALPHA || factor == XRAST_FACTOR_ONE_MINUS_DST_ALPHA ||
           factor == XRAST_FACTOR_SRC_ALPHA_SATURATE;
}

bool xr_fragment_replaces_color(const xrast_blend_state *blend, const xrast_fragment_event *fragment)
{
    const uint8_t *kept = fragment->destination_factor;
    return (blend->write_mask & COLOR_CHANNELS) == COLOR_CHANNELS && blend->color.op < XRAST_BLEND_MIN &&
           !reads_destination(blend->color.source) && (kept[0] | kept[1] | kept[2]) == 0;
}

/* 0 for a fragment that shows. */
static loser_reason why_unseen(const xrast_state *state, const xrast_fragment_event *fragment)
{
    const xrast_compare test = state->depth.compare;
    const bool everyday = test == XRAST_COMPARE_LESS || test == XRAST_COMPARE_LEQUAL;
    switch (fragment->outcome) {
    case XRAST_OUTCOME_CULLED: return CULLED;
    case XRAST_OUTCOME_DISCARDED: return DISCARDED;
    case XRAST_OUTCOME_STENCIL_FAIL: return STENCIL_REFUSED;
    case XRAST_OUTCOME_DEPTH_FAIL:
        return everyday && fragment->depth > fragment->before.depth ? HIDDEN : DEPTH_REFUSED;
    default: break;
    }
    if (!(state->blend.write_mask & COLOR_CHANNELS)) {
        return NO_COLOR;
    }
    const bool unchanged = memcmp(fragment->before.color, fragment->after.color, 3) == 0;
    return unchanged && !xr_fragment_replaces_color(&state->blend, fragment) ? NO_CHANGE : 0;
}

static void add_loser(xr_verdict *verdict, const xr_replay *replay, const xrast_fragment_event *fragment,
                      loser_reason reason)
{
    const bool outranked =
        reason < verdict->loser_reason && is_telling(verdict, verdict->loser, verdict->loser_reason);
    if (outranked || !is_telling(verdict, replay->step, reason)) {
        return;
    }
    const xr_writers writers = xr_replay_writers(replay, fragment->x, fragment->y);
    verdict->loser = replay->step;
    verdict->loser_reason = (uint8_t)reason;
    verdict->loser_rival = reason == STENCIL_REFUSED ? writers.stencil : writers.depth;
    verdict->loser_stencil = fragment->before.stencil;
    verdict->loser_in_front = fragment->depth < fragment->before.depth;
}

static top_reason why_seen(const xrast_fragment_event *fragment, const xr_writers *writers, bool replaces)
{
    if (is_draw(writers->depth) && fragment->depth > fragment->before.depth) {
        return BEHIND;
    }
    if (!replaces) {
        return UNOPPOSED;
    }
    if (is_draw(writers->color) && writers->color != writers->depth &&
        !same_object(writers->color, writers->depth)) {
        return OVER_NO_DEPTH;
    }
    if (!is_draw(writers->depth)) {
        return UNOPPOSED;
    }
    return fragment->depth < fragment->before.depth ? NEARER : TIED;
}

static void add_top(xr_verdict *verdict, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    const xrast_stencil_state *stencil = &replay->state.stencil;
    const xrast_stencil_face *face = fragment->triangle->front_facing ? &stencil->front : &stencil->back;
    const xr_writers writers = xr_replay_writers(replay, fragment->x, fragment->y);
    const bool replaces = xr_fragment_replaces_color(&replay->state.blend, fragment);
    verdict->several_blenders =
        !replaces && verdict->blends > 0 && (verdict->several_blenders || verdict->top != replay->step);
    verdict->blends = replaces ? 0 : (uint16_t)(verdict->blends + (verdict->blends < UINT16_MAX));
    verdict->base = replaces ? replay->step : verdict->base;
    verdict->top = replay->step;
    if (!is_telling(verdict, verdict->loser, verdict->loser_reason) && verdict->loser_reason <= HIDDEN) {
        verdict->loser = NULL;
    }
    verdict->top_reason = (uint8_t)why_seen(fragment, &writers, replaces);
    verdict->top_rival = verdict->top_reason == OVER_NO_DEPTH ? writers.color : writers.depth;
    verdict->top_marker = face->compare == XRAST_COMPARE_ALWAYS ? NULL : writers.stencil;
    verdict->top_stencil = fragment->before.stencil;
}

void xr_verdict_add_fragment(xr_verdict *verdict, const xr_replay *replay,
                             const xrast_fragment_event *fragment)
{
    const loser_reason reason = why_unseen(&replay->state, fragment);
    if (reason) {
        add_loser(verdict, replay, fragment, reason);
    } else {
        add_top(verdict, replay, fragment);
    }
}

/* The sentence. */

static const char *name(xr_task *task, const xr_step *step)
{
    if (!is_draw(step)) {
        return xr_step_label(task, step);
    }
    const xrast_scene_draw draw = xr_step_describe(step);
    switch (draw.role) {
    case XRAST_ROLE_SKY: return xr_format(task, "the sky (draw %zu)", draw.number);
    case XRAST_ROLE_EFFECT:
        return xr_format(task, "the effect \"%s\" (draw %zu)", draw.material, draw.number);
    default: return xr_format(task, "\"%s\" (draw %zu)", draw.object, draw.number);
    }
}

static const char *rival_name(xr_task *task, const xr_step *rival, const xr_step *step)
{
    return rival == step ? "another of its own triangles" : name(task, rival);
}

static const char *base_name(xr_task *task, const xr_step *base)
{
    if (is_draw(base)) {
        return name(task, base);
    }
    return base && base->camera ? xr_format(task, "the background of %s", xr_camera_label(task, base->camera))
                                : "the black that the frame starts with";
}

static const char *depth_test_name(const xr_step *step)
{
    return xrast_compare_name(xr_step_state(step).depth.compare);
}

static const char *what_shows(xr_task *task, const xr_verdict *verdict)
{
    const char *base = base_name(task, verdict->base);
    if (verdict->blends == 0) {
        return base;
    }
    const char *top = name(task, verdict->top);
    const char *at_least = verdict->blends == UINT16_MAX ? "at least " : "";
    if (verdict->several_blenders) {
        return xr_format(task, "%s as the last of %s%u blends over %s", top, at_least, verdict->blends, base);
    }
    return verdict->blends == 1
               ? xr_format(task, "%s blended over %s", top, base)
               : xr_format(task, "%s blended %s%u times over %s", top, at_least, verdict->blends, base);
}

/* NULL if depth had no say. */
static const char *depth_clause(xr_task *task, const xr_verdict *verdict)
{
    if (verdict->top_reason == UNOPPOSED || verdict->top->draw.render_pass->role == XRAST_ROLE_EFFECT) {
        return NULL;
    }
    const char *rival = rival_name(task, verdict->top_rival, verdict->top);
    switch (verdict->top_reason) {
    case NEARER: return xr_format(task, "it is nearer than %s", rival);
    case TIED: return xr_format(task, "it has the same depth as %s and came later", rival);
    case BEHIND:
        return xr_format(task, "ZTest %s lets it through behind %s", depth_test_name(verdict->top), rival);
    default: return xr_format(task, "it came after %s, whose depth is not in the buffer", rival);
    }
}

static const char *stencil_clause(xr_task *task, const xr_verdict *verdict)
{
    return verdict->top_marker
               ? xr_format(task, "its stencil test accepts the %u left by %s", verdict->top_stencil,
                           rival_name(task, verdict->top_marker, verdict->top))
               : NULL;
}

static const char *why_it_shows(xr_task *task, const xr_verdict *verdict)
{
    if (!is_draw(verdict->top)) {
        return verdict->loser ? "" : ", because no triangle covered it after that";
    }
    const char *stencil = stencil_clause(task, verdict);
    const char *depth = depth_clause(task, verdict);
    if (stencil && depth) {
        return xr_format(task, ", because %s and %s", stencil, depth);
    }
    if (stencil || depth) {
        return xr_format(task, ", because %s", stencil ? stencil : depth);
    }
    const bool covers_all = verdict->top->draw.render_pass->role == XRAST_ROLE_EFFECT;
    return covers_all ? ", which covers the camera's whole view" : ", because nothing hid it";
}

static const char *depth_refusal(xr_task *task, const xr_verdict *verdict)
{
    const char *test = depth_test_name(verdict->loser);
    if (!is_draw(verdict->loser_rival)) {
        return xr_format(task, "failed ZTest %s against the far depth left by %s", test,
                         name(task, verdict->loser_rival));
    }
    return xr_format(task, "failed ZTest %s %s %s", test, verdict->loser_in_front ? "in front of" : "against",
                     rival_name(task, verdict->loser_rival, verdict->loser));
}

static const char *loser_fate(xr_task *task, const xr_verdict *verdict)
{
    switch (verdict->loser_reason) {
    case CULLED: return "covers it only with a culled face";
    case HIDDEN:
        return xr_format(task, "failed the depth test behind %s",
                         rival_name(task, verdict->loser_rival, verdict->loser));
    case NO_COLOR: return "passed both tests, but its ColorMask writes no colour";
    case NO_CHANGE: return "passed both tests, but its blend changed nothing";
    case DISCARDED: return "was discarded by its shader";
    case DEPTH_REFUSED: return depth_refusal(task, verdict);
    default:
        return xr_format(task, "failed its stencil test against the %u left by %s", verdict->loser_stencil,
                         rival_name(task, verdict->loser_rival, verdict->loser));
    }
}

const char *xr_verdict_sentence(xr_task *task, const xr_verdict *verdict)
{
    const char *aside = "";
    if (is_telling(verdict, verdict->loser, verdict->loser_reason)) {
        aside = xr_format(task, "; %s %s", name(task, verdict->loser), loser_fate(task, verdict));
    }
    return xr_format(task, "The pixel shows %s%s%s.", what_shows(task, verdict), why_it_shows(task, verdict),
                     aside);
}
