/* Mistakes with a pass that draws what is hidden. */
#include "base/text.h"
#include "tools/check/study.h"
#include "tools/replay/steps.h"

/* ZFail Replace alone: it notes in the stencil buffer where it is hidden. */
static bool marks_where_hidden(const xr_event *event)
{
    const xrast_stencil_face *face = xr_face_of(event);
    return event->by->writes_stencil && xr_has_usual_depth_test(event->by) &&
           face->depth_fail == XRAST_STENCIL_REPLACE && face->pass == XRAST_STENCIL_KEEP;
}

static const char *test_name(const xr_facts *draw)
{
    return xrast_compare_name(draw->state.depth.compare);
}

/* occluder-drawn-later */

static bool found_nothing_in_front(const xr_event *event)
{
    if (!xr_is_tested(event) || !event->stencil_passes) {
        return false;
    }
    return xr_is_hidden_pass(event->by) ? !event->depth_passes
                                        : event->depth_passes && marks_where_hidden(event);
}

/* Figures that have a hidden pass themselves are drawn late on purpose, so as not to set off each other's. */
static bool is_occluder(const xr_event *event)
{
    return (event->writes & XRAST_BUFFER_DEPTH) && xr_has_usual_depth_test(event->by) &&
           !event->by->body->has_hidden_pass;
}

static void find_late_occluder(xr_study *study, const xr_pixel_trace *pixel)
{
    const xr_event *nearest = NULL;
    for (const xr_event *event = pixel->end; event != pixel->events;) {
        event--;
        if (event->is_clear) {
            nearest = NULL;
            continue;
        }
        if (nearest && nearest->by->body != event->by->body && found_nothing_in_front(event) &&
            xr_is_behind(event, nearest)) {
            xr_blame(study, &xr_rule_occluder_drawn_later, pixel, event->by, nearest->by);
        }
        if (is_occluder(event) && (!nearest || event->depth < nearest->depth)) {
            nearest = event;
        }
    }
}

static const char *fix_late_occluder(xr_task *task, const xr_facts *draw, const xr_facts *occluder)
{
    const char *name = xr_object_of(occluder)->name;
    if (draw->step->camera != occluder->step->camera) {
        return xr_format(task, "Draw it with %s, or with a later camera that keeps the depth of \"%s\".",
                         xr_camera_label(task, occluder->step->camera), name);
    }
    if (xr_role_of(draw) == XRAST_ROLE_REDRAW) {
        return xr_format(task, "Set the redraw's \"after\" to a moment when \"%s\" has been drawn.", name);
    }
    return xr_format(task, "Give \"%s\" a queue after that of \"%s\": %d or more, where it now has %d.",
                     xr_object_of(draw)->name, name, xr_queue_of(occluder) + 1, xr_queue_of(draw));
}

static xr_wording word_late_occluder(const xr_study *study, const xr_tally *tally)
{
    const xr_facts *draw = tally->draw;
    const char *means =
        xr_is_hidden_pass(draw) ? xr_format(study->task, "ZTest %s", test_name(draw)) : "Stencil ZFail";
    return (xr_wording){XRAST_SEVERITY_WARNING, xr_queue_place(draw),
                        xr_format(study->task, "%s ran its %s before %s, which hides it, so it missed %s",
                                  xr_culprit_name(study, tally), means, xr_draw_name(study, tally->other),
                                  xr_pixel_count(study, tally)),
                        fix_late_occluder(study->task, draw, tally->other)};
}

const xr_rule xr_rule_occluder_drawn_later = {"occluder-drawn-later", .inspect = find_late_occluder,
                                              .word = word_late_occluder};

/* hidden-pass-writes-depth */

static bool overwrote_nearer_depth(const xr_event *event)
{
    return xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH) && xr_draws_color(event->by) &&
           event->depth_writer && event->depth_writer->by->body != event->by->body &&
           xr_is_behind(event, event->depth_writer);
}

/* ZTest Always with ZWrite On is also how to draw on top, or to open a portal. It is a mistake only once
 * something else comes through the wall by it. */
static void find_depth_overwritten(xr_study *study, const xr_pixel_trace *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (overwrote_nearer_depth(event) && xr_is_hidden_pass(event->by)) {
            xr_blame(study, &xr_rule_hidden_pass_writes_depth, pixel, event->by, event->depth_writer->by);
        }
        const xr_event *opener = event->depth_writer;
        if (opener && xr_shows(pixel, event) && xr_has_usual_depth_test(event->by) &&
            opener->by->state.depth.compare == XRAST_COMPARE_ALWAYS && !opener->by->reads_stencil &&
            overwrote_nearer_depth(opener) && xr_is_behind(event, opener->depth_writer)) {
            xr_blame(study, &xr_rule_hidden_pass_writes_depth, pixel, opener->by, opener->depth_writer->by);
        }
    }
}

