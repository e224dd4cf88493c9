/* Packs the shader's colours in the target's format and blends them into the tile, as reference/blend.c does.
 * Each xr_blend_kind has a loop of its own. */

XR_INLINE void pack_each(const tile *t, size_t lanes, xrast_color_format format, uint32_t *packed)
{
    /* As read_values, but with no branch: for a constant, a mask of 0 keeps reading one vector of it. */
    u32v constants[4];
    const uint32_t *words[4];
    size_t masks[4];
    EACH_OF (4, channel) {
        const lane_values output = shader_output(t, XR_OUTPUT_COLOR + channel);
        constants[channel] = u_splat(output.all);
        words[channel] = output.words ? output.words : (const void *)&constants[channel];
        masks[channel] = output.words ? SIZE_MAX : 0;
    }
    srgb_steps table_places;
    for (size_t at = 0; at < lanes; at += LANES) {
        f32v color[4];
        EACH_OF (4, channel) {
            color[channel] = f_load(words[channel] + (at & masks[channel]));
        }
        if (format == XRAST_COLOR_RGBA16F) {
            u_store(packed + at, pair_to_halves(color[0], color[1]));
            u_store(packed + PACKED_STRIDE + at, pair_to_halves(color[2], color[3]));
        } else if (format == XRAST_COLOR_RGBA8) {
            u_store(packed + at, color_to_bytes(color));
        } else {
            begin_srgb(color, at, &table_places, packed);
        }
    }
    if (format == XRAST_COLOR_SRGB8_A8) {
        finish_srgb(t->shading.srgb, &table_places, lanes, packed);
    }
}

static void pack_colors(const tile *t, size_t lanes, uint32_t *packed)
{
    switch (t->shading.call->draw->format.color) {
    case XRAST_COLOR_SRGB8_A8: pack_each(t, lanes, XRAST_COLOR_SRGB8_A8, packed); break;
    case XRAST_COLOR_RGBA16F: pack_each(t, lanes, XRAST_COLOR_RGBA16F, packed); break;
    default: pack_each(t, lanes, XRAST_COLOR_RGBA8, packed); break;
    }
}

/* The sum of two products as a byte. It must stop at 255 * 255. Adding SPARE first moves that limit up to
 * 65535, where a saturating addition stops by itself. */
XR_INLINE u16v sum_to_byte(u16v a, u16v b)
{
    enum { SPARE = UINT16_MAX - 255 * 255 };
    return nearest_255th(u16_add_saturated(a + SPARE, b) - SPARE);
}

XR_INLINE u16v factor_by_alpha(const xr_derived_factor *factor, u16v alpha, size_t pair)
{
    return (alpha & channel_pair(u_splat(factor->source_alpha), pair)) ^
           channel_pair(u_splat(factor->flip), pair);
}

XR_INLINE u32v blend_by_alpha(const xr_derived_blend *derived, u32v source, u32v destination)
{
    const u16v alpha = byte_in_halves(source, 3);
    u16v sums[2];
    EACH_OF (2, pair) {
        sums[pair] = sum_to_byte(channel_pair(source, pair) * factor_by_alpha(&derived->source, alpha, pair),
                                 channel_pair(destination, pair) *
                                     factor_by_alpha(&derived->destination, alpha, pair));
    }
    return join_pairs(sums);
}

XR_INLINE u32v factor_bytes(const xr_derived_factor *factor, u32v source, u32v destination)
{
    const u32v source_alpha = byte_four_times(source, 3), destination_alpha = byte_four_times(destination, 3);
    return ((source & factor->source) | (destination & factor->destination) |
            (source_alpha & factor->source_alpha) | (destination_alpha & factor->destination_alpha) |
            (bytes_min(source_alpha, ~destination_alpha) & factor->saturated_alpha)) ^
           factor->flip;
}

