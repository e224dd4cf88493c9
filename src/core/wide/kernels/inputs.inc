/* Fills the fragment shader's input registers for a batch of quads. */
#ifndef XR_CORE_WIDE_KERNELS_INPUTS_INC
#define XR_CORE_WIDE_KERNELS_INPUTS_INC

#include "core/wide/kernels/test.inc"

/* As xr_weights, for each lane. */
typedef struct batch_weights {
    _Alignas(u32v) float second[XR_BATCH_LANES];
    float third[XR_BATCH_LANES], share[XR_BATCH_LANES];
} batch_weights;

XR_INLINE size_t quad_slot(uint32_t quad)
{
    return record_slot(quad >> 2);
}

/* Within the tile. */
XR_INLINE void lane_places(const batch *quads, size_t at, i32v *x, i32v *y)
{
    const i32v loaded = i_load(quads->quads + at / 4);
    const i32v quad = LANES_TO_QUADS(loaded);
    *x = (quad & 60) | ((quad + quad) & 2) | EVERY_QUAD(i32v, 0, 1, 0, 1);
    *y = (quad >> 4 & 60) | (quad & 2) | EVERY_QUAD(i32v, 0, 0, 1, 1);
}

XR_INLINE f32v plane_of_each_quad(const tile *t, size_t at, size_t plane)
{
    const void *from[QUADS];
    XR_UNROLL
    for (size_t quad = 0; quad < QUADS; quad++) {
        from[quad] = &t->packet.planes[quad_slot(t->batch.quads[at / 4 + quad])][plane];
    }
    return (f32v)load_quads(from);
}

XR_INLINE void find_weights(const tile *t, bool one_triangle, batch_weights *weights)
{
    weight_plane only[3];
    memcpy(only, t->packet.planes[quad_slot(t->batch.quads[0])], sizeof only);
    for (size_t at = 0, end = t->shader.lanes; at < end; at += LANES) {
        i32v column, row;
        lane_places(&t->batch, at, &column, &row);
        const f32v x = i_to_float(column), y = i_to_float(row);
        f32v values[3];
        XR_UNROLL
        for (size_t k = 0; k < 3; k++) {
            if (one_triangle) {
                values[k] =
                    only[k].plane.at_block + (only[k].plane.per_column * x + only[k].plane.per_row * y);
            } else {
                const f32v plane = plane_of_each_quad(t, at, k);
                values[k] = QUAD_LANE(plane, 0) + (QUAD_LANE(plane, 1) * x + QUAD_LANE(plane, 2) * y);
            }
        }
        f_store(weights->second + at, values[XR_SECOND_PLANE]);
        f_store(weights->third + at, values[XR_THIRD_PLANE]);
        f_store(weights->share + at, values[XR_TOTAL_PLANE]);
    }
    /* Divisions overlap better in a loop of their own. */
    for (size_t at = 0, end = t->shader.lanes; at < end; at += LANES) {
        const f32v share = 1.0F / f_load(weights->share + at);
        f_store(weights->second + at, f_load(weights->second + at) * share);
        f_store(weights->third + at, f_load(weights->third + at) * share);
        f_store(weights->share + at, share);
    }
}

XR_INLINE const uint32_t *varyings_of(const tile *t, uint32_t quad, size_t corner)
{
    return t->job->varyings +
           (size_t)t->packet.triangles[quad_slot(quad)].vertices[corner] * t->call->varying_stride;
}

/* Varyings go to consecutive registers from `out`. */
static void interpolate_one_triangle(const tile *t, const batch_weights *weights, uint32_t *out)
{
    const xr_bytecode *code = t->call->code;
    const uint32_t quad = t->batch.quads[0];
    const uint32_t *corners[] = {varyings_of(t, quad, 0), varyings_of(t, quad, 1), varyings_of(t, quad, 2)};
    for (size_t i = 0; i < code->varying_count; i++, out += XR_BATCH_LANES) {
        const float first = xr_float_of(corners[0][i]);
        const float to_second = code->flat[i] ? 0 : xr_float_of(corners[1][i]) - first;
        const float to_third = code->flat[i] ? 0 : xr_float_of(corners[2][i]) - first;
        COMPUTE_LANES(t->shader.lanes, out, at,
                      first +
                          (f_load(weights->second + at) * to_second + f_load(weights->third + at) * to_third))
    }
}

