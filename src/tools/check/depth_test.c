/* Mistakes with the depth test: in a pass that draws what is hidden, and where rounding decides it. */
#include "tools/check/checker.h"

/* ZFail Replace alone: it notes in the stencil buffer where it is hidden. */
static bool marks_where_hidden(const xr_event *event)
{
    const xrast_stencil_face *face = xr_face_of(event);
    return event->by->writes_stencil && event->by->has_usual_ztest &&
           face->depth_fail == XRAST_STENCIL_REPLACE && face->pass == XRAST_STENCIL_KEEP;
}

static const char *test_name(const xr_action *draw)
{
    return xrast_compare_name(draw->state.depth.compare);
}

/* occluder-drawn-later */

/* A pass that looks for where it is hidden, and was not hidden at this sample when it ran. */
static bool found_nothing_in_front(const xr_event *event)
{
    if (!xr_is_tested(event) || !event->stencil_passes) {
        return false;
    }
    return event->by->is_hidden_pass ? !event->depth_passes
                                     : event->depth_passes && marks_where_hidden(event);
}

/* Figures that have a hidden pass themselves are drawn late on purpose, so as not to set off each other's. */
static bool is_occluder(const xr_event *event)
{
    return (event->writes & XRAST_BUFFER_DEPTH) && event->by->has_usual_ztest &&
           !xr_copies_of(event->by)->has_hidden_pass;
}

/* A window's mask went before the wall in front of it, so what ignores depth on its marks shows through that
 * wall. A mask that goes with an object is an x-ray, and means to. */
static void find_window_behind_wall(xr_inspection *inspection, const xr_history *sample,
                                    const xr_event *reader)
{
    const xr_event *mark = xr_is_written(reader) ? xr_deciding_mark(reader) : NULL;
    const xr_event *wall = reader->depth_writer;
    if (mark && wall && wall > mark && reader->by->state.depth.compare == XRAST_COMPARE_ALWAYS &&
        mark->depth_passes && mark->by->has_usual_ztest && xr_is_window(mark->by, reader->by) &&
        xr_is_behind(mark, wall) && wall->by->draws_color && !wall->by->reads_stencil && is_occluder(wall) &&
        !reader->by->is_effect && (xr_shows(sample, reader) || reader->writes & XRAST_BUFFER_DEPTH)) {
        xr_blame(inspection, mark->by, wall->by);
    }
}

/* The history is read backwards, so `nearest` is the nearest occluder that was drawn after the event, and
 * before the next clear. */
static void find_late_occluder(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *nearest = NULL;
    for (const xr_event *event = sample->end; event != sample->events;) {
        event--;
        if (event->is_clear) {
            nearest = NULL;
            continue;
        }
        if (nearest && found_nothing_in_front(event) && xr_is_behind(event, nearest) &&
            !xr_is_same_character(event->by, nearest->by)) {
            xr_blame(inspection, event->by, nearest->by);
        }
        if (event->by->reads_stencil) {
            find_window_behind_wall(inspection, sample, event);
        }
        if (is_occluder(event) && (!nearest || event->depth < nearest->depth)) {
            nearest = event;
        }
    }
}

static void describe_late_occluder(xr_finding *finding)
{
    const xr_action *draw = finding->draw;
    if (!draw->is_hidden_pass && draw->state.stencil.front.pass != XRAST_STENCIL_KEEP) {
        xr_say(finding, xr_queue_place(draw),
               "%s marked the stencil before %s, which hides it, so what is drawn on its marks comes through "
               "at %s",
               finding->culprit, finding->other_name, finding->pixels);
    } else {
        xr_say(finding, xr_queue_place(draw), "%s ran its %s%s before %s, which hides it, so it missed %s",
               finding->culprit, draw->is_hidden_pass ? "ZTest " : "Stencil ",
               draw->is_hidden_pass ? test_name(draw) : "ZFail", finding->other_name, finding->pixels);
    }
    xr_propose_order(finding, finding->other, draw, false);
}

const xr_rule xr_rule_occluder_drawn_later = {"occluder-drawn-later", .inspect = find_late_occluder,
                                              .needs = XR_TRAIT_UNUSUAL_ZTEST | XR_TRAIT_WRITES_STENCIL,
                                              .describe = describe_late_occluder};

/* hidden-pass-writes-depth */

