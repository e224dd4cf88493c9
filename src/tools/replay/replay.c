/* Sets a frame up to be drawn again, and draws it on the fastest back end. */
#include "tools/replay/replay.h"

#include <math.h>
#include <string.h>

#include "core/adopt.h"
#include "core/command.h"

/* Actions. */

bool xr_state_blends(const xrast_state *state)
{
    return !xr_replaces(&state->blend.color) || !xr_replaces(&state->blend.alpha);
}

/* Always and Never give the same answer whatever is stored. */
static bool face_reads(const xrast_stencil_face *face)
{
    return face->compare != XRAST_COMPARE_ALWAYS && face->compare != XRAST_COMPARE_NEVER;
}

static bool face_writes(const xrast_stencil_face *face)
{
    return face->pass != XRAST_STENCIL_KEEP || face->fail != XRAST_STENCIL_KEEP ||
           face->depth_fail != XRAST_STENCIL_KEEP;
}

bool xr_state_tests_stencil(const xrast_state *state)
{
    return state->stencil.front.compare != XRAST_COMPARE_ALWAYS ||
           state->stencil.back.compare != XRAST_COMPARE_ALWAYS;
}

/* A WriteMask of 0 cancels every operation. */
static bool changes_stencil(const xrast_state *state)
{
    const xrast_stencil_state *stencil = &state->stencil;
    return stencil->write_mask && (face_writes(&stencil->front) || face_writes(&stencil->back));
}

bool xr_state_uses_stencil(const xrast_state *state)
{
    return xr_state_tests_stencil(state) || changes_stencil(state);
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
    /* These are X times m00 and Y times m11 at the middle of the target's pixel (0, 0). */
    const double left = 2 * (0.5 - area.x) / area.width - 1 + (perspective ? m[0][2] : -m[0][3]);
    const double top = 1 - 2 * (0.5 - area.y) / area.height + (perspective ? m[1][2] : -m[1][3]);
    const double z = by_x * left + by_y * top + (perspective ? -m[2][2] : m[2][3]);
    /* The tools' depth is 0.5 + z/2 in OpenGL's convention, and 1 - z under reversed Z. */
    const double per_z = reversed ? -1 : 0.5;
    return (xr_depth_decoding){(reversed ? 1 : 0.5) + per_z * z, per_z * by_x * 2 / area.width,
                               -per_z * by_y * 2 / area.height, per_z * (perspective ? m[2][3] : -m[2][2]),
                               perspective};
}

/* An object with properties of its own draws with a copy of its material, whose `base` is the original. */
static const xr_material *original_of(const xr_material *material)
{
    while (material->base) {
        material = material->base;
    }
    return material;
}

static void describe_draw(const xr_replay *replay, xr_action *draw)
{
    const xrast_target_desc format = xr_replay_format(replay, draw->target);
    const xr_command *command = draw->command;
    draw->state = xr_command_state(command);
    const xrast_compare test = draw->state.depth.compare;
    draw->decoding = decoding_of(command->view, format.reversed_z);
    draw->blends = xr_state_blends(&draw->state);
    draw->draws_color = draw->state.blend.write_mask & ~XRAST_CHANNEL_A;
    draw->has_usual_ztest = test == XRAST_COMPARE_LESS || test == XRAST_COMPARE_LEQUAL;
    draw->is_hidden_pass = test == XRAST_COMPARE_GREATER || test == XRAST_COMPARE_GEQUAL;
    draw->reads_stencil = format.depth != XRAST_DEPTH_16 &&
                          (face_reads(&draw->state.stencil.front) || face_reads(&draw->state.stencil.back));
    draw->writes_stencil = format.depth != XRAST_DEPTH_16 && changes_stencil(&draw->state);
    draw->scene = replay->frame->scene;
    if (!draw->scene) {
        return;
    }
    draw->item = command->draw.item;
    draw->object = draw->item->part->object;
    draw->shading = command->draw.shading;
    draw->render_pass = command->view->render_pass;
    draw->material = original_of(draw->shading->material);
    draw->own_material = original_of(draw->item->part->material);
    draw->role = draw->render_pass->role;
    draw->queue = draw->item->passes->queue;
    draw->is_effect = draw->role == XRAST_ROLE_EFFECT;
    draw->is_primed = xr_command_is_primed(command);
    draw->is_main = draw->target == draw->camera->render_texture && format.color != XRAST_COLOR_NONE &&
                    draw->role != XRAST_ROLE_DEPTH_PRIMING;
}

/* Replays. */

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
        const xr_view *view = commands[i].view;
        edited->actions[i] =
            (xr_action){&commands[i], view->camera, view->target, .is_draw = xr_is_draw(&commands[i])};
        if (edited->actions[i].is_draw) {
            describe_draw(replay, &edited->actions[i]);
        } else if (commands[i].kind == XR_COMMAND_COPY) {
            edited->copies_once &= !filled[commands[i].copy->texture];
            filled[commands[i].copy->texture] = true;
        }
    }
    return edited;
}

static const xr_frame *frame_of(xr_task *task, const xr_subject *subject)
{
    xr_abandon_unless(task, xr_require(subject->scene, "scene", task->diagnostics));
    const double time = subject->desc ? subject->desc->time : xrast_render_desc_default(subject->scene).time;
    if (!isfinite(time)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "the time must be a finite number of seconds");
    }
    return xr_frame_build(task, subject->scene, time);
}

