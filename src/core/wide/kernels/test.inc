/* The stencil and depth tests, and what they write, for a list of stamp records. */
#ifndef XR_CORE_WIDE_KERNELS_TEST_INC
#define XR_CORE_WIDE_KERNELS_TEST_INC

#include "core/wide/kernels/tile.inc"

/* From a stamp to its first column and row. */
static const double stamp_places[XR_STAMPS_ACROSS] = {0,  4,  8,  12, 16, 20, 24, 28,
                                                      32, 36, 40, 44, 48, 52, 56, 60};

/* As xr_triangle_depth. */
XR_INLINE void stamp_depths(const packet *triangles, stamp_record record, f32v depths[STAMP_VECTORS])
{
    const size_t slot = record_slot(record), stamp = record_stamp(record);
    const float at_stamp =
        (float)((triangles->depth_at_corner[slot] +
                 triangles->depth_per_column[slot] * stamp_places[stamp % XR_STAMPS_ACROSS]) +
                triangles->depth_per_row[slot] * stamp_places[stamp / XR_STAMPS_ACROSS]);
    const f32v per_column = f_splat(triangles->rounded_per_column[slot]),
               per_row = f_splat(triangles->rounded_per_row[slot]);
    XR_UNROLL
    for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
        depths[vector] = f_saturate(at_stamp + (per_column * i_to_float(stamp_columns(vector)) +
                                                per_row * i_to_float(stamp_rows(vector))));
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
} test_uses;

/* Returns the lanes that pass. */
XR_INLINE vmask test_vector(const xr_derived_tests *derived, const xr_derived_face *face, test_uses uses,
                            vmask covered, f32v z, uint32_t *words)
{
    const u32v depth = (u32v)f_round_to_int(z * (float)XRAST_DEPTH_MAX);
    const u32v before = u_load(words);
    vmask stencil_passes = covered;
    if (uses.stencil != XR_UNUSED) {
        stencil_passes &= passes(face->comparison, u_splat(derived->masked_reference),
                                 before >> XR_STENCIL_SHIFT & derived->read_mask);
    }
    vmask both_pass = stencil_passes;
    if (uses.depth != XR_UNUSED) {
        both_pass &= passes(derived->depth_comparison, depth, before & XRAST_DEPTH_MAX);
    }
    if (uses.stencil == XR_WRITTEN_ON_FAILURE) {
        const u32v failed =
            u_select(stencil_passes, operate(&face->depth_fail, before), operate(&face->fail, before));
        const u32v result =
            u_select(both_pass, operate(&face->pass, before) | depth, failed | (before & XRAST_DEPTH_MAX));
        u_store(words, before ^ u_where(covered, (before ^ result) & derived->written_bits));
    } else if (uses.stencil == XR_WRITTEN) {
        const u32v result = operate(&face->pass, before) | (uses.depth == XR_WRITTEN ? depth : u_splat(0));
        u_store(words, before ^ u_where(both_pass, (before ^ result) & derived->written_bits));
    } else if (uses.depth == XR_WRITTEN) {
        u_store(words, before ^ u_where(both_pass, (before & XRAST_DEPTH_MAX) ^ depth));
    }
    return both_pass;
}

/* `own_depths` is NULL, or the shader's depth for the batch that the records are. */
XR_INLINE void test_each(const tile *t, stamp_record *records, size_t count, test_uses uses,
                         const uint32_t *own_depths)
{
    const xr_derived_tests derived = t->call->tests;
    uint32_t *const buffer = t->depth_stencil;
    for (size_t i = 0; i < count; i++) {
        const stamp_record record = records[i];
        const xr_derived_face face = t->call->tests.faces[t->packet.front[record_slot(record)] & 1];
        f32v depths[STAMP_VECTORS];
        stamp_depths(&t->packet, record, depths);
        uint32_t passed = 0;
        XR_UNROLL
        for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
            const f32v z = own_depths
                               ? f_saturate((f32v)load_for_stamp(own_depths, t->batch.spreads[i], vector))
                               : depths[vector];
            const vmask covered = lanes_of_vector(record, vector);
            uint32_t *words = buffer + record_stamp(record) * XR_STAMP_PIXELS + vector * LANES;
            passed |= mask_bits(test_vector(&derived, &face, uses, covered, z, words)) << vector * LANES;
        }
        records[i] = passed << 16 | (record & 0xFFFFU);
    }
}

XR_INLINE void test_by_depth_use(const tile *t, stamp_record *records, size_t count, xr_buffer_use depth,
                                 xr_buffer_use stencil)
{
    if (depth == XR_WRITTEN) {
        test_each(t, records, count, (test_uses){XR_WRITTEN, stencil}, NULL);
    } else if (depth == XR_TESTED) {
        test_each(t, records, count, (test_uses){XR_TESTED, stencil}, NULL);
    } else if (stencil != XR_UNUSED) {
        test_each(t, records, count, (test_uses){XR_UNUSED, stencil}, NULL);
    }
}

/* Leaves in each record the pixels that pass. */
static void test_records(const tile *t, stamp_record *records, size_t count, test_uses uses)
{
    switch (uses.stencil) {
    case XR_UNUSED: test_by_depth_use(t, records, count, uses.depth, XR_UNUSED); break;
    case XR_TESTED: test_by_depth_use(t, records, count, uses.depth, XR_TESTED); break;
    case XR_WRITTEN: test_by_depth_use(t, records, count, uses.depth, XR_WRITTEN); break;
    default: test_each(t, records, count, (test_uses){XR_WRITTEN, XR_WRITTEN_ON_FAILURE}, NULL); break;
    }
}

static void test_batch_with_own_depths(tile *t, test_uses uses, const uint32_t *depths)
{
    test_each(t, t->batch.records, t->batch.record_count, uses, depths);
}

#endif
