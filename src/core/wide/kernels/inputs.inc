/* Fills the fragment shader's input registers for a batch. First, once for a run, just those triangles that
 * still have a record get their interpolants: the planes of their weights, as xr_find_weight_planes, and the
 * differences of their varyings. */

typedef float f32x4 __attribute__((vector_size(16)));

typedef struct shown_triangles {
    _Alignas(u32v) uint32_t slots[PACKET_TRIANGLES + LANES];
    xr_corners corners[PACKET_TRIANGLES + LANES];
    size_t count;
} shown_triangles;

/* Where the interpolants of each slot are. Loops keep a copy, which their stores cannot change. */
typedef struct interpolant_table {
    char *first;
    size_t size;
} interpolant_table;

XR_INLINE interpolant_table table_of(tile *t)
{
    return (interpolant_table){t->interpolants, t->shading.interpolant_size};
}

XR_INLINE interpolants *interpolants_in(interpolant_table table, size_t slot)
{
    return (interpolants *)(void *)(table.first + slot * table.size);
}

/* A triangle's records are together, so it is listed where the slot changes. The list is padded to whole
 * vectors with its last triangle. */
static void list_shown_triangles(const run *of, shown_triangles *shown)
{
    const stamp_record *records = of->records;
    const size_t last = of->count - 1;
    size_t count = 0;
    for (size_t at = 0; at < last; at += LANES) {
        const i32v slots = i_load(records + at) >> 8 & 255, next = i_load(records + at + 1) >> 8 & 255;
        count += store_chosen(shown->slots + count, (u32v)slots,
                              first_lanes(last - at) & ~mask_bits(i_equal(slots, next)));
    }
    u_store(shown->slots + count, u_splat((uint32_t)record_slot(records[last])));
    shown->count = count + 1;
    for (size_t i = 0; i < count + LANES; i++) {
        shown->corners[i] = of->triangles[shown->slots[i]];
    }
}

/* Spoils `fields`, which are the four words of one plane of each lane's triangle. */
XR_INLINE void store_planes(interpolant_table table, const uint32_t *slots, size_t plane, u32v fields[4])
{
    transpose_quads(fields);
    EACH_OF (4, k) {
        void *to[QUADS];
        EACH_OF (QUADS, quad) {
            to[quad] = &interpolants_in(table, slots[4 * quad + k])->planes[plane];
        }
        store_quads(to, fields[k]);
    }
}

/* For a vector of triangles from `first` on. planes[k] has vertex k's at_block, per_column and per_row. */
static void set_up_weights(tile *t, const shown_triangles *shown, size_t first)
{
    const interpolant_table table = table_of(t);
    corner_lanes corners;
    edge_functions functions;
    gather_corners(t, t->shading.run.job->positions, shown->corners + first, &corners);
    find_edge_functions(&corners, LANES, &functions);
    f32v planes[3][3];
    EACH_OF (3, k) {
        planes[k][0] = functions.rounded[k] * corners.inverse_w[k];
        planes[k][1] = (i_to_float(functions.per_column[k]) * (float)XR_SUBPIXELS) * corners.inverse_w[k];
        planes[k][2] = (i_to_float(functions.per_row[k]) * (float)XR_SUBPIXELS) * corners.inverse_w[k];
    }
    const u32v front = (u32v)faces_front(&functions, &t->shading.call->draw->state);
    EACH_OF (3, plane) {
        u32v fields[4] = {[3] = plane == XR_TOTAL_PLANE ? (u32v)f_abs(functions.signed_area) : front};
        EACH_OF (3, i) {
            fields[i] = (u32v)(plane == XR_TOTAL_PLANE ? planes[0][i] + planes[1][i] + planes[2][i]
                                                       : planes[plane + 1][i]);
        }
        store_planes(table, shown->slots + first, plane, fields);
    }
}