static xr_wording word_depth_overwritten(const xr_study *study, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(study, tally->draw, XR_STATE_ZWRITE),
        xr_format(
            study->task,
            "%s has ZTest %s and ZWrite On, so it overwrote the depth of %s at %s, where later draws no "
            "longer see that wall",
            xr_culprit_name(study, tally), test_name(tally->draw), xr_draw_name(study, tally->other),
            xr_pixel_count(study, tally)),
        "Add ZWrite Off to the pass. ZWrite is On unless a pass says otherwise."};
}

const xr_rule xr_rule_hidden_pass_writes_depth = {
    "hidden-pass-writes-depth", .inspect = find_depth_overwritten, .word = word_depth_overwritten};

/* self-occlusion */

/* The nearest solid surface so far, and the nearest of any other body. */
typedef struct nearest_two {
    const xr_event *first, *second;
} nearest_two;

static void note_surface(nearest_two *nearest, const xr_event *event)
{
    if (!xr_is_tested(event) || !event->stencil_passes || !event->by->state.depth.write) {
        return;
    }
    const bool same_body = nearest->first && nearest->first->by->body == event->by->body;
    if (!nearest->first || event->depth < nearest->first->depth) {
        nearest->second = same_body ? nearest->second : nearest->first;
        nearest->first = event;
    } else if (!same_body && (!nearest->second || event->depth < nearest->second->depth)) {
        nearest->second = event;
    }
}

static bool only_itself_hides(const nearest_two *nearest, const xr_event *event)
{
    const struct xr_body *body = event->by->body;
    if (!event->depth_writer || event->depth_writer->by->body != body || !nearest->first) {
        return false;
    }
    const xr_event *other = nearest->first->by->body == body ? nearest->second : nearest->first;
    return !other || other->depth > event->depth;
}

static void find_self_occlusion(xr_study *study, const xr_pixel_trace *pixel)
{
    nearest_two nearest = {0};
    const xr_event *false_mark = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->is_clear) {
            nearest = (nearest_two){0};
            continue;
        }
        if (xr_shows(pixel, event) && xr_is_hidden_pass(event->by) && only_itself_hides(&nearest, event)) {
            xr_blame(study, &xr_rule_self_occlusion, pixel, event->by, event->depth_writer->by);
        } else if (false_mark && xr_shows(pixel, event) && xr_deciding_mark(event) == false_mark) {
            xr_blame(study, &xr_rule_self_occlusion, pixel, false_mark->by, event->by);
        }
        if (event->outcome == XRAST_OUTCOME_DEPTH_FAIL && marks_where_hidden(event) &&
            only_itself_hides(&nearest, event)) {
            false_mark = event;
        }
        note_surface(&nearest, event);
    }
}

static xr_wording word_self_occlusion(const xr_study *study, const xr_tally *tally)
{
    const char *culprit = xr_culprit_name(study, tally);
    const char *other = xr_draw_name(study, tally->other);
    if (!xr_is_hidden_pass(tally->draw)) {
        return (xr_wording){
            XRAST_SEVERITY_WARNING, xr_field_place(study, tally->draw, XR_STATE_STENCIL_ZFAIL_FRONT),
            xr_format(study->task,
                      "the ZFail of %s marked %s where only the object itself hides it, and %s shows there",
                      culprit, xr_pixel_count(study, tally), other),
            "Mark in a pass of its own, with ZWrite Off and ColorMask 0, before the object writes its "
            "depth."};
    }
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(study, tally->draw, XR_STATE_ZTEST),
        xr_format(
            study->task, "%s shows through ZTest %s at %s where only %s hides it: the depth there is from %s",
            culprit, test_name(tally->draw), xr_pixel_count(study, tally),
            xr_object_of(tally->draw) == xr_object_of(tally->other) ? "the object itself" : "a copy of it",
            other),
        "Draw the hidden pass after the walls but before the object's own depth is written: as the first "
        "pass, "
        "or in an earlier queue. Or let the visible pass mark the stencil, and the hidden one skip the "
        "marks."};
}

const xr_rule xr_rule_self_occlusion = {"self-occlusion", .inspect = find_self_occlusion,
                                        .word = word_self_occlusion};