/* A load gets four varyings for each quad, and a shuffle spreads one of them over it. */
static void interpolate_many_triangles(const tile *t, const batch_weights *weights, uint32_t *out)
{
    const size_t count = t->call->code->varying_count;
    const uint32_t *smooth = t->call->code->smooth;
    for (size_t at = 0, end = t->shader.lanes; at < end; at += LANES) {
        const uint32_t *corners[3][QUADS];
        XR_UNROLL
        for (size_t i = 0; i < 3 * QUADS; i++) {
            corners[i % 3][i / 3] = varyings_of(t, t->batch.quads[at / 4 + i / 3], i % 3);
        }
        const f32v second = f_load(weights->second + at), third = f_load(weights->third + at);
        for (size_t group = 0; group < count; group += 4) {
            f32v values[3];
            XR_UNROLL
            for (size_t k = 0; k < 3; k++) {
                const void *from[QUADS];
                XR_UNROLL
                for (size_t quad = 0; quad < QUADS; quad++) {
                    from[quad] = corners[k][quad] + group;
                }
                values[k] = (f32v)load_quads(from);
            }
            const u32v changes =
                EVERY_QUAD(u32v, smooth[group], smooth[group + 1], smooth[group + 2], smooth[group + 3]);
            const f32v to_second = (f32v)((u32v)(values[1] - values[0]) & changes);
            const f32v to_third = (f32v)((u32v)(values[2] - values[0]) & changes);
            uint32_t *to = out + group * XR_BATCH_LANES + at;
#define INTERPOLATE(i)                       \
    f_store(to + (size_t)(i)*XR_BATCH_LANES, \
            QUAD_LANE(values[0], i) + (second * QUAD_LANE(to_second, i) + third * QUAD_LANE(to_third, i)))
            switch (count - group) {
            default: INTERPOLATE(3); /* fall through */
            case 3: INTERPOLATE(2);  /* fall through */
            case 2: INTERPOLATE(1);  /* fall through */
            case 1: INTERPOLATE(0);
            }
#undef INTERPOLATE
        }
    }
}

static void fill_depths(const tile *t, uint32_t *out)
{
    depth_places centres;
    find_depth_places(t, XR_PIXEL_CENTRE, &centres);
    for (size_t i = 0; i < t->batch.record_count; i++) {
        f32v depths[STAMP_VECTORS];
        stamp_depths(&t->packet, t->batch.records[i], &centres, depths);
        for (uint32_t quads = record_pixels(t->batch.spreads[i]) & 0x1111; quads;
             quads &= quads - 1, out += 4) {
            memcpy(out, (const char *)depths + (size_t)__builtin_ctz(quads) * sizeof(float),
                   4 * sizeof(float));
        }
    }
}

static void fill_primitives(const tile *t, uint32_t *out)
{
    const size_t first = t->job->first_primitive - t->call->draw->first_primitive;
    for (size_t lane = 0; lane < t->shader.lanes; lane++) {
        out[lane] =
            (uint32_t)(first + (t->packet.triangles[quad_slot(t->batch.quads[lane / 4])].tag & XR_TAG_INDEX));
    }
}

static void fill_coverage(const tile *t, uint32_t *out)
{
    for (size_t i = 0; i < t->batch.record_count; i++) {
        for (uint32_t left = record_pixels(t->batch.spreads[i]); left; left &= left - 1) {
            *out++ = samples_of_pixel(t, 1 + t->samples, i, __builtin_ctz(left));
        }
    }
}

