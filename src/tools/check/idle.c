/* Draws that came to nothing, and why. */
#include "tools/check/coverage.h"

/* camera-inside-volume */

/* Also if the near plane reaches into the box, since that cuts away the faces in front as well. */
static bool camera_is_inside(const xr_action *draw)
{
    const xr_view *view = draw->command->view;
    const xr_bounds box = xr_object_of(draw)->geometry->bounds;
    const xr_mat4 to_object = xr_affine_inverse(draw->command->draw.to_world);
    const xr_vec3 ahead = xr_vec3_scale(xr_mat4_forward(&view->to_world), view->lens.near_plane);
    const xr_vec3 eye = xr_affine_point(&to_object, xr_vec3_add(xr_mat4_position(&view->to_world), ahead));
    return eye.x > box.min.x && eye.x < box.max.x && eye.y > box.min.y && eye.y < box.max.y &&
           eye.z > box.min.z && eye.z < box.max.z;
}

/* A mesh that reads the depth texture is a volume, such as a decal's box: its faces only start the shader. */
static void find_volumes(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (xr_is_main_draw(draw) && xr_copies_of(draw)->family) {
            draw->facts->camera_is_inside = camera_is_inside(draw);
        }
    }
}

/* Back faces that are drawn lie behind what the volume is to colour. A shield that is seen from inside means
 * them to be hidden there, but it shows somewhere. */
static bool is_lost_volume(const xr_action *draw)
{
    const xr_draw_facts *facts = draw->facts;
    return facts->camera_is_inside && facts->reads_depth_texture &&
           (draw->state.cull == XRAST_CULL_BACK ||
            (xr_has_usual_depth_test(draw) && !facts->changed_something &&
             facts->outcomes >> XRAST_OUTCOME_DEPTH_FAIL & 1));
}

static void choose_volumes(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (is_lost_volume(draw) && draw->command->view->target == checker->target) {
            xr_review_view(checker, draw);
        }
    }
}

static void count_lost_volumes(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events, *next = event; event < pixel->end; event = next) {
        bool all_lost = true;
        for (; next < pixel->end && next->by == event->by; next++) {
            all_lost &= next->outcome == XRAST_OUTCOME_CULLED ||
                        (next->outcome == XRAST_OUTCOME_DEPTH_FAIL && !next->front_facing);
        }
        if (all_lost && is_lost_volume(event->by)) {
            xr_blame(look, &xr_rule_camera_inside_volume, pixel, event->by, NULL);
        }
    }
}

static xr_wording word_lost_volume(const xr_checker *checker, const xr_tally *tally)
{
    const bool culls = tally->draw->state.cull == XRAST_CULL_BACK;
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_field_place(checker, tally->draw, culls ? XR_STATE_CULL : XR_STATE_ZTEST),
        xr_format(checker->task, "the camera is inside %s, so at %s only its back faces are in view, and %s",
                  xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels),
                  culls ? "Cull Back threw them away"
                        : "they failed the depth test behind the surfaces that it is to colour")};
}

/* The back faces lie behind what the volume is to colour, so they must not be tested against it. */
static void mend_lost_volume(xr_proposals *fixes, const xr_tally *tally)
{
    xr_fix *fix = xr_propose(fixes);
    if (tally->draw->state.cull != XRAST_CULL_FRONT) {
        xr_edit_state(fixes, fix, tally->draw, XR_STATE_CULL, "Cull=Front");
    }
    xr_edit_state(fixes, fix, tally->draw, XR_STATE_ZTEST, "ZTest=Always");
}

const xr_rule xr_rule_camera_inside_volume = {"camera-inside-volume",           find_volumes,
                                              .choose_reviews = choose_volumes, .review = count_lost_volumes,
                                              .propose = mend_lost_volume,      .word = word_lost_volume};

/* draw-has-no-effect */

static bool is_idle(const xr_checker *checker, const xr_action *draw)
{
    return xr_is_main_draw(draw) && !draw->facts->changed_something &&
           draw->command->view->target == checker->target && xr_role_of(draw) != XRAST_ROLE_SKY &&
           !is_lost_volume(draw) && checker->extent != XR_FEW_PIXELS;
}

