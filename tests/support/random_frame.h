/* Random lists of clears, draws and copies. */
#ifndef XR_TESTS_RANDOM_FRAME_H
#define XR_TESTS_RANDOM_FRAME_H

#include "support/frame.h"

/* Two targets, every state, and awkward triangles, with short programs. */
frame roll_scene_frame(xr_task *task, uint32_t seed);

/* The same on targets of any format and sample count, with lines, points, wireframes, scissors, depth ranges,
 * index ranges, instances, blend constants and all that reads or changes coverage. */
frame roll_format_frame(xr_task *task, uint32_t seed);

/* A few long programs, each in a viewport of its own and with nothing to hide its results. */
frame roll_program_frame(xr_task *task, uint32_t seed);

/* A frame for a test that brings its own meshes: a target of random pixels, and no steps yet. */
frame roll_empty_frame(xr_task *task, uint32_t seed, int32_t width, int32_t height);

/* Adds two draws of the mesh. The first has a random state and a plain or random program. In the second each
 * fragment leaves a mark that depends on its varyings, its depth and its turn. */
void add_random_draws(xr_task *task, frame *to, const xrast_mesh *mesh, xrast_rect viewport);

#endif
