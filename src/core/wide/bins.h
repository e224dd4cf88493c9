/* Filing a job under the tiles that it touches, and reading a tile's jobs back in order. */
#ifndef XR_CORE_WIDE_BINS_H
#define XR_CORE_WIDE_BINS_H

#include "core/wide/worker.h"

void xr_bin_area(xr_worker *worker, const xr_chunk_job *job, xr_pixel_box area);

/* Files the workspace's triangles. */
void xr_bin_triangles(xr_worker *worker, const xr_chunk_job *job);

/* NULL after the last. */
const xr_segment *xr_next_segment(xr_tile_work *work);

#endif
