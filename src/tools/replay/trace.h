/* The history of each pixel: every clear and fragment that reached it, in order. The frame is drawn in bands
 * of rows on all threads, a few bands at a time, so memory does not grow with the frame. */
#ifndef XR_TOOLS_REPLAY_TRACE_H
#define XR_TOOLS_REPLAY_TRACE_H

#include "tools/replay/replay.h"

/* All that the rasterizer said of a fragment. Its `triangle` points to the one here. */
typedef struct xr_event_details {
    xrast_fragment_event fragment;
    xrast_triangle_event triangle;
} xr_event_details;

/* A clear or a fragment, at one sample. Depths are as xr_depth_from_near gives them. */
typedef struct xr_event {
    const xr_action *by;
    const struct xr_event *depth_writer, *stencil_writer; /* Whose values it met; NULL for a clear's. */
    union {
        const xr_event_details *details; /* Of a fragment, if they were asked for. */
        const xrast_pixel *cleared_to;
    };
    double depth, stored_depth;
    float slack; /* How far rounding can have moved its depth. */
    uint8_t color_before[3], color[3];
    uint8_t color_under[3]; /* Before the first fragment of its draw. */
    uint8_t source[4];      /* What its shader gave, if it wrote colour. */
    uint8_t stored_stencil, stencil;
    uint8_t outcome; /* xrast_outcome */
    uint8_t writes;  /* xrast_buffer bits, whether or not the values changed */
    bool is_clear, front_facing, stencil_passes, depth_passes;
    bool replaces; /* Nothing of the earlier colour is left. */
    bool changes;  /* Some buffer has another value after it. */
} xr_event;

/* The events of one sample. */
typedef struct xr_history {
    int32_t x, y;
    const xr_event *events, *end;
    /* The last event that replaced the colour: earlier ones do not show. An effect does not count, since it
     * works on the picture so far. */
    const xr_event *base;
} xr_history;

typedef struct xr_traced_pixel {
    int32_t x, y;
    size_t index; /* among the target's pixels, in row order */
    xr_history samples[XRAST_MAX_SAMPLES];
    uint32_t count;
    const xr_history *shown; /* The sample whose depth and stencil stand for the pixel's. */
} xr_traced_pixel;

typedef struct xr_trace_desc {
    const xr_render_texture *target; /* NULL for the picture */
    xrast_rect area;                 /* All zeros for the whole target. */
    const uint8_t *mask;             /* If not NULL, a byte for each pixel of the target: 0 leaves it out. */
    const xr_command *until;         /* If not NULL, the first command to leave out. */
    bool culled;                     /* Also gives an event where a culled face covers the sample. */
    bool details;
    bool drawn_only;        /* Leaves out the pixels that have no fragment. */
    size_t usual_fragments; /* A guess at how many a pixel has, or 0. A good one saves time. */

    /* For each band, on some thread: `begin` makes its state in the band's own task, and `visit` gets that
     * with each pixel in row order. Then `end` gets it on the caller's thread, band after band in row order.
     * Without `begin` the state is `user`. `end` may be NULL. */
    void *user;
    void *(*begin)(void *user, xr_task *task);
    void (*visit)(void *state, const xr_traced_pixel *pixel);
    void (*end)(void *user, void *state);
    bool
        is_serial; /* `visit` too is on the caller's thread, and may use its tasks. There is then no `end`. */
} xr_trace_desc;

/* Afterwards the replay's targets hold nothing of use. */
void xr_trace(xr_replay *replay, const xr_trace_desc *desc);

/* What the depth buffer holds at each pixel of a target: the index of the action that wrote it, and the
 * distance. Both are 0 where the trace did not go, and the first action is always a clear. */
typedef struct xr_depth_map {
    const xr_action *actions;
    uint32_t *writers;
    float *distances;
} xr_depth_map;

/* The desc needs no callbacks. The map lives in the task's arena. */
xr_depth_map xr_trace_depths(xr_task *task, xr_replay *replay, xr_trace_desc desc);

/* The last event before `end`, a clear included, that wrote the buffer; or NULL. */
const xr_event *xr_last_writer(const xr_history *history, const xr_event *end, xrast_buffer buffer);

/* The distance that the depth buffer stood for before `end`. Infinite if a clear left it. */
double xr_distance_before(const xr_history *history, const xr_event *end);

/* A fragment that reached the tests. */
static inline bool xr_is_tested(const xr_event *event)
{
    return !event->is_clear && event->outcome <= XRAST_OUTCOME_DEPTH_FAIL;
}

static inline bool xr_is_written(const xr_event *event)
{
    return !event->is_clear && event->outcome == XRAST_OUTCOME_WRITTEN;
}

/* By more than rounding can explain. */
static inline bool xr_is_behind(const xr_event *farther, const xr_event *nearer)
{
    return farther->depth - nearer->depth > (double)farther->slack + nearer->slack;
}

static inline const xrast_stencil_face *xr_face_of(const xr_event *event)
{
    const xrast_stencil_state *stencil = &event->by->state.stencil;
    return event->front_facing ? &stencil->front : &stencil->back;
}

#endif
