/* Sampling a batch of lanes, with the results of texture/sample.c. It goes over the batch in stages, so that
 * the loads of many texels are under way at once. */

typedef struct texel_places {
    _Alignas(u32v) uint32_t pairs[XR_BATCH_LANES];
    int32_t x[XR_BATCH_LANES], y[XR_BATCH_LANES]; /* The low bytes are the fractions. */
} texel_places;

XR_INLINE i32v level_numbers(const xrast_texture *texture, const int32_t *levels, int32_t rounding)
{
    return i_min((i_load(levels) + rounding) >> 8, i_splat(texture->level_count - 1));
}

/* The fields of each lane's xr_level, with its sizes in 256ths of a texel. */
XR_INLINE void look_up_levels(const xrast_texture *texture, i32v level, u32v shape[4])
{
    uint32_t numbers[LANES];
    i_store(numbers, level);
    gather_records(texture->levels, numbers, sizeof(xr_level), shape);
    shape[0] = (u32v)((f32v)shape[0] * 256.0F);
    shape[1] = (u32v)((f32v)shape[1] * 256.0F);
}

/* As texel_position in texture/sample.c, but with `size` in 256ths of a texel. */
XR_INLINE i32v texel_position(f32v u, f32v size, xrast_filter filter, xrast_wrap wrap)
{
    if (wrap == XRAST_WRAP_REPEAT) {
        u -= f_floor(u);
    } else if (wrap == XRAST_WRAP_MIRROR) {
        u = f_abs(u - 2.0F * f_round(u * 0.5F));
    }
    if (filter == XRAST_FILTER_POINT) {
        return f_to_int(f_clamp(u * size, f_splat(0), size - 256.0F)) & ~255;
    }
    const f32v position = u * size - 128.0F;
    /* A repeated coordinate is at most 1 by now. */
    return f_round_to_int(wrap == XRAST_WRAP_REPEAT ? f_max(position, f_splat(-128))
                                                    : f_clamp(position, f_splat(0), size - 256.0F));
}

XR_INLINE void place_texels(const sample_request *request, xrast_sampler sampler, size_t at,
                            const u32v shape[4], texel_places *places)
{
    const i32v x =
        texel_position(f_load(request->u + at), (f32v)shape[0], sampler.filter, xr_wrap_u(sampler.wrap));
    const i32v y =
        texel_position(f_load(request->v + at), (f32v)shape[1], sampler.filter, xr_wrap_v(sampler.wrap));
    u_store(places->pairs + at, shape[3] + (u32v)(y >> 8) * shape[2] + (u32v)(x >> 8));
    i_store(places->x + at, x);
    i_store(places->y + at, y);
}

XR_INLINE void shape_of_level(const xr_level *level, u32v shape[4])
{
    shape[0] = (u32v)f_splat(level->width * 256);
    shape[1] = (u32v)f_splat(level->height * 256);
    shape[2] = (u32v)i_splat(level->stride);
    shape[3] = (u32v)i_splat(level->origin);
}

XR_INLINE void place_in_one_level(const sample_request *request, xrast_sampler sampler, int32_t level,
                                  texel_places *places)
{
    const sample_request own = *request;
    u32v shape[4];
    shape_of_level(&own.binding.texture->levels[level], shape);
    for (size_t at = 0; at < own.lanes; at += LANES) {
        place_texels(&own, sampler, at, shape, places);
    }
}

XR_INLINE void place_by_quad(const sample_request *request, xrast_sampler sampler,
                             const chosen_levels *levels, int32_t rounding, texel_places *places)
{
    const xrast_texture *texture = request->binding.texture;
    for (size_t group = 0; group < request->lanes; group += GROUP_LANES) {
        const i32v level = level_numbers(texture, levels->each + group / 4, rounding);
        if (mask_bits(i_equal(level, i_splat(level[0]))) == ALL_LANES) {
            u32v shape[4];
            shape_of_level(&texture->levels[level[0]], shape);
            EACH_OF (4, k) {
                place_texels(request, sampler, group + k * LANES, shape, places);
            }
            continue;
        }
        u32v quads[4];
        look_up_levels(texture, level, quads);
        EACH_OF (4, k) {
            u32v shape[4];
            EACH_OF (4, field) {
                shape[field] = (u32v)spread_lane((f32v)quads[field], k);
            }
            place_texels(request, sampler, group + k * LANES, shape, places);
        }
    }
}

