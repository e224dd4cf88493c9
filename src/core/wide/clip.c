#include "core/wide/clip.h"

static void load_polygon(xr_workspace *space, const xr_chunk_job *job, const xr_chunk *chunk,
                         uint32_t triangle)
{
    xr_polygon *polygon = &space->polygon;
    polygon->draw = job->call->draw;
    polygon->varying_count = job->call->plan->varying_count;
    polygon->flat = job->call->plan->flat;
    for (int k = 0; k < 3; k++) {
        const size_t vertex = chunk->corners[k][triangle];
        for (int i = 0; i < 4; i++) {
            polygon->vertices[k].position[i] = xr_float_of(space->clip_positions[i][vertex]);
        }
        memcpy(polygon->vertices[k].varyings, job->varyings + vertex * job->call->varying_stride,
               polygon->varying_count * sizeof(float));
    }
}

/* The pixels whose centres the polygon's box holds. */
static xr_pixel_box pixels_reached(const xr_polygon *polygon)
{
    xr_pixel_box box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const xr_window_vertex *corner = &polygon->projected[i];
        box.left = xr_min_int(box.left, (corner->x + XR_SUBPIXELS / 2 - 1) >> XR_SUBPIXEL_BITS);
        box.top = xr_min_int(box.top, (corner->y + XR_SUBPIXELS / 2 - 1) >> XR_SUBPIXEL_BITS);
        box.right = xr_max_int(box.right, (corner->x + XR_SUBPIXELS / 2) >> XR_SUBPIXEL_BITS);
        box.bottom = xr_max_int(box.bottom, (corner->y + XR_SUBPIXELS / 2) >> XR_SUBPIXEL_BITS);
    }
    return xr_box_overlap(box, polygon->draw->window.scissor);
}

/* Returns the number of the first. */
static uint32_t add_corners(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk)
{
    const xr_polygon *polygon = &worker->workspace->polygon;
    const uint32_t first = job->vertex_count;
    const size_t stride = job->call->varying_stride;
    if (first + polygon->corner_count > job->vertex_capacity) {
        xr_worker_reserve_vertices(worker, job, first + 4 * (job->vertex_capacity - chunk->vertex_count));
    }
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        uint32_t *varyings = memset(job->varyings + (first + i) * stride, 0, stride * sizeof(float));
        memcpy(varyings, polygon->corners[i]->varyings, polygon->varying_count * sizeof(float));
        job->positions[first + i] = polygon->projected[i];
    }
    job->vertex_count += polygon->corner_count;
    return first;
}

void xr_clip_into_job(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk, uint32_t triangle)
{
    xr_workspace *space = worker->workspace;
    load_polygon(space, job, chunk, triangle);
    xr_clip_and_project(&space->polygon);
    const xr_pixel_box pixels = pixels_reached(&space->polygon);
    if (xr_box_is_empty(pixels)) {
        return;
    }
    const uint32_t first = add_corners(worker, job, chunk);
    for (uint32_t last = first + 2; last < job->vertex_count; last++) {
        const uint32_t kept = worker->kept_count++;
        space->corner_pairs[kept] = first | (last - 1) << 16;
        space->last_corners[kept] = last;
        space->boxes[kept] = (uint32_t)pixels.left >> XR_TILE_SHIFT |
                             (uint32_t)pixels.top >> XR_TILE_SHIFT << 8 |
                             (uint32_t)(pixels.right - 1) >> XR_TILE_SHIFT << 16 |
                             (uint32_t)(pixels.bottom - 1) >> XR_TILE_SHIFT << 24;
    }
}
