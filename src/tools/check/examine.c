/* Takes the picture and each render texture in turn. The pixels where a rule might find something get a first
 * look; those of the draws that rules could not judge without knowing the whole target are then reviewed. */
#include "tools/check/examine.h"

#include "tools/check/coverage.h"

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

#define EACH_RULE(hook, ...)                       \
    for (size_t i = 0; i < XR_COUNT(rules); i++) { \
        if (rules[i]->hook) {                      \
            rules[i]->hook(__VA_ARGS__);           \
        }                                          \
    }

static void inspect_sample(xr_inspection *look, const xr_history *pixel)
{
    const unsigned traits = xr_note_events(pixel);
    for (size_t i = 0; i < XR_COUNT(rules); i++) {
        if (rules[i]->inspect && (!rules[i]->needs || rules[i]->needs & traits)) {
            rules[i]->inspect(look, pixel);
        }
    }
}

static void review_sample(xr_inspection *look, const xr_history *pixel)
{
    look->is_review = true;
    EACH_RULE(review, look, pixel)
}

static void review_pixels(xr_checker *checker, xr_trace_desc desc)
{
    xrast_rect wanted = {0};
    checker->reviews_plain_pixels = false;
    EACH_RULE(choose_reviews, checker)
    XR_EACH_ACTION (checker, draw) {
        if (draw->facts->wants_review && draw->command->view->target == checker->target) {
            wanted = xr_rect_union(wanted, xr_area_of(draw));
            desc.culled |= draw->facts->camera_is_inside && draw->facts->reads_depth_texture;
        }
    }
    desc.area = xr_rect_overlap(desc.area, wanted);
    desc.mask = checker->reviews_plain_pixels ? checker->mask : desc.mask;
    if (desc.area.width > 0) {
        xr_inspect_pixels(checker, desc, review_sample);
    }
}

/* A few pixels are traced sooner than the whole frame is drawn. */
static const uint8_t *choose_pixels(xr_checker *checker)
{
    if (checker->extent == XR_FEW_PIXELS) {
        return checker->mask;
    }
    uint8_t *eventful = xr_find_eventful_pixels(checker);
    const size_t pixels = (size_t)checker->format.width * (size_t)checker->format.height;
    for (size_t i = 0; eventful && checker->mask && i < pixels; i++) {
        eventful[i] = checker->mask[i] ? eventful[i] : 0;
    }
    return eventful ? eventful : checker->mask;
}

/* The draws that are not plain lie wholly inside the mask. Some rows have more than the mean. */
static size_t guess_fragments(const xr_checker *checker, const uint8_t *mask)
{
    const size_t pixels = (size_t)checker->format.width * (size_t)checker->format.height;
    uint64_t fragments = 0;
    size_t chosen = mask ? 1 : pixels;
    if (checker->extent == XR_FEW_PIXELS) {
        return 0;
    }
    XR_EACH_ACTION (checker, draw) {
        fragments += xr_is_on_target(checker, draw) && !xr_is_plain(checker, draw)
                         ? xr_stats_of(checker, draw).fragments
                         : 0;
    }
    for (size_t i = 0; mask && i < pixels; i += 7) {
        chosen += mask[i] ? 7 : 0;
    }
    return (size_t)(4 + 2 * fragments / chosen);
}

static void examine_target(xr_checker *checker, const xr_render_texture *target)
{
    xr_take_target(checker, target);
    if (checker->extent != XR_FEW_PIXELS) {
        xr_drawn_color(checker);
    }
    EACH_RULE(begin_target, checker)
    xr_gather_traits(checker);
    const xrast_rect whole = {0, 0, checker->format.width, checker->format.height};
    xr_trace_desc desc = {.area = checker->extent == XR_WHOLE_FRAME ? whole
                                                                    : xr_rect_overlap(checker->part, whole),
                          .drawn_only = true};
    if (desc.area.width > 0) {
        desc.mask = choose_pixels(checker);
        desc.usual_fragments = guess_fragments(checker, desc.mask);
        xr_inspect_pixels(checker, desc, inspect_sample);
    }
    review_pixels(checker, desc);
    EACH_RULE(end_target, checker)
}

static void settle(xr_checker *checker, xr_tally *tally)
{
    const xr_rule *rule = tally->key.rule;
    tally->dropped |=
        !rule->word || xr_description_silences(checker->scene->given, rule->id) ||
        (rule->least_square && !tally->lost_spans && !xr_tally_has_square(tally, rule->least_square, NULL));
    if (tally->pixels > 0) {
        tally->draw = tally->longest.draw;
        tally->other = tally->longest.other;
    }
}

xr_checker *xr_checker_create(xr_task *task, xr_replay *replay, xrast_scene *scene,
                              const xrast_render_desc *desc)
{
    xr_checker *checker = XR_NEW(task, xr_checker);
    *checker = (xr_checker){task, replay, scene, desc, .tallies.task = task};
    xr_take_target(checker, NULL);
    xr_gather_facts(checker);
    EACH_RULE(prepare, checker)
    return checker;
}

/* The picture comes last, so that its colours are still at hand when fixes are tried. */
void xr_examine(xr_checker *checker)
{
    for (size_t i = 0; i < checker->scene->cameras.count && checker->extent == XR_WHOLE_FRAME; i++) {
        const xr_camera *camera = &checker->scene->cameras.items[i];
        if (camera->render_texture && camera->first_on_target) {
            examine_target(checker, camera->render_texture);
        }
    }
    examine_target(checker, checker->extent == XR_WHOLE_FRAME ? NULL : checker->target);
    EACH_RULE(conclude, checker)
    for (size_t i = 0; i < checker->tallies.list.count; i++) {
        settle(checker, checker->tallies.list.items[i]);
    }
}
