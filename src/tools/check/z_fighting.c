/* Depth tests that rounding decided. Where two surfaces cross, such ties lie along a line; only those that
 * fill a square count. */
#include "base/text.h"
#include "tools/check/study.h"

enum { LEAST_SQUARE = 4 };

/* The last tie in a column of pixels. */
struct xr_tie_column {
    struct tie {
        const xr_facts *draw, *other;
        int32_t y;
        int32_t
            square; /* The side of the largest square of this pair's ties that has it at the bottom right. */
    } last, before;
};

static void begin_target(xr_study *study)
{
    study->tie_columns = XR_NEW_ARRAY(study->task, struct xr_tie_column, (size_t)study->area.width);
}

static int32_t square_at(const xr_study *study, int32_t x, int32_t y, const struct tie *pair)
{
    if (x < 0) {
        return 0;
    }
    const struct xr_tie_column *column = &study->tie_columns[x];
    const struct tie *tie = column->last.y == y ? &column->last : &column->before;
    return tie->y == y && tie->draw == pair->draw && tie->other == pair->other ? tie->square : 0;
}

static int32_t add_tie(xr_study *study, const xr_pixel_trace *pixel, const xr_event *event)
{
    struct tie tie = {event->by, event->depth_writer->by, pixel->y, INT32_MAX};
    for (int corner = 1; corner < 4; corner++) {
        const int32_t side = square_at(study, pixel->x - corner % 2, pixel->y - corner / 2, &tie) + 1;
        tie.square = side < tie.square ? side : tie.square;
    }
    struct xr_tie_column *column = &study->tie_columns[pixel->x];
    *column = (struct xr_tie_column){tie, column->last};
    return tie.square;
}

/* Between two things that can be seen. */
static bool is_tie(const xr_pixel_trace *pixel, const xr_event *event)
{
    const xr_event *stored = event->depth_writer;
    const xrast_compare test = event->by->state.depth.compare;
    return stored && xr_is_tested(event) && event->stencil_passes && xr_draws_color(event->by) &&
           test != XRAST_COMPARE_ALWAYS && test != XRAST_COMPARE_NEVER &&
           xr_role_of(event->by) != XRAST_ROLE_SKY && !xr_is_behind(event, stored) &&
           !xr_is_behind(stored, event) &&
           (event >= pixel->base || pixel->base->by->body == stored->by->body);
}

/* -1 if its Offset asks to be in front of the other, 1 if behind, and 0 if it does not say. */
static int offset_side(const xr_facts *draw, const xr_facts *other)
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
    if (event->by->body != stored->by->body || event->by == stored->by) {
        return false;
    }
    const bool rivals = xr_object_of(event->by) != xr_object_of(stored->by) && stored->replaces &&
                        event->by->state.depth.write && !event->by->reads_stencil &&
                        (event->replaces || !event->depth_passes) && xr_has_usual_depth_test(event->by) &&
                        event->by->step->draw.render_pass == stored->by->step->draw.render_pass &&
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

static void find_z_fighting(xr_study *study, const xr_pixel_trace *pixel)
{
    const xr_event *tie = NULL;
    bool by_chance = false;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (is_tie(pixel, event) && (!by_chance || is_left_to_chance(event))) {
            tie = event;
            by_chance = is_left_to_chance(event);
        }
    }
    const int32_t square = tie ? add_tie(study, pixel, tie) : 0;
    if (by_chance) {
        const xr_facts *other = tie->depth_writer->by;
        xr_tally *tally = xr_tally_draw(study, &xr_rule_z_fighting, tie->by,
                                        (uintptr_t)xr_shared_material(other->step->draw.shading->material));
        tally->doubtful = (tally->doubtful || tally->spot.pixels == 0) && square < LEAST_SQUARE;
        xr_spot_add(&tally->spot, pixel->x, pixel->y, tie->by, other);
    }
}

static xr_wording word_z_fighting(const xr_study *study, const xr_tally *tally)
{
    const xr_facts *draw = tally->draw;
    const xr_facts *other = tally->other;
    const char *fix =
        "Move the surfaces apart, or draw the upper one in a later queue with Offset -1, -1. If they "
        "are apart already, move the camera's near plane out.";
    if (offset_side(draw, other) != 0) {
        fix = "Use a larger Offset, with both a factor and units, such as Offset -1, -4.";
    } else if (draw != other && draw->body == other->body &&
               draw->step->draw.shading->program != other->step->draw.shading->program) {
        fix = "Work out the position by the same expression in both passes, such as UnityObjectToClipPos, or "
              "give "
              "the later one Offset -1, -1.";
    }
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(study, draw, XR_STATE_OFFSET_FACTOR),
        xr_format(study->task, "%s is within a few depth steps of %s, so rounding decided its test at %s",
                  xr_culprit_name(study, tally),
                  draw == other ? "other triangles of its own mesh" : xr_draw_name(study, other),
                  xr_pixel_count(study, tally)),
        fix};
}

const xr_rule xr_rule_z_fighting = {"z-fighting", .begin_target = begin_target, .inspect = find_z_fighting,
                                    .word = word_z_fighting};
