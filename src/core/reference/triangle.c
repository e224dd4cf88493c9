/* Rasterizing a triangle by its edge functions, as Pineda described. The function of the edge from A to B,
 *
 *     E(P) = (B.x - A.x) * (P.y - A.y) - (B.y - A.y) * (P.x - A.x)
 *
 * is twice the area of the triangle ABP: 0 on the edge, and positive on one side of it. P is inside when all
 * three are positive, and each over their sum is the weight at P of the vertex that faces that edge. Vertices
 * are snapped to integers, so all of this is exact. */
#include <math.h>

#include "core/reference/reference.h"

/* The formula above, multiplied out. (a, b) points from the edge toward the inside. */
static xr_edge edge_between(xr_window_vertex from, xr_window_vertex to, int64_t sign)
{
    const int64_t a = sign * (from.y - to.y);
    const int64_t b = sign * (to.x - from.x);
    return (xr_edge){a, b, -a * from.x - b * from.y};
}

static int64_t edge_at(const xr_edge *edge, xr_point point)
{
    return edge->a * point.x + edge->b * point.y + edge->c;
}

/* The fill rule. A sample that lies on an edge belongs to the triangle whose top or left edge that is. So two
 * neighbours never both draw it, which would blend it or count it in the stencil twice, nor both leave it
 * out.
 *
 * A left edge has the inside to its right, so a > 0. A top edge is level and has the inside below it, so a =
 * 0 and b > 0. */
bool xr_is_inside(const xr_edge *edge, xr_point point)
{
    const bool top_or_left = edge->a > 0 || (edge->a == 0 && edge->b > 0);
    return edge_at(edge, point) >= (top_or_left ? 0 : 1);
}

static bool triangle_covers(const xr_primitive *triangle, xr_point point)
{
    const xr_edge *edges = triangle->edges;
    return xr_is_inside(&edges[0], point) && xr_is_inside(&edges[1], point) && xr_is_inside(&edges[2], point);
}

/* The sign of the area says which way the corners run, and so which face shows. The functions of an
 * anticlockwise triangle are negated, so that the inside is always positive. */
xr_primitive xr_triangle_set_up(xr_window_vertex first, xr_window_vertex second, xr_window_vertex third)
{
    const int64_t area = (int64_t)(second.x - first.x) * (third.y - first.y) -
                         (int64_t)(second.y - first.y) * (third.x - first.x);
    const int64_t sign = area > 0 ? 1 : -1;
    return (xr_primitive){
        .corner_count = 3,
        .vertices = {first, second, third},
        .edges = {edge_between(second, third, sign), edge_between(third, first, sign),
                  edge_between(first, second, sign)},
        .area = area * sign,
        .clockwise = area > 0,
        .covers = triangle_covers,
        .bounds = {xr_min_int(first.x, xr_min_int(second.x, third.x)) >> XR_SUBPIXEL_BITS,
                   xr_min_int(first.y, xr_min_int(second.y, third.y)) >> XR_SUBPIXEL_BITS,
                   (xr_max_int(first.x, xr_max_int(second.x, third.x)) >> XR_SUBPIXEL_BITS) + 1,
                   (xr_max_int(first.y, xr_max_int(second.y, third.y)) >> XR_SUBPIXEL_BITS) + 1},
    };
}

uint32_t xr_covered_samples(const xr_primitive *primitive, uint32_t samples, int32_t x, int32_t y)
{
    uint32_t coverage = 0;
    for (uint32_t sample = 0; sample < samples; sample++) {
        const xr_point point = xr_sample_point(x, y, xrast_sample_position(samples, sample));
        coverage |= (uint32_t)primitive->covers(primitive, point) << sample;
    }
    return coverage;
}

/* Floats lose precision far from their origin. So planes start afresh at the first pixel of each 64x64 block
 * of the screen, and depth, which needs all 24 bits, starts afresh again in each 4x4 cell. Other sizes would
 * round differently, so the wide path keeps to these. */
enum { CELL_SIDE = 4 };

static xr_point block_of(int32_t x, int32_t y)
{
    return xr_sample_point(x - x % XR_BLOCK_SIDE, y - y % XR_BLOCK_SIDE, XR_PIXEL_CENTRE);
}

/* Along one axis: how many pixels a sample is from the centre of the first pixel of its block or cell. */
static float distance_in(int32_t side, int32_t pixel, int32_t sixteenths)
{
    return (float)(pixel % side) + (float)(sixteenths - 8) / 16;
}

/* Depth has been divided by w, which makes it linear on the screen, so the plain weights serve:
 *
 *     z = z0 + ((z1 - z0) * E1 + (z2 - z0) * E2) / area
 *
 * This is what z gains where E1 and E2 gain these amounts. */
static double depth_change(const xr_primitive *primitive, int64_t second, int64_t third)
{
    const xr_window_vertex *v = primitive->vertices;
    const double sum = ((double)v[1].z - v[0].z) * (double)second + ((double)v[2].z - v[0].z) * (double)third;
    return sum * (1 / (double)primitive->area);
}

/* Two surfaces in one plane round their depths differently, and fight. An offset moves one of them back by
 *
 *     factor * (the most that its depth changes in a pixel) + units * (the least change that can be stored)
 */
