/* The first stage of a round, one job at a time: a clear is binned as it is, and a chunk after its geometry.
 */
#include "core/wide/worker.h"

/* Room for a few clipped triangles, and for a vector to run off the end. */
enum { SPARE_VERTICES = 2 * XR_MAX_LANES };

static bool reads_depth(const xr_bytecode *code)
{
    for (size_t i = 0; i < code->fixed_input_count; i++) {
        if (code->fragment.inputs.items[i] == XR_FRAGMENT_DEPTH) {
            return true;
        }
    }
    return false;
}

/* A shader must run at once if the tests need its results, if it needs the packet's depths, or if a loop of
 * it may overrun, which must fail the draw whether or not that pixel is hidden later. */
static void choose_order(xr_draw_call *call, bool is_observed)
{
    const xr_bytecode *code = call->code;
    const bool wants_depth = is_observed || reads_depth(code);
    call->needs_depth = wants_depth || call->tests.depth != XR_UNUSED;
    call->shades_at_once =
        wants_depth || call->tests_after_shading || xr_is_register(code->fragment.outputs[XR_OUTPUT_OVERRUN]);
    call->hides_earlier =
        call->blend.kind == XR_BLEND_REPLACE && call->draw->state.blend.write_mask == XRAST_CHANNEL_ALL;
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
    const uint32_t samples = draw->format.samples;
    xr_draw_call *call = xr_worker_take(worker, sizeof *call);
    *call =
        (xr_draw_call){.draw = draw,
                       .instance = instance,
                       .code = made.code,
                       .vertex_constants = made.vertex_constants,
                       .fragment_constants = made.fragment_constants,
                       .varying_stride = (made.code->varying_count + 3) / 4 * 4,
                       .list_count = samples == 1 ? 1 : 1 + samples * (draw->program->uses_coverage ? 2 : 1),
                       .tests_after_shading = made.code->tests_after_shading || draw->state.alpha_to_coverage,
                       .tests = xr_derive_tests(draw),
                       .blend = xr_derive_blend(draw)};
    choose_order(call, worker->observation != NULL);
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
    *job = (xr_chunk_job){
        .number = number, .call = worker->call, .draw = draw, .first_primitive = chunk->first_primitive};
    xr_worker_reserve_vertices(worker, job, chunk->vertex_count + SPARE_VERTICES);
    worker->kept_count = 0;
    kernels->run_geometry(worker, job, chunk);
    if (worker->kept_count) {
        kernels->bin_triangles(worker, job);
    } else {
        xr_bump_rewind(&worker->memory, before);
    }
}
