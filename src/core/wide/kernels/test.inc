/* The stencil and depth tests, and what they write, for a list of stamp records. Depths are found in loops of
 * their own, as a CPU overlaps the turns of short loops better than those of a long one. */

/* Records are tested a few at a time. From LARGE_TRIANGLE_STAMPS records of one triangle on, it is quicker to
 * find its depth at every stamp of the tile than at each record. */
enum { TESTED_RECORDS = BATCH_QUADS, LARGE_TRIANGLE_STAMPS = 24 };

/* For each of a few records, a word for each pixel. */
typedef struct stamp_depths {
    _Alignas(u32v) uint32_t of[TESTED_RECORDS][XR_STAMP_PIXELS];
} stamp_depths;

/* From a stamp to its first column and row. */
_Alignas(u32v) static const
    double stamp_places[XR_STAMPS_ACROSS] = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};

/* As xr_depth_at, at the centre of each stamp's first pixel. */
XR_INLINE void find_first_depths(const packet *triangles, const stamp_record *records, size_t count,
                                 float *firsts)
{
    for (size_t i = 0; i < count; i++) {
        const size_t slot = record_slot(records[i]), stamp = record_stamp(records[i]);
        firsts[i] = (float)((triangles->depth_at_corner[slot] +
                             triangles->depth_per_column[slot] * stamp_places[stamp % XR_STAMPS_ACROSS]) +
                            triangles->depth_per_row[slot] * stamp_places[stamp / XR_STAMPS_ACROSS]);
    }
}

/* The same for one triangle, at all the stamps of the tile. */
XR_INLINE void find_triangle_depths(const packet *triangles, size_t slot, float by_stamp[XR_TILE_STAMPS])
{
    f64h by_column[2 * STAMP_VECTORS];
    EACH_OF (2 * STAMP_VECTORS, side) {
        by_column[side] = triangles->depth_at_corner[slot] +
                          triangles->depth_per_column[slot] * (f64h)f_load(stamp_places + side * LANES / 2);
    }
    for (size_t row = 0; row < XR_STAMPS_ACROSS; row++) {
        const double gain = triangles->depth_per_row[slot] * stamp_places[row];
        EACH_OF (STAMP_VECTORS, vector) {
            f_store(by_stamp + row * XR_STAMPS_ACROSS + vector * LANES,
                    doubles_to_float(
                        (const f64h[]){by_column[2 * vector] + gain, by_column[2 * vector + 1] + gain}));
        }
    }
}

/* Clamps depths, and gives them as they are stored: as floats, or in this many steps. */
XR_INLINE u32v stored_depths(f32v z, const xr_window *window, bool as_float, float steps)
{
    const f32v clamped = f_clamp(z, f_splat(window->least_z), f_splat(window->most_z));
    return as_float ? (u32v)clamped : (u32v)f_round_to_int(clamped * steps);
}

/* The rest of xr_depth_at, for one sample of each pixel: a stamp is one of its cells. `firsts` goes by
 * record, or for records that are all of one triangle by stamp. */
XR_INLINE void spread_depths(const tile *t, const stamp_record *records, size_t count, const float *firsts,
                             bool one_triangle, xrast_sample_offset offset, bool as_float,
                             stamp_depths *depths)
{
    const xr_window window = t->call->draw->window;
    const float steps = t->call->tests.depth_steps;
    f32v columns[STAMP_VECTORS], rows[STAMP_VECTORS];
    EACH_OF (STAMP_VECTORS, vector) {
        columns[vector] = i_to_float(stamp_columns(vector)) + (float)(offset.x - 8) / 16;
        rows[vector] = i_to_float(stamp_rows(vector)) + (float)(offset.y - 8) / 16;
    }
    float per_column = t->packet.rounded_per_column[record_slot(records[0])],
          per_row = t->packet.rounded_per_row[record_slot(records[0])];
    for (size_t i = 0; i < count; i++) {
        if (!one_triangle) {
            per_column = t->packet.rounded_per_column[record_slot(records[i])];
            per_row = t->packet.rounded_per_row[record_slot(records[i])];
        }
        const float first = firsts[one_triangle ? record_stamp(records[i]) : i];
        EACH_OF (STAMP_VECTORS, vector) {
            u_store(depths->of[i] + vector * LANES,
                    stored_depths(first + (per_column * columns[vector] + per_row * rows[vector]), &window,
                                  as_float, steps));
        }
    }
}

