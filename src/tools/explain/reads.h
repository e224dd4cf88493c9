/* Follows a fragment's texture reads to the render textures and depth textures that they came from. */
#ifndef XR_TOOLS_EXPLAIN_READS_H
#define XR_TOOLS_EXPLAIN_READS_H

#include "tools/replay/replay.h"

enum { XR_MOST_READS = 4 };

typedef struct xr_reads {
    struct xr_read {
        const xr_command *copy; /* It took the texture from its view. */
        int32_t x, y;           /* The texel, as a pixel of that view's target. */
    } items[XR_MOST_READS];
    size_t count;
} xr_reads;

/* The first read of each such texture by the shader of that triangle of the draw, at that pixel. */
xr_reads xr_find_reads(xr_replay *replay, const xr_action *draw, size_t triangle, int32_t x, int32_t y);

#endif
