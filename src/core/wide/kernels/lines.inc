/* Sets up lines and points for one tile, and turns them into stamp records. They cover few pixels, so this is
 * the reference's own code, one at a time; the tests, shading and blending that follow are those of
 * triangles. */
#ifndef XR_CORE_WIDE_KERNELS_LINES_INC
#define XR_CORE_WIDE_KERNELS_LINES_INC

#include "core/wide/kernels/tile.inc"

/* A primitive of a job, as the reference has it. */
static xr_primitive primitive_of(const xr_chunk_job *job, const xr_corners *of)
{
    const xr_draw *draw = job->call->draw;
    const uint16_t *corners = of->vertices;
    const xr_window_vertex *positions = job->positions;
    if (!xr_draws_lines(draw)) {
        return xr_triangle_set_up(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
    }
    return draw->geometry->corner_count == 1
               ? xr_point_set_up(positions[corners[0]])
               : xr_line_set_up(positions[corners[0]], positions[corners[1]], draw->format.samples);
}

XR_INLINE int32_t line_faces_front(const xr_corners *line)
{
    return line->tag & XR_TAG_BACK ? 0 : -1;
}

static void set_up_line(tile *t, size_t slot, const xr_primitive *line)
{
    packet *to = &t->packet;
    const xr_depth_plane depth = xr_find_depth_plane(line, t->call->draw, t->left, t->top);
    to->depth_at_corner[slot] = depth.at_block;
    to->rounded_per_column[slot] = (float)(to->depth_per_column[slot] = depth.per_column);
    to->rounded_per_row[slot] = (float)(to->depth_per_row[slot] = depth.per_row);
    to->front[slot] = line_faces_front(&to->triangles[slot]);
}

/* Adds a record for some pixels, which are all in one stamp. */
static void cover_pixels(tile *t, size_t slot, const xr_primitive *line, xr_pixel_box pixels)
{
    stamp_record *record = t->records + sample_list(t->samples, 0) + t->record_count++;
    const int32_t stamp = xr_place_in_tile(pixels.left - t->left, pixels.top - t->top) / XR_STAMP_PIXELS;
    for (size_t sample = 0; sample < t->samples; sample++) {
        record[sample * LIST_STRIDE] = (uint32_t)slot << 8 | (uint32_t)stamp;
    }
    for (int32_t y = pixels.top; y < pixels.bottom; y++) {
        for (int32_t x = pixels.left; x < pixels.right; x++) {
            const int32_t place = xr_place_in_tile(x % XR_STAMP_SIDE, y % XR_STAMP_SIDE);
            for (uint32_t left = xr_coverage(line, t->samples, x, y); left; left &= left - 1) {
                record[(size_t)__builtin_ctz(left) * LIST_STRIDE] |= 0x10000U << place;
            }
        }
    }
}

static void cover_line(tile *t, size_t slot)
{
    const xr_primitive line = primitive_of(t->job, &t->packet.triangles[slot]);
    const xr_pixel_box own = t->scissor;
    const xr_pixel_box box =
        xr_box_overlap(line.bounds, (xr_pixel_box){t->left + own.left, t->top + own.top, t->left + own.right,
                                                   t->top + own.bottom});
    if (line.area == 0 || xr_box_is_empty(box)) {
        return;
    }
    set_up_line(t, slot, &line);
    for (int32_t top = box.top & -XR_STAMP_SIDE; top < box.bottom; top += XR_STAMP_SIDE) {
        const xr_pixel_box rows = xr_narrow_rows(
            &line, xr_box_overlap(box, (xr_pixel_box){box.left, top, box.right, top + XR_STAMP_SIDE}));
        for (int32_t left = rows.left & -XR_STAMP_SIDE; left < rows.right && !xr_box_is_empty(rows);
             left += XR_STAMP_SIDE) {
            cover_pixels(
                t, slot, &line,
                xr_box_overlap(rows, (xr_pixel_box){left, top, left + XR_STAMP_SIDE, top + XR_STAMP_SIDE}));
        }
    }
}

#endif
