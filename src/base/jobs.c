/* Tasks on a pool, with their diagnostics kept in order. */
#include "base/jobs.h"

#include "base/pool.h"

/* `done` stays false both for a job that failed and for one that never started. */
typedef struct xr_job {
    void (*body)(xr_task *task, void *data);
    void *data;
    xr_arena *arena;
    xrast_diagnostics *diagnostics;
    bool done;
} job;

/* Neither an arena nor a list of diagnostics has a lock, so each job gets its own of both. */
xr_arena *xr_jobs_add(xr_task *task, xr_jobs *jobs, void (*body)(xr_task *task, void *data), void *data)
{
    xr_arena *arena = xr_task_scratch(task).arena;
    XR_PUSH(task, *jobs, (job){body, data, arena, xr_make_diagnostics(task), false});
    return arena;
}

static bool run_job(void *jobs, size_t index, uint32_t worker)
{
    (void)worker;
    job *taken = (job *)jobs + index;
    taken->done = xr_task_run(taken->arena, taken->diagnostics, taken->body, taken->data);
    return taken->done;
}

/* Jobs start in order, so all those before a failed one have run. Later ones may or may not have, which is
 * why their diagnostics are dropped. */
void xr_jobs_run(xr_task *task, xr_jobs *jobs, uint32_t threads)
{
    xr_parallel_for(threads, jobs->count, run_job, jobs->items);
    for (size_t i = 0; i < jobs->count; i++) {
        const job *finished = &jobs->items[i];
        xr_diagnostics_append(task->diagnostics, finished->diagnostics);
        xr_abandon_unless(task, finished->done);
    }
    jobs->count = 0;
}

XR_DEFINE_ADOPT(adopt_monitor, xr_monitor, xr_monitor_destroy)

xr_monitor *xr_make_monitor(xr_task *task)
{
    return adopt_monitor(task, xr_allocated(xr_monitor_create(), task->diagnostics));
}
