/* Mistakes in what ends up in the colour buffer. */
#include "base/text.h"
#include "tools/check/study.h"
#include "tools/replay/steps.h"

/* far-over-near */

/* A pass that blends is expected to leave its triangles unsorted, even where its alpha happens to be 1. */
static void find_far_over_near(xr_study *study, const xr_pixel_trace *pixel)
{
    const xr_event *top = pixel->base;
    if (top == pixel->end || !xr_is_written(top) || !top->replaces || xr_state_blends(&top->by->state)) {
        return;
    }
    for (const xr_event *event = top; event > pixel->events && event[-1].by == top->by; event--) {
        const xr_event *earlier = event - 1;
        if (xr_is_written(earlier) && xr_is_behind(top, earlier) &&
            xr_colors_differ(earlier->color, top->color)) {
            xr_blame(study, &xr_rule_far_over_near, pixel, top->by, NULL);
            return;
        }
    }
}

static xr_wording word_far_over_near(const xr_study *study, const xr_tally *tally)
{
    const xrast_depth_state *depth = &tally->draw->state.depth;
    const bool usual = xr_has_usual_depth_test(tally->draw);
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(study, tally->draw, usual ? XR_STATE_ZWRITE : XR_STATE_ZTEST),
        xr_format(
            study->task,
            "%s drew a farther triangle over a nearer one of the same mesh at %s: with ZTest %s and ZWrite "
            "%s, the last triangle in the mesh wins",
            xr_culprit_name(study, tally), xr_pixel_count(study, tally), xrast_compare_name(depth->compare),
            depth->write ? "On" : "Off"),
        usual ? "Set ZWrite On, or first draw the mesh's depth in a pass with ColorMask 0."
              : "Use a flat colour or Blend One One, which do not depend on the order. Or reset the depth "
                "where "
                "the object is hidden, and draw it there with ZTest LEqual and ZWrite On."};
}

const xr_rule xr_rule_far_over_near = {"far-over-near", .inspect = find_far_over_near,
                                       .word = word_far_over_near};

/* double-blend */

static void find_double_blend(xr_study *study, const xr_pixel_trace *pixel)
{
    const xr_event *last = NULL;
    for (const xr_event *event = pixel->base; event < pixel->end; event++) {
        if (event->replaces || !xr_shows(pixel, event)) {
            continue;
        }
        if (last && last->by == event->by) {
            xr_blame(study, &xr_rule_double_blend, pixel, event->by, NULL);
        }
        last = event;
    }
}

static xr_wording word_double_blend(const xr_study *study, const xr_tally *tally)
{
    return (xr_wording){XRAST_SEVERITY_NOTE, xr_field_place(study, tally->draw, XR_STATE_BLEND_SOURCE),
                        xr_format(study->task,
                                  "%s blended more than once at %s, where its mesh overlaps itself",
                                  xr_culprit_name(study, tally), xr_pixel_count(study, tally)),
                        "For one even layer, let the pass mark each pixel and skip the marked ones: "
                        "Stencil { Ref 128 ReadMask 128 WriteMask 128 Comp NotEqual Pass Replace }."};
}

const xr_rule xr_rule_double_blend = {"double-blend", .inspect = find_double_blend,
                                      .word = word_double_blend};

/* sky-overdraw */

static void find_sky_overdraw(xr_study *study, const xr_pixel_trace *pixel)
{
    const xr_event *sky = pixel->base;
    if (sky == pixel->end || !xr_is_written(sky) || xr_role_of(sky->by) != XRAST_ROLE_SKY) {
        return;
    }
    for (const xr_event *event = sky; event > pixel->events && !event[-1].is_clear; event--) {
        const xr_event *earlier = event - 1;
        if (xr_is_written(earlier) && xr_draws_color(earlier->by) && !earlier->by->state.depth.write) {
            xr_blame(study, &xr_rule_sky_overdraw, pixel, earlier->by, sky->by);
        }
    }
}

static xr_wording word_sky_overdraw(const xr_study *study, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_queue_place(tally->draw),
        xr_format(study->task, "%s wrote no depth in queue %d, so the sky (draw %u) covered it at %s",
                  xr_culprit_name(study, tally), xr_queue_of(tally->draw), tally->other->step->number,
                  xr_pixel_count(study, tally)),
        "Give it a queue after 2500, such as Transparent, which is drawn after the sky. Or set ZWrite On."};
}

const xr_rule xr_rule_sky_overdraw = {"sky-overdraw", .inspect = find_sky_overdraw,
                                      .word = word_sky_overdraw};

/* depth-without-colour */

/* The reset that starts a frame has no camera. It stands for whatever a real screen was left with. */
static bool gives_color(const xr_event *event)
{
    if (event->is_clear) {
        return event->replaces && event->by->step->camera;
    }
    return xr_is_written(event) && xr_draws_color(event->by) && xr_role_of(event->by) != XRAST_ROLE_EFFECT;
}

static void find_depth_without_color(xr_study *study, const xr_pixel_trace *pixel)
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
        xr_blame(study, &xr_rule_depth_without_colour, pixel, writer->by, NULL);
    }
}

static xr_wording word_depth_without_color(const xr_study *study, const xr_tally *tally)
{
    const xr_camera *camera = tally->draw->step->camera;
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(study, tally->draw, XR_STATE_COLOR_MASK),
        xr_format(
            study->task,
            "%s wrote depth at %s that got no colour in this frame: they are black here, and on a GPU keep "
            "whatever was there before",
            xr_culprit_name(study, tally), xr_pixel_count(study, tally)),
        xr_format(study->task, "%s give %s \"clear\": \"color\".",
                  camera->clear == XR_CLEAR_SKY ? "Draw the mask after the sky, in a queue after 2500; or"
                                                : "Draw a backdrop before the mask, or",
                  xr_camera_label(study->task, camera))};
}

const xr_rule xr_rule_depth_without_colour = {"depth-without-colour", .inspect = find_depth_without_color,
                                              .word = word_depth_without_color};
