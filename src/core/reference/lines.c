/* Lines and points, which have no area and so need rules of their own for the samples that they cover. For
 * depth and varyings they get the three functions that a triangle has, and triangle.c does the rest. */
#include <stdlib.h>

#include "core/reference/reference.h"

enum { HALF_PIXEL = XR_SUBPIXELS / 2 };

/* The pixels that come within half a pixel of a box in subpixels. */
static xr_pixel_box pixels_near(int32_t x0, int32_t y0, int32_t x1, int32_t y1)
{
    return (xr_pixel_box){(xr_min_int(x0, x1) - HALF_PIXEL - 1) >> XR_SUBPIXEL_BITS,
                          (xr_min_int(y0, y1) - HALF_PIXEL - 1) >> XR_SUBPIXEL_BITS,
                          ((xr_max_int(x0, x1) + HALF_PIXEL) >> XR_SUBPIXEL_BITS) + 1,
                          ((xr_max_int(y0, y1) + HALF_PIXEL) >> XR_SUBPIXEL_BITS) + 1};
}

/* A point is a square one pixel wide, which owns its top and left sides. */
static bool point_covers(const xr_primitive *square, xr_point point)
{
    const int32_t u = point.x - square->vertices[0].x, v = point.y - square->vertices[0].y;
    return u >= -HALF_PIXEL && u < HALF_PIXEL && v >= -HALF_PIXEL && v < HALF_PIXEL;
}

/* Its one vertex has all the weight everywhere: the first function is a constant 1, and the others are 0. */
xr_primitive xr_point_set_up(xr_window_vertex vertex)
{
    return (xr_primitive){.corner_count = 1,
                          .vertices = {vertex, vertex, vertex},
                          .edges = {{0, 0, 1}},
                          .area = 1,
                          .covers = point_covers,
                          .bounds = pixels_near(vertex.x, vertex.y, vertex.x, vertex.y)};
}

/* The major axis is the one that the line goes further along. */
static bool is_x_major(xr_window_vertex start, xr_window_vertex end)
{
    return abs(end.x - start.x) >= abs(end.y - start.y);
}

/* The diamond whose corners are the middles of a pixel's sides. Parts of its border count too, so that no
 * place on the screen is in two. */
static bool diamond_holds(xr_point centre, xr_window_vertex vertex, bool x_major)
{
    const int32_t u = vertex.x - centre.x, v = vertex.y - centre.y;
    const int32_t distance = abs(u) + abs(v);
    return distance < HALF_PIXEL || (distance == HALF_PIXEL && (v > 0 || (v == 0 && u > 0 && !x_major)));
}

/* Whether the line is within the pixel's row as it passes the centre of the pixel's column. There it is at
 *
 *     y = left.y + (centre.x - left.x) * (right.y - left.y) / width
 *
 * Both sides of the comparison are multiplied by the width, which keeps them whole numbers. */
static bool crosses_column(xr_point start, xr_point end, xr_point centre)
{
    const xr_point left = start.x < end.x ? start : end, right = start.x < end.x ? end : start;
    const int64_t width = right.x - left.x;
    const int64_t below_centre =
        (left.y - centre.y) * width + (int64_t)(centre.x - left.x) * (right.y - left.y);
    return centre.x >= left.x && centre.x <= right.x && below_centre > -HALF_PIXEL * width &&
           below_centre <= HALF_PIXEL * width;
}

/* The diamond-exit rule: a line draws the pixels whose diamond it leaves. That is one for each step along the
 * major axis, with the pixel that it starts in but not the one that it ends in, so that the lines of a strip
 * do not both draw the pixel where they meet. */
static bool thin_line_covers(const xr_primitive *line, xr_point centre)
{
    const xr_window_vertex start = line->vertices[0], end = line->vertices[1];
    const bool x_major = is_x_major(start, end);
    const bool crosses = x_major
                             ? crosses_column((xr_point){start.x, start.y}, (xr_point){end.x, end.y}, centre)
                             : crosses_column((xr_point){start.y, start.x}, (xr_point){end.y, end.x},
                                              (xr_point){centre.y, centre.x});
    return (crosses || diamond_holds(centre, start, x_major)) && !diamond_holds(centre, end, x_major);
}

/* With multisampling a line is a rectangle one pixel wide, under the fill rule. The first two functions are
 * its ends. For its sides, the cross product is the distance from the line times its length, and `area` is
 * the square of that length, so `margin` is positive within half a pixel of the line. Squaring keeps all this
 * in integers. */
static bool wide_line_covers(const xr_primitive *line, xr_point point)
{
    const xr_window_vertex start = line->vertices[0], end = line->vertices[1];
    const int64_t dx = end.x - start.x, dy = end.y - start.y;
    const int64_t cross = dx * (point.y - start.y) - dy * (point.x - start.x);
    if (llabs(cross) > INT32_MAX || !xr_is_inside(&line->edges[0], point) ||
        !xr_is_inside(&line->edges[1], point)) {
        return false;
    }
    const int64_t margin = line->area * HALF_PIXEL * HALF_PIXEL - cross * cross;
    const xr_edge nearer_side = {cross > 0 ? dy : -dy, cross > 0 ? -dx : dx, margin};
    return xr_is_inside(&nearer_side, (xr_point){0, 0});
}

/* The end's weight grows along the major axis, or with multisampling along the line itself. With d = (a, b)
 * for that part of the way from start to end, the weight at P is
 *
 *     dot(d, P - start) / dot(d, d) */
xr_primitive xr_line_set_up(xr_window_vertex start, xr_window_vertex end, uint32_t samples)
{
    const int64_t a = samples > 1 || is_x_major(start, end) ? end.x - start.x : 0;
    const int64_t b = samples > 1 || !is_x_major(start, end) ? end.y - start.y : 0;
    return (xr_primitive){.corner_count = 2,
                          .vertices = {start, end, start},
                          .edges = {{-a, -b, a * end.x + b * end.y}, {a, b, -a * start.x - b * start.y}},
                          .area = a * a + b * b,
                          .covers = samples > 1 ? wide_line_covers : thin_line_covers,
                          .bounds = pixels_near(start.x, start.y, end.x, end.y)};
}

/* Most of a slanted line's bounding box is empty, so this only saves time. It finds where the line enters and
 * leaves the rows. Nothing that a line covers is over half a pixel from it, across or down. */
xr_pixel_box xr_narrow_rows(const xr_primitive *primitive, xr_pixel_box rows)
{
    const xr_window_vertex start = primitive->vertices[0], end = primitive->vertices[1];
    if (primitive->corner_count != 2 || start.y == end.y) {
        return rows;
    }
    const int32_t limits[] = {rows.top * XR_SUBPIXELS - HALF_PIXEL, rows.bottom * XR_SUBPIXELS + HALF_PIXEL};
    int32_t x[2];
    for (int i = 0; i < 2; i++) {
        const int32_t y =
            xr_min_int(xr_max_int(limits[i], xr_min_int(start.y, end.y)), xr_max_int(start.y, end.y));
        x[i] = start.x + (int32_t)((int64_t)(y - start.y) * (end.x - start.x) / (end.y - start.y));
    }
    return xr_box_overlap(
        rows, pixels_near(xr_min_int(x[0], x[1]) - 1, limits[0], xr_max_int(x[0], x[1]) + 1, limits[1]));
}
