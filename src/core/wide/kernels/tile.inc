/* What the stages of one tile share. They are, in order: set_up.inc, cover.inc, test.inc, inputs.inc and
 * blend.inc; draw.inc runs them.
 *
 * Triangles come in packets. From coverage on, the unit of work is a stamp record: a mask of the 16 pixels of
 * one 4x4 stamp, in the order of target.h, << 16 | the triangle's slot in the packet << 8 | the stamp.
 *
 * With multisampling, several lists of records run side by side, and differ only in their masks. The first
 * has the pixels, which are shaded. Then comes one for each sample, which is tested and blended in that
 * sample's plane just as the only list otherwise is. If the shader reads its coverage, there is then another
 * for each sample, which the tests leave alone. */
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
    BATCH_RECORDS = BATCH_QUADS + XR_MAX_LANES,
    MAX_LISTS = 1 + 2 * XRAST_MAX_SAMPLES,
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

/* Among the tile's lists. */
XR_INLINE stamp_record *sample_list(stamp_record *lists, uint32_t samples, size_t sample)
{
    return lists + ((samples > 1) + sample) * MAX_RECORDS;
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
    xr_plane plane;
    uint32_t extra;
} weight_plane;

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
    uint32_t spreads[BATCH_RECORDS]; /* the record's pixels that have lanes << 16 | its first lane */
    stamp_record records[MAX_LISTS * BATCH_RECORDS];
    size_t quad_count, record_count;
} batch;

typedef struct tile {
    xr_worker *worker;
    int32_t left, top;
    xr_address address;
    uint32_t samples;
    xrast_sample_offset offsets[XRAST_MAX_SAMPLES];
    /* The planes of the first sample. Colour's is `picture` if the target has none of its own. */
    uint32_t *depth, *stencil, *colors[2];
    bool *is_split;
    bool has_color; /* Colour has been fetched, and must go back. */

    /* The segment in hand. */
    const xr_chunk_job *job;
    const xr_draw_call *call;
    machine shader;
    const xr_srgb_tables *srgb;
    xr_pixel_box scissor; /* within the tile */
    bool has_one_color;
    uint32_t one_color;
    xrast_draw_stats stats;
    size_t list_count, record_count;

    _Alignas(u32v) uint32_t picture[XR_TILE_PIXELS]; /* In the order of a plane, and as a texel is. */
    packet packet;
    batch batch;
    _Alignas(u32v) stamp_record records[MAX_LISTS * MAX_RECORDS];
} tile;

XR_INLINE xr_address address_of_stamp(const tile *t, size_t stamp)
{
    return (xr_address){t->address.word + stamp * XR_STAMP_PIXELS, t->address.stamp + stamp};
}

/* For one pixel of a record of the batch: a bit for each sample, from the lists that start at this one. */
XR_INLINE uint32_t samples_of_pixel(const tile *t, size_t first_list, size_t record, int32_t pixel)
{
    uint32_t bits = t->samples == 1;
    for (size_t sample = 0; sample < t->samples && t->samples > 1; sample++) {
        bits |= (t->batch.records[(first_list + sample) * BATCH_RECORDS + record] >> (16 + pixel) & 1)
                << sample;
    }
    return bits;
}

XR_INLINE size_t lane_of_pixel(uint32_t spread, int32_t pixel)
{
    const uint32_t earlier = count_quads(record_pixels(spread) & 0x1111 & ((1U << (pixel & 12)) - 1));
    return (spread & 0xFFFFU) + 4 * earlier + (uint32_t)(pixel & 3);
}

/* One of the shader's outputs: a register, or a constant with a `step` of 0. */
typedef struct output {
    _Alignas(u32v) uint32_t constant[LANES];
    const uint32_t *words;
    size_t step; /* a mask for a lane's number */
} output;

XR_INLINE void find_output(const tile *t, size_t which, output *found)
{
    const xr_operand operand = t->call->code->fragment.outputs[which];
    found->words = xr_is_register(operand) ? t->shader.registers + operand : found->constant;
    found->step = xr_is_register(operand) ? SIZE_MAX : 0;
    u_store(found->constant, u_splat(xr_is_register(operand) ? 0 : constant_bits(&t->shader, operand)));
}

XR_INLINE u32v read_output(const output *from, size_t at)
{
    return u_load(from->words + (at & from->step));
}

/* A value of the batch for one vector of a record's stamp. Pixels that have no lane get anything. */
XR_INLINE u32v load_for_stamp(const uint32_t *words, uint32_t spread, size_t vector)
{
    const uint32_t pixels = record_pixels(spread);
    const uint32_t earlier = count_quads(pixels & 0x1111 & ((1U << vector * LANES) - 1));
    return load_spread(words + (spread & 0xFFFFU) + 4 * earlier, bits_of_vector(pixels, vector));
}

#endif
