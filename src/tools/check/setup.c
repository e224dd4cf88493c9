/* Mistakes in how shaders, materials and cameras were put together, and draws that came to nothing. */
#include "base/text.h"
#include "tools/check/study.h"
#include "tools/replay/steps.h"

static const xr_shading *shading_of(const xr_facts *draw)
{
    return draw->step->draw.shading;
}

static bool is_draw(const xr_facts *facts)
{
    return facts->step->kind == XR_STEP_DRAW;
}

/* queue-in-pass */

static void find_queue_in_pass(xr_study *study)
{
    for (const xr_facts *draw = study->facts; draw < study->facts + study->step_count; draw++) {
        if (is_draw(draw) && xr_tags_find(&shading_of(draw)->pass->tags, "Queue")) {
            xr_tally *tally = xr_tally_for(
                study, (struct xr_tally_key){&xr_rule_queue_in_pass, .pass = shading_of(draw)->pass});
            if (!tally->draw || draw->covered.pixels > tally->spot.pixels) {
                tally->draw = draw;
                tally->spot = draw->covered;
            }
        }
    }
}

static xr_wording word_queue_in_pass(const xr_study *study, const xr_tally *tally)
{
    const xr_tag *tag = xr_tags_find(&shading_of(tally->draw)->pass->tags, "Queue");
    const xr_subshader *subshader = tally->draw->step->draw.entry->look->technique->subshader;
    int32_t wanted = 0;
    const bool repeats = xr_tags_find(&subshader->tags, "Queue") && xr_queue_parse(tag->value, &wanted) &&
                         wanted == subshader->queue;
    return (xr_wording){
        repeats ? XRAST_SEVERITY_NOTE : XRAST_SEVERITY_WARNING, tag->place,
        xr_format(study->task, "\"Queue\" = \"%s\" does nothing in a Pass's tags; %s is drawn in queue %d",
                  tag->value, xr_draw_name(study, tally->draw), xr_queue_of(tally->draw)),
        repeats
            ? "Remove it: the SubShader's tag says the same."
            : "Move it to the SubShader's Tags. Passes that need different queues need different materials."};
}

const xr_rule xr_rule_queue_in_pass = {"queue-in-pass", .conclude = find_queue_in_pass,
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

static void find_missing_properties(xr_study *study)
{
    for (xr_facts *draw = study->facts; draw < study->facts + study->step_count; draw++) {
        if (is_draw(draw) && xr_role_of(draw) == XRAST_ROLE_OBJECT &&
            draw->step->draw.render_pass->replacement && lacks_any(shading_of(draw))) {
            draw->lacks_property = true;
            xr_tally_draw(study, &xr_rule_replacement_missing_property, draw,
                          (uintptr_t)draw->step->render_texture);
        }
    }
}

static void count_missing_properties(xr_study *study, const xr_pixel_trace *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->by->lacks_property && xr_is_written(event)) {
            xr_blame(study, &xr_rule_replacement_missing_property, pixel, event->by, NULL);
        }
    }
}

static xr_name_list skipped_objects(xr_task *task, const xr_render_pass *render_pass)
{
    xr_name_list names = {0};
    const xr_object *last = NULL;
    for (size_t i = 0; i < render_pass->entries.count; i++) {
        const xr_draw_item *entry = &render_pass->entries.items[i];
        const xr_absence absence = entry->look->absence;
        if (absence != XR_ABSENCE_NONE && entry->part->object != last) {
            last = entry->part->object;
            xr_name_list_add(task, &names, last->name,
                             absence == XR_ABSENCE_NO_TAG ? NULL : "no SubShader has its value");
        }
    }
    return names;
}

static xr_wording word_missing_property(const xr_study *study, const xr_tally *tally)
{
    xr_task *task = study->task;
    const xr_shading *shading = shading_of(tally->draw);
    const xr_render_pass *render_pass = tally->draw->step->draw.render_pass;
    const xrast_uniform *first = xrast_program_uniform(shading->program, 0);
    const xr_name_list lacked = lacked_uniforms(task, shading, &first);
    const xr_name_list skipped = skipped_objects(task, render_pass);
    const xr_property *declared = xr_shader_property(render_pass->replacement, first->name);
    return (xr_wording){
        XRAST_SEVERITY_WARNING,
        declared && !render_pass->replacement->stock ? declared->place : xr_pass_place(tally->draw),
        xr_format(
            task,
            "the replacement reads %s, which the material \"%s\" and the globals lack, so %s got %s%s%s",
            xr_name_list_text(task, &lacked), shading->material->name, xr_culprit_name(study, tally),
            first->kind == XRAST_UNIFORM_NUMBERS ? "zero" : "grey",
            tally->spot.pixels ? xr_format(task, " at %s", xr_pixel_count(study, tally)) : "",
            skipped.count ? xr_format(task, "; its tag \"%s\" skipped %s", render_pass->tag,
                                      xr_name_list_text(task, &skipped))
                          : ""),
        xr_format(
            task,
            "Set %s in that material's \"properties\", in its shader's Properties, or in \"globals\". The "
            "replacement's own defaults are never used.",
            first->name)};
}

const xr_rule xr_rule_replacement_missing_property = {"replacement-missing-property", find_missing_properties,
                                                      .inspect = count_missing_properties,
                                                      .word = word_missing_property};

/* replacement-skipped */

