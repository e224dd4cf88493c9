/* What every tool starts from: a frame, with all that is needed to draw it again and again. This draws it at
 * full speed, as it is or with edits; trace.h draws it slowly, and tells what happened at each pixel.
 *
 *     xr_replay *replay = xr_replay_create(task, frame, desc, context);
 *     xr_replay_draw(replay, replay->commands, replay->count);
 *     const uint8_t *color = xrast_target_color(replay->picture); */
#ifndef XR_TOOLS_REPLAY_REPLAY_H
#define XR_TOOLS_REPLAY_REPLAY_H

#include "unity/pipeline/frame.h"

/* How a view's depths stand for distances. Less the plane, a depth is the distance times `scale` in an
 * orthographic view, and `scale` over the distance in a perspective one. The plane is level unless the near
 * plane is oblique. */
typedef struct xr_depth_decoding {
    double at_origin, per_column, per_row, scale;
    bool perspective;
} xr_depth_decoding;

/* One command, with what the tools ask about it again and again. All but the first is for a draw. */
typedef struct xr_action {
    const xr_command *command;
    xrast_state state;
    bool blends;
    bool reads_stencil, writes_stencil; /* Both false if the target has no stencil buffer. */
    bool is_effect;
    xr_depth_decoding decoding;
    struct xr_draw_facts *facts; /* Left for check to fill in. */
} xr_action;

typedef struct xr_replay {
    xr_task *task;
    xrast_scene *scene; /* If it was opened from one. */
    const xr_frame *frame;
    const xr_command *commands; /* The frame's, up to the last draw that was asked for. */
    xr_action *actions;         /* One for each of those. */
    size_t count;
    bool copies_once; /* No texture is filled twice, so each keeps what the last run gave it. */

    uint32_t threads;
    xrast_context *context;
    xrast_target *picture;
    xr_runner *runner;
} xr_replay;

/* A NULL desc takes the whole frame. `like`, which may be NULL, only says which back end and how many threads
 * to use. The replay lives in the task's arena. */
xr_replay *xr_replay_create(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc,
                            const xrast_context *like);

/* A replay of other commands of the same frame, such as edited copies. It shares the first one's targets. */
xr_replay *xr_replay_edited(xr_task *task, const xr_replay *replay, const xr_command *commands, size_t count);

struct xrast_recording {
    xr_arena *arena;
    xr_frame frame;
};

/* What a public call was asked to look at: a recording, or else a scene. */
typedef struct xr_subject {
    xrast_scene *scene;
    const xrast_render_desc *desc; /* NULL for the scene's own time and the whole frame */
    const xrast_context *like;
    const struct xrast_recording *recording;
} xr_subject;

xr_replay *xr_replay_open(xr_task *task, xr_subject subject);

/* A replay of a variant of the first one's scene. It draws into the same picture, unless its depth differs.
 */
xr_replay *xr_replay_beside(xr_task *task, const xr_replay *first, xrast_scene *scene,
                            const xrast_render_desc *desc);

/* Runs a tool on a replay of the subject. The tool makes its result in the task's arena, which the result
 * must keep so as to be destroyed; the replay's task is for all that it needs only meanwhile. NULL after a
 * failure. */
typedef void *xr_tool(xr_task *task, xr_replay *replay, const void *options);
void *xr_run_tool(xr_subject subject, xr_tool *tool, const void *options, xrast_diagnostics *diagnostics);

/* Draws some of the frame's commands, or edited copies of them, from the start. */
void xr_replay_draw(xr_replay *replay, const xr_command *commands, size_t count);

/* The same for the frame's commands in another order, once they have been drawn. It keeps the shadow map if
 * it can, since no order changes that. */
void xr_replay_draw_again(xr_replay *replay, const xr_command *commands, size_t count);

/* Goes on with one more. Call xr_replay_finish before reading a target. */
void xr_replay_submit(xr_replay *replay, const xr_command *command);
void xr_replay_finish(xr_replay *replay);

/* The size and formats of a render texture, or for NULL of the picture. */
xrast_target_desc xr_replay_format(const xr_replay *replay, const xr_render_texture *target);

/* False for Blend Off. */
bool xr_state_blends(const xrast_state *state);

/* Whether either face tests the stencil, and whether either can change it. */
bool xr_state_reads_stencil(const xrast_state *state);
bool xr_state_changes_stencil(const xrast_state *state);

/* The tools compare depths in one form whatever the target stores: from 0 at the near plane to 1 at the far
 * one, so that greater is farther. */
double xr_depth_from_near(const xrast_target_desc *format, uint32_t stored);

/* The distance along the view's axis that such a depth stands for, where that command wrote it at that pixel.
 * Infinite for a clear, or for NULL. A draw without a camera gives the depth itself. */
double xr_eye_distance(const xr_action *writer, int32_t x, int32_t y, double depth);

bool xr_same_pixel(const xrast_pixel *a, const xrast_pixel *b);

/* The least rectangle that holds both. One of no width is empty. */
xrast_rect xr_rect_union(xrast_rect a, xrast_rect b);

/* What both hold; all zeros if nothing. */
xrast_rect xr_rect_overlap(xrast_rect a, xrast_rect b);

static inline bool xr_rect_holds(xrast_rect area, int32_t x, int32_t y)
{
    return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
}

static inline bool xr_is_draw(const xr_command *command)
{
    return command && command->kind == XR_COMMAND_DRAW;
}

/* Alpha alone does not count. */
static inline bool xr_draws_color(const xr_action *draw)
{
    return draw->state.blend.write_mask & (XRAST_CHANNEL_ALL - XRAST_CHANNEL_A);
}

/* The nearer surface wins. */
static inline bool xr_has_usual_depth_test(const xr_action *draw)
{
    const xrast_compare test = draw->state.depth.compare;
    return test == XRAST_COMPARE_LESS || test == XRAST_COMPARE_LEQUAL;
}

#endif
