/* One chunk of a mesh: shade and project its vertices, and keep the triangles that may cover a pixel. */
#ifndef XR_CORE_WIDE_KERNELS_GEOMETRY_INC
#define XR_CORE_WIDE_KERNELS_GEOMETRY_INC

#include "core/wide/kernels/machine.inc"
#include "core/wide/worker.h"

_Static_assert(LANES <= XR_MAX_LANES && LANES <= XR_CHUNK_PADDING, "vectors run off the ends of arrays");

XR_INLINE size_t smaller_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

XR_INLINE uint32_t first_lanes(size_t count)
{
    return count < LANES ? (1U << count) - 1 : ALL_LANES;
}

XR_INLINE void copy_lanes(uint32_t *to, const uint32_t *from, size_t lanes)
{
    for (size_t at = 0; at < lanes; at += LANES) {
        u_store(to + at, u_load(from + at));
    }
}

static void stop_if_a_vertex_overran(xr_worker *worker, const xr_draw_call *call, const machine *m)
{
    const xr_operand overruns = call->code->vertex.outputs[XR_OUTPUT_OVERRUN];
    for (size_t at = 0; xr_is_register(overruns) && at < m->lanes; at++) {
        if (m->registers[overruns + at]) {
            xr_worker_overrun(worker, call, m->registers[overruns + at]);
        }
    }
}

/* As snap in clip.c. */
XR_INLINE u32v snap_lanes(f32v projected, float guard, float scale, float origin)
{
    return (u32v)f_round_to_int((f_clamp(projected, f_splat(-guard), f_splat(guard)) * scale + origin) *
                                (float)XR_SUBPIXELS);
}

enum { CLIP_TESTS = 7 };

/* Whether vertices are inside each plane of clip.c, and last whether they can be projected. */
XR_INLINE void test_planes(const f32v clip[4], float guard, bool clips_depth, bool reversed_z,
                           vmask inside[CLIP_TESTS])
{
    const f32v zero = f_splat(0);
    const f32v w = clip[3];
    inside[0] = f_less_equal(zero, w + (!clips_depth ? f_splat(-XR_EYE_PLANE_W)
                                        : reversed_z ? -clip[2]
                                                     : clip[2]));
    inside[1] = f_less_equal(zero, !clips_depth ? zero : reversed_z ? clip[2] : w - clip[2]);
    inside[2] = f_less_equal(zero, guard * w + clip[0]);
    inside[3] = f_less_equal(zero, guard * w - clip[0]);
    inside[4] = f_less_equal(zero, guard * w + clip[1]);
    inside[5] = f_less_equal(zero, guard * w - clip[1]);
    /* An infinite x or y has failed by now: it makes a distance negative, or NaN. */
    inside[6] = f_less_equal(f_splat(XR_SMALLEST_W), w) & f_less(w, f_splat(INFINITY)) &
                f_less(f_abs(clip[2]), f_splat(INFINITY));
}

/* Enough to pass all those tests, and quicker. */
XR_INLINE bool all_are_well_inside(const f32v clip[4], float guard, bool reversed_z)
{
    const f32v w = clip[3], reach = guard * w;
    return mask_bits(f_less_equal(f_abs(clip[0]), reach) & f_less_equal(f_abs(clip[1]), reach) &
                     f_less_equal(reversed_z ? f_splat(0) : -w, clip[2]) & f_less_equal(clip[2], w) &
                     f_less_equal(f_splat(XR_EYE_PLANE_W), w) & f_less(reach, f_splat(INFINITY))) ==
           ALL_LANES;
}

XR_INLINE void mark_outside(const vmask inside[CLIP_TESTS], u32v fields[4])
{
    u32v beyond = u_splat(0);
    XR_UNROLL
    for (int plane = 0; plane < CLIP_TESTS; plane++) {
        beyond |= u_select(inside[plane], u_splat(0), u_splat(1U << plane));
    }
    const vmask all = i_equal((i32v)beyond, i_splat(0));
    fields[0] = u_select(all, fields[0], (u32v)i_splat(XR_OUTSIDE));
    fields[1] = u_select(all, fields[1], beyond);
}

