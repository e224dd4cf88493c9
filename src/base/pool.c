/* A pool of threads that work in rounds. The caller stores the work, and then counts `round` up. Each worker
 * waits for that number, does the work, and counts `busy` down. The last of them sets `finished`, which the
 * caller waits for. The counters are atomic, so they also make `work` and `data` visible. */
#include "base/pool.h"

#include <stdatomic.h>

#include "base/float_mode.h"
#include "base/memory.h"

/* A frame's stages follow each other within microseconds, and waking a sleeper takes longer than that. */
enum { YIELDS_BEFORE_SLEEP = 200 };

/* The usual 8 MiB for each of many threads would use up a limit on address space. */
enum { STACK_BYTES = 1 << 20 };

typedef struct worker {
    xr_pool *pool;
    xr_thread *thread;
} worker;

struct xr_pool {
    xr_monitor *monitor;
    atomic_uint round;    /* Counts the calls of xr_pool_run. */
    atomic_uint finished; /* The last round that every worker has finished. */
    atomic_uint busy;
    void (*work)(void *data, uint32_t worker); /* NULL ends the threads. */
    void *data;
    uint32_t size;
    worker workers[];
};

/* The counter changes under the lock, so that a waiter cannot test it, miss the change, and then sleep. */
static void announce(xr_pool *pool, atomic_uint *counter, unsigned value)
{
    xr_monitor_lock(pool->monitor);
    atomic_store(counter, value);
    xr_monitor_wake_all(pool->monitor);
    xr_monitor_unlock(pool->monitor);
}

/* Spins for a while, and then sleeps until the counter is announced. */
static void wait_for(xr_pool *pool, atomic_uint *counter, unsigned value)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (atomic_load(counter) == value) {
            return;
        }
        xr_thread_yield();
    }
    xr_monitor_lock(pool->monitor);
    while (atomic_load(counter) != value) {
        xr_monitor_wait(pool->monitor);
    }
    xr_monitor_unlock(pool->monitor);
}

/* The life of a worker thread. The last one to finish a round tells the caller. */
static void serve(void *data)
{
    const worker *self = data;
    xr_pool *pool = self->pool;
    xr_float_mode_enter();
    for (unsigned round = 1;; round++) {
        wait_for(pool, &pool->round, round);
        if (!pool->work) {
            return;
        }
        pool->work(pool->data, (uint32_t)(self - pool->workers));
        if (atomic_fetch_sub(&pool->busy, 1) == 1) {
            announce(pool, &pool->finished, round);
        }
    }
}

xr_pool *xr_pool_create(uint32_t workers, xrast_diagnostics *diagnostics)
{
    xr_pool *pool = xr_calloc(1, sizeof *pool + workers * sizeof(worker));
    xr_monitor *monitor = pool ? xr_monitor_create() : NULL;
    if (!monitor) {
        xr_free(pool);
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    pool->monitor = monitor;
    /* Worker 0 is the caller, and has no thread of its own. */
    for (pool->size = 1; pool->size < workers; pool->size++) {
        worker *added = &pool->workers[pool->size];
        added->pool = pool;
        added->thread = xr_thread_start(serve, added, STACK_BYTES);
        if (!added->thread) {
            break;
        }
    }
    return pool;
}

static unsigned begin_round(xr_pool *pool, void (*work)(void *data, uint32_t worker), void *data)
{
    const unsigned round = atomic_load(&pool->round) + 1;
    pool->work = work;
    pool->data = data;
    atomic_store(&pool->busy, pool->size - 1);
    announce(pool, &pool->round, round);
    return round;
}

void xr_pool_destroy(xr_pool *pool)
{
    if (!pool) {
        return;
    }
    begin_round(pool, NULL, NULL);
    for (uint32_t i = 1; i < pool->size; i++) {
        xr_thread_join(pool->workers[i].thread);
    }
    xr_monitor_destroy(pool->monitor);
    xr_free(pool);
}

uint32_t xr_pool_size(const xr_pool *pool)
{
    return pool->size;
}

void xr_pool_run(xr_pool *pool, void (*work)(void *data, uint32_t worker), void *data)
{
    const unsigned round = begin_round(pool, work, data);
    work(data, 0);
    if (pool->size > 1) {
        wait_for(pool, &pool->finished, round);
    }
}

typedef struct loop {
    bool (*work)(void *data, size_t index, uint32_t worker);
    void *data;
    size_t count;
    atomic_size_t next;
} loop;

/* Each thread takes the next index when it is free, so uneven work shares itself out. Moving `next` to the
 * end stops them all. */
static void take_indices(void *data, uint32_t worker_index)
{
    loop *shared = data;
    for (size_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;) {
        if (!shared->work(shared->data, index, worker_index)) {
            atomic_store(&shared->next, shared->count);
        }
    }
}

void xr_parallel_for(uint32_t threads, size_t count, bool (*work)(void *data, size_t index, uint32_t worker),
                     void *data)
{
    loop shared = {.work = work, .data = data, .count = count};
    threads = threads ? threads : xr_core_count();
    threads = count < threads ? (uint32_t)count : threads;
    xr_pool *pool = threads > 1 ? xr_pool_create(threads, NULL) : NULL;
    if (pool) {
        xr_pool_run(pool, take_indices, &shared);
        xr_pool_destroy(pool);
    } else {
        take_indices(&shared, 0);
    }
}

/* Jobs. */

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

static bool run_job(void *jobs, size_t index, uint32_t worker_index)
{
    (void)worker_index;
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
