#include "tools/replay/replay.h"

#include <math.h>

enum { BUFFER_COUNT = 3 };

/* For each buffer, 1 + an index in the replay's steps; 0 for none. */
typedef struct last_writes {
    uint32_t steps[BUFFER_COUNT];
} last_writes;

typedef struct xr_replay_work {
    xrast_context *context;
    xr_listener listener;
    const xr_step *last_copy; /* from the picture */
    XR_LIST(last_writes) writes;
    bool failed; /* in a callback */
} xr_replay_work;

static void release_context(void *context)
{
    xrast_context_destroy(context);
}

static void release_target(void *target)
{
    xrast_target_destroy(target);
}

xr_replay *xr_replay_create(xr_task *task, xrast_scene *scene, double time)
{
    if (!isfinite(time)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "the time must be a finite number of seconds");
    }
    const xr_frame *frame = xr_frame_build(task, scene, time);
    xr_replay *replay = XR_NEW(task, xr_replay);
    *replay = (xr_replay){task, scene, frame, .steps = frame->steps.items, .step_count = frame->steps.count};
    replay->picture = xr_adopt(task, release_target,
                               xrast_target_create(scene->info.width, scene->info.height, task->diagnostics));
    replay->work = XR_NEW(task, xr_replay_work);
    replay->work->context =
        xr_adopt(task, release_context,
                 xrast_context_create(&(xrast_context_desc){"reference", 1}, task->diagnostics));
    return replay;
}

void xr_replay_stop_after(xr_replay *replay, size_t last_draw)
{
    replay->steps = replay->frame->steps.items;
    replay->step_count = xr_frame_steps_until(replay->task, replay->frame, last_draw);
}

uint32_t xr_fragment_writes(const xrast_state *state, const xrast_fragment_event *fragment)
{
    if (fragment->outcome == XRAST_OUTCOME_CULLED || fragment->outcome == XRAST_OUTCOME_DISCARDED) {
        return 0;
    }
    const bool passed = fragment->outcome == XRAST_OUTCOME_WRITTEN;
    const bool marks = fragment->stencil_op != XRAST_STENCIL_KEEP && state->stencil.write_mask;
    return (passed && state->blend.write_mask ? XRAST_BUFFER_COLOR : 0U) |
           (passed && state->depth.write ? XRAST_BUFFER_DEPTH : 0U) | (marks ? XRAST_BUFFER_STENCIL : 0U);
}

static bool blends(const xrast_blend_equation *equation)
{
    return equation->source != XRAST_FACTOR_ONE || equation->destination != XRAST_FACTOR_ZERO ||
           equation->op != XRAST_BLEND_ADD;
}

bool xr_state_blends(const xrast_state *state)
{
    return blends(&state->blend.color) || blends(&state->blend.alpha);
}

double xr_eye_distance(const xr_camera *camera, uint32_t depth)
{
    const double z = (double)depth / XRAST_DEPTH_MAX;
    const double near = camera->near_plane;
    const double far = camera->far_plane;
    return camera->orthographic ? near + z * (far - near) : near * far / (far - z * (far - near));
}

double xr_written_distance(const xr_step *writer, uint32_t depth)
{
    return writer && writer->kind == XR_STEP_DRAW ? xr_eye_distance(writer->camera, depth) : INFINITY;
}

/* Who wrote what. */

static last_writes *writes_at(const xr_replay *replay, int32_t x, int32_t y)
{
    const xrast_rect area = replay->work->listener.area;
    return &replay->work->writes.items[(size_t)(y - area.y) * (size_t)area.width + (size_t)(x - area.x)];
}

static void note_writes(const xr_replay *replay, int32_t x, int32_t y, uint32_t buffers)
{
    for (int buffer = 0; buffer < BUFFER_COUNT && !replay->step->render_texture; buffer++) {
        if (buffers >> buffer & 1) {
            writes_at(replay, x, y)->steps[buffer] = (uint32_t)(replay->step - replay->steps) + 1;
        }
    }
}

xr_writers xr_replay_writers(const xr_replay *replay, int32_t x, int32_t y)
{
    const xr_step *steps[BUFFER_COUNT];
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const uint32_t entry = writes_at(replay, x, y)->steps[buffer];
        steps[buffer] = entry ? &replay->steps[entry - 1] : NULL;
    }
    return (xr_writers){steps[0], steps[1], steps[2]};
}

/* Events. */