static void project_vertices(xr_workspace *space, const xr_chunk_job *job, const machine *m, size_t first)
{
    const xr_window window = job->call->draw->window;
    const bool clips_depth = job->call->draw->state.depth.clip;
    const bool reversed_z = job->call->draw->format.reversed_z;
    const xr_operand *outputs = job->call->code->vertex.outputs + XR_OUTPUT_POSITION;
    const uint32_t *sources[] = {m->registers + outputs[0], m->registers + outputs[1],
                                 m->registers + outputs[2], m->registers + outputs[3]};
    xr_window_vertex *positions = job->positions + first;
    for (size_t at = 0, end = m->lanes; at < end; at += LANES) {
        f32v clip[4];
        XR_UNROLL
        for (size_t i = 0; i < 4; i++) {
            clip[i] = f_load(sources[i] + at);
            f_store(space->clip_positions[i] + first + at, clip[i]);
        }
        const f32v inverse_w = 1.0F / clip[3];
        u32v fields[] = {snap_lanes(clip[0] * inverse_w, window.guard, window.scale_x, window.origin_x),
                         snap_lanes(clip[1] * inverse_w, window.guard, window.scale_y, window.origin_y),
                         (u32v)((clip[2] * inverse_w) * window.scale_z + window.origin_z), (u32v)inverse_w};
        if (!all_are_well_inside(clip, window.guard, reversed_z)) {
            vmask inside[CLIP_TESTS];
            test_planes(clip, window.guard, clips_depth, reversed_z, inside);
            mark_outside(inside, fields);
        }
        scatter_records((uint32_t *)(positions + at), 4, fields);
    }
}

static void store_varyings(const xr_chunk_job *job, const machine *m, size_t first)
{
    const xr_bytecode *code = job->call->code;
    const size_t stride = job->call->varying_stride;
    for (size_t group = 0; group < stride; group += 4) {
        const uint32_t *sources[4];
        for (size_t k = 0; k < 4; k++) {
            sources[k] =
                m->registers +
                code->vertex
                    .outputs[XR_OUTPUT_VARYINGS + (group + k < code->varying_count ? group + k : group)];
        }
        uint32_t *to = job->varyings + first * stride + group;
        for (size_t at = 0, end = m->lanes; at < end; at += LANES) {
            u32v fields[] = {u_load(sources[0] + at), u_load(sources[1] + at), u_load(sources[2] + at),
                             u_load(sources[3] + at)};
            scatter_records(to + at * stride, stride, fields);
        }
    }
}

static void shade_vertices(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    const xr_draw_call *call = job->call;
    const xr_stage_code *code = &call->code->vertex;
    machine m = {xr_worker_registers(worker, code), call->vertex_constants, call->draw->uniforms.textures, 0};
    for (uint32_t first = 0; first < chunk->vertex_count; first += m.lanes) {
        m.lanes = chunk->vertex_count - first < XR_BATCH_LANES ? chunk->vertex_count - first : XR_BATCH_LANES;
        for (size_t i = 0; i < code->inputs.count; i++) {
            copy_lanes(m.registers + i * XR_BATCH_LANES, chunk->inputs[code->inputs.items[i]] + first,
                       m.lanes);
        }
        run_code(&m, code);
        stop_if_a_vertex_overran(worker, call, &m);
        project_vertices(worker->workspace, job, &m, first);
        store_varyings(job, &m, first);
    }
    job->vertex_count = chunk->vertex_count;
}

/* Pixels from (left, top) to (right, bottom), both included. */
typedef struct boxes {
    i32v left, top, right, bottom;
} boxes;

/* Those of the area that have a sample within the corners' box. */
XR_INLINE boxes boxes_around(const i32v x[3], const i32v y[3], int32_t reach, xr_pixel_box area)
{
    const int32_t before = XR_SUBPIXELS / 2 - 1 - reach, after = XR_SUBPIXELS / 2 - reach;
    return (boxes){
        i_max((i_min(x[0], i_min(x[1], x[2])) + before) >> XR_SUBPIXEL_BITS, i_splat(area.left)),
        i_max((i_min(y[0], i_min(y[1], y[2])) + before) >> XR_SUBPIXEL_BITS, i_splat(area.top)),
        i_min((i_max(x[0], i_max(x[1], x[2])) - after) >> XR_SUBPIXEL_BITS, i_splat(area.right - 1)),
        i_min((i_max(y[0], i_max(y[1], y[2])) - after) >> XR_SUBPIXEL_BITS, i_splat(area.bottom - 1)),
    };
}

/* 1 if clockwise triangles are culled, -1 if the others are, or 0. */
XR_INLINE float culled_winding(const xrast_state *state)
{
    return state->cull == XRAST_CULL_OFF                          ? 0.0F
           : (state->cull == XRAST_CULL_FRONT) != state->mirrored ? 1.0F
                                                                  : -1.0F;
}

/* A bit for each triangle that needs clipping. Those with a vertex outside leave `inside`, and their x is
 * made harmless. The first plane that clips a triangle may also take all of it. */
XR_INLINE uint32_t find_clipped(i32v x[3], const i32v y[3], uint32_t *inside)
{
    i32v beyond[3];
    XR_UNROLL
    for (size_t k = 0; k < 3; k++) {
        const vmask outside = i_equal(x[k], i_splat(XR_OUTSIDE));
        beyond[k] = i_select(outside, y[k], i_splat(0));
        x[k] = i_select(outside, i_splat(0), x[k]);
    }
    const i32v any = beyond[0] | beyond[1] | beyond[2];
    const uint32_t outside = *inside & ~mask_bits(i_equal(any, i_splat(0)));
    *inside &= ~outside;
    return outside & mask_bits(i_equal(any & -any & beyond[0] & beyond[1] & beyond[2], i_splat(0)));
}

