/* The rare triangle that has a vertex outside. */
#ifndef XR_RASTER_WIDE_CUT_H
#define XR_RASTER_WIDE_CUT_H

#include "raster/wide/worker.h"

/* Clips it, and adds what is left to the job's vertices and the workspace's triangles. */
void xr_cut_triangle(xr_worker *worker, xr_job *job, const xr_chunk *chunk, uint32_t triangle);

#endif
