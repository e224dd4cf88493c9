/* A changed buffer as people can read it: colour without holes, depth as a ramp, a colour for each stencil
 * value. The golden and the frame are painted on one scale, with a legend. */
#include <string.h>

#include "core/simd/scalar.h"
#include "tools/golden/run.h"
#include "tools/replay/replay.h"

enum { RAMP_STEPS = 256, RAMP_SWATCHES = 5 };

static void put_color(uint8_t *pixel, xr_rgb color)
{
    pixel[0] = (uint8_t)(color >> 16);
    pixel[1] = (uint8_t)(color >> 8);
    pixel[2] = (uint8_t)color;
}

static void add_swatch(xr_task *task, xr_comparison_view *view, xr_rgb color, const char *label)
{
    xr_legend_entry swatch = {.color = color};
    snprintf(swatch.label, sizeof swatch.label, "%s", label);
    XR_PUSH(task, view->legend, swatch);
}

/* Colour. */

static bool is_opaque(const xr_image *picture)
{
    for (size_t i = 0, area = picture->pixels ? xr_picture_area(picture) : 0; i < area; i++) {
        if (picture->pixels[4 * i + 3] != UINT8_MAX) {
            return false;
        }
    }
    return true;
}

static bool alpha_differs(const xr_plane_change *change)
{
    for (size_t i = 0, area = xr_picture_area(&change->diff); i < area; i++) {
        if (change->golden.pixels[4 * i + 3] != change->actual.pixels[4 * i + 3]) {
            return true;
        }
    }
    return false;
}

static void paint_alpha(xr_task *scratch, xr_image *picture)
{
    const size_t area = xr_picture_area(picture);
    const uint8_t *colors = picture->pixels;
    uint8_t *pixels = picture->pixels = xr_alloc_large(scratch, 4 * area);
    for (size_t i = 0; i < area; i++) {
        memset(pixels + 4 * i, colors[4 * i + 3], 4);
    }
}

/* The view of colour is opaque, so a change in alpha gets a grey one of its own. */
static void view_alpha(xr_task *task, xr_task *scratch, xr_comparison_view *view)
{
    view->name = "alpha";
    view->is_grey = true;
    paint_alpha(scratch, &view->golden);
    paint_alpha(scratch, &view->actual);
    add_swatch(task, view, 0x000000, "0");
    add_swatch(task, view, 0x808080, "128");
    add_swatch(task, view, 0xFFFFFF, "255");
}

/* Halves may be far above 1, so they are shown as x / (1 + x), which is 1 - 1 / (1 + x). The colours take the
 * place of the high bytes, in the picture's upper half. */
static void paint_halves(xr_image *picture)
{
    for (size_t i = 0; i < xr_picture_area(picture) / 2; i++) {
        for (size_t channel = 0; channel < 3; channel++) {
            const double value = xrast_half_to_float(xr_plane_half(picture, i, channel));
            picture->pixels[4 * i + channel] = value > 0 ? (uint8_t)(255.5 - 255 / (1 + value)) : 0;
        }
    }
    picture->height /= 2;
}

static void view_halves(xr_task *task, xr_comparison_view *view)
{
    paint_halves(&view->golden);
    paint_halves(&view->actual);
    add_swatch(task, view, 0x000000, "0");
    add_swatch(task, view, 0x808080, "1");
    add_swatch(task, view, 0xBFBFBF, "3");
    add_swatch(task, view, 0xFFFFFF, "infinity");
}

/* Depth. Stored depths are in the order of their numbers, floats too, since none is negative. */

typedef struct depth_range {
    uint32_t cleared, least, most; /* The last two leave the first out. */
} depth_range;

static depth_range widen(depth_range range, const xr_image picture)
{
    for (size_t i = 0; i < xr_picture_area(&picture); i++) {
        const uint32_t depth = xr_plane_depth(&picture, i);
        range.least = depth < range.least && depth != range.cleared ? depth : range.least;
        range.most = depth > range.most && depth != range.cleared ? depth : range.most;
    }
    return range;
}

/* A number that rises in step with the depth that is stored. */
static double depth_value(const xr_image *picture, uint32_t depth)
{
    return picture->has_alpha ? (double)xr_float_of(depth) : (double)depth;
}

/* The ramp runs from the least depth in either picture to the greatest, since perspective crowds them near
 * one end. */
static void paint_depth(const xr_image picture, depth_range range, const xr_rgb ramp[RAMP_STEPS])
{
    const double least = depth_value(&picture, range.least), span = depth_value(&picture, range.most) - least;
    const double scale = span > 0 ? (RAMP_STEPS - 1) / span : 0;
    for (size_t i = 0; i < xr_picture_area(&picture); i++) {
        const uint32_t depth = xr_plane_depth(&picture, i);
        const double step = (depth_value(&picture, depth) - least) * scale;
        put_color(picture.pixels + 4 * i,
                  depth == range.cleared ? XR_NOTHING : ramp[step > 0 && step < RAMP_STEPS ? (int)step : 0]);
    }
}