/* Works out every operation, and each channel then takes the one that its mask chooses. */
XR_INLINE u32v blend_any(const xr_derived_blend *derived, bool only_adds, u32v source, u32v destination)
{
    const u32v source_factor = factor_bytes(&derived->source, source, destination);
    const u32v destination_factor = factor_bytes(&derived->destination, source, destination);
    u16v sums[2], differences[2], reversed[2];
    EACH_OF (2, pair) {
        const u16v incoming = channel_pair(source, pair) * channel_pair(source_factor, pair);
        const u16v stored = channel_pair(destination, pair) * channel_pair(destination_factor, pair);
        sums[pair] = sum_to_byte(incoming, stored);
        differences[pair] = nearest_255th(u16_sub_saturated(incoming, stored));
        reversed[pair] = nearest_255th(u16_sub_saturated(stored, incoming));
    }
    if (only_adds) {
        return join_pairs(sums);
    }
    const uint32_t *masks = derived->equations;
    return (join_pairs(sums) & masks[XRAST_BLEND_ADD]) | (join_pairs(differences) & masks[XRAST_BLEND_SUB]) |
           (join_pairs(reversed) & masks[XRAST_BLEND_REV_SUB]) |
           (bytes_min(source, destination) & masks[XRAST_BLEND_MIN]) |
           (bytes_max(source, destination) & masks[XRAST_BLEND_MAX]);
}

XR_INLINE u32v blend_bytes(const xr_derived_blend *derived, xr_blend_kind kind, uint32_t written, u32v source,
                           u32v destination)
{
    switch (kind) {
    case XR_BLEND_REPLACE: return destination ^ ((destination ^ source) & written);
    case XR_BLEND_SUM: return bytes_add_saturated(source & written, destination);
    case XR_BLEND_MIX:
        return bytes_mix(source, destination,
                         (byte_four_times(source, 3) & derived->source.source_alpha) ^ derived->source.flip);
    case XR_BLEND_BY_ALPHA: return blend_by_alpha(derived, source, destination);
    default: return blend_any(derived, kind == XR_BLEND_ANY_SUM, source, destination);
    }
}

/* Where a record's colours come from. Those of a full stamp need no spreading and no mask. */
typedef enum color_source { ONE_COLOR, SPREAD_COLORS, FULL_STAMPS } color_source;

XR_INLINE void blend_each(const tile *t, const blending *job, size_t word, xr_blend_kind kind,
                          color_source from)
{
    const xr_derived_blend derived = t->shading.call->blend;
    const uint32_t written = t->shading.call->blend.written[word];
    const u32v one_color = u_splat(t->shading.one_color);
    const stamp_record *const records = job->records;
    const uint32_t *const spreads = job->spreads;
    const uint32_t *const packed = from == ONE_COLOR ? NULL : job->packed + word * PACKED_STRIDE;
    uint32_t *const plane = t->colors[word] + job->sample * XR_TILE_PIXELS;
    for (size_t i = 0, end = job->count; i < end; i++) {
        const stamp_record record = from == FULL_STAMPS ? records[i] | RECORD_PIXELS : records[i];
        const uint32_t spread = from == ONE_COLOR ? 0 : spreads[i];
        EACH_OF (STAMP_VECTORS, vector) {
            if (!bits_of_vector(record_pixels(record), vector) && (LANES == 4 || kind >= XR_BLEND_ANY_SUM)) {
                continue;
            }
            uint32_t *words = plane + record_stamp(record) * XR_STAMP_PIXELS + vector * LANES;
            const u32v source = from == ONE_COLOR ? one_color
                                : from == SPREAD_COLORS
                                    ? load_for_stamp(packed, spread, vector)
                                    : u_load(packed + first_lane(spread) + vector * LANES);
            const u32v before = u_load(words), after = blend_bytes(&derived, kind, written, source, before);
            u_store(words,
                    from == FULL_STAMPS ? after : u_select(lanes_of_vector(record, vector), after, before));
        }
    }
}

XR_INLINE void blend_by_kind(const tile *t, const blending *job, size_t word, color_source from)
{
    switch (t->shading.call->blend.kind) {
    case XR_BLEND_REPLACE: blend_each(t, job, word, XR_BLEND_REPLACE, from); break;
    case XR_BLEND_SUM: blend_each(t, job, word, XR_BLEND_SUM, from); break;
    case XR_BLEND_MIX: blend_each(t, job, word, XR_BLEND_MIX, from); break;
    case XR_BLEND_BY_ALPHA: blend_each(t, job, word, XR_BLEND_BY_ALPHA, from); break;
    case XR_BLEND_ANY_SUM: blend_each(t, job, word, XR_BLEND_ANY_SUM, from); break;
    default: blend_each(t, job, word, XR_BLEND_ANY, from); break;
    }
}

