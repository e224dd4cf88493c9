/* The vector code of the wide path, which each backend_*.c compiles for its instruction set as KERNELS. */
#ifndef XR_RASTER_WIDE_KERNELS_H
#define XR_RASTER_WIDE_KERNELS_H

#include "raster/wide/geometry.h"
#include "raster/wide/tile_draw.h"

const xr_kernels KERNELS = {run_geometry, draw_tile};

#endif
