/* Mistakes with _CameraDepthTexture. */
#include <string.h>

#include "base/text.h"
#include "tools/check/study.h"
#include "tools/replay/steps.h"
#include "unity/pipeline/loader.h"

static bool is_depth_texture(const xr_texels *texels)
{
    return texels->blank && strcmp(texels->name, XR_DEPTH_TEXTURE) == 0;
}

static bool reads_depth_texture(const xr_step *step)
{
    if (step->kind != XR_STEP_DRAW || step->render_texture != step->camera->render_texture) {
        return false;
    }
    const xr_shading *shading = step->draw.shading;
    for (size_t i = 0; i < xrast_program_uniform_count(shading->program); i++) {
        const xr_scene_value *value = shading->values[i];
        if (value && value->kind == XR_VALUE_TEXTURE && is_depth_texture(value->texture->texels)) {
            return true;
        }
    }
    return false;
}

/* depth-texture-too-early */

/* A camera that makes none may use an earlier camera's. */
static void find_readers(xr_study *study)
{
    const xr_camera *maker = NULL;
    for (xr_facts *facts = study->facts; facts < study->facts + study->step_count; facts++) {
        const xr_step *step = facts->step;
        if (step->kind == XR_STEP_COPY && is_depth_texture(step->texture_copy->capture)) {
            maker = step->camera;
        } else if (reads_depth_texture(step)) {
            facts->reads_depth_texture = true;
            facts->reads_it_early =
                step->camera->depth_mode == XR_DEPTH_NONE ? !maker : maker != step->camera;
        }
    }
}

static void count_early_reads(xr_study *study, const xr_pixel_trace *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->by->reads_it_early) {
            xr_blame(study, &xr_rule_depth_texture_too_early, pixel, event->by, NULL);
        }
    }
}

static xr_wording word_early_read(const xr_study *study, const xr_tally *tally)
{
    xr_task *task = study->task;
    const xr_camera *camera = tally->draw->step->camera;
    const char *reading = xr_format(task, "%s read " XR_DEPTH_TEXTURE " at %s", xr_culprit_name(study, tally),
                                    xr_pixel_count(study, tally));
    if (camera->depth_mode == XR_DEPTH_NONE) {
        return (xr_wording){XRAST_SEVERITY_WARNING, xr_camera_key_place(camera, "depth_texture"),
                            xr_format(task, "%s, but %s makes none", reading, xr_camera_label(task, camera)),
                            "Set the camera's \"depth_texture\" to \"prepass\" or \"copy\"."};
    }
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_queue_place(tally->draw),
        xr_format(task, "%s too early: it is in queue %d, and %s copies the texture after the opaque queues",
                  reading, xr_queue_of(tally->draw), xr_camera_label(task, camera)),
        "Give it a queue after 2500, or set the camera's \"depth_texture\" to \"prepass\"."};
}

const xr_rule xr_rule_depth_texture_too_early = {"depth-texture-too-early", find_readers,
                                                 .inspect = count_early_reads, .word = word_early_read};

/* depth-texture-missing-object */

typedef enum gap { PRESENT, NO_DEPTH_PASS, LATE_QUEUE, NO_DEPTH_WRITE } gap;

typedef struct camera_part {
    const xr_camera *camera;
    const xr_part *part;
} camera_part;

static bool writes_depth(const xr_pass_list *look)
{
    for (size_t i = 0; i < look->shading_count; i++) {
        if (look->shadings[i].program && look->shadings[i].state.depth.write) {
            return true;
        }
    }
    return false;
}

/* `in_prepass` has a camera_part for each draw into the texture. */
static gap gap_of(const xr_map *in_prepass, const xr_step *step)
{
    const xr_pass_list *look = step->draw.entry->look;
    if (step->camera->depth_mode == XR_DEPTH_NONE || step->draw.render_pass->role != XRAST_ROLE_OBJECT) {
        return PRESENT;
    }
    if (look->queue > XR_LAST_OPAQUE_QUEUE) {
        return LATE_QUEUE;
    }
    if (step->camera->depth_mode == XR_DEPTH_COPY) {
        return writes_depth(look) ? PRESENT : NO_DEPTH_WRITE;
    }
    const camera_part key = {step->camera, step->draw.entry->part};
    return xr_map_get(in_prepass, &key, sizeof key) ? PRESENT : NO_DEPTH_PASS;
}

