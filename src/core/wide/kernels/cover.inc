/* Turns primitives into stamp records. Some records are left empty, which costs less than a branch.
 *
 * - Small triangles go a vector at a time, each in its own lane. All 16 pixels of a 4x4 window at the corner
 *   of the box are tested, and the window is then split among the four stamps that it overlaps.
 * - Any other goes alone. Each row of stamps has a span that is surely inside, and only the stamps that an
 *   edge may cross are tested pixel by pixel.
 * - Lines and points cover few pixels, and take the reference's own code. */

/* The pixels of a stamp's first column and first row, and how far those of the others are shifted. */
enum { FIRST_COLUMN = 0x0505, FIRST_ROW = 0x0033 };
#define COLUMN_SHIFT(column) ((column) % 2 + (column) / 2 * 4)
#define ROW_SHIFT(row) ((row) % 2 * 2 + (row) / 2 * 8)

/* The four columns (or rows) from `first` on have each place within a stamp once: in the stamp of the first,
 * or in the next. Each half of `wanted` is a place from 0 to 3, and this gives the column that has it. */
XR_INLINE u16v window_places(u16v first, uint32_t wanted)
{
    return first + (((u16v)u_splat(wanted) - first) & 3);
}

/* The pixels of those four that are in the first stamp, and in the next if the box reaches it. */
XR_INLINE void split_window(i32v first, i32v last, bool is_down, u32v pixels[2])
{
    u32v wrapped = u_splat(0);
    XR_UNROLL
    for (int32_t i = 0; i < XR_STAMP_SIDE - 1; i++) {
        wrapped |= u_where(i_less(i_splat(i), first & 3),
                           u_splat(is_down ? (uint32_t)FIRST_ROW << ROW_SHIFT(i)
                                           : (uint32_t)FIRST_COLUMN << COLUMN_SHIFT(i)));
    }
    pixels[0] = ~wrapped;
    pixels[1] = u_where(i_less(first | 3, last), wrapped);
}

/* For each small triangle, which of the 4x4 pixels at the corner of its box are outside it, each in the bit
 * of its place in a stamp. The low half of a lane works on rows 0 and 1, and the high half on 2 and 3. */
XR_INLINE u32v outside_small(const outlines *outline, size_t sample)
{
    const u16v left = low_half_twice((u32v)outline->box.left), top = low_half_twice((u32v)outline->box.top);
    u16v per_column[3], by_row[3][2];
    EACH_OF (3, k) {
        const edges *edge = &outline->edges[k];
        per_column[k] = low_half_twice((u32v)edge->per_column);
        EACH_OF (2, row) {
            by_row[k][row] =
                low_half_twice((u32v)edge->at_corner[sample]) +
                low_half_twice((u32v)edge->per_row) * window_places(top, 0x20000 + (uint32_t)row * 0x10001);
        }
    }
    u16v outside = u16_splat(0);
    EACH_OF (XR_STAMP_SIDE, column) {
        const u16v x = window_places(left, (uint32_t)column * 0x10001);
        EACH_OF (2, row) {
            const u16v signs = (by_row[0][row] + per_column[0] * x) | (by_row[1][row] + per_column[1] * x) |
                               (by_row[2][row] + per_column[2] * x);
            outside |= (u16v)((i16v)signs >> 15) &
                       (u16v)u_splat(0x1000001U << (ROW_SHIFT(row) + COLUMN_SHIFT(column)));
        }
    }
    return (u32v)outside | (u32v)outside >> 16;
}

/* Four records for each small triangle, one to a lane. */
XR_INLINE void cover_small(const outlines *outline, size_t slot, size_t sample, stamp_record *records)
{
    const u32v inside = u_where(mask_from_bits(outline->small), ~outside_small(outline, sample));
    u32v across[2], down[2];
    split_window(outline->box.left, outline->box.right, false, across);
    split_window(outline->box.top, outline->box.bottom, true, down);
    const u32v first = ((u32v)LANE_NUMBERS + (uint32_t)slot) << 8 | ((u32v)outline->box.top & 60) << 2 |
                       ((u32v)outline->box.left & 60) >> 2;
    u32v fields[4]; /* The first stamp, the one beside it, and the two below. */
    EACH_OF (4, k) {
        /* A stamp past the tile's edge has no pixels, and its number must not carry into their bits. */
        fields[k] = (inside & down[k / 2] & across[k % 2]) << 16 |
                    ((first + (uint32_t)(k / 2 * XR_STAMPS_ACROSS + k % 2)) & 0xFFFFU);
    }
    scatter_records(records, 4, fields);
}

