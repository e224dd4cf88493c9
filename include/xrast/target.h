/* A render target: RGBA8 colour, 24-bit depth and 8-bit stencil. Read, write or destroy one only while no
 * context has unfinished commands for it. */
#ifndef XRAST_TARGET_H
#define XRAST_TARGET_H

#include <xrast/diagnostics.h>

XRAST_BEGIN_DECLS

/* Depth at the far plane; the near plane is 0. */
#define XRAST_DEPTH_MAX 0xFFFFFFU

typedef enum xrast_buffer {
    XRAST_BUFFER_COLOR = 1,
    XRAST_BUFFER_DEPTH = 2,
    XRAST_BUFFER_STENCIL = 4,
    XRAST_BUFFER_ALL = 7,
} xrast_buffer;

typedef struct xrast_pixel {
    uint8_t color[4]; /* R, G, B, A */
    uint32_t depth;
    uint8_t stencil;
} xrast_pixel;

typedef struct xrast_target xrast_target;

/* Starts as transparent black, far, and stencil 0. Sides are from 1 to XRAST_MAX_SIDE. */
XRAST_API xrast_target *xrast_target_create(int32_t width, int32_t height, xrast_diagnostics *diagnostics);
XRAST_API void xrast_target_destroy(xrast_target *target);

XRAST_API int32_t xrast_target_width(const xrast_target *target);
XRAST_API int32_t xrast_target_height(const xrast_target *target);

/* Whether a context holds commands for it that have not run, so that its pixels wait for xrast_finish. */
XRAST_API bool xrast_target_is_unfinished(const xrast_target *target);

/* The colour buffer itself: width * height pixels of R, G, B, A, with no gap between rows. */
XRAST_API const uint8_t *xrast_target_color(const xrast_target *target);

/* Whole buffers of width * height pixels, in row order. Depth keeps its low 24 bits. */
XRAST_API void xrast_target_read_depth(const xrast_target *target, uint32_t *depth);
XRAST_API void xrast_target_read_stencil(const xrast_target *target, uint8_t *stencil);
XRAST_API void xrast_target_write_color(xrast_target *target, const uint8_t *rgba);
XRAST_API void xrast_target_write_depth(xrast_target *target, const uint32_t *depth);
XRAST_API void xrast_target_write_stencil(xrast_target *target, const uint8_t *stencil);

/* One pixel of all three buffers. Outside the target, reading gives zeros and writing does nothing. */
XRAST_API xrast_pixel xrast_target_pixel(const xrast_target *target, int32_t x, int32_t y);
XRAST_API void xrast_target_set_pixel(xrast_target *target, int32_t x, int32_t y, xrast_pixel pixel);

XRAST_API float xrast_half_to_float(uint16_t half);

XRAST_END_DECLS

#endif
