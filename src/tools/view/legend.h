/* The strip under a view that says what its colours mean. */
#ifndef XR_TOOLS_VIEW_LEGEND_H
#define XR_TOOLS_VIEW_LEGEND_H

#include <xrast/target.h>

#include "tools/view/paint.h"

enum { XR_LEGEND_LEAST_WIDTH = 240 };

typedef struct xr_swatch {
    xr_rgb color;
    const char *label;
} xr_swatch;

typedef struct xr_legend {
    const char *title;
    XR_LIST(xr_swatch) swatches; /* Those that do not fit are counted. */
    const xr_depth_scale *ramp;  /* In place of swatches, or NULL. */
} xr_legend;

xr_legend xr_depth_legend(const xr_depth_scale *scale, bool has_cameras);

/* `present` says for each value whether some pixel has it. */
xr_legend xr_stencil_legend(xr_task *task, const bool present[256], xrast_depth_format format);

int32_t xr_legend_height(int32_t width);

/* Takes that width, and the height that goes with it. */
void xr_legend_paint(xr_task *task, const xr_legend *legend, const xr_image *image, int32_t left, int32_t top,
                     int32_t width);

#endif