static bool overwrote_nearer_depth(const xr_event *event)
{
    return xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH) && event->by->draws_color &&
           event->depth_writer && xr_copies_of(event->depth_writer->by) != xr_copies_of(event->by) &&
           xr_is_behind(event, event->depth_writer);
}

/* ZTest Always with ZWrite On is also how to draw on top, or to open a portal. It is a mistake only once
 * something else comes through the wall by it. */
static void find_depth_overwritten(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (overwrote_nearer_depth(event) && event->by->is_hidden_pass) {
            xr_blame(inspection, event->by, event->depth_writer->by);
        }
        /* The opener moved the depth back from the wall to itself, and the event shows although it is behind
         * that wall. */
        const xr_event *opener = event->depth_writer;
        if (opener && xr_shows(sample, event) && event->by->has_usual_ztest &&
            opener->by->state.depth.compare == XRAST_COMPARE_ALWAYS && !opener->by->reads_stencil &&
            overwrote_nearer_depth(opener) && xr_is_behind(event, opener->depth_writer)) {
            xr_blame(inspection, opener->by, opener->depth_writer->by);
        }
    }
}

static void describe_depth_overwritten(xr_finding *finding)
{
    xr_say(finding, xr_field_place(finding->draw, XR_STATE_ZWRITE),
           "%s has ZTest %s and ZWrite On, so it overwrote the depth of %s at %s, where later draws no "
           "longer see that wall",
           finding->culprit, test_name(finding->draw), finding->other_name, finding->pixels);
    xr_edit_state(xr_propose(finding), finding->draw, XR_STATE_ZWRITE, "ZWrite=Off");
}

const xr_rule xr_rule_hidden_pass_writes_depth = {
    "hidden-pass-writes-depth", .inspect = find_depth_overwritten, .needs = XR_TRAIT_UNUSUAL_ZTEST,
    .describe = describe_depth_overwritten};

/* self-occlusion */

enum { MOST_SURFACES = 64 }; /* that are asked whether they hide a fragment */

/* A wall may be in front of the fragment without holding the depth buffer, if the character is nearer still.
 */
static bool only_itself_hides(const xr_history *sample, const xr_event *event)
{
    if (!event->depth_writer || !xr_is_same_character(event->by, event->depth_writer->by)) {
        return false;
    }
    for (const xr_event *other = event;
         other > sample->events && event - other < MOST_SURFACES && !other[-1].is_clear;) {
        other--;
        if (xr_is_tested(other) && other->stencil_passes && other->by->state.depth.write &&
            other->depth <= event->depth && !xr_is_same_character(event->by, other->by)) {
            return false;
        }
    }
    return true;
}

/* An x-ray is made in two ways. A hidden pass shows at once, or ZFail leaves a mark that a later draw shows
 * on. Either is wrong where nothing but the character itself is in front. */
static void find_self_occlusion(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *false_mark = NULL;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->by->is_hidden_pass && xr_shows(sample, event) && only_itself_hides(sample, event)) {
            xr_blame(inspection, event->by, event->depth_writer->by);
        } else if (false_mark && xr_shows(sample, event) && xr_deciding_mark(event) == false_mark) {
            xr_blame(inspection, false_mark->by, event->by);
        }
        if (event->outcome == XRAST_OUTCOME_DEPTH_FAIL && marks_where_hidden(event) &&
            only_itself_hides(sample, event)) {
            false_mark = event;
        }
    }
}

static const char *what_hides(const xr_action *draw, const xr_action *hider)
{
    if (draw->object == hider->object) {
        return "the object itself";
    }
    return draw->object->geometry == hider->object->geometry && xr_lies_inside(draw, hider)
               ? "a copy of it"
               : "another part of the same character";
}

enum { MOST_HIDERS = XR_MOST_EDITS / 3 - 1 }; /* Each takes three edits, and so does the hidden pass. */

/* The hidden pass goes before the character's depth is written; or the visible passes mark the stencil, and
 * the hidden one skips the marks. `hiders` has a draw for each pass and material that hides it somewhere. */
