/* The first stage, for one chunk of a mesh: shade and project its vertices, keep the triangles that may cover
 * a pixel, and file them under their tiles. */

/* As snap in clip.c. */
XR_INLINE u32v snap_lanes(f32v projected, float guard, float scale, float origin)
{
    return (u32v)f_round_to_int((f_clamp(projected, f_splat(-guard), f_splat(guard)) * scale + origin) *
                                (float)XR_SUBPIXELS);
}

/* Gives the vertices that need clipping the x and y that XR_OUTSIDE describes. */
XR_INLINE void mark_outside(const f32v clip[4], float guard, bool clips_depth, bool reversed_z,
                            u32v fields[2])
{
    const f32v zero = f_splat(0), z = clip[2], w = clip[3];
    const f32v distances[] = {w + (!clips_depth ? f_splat(-XR_EYE_PLANE_W)
                                   : reversed_z ? -z
                                                : z),
                              !clips_depth ? zero
                              : reversed_z ? z
                                           : w - z,
                              guard * w + clip[0],
                              guard * w - clip[0],
                              guard * w + clip[1],
                              guard * w - clip[1]};
    /* An infinite x or y needs no test: it makes a distance negative, or NaN. */
    const vmask can_project = f_less_equal(f_splat(XR_SMALLEST_W), w) & f_less(w, f_splat(INFINITY)) &
                              f_less(f_abs(z), f_splat(INFINITY));
    u32v beyond = u_select(can_project, u_splat(0), u_splat(1U << XR_COUNT(distances)));
    EACH_OF (XR_COUNT(distances), plane) {
        beyond |= u_select(f_less_equal(zero, distances[plane]), u_splat(0), u_splat(1U << plane));
    }
    const vmask inside = i_equal((i32v)beyond, i_splat(0));
    fields[0] = u_select(inside, fields[0], (u32v)i_splat(XR_OUTSIDE));
    fields[1] = u_select(inside, fields[1], beyond);
}

/* A quicker test, which is enough to show that mark_outside would mark nothing. */
XR_INLINE bool all_are_well_inside(const f32v clip[4], float guard, bool reversed_z)
{
    const f32v w = clip[3], reach = guard * w;
    return mask_bits(f_less_equal(f_abs(clip[0]), reach) & f_less_equal(f_abs(clip[1]), reach) &
                     f_less_equal(reversed_z ? f_splat(0) : -w, clip[2]) & f_less_equal(clip[2], w) &
                     f_less_equal(f_splat(XR_EYE_PLANE_W), w) & f_less(reach, f_splat(INFINITY))) ==
           ALL_LANES;
}

/* As project in clip.c, for a batch. The clip positions are kept too, for the triangles that need
 * clipping. */
static void project_vertices(xr_job_space *space, const xr_chunk_job *job, const machine *m, size_t first)
{
    const xr_window window = job->draw->window;
    const bool clips_depth = job->draw->state.depth.clip;
    const bool reversed_z = job->draw->format.reversed_z;
    const xr_operand *outputs = job->call->code->vertex.outputs + XR_OUTPUT_POSITION;
    const uint32_t *sources[] = {m->registers + outputs[0], m->registers + outputs[1],
                                 m->registers + outputs[2], m->registers + outputs[3]};
    xr_window_vertex *positions = job->positions + first;
    for (size_t at = 0, end = m->lanes; at < end; at += LANES) {
        f32v clip[4];
        EACH_OF (4, i) {
            clip[i] = f_load(sources[i] + at);
            f_store(space->clip_positions[i] + first + at, clip[i]);
        }
        const f32v inverse_w = 1.0F / clip[3];
        u32v fields[] = {snap_lanes(clip[0] * inverse_w, window.guard, window.scale_x, window.origin_x),
                         snap_lanes(clip[1] * inverse_w, window.guard, window.scale_y, window.origin_y),
                         (u32v)((clip[2] * inverse_w) * window.scale_z + window.origin_z), (u32v)inverse_w};
        if (!all_are_well_inside(clip, window.guard, reversed_z)) {
            mark_outside(clip, window.guard, clips_depth, reversed_z, fields);
        }
        scatter_records((uint32_t *)(positions + at), 4, fields);
    }
}

