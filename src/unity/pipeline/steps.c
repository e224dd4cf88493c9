/* The former form of a frame, until its users have moved. */
#include "unity/pipeline/frame.h"

void xr_frame_list_steps(xr_task *task, xr_frame *frame)
{
    XR_RESERVE(task, frame->steps, frame->commands.count);
    for (const xr_command *c = frame->commands.items; c < frame->commands.items + frame->commands.count;
         c++) {
        xr_step step = {(xr_step_kind)c->kind, c->number, c->view->camera, c->view->target, c, frame,
                        .texture_copy = NULL};
        if (c->kind == XR_COMMAND_DRAW) {
            const xr_command *first = c;
            while (first > frame->commands.items && first[-1].kind == XR_COMMAND_DRAW &&
                   first[-1].draw.item == c->draw.item && first[-1].draw.shading == c->draw.shading &&
                   first[-1].draw.light == c->draw.light)
                first--;
            const uint32_t submesh = c->draw.item->part->first_mesh + (uint32_t)(c - first);
            step.draw = (struct xr_step_draw){c->view->render_pass, c->draw.item, c->draw.shading,
                                              c->draw.distance,     submesh,      c->draw.light};
        } else if (c->kind == XR_COMMAND_CLEAR) {
            step.clear.buffers = c->clear->buffers;
            step.clear.color = c->clear->color;
        } else {
            step.texture_copy = c->copy;
        }
        XR_PUSH(task, frame->steps, step);
    }
}

size_t xr_frame_steps_until(xr_task *task, const xr_frame *frame, size_t last_draw)
{
    return xr_frame_commands_until(task, frame,
                                   &(xrast_render_desc){.last_draw = last_draw, .zero_stops = true});
}

xrast_target *xr_step_target(const xr_step *step, xrast_target *picture)
{
    return step->render_texture ? step->render_texture->target : picture;
}

xrast_rect xr_step_area(const xr_step *step, const xrast_scene *scene)
{
    (void)scene;
    return step->command->view->area;
}

xrast_state xr_step_state(const xr_step *step)
{
    return xr_command_state(step->command);
}

xrast_scene_draw xr_step_describe(const xr_step *step)
{
    return xr_command_describe(step->command);
}

void xr_frame_execute(xr_task *task, xrast_scene *scene, const xr_frame_run *run)
{
    if (run->step_count == 0) {
        return;
    }
    const xr_frame *frame = run->steps->frame;
    if (!scene->runner) {
        scene->runner = xr_runner_create(&(xr_task){scene->plan_arena, task->diagnostics, task->escape},
                                         frame, NULL, NULL);
    }
    for (size_t i = 0; i < scene->resources.render_textures.count; i++) {
        xr_render_texture *each = (xr_render_texture *)scene->resources.render_textures.items[i];
        each->target = xr_runner_target(scene->runner, each);
    }
    xr_runner_reuse(scene->runner, frame, run->context, run->picture);
    for (const xr_step *step = run->steps; step < run->steps + run->step_count; step++) {
        if (run->before && !run->before(run->user, step)) {
            continue;
        }
        if (!xr_runner_submit(scene->runner, step->command,
                              run->stats && step->number ? &run->stats[step->number - 1] : NULL,
                              task->diagnostics)) {
            xr_abandon(task);
        }
        if (run->after) {
            run->after(run->user, step);
        }
    }
    if (!xrast_finish(run->context, task->diagnostics)) {
        xr_abandon(task);
    }
}

#include <string.h>

static const xr_json *former_node(xr_task *task, xr_place place, const char *text)
{
    xr_json *node = text ? (xr_json *)xr_json_parse(task, xr_source_from_text(task, "", text, strlen(text)))
                         : XR_NEW(task, xr_json);
    node->source = place.source;
    node->offset = place.offset;
    return node;
}

static void former_key(const xr_json *object, const char *key, xr_place place)
{
    xr_json *node = (xr_json *)xr_json_get(object, key);
    node->source = place.source;
    node->offset = place.offset;
}

void xr_fill_former(xr_task *task, xrast_scene *scene)
{
    scene->json = former_node(task, scene->place, scene->description ? "{\"description\": \"\"}" : "{}");
    if (scene->description) {
        ((xr_json *)xr_json_get(scene->json, "description"))->string = scene->description;
    }
    for (xr_object *each = scene->objects.items; each < scene->objects.items + scene->objects.count; each++) {
        each->json = former_node(task, each->place, NULL);
    }
    for (size_t i = 0; i < scene->materials.count; i++) {
        scene->materials.items[i]->json = former_node(task, scene->materials.items[i]->place, NULL);
    }
    for (xr_camera *each = scene->cameras.items; each < scene->cameras.items + scene->cameras.count; each++) {
        each->json =
            former_node(task, each->place, "{\"clear\": 0, \"depth_texture\": 0, \"replacement\": 0}");
        former_key(each->json, "clear", each->given->places.clear);
        former_key(each->json, "depth_texture", each->given->places.depth_mode);
        former_key(each->json, "replacement", each->given->replacement.place);
        each->orthographic = each->lens.orthographic;
        each->near_plane = each->lens.near_plane;
        each->far_plane = each->lens.far_plane;
    }
    for (size_t i = 0; i < scene->given->silences.count; i++) {
        XR_PUSH(task, scene->silences,
                (xr_silence){scene->given->silences.items[i].text, scene->given->silences.items[i].place});
    }
    scene->expectations.items = scene->given->expectations.items;
    scene->expectations.count = scene->given->expectations.count;
}
