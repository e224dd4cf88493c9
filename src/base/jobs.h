/* Runs independent tasks side by side, such as reading the files of a scene. */
#ifndef XR_BASE_JOBS_H
#define XR_BASE_JOBS_H

#include "base/os.h"
#include "base/task.h"

/* All zeros is empty. */
typedef XR_LIST(struct xr_job) xr_jobs;

/* The body will run as a task on the arena that this returns, which goes with the caller's unless it is
 * destroyed sooner. */
xr_arena *xr_jobs_add(xr_task *task, xr_jobs *jobs, void (*body)(xr_task *task, void *data), void *data);

/* Runs and forgets the waiting jobs. Whatever the threads (0 for every core), diagnostics come in the order
 * that the jobs were added, up to the first failure. */
void xr_jobs_run(xr_task *task, xr_jobs *jobs, uint32_t threads);

/* A lock for what jobs share. It goes with the task's arena. */
xr_monitor *xr_make_monitor(xr_task *task);

#endif
