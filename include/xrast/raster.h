/* The rasterizer. A frame is a list of clears, draws and copies, which take effect in order:
 *
 *     xrast_clear(context, target, &clear, diagnostics);
 *     xrast_draw(context, target, &draw, diagnostics);
 *     xrast_finish(context, diagnostics);
 *
 * A command may run at any time up to xrast_finish. Its description and its bindings' values are copied at
 * once; its target, mesh, program, textures and stats must live until then. After a failure the waiting
 * commands are dropped, the target's pixels are unspecified, and the context is ready for another frame.
 *
 * One thread at a time may use a context. The bytes do not depend on the back end or the thread count. */
#ifndef XRAST_RASTER_H
#define XRAST_RASTER_H

#include <xrast/mesh.h>
#include <xrast/program.h>
#include <xrast/state.h>
#include <xrast/target.h>

XRAST_BEGIN_DECLS

#define XRAST_MAX_THREADS 256

/* The back ends that run on this CPU, from "reference" up to the fastest. NULL past the last. */
XRAST_API const char *xrast_backend_name(size_t index);

/* The fastest of them. */
XRAST_API const char *xrast_backend_default(void);

typedef struct xrast_context_desc {
    const char *backend; /* NULL for the default */
    uint32_t threads;    /* 0 for the cores that this process may use */
} xrast_context_desc;

typedef struct xrast_context xrast_context;

XRAST_API xrast_context_desc xrast_context_desc_default(void);

/* A NULL desc takes the defaults. */
XRAST_API xrast_context *xrast_context_create(const xrast_context_desc *desc, xrast_diagnostics *diagnostics);

/* Drops any commands that are still waiting. */
XRAST_API void xrast_context_destroy(xrast_context *context);

/* The back end and the thread count in use. */
XRAST_API xrast_context_desc xrast_context_describe(const xrast_context *context);

/* Seconds since the context was made that it spent in stages which all its threads share. The rest of a
 * frame's time is serial. */
XRAST_API double xrast_context_parallel_seconds(const xrast_context *context);

typedef struct xrast_clear_desc {
    uint32_t buffers; /* xrast_buffer bits */
    xrast_rect area;  /* Cut to the target. */
    float color[4];   /* Becomes bytes as a shader's output does. */
    uint32_t depth;   /* 0 to XRAST_DEPTH_MAX */
    uint8_t stencil;
} xrast_clear_desc;

/* All buffers of the whole target, to transparent black, far and 0. */
XRAST_API xrast_clear_desc xrast_clear_desc_default(void);

XRAST_API bool xrast_clear(xrast_context *context, xrast_target *target, const xrast_clear_desc *clear,
                           xrast_diagnostics *diagnostics);

typedef struct xrast_draw_stats {
    uint64_t triangles;         /* in the mesh */
    uint64_t fragments;         /* pixels covered by triangles that were not culled */
    uint64_t fragments_written; /* those that passed both tests and were not discarded */
} xrast_draw_stats;

typedef struct xrast_draw_desc {
    const xrast_mesh *mesh;
    const xrast_bindings *bindings;
    xrast_state state;
    xrast_rect viewport;     /* Nothing is drawn outside it. All zeros means the whole target. */
    xrast_draw_stats *stats; /* If not NULL, the draw's counts are added to it. */
} xrast_draw_desc;

/* The default state and the whole target. The mesh and the bindings are left to set. */
XRAST_API xrast_draw_desc xrast_draw_desc_default(void);

/* Clip space is OpenGL's: y is up, and z runs from -w (near) to w (far). */
XRAST_API bool xrast_draw(xrast_context *context, xrast_target *target, const xrast_draw_desc *draw,
                          xrast_diagnostics *diagnostics);

/* Fills a one-layer texture from the area of the target that has its size and its top left at (x, y).
 * An XRAST_TEXEL_FLOAT texture gets depth, from 0 to 1; any other gets colour. */
XRAST_API bool xrast_copy(xrast_context *context, const xrast_target *target, int32_t x, int32_t y,
                          xrast_texture *texture, xrast_diagnostics *diagnostics);

/* Runs the commands that are still waiting. */
XRAST_API bool xrast_finish(xrast_context *context, xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