XR_INLINE void place_with(const sample_request *request, xrast_sampler sampler, const chosen_levels *levels,
                          int32_t number, texel_places *places)
{
    levels ? place_by_quad(request, sampler, levels, number, places)
           : place_in_one_level(request, sampler, number, places);
}

/* Finds each lane's pair of texels and its fractions. With `levels`, `number` is added to each lane's level,
 * in 256ths, before the fraction is dropped: 0 gives the larger level, 256 the smaller, and 128 the nearest.
 * Without them, `number` is the level of all the lanes. */
static void find_texels(const sample_request *request, const chosen_levels *levels, int32_t number,
                        texel_places *places)
{
    const xrast_texture *texture = request->binding.texture;
    const xrast_sampler sampler = request->binding.sampler;
    if (levels && !levels->by_quad) {
        for (size_t at = 0; at < request->lanes; at += LANES) {
            u32v shape[4];
            look_up_levels(texture, level_numbers(texture, levels->each + at, number), shape);
            place_texels(request, sampler, at, shape, places);
        }
    } else if (sampler.wrap == XRAST_WRAP_REPEAT && sampler.filter != XRAST_FILTER_POINT) {
        place_with(request, (xrast_sampler){XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT}, levels, number,
                   places);
    } else {
        place_with(request, sampler, levels, number, places);
    }
    for (size_t at = 0; at < request->lanes && texture->desc.layers > 1; at += LANES) {
        const f32v last = f_splat((float)(texture->desc.layers - 1));
        const i32v layer = f_round_to_int(f_clamp(read_values(request->layer, at), f_splat(0), last));
        i_store(places->pairs + at, i_load(places->pairs + at) + layer * texture->layer_stride);
    }
}

/* Which of a sample's levels is being filtered. */
typedef enum level_role { ONLY_LEVEL, LARGER_LEVEL, SMALLER_LEVEL } level_role;

typedef struct level_texels {
    const chosen_levels *levels;
    level_role role;
    texel_places places;
    /* Red and blue, then green and alpha. The larger level leaves its sums here for the smaller to add to. */
    u16v sums[2][XR_BATCH_LANES / LANES];
} level_texels;

/* A level's share of a trilinear sample, out of 256. The smaller level has the fraction, and the larger the
 * rest. */
XR_INLINE u16v level_shares(const chosen_levels *levels, level_role role, size_t at)
{
    const u32v each = levels->by_quad
                          ? (u32v)spread_lane(f_load(levels->each + at / GROUP_LANES * LANES), at / LANES % 4)
                          : u_load(levels->each + at);
    return role == SMALLER_LEVEL ? byte_in_halves(each, 0) : 256 - byte_in_halves(each, 0);
}

/* The weights of the texel, the one above, the one beside and the one across, in both halves of each lane. */
XR_INLINE void weigh_texels(const level_texels *texels, level_role role, size_t at, u16v weights[4])
{
    const u16v across = byte_in_halves(u_load(texels->places.x + at), 0);
    const u16v up = byte_in_halves(u_load(texels->places.y + at), 0);
    const u16v share = role == ONLY_LEVEL ? u16_splat(256) : level_shares(texels->levels, role, at);
    const u16v right = role == ONLY_LEVEL ? across : (across * share + 128) >> 8;
    weights[3] = (right * up + 128) >> 8;
    weights[2] = right - weights[3];
    weights[1] = role == ONLY_LEVEL ? up - weights[3] : ((share - right) * up + 127) >> 8;
    weights[0] = share - right - weights[1];
}

/* Equal to a division by 65535, for every 16-bit number. */
XR_INLINE f32v out_of_65535(u32v number)
{
    const f32v value = i_to_float((i32v)number);
    return value * 0x1p-16F + value * 0x1.0001p-32F;
}