static void view_depth(xr_task *task, xr_comparison_view *view, const xrast_target_desc *format)
{
    const depth_range range =
        widen(widen((depth_range){xrast_depth_far(format), UINT32_MAX, 0}, view->golden), view->actual);
    xr_rgb ramp[RAMP_STEPS];
    /* Under reversed Z the ramp is turned round, so that the nearest depth always has the same colour. */
    for (size_t i = 0; i < RAMP_STEPS; i++) {
        ramp[format->reversed_z && range.least < range.most ? RAMP_STEPS - 1 - i : i] =
            xr_ramp_color((double)i / (RAMP_STEPS - 1));
    }
    paint_depth(view->golden, range, ramp);
    paint_depth(view->actual, range, ramp);
    const double nearest = xrast_depth_to_number(format, format->reversed_z ? range.most : range.least);
    const double farthest = xrast_depth_to_number(format, format->reversed_z ? range.least : range.most);
    for (int i = 0, count = range.least < range.most ? RAMP_SWATCHES : range.least == range.most; i < count;
         i++) {
        const double position = i / (RAMP_SWATCHES - 1.0);
        const char *depth = xr_number_text(task, nearest + position * (farthest - nearest), 7);
        const char *end = i == 0 ? " (nearest)" : i == count - 1 ? " (farthest)" : "";
        add_swatch(task, view, xr_ramp_color(position), xr_format(task, "%s%s", depth, end));
    }
    add_swatch(task, view, XR_NOTHING, "cleared");
}

/* Stencil. */

static void paint_stencil(const xr_image picture, const xr_rgb *palette, bool *present)
{
    for (size_t i = 0; i < xr_picture_area(&picture); i++) {
        const uint8_t value = picture.pixels[4 * i];
        present[value] = true;
        put_color(picture.pixels + 4 * i, palette[value]);
    }
}

static void view_stencil(xr_task *task, xr_comparison_view *view)
{
    xr_rgb palette[UINT8_MAX + 1];
    bool present[UINT8_MAX + 1] = {false};
    for (size_t value = 0; value <= UINT8_MAX; value++) {
        palette[value] = xr_stencil_color((uint8_t)value);
    }
    paint_stencil(view->golden, palette, present);
    paint_stencil(view->actual, palette, present);
    for (size_t value = 0; value <= UINT8_MAX; value++) {
        if (present[value]) {
            add_swatch(task, view, palette[value], xr_format(task, "%zu", value));
        }
    }
}

/* Where to look. */

/* The median column of the changed pixels. A few dozen rows are enough to tell. */
static int32_t middle_column(xr_task *task, const xr_plane_change *change)
{
    const xrast_rect box = change->difference.bounds;
    uint32_t *columns = XR_NEW_ARRAY(task, uint32_t, (size_t)box.width + 1);
    size_t total = 0;
    for (int32_t y = box.y; y < box.y + box.height; y += 1 + box.height / 64) {
        const uint8_t *row = change->mask + (size_t)y * (size_t)change->format.width + box.x;
        for (int32_t x = 0; x < box.width; x++) {
            columns[x] += row[x] != 0;
            total += row[x] != 0;
        }
    }
    int32_t x = 0;
    for (size_t passed = columns[0]; 2 * passed < total;) {
        passed += columns[++x];
    }
    return box.x + x;
}

xr_comparison_views xr_view_change(xr_task *task, xr_task *scratch, const xr_plane_change *change)
{
    xr_comparison_views views = {0};
    xr_comparison_view view = {xr_plane_names[change->plane],
                               change->plane,
                               true,
                               change->golden,
                               change->actual,
                               change->difference.bounds,
                               .middle = middle_column(scratch, change)};
    if (change->plane == XR_PLANE_HALF) {
        view_halves(task, &view);
    } else if (change->plane == XR_PLANE_DEPTH) {
        view_depth(task, &view, &change->format);
    } else if (change->plane == XR_PLANE_STENCIL) {
        view_stencil(task, &view);
    } else {
        /* A browser would show alpha 0 as a hole, and hide the colour that changed. */
        view.has_own_pictures = !is_opaque(&change->golden) || !is_opaque(&change->actual);
    }
    view.golden.has_alpha = view.actual.has_alpha = false;
    XR_PUSH(task, views, view);
    if (change->plane == XR_PLANE_COLOR && view.has_own_pictures && alpha_differs(change)) {
        view_alpha(task, scratch, &view);
        XR_PUSH(task, views, view);
    }
    return views;
}
