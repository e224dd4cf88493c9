/* Mistakes in how shaders, materials and cameras were put together, and what goes wrong only on one kind of
 * device or with one setting of the renderer. */
#include "tools/check/checker.h"

/* queue-in-pass */

static const xr_tag *queue_tag(const xr_action *draw)
{
    return xr_tags_find(&draw->shading->pass->tags, "Queue");
}

static bool has_wanted_queue(const xr_action *draw)
{
    int32_t wanted = 0;
    return xr_queue_parse(queue_tag(draw)->value, &wanted) && wanted == draw->queue;
}

static xr_tally_key queue_tag_key(const xr_action *draw)
{
    return (xr_tally_key){&xr_rule_queue_in_pass, .pass = draw->shading->pass, .target = draw->target};
}

/* No queue orders the sky or an effect. A replacement, or the material of a redraw, is sorted by the queue of
 * the object's own material. */
static bool is_sorted_by_its_shader(const xr_action *draw)
{
    return draw->is_main && !draw->is_effect && draw->role != XRAST_ROLE_SKY &&
           !draw->render_pass->replacement && draw->material == draw->own_material;
}

/* If the material asks for the same queue, the user has already made up for the tag. */
static void find_queue_in_pass(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (is_sorted_by_its_shader(draw) && queue_tag(draw) &&
            !(has_wanted_queue(draw) &&
              draw->item->passes->queue_place.source != draw->shading->pass->shader->source)) {
            draw->facts->has_queue_tag = true;
            xr_tally_for(&checker->tallies, queue_tag_key(draw), draw)->is_about_draws = true;
        }
    }
}

static void count_queue_in_pass(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (checker->extent == XR_WHOLE_FRAME && draw->facts->has_queue_tag &&
            xr_is_on_target(checker, draw)) {
            draw->facts->counted_in = xr_tally_for(&checker->tallies, queue_tag_key(draw), draw);
        }
    }
    xr_blame_coverage(checker);
}

/* When only a few pixels are examined, counting from their histories is quicker than drawing the coverage. */
static void sample_queue_in_pass(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events;
         inspection->checker->extent == XR_FEW_PIXELS && event < sample->end; event++) {
        if (event->by->facts->has_queue_tag) {
            xr_blame_as(inspection, queue_tag_key(event->by), event->by, NULL);
        }
    }
}

static void describe_queue_in_pass(xr_finding *finding)
{
    const xr_tag *tag = queue_tag(finding->draw);
    int32_t wanted = 0;
    finding->is_note = has_wanted_queue(finding->draw);
    xr_say(finding, tag->place,
           "\"Queue\" = \"%s\" does nothing in a Pass's tags, and counts only in a SubShader's; %s is drawn "
           "in queue %d%s",
           xr_short_name(finding->task, tag->value), xr_draw_name(finding, finding->draw),
           finding->draw->queue, finding->is_note ? " all the same" : "");
    if (finding->is_note || !xr_queue_parse(tag->value, &wanted)) {
        return;
    }
    /* Moving the tag gives its queue to every material of the shader. */
    xr_fix *fix = xr_propose(finding);
    fix->sentence = "Move the tag to the Tags of the SubShader";
    fix->place = finding->draw->item->passes->technique->subshader->place;
    xr_map seen = {0};
    XR_EACH_ACTION (finding->checker, draw) {
        if (draw->facts->has_queue_tag && draw->shading->pass == finding->tally->key.pass &&
            fix->edits.count < XR_MOST_EDITS &&
            xr_map_add_name(finding->task, &seen, draw->shading->material->name)) {
            xr_edit_queue(fix, draw, NULL, wanted);
        }
    }
}

const xr_rule xr_rule_queue_in_pass = {"queue-in-pass",
                                       find_queue_in_pass,
                                       .inspect = sample_queue_in_pass,
                                       .needs = XR_TRAIT_MISCONFIGURED,
                                       .end_target = count_queue_in_pass,
                                       .describe = describe_queue_in_pass};

/* replacement-missing-property */

/* The index of the next uniform, from that one on, that neither the material nor the globals give a value; or
 * the count of uniforms if there is none. */
static size_t next_lacked(const xr_shading *shading, size_t uniform)
{
    while (uniform < xrast_program_uniform_count(shading->program) && !xr_shading_lacks(shading, uniform)) {
        uniform++;
    }
    return uniform;
}

static void find_missing_properties(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (draw->is_draw && draw->role == XRAST_ROLE_OBJECT && draw->render_pass->replacement &&
            next_lacked(draw->shading, 0) < xrast_program_uniform_count(draw->shading->program)) {
            draw->facts->lacks_property = true;
            xr_tally_for(&checker->tallies, xr_key_of(&xr_rule_replacement_missing_property, draw, 0), draw);
        }
    }
}

static void count_missing_properties(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->by->facts->lacks_property && xr_is_written(event)) {
            xr_blame(inspection, event->by, NULL);
        }
    }
}

/* An object is skipped if it lacks the tag, or if no SubShader of the replacement has its value. */
static xr_name_list skipped_objects(xr_task *task, const xr_render_pass *render_pass)
{
    xr_name_list names = {0};
    const xr_object *last = NULL;
    for (size_t i = 0; i < render_pass->items.count; i++) {
        const xr_draw_item *item = &render_pass->items.items[i];
        const xr_absence absence = item->passes->absence;
        if (absence != XR_ABSENCE_NONE && item->part->object != last) {
            last = item->part->object;
            xr_name_list_add(task, &names, last->name,
                             absence == XR_ABSENCE_NO_TAG ? NULL : "no SubShader has its value");
        }
    }
    return names;
}