/* One edge of one triangle. */
typedef struct edge {
    i32v in_stamp[STAMP_VECTORS]; /* its function at the first sample of each pixel of the first stamp */
    int32_t per_column, per_row;
    int32_t to_sample[XRAST_MAX_SAMPLES]; /* what it gains from there to each sample */
    int32_t least, most;                  /* over all the samples of that stamp */
} edge;

XR_INLINE void find_edge(const edges *from, int lane, uint32_t samples, edge *found)
{
    const int32_t at_corner = from->at_corner[0][lane];
    found->per_column = from->per_column[lane];
    found->per_row = from->per_row[lane];
    EACH_OF (STAMP_VECTORS, vector) {
        found->in_stamp[vector] =
            stamp_columns(vector) * found->per_column + stamp_rows(vector) * found->per_row + at_corner;
    }
    const int32_t across = found->per_column * (XR_STAMP_SIDE - 1);
    const int32_t down = found->per_row * (XR_STAMP_SIDE - 1);
    int32_t least = 0, most = 0;
    found->to_sample[0] = 0;
    for (size_t sample = 1; sample < samples; sample++) {
        found->to_sample[sample] = from->at_corner[sample][lane] - at_corner;
        least = xr_min_int(least, found->to_sample[sample]);
        most = xr_max_int(most, found->to_sample[sample]);
    }
    found->least = at_corner + least + xr_min_int(across, 0) + xr_min_int(down, 0);
    found->most = at_corner + most + xr_max_int(across, 0) + xr_max_int(down, 0);
}

/* For each row of stamps, columns in rising order: where the triangle may begin, where it is sure to fill
 * them, where that ends, and where it ends. */
enum { TOUCHED_FROM, FILLED_FROM, FILLED_TO, TOUCHED_TO };

typedef struct row_spans {
    int32_t columns[4][XR_STAMPS_ACROSS + LANES];
    /* What each function gains from the tile's first stamp to a column, and to a row. */
    uint32_t to_column[3][XR_STAMPS_ACROSS], to_row[3][XR_STAMPS_ACROSS + LANES];
} row_spans;

/* A linear function is least at a corner of the tile, and the signs of its slopes say which. */
XR_INLINE bool covers_whole_tile(const edge three[3])
{
    int32_t signs = 0;
    EACH_OF (3, k) {
        signs |= three[k].least + (xr_min_int(three[k].per_column, 0) + xr_min_int(three[k].per_row, 0)) *
                                      (XR_TILE_SIDE - XR_STAMP_SIDE);
    }
    return signs >= 0;
}

/* Narrows a range of columns to those at which a function is not negative. `values` has it at column 0, so it
 * crosses 0 at values * inverse. With the function's most over a stamp, that finds the stamps that may be
 * touched; with its least, those that are filled. */
XR_INLINE void narrow_columns(u32v values, int32_t per_column, float inverse, f32v range[2])
{
    const f32v crossing = i_to_float((i32v)values) * inverse;
    const vmask falls = i_less(i_splat(per_column), i_splat(0));
    range[0] = f_select(falls, range[0], f_max(range[0], crossing));
    range[1] = f_select(falls, f_min(range[1], crossing), range[1]);
}

