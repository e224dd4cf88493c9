/* Makes a frame out of the calls that a program gives a context. Each draw keeps its own textures as they
 * were, so the frame needs neither copies nor the program's other targets. */
#include <math.h>
#include <xrast/recording.h>

#include "base/text.h"
#include "core/adopt.h"
#include "core/program/stage.h"
#include "core/target.h"
#include "tools/replay/replay.h"

typedef struct recorder {
    xrast_recording *recording;
    xrast_context *context;
    const xrast_target *target;
    xrast_target *start; /* The target's pixels before the frame. */
    XR_LIST(xrast_draw_desc) draws;
    const xrast_command *given; /* The command that is being recorded. */
} recorder;

static void add_clear(xr_task *task, xr_frame *frame, xrast_clear_desc clear)
{
    const xr_view *view = xr_copy(task, &(xr_view){.area = clear.area}, sizeof *view);
    XR_PUSH(task, frame->commands,
            (xr_command){XR_COMMAND_CLEAR, 0, view, .clear = xr_copy(task, &clear, sizeof clear)});
}

/* The program may change or destroy its mesh, uniforms and textures after the call, so the draw gets
 * clones. */
static xrast_draw_desc copy_draw(xr_task *task, const xrast_draw_desc *given)
{
    xrast_draw_desc draw = *given;
    xrast_bindings *bindings = xr_bindings_copy(task, given->bindings);
    for (uint32_t slot = 0; slot < bindings->program->texture_slots; slot++) {
        const xrast_texture **texture = &bindings->values.textures[slot].texture;
        *texture = *texture ? xr_adopt_texture(task, xrast_texture_clone(*texture, task->diagnostics)) : NULL;
    }
    draw.bindings = bindings;
    draw.mesh = xr_adopt_mesh(task, xrast_mesh_clone(given->mesh, task->diagnostics));
    draw.name = xr_string_copy(task, given->name ? given->name : "unnamed");
    draw.stats = NULL;
    return draw;
}

static void keep_command(xr_task *task, void *data)
{
    recorder *self = data;
    xr_frame *frame = &self->recording->frame;
    if (self->given->kind == XRAST_COMMAND_CLEAR) {
        add_clear(task, frame, *self->given->clear);
        return;
    }
    const xrast_draw_desc draw = copy_draw(task, self->given->draw);
    const xr_view *view = xr_copy(task, &(xr_view){.area = draw.viewport}, sizeof *view);
    XR_PUSH(task, self->draws, draw);
    XR_PUSH(
        task, frame->commands,
        (xr_command){XR_COMMAND_DRAW, (uint32_t)self->draws.count, view,
                     .draw = {.mesh = draw.mesh, .state = xr_copy(task, &draw.state, sizeof draw.state)}});
}

/* Commands for other targets, and copies, are not kept: what they produce reaches this frame only as a
 * texture, which the draw that samples it has cloned. */
static bool hear_command(void *user, const xrast_command *command, xrast_diagnostics *diagnostics)
{
    recorder *self = user;
    self->given = command;
    return command->target != self->target || command->kind == XRAST_COMMAND_COPY ||
           xr_task_run(self->recording->arena, diagnostics, keep_command, self);
}

/* The start of the frame. */

/* The clear that fills a target with what the last pixel of this one holds. */
static xrast_clear_desc clear_like(const xrast_target *target)
{
    const xrast_target_desc format = xrast_target_describe(target);
    const xrast_pixel pixel = xrast_target_sample(target, format.width - 1, format.height - 1, 0);
    xrast_clear_desc clear = xrast_clear_desc_default();
    for (int i = 0; i < 4; i++) {
        clear.color[i] = xr_channel_value(format.color, &pixel, i);
    }
    clear.depth = (uint32_t)rint(xr_depth_from_near(&format, pixel.depth) * XRAST_DEPTH_MAX);
    clear.stencil = pixel.stencil;
    return clear;
}

static bool same_pixels(const xrast_target *a, const xrast_target *b)
{
    const xrast_target_desc format = xrast_target_describe(a);
    for (int32_t y = 0; y < format.height; y++) {
        for (uint32_t i = 0; i < (uint32_t)format.width * format.samples; i++) {
            const int32_t x = (int32_t)(i / format.samples);
            const xrast_pixel first = xrast_target_sample(a, x, y, i % format.samples);
            const xrast_pixel second = xrast_target_sample(b, x, y, i % format.samples);
            if (!xr_same_pixel(&first, &second)) {
                return false;
            }
        }
    }
    return true;
}