static void describe_missing_property(xr_finding *finding)
{
    xr_task *task = finding->task;
    const xr_shading *shading = finding->draw->shading;
    const xr_render_pass *render_pass = finding->draw->render_pass;
    xr_name_list lacked = {0};
    for (size_t i = 0; (i = next_lacked(shading, i)) < xrast_program_uniform_count(shading->program); i++) {
        xr_name_list_add(task, &lacked, xrast_program_uniform(shading->program, i)->name, NULL);
    }
    const xrast_uniform *first = xrast_program_uniform(shading->program, next_lacked(shading, 0));
    const xr_property *declared = xr_shader_property(render_pass->replacement, first->name);
    const xr_name_list skipped = skipped_objects(task, render_pass);
    const char *remark =
        skipped.count ? xr_format(task, "; its tag \"%s\" skipped %s", xr_short_name(task, render_pass->tag),
                                  xr_name_list_text(task, &skipped))
                      : "";
    xr_say(finding,
           declared && !render_pass->replacement->stock ? declared->place : xr_pass_place(finding->draw),
           "the replacement reads %s, which the material \"%s\" and the globals lack, so %s got %s%s, and "
           "not the replacement's own default%s",
           xr_name_list_text(task, &lacked), xr_short_name(task, shading->material->name), finding->culprit,
           first->kind == XRAST_UNIFORM_NUMBERS ? "zero" : "grey",
           finding->tally->pixels ? xr_format(task, " at %s", finding->pixels) : "", remark);
}

const xr_rule xr_rule_replacement_missing_property = {
    "replacement-missing-property", find_missing_properties, .inspect = count_missing_properties,
    .needs = XR_TRAIT_MISCONFIGURED, .describe = describe_missing_property};

/* replacement-skipped */

static void find_skipping_replacements(xr_checker *checker)
{
    for (size_t i = 0; i < checker->scene->cameras.count; i++) {
        const xr_camera *camera = &checker->scene->cameras.items[i];
        const xr_render_pass *render_pass = camera->render_passes.items[0];
        if (render_pass->replacement && skipped_objects(checker->task, render_pass).count > 0) {
            xr_tally_for(&checker->tallies, (xr_tally_key){&xr_rule_replacement_skipped, .pass = camera},
                         NULL);
        }
    }
}

static void describe_skipping_replacement(xr_finding *finding)
{
    const xr_camera *camera = finding->tally->key.pass;
    const xr_render_pass *render_pass = camera->render_passes.items[0];
    const xr_name_list skipped = skipped_objects(finding->task, render_pass);
    xr_say(finding, xr_place_or(render_pass->place, camera->place),
           "the replacement of %s chooses by the tag \"%s\", and so skipped %s",
           xr_camera_label(finding->task, camera), xr_short_name(finding->task, render_pass->tag),
           xr_name_list_text(finding->task, &skipped));
}

const xr_rule xr_rule_replacement_skipped = {"replacement-skipped", find_skipping_replacements,
                                             .describe = describe_skipping_replacement, .is_note = true};

/* no-stencil-buffer */

static void find_missing_stencil(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events;
         inspection->checker->format.depth == XRAST_DEPTH_16 && event < sample->end; event++) {
        if (xr_is_written(event) && event->by->is_main && xr_state_tests_stencil(&event->by->state)) {
            xr_blame(inspection, event->by, NULL);
        }
    }
}

static void describe_missing_stencil(xr_finding *finding)
{
    xr_say(finding, xr_field_place(finding->draw, XR_STATE_STENCIL_COMP_FRONT),
           "the Stencil block of %s is ignored, since \"depth_bits\": 16 leaves no "
           "stencil buffer, so it was drawn untested at %s",
           finding->culprit, finding->pixels);
}

const xr_rule xr_rule_no_stencil_buffer = {"no-stencil-buffer", .inspect = find_missing_stencil,
                                           .needs = XR_TRAIT_TESTS_STENCIL,
                                           .describe = describe_missing_stencil};

/* depth-priming-rejects */

/* It is in front of all that the priming pass left, so any ordinary depth test would have let it through. */
static void find_rejected_by_priming(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->outcome == XRAST_OUTCOME_DEPTH_FAIL && event->depth < event->stored_depth &&
            event->by->is_primed && event->by->draws_color) {
            xr_blame(inspection, event->by, NULL);
            inspection->explained = true;
        }
    }
}

static void describe_rejected_by_priming(xr_finding *finding)
{
    xr_say(finding, xr_pass_place(finding->draw),
           "%s was rejected at %s by depth priming, which draws opaque passes with ZTest Equal: its surface "
           "is not in what the shader's DepthOnly pass draws, or the shader has no such pass",
           finding->culprit, finding->pixels);
    xr_propose_after_sky(finding);
}

const xr_rule xr_rule_depth_priming_rejects = {"depth-priming-rejects", .inspect = find_rejected_by_priming,
                                               .needs = XR_TRAIT_UNUSUAL_ZTEST,
                                               .describe = describe_rejected_by_priming};
