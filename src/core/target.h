/* How a target lies in memory.
 *
 * Colour is in row order. Depth and stencil share a word, stencil << 24 | depth, and are in the order that
 * the wide path visits them: 64x64 tiles, of 4x4 stamps, of 2x2 quads, each in row order within the larger.
 */
#ifndef XR_CORE_TARGET_H
#define XR_CORE_TARGET_H

#include <xrast/target.h>

enum {
    XR_TILE_SHIFT = 6,
    XR_TILE_SIDE = 1 << XR_TILE_SHIFT,
    XR_TILE_PIXELS = XR_TILE_SIDE * XR_TILE_SIDE,
    XR_STAMP_SIDE = 4,
    XR_STAMP_PIXELS = XR_STAMP_SIDE * XR_STAMP_SIDE,
    XR_STAMPS_ACROSS = XR_TILE_SIDE / XR_STAMP_SIDE,
    XR_TILE_STAMPS = XR_STAMPS_ACROSS * XR_STAMPS_ACROSS,
    XR_STENCIL_SHIFT = 24,
};

struct xrast_target {
    int32_t width, height;
    int32_t tiles_across, tiles_down;
    uint8_t *color;
    uint32_t *depth_stencil;
    xrast_target **holder; /* While commands wait for the target, their queue's pointer to it. */
};

/* Where the pixel (x, y) of a tile is within it. */
static inline int32_t xr_place_in_tile(int32_t x, int32_t y)
{
    const int32_t stamp = y / XR_STAMP_SIDE * XR_STAMPS_ACROSS + x / XR_STAMP_SIDE;
    return stamp * XR_STAMP_PIXELS + (y & 2) * 4 + (x & 2) * 2 + (y & 1) * 2 + (x & 1);
}

static inline uint32_t *xr_depth_stencil_at(const xrast_target *target, int32_t x, int32_t y)
{
    const size_t tile =
        (size_t)(y >> XR_TILE_SHIFT) * (size_t)target->tiles_across + (size_t)(x >> XR_TILE_SHIFT);
    return target->depth_stencil + tile * XR_TILE_PIXELS +
           xr_place_in_tile(x & (XR_TILE_SIDE - 1), y & (XR_TILE_SIDE - 1));
}

static inline uint8_t *xr_color_at(const xrast_target *target, int32_t x, int32_t y)
{
    return target->color + 4 * ((size_t)y * (size_t)target->width + (size_t)x);
}

#endif