/* The trace leaves out most fragments of plain draws, and those that are discarded, but the frame's counts
 * have them all. */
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
        if (xr_is_draw(draw->command) && stats[draw->command->number - 1].fragments > 0) {
            draw->facts->outcomes = 1U << XRAST_OUTCOME_CULLED;
        }
    }
    xr_arena_destroy(scratch.arena);
}

static xr_tally_key idle_key(const xr_action *draw)
{
    return xr_key_of(&xr_rule_draw_has_no_effect, draw,
                     (uintptr_t)draw->command->view->target * 32 + draw->facts->outcomes);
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
    const bool adds_light = xr_shading_of(draw)->pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD;
    return checker->scene->parts.count > MOST_PARTS && !draw->reads_stencil &&
           (adds_light || outcomes == 0 ||
            (outcomes == 1U << XRAST_OUTCOME_DEPTH_FAIL &&
             (xr_has_usual_depth_test(draw) || xr_is_primed(draw))));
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

static void count_discarded_draws(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->outcome == XRAST_OUTCOME_DISCARDED && is_all_discarded(event->by) &&
            is_noted(look->checker, event->by)) {
            xr_blame_as(look, idle_key(event->by), pixel, event->by, NULL);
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

static xr_wording because(xr_place place, const char *reason)
{
    return (xr_wording){XRAST_SEVERITY_NOTE, place, reason};
}

static xr_wording why_idle(const xr_checker *checker, const xr_action *draw)
{
    xr_task *task = checker->task;
    const uint32_t outcomes = draw->facts->outcomes;
    if (outcomes & 1U << XRAST_OUTCOME_WRITTEN) {
        return draw->state.blend.write_mask
                   ? because(xr_field_place(checker, draw, XR_STATE_BLEND_SOURCE),
                             "it passed its tests, but its colour and its blend gave what was there already")
                   : because(xr_field_place(checker, draw, XR_STATE_COLOR_MASK),
                             "it has ColorMask 0, and left depth and stencil as they were");
    }
    switch (outcomes) {
    case 0:
        return because(
            xr_object_of(draw)->place,
            "it covers no pixel, being outside the view, beyond the near or far plane, or too small");
    case 1U << XRAST_OUTCOME_CULLED:
        return because(xr_field_place(checker, draw, XR_STATE_CULL),
                       xr_format(task, "Cull %s threw away every face in view%s",
                                 xrast_cull_name(draw->state.cull),
                                 draw->facts->camera_is_inside && draw->state.cull == XRAST_CULL_BACK
                                     ? ", since the camera is inside it"
                                     : ""));
    case 1U << XRAST_OUTCOME_DISCARDED:
        return because(xr_pass_place(draw), "its shader discarded every fragment");
    default: break;
    }
    if (!(outcomes & 1U << XRAST_OUTCOME_DEPTH_FAIL)) {
        return because(xr_field_place(checker, draw, XR_STATE_STENCIL_COMP_FRONT),
                       "every fragment failed the stencil test");
    }
    return because(xr_field_place(checker, draw, XR_STATE_ZTEST),
                   xr_format(task, "every fragment failed %sthe depth test, ZTest %s",
                             outcomes & 1U << XRAST_OUTCOME_STENCIL_FAIL ? "the stencil test or " : "",
                             xrast_compare_name(draw->state.depth.compare)));
}

static xr_wording word_idle_draw(const xr_checker *checker, const xr_tally *tally)
{
    xr_wording wording = why_idle(checker, tally->draw);
    wording.message = xr_format(checker->task, "%s changed no buffer: %s", xr_culprit_name(checker, tally),
                                wording.message);
    return wording;
}

static void mend_idle_draw(xr_proposals *fixes, const xr_tally *tally)
{
    if (tally->draw->facts->outcomes == 1U << XRAST_OUTCOME_CULLED) {
        xr_edit_state(fixes, xr_propose(fixes), tally->draw, XR_STATE_CULL, "Cull=Off");
    }
}

const xr_rule xr_rule_draw_has_no_effect = {
    "draw-has-no-effect",           .choose_reviews = choose_idle_draws, .review = count_discarded_draws,
    .end_target = count_idle_draws, .propose = mend_idle_draw,           .word = word_idle_draw};