/* Only the pixels on an edge have a centroid that is not their centre, and those few are done again. */
static void move_to_centroids(const tile *t, uint32_t *out)
{
    const xr_bytecode *code = t->call->code;
    uint32_t coverage[XR_BATCH_LANES];
    fill_coverage(t, coverage);
    for (size_t lane = 0; lane < t->shader.lanes; lane++) {
        const xrast_sample_offset offset = xr_centroid(t->samples, coverage[lane]);
        if (offset.x == 8 && offset.y == 8) {
            continue;
        }
        const uint32_t quad = t->batch.quads[lane / 4];
        const weight_plane *planes = t->packet.planes[quad_slot(quad)];
        const xr_weights weights =
            xr_weights_at((const xr_plane[]){planes[0].plane, planes[1].plane, planes[2].plane},
                          (int32_t)((quad & 60) + (quad & 1) * 2 + lane % 2),
                          (int32_t)((quad >> 4 & 60) + (quad & 2) + lane / 2 % 2), offset);
        for (size_t i = 0; i < code->varying_count; i++) {
            const float first = xr_float_of(varyings_of(t, quad, 0)[i]);
            const float to_second = code->flat[i] ? 0 : xr_float_of(varyings_of(t, quad, 1)[i]) - first;
            const float to_third = code->flat[i] ? 0 : xr_float_of(varyings_of(t, quad, 2)[i]) - first;
            if (code->centroid[i]) {
                out[i * XR_BATCH_LANES + lane] =
                    xr_bits_of(first + (weights.second * to_second + weights.third * to_third));
            }
        }
    }
}

static void fill_fixed_input(const tile *t, xr_fragment_input input, const batch_weights *weights,
                             uint32_t *out)
{
    const int32_t from_bottom = t->worker->target->desc.height - t->top;
    for (size_t at = 0; at < t->shader.lanes; at += LANES) {
        i32v x, y;
        lane_places(&t->batch, at, &x, &y);
        const f32v plane =
            plane_of_each_quad(t, at, input == XR_FRAGMENT_W ? XR_TOTAL_PLANE : XR_SECOND_PLANE);
        switch (input) {
        case XR_FRAGMENT_X: f_store(out + at, i_to_float(x + t->left) + 0.5F); break;
        case XR_FRAGMENT_Y: f_store(out + at, i_to_float(from_bottom - y) - 0.5F); break;
        case XR_FRAGMENT_W: f_store(out + at, QUAD_LANE(plane, 3) * f_load(weights->share + at)); break;
        default: f_store(out + at, QUAD_LANE(plane, 3)); break;
        }
    }
}

static void fill_inputs(tile *t)
{
    const xr_bytecode *code = t->call->code;
    batch *quads = &t->batch;
    const uint32_t last = quads->quads[quads->quad_count - 1];
    const bool one_triangle = quad_slot(quads->quads[0]) == quad_slot(last);
    u_store(quads->quads + quads->quad_count, u_splat(last));
    if (code->fragment.inputs.count == 0) {
        return;
    }
    batch_weights weights;
    uint32_t *varyings = t->shader.registers + (size_t)code->fixed_input_count * XR_BATCH_LANES;
    if (one_triangle) {
        find_weights(t, true, &weights);
        interpolate_one_triangle(t, &weights, varyings);
    } else {
        find_weights(t, false, &weights);
        interpolate_many_triangles(t, &weights, varyings);
    }
    if (code->has_centroid && t->samples > 1) {
        move_to_centroids(t, varyings);
    }
    for (size_t i = 0; i < code->fixed_input_count; i++) {
        const xr_fragment_input input = (xr_fragment_input)code->fragment.inputs.items[i];
        uint32_t *out = t->shader.registers + i * XR_BATCH_LANES;
        switch (input) {
        case XR_FRAGMENT_DEPTH: fill_depths(t, out); break;
        case XR_FRAGMENT_PRIMITIVE: fill_primitives(t, out); break;
        case XR_FRAGMENT_COVERAGE: fill_coverage(t, out); break;
        default: fill_fixed_input(t, input, &weights, out); break;
        }
    }
}

#endif