static float depth_offset(const xr_primitive *triangle, const xr_draw *draw, const xr_depth_plane *plane)
{
    const xr_window_vertex *v = triangle->vertices;
    const float slope = xr_max(fabsf((float)plane->per_column), fabsf((float)plane->per_row));
    const float unit = xr_offset_unit(draw->format.depth, xr_max(v[0].z, xr_max(v[1].z, v[2].z)));
    const float offset = draw->state.depth.offset_factor * slope + draw->state.depth.offset_units * unit;
    return draw->format.reversed_z ? -offset : offset;
}

/* A step of one column adds a to an edge function for each subpixel, and a step of one row adds b. Only
 * triangles are offset. */
xr_depth_plane xr_find_depth_plane(const xr_primitive *primitive, const xr_draw *draw, int32_t x, int32_t y)
{
    const xr_edge *second = &primitive->edges[1], *third = &primitive->edges[2];
    const xr_point block = block_of(x, y);
    xr_depth_plane plane = {
        .at_block =
            primitive->vertices[0].z + depth_change(primitive, edge_at(second, block), edge_at(third, block)),
        .per_column = depth_change(primitive, second->a * XR_SUBPIXELS, third->a * XR_SUBPIXELS),
        .per_row = depth_change(primitive, second->b * XR_SUBPIXELS, third->b * XR_SUBPIXELS),
    };
    if (primitive->corner_count == 3) {
        plane.at_block += depth_offset(primitive, draw, &plane);
    }
    return plane;
}

/* From the block to the cell in double, and from there in float. Clamping is what keeps a primitive between
 * the near and far planes where it was not clipped to them. */
float xr_depth_at(const xr_depth_plane *plane, const xr_window *window, int32_t x, int32_t y,
                  xrast_sample_offset offset)
{
    const int32_t cell_x = x % XR_BLOCK_SIDE - x % CELL_SIDE, cell_y = y % XR_BLOCK_SIDE - y % CELL_SIDE;
    const float at_cell = (float)((plane->at_block + plane->per_column * cell_x) + plane->per_row * cell_y);
    const float i = distance_in(CELL_SIDE, x, offset.x), j = distance_in(CELL_SIDE, y, offset.y);
    const float z = at_cell + ((float)plane->per_column * i + (float)plane->per_row * j);
    return xr_clamp(z, window->least_z, window->most_z);
}

/* A varying is linear on the triangle in space, but not on the screen, where the far half of a floor looks
 * shorter than the near half. What is linear on the screen is anything over w. So the weight of vertex k is
 *
 *     (Ek / wk) / (E0 / w0 + E1 / w1 + E2 / w2) */
void xr_find_weight_planes(const xr_primitive *primitive, int32_t x, int32_t y, xr_weight_plane planes[3])
{
    xr_weight_plane p[3];
    for (int k = 0; k < 3; k++) {
        const xr_edge *edge = &primitive->edges[k];
        const float inverse_w = primitive->vertices[k].inverse_w;
        p[k] = (xr_weight_plane){(float)edge_at(edge, block_of(x, y)) * inverse_w,
                                 (float)(edge->a * XR_SUBPIXELS) * inverse_w,
                                 (float)(edge->b * XR_SUBPIXELS) * inverse_w};
    }
    planes[XR_SECOND_PLANE] = p[1];
    planes[XR_THIRD_PLANE] = p[2];
    planes[XR_TOTAL_PLANE] = (xr_weight_plane){p[0].at_block + p[1].at_block + p[2].at_block,
                                               p[0].per_column + p[1].per_column + p[2].per_column,
                                               p[0].per_row + p[1].per_row + p[2].per_row};
}

static float plane_at(xr_weight_plane plane, float i, float j)
{
    return plane.at_block + (plane.per_column * i + plane.per_row * j);
}

/* The three planes at one place, and the division that makes weights of them. */
xr_barycentrics xr_barycentrics_at(const xr_weight_plane planes[3], int32_t x, int32_t y,
                                   xrast_sample_offset offset)
{
    const float i = distance_in(XR_BLOCK_SIDE, x, offset.x), j = distance_in(XR_BLOCK_SIDE, y, offset.y);
    const float inverse_total = 1 / plane_at(planes[XR_TOTAL_PLANE], i, j);
    return (xr_barycentrics){plane_at(planes[XR_SECOND_PLANE], i, j) * inverse_total,
                             plane_at(planes[XR_THIRD_PLANE], i, j) * inverse_total, inverse_total};
}

/* With multisampling, the centre of a pixel on an edge may be outside the triangle, where a varying has
 * values that no vertex gave it. A centroid varying is taken at the first covered sample instead, as in
 * Direct3D. */
xrast_sample_offset xr_centroid(uint32_t samples, uint32_t coverage)
{
    const bool is_partly_covered = coverage != 0 && coverage != (1U << samples) - 1;
    return is_partly_covered ? xrast_sample_position(samples, (uint32_t)__builtin_ctz(coverage))
                             : XR_PIXEL_CENTRE;
}

void xr_describe_primitive(const xr_primitive *primitive, xrast_triangle_event *event)
{
    event->corner_count = primitive->corner_count;
    for (int k = 0; k < 3; k++) {
        event->x[k] = (float)primitive->vertices[k].x / XR_SUBPIXELS;
        event->y[k] = (float)primitive->vertices[k].y / XR_SUBPIXELS;
        event->z[k] = primitive->vertices[k].z;
    }
}
