/* Draws that came to nothing, and why. */
#include "tools/check/checker.h"

/* camera-inside-volume */

/* Tests the middle of the near plane against the mesh's own box. That plane, and not the eye, is what cuts
 * away the faces in front. */
static bool camera_is_inside(const xr_action *draw)
{
    const xr_view *view = draw->command->view;
    const xr_bounds box = draw->object->geometry->bounds;
    const xr_mat4 to_object = xr_affine_inverse(draw->command->draw.to_world);
    const xr_vec3 ahead = xr_vec3_scale(xr_mat4_column(&view->to_world, 2), view->lens.near_plane);
    const xr_vec3 eye = xr_affine_point(&to_object, xr_vec3_add(xr_mat4_column(&view->to_world, 3), ahead));
    return eye.x > box.min.x && eye.x < box.max.x && eye.y > box.min.y && eye.y < box.max.y &&
           eye.z > box.min.z && eye.z < box.max.z;
}

static void find_volumes(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        draw->facts->camera_is_inside = draw->is_main && xr_copies_of(draw)->family && camera_is_inside(draw);
    }
}

/* A mesh that reads the depth texture is a volume, such as a decal's box: its faces only start the shader.
 * Back faces that are drawn lie behind what the volume is to colour. A shield that is seen from inside means
 * them to be hidden there, but it shows somewhere. */
static bool is_lost_volume(const xr_action *draw)
{
    const xr_draw_facts *facts = draw->facts;
    return facts->camera_is_inside && facts->reads_depth_texture &&
           (draw->state.cull == XRAST_CULL_BACK || (draw->has_usual_ztest && !facts->changed_something &&
                                                    facts->outcomes >> XRAST_OUTCOME_DEPTH_FAIL & 1));
}

static void choose_volumes(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (is_lost_volume(draw) && draw->target == checker->target) {
            xr_review_view(checker, draw);
        }
    }
}

/* Takes the fragments a draw at a time. A pixel is lost if each was culled, or is a back face that failed the
 * depth test. */
static void count_lost_volumes(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events, *next = event; event < sample->end; event = next) {
        bool all_lost = true;
        for (; next < sample->end && next->by == event->by; next++) {
            all_lost &= next->outcome == XRAST_OUTCOME_CULLED ||
                        (next->outcome == XRAST_OUTCOME_DEPTH_FAIL && !next->front_facing);
        }
        if (all_lost && is_lost_volume(event->by)) {
            xr_blame(inspection, event->by, NULL);
        }
    }
}

static void describe_lost_volume(xr_finding *finding)
{
    const bool culls = finding->draw->state.cull == XRAST_CULL_BACK;
    xr_say(finding, xr_field_place(finding->draw, culls ? XR_STATE_CULL : XR_STATE_ZTEST),
           "the camera is inside %s, so at %s only its back faces are in view, and %s", finding->culprit,
           finding->pixels,
           culls ? "Cull Back threw them away"
                 : "they failed the depth test behind the surfaces that it is to colour");
    /* The back faces lie behind what the volume is to colour, so they must not be tested against it. */
    xr_fix *fix = xr_propose(finding);
    if (finding->draw->state.cull != XRAST_CULL_FRONT) {
        xr_edit_state(fix, finding->draw, XR_STATE_CULL, "Cull=Front");
    }
    xr_edit_state(fix, finding->draw, XR_STATE_ZTEST, "ZTest=Always");
}

const xr_rule xr_rule_camera_inside_volume = {"camera-inside-volume", find_volumes,
                                              .choose_reviews = choose_volumes, .review = count_lost_volumes,
                                              .describe = describe_lost_volume};

/* draw-has-no-effect */

static bool is_idle(const xr_checker *checker, const xr_action *draw)
{
    return draw->is_main && !draw->facts->changed_something && draw->target == checker->target &&
           draw->role != XRAST_ROLE_SKY && !is_lost_volume(draw) && checker->extent != XR_FEW_PIXELS;
}

/* The trace leaves out most fragments of plain draws, and those that are discarded, but the frame's counts
 * have them all. A plain draw changed something if it wrote more samples than the trace saw it write in vain,
 * and only the depth test can have stopped the rest. */
static void add_untraced_fragments(const xr_checker *checker, const xr_action *draw)
{
    const xrast_draw_stats stats = xr_stats_of(checker, draw);
    xr_draw_facts *facts = draw->facts;
    if (xr_is_plain(checker, draw)) {
        facts->changed_something |= stats.fragments_written * checker->format.samples > facts->idle_writes;
        facts->outcomes |= stats.fragments > stats.fragments_written ? 1U << XRAST_OUTCOME_DEPTH_FAIL : 0;
    } else if (stats.fragments > 0 && !facts->outcomes) {
        facts->outcomes = 1U << XRAST_OUTCOME_DISCARDED;
    }
}

