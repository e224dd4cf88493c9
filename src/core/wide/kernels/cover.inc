/* Turns triangles into stamp records. Some records are left empty, which costs less than a branch. */
#ifndef XR_CORE_WIDE_KERNELS_COVER_INC
#define XR_CORE_WIDE_KERNELS_COVER_INC

#include "core/wide/kernels/set_up.inc"

/* The pixels of a stamp's first column and first row, and how far those of the others are shifted. */
enum { FIRST_COLUMN = 0x0505, FIRST_ROW = 0x0033 };
#define COLUMN_SHIFT(column) ((column) % 2 + (column) / 2 * 4)
#define ROW_SHIFT(row) ((row) % 2 * 2 + (row) / 2 * 8)

/* Stamps up to this many are tested one by one, without first sorting out whole rows. */
enum { FEW_STAMPS = 9 };

XR_INLINE uint32_t small_triangles(const outlines *outline)
{
    const boxes *box = &outline->box;
    return mask_bits(i_less(i_max(box->right - box->left, box->bottom - box->top), i_splat(XR_STAMP_SIDE)));
}

/* Four columns (or rows) in a row, from `first` on, fall on each column of a stamp once: in the stamp of the
 * first, or in the next. */
typedef struct window_axis {
    u32v places[XR_STAMP_SIDE];
    u32v in_first, in_next; /* pixels, without those past the last */
} window_axis;

XR_INLINE window_axis window_from(i32v first, i32v last, bool is_down)
{
    window_axis axis = {.in_first = u_splat(0), .in_next = u_splat(0)};
    XR_UNROLL
    for (int32_t i = 0; i < XR_STAMP_SIDE; i++) {
        const uint32_t pixels =
            is_down ? (uint32_t)FIRST_ROW << ROW_SHIFT(i) : (uint32_t)FIRST_COLUMN << COLUMN_SHIFT(i);
        const i32v place = first + ((i - first) & 3);
        axis.places[i] = (u32v)place;
        axis.in_next |= u_select(i_less(last, place), u_splat(0), u_splat(pixels));
        axis.in_first |= u_select(i_less(i_splat(i), first & 3), u_splat(0), u_splat(pixels));
    }
    axis.in_first &= axis.in_next;
    axis.in_next ^= axis.in_first;
    return axis;
}

/* Four records for each triangle, one to a lane, that fits in 4x4 pixels. */
XR_INLINE void cover_small(const outlines *outline, size_t slot, size_t sample, stamp_record *records)
{
    const window_axis across = window_from(outline->box.left, outline->box.right, false);
    const window_axis down = window_from(outline->box.top, outline->box.bottom, true);
    u32v by_column[3][XR_STAMP_SIDE];
    XR_UNROLL
    for (size_t i = 0; i < 3 * XR_STAMP_SIDE; i++) {
        by_column[i / 4][i % 4] = (u32v)outline->edges[i / 4].per_column * across.places[i % 4];
    }
    u32v outside = u_splat(0);
    XR_UNROLL
    for (int row = 0; row < XR_STAMP_SIDE; row++) {
        u32v by_row[3];
        XR_UNROLL
        for (size_t k = 0; k < 3; k++) {
            by_row[k] = (u32v)outline->edges[k].at_corner[sample] +
                        (u32v)outline->edges[k].per_row * down.places[row];
        }
        XR_UNROLL
        for (int column = 0; column < XR_STAMP_SIDE; column++) {
            const u32v signs = (by_row[0] + by_column[0][column]) | (by_row[1] + by_column[1][column]) |
                               (by_row[2] + by_column[2][column]);
            outside |= (u32v)((i32v)signs >> 31) & (1U << (ROW_SHIFT(row) + COLUMN_SHIFT(column)));
        }
    }
    const u32v inside = u_select(mask_from_bits(outline->drawn), ~outside, u_splat(0));
    const u32v first = ((u32v)LANE_NUMBERS + (uint32_t)slot) << 8 | ((u32v)outline->box.top & 60) << 2 |
                       ((u32v)outline->box.left & 60) >> 2;
    u32v fields[4];
    EACH_OF (4, k) {
        /* A stamp past the tile's edge has no pixels, and its number must not carry into their bits. */
        const u32v pixels =
            inside & (k / 2 ? down.in_next : down.in_first) & (k % 2 ? across.in_next : across.in_first);
        fields[k] = pixels << 16 | ((first + (uint32_t)(k / 2 * XR_STAMPS_ACROSS + k % 2)) & 0xFFFFU);
    }
    scatter_records(records, 4, fields);
}