static void set_up_line_weights(tile *t, const shown_triangles *shown, size_t i)
{
    const xr_primitive line = primitive_of(t->shading.run.job, &shown->corners[i]);
    xr_weight_plane planes[3];
    xr_find_weight_planes(&line, t->left, t->top, planes);
    for (size_t k = 0; k < 3; k++) {
        interpolants_in(table_of(t), shown->slots[i])->planes[k] =
            (padded_plane){planes[k], k == XR_TOTAL_PLANE ? xr_bits_of((float)line.area)
                                                          : (uint32_t)line_faces_front(&shown->corners[i])};
    }
}

/* `smooth` masks out the differences of a flat varying, which then keeps the first vertex's value. */
static void set_up_varyings(tile *t, const shown_triangles *shown)
{
    const interpolant_table table = table_of(t);
    const uint32_t *const varyings = t->shading.run.job->varyings;
    const size_t stride = t->shading.call->varying_stride;
    for (size_t first = 0; first < stride; first += 4) {
        u32x4 smooth;
        memcpy(&smooth, t->shading.call->code->smooth + first, sizeof smooth);
        for (size_t i = 0, end = shown->count; i < end; i++) {
            f32x4 values[3];
            EACH_OF (3, k) {
                memcpy(&values[k], varyings + shown->corners[i].vertices[k] * stride + first, sizeof *values);
            }
            const u32x4 to_second = (u32x4)(values[1] - values[0]) & smooth,
                        to_third = (u32x4)(values[2] - values[0]) & smooth;
            varying_group *group = &interpolants_in(table, shown->slots[i])->groups[first / 4];
            memcpy(group->first, &values[0], sizeof *values);
            memcpy(group->to_second, &to_second, sizeof to_second);
            memcpy(group->to_third, &to_third, sizeof to_third);
        }
    }
}

XR_OUT_OF_LINE void set_up_interpolants(tile *t)
{
    const bool are_lines = xr_draws_lines(t->shading.call->draw);
    shown_triangles shown;
    list_shown_triangles(&t->shading.run, &shown);
    for (size_t i = 0; i < shown.count && are_lines; i++) {
        set_up_line_weights(t, &shown, i);
    }
    for (size_t i = 0; i < shown.count && !are_lines; i += LANES) {
        set_up_weights(t, &shown, i);
    }
    set_up_varyings(t, &shown);
}

/* As xr_barycentrics, for each lane. */
typedef struct batch_weights {
    _Alignas(u32v) float second[XR_BATCH_LANES];
    float third[XR_BATCH_LANES];
} batch_weights;

XR_INLINE void store_weights(const f32v values[3], size_t at, batch_weights *weights)
{
    const f32v share = 1.0F / values[XR_TOTAL_PLANE];
    f_store(weights->second + at, values[XR_SECOND_PLANE] * share);
    f_store(weights->third + at, values[XR_THIRD_PLANE] * share);
}

/* A whole stamp has one triangle, so each number is loaded straight into all its lanes. */

static const float stamp_corners[XR_STAMPS_ACROSS] = {0,  4,  8,  12, 16, 20, 24, 28,
                                                      32, 36, 40, 44, 48, 52, 56, 60};

XR_INLINE void weigh_stamps(const batch *of, interpolant_table table, batch_weights *weights)
{
    for (size_t i = 0, end = of->stamp_count; i < end; i++) {
        const size_t stamp = record_stamp(of->stamps[i]);
        const padded_plane *from = interpolants_in(table, record_slot(of->stamps[i]))->planes;
        const xr_weight_plane planes[] = {from[0].plane, from[1].plane, from[2].plane};
        const f32v left = f_splat(stamp_corners[stamp % XR_STAMPS_ACROSS]),
                   top = f_splat(stamp_corners[stamp / XR_STAMPS_ACROSS]);
        EACH_OF (STAMP_VECTORS, vector) {
            const f32v x = left + i_to_float(stamp_columns(vector)), y = top + i_to_float(stamp_rows(vector));
            f32v values[3];
            EACH_OF (3, k) {
                values[k] = planes[k].at_block + (planes[k].per_column * x + planes[k].per_row * y);
            }
            store_weights(values, i * XR_STAMP_PIXELS + vector * LANES, weights);
        }
    }
}

