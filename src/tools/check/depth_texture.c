/* Mistakes with the textures that hold a camera's depth: _CameraDepthTexture, and those with normals. */
#include <math.h>
#include <string.h>

#include "tools/check/checker.h"

static bool copies_depth(const xr_command *command)
{
    return command->kind == XR_COMMAND_COPY && strcmp(command->copy->capture->name, XR_DEPTH_TEXTURE) == 0;
}

static bool has_uniform(const xr_action *draw, const char *name)
{
    const xrast_program *program = xr_shading_of(draw)->program;
    for (size_t i = 0; i < xrast_program_uniform_count(program); i++) {
        if (strcmp(xrast_program_uniform(program, i)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* depth-texture-too-early */

/* A camera that makes none may use an earlier camera's. */
static void find_readers(xr_checker *checker)
{
    const xr_camera *maker = NULL;
    XR_EACH_ACTION (checker, action) {
        const xr_camera *camera = xr_camera_of(action);
        if (copies_depth(action->command)) {
            maker = camera;
        } else if (xr_is_main_draw(action) && has_uniform(action, XR_DEPTH_TEXTURE) &&
                   xr_shading_samples(xr_shading_of(action), XR_DEPTH_TEXTURE)) {
            action->facts->reads_depth_texture = xr_copies_of(action)->reads_depth_texture = true;
            action->facts->reads_it_early = camera->depth_mode == XR_DEPTH_NONE ? !maker : maker != camera;
        }
    }
}

static void count_early_reads(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->by->facts->reads_it_early) {
            xr_blame(look, &xr_rule_depth_texture_too_early, pixel, event->by, NULL);
        }
    }
}

static xr_wording word_early_read(const xr_checker *checker, const xr_tally *tally)
{
    xr_task *task = checker->task;
    const xr_camera *camera = xr_camera_of(tally->draw);
    const char *reading = xr_format(task, "%s read " XR_DEPTH_TEXTURE " at %s",
                                    xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels));
    if (camera->depth_mode == XR_DEPTH_NONE) {
        return (xr_wording){XRAST_SEVERITY_WARNING,
                            xr_camera_key_place(camera, camera->given->places.depth_mode),
                            xr_format(task, "%s, but %s makes none: its \"depth_texture\" is \"none\"",
                                      reading, xr_camera_label(task, camera))};
    }
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_queue_place(tally->draw),
        xr_format(task, "%s too early: it is in queue %d, and %s copies the texture after the opaque queues",
                  reading, xr_queue_of(tally->draw), xr_camera_label(task, camera))};
}

static void mend_early_read(xr_proposals *fixes, const xr_tally *tally)
{
    if (xr_camera_of(tally->draw)->depth_mode == XR_DEPTH_COPY) {
        xr_edit_queue(fixes, xr_propose(fixes), tally->draw, NULL, XR_LAST_OPAQUE_QUEUE + 1);
    }
}

const xr_rule xr_rule_depth_texture_too_early = {"depth-texture-too-early",    find_readers,
                                                 .inspect = count_early_reads, .needs = XR_TRAIT_READS_DEPTH,
                                                 .propose = mend_early_read,   .word = word_early_read};

/* perspective-depth-decoding */

/* LinearEyeDepth and Linear01Depth read _ZBufferParams. A shader that allows for both kinds of camera also
 * reads unity_OrthoParams or the projection's last row. */
static void find_perspective_decoders(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        draw->facts->decodes_perspective =
            draw->facts->reads_depth_texture && xr_camera_of(draw)->lens.orthographic &&
            has_uniform(draw, "_ZBufferParams") && !has_uniform(draw, "unity_OrthoParams") &&
            !has_uniform(draw, "unity_CameraProjection");
    }
}

static void count_perspective_decoding(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->by->facts->decodes_perspective &&
            (xr_is_written(event) || event->outcome == XRAST_OUTCOME_DISCARDED)) {
            xr_blame(look, &xr_rule_perspective_depth_decoding, pixel, event->by, NULL);
        }
    }
}

static xr_wording word_perspective_decoding(const xr_checker *checker, const xr_tally *tally)
{
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_pass_place(tally->draw),
        xr_format(
            checker->task,
            "%s decoded " XR_DEPTH_TEXTURE
            " at %s with _ZBufferParams, as LinearEyeDepth and Linear01Depth do, which is right only in "
            "perspective; %s is orthographic, so its depth runs evenly from the near plane to the far one",
            xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels),
            xr_camera_label(checker->task, xr_camera_of(tally->draw)))};
}