/* What reads the texture often stays out of it on purpose. */
static void find_gaps(xr_study *study)
{
    xr_facts *const end = study->facts + study->step_count;
    xr_map in_prepass = {0};
    for (xr_facts *draw = study->facts; draw < end; draw++) {
        if (draw->body) {
            draw->body->reads_depth_texture |= reads_depth_texture(draw->step);
        }
        if (draw->body && xr_role_of(draw) == XRAST_ROLE_DEPTH) {
            const camera_part key = {draw->step->camera, draw->step->draw.entry->part};
            xr_map_put(study->task, &in_prepass, xr_copy(study->task, &key, sizeof key), sizeof key, draw);
        }
    }
    for (xr_facts *draw = study->facts; draw < end; draw++) {
        const gap why =
            draw->body && !draw->body->reads_depth_texture ? gap_of(&in_prepass, draw->step) : PRESENT;
        if (why != PRESENT) {
            const xr_material *material = xr_shared_material(draw->step->draw.entry->part->material);
            xr_tally *tally = xr_tally_for(study, (struct xr_tally_key){&xr_rule_depth_texture_missing_object,
                                                                        draw->step->camera, material, why});
            tally->draw = tally->draw ? tally->draw : draw;
            tally->several_objects |= xr_object_of(tally->draw) != xr_object_of(draw);
            draw->depth_texture_gap = tally;
        }
    }
}

/* It matters where a reader looks, and the nearest surface that wrote depth is one that it cannot see. */
static void count_gaps(xr_study *study, const xr_pixel_trace *pixel)
{
    (void)study;
    const xr_event *reader = NULL;
    const xr_event *surface = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->by->reads_depth_texture) {
            reader = event;
        } else if (xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH) &&
                   !event->by->body->reads_depth_texture) {
            surface = event;
        }
    }
    if (reader && surface && surface->by->depth_texture_gap &&
        surface->by->step->camera == reader->by->step->camera) {
        xr_spot_add(&surface->by->depth_texture_gap->spot, pixel->x, pixel->y, surface->by, reader->by);
    }
}

static xr_wording word_gap(const xr_study *study, const xr_tally *tally)
{
    xr_task *task = study->task;
    const bool urp = study->replay->scene->pipeline == XR_PIPELINE_URP;
    const char *reason = "it has ZWrite Off, and the texture is a copy of the depth buffer";
    const char *fix = "If it should be there, set ZWrite On.";
    xr_place place = xr_field_place(study, tally->draw, XR_STATE_ZWRITE);
    if (tally->key.variety == LATE_QUEUE) {
        reason = xr_format(task, "its queue, %d, is after 2500", xr_queue_of(tally->draw));
        fix = "If it should be there, give it a queue of 2500 or less.";
        place = xr_queue_place(tally->draw);
    } else if (tally->key.variety == NO_DEPTH_PASS) {
        const xr_part *part = tally->draw->step->draw.entry->part;
        reason = xr_format(task, "its shader has no %s pass", urp ? "DepthOnly" : "ShadowCaster");
        fix =
            urp ? "Add a pass tagged \"LightMode\" = \"DepthOnly\" to its shader."
                : "Give its shader Fallback \"Diffuse\", or a pass tagged \"LightMode\" = \"ShadowCaster\".";
        place = part->material->shader->stock ? xr_material_place(part) : part->material->shader->place;
    }
    const char *effect = tally->other
                             ? xr_format(task, "; %s reads the texture at %s of it",
                                         xr_draw_name(study, tally->other), xr_pixel_count(study, tally))
                             : "";
    return (xr_wording){tally->other && tally->key.variety == NO_DEPTH_PASS ? XRAST_SEVERITY_WARNING
                                                                            : XRAST_SEVERITY_NOTE,
                        place,
                        xr_format(task, "%s is missing from " XR_DEPTH_TEXTURE ": %s%s",
                                  xr_culprit_name(study, tally), reason, effect),
                        fix};
}

const xr_rule xr_rule_depth_texture_missing_object = {"depth-texture-missing-object", find_gaps,
                                                      .inspect = count_gaps, .word = word_gap};