static void mend_self_occlusion(xr_finding *finding)
{
    const xr_action *hidden = finding->draw;
    const xr_action *hiders[MOST_HIDERS] = {finding->other};
    size_t count = 1;
    bool uses_stencil = hidden->reads_stencil || hidden->writes_stencil;
    for (size_t i = 0; i < finding->tally->spans.count; i++) {
        const xr_action *hider = finding->tally->spans.items[i].other;
        bool is_new = count < MOST_HIDERS;
        for (size_t k = 0; k < count; k++) {
            is_new &=
                hiders[k]->shading->pass != hider->shading->pass || hiders[k]->material != hider->material;
        }
        if (is_new) {
            hiders[count++] = hider;
        }
        uses_stencil |= hider->reads_stencil || hider->writes_stencil;
    }
    xr_propose_order(finding, hidden, finding->other, false);
    if (count > 1 && hidden->render_pass == finding->other->render_pass) {
        xr_fix *fix = xr_propose(finding);
        for (size_t i = 0; i < count; i++) {
            xr_edit_queue(fix, hiders[i], hidden, hidden->queue + 1);
        }
    }
    if (!uses_stencil) {
        xr_fix *fix = xr_propose(finding);
        for (size_t i = 0; i < count; i++) {
            xr_edit_state(fix, hiders[i], XR_STATE_STENCIL_REF,
                          "Stencil.Ref=64;Stencil.WriteMask=64;Stencil.Pass=Replace");
        }
        xr_edit_state(fix, hidden, XR_STATE_STENCIL_REF,
                      "Stencil.Ref=64;Stencil.ReadMask=64;Stencil.Comp=NotEqual");
    }
}

static void describe_self_occlusion(xr_finding *finding)
{
    const xr_action *draw = finding->draw;
    if (!draw->is_hidden_pass) {
        xr_say(finding, xr_field_place(draw, XR_STATE_STENCIL_ZFAIL_FRONT),
               "the ZFail of %s marked %s where only the character itself hides it, and %s shows there",
               finding->culprit, finding->pixels, finding->other_name);
        return;
    }
    xr_say(finding, xr_field_place(draw, XR_STATE_ZTEST),
           "%s shows through ZTest %s at %s where only %s hides it: the depth there is from %s",
           finding->culprit, test_name(draw), finding->pixels, what_hides(draw, finding->other),
           finding->other_name);
    mend_self_occlusion(finding);
}

const xr_rule xr_rule_self_occlusion = {"self-occlusion", .inspect = find_self_occlusion,
                                        .needs = XR_TRAIT_UNUSUAL_ZTEST | XR_TRAIT_WRITES_STENCIL,
                                        .describe = describe_self_occlusion};

/* z-fighting. Where two surfaces cross, ties lie along a line; only those that fill a square count. */

enum { LEAST_SQUARE = 4, MOST_TIES_FOR_EACH = 50 };

/* Every tie, whichever way it went. These tallies are only evidence for those of the rule. */
static const xr_rule ties = {.id = "ties"};

/* A depth test that rounding could have turned either way, and whose result could show: it comes after the
 * last draw to replace the colour, or the surface that it met is that draw's own. */
static bool is_tie(const xr_history *sample, const xr_event *event)
{
    const xr_event *stored = event->depth_writer;
    const xrast_compare test = event->by->state.depth.compare;
    return stored && !xr_is_behind(event, stored) && !xr_is_behind(stored, event) && xr_is_tested(event) &&
           event->stencil_passes && event->by->draws_color && test != XRAST_COMPARE_ALWAYS &&
           test != XRAST_COMPARE_NEVER && event->by->role != XRAST_ROLE_SKY &&
           (event >= sample->base || xr_copies_of(sample->base->by) == xr_copies_of(stored->by));
}

/* -1 if its Offset asks to be in front of the other, 1 if behind, and 0 if it does not say. */
static int offset_side(const xr_action *draw, const xr_action *other)
{
    const xrast_depth_state *ours = &draw->state.depth;
    const xrast_depth_state *theirs = &other->state.depth;
    const float lead = ours->offset_factor != theirs->offset_factor
                           ? ours->offset_factor - theirs->offset_factor
                           : ours->offset_units - theirs->offset_units;
    return XR_ORDER(lead, 0);
}

