/* The wide path. It gives the reference's bytes, but turns the loops inside out: it goes a tile at a time
 * instead of a triangle at a time, so that a tile's pixels stay in one core's cache and no two threads ever
 * write the same pixel. Commands wait in queue.c, and then run in rounds of two stages:
 *
 * - The workers take jobs in order: a clear, or one chunk of a draw's mesh (job.c). Each shades and culls its
 *   job's triangles, and files them in its own bins, one for each tile (bins.c).
 * - They take tiles. A tile merges its bins back into the order of the jobs, and draws them.
 *
 * A round ends when its memory is spent, so memory does not grow with a frame. The vector code of both stages
 * is in kernels/; start at kernels.inc. */
#ifndef XR_CORE_WIDE_WIDE_H
#define XR_CORE_WIDE_WIDE_H

#include "base/bytes.h"
#include "base/memory.h"
#include "core/context.h"
#include "core/program/bytecode.h"
#include "core/reference/reference.h"

/* queue.c: what a context calls. */

typedef struct xr_queue xr_queue;
typedef struct xr_kernels xr_kernels;

/* NULL if memory runs out. */
xr_queue *xr_queue_create(const xr_kernels *kernels, uint32_t threads);
void xr_queue_destroy(xr_queue *queue);

typedef struct xr_queue_totals {
    uint32_t threads;
    double parallel_seconds;
    uint64_t shaded_pixels; /* in whole quads. Only this shows whether hidden surfaces were skipped. */
} xr_queue_totals;

/* No queue is one thread that has done nothing. */
xr_queue_totals xr_queue_describe(const xr_queue *queue);

/* All the commands that wait must be for one target, and must have something to cover. Adding one may run the
 * others first. After a failure, drop them. */
bool xr_queue_clear(xr_queue *queue, xrast_target *target, const xr_clear *clear,
                    xrast_diagnostics *diagnostics);
bool xr_queue_draw(xr_queue *queue, xrast_target *target, const xr_draw *draw,
                   xrast_diagnostics *diagnostics);
bool xr_queue_run(xr_queue *queue, xrast_diagnostics *diagnostics);
void xr_queue_drop(xr_queue *queue);

/* Adds draws of the list from `first` on, with the help of all threads, and returns how many. It stops short
 * where there is no room or a draw is faulty. */
size_t xr_queue_draws(xr_queue *queue, xrast_target *target, const xr_draw_list *draws, size_t first);

/* With an empty queue: draws at once, on the calling thread, and tells the observer. */
bool xr_queue_observe(xr_queue *queue, xrast_target *target, const xr_draw *draw,
                      const xrast_observer *observer, xrast_diagnostics *diagnostics);

/* Calls the function once on each of the threads, and waits for them all. */
void xr_queue_share(xr_queue *queue, void (*function)(void *data, uint32_t worker), void *data);

/* derived.c: what follows from a draw's state. These numbers steer the kernels, and choose their loops. */

/* Any compare function: it passes if (int32_t)(value + shift) < limit. For depth the value is incoming -
 * stored, and for stencil the stored word with only the bits that are read. */
typedef struct xr_comparison {
    uint32_t shift;
    int32_t limit;
} xr_comparison;

/* Only stencil can be written where a fragment fails. */
typedef enum xr_buffer_use { XR_UNUSED, XR_TESTED, XR_WRITTEN, XR_WRITTEN_ON_FAILURE } xr_buffer_use;

/* Any stencil operation, on the top byte of a word: xor, add with wrapping, then add and subtract without. */
typedef struct xr_derived_op {
    uint32_t flipped, wrapped, raised, lowered;
} xr_derived_op;

typedef struct xr_derived_face {
    xr_comparison comparison;
    xr_derived_op fail, depth_fail, pass;
} xr_derived_face;

typedef struct xr_derived_tests {
    xr_buffer_use depth, stencil;
    float depth_steps; /* 0 for float depth */
    xr_comparison depth_comparison;
    xr_derived_face faces[2];         /* back, front */
    uint32_t read_bits, written_bits; /* of the stencil, in its word */
    /* A fragment that fails the depth test has no effect, and would fail after any other of the draw too. */
    bool failure_is_final;
} xr_derived_tests;

