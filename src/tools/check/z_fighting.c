/* Depth tests that rounding decided. Where two surfaces cross, such ties lie along a line; only those that
 * fill a square count. */
#include "tools/check/checker.h"

enum { LEAST_SQUARE = 4, MOST_TIES_FOR_EACH = 50 };

/* Every tie, whichever way it went. These tallies are only evidence for those of the rule. */
static const xr_rule ties = {.id = "ties"};

/* Between two things that can be seen. */
static bool is_tie(const xr_history *pixel, const xr_event *event)
{
    const xr_event *stored = event->depth_writer;
    const xrast_compare test = event->by->state.depth.compare;
    return stored && !xr_is_behind(event, stored) && !xr_is_behind(stored, event) && xr_is_tested(event) &&
           event->stencil_passes && xr_draws_color(event->by) && test != XRAST_COMPARE_ALWAYS &&
           test != XRAST_COMPARE_NEVER && xr_role_of(event->by) != XRAST_ROLE_SKY &&
           (event >= pixel->base || xr_copies_of(pixel->base->by) == xr_copies_of(stored->by));
}

/* -1 if its Offset asks to be in front of the other, 1 if behind, and 0 if it does not say. */
static int offset_side(const xr_action *draw, const xr_action *other)
{
    const xrast_depth_state *ours = &draw->state.depth;
    const xrast_depth_state *theirs = &other->state.depth;
    const float lead = ours->offset_factor != theirs->offset_factor
                           ? ours->offset_factor - theirs->offset_factor
                           : ours->offset_units - theirs->offset_units;
    return (lead > 0) - (lead < 0);
}

/* Two solid objects in one place and one queue are an accident. Other copies are layers of one surface. */
static bool is_one_surface(const xr_event *event)
{
    const xr_event *stored = event->depth_writer;
    if (xr_copies_of(event->by) != xr_copies_of(stored->by) || event->by == stored->by) {
        return false;
    }
    const bool rivals = xr_object_of(event->by) != xr_object_of(stored->by) && stored->replaces &&
                        event->by->state.depth.write && !event->by->reads_stencil &&
                        (event->replaces || !event->depth_passes) && xr_has_usual_depth_test(event->by) &&
                        xr_render_pass_of(event->by) == xr_render_pass_of(stored->by) &&
                        xr_queue_of(event->by) == xr_queue_of(stored->by);
    return !rivals;
}

/* One surface, or an Offset, says how the test is meant to go. Two surfaces in one plane do not. */
static bool is_left_to_chance(const xr_event *event)
{
    const int side = offset_side(event->by, event->depth_writer->by);
    if (side != 0 || is_one_surface(event)) {
        return event->depth_passes !=
               xr_compare_holds(event->by->state.depth.compare, (uint32_t)(1 + side), 1);
    }
    return !event->depth_passes || xr_colors_differ(event->color_before, event->color);
}

static void find_z_fighting(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *tie = NULL;
    bool by_chance = false;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (is_tie(pixel, event) && (!by_chance || is_left_to_chance(event))) {
            tie = event;
            by_chance = is_left_to_chance(event);
        }
    }
    if (!tie) {
        return;
    }
    const xr_action *other = tie->depth_writer->by;
    const uintptr_t variety =
        (uintptr_t)xr_shared_material(xr_shading_of(other)->material) ^ (uintptr_t)look->checker->target;
    xr_blame_as(look, xr_key_of(&ties, tie->by, variety), pixel, tie->by, other);
    if (by_chance) {
        xr_blame_as(look, xr_key_of(&xr_rule_z_fighting, tie->by, variety), pixel, tie->by, other);
        look->explained = true;
    }
}

/* Two passes of one surface tie everywhere. If only a few of those ties go wrong, they are where the mesh
 * passes through itself. */
static void drop_thin_ties(xr_checker *checker)
{
    for (size_t i = 0; i < checker->tallies.list.count; i++) {
        xr_tally *tally = checker->tallies.list.items[i];
        xr_tally_key key = tally->key;
        if (key.rule == &xr_rule_z_fighting) {
            key.rule = &ties;
            const xr_tally *all = xr_tally_for(&checker->tallies, key, NULL);
            const bool are_strays = xr_copies_of(tally->draw) == xr_copies_of(tally->longest.other) &&
                                    tally->pixels * MOST_TIES_FOR_EACH < all->pixels &&
                                    !xr_tally_has_square(tally, LEAST_SQUARE, NULL);
            tally->dropped = are_strays || !xr_tally_has_square(all, LEAST_SQUARE, tally);
        }
    }
}

static xr_wording word_z_fighting(const xr_checker *checker, const xr_tally *tally)
{
    const xr_action *draw = tally->draw;
    const xr_action *other = tally->other;
    const bool two_programs = xr_copies_of(draw) == xr_copies_of(other) &&
                              xr_shading_of(draw)->program != xr_shading_of(other)->program;
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(checker, draw, XR_STATE_OFFSET_FACTOR),
        xr_format(checker->task, "%s is within a few depth steps of %s%s, so rounding decided its test at %s",
                  xr_culprit_name(checker, tally),
                  draw == other ? "other triangles of its own mesh" : xr_draw_name(checker, other),
                  two_programs && offset_side(draw, other) == 0
                      ? ", whose program works out the same position in another way"
                      : "",
                  xr_pixel_count(checker, tally->pixels))};
}

/* The smaller of two surfaces in one plane is the one that is meant to be seen. */
static void mend_z_fighting(xr_proposals *fixes, const xr_tally *tally)
{
    static const char *const offsets[] = {"Offset=-1, -1", "Offset=-1, -4", "Offset=-2, -16"};
    const xr_action *upper = xr_size_of(tally->other) < xr_size_of(tally->draw) ? tally->other : tally->draw;
    for (size_t i = 0; i < XR_COUNT(offsets) && tally->draw != tally->other; i++) {
        xr_edit_state(fixes, xr_propose(fixes), upper, XR_STATE_OFFSET_FACTOR, offsets[i]);
    }
}

const xr_rule xr_rule_z_fighting = {"z-fighting", .inspect = find_z_fighting, .conclude = drop_thin_ties,
                                    .propose = mend_z_fighting, .word = word_z_fighting};
