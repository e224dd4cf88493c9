/* Worker threads: all parallel work runs on a pool. */
#ifndef XR_BASE_POOL_H
#define XR_BASE_POOL_H

#include "base/os.h"
#include "base/task.h"

typedef struct xr_pool xr_pool;

/* The calling thread is one of the workers. If a thread cannot start, the pool makes do with fewer. */
xr_pool *xr_pool_create(uint32_t workers, xrast_diagnostics *diagnostics);
void xr_pool_destroy(xr_pool *pool);
uint32_t xr_pool_size(const xr_pool *pool);

/* Calls work once on each worker, numbered from 0 (the caller), and waits for them all. The other workers run
 * in the default floating-point mode. */
void xr_pool_run(xr_pool *pool, void (*work)(void *data, uint32_t worker), void *data);

/* Calls work for each index below `count`, taken in order by up to `threads` threads (0 for every core), and
 * waits for them all. A call that returns false keeps further ones from starting. This cannot fail: with no
 * room for threads, the caller's does it all. */
void xr_parallel_for(uint32_t threads, size_t count, bool (*work)(void *data, size_t index, uint32_t worker),
                     void *data);

/* Jobs are independent tasks that run side by side, such as reading the files of a scene. */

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
