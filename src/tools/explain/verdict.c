/* Picks out of a history what shows, why it shows, and the surface that the user is likeliest to be missing.
 */
#include "tools/explain/explain.h"

#include <string.h>

#include "base/text.h"

_Static_assert(sizeof(xr_verdict) == 7 * sizeof(xr_action *) + 8, "a verdict's bytes are a key");

/* Why the last fragment to colour the sample got there: depth had no say; or it is nearer than, level with or
 * behind the stored depth; or it replaced the colour of a surface whose depth is not in the buffer. */
typedef enum top_reason { UNOPPOSED, NEARER, TIED, BEHIND, OVER_NO_DEPTH } top_reason;

/* Why a fragment did not show, from the least telling to the most. */
typedef enum loser_reason {
    SHOWS,
    CULLED,
    COVERED,   /* It was drawn, and then something replaced it. */
    HIDDEN,    /* It failed the usual depth test behind something. This ranks with COVERED. */
    NO_COLOR,  /* It passed, but its ColorMask has no red, green or blue. */
    NO_CHANGE, /* It passed, but its blend left the colour as it was. */
    DISCARDED,
    DEPTH_REFUSED,    /* It failed another ZTest, or failed without being farther. */
    HIDDEN_BY_UNSEEN, /* It failed behind something that wrote depth but left no colour. */
    STENCIL_REFUSED,
} loser_reason;

static bool is_draw(const xr_action *action)
{
    return action && action->is_draw;
}

/* In a recording, each draw is an object. */
static bool same_object(const xr_action *a, const xr_action *b)
{
    return a && b && a->object && b->object ? a->object == b->object : a == b;
}

static const xr_action *writer_before(const xr_history *history, const xr_event *event, xrast_buffer buffer)
{
    const xr_event *writer = xr_last_writer(history, event, buffer);
    return writer ? writer->by : NULL;
}

static bool colors_it(const xr_event *event)
{
    return event->replaces || memcmp(event->color_before, event->color, sizeof event->color) != 0;
}

/* What shows. */

static top_reason why_seen(const xr_event *top, const xr_action *colored_by)
{
    const xr_action *depth_by = top->depth_writer ? top->depth_writer->by : NULL;
    if (depth_by && top->depth > top->stored_depth) {
        return BEHIND;
    }
    if (!top->replaces) {
        return UNOPPOSED;
    }
    if (is_draw(colored_by) && !same_object(colored_by, depth_by)) {
        return OVER_NO_DEPTH;
    }
    if (!depth_by) {
        return UNOPPOSED;
    }
    return top->depth < top->stored_depth ? NEARER : TIED;
}

static void judge_top(const xr_history *history, const xr_event *top, xr_verdict *verdict)
{
    const xr_action *colored_by = writer_before(history, top, XRAST_BUFFER_COLOR);
    verdict->top_reason = (uint8_t)why_seen(top, colored_by);
    verdict->top_rival =
        verdict->top_reason == OVER_NO_DEPTH ? colored_by : writer_before(history, top, XRAST_BUFFER_DEPTH);
    if (top->by->reads_stencil && xr_face_of(top)->compare != XRAST_COMPARE_ALWAYS) {
        verdict->top_marker = writer_before(history, top, XRAST_BUFFER_STENCIL);
        verdict->top_stencil = top->stored_stencil;
    }
}

/* Goes forward from the last event that replaced the colour, and counts the blends that changed it since. */
static void find_top(const xr_history *history, xr_verdict *verdict)
{
    const xr_event *top = NULL;
    for (const xr_event *event = history->base; event < history->end; event++) {
        if (event->by->is_effect && xr_is_written(event) && event->by->draws_color) {
            verdict->effect = event->by;
        } else if (event->replaces) {
            verdict->base = event->by;
            top = event;
        } else if (colors_it(event)) {
            verdict->several_blenders |= verdict->blends > 0 && top->by != event->by;
            verdict->blends = (uint16_t)(verdict->blends + (verdict->blends < UINT16_MAX));
            top = event;
        }
    }
    verdict->top = top ? top->by : NULL;
    if (top && !top->is_clear) {
        judge_top(history, top, verdict);
    }
}

/* What does not. */

static loser_reason why_depth_failed(const xr_verdict *verdict, const xr_event *event)
{
    const xr_event *rival = event->depth_writer;
    if (!event->by->has_usual_ztest || event->depth <= event->stored_depth) {
        return DEPTH_REFUSED;
    }
    if (rival && same_object(rival->by, event->by) && colors_it(rival)) {
        return SHOWS; /* The fragment in front speaks for the object. */
    }
    const bool unseen = rival && !colors_it(rival) && !same_object(rival->by, verdict->top) &&
                        !same_object(rival->by, verdict->base);
    return unseen && event->by->draws_color ? HIDDEN_BY_UNSEEN : HIDDEN;
}

