/* Mistakes with a pass that draws what is hidden. */
#include "tools/check/checker.h"

/* ZFail Replace alone: it notes in the stencil buffer where it is hidden. */
static bool marks_where_hidden(const xr_event *event)
{
    const xrast_stencil_face *face = xr_face_of(event);
    return event->by->writes_stencil && xr_has_usual_depth_test(event->by) &&
           face->depth_fail == XRAST_STENCIL_REPLACE && face->pass == XRAST_STENCIL_KEEP;
}

static const char *test_name(const xr_action *draw)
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
           !xr_copies_of(event->by)->has_hidden_pass;
}

/* A window's mask went before the wall in front of it, so what ignores depth on its marks shows through that
 * wall. A mask that goes with an object is an x-ray, and means to. */
static void find_window_behind_wall(xr_inspection *look, const xr_history *pixel, const xr_event *reader)
{
    const xr_event *mark = xr_is_written(reader) ? xr_deciding_mark(reader) : NULL;
    const xr_event *wall = reader->depth_writer;
    if (mark && wall && wall > mark && reader->by->state.depth.compare == XRAST_COMPARE_ALWAYS &&
        mark->depth_passes && xr_has_usual_depth_test(mark->by) && xr_is_window(mark->by, reader->by) &&
        xr_is_behind(mark, wall) && xr_draws_color(wall->by) && !wall->by->reads_stencil &&
        is_occluder(wall) && !reader->by->is_effect &&
        (xr_shows(pixel, reader) || reader->writes & XRAST_BUFFER_DEPTH)) {
        xr_blame(look, &xr_rule_occluder_drawn_later, pixel, mark->by, wall->by);
    }
}

static void find_late_occluder(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *nearest = NULL;
    for (const xr_event *event = pixel->end; event != pixel->events;) {
        event--;
        if (event->is_clear) {
            nearest = NULL;
            continue;
        }
        if (nearest && found_nothing_in_front(event) && xr_is_behind(event, nearest) &&
            !xr_is_same_character(event->by, nearest->by)) {
            xr_blame(look, &xr_rule_occluder_drawn_later, pixel, event->by, nearest->by);
        }
        if (event->by->reads_stencil) {
            find_window_behind_wall(look, pixel, event);
        }
        if (is_occluder(event) && (!nearest || event->depth < nearest->depth)) {
            nearest = event;
        }
    }
}

static void mend_late_occluder(xr_proposals *fixes, const xr_tally *tally)
{
    xr_propose_order(fixes, tally->other, tally->draw, false);
}

static xr_wording word_late_occluder(const xr_checker *checker, const xr_tally *tally)
{
    const xr_action *draw = tally->draw;
    if (!xr_is_hidden_pass(draw) && draw->state.stencil.front.pass != XRAST_STENCIL_KEEP) {
        return (xr_wording){XRAST_SEVERITY_WARNING, xr_queue_place(draw),
                            xr_format(checker->task,
                                      "%s marked the stencil before %s, which hides it, so what is drawn on "
                                      "its marks comes through at %s",
                                      xr_culprit_name(checker, tally), xr_draw_name(checker, tally->other),
                                      xr_pixel_count(checker, tally->pixels))};
    }
    const char *means =
        xr_is_hidden_pass(draw) ? xr_format(checker->task, "ZTest %s", test_name(draw)) : "Stencil ZFail";
    return (xr_wording){XRAST_SEVERITY_WARNING, xr_queue_place(draw),
                        xr_format(checker->task, "%s ran its %s before %s, which hides it, so it missed %s",
                                  xr_culprit_name(checker, tally), means, xr_draw_name(checker, tally->other),
                                  xr_pixel_count(checker, tally->pixels))};
}

const xr_rule xr_rule_occluder_drawn_later = {"occluder-drawn-later", .inspect = find_late_occluder,
                                              .needs = XR_TRAIT_UNUSUAL_ZTEST | XR_TRAIT_WRITES_STENCIL,
                                              .propose = mend_late_occluder, .word = word_late_occluder};

