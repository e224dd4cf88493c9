/* The rare triangle that has a vertex outside. */
#ifndef XR_CORE_WIDE_CLIP_H
#define XR_CORE_WIDE_CLIP_H

#include "core/wide/worker.h"

/* Clips it, and adds what is left to the job's vertices and the workspace's triangles. */
void xr_clip_into_job(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk, uint32_t triangle);

#endif
