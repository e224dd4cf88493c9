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
    return xr_frame_commands_until(task, frame, &(xrast_render_desc){.last_draw = last_draw});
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
        scene->runner =
            xr_runner_create(&(xr_task){scene->arena, task->diagnostics, task->escape}, frame, NULL, NULL);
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
