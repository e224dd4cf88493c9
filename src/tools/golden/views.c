/* Paints the golden and the actual buffer on one scale, and says what the colours mean. */
#include "tools/golden/views.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { RAMP_STEPS = 256, RAMP_SWATCHES = 5 };

typedef struct painter {
    xr_task *task, *keeper;
    const xr_plane_change *change;
    xr_comparison_view *view;
    double nearest, farthest; /* Of the depths in both pictures, as shaders see them. */
    xr_rgb palette[RAMP_STEPS];
} painter;

typedef xr_rgb (*brush)(const painter *paint, const xr_image *picture, size_t pixel);

static xr_image paint_picture(const painter *paint, const xr_image *from, brush color_of)
{
    xr_image picture = {from->width, xr_plane_height(from, paint->change->plane), .has_alpha = false};
    picture.pixels = from->pixels ? xr_alloc_large(paint->task, 4 * xr_picture_area(&picture)) : NULL;
    for (size_t i = 0; from->pixels && i < xr_picture_area(&picture); i++) {
        const xr_rgb color = color_of(paint, from, i);
        memcpy(picture.pixels + 4 * i,
               (uint8_t[]){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255}, 4);
    }
    return picture;
}

static void paint_both(const painter *paint, brush color_of)
{
    paint->view->has_own_pictures = true;
    paint->view->golden = paint_picture(paint, &paint->change->golden, color_of);
    paint->view->actual = paint_picture(paint, &paint->change->actual, color_of);
}

static void add_swatch(const painter *paint, xr_rgb color, const char *label)
{
    XR_PUSH(paint->keeper, paint->view->legend, (xr_swatch){color, xr_string_copy(paint->keeper, label)});
}

/* Colour. */

static bool is_opaque(const xr_image *picture)
{
    uint8_t all = UINT8_MAX;
    for (size_t i = 0; picture->pixels && i < xr_picture_area(picture); i++) {
        all &= picture->pixels[4 * i + 3];
    }
    return all == UINT8_MAX;
}

static bool alpha_differs(const xr_plane_change *change)
{
    for (size_t i = 0; change->diff.pixels && i < xr_picture_area(&change->actual); i++) {
        if (change->golden.pixels[4 * i + 3] != change->actual.pixels[4 * i + 3]) {
            return true;
        }
    }
    return false;
}

static xr_rgb alpha_color(const painter *paint, const xr_image *picture, size_t pixel)
{
    (void)paint;
    return picture->pixels[4 * pixel + 3] * 0x010101U;
}

static void view_alpha(const painter *paint)
{
    paint->view->name = "alpha";
    paint_both(paint, alpha_color);
    add_swatch(paint, 0x000000, "0");
    add_swatch(paint, 0x808080, "128");
    add_swatch(paint, 0xFFFFFF, "255");
}

/* Halves may be far above 1, so they are shown as x / (1 + x). */
static xr_rgb half_color(const painter *paint, const xr_image *picture, size_t pixel)
{
    (void)paint;
    xr_rgb color = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        const double value = xrast_half_to_float(xr_plane_half(picture, pixel, channel));
        color = color << 8 | (value > 0 ? (xr_rgb)(255.5 - 255 / (1 + value)) : 0);
    }
    return color;
}

static void view_halves(const painter *paint)
{
    paint_both(paint, half_color);
    add_swatch(paint, 0x000000, "0");
    add_swatch(paint, 0x808080, "1");
    add_swatch(paint, 0xBFBFBF, "3");
    add_swatch(paint, 0xFFFFFF, "infinity");
}

/* Depth. */

/* NaN for a cleared one. */
static double depth_at(const painter *paint, const xr_image *picture, size_t pixel)
{
    const xrast_target_desc *format = &paint->change->format;
    const uint32_t stored = xr_plane_depth(picture, pixel);
    return stored == xrast_depth_far(format) ? NAN : xrast_depth_to_number(format, stored);
}

static xr_rgb depth_color(const painter *paint, const xr_image *picture, size_t pixel)
{
    const double depth = depth_at(paint, picture, pixel), span = paint->farthest - paint->nearest;
    const double position = span != 0 ? (depth - paint->nearest) / span : 0;
    return isnan(depth) ? XR_NOTHING
                        : paint->palette[(size_t)(fmin(1, fmax(0, position)) * (RAMP_STEPS - 1))];
}

