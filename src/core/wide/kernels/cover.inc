/* Turns triangles into stamp records. Some records are left empty, which costs less than a branch. */
#ifndef XR_CORE_WIDE_KERNELS_COVER_INC
#define XR_CORE_WIDE_KERNELS_COVER_INC

#include "core/wide/kernels/set_up.inc"

/* The pixels of a stamp's first column and first row, and how far those of the others are shifted. */
enum { FIRST_COLUMN = 0x0505, FIRST_ROW = 0x0033 };
#define COLUMN_SHIFT(column) ((column) % 2 + (column) / 2 * 4)
#define ROW_SHIFT(row) ((row) % 2 * 2 + (row) / 2 * 8)

/* Four columns (or rows) in a row, from `first` on, fall on each column of a stamp once: in the stamp of the
 * first, or in the next. This gives the one that falls on each of the places in the halves of `wanted`. */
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
    u32v fields[4];
    EACH_OF (4, k) {
        /* A stamp past the tile's edge has no pixels, and its number must not carry into their bits. */
        fields[k] = (inside & down[k / 2] & across[k % 2]) << 16 |
                    ((first + (uint32_t)(k / 2 * XR_STAMPS_ACROSS + k % 2)) & 0xFFFFU);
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

/* The stamps of a triangle's box, numbered in row order. */
typedef struct stamp_box {
    int32_t left, top, width, count;
    stamp_record empty; /* for the tile's first stamp */
} stamp_box;

/* Those that an edge may cross, each as its number in the box << 16 | its record; and for every stamp of the
 * box, what each function gains on the way to it. */
typedef struct crossed_stamps {
    _Alignas(u32v) int32_t gains[3][XR_TILE_STAMPS];
    uint32_t list[XR_TILE_STAMPS + LANES];
    size_t count;
} crossed_stamps;

XR_INLINE bool covers_whole_tile(const edge three[3])
{
    int32_t signs = 0;
    EACH_OF (3, k) {
        signs |= three[k].least + (xr_min_int(three[k].per_column, 0) + xr_min_int(three[k].per_row, 0)) *
                                      (XR_TILE_SIDE - XR_STAMP_SIDE);
    }
    return signs >= 0;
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

XR_INLINE stamp_record *add_inner_stamps(const edge three[3], stamp_box box, uint32_t samples,
                                         crossed_stamps *crossed, stamp_record *records)
{
    const float per_stamp = 1.0F / (float)box.width;
    size_t count = 0;
    for (int32_t first = 0; first < box.count; first += LANES) {
        const i32v numbers = LANE_NUMBERS + first;
        const i32v rows_before = f_to_int((i_to_float(numbers) + 0.5F) * per_stamp);
        const i32v column = numbers - rows_before * box.width + box.left, row = rows_before + box.top;
        u32v highest = u_splat(0), lowest = u_splat(0);
        EACH_OF (3, k) {
            const u32v gains = (u32v)column * (uint32_t)(three[k].per_column * XR_STAMP_SIDE) +
                               (u32v)row * (uint32_t)(three[k].per_row * XR_STAMP_SIDE);
            u_store(crossed->gains[k] + first, gains);
            highest |= gains + (uint32_t)three[k].most;
            lowest |= gains + (uint32_t)three[k].least;
        }
        const uint32_t touched = sign_bits((numbers - box.count) & ~(i32v)highest),
                       partly = sign_bits((i32v)lowest);
        const u32v empty = (u32v)(row * XR_STAMPS_ACROSS + column) + box.empty;
        size_t added = 0;
        for (size_t sample = 0; sample < samples; sample++) {
            added = store_chosen(records + sample * LIST_STRIDE, empty | RECORD_PIXELS, touched & ~partly);
        }
        records += added;
        count += store_chosen(crossed->list + count, empty | (u32v)numbers << 16, touched & partly);
    }
    crossed->count = count;
    return records;
}

XR_INLINE stamp_record *add_crossed_stamps(const edge three[3], const crossed_stamps *crossed,
                                           uint32_t samples, stamp_record *records)
{
    for (size_t sample = 0; sample < samples; sample++) {
        i32v in_stamp[3][STAMP_VECTORS];
        EACH_OF (3 * STAMP_VECTORS, i) {
            in_stamp[i % 3][i / 3] = three[i % 3].in_stamp[i / 3] + three[i % 3].to_sample[sample];
        }
        for (size_t i = 0; i < crossed->count; i++) {
            const uint32_t stamp = crossed->list[i];
            uint32_t outside = 0;
            EACH_OF (STAMP_VECTORS, vector) {
                i32v signs = i_splat(0);
                EACH_OF (3, k) {
                    signs |= in_stamp[k][vector] + crossed->gains[k][stamp >> 16];
                }
                outside |= sign_bits(signs) << vector * LANES;
            }
            records[sample * LIST_STRIDE + i] = ~outside << 16 | (stamp & 0xFFFFU);
        }
    }
    return records + crossed->count;
}

/* A triangle's own records never overlap, so their order is free. The full ones go first. */
XR_INLINE void cover_box(tile *t, const outlines *outline, size_t slot, int lane, uint32_t samples)
{
    edge three[3];
    EACH_OF (3, k) {
        find_edge(&outline->edges[k], lane, samples, &three[k]);
    }
    stamp_box box = {.left = outline->box.left[lane] >> 2,
                     .top = outline->box.top[lane] >> 2,
                     .empty = (uint32_t)(slot + (size_t)lane) << 8};
    box.width = (outline->box.right[lane] >> 2) - box.left + 1;
    box.count = ((outline->box.bottom[lane] >> 2) - box.top + 1) * box.width;
    stamp_record *const list = t->records + sample_list(samples, 0);
    stamp_record *records = list + t->record_count;
    if (box.count == XR_TILE_STAMPS && covers_whole_tile(three)) {
        records = add_all_stamps(box.empty, samples, records);
    } else {
        crossed_stamps crossed;
        records = add_inner_stamps(three, box, samples, &crossed, records);
        records = add_crossed_stamps(three, &crossed, samples, records);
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

#endif
