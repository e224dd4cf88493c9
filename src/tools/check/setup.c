/* Mistakes in how shaders, materials and cameras were put together. */
#include "tools/check/coverage.h"

/* queue-in-pass */

static const xr_tag *queue_tag(const xr_action *draw)
{
    return xr_tags_find(&xr_shading_of(draw)->pass->tags, "Queue");
}

static bool has_wanted_queue(const xr_action *draw)
{
    int32_t wanted = 0;
    return xr_queue_parse(queue_tag(draw)->value, &wanted) && wanted == xr_queue_of(draw);
}

static xr_tally_key queue_tag_key(const xr_action *draw)
{
    return (xr_tally_key){&xr_rule_queue_in_pass, .pass = xr_shading_of(draw)->pass,
                          .variety = (uintptr_t)draw->command->view->target};
}

/* If the material asks for the same queue, the user has already made up for the tag. */
static void find_queue_in_pass(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (xr_is_main_draw(draw) && queue_tag(draw) &&
            !(has_wanted_queue(draw) && draw->command->draw.item->passes->queue_place.source !=
                                            xr_shading_of(draw)->pass->shader->source)) {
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

static void sample_queue_in_pass(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; look->checker->extent == XR_FEW_PIXELS && event < pixel->end;
         event++) {
        if (event->by->facts->has_queue_tag) {
            xr_blame_as(look, queue_tag_key(event->by), pixel, event->by, NULL);
        }
    }
}

static xr_wording word_queue_in_pass(const xr_checker *checker, const xr_tally *tally)
{
    const xr_tag *tag = queue_tag(tally->draw);
    const bool repeats = has_wanted_queue(tally->draw);
    return (xr_wording){repeats ? XRAST_SEVERITY_NOTE : XRAST_SEVERITY_WARNING, tag->place,
                        xr_format(checker->task,
                                  "\"Queue\" = \"%s\" does nothing in a Pass's tags, and counts only in a "
                                  "SubShader's; %s is drawn in queue %d%s",
                                  xr_short_name(checker->task, tag->value),
                                  xr_draw_name(checker, tally->draw), xr_queue_of(tally->draw),
                                  repeats ? " all the same" : "")};
}

/* Moving the tag gives its queue to every material of the shader. */
static void mend_queue_in_pass(xr_proposals *fixes, const xr_tally *tally)
{
    xr_task *task = fixes->checker->task;
    int32_t wanted = 0;
    if (!xr_queue_parse(queue_tag(tally->draw)->value, &wanted) || has_wanted_queue(tally->draw)) {
        return;
    }
    xr_fix *fix = xr_propose(fixes);
    fix->sentence = "Move the tag to the Tags of the SubShader";
    fix->place = tally->draw->command->draw.item->passes->technique->subshader->place;
    xr_map seen = {0};
    XR_EACH_ACTION (fixes->checker, draw) {
        if (draw->facts->has_queue_tag && xr_shading_of(draw)->pass == tally->key.pass &&
            fix->edit_count < XR_MOST_EDITS && !xr_map_get_name(&seen, xr_shading_of(draw)->material->name)) {
            xr_map_put_name(task, &seen, xr_shading_of(draw)->material->name, draw);
            xr_edit_queue(fixes, fix, draw, NULL, wanted);
        }
    }
}

const xr_rule xr_rule_queue_in_pass = {"queue-in-pass",
                                       find_queue_in_pass,
                                       .inspect = sample_queue_in_pass,
                                       .needs = XR_TRAIT_MISCONFIGURED,
                                       .end_target = count_queue_in_pass,
                                       .propose = mend_queue_in_pass,
                                       .word = word_queue_in_pass};

/* replacement-missing-property */

static xr_name_list lacked_uniforms(xr_task *task, const xr_shading *shading, const xrast_uniform **first)
{
    xr_name_list names = {0};
    for (size_t i = 0; i < xrast_program_uniform_count(shading->program); i++) {
        const xrast_uniform *uniform = xrast_program_uniform(shading->program, i);
        if (xr_shading_lacks(shading, i)) {
            *first = names.count == 0 ? uniform : *first;
            xr_name_list_add(task, &names, uniform->name, NULL);
        }
    }
    return names;
}

static bool lacks_any(const xr_shading *shading)
{
    for (size_t i = 0; i < xrast_program_uniform_count(shading->program); i++) {
        if (xr_shading_lacks(shading, i)) {
            return true;
        }
    }
    return false;
}

static void find_missing_properties(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        if (xr_is_draw(draw->command) && xr_role_of(draw) == XRAST_ROLE_OBJECT &&
            xr_render_pass_of(draw)->replacement && lacks_any(xr_shading_of(draw))) {
            draw->facts->lacks_property = true;
            xr_tally_for(&checker->tallies,
                         xr_key_of(&xr_rule_replacement_missing_property, draw,
                                   (uintptr_t)draw->command->view->target),
                         draw);
        }
    }
}

