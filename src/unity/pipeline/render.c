/* The public calls that draw a scene and list its draws. */
#include "base/float_mode.h"
#include "unity/pipeline/frame.h"

typedef struct request {
    xrast_scene *scene;
    xrast_context *context;
    xrast_target *target;
    xrast_render_desc desc;
} request;

double xrast_frame_time(double start, int32_t frame, double fps)
{
    const fenv_t callers = xr_float_mode_enter();
    const volatile double rate = fps; /* Volatile keeps the sums between the two calls. */
    const volatile double time = start + frame / rate;
    xr_float_mode_leave(&callers);
    return time;
}

xrast_render_desc xrast_render_desc_default(const xrast_scene *scene)
{
    return (xrast_render_desc){
        .time = scene ? scene->info.time : 0, .last_draw = XRAST_ALL_DRAWS, .zero_stops = true};
}

static void check_request(xr_task *task, const request *asked)
{
    const xrast_scene_info *info = &asked->scene->info;
    const int32_t width = xrast_target_width(asked->target);
    const int32_t height = xrast_target_height(asked->target);
    if (width != info->width || height != info->height) {
        xr_fail(task, XR_NOWHERE, "target-size", "the target is %dx%d, and the scene was loaded for %dx%d",
                width, height, info->width, info->height);
    }
}

static void render(xr_task *task, void *data)
{
    const request *asked = data;
    xrast_scene *scene = asked->scene;
    check_request(task, asked);
    const xr_frame *frame = scene->frame = xr_frame_build(task, scene, asked->desc.time);
    const size_t count = xr_frame_commands_until(task, frame, &asked->desc);
    scene->stats = asked->desc.stats ? XR_NEW_ARRAY(task, xrast_draw_stats, frame->draws.count) : NULL;
    ((xr_frame *)frame)->stats.items = scene->stats;
    if (!scene->runner) {
        scene->runner = xr_runner_create(&(xr_task){scene->plan_arena, task->diagnostics, task->escape},
                                         frame, NULL, NULL);
    }
    xr_runner_reuse(scene->runner, frame, asked->context, asked->target);
    xr_runner_run(task, scene->runner, frame->commands.items, count, scene->stats);
}

bool xrast_scene_render(xrast_scene *scene, xrast_context *context, xrast_target *target,
                        const xrast_render_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(scene, "scene", diagnostics) || !xr_require(context, "context", diagnostics) ||
        !xr_require(target, "target", diagnostics)) {
        return false;
    }
    request asked = {scene, context, target, desc ? *desc : xrast_render_desc_default(scene)};
    xr_arena_destroy(scene->frame_arena);
    scene->frame_arena = xr_arena_create(diagnostics);
    scene->frame = NULL;
    scene->stats = NULL;
    return xr_task_run(scene->frame_arena, diagnostics, render, &asked);
}

const char *xrast_draw_role_name(xrast_draw_role role)
{
    static const char *const names[] = {"object", "redraw", "sky", "effect", "depth", "depth-normals"};
    return (size_t)role < XR_COUNT(names) ? names[role] : NULL;
}

size_t xrast_scene_draw_count(const xrast_scene *scene)
{
    return scene && scene->frame ? scene->frame->draws.count : 0;
}

xrast_scene_draw xrast_scene_get_draw(const xrast_scene *scene, size_t number)
{
    if (number == 0 || number > xrast_scene_draw_count(scene)) {
        return (xrast_scene_draw){0};
    }
    const xr_frame *frame = scene->frame;
    xrast_scene_draw draw = xr_command_describe(&frame->commands.items[frame->draws.items[number - 1]]);
    if (scene->stats) {
        draw.stats = scene->stats[number - 1];
    }
    return draw;
}