static void view_depth(painter *paint)
{
    const xr_image *pictures[] = {&paint->change->golden, &paint->change->actual};
    double least = INFINITY, most = -INFINITY;
    for (size_t each = 0; each < XR_COUNT(pictures); each++) {
        for (size_t i = 0; pictures[each]->pixels && i < xr_picture_area(pictures[each]); i++) {
            const double depth = depth_at(paint, pictures[each], i);
            least = depth < least ? depth : least;
            most = depth > most ? depth : most;
        }
    }
    paint->nearest = paint->change->format.reversed_z ? most : least;
    paint->farthest = paint->change->format.reversed_z ? least : most;
    for (size_t i = 0; i < RAMP_STEPS; i++) {
        paint->palette[i] = xr_ramp_color((double)i / (RAMP_STEPS - 1));
    }
    paint_both(paint, depth_color);
    for (int i = 0, count = least < most ? RAMP_SWATCHES : least == most; i < count; i++) {
        const double position = i / (RAMP_SWATCHES - 1.0);
        xr_text label = {0};
        xr_text_add_number(paint->task, &label,
                           paint->nearest + position * (paint->farthest - paint->nearest), 7);
        xr_text_add(paint->task, &label, i == 0 ? " (nearest)" : i == count - 1 ? " (farthest)" : "");
        add_swatch(paint, xr_ramp_color(position), label.items);
    }
    add_swatch(paint, XR_NOTHING, "cleared");
}

/* Stencil. */

static xr_rgb stencil_color(const painter *paint, const xr_image *picture, size_t pixel)
{
    return paint->palette[picture->pixels[4 * pixel]];
}

static void view_stencil(painter *paint)
{
    const xr_image *pictures[] = {&paint->change->golden, &paint->change->actual};
    bool present[UINT8_MAX + 1] = {false};
    for (size_t each = 0; each < XR_COUNT(pictures); each++) {
        for (size_t i = 0; pictures[each]->pixels && i < xr_picture_area(pictures[each]); i++) {
            present[pictures[each]->pixels[4 * i]] = true;
        }
    }
    for (size_t value = 0; value <= UINT8_MAX; value++) {
        paint->palette[value] = xr_stencil_color((uint8_t)value);
        if (present[value]) {
            add_swatch(paint, paint->palette[value], xr_format(paint->task, "%zu", value));
        }
    }
    paint_both(paint, stencil_color);
}

/* Where to look. */

/* The pixels that differ are the red ones of the diff. */
static void locate_change(xr_task *task, const xr_image *diff, xr_comparison_view *view)
{
    uint32_t *columns = XR_NEW_ARRAY(task, uint32_t, (size_t)diff->width);
    int32_t top = -1, bottom = 0, left = -1, right = 0;
    size_t total = 0;
    for (int32_t y = 0; y < diff->height; y++) {
        const uint8_t *pixel = diff->pixels + 4 * (size_t)y * (size_t)diff->width;
        for (int32_t x = 0; x < diff->width; x++, pixel += 4) {
            if (pixel[0] == UINT8_MAX && pixel[1] == 0) {
                columns[x]++;
                total++;
                top = top < 0 ? y : top;
                bottom = y + 1;
            }
        }
    }
    for (size_t x = 0, passed = 0; x < (size_t)diff->width; passed += columns[x++]) {
        if (columns[x] > 0) {
            left = left < 0 ? (int32_t)x : left;
            right = (int32_t)x + 1;
            view->middle = 2 * passed < total ? (int32_t)x : view->middle;
        }
    }
    view->changed = total > 0 ? (xrast_rect){left, top, right - left, bottom - top} : (xrast_rect){0};
}

size_t xr_view_change(xr_task *task, xr_task *keeper, const xr_plane_change *change,
                      xr_comparison_view views[XR_MOST_VIEWS_OF_A_PLANE])
{
    painter paint = {task, keeper, change, .view = views};
    views[0] = (xr_comparison_view){xr_plane_names[change->plane], change->plane, .golden = change->golden,
                                    .actual = change->actual};
    if (change->diff.pixels) {
        locate_change(task, &change->diff, views);
    }
    views[1] = views[0];
    if (change->plane == XR_PLANE_COLOR) {
        /* A browser would show alpha 0 as a hole, and hide the colour that changed. */
        views[0].has_own_pictures = !is_opaque(&change->golden) || !is_opaque(&change->actual);
        views[0].golden.has_alpha = views[0].actual.has_alpha = false;
        paint.view = &views[1];
    }
    switch (change->plane) {
    case XR_PLANE_HALF: view_halves(&paint); return 1;
    case XR_PLANE_DEPTH: view_depth(&paint); return 1;
    case XR_PLANE_STENCIL: view_stencil(&paint); return 1;
    default: break;
    }
    if (!alpha_differs(change)) {
        return 1;
    }
    view_alpha(&paint);
    return 2;
}
