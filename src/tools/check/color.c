/* Mistakes in what ends up in the colour buffer. */
#include "tools/check/checker.h"

/* far-over-near */

/* A pass that blends is expected to leave its triangles unsorted, even where its alpha happens to be 1. */
static void find_far_over_near(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *top = pixel->base;
    if (top == pixel->end || !xr_is_written(top) || !top->replaces || top->by->blends) {
        return;
    }
    for (const xr_event *event = top; event > pixel->events && event[-1].by == top->by; event--) {
        const xr_event *earlier = event - 1;
        if (xr_is_written(earlier) && xr_is_behind(top, earlier) &&
            xr_colors_differ(earlier->color, top->color)) {
            xr_blame(look, &xr_rule_far_over_near, pixel, top->by, NULL);
            return;
        }
    }
}

static xr_wording word_far_over_near(const xr_checker *checker, const xr_tally *tally)
{
    const xrast_depth_state *depth = &tally->draw->state.depth;
    const bool usual = xr_has_usual_depth_test(tally->draw);
    return (xr_wording){
        XRAST_SEVERITY_WARNING,
        xr_field_place(checker, tally->draw, usual ? XR_STATE_ZWRITE : XR_STATE_ZTEST),
        xr_format(
            checker->task,
            "%s drew a farther triangle over a nearer one of the same mesh at %s: with ZTest %s and ZWrite "
            "%s, the last triangle in the mesh wins",
            xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels),
            xrast_compare_name(depth->compare), depth->write ? "On" : "Off")};
}

static void mend_far_over_near(xr_proposals *fixes, const xr_tally *tally)
{
    if (xr_has_usual_depth_test(tally->draw)) {
        xr_edit_state(fixes, xr_propose(fixes), tally->draw, XR_STATE_ZWRITE, "ZWrite=On");
    }
}

const xr_rule xr_rule_far_over_near = {"far-over-near",
                                       .inspect = find_far_over_near,
                                       .needs = XR_TRAIT_UNUSUAL_ZTEST | XR_TRAIT_LEAVES_DEPTH,
                                       .propose = mend_far_over_near,
                                       .word = word_far_over_near,
                                       .least_square = 2};

/* double-blend */

/* At an alpha of 1 a later triangle replaces an earlier one, which is worth a note only if that was nearer.
 */
static void find_double_blend(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *last = NULL;
    const xr_event *event = pixel->base;
    while (event > pixel->events && event < pixel->end && event[-1].by == event->by) {
        event--;
    }
    for (; event < pixel->end; event++) {
        if (!event->by->blends || !xr_is_written(event) ||
            !xr_colors_differ(event->color_before, event->color)) {
            continue;
        }
        if (last && last->by == event->by && (!event->replaces || xr_is_behind(event, last))) {
            xr_blame(look, &xr_rule_double_blend, pixel, event->by, NULL);
            if (xr_order_shows(last, event)) {
                xr_flag(look, &xr_rule_double_blend, event->by);
            }
        }
        last = event;
    }
}

static xr_wording word_double_blend(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_NOTE, xr_field_place(checker, tally->draw, XR_STATE_BLEND_SOURCE),
        xr_format(checker->task, "%s blended more than once at %s, where its mesh overlaps itself%s",
                  xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels),
                  tally->is_flagged ? "; its triangles are not sorted, so their order in the mesh shows"
                                    : "")};
}

/* The pass marks each pixel in the top bit, and skips those that are marked. That keeps the first
 * triangle, near or far, so it is no fix where their order shows. */
static void mend_double_blend(xr_proposals *fixes, const xr_tally *tally)
{
    static const char *const commands[] = {"Stencil.Ref=128", "Stencil.ReadMask=128", "Stencil.WriteMask=128",
                                           "Stencil.Comp=NotEqual", "Stencil.Pass=Replace"};
    if (!tally->is_flagged && !tally->draw->reads_stencil && !tally->draw->writes_stencil) {
        xr_fix *fix = xr_propose(fixes);
        for (size_t i = 0; i < XR_COUNT(commands); i++) {
            xr_edit_state(fixes, fix, tally->draw, XR_STATE_STENCIL_REF, commands[i]);
        }
    }
}

const xr_rule xr_rule_double_blend = {"double-blend", .inspect = find_double_blend, .needs = XR_TRAIT_BLENDS,
                                      .propose = mend_double_blend, .word = word_double_blend};

/* sky-overdraw */

static void find_sky_overdraw(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *sky = pixel->base;
    if (sky == pixel->end || !xr_is_written(sky) || xr_role_of(sky->by) != XRAST_ROLE_SKY) {
        return;
    }
    for (const xr_event *event = sky; event > pixel->events && !event[-1].is_clear; event--) {
        const xr_event *earlier = event - 1;
        if (xr_is_written(earlier) && xr_draws_color(earlier->by) && !earlier->by->state.depth.write) {
            xr_blame(look, &xr_rule_sky_overdraw, pixel, earlier->by, sky->by);
        }
    }
}

static xr_wording word_sky_overdraw(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){XRAST_SEVERITY_WARNING, xr_queue_place(tally->draw),
                        xr_format(checker->task,
                                  "%s wrote no depth in queue %d, so the sky (draw %u) covered it at %s",
                                  xr_culprit_name(checker, tally), xr_queue_of(tally->draw),
                                  tally->other->command->number, xr_pixel_count(checker, tally->pixels))};
}

static void draw_after_sky(xr_proposals *fixes, const xr_tally *tally)
{
    xr_edit_queue(fixes, xr_propose(fixes), tally->draw, NULL, XR_LAST_OPAQUE_QUEUE + 1);
}

const xr_rule xr_rule_sky_overdraw = {"sky-overdraw", .inspect = find_sky_overdraw, .needs = XR_TRAIT_SKY,
                                      .propose = draw_after_sky, .word = word_sky_overdraw};

/* depth-without-colour */

/* The reset that starts a frame has no camera. It stands for whatever a real screen was left with. */
static bool gives_color(const xr_event *event)
{
    if (event->is_clear) {
        return event->replaces && xr_camera_of(event->by);
    }
    return xr_is_written(event) && xr_draws_color(event->by) && !event->by->is_effect;
}

static void find_depth_without_color(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *writer = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (gives_color(event)) {
            return;
        }
        if (event->writes & XRAST_BUFFER_DEPTH) {
            writer = event->is_clear ? NULL : event;
        }
    }
    if (writer) {
        xr_blame(look, &xr_rule_depth_without_colour, pixel, writer->by, NULL);
    }
}

static xr_wording word_depth_without_color(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->draw, XR_STATE_COLOR_MASK),
        xr_format(
            checker->task,
            "%s wrote depth at %s that got no colour in this frame: they are black here, and on a GPU keep "
            "whatever was there before",
            xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels))};
}

const xr_rule xr_rule_depth_without_colour = {"depth-without-colour", .inspect = find_depth_without_color,
                                              .needs = XR_TRAIT_HIDES_UNSEEN, .propose = draw_after_sky,
                                              .word = word_depth_without_color};
