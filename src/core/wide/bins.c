/* Filing triangles under tiles, for any chunk; kernels/geometry.inc has a quicker way for the usual one. Each
 * triangle is paired with the cells that it crosses, and a counting sort, which keeps their order, sorts the
 * pairs by cell. A cell is one tile, unless a job has so many large triangles that its cells must be squares
 * of several. */
#include "core/wide/wide.h"

#include <math.h>

typedef struct sorting {
    xr_worker *worker;
    const xr_chunk_job *job;
    uint32_t shift; /* from tiles to cells */
    uint32_t cells_across, pair_count;
} sorting;

/* Inclusive. */
typedef struct span {
    uint32_t first, last;
} span;

void xr_bin_segment(xr_worker *worker, xr_pixel_box tiles, const xr_chunk_job *job,
                    const xr_corners *triangles, size_t count)
{
    const size_t bins = (size_t)(tiles.right - tiles.left) * (size_t)(tiles.bottom - tiles.top);
    xr_segment *added = xr_worker_take(worker, bins * sizeof *added);
    worker->load += bins * count;
    for (int32_t row = tiles.top; row < tiles.bottom; row++) {
        for (int32_t column = tiles.left; column < tiles.right; column++, added++) {
            xr_bin *bin = &worker->bins[row * worker->target->tiles_across + column];
            *added = (xr_segment){NULL, job, triangles, (uint32_t)count, job->number};
            *(bin->last ? &bin->last->next : &bin->first) = added;
            bin->last = added;
            bin->load += count;
        }
    }
}

xr_corners *xr_take_corners(xr_worker *worker, size_t count)
{
    xr_corners *corners = xr_worker_take(worker, (count + XR_MAX_LANES) * sizeof *corners);
    memset(corners + count, 0, XR_MAX_LANES * sizeof *corners);
    return corners;
}

/* The columns that a triangle crosses in a row of cells: from the least to the greatest x of its edges
 * between the row's top and bottom. Samples are at least 16 subpixels inside a cell, which is more than these
 * floats can be out by. A line is given a pixel to spare all round. */
static span columns_crossed(const sorting *sort, uint32_t triangle, uint32_t row, span box)
{
    const xr_corners corners = xr_kept_corners(sort->worker->space, triangle);
    const float side = (float)(XR_TILE_SIDE * XR_SUBPIXELS << sort->shift);
    const float spare = xr_draws_lines(sort->job->draw) ? XR_SUBPIXELS : 0;
    const float top = (float)row * side - spare, bottom = (float)(row + 1) * side + spare;
    if (spare > 0 &&
        sort->job->positions[corners.vertices[0]].y == sort->job->positions[corners.vertices[1]].y) {
        return box;
    }
    float left = INFINITY, right = -INFINITY;
    for (int k = 0; k < 3; k++) {
        const xr_window_vertex *from = &sort->job->positions[corners.vertices[k]];
        const xr_window_vertex *to = &sort->job->positions[corners.vertices[k == 2 ? 0 : k + 1]];
        const float ends[] = {xr_max((float)xr_min_int(from->y, to->y), top),
                              xr_min((float)xr_max_int(from->y, to->y), bottom)};
        if (ends[0] < ends[1]) {
            const float slope = (float)(to->x - from->x) / (float)(to->y - from->y);
            for (int end = 0; end < 2; end++) {
                const float x = (float)from->x + (ends[end] - (float)from->y) * slope;
                left = xr_min(left, x);
                right = xr_max(right, x);
            }
        }
    }
    return (span){(uint32_t)xr_clamp((left - spare) / side, (float)box.first, (float)box.last),
                  (uint32_t)xr_clamp((right + spare) / side, (float)box.first, (float)box.last)};
}

/* For a triangle in several tiles. A slanted one misses much of a large box, so there each row is narrowed.
 * False if there is no room. Some is always kept back, so that list_pairs needs no check of its own. */