/* From a register for each varying to a row of them for each vertex, four at a time. */
XR_OUT_OF_LINE void store_varyings(const xr_chunk_job *job, const machine *m, size_t first)
{
    const xr_operand *outputs = job->call->code->vertex.outputs + XR_OUTPUT_VARYINGS;
    const size_t stride = job->call->varying_stride;
    for (size_t group = 0; group < stride; group += 4) {
        const uint32_t *sources[4];
        for (size_t k = 0; k < 4; k++) {
            sources[k] =
                m->registers + outputs[group + k < job->call->code->varying_count ? group + k : group];
        }
        uint32_t *to = job->varyings + first * stride + group;
        for (size_t at = 0, end = m->lanes; at < end; at += LANES) {
            u32v fields[] = {u_load(sources[0] + at), u_load(sources[1] + at), u_load(sources[2] + at),
                             u_load(sources[3] + at)};
            scatter_records(to + at * stride, stride, fields);
        }
    }
}

static void stop_if_a_vertex_overran(xr_worker *worker, const xr_draw_call *call, const machine *m)
{
    const lane_values overruns = values_of(m, call->code->vertex.outputs[XR_OUTPUT_OVERRUN]);
    for (size_t at = 0; overruns.words && at < m->lanes; at++) {
        if (overruns.words[at]) {
            xr_worker_overrun(worker, call, overruns.words[at]);
        }
    }
}

static void shade_vertices(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    const xr_draw_call *call = job->call;
    const xr_stage_code *code = &call->code->vertex;
    machine m = {xr_worker_registers(worker, code), call->vertex_constants, call->draw->uniforms.textures, 0};
    for (uint32_t first = 0; first < chunk->vertex_count; first += m.lanes) {
        m.lanes = (uint32_t)xr_smaller_size(chunk->vertex_count - first, XR_BATCH_LANES);
        for (size_t i = 0; i < code->inputs.count; i++) {
            copy_lanes(m.registers + i * XR_BATCH_LANES, chunk->inputs[code->inputs.items[i]] + first,
                       m.lanes);
        }
        run_code(&m, code);
        stop_if_a_vertex_overran(worker, call, &m);
        project_vertices(worker->space, job, &m, first);
        store_varyings(job, &m, first);
    }
    job->vertex_count = chunk->vertex_count;
}

/* Pixels from (left, top) to (right, bottom), both included. */
typedef struct boxes {
    i32v left, top, right, bottom;
} boxes;

/* The pixels of the area that have a sample within the corners' bounding box. A tiny triangle between samples
 * gets an empty box, and so is dropped here. */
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
    const float front = state->mirrored ? -1 : 1;
    return state->cull == XRAST_CULL_FRONT ? front : state->cull == XRAST_CULL_BACK ? -front : 0;
}

/* A bit for each triangle that needs clipping. Those with a vertex outside leave `inside`, and their x is
 * made harmless. `any & -any` is the first plane that clips a triangle: if all three vertices are beyond that
 * one, nothing would be left. */
XR_INLINE uint32_t find_clipped(i32v x[3], const i32v y[3], uint32_t *inside)
{
    i32v beyond[3];
    EACH_OF (3, k) {
        const vmask outside = i_equal(x[k], i_splat(XR_OUTSIDE));
        beyond[k] = i_select(outside, y[k], i_splat(0));
        x[k] = i_select(outside, i_splat(0), x[k]);
    }
    const i32v any = beyond[0] | beyond[1] | beyond[2];
    const uint32_t outside = *inside & nonzero_lanes((u32v)any);
    *inside &= ~outside;
    return outside & mask_bits(i_equal(any & -any & beyond[0] & beyond[1] & beyond[2], i_splat(0)));
}

/* For a vector of triangles, a bit for each that is kept as it is, and for each that must be clipped. */
typedef struct verdicts {
    uint16_t kept, clipped;
} verdicts;

