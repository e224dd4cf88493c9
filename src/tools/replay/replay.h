/* What every tool starts from: a frame, with all that is needed to draw it again and again. This draws it at
 * full speed, as it is or with edits; trace.h draws it slowly, and tells what happened at each pixel.
 *
 *     xr_replay *replay = xr_replay_open(task, (xr_subject){.scene = scene});
 *     xr_replay_draw(replay, replay->commands, replay->count);
 *     const uint8_t *color = xrast_target_color(replay->picture); */
#ifndef XR_TOOLS_REPLAY_REPLAY_H
#define XR_TOOLS_REPLAY_REPLAY_H

#include <xrast/explain.h>

#include "unity/pipeline/frame.h"

/* How a view's depths stand for distances. Less the plane, a depth is the distance times `scale` in an
 * orthographic view, and `scale` over the distance in a perspective one. The plane is level unless the near
 * plane is oblique. */
typedef struct xr_depth_decoding {
    double at_origin, per_column, per_row, scale;
    bool perspective;
} xr_depth_decoding;

/* One command, with what the tools ask about it again and again. */
typedef struct xr_action {
    const xr_command *command;
    const xr_camera *camera;         /* NULL at the start of the frame, and in a recording. */
    const xr_render_texture *target; /* NULL for the picture */
    bool is_draw;

    /* For a draw. */
    xrast_state state;
    xr_depth_decoding decoding;
    bool blends;
    bool draws_color;     /* Alpha alone does not count. */
    bool has_usual_ztest; /* Less or LEqual: the nearer surface wins. */
    bool is_hidden_pass;  /* Greater or GEqual: it passes only behind something. */
    /* Whether the stored stencil value can decide its test, which leaves out Comp Never; and whether it can
     * change that value. Both are false if the target has no stencil buffer. */
    bool reads_stencil, writes_stencil;

    /* For a draw of a scene. */
    const xrast_scene *scene;
    const xr_draw_item *item;
    const xr_object *object;
    const xr_shading *shading;
    const xr_render_pass *render_pass;
    /* The material that it is drawn with, and the object's own, which a redraw sets aside. Where an object
     * has a copy with further properties, these are what was copied. */
    const xr_material *material, *own_material;
    xrast_draw_role role;
    int32_t queue;
    bool is_effect;
    bool is_primed; /* Depth priming has put ZTest Equal in the place of its own. */
    bool is_main;   /* It goes to its camera's own target, which has colour, and is not that priming. */
    struct xr_draw_facts *facts; /* Left for check to fill in. */
} xr_action;

/* What a tool is to look at: a frame, or else that of a scene at the desc's time. */
typedef struct xr_subject {
    xrast_scene *scene;
    const xrast_render_desc *desc; /* NULL for the scene's own time and the whole frame */
    const xrast_context *like;     /* Only says which back end and how many threads to use; or NULL. */
    const xr_frame *frame;
} xr_subject;

struct xrast_recording {
    xr_arena *arena;
    xr_frame frame;
};

typedef struct xr_replay {
    xr_task *task;
    xrast_scene *scene;            /* The subject's. */
    const xrast_render_desc *desc; /* The subject's. */
    const xr_frame *frame;
    const xr_command *commands; /* The frame's, up to the last draw that was asked for. */
    xr_action *actions;         /* One for each of those. */
    size_t count;
    bool copies_once; /* No texture is filled twice, so each keeps what the last run gave it. */

    xrast_context *context;
    xrast_target *picture;
    xr_runner *runner;
} xr_replay;

/* These three live in the task's arena. */
xr_replay *xr_replay_open(xr_task *task, xr_subject subject);

/* A replay of other commands of the same frame, such as edited copies. It shares the first one's targets. */
xr_replay *xr_replay_edited(xr_task *task, const xr_replay *replay, const xr_command *commands, size_t count);

/* A replay of the scene with further --set values, which shares the first one's picture; or for the other
 * graphics API. NULL if the scene cannot be made so. */
xr_replay *xr_replay_variant(xr_task *task, const xr_replay *replay, const char *const *sets, size_t count,
                             bool other_api);

/* Runs a tool on a replay of the subject. The tool makes its result in the task's arena, which the result
 * must keep so as to be destroyed; the replay's task is for all that it needs only meanwhile. NULL after a
 * failure. */
typedef void *xr_tool(xr_task *task, xr_replay *replay, const void *options);
void *xr_run_tool(xr_subject subject, xr_tool *tool, const void *options, xrast_diagnostics *diagnostics);

/* Draws some of the frame's commands, or edited copies of them, from the start. */
void xr_replay_draw(xr_replay *replay, const xr_command *commands, size_t count);

/* Goes on with one more. Call xr_replay_finish before reading a target. */
void xr_replay_submit(xr_replay *replay, const xr_command *command);
void xr_replay_finish(xr_replay *replay);

