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
    const xrast_program *program = draw->shading->program;
    for (size_t i = 0; i < xrast_program_uniform_count(program); i++) {
        if (strcmp(xrast_program_uniform(program, i)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* depth-texture-too-early */

/* A read is too early if its own camera has not yet made the texture. A camera that makes none may use an
 * earlier camera's. */
static void find_readers(xr_checker *checker)
{
    const xr_camera *maker = NULL;
    XR_EACH_ACTION (checker, action) {
        const xr_camera *camera = action->camera;
        if (copies_depth(action->command)) {
            maker = camera;
        } else if (action->is_main && has_uniform(action, XR_DEPTH_TEXTURE) &&
                   xr_shading_samples(action->shading, XR_DEPTH_TEXTURE)) {
            action->facts->reads_depth_texture = xr_copies_of(action)->reads_depth_texture = true;
            action->facts->reads_it_early = camera->depth_mode == XR_DEPTH_NONE ? !maker : maker != camera;
        }
    }
}

static void count_early_reads(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->by->facts->reads_it_early) {
            xr_blame(inspection, event->by, NULL);
        }
    }
}

static void describe_early_read(xr_finding *finding)
{
    const xr_camera *camera = finding->draw->camera;
    const char *label = xr_camera_label(finding->task, camera);
    if (camera->depth_mode == XR_DEPTH_NONE) {
        xr_say(finding, xr_place_or(camera->given->places.depth_mode, camera->place),
               "%s read " XR_DEPTH_TEXTURE " at %s, but %s makes none: its \"depth_texture\" is \"none\"",
               finding->culprit, finding->pixels, label);
        return;
    }
    xr_say(finding, xr_queue_place(finding->draw),
           "%s read " XR_DEPTH_TEXTURE
           " at %s too early: it is in queue %d, and %s copies the texture after the opaque queues",
           finding->culprit, finding->pixels, finding->draw->queue, label);
    if (camera->depth_mode == XR_DEPTH_COPY) {
        xr_propose_after_sky(finding);
    }
}

const xr_rule xr_rule_depth_texture_too_early = {"depth-texture-too-early", find_readers,
                                                 .inspect = count_early_reads, .needs = XR_TRAIT_READS_DEPTH,
                                                 .describe = describe_early_read};

/* perspective-depth-decoding */

/* LinearEyeDepth and Linear01Depth read _ZBufferParams. A shader that allows for both kinds of camera also
 * reads unity_OrthoParams or the projection's last row. */
static void find_perspective_decoders(xr_checker *checker)
{
    XR_EACH_ACTION (checker, draw) {
        draw->facts->decodes_perspective =
            draw->facts->reads_depth_texture && draw->camera->lens.orthographic &&
            has_uniform(draw, "_ZBufferParams") && !has_uniform(draw, "unity_OrthoParams") &&
            !has_uniform(draw, "unity_CameraProjection");
    }
}

static void count_perspective_decoding(xr_inspection *inspection, const xr_history *sample)
{
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->by->facts->decodes_perspective &&
            (xr_is_written(event) || event->outcome == XRAST_OUTCOME_DISCARDED)) {
            xr_blame(inspection, event->by, NULL);
        }
    }
}

static void describe_perspective_decoding(xr_finding *finding)
{
    xr_say(finding, xr_pass_place(finding->draw),
           "%s decoded " XR_DEPTH_TEXTURE
           " at %s with _ZBufferParams, as LinearEyeDepth and Linear01Depth do, which is right only in "
           "perspective; %s is orthographic, so its depth runs evenly from the near plane to the far one",
           finding->culprit, finding->pixels, xr_camera_label(finding->task, finding->draw->camera));
}

const xr_rule xr_rule_perspective_depth_decoding = {
    "perspective-depth-decoding", find_perspective_decoders, .inspect = count_perspective_decoding,
    .needs = XR_TRAIT_READS_DEPTH, .describe = describe_perspective_decoding};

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

/* Why the draw's object is not in its camera's depth texture, which holds only the opaque queues. A copy has
 * whatever wrote depth, and a pre-pass whatever has a pass for it. `in_prepass` has a camera_part for each
 * draw of a pre-pass. */
