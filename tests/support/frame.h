/* A recorded list of raster commands, to play on several back ends and compare. */
#ifndef XR_TESTS_FRAME_H
#define XR_TESTS_FRAME_H

#include "support/rig.h"

enum { FRAME_TARGETS = 2 };

typedef enum step_kind { STEP_DRAW, STEP_CLEAR, STEP_COPY, STEP_FINISH } step_kind;

typedef struct uniform_setting {
    float numbers[16];
    const xrast_texture *texture;
    xrast_sampler sampler;
} uniform_setting;

typedef struct frame_step {
    step_kind kind;
    int target;
    xrast_clear_desc clear;

    /* Draws share bindings, which are given these settings, one for each uniform, just before the draw. */
    xrast_draw_desc draw;
    xrast_bindings *bindings;
    const uniform_setting *settings;
    bool counts;

    xrast_texture *copy;
    int32_t copy_x, copy_y;
} frame_step;

typedef struct frame {
    uint32_t seed;
    const xrast_target *starts[FRAME_TARGETS]; /* What each target holds at first. */
    XR_LIST(frame_step) steps;
} frame;

typedef struct frame_result {
    xrast_target *targets[FRAME_TARGETS];
    xrast_draw_stats *stats; /* One for each step. */
} frame_result;

/* Plays the first `step_count` steps on new targets. */
frame_result play_frame(xr_task *task, const frame *played, size_t step_count, xrast_context *context);

/* Describes the first difference in any buffer or count; NULL if there is none. */
const char *frame_difference(xr_task *task, const frame *played, const frame_result *actual,
                             const frame_result *expected);

/* Every wide back end, at 1, 2, 3 and 16 threads, must give the reference's result. A failure names the first
 * step that goes wrong, and prints its program if XRAST_SEEDS is set. */
void assert_backends_agree(xr_task *task, const frame *played);

/* The same for the fastest back end alone, for frames that test what all of them share. */
void assert_fastest_agrees(xr_task *task, const frame *played, uint32_t threads);

/* Every wide back end must tell an observer the reference's events for each pixel, and draw the same. */
void assert_observers_agree(xr_task *task, const frame *played);

#endif