/* It borrows the context and the picture of `lender`, unless that is NULL. */
static xr_replay *open_replay(xr_task *task, xr_subject subject, const xr_replay *lender)
{
    const xr_frame *frame = subject.frame ? subject.frame : frame_of(task, &subject);
    xr_replay replay = {task, subject.scene, subject.desc, .frame = frame};
    if (lender) {
        replay.picture = lender->picture;
        replay.context = lender->context;
    } else {
        const xrast_context_desc like =
            subject.like ? xrast_context_describe(subject.like) : xrast_context_desc_default();
        replay.picture = xr_adopt_target(task, xrast_target_create_from(&frame->picture, task->diagnostics));
        replay.context = xr_adopt_context(task, xrast_context_create(&like, task->diagnostics));
    }
    replay.runner = xr_runner_create(task, frame, replay.context, replay.picture);
    return xr_replay_edited(task, &replay, frame->commands.items,
                            subject.desc ? xr_frame_commands_until(task, frame, subject.desc)
                                         : frame->commands.count);
}

xr_replay *xr_replay_open(xr_task *task, xr_subject subject)
{
    return open_replay(task, subject, NULL);
}

XR_DEFINE_ADOPT(adopt_variant, xrast_scene, xrast_scene_destroy)

xr_replay *xr_replay_variant(xr_task *task, const xr_replay *replay, const char *const *sets, size_t count,
                             bool other_api)
{
    const bool direct3d = xr_is_direct3d(replay->scene) != other_api;
    xrast_diagnostics *refusals = xr_make_diagnostics(task);
    xrast_scene *variant = xr_scene_variant(
        replay->scene, sets, count, direct3d ? XRAST_GRAPHICS_DIRECT3D : XRAST_GRAPHICS_OPENGL, refusals);
    if (variant) {
        xr_subject subject = {adopt_variant(task, variant), replay->desc, .like = replay->context};
        subject.frame = frame_of(task, &subject);
        /* A variant can end before the last draw that was asked for, as when a new queue takes an object out
         * of a depth pass. It is then drawn whole. */
        if (subject.desc && subject.desc->last_draw > subject.frame->draws.count) {
            subject.desc = NULL;
        }
        return open_replay(task, subject, other_api ? NULL : replay);
    }
    if (xrast_diagnostics_find(refusals, "out-of-memory")) {
        xr_fail_out_of_memory(task);
    }
    return NULL;
}

typedef struct request {
    xr_subject subject;
    xr_tool *tool;
    const void *options;
} request;

static void *run_tool(xr_task *task, void *data)
{
    const request *asked = data;
    xr_task scratch = xr_task_scratch(task);
    void *result = asked->tool(task, xr_replay_open(&scratch, asked->subject), asked->options);
    xr_arena_destroy(scratch.arena);
    return result;
}

void *xr_run_tool(xr_subject subject, xr_tool *tool, const void *options, xrast_diagnostics *diagnostics)
{
    return xr_task_make(diagnostics, run_tool, &(request){subject, tool, options});
}

/* Drawing. */

void xr_replay_draw(xr_replay *replay, const xr_command *commands, size_t count)
{
    xr_runner_run(replay->task, replay->runner, commands, count, NULL);
}

void xr_replay_submit(xr_replay *replay, const xr_command *command)
{
    xr_abandon_unless(replay->task,
                      xr_runner_submit(replay->runner, command, NULL, replay->task->diagnostics));
}

void xr_replay_finish(xr_replay *replay)
{
    xr_abandon_unless(replay->task, xrast_finish(replay->context, replay->task->diagnostics));
}

void xr_replay_observe(xr_replay *replay, const xr_action *draw, xrast_observer observer)
{
    xr_task scratch = xr_task_scratch(replay->task);
    xrast_context *context = xr_adopt_context(
        &scratch, xrast_context_create(&(xrast_context_desc){"reference", 1}, scratch.diagnostics));
    const xrast_draw_desc desc = xr_runner_describe(replay->runner, draw->command);
    xrast_target *target = xr_runner_target(replay->runner, draw->target);
    observer.only_area = true;
    xr_abandon_unless(&scratch, xrast_observe(context, &observer, scratch.diagnostics) &&
                                    xrast_draw(context, target, &desc, scratch.diagnostics));
    xr_arena_destroy(scratch.arena);
}

/* Pixels and rectangles. */

xrast_target_desc xr_replay_format(const xr_replay *replay, const xr_render_texture *target)
{
    return xrast_target_describe(xr_runner_target(replay->runner, target));
}

double xr_depth_from_near(const xrast_target_desc *format, uint32_t stored)
{
    const double number = xr_depth_number(format, stored);
    return format->reversed_z ? 1 - number : number;
}

double xr_eye_distance(const xr_action *writer, int32_t x, int32_t y, double depth)
{
    if (!writer || !writer->is_draw) {
        return INFINITY;
    }
    const xr_depth_decoding *by = &writer->decoding;
    const double rest = depth - (by->at_origin + by->per_column * x + by->per_row * y);
    if (!by->perspective) {
        return rest / by->scale;
    }
    /* An oblique near plane also tilts the far one, so that some lines of sight meet it only behind the eye.
     * The sky and effects are drawn at that depth all the same. */
    const double distance = by->scale / rest;
    return distance < 0 ? INFINITY : distance;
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
