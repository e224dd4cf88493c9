/* What an image effect's vertex program expects, found by looking at the program itself. */
#ifndef XR_UNITY_PIPELINE_EFFECTS_H
#define XR_UNITY_PIPELINE_EFFECTS_H

#include <xrast/raster.h>

#include "base/task.h"

/* One triangle that covers clip space, or else the square from (0, 0) to (1, 1), which are its UVs. */
xrast_mesh_desc xr_screen_mesh(bool in_clip_space);

/* Whether it spreads that square over the screen with no matrix. */
bool xr_spreads_unit_square(xr_task *task, const xrast_program *program);

/* Whether the two work out the same positions and varyings in the same way. */
bool xr_same_vertex_stage(const xrast_program *a, const xrast_program *b);

/* Runs a body whose failure is an answer, and not an error. Running out of memory still fails the task. */
bool xr_attempt(xr_task *task, void (*body)(xr_task *task, void *data), void *data);

#endif
