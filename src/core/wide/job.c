/* The first stage of a round, one job at a time: a clear is binned as it is, and a chunk after its geometry.
 * Here too is the scalar part of geometry, for the primitives that must be clipped. */
#include "core/wide/wide.h"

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

/* Specialises the shaders for the draw's uniforms, and decides when its fragments are shaded. */
static const xr_draw_call *make_call(xr_worker *worker, const xr_draw *draw, uint32_t instance)
{
    xr_constant_input constants[XR_VERTEX_INPUT_COUNT];
    xr_constant_inputs(draw, instance, constants);
    const bool needs_color = draw->state.blend.write_mask || draw->state.alpha_to_coverage;
    const xr_specialised made = xr_specialise(worker->task, &worker->specialiser, draw->program,
                                              &draw->uniforms, constants, needs_color);
    /* Draws that each need code of their own must end the round too. */
    worker->memory.top.total += made.size;
    const xr_bytecode *code = made.code;
    const uint32_t samples = draw->format.samples;
    xr_draw_call *call = xr_worker_take(worker, sizeof *call);
    *call =
        (xr_draw_call){.draw = draw,
                       .instance = instance,
                       .code = code,
                       .vertex_constants = made.vertex_constants,
                       .fragment_constants = made.fragment_constants,
                       .varying_stride = (code->varying_count + 3) / 4 * 4,
                       .list_count = samples == 1 ? 1 : 1 + samples * (draw->program->uses_coverage ? 2 : 1),
                       .tests_after_shading = code->tests_after_shading || draw->state.alpha_to_coverage,
                       .tests = xr_derive_tests(draw),
                       .blend = xr_derive_blend(draw)};
    const bool wants_depth = worker->observation || reads_depth(code);
    call->needs_depth = wants_depth || call->tests.depth != XR_UNUSED;
    /* A shader must run at once if it needs the packet's depths, if the tests need its results, or if a loop
     * of it may overrun, which must fail the draw whether or not that pixel is hidden later. */
    call->shades_at_once =
        wants_depth || call->tests_after_shading || xr_is_register(code->fragment.outputs[XR_OUTPUT_OVERRUN]);
    call->hides_earlier =
        call->blend.kind == XR_BLEND_REPLACE && draw->state.blend.write_mask == XRAST_CHANNEL_ALL;
    return call;
}

/* Moves the job's vertices to arrays with room for this many. */
static void reserve_vertices(xr_worker *worker, xr_chunk_job *job, uint32_t capacity)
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

void xr_worker_run_clear(xr_worker *worker, uint32_t number, const xr_clear *clear)
{
    xr_chunk_job *job = xr_worker_take(worker, sizeof *job);
    *job = (xr_chunk_job){.number = number, .clear = clear};
    const xr_pixel_box area = clear->area;
    const xr_pixel_box tiles = {area.left >> XR_TILE_SHIFT, area.top >> XR_TILE_SHIFT,
                                ((area.right - 1) >> XR_TILE_SHIFT) + 1,
                                ((area.bottom - 1) >> XR_TILE_SHIFT) + 1};
    xr_bin_segment(worker, tiles, job, NULL, 0);
}

void xr_worker_run_chunk(xr_worker *worker, uint32_t number, const xr_draw *draw, uint32_t instance,
                         const xr_chunk *whole)
{
    if (!worker->call || worker->call->draw != draw || worker->call->instance != instance) {
        worker->call = make_call(worker, draw, instance);
    }
    const xr_chunk *chunk =
        xr_chunk_within(worker->task, whole, draw->first_primitive, draw->primitive_count);
    if (chunk != whole) {
        /* The copy is in the arena, but about this much of it must count toward the round's end. */
        worker->memory.top.total += (size_t)whole->vertex_count * XR_VERTEX_INPUT_COUNT;
    }
    const xr_bump_mark before = worker->memory.top;
    xr_chunk_job *job = xr_worker_take(worker, sizeof *job);
    *job = (xr_chunk_job){
        .number = number, .call = worker->call, .draw = draw, .first_primitive = chunk->first_primitive};
    reserve_vertices(worker, job, chunk->vertex_count + SPARE_VERTICES);
    worker->space->kept_count = 0;
    worker->kernels->run_geometry(worker, job, chunk);
    if (worker->space->kept_count) {
        worker->kernels->bin_triangles(worker, job);
    } else {
        /* Nothing of the chunk shows, so its vertices need not stay. */
        xr_bump_rewind(&worker->memory, before);
    }
}

/* The rare triangle with a vertex outside, and all lines and points, take the reference's way through
 * clipping. */

