/* One triangle, line or point on the screen: which samples it covers, and its depth and weights at each. */
#ifndef XR_CORE_REFERENCE_PRIMITIVE_H
#define XR_CORE_REFERENCE_PRIMITIVE_H

#include <xrast/observer.h>

#include "core/clip.h"

/* a * x + b * y + c, in subpixels. */
typedef struct xr_edge {
    int64_t a, b, c;
} xr_edge;

/* Corners that a line or a point lacks repeat the first. Each vertex has a function that is `area` there and
 * 0 at the others, so function / area is the vertex's share of a point on the screen. */
typedef struct xr_primitive {
    uint32_t corner_count;
    xr_window_vertex vertices[3];
    xr_edge edges[3];
    int64_t area; /* 0 if there is nothing to draw. */
    bool clockwise;
    xr_pixel_box bounds;
} xr_primitive;

/* A place on the screen, in subpixels. */
typedef struct xr_point {
    int32_t x, y;
} xr_point;

static inline xr_point xr_sample_point(int32_t x, int32_t y, xrast_sample_offset offset)
{
    return (xr_point){(16 * x + offset.x) * (XR_SUBPIXELS / 16), (16 * y + offset.y) * (XR_SUBPIXELS / 16)};
}

#define XR_PIXEL_CENTRE ((xrast_sample_offset){8, 8})

/* triangle.c. All but the first two serve lines and points too. */

xr_primitive xr_triangle_set_up(xr_window_vertex first, xr_window_vertex second, xr_window_vertex third);
bool xr_triangle_covers(const xr_primitive *triangle, xr_point point);

/* Whether a point is on the side where the function is positive, or on a top or left edge. */
bool xr_is_inside(const xr_edge *edge, xr_point point);

/* Depth and weights are planes, which start afresh in each block of this size. */
enum { XR_BLOCK_SIDE = 64 };

typedef struct xr_depth_plane {
    double at_block, per_column, per_row;
} xr_depth_plane;

typedef struct xr_plane {
    float at_block, per_column, per_row;
} xr_plane;

enum { XR_SECOND_PLANE, XR_THIRD_PLANE, XR_TOTAL_PLANE };

/* For the block that holds the pixel (x, y). Depth includes the state's offset. */
xr_depth_plane xr_find_depth_plane(const xr_primitive *primitive, const xr_draw *draw, int32_t x, int32_t y);
void xr_find_weight_planes(const xr_primitive *primitive, int32_t x, int32_t y, xr_plane planes[3]);

/* How much of the second and third vertices' varyings a place gets, and 1 / the total of the three planes. */
typedef struct xr_weights {
    float second, third, share;
} xr_weights;

float xr_depth_at(const xr_depth_plane *plane, const xr_window *window, int32_t x, int32_t y,
                  xrast_sample_offset offset);
xr_weights xr_weights_at(const xr_plane planes[3], int32_t x, int32_t y, xrast_sample_offset offset);

/* Where a centroid varying is taken, for a pixel with these of its samples covered. */
xrast_sample_offset xr_centroid(uint32_t samples, uint32_t coverage);

/* Sets the corners of an event. */
void xr_describe_primitive(const xr_primitive *primitive, xrast_triangle_event *event);

/* lines.c */

xr_primitive xr_line_set_up(xr_window_vertex start, xr_window_vertex end, uint32_t samples);
xr_primitive xr_point_set_up(xr_window_vertex vertex);

/* For any primitive: a bit for each of the pixel's samples that it covers. */
uint32_t xr_coverage(const xr_primitive *primitive, uint32_t samples, int32_t x, int32_t y);

/* A few rows, less the columns that a line cannot reach in them. */
xr_pixel_box xr_narrow_rows(const xr_primitive *primitive, xr_pixel_box rows);

#endif
