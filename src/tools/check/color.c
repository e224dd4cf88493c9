/* Mistakes in what ends up in the colour buffer, and with surfaces that are meant to be seen through. */
#include <string.h>

#include "tools/check/checker.h"

/* An alpha of up to CLEAR_ALPHA counts as 0, and one from OPAQUE_ALPHA on as 1. */
enum { ALPHA = 3, CLEAR_ALPHA = 2, OPAQUE_ALPHA = 250, TRANSPARENT_QUEUE = 3000 };

/* The old colour is kept whole, and something is added to it or taken from it. */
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

/* Whether two blended fragments would give another colour in the other order. Sums, products, Min and Max
 * come out the same in any order, and so does one blend with one colour.
 *
 * For the ordinary blend, with alphas a and b and colours A and B, the two orders differ by a b (A - B). That
 * must be more than LEVELS, so the colours must differ by more than LEVELS / (a b). */
static bool order_shows(const xr_event *first, const xr_event *second)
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

/* far-over-near */

/* A pass that blends is expected to leave its triangles unsorted, even where its alpha happens to be 1. */
static void find_far_over_near(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *top = sample->base;
    if (top == sample->end || !xr_is_written(top) || !top->replaces || top->by->blends) {
        return;
    }
    for (const xr_event *event = top; event > sample->events && event[-1].by == top->by; event--) {
        const xr_event *earlier = event - 1;
        if (xr_is_written(earlier) && xr_is_behind(top, earlier) &&
            xr_colors_differ(earlier->color, top->color)) {
            xr_blame(inspection, top->by, NULL);
            return;
        }
    }
}

static void describe_far_over_near(xr_finding *finding)
{
    const xrast_depth_state *depth = &finding->draw->state.depth;
    const bool usual = finding->draw->has_usual_ztest;
    xr_say(finding, xr_field_place(finding->draw, usual ? XR_STATE_ZWRITE : XR_STATE_ZTEST),
           "%s drew a farther triangle over a nearer one of the same mesh at %s: with ZTest %s and ZWrite "
           "%s, the last triangle in the mesh wins",
           finding->culprit, finding->pixels, xrast_compare_name(depth->compare),
           depth->write ? "On" : "Off");
    if (usual) {
        xr_edit_state(xr_propose(finding), finding->draw, XR_STATE_ZWRITE, "ZWrite=On");
    }
}

const xr_rule xr_rule_far_over_near = {"far-over-near", .inspect = find_far_over_near,
                                       .needs = XR_TRAIT_UNUSUAL_ZTEST | XR_TRAIT_LEAVES_DEPTH,
                                       .describe = describe_far_over_near, .least_square = 2};

/* double-blend */

/* At an alpha of 1 a later triangle replaces an earlier one, which is worth a note only if that was nearer.
 */
static void find_double_blend(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *last = NULL;
    const xr_event *event = sample->base;
    /* The base may be a later triangle of a draw, so the search starts at that draw's first fragment. */
    while (event > sample->events && event < sample->end && event[-1].by == event->by) {
        event--;
    }
    for (; event < sample->end; event++) {
        if (!event->by->blends || !changed_color(event)) {
            continue;
        }
        if (last && last->by == event->by && (!event->replaces || xr_is_behind(event, last))) {
            xr_blame(inspection, event->by, NULL)->is_flagged |= order_shows(last, event);
        }
        last = event;
    }
}

/* The pass marks each pixel in the top bit, and skips those that are marked. That keeps the first
 * triangle, near or far, so it is no fix where their order shows. */
bool xr_blend_once(xr_fix *fix, const xr_action *draw, bool is_unsorted)
{
    if (is_unsorted || draw->reads_stencil || draw->writes_stencil) {
        return false;
    }
    xr_edit_state(fix, draw, XR_STATE_STENCIL_REF,
                  "Stencil.Ref=128;Stencil.ReadMask=128;Stencil.WriteMask=128;"
                  "Stencil.Comp=NotEqual;Stencil.Pass=Replace");
    return true;
}

static void describe_double_blend(xr_finding *finding)
{
    const bool unsorted = finding->tally->is_flagged;
    xr_say(finding, xr_field_place(finding->draw, XR_STATE_BLEND_SOURCE),
           "%s blended more than once at %s, where its mesh overlaps itself%s", finding->culprit,
           finding->pixels,
           unsorted ? "; its triangles are not sorted, so their order in the mesh shows" : "");
    if (!xr_blend_once(xr_propose(finding), finding->draw, unsorted)) {
        finding->fixes.count = 0;
    }
}

