/* Clipping and projection of one triangle, line or point. The reference path sends every primitive through
 * here. The wide path sends lines, points, and those triangles that have a vertex outside. */
#ifndef XR_CORE_CLIP_H
#define XR_CORE_CLIP_H

#include "core/command.h"

/* Window coordinates are snapped to 1/256 of a pixel. */
enum { XR_SUBPIXEL_BITS = 8, XR_SUBPIXELS = 1 << XR_SUBPIXEL_BITS };

/* Keeps 1/w, and its products with edge functions, finite. */
#define XR_SMALLEST_W 0x1p-60F

/* Where depth is clamped instead of clipped there is no near plane, but what is behind the eye must still go.
 * So primitives are clipped at this w. */
#define XR_EYE_PLANE_W 0x1p-16F

/* Each of the six planes can add a corner, which makes nine. Rounding can add a few more, and any beyond
 * these are dropped. */
enum { XR_MAX_CORNERS = 12, XR_MAX_CLIP_VERTICES = 32 };

typedef struct xr_clip_vertex {
    float position[4];
    float varyings[XR_MAX_VARYINGS];
} xr_clip_vertex;

/* A vertex on the screen: x and y in subpixels from the top left, and z from 0 to 1. */
typedef struct xr_window_vertex {
    int32_t x, y;
    float z, inverse_w;
} xr_window_vertex;

typedef struct xr_polygon {
    /* The caller sets these three, and a vertex for each corner of the mesh's primitive. */
    const xr_draw *draw;
    uint32_t varying_count;
    const bool *flat; /* For each varying, whether it is not interpolated. */
    xr_clip_vertex vertices[XR_MAX_CLIP_VERTICES];
    uint32_t vertex_count; /* with those that clipping adds */

    /* What is left. */
    uint32_t corner_count;
    const xr_clip_vertex *corners[XR_MAX_CORNERS];
    xr_window_vertex projected[XR_MAX_CORNERS];
} xr_polygon;

/* Leaves no corners if nothing is inside, or if a position is not finite. */
void xr_clip_and_project(xr_polygon *polygon);

/* Twice the area of the projected corners, in subpixels. Positive if they run clockwise on the screen. */
int64_t xr_polygon_area(const xr_polygon *polygon);

static inline bool xr_is_culled(const xrast_state *state, bool front_facing)
{
    return state->cull == (front_facing ? XRAST_CULL_FRONT : XRAST_CULL_BACK);
}

#endif