static void find_skipping_replacements(xr_study *study)
{
    const xrast_scene *scene = study->replay->scene;
    for (const xr_camera *camera = scene->cameras.items; camera < scene->cameras.items + scene->cameras.count;
         camera++) {
        const xr_render_pass *render_pass = camera->render_passes.items[0];
        if (render_pass->replacement && skipped_objects(study->task, render_pass).count > 0) {
            xr_tally_for(study, (struct xr_tally_key){&xr_rule_replacement_skipped, .pass = render_pass})
                ->camera = camera;
        }
    }
}

static xr_wording word_skipping_replacement(const xr_study *study, const xr_tally *tally)
{
    xr_task *task = study->task;
    const xr_render_pass *render_pass = tally->camera->render_passes.items[0];
    const xr_name_list skipped = skipped_objects(task, render_pass);
    return (xr_wording){XRAST_SEVERITY_NOTE, xr_camera_key_place(tally->camera, "replacement"),
                        xr_format(task, "the replacement of %s chooses by the tag \"%s\", and so skipped %s",
                                  xr_camera_label(task, tally->camera), render_pass->tag,
                                  xr_name_list_text(task, &skipped)),
                        "To draw one of them, give its SubShader or its material that tag, with a value that "
                        "the replacement has."};
}

const xr_rule xr_rule_replacement_skipped = {"replacement-skipped", find_skipping_replacements,
                                             .word = word_skipping_replacement};

/* draw-has-no-effect */

/* A culled face says nothing of a draw that has other fragments. */
static uint32_t telling_outcomes(const xr_facts *draw)
{
    const uint32_t others = draw->outcomes & ~(1U << XRAST_OUTCOME_CULLED);
    return others ? others : draw->outcomes;
}

static void find_idle_draws(xr_study *study)
{
    for (const xr_facts *draw = study->facts; draw < study->facts + study->step_count; draw++) {
        if (is_draw(draw) && !draw->changed_something &&
            draw->step->render_texture == draw->step->camera->render_texture &&
            xr_role_of(draw) != XRAST_ROLE_SKY) {
            xr_tally *tally = xr_tally_draw(study, &xr_rule_draw_has_no_effect, draw, telling_outcomes(draw));
            tally->spot = tally->draw->covered;
        }
    }
}

static xr_wording idle_because(const xr_study *study, const xr_facts *draw, xr_state_field field,
                               const char *reason, const char *fix)
{
    return (xr_wording){XRAST_SEVERITY_NOTE, xr_field_place(study, draw, field), reason, fix};
}

static xr_wording why_written_in_vain(const xr_study *study, const xr_facts *draw)
{
    if (!draw->state.blend.write_mask) {
        return idle_because(study, draw, XR_STATE_COLOR_MASK,
                            "it has ColorMask 0, and left depth and stencil as they were",
                            "Let it write colour, depth or a stencil value; or remove it.");
    }
    return idle_because(
        study, draw, XR_STATE_BLEND_SOURCE,
        "it passed its tests, but its colour and its blend gave what was there already",
        "Look at the shader's colour with explain: adding black, or an alpha of 0, changes nothing.");
}

static xr_wording why_idle(const xr_study *study, const xr_facts *draw)
{
    xr_task *task = study->task;
    const uint32_t outcomes = telling_outcomes(draw);
    if (outcomes & 1U << XRAST_OUTCOME_WRITTEN) {
        return why_written_in_vain(study, draw);
    }
    const char *depth_test = xrast_compare_name(draw->state.depth.compare);
    switch (outcomes) {
    case 0:
        return (xr_wording){
            XRAST_SEVERITY_NOTE, xr_json_place(xr_object_of(draw)->json),
            "it covers no pixel, being outside the view, beyond the near or far plane, or too small",
            "Check its position and scale, and the camera's."};
    case 1U << XRAST_OUTCOME_CULLED:
        return idle_because(
            study, draw, XR_STATE_CULL,
            xr_format(task, "Cull %s threw away every face in view", xrast_cull_name(draw->state.cull)),
            "Turn the object round, reverse its winding, or set Cull Off.");
    case 1U << XRAST_OUTCOME_DISCARDED:
        return (xr_wording){XRAST_SEVERITY_NOTE, xr_pass_place(draw), "its shader discarded every fragment",
                            "Check what it gives to clip, such as a cutoff or a texture's alpha."};
    default: break;
    }
    if (!(outcomes & 1U << XRAST_OUTCOME_DEPTH_FAIL)) {
        return idle_because(study, draw, XR_STATE_STENCIL_COMP_FRONT,
                            "every fragment failed the stencil test",
                            "Check that an earlier draw writes the value that its Ref and Comp want.");
    }
    return idle_because(
        study, draw, XR_STATE_ZTEST,
        xr_format(task, "every fragment failed %sthe depth test, ZTest %s",
                  outcomes & 1U << XRAST_OUTCOME_STENCIL_FAIL ? "the stencil test or " : "", depth_test),
        xr_is_hidden_pass(draw) ? "If something should hide it, draw that earlier, with ZWrite On."
                                : "If it should show, move it forward or change its ZTest.");
}

static xr_wording word_idle_draw(const xr_study *study, const xr_tally *tally)
{
    xr_wording wording = why_idle(study, tally->draw);
    wording.message =
        xr_format(study->task, "%s changed no buffer: %s", xr_culprit_name(study, tally), wording.message);
    return wording;
}

const xr_rule xr_rule_draw_has_no_effect = {"draw-has-no-effect", .conclude = find_idle_draws,
                                            .word = word_idle_draw};
