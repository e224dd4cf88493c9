/* What the views share: painting on an image, and legends. */
#ifndef XR_TOOLS_VIEW_VIEW_H
#define XR_TOOLS_VIEW_VIEW_H

#include "assets/image/image.h"
#include "tools/replay/trace.h"
#include "tools/view/palette.h"

/* paint.c: boxes and lettering. What falls outside the image is dropped. */

enum { XR_PAPER = 0x14171F, XR_INK = 0xE8EAF0, XR_FAINT_INK = 0x9AA3B5 };

/* At a scale of 1, with the space around a letter. */
enum { XR_LETTER_WIDTH = 6, XR_LINE_HEIGHT = 12 };

typedef struct xr_pen {
    const xr_image *image;
    int32_t scale;
    xr_rgb color;
} xr_pen;

/* Filled with XR_PAPER. */
xr_image xr_paint_new(xr_task *task, int32_t width, int32_t height);

void xr_paint_pixel(const xr_image *image, int32_t x, int32_t y, xr_rgb color);
void xr_paint_box(const xr_image *image, xrast_rect box, xr_rgb color);

/* From its top left. Text that would pass `right` ends in dots, and what is not ASCII becomes "?". */
void xr_paint_text(const xr_pen *pen, int32_t x, int32_t y, int32_t right, const char *text);

/* The strip under a view that says what its colours mean. */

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

/* sheet.c: the three buffers after each draw. The image is `task`'s; the rest comes from the replay's. */
xr_image xr_sheet_draw(xr_task *task, xr_replay *replay, bool legend);

#endif
