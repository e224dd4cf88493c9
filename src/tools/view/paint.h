/* Boxes and lettering on an image. What falls outside it is dropped. */
#ifndef XR_TOOLS_VIEW_PAINT_H
#define XR_TOOLS_VIEW_PAINT_H

#include "assets/image/image.h"
#include "tools/view/palette.h"

enum { XR_PAPER = 0x14171F, XR_INK = 0xE8EAF0, XR_FAINT_INK = 0x9AA3B5 };

/* At a scale of 1, with the space around a letter. A capital is 7 high. */
enum { XR_LETTER_WIDTH = 6, XR_LINE_HEIGHT = 12, XR_CAPITAL_HEIGHT = 7 };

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
int32_t xr_paint_text_width(const xr_pen *pen, const char *text);

#endif