/* A vector of rows at a time. Floats are out by far less than the slack, which errs toward a test. */
XR_INLINE void find_row_spans(const edge three[3], xr_pixel_box stamps, row_spans *spans)
{
    const float slack = 0x1p-10F, left = (float)stamps.left, right = (float)stamps.right;
    for (int32_t top = stamps.top; top < stamps.bottom; top += LANES) {
        f32v touched[] = {f_splat(left), f_splat(right - 1)},
             filled[] = {f_splat(left - 0.5F), f_splat(right - 0.5F)};
        EACH_OF (3, k) {
            /* A level edge is taken to rise so slowly that it crosses far outside the tile. */
            const float inverse = -1.0F / ((float)three[k].per_column * XR_STAMP_SIDE + 0x1p-40F);
            const u32v gains = (u32v)(LANE_NUMBERS + top) * (uint32_t)(three[k].per_row * XR_STAMP_SIDE);
            u_store(spans->to_row[k] + top, gains);
            narrow_columns(gains + (uint32_t)three[k].most, three[k].per_column, inverse, touched);
            narrow_columns(gains + (uint32_t)three[k].least, three[k].per_column, inverse, filled);
        }
        /* Adding 1 before a truncation keeps the numbers positive, and turns the last column into the end. */
        const i32v first = f_to_int(f_min(touched[0], f_splat(right)) + (1 - slack));
        const i32v end = i_max(first, f_to_int(f_max(touched[1], f_splat(-1)) + (1 + slack)));
        const i32v first_filled = i_min(end, f_to_int(f_min(filled[0], f_splat(right)) + (1 + slack)));
        const i32v end_filled = i_max(first_filled, f_to_int(f_max(filled[1], f_splat(-1)) + (1 - slack)));
        i_store(spans->columns[TOUCHED_FROM] + top, first);
        i_store(spans->columns[FILLED_FROM] + top, first_filled);
        i_store(spans->columns[FILLED_TO] + top, end_filled);
        i_store(spans->columns[TOUCHED_TO] + top, end);
    }
    EACH_OF (3 * STAMP_VECTORS, i) {
        u_store(spans->to_column[i % 3] + i / 3 * LANES,
                ((u32v)LANE_NUMBERS + (uint32_t)(i / 3 * LANES)) *
                    (uint32_t)(three[i % 3].per_column * XR_STAMP_SIDE));
    }
}

/* Writes a whole row's worth, and returns the end of those that are wanted. */
XR_INLINE stamp_record *add_span(stamp_record *records, stamp_record row, int32_t from, int32_t to)
{
    const u32v first = (u32v)LANE_NUMBERS + (row + (uint32_t)from);
    EACH_OF (STAMP_VECTORS, vector) {
        u_store(records + vector * LANES, first + (uint32_t)vector * LANES);
    }
    return records + (to - from);
}

/* Each of these writes records in the list of every sample, and returns their end. */

XR_INLINE stamp_record *add_all_stamps(stamp_record empty, uint32_t samples, stamp_record *records)
{
    for (size_t sample = 0; sample < samples; sample++) {
        for (uint32_t at = 0; at < XR_TILE_STAMPS; at += LANES) {
            u_store(records + sample * LIST_STRIDE + at, (u32v)LANE_NUMBERS + (RECORD_PIXELS + empty + at));
        }
    }
    return records + XR_TILE_STAMPS;
}

XR_INLINE stamp_record *add_crossed_stamps(const edge three[3], const row_spans *spans,
                                           const stamp_record *crossed, size_t count, uint32_t samples,
                                           stamp_record *records)
{
    for (size_t sample = 0; sample < samples; sample++) {
        u32v in_stamp[3][STAMP_VECTORS];
        EACH_OF (3 * STAMP_VECTORS, i) {
            in_stamp[i % 3][i / 3] = (u32v)(three[i % 3].in_stamp[i / 3] + three[i % 3].to_sample[sample]);
        }
        for (size_t i = 0; i < count; i++) {
            const size_t column = crossed[i] % XR_STAMPS_ACROSS,
                         row = record_stamp(crossed[i]) / XR_STAMPS_ACROSS;
            uint32_t outside = 0;
            EACH_OF (STAMP_VECTORS, vector) {
                u32v signs = u_splat(0);
                EACH_OF (3, k) {
                    signs |= in_stamp[k][vector] +
                             (u_splat(spans->to_column[k][column]) + u_splat(spans->to_row[k][row]));
                }
                outside |= sign_bits((i32v)signs) << vector * LANES;
            }
            records[sample * LIST_STRIDE + i] = ~outside << 16 | crossed[i];
        }
    }
    return records + count;
}

/* A triangle's own records never overlap, so their order is free. The full ones go first. */
XR_INLINE stamp_record *add_stamps(const edge three[3], xr_pixel_box stamps, stamp_record empty,
                                   uint32_t samples, stamp_record *records)
{
    row_spans spans;
    stamp_record crossed[XR_TILE_STAMPS + XR_STAMPS_ACROSS], *crossed_end = crossed;
    find_row_spans(three, stamps, &spans);
    for (int32_t row = stamps.top; row < stamps.bottom; row++) {
        const stamp_record first = empty + (uint32_t)row * XR_STAMPS_ACROSS;
        const int32_t from = spans.columns[FILLED_FROM][row], to = spans.columns[FILLED_TO][row];
        for (size_t sample = 0; sample < samples; sample++) {
            add_span(records + sample * LIST_STRIDE, first | RECORD_PIXELS, from, to);
        }
        records += to - from;
        crossed_end = add_span(crossed_end, first, spans.columns[TOUCHED_FROM][row], from);
        crossed_end = add_span(crossed_end, first, to, spans.columns[TOUCHED_TO][row]);
    }
    return add_crossed_stamps(three, &spans, crossed, (size_t)(crossed_end - crossed), samples, records);
}

