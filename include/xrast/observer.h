/* Watching a context. An observer follows each triangle and each sample. An observed context runs a command
 * on the calling thread, inside the call that gives it, so an event belongs to the xrast_clear or xrast_draw
 * in progress. A recorder hears the commands themselves. */
#ifndef XRAST_OBSERVER_H
#define XRAST_OBSERVER_H

#include <xrast/raster.h>

XRAST_BEGIN_DECLS

typedef enum xrast_outcome {
    XRAST_OUTCOME_WRITTEN,
    XRAST_OUTCOME_STENCIL_FAIL,
    XRAST_OUTCOME_DEPTH_FAIL,
    XRAST_OUTCOME_DISCARDED, /* By the shader, or for this sample by its alpha or its SV_Coverage. */
    XRAST_OUTCOME_CULLED,    /* The triangle covers the pixel but faces the culled way. */
} xrast_outcome;

/* A triangle after clipping, which may divide one of the mesh's into several; or a line or a point, whose
 * remaining corners repeat its first. */
typedef struct xrast_triangle_event {
    size_t index; /* in the mesh */
    bool front_facing, culled;
    float x[3], y[3];      /* in pixels, snapped */
    float z[3];            /* 0 (near) to 1 (far), or the other way round under reversed Z */
    uint32_t corner_count; /* 3 for a triangle, 2 for a line or a wireframe's edge, 1 for a point */
    uint32_t instance;
    bool clipped; /* Clipping changed its shape. */
} xrast_triangle_event;

/* One covered sample. A fragment gives one event for each that it covers, in rising order. */
typedef struct xrast_fragment_event {
    const xrast_triangle_event *triangle;
    int32_t x, y;
    xrast_outcome outcome;
    uint32_t depth; /* What was tested, as it would be stored: after any offset, or the shader's own. */
    xrast_pixel before, after; /* of the sample */

    /* For samples that reached the tests. depth_passes is worked out even if the stencil test failed. */
    bool stencil_passes, depth_passes;
    xrast_stencil_op stencil_op;

    /* For written samples of a draw that writes some colour channel. */
    float shader_color[4];
    uint8_t source[4]; /* shader_color as the target's bytes */
    uint8_t source_factor[4], destination_factor[4];
    /* The same as the numbers that were blended, in any format: bytes over 255, linear light, or halves. */
    struct {
        float source[4], destination[4], source_factor[4], destination_factor[4];
    } blend;

    uint32_t sample;
    uint32_t coverage; /* A bit for each sample of the pixel that the triangle covers. */
    bool masked;       /* Discarded by alpha to coverage or SV_Coverage. shader_color is then set. */
} xrast_fragment_event;

/* Any callback may be NULL. Start from all zeros. */
typedef struct xrast_observer {
    xrast_rect area; /* Only what touches these pixels is reported. */
    bool only_area;  /* Skip the pixels outside the area, which is faster but leaves them undrawn. */
    void *user;
    void (*clear)(void *user, xrast_rect area, uint32_t buffers, const xrast_pixel *value);
    void (*triangle)(void *user, const xrast_triangle_event *triangle);
    void (*fragment)(void *user, const xrast_fragment_event *fragment);
    bool skip_culled; /* Report nothing of culled triangles, which is faster. */
    /* NULL, or a byte for each pixel of the target in row order. Where it is 0, the pixel is outside the
     * area. */
    const uint8_t *mask;
    /* On the reference back end only: each texture read of a fragment's shader, before that fragment's
     * events. The sampler is the one that the shader declares, or else the one bound with the texture. */
    void (*texture_read)(void *user, const xrast_texture *texture, xrast_sampler sampler, float u, float v);
} xrast_observer;

/* Finishes the commands that wait, and copies the observer; NULL removes it.
 *
 * Every back end gives each pixel the same events in the same order. The reference goes a triangle at a time,
 * and reports each once. The others are many times faster, but go a tile at a time, and report a triangle
 * before each run of its fragments. With `only_area`, threads that have a context each may work on one target
 * at once, in bands that start at multiples of four rows. */
XRAST_API bool xrast_observe(xrast_context *context, const xrast_observer *observer,
                             xrast_diagnostics *diagnostics);

typedef enum xrast_command_kind {
    XRAST_COMMAND_CLEAR,
    XRAST_COMMAND_DRAW,
    XRAST_COMMAND_COPY,
} xrast_command_kind;

/* One call of xrast_clear, xrast_draw or xrast_copy, with the defaults of its description filled in. What it
 * points to is valid during the callback. */
typedef struct xrast_command {
    xrast_command_kind kind;
    const xrast_target *target;
    const xrast_clear_desc *clear;
    const xrast_draw_desc *draw;
    const xrast_texture *texture; /* A copy's, which is about to be filled from (x, y). */
    int32_t x, y;
} xrast_command;

typedef struct xrast_recorder {
    void *user;
    /* Called once for each valid command, before it runs. Returning false, after adding the reason, fails it.
     */
    bool (*command)(void *user, const xrast_command *command, xrast_diagnostics *diagnostics);
    bool skips_drawing; /* The commands are only recorded. */
} xrast_recorder;

/* Finishes the commands that wait, and copies the recorder; NULL removes it. */
XRAST_API bool xrast_set_recorder(xrast_context *context, const xrast_recorder *recorder,
                                  xrast_diagnostics *diagnostics);

/* "written", "stencil-fail", "depth-fail", "discarded" or "culled". */
XRAST_API const char *xrast_outcome_name(xrast_outcome outcome);

XRAST_END_DECLS

#endif
