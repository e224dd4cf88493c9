/* Mistakes with surfaces that are meant to be seen through. */
#include <string.h>

#include "tools/check/checker.h"

enum { ALPHA = 3, CLEAR_ALPHA = 2, OPAQUE_ALPHA = 250 };

/* transparent-writes-depth */

static bool is_clear_texel(const xr_event *event)
{
    const xrast_blend_equation *blend = &event->by->state.blend.color;
    const bool heeds_alpha =
        blend->source == XRAST_FACTOR_SRC_ALPHA || blend->destination == XRAST_FACTOR_ONE_MINUS_SRC_ALPHA;
    return !xr_is_written(event) || (heeds_alpha && event->source[ALPHA] <= CLEAR_ALPHA &&
                                     !xr_colors_differ(event->color_before, event->color));
}

/* A sum or a product lets the background through whatever its alpha. */
static bool is_see_through(const xr_event *event)
{
    return !xr_is_written(event) ||
           (event->by->blends && !event->replaces &&
            (event->source[ALPHA] < OPAQUE_ALPHA ||
             event->by->state.blend.color.destination != XRAST_FACTOR_ONE_MINUS_SRC_ALPHA));
}

/* The fragment that gives the writer's surface its colour: itself, or that of the pass after a depth pass. */
static const xr_event *color_of(const xr_history *pixel, const xr_event *writer)
{
    for (const xr_event *event = writer; event < pixel->end; event++) {
        if (xr_copies_of(event->by) == xr_copies_of(writer->by) && xr_draws_color(event->by) &&
            !xr_is_behind(event, writer) &&
            (xr_is_written(event) || event->outcome == XRAST_OUTCOME_DISCARDED)) {
            return event;
        }
    }
    return NULL;
}

/* A surface left depth, and yet what is behind it is meant to show. Within one character that is the way to
 * hide its far side, so there only a texel that is wholly clear counts. */
static void find_hidden_behind_glass(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->base; event < pixel->end; event++) {
        const xr_event *writer = event->depth_writer;
        if (event->outcome != XRAST_OUTCOME_DEPTH_FAIL || !writer || writer <= pixel->base ||
            xr_copies_of(writer->by)->draws_opaque || !xr_has_usual_depth_test(event->by) ||
            !xr_draws_color(event->by) || !xr_is_behind(event, writer) ||
            event->depth > writer->stored_depth ||
            xr_copies_of(pixel->base->by) == xr_copies_of(writer->by)) {
            continue;
        }
        const xr_event *color = color_of(pixel, writer);
        if (color && is_see_through(color) &&
            ((color == writer && is_clear_texel(color)) || !xr_is_same_character(writer->by, event->by))) {
            xr_blame(look, &xr_rule_transparent_writes_depth, pixel, writer->by, event->by);
            if (is_clear_texel(color)) {
                xr_flag(look, &xr_rule_transparent_writes_depth, writer->by);
            }
            look->explained = true;
        }
    }
}

static xr_wording word_hidden_behind_glass(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->draw, XR_STATE_ZWRITE),
        xr_format(checker->task,
                  "%s wrote depth %s, and so cut away %s, which is behind it and was drawn later, at %s",
                  xr_culprit_name(checker, tally),
                  tally->is_flagged ? "even where its alpha is 0" : "though it can be seen through",
                  tally->draw == tally->other ? "another part of its own mesh"
                                              : xr_draw_name(checker, tally->other),
                  xr_pixel_count(checker, tally->pixels))};
}

/* ZWrite Off alone may leave the farther surface on top, so the last candidate also changes the order. */
static void mend_hidden_behind_glass(xr_proposals *fixes, const xr_tally *tally)
{
    xr_edit_state(fixes, xr_propose(fixes), tally->draw, XR_STATE_ZWRITE, "ZWrite=Off");
    if (xr_object_of(tally->draw) != xr_object_of(tally->other)) {
        xr_propose_order(fixes, tally->other, tally->draw, false);
        xr_edit_queue(fixes, xr_propose(fixes), tally->draw, tally->other, xr_queue_of(tally->other) + 1);
        xr_edit_state(fixes, &fixes->list.items[fixes->list.count - 1], tally->draw, XR_STATE_ZWRITE,
                      "ZWrite=Off");
    }
}

const xr_rule xr_rule_transparent_writes_depth = {
    "transparent-writes-depth",          .inspect = find_hidden_behind_glass, .needs = XR_TRAIT_HIDES_UNSEEN,
    .propose = mend_hidden_behind_glass, .word = word_hidden_behind_glass,    .least_square = 2};

/* blended-out-of-order and opaque-over-transparent */

static bool adds(const xrast_blend_equation *equation)
{
    return equation->op != XRAST_BLEND_SUB && equation->destination == XRAST_FACTOR_ONE;
}

static bool multiplies(const xrast_blend_equation *equation)
{
    return (equation->source == XRAST_FACTOR_ZERO && equation->destination == XRAST_FACTOR_SRC_COLOR) ||
           (equation->source == XRAST_FACTOR_DST_COLOR &&
            (equation->destination == XRAST_FACTOR_ZERO || equation->destination == XRAST_FACTOR_SRC_COLOR));
}

