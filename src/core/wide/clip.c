/* The primitives that take the reference's way through clipping: the rare triangle with a vertex outside, and
 * all lines and points. */
#include "core/wide/worker.h"

static void load_polygon(xr_workspace *space, const xr_chunk_job *job, const xr_chunk *chunk,
                         uint32_t primitive)
{
    xr_polygon *polygon = &space->polygon;
    polygon->draw = job->call->draw;
    polygon->varying_count = job->call->code->varying_count;
    polygon->flat = job->call->code->flat;
    for (int k = 0; k < 3; k++) {
        const size_t vertex = chunk->corners[k][primitive];
        for (int i = 0; i < 4; i++) {
            polygon->vertices[k].position[i] = xr_float_of(space->clip_positions[i][vertex]);
        }
        memcpy(polygon->vertices[k].varyings, job->varyings + vertex * job->call->varying_stride,
               polygon->varying_count * sizeof(float));
    }
}

/* The pixels that have a sample in the polygon's box, or for lines near it. */
static xr_pixel_box pixels_reached(const xr_polygon *polygon)
{
    const xr_draw *draw = polygon->draw;
    const int32_t reach = xr_draws_lines(draw) ? XR_SUBPIXELS : xr_sample_reach(draw->format.samples);
    xr_pixel_box box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const xr_window_vertex *corner = &polygon->projected[i];
        box.left = xr_min_int(box.left, (corner->x + XR_SUBPIXELS / 2 - 1 - reach) >> XR_SUBPIXEL_BITS);
        box.top = xr_min_int(box.top, (corner->y + XR_SUBPIXELS / 2 - 1 - reach) >> XR_SUBPIXEL_BITS);
        box.right = xr_max_int(box.right, (corner->x + XR_SUBPIXELS / 2 + reach) >> XR_SUBPIXEL_BITS);
        box.bottom = xr_max_int(box.bottom, (corner->y + XR_SUBPIXELS / 2 + reach) >> XR_SUBPIXEL_BITS);
    }
    return xr_box_overlap(box, draw->window.scissor);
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

/* The first and last tile across and down, a byte each. */
static uint32_t tiles_of(xr_pixel_box pixels)
{
    return (uint32_t)pixels.left >> XR_TILE_SHIFT | (uint32_t)pixels.top >> XR_TILE_SHIFT << 8 |
           (uint32_t)(pixels.right - 1) >> XR_TILE_SHIFT << 16 |
           (uint32_t)(pixels.bottom - 1) >> XR_TILE_SHIFT << 24;
}

static void keep(xr_worker *worker, uint32_t first, uint32_t second, uint32_t third, uint32_t tag,
                 uint32_t tiles)
{
    const uint32_t kept = worker->kept_count++;
    worker->workspace->corner_pairs[kept] = XR_ADJACENT(first, second);
    worker->workspace->last_corners[kept] = XR_ADJACENT(third, tag);
    worker->workspace->boxes[kept] = tiles;
}

/* Lines have no facing of their own, so a wireframe is culled here. Returns false if it is. */
static bool face_wireframe(const xr_polygon *polygon, uint32_t *tag)
{
    const int64_t area = xr_polygon_area(polygon);
    const bool front_facing = (area > 0) != polygon->draw->state.mirrored;
    *tag |= front_facing ? 0 : XR_TAG_BACK;
    return area != 0 && !xr_is_culled(&polygon->draw->state, front_facing);
}

void xr_clip_into_job(xr_worker *worker, xr_chunk_job *job, const xr_chunk *chunk, uint32_t primitive)
{
    xr_polygon *polygon = &worker->workspace->polygon;
    load_polygon(worker->workspace, job, chunk, primitive);
    xr_clip_and_project(polygon);
    const uint32_t given = polygon->draw->geometry->corner_count, count = polygon->corner_count;
    const bool is_wireframe = given == 3 && xr_draws_lines(polygon->draw);
    const xr_pixel_box pixels = pixels_reached(polygon);
    uint32_t tag = primitive | (polygon->vertex_count > given ? XR_TAG_CLIPPED : 0U);
    if (count < given || xr_box_is_empty(pixels) || (is_wireframe && !face_wireframe(polygon, &tag))) {
        return;
    }
    const uint32_t first = add_corners(worker, job, chunk), tiles = tiles_of(pixels);
    if (given < 3) {
        keep(worker, first, first + given - 1, first, tag, tiles);
    }
    for (uint32_t i = 0; i < count && given == 3; i++) {
        if (is_wireframe) {
            keep(worker, first + i, first + (i + 1) % count, first + i, tag, tiles);
        } else if (i >= 2) {
            keep(worker, first, first + i - 1, first + i, tag, tiles);
        }
    }
}
