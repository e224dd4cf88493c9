/* Gives a frame's steps to the rasterizer. */
#include "unity/pipeline/binder.h"
#include "unity/pipeline/builtins.h"
#include "unity/pipeline/frame.h"

/* What the built-in uniforms now hold. */
typedef struct runner {
    xrast_scene *scene;
    const xr_frame_run *run;
    xrast_diagnostics *diagnostics;
    const xr_camera *camera;
    bool full_screen;
    uint32_t light;
} runner;

xrast_rect xr_render_texture_area(const xrast_scene *scene, const xr_render_texture *render_texture)
{
    if (render_texture) {
        return (xrast_rect){0, 0, xrast_target_width(render_texture->target),
                            xrast_target_height(render_texture->target)};
    }
    return (xrast_rect){0, 0, scene->info.width, scene->info.height};
}

xrast_target *xr_step_target(const xr_step *step, xrast_target *picture)
{
    return step->render_texture ? step->render_texture->target : picture;
}

xrast_rect xr_step_area(const xr_step *step, const xrast_scene *scene)
{
    const xr_camera *camera = step->camera;
    const bool whole = !camera || step->render_texture != camera->render_texture ||
                       (step->kind == XR_STEP_COPY && step->texture_copy == camera->target_copy);
    return whole ? xr_render_texture_area(scene, step->render_texture) : camera->viewport;
}

xrast_state xr_step_state(const xr_step *step)
{
    xrast_state state = step->draw.shading->state;
    state.mirrored = xr_affine_determinant(&step->draw.entry->part->object->node.to_world) < 0;
    switch (step->draw.render_pass->role) {
    case XRAST_ROLE_DEPTH: state.blend.write_mask = 0; break;
    case XRAST_ROLE_DEPTH_NORMALS: state.blend.srgb = false; break;
    case XRAST_ROLE_EFFECT:
        state.cull = XRAST_CULL_OFF;
        state.depth = (xrast_depth_state){.compare = XRAST_COMPARE_ALWAYS};
        break;
    default: break;
    }
    return state;
}

xrast_scene_draw xr_step_describe(const xr_step *step)
{
    const xr_shading *shading = step->draw.shading;
    const xr_render_pass *render_pass = step->draw.render_pass;
    return (xrast_scene_draw){
        .number = step->number,
        .role = render_pass->role,
        .camera = step->camera->index,
        .camera_name = step->camera->name,
        .object = step->draw.entry->part->object->name,
        .material = shading->material->name,
        .shader = (render_pass->replacement ? render_pass->replacement : shading->material->shader)->name,
        .pass = shading->pass_index,
        .pass_name = shading->pass->name ? shading->pass->name : "",
        .queue = step->draw.entry->look->queue,
        .texture = step->render_texture ? step->render_texture->name : NULL,
    };
}

static bool clear(const runner *running, const xr_step *step)
{
    xrast_clear_desc desc = xrast_clear_desc_default();
    desc.buffers = step->clear.buffers;
    desc.area = xr_step_area(step, running->scene);
    for (size_t i = 0; i < XR_COUNT(desc.color); i++) {
        desc.color[i] = step->clear.color[i];
    }
    return xrast_clear(running->run->context, xr_step_target(step, running->run->picture), &desc,
                       running->diagnostics);
}

static bool copy(const runner *running, const xr_step *step)
{
    const xrast_rect area = xr_step_area(step, running->scene);
    xr_texels_show(step->texture_copy->capture, step->texture_copy->texture);
    running->scene->frame->epoch++;
    return xrast_copy(running->run->context, xr_step_target(step, running->run->picture), area.x, area.y,
                      step->texture_copy->texture, running->diagnostics);
}

static void update_builtins(runner *running, const xr_step *step)
{
    xrast_scene *scene = running->scene;
    const bool full_screen = step->draw.render_pass->role == XRAST_ROLE_EFFECT;
    if (running->camera != step->camera || running->full_screen != full_screen) {
        running->camera = step->camera;
        running->full_screen = full_screen;
        xr_builtins_set_camera(scene->builtins, scene, step->camera, full_screen);
        scene->frame->epoch++;
    }
    if (running->light != step->draw.light) {
        running->light = step->draw.light;
        xr_builtins_set_light(scene->builtins, &scene->lights.items[running->light]);
        scene->frame->epoch++;
    }
}

static bool draw(runner *running, const xr_step *step)
{
    const xr_frame_run *run = running->run;
    const xr_object *object = step->draw.entry->part->object;
    const xr_shading *shading = step->draw.shading;
    update_builtins(running, step);
    const xrast_draw_desc desc = {
        .mesh = object->geometry->meshes[step->draw.mesh],
        .bindings = xr_binder_bind(shading->binder, shading->values, running->scene->frame->epoch,
                                   &object->node.to_world),
        .state = xr_step_state(step),
        .viewport = xr_step_area(step, running->scene),
        .stats = run->stats ? &run->stats[step->number - 1] : NULL,
    };
    return xrast_draw(run->context, xr_step_target(step, run->picture), &desc, running->diagnostics);
}

static bool run_step(runner *running, const xr_step *step)
{
    switch (step->kind) {
    case XR_STEP_CLEAR: return clear(running, step);
    case XR_STEP_COPY: return copy(running, step);
    default: return draw(running, step);
    }
}

void xr_frame_execute(xr_task *task, xrast_scene *scene, const xr_frame_run *run)
{
    runner running = {scene, run, task->diagnostics, .light = UINT32_MAX};
    for (size_t i = 0; i < scene->captures.count; i++) {
        xr_texels_show(scene->captures.items[i], scene->captures.items[i]->blank);
    }
    xr_builtins_set_frame(scene->builtins, scene, scene->frame->time);
    for (size_t i = 0; i < run->step_count; i++) {
        const xr_step *step = &run->steps[i];
        if (run->before && !run->before(run->user, step)) {
            continue;
        }
        if (!run_step(&running, step)) {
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