/* One edge of one triangle. */
typedef struct edge {
    i32v in_stamp[STAMP_VECTORS]; /* the function at the first sample of each pixel of the tile's first stamp
                                   */
    int32_t per_column, per_row;
    int32_t to_sample[XRAST_MAX_SAMPLES]; /* what it gains from there to each sample */
    int32_t least, most;                  /* over all the samples of that stamp */
} edge;

XR_INLINE void find_edge(const edges *from, int lane, uint32_t samples, edge *found)
{
    const int32_t at_corner = from->at_corner[0][lane];
    found->per_column = from->per_column[lane];
    found->per_row = from->per_row[lane];
    XR_UNROLL
    for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
        found->in_stamp[vector] =
            stamp_columns(vector) * found->per_column + stamp_rows(vector) * found->per_row + at_corner;
    }
    const int32_t across = found->per_column * (XR_STAMP_SIDE - 1),
                  down = found->per_row * (XR_STAMP_SIDE - 1);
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

/* Writes a record in each sample's list, for the stamp whose first pixel is (x, y). */
XR_INLINE void cover_stamp(const edge three[3], uint32_t samples, int32_t x, int32_t y, stamp_record empty,
                           stamp_record *record)
{
    for (size_t sample = 0; sample < samples; sample++) {
        uint32_t outside = 0;
        XR_UNROLL
        for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
            i32v signs = i_splat(0);
            EACH_OF (3, k) {
                signs |= three[k].in_stamp[vector] +
                         (three[k].per_column * x + three[k].per_row * y + three[k].to_sample[sample]);
            }
            outside |= sign_bits(signs) << vector * LANES;
        }
        record[sample * MAX_RECORDS] = ~outside << 16 | empty;
    }
}

/* `stamps` has a bit for each stamp of the row to look at. Returns the end of the records. */
XR_INLINE stamp_record *cover_row(const edge three[3], uint32_t samples, uint32_t stamps, int32_t y,
                                  stamp_record first, stamp_record *records)
{
    uint32_t partial = 0;
    XR_UNROLL
    for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
        const i32v numbers = LANE_NUMBERS + (int32_t)(vector * LANES);
        i32v highest = i_splat(0), lowest = i_splat(0);
        EACH_OF (3, k) {
            const i32v gains = numbers * (three[k].per_column * XR_STAMP_SIDE) + three[k].per_row * y;
            highest |= gains + three[k].most;
            lowest |= gains + three[k].least;
        }
        const uint32_t touched = bits_of_vector(stamps, vector) & ~sign_bits(highest);
        size_t count = 0;
        for (size_t sample = 0; sample < samples; sample++) {
            count = store_chosen(records + sample * MAX_RECORDS,
                                 (u32v)numbers + (first | (uint32_t)FULL_STAMP << 16),
                                 touched & ~sign_bits(lowest));
        }
        records += count;
        partial |= (touched & sign_bits(lowest)) << vector * LANES;
    }
    for (; partial; partial &= partial - 1) {
        const int32_t column = __builtin_ctz(partial);
        cover_stamp(three, samples, column * XR_STAMP_SIDE, y, first + (uint32_t)column, records++);
    }
    return records;
}