/* A triangle is dropped if it faces the culled way or its box is empty. This also leaves each triangle's
 * tiles in the job space's `pairs`. */
static void judge_triangles(xr_job_space *space, const xr_chunk_job *job, const xr_chunk *chunk,
                            verdicts *found)
{
    const xr_pixel_box scissor = job->draw->window.scissor;
    const int32_t reach = xr_sample_reach(job->draw->format.samples);
    const float culled = culled_winding(&job->draw->state);
    const uint32_t *const corners[] = {chunk->corners[0], chunk->corners[1], chunk->corners[2]};
    const xr_window_vertex *const positions = job->positions;
    for (size_t first = 0, end = chunk->primitive_count; first < end; first += LANES) {
        i32v x[3], y[3];
        EACH_OF (3, k) {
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
        u_store(space->pairs + first,
                XR_TILE_BOX((u32v)box.left, (u32v)box.top, (u32v)box.right, (u32v)box.bottom));
    }
}

/* Adds to the `count` that are kept, and returns how many there are then. */
XR_INLINE size_t keep_triangles(xr_job_space *space, size_t count, const u32v fields[3], uint32_t chosen)
{
    store_chosen(space->corner_pairs + count, fields[0], chosen);
    store_chosen(space->last_corners + count, fields[1], chosen);
    return count + store_chosen(space->boxes + count, fields[2], chosen);
}

/* The verdicts come first, in a loop of their own, so that no store has to wait for its address. */
static void cull_triangles(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    xr_job_space *const space = worker->space;
    const uint32_t *const corners[] = {chunk->corners[0], chunk->corners[1], chunk->corners[2]};
    verdicts found[XR_CHUNK_PRIMITIVES / LANES];
    judge_triangles(space, job, chunk, found);
    size_t count = 0;
    for (uint32_t first = 0, end = chunk->primitive_count; first < end; first += LANES) {
        const u32v fields[] = {XR_ADJACENT(u_load(corners[0] + first), u_load(corners[1] + first)),
                               XR_ADJACENT(u_load(corners[2] + first), (u32v)LANE_NUMBERS + first),
                               u_load(space->pairs + first)};
        uint32_t kept = found[first / LANES].kept;
        /* The pieces of a clipped triangle must keep its place in the order. */
        for (uint32_t clipped = found[first / LANES].clipped; clipped; clipped &= clipped - 1) {
            const uint32_t earlier = (clipped - 1) & ~clipped;
            space->kept_count = (uint32_t)keep_triangles(space, count, fields, kept & earlier);
            kept &= ~earlier;
            xr_clip_into_job(worker, job, chunk, first + (uint32_t)__builtin_ctz(clipped));
            count = space->kept_count;
        }
        count = keep_triangles(space, count, fields, kept);
    }
    space->kept_count = (uint32_t)count;
}

static void run_geometry(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    shade_vertices(worker, job, chunk);
    if (!xr_draws_lines(job->draw)) {
        cull_triangles(worker, job, chunk);
        return;
    }
    for (uint32_t primitive = 0; primitive < chunk->primitive_count; primitive++) {
        xr_clip_into_job(worker, job, chunk, primitive);
    }
}

/* Binning for the usual chunk, whose triangles are small and near each other. Passes that keep a vector at a
 * time sift them into rows of tiles, and each row into its tiles. bins.c sorts any other chunk. */

/* Lists are padded with a box that reaches no row and no column. */
enum { EMPTY_BOX = 0x0000FFFF };

/* Each row and column of tiles costs a pass. */
enum { MAX_SIFTING_PASSES = 32 };

typedef struct chunk_extent {
    uint32_t first[2], last[2]; /* tiles across and down */
    size_t pairs;               /* of a triangle and a tile in its box */
} chunk_extent;

XR_INLINE chunk_extent measure_chunk(const xr_job_space *space)
{
    const size_t count = space->kept_count;
    u32v least = u_splat(space->boxes[0]), most = least, pairs = u_splat(0);
    for (size_t at = 0; at < count; at += LANES) {
        const vmask is_kept = mask_from_bits(first_lanes(count - at));
        const u32v box = u_select(is_kept, u_load(space->boxes + at), u_splat(space->boxes[0]));
        const u32v sides = (box >> 16) - box; /* Last less first, across and down, in the two low bytes. */
        least = bytes_min(least, box);
        most = bytes_max(most, box);
        pairs += u_where(is_kept, ((sides & 255) + 1) * ((sides >> 8 & 255) + 1));
    }
    chunk_extent extent = {.first = {255, 255}};
    for (int lane = 0; lane < LANES; lane++) {
        EACH_OF (2, axis) {
            const uint32_t first = least[lane] >> 8 * axis & 255, last = most[lane] >> (16 + 8 * axis) & 255;
            extent.first[axis] = first < extent.first[axis] ? first : extent.first[axis];
            extent.last[axis] = last > extent.last[axis] ? last : extent.last[axis];
        }
        extent.pairs += pairs[lane];
    }
    return extent;
}

/* The lanes that reach this row or column. Bytes 0 and 2 of each have its first and last. */
XR_INLINE uint32_t lanes_reaching(u32v spans, uint32_t line)
{
    return ALL_LANES ^ sign_bits((i32v)((line - (spans & 255)) | ((spans >> 16 & 255) - line)));
}

/* Each word is a box with the triangle's number, of 16 bits, in place of its rows. */
XR_INLINE size_t sift_row(const xr_job_space *space, size_t count, uint32_t row, uint32_t *words)
{
    size_t kept = 0;
    for (size_t at = 0; at < count; at += LANES) {
        const u32v box = u_load(space->boxes + at), numbers = (u32v)LANE_NUMBERS + (uint32_t)at;
        kept +=
            store_chosen(words + kept, (box & 0x00FF00FFU) | ((numbers << 8 | numbers << 16) & 0xFF00FF00U),
                         lanes_reaching(box >> 8, row));
    }
    return kept;
}

XR_INLINE size_t sift_column(const uint32_t *in_row, size_t count, uint32_t column, uint32_t *numbers)
{
    size_t kept = 0;
    for (size_t at = 0; at < count; at += LANES) {
        const u32v words = u_load(in_row + at);
        kept += store_chosen(numbers + kept, (words >> 8 & 255) | words >> 24 << 8,
                             lanes_reaching(words, column));
    }
    return kept;
}

static void sift_triangles(xr_worker *worker, const xr_chunk_job *job, const chunk_extent *extent)
{
    xr_job_space *space = worker->space;
    uint32_t *const in_row = space->pairs, *const in_tile = in_row + XR_MAX_KEPT + XR_MAX_LANES;
    xr_corners *sorted = xr_take_corners(worker, extent->pairs);
    u_store(space->boxes + space->kept_count, u_splat(EMPTY_BOX));
    for (uint32_t row = extent->first[1]; row <= extent->last[1]; row++) {
        const size_t row_count = sift_row(space, space->kept_count, row, in_row);
        u_store(in_row + row_count, u_splat(EMPTY_BOX));
        for (uint32_t column = extent->first[0]; column <= extent->last[0]; column++) {
            const size_t count = sift_column(in_row, row_count, column, in_tile);
            for (size_t i = 0; i < count; i++) {
                sorted[i] = xr_kept_corners(space, in_tile[i]);
            }
            if (count) {
                const int32_t x = (int32_t)column, y = (int32_t)row;
                xr_bin_segment(worker, (xr_pixel_box){x, y, x + 1, y + 1}, job, sorted, count);
            }
            sorted += count;
        }
    }
}

/* Sifting pays if the chunk spans few tiles, and its triangles touch no more than three each on average. */
static void bin_triangles(xr_worker *worker, const xr_chunk_job *job)
{
    const chunk_extent extent = measure_chunk(worker->space);
    const uint32_t passes = extent.last[0] - extent.first[0] + extent.last[1] - extent.first[1] + 2;
    if (passes <= MAX_SIFTING_PASSES && extent.pairs <= 3 * (size_t)worker->space->kept_count) {
        sift_triangles(worker, job, &extent);
    } else {
        xr_bin_triangles(worker, job);
    }
}
