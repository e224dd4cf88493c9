#include "base/jobs.h"

#include <stdatomic.h>

#include "base/pool.h"

typedef struct xr_job {
    void (*body)(xr_task *task, void *data);
    void *data;
    xr_arena *arena;
    xrast_diagnostics *diagnostics;
    bool done;
} job;

typedef struct queue {
    const xr_jobs *jobs;
    atomic_size_t next;
    atomic_bool failed;
} queue;

static void release_diagnostics(void *diagnostics)
{
    xrast_diagnostics_destroy(diagnostics);
}

xrast_diagnostics *xr_make_diagnostics(xr_task *task)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    if (!diagnostics) {
        xr_report_out_of_memory(task->diagnostics);
        xr_abandon(task);
    }
    xr_defer(task, release_diagnostics, diagnostics);
    return diagnostics;
}

xr_arena *xr_jobs_add(xr_task *task, xr_jobs *jobs, void (*body)(xr_task *task, void *data), void *data)
{
    xr_arena *arena = xr_task_scratch(task).arena;
    XR_PUSH(task, *jobs, (job){body, data, arena, xr_make_diagnostics(task), false});
    return arena;
}

static void work(void *data, uint32_t worker)
{
    (void)worker;
    queue *shared = data;
    for (size_t index; !atomic_load(&shared->failed) &&
                       (index = atomic_fetch_add(&shared->next, 1)) < shared->jobs->count;) {
        job *taken = &shared->jobs->items[index];
        taken->done = xr_task_run(taken->arena, taken->diagnostics, taken->body, taken->data);
        if (!taken->done) {
            atomic_store(&shared->failed, true);
        }
    }
}

static void run_all(const xr_jobs *jobs, uint32_t threads)
{
    queue shared = {.jobs = jobs};
    const size_t workers = jobs->count < threads ? jobs->count : threads;
    xr_pool *pool = workers > 1 ? xr_pool_create((uint32_t)workers, NULL) : NULL;
    if (pool) {
        xr_pool_run(pool, work, &shared);
        xr_pool_destroy(pool);
    } else {
        work(&shared, 0);
    }
}

void xr_jobs_run(xr_task *task, xr_jobs *jobs, uint32_t threads)
{
    run_all(jobs, threads ? threads : xr_core_count());
    for (size_t i = 0; i < jobs->count; i++) {
        const job *finished = &jobs->items[i];
        for (size_t entry = 0; entry < xrast_diagnostics_count(finished->diagnostics); entry++) {
            xrast_diagnostics_add(task->diagnostics, xrast_diagnostics_get(finished->diagnostics, entry));
        }
        if (!finished->done) {
            xr_abandon(task);
        }
    }
    jobs->count = 0;
}