/* Up to four varyings, which go to consecutive registers from `out`. */
XR_INLINE void interpolate_stamps(const batch *of, interpolant_table table, const batch_weights *weights,
                                  size_t group, size_t count, uint32_t *out)
{
    for (size_t i = 0, end = of->stamp_count; i < end; i++) {
        const varying_group *from = &interpolants_in(table, record_slot(of->stamps[i]))->groups[group];
        const size_t at = i * XR_STAMP_PIXELS;
        f32v second[STAMP_VECTORS], third[STAMP_VECTORS];
        EACH_OF (STAMP_VECTORS, vector) {
            second[vector] = f_load(weights->second + at + vector * LANES);
            third[vector] = f_load(weights->third + at + vector * LANES);
        }
        EACH_OF (count, k) {
            const f32v first = f_splat(from->first[k]), to_second = f_splat(from->to_second[k]),
                       to_third = f_splat(from->to_third[k]);
            EACH_OF (STAMP_VECTORS, vector) {
                f_store(out + k * XR_BATCH_LANES + at + vector * LANES,
                        first + (second[vector] * to_second + third[vector] * to_third));
            }
        }
    }
}

XR_INLINE void interpolate_one_triangle(size_t lanes, varying_group from, const batch_weights *weights,
                                        size_t count, uint32_t *out)
{
    for (size_t at = 0; at < lanes; at += LANES) {
        const f32v second = f_load(weights->second + at), third = f_load(weights->third + at);
        EACH_OF (count, k) {
            f_store(out + k * XR_BATCH_LANES + at,
                    from.first[k] + (second * from.to_second[k] + third * from.to_third[k]));
        }
    }
}

/* The other quads may each have a triangle of their own. A load gets four numbers for each, and a shuffle
 * spreads one of them over it. */

XR_INLINE size_t quad_slot(uint32_t quad)
{
    return record_slot(quad >> 2);
}

/* Where each lane is within the tile, for a vector of quads. Bits 2 to 5 of a quad are its stamp's column,
 * and so give that column's x as they stand. Bits 6 to 9 are the row, and bits 0 and 1 say which quad. */
XR_INLINE void lane_places(const uint32_t *quads, i32v *x, i32v *y)
{
    const i32v loaded = i_load(quads);
    const i32v quad = LANES_TO_QUADS(loaded);
    *x = (quad & 60) | ((quad + quad) & 2) | EVERY_QUAD(i32v, 0, 1, 0, 1);
    *y = (quad >> 4 & 60) | (quad & 2) | EVERY_QUAD(i32v, 0, 0, 1, 1);
}

/* For each quad, three times four words from this many bytes into its interpolants. */
XR_INLINE void load_interpolants(interpolant_table table, const uint32_t *quads, size_t offset,
                                 f32v loaded[3])
{
    EACH_OF (3, k) {
        const void *from[QUADS];
        EACH_OF (QUADS, quad) {
            from[quad] =
                (const char *)interpolants_in(table, quad_slot(quads[quad])) + offset + k * sizeof(f32x4);
        }
        loaded[k] = (f32v)load_quads(from);
    }
}

XR_INLINE f32v plane_at_lanes(f32v plane, i32v x, i32v y)
{
    return QUAD_LANE(plane, 0) + (QUAD_LANE(plane, 1) * i_to_float(x) + QUAD_LANE(plane, 2) * i_to_float(y));
}

XR_INLINE void weigh_quads(const batch *of, interpolant_table table, batch_weights *weights)
{
    const size_t first = of->stamp_count * XR_STAMP_PIXELS;
    for (size_t i = 0, end = of->quad_count; i < end; i += QUADS) {
        i32v x, y;
        f32v values[3];
        lane_places(of->quads + i, &x, &y);
        load_interpolants(table, of->quads + i, 0, values);
        EACH_OF (3, k) {
            values[k] = plane_at_lanes(values[k], x, y);
        }
        store_weights(values, first + 4 * i, weights);
    }
}