static gap gap_of(const xr_map *in_prepass, const xr_action *draw)
{
    const camera_part key = {draw->camera, draw->item->part};
    if (key.camera->depth_mode == XR_DEPTH_NONE || draw->role != XRAST_ROLE_OBJECT) {
        return PRESENT;
    }
    if (draw->queue > XR_LAST_OPAQUE_QUEUE) {
        return LATE_QUEUE;
    }
    if (key.camera->depth_mode == XR_DEPTH_COPY) {
        return writes_depth(draw->item->passes) ? PRESENT : NO_DEPTH_WRITE;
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
        if (draw->is_draw && xr_role_is_depth_only(draw->role) && draw->role != XRAST_ROLE_SHADOW) {
            const camera_part key = {draw->camera, draw->item->part};
            xr_map_put_copy(checker->task, &in_prepass, &key, sizeof key, draw);
        }
    }
    XR_EACH_ACTION (checker, draw) {
        const gap why = is_read && draw->is_draw && !xr_copies_of(draw)->reads_depth_texture
                            ? gap_of(&in_prepass, draw)
                            : PRESENT;
        if (why != PRESENT) {
            const xr_tally_key key = {&xr_rule_depth_texture_missing_object, draw->camera, draw->own_material,
                                      .variety = why};
            draw->facts->depth_texture_gap = xr_tally_for(&checker->tallies, key, draw);
        }
    }
}

/* It matters where a reader looks, and the nearest surface that wrote depth is one that it cannot see. */
static void count_gaps(xr_inspection *inspection, const xr_history *sample)
{
    const xr_event *reader = NULL;
    const xr_event *surface = NULL;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->by->facts->reads_depth_texture) {
            reader = event;
        } else if (xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH) &&
                   !xr_copies_of(event->by)->reads_depth_texture) {
            surface = event;
        }
    }
    if (reader && surface && surface->by->facts->depth_texture_gap &&
        surface->by->camera == reader->by->camera) {
        xr_blame_as(inspection, surface->by->facts->depth_texture_gap->key, surface->by, reader->by);
    }
}

static void describe_gap(xr_finding *finding)
{
    const xr_action *draw = finding->draw;
    const char *reason = "it has ZWrite Off, and the texture is a copy of the depth buffer";
    xr_place place = xr_field_place(draw, XR_STATE_ZWRITE);
    if (finding->tally->key.variety == LATE_QUEUE) {
        reason = xr_format(finding->task, "its queue, %d, is after 2500", draw->queue);
        place = xr_queue_place(draw);
    } else if (finding->tally->key.variety == NO_DEPTH_PASS) {
        const xr_shader *shader = draw->item->part->material->shader;
        reason = draw->scene->pipeline == XR_PIPELINE_URP
                     ? "its shader has no pass tagged \"LightMode\" = \"DepthOnly\""
                     : "its shader has no pass tagged \"LightMode\" = \"ShadowCaster\", and no Fallback that "
                       "brings one";
        place = shader->stock ? xr_material_place(draw) : shader->place;
        finding->is_note = !finding->other;
    }
    const char *effect = finding->other ? xr_format(finding->task, "; %s reads the texture at %s of it",
                                                    finding->other_name, finding->pixels)
                                        : "";
    xr_say(finding, place, "%s is missing from " XR_DEPTH_TEXTURE ": %s%s", finding->culprit, reason, effect);
}

const xr_rule xr_rule_depth_texture_missing_object = {
    "depth-texture-missing-object", find_gaps,      .inspect = count_gaps, .needs = XR_TRAIT_READS_DEPTH,
    .describe = describe_gap,       .is_note = true};

/* depth-texture-disagrees and depth-texture-fringe: each texture is traced, to learn whose surface each texel
 * holds, and is then held against the picture wherever something reads it. */

enum { MOST_TEXTURES = 4 };

#define SAME_DISTANCE 0.02 /* as a share of it */

struct xr_depth_texture {
    const xr_command *copy;
    xr_depth_map texels; /* of the copy's target, which is that wide */
    int32_t width;
};

typedef enum disagreement { DISCARDED, STENCILLED, OTHER_DEPTH_STATE, ELSEWHERE, ABSENT } disagreement;

