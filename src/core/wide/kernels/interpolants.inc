/* Sets up for shading just those triangles of a run that still have a record: the planes of their weights, as
 * xr_find_weight_planes, and the differences of their varyings. */
#ifndef XR_CORE_WIDE_KERNELS_INTERPOLANTS_INC
#define XR_CORE_WIDE_KERNELS_INTERPOLANTS_INC

#include "core/wide/kernels/lines.inc"
#include "core/wide/kernels/set_up.inc"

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

/* The list is padded to whole vectors with its last triangle. */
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
    xr_plane planes[3];
    xr_find_weight_planes(&line, t->left, t->top, planes);
    for (size_t k = 0; k < 3; k++) {
        interpolants_in(table_of(t), shown->slots[i])->planes[k] =
            (weight_plane){planes[k], k == XR_TOTAL_PLANE ? xr_bits_of((float)line.area)
                                                          : (uint32_t)line_faces_front(&shown->corners[i])};
    }
}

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

/* Another core, or this one long ago, wrote them. */
static void prefetch_varyings(const xr_chunk_job *job, const shown_triangles *shown, size_t first)
{
    const size_t stride = job->call->varying_stride;
    for (size_t i = first; i < first + LANES && stride; i++) {
        EACH_OF (3, k) {
            __builtin_prefetch(job->varyings + shown->corners[i].vertices[k] * stride);
        }
    }
}

static void set_up_interpolants(tile *t)
{
    const bool are_lines = xr_draws_lines(t->shading.call->draw);
    shown_triangles shown;
    list_shown_triangles(&t->shading.run, &shown);
    for (size_t i = 0; i < shown.count && are_lines; i++) {
        set_up_line_weights(t, &shown, i);
    }
    for (size_t i = 0; i < shown.count && !are_lines; i += LANES) {
        prefetch_varyings(t->shading.run.job, &shown, i);
        set_up_weights(t, &shown, i);
    }
    set_up_varyings(t, &shown);
}

#endif
