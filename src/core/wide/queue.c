#include "core/wide/queue.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "base/pool.h"
#include "core/wide/worker.h"

enum {
    MAX_COMMANDS = 4096,
    MAX_UNIFORM_BYTES = 4 << 20,
    ROUND_BYTES = 16 << 20, /* Small enough for the last-level cache, large enough to keep workers busy. */
    ROUND_BYTES_PER_WORKER = 1 << 20,
    HEAVY_TILE = 4, /* times the mean load */
};

typedef struct command {
    uint64_t end_job; /* One past its last. */
    bool is_clear;
    union {
        xr_clear clear;
        xr_draw draw;
    };
} command;

struct xr_queue {
    const xr_kernels *kernels;
    xr_pool *pool;
    uint32_t worker_count;
    xr_worker *workers;
    xr_arena *arenas[XRAST_MAX_THREADS];
    double parallel_seconds;

    xrast_target *target; /* NULL if no commands wait, or if their target has been destroyed. */
    xr_bump uniforms;
    size_t command_count;
    uint64_t job_count;

    /* The round in hand. */
    void (*stage)(xr_queue *queue, xr_worker *worker);
    atomic_bool failed;
    atomic_uint_fast64_t next_job;
    atomic_size_t next_tile, round_bytes;

    command commands[MAX_COMMANDS];
};

xr_queue *xr_queue_create(const xr_kernels *kernels, uint32_t threads, xrast_diagnostics *diagnostics)
{
    xr_queue *queue = xr_calloc(1, sizeof *queue);
    xr_worker *workers = xr_aligned_alloc(threads * sizeof *workers);
    xr_pool *pool = queue && workers ? xr_pool_create(threads, NULL) : NULL;
    if (!pool) {
        xr_free(queue);
        xr_aligned_free(workers);
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    queue->kernels = kernels;
    queue->pool = pool;
    queue->worker_count = xr_pool_size(pool);
    queue->workers = memset(workers, 0, threads * sizeof *workers);
    return queue;
}

void xr_queue_destroy(xr_queue *queue)
{
    if (!queue) {
        return;
    }
    xr_queue_drop(queue);
    xr_pool_destroy(queue->pool);
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        xr_worker_release(&queue->workers[i]);
    }
    xr_bump_release(&queue->uniforms);
    xr_aligned_free(queue->workers);
    xr_free(queue);
}

uint32_t xr_queue_threads(const xr_queue *queue)
{
    return queue->worker_count;
}

double xr_queue_parallel_seconds(const xr_queue *queue)
{
    return queue->parallel_seconds;
}

static void run_job(const xr_queue *queue, xr_worker *worker, const command *owner, uint64_t job)
{
    if (owner->is_clear) {
        xr_worker_run_clear(worker, (uint32_t)job, &owner->clear);
    } else {
        const xrast_mesh *mesh = owner->draw.mesh;
        const xr_chunk *chunk = &mesh->chunks.items[mesh->chunks.count - (owner->end_job - job)];
        xr_worker_run_chunk(worker, (uint32_t)job, &owner->draw, chunk, queue->kernels);
    }
}

/* Every job that is taken is finished, so a round's jobs follow each other without a gap. */
static void run_jobs(xr_queue *queue, xr_worker *worker)
{
    const size_t budget = ROUND_BYTES + (size_t)queue->worker_count * ROUND_BYTES_PER_WORKER;
    const command *owner = queue->commands;
    xr_worker_begin_round(worker, queue->target);
    for (size_t spent = 0; spent < budget && !atomic_load(&queue->failed);) {
        const uint64_t job = atomic_fetch_add(&queue->next_job, 1);
        if (job >= queue->job_count) {
            return;
        }
        while (owner->end_job <= job) {
            owner++;
        }
        const size_t before = worker->memory.top.total;
        run_job(queue, worker, owner, job);
        const size_t added = worker->memory.top.total - before;
        spent = atomic_fetch_add(&queue->round_bytes, added) + added;
    }
}

/* Returns the tile's load. */
static size_t gather_work(const xr_queue *queue, size_t tile, xr_tile_work *work)
{
    size_t load = 0;
    work->column = (int32_t)tile % queue->target->tiles_across;
    work->row = (int32_t)tile / queue->target->tiles_across;
    work->list_count = 0;
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        const xr_bin *bin = &queue->workers[i].bins[tile];
        if (bin->first) {
            work->lists[work->list_count++] = bin->first;
            load += bin->load;
        }
    }
    return load;
}

/* Two sweeps, the first for heavy tiles, so that nobody is left with one at the end. */
static void run_tiles(xr_queue *queue, xr_worker *worker)
{
    const size_t tiles = (size_t)queue->target->tiles_across * (size_t)queue->target->tiles_down;
    size_t total_load = 0;
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        total_load += queue->workers[i].load;
    }
    while (!atomic_load(&queue->failed)) {
        const size_t turn = atomic_fetch_add(&queue->next_tile, 1);
        if (turn >= 2 * tiles) {
            return;
        }
        xr_tile_work work;
        const bool heavy = gather_work(queue, turn % tiles, &work) * tiles > HEAVY_TILE * total_load;
        if (work.list_count && heavy == (turn < tiles)) {
            queue->kernels->draw_tile(worker, &work);
        }
    }
}

