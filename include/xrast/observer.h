/* Watching the reference back end work. It runs each command inside the call that gives it, so an event
 * belongs to the xrast_clear or xrast_draw in progress. */
#ifndef XRAST_OBSERVER_H
#define XRAST_OBSERVER_H

#include <xrast/raster.h>

XRAST_BEGIN_DECLS

typedef enum xrast_outcome {
    XRAST_OUTCOME_WRITTEN,
    XRAST_OUTCOME_STENCIL_FAIL,
    XRAST_OUTCOME_DEPTH_FAIL,
    XRAST_OUTCOME_DISCARDED,
    XRAST_OUTCOME_CULLED, /* The triangle covers the pixel but faces the culled way. */
} xrast_outcome;

/* A triangle after clipping, which may cut one of the mesh's into several. */
typedef struct xrast_triangle_event {
    size_t index; /* in the mesh */
    bool front_facing, culled;
    float x[3], y[3]; /* in pixels, snapped */
    float z[3];       /* 0 (near) to 1 (far) */
} xrast_triangle_event;

typedef struct xrast_fragment_event {
    const xrast_triangle_event *triangle;
    int32_t x, y;
    xrast_outcome outcome;
    uint32_t depth; /* What was tested: after any offset, or the shader's own. */
    xrast_pixel before, after;

    /* For fragments that reached the tests. depth_passes is worked out even if the stencil test failed. */
    bool stencil_passes, depth_passes;
    xrast_stencil_op stencil_op;

    /* For written fragments of a draw that writes some colour channel. */
    float shader_color[4];
    uint8_t source[4]; /* shader_color as bytes */
    uint8_t source_factor[4], destination_factor[4];
} xrast_fragment_event;

/* Any callback may be NULL. Start from all zeros. */
typedef struct xrast_observer {
    xrast_rect area; /* Only what touches these pixels is reported. */
    bool only_area;  /* Skip the pixels outside the area, which is faster but leaves them undrawn. */
    void *user;
    void (*clear)(void *user, xrast_rect area, uint32_t buffers, const xrast_pixel *value);
    void (*triangle)(void *user, const xrast_triangle_event *triangle);
    void (*fragment)(void *user, const xrast_fragment_event *fragment);
} xrast_observer;

/* Copies the observer; NULL removes it. Fails unless the back end is "reference". */
XRAST_API bool xrast_observe(xrast_context *context, const xrast_observer *observer,
                             xrast_diagnostics *diagnostics);

/* "written", "stencil-fail", "depth-fail", "discarded" or "culled". */
XRAST_API const char *xrast_outcome_name(xrast_outcome outcome);

XRAST_END_DECLS

#endif