/* Whether this is a whole batch of records that each cover all 16 pixels, as inside a large triangle. */
XR_INLINE bool are_full_stamps(const blending *job)
{
    u32v all = u_splat(job->count == BATCH_STAMPS ? RECORD_PIXELS : 0);
    for (size_t at = 0; at < BATCH_STAMPS && job->count == BATCH_STAMPS; at += LANES) {
        all &= u_load(job->records + at);
    }
    return !nonzero_lanes(all ^ RECORD_PIXELS);
}

XR_INLINE void replace_full_stamps(const tile *t, const blending *job, size_t word)
{
    const stamp_record *const records = job->records;
    const uint32_t *const packed = job->packed + word * PACKED_STRIDE;
    uint32_t *const plane = t->colors[word] + job->sample * XR_TILE_PIXELS;
    for (size_t i = 0; i < BATCH_STAMPS; i++) {
        copy_lanes(plane + record_stamp(records[i]) * XR_STAMP_PIXELS, packed + i * XR_STAMP_PIXELS,
                   XR_STAMP_PIXELS);
    }
}

static void blend_plane(const tile *t, const blending *job)
{
    if (t->shading.call->blend.kind == XR_BLEND_HALVES) {
        blend_as_halves(t, job);
        return;
    }
    for (size_t word = 0; word < 2 && t->colors[word]; word++) {
        if (!job->spreads) {
            blend_by_kind(t, job, word, ONE_COLOR);
        } else if (are_full_stamps(job)) {
            t->shading.call->hides_earlier ? replace_full_stamps(t, job, word)
                                           : blend_by_kind(t, job, word, FULL_STAMPS);
        } else {
            blend_by_kind(t, job, word, SPREAD_COLORS);
        }
    }
}

/* A stamp needs colours for each sample once a record treats the samples of one of its pixels differently. */
static void split_stamps(tile *t, const stamp_record *first_list, size_t count)
{
    for (size_t at = 0; at < count; at += LANES) {
        const u32v first = u_load(first_list + at);
        u32v differences = u_splat(0);
        for (size_t sample = 1; sample < t->samples; sample++) {
            differences |= first ^ u_load(first_list + sample * LIST_STRIDE + at);
        }
        for (uint32_t left = first_lanes(count - at) & nonzero_lanes(differences); left; left &= left - 1) {
            const size_t stamp = record_stamp(first_list[at + (size_t)__builtin_ctz(left)]);
            if (!t->is_split[stamp]) {
                xr_split_stamp(t->target, address_in_tile(t, stamp * XR_STAMP_PIXELS));
            }
        }
    }
}

/* All records go to the first sample's plane, and only those of split stamps to the others. */
static void blend_samples(tile *t, const blending *all)
{
    const stamp_record *first_list = all->records + sample_list(t->samples, 0);
    split_stamps(t, first_list, all->count);
    blend_plane(t, &(blending){first_list, all->spreads, all->packed, all->count, 0});
    uint16_t chosen[MAX_RUN_RECORDS];
    uint32_t spreads[BATCH_QUADS];
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        chosen[count] = (uint16_t)i;
        if (all->spreads) {
            spreads[count] = all->spreads[i];
        }
        count += t->is_split[record_stamp(first_list[i])];
    }
    for (size_t sample = 1; sample < t->samples && count; sample++) {
        stamp_record records[MAX_RUN_RECORDS];
        for (size_t i = 0; i < count; i++) {
            records[i] = first_list[sample * LIST_STRIDE + chosen[i]];
        }
        blend_plane(t, &(blending){records, all->spreads ? spreads : NULL, all->packed, count, sample});
    }
}

XR_INLINE void blend_lists(tile *t, const blending *all)
{
    need_color(t);
    t->samples > 1 ? blend_samples(t, all) : blend_plane(t, all);
}

static void blend_batch(tile *t)
{
    const batch *of = &t->shading.batch;
    _Alignas(u32v) uint32_t room[LANES + 2 * PACKED_STRIDE];
    pack_colors(t, t->shading.shader.lanes, room + LANES);
    blend_lists(t, &(blending){of->records, of->spreads, room + LANES, of->record_count, 0});
}