/* Counting with Cull Off tells which of the draws without a fragment had culled faces in view. */
static void find_culled_draws(xr_checker *checker)
{
    xr_task scratch = xr_task_scratch(checker->task);
    XR_LIST(xr_command) commands = {0};
    XR_EACH_ACTION (checker, draw) {
        if (is_idle(checker, draw) && !draw->facts->outcomes && draw->state.cull != XRAST_CULL_OFF) {
            xrast_state *state = xr_copy(&scratch, draw->command->draw.state, sizeof *state);
            state->cull = XRAST_CULL_OFF;
            state->depth.compare = XRAST_COMPARE_NEVER;
            XR_PUSH(&scratch, commands, *draw->command);
            commands.items[commands.count - 1].draw.state = state;
        }
    }
    xrast_draw_stats *stats = XR_NEW_ARRAY(&scratch, xrast_draw_stats, checker->replay->frame->draws.count);
    xr_runner_run(&scratch, checker->replay->runner, commands.items, commands.count, stats);
    XR_EACH_ACTION (checker, draw) {
        if (draw->is_draw && stats[draw->command->number - 1].fragments > 0) {
            draw->facts->outcomes = 1U << XRAST_OUTCOME_CULLED;
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* Draws share a note only if they came to nothing for the same reasons. */
static xr_tally_key idle_key(const xr_action *draw)
{
    return xr_key_of(&xr_rule_draw_has_no_effect, draw, draw->facts->outcomes);
}

static bool is_all_discarded(const xr_action *draw)
{
    return draw->facts->outcomes == 1U << XRAST_OUTCOME_DISCARDED;
}

/* In a scene of any size, some ordinary objects are out of view or behind others. */
static bool is_everyday(const xr_checker *checker, const xr_action *draw)
{
    enum { MOST_PARTS = 16 };
    const unsigned outcomes = draw->facts->outcomes;
    const bool adds_light = draw->shading->pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD;
    return checker->scene->parts.count > MOST_PARTS && !draw->reads_stencil &&
           (adds_light || outcomes == 0 ||
            (outcomes == 1U << XRAST_OUTCOME_DEPTH_FAIL && (draw->has_usual_ztest || draw->is_primed)));
}

static bool is_noted(const xr_checker *checker, const xr_action *draw)
{
    return is_idle(checker, draw) && !is_everyday(checker, draw);
}

/* Only a trace finds the pixels of discarded fragments. The trial of a fix needs no pixels. */
static void choose_idle_draws(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (is_idle(checker, draw)) {
            add_untraced_fragments(checker, draw);
        }
    }
    if (checker->extent == XR_WHOLE_FRAME) {
        find_culled_draws(checker);
    }
    XR_EACH_ACTION (checker, draw) {
        if (is_noted(checker, draw)) {
            xr_tally_for(&checker->tallies, idle_key(draw), draw)->is_about_draws = true;
        }
        if (is_noted(checker, draw) && is_all_discarded(draw) && checker->extent == XR_WHOLE_FRAME) {
            xr_review_view(checker, draw);
        }
    }
}

static void count_discarded_draws(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->outcome == XRAST_OUTCOME_DISCARDED && is_all_discarded(event->by) &&
            is_noted(inspection->checker, event->by)) {
            xr_blame_as(inspection, idle_key(event->by), event->by, NULL);
        }
    }
}

static void count_idle_draws(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (checker->extent == XR_WHOLE_FRAME && is_noted(checker, draw) && draw->facts->outcomes &&
            !is_all_discarded(draw)) {
            draw->facts->counted_in = xr_tally_for(&checker->tallies, idle_key(draw), draw);
        }
    }
    xr_blame_coverage(checker);
}

static void describe_idle_draw(xr_finding *finding)
{
    const xr_action *draw = finding->draw;
    const unsigned outcomes = draw->facts->outcomes;
    xr_place place = xr_field_place(draw, XR_STATE_STENCIL_COMP_FRONT);
    const char *reason = "every fragment failed the stencil test";
    if (outcomes & 1U << XRAST_OUTCOME_WRITTEN) {
        const bool is_masked = !draw->state.blend.write_mask;
        place = xr_field_place(draw, is_masked ? XR_STATE_COLOR_MASK : XR_STATE_BLEND_SOURCE);
        reason = is_masked ? "it has ColorMask 0, and left depth and stencil as they were"
                           : "it passed its tests, but its colour and its blend gave what was there already";
    } else if (outcomes == 0) {
        place = draw->object->place;
        reason = "it covers no pixel, being outside the view, beyond the near or far plane, or too small";
    } else if (outcomes == 1U << XRAST_OUTCOME_CULLED) {
        const bool from_inside = draw->facts->camera_is_inside && draw->state.cull == XRAST_CULL_BACK;
        place = xr_field_place(draw, XR_STATE_CULL);
        reason = xr_format(finding->task, "Cull %s threw away every face in view%s",
                           xrast_cull_name(draw->state.cull),
                           from_inside ? ", since the camera is inside it" : "");
        xr_edit_state(xr_propose(finding), draw, XR_STATE_CULL, "Cull=Off");
    } else if (is_all_discarded(draw)) {
        place = xr_pass_place(draw);
        reason = "its shader discarded every fragment";
    } else if (outcomes & 1U << XRAST_OUTCOME_DEPTH_FAIL) {
        place = xr_field_place(draw, XR_STATE_ZTEST);
        reason = xr_format(finding->task, "every fragment failed %sthe depth test, ZTest %s",
                           outcomes & 1U << XRAST_OUTCOME_STENCIL_FAIL ? "the stencil test or " : "",
                           xrast_compare_name(draw->state.depth.compare));
    }
    xr_say(finding, place, "%s changed no buffer: %s", finding->culprit, reason);
}

const xr_rule xr_rule_draw_has_no_effect = {
    "draw-has-no-effect",           .choose_reviews = choose_idle_draws, .review = count_discarded_draws,
    .end_target = count_idle_draws, .describe = describe_idle_draw,      .is_note = true};
