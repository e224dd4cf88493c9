/* The public calls that draw a scene and list its draws. */
#include <math.h>

#include "base/float_mode.h"
#include "core/adopt.h"
#include "unity/pipeline/frame.h"

typedef struct request {
    xrast_scene *scene;
    xrast_context *context;
    xrast_target *target;
    xrast_render_desc desc;
} request;

double xrast_frame_time(double start, int32_t frame, double fps)
{
    const xr_float_mode callers = xr_float_mode_enter();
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

/* Whether a frame that needs `a` can be drawn into a target that has `b`. */
static bool same_formats(const xrast_target_desc *a, const xrast_target_desc *b)
{
    /* A draw can treat plain bytes as sRGB, as long as there are no samples to resolve. */
    const bool either_bytes =
        a->samples == 1 && a->color <= XRAST_COLOR_SRGB8_A8 && b->color == XRAST_COLOR_RGBA8;
    return (a->color == b->color || either_bytes) && a->depth == b->depth && a->reversed_z == b->reversed_z &&
           a->samples == b->samples;
}

static const char *format_text(xr_task *task, const xrast_target_desc *desc)
{
    return xr_format(task, "%s colour, %s%s depth and %u sample%s", xrast_color_format_name(desc->color),
                     desc->reversed_z ? "reversed " : "", xrast_depth_format_name(desc->depth), desc->samples,
                     xr_plural(desc->samples));
}

/* Returns whether the frame can be drawn straight into the target. One with the default formats suits any
 * scene, by way of a conversion. */
static bool check_target(xr_task *task, const xrast_target_desc *needed, const xrast_target *target)
{
    const xrast_target_desc given = xrast_target_describe(target);
    const xrast_target_desc plain = xrast_target_desc_default();
    if (given.width != needed->width || given.height != needed->height) {
        xr_fail(task, XR_NOWHERE, "target-size", "the target is %dx%d, and the scene was loaded for %dx%d",
                given.width, given.height, needed->width, needed->height);
    }
    if (!same_formats(needed, &given) && !same_formats(&plain, &given)) {
        xr_fail(task, XR_NOWHERE, "target-format", "the target has %s, and the scene needs %s",
                format_text(task, &given), format_text(task, needed));
    }
    return same_formats(needed, &given);
}

/* Into a plain target. Reversed depth is exactly 1 minus OpenGL's. */
static void convert(const xrast_target *from, xrast_target *to)
{
    const xrast_target_desc own = xrast_target_describe(from);
    const xrast_target_desc plain = xrast_target_describe(to);
    for (int32_t y = 0; y < own.height; y++) {
        for (int32_t x = 0; x < own.width; x++) {
            xrast_pixel pixel = xrast_target_pixel(from, x, y);
            const double depth = xrast_depth_to_number(&own, pixel.depth);
            if (own.depth != plain.depth) {
                pixel.depth = xrast_depth_from_number(&plain, (float)(own.reversed_z ? 1 - depth : depth));
            }
            xrast_target_set_pixel(to, x, y, pixel);
        }
    }
}

const xr_frame *xr_frame_build(xr_task *task, xrast_scene *scene, double time)
{
    xr_abandon_unless(task, !scene->plan_is_stale || xr_scene_plan_again(scene, task->diagnostics));
    if (!isfinite(time)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "the time must be a finite number of seconds");
    }
    return xr_frame_of_cameras(task, scene, time, scene->cameras.items, scene->cameras.count);
}

static void render(xr_task *task, void *data)
{
    const request *asked = data;
    xrast_scene *scene = asked->scene;
    const bool is_direct = check_target(task, &scene->info.target, asked->target);
    const xr_frame *frame = scene->frame = xr_frame_build(task, scene, asked->desc.time);
    const size_t count = xr_frame_commands_until(task, frame, &asked->desc);
    scene->stats = asked->desc.stats ? XR_NEW_ARRAY(task, xrast_draw_stats, frame->draws.count) : NULL;
    /* The runner and its targets serve every frame of one plan. */
    xr_task with_plan = xr_task_in(task, scene->plan_arena);
    if (!scene->runner) {
        scene->runner = xr_runner_create(&with_plan, frame, NULL, NULL);
    }
    if (!is_direct && !scene->own_target) {
        scene->own_target =
            xr_adopt_target(&with_plan, xrast_target_create_from(&frame->picture, task->diagnostics));
    }
    xr_runner_reuse(scene->runner, frame, asked->context, is_direct ? asked->target : scene->own_target);
    xr_runner_run(task, scene->runner, frame->commands.items, count, scene->stats);
    if (!is_direct) {
        convert(scene->own_target, asked->target);
    }
}

bool xrast_scene_render(xrast_scene *scene, xrast_context *context, xrast_target *target,
                        const xrast_render_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(scene, "scene", diagnostics) || !xr_require(context, "context", diagnostics) ||
        !xr_require(target, "target", diagnostics)) {
        return false;
    }
    request asked = {scene, context, target, desc ? *desc : xrast_render_desc_default(scene)};
    /* Each frame is kept until the next, because the caller may ask about its draws. */
    xr_arena_destroy(scene->frame_arena);
    scene->frame_arena = xr_arena_create(diagnostics);
    scene->frame = NULL;
    scene->stats = NULL;
    return xr_task_run(scene->frame_arena, diagnostics, render, &asked);
}

const char *xrast_draw_role_name(xrast_draw_role role)
{
    static const char *const names[] = {"object",        "redraw",        "sky",    "effect",        "depth",
                                        "depth-normals", "depth-priming", "shadow", "screen-shadows"};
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
    xrast_scene_draw draw = xr_command_describe(xr_frame_draw(scene->frame, number));
    if (scene->stats) {
        draw.stats = scene->stats[number - 1];
    }
    return draw;
}
