/* Draws a frame on the reference back end and tells a listener what happens, each event with its step.
 *
 *     xr_replay *replay = xr_replay_create(task, scene, time);
 *     xr_replay_run(replay, &(xr_listener){.area = area, .user = &notes, .fragment = note_fragment});
 */
#ifndef XR_TOOLS_REPLAY_REPLAY_H
#define XR_TOOLS_REPLAY_REPLAY_H

#include <xrast/observer.h>

#include "unity/pipeline/frame.h"

typedef struct xr_replay {
    xr_task *task;
    xrast_scene *scene;
    const xr_frame *frame;
    xrast_target *picture; /* Right within the area of the last run; unspecified outside it. */

    /* What a run draws: at first the whole frame. Shorten it, or point it at a changed copy. */
    const xr_step *steps;
    size_t step_count;

    /* The step in progress and, for a draw, its state. */
    const xr_step *step;
    xrast_state state;

    struct xr_replay_work *work;
} xr_replay;

/* Any callback may be NULL. They may allocate from the replay's task, and fail it. */
typedef struct xr_listener {
    /* The pixels of the picture that matter; all zeros for all. The others are drawn only where a later copy
     * needs them, so a small area is quick. */
    xrast_rect area;
    bool render_textures; /* Also hear the whole of what is drawn into textures: the steps that have a render
                             texture. */
    void *user;

    /* For every step. `before` leaves it out by returning false. */
    bool (*before)(void *user, const xr_replay *replay);
    void (*after)(void *user, const xr_replay *replay);

    void (*clear)(void *user, const xr_replay *replay, xrast_rect area, const xrast_pixel *value);
    void (*triangle)(void *user, const xr_replay *replay, const xrast_triangle_event *triangle);
    void (*fragment)(void *user, const xr_replay *replay, const xrast_fragment_event *fragment);
} xr_listener;

/* Builds the scene's frame for that time, which lasts until the scene builds or renders another. */
xr_replay *xr_replay_create(xr_task *task, xrast_scene *scene, double time);

/* Keeps the frame's steps up to that draw, as xrast_render_desc.last_draw does. */
void xr_replay_stop_after(xr_replay *replay, size_t last_draw);

/* May be called again and again. */
void xr_replay_run(xr_replay *replay, const xr_listener *listener);

/* The clears or draws that last wrote each buffer, whether or not that changed its value. */
typedef struct xr_writers {
    const xr_step *color, *depth, *stencil;
} xr_writers;

/* For a pixel of the picture within the listener's area, during a run or after it. In a callback, the event
 * itself is not yet counted. */
xr_writers xr_replay_writers(const xr_replay *replay, int32_t x, int32_t y);

/* The buffers that a fragment wrote, as xrast_buffer bits. */
uint32_t xr_fragment_writes(const xrast_state *state, const xrast_fragment_event *fragment);

/* False for Blend Off. */
bool xr_state_blends(const xrast_state *state);

/* The distance along the camera's axis that a value in the depth buffer stands for. */
double xr_eye_distance(const xr_camera *camera, uint32_t depth);

/* The same for the camera of the step that wrote it. Infinite for a clear, or for NULL. */
double xr_written_distance(const xr_step *writer, uint32_t depth);

#endif
