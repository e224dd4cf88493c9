/* The vector code of the wide path, which each file of ../backends compiles for its instruction set as
 * KERNELS. */
#ifndef XR_CORE_WIDE_KERNELS_KERNELS_INC
#define XR_CORE_WIDE_KERNELS_KERNELS_INC

#include "core/wide/kernels/draw.inc"
#include "core/wide/kernels/geometry.inc"

const xr_kernels KERNELS = {run_geometry, draw_tile, sizeof(tile)};

#endif
