#include "core/wide/worker.h"

#include <stdlib.h>

#include "base/memory.h"
#include "core/wide/bins.h"

/* Room for a few clipped, and for a vector to run off the end. */
enum { SPARE_VERTICES = 2 * XR_MAX_LANES };

static void *required(const xr_worker *worker, void *memory)
{
    if (!memory) {
        xr_abandon(worker->task);
    }
    return memory;
}

void *xr_worker_take(xr_worker *worker, size_t size)
{
    return required(worker, xr_bump_take(&worker->memory, size));
}

uint32_t *xr_worker_registers(xr_worker *worker, const xr_stage_plan *plan)
{
    /* A spread load reads a little to either side, so the first and last registers are spare. */
    const uint32_t capacity = plan->register_count + 2;
    if (capacity > worker->register_capacity) {
        const size_t size = (size_t)capacity * XR_BATCH_LANES * sizeof(uint32_t);
        uint32_t *registers = memset(required(worker, xr_aligned_alloc(size)), 0, size);
        xr_aligned_free(worker->registers);
        worker->registers = registers;
        worker->register_capacity = capacity;
    }
    return worker->registers + XR_BATCH_LANES;
}

void xr_worker_reserve_vertices(xr_worker *worker, xr_chunk_job *job, uint32_t capacity)
{
    const size_t varying_size = job->call->varying_stride * sizeof(uint32_t);
    xr_window_vertex *positions = xr_worker_take(worker, capacity * sizeof *positions);
    uint32_t *varyings = xr_worker_take(worker, capacity * varying_size);
    if (job->vertex_count) {
        memcpy(positions, job->positions, job->vertex_count * sizeof *positions);
        memcpy(varyings, job->varyings, job->vertex_count * varying_size);
    }
    job->positions = positions;
    job->varyings = varyings;
    job->vertex_capacity = capacity;
}

void xr_worker_overrun(xr_worker *worker, const xr_draw_call *call, uint32_t overrun)
{
    worker->overrun_program = call->draw->program;
    worker->overrun = overrun;
    xr_abandon(worker->task);
}

void xr_worker_begin_round(xr_worker *worker, xrast_target *target)
{
    const size_t tiles = (size_t)target->tiles_across * (size_t)target->tiles_down;
    worker->target = target;
    worker->plans = (xr_map){0};
    worker->call = NULL;
    worker->load = 0;
    xr_bump_empty(&worker->memory);
    if (!worker->workspace) {
        worker->workspace = required(worker, xr_malloc(sizeof *worker->workspace));
    }
    if (tiles > worker->tile_capacity) {
        worker->bins = required(worker, xr_realloc(worker->bins, tiles * sizeof *worker->bins));
        worker->cell_counts =
            required(worker, xr_realloc(worker->cell_counts, tiles * sizeof *worker->cell_counts));
        worker->tile_capacity = tiles;
    }
    memset(worker->bins, 0, tiles * sizeof *worker->bins);
    memset(worker->cell_counts, 0, tiles * sizeof *worker->cell_counts);
}

/* All that a plan depends on. The fates of the vertex stage and then of the fragment stage follow. */
typedef struct plan_key {
    const xrast_program *program;
    uintptr_t writes_color;
} plan_key;

static const uint32_t *constants_for(xr_worker *worker, const xr_stage_plan *plan, xr_knowledge knowledge)
{
    uint32_t *constants = xr_worker_take(worker, plan->constants.count * sizeof *constants);
    xr_plan_fill_constants(plan, knowledge, constants);
    return constants;
}

static void plan_call(xr_worker *worker, xr_draw_call *call)
{
    const xrast_program *program = call->draw->program;
    const xr_stages *stages = &program->optimised;
    const size_t values = (size_t)stages->vertex.count + stages->fragment.count;
    const size_t key_size = sizeof(plan_key) + values;
    if (values > worker->knowledge_capacity) {
        worker->knowledge =
            required(worker, xr_realloc(worker->knowledge, key_size + values * sizeof(uint32_t)));
        worker->knowledge_capacity = values;
    }
    uint32_t *bits = worker->knowledge;
    uint8_t *key = memcpy(bits + values, &(plan_key){program, call->blend.written != 0}, sizeof(plan_key));
    const xr_knowledge vertex = {key + sizeof(plan_key), bits};
    const xr_knowledge fragment = {vertex.fates + stages->vertex.count, bits + stages->vertex.count};
    xr_find_known(stages, &call->draw->uniforms, call->draw->mesh->defaults, vertex, fragment);

    xr_plan *plan = xr_map_get(&worker->plans, key, key_size);
    if (!plan) {
        plan = xr_plan_create(worker->task, program, vertex, fragment, call->blend.written != 0);
        xr_map_put(worker->task, &worker->plans, xr_copy(worker->task, key, key_size), key_size, plan);
        /* Draws that each need a plan of their own must end the round too. */
        worker->memory.top.total +=
            key_size + (plan->vertex.steps.capacity + plan->fragment.steps.capacity) * sizeof(xr_batch_step);
    }
    call->plan = plan;
    call->varying_stride = (plan->varying_count + 3) / 4 * 4;
    call->vertex_constants = constants_for(worker, &plan->vertex, vertex);
    call->fragment_constants = constants_for(worker, &plan->fragment, fragment);
}

static const xr_draw_call *call_for(xr_worker *worker, const xr_draw *draw)
{
    if (!worker->call || worker->call->draw != draw) {
        xr_draw_call *call = xr_worker_take(worker, sizeof *call);
        *call = (xr_draw_call){.draw = draw,
                               .tests = xr_derive_tests(&draw->state),
                               .blend = xr_derive_blend(&draw->state.blend)};
        plan_call(worker, call);
        worker->call = call;
    }
    return worker->call;
}

void xr_worker_run_clear(xr_worker *worker, uint32_t number, const xr_clear *clear)
{
    xr_chunk_job *job = xr_worker_take(worker, sizeof *job);
    *job = (xr_chunk_job){.number = number, .clear = clear};
    xr_bin_area(worker, job, clear->area);
}

void xr_worker_run_chunk(xr_worker *worker, uint32_t number, const xr_draw *draw, const xr_chunk *chunk,
                         const xr_kernels *kernels)
{
    const xr_draw_call *call = call_for(worker, draw);
    const xr_bump_mark before = worker->memory.top;
    xr_chunk_job *job = xr_worker_take(worker, sizeof *job);
    *job = (xr_chunk_job){.number = number, .call = call};
    xr_worker_reserve_vertices(worker, job, chunk->vertex_count + SPARE_VERTICES);
    worker->kept_count = 0;
    kernels->run_geometry(worker, job, chunk);
    if (worker->kept_count) {
        xr_bin_triangles(worker, job);
    } else {
        xr_bump_rewind(&worker->memory, before);
    }
}

void xr_worker_release(xr_worker *worker)
{
    xr_bump_release(&worker->memory);
    xr_free(worker->workspace);
    xr_free(worker->bins);
    xr_free(worker->cell_counts);
    xr_aligned_free(worker->registers);
    xr_free(worker->knowledge);
}