static loser_reason why_unseen(const xr_history *history, const xr_verdict *verdict, const xr_event *event)
{
    switch ((xrast_outcome)event->outcome) {
    case XRAST_OUTCOME_CULLED: return CULLED;
    case XRAST_OUTCOME_DISCARDED: return DISCARDED;
    case XRAST_OUTCOME_STENCIL_FAIL: return STENCIL_REFUSED;
    case XRAST_OUTCOME_DEPTH_FAIL: return why_depth_failed(verdict, event);
    case XRAST_OUTCOME_WRITTEN: break;
    }
    if (colors_it(event)) {
        return event < history->base ? COVERED : SHOWS;
    }
    return event->by->draws_color ? NO_CHANGE : NO_COLOR;
}

/* Whether the loser is worth naming. Where an object shows, or is named already as the rival of what shows,
 * nobody wonders why its back faces and far side do not. */
static bool is_telling(const xr_verdict *verdict, const xr_action *loser, loser_reason reason)
{
    const bool shows = same_object(loser, verdict->top) || same_object(loser, verdict->base) ||
                       (verdict->top_reason != UNOPPOSED && same_object(loser, verdict->top_rival));
    return reason != SHOWS && loser != verdict->top && !(shows && reason <= HIDDEN);
}

static loser_reason rank_of(loser_reason reason)
{
    return reason == COVERED ? HIDDEN : reason;
}

/* Goes back as far as the last clear of the colour, and picks the fragment with the most telling reason.
 * Among those with the same reason, the nearest is the one that would have shown. */
static void find_loser(const xr_history *history, xr_verdict *verdict)
{
    const xr_event *loser = NULL;
    for (const xr_event *event = history->end;
         event > history->events && !(event[-1].is_clear && event[-1].replaces);) {
        const loser_reason reason = (--event)->is_clear ? SHOWS : why_unseen(history, verdict, event);
        if (is_telling(verdict, event->by, reason) &&
            (!loser || rank_of(reason) > rank_of(verdict->loser_reason) ||
             (rank_of(reason) == rank_of(verdict->loser_reason) && event->depth < loser->depth))) {
            loser = event;
            verdict->loser_reason = (uint8_t)reason;
        }
    }
    if (loser) {
        const bool by_stencil = verdict->loser_reason == STENCIL_REFUSED;
        verdict->loser = loser->by;
        verdict->loser_rival =
            writer_before(history, loser, by_stencil ? XRAST_BUFFER_STENCIL : XRAST_BUFFER_DEPTH);
        verdict->loser_rival = verdict->loser_reason == COVERED ? verdict->base : verdict->loser_rival;
        verdict->loser_stencil = by_stencil ? loser->stored_stencil : 0;
        verdict->loser_in_front = loser->depth < loser->stored_depth;
    }
}

xr_verdict xr_verdict_of(const xr_history *history)
{
    xr_verdict verdict = {0};
    find_top(history, &verdict);
    find_loser(history, &verdict);
    return verdict;
}

/* The sentence. */

typedef struct speaker {
    xr_task *task;
    const xr_frame *frame;
    const xr_verdict *verdict;
} speaker;

static const char *name(const speaker *say, const xr_action *action)
{
    return action ? xr_command_name(say->task, say->frame, action->command) : "the start of the frame";
}

static const char *rival_name(const speaker *say, const xr_action *rival, const xr_action *draw)
{
    return rival == draw ? "another of its own triangles" : name(say, rival);
}

static const char *base_name(const speaker *say)
{
    const xr_action *base = say->verdict->base;
    const xr_camera *camera = base ? base->camera : NULL;
    if (is_draw(base) || (base && !say->frame->scene)) {
        return name(say, base);
    }
    return camera ? xr_format(say->task, "the background of %s", xr_camera_label(say->task, camera))
                  : "the black that the frame starts with";
}

/* The base of the colour, with what was blended over it. */
static const char *layers(const speaker *say)
{
    const xr_verdict *verdict = say->verdict;
    const char *base = base_name(say);
    if (verdict->blends == 0) {
        return base;
    }
    const char *top = name(say, verdict->top);
    const char *at_least = verdict->blends == UINT16_MAX ? "at least " : "";
    if (verdict->several_blenders) {
        return xr_format(say->task, "%s as the last of %s%u blends over %s", top, at_least, verdict->blends,
                         base);
    }
    return verdict->blends == 1
               ? xr_format(say->task, "%s blended over %s", top, base)
               : xr_format(say->task, "%s blended %s%u times over %s", top, at_least, verdict->blends, base);
}

