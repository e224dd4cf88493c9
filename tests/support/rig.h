/* The raster API for tests. What these make belongs to the task, and a call that fails ends the task. */
#ifndef XR_TESTS_RIG_H
#define XR_TESTS_RIG_H

#include <xrast/raster.h>

#include "core/program/builder.h"
#include "support/in_task.h"

/* The reference is the first, and the fastest is the last. */
int backend_count(void);

/* Runs the test once for each back end of this CPU. Check's _i is the number for xrast_backend_name. */
void add_backend_test(TCase *tests, const TTest *test);

void require(xr_task *task, bool succeeded);

/* The call, which was given the task's diagnostics, must have failed with this id and this in its message. */
void assert_refused(xr_task *task, bool succeeded, const char *id, const char *part);

xrast_context *rig_context(xr_task *task, int backend, uint32_t threads);
xrast_target *rig_target(xr_task *task, int32_t width, int32_t height);
xrast_texture *rig_texture(xr_task *task, const xrast_texture_desc *desc);
xrast_mesh *rig_mesh(xr_task *task, const xrast_mesh_desc *desc);

/* From x, y, z, w of each corner in turn. */
xrast_mesh *rig_triangles(xr_task *task, const float *positions, size_t triangle_count);

/* One front-facing triangle over the whole viewport, at this clip z. */
xrast_mesh *rig_cover(xr_task *task, float z);

xrast_bindings *rig_bindings(xr_task *task, xrast_program *program);
xrast_bindings *rig_hlsl(xr_task *task, const char *source);

/* Takes positions as they are, and gives the uniform "color". */
xrast_bindings *rig_flat_color(xr_task *task, const float color[4]);

/* A builder in the fragment stage, whose vertex stage takes positions as they are. */
xr_builder *rig_fragment_builder(xr_task *task);

/* Makes the colour show a value's 32 bits, which pixel_word reads back. */
void output_word(xr_builder *builder, xr_value word);
uint32_t pixel_word(const xrast_target *target, int32_t x, int32_t y);

/* Draws and finishes. */
void rig_draw(xr_task *task, xrast_context *context, xrast_target *target, const xrast_draw_desc *draw);

bool same_pixel(xrast_pixel a, xrast_pixel b);
const char *pixel_text(xr_task *task, xrast_pixel pixel);

/* Describes the first pixel at which two targets of one size differ; NULL if there is none. */
const char *first_difference(xr_task *task, const xrast_target *actual, const xrast_target *expected);

#endif