static void load_polygon(xr_job_space *space, const xr_chunk_job *job, const xr_chunk *chunk,
                         uint32_t primitive)
{
    xr_polygon *polygon = &space->polygon;
    polygon->draw = job->draw;
    polygon->varying_count = job->call->code->varying_count;
    polygon->flat = job->call->code->flat;
    for (int k = 0; k < 3; k++) {
        const size_t vertex = chunk->corners[k][primitive];
        for (int i = 0; i < 4; i++) {
            polygon->vertices[k].position[i] = xr_float_of(space->clip_positions[i][vertex]);
        }
        memcpy(polygon->vertices[k].varyings, job->varyings + vertex * job->call->varying_stride,
               polygon->varying_count * sizeof(float));
    }
}

/* The pixels that have a sample in the polygon's box, or for lines near it. */
static xr_pixel_box pixels_reached(const xr_polygon *polygon)
{
    const xr_draw *draw = polygon->draw;
    const int32_t reach = xr_draws_lines(draw) ? XR_SUBPIXELS : xr_sample_reach(draw->format.samples);
    xr_pixel_box box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const xr_window_vertex *corner = &polygon->projected[i];
        box.left = xr_min_int(box.left, (corner->x + XR_SUBPIXELS / 2 - 1 - reach) >> XR_SUBPIXEL_BITS);
        box.top = xr_min_int(box.top, (corner->y + XR_SUBPIXELS / 2 - 1 - reach) >> XR_SUBPIXEL_BITS);
        box.right = xr_max_int(box.right, (corner->x + XR_SUBPIXELS / 2 + reach) >> XR_SUBPIXEL_BITS);
        box.bottom = xr_max_int(box.bottom, (corner->y + XR_SUBPIXELS / 2 + reach) >> XR_SUBPIXEL_BITS);
    }
    return xr_box_overlap(box, draw->window.scissor);
}

/* Adds the polygon's corners to the job's vertices, and returns the number of the first. */
static uint32_t add_corners(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    const xr_polygon *polygon = &worker->space->polygon;
    const uint32_t first = job->vertex_count;
    const size_t stride = job->call->varying_stride;
    if (first + polygon->corner_count > job->vertex_capacity) {
        /* The room for added vertices grows several times over, as the old arrays stay until the round ends.
         */
        reserve_vertices(worker, job, first + 4 * (job->vertex_capacity - chunk->vertex_count));
    }
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        uint32_t *varyings = memset(job->varyings + (first + i) * stride, 0, stride * sizeof(float));
        memcpy(varyings, polygon->corners[i]->varyings, polygon->varying_count * sizeof(float));
        job->positions[first + i] = polygon->projected[i];
    }
    job->vertex_count += polygon->corner_count;
    return first;
}

static void keep(xr_job_space *space, uint32_t first, uint32_t second, uint32_t third, uint32_t tag,
                 uint32_t tiles)
{
    space->corner_pairs[space->kept_count] = XR_ADJACENT(first, second);
    space->last_corners[space->kept_count] = XR_ADJACENT(third, tag);
    space->boxes[space->kept_count++] = tiles;
}

/* As draw_polygon in reference/draw.c. */
void xr_clip_into_job(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk, uint32_t primitive)
{
    xr_job_space *space = worker->space;
    xr_polygon *polygon = &space->polygon;
    load_polygon(space, job, chunk, primitive);
    xr_clip_and_project(polygon);
    const uint32_t given = job->draw->geometry->corner_count, count = polygon->corner_count;
    const xr_pixel_box pixels = pixels_reached(polygon);
    if (count < given || xr_box_is_empty(pixels)) {
        return;
    }
    uint32_t tag = primitive | (polygon->vertex_count > given ? XR_TAG_CLIPPED : 0U);
    const bool is_wireframe = given == 3 && xr_draws_lines(job->draw);
    if (is_wireframe) {
        /* Lines have no facing of their own, so it is culled here. */
        const int64_t area = xr_polygon_area(polygon);
        const bool front_facing = (area > 0) != job->draw->state.mirrored;
        if (area == 0 || xr_is_culled(&job->draw->state, front_facing)) {
            return;
        }
        tag |= front_facing ? 0 : XR_TAG_BACK;
    }
    const uint32_t first = add_corners(worker, job, chunk);
    const uint32_t tiles = XR_TILE_BOX((uint32_t)pixels.left, (uint32_t)pixels.top,
                                       (uint32_t)pixels.right - 1, (uint32_t)pixels.bottom - 1);
    if (given < 3) {
        keep(space, first, first + given - 1, first, tag, tiles);
    }
    for (uint32_t i = 0; i < count && is_wireframe; i++) {
        keep(space, first + i, first + (i + 1) % count, first + i, tag, tiles);
    }
    for (uint32_t i = 2; i < count && !is_wireframe; i++) {
        keep(space, first, first + i - 1, first + i, tag, tiles);
    }
}