const xr_rule xr_rule_double_blend = {"double-blend", .inspect = find_double_blend, .needs = XR_TRAIT_BLENDS,
                                      .describe = describe_double_blend, .is_note = true};

/* sky-overdraw */

/* The sky is drawn after the opaque queues, wherever the depth is still that of the clear. So it covers
 * whatever was drawn there with ZWrite Off. */
static void find_sky_overdraw(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *sky = sample->base;
    if (sky == sample->end || !xr_is_written(sky) || sky->by->role != XRAST_ROLE_SKY) {
        return;
    }
    for (const xr_event *event = sky; event > sample->events && !event[-1].is_clear; event--) {
        const xr_event *earlier = event - 1;
        if (xr_is_written(earlier) && earlier->by->draws_color && !earlier->by->state.depth.write) {
            xr_blame(inspection, earlier->by, sky->by);
        }
    }
}

static void describe_sky_overdraw(xr_finding *finding)
{
    xr_say(finding, xr_queue_place(finding->draw),
           "%s wrote no depth in queue %d, so the sky (draw %u) covered it at %s", finding->culprit,
           finding->draw->queue, finding->other->command->number, finding->pixels);
    xr_propose_after_sky(finding);
}

const xr_rule xr_rule_sky_overdraw = {"sky-overdraw", .inspect = find_sky_overdraw, .needs = XR_TRAIT_SKY,
                                      .describe = describe_sky_overdraw};

/* depth-without-colour */

/* The reset that starts a frame has no camera. It stands for whatever a real screen was left with. */
static bool gives_color(const xr_event *event)
{
    if (event->is_clear) {
        return event->replaces && event->by->camera;
    }
    return xr_is_written(event) && event->by->draws_color && !event->by->is_effect;
}

static void find_depth_without_color(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (gives_color(event)) {
            return;
        }
    }
    const xr_event *writer = xr_last_writer(sample, sample->end, XRAST_BUFFER_DEPTH);
    if (writer && !writer->is_clear) {
        xr_blame(inspection, writer->by, NULL);
    }
}

static void describe_depth_without_color(xr_finding *finding)
{
    xr_say(finding, xr_field_place(finding->draw, XR_STATE_COLOR_MASK),
           "%s wrote depth at %s that got no colour in this frame: they are black here, and on a GPU keep "
           "whatever was there before",
           finding->culprit, finding->pixels);
    xr_propose_after_sky(finding);
}

const xr_rule xr_rule_depth_without_colour = {"depth-without-colour", .inspect = find_depth_without_color,
                                              .needs = XR_TRAIT_HIDES_UNSEEN,
                                              .describe = describe_depth_without_color};

/* transparent-writes-depth */

/* It was discarded, or its alpha is so low that it left the colour as it was. */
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
static const xr_event *color_of(const xr_history *sample, const xr_event *writer)
{
    for (const xr_event *event = writer; event < sample->end; event++) {
        if (xr_copies_of(event->by) == xr_copies_of(writer->by) && event->by->draws_color &&
            !xr_is_behind(event, writer) &&
            (xr_is_written(event) || event->outcome == XRAST_OUTCOME_DISCARDED)) {
            return event;
        }
    }
    return NULL;
}

/* Looks for a fragment that failed the depth test only because of a surface that can be seen through: it is
 * behind that surface, and would have passed against the depth from before it. Within one character that is
 * the usual way to hide its far side, so there only a texel that is wholly clear counts. */
static void find_hidden_behind_glass(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->base; event < sample->end; event++) {
        const xr_event *writer = event->depth_writer;
        if (event->outcome != XRAST_OUTCOME_DEPTH_FAIL || !writer || writer <= sample->base ||
            xr_copies_of(writer->by)->draws_opaque || !event->by->has_usual_ztest ||
            !event->by->draws_color || !xr_is_behind(event, writer) || event->depth > writer->stored_depth ||
            xr_copies_of(sample->base->by) == xr_copies_of(writer->by)) {
            continue;
        }
        const xr_event *color = color_of(sample, writer);
        if (color && is_see_through(color) &&
            ((color == writer && is_clear_texel(color)) || !xr_is_same_character(writer->by, event->by))) {
            xr_blame(inspection, writer->by, event->by)->is_flagged |= is_clear_texel(color);
            inspection->explained = true;
        }
    }
}

