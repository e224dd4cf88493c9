/* What goes wrong on one kind of device or with one setting of the renderer, and is right on another. */
#include "tools/check/checker.h"

/* no-stencil-buffer */

static bool uses_missing_stencil(const xr_action *action)
{
    return xr_is_main_draw(action) && xr_state_reads_stencil(&action->state) && !action->reads_stencil;
}

static void find_missing_stencil(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events;
         look->checker->format.depth == XRAST_DEPTH_16 && event < pixel->end; event++) {
        if (xr_is_written(event) && uses_missing_stencil(event->by)) {
            xr_blame(look, &xr_rule_no_stencil_buffer, pixel, event->by, NULL);
        }
    }
}

static xr_wording word_missing_stencil(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){XRAST_SEVERITY_WARNING,
                        xr_field_place(checker, tally->draw, XR_STATE_STENCIL_COMP_FRONT),
                        xr_format(checker->task,
                                  "the Stencil block of %s is ignored, since \"depth_bits\": 16 leaves no "
                                  "stencil buffer, so it was drawn untested at %s",
                                  xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels))};
}

const xr_rule xr_rule_no_stencil_buffer = {"no-stencil-buffer", .inspect = find_missing_stencil,
                                           .needs = XR_TRAIT_READS_STENCIL, .word = word_missing_stencil};

/* depth-priming-rejects */

/* It is in front of all that the priming pass left, so any ordinary depth test would have let it through. */
static void find_rejected_by_priming(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->outcome == XRAST_OUTCOME_DEPTH_FAIL && event->depth < event->stored_depth &&
            xr_is_primed(event->by) && xr_draws_color(event->by)) {
            xr_blame(look, &xr_rule_depth_priming_rejects, pixel, event->by, NULL);
            look->explained = true;
        }
    }
}

static xr_wording word_rejected_by_priming(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){XRAST_SEVERITY_WARNING, xr_pass_place(tally->draw),
                        xr_format(checker->task,
                                  "%s was rejected at %s by depth priming, which draws opaque passes with "
                                  "ZTest Equal: its surface is not "
                                  "in what the shader's DepthOnly pass draws, or the shader has no such pass",
                                  xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels))};
}

static void mend_rejected_by_priming(xr_proposals *fixes, const xr_tally *tally)
{
    xr_edit_queue(fixes, xr_propose(fixes), tally->draw, NULL, XR_LAST_OPAQUE_QUEUE + 1);
}

const xr_rule xr_rule_depth_priming_rejects = {
    "depth-priming-rejects", .inspect = find_rejected_by_priming, .needs = XR_TRAIT_UNUSUAL_ZTEST,
    .propose = mend_rejected_by_priming, .word = word_rejected_by_priming};
