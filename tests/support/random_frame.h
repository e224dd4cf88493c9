/* Random lists of clears, draws and copies. */
#ifndef XR_TESTS_RANDOM_FRAME_H
#define XR_TESTS_RANDOM_FRAME_H

#include "support/frame.h"

/* Two targets, every state, and awkward triangles, with short programs. */
frame roll_scene_frame(xr_task *task, uint32_t seed);

/* A few long programs, each in a viewport of its own and with nothing to hide its results. */
frame roll_program_frame(xr_task *task, uint32_t seed);

#endif
