/* The memory that a worker keeps from round to round. */
#include "core/wide/worker.h"

#include "base/memory.h"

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

uint32_t *xr_worker_registers(xr_worker *worker, const xr_stage_code *code)
{
    /* A spread load reads a little to either side, so the first and last registers are spare. */
    const uint32_t capacity = code->register_count + 2;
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

void xr_worker_begin_round(xr_worker *worker, xrast_target *target, const xr_kernels *kernels)
{
    const size_t tiles = (size_t)target->tiles_across * (size_t)target->tiles_down;
    worker->target = target;
    worker->specialiser = (xr_specialiser){0};
    worker->call = NULL;
    worker->load = 0;
    xr_bump_empty(&worker->memory);
    if (!worker->workspace) {
        worker->workspace = required(worker, xr_malloc(sizeof *worker->workspace));
    }
    if (!worker->tile) {
        worker->tile = required(worker, xr_aligned_alloc(kernels->tile_size));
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

const xr_srgb_tables *xr_worker_srgb(xr_worker *worker)
{
    if (!worker->srgb) {
        xr_srgb_tables *tables = worker->srgb = required(worker, xr_calloc(1, sizeof *tables));
        for (uint32_t steps = 0, byte = 0; steps <= XR_SRGB_STEPS; steps++) {
            byte += byte < 255 && xr_srgb_thresholds[byte + 1] <= steps;
            tables->encoded[steps] = (uint8_t)byte;
        }
        for (uint32_t byte = 0; byte < 256; byte++) {
            tables->decoded[byte] = xr_srgb_decode((uint8_t)byte);
        }
    }
    return worker->srgb;
}

void xr_worker_release(xr_worker *worker)
{
    xr_bump_release(&worker->memory);
    xr_bump_release(&worker->uniforms);
    xr_free(worker->workspace);
    xr_free(worker->bins);
    xr_free(worker->cell_counts);
    xr_aligned_free(worker->registers);
    xr_aligned_free(worker->tile);
    xr_free(worker->srgb);
}
