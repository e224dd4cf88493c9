/* Sets a frame up to be drawn again, and draws it on the fastest back end. */
#include "tools/replay/replay.h"

#include <math.h>
#include <string.h>

#include "base/pool.h"
#include "core/adopt.h"

static bool equation_blends(const xrast_blend_equation *equation)
{
    return equation->source != XRAST_FACTOR_ONE || equation->destination != XRAST_FACTOR_ZERO ||
           equation->op != XRAST_BLEND_ADD;
}

bool xr_state_blends(const xrast_state *state)
{
    return equation_blends(&state->blend.color) || equation_blends(&state->blend.alpha);
}

static bool face_reads(const xrast_stencil_face *face)
{
    return face->compare != XRAST_COMPARE_ALWAYS && face->compare != XRAST_COMPARE_NEVER;
}

static bool face_writes(const xrast_stencil_face *face)
{
    return face->pass != XRAST_STENCIL_KEEP || face->fail != XRAST_STENCIL_KEEP ||
           face->depth_fail != XRAST_STENCIL_KEEP;
}

bool xr_state_reads_stencil(const xrast_state *state)
{
    return face_reads(&state->stencil.front) || face_reads(&state->stencil.back);
}

bool xr_state_changes_stencil(const xrast_state *state)
{
    const xrast_stencil_state *stencil = &state->stencil;
    return stencil->write_mask && (face_writes(&stencil->front) || face_writes(&stencil->back));
}

/* The eye looks down -z. With the distance d, and X and Y the point's x and y over d (or as they are, if the
 * view is orthographic), the projection's z row gives
 *     perspective:  z/w = m20 X + m21 Y - m22 + m23 / d
 *     orthographic: z   = m20 X + m21 Y + m23 - m22 d
 * and X and Y are linear in the pixel's column and row. */
static xr_depth_decoding decoding_of(const xr_view *view, bool reversed)
{
    if (!view->camera) {
        return (xr_depth_decoding){.scale = 1};
    }
    const double(*m)[4] = view->projection.m;
    if (m[3][3] == 0 && m[2][3] == 0) {
        /* A skybox is all on the far plane. */
        return (xr_depth_decoding){.scale = view->camera->lens.far_plane, .perspective = true};
    }
    const xrast_rect area = view->area;
    const bool perspective = m[3][3] == 0;
    const double by_x = m[2][0] / m[0][0];
    const double by_y = m[2][1] / m[1][1];
    const double left = 2 * (0.5 - area.x) / area.width - 1 + (perspective ? m[0][2] : -m[0][3]);
    const double top = 1 - 2 * (0.5 - area.y) / area.height + (perspective ? m[1][2] : -m[1][3]);
    const double z = by_x * left + by_y * top + (perspective ? -m[2][2] : m[2][3]);
    const double per_z = reversed ? -1 : 0.5;
    return (xr_depth_decoding){(reversed ? 1 : 0.5) + per_z * z, per_z * by_x * 2 / area.width,
                               -per_z * by_y * 2 / area.height, per_z * (perspective ? m[2][3] : -m[2][2]),
                               perspective};
}

static xr_action action_of(const xr_replay *replay, const xr_command *command)
{
    if (!xr_is_draw(command)) {
        return (xr_action){.command = command};
    }
    const xrast_state state = xr_command_state(command);
    const xr_render_pass *render_pass = command->view->render_pass;
    const xrast_target_desc format = xr_replay_format(replay, command->view->target);
    const bool has_stencil = format.depth != XRAST_DEPTH_16;
    return (xr_action){
        .command = command,
        .state = state,
        .blends = xr_state_blends(&state),
        .reads_stencil = has_stencil && xr_state_reads_stencil(&state),
        .writes_stencil = has_stencil && xr_state_changes_stencil(&state),
        .is_effect = render_pass && render_pass->role == XRAST_ROLE_EFFECT,
        .decoding = decoding_of(command->view, format.reversed_z),
    };
}

xr_replay *xr_replay_edited(xr_task *task, const xr_replay *replay, const xr_command *commands, size_t count)
{
    xr_replay *edited = xr_copy(task, replay, sizeof *replay);
    edited->task = task;
    edited->commands = commands;
    edited->count = count;
    edited->actions = XR_NEW_ARRAY(task, xr_action, count);
    edited->copies_once = true;
    bool *filled = XR_NEW_ARRAY(task, bool, replay->frame->resources->textures.count);
    for (size_t i = 0; i < count; i++) {
        edited->actions[i] = action_of(edited, &commands[i]);
        if (commands[i].kind == XR_COMMAND_COPY) {
            edited->copies_once &= !filled[commands[i].copy->texture];
            filled[commands[i].copy->texture] = true;
        }
    }
    return edited;
}

xr_replay *xr_replay_create(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc,
                            const xrast_context *like)
{
    const xrast_context_desc workers = like ? xrast_context_describe(like) : xrast_context_desc_default();
    xr_replay replay = {.frame = frame, .threads = workers.threads ? workers.threads : xr_core_count()};
    replay.picture = xr_adopt_target(task, xrast_target_create_from(&frame->picture, task->diagnostics));
    replay.context = xr_adopt_context(task, xrast_context_create(&workers, task->diagnostics));
    replay.runner = xr_runner_create(task, frame, replay.context, replay.picture);
    return xr_replay_edited(task, &replay, frame->commands.items,
                            desc ? xr_frame_commands_until(task, frame, desc) : frame->commands.count);
}