const xr_rule xr_rule_perspective_depth_decoding = {
    "perspective-depth-decoding", find_perspective_decoders, .inspect = count_perspective_decoding,
    .needs = XR_TRAIT_READS_DEPTH, .word = word_perspective_decoding};

/* depth-texture-missing-object */

typedef enum gap { PRESENT, NO_DEPTH_PASS, LATE_QUEUE, NO_DEPTH_WRITE } gap;

typedef struct camera_part {
    const xr_camera *camera;
    const xr_part *part;
} camera_part;

static bool writes_depth(const xr_pass_list *passes)
{
    for (size_t i = 0; i < passes->shading_count; i++) {
        if (passes->shadings[i].program && passes->shadings[i].state.depth.write) {
            return true;
        }
    }
    return false;
}

/* `in_prepass` has a camera_part for each draw into the texture. */
static gap gap_of(const xr_map *in_prepass, const xr_action *draw)
{
    const camera_part key = {xr_camera_of(draw), draw->command->draw.item->part};
    if (key.camera->depth_mode == XR_DEPTH_NONE || xr_role_of(draw) != XRAST_ROLE_OBJECT) {
        return PRESENT;
    }
    if (xr_queue_of(draw) > XR_LAST_OPAQUE_QUEUE) {
        return LATE_QUEUE;
    }
    if (key.camera->depth_mode == XR_DEPTH_COPY) {
        return writes_depth(draw->command->draw.item->passes) ? PRESENT : NO_DEPTH_WRITE;
    }
    return xr_map_get(in_prepass, &key, sizeof key) ? PRESENT : NO_DEPTH_PASS;
}

/* What reads the texture often stays out of it on purpose, and without a reader nothing is missed. */
static void find_gaps(xr_checker *checker)
{
    xr_map in_prepass = {0};
    bool is_read = false;
    XR_EACH_ACTION (checker, draw) {
        is_read |= draw->facts->reads_depth_texture;
        if (xr_is_draw(draw->command) && xr_role_is_depth_only(xr_role_of(draw)) &&
            xr_role_of(draw) != XRAST_ROLE_SHADOW) {
            const camera_part key = {xr_camera_of(draw), draw->command->draw.item->part};
            xr_map_put(checker->task, &in_prepass, xr_copy(checker->task, &key, sizeof key), sizeof key,
                       draw);
        }
    }
    XR_EACH_ACTION (checker, draw) {
        const gap why = is_read && xr_is_draw(draw->command) && !xr_copies_of(draw)->reads_depth_texture
                            ? gap_of(&in_prepass, draw)
                            : PRESENT;
        if (why != PRESENT) {
            const xr_material *material = xr_shared_material(draw->command->draw.item->part->material);
            draw->facts->depth_texture_gap = xr_tally_for(
                &checker->tallies,
                (xr_tally_key){&xr_rule_depth_texture_missing_object, xr_camera_of(draw), material, why},
                draw);
        }
    }
}

/* It matters where a reader looks, and the nearest surface that wrote depth is one that it cannot see. */
static void count_gaps(xr_inspection *look, const xr_history *pixel)
{
    const xr_event *reader = NULL;
    const xr_event *surface = NULL;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (event->by->facts->reads_depth_texture) {
            reader = event;
        } else if (xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH) &&
                   !xr_copies_of(event->by)->reads_depth_texture) {
            surface = event;
        }
    }
    if (reader && surface && surface->by->facts->depth_texture_gap &&
        xr_camera_of(surface->by) == xr_camera_of(reader->by)) {
        xr_blame_as(look, surface->by->facts->depth_texture_gap->key, pixel, surface->by, reader->by);
    }
}

static xr_wording word_gap(const xr_checker *checker, const xr_tally *tally)
{
    xr_task *task = checker->task;
    const char *reason = "it has ZWrite Off, and the texture is a copy of the depth buffer";
    xr_place place = xr_field_place(checker, tally->draw, XR_STATE_ZWRITE);
    if (tally->key.variety == LATE_QUEUE) {
        reason = xr_format(task, "its queue, %d, is after 2500", xr_queue_of(tally->draw));
        place = xr_queue_place(tally->draw);
    } else if (tally->key.variety == NO_DEPTH_PASS) {
        const xr_part *part = tally->draw->command->draw.item->part;
        reason = checker->scene->pipeline == XR_PIPELINE_URP
                     ? "its shader has no pass tagged \"LightMode\" = \"DepthOnly\""
                     : "its shader has no pass tagged \"LightMode\" = \"ShadowCaster\", and no Fallback that "
                       "brings one";
        place = part->material->shader->stock ? xr_material_place(part) : part->material->shader->place;
    }
    const char *effect =
        tally->other ? xr_format(task, "; %s reads the texture at %s of it",
                                 xr_draw_name(checker, tally->other), xr_pixel_count(checker, tally->pixels))
                     : "";
    return (xr_wording){tally->other && tally->key.variety == NO_DEPTH_PASS ? XRAST_SEVERITY_WARNING
                                                                            : XRAST_SEVERITY_NOTE,
                        place,
                        xr_format(task, "%s is missing from " XR_DEPTH_TEXTURE ": %s%s",
                                  xr_culprit_name(checker, tally), reason, effect)};
}

