/* What the steps of one tile share. Visibility comes first: set_up.inc, cover.inc and test.inc find what
 * passes the tests. That waits in pending.inc, which removes what later draws hide. Shading then takes the
 * rest through batch.inc, inputs.inc, the shader and blend.inc.
 *
 * A segment's triangles come in packets of up to 256, and a triangle's slot is its place in its packet. From
 * coverage on, the unit of work is a stamp record, which says what one triangle has of one 4x4 stamp:
 *
 *     bits 16 to 31   a mask of the stamp's pixels, in the order of target.h
 *     bits 8 to 15    the slot
 *     bits 0 to 7     the stamp, as 16 * row + column
 *
 * Each later step only takes pixels out of the masks. A stamp is STAMP_VECTORS vectors: one, two or four.
 *
 * With multisampling, several lists of records run side by side, LIST_STRIDE apart, and differ only in their
 * masks. The first has the pixels, which are shaded. Then comes one for each sample, which is tested and
 * blended in that sample's plane just as the only list otherwise is. If the shader reads its coverage, there
 * is then another for each sample, which nothing changes. */

enum {
    PACKET_TRIANGLES = 256,
    STAMP_VECTORS = XR_STAMP_PIXELS / LANES,
    BATCH_QUADS = XR_BATCH_LANES / 4,
    BATCH_STAMPS = XR_BATCH_LANES / XR_STAMP_PIXELS,
    RECORDS_BEFORE_TESTING = 4 * PACKET_TRIANGLES,
    /* One more triangle, or vector of small ones, may be added before that is noticed. */
    MAX_RUN_RECORDS = RECORDS_BEFORE_TESTING + XR_TILE_STAMPS + 5 * XR_MAX_LANES,
    LIST_STRIDE = XR_MAX_PENDING_RECORDS + MAX_RUN_RECORDS,
    MAX_LISTS = 1 + 2 * XRAST_MAX_SAMPLES,
};

#define RECORD_PIXELS 0xFFFF0000U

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

