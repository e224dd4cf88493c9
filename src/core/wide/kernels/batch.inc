/* Gives the records of a run their lanes in a batch, and finds a record's results there afterwards.
 *
 * A shader runs on whole quads, but small triangles touch few quads of a stamp. So only those get lanes,
 * packed one after another, and results are later spread back to their places in the stamp. */

XR_INLINE bool has_all_quads(const stamp_record *records)
{
    u32v all = u_splat(RECORD_PIXELS);
    EACH_OF (BATCH_STAMPS / LANES, vector) {
        const u32v loaded = u_load(records + vector * LANES), pairs = loaded | loaded >> 1;
        all &= pairs | pairs >> 2;
    }
    return !nonzero_lanes(~all & 0x11110000);
}

/* Takes as many as fit, of records that are not empty. */
static void fill_batch(batch *to, stamp_record *records, size_t available)
{
    to->records = records;
    if (available >= BATCH_STAMPS && has_all_quads(records)) {
        /* Inside a large triangle, a whole batch is laid out at once. */
        EACH_OF (BATCH_STAMPS / LANES, vector) {
            const u32v numbers = (u32v)LANE_NUMBERS + (uint32_t)vector * LANES;
            u_store(to->stamps + vector * LANES, u_load(records + vector * LANES));
            u_store(to->spreads + vector * LANES, RECORD_PIXELS | numbers * XR_STAMP_PIXELS);
        }
        to->record_count = to->stamp_count = BATCH_STAMPS;
        to->quad_count = 0;
        return;
    }
    /* Each record is written to both lists, and counted in one, as a branch would often go wrong. */
    uint32_t stamp_quads = 0, quads = 0;
    size_t i = 0;
    for (; i < available; i++) {
        const stamp_record record = records[i];
        const uint32_t touched = quads_touched(record_pixels(record)), count = count_quads(touched);
        if (stamp_quads + quads + count > BATCH_QUADS) {
            break;
        }
        /* The product gathers the four bits of `touched` into one number. */
        const u32x4 added = chosen_lanes[touched * 0x1248 >> 12 & 15] | record << 2;
        memcpy(to->quads + quads, &added, sizeof added);
        to->stamps[stamp_quads / 4] = record;
        /* Times 0xF, each quad's bit becomes its four pixels. `count & 4` is 0 unless the stamp is whole. */
        to->spreads[i] = touched * 0xF0000U + 4 * (count == 4 ? stamp_quads : quads);
        stamp_quads += count & 4;
        quads += count & 3;
    }
    /* Now that the whole stamps are counted, the lanes of the other records move up behind them. */
    for (size_t at = 0; at < i; at += LANES) {
        const u32v spreads = u_load(to->spreads + at);
        u_store(to->spreads + at,
                u_select(i_equal((i32v)spreads >> 16, i_splat(-1)), spreads, spreads + 4 * stamp_quads));
    }
    if (quads) {
        u_store(to->quads + quads, u_splat(to->quads[quads - 1]));
    }
    to->record_count = i;
    to->stamp_count = stamp_quads / 4;
    to->quad_count = quads;
}

XR_INLINE size_t first_lane(uint32_t spread)
{
    return spread & 0xFFFFU;
}

/* For one pixel of a record: a bit for each sample, from the lists that start at `first_list`. */
XR_INLINE uint32_t samples_of_pixel(const tile *t, const stamp_record *record, size_t first_list,
                                    int32_t pixel)
{
    uint32_t bits = t->samples == 1;
    for (size_t sample = 0; sample < t->samples && t->samples > 1; sample++) {
        bits |= (record[(first_list + sample) * LIST_STRIDE] >> (16 + pixel) & 1) << sample;
    }
    return bits;
}

/* A record's quads follow each other from its first lane, so this counts those before the pixel's own. */
XR_INLINE size_t lane_of_pixel(uint32_t spread, int32_t pixel)
{
    const uint32_t earlier = count_quads(record_pixels(spread) & 0x1111 & ((1U << (pixel & 12)) - 1));
    return first_lane(spread) + 4 * earlier + (uint32_t)(pixel & 3);
}

XR_INLINE lane_values shader_output(const tile *t, size_t which)
{
    return values_of(&t->shading.shader, t->shading.call->code->fragment.outputs[which]);
}

/* A value of the batch for one vector of a record's stamp. Pixels that have no lane get anything. */
XR_INLINE u32v load_for_stamp(const uint32_t *words, uint32_t spread, size_t vector)
{
    const uint32_t pixels = record_pixels(spread);
    const uint32_t earlier = pixels & ((1U << vector * LANES) - 1);
    const uint32_t skipped =
        LANES == 8 ? (uint32_t)__builtin_popcount(earlier) : 4 * count_quads(earlier & 0x1111);
    return load_spread(words + first_lane(spread) + skipped, bits_of_vector(pixels, vector));
}

/* From the first word of a batch's colours to the second. A spread load reads a little to either side. */
enum { PACKED_STRIDE = XR_BATCH_LANES + LANES };

/* Records to blend into one sample's plane. With `spreads` they take their colours from `packed`, and without
 * they all get the tile's one colour. */
typedef struct blending {
    const stamp_record *records;
    const uint32_t *spreads, *packed;
    size_t count, sample;
} blending;
