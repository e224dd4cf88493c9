/* What the stages of one tile share. They are, in order: set_up.inc, cover.inc, test.inc,
 * inputs.inc and blend.inc; draw.inc runs them.
 *
 * Triangles come in packets. From coverage on, the unit of work is a stamp record: a mask of the 16 pixels of
 * one 4x4 stamp, in the order of target.h, << 16 | the triangle's slot in the packet << 8 | the stamp. */
#ifndef XR_CORE_WIDE_KERNELS_TILE_INC
#define XR_CORE_WIDE_KERNELS_TILE_INC

#include "core/wide/kernels/geometry.inc"

enum {
    PACKET_TRIANGLES = 256,
    PREFETCHED_TRIANGLES = 32,
    STAMP_VECTORS = XR_STAMP_PIXELS / LANES,
    BATCH_QUADS = XR_BATCH_LANES / 4,
    RECORDS_BEFORE_DRAWING = 4 * PACKET_TRIANGLES,
    MAX_RECORDS = RECORDS_BEFORE_DRAWING + XR_TILE_STAMPS + 5 * XR_MAX_LANES,
    FULL_STAMP = 0xFFFF,
};

typedef uint32_t stamp_record;

XR_INLINE size_t record_stamp(stamp_record record)
{
    return record & 255;
}

XR_INLINE size_t record_slot(stamp_record record)
{
    return record >> 8 & 255;
}

XR_INLINE uint32_t record_pixels(stamp_record record)
{
    return record >> 16;
}

/* A mask's part for one vector of the stamp. */
XR_INLINE uint32_t bits_of_vector(uint32_t pixels, size_t vector)
{
    return pixels >> vector * LANES & ALL_LANES;
}

XR_INLINE vmask lanes_of_vector(stamp_record record, size_t vector)
{
    return mask_from_word(record, 16 + (uint32_t)vector * LANES);
}

/* The first pixel of each quad that has any. */
XR_INLINE uint32_t quads_touched(uint32_t pixels)
{
    pixels |= pixels >> 1;
    return (pixels | pixels >> 2) & 0x1111;
}

XR_INLINE uint32_t count_quads(uint32_t quads)
{
    return quads * 0x1111 >> 12 & 15;
}

/* Where the lanes of one vector of a stamp are within it. */
XR_INLINE i32v stamp_columns(size_t vector)
{
    const i32v pixel = LANE_NUMBERS + (int32_t)(vector * LANES);
    return (pixel & 1) | (pixel >> 1 & 2);
}

XR_INLINE i32v stamp_rows(size_t vector)
{
    const i32v pixel = LANE_NUMBERS + (int32_t)(vector * LANES);
    return (pixel >> 1 & 1) | (pixel >> 2 & 2);
}

/* A plane of reference/triangle.c, and a word that goes along with it. */
typedef struct weight_plane {
    float at_corner, per_column, per_row, extra;
} weight_plane;

enum { SECOND_PLANE, THIRD_PLANE, TOTAL_PLANE };

/* By slot. */
typedef struct packet {
    _Alignas(u32v) double depth_at_corner[PACKET_TRIANGLES];
    double depth_per_column[PACKET_TRIANGLES], depth_per_row[PACKET_TRIANGLES];
    float rounded_per_column[PACKET_TRIANGLES], rounded_per_row[PACKET_TRIANGLES];
    int32_t front[PACKET_TRIANGLES];          /* a mask */
    weight_plane planes[PACKET_TRIANGLES][3]; /* The total's extra is the area, and the others' is `front`. */
    const xr_corners *triangles;
    size_t count;
} packet;

/* The quads that wait to be shaded, and the records that they came from. */
typedef struct batch {
    _Alignas(u32v) uint32_t quads[BATCH_QUADS + XR_MAX_LANES]; /* record << 2 | which of its four */
    stamp_record records[BATCH_QUADS + XR_MAX_LANES];
    uint32_t
        spreads[BATCH_QUADS + XR_MAX_LANES]; /* the record's pixels that have lanes << 16 | its first lane */
    size_t quad_count, record_count;
} batch;

typedef struct tile {
    _Alignas(u32v) uint32_t color[XR_TILE_PIXELS]; /* In the order of depth, and as a texel is. */
    uint32_t *depth_stencil;
    bool has_color;
    int32_t left, top;
    xr_worker *worker;

    /* The segment in hand. */
    const xr_chunk_job *job;
    const xr_draw_call *call;
    machine shader;
    xr_pixel_box scissor; /* within the tile */
    bool has_one_color;
    uint32_t one_color;
    xrast_draw_stats stats;

    packet packet;
    stamp_record records[MAX_RECORDS];
    size_t record_count;
    batch batch;
} tile;

/* A value of the batch for one vector of a record's stamp. Pixels that have no lane get anything. */
XR_INLINE u32v load_for_stamp(const uint32_t *words, uint32_t spread, size_t vector)
{
    const uint32_t pixels = record_pixels(spread);
    const uint32_t earlier = count_quads(pixels & 0x1111 & ((1U << vector * LANES) - 1));
    return load_spread(words + (spread & 0xFFFFU) + 4 * earlier, bits_of_vector(pixels, vector));
}

#endif