typedef struct event {
    const xrast_fragment_event *fragment;
    const xrast_triangle_event *triangle;
    const xrast_pixel *clear_value;
    xrast_rect clear_area;
} event;

static void dispatch(const xr_replay *replay, const event *news)
{
    const xr_listener *listener = &replay->work->listener;
    if (news->fragment) {
        listener->fragment(listener->user, replay, news->fragment);
    } else if (news->triangle) {
        listener->triangle(listener->user, replay, news->triangle);
    } else {
        listener->clear(listener->user, replay, news->clear_area, news->clear_value);
    }
}

/* A failure must not jump over the rasterizer, which has memory to free: it waits for the end of the step. */
static void deliver(const xr_replay *replay, const event *news)
{
    jmp_buf *const outer = replay->task->escape;
    jmp_buf here;
    if (setjmp(here)) {
        replay->work->failed = true;
    } else if (!replay->work->failed) {
        replay->task->escape = &here;
        dispatch(replay, news);
    }
    replay->task->escape = outer;
}

static void on_clear(void *user, xrast_rect area, uint32_t buffers, const xrast_pixel *value)
{
    const xr_replay *replay = user;
    if (replay->work->listener.clear) {
        deliver(replay, &(event){.clear_value = value, .clear_area = area});
    }
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        for (int32_t x = area.x; x < area.x + area.width; x++) {
            note_writes(replay, x, y, buffers);
        }
    }
}

static void on_triangle(void *user, const xrast_triangle_event *triangle)
{
    const xr_replay *replay = user;
    if (replay->work->listener.triangle) {
        deliver(replay, &(event){.triangle = triangle});
    }
}

static void on_fragment(void *user, const xrast_fragment_event *fragment)
{
    const xr_replay *replay = user;
    if (replay->work->listener.fragment) {
        deliver(replay, &(event){.fragment = fragment});
    }
    note_writes(replay, fragment->x, fragment->y, xr_fragment_writes(&replay->state, fragment));
}

/* Steps. */

static xrast_observer observer_for(xr_replay *replay, const xr_step *step)
{
    const xr_replay_work *work = replay->work;
    xrast_observer observer = {.area = work->listener.area,
                               .user = replay,
                               .clear = on_clear,
                               .triangle = on_triangle,
                               .fragment = on_fragment};
    if (step->render_texture) {
        observer.area = work->listener.render_textures
                            ? xr_render_texture_area(replay->scene, step->render_texture)
                            : (xrast_rect){0};
    } else {
        observer.only_area = !work->last_copy || step > work->last_copy;
    }
    return observer;
}

static bool before_step(void *user, const xr_step *step)
{
    xr_replay *replay = user;
    const xr_listener *listener = &replay->work->listener;
    const xrast_observer observer = observer_for(replay, step);
    if (!xrast_observe(replay->work->context, &observer, replay->task->diagnostics)) {
        xr_abandon(replay->task);
    }
    replay->step = step;
    replay->state = step->kind == XR_STEP_DRAW ? xr_step_state(step) : xrast_state_default();
    return !listener->before || listener->before(listener->user, replay);
}

static void after_step(void *user, const xr_step *step)
{
    (void)step;
    const xr_replay *replay = user;
    const xr_listener *listener = &replay->work->listener;
    if (replay->work->failed) {
        xr_abandon(replay->task);
    }
    if (listener->after) {
        listener->after(listener->user, replay);
    }
}

static const xr_step *last_copy_from_picture(const xr_replay *replay)
{
    const xr_step *last = NULL;
    for (const xr_step *step = replay->steps; step < replay->steps + replay->step_count; step++) {
        last = step->kind == XR_STEP_COPY && !step->render_texture ? step : last;
    }
    return last;
}

void xr_replay_run(xr_replay *replay, const xr_listener *listener)
{
    xr_replay_work *work = replay->work;
    work->listener = *listener;
    if (listener->area.width == 0) {
        work->listener.area = xr_render_texture_area(replay->scene, NULL);
    }
    work->last_copy = last_copy_from_picture(replay);
    const size_t pixels = (size_t)work->listener.area.width * (size_t)work->listener.area.height;
    XR_RESERVE(replay->task, work->writes, pixels);
    for (size_t i = 0; i < pixels; i++) {
        work->writes.items[i] = (last_writes){0};
    }
    const xr_frame_run run = {work->context,         replay->picture,     replay->steps, replay->step_count,
                              .before = before_step, .after = after_step, .user = replay};
    xr_frame_execute(replay->task, replay->scene, &run);
}
