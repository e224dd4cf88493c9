/* Lays out a legend: a title, and under it swatches in two rows or a ramp with its ticks. */
#include "tools/view/legend.h"

#include "base/text.h"
#include "tools/replay/words.h"

/* In units of the pen's scale. */
enum {
    MARGIN = 5,
    ROWS = 2,
    SWATCH = 9,
    LABEL_START = SWATCH + 3,
    GAP = 9,
    LONGEST_LABEL = 24 * XR_LETTER_WIDTH
};

typedef struct layout {
    xr_task *task;
    xr_pen pen;
    int32_t left, right; /* inside the margins */
    int32_t x, y, rows_left;
} layout;

xr_legend xr_depth_legend(const xr_depth_scale *scale, bool has_cameras)
{
    return (xr_legend){has_cameras ? "Depth, as distance from the eye" : "Depth, from 0 (near) to 1 (far)",
                       .ramp = scale};
}

xr_legend xr_stencil_legend(xr_task *task, const bool present[256], xrast_depth_format format)
{
    xr_legend legend = {.title = format == XRAST_DEPTH_16 ? "There is no stencil buffer" : "Stencil value"};
    for (unsigned value = 0; value <= UINT8_MAX; value++) {
        if (present[value]) {
            XR_PUSH(task, legend.swatches,
                    (xr_swatch){xr_stencil_color((uint8_t)value), xr_format(task, "%u", value)});
        }
    }
    return legend;
}

static int32_t scale_for(int32_t width)
{
    return 1 + (width + 160) / 800;
}

int32_t xr_legend_height(int32_t width)
{
    return (2 * MARGIN + (1 + ROWS) * XR_LINE_HEIGHT - 2) * scale_for(width);
}

static int32_t swatch_width(const layout *at, const char *label)
{
    const int32_t text = xr_paint_text_width(&at->pen, label);
    const int32_t longest = LONGEST_LABEL * at->pen.scale;
    return LABEL_START * at->pen.scale + (text < longest ? text : longest);
}

static void put_swatch(layout *at, xr_swatch swatch)
{
    const int32_t scale = at->pen.scale;
    const int32_t right = at->x + swatch_width(at, swatch.label);
    const xrast_rect frame = {at->x, at->y - scale, SWATCH * scale, SWATCH * scale};
    xr_paint_box(at->pen.image, frame, XR_FAINT_INK);
    xr_paint_box(at->pen.image, (xrast_rect){frame.x + 1, frame.y + 1, frame.width - 2, frame.height - 2},
                 swatch.color);
    xr_paint_text(&at->pen, at->x + LABEL_START * scale, at->y, right, swatch.label);
    at->x = right + GAP * scale;
}

static void put_swatches(layout *at, const xr_legend *legend)
{
    const size_t count = legend->swatches.count;
    for (size_t i = 0; i < count; i++) {
        const int32_t width = swatch_width(at, legend->swatches.items[i].label);
        if (at->rows_left > 1 && at->x + width > at->right) {
            at->rows_left--;
            at->x = at->left;
            at->y += XR_LINE_HEIGHT * at->pen.scale;
        }
        const char *rest = xr_format(at->task, "+%zu more", count - i);
        const int32_t reserve = i + 1 < count ? GAP * at->pen.scale + xr_paint_text_width(&at->pen, rest) : 0;
        if (at->rows_left == 1 && at->x + width + reserve > at->right) {
            xr_paint_text(&at->pen, at->x, at->y, at->right, rest);
            return;
        }
        put_swatch(at, legend->swatches.items[i]);
    }
}

/* The first label starts at its tick, the last ends there, and the others are centred. */
static void put_tick(const layout *at, int32_t x, int32_t halves, double distance)
{
    const int32_t scale = at->pen.scale;
    const char *label = xr_number_text(at->task, distance, 4);
    xr_paint_box(at->pen.image,
                 (xrast_rect){x - (halves == 2 ? scale : 0), at->y + (SWATCH - 1) * scale, scale, 2 * scale},
                 XR_INK);
    xr_paint_text(&at->pen, x - xr_paint_text_width(&at->pen, label) * halves / 2,
                  at->y + XR_LINE_HEIGHT * scale, at->right, label);
}

static void put_ramp(layout *at, const xr_depth_scale *ramp)
{
    const int32_t scale = at->pen.scale;
    const xr_swatch far = {XR_NOTHING, "far"};
    const int32_t width = ramp->count ? at->right - at->left - swatch_width(at, far.label) - GAP * scale : 0;
    const int32_t last = (int32_t)ramp->count - 1;
    for (int32_t x = 0; x < width; x++) {
        xr_paint_box(at->pen.image, (xrast_rect){at->left + x, at->y - scale, 1, SWATCH * scale},
                     xr_ramp_color(last ? (double)x / (width - 1) : 0));
    }
    for (int32_t knot = 0; knot <= last; knot++) {
        put_tick(at, at->left + (knot ? width * knot / last : 0),
                 knot == 0      ? 0
                 : knot == last ? 2
                                : 1,
                 ramp->knots[knot]);
    }
    at->x += width ? width + GAP * scale : 0;
    put_swatch(at, far);
}

void xr_legend_paint(xr_task *task, const xr_legend *legend, const xr_image *image, int32_t left, int32_t top,
                     int32_t width)
{
    const int32_t scale = scale_for(width);
    const int32_t margin = MARGIN * scale;
    layout at = {task,          {image, scale, XR_INK},
                 left + margin, left + width - margin,
                 left + margin, top + margin + XR_LINE_HEIGHT * scale,
                 ROWS};
    xr_paint_text(&(xr_pen){image, scale, XR_FAINT_INK}, at.left, top + margin, at.right, legend->title);
    if (legend->ramp) {
        put_ramp(&at, legend->ramp);
    } else {
        put_swatches(&at, legend);
    }
}
