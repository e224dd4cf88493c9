/* The colours that stand for depths, stencil values and objects, in the views and in the report alike. */
#ifndef XR_TOOLS_VIEW_PALETTE_H
#define XR_TOOLS_VIEW_PALETTE_H

#include "base/task.h"

typedef uint32_t xr_rgb; /* 0xRRGGBB */

/* For a cleared depth, a stencil of 0, and no fragment or object. */
enum { XR_NOTHING = 0x000000 };

/* The first 256 all differ, and neighbours differ clearly. */
xr_rgb xr_category_color(size_t index);

static inline xr_rgb xr_stencil_color(uint8_t value)
{
    return value ? xr_category_color(value - 1U) : XR_NOTHING;
}

/* From the colour itself at 0 to XR_NOTHING at 1. */
xr_rgb xr_dimmed(xr_rgb color, double amount);

/* From bright at 0 to dark at 1. */
xr_rgb xr_ramp_color(double position);

enum { XR_MOST_KNOTS = 5 };

/* Rising distances, which stand at even steps along the ramp. They are quartiles, so that the colours go
 * where the pixels are and a distant floor does not take them all. */
typedef struct xr_depth_scale {
    double knots[XR_MOST_KNOTS];
    size_t count; /* 0 if nothing has depth */
} xr_depth_scale;

/* Infinite distances do not count. */
xr_depth_scale xr_depth_scale_fit(xr_task *task, const float *distances, size_t count);
xr_rgb xr_depth_color(const xr_depth_scale *scale, double distance);

#endif
