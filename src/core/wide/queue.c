/* Keeps the commands that wait, numbers their jobs, and shares out the two stages of each round. */
#include "core/wide/wide.h"

#include "base/pool.h"

enum {
    MAX_COMMANDS = 4096,
    MAX_UNIFORM_BYTES = 4 << 20,
    DRAWS_AT_A_TURN = 16,  /* that a thread takes from a list to queue */
    ROUND_BYTES = 6 << 20, /* Small enough for the last-level cache, large enough to keep workers busy. */
    ROUND_BYTES_PER_WORKER = 1 << 20,
    HEAVY_TILE = 4, /* times the mean load */
};

typedef struct command {
    uint64_t first_job, end_job; /* A draw has a job for each of its chunks in each instance. */
    bool is_clear;
    union {
        xr_clear clear;
        xr_draw draw;
    };
} command;

struct xr_queue {
    xr_pool *pool;
    uint32_t worker_count;
    xr_worker *workers; /* While the first has an observation, it alone works. */
    double parallel_seconds;

    xrast_target *target;
    size_t command_count, uniform_bytes;
    uint64_t job_count;

    /* The round in hand. */
    void (*stage)(xr_task *task, void *worker);
    atomic_bool failed;
    atomic_uint_fast64_t next_job;
    atomic_size_t next_tile, round_bytes;

    command commands[MAX_COMMANDS];
};

xr_queue *xr_queue_create(const xr_kernels *kernels, uint32_t threads)
{
    xr_queue *queue = xr_calloc(1, sizeof *queue);
    xr_worker *workers = xr_aligned_alloc(threads * sizeof *workers);
    xr_pool *pool = queue && workers ? xr_pool_create(threads, NULL) : NULL;
    if (!pool) {
        xr_free(queue);
        xr_aligned_free(workers);
        return NULL;
    }
    queue->pool = pool;
    queue->worker_count = xr_pool_size(pool);
    queue->workers = workers;
    for (uint32_t i = 0; i < threads; i++) {
        workers[i] = (xr_worker){.queue = queue, .kernels = kernels};
    }
    return queue;
}

void xr_queue_destroy(xr_queue *queue)
{
    if (!queue) {
        return;
    }
    xr_pool_destroy(queue->pool);
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        xr_worker_release(&queue->workers[i]);
    }
    xr_aligned_free(queue->workers);
    xr_free(queue);
}

xr_queue_totals xr_queue_describe(const xr_queue *queue)
{
    xr_queue_totals totals = {queue ? queue->worker_count : 1, queue ? queue->parallel_seconds : 0, 0};
    for (uint32_t i = 0; queue && i < queue->worker_count; i++) {
        totals.shaded_pixels += queue->workers[i].shaded_pixels;
    }
    return totals;
}

static uint32_t working_count(const xr_queue *queue)
{
    return queue->workers[0].observation ? 1 : queue->worker_count;
}

/* The first stage. A worker takes the next job until the round's memory is spent. Every job that is taken is
 * finished, so a round's jobs follow each other without a gap. */
static void run_jobs(xr_task *task, void *data)
{
    xr_worker *worker = data;
    xr_queue *queue = worker->queue;
    const size_t budget = ROUND_BYTES + (size_t)queue->worker_count * ROUND_BYTES_PER_WORKER;
    const command *owner = queue->commands;
    worker->task = task;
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
        const uint64_t own = job - owner->first_job;
        if (owner->is_clear) {
            xr_worker_run_clear(worker, (uint32_t)job, &owner->clear);
        } else {
            xr_worker_run_chunk(worker, (uint32_t)job, &owner->draw,
                                (uint32_t)(own / owner->draw.chunk_count),
                                &owner->draw.chunks[own % owner->draw.chunk_count]);
        }
        const size_t added = worker->memory.top.total - before;
        spent = atomic_fetch_add(&queue->round_bytes, added) + added;
    }
}

/* Goes through the tiles twice. The first pass takes those with many triangles and the second the rest, so
 * that no thread is left with a heavy tile when the others have finished. Returns false if none is left. */
static bool take_tile(xr_queue *queue, size_t total_load, xr_tile_work *work)
{
    const size_t tiles = (size_t)queue->target->tiles_across * (size_t)queue->target->tiles_down;
    for (size_t turn;
         !atomic_load(&queue->failed) && (turn = atomic_fetch_add(&queue->next_tile, 1)) < 2 * tiles;) {
        size_t load = 0;
        work->tile = turn % tiles;
        work->list_count = 0;
        for (uint32_t i = 0; i < working_count(queue); i++) {
            const xr_bin *bin = &queue->workers[i].bins[work->tile];
            if (bin->first) {
                work->lists[work->list_count++] = bin->first;
                load += bin->load;
            }
        }
        const bool is_heavy = load * tiles > HEAVY_TILE * total_load;
        if (work->list_count && is_heavy == (turn < tiles)) {
            return true;
        }
    }
    return false;
}