/* hidden-pass-writes-depth */

static bool overwrote_nearer_depth(const xr_event *event)
{
    return xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH) && xr_draws_color(event->by) &&
           event->depth_writer && xr_copies_of(event->depth_writer->by) != xr_copies_of(event->by) &&
           xr_is_behind(event, event->depth_writer);
}

/* ZTest Always with ZWrite On is also how to draw on top, or to open a portal. It is a mistake only once
 * something else comes through the wall by it. */
static void find_depth_overwritten(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (overwrote_nearer_depth(event) && xr_is_hidden_pass(event->by)) {
            xr_blame(look, &xr_rule_hidden_pass_writes_depth, pixel, event->by, event->depth_writer->by);
        }
        const xr_event *opener = event->depth_writer;
        if (opener && xr_shows(pixel, event) && xr_has_usual_depth_test(event->by) &&
            opener->by->state.depth.compare == XRAST_COMPARE_ALWAYS && !opener->by->reads_stencil &&
            overwrote_nearer_depth(opener) && xr_is_behind(event, opener->depth_writer)) {
            xr_blame(look, &xr_rule_hidden_pass_writes_depth, pixel, opener->by, opener->depth_writer->by);
        }
    }
}

static xr_wording word_depth_overwritten(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->draw, XR_STATE_ZWRITE),
        xr_format(
            checker->task,
            "%s has ZTest %s and ZWrite On, so it overwrote the depth of %s at %s, where later draws no "
            "longer see that wall",
            xr_culprit_name(checker, tally), test_name(tally->draw), xr_draw_name(checker, tally->other),
            xr_pixel_count(checker, tally->pixels))};
}

static void mend_depth_overwritten(xr_proposals *fixes, const xr_tally *tally)
{
    xr_edit_state(fixes, xr_propose(fixes), tally->draw, XR_STATE_ZWRITE, "ZWrite=Off");
}

const xr_rule xr_rule_hidden_pass_writes_depth = {
    "hidden-pass-writes-depth", .inspect = find_depth_overwritten, .needs = XR_TRAIT_UNUSUAL_ZTEST,
    .propose = mend_depth_overwritten, .word = word_depth_overwritten};

/* self-occlusion */

enum { MOST_SURFACES = 64 }; /* that are asked whether they hide a fragment */

/* A wall may be in front of the fragment without holding the depth buffer, if the character is nearer still.
 */
static bool only_itself_hides(const xr_history *pixel, const xr_event *event)
{
    if (!event->depth_writer || !xr_is_same_character(event->by, event->depth_writer->by)) {
        return false;
    }
    for (const xr_event *other = event;
         other > pixel->events && event - other < MOST_SURFACES && !other[-1].is_clear;) {
        other--;
        if (xr_is_tested(other) && other->stencil_passes && other->by->state.depth.write &&
            other->depth <= event->depth && !xr_is_same_character(event->by, other->by)) {
            return false;
        }
    }
    return true;
}

static void find_self_occlusion(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *false_mark = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (xr_is_hidden_pass(event->by) && xr_shows(pixel, event) && only_itself_hides(pixel, event)) {
            xr_blame(look, &xr_rule_self_occlusion, pixel, event->by, event->depth_writer->by);
        } else if (false_mark && xr_shows(pixel, event) && xr_deciding_mark(event) == false_mark) {
            xr_blame(look, &xr_rule_self_occlusion, pixel, false_mark->by, event->by);
        }
        if (event->outcome == XRAST_OUTCOME_DEPTH_FAIL && marks_where_hidden(event) &&
            only_itself_hides(pixel, event)) {
            false_mark = event;
        }
    }
}

static const char *what_hides(const xr_action *draw, const xr_action *hider)
{
    if (xr_object_of(draw) == xr_object_of(hider)) {
        return "the object itself";
    }
    return xr_object_of(draw)->geometry == xr_object_of(hider)->geometry && xr_lies_inside(draw, hider)
               ? "a copy of it"
               : "another part of the same character";
}