/* `sums` are out of 255 * 256, two to a lane. */
XR_INLINE void store_channels(u16v sums, size_t at, uint32_t *low, uint32_t *high)
{
    const u32v values = (u32v)(sums + ((sums + 128) >> 8));
    if (low) {
        f_store(low + at, out_of_65535(values & 0xFFFFU));
    }
    if (high) {
        f_store(high + at, out_of_65535(values >> 16));
    }
}

XR_INLINE void sum_bytes(const sample_request *request, level_texels *texels, level_role role)
{
    const xr_texel_pair *pairs = request->binding.texture->pairs;
    for (size_t at = 0, end = request->lanes; at < end; at += LANES) {
        u32v words[4];
        u16v weights[4];
        gather_records(pairs, texels->places.pairs + at, sizeof *pairs, words);
        weigh_texels(texels, role, at, weights);
        /* Each 16 bits hold two channels. Weighing them whole, and then taking away 256 times the sum of the
         * high bytes, leaves that of the low bytes. */
        u16v both = u16_splat(0), high = u16_splat(0);
        EACH_OF (4, k) {
            both += (u16v)words[k] * weights[k];
            high += ((u16v)words[k] >> 8) * weights[k];
        }
        const u16v sums[] = {both - (high << 8), high};
        EACH_OF (2, pair) {
            u16v *total = &texels->sums[pair][at / LANES];
            *total = role == SMALLER_LEVEL ? *total + sums[pair] : sums[pair];
        }
    }
}

static void filter_bytes(const sample_request *request, level_texels *texels, uint32_t *const channels[4])
{
    switch (texels->role) {
    case ONLY_LEVEL: sum_bytes(request, texels, ONLY_LEVEL); break;
    case LARGER_LEVEL: sum_bytes(request, texels, LARGER_LEVEL); break;
    case SMALLER_LEVEL: sum_bytes(request, texels, SMALLER_LEVEL); break;
    }
    uint32_t *const out[] = {channels[0], channels[1], channels[2], channels[3]};
    for (size_t at = 0, end = texels->role == LARGER_LEVEL ? 0 : request->lanes; at < end; at += LANES) {
        EACH_OF (2, pair) {
            store_channels(texels->sums[pair][at / LANES], at, out[pair], out[pair + 2]);
        }
    }
}

XR_INLINE f32v float_weight(u16v weight)
{
    return i_to_float((i32v)((u32v)weight >> 16)) * (1.0F / 256);
}

/* In these two, the larger level leaves its sums in the channels. */

static void filter_halves(const sample_request *request, const level_texels *texels, size_t word)
{
    const xrast_texture *texture = request->binding.texture;
    const xr_texel_pair *pairs = texture->pairs + word * xr_second_word_offset(texture);
    uint32_t *const channels[] = {request->channels[2 * word], request->channels[2 * word + 1]};
    for (size_t at = 0; at < request->lanes && (channels[0] || channels[1]); at += LANES) {
        u32v words[4];
        u16v weights[4];
        f32v values[4][2];
        gather_records(pairs, texels->places.pairs + at, sizeof *pairs, words);
        weigh_texels(texels, texels->role, at, weights);
        EACH_OF (4, k) {
            /* A texel with no weight is left out, since it may be infinite. */
            halves_to_floats(u_where(i_less(i_splat(0), (i32v)weights[k]), words[k]), values[k]);
        }
        for (size_t channel = 0; channel < 2; channel++) {
            if (channels[channel]) {
                f32v sum = texels->role == SMALLER_LEVEL ? f_load(channels[channel] + at) : f_splat(0);
                EACH_OF (4, k) {
                    sum += float_weight(weights[k]) * values[k][channel];
                }
                f_store(channels[channel] + at, sum);
            }
        }
    }
}

/* By colour, side and lane: a texel in the low 16 bits, and the one above it in the high. */
typedef struct decoded_texels {
    _Alignas(u32v) uint32_t of[3][2][XR_BATCH_LANES];
} decoded_texels;