static void describe_hidden_behind_glass(xr_finding *finding)
{
    xr_say(finding, xr_field_place(finding->draw, XR_STATE_ZWRITE),
           "%s wrote depth %s, and so cut away %s, which is behind it and was drawn later, at %s",
           finding->culprit,
           finding->tally->is_flagged ? "even where its alpha is 0" : "though it can be seen through",
           finding->draw == finding->other ? "another part of its own mesh" : finding->other_name,
           finding->pixels);
    /* ZWrite Off alone may leave the farther surface on top, so the last fix also changes the order. */
    xr_edit_state(xr_propose(finding), finding->draw, XR_STATE_ZWRITE, "ZWrite=Off");
    if (finding->draw->object != finding->other->object) {
        xr_propose_order(finding, finding->other, finding->draw, false);
        xr_fix *both = xr_propose(finding);
        xr_edit_queue(both, finding->draw, finding->other, finding->other->queue + 1);
        xr_edit_state(both, finding->draw, XR_STATE_ZWRITE, "ZWrite=Off");
    }
}

const xr_rule xr_rule_transparent_writes_depth = {
    "transparent-writes-depth", .inspect = find_hidden_behind_glass, .needs = XR_TRAIT_HIDES_UNSEEN,
    .describe = describe_hidden_behind_glass, .least_square = 2};

/* blended-out-of-order and opaque-over-transparent */

/* An x-ray asks to be drawn over what is nearer, by its ZTest or through a window of the stencil. A pass that
 * copies the screen first puts back what it covers. */
static bool is_drawn_over(const xr_event *event, const xr_event *glass)
{
    return xr_is_behind(event, glass) && event->by->has_usual_ztest &&
           xr_copies_of(event->by) != xr_copies_of(glass->by) && event->by->camera == glass->by->camera &&
           event->by->role != XRAST_ROLE_SKY && changed_color(event) &&
           !xr_shading_samples(event->by->shading, XR_GRAB_TEXTURE);
}

/* `glass` is the nearest surface so far that blended without leaving its depth. */
static void find_drawn_over_glass(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *glass = NULL;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (glass && event >= sample->base && is_drawn_over(event, glass) &&
            (!event->by->blends || order_shows(glass, event))) {
            const xr_rule *rule =
                event->by->blends ? &xr_rule_blended_out_of_order : &xr_rule_opaque_over_transparent;
            xr_blame_as(inspection, xr_key_of(rule, event->by, 0), event->by, glass->by);
            inspection->explained = true;
        }
        if (event->is_clear || (event->replaces && glass && !xr_is_behind(event, glass))) {
            glass = NULL;
        }
        if (event->by->blends && (!glass || event->depth < glass->depth) &&
            !(event->writes & XRAST_BUFFER_DEPTH) && event->by->has_usual_ztest && changed_color(event)) {
            glass = event;
        }
    }
}

static const char *why_it_came_later(xr_task *task, const xr_action *draw, const xr_action *glass)
{
    if (draw->render_pass != glass->render_pass) {
        return "it belongs to a later render pass";
    }
    if (draw->queue != glass->queue) {
        return xr_format(task, "its queue, %d, is after %d", draw->queue, glass->queue);
    }
    return xr_format(task, "queue %d is sorted %s by the centres of the objects", draw->queue,
                     draw->queue > XR_LAST_OPAQUE_QUEUE ? "far to near" : "near to far");
}

static void describe_drawn_over_glass(xr_finding *finding)
{
    xr_say(finding, xr_queue_place(finding->draw->blends ? finding->draw : finding->other),
           "%s was %s the nearer %s, which writes no depth, at %s: %s", finding->culprit,
           finding->draw->blends ? "blended over" : "painted over", finding->other_name, finding->pixels,
           why_it_came_later(finding->task, finding->draw, finding->other));
    if (finding->draw->queue <= XR_LAST_OPAQUE_QUEUE && !finding->draw->blends) {
        xr_edit_queue(xr_propose(finding), finding->other, finding->draw, TRANSPARENT_QUEUE);
    }
    xr_propose_order(finding, finding->draw, finding->other, true);
}

const xr_rule xr_rule_blended_out_of_order = {"blended-out-of-order", .inspect = find_drawn_over_glass,
                                              .needs = XR_TRAIT_BLENDS, .describe = describe_drawn_over_glass,
                                              .least_square = 2};
/* It has no `inspect` of its own, since find_drawn_over_glass blames for both rules. */
const xr_rule xr_rule_opaque_over_transparent = {"opaque-over-transparent",
                                                 .describe = describe_drawn_over_glass, .least_square = 2};