static xr_wording word_self_occlusion(const xr_checker *checker, const xr_tally *tally)
{
    const char *culprit = xr_culprit_name(checker, tally);
    const char *pixels = xr_pixel_count(checker, tally->pixels);
    const char *other = xr_draw_name(checker, tally->other);
    if (!xr_is_hidden_pass(tally->draw)) {
        return (xr_wording){
            XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->draw, XR_STATE_STENCIL_ZFAIL_FRONT),
            xr_format(
                checker->task,
                "the ZFail of %s marked %s where only the character itself hides it, and %s shows there",
                culprit, pixels, other)};
    }
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->draw, XR_STATE_ZTEST),
        xr_format(checker->task,
                  "%s shows through ZTest %s at %s where only %s hides it: the depth there is from %s",
                  culprit, test_name(tally->draw), pixels, what_hides(tally->draw, tally->other), other)};
}

enum { MOST_HIDERS = XR_MOST_EDITS / 3 - 1 };

typedef struct hiders {
    const xr_action *items[MOST_HIDERS];
    size_t count;
    bool use_stencil;
} hiders;

/* A draw for each pass and material that hides the x-ray somewhere. */
static hiders hiders_of(const xr_tally *tally)
{
    hiders found = {{tally->other}, 1, false};
    for (size_t i = 0; i < tally->spans.count; i++) {
        const xr_action *hider = tally->spans.items[i].other;
        const xr_tally_key key = xr_key_of(NULL, hider, 0);
        bool is_new = found.count < MOST_HIDERS;
        for (size_t k = 0; k < found.count; k++) {
            const xr_tally_key known = xr_key_of(NULL, found.items[k], 0);
            is_new &= known.pass != key.pass || known.material != key.material;
        }
        if (is_new) {
            found.items[found.count++] = hider;
        }
        found.use_stencil |= hider->reads_stencil || hider->writes_stencil;
    }
    return found;
}

/* The hidden pass goes before the character's depth is written; or the visible passes mark the stencil, and
 * the hidden one skips the marks. */
static void mend_self_occlusion(xr_proposals *fixes, const xr_tally *tally)
{
    static const char *const marking[] = {"Stencil.Ref=64", "Stencil.WriteMask=64", "Stencil.Pass=Replace"};
    static const char *const skipping[] = {"Stencil.Ref=64", "Stencil.ReadMask=64", "Stencil.Comp=NotEqual"};
    const xr_action *hidden = tally->draw;
    if (!xr_is_hidden_pass(hidden)) {
        return;
    }
    const hiders solids = hiders_of(tally);
    xr_propose_order(fixes, hidden, tally->other, false);
    if (solids.count > 1 && xr_render_pass_of(hidden) == xr_render_pass_of(tally->other)) {
        xr_fix *fix = xr_propose(fixes);
        for (size_t i = 0; i < solids.count; i++) {
            xr_edit_queue(fixes, fix, solids.items[i], hidden, xr_queue_of(hidden) + 1);
        }
    }
    if (!hidden->reads_stencil && !hidden->writes_stencil && !solids.use_stencil) {
        xr_fix *fix = xr_propose(fixes);
        for (size_t i = 0; i < 3 * solids.count; i++) {
            xr_edit_state(fixes, fix, solids.items[i / 3], XR_STATE_STENCIL_REF, marking[i % 3]);
        }
        for (size_t i = 0; i < XR_COUNT(skipping); i++) {
            xr_edit_state(fixes, fix, hidden, XR_STATE_STENCIL_REF, skipping[i]);
        }
    }
}

const xr_rule xr_rule_self_occlusion = {"self-occlusion", .inspect = find_self_occlusion,
                                        .needs = XR_TRAIT_UNUSUAL_ZTEST | XR_TRAIT_WRITES_STENCIL,
                                        .propose = mend_self_occlusion, .word = word_self_occlusion};
