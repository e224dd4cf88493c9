/* Clears and draws after checking, as a back end gets them. */
#ifndef XR_CORE_COMMAND_H
#define XR_CORE_COMMAND_H

#include <xrast/raster.h>

#include "core/color.h"
#include "core/program/stage.h"

/* Pixels from (left, top) up to but not including (right, bottom). */
typedef struct xr_pixel_box {
    int32_t left, top, right, bottom;
} xr_pixel_box;

static inline xr_pixel_box xr_box_overlap(xr_pixel_box a, xr_pixel_box b)
{
    return (xr_pixel_box){xr_max_int(a.left, b.left), xr_max_int(a.top, b.top), xr_min_int(a.right, b.right),
                          xr_min_int(a.bottom, b.bottom)};
}

static inline bool xr_box_is_empty(xr_pixel_box bounds)
{
    return bounds.left >= bounds.right || bounds.top >= bounds.bottom;
}

static inline bool xr_box_holds(xr_pixel_box bounds, int32_t x, int32_t y)
{
    return x >= bounds.left && x < bounds.right && y >= bounds.top && y < bounds.bottom;
}

/* From clip space to pixels: x' = (x / w) * scale_x + centre_x. */
typedef struct xr_window {
    float scale_x, scale_y, centre_x, centre_y;
    float guard;          /* Triangles are cut where |x| or |y| passes guard * w. */
    xr_pixel_box scissor; /* The viewport, cut to the target. */
} xr_window;

typedef struct xr_draw {
    const xrast_mesh *mesh;
    const xrast_program *program;
    xr_uniform_values uniforms;
    xrast_state state;
    xr_window window;
    xrast_draw_stats *stats;
} xr_draw;

typedef struct xr_clear {
    xr_pixel_box area;
    uint32_t buffers;
    xrast_pixel value;
} xr_clear;

/* These fail with a diagnostic if the description is not valid. */
bool xr_prepare_draw(const xrast_target *target, const xrast_draw_desc *desc, xr_draw *draw,
                     xrast_diagnostics *diagnostics);
bool xr_prepare_clear(const xrast_target *target, const xrast_clear_desc *desc, xr_clear *clear,
                      xrast_diagnostics *diagnostics);

/* The part of the rectangle that is on the target. */
xr_pixel_box xr_box_on(const xrast_target *target, xrast_rect rect);

/* The name of a field that is out of range, or NULL. */
const char *xr_state_fault(const xrast_state *state);

#endif