/* For the triangle in one lane. `empty` is a record of its slot with no pixels, for the first stamp. */
XR_INLINE void cover_large(tile *t, const outlines *outline, size_t slot, int lane, uint32_t samples)
{
    edge three[3];
    EACH_OF (3, k) {
        find_edge(&outline->edges[k], lane, samples, &three[k]);
    }
    const boxes *box = &outline->box;
    const xr_pixel_box stamps = {box->left[lane] >> 2, box->top[lane] >> 2, (box->right[lane] >> 2) + 1,
                                 (box->bottom[lane] >> 2) + 1};
    const bool is_whole = (stamps.right - stamps.left) * (stamps.bottom - stamps.top) == XR_TILE_STAMPS &&
                          covers_whole_tile(three);
    const stamp_record empty = (uint32_t)(slot + (size_t)lane) << 8;
    stamp_record *const first = t->records + sample_list(samples, 0) + t->record_count;
    const stamp_record *end =
        is_whole ? add_all_stamps(empty, samples, first) : add_stamps(three, stamps, empty, samples, first);
    t->record_count += (size_t)(end - first);
}

XR_OUT_OF_LINE void cover_large_multisampled(tile *t, const outlines *outline, size_t slot, int lane)
{
    cover_large(t, outline, slot, lane, t->samples);
}

/* A primitive of a job, as the reference has it. */
static xr_primitive primitive_of(const xr_chunk_job *job, const xr_corners *of)
{
    const xr_draw *draw = job->draw;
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
            for (uint32_t left = xr_covered_samples(line, t->samples, x, y); left; left &= left - 1) {
                record[(size_t)__builtin_ctz(left) * LIST_STRIDE] |= 0x10000U << place;
            }
        }
    }
}

static void cover_line(tile *t, size_t slot)
{
    const xr_primitive line = primitive_of(t->job, &t->packet.triangles[slot]);
    const xr_pixel_box whole = {t->left, t->top, t->left + XR_TILE_SIDE, t->top + XR_TILE_SIDE};
    const xr_pixel_box box =
        xr_box_overlap(line.bounds, xr_box_overlap(whole, t->call->draw->window.scissor));
    if (line.area == 0 || xr_box_is_empty(box)) {
        return;
    }
    packet *to = &t->packet;
    const xr_depth_plane depth = xr_find_depth_plane(&line, t->call->draw, t->left, t->top);
    to->depth_at_corner[slot] = depth.at_block;
    to->rounded_per_column[slot] = (float)(to->depth_per_column[slot] = depth.per_column);
    to->rounded_per_row[slot] = (float)(to->depth_per_row[slot] = depth.per_row);
    to->front[slot] = line_faces_front(&to->triangles[slot]);
    for (int32_t top = box.top & -XR_STAMP_SIDE; top < box.bottom; top += XR_STAMP_SIDE) {
        const xr_pixel_box band = {box.left, top, box.right, top + XR_STAMP_SIDE};
        const xr_pixel_box rows = xr_narrow_rows(&line, xr_box_overlap(box, band));
        for (int32_t x = rows.left & -XR_STAMP_SIDE; x < rows.right && !xr_box_is_empty(rows);
             x += XR_STAMP_SIDE) {
            const xr_pixel_box stamp = {x, top, x + XR_STAMP_SIDE, top + XR_STAMP_SIDE};
            cover_pixels(t, slot, &line, xr_box_overlap(rows, stamp));
        }
    }
}

/* Boxes have already left out the stamps that are wholly outside. */
static void apply_scissor(const tile *t, const run *covered)
{
    const xr_pixel_box area = t->scissor;
    if ((area.left | area.top | area.right | area.bottom) % XR_STAMP_SIDE) {
        stamp_record *records = covered->records + sample_list(t->samples, 0);
        for (size_t i = 0; i < covered->count; i++) {
            const uint32_t kept = pixels_within(area, record_stamp(records[i])) << 16 | 0xFFFFU;
            for (size_t sample = 0; sample < t->samples; sample++) {
                records[sample * LIST_STRIDE + i] &= kept;
            }
        }
    }
}