XR_INLINE void interpolate_quads(const batch *of, interpolant_table table, const batch_weights *weights,
                                 size_t group, size_t count, uint32_t *out)
{
    for (size_t i = 0, at = of->stamp_count * XR_STAMP_PIXELS, end = of->quad_count; i < end;
         i += QUADS, at += LANES) {
        const f32v second = f_load(weights->second + at), third = f_load(weights->third + at);
        f32v values[3];
        load_interpolants(table, of->quads + i, sizeof(interpolants) + group * sizeof(varying_group), values);
        EACH_OF (count, k) {
            f_store(out + k * XR_BATCH_LANES + at,
                    spread_lane(values[0], k) +
                        (second * spread_lane(values[1], k) + third * spread_lane(values[2], k)));
        }
    }
}

/* A triangle's records are together. So if the first and last have one slot, the whole batch has one
 * triangle. */
XR_INLINE void interpolate_group(const batch *of, interpolant_table table, const batch_weights *weights,
                                 size_t group, size_t count, uint32_t *out)
{
    if (record_slot(of->records[0]) == record_slot(of->records[of->record_count - 1])) {
        interpolate_one_triangle(XR_STAMP_PIXELS * of->stamp_count + 4 * of->quad_count,
                                 interpolants_in(table, record_slot(of->records[0]))->groups[group], weights,
                                 count, out);
    } else {
        interpolate_stamps(of, table, weights, group, count, out);
        interpolate_quads(of, table, weights, group, count, out);
    }
}

XR_OUT_OF_LINE void fill_varyings(tile *t, uint32_t *out)
{
    const batch *of = &t->shading.batch;
    const interpolant_table table = table_of(t);
    batch_weights weights;
    weigh_stamps(of, table, &weights);
    weigh_quads(of, table, &weights);
    for (size_t group = 0, count = t->shading.call->code->varying_count; 4 * group < count;
         group++, out += 4 * XR_BATCH_LANES) {
        switch (count - 4 * group) {
        case 1: interpolate_group(of, table, &weights, group, 1, out); break;
        case 2: interpolate_group(of, table, &weights, group, 2, out); break;
        case 3: interpolate_group(of, table, &weights, group, 3, out); break;
        default: interpolate_group(of, table, &weights, group, 4, out); break;
        }
    }
}

/* The inputs that few shaders read go by a list of all the batch's quads, in the order of their lanes. */

static void list_all_quads(const batch *of, uint32_t *quads)
{
    for (size_t i = 0; i < of->stamp_count; i++, quads += 4) {
        const u32x4 four = chosen_lanes[15] | of->stamps[i] << 2;
        memcpy(quads, &four, sizeof four);
    }
    for (size_t i = 0; i < of->quad_count; i += LANES) {
        u_store(quads + i, u_load(of->quads + i));
    }
    u_store(quads + of->quad_count, u_splat(quads[(ptrdiff_t)of->quad_count - 1]));
}

/* A draw that reads its depth is shaded at once, so the packet is still its own. */
static void fill_depths(const tile *t, uint32_t *out)
{
    const batch *of = &t->shading.batch;
    float firsts[BATCH_QUADS];
    stamp_depths depths;
    find_first_depths(&t->packet, of->records, of->record_count, firsts);
    spread_depths(t, of->records, of->record_count, firsts, false, XR_PIXEL_CENTRE, true, &depths);
    for (size_t i = 0; i < of->record_count; i++) {
        uint32_t *to = out + first_lane(of->spreads[i]);
        for (uint32_t quads = record_pixels(of->spreads[i]) & 0x1111; quads; quads &= quads - 1, to += 4) {
            memcpy(to, depths.of[i] + __builtin_ctz(quads), 4 * sizeof *to);
        }
    }
}

static void fill_primitives(const shading *s, const uint32_t *quads, uint32_t *out)
{
    const size_t first = s->run.job->first_primitive - s->call->draw->first_primitive;
    for (size_t lane = 0; lane < s->shader.lanes; lane++) {
        out[lane] = (uint32_t)(first + (s->run.triangles[quad_slot(quads[lane / 4])].tag & XR_TAG_INDEX));
    }
}

static void fill_coverage(const tile *t, uint32_t *out)
{
    const batch *of = &t->shading.batch;
    for (size_t i = 0; i < of->record_count; i++) {
        uint32_t *to = out + first_lane(of->spreads[i]);
        for (uint32_t left = record_pixels(of->spreads[i]); left; left &= left - 1) {
            *to++ = samples_of_pixel(t, of->records + i, 1 + t->samples, __builtin_ctz(left));
        }
    }
}

