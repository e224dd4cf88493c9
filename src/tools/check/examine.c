/* Runs the rules over the picture and each render texture in turn. They first inspect the pixels where they
 * might find something. Those of the draws that they could not judge without knowing the whole target are
 * then reviewed. */
#include "tools/check/checker.h"

/* This is the order of the findings, and also that in which the rules see each sample. So a rule that sets
 * `explained` must come before those that heed it. */
static const xr_rule *const rules[] = {
    &xr_rule_no_stencil_buffer,
    &xr_rule_depth_priming_rejects,
    &xr_rule_queue_in_pass,
    &xr_rule_occluder_drawn_later,
    &xr_rule_stencil_read_before_write,
    &xr_rule_stencil_cleared,
    &xr_rule_replacement_missing_property,
    &xr_rule_depth_texture_too_early,
    &xr_rule_camera_inside_volume,
    &xr_rule_perspective_depth_decoding,
    &xr_rule_depth_texture_missing_object,
    &xr_rule_depth_texture_disagrees,
    &xr_rule_depth_texture_fringe,
    &xr_rule_hidden_pass_writes_depth,
    &xr_rule_self_occlusion,
    &xr_rule_stencil_from_behind,
    &xr_rule_stencil_cut_from_behind,
    &xr_rule_stencil_unrelated_writer,
    &xr_rule_z_fighting,
    &xr_rule_transparent_writes_depth,
    &xr_rule_opaque_over_transparent,
    &xr_rule_blended_out_of_order,
    &xr_rule_order_dependent,
    &xr_rule_sky_overdraw,
    &xr_rule_depth_without_colour,
    &xr_rule_far_over_near,
    &xr_rule_differs_between_apis,
    &xr_rule_torn_outline,
    &xr_rule_double_blend,
    &xr_rule_stencil_shared,
    &xr_rule_replacement_skipped,
    &xr_rule_draw_has_no_effect,
};

const xr_rule *xr_rule_at(size_t index)
{
    return index < XR_COUNT(rules) ? rules[index] : NULL;
}

#define EACH_RULE(hook, checker)                   \
    for (size_t i = 0; i < XR_COUNT(rules); i++) { \
        if (rules[i]->hook) {                      \
            rules[i]->hook(checker);               \
        }                                          \
    }

static void inspect_sample(xr_inspection *inspection, const xr_history *sample)
{
    const unsigned traits = xr_note_events(sample);
    for (size_t i = 0; i < XR_COUNT(rules); i++) {
        if (rules[i]->inspect && (!rules[i]->needs || rules[i]->needs & traits)) {
            inspection->rule = rules[i];
            rules[i]->inspect(inspection, sample);
        }
    }
}

static void review_sample(xr_inspection *inspection, const xr_history *sample)
{
    for (size_t i = 0; i < XR_COUNT(rules); i++) {
        if (rules[i]->review) {
            inspection->rule = rules[i];
            rules[i]->review(inspection, sample);
        }
    }
}

/* Traces the rectangle around the draws that want a review. Culled faces cost time, so they are traced only
 * for camera-inside-volume, which counts them. */
static void review_pixels(xr_checker *checker, xr_trace_desc desc)
{
    xrast_rect wanted = {0};
    checker->reviews_plain_pixels = false;
    EACH_RULE(choose_reviews, checker)
    XR_EACH_ACTION (checker, draw) {
        if (draw->facts->wants_review && draw->target == checker->target) {
            wanted = xr_rect_union(wanted, xr_area_of(draw));
            desc.culled |= draw->facts->camera_is_inside && draw->facts->reads_depth_texture;
        }
    }
    desc.area = xr_rect_overlap(desc.area, wanted);
    desc.mask = checker->reviews_plain_pixels ? checker->mask : desc.mask;
    if (desc.area.width > 0) {
        xr_inspect_pixels(checker, desc, (xr_inspection){review_sample, .is_review = true});
    }
}

static void examine_target(xr_checker *checker, const xr_render_texture *target)
{
    xr_take_target(checker, target);
    if (checker->extent != XR_FEW_PIXELS) {
        xr_drawn_color(checker);
    }
    EACH_RULE(begin_target, checker)
    xr_gather_traits(checker);
    xr_trace_desc desc = {.area = checker->whole, .mask = checker->mask, .drawn_only = true};
    if (checker->extent != XR_WHOLE_FRAME) {
        desc.area = xr_rect_overlap(checker->part, checker->whole);
    }
    if (desc.area.width > 0) {
        /* A few pixels are traced sooner than the whole frame is drawn. */
        if (checker->extent != XR_FEW_PIXELS) {
            xr_choose_pixels(checker, &desc);
        }
        xr_inspect_pixels(checker, desc, (xr_inspection){.inspect = inspect_sample});
    }
    review_pixels(checker, desc);
    EACH_RULE(end_target, checker)
}

/* Decides whether the tally is a finding, and gives it the draws of its example. One that has lost spans
 * cannot be searched for a square, and is kept. */
static void settle(xr_checker *checker, xr_tally *tally)
{
    const xr_rule *rule = tally->key.rule;
    tally->dropped |=
        !rule->describe || xr_scene_silences(checker->scene, rule->id) ||
        (rule->least_square && !tally->lost_spans && !xr_tally_has_square(tally, rule->least_square, NULL));
    if (tally->pixels > 0) {
        tally->draw = tally->longest.draw;
        tally->other = tally->longest.other;
    }
}

xr_checker *xr_checker_create(xr_replay *replay)
{
    xr_checker *checker = XR_NEW(replay->task, xr_checker);
    *checker = (xr_checker){replay->task, replay, replay->scene, .tallies.task = replay->task};
    xr_take_target(checker, NULL);
    xr_gather_facts(checker);
    EACH_RULE(prepare, checker)
    return checker;
}

/* The picture comes last, so that its colours are still at hand when fixes are tried. The rules judge by what
 * shows, so a target of depth alone is left out, as a shadow map is. */
void xr_examine(xr_checker *checker)
{
    for (size_t i = 0; i < checker->scene->cameras.count && checker->extent == XR_WHOLE_FRAME; i++) {
        const xr_camera *camera = &checker->scene->cameras.items[i];
        if (camera->render_texture && camera->first_on_target &&
            camera->render_texture->desc.color != XRAST_COLOR_NONE) {
            examine_target(checker, camera->render_texture);
        }
    }
    examine_target(checker, checker->extent == XR_WHOLE_FRAME ? NULL : checker->target);
    for (size_t i = 0; i < checker->tallies.list.count; i++) {
        settle(checker, checker->tallies.list.items[i]);
    }
}