typedef struct request {
    xr_subject subject;
    xr_tool *tool;
    const void *options;
    void *result;
} request;

static const xr_frame *frame_of(xr_task *task, const xr_subject *subject)
{
    if (subject->recording) {
        return &subject->recording->frame;
    }
    if (!xr_require(subject->scene, "scene", task->diagnostics)) {
        xr_abandon(task);
    }
    const double time = subject->desc ? subject->desc->time : xrast_render_desc_default(subject->scene).time;
    if (!isfinite(time)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "the time must be a finite number of seconds");
    }
    return xr_frame_build(task, subject->scene, time);
}

xr_replay *xr_replay_open(xr_task *task, xr_subject subject)
{
    xr_replay *replay = xr_replay_create(task, frame_of(task, &subject), subject.desc, subject.like);
    replay->scene = subject.scene;
    return replay;
}

xr_replay *xr_replay_beside(xr_task *task, const xr_replay *first, xrast_scene *scene,
                            const xrast_render_desc *desc)
{
    const xr_frame *frame = frame_of(task, &(xr_subject){.scene = scene, .desc = desc});
    const xrast_target_desc *ours = &frame->picture;
    const xrast_target_desc *theirs = &first->frame->picture;
    if (ours->depth != theirs->depth || ours->reversed_z != theirs->reversed_z) {
        return xr_replay_open(task, (xr_subject){.scene = scene, .desc = desc, .like = first->context});
    }
    xr_replay replay = *first;
    replay.scene = scene;
    replay.frame = frame;
    replay.runner = xr_runner_create(task, frame, replay.context, replay.picture);
    return xr_replay_edited(task, &replay, frame->commands.items,
                            desc ? xr_frame_commands_until(task, frame, desc) : frame->commands.count);
}

static void run_tool(xr_task *task, void *data)
{
    request *asked = data;
    xr_task scratch = xr_task_scratch(task);
    asked->result = asked->tool(task, xr_replay_open(&scratch, asked->subject), asked->options);
    xr_arena_destroy(scratch.arena);
}

void *xr_run_tool(xr_subject subject, xr_tool *tool, const void *options, xrast_diagnostics *diagnostics)
{
    request asked = {subject, tool, options, NULL};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, run_tool, &asked)) {
        xr_arena_destroy(arena);
        return NULL;
    }
    return asked.result;
}

void xr_replay_draw(xr_replay *replay, const xr_command *commands, size_t count)
{
    xr_runner_run(replay->task, replay->runner, commands, count, NULL);
}

void xr_replay_draw_again(xr_replay *replay, const xr_command *commands, size_t count)
{
    xr_runner_rewind(replay->runner);
    for (const xr_command *command = commands; command < commands + count; command++) {
        if (!command->view->light || !replay->copies_once) {
            xr_replay_submit(replay, command);
        } else if (command->kind == XR_COMMAND_COPY) {
            xr_runner_recall(replay->runner, command);
        }
    }
    xr_replay_finish(replay);
}

void xr_replay_submit(xr_replay *replay, const xr_command *command)
{
    if (!xr_runner_submit(replay->runner, command, NULL, replay->task->diagnostics)) {
        xr_abandon(replay->task);
    }
}

void xr_replay_finish(xr_replay *replay)
{
    if (!xrast_finish(replay->context, replay->task->diagnostics)) {
        xr_abandon(replay->task);
    }
}

xrast_target_desc xr_replay_format(const xr_replay *replay, const xr_render_texture *target)
{
    return xrast_target_describe(xr_runner_target(replay->runner, target));
}

double xr_depth_from_near(const xrast_target_desc *format, uint32_t stored)
{
    const double number = xrast_depth_to_number(format, stored);
    return format->reversed_z ? 1 - number : number;
}

double xr_eye_distance(const xr_action *writer, int32_t x, int32_t y, double depth)
{
    if (!writer || !xr_is_draw(writer->command)) {
        return INFINITY;
    }
    const xr_depth_decoding *by = &writer->decoding;
    const double rest = depth - (by->at_origin + by->per_column * x + by->per_row * y);
    return by->perspective ? by->scale / rest : rest / by->scale;
}

bool xr_same_pixel(const xrast_pixel *a, const xrast_pixel *b)
{
    return a->depth == b->depth && a->stencil == b->stencil &&
           memcmp(a->color, b->color, sizeof a->color) == 0 && memcmp(a->half, b->half, sizeof a->half) == 0;
}

xrast_rect xr_rect_union(xrast_rect a, xrast_rect b)
{
    if (a.width == 0 || b.width == 0) {
        return a.width ? a : b;
    }
    const int32_t left = a.x < b.x ? a.x : b.x;
    const int32_t top = a.y < b.y ? a.y : b.y;
    const int32_t right = a.x + a.width > b.x + b.width ? a.x + a.width : b.x + b.width;
    const int32_t bottom = a.y + a.height > b.y + b.height ? a.y + a.height : b.y + b.height;
    return (xrast_rect){left, top, right - left, bottom - top};
}

xrast_rect xr_rect_overlap(xrast_rect a, xrast_rect b)
{
    const int32_t left = a.x > b.x ? a.x : b.x;
    const int32_t top = a.y > b.y ? a.y : b.y;
    const int32_t right = a.x + a.width < b.x + b.width ? a.x + a.width : b.x + b.width;
    const int32_t bottom = a.y + a.height < b.y + b.height ? a.y + a.height : b.y + b.height;
    return right > left && bottom > top ? (xrast_rect){left, top, right - left, bottom - top}
                                        : (xrast_rect){0};
}