const xr_rule xr_rule_depth_texture_missing_object = {"depth-texture-missing-object", find_gaps,
                                                      .inspect = count_gaps, .needs = XR_TRAIT_READS_DEPTH,
                                                      .word = word_gap};

/* depth-texture-disagrees and depth-texture-fringe: each texture is traced, to learn whose surface each texel
 * holds, and is then held against the picture wherever something reads it. */

enum { MOST_TEXTURES = 4 };

#define SAME_DISTANCE 0.02 /* as a share of it */

typedef struct surface {
    uint32_t action; /* 1 + its index, or 0 for none */
    float distance;
} surface;

struct xr_depth_texture {
    const xr_replay *replay;
    const xr_command *copy;
    surface *texels;
};

typedef enum disagreement { DISCARDED, STENCILLED, ELSEWHERE, ABSENT } disagreement;

static void note_texel(void *state, const xr_history *samples, uint32_t count)
{
    const struct xr_depth_texture *texture = state;
    const xr_history *shown = &samples[xrast_shown_sample(count)];
    const xr_event *writer = xr_last_writer(shown, shown->end, XRAST_BUFFER_DEPTH);
    const xrast_rect area = texture->copy->view->area;
    texture->texels[(size_t)(shown->y - area.y) * (size_t)area.width + (size_t)(shown->x - area.x)] =
        (surface){writer && !writer->is_clear ? 1 + (uint32_t)(writer->by - texture->replay->actions) : 0,
                  (float)xr_distance_before(shown, shown->end)};
}

static bool mark_readers(xr_checker *checker, const xr_action *copy, uint8_t bit)
{
    bool any = false;
    XR_EACH_ACTION (checker, draw) {
        if (draw > copy && xr_is_main_draw(draw) && xr_camera_of(draw) == xr_camera_of(copy) &&
            xr_shading_samples(xr_shading_of(draw), copy->command->copy->capture->name)) {
            draw->facts->textures_read |= bit;
            any = true;
        }
    }
    return any;
}

static bool copies_normals(const xr_command *command)
{
    const xr_render_pass *render_pass = command->view->render_pass;
    return command->kind == XR_COMMAND_COPY && render_pass && render_pass->role == XRAST_ROLE_DEPTH_NORMALS;
}

/* If the texels are the target's pixels, only those that will be looked at are needed. */
static void narrow_to_part(const xr_checker *checker, const xr_command *copy, xr_trace_desc *desc)
{
    const xrast_rect view = copy->view->camera->viewport;
    const xrast_rect part = xr_rect_overlap(checker->part, desc->area);
    if (checker->extent != XR_WHOLE_FRAME && part.width > 0 && view.width == checker->format.width &&
        view.height == checker->format.height) {
        desc->area = part;
        desc->mask = checker->mask;
    }
}

static void trace_textures(xr_checker *checker)
{
    checker->depth_textures.count = 0;
    XR_EACH_ACTION (checker, copy) {
        const xr_command *command = copy->command;
        if ((copies_depth(command) || copies_normals(command)) &&
            xr_camera_of(copy)->render_texture == checker->target &&
            checker->depth_textures.count < MOST_TEXTURES &&
            mark_readers(checker, copy, (uint8_t)(1U << checker->depth_textures.count))) {
            const xrast_rect area = command->view->area;
            struct xr_depth_texture texture = {
                checker->replay, command,
                XR_NEW_ARRAY(checker->task, surface, (size_t)area.width * (size_t)area.height)};
            xr_trace_desc desc = {command->view->target, area, .until = command, .user = &texture,
                                  .visit = note_texel};
            narrow_to_part(checker, command, &desc);
            xr_trace(checker->replay, &desc);
            XR_PUSH(checker->task, checker->depth_textures, texture);
        }
    }
}

