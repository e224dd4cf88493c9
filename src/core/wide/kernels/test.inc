/* The stencil and depth tests, and what they write, for a list of stamp records. */
#ifndef XR_CORE_WIDE_KERNELS_TEST_INC
#define XR_CORE_WIDE_KERNELS_TEST_INC

#include "core/wide/kernels/cover.inc"

/* From a stamp to its first column and row. */
static const double stamp_places[XR_STAMPS_ACROSS] = {0,  4,  8,  12, 16, 20, 24, 28,
                                                      32, 36, 40, 44, 48, 52, 56, 60};

/* Where one sample of each pixel is within a stamp, and the range that depth is clamped to. */
typedef struct depth_places {
    f32v columns[STAMP_VECTORS], rows[STAMP_VECTORS], least, most;
} depth_places;

XR_INLINE void find_depth_places(const tile *t, xrast_sample_offset offset, depth_places *places)
{
    EACH_OF (STAMP_VECTORS, vector) {
        places->columns[vector] = i_to_float(stamp_columns(vector)) + (float)(offset.x - 8) / 16;
        places->rows[vector] = i_to_float(stamp_rows(vector)) + (float)(offset.y - 8) / 16;
    }
    places->least = f_splat(t->call->draw->window.least_z);
    places->most = f_splat(t->call->draw->window.most_z);
}

/* As xr_depth_at. */
XR_INLINE void stamp_depths(const packet *triangles, stamp_record record, const depth_places *places,
                            f32v depths[STAMP_VECTORS])
{
    const size_t slot = record_slot(record), stamp = record_stamp(record);
    const float at_stamp =
        (float)((triangles->depth_at_corner[slot] +
                 triangles->depth_per_column[slot] * stamp_places[stamp % XR_STAMPS_ACROSS]) +
                triangles->depth_per_row[slot] * stamp_places[stamp / XR_STAMPS_ACROSS]);
    const f32v per_column = f_splat(triangles->rounded_per_column[slot]),
               per_row = f_splat(triangles->rounded_per_row[slot]);
    EACH_OF (STAMP_VECTORS, vector) {
        depths[vector] =
            f_clamp(at_stamp + (per_column * places->columns[vector] + per_row * places->rows[vector]),
                    places->least, places->most);
    }
}

XR_INLINE vmask passes(xr_comparison comparison, u32v incoming, u32v stored)
{
    return i_less((i32v)(incoming - stored + comparison.shift), i_splat(comparison.limit));
}

/* Gives the new stencil byte in its place, and zeros below it. */
XR_INLINE u32v operate(const xr_derived_op *operation, u32v word)
{
    const u32v wrapped = ((word & operation->kept) ^ operation->flipped) + operation->wrapped;
    return bytes_sub_saturated(bytes_add_saturated(wrapped, u_splat(operation->raised)),
                               u_splat(operation->lowered));
}

typedef struct test_uses {
    xr_buffer_use depth, stencil;
    bool is_float; /* Depth then has a plane of its own. */
} test_uses;