typedef enum xr_blend_kind {
    XR_BLEND_REPLACE,
    XR_BLEND_SUM,      /* One One */
    XR_BLEND_MIX,      /* as the next, with two factors that add up to one */
    XR_BLEND_BY_ALPHA, /* constants, SrcAlpha and OneMinusSrcAlpha, added */
    XR_BLEND_ANY_SUM,  /* any factors, added */
    XR_BLEND_ANY,      /* any factors and equations */
    XR_BLEND_HALVES,   /* all blending on sRGB and half-float targets */
} xr_blend_kind;

/* In these two, a word has a byte for each channel. A factor is the operand that its masks choose, if any,
 * with the bits of `flip` inverted: 255 makes One or one minus the operand, and other bytes a constant. */
typedef struct xr_derived_factor {
    uint32_t source, destination, source_alpha, destination_alpha, saturated_alpha;
    uint32_t flip;
} xr_derived_factor;

/* Channels that are not written get Zero One. */
typedef struct xr_derived_blend {
    xr_blend_kind kind;
    uint32_t written[2]; /* the bits of each word of colour */
    xr_derived_factor source, destination;
    uint32_t equations[XRAST_BLEND_MAX + 1];
} xr_derived_blend;

xr_derived_tests xr_derive_tests(const xr_draw *draw);
xr_derived_blend xr_derive_blend(const xr_draw *draw);

/* What the first stage leaves for the second, and what a worker owns. */

enum {
    XR_MAX_LANES = 16, /* The room that an array leaves for a vector to run off its end. */
    XR_CHUNK_VERTICES = 3 * XR_CHUNK_PRIMITIVES,
    XR_MAX_KEPT = XR_MAX_CORNERS * XR_CHUNK_PRIMITIVES, /* triangles of a chunk, after clipping */
    XR_MAX_PAIRS = 1 << 19,                             /* of such a triangle and a tile that it crosses */
    /* What a tile can keep waiting to be shaded. */
    XR_MAX_PENDING_RECORDS = 8192,
    XR_MAX_PENDING_RUNS = 512,
    XR_MAX_TILES = (XRAST_MAX_SIDE / XR_TILE_SIDE) * (XRAST_MAX_SIDE / XR_TILE_SIDE),
};

_Static_assert(XR_CHUNK_VERTICES + XR_MAX_CORNERS * XR_CHUNK_PRIMITIVES <= 1 << 16 && XR_MAX_TILES <= 1 << 16,
               "vertices, triangles and tiles are numbered in 16 bits");

/* All that the chunks of one instance of a draw share. */
typedef struct xr_draw_call {
    const xr_draw *draw;
    uint32_t instance;
    const xr_bytecode *code;
    const uint32_t *vertex_constants, *fragment_constants;
    uint32_t varying_stride; /* The code's count, rounded up to four. */
    uint32_t list_count;     /* of stamp records: see kernels/tile.inc */
    bool tests_after_shading;
    bool needs_depth;    /* The triangles' own, for a test or for the shader. */
    bool shades_at_once; /* Otherwise its shading can wait, and is skipped where a later draw hides it. */
    bool hides_earlier;  /* Where it passes, it replaces all of the colour. */
    xr_derived_tests tests;
    xr_derived_blend blend;
} xr_draw_call;

/* What a job has left: a clear, or a chunk's vertices. */
typedef struct xr_chunk_job {
    uint32_t number; /* It may wrap around, but not within a round. */
    const xr_clear *clear;
    const xr_draw_call *call;
    const xr_draw *draw; /* The call's, so that both can be fetched at once. */
    size_t first_primitive;
    xr_window_vertex *positions;
    uint32_t *varyings;
    uint32_t vertex_count, vertex_capacity;
} xr_chunk_job;