/* From a record of the first list to the same record of a sample's. */
XR_INLINE size_t sample_list(uint32_t samples, size_t sample)
{
    return ((samples > 1) + sample) * LIST_STRIDE;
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

/* For such a mask. The product adds its four bits together in bits 12 to 15. */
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

/* The triangles whose visibility is being found, by slot. */
typedef struct packet {
    _Alignas(u32v) double depth_at_corner[PACKET_TRIANGLES];
    double depth_per_column[PACKET_TRIANGLES], depth_per_row[PACKET_TRIANGLES];
    float rounded_per_column[PACKET_TRIANGLES], rounded_per_row[PACKET_TRIANGLES];
    int32_t front[PACKET_TRIANGLES]; /* a mask */
    const xr_corners *triangles;
} packet;

/* Records of one packet, in the order of its triangles. They start at a multiple of LANES in their lists, so
 * a vector that runs off their end spoils no others. */
typedef struct run {
    const xr_chunk_job *job;
    const xr_corners *triangles;
    stamp_record *records;
    size_t count;
    bool is_shaded; /* It stays only to hide earlier runs. */
} run;

/* A plane of reference/triangle.c, and a word that goes along with it. */
typedef struct padded_plane {
    xr_weight_plane plane;
    uint32_t extra;
} padded_plane;

/* Four varyings of a triangle. */
typedef struct varying_group {
    float first[4], to_second[4], to_third[4];
} varying_group;

typedef struct interpolants {
    padded_plane planes[3]; /* The total's extra is the area, and the others' a mask for facing the front. */
    varying_group groups[];
} interpolants;

enum { MAX_INTERPOLANT_BYTES = sizeof(interpolants) + XR_MAX_VARYINGS / 4 * sizeof(varying_group) };

/* Consecutive records of a run, which are shaded together. Those that touch all four quads of their stamp
 * take the first lanes, and the quads that the others touch take the rest. */
typedef struct batch {
    _Alignas(u32v) uint32_t stamps[BATCH_STAMPS + XR_MAX_LANES]; /* records */
    uint32_t quads[BATCH_QUADS + XR_MAX_LANES];                  /* record << 2 | which of its four */
    /* For each record, its pixels that have lanes << 16 | its first lane. */
    uint32_t spreads[BATCH_QUADS + XR_MAX_LANES];
    stamp_record *records;
    size_t record_count, stamp_count, quad_count;
} batch;

/* The run that is being shaded, and what follows from its draw. */
typedef struct shading {
    run run;
    const xr_draw_call *call;
    machine shader;
    const xr_srgb_tables *srgb;
    bool has_one_color; /* The shader gives a constant, so nothing is interpolated or run. */
    uint32_t one_color;
    size_t interpolant_size;
    batch batch;
} shading;

typedef struct tile {
    xr_worker *worker;
    xrast_target *target;
    int32_t left, top;
    xr_address address;
    uint32_t samples;
    xrast_sample_offset offsets[XRAST_MAX_SAMPLES];
    /* The planes of the first sample. Colour's is `picture` if the target has none of its own. */
    uint32_t *depth, *stencil, *colors[2];
    bool *is_split;
    bool has_float_depth; /* Otherwise `depth` and `stencil` are the same plane. */
    bool has_color;       /* Colour has been fetched, and must go back. */

    /* What is still to be fetched ahead: the next tile's depth, and this tile's rows of the picture. */
    const uint32_t *ahead, *ahead_end;
    int32_t fetched_rows;

    /* The segment whose visibility is being found. Its records are those from `pending_count` on. */
    const xr_chunk_job *job;
    const xr_draw_call *call;
    xr_pixel_box scissor; /* within the tile */
    xrast_draw_stats stats;
    size_t run_count, pending_count, record_count;

    shading shading;
    _Alignas(u32v) uint32_t picture[XR_TILE_PIXELS]; /* In the order of a plane, and as a texel is. */
    packet packet;
    run runs[XR_MAX_PENDING_RUNS];
    _Alignas(u32v) stamp_record records[MAX_LISTS * LIST_STRIDE];
    _Alignas(u32v) char interpolants[PACKET_TRIANGLES * MAX_INTERPOLANT_BYTES];
} tile;

XR_INLINE xr_address address_in_tile(const tile *t, size_t place)
{
    return (xr_address){t->address.word + place, t->address.stamp + place / XR_STAMP_PIXELS};
}

XR_INLINE xr_pixel_box within_tile(const tile *t, xr_pixel_box area)
{
    return xr_box_overlap(
        (xr_pixel_box){area.left - t->left, area.top - t->top, area.right - t->left, area.bottom - t->top},
        (xr_pixel_box){0, 0, XR_TILE_SIDE, XR_TILE_SIDE});
}

/* The pixels of a stamp that are within an area of the tile. A difference's sign bit is its comparison. */
static uint32_t pixels_within(xr_pixel_box area, size_t stamp)
{
    const int32_t left = (int32_t)stamp % XR_STAMPS_ACROSS * XR_STAMP_SIDE;
    const int32_t top = (int32_t)stamp / XR_STAMPS_ACROSS * XR_STAMP_SIDE;
    uint32_t pixels = 0;
    EACH_OF (STAMP_VECTORS, vector) {
        const i32v x = stamp_columns(vector) + left, y = stamp_rows(vector) + top;
        pixels |= sign_bits(~((x - area.left) | (y - area.top)) & (x - area.right) & (y - area.bottom))
                  << vector * LANES;
    }
    return pixels;
}

/* Sets some bits of the words in the covered lanes. */
XR_INLINE void store_bits(uint32_t *to, u32v value, vmask covered, uint32_t bits)
{
    const u32v before = u_load(to);
    u_store(to, before ^ u_where(covered, (before ^ value) & bits));
}

/* With multisampling, gives the first list the pixels that have a sample in any of the next. */
static void merge_samples(const tile *t, stamp_record *records, size_t count)
{
    for (size_t at = 0; at < count && t->samples > 1; at += LANES) {
        u32v merged = u_splat(0);
        for (size_t sample = 0; sample < t->samples; sample++) {
            merged |= u_load(records + (1 + sample) * LIST_STRIDE + at);
        }
        u_store(records + at, merged);
    }
}

XR_INLINE size_t drop_from_lists(stamp_record *records, size_t count, size_t list_count)
{
    size_t kept = 0;
    for (size_t at = 0; at < count; at += LANES) {
        const u32v loaded = u_load(records + at);
        const uint32_t chosen = first_lanes(count - at) & nonzero_lanes(loaded >> 16);
        for (size_t list = LIST_STRIDE; list < list_count * LIST_STRIDE; list += LIST_STRIDE) {
            store_chosen(records + list + kept, u_load(records + list + at), chosen);
        }
        kept += store_chosen(records + kept, loaded, chosen);
    }
    return kept;
}

static void drop_empty_records(run *from)
{
    const size_t lists = from->job->call->list_count;
    from->count = lists > 1 ? drop_from_lists(from->records, from->count, lists)
                            : drop_from_lists(from->records, from->count, 1);
}
