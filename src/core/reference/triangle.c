#include "core/reference/triangle.h"

#include <math.h>

/* Floats lose precision far from their origin, so planes start afresh at the corner of each screen-aligned
 * block, and depth's, which needs all 24 bits, at each cell. These sizes are part of the arithmetic. */
enum { BLOCK_SIDE = 64, CELL_SIDE = 4 };

static xr_edge edge_between(xr_window_vertex from, xr_window_vertex to, int64_t sign)
{
    const int64_t a = sign * (from.y - to.y);
    const int64_t b = sign * (to.x - from.x);
    return (xr_edge){a, b, -a * from.x - b * from.y};
}

static int64_t edge_at(const xr_edge *edge, int32_t x, int32_t y)
{
    const int64_t centre = XR_SUBPIXELS / 2;
    return edge->a * (x * XR_SUBPIXELS + centre) + edge->b * (y * XR_SUBPIXELS + centre) + edge->c;
}

xr_triangle xr_triangle_set_up(xr_window_vertex first, xr_window_vertex second, xr_window_vertex third)
{
    const int64_t area = (int64_t)(second.x - first.x) * (third.y - first.y) -
                         (int64_t)(second.y - first.y) * (third.x - first.x);
    const int64_t sign = area > 0 ? 1 : -1;
    return (xr_triangle){
        .vertices = {first, second, third},
        .edges = {edge_between(second, third, sign), edge_between(third, first, sign),
                  edge_between(first, second, sign)},
        .area = area * sign,
        .clockwise = area > 0,
        .bounds = {xr_min_int(first.x, xr_min_int(second.x, third.x)) >> XR_SUBPIXEL_BITS,
                   xr_min_int(first.y, xr_min_int(second.y, third.y)) >> XR_SUBPIXEL_BITS,
                   (xr_max_int(first.x, xr_max_int(second.x, third.x)) >> XR_SUBPIXEL_BITS) + 1,
                   (xr_max_int(first.y, xr_max_int(second.y, third.y)) >> XR_SUBPIXEL_BITS) + 1},
    };
}

/* A centre that lies on an edge belongs to the triangle whose top or left edge that is, so that neighbours
 * neither share a pixel nor leave a gap. */
bool xr_triangle_covers(const xr_triangle *triangle, int32_t x, int32_t y)
{
    for (int k = 0; k < 3; k++) {
        const xr_edge *edge = &triangle->edges[k];
        const bool top_or_left = edge->a > 0 || (edge->a == 0 && edge->b > 0);
        if (edge_at(edge, x, y) < (top_or_left ? 0 : 1)) {
            return false;
        }
    }
    return true;
}

/* What z gains where the edge functions that face the second and third vertices gain these. */
static double depth_change(const xr_triangle *triangle, int64_t second, int64_t third)
{
    const xr_window_vertex *v = triangle->vertices;
    const double sum = ((double)v[1].z - v[0].z) * (double)second + ((double)v[2].z - v[0].z) * (double)third;
    return sum * (1 / (double)triangle->area);
}

float xr_triangle_depth(const xr_triangle *triangle, const xrast_depth_state *state, int32_t x, int32_t y)
{
    const xr_edge *edges = triangle->edges;
    const double per_column = depth_change(triangle, edges[1].a * XR_SUBPIXELS, edges[2].a * XR_SUBPIXELS);
    const double per_row = depth_change(triangle, edges[1].b * XR_SUBPIXELS, edges[2].b * XR_SUBPIXELS);
    const float slope = xr_max(fabsf((float)per_column), fabsf((float)per_row));
    const float offset = state->offset_factor * slope + state->offset_units * 0x1p-23F;

    const int32_t block_x = x - x % BLOCK_SIDE;
    const int32_t block_y = y - y % BLOCK_SIDE;
    const double change =
        depth_change(triangle, edge_at(&edges[1], block_x, block_y), edge_at(&edges[2], block_x, block_y));
    const double at_block = (triangle->vertices[0].z + change) + offset;

    const int32_t i = x % CELL_SIDE;
    const int32_t j = y % CELL_SIDE;
    const float at_cell = (float)((at_block + per_column * (x - i - block_x)) + per_row * (y - j - block_y));
    return xr_clamp(at_cell + ((float)per_column * (float)i + (float)per_row * (float)j), 0, 1);
}

typedef struct plane {
    float at_corner, per_column, per_row;
} plane;

static float plane_at(plane p, int32_t x, int32_t y)
{
    return p.at_corner + (p.per_column * (float)(x % BLOCK_SIDE) + p.per_row * (float)(y % BLOCK_SIDE));
}

/* An edge function over w is linear on the screen, and a vertex's weight is its share of the three. */
xr_weights xr_triangle_weights(const xr_triangle *triangle, int32_t x, int32_t y)
{
    plane p[3];
    for (int k = 0; k < 3; k++) {
        const xr_edge *edge = &triangle->edges[k];
        const float inverse_w = triangle->vertices[k].inverse_w;
        p[k] =
            (plane){(float)edge_at(edge, x - x % BLOCK_SIDE, y - y % BLOCK_SIDE) * inverse_w,
                    (float)(edge->a * XR_SUBPIXELS) * inverse_w, (float)(edge->b * XR_SUBPIXELS) * inverse_w};
    }
    const plane total = {p[0].at_corner + p[1].at_corner + p[2].at_corner,
                         p[0].per_column + p[1].per_column + p[2].per_column,
                         p[0].per_row + p[1].per_row + p[2].per_row};
    const float share = 1 / plane_at(total, x, y);
    return (xr_weights){plane_at(p[1], x, y) * share, plane_at(p[2], x, y) * share,
                        (float)triangle->area * share};
}