/* The last opaque surface of that camera to write the sample's depth. */
static const xr_event *opaque_surface(const xr_history *sample, const xr_camera *camera)
{
    for (const xr_event *event = sample->end; event > sample->events;) {
        event--;
        if (xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH || xr_is_primed(event->by)) &&
            xr_camera_of(event->by) == camera && xr_role_of(event->by) == XRAST_ROLE_OBJECT &&
            xr_queue_of(event->by) <= XR_LAST_OPAQUE_QUEUE) {
            return event;
        }
    }
    return NULL;
}

static double distance_of(const xr_history *sample, const xr_event *event)
{
    return event ? xr_eye_distance(event->by, sample->x, sample->y, event->depth) : INFINITY;
}

static bool agree(double a, double b)
{
    return a == b || fabs(a - b) <= SAME_DISTANCE * fmin(a, b);
}

/* The texture was sampled at one point of the pixel, so any distance within those of its samples will do. */
static bool some_sample_agrees(const xr_inspection *look, const xr_camera *camera, double texel)
{
    bool nearer = false;
    bool farther = false;
    for (const xr_history *sample = look->samples; sample < look->samples + look->sample_count; sample++) {
        const double distance = distance_of(sample, opaque_surface(sample, camera));
        nearer |= distance < texel || agree(distance, texel);
        farther |= distance > texel || agree(distance, texel);
    }
    return nearer && farther;
}

/* It is the one whose edge crosses the pixel. */
static const xr_action *nearest_surface(const xr_inspection *look, const xr_camera *camera)
{
    const xr_event *nearest = NULL;
    for (const xr_history *sample = look->samples; sample < look->samples + look->sample_count; sample++) {
        const xr_event *event = opaque_surface(sample, camera);
        nearest = event && (!nearest || event->depth < nearest->depth) ? event : nearest;
    }
    return nearest ? nearest->by : NULL;
}

static void blame_ghost(xr_inspection *look, const xr_history *pixel, uintptr_t texture,
                        const xr_action *ghost, const xr_action *reader)
{
    disagreement kind = ELSEWHERE;
    for (const xr_event *event = pixel->events; event < pixel->end; event++) {
        if (!event->is_clear && xr_object_of(event->by) == xr_object_of(ghost) &&
            event->outcome != XRAST_OUTCOME_DEPTH_FAIL) {
            kind = event->outcome == XRAST_OUTCOME_DISCARDED      ? DISCARDED
                   : event->outcome == XRAST_OUTCOME_STENCIL_FAIL ? STENCILLED
                                                                  : ELSEWHERE;
        }
    }
    const xr_material *material = xr_shared_material(ghost->command->draw.item->part->material);
    xr_blame_as(look,
                (xr_tally_key){&xr_rule_depth_texture_disagrees,
                               look->checker->depth_textures.items[texture].copy, material, kind},
                pixel, ghost, reader);
}

static void compare_with_texture(xr_inspection *look, const xr_history *pixel, uintptr_t index,
                                 const xr_event *reader)
{
    const struct xr_depth_texture *texture = &look->checker->depth_textures.items[index];
    const xr_camera *camera = texture->copy->view->camera;
    const xrast_rect view = camera->viewport;
    const surface texel =
        texture->texels[(size_t)(pixel->y - view.y) * (size_t)view.width + (size_t)(pixel->x - view.x)];
    const xr_action *in_texture = texel.action ? &look->checker->replay->actions[texel.action - 1] : NULL;
    const xr_event *shown = opaque_surface(pixel, camera);
    const double distance = distance_of(pixel, shown);
    const bool same_object = in_texture && shown && xr_object_of(in_texture) == xr_object_of(shown->by);
    if (agree(distance, texel.distance) || (shown && xr_copies_of(shown->by) == xr_copies_of(reader->by))) {
        return;
    }
    if (look->sample_count > 1 && some_sample_agrees(look, camera, texel.distance)) {
        if (!same_object) {
            xr_blame(look, &xr_rule_depth_texture_fringe, pixel, reader->by, nearest_surface(look, camera));
        }
    } else if (in_texture && texel.distance < distance) {
        blame_ghost(look, pixel, index, in_texture, reader->by);
    } else if (shown && !(shown->by->facts->depth_texture_gap && copies_depth(texture->copy))) {
        const xr_material *material = xr_shared_material(shown->by->command->draw.item->part->material);
        xr_blame_as(look,
                    (xr_tally_key){&xr_rule_depth_texture_disagrees, texture->copy, material,
                                   same_object ? ELSEWHERE : ABSENT},
                    pixel, shown->by, reader->by);
    }
}