static bool clears_all(const xr_frame *frame, const xr_command *command)
{
    const xrast_rect area = command->view->area;
    return !xr_is_draw(command) && command->clear->buffers == XRAST_BUFFER_ALL && xr_rect_holds(area, 0, 0) &&
           xr_rect_holds(area, frame->picture.width - 1, frame->picture.height - 1);
}

/* Every history starts with a clear, so the recording cannot show an earlier picture. To find out whether any
 * of one is left, the frame's opening clears are run both on the target's old pixels and on a fresh target.
 * Only the fresh one gets clear 0, which `begin` made up. */
static void require_plain_start(xr_task *task, const recorder *self)
{
    const xr_frame *frame = &self->recording->frame;
    xr_task scratch = xr_task_scratch(task);
    xrast_target *plain =
        xr_adopt_target(&scratch, xrast_target_create_from(&frame->picture, task->diagnostics));
    for (size_t i = 0; i < frame->commands.count && !xr_is_draw(&frame->commands.items[i]); i++) {
        const xrast_clear_desc *clear = frame->commands.items[i].clear;
        xr_abandon_unless(task, xrast_clear(self->context, plain, clear, task->diagnostics));
        xr_abandon_unless(task, i == 0 || xrast_clear(self->context, self->start, clear, task->diagnostics));
    }
    xr_abandon_unless(task, xrast_finish(self->context, task->diagnostics));
    if (!same_pixels(plain, self->start)) {
        xr_fail(task, XR_NOWHERE, "not-cleared",
                "the recorded frame is drawn over an earlier picture; start it with a clear, or record the "
                "earlier draws too");
    }
    xr_arena_destroy(scratch.arena);
}

/* The frame opens with a made-up clear that stands for what the target already holds. */
static void begin(xr_task *task, void *data)
{
    recorder *self = data;
    self->recording = XR_NEW(task, xrast_recording);
    self->recording->arena = task->arena;
    xr_frame *frame = &self->recording->frame;
    frame->picture = xrast_target_describe(self->target);
    frame->resources = XR_NEW(task, xr_frame_resources);
    xr_abandon_unless(task, xrast_finish(self->context, task->diagnostics));
    self->start = xrast_target_clone(self->target, task->diagnostics);
    xr_abandon_unless(task, self->start);
    add_clear(task, frame, clear_like(self->start));
}

/* The clear that `begin` added is dropped if the frame opens with a whole one of its own. */
static void end(xr_task *task, void *data)
{
    recorder *self = data;
    xr_frame *frame = &self->recording->frame;
    if (frame->commands.count > 1 && clears_all(frame, &frame->commands.items[1])) {
        frame->commands.items++;
        frame->commands.count--;
    } else {
        require_plain_start(task, self);
    }
    for (size_t i = 0; i < frame->commands.count; i++) {
        if (xr_is_draw(&frame->commands.items[i])) {
            XR_PUSH(task, frame->draws, (uint32_t)i);
        }
    }
    frame->recorded = self->draws.items;
}

static bool run_recorded(recorder *self, bool (*draw)(void *user), void *user, xrast_diagnostics *diagnostics)
{
    if (!xrast_set_recorder(self->context, &(xrast_recorder){.user = self, .command = hear_command},
                            diagnostics)) {
        return false;
    }
    const bool drawn =
        draw(user) || XR_REFUSE(diagnostics, "not-drawn", "the function that draws the frame failed");
    const bool finished = xrast_finish(self->context, diagnostics);
    return xrast_set_recorder(self->context, NULL, diagnostics) && drawn && finished;
}

xrast_recording *xrast_record(xrast_context *context, const xrast_target *target, bool (*draw)(void *user),
                              void *user, xrast_diagnostics *diagnostics)
{
    if (!xr_require(context, "context", diagnostics) || !xr_require(target, "target", diagnostics) ||
        !xr_require(draw ? &draw : NULL, "draw", diagnostics) || !draw) {
        return NULL;
    }
    recorder self = {.context = context, .target = target};
    xr_arena *arena = xr_arena_create(diagnostics);
    const bool done = xr_task_run(arena, diagnostics, begin, &self) &&
                      run_recorded(&self, draw, user, diagnostics) &&
                      xr_task_run(arena, diagnostics, end, &self);
    xrast_target_destroy(self.start);
    if (!done) {
        xr_arena_destroy(arena);
    }
    return done ? self.recording : NULL;
}

void xrast_recording_destroy(xrast_recording *recording)
{
    xr_arena_destroy(recording ? recording->arena : NULL);
}

size_t xrast_recording_draw_count(const xrast_recording *recording)
{
    return recording ? recording->frame.draws.count : 0;
}
