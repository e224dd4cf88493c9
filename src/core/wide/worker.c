/* The memory that a worker keeps from round to round, and the jobs that it runs. */
#include "core/wide/worker.h"

#include "base/memory.h"

/* Room for a few clipped triangles, and for a vector to run off the end. */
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
            tables->encoded[steps / 4] |= byte << 8 * (steps % 4);
        }
        for (uint32_t byte = 0; byte < 256; byte++) {
            tables->decoded[byte] = xr_bits_of(xr_srgb_decode((uint8_t)byte));
        }
    }
    return worker->srgb;
}

static const xr_draw_call *make_call(xr_worker *worker, const xr_draw *draw, uint32_t instance)
{
    xr_constant_input constants[XR_VERTEX_INPUT_COUNT];
    xr_constant_inputs(draw, instance, constants);
    const bool needs_color = draw->state.blend.write_mask || draw->state.alpha_to_coverage;
    const xr_specialised made = xr_specialise(worker->task, &worker->specialiser, draw->program,
                                              &draw->uniforms, constants, needs_color);
    /* Draws that each need code of their own must end the round too. */
    worker->memory.top.total += made.size;
    xr_draw_call *call = xr_worker_take(worker, sizeof *call);
    *call =
        (xr_draw_call){.draw = draw,
                       .instance = instance,
                       .code = made.code,
                       .vertex_constants = made.vertex_constants,
                       .fragment_constants = made.fragment_constants,
                       .varying_stride = (made.code->varying_count + 3) / 4 * 4,
                       .tests_after_shading = made.code->tests_after_shading || draw->state.alpha_to_coverage,
                       .tests = xr_derive_tests(draw),
                       .blend = xr_derive_blend(draw)};
    return call;
}

void xr_worker_run_clear(xr_worker *worker, uint32_t number, const xr_clear *clear)
{
    xr_chunk_job *job = xr_worker_take(worker, sizeof *job);
    *job = (xr_chunk_job){.number = number, .clear = clear};
    xr_bin_area(worker, job, clear->area);
}

void xr_worker_run_chunk(xr_worker *worker, uint32_t number, const xr_draw *draw, uint32_t instance,
                         const xr_chunk *whole, const xr_kernels *kernels)
{
    if (!worker->call || worker->call->draw != draw || worker->call->instance != instance) {
        worker->call = make_call(worker, draw, instance);
    }
    const xr_chunk *chunk =
        xr_chunk_within(worker->task, whole, draw->first_primitive, draw->primitive_count);
    if (chunk != whole) {
        worker->memory.top.total +=
            (size_t)whole->vertex_count * XR_VERTEX_INPUT_COUNT; /* about what that took */
    }
    const xr_bump_mark before = worker->memory.top;
    xr_chunk_job *job = xr_worker_take(worker, sizeof *job);
    *job = (xr_chunk_job){.number = number, .call = worker->call, .first_primitive = chunk->first_primitive};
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
    xr_aligned_free(worker->tile);
    xr_free(worker->srgb);
}