static void decode_texels(const xr_texel_pair *pairs, const uint32_t *places, size_t lanes,
                          decoded_texels *decoded)
{
    for (size_t lane = 0; lane < lanes; lane++) {
        const xr_texel_pair both[] = {pairs[places[lane]], pairs[places[lane] + 1]};
        EACH_OF (6, i) {
            const size_t channel = i / 2, side = i % 2;
            decoded->of[channel][side][lane] =
                xr_srgb_decoded[both[side].texel >> 8 * channel & 255] |
                (uint32_t)xr_srgb_decoded[both[side].above >> 8 * channel & 255] << 16;
        }
    }
}

/* The sums are whole numbers below 2^24, so they are exact in any order. */
static void filter_srgb(const sample_request *request, level_texels *texels)
{
    const size_t lanes = (request->lanes + LANES - 1) / LANES * LANES;
    decoded_texels decoded;
    decode_texels(request->binding.texture->pairs, texels->places.pairs, lanes, &decoded);
    for (size_t at = 0; at < lanes; at += LANES) {
        u16v weights[4];
        weigh_texels(texels, texels->role, at, weights);
        const u32v left = ((u32v)weights[0] >> 16) | (u32v)weights[1] << 16,
                   right = ((u32v)weights[2] >> 16) | (u32v)weights[3] << 16;
        EACH_OF (3, channel) {
            uint32_t *out = request->channels[channel];
            if (out) {
                const i32v sum = halves_dot(u_load(decoded.of[channel][0] + at), left) +
                                 halves_dot(u_load(decoded.of[channel][1] + at), right);
                const f32v color = i_to_float(sum) * (1.0F / 256 / XR_SRGB_STEPS);
                f_store(out + at, texels->role == SMALLER_LEVEL ? f_load(out + at) + color : color);
            }
        }
    }
    if (request->channels[3]) {
        filter_bytes(request, texels, (uint32_t *const[]){NULL, NULL, NULL, request->channels[3]});
    }
}

static void fetch_floats(const sample_request *request, const texel_places *places)
{
    const xr_texel_pair *pairs = request->binding.texture->pairs;
    uint32_t *const *channels = request->channels;
    for (size_t at = 0; at < request->lanes; at += LANES) {
        u32v texels[4];
        gather_records(pairs, places->pairs + at, sizeof *pairs, texels);
        for (size_t channel = 0; channel < 4; channel++) {
            if (channels[channel]) {
                f_store(channels[channel] + at,
                        channel == 0 ? (f32v)texels[0] : f_splat(channel == 3 ? 1 : 0));
            }
        }
    }
}

static void sample_level(const sample_request *request, level_texels *texels, int32_t number, level_role role)
{
    texels->role = role;
    find_texels(request, texels->levels, number, &texels->places);
    switch (request->binding.texture->desc.format) {
    case XRAST_TEXEL_RGBA8: filter_bytes(request, texels, request->channels); break;
    case XRAST_TEXEL_SRGB8_A8: filter_srgb(request, texels); break;
    case XRAST_TEXEL_FLOAT: fetch_floats(request, &texels->places); break;
    case XRAST_TEXEL_RGBA16F:
        filter_halves(request, texels, 0);
        filter_halves(request, texels, 1);
        break;
    }
}

static bool lies_between_levels(const sample_request *request, const chosen_levels *levels)
{
    const size_t words = levels->by_quad ? (request->lanes + 3) / 4 : request->lanes;
    i32v any = i_splat(0);
    for (size_t at = 0; at < words; at += LANES) {
        any |= i_load(levels->each + at);
    }
    return sign_bits(-(any & 255)) != 0;
}

/* From the quickest case to the slowest: one level for the whole batch, one for each lane, or two. */
static void sample_batch(const sample_request *request)
{
    chosen_levels levels;
    level_texels texels;
    int32_t common = 0;
    texels.levels = find_common_level(request, &common) ? NULL : &levels;
    if (!texels.levels) {
        sample_level(request, &texels, common, ONLY_LEVEL);
        return;
    }
    choose_levels(request, &levels);
    if (request->binding.sampler.filter == XRAST_FILTER_TRILINEAR && lies_between_levels(request, &levels)) {
        sample_level(request, &texels, 0, LARGER_LEVEL);
        sample_level(request, &texels, 256, SMALLER_LEVEL);
    } else {
        sample_level(request, &texels, 128, ONLY_LEVEL);
    }
}