/* Two solid objects in one place and one queue are an accident. Other copies are layers of one surface. */
static bool is_one_surface(const xr_event *event)
{
    const xr_event *stored = event->depth_writer;
    if (xr_copies_of(event->by) != xr_copies_of(stored->by) || event->by == stored->by) {
        return false;
    }
    const bool rivals = event->by->object != stored->by->object && stored->replaces &&
                        event->by->state.depth.write && !event->by->reads_stencil &&
                        (event->replaces || !event->depth_passes) && event->by->has_usual_ztest &&
                        event->by->render_pass == stored->by->render_pass &&
                        event->by->queue == stored->by->queue;
    return !rivals;
}

/* For a tie within one surface, or one with an Offset, it is clear how the test is meant to go, and only the
 * other result is a fault. For two surfaces in one plane either result is, unless the fragment passed and
 * looks the same. */
static bool is_left_to_chance(const xr_event *event)
{
    const int side = offset_side(event->by, event->depth_writer->by);
    if (side != 0 || is_one_surface(event)) {
        /* It should go as if its depth were 1 + side, and the stored one 1. */
        return event->depth_passes !=
               xr_compare_holds(event->by->state.depth.compare, (uint32_t)(1 + side), 1);
    }
    return !event->depth_passes || xr_colors_differ(event->color_before, event->color);
}

/* Takes the last tie that was left to chance, or else the last tie. Each pair of materials has a tally of its
 * own. */
static void find_z_fighting(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *tie = NULL;
    bool by_chance = false;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (is_tie(sample, event) && (!by_chance || is_left_to_chance(event))) {
            tie = event;
            by_chance = by_chance || is_left_to_chance(event);
        }
    }
    if (!tie) {
        return;
    }
    const xr_action *other = tie->depth_writer->by;
    const uintptr_t variety = (uintptr_t)other->material;
    xr_blame_as(inspection, xr_key_of(&ties, tie->by, variety), tie->by, other);
    if (by_chance) {
        xr_blame_as(inspection, xr_key_of(&xr_rule_z_fighting, tie->by, variety), tie->by, other);
        inspection->explained = true;
    }
}

/* A finding stands only if ties of either result fill a square that meets it, since the wrong ones alone are
 * speckled. Two passes of one surface tie everywhere, so if only a few of those ties go wrong, they are where
 * the mesh passes through itself. */
static void drop_thin_ties(xr_checker *checker)
{
    for (size_t i = 0; i < checker->tallies.list.count; i++) {
        xr_tally *tally = checker->tallies.list.items[i];
        xr_tally_key key = tally->key;
        if (key.rule == &xr_rule_z_fighting && key.target == checker->target) {
            key.rule = &ties;
            const xr_tally *all = xr_tally_for(&checker->tallies, key, NULL);
            const bool are_strays = xr_copies_of(tally->draw) == xr_copies_of(tally->longest.other) &&
                                    tally->pixels * MOST_TIES_FOR_EACH < all->pixels &&
                                    !xr_tally_has_square(tally, LEAST_SQUARE, NULL);
            tally->dropped = are_strays || !xr_tally_has_square(all, LEAST_SQUARE, tally);
        }
    }
}

static void describe_z_fighting(xr_finding *finding)
{
    const xr_action *draw = finding->draw;
    const xr_action *other = finding->other;
    const bool two_programs =
        xr_copies_of(draw) == xr_copies_of(other) && draw->shading->program != other->shading->program;
    xr_say(finding, xr_field_place(draw, XR_STATE_OFFSET_FACTOR),
           "%s is within a few depth steps of %s%s, so rounding decided its test at %s", finding->culprit,
           draw == other ? "other triangles of its own mesh" : finding->other_name,
           two_programs && offset_side(draw, other) == 0
               ? ", whose program works out the same position in another way"
               : "",
           finding->pixels);
    /* The smaller of two surfaces in one plane is the one that is meant to be seen. */
    static const char *const offsets[] = {"Offset=-1, -1", "Offset=-1, -4", "Offset=-2, -16"};
    const xr_action *upper = xr_size_of(other) < xr_size_of(draw) ? other : draw;
    for (size_t i = 0; i < XR_COUNT(offsets) && draw != other; i++) {
        xr_edit_state(xr_propose(finding), upper, XR_STATE_OFFSET_FACTOR, offsets[i]);
    }
}

const xr_rule xr_rule_z_fighting = {"z-fighting", .inspect = find_z_fighting, .end_target = drop_thin_ties,
                                    .describe = describe_z_fighting};