/* A vertex that needs clipping has this x. Its y has a bit for each plane that it is beyond, in the order of
 * clip.c, and a last one for a position that cannot be projected. */
#define XR_OUTSIDE INT32_MIN

/* A triangle. A line or a point goes by that name too, and repeats its first vertex. */
typedef struct xr_corners {
    uint16_t vertices[3];
    uint16_t tag;
} xr_corners;

/* A tag is the primitive's number in its chunk, and two flags. Only a wireframe's edges have XR_TAG_BACK. */
enum { XR_TAG_INDEX = XR_CHUNK_PRIMITIVES - 1, XR_TAG_CLIPPED = 1 << 14, XR_TAG_BACK = 1 << 15 };

/* How far a pixel's outermost samples are from its centre, in subpixels. */
static inline int32_t xr_sample_reach(uint32_t samples)
{
    return XR_SUBPIXELS / 2 - (XR_SUBPIXELS / 2 >> __builtin_ctz(samples));
}

/* The triangles of one job that may touch one tile. */
typedef struct xr_segment {
    const struct xr_segment *next;
    const xr_chunk_job *job;
    const xr_corners *triangles;
    uint32_t count;
    uint32_t job_number;
} xr_segment;

/* What one worker has filed under one tile in this round, in the order of its jobs. */
typedef struct xr_bin {
    const xr_segment *first;
    xr_segment *last;
    size_t load; /* triangles */
} xr_bin;

/* The word that lies in memory as these two 16-bit numbers do. It serves vectors too. */
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define XR_ADJACENT(first, second) ((first) << 16 | (second))
#else
#define XR_ADJACENT(first, second) ((first) | (second) << 16)
#endif

/* What a job works in. It is too large to clear or to touch: a job uses the front of each array. */
typedef struct xr_job_space {
    uint32_t clip_positions[4][XR_CHUNK_VERTICES];
    /* The triangles that are not culled: the two words of their xr_corners, and their box of tiles. A box has
     * a byte each, from the lowest, for its first column, first row, last column and last row. */
    uint32_t corner_pairs[XR_MAX_KEPT + XR_MAX_LANES];
    uint32_t last_corners[XR_MAX_KEPT + XR_MAX_LANES];
    uint32_t boxes[XR_MAX_KEPT + XR_MAX_LANES];
    uint32_t pairs[XR_MAX_PAIRS]; /* For bins.c, cell << 16 | triangle. The kernels use it as spare room. */
    uint16_t used_cells[XR_MAX_TILES];
    uint32_t kept_count;
    xr_polygon polygon;
} xr_job_space;

/* Such a box, for pixels with both ends included. It serves vectors too. */
#define XR_TILE_BOX(left, top, right, bottom)                                                 \
    ((left) >> XR_TILE_SHIFT | (top) >> XR_TILE_SHIFT << 8 | (right) >> XR_TILE_SHIFT << 16 | \
     (bottom) >> XR_TILE_SHIFT << 24)

static inline xr_corners xr_kept_corners(const xr_job_space *space, uint32_t triangle)
{
    const uint32_t words[] = {space->corner_pairs[triangle], space->last_corners[triangle]};
    xr_corners corners;
    memcpy(&corners, words, sizeof corners);
    return corners;
}

/* Those of color.h, as plain tables. */
typedef struct xr_srgb_tables {
    uint8_t encoded[XR_SRGB_STEPS + 1];
    float decoded[256];
} xr_srgb_tables;

/* A draw that is being observed, as it was given. The workers get a copy that culls and covers no more than
 * they need. */
typedef struct xr_observation {
    const xrast_observer *observer;
    const xr_draw *draw;
} xr_observation;

/* A bump allocator: memory that is taken piece by piece and given back all at once. It is not cleared, and
 * its blocks are kept for the next use, so a frame faults in no new pages. All zeros is an empty one. */
typedef struct xr_bump_mark {
    struct xr_block *block, *oversized;
    size_t used;  /* of that block */
    size_t total; /* since the bump was emptied */
} xr_bump_mark;

typedef struct xr_bump {
    struct xr_block *blocks;
    xr_bump_mark top;
} xr_bump;