const char *xr_verdict_subject(xr_task *task, const xr_frame *frame, const xr_verdict *verdict)
{
    const speaker say = {task, frame, verdict};
    return verdict->effect ? xr_format(task, "what %s made of %s", name(&say, verdict->effect), layers(&say))
                           : layers(&say);
}

/* NULL if depth had no say. */
static const char *depth_clause(const speaker *say)
{
    const xr_verdict *verdict = say->verdict;
    const char *rival = rival_name(say, verdict->top_rival, verdict->top);
    switch ((top_reason)verdict->top_reason) {
    case UNOPPOSED: break;
    case NEARER: return xr_format(say->task, "it is nearer than %s", rival);
    case TIED: return xr_format(say->task, "it has the same depth as %s and came later", rival);
    case BEHIND:
        return xr_format(say->task, "ZTest %s lets it through behind %s",
                         xrast_compare_name(verdict->top->state.depth.compare), rival);
    case OVER_NO_DEPTH:
        return xr_format(say->task, "it came after %s, whose depth is not in the buffer", rival);
    }
    return NULL;
}

/* The clause that starts ", because". The background needs none if the sentence goes on to say what lost, or
 * names an effect. */
static const char *why_it_shows(const speaker *say)
{
    const xr_verdict *verdict = say->verdict;
    if (!is_draw(verdict->top)) {
        return verdict->loser || verdict->effect ? "" : ", because nothing was drawn there after that";
    }
    const char *depth = depth_clause(say);
    if (!verdict->top_marker) {
        return xr_format(say->task, ", because %s", depth ? depth : "nothing hid it");
    }
    return xr_format(say->task, ", because its stencil test accepts the %u left by %s%s%s",
                     verdict->top_stencil, rival_name(say, verdict->top_marker, verdict->top),
                     depth ? " and " : "", depth ? depth : "");
}

static const char *depth_refusal(const speaker *say, const char *rival)
{
    const xr_verdict *verdict = say->verdict;
    const char *side = !is_draw(verdict->loser_rival) ? "against the depth left by"
                       : verdict->loser_in_front      ? "in front of"
                                                      : "against";
    return xr_format(say->task, "failed ZTest %s %s %s",
                     xrast_compare_name(verdict->loser->state.depth.compare), side, rival);
}

static const char *why_it_lost(const speaker *say)
{
    const xr_verdict *verdict = say->verdict;
    const char *rival = rival_name(say, verdict->loser_rival, verdict->loser);
    switch ((loser_reason)verdict->loser_reason) {
    case SHOWS:
    case CULLED: break;
    case COVERED: return xr_format(say->task, "was drawn there, but %s covered it", rival);
    case HIDDEN: return xr_format(say->task, "failed the depth test behind %s", rival);
    case NO_COLOR: return "passed both tests, but its ColorMask writes no colour";
    case NO_CHANGE: return "passed both tests, but its blend changed nothing";
    case DISCARDED: return "was discarded by its shader";
    case DEPTH_REFUSED: return depth_refusal(say, rival);
    case HIDDEN_BY_UNSEEN:
        return xr_format(
            say->task, "failed the depth test behind %s, which wrote depth there but cannot be seen", rival);
    case STENCIL_REFUSED:
        return xr_format(say->task, "failed its stencil test against the %u left by %s",
                         verdict->loser_stencil, rival);
    }
    return "covers it only with a culled face";
}

static const char *account(const speaker *say)
{
    const xr_action *loser = say->verdict->loser;
    return xr_format(say->task, "%s%s%s", xr_verdict_subject(say->task, say->frame, say->verdict),
                     why_it_shows(say),
                     loser ? xr_format(say->task, "; %s %s", name(say, loser), why_it_lost(say)) : "");
}

static uint32_t count_alike(const char *const *accounts, uint32_t count, const char *wanted)
{
    uint32_t alike = 0;
    for (uint32_t i = 0; i < count; i++) {
        alike += strcmp(accounts[i], wanted) == 0;
    }
    return alike;
}

/* Samples whose accounts read the same are told together, in the order of the first of each. */
const char *xr_verdict_sentence(xr_task *task, const xr_frame *frame, const xr_verdict *samples,
                                uint32_t count)
{
    const char *accounts[XRAST_MAX_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        accounts[i] = account(&(speaker){task, frame, &samples[i]});
    }
    xr_text text = {0};
    xr_text_add(task, &text, "The pixel shows");
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t alike = count_alike(accounts, count, accounts[i]);
        if (count_alike(accounts, i, accounts[i]) == 0) {
            const char *share = i == 0 ? xr_format(task, ", in %u of its %u samples,", alike, count)
                                       : xr_format(task, "; and in %u it shows", alike);
            xr_text_format(task, &text, "%s %s", alike < count ? share : "", accounts[i]);
        }
    }
    return text.items;
}
