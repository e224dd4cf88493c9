/* A frame as data: the clears, draws and copies of a scene at one time, in order. Build it, then run it, or a
 * changed copy of its steps, as often as needed. */
#ifndef XR_UNITY_PIPELINE_FRAME_H
#define XR_UNITY_PIPELINE_FRAME_H

#include "unity/pipeline/scene.h"

typedef enum xr_step_kind { XR_STEP_CLEAR, XR_STEP_DRAW, XR_STEP_COPY } xr_step_kind;

typedef struct xr_step {
    xr_step_kind kind;
    uint32_t number;         /* Of a draw, from 1. Otherwise 0. */
    const xr_camera *camera; /* NULL for a clear that only resets a target as the frame begins. */
    const xr_render_texture
        *render_texture; /* What it clears, draws into or copies from. NULL for the picture. */
    union {
        struct {
            const xr_render_pass *render_pass; /* has its role, and any replacement */
            const xr_draw_item
                *entry; /* has its object and queue. The draws of one entry are sorted as one. */
            const xr_shading *shading;
            double distance; /* From the camera to the centre of the object's bounds. */
            uint32_t mesh;   /* in the object's geometry */
            uint32_t light;  /* in the scene's lights: 0 except in a ForwardAdd pass */
        } draw;
        struct {
            uint32_t buffers;   /* xrast_buffer bits. Depth becomes far, and stencil 0. */
            const float *color; /* four numbers */
        } clear;
        const xr_texture_copy *texture_copy; /* of a copy */
    };
} xr_step;

typedef struct xr_frame {
    double time;
    uint64_t serial; /* Counts the frames built. */
    uint64_t epoch;  /* Counts changes to the values that binders have seen. */
    XR_LIST(xr_step) steps;
    XR_LIST(uint32_t) draws;          /* The index in `steps` of each draw, by its number - 1. */
    XR_LIST(xrast_draw_stats) stats;  /* The same, for xrast_scene_render. Empty unless it was asked. */
    XR_LIST(struct xr_sort_key) keys; /* working memory */
} xr_frame;

/* Moves the scene to that time and lists its steps, in place of the frame built before. The task's arena may
 * be any: the frame lives in the scene's. */
const xr_frame *xr_frame_build(xr_task *task, xrast_scene *scene, double time);

/* How many steps lead up to the end of that draw; see xrast_render_desc.last_draw. */
size_t xr_frame_steps_until(xr_task *task, const xr_frame *frame, size_t last_draw);

typedef struct xr_frame_run {
    xrast_context *context;
    xrast_target *picture; /* of the scene's size */
    const xr_step *steps;  /* Steps of the frame built last: any of them, in any order. */
    size_t step_count;
    xrast_draw_stats *stats; /* If not NULL, each draw adds its counts to stats[number - 1]. */

    /* Either may be NULL. `before` leaves the step out by returning false. The reference back end has
     * finished a step by the time of `after`; with another, call xrast_finish before reading a target or
     * failing. */
    bool (*before)(void *user, const xr_step *step);
    void (*after)(void *user, const xr_step *step);
    void *user;
} xr_frame_run;

/* Empties the captures, gives the context each step, and finishes it. */
void xr_frame_execute(xr_task *task, xrast_scene *scene, const xr_frame_run *run);

/* The target that a step works on, and the area of it: the viewport of a draw. */
xrast_target *xr_step_target(const xr_step *step, xrast_target *picture);
xrast_rect xr_step_area(const xr_step *step, const xrast_scene *scene);

/* For draws. The state is exactly what the rasterizer is given. */
xrast_state xr_step_state(const xr_step *step);
xrast_scene_draw xr_step_describe(const xr_step *step);

#endif