XR_INLINE void cover_box(tile *t, const outlines *outline, size_t slot, int lane, uint32_t samples)
{
    edge three[3];
    EACH_OF (3, k) {
        find_edge(&outline->edges[k], lane, samples, &three[k]);
    }
    const int32_t left = outline->box.left[lane] >> 2, right = outline->box.right[lane] >> 2;
    const int32_t top = outline->box.top[lane] >> 2, bottom = outline->box.bottom[lane] >> 2;
    const bool few = (right - left + 1) * (bottom - top + 1) <= FEW_STAMPS;
    stamp_record *const list = sample_list(t->records, samples, 0);
    stamp_record *records = list + t->record_count;
    for (int32_t row = top; row <= bottom; row++) {
        const stamp_record first = (uint32_t)(slot + (size_t)lane) << 8 | (uint32_t)row * XR_STAMPS_ACROSS;
        if (!few) {
            records =
                cover_row(three, samples, (2U << right) - (1U << left), row * XR_STAMP_SIDE, first, records);
            continue;
        }
        for (int32_t column = left; column <= right; column++) {
            cover_stamp(three, samples, column * XR_STAMP_SIDE, row * XR_STAMP_SIDE, first + (uint32_t)column,
                        records++);
        }
    }
    t->record_count = (size_t)(records - list);
}

static void cover_large(tile *t, const outlines *outline, size_t slot, int lane)
{
    cover_box(t, outline, slot, lane, 1);
}

static void cover_large_multisampled(tile *t, const outlines *outline, size_t slot, int lane)
{
    cover_box(t, outline, slot, lane, t->samples);
}

/* The pixels of a stamp that are within an area of the tile. */
static uint32_t pixels_within(xr_pixel_box area, size_t stamp)
{
    const int32_t left = (int32_t)stamp % XR_STAMPS_ACROSS * XR_STAMP_SIDE;
    const int32_t top = (int32_t)stamp / XR_STAMPS_ACROSS * XR_STAMP_SIDE;
    uint32_t pixels = 0;
    XR_UNROLL
    for (size_t vector = 0; vector < STAMP_VECTORS; vector++) {
        const i32v x = stamp_columns(vector) + left, y = stamp_rows(vector) + top;
        pixels |= sign_bits(~((x - area.left) | (y - area.top)) & (x - area.right) & (y - area.bottom))
                  << vector * LANES;
    }
    return pixels;
}

/* Boxes have already left out the stamps that are wholly outside. */
static void apply_scissor(tile *t)
{
    const xr_pixel_box area = t->scissor;
    if ((area.left | area.top | area.right | area.bottom) % XR_STAMP_SIDE) {
        stamp_record *records = sample_list(t->records, t->samples, 0);
        for (size_t i = 0; i < t->record_count; i++) {
            const uint32_t kept = pixels_within(area, record_stamp(records[i])) << 16 | 0xFFFFU;
            for (size_t sample = 0; sample < t->samples; sample++) {
                records[sample * MAX_RECORDS + i] &= kept;
            }
        }
    }
}

/* Gives the first list the pixels that have a sample in any of the next. */
static void merge_samples(const tile *t, stamp_record *lists, size_t stride, size_t count)
{
    for (size_t at = 0; at < count; at += LANES) {
        u32v merged = u_splat(0);
        for (size_t sample = 0; sample < t->samples; sample++) {
            merged |= u_load(lists + (1 + sample) * stride + at);
        }
        u_store(lists + at, merged);
    }
}

XR_INLINE void drop_from_lists(tile *t, size_t list_count)
{
    size_t kept = 0;
    for (size_t at = 0, end = t->record_count; at < end; at += LANES) {
        const u32v records = u_load(t->records + at);
        const uint32_t chosen =
            first_lanes(end - at) & ~mask_bits(i_equal((i32v)(records >> 16), i_splat(0)));
        for (size_t list = 1; list < list_count; list++) {
            store_chosen(t->records + list * MAX_RECORDS + kept, u_load(t->records + list * MAX_RECORDS + at),
                         chosen);
        }
        kept += store_chosen(t->records + kept, records, chosen);
    }
    t->record_count = kept;
}

static void drop_empty_records(tile *t)
{
    t->list_count > 1 ? drop_from_lists(t, t->list_count) : drop_from_lists(t, 1);
}

#endif
