/* The public calls that draw a scene and list its draws. */
#include <math.h>
#include <string.h>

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
    return (xrast_render_desc){.time = scene->info.time, .last_draw = XRAST_ALL_DRAWS};
}

size_t xr_frame_steps_until(xr_task *task, const xr_frame *frame, size_t last_draw)
{
    if (last_draw == XRAST_ALL_DRAWS || (last_draw == 0 && frame->draws.count == 0)) {
        return frame->steps.count;
    }
    if (last_draw > frame->draws.count) {
        xr_fail(task, XR_NOWHERE, "no-such-draw", "there is no draw %zu: the frame has %zu", last_draw,
                frame->draws.count);
    }
    return last_draw ? frame->draws.items[last_draw - 1] + 1 : frame->draws.items[0];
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
    if (!isfinite(asked->desc.time)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "the time must be a finite number of seconds");
    }
}

static void render(xr_task *task, void *data)
{
    const request *asked = data;
    xr_frame *frame = asked->scene->frame;
    check_request(task, asked);
    xr_frame_build(task, asked->scene, asked->desc.time);
    xr_frame_run run = {asked->context, asked->target, frame->steps.items,
                        .step_count = xr_frame_steps_until(task, frame, asked->desc.last_draw)};
    if (asked->desc.stats) {
        XR_RESERVE(task, frame->stats, frame->draws.count);
        frame->stats.count = frame->draws.count;
        run.stats = memset(frame->stats.items, 0, frame->stats.count * sizeof *run.stats);
    }
    xr_frame_execute(task, asked->scene, &run);
}

bool xrast_scene_render(xrast_scene *scene, xrast_context *context, xrast_target *target,
                        const xrast_render_desc *desc, xrast_diagnostics *diagnostics)
{
    request asked = {scene, context, target, desc ? *desc : xrast_render_desc_default(scene)};
    return xr_task_run(scene->arena, diagnostics, render, &asked);
}

const char *xrast_draw_role_name(xrast_draw_role role)
{
    static const char *const names[] = {"object", "redraw", "sky", "effect", "depth", "depth-normals"};
    return (size_t)role < XR_COUNT(names) ? names[role] : NULL;
}

size_t xrast_scene_draw_count(const xrast_scene *scene)
{
    return scene->frame->draws.count;
}

xrast_scene_draw xrast_scene_get_draw(const xrast_scene *scene, size_t number)
{
    const xr_frame *frame = scene->frame;
    if (number == 0 || number > frame->draws.count) {
        return (xrast_scene_draw){0};
    }
    xrast_scene_draw draw = xr_step_describe(&frame->steps.items[frame->draws.items[number - 1]]);
    if (frame->stats.count > 0) {
        draw.stats = frame->stats.items[number - 1];
    }
    return draw;
}