static void count_missing_properties(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->by->facts->lacks_property && xr_is_written(event)) {
            xr_blame(look, &xr_rule_replacement_missing_property, pixel, event->by, NULL);
        }
    }
}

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

static xr_wording word_missing_property(const xr_checker *checker, const xr_tally *tally)
{
    xr_task *task = checker->task;
    const xr_shading *shading = xr_shading_of(tally->draw);
    const xr_render_pass *render_pass = xr_render_pass_of(tally->draw);
    const xrast_uniform *first = xrast_program_uniform(shading->program, 0);
    const xr_name_list lacked = lacked_uniforms(task, shading, &first);
    const xr_name_list skipped = skipped_objects(task, render_pass);
    const xr_property *declared = xr_shader_property(render_pass->replacement, first->name);
    return (xr_wording){
        XRAST_SEVERITY_WARNING,
        declared && !render_pass->replacement->stock ? declared->place : xr_pass_place(tally->draw),
        xr_format(task,
                  "the replacement reads %s, which the material \"%s\" and the globals lack, so %s got %s%s, "
                  "and not the replacement's own default%s",
                  xr_name_list_text(task, &lacked), xr_short_name(task, shading->material->name),
                  xr_culprit_name(checker, tally), first->kind == XRAST_UNIFORM_NUMBERS ? "zero" : "grey",
                  tally->pixels ? xr_format(task, " at %s", xr_pixel_count(checker, tally->pixels)) : "",
                  skipped.count
                      ? xr_format(task, "; its tag \"%s\" skipped %s", xr_short_name(task, render_pass->tag),
                                  xr_name_list_text(task, &skipped))
                      : "")};
}

const xr_rule xr_rule_replacement_missing_property = {
    "replacement-missing-property", find_missing_properties, .inspect = count_missing_properties,
    .needs = XR_TRAIT_MISCONFIGURED, .word = word_missing_property};

/* replacement-skipped */

static void find_skipping_replacements(xr_checker *checker)
{
    const xrast_scene *scene = checker->scene;
    for (const xr_camera *camera = scene->cameras.items; camera < scene->cameras.items + scene->cameras.count;
         camera++) {
        const xr_render_pass *render_pass = camera->render_passes.items[0];
        if (render_pass->replacement && skipped_objects(checker->task, render_pass).count > 0) {
            xr_tally_for(&checker->tallies, (xr_tally_key){&xr_rule_replacement_skipped, .pass = camera},
                         NULL);
        }
    }
}

static xr_wording word_skipping_replacement(const xr_checker *checker, const xr_tally *tally)
{
    xr_task *task = checker->task;
    const xr_camera *camera = tally->key.pass;
    const xr_render_pass *render_pass = camera->render_passes.items[0];
    const xr_name_list skipped = skipped_objects(task, render_pass);
    return (xr_wording){XRAST_SEVERITY_NOTE, xr_camera_key_place(camera, render_pass->place),
                        xr_format(task, "the replacement of %s chooses by the tag \"%s\", and so skipped %s",
                                  xr_camera_label(task, camera), xr_short_name(task, render_pass->tag),
                                  xr_name_list_text(task, &skipped))};
}

const xr_rule xr_rule_replacement_skipped = {"replacement-skipped", find_skipping_replacements,
                                             .word = word_skipping_replacement};