static void find_disagreements(xr_inspection *look, const xr_history *pixel)
{
    for (const xr_event *event = pixel->base; look->checker->depth_textures.count > 0 && event < pixel->end;
         event++) {
        for (uintptr_t i = 0; xr_is_written(event) && i < look->checker->depth_textures.count; i++) {
            if (event->by->facts->textures_read >> i & 1) {
                compare_with_texture(look, pixel, i, event);
            }
        }
    }
}

/* An object that lies elsewhere in the texture is also absent from its own place there. */
static bool is_other_half(const xr_checker *checker, const xr_tally *tally)
{
    xr_tally_key key = tally->key;
    key.variety = ELSEWHERE;
    const xr_tally *moved = xr_map_get(&checker->tallies.by_key, &key, sizeof key);
    return key.rule == &xr_rule_depth_texture_disagrees && tally->key.variety == ABSENT && moved &&
           xr_tally_has_square(moved, 2, NULL);
}

/* A finding names the object's draw in the picture, which is the one that the user wrote. */
static void name_main_draws(xr_checker *checker)
{
    for (size_t i = 0; i < checker->tallies.list.count; i++) {
        xr_tally *tally = checker->tallies.list.items[i];
        tally->dropped |= is_other_half(checker, tally);
        XR_EACH_ACTION (checker, draw) {
            if (tally->key.rule != &xr_rule_depth_texture_disagrees || xr_is_main_draw(tally->longest.draw)) {
                break;
            }
            if (xr_is_main_draw(draw) &&
                draw->command->draw.item->part == tally->longest.draw->command->draw.item->part) {
                tally->longest.draw = draw;
            }
        }
    }
}

static xr_wording word_disagreement(const xr_checker *checker, const xr_tally *tally)
{
    static const char *const reasons[] = {
        [DISCARDED] = "is solid in %s where its shader discards",
        [STENCILLED] =
            "is in %s where the stencil test hides it: the pass that draws it there has no such test",
        [ELSEWHERE] = "lies elsewhere in %s: the pass that draws it there does not place or cull its "
                      "triangles in the same way",
        [ABSENT] = "is in the picture where %s lacks it: no pass draws it there, or that pass gives it "
                   "another shape"};
    const xr_command *copy = tally->key.pass;
    const char *reason = reasons[tally->key.variety];
    const int before = (int)(strstr(reason, "%s") - reason);
    const char *cut = copy->view->render_pass && copy->view->render_pass->replacement
                          ? ": the depth-normals pass cuts only a TransparentCutout material, by the alpha "
                            "of _MainTex and _Cutoff"
                          : ": the pass that draws it there does not";
    return (xr_wording){XRAST_SEVERITY_WARNING, xr_pass_place(tally->draw),
                        xr_format(checker->task, "%s %.*s%s%s%s; %s read %s of that",
                                  xr_culprit_name(checker, tally), before, reason, copy->copy->capture->name,
                                  reason + before + 2, tally->key.variety == DISCARDED ? cut : "",
                                  xr_draw_name(checker, tally->other),
                                  xr_pixel_count(checker, tally->pixels))};
}

const xr_rule xr_rule_depth_texture_disagrees = {"depth-texture-disagrees",
                                                 .begin_target = trace_textures,
                                                 .inspect = find_disagreements,
                                                 .needs = XR_TRAIT_READS_DEPTH,
                                                 .end_target = name_main_draws,
                                                 .word = word_disagreement,
                                                 .least_square = 2};

static xr_wording word_fringe(const xr_checker *checker, const xr_tally *tally)
{
    xr_task *task = checker->task;
    xr_name_list edges = {0};
    xr_map named = {0};
    for (size_t i = 0; i < tally->spans.count; i++) {
        const xr_object *object = xr_object_of(tally->spans.items[i].other);
        if (!xr_map_get_name(&named, object->name)) {
            xr_map_put_name(task, &named, object->name, &named);
            xr_name_list_add(task, &edges, object->name, NULL);
        }
    }
    return (xr_wording){
        XRAST_SEVERITY_WARNING, xr_pass_place(tally->draw),
        xr_format(task,
                  "%s reads one depth for each pixel, but the picture has several samples; at %s along the "
                  "edge of %s, "
                  "some samples got the depth of another surface than their own, which leaves a fringe",
                  xr_culprit_name(checker, tally), xr_pixel_count(checker, tally->pixels),
                  edges.count > 1 ? xr_name_list_text(task, &edges) : xr_draw_name(checker, tally->other))};
}

const xr_rule xr_rule_depth_texture_fringe = {"depth-texture-fringe", .word = word_fringe};
