/* One triangle on the screen: which pixels it covers, and its depth and weights at each. */
#ifndef XR_CORE_REFERENCE_TRIANGLE_H
#define XR_CORE_REFERENCE_TRIANGLE_H

#include "core/clip.h"

/* a * x + b * y + c, in subpixels: twice the area between the edge and (x, y), and positive inside. */
typedef struct xr_edge {
    int64_t a, b, c;
} xr_edge;

typedef struct xr_triangle {
    xr_window_vertex vertices[3];
    xr_edge edges[3]; /* Each faces the vertex of its number. */
    int64_t area;     /* Twice it, in subpixels; 0 if the triangle has none. */
    bool clockwise;
    xr_pixel_box bounds;
} xr_triangle;

/* How much of the second and third vertices' varyings a pixel gets, and its clip w. */
typedef struct xr_weights {
    float second, third, w;
} xr_weights;

xr_triangle xr_triangle_set_up(xr_window_vertex first, xr_window_vertex second, xr_window_vertex third);
bool xr_triangle_covers(const xr_triangle *triangle, int32_t x, int32_t y);

/* From 0 to 1, with the state's offset. */
float xr_triangle_depth(const xr_triangle *triangle, const xrast_depth_state *state, int32_t x, int32_t y);
xr_weights xr_triangle_weights(const xr_triangle *triangle, int32_t x, int32_t y);

#endif