/* The second stage. A worker takes its next tile before it draws the one in hand, so that it can prefetch the
 * next one's memory meanwhile. */
static void run_tiles(xr_task *task, void *data)
{
    xr_worker *worker = data;
    xr_queue *queue = worker->queue;
    worker->task = task;
    size_t total_load = 0;
    for (uint32_t i = 0; i < working_count(queue); i++) {
        total_load += queue->workers[i].load;
    }
    xr_tile_work both[2];
    for (bool has_work = take_tile(queue, total_load, &both[0]), which = 0; has_work; which = !which) {
        has_work = take_tile(queue, total_load, &both[!which]);
        both[which].next_tile = both[has_work ? !which : which].tile;
        worker->kernels->draw_tile(worker, &both[which]);
    }
}

/* A stage runs as a task, so that a failure deep in a kernel can leave it at once. */
static void work(void *data, uint32_t number)
{
    xr_queue *queue = data;
    xr_worker *worker = &queue->workers[number];
    worker->arena = worker->arena ? worker->arena : xr_arena_create(NULL);
    if (!xr_task_run(worker->arena, NULL, queue->stage, worker)) {
        atomic_store(&queue->failed, true);
    }
}

void xr_queue_share(xr_queue *queue, void (*function)(void *data, uint32_t worker), void *data)
{
    const double start = xr_os_seconds();
    xr_pool_run(queue->pool, function, data);
    queue->parallel_seconds += xr_os_seconds() - start;
}

static bool run_stage(xr_queue *queue, void (*stage)(xr_task *task, void *worker))
{
    queue->stage = stage;
    if (queue->workers[0].observation) {
        work(queue, 0);
    } else {
        xr_queue_share(queue, work, queue);
    }
    return !atomic_load(&queue->failed);
}

static bool run_round(xr_queue *queue)
{
    atomic_store(&queue->round_bytes, 0);
    atomic_store(&queue->next_tile, 0);
    const bool done = run_stage(queue, run_jobs) && run_stage(queue, run_tiles);
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        xr_arena_destroy(queue->workers[i].arena);
        queue->workers[i].arena = NULL;
    }
    return done;
}

/* Workers have no diagnostics of their own. They fail for just two reasons: an endless loop, or lack of
 * memory. */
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
    for (size_t i = 0; i < queue->command_count; i++) {
        xr_mesh_data_release(queue->commands[i].is_clear ? NULL : queue->commands[i].draw.geometry);
    }
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        xr_bump_rewind(&queue->workers[i].uniforms, (xr_bump_mark){0});
    }
    queue->command_count = queue->uniform_bytes = 0;
    queue->job_count = 0;
}

bool xr_queue_run(xr_queue *queue, xrast_diagnostics *diagnostics)
{
    bool done = true;
    atomic_store(&queue->failed, false);
    atomic_store(&queue->next_job, 0);
    while (done && atomic_load(&queue->next_job) < queue->job_count) {
        done = run_round(queue);
    }
    if (!done) {
        report_failure(queue, diagnostics);
    }
    xr_queue_drop(queue);
    return done;
}

static size_t room_for_commands(const xr_queue *queue)
{
    return queue->uniform_bytes > MAX_UNIFORM_BYTES ? 0 : MAX_COMMANDS - queue->command_count;
}

static size_t uniform_bytes_of(const xr_draw *draw)
{
    return draw->program->texture_slots * sizeof *draw->uniforms.textures +
           draw->program->number_slots * sizeof *draw->uniforms.numbers;
}

/* For a command whose draw is prepared: copies its uniforms, which the caller may change before it runs.
 * False if memory runs out. */
static bool complete_draw(command *added, xr_bump *uniforms)
{
    xr_draw *draw = &added->draw;
    const size_t size = uniform_bytes_of(draw),
                 texture_size = draw->program->texture_slots * sizeof *draw->uniforms.textures;
    char *copy = xr_bump_take(uniforms, size);
    if (!copy) {
        return false;
    }
    draw->uniforms.textures = memcpy(copy, draw->uniforms.textures, texture_size);
    draw->uniforms.numbers = memcpy(copy + texture_size, draw->uniforms.numbers, size - texture_size);
    added->is_clear = false;
    return true;
}

