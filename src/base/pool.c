#include "base/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/float_mode.h"
#include "base/task.h"

/* A frame's stages follow each other within microseconds, and waking a sleeper takes longer than that. */
enum { YIELDS_BEFORE_SLEEP = 200 };

/* The usual 8 MiB for each of many threads would use up a limit on address space. */
enum { STACK_BYTES = 1 << 20 };

typedef struct worker {
    xr_pool *pool;
    pthread_t thread;
} worker;

struct xr_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint round;    /* Counts the calls of xr_pool_run. */
    atomic_uint finished; /* The last round that every worker has finished. */
    atomic_uint busy;
    void (*work)(void *data, uint32_t worker); /* NULL ends the threads. */
    void *data;
    uint32_t size;
    worker workers[];
};

uint32_t xr_core_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1;
}

static void announce(xr_pool *pool, atomic_uint *counter, unsigned value)
{
    pthread_mutex_lock(&pool->lock);
    atomic_store(counter, value);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void wait_for(xr_pool *pool, atomic_uint *counter, unsigned value)
{
    for (int i = 0; i < YIELDS_BEFORE_SLEEP; i++) {
        if (atomic_load(counter) == value) {
            return;
        }
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (atomic_load(counter) != value) {
        pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

static void *serve(void *data)
{
    const worker *self = data;
    xr_pool *pool = self->pool;
    xr_float_mode_enter();
    for (unsigned round = 1;; round++) {
        wait_for(pool, &pool->round, round);
        if (!pool->work) {
            return NULL;
        }
        pool->work(pool->data, (uint32_t)(self - pool->workers));
        if (atomic_fetch_sub(&pool->busy, 1) == 1) {
            announce(pool, &pool->finished, round);
        }
    }
}

/* Workers block every signal, so that those sent to the process go to the caller's own threads. */
static void start_threads(xr_pool *pool, uint32_t workers)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    for (pool->size = 1; pool->size < workers; pool->size++) {
        worker *added = &pool->workers[pool->size];
        added->pool = pool;
        if (pthread_create(&added->thread, &attributes, serve, added) != 0) {
            break;
        }
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
}

xr_pool *xr_pool_create(uint32_t workers, xrast_diagnostics *diagnostics)
{
    xr_pool *pool = calloc(1, sizeof *pool + workers * sizeof(worker));
    if (!pool) {
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    start_threads(pool, workers);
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
        pthread_join(pool->workers[i].thread, NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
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
