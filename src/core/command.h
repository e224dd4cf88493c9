/* Clears, draws and copies after checking, as a back end gets them. */
#ifndef XR_CORE_COMMAND_H
#define XR_CORE_COMMAND_H

#include <xrast/raster.h>

#include "core/mesh.h"
#include "core/target.h"

/* Pixels from (left, top) up to but not including (right, bottom). */
typedef struct xr_pixel_box {
    int32_t left, top, right, bottom;
} xr_pixel_box;

static inline xr_pixel_box xr_box_overlap(xr_pixel_box a, xr_pixel_box b)
{
    return (xr_pixel_box){xr_max_int(a.left, b.left), xr_max_int(a.top, b.top), xr_min_int(a.right, b.right),
                          xr_min_int(a.bottom, b.bottom)};
}

static inline bool xr_box_is_empty(xr_pixel_box box)
{
    return box.left >= box.right || box.top >= box.bottom;
}

static inline bool xr_box_holds(xr_pixel_box box, int32_t x, int32_t y)
{
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

/* The part of the rectangle that is on the target. */
xr_pixel_box xr_box_on(const xrast_target *target, xrast_rect rect);

/* From clip space to pixels and depth: x' = (x / w) * scale_x + origin_x, and likewise for y and z. */
typedef struct xr_window {
    float scale_x, scale_y, scale_z, origin_x, origin_y, origin_z;
    float least_z, most_z; /* Depth is clamped to these. */
    float guard;           /* Primitives are clipped where |x| or |y| passes guard * w. */
    xr_pixel_box scissor;  /* What the viewport, the scissor and the target share. */
} xr_window;

typedef struct xr_draw {
    xr_mesh_data *geometry;
    size_t first_primitive, primitive_count;
    const xr_chunk *chunks; /* Those that hold some of these primitives; none if nothing can be covered. */
    size_t chunk_count;
    uint32_t instances;
    const xrast_program *program;
    xr_uniform_values uniforms;
    xrast_target_desc format; /* The target's, with the colour format as this draw treats it. */
    /* `mirrored` allows for `front_face`, and the state leaves alone any buffer that the target lacks. The
     * blend constant is as blending takes it: bytes from 0 to 255, or halves. */
    xrast_state state;
    xr_window window;
    xrast_draw_stats *stats;
} xr_draw;

typedef struct xr_clear {
    xr_pixel_box area;
    uint32_t buffers; /* Only those that the target has. */
    xrast_pixel value;
} xr_clear;

/* These fill in the description's defaults, and fail with a diagnostic if it is not valid. */
bool xr_prepare_draw(const xrast_target *target, xrast_draw_desc *desc, xr_draw *draw,
                     xrast_diagnostics *diagnostics);
bool xr_prepare_clear(const xrast_target *target, xrast_clear_desc *desc, xr_clear *clear,
                      xrast_diagnostics *diagnostics);
bool xr_check_copy(const xrast_target *target, int32_t x, int32_t y, const xrast_texture *texture,
                   xrast_diagnostics *diagnostics);

/* copy.c: xrast_copy, once the target is up to date. Without a queue, the caller's thread does it alone. */
struct xr_queue;
void xr_copy_to_texture(struct xr_queue *queue, const xrast_target *target, int32_t x, int32_t y,
                        xrast_texture *texture);

/* One, Zero and Add: no blending. */
static inline bool xr_replaces(const xrast_blend_equation *equation)
{
    return equation->source == XRAST_FACTOR_ONE && equation->destination == XRAST_FACTOR_ZERO &&
           equation->op == XRAST_BLEND_ADD;
}

/* Counts the draw's primitives. Its fragments are counted as it runs. */
static inline void xr_add_to_stats(const xr_draw *draw)
{
    if (draw->stats) {
        draw->stats->triangles += (uint64_t)draw->primitive_count * draw->instances;
    }
}

/* Whether the draw is of lines or points, a wireframe's included. */
static inline bool xr_draws_lines(const xr_draw *draw)
{
    return draw->geometry->corner_count < 3 || draw->state.fill == XRAST_FILL_WIREFRAME;
}

/* The vertex inputs that are the same throughout one instance. */
void xr_constant_inputs(const xr_draw *draw, uint32_t instance,
                        xr_constant_input inputs[XR_VERTEX_INPUT_COUNT]);

#endif
