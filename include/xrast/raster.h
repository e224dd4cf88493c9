/* The rasterizer. A frame is a list of clears, draws and copies, which take effect in order:
 *
 *     xrast_clear(context, target, &clear, diagnostics);
 *     xrast_draw(context, target, &draw, diagnostics);
 *     xrast_finish(context, diagnostics);
 *
 * A command may run at any time up to xrast_finish. It takes its description, its mesh and its bindings'
 * values as they are at the call; its program, textures and stats must live until then. After a failure the
 * waiting commands are dropped, the target's pixels are unspecified, and the context is ready for another
 * frame. Passing on the NULL of a call that failed is such a failure, not a crash.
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
    uint32_t buffers; /* xrast_buffer bits. Those that the target lacks are ignored. */
    xrast_rect area;  /* Only the part that is on the target is cleared. */
    float color[4];   /* Stored as a shader's output is. */
    uint32_t depth; /* From 0 (near) to XRAST_DEPTH_MAX (far), whatever the target's format and convention. */
    uint8_t stencil;
    bool srgb; /* As in xrast_blend_state. */
    /* Set by xrast_clear_desc_default. Without it, an `area` that is left out is the whole target, and
     * `buffers` and `depth` then take their defaults if they are 0. So (xrast_clear_desc){.color = {1, 0, 0,
     * 1}} works. */
    bool from_default;
} xrast_clear_desc;

/* All buffers of the whole target, to transparent black, far and 0. */
XRAST_API xrast_clear_desc xrast_clear_desc_default(void);

/* A NULL description takes the defaults. */
XRAST_API bool xrast_clear(xrast_context *context, xrast_target *target, const xrast_clear_desc *clear,
                           xrast_diagnostics *diagnostics);

typedef struct xrast_draw_stats {
    uint64_t triangles;         /* or lines or points, given to the draw, in all its instances */
    uint64_t fragments;         /* pixels with a sample that is covered by one that was not culled */
    uint64_t fragments_written; /* those with a sample that passed both tests and was not discarded */
} xrast_draw_stats;

/* Only the mesh and the bindings must be set. Any other field that is all zeros takes its default. */
typedef struct xrast_draw_desc {
    const xrast_mesh *mesh;
    const xrast_bindings *bindings;
    xrast_state state;
    xrast_rect viewport;     /* Where clip space lands; nothing is drawn outside it. The whole target. */
    xrast_draw_stats *stats; /* If not NULL, the draw's counts are added to it. */
    xrast_rect scissor;      /* Nothing is drawn outside this either. No limit. */
    float depth_range[2];    /* Where the near and far planes land, from 0 (near) to 1 (far). 0 and 1. */
    /* The part of the mesh's indices to draw, which must be whole triangles or lines. From the first index
     * to the last. */
    size_t first_index, index_count;
    uint32_t instances; /* How many times to draw it, with SV_InstanceID counting from 0. Once. */
    const char *name;   /* What the tools call the draw, if it is recorded. */
} xrast_draw_desc;

/* The default state and the whole target. The mesh and the bindings are left to set. */
XRAST_API xrast_draw_desc xrast_draw_desc_default(void);

/* In clip space y is up, and z runs from -w (near) to w (far) as in OpenGL, unless the target has reversed Z.
 */
XRAST_API bool xrast_draw(xrast_context *context, xrast_target *target, const xrast_draw_desc *draw,
                          xrast_diagnostics *diagnostics);

/* Fills a one-layer texture from the area of the target that has its size and its top left at (x, y), with
 * the values that xrast_target_pixel gives. An XRAST_TEXEL_FLOAT texture gets depth, as xrast_depth_to_number
 * has it, but of the pixel's farthest sample. Any other gets colour: bytes go to bytes as they are, and to or
 * from halves as the numbers that they stand for. */
XRAST_API bool xrast_copy(xrast_context *context, const xrast_target *target, int32_t x, int32_t y,
                          xrast_texture *texture, xrast_diagnostics *diagnostics);

/* Runs the commands that are still waiting. */
XRAST_API bool xrast_finish(xrast_context *context, xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