static bool pair_with_cells(sorting *sort, uint32_t triangle, uint32_t box)
{
    const span across = {(box & 255) >> sort->shift, (box >> 16 & 255) >> sort->shift};
    const span down = {(box >> 8 & 255) >> sort->shift, box >> 24 >> sort->shift};
    const bool may_miss_many = (across.last - across.first) * (down.last - down.first) > 1;
    for (uint32_t row = down.first; row <= down.last; row++) {
        const span columns = may_miss_many ? columns_crossed(sort, triangle, row, across) : across;
        if (sort->pair_count + sort->cells_across + XR_MAX_KEPT > XR_MAX_PAIRS) {
            return false;
        }
        for (uint32_t column = columns.first; column <= columns.last; column++) {
            sort->worker->space->pairs[sort->pair_count++] =
                (row * sort->cells_across + column) << 16 | triangle;
        }
    }
    return true;
}

/* Most triangles lie in one tile. False if there is no room. */
static bool list_pairs(sorting *sort)
{
    xr_job_space *space = sort->worker->space;
    const uint32_t shift = sort->shift;
    const uint32_t across = sort->cells_across =
        (((uint32_t)sort->worker->target->tiles_across - 1) >> shift) + 1;
    sort->pair_count = 0;
    for (uint32_t triangle = 0, end = space->kept_count; triangle < end; triangle++) {
        const uint32_t box = space->boxes[triangle];
        if (box >> 16 == (box & 0xFFFFU)) {
            space->pairs[sort->pair_count++] =
                ((box >> 24 >> shift) * across + ((box & 255) >> shift)) << 16 | triangle;
        } else if (!pair_with_cells(sort, triangle, box)) {
            return false;
        }
    }
    return true;
}

void xr_bin_triangles(xr_worker *worker, const xr_chunk_job *job)
{
    sorting sort = {.worker = worker, .job = job};
    while (!list_pairs(&sort)) {
        sort.shift++;
    }
    xr_job_space *space = worker->space;
    uint32_t *counts = worker->cell_counts, used = 0;
    for (uint32_t i = 0; i < sort.pair_count; i++) {
        const uint32_t cell = space->pairs[i] >> 16;
        if (counts[cell]++ == 0) {
            space->used_cells[used++] = (uint16_t)cell;
        }
    }

    /* Each cell gets a segment, and its count becomes the place for its next triangle. */
    xr_corners *sorted = xr_take_corners(worker, sort.pair_count);
    const xr_pixel_box all = {0, 0, worker->target->tiles_across, worker->target->tiles_down};
    const int32_t side = 1 << sort.shift;
    for (uint32_t i = 0, place = 0; i < used; i++) {
        const uint32_t cell = space->used_cells[i], count = counts[cell];
        const int32_t left = (int32_t)(cell % sort.cells_across) * side;
        const int32_t top = (int32_t)(cell / sort.cells_across) * side;
        xr_bin_segment(worker, xr_box_overlap(all, (xr_pixel_box){left, top, left + side, top + side}), job,
                       sorted + place, count);
        counts[cell] = place;
        place += count;
    }
    for (uint32_t i = 0; i < sort.pair_count; i++) {
        sorted[counts[space->pairs[i] >> 16]++] = xr_kept_corners(space, space->pairs[i] & 0xFFFFU);
    }
    for (uint32_t i = 0; i < used; i++) {
        counts[space->used_cells[i]] = 0;
    }
}

/* Each worker's list is in order already, so this is one step of a merge. Job numbers may wrap around, so it
 * is their difference that is compared. */
const xr_segment *xr_next_segment(xr_tile_work *work)
{
    if (work->list_count == 0) {
        return NULL;
    }
    const xr_segment **earliest = &work->lists[0];
    for (uint32_t i = 1; i < work->list_count; i++) {
        earliest =
            (int32_t)(work->lists[i]->job_number - (*earliest)->job_number) < 0 ? &work->lists[i] : earliest;
    }
    const xr_segment *segment = *earliest;
    *earliest = segment->next ? segment->next : work->lists[--work->list_count];
    __builtin_prefetch(*earliest);
    return segment;
}