typedef struct shift {
    xr_queue *queue;
    xr_worker *worker;
} shift;

static void work_in_task(xr_task *task, void *data)
{
    const shift *on = data;
    on->worker->task = task;
    on->queue->stage(on->queue, on->worker);
}

static void work(void *data, uint32_t number)
{
    xr_queue *queue = data;
    shift on = {queue, &queue->workers[number]};
    if (!queue->arenas[number]) {
        queue->arenas[number] = xr_arena_create(NULL);
    }
    if (!xr_task_run(queue->arenas[number], NULL, work_in_task, &on)) {
        atomic_store(&queue->failed, true);
    }
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void xr_queue_share(xr_queue *queue, void (*function)(void *data, uint32_t worker), void *data)
{
    const double start = seconds_now();
    xr_pool_run(queue->pool, function, data);
    queue->parallel_seconds += seconds_now() - start;
}

static bool run_stage(xr_queue *queue, void (*stage)(xr_queue *queue, xr_worker *worker))
{
    queue->stage = stage;
    xr_queue_share(queue, work, queue);
    return !atomic_load(&queue->failed);
}

static bool run_round(xr_queue *queue)
{
    atomic_store(&queue->round_bytes, 0);
    atomic_store(&queue->next_tile, 0);
    const bool done = run_stage(queue, run_jobs) && run_stage(queue, run_tiles);
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        xr_arena_destroy(queue->arenas[i]);
        queue->arenas[i] = NULL;
    }
    return done;
}

static void report_failure(xr_queue *queue, xrast_diagnostics *diagnostics)
{
    bool reported = false;
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        xr_worker *worker = &queue->workers[i];
        if (worker->overrun && !reported) {
            xr_report_overrun(worker->overrun_program, worker->overrun, diagnostics);
            reported = true;
        }
        worker->overrun = 0;
    }
    if (!reported) {
        xr_report_out_of_memory(diagnostics);
    }
}

void xr_queue_drop(xr_queue *queue)
{
    if (queue->target) {
        queue->target->holder = NULL;
    }
    queue->target = NULL;
    queue->command_count = 0;
    queue->job_count = 0;
    xr_bump_empty(&queue->uniforms);
}

bool xr_queue_finish(xr_queue *queue, xrast_diagnostics *diagnostics)
{
    bool done = true;
    atomic_store(&queue->failed, false);
    atomic_store(&queue->next_job, 0);
    while (done && atomic_load(&queue->next_job) < queue->job_count && queue->target) {
        done = run_round(queue);
    }
    if (!done) {
        report_failure(queue, diagnostics);
    }
    xr_queue_drop(queue);
    return done;
}

/* NULL after a failure. */
static command *add_command(xr_queue *queue, xrast_target *target, size_t jobs,
                            xrast_diagnostics *diagnostics)
{
    const bool full = queue->command_count == MAX_COMMANDS || queue->uniforms.top.total > MAX_UNIFORM_BYTES;
    if ((full || target != queue->target) && !xr_queue_finish(queue, diagnostics)) {
        return NULL;
    }
    command *added = &queue->commands[queue->command_count++];
    queue->target = target;
    target->holder = &queue->target;
    queue->job_count += jobs;
    added->end_job = queue->job_count;
    return added;
}

bool xr_queue_clear(xr_queue *queue, xrast_target *target, const xr_clear *clear,
                    xrast_diagnostics *diagnostics)
{
    command *added = add_command(queue, target, 1, diagnostics);
    if (added) {
        added->is_clear = true;
        added->clear = *clear;
    }
    return added != NULL;
}

bool xr_queue_draw(xr_queue *queue, xrast_target *target, const xr_draw *draw, xrast_diagnostics *diagnostics)
{
    command *added = add_command(queue, target, draw->mesh->chunks.count, diagnostics);
    if (!added) {
        return false;
    }
    const size_t texture_size = draw->program->texture_slots * sizeof *draw->uniforms.textures;
    const size_t number_size = draw->program->number_slots * sizeof *draw->uniforms.numbers;
    char *copy = xr_bump_take(&queue->uniforms, texture_size + number_size);
    if (!copy) {
        xr_report_out_of_memory(diagnostics);
        xr_queue_drop(queue);
        return false;
    }
    added->is_clear = false;
    added->draw = *draw;
    added->draw.uniforms.textures = memcpy(copy, draw->uniforms.textures, texture_size);
    added->draw.uniforms.numbers = memcpy(copy + texture_size, draw->uniforms.numbers, number_size);
    return true;
}