/* All that one thread owns. */
typedef struct xr_worker {
    _Alignas(128) xr_queue *queue; /* No two workers share a cache line. */
    const xr_kernels *kernels;
    xr_arena *arena; /* for a round */
    xr_task *task;
    xrast_target *target;
    xr_bump memory;   /* for a round */
    xr_bump uniforms; /* of the commands that this worker queued */
    uint64_t shaded_pixels;
    xr_specialiser specialiser;
    const xr_draw_call *call;          /* of the latest job */
    const xr_observation *observation; /* or NULL */

    xr_job_space *space;
    xr_bin *bins;          /* one for each tile */
    uint32_t *cell_counts; /* All zeros between jobs. */
    size_t load;           /* of all its bins */

    uint32_t *registers;
    uint32_t register_capacity;
    void *tile; /* the kernels' own */
    xr_srgb_tables *srgb;

    /* Why the task failed, if not for memory. */
    const xrast_program *overrun_program;
    uint32_t overrun;
} xr_worker;

/* The segments of a tile that are still to be drawn: a list from each worker that has any. */
typedef struct xr_tile_work {
    size_t tile;
    size_t next_tile; /* The worker's next, or after its last this one. */
    uint32_t list_count;
    const xr_segment *lists[XRAST_MAX_THREADS];
} xr_tile_work;

/* What each instruction set compiles for itself. */
struct xr_kernels {
    /* Fills in the job's vertices and the job space's triangles. */
    void (*run_geometry)(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk);
    void (*bin_triangles)(xr_worker *worker, const xr_chunk_job *job);
    void (*draw_tile)(xr_worker *worker, xr_tile_work *work);
    size_t tile_size;
};

extern const xr_kernels xr_portable_kernels, xr_sse2_kernels, xr_avx2_kernels, xr_avx512_kernels,
    xr_neon_kernels, xr_simd128_kernels;

/* worker.c */

/* Aligned to a cache line; NULL if memory runs out. */
void *xr_bump_take(xr_bump *bump, size_t size);

/* Gives back what was taken since `top` had this value, or with all zeros everything. */
void xr_bump_rewind(xr_bump *bump, xr_bump_mark mark);

/* These leave the worker's task if memory runs out. */
void xr_worker_begin_round(xr_worker *worker, xrast_target *target);
const xr_srgb_tables *xr_worker_srgb(xr_worker *worker);
void *xr_worker_take(xr_worker *worker, size_t size) __attribute__((returns_nonnull));
uint32_t *xr_worker_registers(xr_worker *worker, const xr_stage_code *code) __attribute__((returns_nonnull));

/* Fails the round, for a shader's XR_OUTPUT_OVERRUN that is not 0. */
_Noreturn void xr_worker_overrun(xr_worker *worker, const xr_draw_call *call, uint32_t overrun);

void xr_worker_release(xr_worker *worker);

/* job.c */

void xr_worker_run_clear(xr_worker *worker, uint32_t number, const xr_clear *clear);
void xr_worker_run_chunk(xr_worker *worker, uint32_t number, const xr_draw *draw, uint32_t instance,
                         const xr_chunk *whole);

/* Clips one primitive, and adds what is left to the job's vertices and the job space's triangles. */
void xr_clip_into_job(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk, uint32_t primitive);

/* bins.c */

/* Adds a segment, of `count` triangles or a clear's none, to the bins of a box of tiles. */
void xr_bin_segment(xr_worker *worker, xr_pixel_box tiles, const xr_chunk_job *job,
                    const xr_corners *triangles, size_t count);

/* Room for the triangles of segments, with padding for a vector. */
xr_corners *xr_take_corners(xr_worker *worker, size_t count);

/* Files the job space's triangles under the tiles that they cross. */
void xr_bin_triangles(xr_worker *worker, const xr_chunk_job *job);

/* A tile's segments, in the order of their jobs. NULL after the last. */
const xr_segment *xr_next_segment(xr_tile_work *work);

#endif
