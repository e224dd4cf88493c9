/* The vector code of the wide path, which each file of ../backends compiles for its instruction set as
 * KERNELS. */
#ifndef XR_CORE_WIDE_KERNELS_KERNELS_INC
#define XR_CORE_WIDE_KERNELS_KERNELS_INC

#include "core/wide/kernels/bin.inc"
#include "core/wide/kernels/draw.inc"

const xr_kernels KERNELS = {run_geometry, bin_triangles, draw_tile, sizeof(tile)};

#endif