/* Returns the lanes that pass. `words` holds their stencil, and their depth too unless `floats` does. */
XR_INLINE vmask test_vector(const xr_derived_tests *derived, const xr_derived_face *face, test_uses uses,
                            vmask covered, f32v z, uint32_t *words, uint32_t *floats)
{
    const u32v depth = uses.is_float ? (u32v)z : (u32v)f_round_to_int(z * derived->depth_steps);
    const u32v before = uses.is_float && uses.stencil == XR_UNUSED ? u_splat(0) : u_load(words);
    const u32v stored = uses.is_float ? u_load(floats) : before & XRAST_DEPTH_MAX;
    vmask stencil_passes = covered;
    if (uses.stencil != XR_UNUSED) {
        stencil_passes &= passes(face->comparison, u_splat(derived->masked_reference),
                                 before >> XR_STENCIL_SHIFT & derived->read_mask);
    }
    vmask both_pass = stencil_passes;
    if (uses.depth != XR_UNUSED) {
        both_pass &= passes(derived->depth_comparison, depth, stored);
    }
    const u32v shared_depth = uses.depth == XR_WRITTEN && !uses.is_float ? depth : u_splat(0);
    if (uses.stencil == XR_WRITTEN_ON_FAILURE) {
        const u32v failed =
            u_select(stencil_passes, operate(&face->depth_fail, before), operate(&face->fail, before));
        const u32v result = u_select(both_pass, operate(&face->pass, before) | shared_depth,
                                     failed | (before & XRAST_DEPTH_MAX));
        u_store(words, before ^ u_where(covered, (before ^ result) & derived->written_bits));
    } else if (uses.stencil == XR_WRITTEN) {
        const u32v result = operate(&face->pass, before) | shared_depth;
        u_store(words, before ^ u_where(both_pass, (before ^ result) & derived->written_bits));
    } else if (uses.depth == XR_WRITTEN && !uses.is_float) {
        u_store(words, before ^ u_where(both_pass, stored ^ depth));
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
    const uint32_t *own_depths; /* NULL, or the shader's depth for the batch that the records are. */
} testing;

XR_INLINE void test_each(const tile *t, const testing *job, test_uses uses, const uint32_t *own_depths)
{
    const xr_derived_tests derived = t->call->tests;
    stamp_record *const records = job->records;
    uint32_t *const words = t->stencil + job->sample * XR_TILE_PIXELS, *const floats =
                                                                           t->depth +
                                                                           job->sample * XR_TILE_PIXELS;
    depth_places places;
    find_depth_places(t, t->offsets[job->sample], &places);
    for (size_t i = 0, end = job->count; i < end; i++) {
        const stamp_record record = records[i];
        const xr_derived_face face = t->call->tests.faces[t->packet.front[record_slot(record)] & 1];
        f32v depths[STAMP_VECTORS];
        stamp_depths(&t->packet, record, &places, depths);
        uint32_t passed = 0;
        EACH_OF (STAMP_VECTORS, vector) {
            const f32v z = own_depths ? f_clamp((f32v)load_for_stamp(own_depths, t->batch.spreads[i], vector),
                                                places.least, places.most)
                                      : depths[vector];
            const size_t at = record_stamp(record) * XR_STAMP_PIXELS + vector * LANES;
            passed |= mask_bits(test_vector(&derived, &face, uses, lanes_of_vector(record, vector), z,
                                            words + at, floats + at))
                      << vector * LANES;
        }
        records[i] = passed << 16 | (record & 0xFFFFU);
    }
}

XR_INLINE void test_by_depth_use(const tile *t, const testing *job, xr_buffer_use depth,
                                 xr_buffer_use stencil, bool is_float)
{
    if (depth == XR_WRITTEN) {
        test_each(t, job, (test_uses){XR_WRITTEN, stencil, is_float}, NULL);
    } else if (depth == XR_TESTED) {
        test_each(t, job, (test_uses){XR_TESTED, stencil, is_float}, NULL);
    } else if (stencil != XR_UNUSED) {
        test_each(t, job, (test_uses){XR_UNUSED, stencil, is_float}, NULL);
    }
}

/* The common uses each have a loop of their own, and the rest share one that branches. */
static void test_plane(const tile *t, const testing *job, test_uses uses)
{
    if (job->own_depths || (uses.is_float && uses.stencil != XR_UNUSED)) {
        test_each(t, job, uses, job->own_depths);
    } else if (uses.is_float) {
        test_by_depth_use(t, job, uses.depth, XR_UNUSED, true);
    } else {
        switch (uses.stencil) {
        case XR_UNUSED: test_by_depth_use(t, job, uses.depth, XR_UNUSED, false); break;
        case XR_TESTED: test_by_depth_use(t, job, uses.depth, XR_TESTED, false); break;
        case XR_WRITTEN: test_by_depth_use(t, job, uses.depth, XR_WRITTEN, false); break;
        case XR_WRITTEN_ON_FAILURE:
            test_each(t, job, (test_uses){XR_WRITTEN, XR_WRITTEN_ON_FAILURE, false}, NULL);
            break;
        }
    }
}

/* Leaves in each record what passes. */
static void test_lists(const tile *t, testing all, size_t stride, xr_buffer_use depth, xr_buffer_use stencil)
{
    const test_uses uses = {depth, stencil, t->depth != t->stencil};
    if (t->samples == 1) {
        test_plane(t, &all, uses);
        return;
    }
    for (size_t sample = 0; sample < t->samples; sample++) {
        test_plane(t, &(testing){all.records + (1 + sample) * stride, all.count, sample, all.own_depths},
                   uses);
    }
    merge_samples(t, all.records, stride, all.count);
}

#endif