/* Numbers the jobs of the command after the last, which has been filled in. */
static void accept_command(xr_queue *queue, xrast_target *target)
{
    command *added = &queue->commands[queue->command_count++];
    queue->target = target;
    added->first_job = queue->job_count;
    added->end_job = queue->job_count +=
        added->is_clear ? 1 : (uint64_t)added->draw.chunk_count * added->draw.instances;
    if (!added->is_clear) {
        xr_mesh_data_retain(added->draw.geometry);
        queue->uniform_bytes += uniform_bytes_of(&added->draw);
    }
}

bool xr_queue_clear(xr_queue *queue, xrast_target *target, const xr_clear *clear,
                    xrast_diagnostics *diagnostics)
{
    if (!room_for_commands(queue) && !xr_queue_run(queue, diagnostics)) {
        return false;
    }
    queue->commands[queue->command_count] = (command){.is_clear = true, .clear = *clear};
    accept_command(queue, target);
    return true;
}

bool xr_queue_draw(xr_queue *queue, xrast_target *target, const xr_draw *draw, xrast_diagnostics *diagnostics)
{
    if (!room_for_commands(queue) && !xr_queue_run(queue, diagnostics)) {
        return false;
    }
    command *added = &queue->commands[queue->command_count];
    added->draw = *draw;
    if (!complete_draw(added, &queue->workers[0].uniforms)) {
        xr_report_out_of_memory(diagnostics);
        return false;
    }
    accept_command(queue, target);
    return true;
}

/* Part of a list of draws, on its way into the places after the last command. */
typedef struct queueing {
    xr_queue *queue;
    const xrast_target *target;
    const xr_draw_list *draws;
    size_t first, count;
    atomic_size_t next;
    size_t stops[XRAST_MAX_THREADS]; /* The draw that each worker could not queue, or `count`. */
} queueing;

static void queue_some_draws(void *data, uint32_t number)
{
    queueing *job = data;
    xr_bump *uniforms = &job->queue->workers[number].uniforms;
    command *places = job->queue->commands + job->queue->command_count;
    job->stops[number] = job->count;
    for (size_t turn; (turn = atomic_fetch_add(&job->next, DRAWS_AT_A_TURN)) < job->count;) {
        for (size_t i = turn; i < turn + DRAWS_AT_A_TURN && i < job->count; i++) {
            xrast_draw_desc desc = job->draws->describe(job->draws->data, job->first + i, number);
            if (uniforms->top.total > MAX_UNIFORM_BYTES ||
                !xr_prepare_draw(job->target, &desc, &places[i].draw, NULL) ||
                !complete_draw(&places[i], uniforms)) {
                job->stops[number] = i;
                return;
            }
        }
    }
}

/* The threads fill in the commands in any order. Those before the first failure are then accepted in
 * order. */
size_t xr_queue_draws(xr_queue *queue, xrast_target *target, const xr_draw_list *draws, size_t first)
{
    queueing job = {queue, target, draws, first,
                    .count = xr_smaller_size(draws->count - first, room_for_commands(queue))};
    xr_queue_share(queue, queue_some_draws, &job);
    size_t count = job.count;
    for (uint32_t i = 0; i < queue->worker_count; i++) {
        count = xr_smaller_size(count, job.stops[i]);
    }
    for (size_t i = 0; i < count; i++) {
        xr_add_to_stats(&queue->commands[queue->command_count].draw);
        accept_command(queue, target);
    }
    /* Memory that went to draws past a stop counts too. */
    queue->uniform_bytes += count < job.count ? MAX_UNIFORM_BYTES : 0;
    return count;
}

bool xr_queue_observe(xr_queue *queue, xrast_target *target, const xr_draw *draw,
                      const xrast_observer *observer, xrast_diagnostics *diagnostics)
{
    xr_draw needed = *draw;
    const xr_pixel_box area = xr_box_on(target, observer->area);
    if (observer->only_area) {
        /* Whole quads, since a pixel's derivatives may depend on its neighbours' coverage. */
        const xr_pixel_box quads = {area.left & ~1, area.top & ~1, (area.right + 1) & ~1,
                                    (area.bottom + 1) & ~1};
        needed.window.scissor = xr_box_overlap(needed.window.scissor, quads);
    }
    if (xr_box_is_empty(needed.window.scissor)) {
        return true;
    }
    /* An observer hears of culled triangles too, so the workers must keep them. */
    needed.state.cull = observer->skip_culled ? draw->state.cull : XRAST_CULL_OFF;
    queue->workers[0].observation = &(xr_observation){observer, draw};
    const bool done = xr_queue_draw(queue, target, &needed, diagnostics) && xr_queue_run(queue, diagnostics);
    queue->workers[0].observation = NULL;
    return done;
}