/* Gives the new stencil byte in its place, and below it what was there. */
XR_INLINE u32v operate(const xr_derived_op *operation, u32v word)
{
    const u32v wrapped = (word ^ operation->flipped) + operation->wrapped;
    return bytes_sub_saturated(bytes_add_saturated(wrapped, u_splat(operation->raised)),
                               u_splat(operation->lowered));
}

XR_INLINE vmask passes(xr_comparison comparison, u32v value)
{
    return i_less((i32v)(value + comparison.shift), i_splat(comparison.limit));
}

typedef struct test_uses {
    xr_buffer_use depth, stencil;
    bool is_float; /* Depth then has a plane of its own. */
} test_uses;

/* As xr_test_sample. Returns the lanes that pass. `words` holds their stencil, and their depth too unless
 * `floats` does. `changes` has the bits that a pass would flip, so one store writes both buffers. */
XR_INLINE vmask test_vector(const xr_derived_tests *derived, const xr_derived_face *face, test_uses uses,
                            vmask covered, u32v depth, uint32_t *words, uint32_t *floats)
{
    const u32v before = uses.is_float && uses.stencil == XR_UNUSED ? u_splat(0) : u_load(words);
    const u32v stored = uses.is_float ? u_load(floats) : before & XRAST_DEPTH_MAX;
    vmask stencil_passes = covered;
    if (uses.stencil != XR_UNUSED) {
        stencil_passes &= passes(face->comparison, before & derived->read_bits);
    }
    vmask both_pass = stencil_passes;
    if (uses.depth != XR_UNUSED) {
        both_pass &= passes(derived->depth_comparison, depth - stored);
    }
    const bool writes_shared_depth = uses.depth == XR_WRITTEN && !uses.is_float;
    u32v changes = writes_shared_depth ? stored ^ depth : u_splat(0);
    if (uses.stencil >= XR_WRITTEN) {
        changes |= (before ^ operate(&face->pass, before)) & derived->written_bits;
    }
    if (uses.stencil == XR_WRITTEN_ON_FAILURE) {
        const u32v failed =
            u_select(stencil_passes, operate(&face->depth_fail, before), operate(&face->fail, before));
        u_store(words, before ^ u_select(both_pass, changes,
                                         u_where(covered, (before ^ failed) & derived->written_bits)));
    } else if (uses.stencil == XR_WRITTEN || writes_shared_depth) {
        u_store(words, before ^ u_where(both_pass, changes));
    }
    if (uses.depth == XR_WRITTEN && uses.is_float) {
        u_store(floats, u_select(both_pass, depth, stored));
    }
    return both_pass;
}

/* Records to test against one sample's planes. */
typedef struct testing {
    stamp_record *records;
    size_t count, sample;
    const stamp_depths *depths;
} testing;

XR_INLINE void test_each(const tile *t, const testing *job, test_uses uses)
{
    const xr_derived_tests derived = t->call->tests;
    const xr_derived_face *const faces = t->call->tests.faces;
    const stamp_depths *const depths = job->depths;
    stamp_record *const records = job->records;
    uint32_t *const words = t->stencil + job->sample * XR_TILE_PIXELS;
    uint32_t *const floats = t->depth + job->sample * XR_TILE_PIXELS;
    for (size_t i = 0, end = job->count; i < end; i++) {
        const stamp_record record = records[i];
        const xr_derived_face face = faces[t->packet.front[record_slot(record)] & 1];
        uint32_t passed = 0;
        EACH_OF (STAMP_VECTORS, vector) {
            const u32v depth = uses.depth == XR_UNUSED ? u_splat(0) : u_load(depths->of[i] + vector * LANES);
            const size_t at = record_stamp(record) * XR_STAMP_PIXELS + vector * LANES;
            passed |= mask_bits(test_vector(&derived, &face, uses, lanes_of_vector(record, vector), depth,
                                            words + at, floats + at))
                      << vector * LANES;
        }
        records[i] = passed << 16 | (record & 0xFFFFU);
    }
}

/* This and the next two turn the uses into constants, one at a time, for the inlined test_each. */
XR_INLINE void test_by_depth_use(const tile *t, const testing *job, xr_buffer_use depth,
                                 xr_buffer_use stencil, bool is_float)
{
    if (depth == XR_WRITTEN) {
        test_each(t, job, (test_uses){XR_WRITTEN, stencil, is_float});
    } else if (depth == XR_TESTED) {
        test_each(t, job, (test_uses){XR_TESTED, stencil, is_float});
    } else if (stencil != XR_UNUSED) {
        test_each(t, job, (test_uses){XR_UNUSED, stencil, is_float});
    }
}