/* Makes one draw, over what its target holds, on the reference back end: only that tells an observer of each
 * triangle once, and of texture reads. */
void xr_replay_observe(xr_replay *replay, const xr_action *draw, xrast_observer observer);

/* The size and formats of a render texture, or for NULL of the picture. */
xrast_target_desc xr_replay_format(const xr_replay *replay, const xr_render_texture *target);

/* False for Blend Off. */
bool xr_state_blends(const xrast_state *state);

/* Whether either face has a stencil test that can fail; and whether either has that or can change the buffer.
 */
bool xr_state_tests_stencil(const xrast_state *state);
bool xr_state_uses_stencil(const xrast_state *state);

/* The tools compare depths in one form whatever the target stores: from 0 at the near plane to 1 at the far
 * one, so that greater is farther. */
double xr_depth_from_near(const xrast_target_desc *format, uint32_t stored);

/* The distance along the view's axis that such a depth stands for, where that command wrote it at that pixel.
 * Infinite for a clear, for NULL, and for a depth that no point in front of the eye has. A draw without a
 * camera gives the depth itself. */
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

static inline size_t xr_rect_pixels(xrast_rect area)
{
    return (size_t)area.width * (size_t)area.height;
}

static inline bool xr_is_draw(const xr_command *command)
{
    return command->kind == XR_COMMAND_DRAW;
}

/* words.c: what to call each command, and the line that set each piece of a draw's state. */

/* A name is repeated for every draw and fragment, so a very long one is cut and ends in dots. */
const char *xr_short_name(xr_task *task, const char *name);

/* With that many significant digits. */
const char *xr_number_text(xr_task *task, double value, int digits);

/* `12 pixels`. */
const char *xr_pixel_count(xr_task *task, uint64_t pixels);

/* What is not the default, such as ", 4 samples, reversed Z"; or "". */
const char *xr_format_remark(xr_task *task, const xrast_target_desc *format);

/* As xr_command_describe, with short names. */
xrast_scene_draw xr_draw_names(xr_task *task, const xr_frame *frame, const xr_command *draw);

/* For a list: `draw 3 "wall"`, `the clear of camera 0` or `the start of the frame`. */
const char *xr_command_label(xr_task *task, const xr_frame *frame, const xr_command *command);

/* For a sentence: `"wall" (draw 3)`, `"figure" pass 1 (draw 5)` or `the sky (draw 4)`. A clear has its label.
 */
const char *xr_command_name(xr_task *task, const xr_frame *frame, const xr_command *command);

/* `camera 0`, or `camera "main"` if it was given a name. */
const char *xr_camera_label(xr_task *task, const xr_camera *camera);

/* `pass 0` or `pass 0 "HIDDEN"`. */
const char *xr_pass_label(xr_task *task, const xrast_scene_draw *draw);

/* `wall.shader:12`, or `--set`. */
const char *xr_place_label(xr_task *task, xr_place place);

/* `draw 3 "wall", pass 0, camera 0`, or `camera 1 clears depth and stencil`. */
const char *xr_command_heading(xr_task *task, const xr_frame *frame, const xr_command *command);

/* A clear, or a draw with where each piece of its state was set. */
xrast_history_step *xr_command_explain(xr_task *task, const xr_frame *frame, const xr_command *command);

/* Whether the setting deserves a line for people: what is both rare and a default does not. */
bool xr_setting_matters(const xrast_history_step *step, const xrast_setting *setting);

/* outcomes.c: which draws reach some of the picture's pixels, and what becomes of them there. */

enum { XR_OUTCOME_COUNT = XRAST_OUTCOME_CULLED + 1 };

/* From the one that gets least far: culled, discarded, stencil-fail, depth-fail, written. */
extern const xrast_outcome xr_outcomes_by_progress[XR_OUTCOME_COUNT];

typedef struct xr_outcomes {
    size_t examined; /* The pixels that were looked at: all that were asked for, or an even sample of many. */
    size_t unreached; /* Those of them that no draw reaches. */
    /* For each draw by its number - 1, the pixels where each xrast_outcome is the furthest that it got. */
    size_t (*pixels)[XR_OUTCOME_COUNT];
} xr_outcomes;

/* `mask` has a byte for each pixel, which is not 0 for those to look at; NULL takes them all. The context,
 * which may be NULL, only says which back end and how many threads to use. */
xr_outcomes xr_count_outcomes(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc,
                              const xrast_context *context, const uint8_t *mask);

/* Some of a picture's pixels. */
typedef struct xr_selection {
    const uint8_t *mask;
    xrast_rect bounds;
    size_t count;
} xr_selection;

/* As many pixels as can be traced without a wait. */
enum { XR_MOST_SELECTED = 1 << 16 };

/* Those of the mask, or an even sample of about `most` of them if there are more. */
xr_selection xr_select_pixels(xr_task *task, const uint8_t *mask, int32_t width, int32_t height, size_t most);

#endif
