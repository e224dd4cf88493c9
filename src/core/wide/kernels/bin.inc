/* Binning for the usual chunk, whose triangles are small and near each other. Passes that keep a vector at a
 * time sift them into rows of tiles, and each row into its tiles. bins.c sorts any other chunk. */
#ifndef XR_CORE_WIDE_KERNELS_BIN_INC
#define XR_CORE_WIDE_KERNELS_BIN_INC

#include "core/wide/kernels/geometry.inc"

/* Lists are padded with a box that reaches no row and no column. */
enum { EMPTY_BOX = 0x0000FFFF };

/* Each row and column of tiles costs a pass. */
enum { MAX_SIFTING_PASSES = 32 };

typedef struct chunk_extent {
    uint32_t first[2], last[2]; /* tiles across and down */
    size_t pairs;               /* of a triangle and a tile in its box */
} chunk_extent;

XR_INLINE chunk_extent measure_chunk(const xr_workspace *space, size_t count)
{
    u32v least = u_splat(space->boxes[0]), most = least, pairs = u_splat(0);
    for (size_t at = 0; at < count; at += LANES) {
        const vmask is_kept = mask_from_bits(first_lanes(count - at));
        const u32v box = u_select(is_kept, u_load(space->boxes + at), u_splat(space->boxes[0]));
        const u32v sides = (box >> 16) - box;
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
XR_INLINE size_t sift_row(const xr_workspace *space, size_t count, uint32_t row, uint32_t *words)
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
    xr_workspace *space = worker->workspace;
    uint32_t *const in_row = space->pairs, *const in_tile = in_row + XR_MAX_KEPT + XR_MAX_LANES;
    xr_corners *sorted = xr_take_corners(worker, extent->pairs);
    u_store(space->boxes + worker->kept_count, u_splat(EMPTY_BOX));
    for (uint32_t row = extent->first[1]; row <= extent->last[1]; row++) {
        const size_t row_count = sift_row(space, worker->kept_count, row, in_row);
        u_store(in_row + row_count, u_splat(EMPTY_BOX));
        for (uint32_t column = extent->first[0]; column <= extent->last[0]; column++) {
            const size_t count = sift_column(in_row, row_count, column, in_tile);
            for (size_t i = 0; i < count; i++) {
                sorted[i] = xr_kept_corners(space, in_tile[i]);
            }
            if (count) {
                xr_bin_in_tile(worker, (int32_t)column, (int32_t)row,
                               (xr_segment){NULL, job, sorted, (uint32_t)count, job->number});
            }
            sorted += count;
        }
    }
}

static void bin_triangles(xr_worker *worker, const xr_chunk_job *job)
{
    const chunk_extent extent = measure_chunk(worker->workspace, worker->kept_count);
    const uint32_t passes = extent.last[0] - extent.first[0] + extent.last[1] - extent.first[1] + 2;
    if (passes <= MAX_SIFTING_PASSES && extent.pairs <= 3 * (size_t)worker->kept_count) {
        sift_triangles(worker, job, &extent);
    } else {
        xr_bin_triangles(worker, job);
    }
}

#endif