/* Only the pixels on an edge have a centroid that is not their centre, and those few are done again. */
static void move_to_centroids(tile *t, const uint32_t *quads, uint32_t *out)
{
    const xr_bytecode *code = t->shading.call->code;
    uint32_t coverage[XR_BATCH_LANES] = {0};
    fill_coverage(t, coverage);
    for (size_t lane = 0; lane < t->shading.shader.lanes; lane++) {
        const xrast_sample_offset offset = xr_centroid(t->samples, coverage[lane]);
        if (offset.x == 8 && offset.y == 8) {
            continue;
        }
        const uint32_t quad = quads[lane / 4];
        const interpolants *from = interpolants_in(table_of(t), quad_slot(quad));
        const xr_barycentrics weights = xr_barycentrics_at(
            (const xr_weight_plane[]){from->planes[0].plane, from->planes[1].plane, from->planes[2].plane},
            (int32_t)((quad & 60) + (quad & 1) * 2 + lane % 2),
            (int32_t)((quad >> 4 & 60) + (quad & 2) + lane / 2 % 2), offset);
        for (size_t i = 0; i < code->varying_count; i++) {
            const varying_group *group = &from->groups[i / 4];
            if (code->centroid[i]) {
                out[i * XR_BATCH_LANES + lane] =
                    xr_bits_of(group->first[i % 4] + (weights.second * group->to_second[i % 4] +
                                                      weights.third * group->to_third[i % 4]));
            }
        }
    }
}

static void fill_fixed_input(tile *t, xr_fragment_input input, const uint32_t *quads, uint32_t *out)
{
    const int32_t from_bottom = t->target->desc.height - t->top;
    const interpolant_table table = table_of(t);
    for (size_t at = 0; at < t->shading.shader.lanes; at += LANES) {
        i32v x, y;
        f32v planes[3];
        lane_places(quads + at / 4, &x, &y);
        load_interpolants(table, quads + at / 4, 0, planes);
        const f32v total = planes[XR_TOTAL_PLANE];
        switch (input) {
        case XR_FRAGMENT_X: f_store(out + at, i_to_float(x + t->left) + 0.5F); break;
        case XR_FRAGMENT_Y: f_store(out + at, i_to_float(from_bottom - y) - 0.5F); break;
        case XR_FRAGMENT_W:
            f_store(out + at, QUAD_LANE(total, 3) * (1.0F / plane_at_lanes(total, x, y)));
            break;
        default: f_store(out + at, QUAD_LANE(planes[XR_SECOND_PLANE], 3)); break; /* XR_FRAGMENT_FRONT */
        }
    }
}

/* The shader's first registers are its fixed inputs, such as the pixel's position. The varyings follow
 * them. */
static void fill_inputs(tile *t)
{
    const shading *s = &t->shading;
    const xr_bytecode *code = s->call->code;
    uint32_t *varyings = s->shader.registers + (size_t)code->fixed_input_count * XR_BATCH_LANES;
    const bool has_centroids = code->has_centroid && t->samples > 1;
    uint32_t quads[BATCH_QUADS + LANES];
    if (code->varying_count) {
        fill_varyings(t, varyings);
    }
    if (has_centroids || code->fixed_input_count) {
        list_all_quads(&s->batch, quads);
    }
    if (has_centroids) {
        move_to_centroids(t, quads, varyings);
    }
    for (size_t i = 0; i < code->fixed_input_count; i++) {
        const xr_fragment_input input = (xr_fragment_input)code->fragment.inputs.items[i];
        uint32_t *out = s->shader.registers + i * XR_BATCH_LANES;
        switch (input) {
        case XR_FRAGMENT_DEPTH: fill_depths(t, out); break;
        case XR_FRAGMENT_PRIMITIVE: fill_primitives(s, quads, out); break;
        case XR_FRAGMENT_COVERAGE: fill_coverage(t, out); break;
        default: fill_fixed_input(t, input, quads, out); break;
        }
    }
}
