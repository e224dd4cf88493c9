/* The vector code of the wide path. Each file of ../backends chooses an instruction set, and compiles this
 * for it as KERNELS. The files below are the parts of that one unit, and each uses only those before it.
 * draw.inc, the last, is the place to start reading about tiles.
 *
 * - A vector has LANES lanes of 32 bits: f32v, i32v or u32v. u16v is the same bits as twice as many lanes. A
 *   vmask has a truth for each lane, and mask_bits makes a bit of each. core/simd/vector.h has the rest.
 * - XR_INLINE functions are always inlined, and EACH_OF loops always unrolled. So where a caller passes a
 *   constant, often from a switch, it gets a copy of the loop that has no test of that argument in it.
 * - Loops copy what they need into locals first. Otherwise the compiler must assume that each store may have
 *   changed those values, and load them again.
 * - sign_bits makes a bit of each lane's sign. So a - b stands for a < b, and | and & join such tests.
 * - Arrays are padded, and a loop's last vector may run off the end, over values that nobody reads. */
#include "core/simd/functions.h"
#include "core/simd/widths.h"
#include "core/wide/wide.h"

_Static_assert(LANES <= XR_MAX_LANES && LANES <= XR_CHUNK_PADDING, "vectors run off the ends of arrays");

/* For a hot loop that would have too few registers inside its one caller. */
#define XR_OUT_OF_LINE static __attribute__((noinline))

/* A bit for each lane that is in use, when `count` items are left. */
XR_INLINE uint32_t first_lanes(size_t count)
{
    return count < LANES ? (1U << count) - 1 : ALL_LANES;
}

XR_INLINE uint32_t nonzero_lanes(u32v words)
{
    return ALL_LANES & ~mask_bits(i_equal((i32v)words, i_splat(0)));
}

XR_INLINE void copy_lanes(uint32_t *to, const uint32_t *from, size_t lanes)
{
    for (size_t at = 0; at < lanes; at += LANES) {
        u_store(to + at, u_load(from + at));
    }
}

/* clang-format off */
#include "core/wide/kernels/halves.inc"       /* half floats and sRGB bytes */
#include "core/wide/kernels/level.inc"        /* choosing mip levels */
#include "core/wide/kernels/sample.inc"       /* reading textures */
#include "core/wide/kernels/chain.inc"        /* a shader's arithmetic */
#include "core/wide/kernels/machine.inc"      /* running a shader on a batch of lanes */
#include "core/wide/kernels/geometry.inc"     /* the first stage: vertices, culling and binning */
#include "core/wide/kernels/tile.inc"         /* the second stage's data */
#include "core/wide/kernels/set_up.inc"       /* a triangle's edges and depth within the tile */
#include "core/wide/kernels/cover.inc"        /* the samples that it covers */
#include "core/wide/kernels/test.inc"         /* stencil and depth */
#include "core/wide/kernels/batch.inc"        /* packing what passed into lanes */
#include "core/wide/kernels/inputs.inc"       /* interpolation */
#include "core/wide/kernels/color.inc"        /* fetching and resolving the tile's colour */
#include "core/wide/kernels/blend_halves.inc" /* blending half floats */
#include "core/wide/kernels/blend.inc"        /* blending bytes */
#include "core/wide/kernels/observe.inc"      /* what an observed draw does instead */
#include "core/wide/kernels/shade.inc"        /* from inputs to blending, for each batch */
#include "core/wide/kernels/pending.inc"      /* putting that off, in case it is hidden */
#include "core/wide/kernels/draw.inc"         /* all of one tile */
/* clang-format on */

const xr_kernels KERNELS = {run_geometry, bin_triangles, draw_tile, sizeof(tile)};