/* Sums and products come out the same in any order. Two ordinary blends differ by the product of their
 * alphas and the difference of their colours. */
bool xr_order_shows(const xr_event *first, const xr_event *second)
{
    enum { LEVELS = 4 };
    const xrast_blend_equation *a = &first->by->state.blend.color;
    const xrast_blend_equation *b = &second->by->state.blend.color;
    if (memcmp(a, b, sizeof *a) != 0 || a->source != XRAST_FACTOR_SRC_ALPHA ||
        a->destination != XRAST_FACTOR_ONE_MINUS_SRC_ALPHA) {
        const bool alike = memcmp(a, b, sizeof *a) == 0 &&
                           (a->op >= XRAST_BLEND_MIN || a->source == XRAST_FACTOR_ONE_MINUS_DST_COLOR ||
                            !xr_colors_differ(first->source, second->source));
        return !alike && !(adds(a) && adds(b)) && !(multiplies(a) && multiplies(b));
    }
    const int both = first->source[ALPHA] * second->source[ALPHA];
    return both > 0 && xr_differ_by(first->source, second->source, LEVELS * UINT8_MAX * UINT8_MAX / both);
}

static bool changed_color(const xr_event *event)
{
    return xr_is_written(event) && xr_colors_differ(event->color_before, event->color);
}

/* An x-ray asks to be drawn over what is nearer, by its ZTest or through a window of the stencil. A pass that
 * copies the screen first puts back what it covers. */
static bool is_drawn_over(const xr_event *event, const xr_event *glass)
{
    return xr_is_behind(event, glass) && xr_has_usual_depth_test(event->by) &&
           xr_copies_of(event->by) != xr_copies_of(glass->by) &&
           xr_camera_of(event->by) == xr_camera_of(glass->by) && xr_role_of(event->by) != XRAST_ROLE_SKY &&
           changed_color(event) && !xr_shading_samples(xr_shading_of(event->by), XR_GRAB_TEXTURE);
}

/* `glass` is the nearest surface so far that blended without leaving its depth. */
static void find_drawn_over_glass(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *glass = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (glass && event >= pixel->base && is_drawn_over(event, glass) &&
            (!event->by->blends || xr_order_shows(glass, event))) {
            xr_blame(look,
                     event->by->blends ? &xr_rule_blended_out_of_order : &xr_rule_opaque_over_transparent,
                     pixel, event->by, glass->by);
            look->explained = true;
        }
        if (event->is_clear || (event->replaces && glass && !xr_is_behind(event, glass))) {
            glass = NULL;
        }
        if (event->by->blends && (!glass || event->depth < glass->depth) &&
            !(event->writes & XRAST_BUFFER_DEPTH) && xr_has_usual_depth_test(event->by) &&
            changed_color(event)) {
            glass = event;
        }
    }
}

static const char *why_it_came_later(xr_task *task, const xr_action *draw, const xr_action *glass)
{
    if (xr_render_pass_of(draw) != xr_render_pass_of(glass)) {
        return "it belongs to a later render pass";
    }
    if (xr_queue_of(draw) != xr_queue_of(glass)) {
        return xr_format(task, "its queue, %d, is after %d", xr_queue_of(draw), xr_queue_of(glass));
    }
    return xr_format(task, "queue %d is sorted %s by the centres of the objects", xr_queue_of(draw),
                     xr_queue_of(draw) > XR_LAST_OPAQUE_QUEUE ? "far to near" : "near to far");
}

static xr_wording word_drawn_over_glass(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_queue_place(tally->draw->blends ? tally->draw : tally->other),
        xr_format(checker->task, "%s was %s the nearer %s, which writes no depth, at %s: %s",
                  xr_culprit_name(checker, tally), tally->draw->blends ? "blended over" : "painted over",
                  xr_draw_name(checker, tally->other), xr_pixel_count(checker, tally->pixels),
                  why_it_came_later(checker->task, tally->draw, tally->other))};
}

static void mend_drawn_over_glass(xr_proposals *fixes, const xr_tally *tally)
{
    enum { TRANSPARENT_QUEUE = 3000 };
    if (xr_queue_of(tally->draw) <= XR_LAST_OPAQUE_QUEUE && !tally->draw->blends) {
        xr_edit_queue(fixes, xr_propose(fixes), tally->other, tally->draw, TRANSPARENT_QUEUE);
    }
    xr_propose_order(fixes, tally->draw, tally->other, true);
}

const xr_rule xr_rule_blended_out_of_order = {"blended-out-of-order",        .inspect = find_drawn_over_glass,
                                              .needs = XR_TRAIT_BLENDS,      .propose = mend_drawn_over_glass,
                                              .word = word_drawn_over_glass, .least_square = 2};
const xr_rule xr_rule_opaque_over_transparent = {"opaque-over-transparent", .propose = mend_drawn_over_glass,
                                                 .word = word_drawn_over_glass, .least_square = 2};