/* Sets the texture's bit in the camera's later draws that sample it, and says whether there are any. */
static bool mark_readers(xr_checker *checker, const xr_action *copy, uint8_t bit)
{
    bool any = false;
    XR_EACH_ACTION (checker, draw) {
        if (draw > copy && draw->is_main && draw->camera == copy->camera &&
            xr_shading_samples(draw->shading, copy->command->copy->capture->name)) {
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

static void trace_textures(xr_checker *checker)
{
    checker->depth_textures.count = 0;
    XR_EACH_ACTION (checker, copy) {
        const xr_command *command = copy->command;
        if (!(copies_depth(command) || copies_normals(command)) ||
            copy->camera->render_texture != checker->target ||
            checker->depth_textures.count == MOST_TEXTURES ||
            !mark_readers(checker, copy, (uint8_t)(1U << checker->depth_textures.count))) {
            continue;
        }
        xr_trace_desc desc = {copy->target, command->view->area, .until = command};
        /* If the texels are the target's pixels, only those that will be inspected are needed. */
        const xrast_rect part = xr_rect_overlap(checker->part, desc.area);
        if (checker->extent != XR_WHOLE_FRAME && part.width > 0 &&
            copy->camera->viewport.width == checker->format.width &&
            copy->camera->viewport.height == checker->format.height) {
            desc.area = part;
            desc.mask = checker->mask;
        }
        XR_PUSH(checker->task, checker->depth_textures,
                (struct xr_depth_texture){command, xr_trace_depths(checker->task, checker->replay, desc),
                                          xr_replay_format(checker->replay, copy->target).width});
    }
}

/* The last opaque surface of that camera to write the sample's depth. Under depth priming, the pass that
 * gives a surface its colour writes no depth, but stands for the one that did. */
static const xr_event *opaque_surface(const xr_history *sample, const xr_camera *camera)
{
    for (const xr_event *event = sample->end; event > sample->events;) {
        event--;
        if (xr_is_written(event) && (event->writes & XRAST_BUFFER_DEPTH || event->by->is_primed) &&
            event->by->camera == camera && event->by->role == XRAST_ROLE_OBJECT &&
            event->by->queue <= XR_LAST_OPAQUE_QUEUE) {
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
static bool some_sample_agrees(const xr_traced_pixel *pixel, const xr_camera *camera, double texel)
{
    bool nearer = false;
    bool farther = false;
    for (const xr_history *sample = pixel->samples; sample < pixel->samples + pixel->count; sample++) {
        const double distance = distance_of(sample, opaque_surface(sample, camera));
        nearer |= distance < texel || agree(distance, texel);
        farther |= distance > texel || agree(distance, texel);
    }
    return nearer && farther;
}

/* Where the samples see several surfaces, the edge that crosses the pixel is that of the nearest. */
static const xr_action *nearest_surface(const xr_traced_pixel *pixel, const xr_camera *camera)
{
    const xr_event *nearest = NULL;
    for (const xr_history *sample = pixel->samples; sample < pixel->samples + pixel->count; sample++) {
        const xr_event *event = opaque_surface(sample, camera);
        nearest = event && (!nearest || event->depth < nearest->depth) ? event : nearest;
    }
    return nearest ? nearest->by : NULL;
}

/* Why the picture's depth lacks an object that the texture has at that distance. If the object does have a
 * fragment there, and neither a discard nor the stencil stopped it, then its ZTest or its ZWrite did. */
static disagreement why_missing(const xr_history *sample, const xr_object *object, double distance)
{
    disagreement kind = ELSEWHERE;
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        if (event->by->object != object) {
            continue;
        }
        if (event->outcome != XRAST_OUTCOME_DEPTH_FAIL) {
            kind = event->outcome == XRAST_OUTCOME_DISCARDED      ? DISCARDED
                   : event->outcome == XRAST_OUTCOME_STENCIL_FAIL ? STENCILLED
                                                                  : ELSEWHERE;
        }
        if (kind == ELSEWHERE && agree(distance_of(sample, event), distance)) {
            kind = OTHER_DEPTH_STATE;
        }
    }
    return kind;
}

/* Holds a sample against the texel for its pixel. Where their distances differ, there are three cases. If the
 * texel agrees with other samples of the pixel, that is a fringe. If it is nearer, the texture has an object
 * that the picture lacks. Otherwise the picture has one that the texture lacks, unless
 * depth-texture-missing-object has said so already. */
static void compare_with_texture(xr_inspection *inspection, const xr_history *sample,
                                 const struct xr_depth_texture *texture, const xr_action *reader)
{
    const xr_view *view = texture->copy->view;
    const xr_camera *camera = view->camera;
    const size_t texel = (size_t)(sample->y - camera->viewport.y + view->area.y) * (size_t)texture->width +
                         (size_t)(sample->x - camera->viewport.x + view->area.x);
    const xr_action *in_texture = &texture->texels.actions[texture->texels.writers[texel]];
    const double texel_distance = texture->texels.distances[texel];
    const xr_event *shown = opaque_surface(sample, camera);
    const double distance = distance_of(sample, shown);
    const bool same_object = shown && in_texture->object == shown->by->object;
    if (agree(distance, texel_distance) || (shown && xr_copies_of(shown->by) == xr_copies_of(reader))) {
        return;
    }
    xr_tally_key key = {&xr_rule_depth_texture_disagrees, .pass = texture->copy};
    if (inspection->pixel->count > 1 && some_sample_agrees(inspection->pixel, camera, texel_distance)) {
        if (!same_object) {
            xr_blame_as(inspection, xr_key_of(&xr_rule_depth_texture_fringe, reader, 0), reader,
                        nearest_surface(inspection->pixel, camera));
        }
    } else if (in_texture->is_main) {
        /* The texture is a copy of the depth buffer, and the picture's own draw wrote this texel. That may be
         * a redraw or an earlier camera's, which opaque_surface does not count. */
        return;
    } else if (in_texture->is_draw && texel_distance < distance) {
        key.material = in_texture->own_material;
        key.variety = why_missing(sample, in_texture->object, texel_distance);
        xr_blame_as(inspection, key, in_texture, reader);
    } else if (shown && !(shown->by->facts->depth_texture_gap && copies_depth(texture->copy))) {
        key.material = shown->by->own_material;
        key.variety = same_object ? ELSEWHERE : ABSENT;
        xr_blame_as(inspection, key, shown->by, reader);
    }
}

static void find_disagreements(xr_inspection *inspection, const xr_history *sample)
{
    const xr_checker *checker = inspection->checker;
    for (const xr_event *event = sample->base; checker->depth_textures.count > 0 && event < sample->end;
         event++) {
        for (size_t i = 0; xr_is_written(event) && i < checker->depth_textures.count; i++) {
            if (event->by->facts->textures_read >> i & 1) {
                compare_with_texture(inspection, sample, &checker->depth_textures.items[i], event->by);
            }
        }
    }
}

static void settle_disagreements(xr_checker *checker)
{
    for (size_t i = 0; i < checker->tallies.list.count; i++) {
        xr_tally *tally = checker->tallies.list.items[i];
        xr_tally_key key = tally->key;
        if (key.rule != &xr_rule_depth_texture_disagrees) {
            continue;
        }
        /* An object that lies elsewhere in the texture is also absent from its own place there. */
        key.variety = ELSEWHERE;
        const xr_tally *moved = xr_map_get(&checker->tallies.by_key, &key, sizeof key);
        tally->dropped |= tally->key.variety == ABSENT && moved && xr_tally_has_square(moved, 2, NULL);
        /* A finding names the object's draw in the picture, which is the one that the user wrote. */
        XR_EACH_ACTION (checker, draw) {
            if (!tally->longest.draw->is_main && draw->is_main && draw->role == XRAST_ROLE_OBJECT &&
                draw->camera == tally->longest.draw->camera &&
                draw->item->part == tally->longest.draw->item->part) {
                tally->longest.draw = draw;
            }
        }
    }
}

static void describe_disagreement(xr_finding *finding)
{
    /* The words before and after the texture's name. */
    static const char *const reasons[][2] = {
        [DISCARDED] = {"is solid in", " where its shader discards: the pass that draws it there does not"},
        [STENCILLED] = {"is in",
                        " where the stencil test hides it: the pass that draws it there has no such test"},
        [OTHER_DEPTH_STATE] = {"is in", " where it leaves no depth in the picture: the pass that draws it "
                                        "there has another ZTest or ZWrite"},
        [ELSEWHERE] = {"lies elsewhere in",
                       ": the pass that draws it there does not place or cull its triangles in the same way"},
        [ABSENT] = {"is in the picture where",
                    " lacks it: no pass draws it there, or that pass gives it another shape"}};
    const xr_command *copy = finding->tally->key.pass;
    const uintptr_t kind = finding->tally->key.variety;
    const char *rest = reasons[kind][1];
    if (kind == DISCARDED && copy->view->render_pass && copy->view->render_pass->replacement) {
        rest = " where its shader discards: the depth-normals pass cuts only a TransparentCutout material, "
               "by the alpha of _MainTex and _Cutoff";
    }
    xr_say(finding, xr_pass_place(finding->draw), "%s %s %s%s; %s read %s of that", finding->culprit,
           reasons[kind][0], copy->copy->capture->name, rest, finding->other_name, finding->pixels);
}

const xr_rule xr_rule_depth_texture_disagrees = {"depth-texture-disagrees",
                                                 .begin_target = trace_textures,
                                                 .inspect = find_disagreements,
                                                 .needs = XR_TRAIT_READS_DEPTH,
                                                 .end_target = settle_disagreements,
                                                 .describe = describe_disagreement,
                                                 .least_square = 2};

static void describe_fringe(xr_finding *finding)
{
    xr_name_list edges = {0};
    xr_map named = {0};
    for (size_t i = 0; i < finding->tally->spans.count; i++) {
        const xr_object *object = finding->tally->spans.items[i].other->object;
        if (xr_map_add_name(finding->task, &named, object->name)) {
            xr_name_list_add(finding->task, &edges, object->name, NULL);
        }
    }
    xr_say(finding, xr_pass_place(finding->draw),
           "%s reads one depth for each pixel, but the picture has several samples; at %s along the edge of "
           "%s, some samples got the depth of another surface than their own, which leaves a fringe",
           finding->culprit, finding->pixels,
           edges.count > 1 ? xr_name_list_text(finding->task, &edges) : finding->other_name);
}

const xr_rule xr_rule_depth_texture_fringe = {"depth-texture-fringe", .describe = describe_fringe};