XR_INLINE void test_by_uses(const tile *t, const testing *job, test_uses uses, bool is_float)
{
    switch (uses.stencil) {
    case XR_UNUSED: test_by_depth_use(t, job, uses.depth, XR_UNUSED, is_float); break;
    case XR_TESTED: test_by_depth_use(t, job, uses.depth, XR_TESTED, is_float); break;
    case XR_WRITTEN: test_by_depth_use(t, job, uses.depth, XR_WRITTEN, is_float); break;
    case XR_WRITTEN_ON_FAILURE: test_by_depth_use(t, job, uses.depth, XR_WRITTEN_ON_FAILURE, is_float); break;
    }
}

/* Each use of the buffers has a loop of its own. */
static void test_plane(const tile *t, const testing *job, test_uses uses)
{
    uses.is_float ? test_by_uses(t, job, uses, true) : test_by_uses(t, job, uses, false);
}

/* At most TESTED_RECORDS records. `by_stamp` is NULL, or has the first depths of the one triangle of them
 * all. */
XR_INLINE void test_with_planes(const tile *t, stamp_record *records, size_t count, test_uses uses,
                                const float *by_stamp)
{
    float by_record[TESTED_RECORDS];
    const float *firsts = by_stamp ? by_stamp : by_record;
    stamp_depths depths;
    if (!by_stamp) {
        find_first_depths(&t->packet, records, count, by_record);
    }
    for (size_t sample = 0; sample < t->samples; sample++) {
        uses.is_float
            ? spread_depths(t, records, count, firsts, by_stamp, t->offsets[sample], true, &depths)
            : spread_depths(t, records, count, firsts, by_stamp, t->offsets[sample], false, &depths);
        test_plane(t, &(testing){records + sample_list(t->samples, sample), count, sample, &depths}, uses);
    }
}

/* Tests as many records as share the first one's triangle, and returns their count. */
static size_t test_large_triangle(const tile *t, stamp_record *records, size_t available, test_uses uses)
{
    const i32v slot = i_splat((int32_t)record_slot(records[0]));
    size_t count = 0;
    for (uint32_t same = ALL_LANES; same == ALL_LANES; count += (size_t)__builtin_ctz(~same)) {
        same = mask_bits(i_equal(i_load(records + count) >> 8 & 255, slot)) & first_lanes(available - count);
    }
    _Alignas(u32v) float by_stamp[XR_TILE_STAMPS];
    find_triangle_depths(&t->packet, record_slot(records[0]), by_stamp);
    for (size_t first = 0; first < count; first += TESTED_RECORDS) {
        test_with_planes(t, records + first, xr_smaller_size(count - first, TESTED_RECORDS), uses, by_stamp);
    }
    return count;
}

/* Leaves in each record what passes. `given` is NULL, or a shader's depths for a batch. */
static void test_records(const tile *t, stamp_record *records, size_t count, xr_buffer_use depth,
                         xr_buffer_use stencil, const stamp_depths *given)
{
    const test_uses uses = {depth, stencil, t->has_float_depth};
    const bool needs_planes = depth != XR_UNUSED && !given;
    for (size_t done = 0; done < count && needs_planes;) {
        stamp_record *next = records + done;
        if (count - done >= LARGE_TRIANGLE_STAMPS &&
            record_slot(next[0]) == record_slot(next[LARGE_TRIANGLE_STAMPS - 1])) {
            done += test_large_triangle(t, next, count - done, uses);
        } else {
            test_with_planes(t, next, xr_smaller_size(count - done, TESTED_RECORDS), uses, NULL);
            done += TESTED_RECORDS;
        }
    }
    for (size_t sample = 0; sample < t->samples && !needs_planes; sample++) {
        test_plane(t, &(testing){records + sample_list(t->samples, sample), count, sample, given}, uses);
    }
    merge_samples(t, records, count);
}

static void count_pixels(const tile *t, const stamp_record *records, size_t count, uint64_t *total)
{
    for (size_t i = 0; i < count && t->call->draw->stats; i++) {
        *total += (uint64_t)__builtin_popcount(record_pixels(records[i]));
    }
}