/* For a vector of triangles, a bit for each that is kept as it is, and for each that must be clipped. */
typedef struct verdicts {
    uint16_t kept, clipped;
} verdicts;

/* Also leaves each triangle's tiles in the workspace's `pairs`. */
static void judge_triangles(xr_workspace *space, const xr_chunk_job *job, const xr_chunk *chunk,
                            verdicts *found)
{
    const xr_pixel_box scissor = job->call->draw->window.scissor;
    const int32_t reach = xr_sample_reach(job->call->draw->format.samples);
    const float culled = culled_winding(&job->call->draw->state);
    const uint32_t *const corners[] = {chunk->corners[0], chunk->corners[1], chunk->corners[2]};
    const xr_window_vertex *const positions = job->positions;
    for (size_t first = 0, end = chunk->primitive_count; first < end; first += LANES) {
        i32v x[3], y[3];
        XR_UNROLL
        for (size_t k = 0; k < 3; k++) {
            u32v fields[4];
            gather_records(positions, corners[k] + first, sizeof *positions, fields);
            x[k] = (i32v)fields[0];
            y[k] = (i32v)fields[1];
        }
        uint32_t kept = first_lanes(end - first);
        uint32_t clipped = 0;
        if (mask_bits(i_equal(i_min(x[0], i_min(x[1], x[2])), i_splat(XR_OUTSIDE)))) {
            clipped = find_clipped(x, y, &kept);
        }
        /* Rounding can make this zero, but cannot change its sign. The tile decides those exactly. */
        const f32v area = i_to_float(x[1] - x[0]) * i_to_float(y[2] - y[0]) -
                          i_to_float(y[1] - y[0]) * i_to_float(x[2] - x[0]);
        const boxes box = boxes_around(x, y, reach, scissor);
        kept &= mask_bits(f_less_equal(area * culled, f_splat(0))) &
                ~sign_bits((box.right - box.left) | (box.bottom - box.top));

        *found++ = (verdicts){(uint16_t)kept, (uint16_t)clipped};
        u_store(space->pairs + first, (u32v)box.left >> XR_TILE_SHIFT | (u32v)box.top >> XR_TILE_SHIFT << 8 |
                                          (u32v)box.right >> XR_TILE_SHIFT << 16 |
                                          (u32v)box.bottom >> XR_TILE_SHIFT << 24);
    }
}

/* Adds to the `count` that are kept, and returns how many there are then. */
XR_INLINE size_t keep_triangles(xr_workspace *space, size_t count, const u32v fields[3], uint32_t chosen)
{
    store_chosen(space->corner_pairs + count, fields[0], chosen);
    store_chosen(space->last_corners + count, fields[1], chosen);
    return count + store_chosen(space->boxes + count, fields[2], chosen);
}

/* The verdicts come first, in a loop of their own, so that no store has to wait for its address. */
static void cull_triangles(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    xr_workspace *const space = worker->workspace;
    const uint32_t *const corners[] = {chunk->corners[0], chunk->corners[1], chunk->corners[2]};
    verdicts found[XR_CHUNK_PRIMITIVES / LANES];
    judge_triangles(space, job, chunk, found);
    size_t count = 0;
    for (uint32_t first = 0, end = chunk->primitive_count; first < end; first += LANES) {
        const u32v fields[] = {XR_ADJACENT(u_load(corners[0] + first), u_load(corners[1] + first)),
                               XR_ADJACENT(u_load(corners[2] + first), (u32v)LANE_NUMBERS + first),
                               u_load(space->pairs + first)};
        uint32_t kept = found[first / LANES].kept;
        for (uint32_t clipped = found[first / LANES].clipped; clipped; clipped &= clipped - 1) {
            const uint32_t earlier = (clipped - 1) & ~clipped;
            worker->kept_count = (uint32_t)keep_triangles(space, count, fields, kept & earlier);
            kept &= ~earlier;
            xr_clip_into_job(worker, job, chunk, first + (uint32_t)__builtin_ctz(clipped));
            count = worker->kept_count;
        }
        count = keep_triangles(space, count, fields, kept);
    }
    worker->kept_count = (uint32_t)count;
}

static void run_geometry(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    shade_vertices(worker, job, chunk);
    if (!xr_draws_lines(job->call->draw)) {
        cull_triangles(worker, job, chunk);
        return;
    }
    for (uint32_t primitive = 0; primitive < chunk->primitive_count; primitive++) {
        xr_clip_into_job(worker, job, chunk, primitive);
    }
}

#endif
