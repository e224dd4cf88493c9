/* A context, a target and a draw to adjust, for tests of the raster API. All of it belongs to the task. */
#ifndef XR_TESTS_CANVAS_H
#define XR_TESTS_CANVAS_H

#include "support/rig.h"

/* Like ck_assert_msg, which writes to a file even when it passes and so is too slow for each pixel. */
#define expect(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))

/* For shaders that take positions as they are. */
#define PLAIN_VERTEX "float4 vert(float4 p : POSITION) : SV_Position { return p; }\n"

typedef struct canvas {
    xr_task *task;
    const char *backend;
    xrast_context *context;
    xrast_target *target;
    int32_t width, height;
    xrast_bindings *bindings;
    xrast_draw_desc draw; /* At first the default state, and white over the whole viewport at depth 0.5. */
} canvas;

canvas canvas_create(xr_task *task, int backend, int32_t width, int32_t height);
canvas canvas_in(xr_task *task, int backend, xrast_target_desc format);

void use_bindings(canvas *on, xrast_bindings *bindings);
void use_hlsl(canvas *on, const char *source);

/* The program must have the uniform. */
void set_numbers(const canvas *on, const char *name, const float *values, size_t count);
void set_color(const canvas *on, float red, float green, float blue, float alpha);
void set_texture(const canvas *on, const char *name, const xrast_texture *texture, xrast_sampler sampler);

/* From x and y of each corner in turn, in pixels from the top left of the target. */
void use_pixel_triangles(canvas *on, const float *corners, size_t triangle_count);

/* Each stencil value then counts the fragments at its pixel, whatever their depth or facing. */
void count_in_stencil(canvas *on);

void queue_draw(const canvas *on);
void queue_clear(const canvas *on, const xrast_clear_desc *clear);
void finish(const canvas *on);
void draw_now(const canvas *on);
void clear_now(const canvas *on);

/* A character for each pixel in row order: '.' for a stencil value of 0, or else its digit. */
void assert_stencil_picture(const canvas *on, const char *picture);

void assert_color(const canvas *on, int32_t x, int32_t y, int red, int green, int blue, int alpha);

#endif
