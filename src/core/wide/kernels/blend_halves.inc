/* Blending on half-float and sRGB targets, as reference/blend.c and xr_half_sum_of_products do it. Each pixel
 * takes a long chain of steps, so the work goes a step at a time over many vectors, which a CPU can
 * overlap. */

enum { BLENDED_VECTORS = XR_BATCH_LANES / LANES };

/* Vectors of stamps, no two of which have a pixel in common. */
typedef struct half_operands {
    f32v source[4][BLENDED_VECTORS], destination[4][BLENDED_VECTORS];
    vmask covered[BLENDED_VECTORS];
    uint32_t places[BLENDED_VECTORS]; /* in the planes */
    size_t count;
} half_operands;

/* As to_odd in core/color.c: a whole number stays, and any other takes its odd neighbour. For half of the
 * number, the floor and the ceiling add up to just that. */
XR_INLINE f32v to_odd(f32v halved)
{
    return f_floor(halved) + f_ceil(halved);
}

/* The sum in xr_half_sum_of_products, in 2^13ths of `leading`. */
XR_INLINE f32v sum_in_fixed_point(f32v a, f32v b, f32v c, f32v d, f32v *leading)
{
    *leading =
        f_max(f_max(leading_bit(a) * leading_bit(b), leading_bit(c) * leading_bit(d)), f_splat(0x1p-60F));
    const f32v scale = (f32v)((266U << 23) - (u32v)*leading); /* 2^12 / leading */
    return to_odd(a * b * scale) + to_odd(c * d * scale);
}

/* A small sum, where the products have cancelled, loses its last bit. */
static void finish_unusual_sum(const f32v operands[4], f32v *result)
{
    f32v leading;
    const f32v exact = sum_in_fixed_point(operands[0], operands[1], operands[2], operands[3], &leading);
    if (mask_bits(f_less(f_abs(exact), f_splat(INFINITY))) != ALL_LANES) {
        /* Infinities and NaNs are rare, and go the reference's way. */
        for (int lane = 0; lane < LANES; lane++) {
            (*result)[lane] = xrast_half_to_float(xr_half_sum_of_products(
                operands[0][lane], operands[1][lane], operands[2][lane], operands[3][lane]));
        }
        return;
    }
    const i32v sum = f_to_int(exact);
    const vmask loses_a_bit = f_less(f_abs(exact), f_splat(4096)) & f_less(f_splat(0x1p-13F), leading);
    *result = i_to_float(i_select(loses_a_bit, (sum - (sum >> 31)) & ~1, sum)) * (leading * 0x1p-13F);
}

/* As xr_half_sum_of_products, but for its last rounding. Unless something is negative or infinite, a sum is 0
 * or from 2^13 to 2^16, and needs no more care. */
static void sum_half_products(const f32v *const operands[4], size_t count, f32v *results)
{
    const f32v *const a = operands[0], *const b = operands[1], *const c = operands[2], *const d = operands[3];
    u32v signs = u_splat(0);
    f32v total = f_splat(0);
    for (size_t i = 0; i < count; i++) {
        f32v leading;
        const f32v sum = sum_in_fixed_point(a[i], b[i], c[i], d[i], &leading);
        signs |= (u32v)(a[i] * b[i]) | (u32v)(c[i] * d[i]);
        results[i] = sum * (f32v)((u32v)leading - (13U << 23));
        total += sum;
    }
    if ((mask_bits(f_less(total, f_splat(INFINITY))) & ~sign_bits((i32v)signs)) != ALL_LANES) {
        for (size_t i = 0; i < count; i++) {
            finish_unusual_sum((const f32v[]){a[i], b[i], c[i], d[i]}, &results[i]);
        }
    }
}

static const f32v *all_of(float value, size_t count, f32v *room)
{
    for (size_t i = 0; i < count; i++) {
        room[i] = f_splat(value);
    }
    return room;
}

static const f32v *one_minus(const f32v *halves, size_t count, f32v *room)
{
    for (size_t i = 0; i < count; i++) {
        room[i] = nearest_half(1.0F - halves[i]);
    }
    return room;
}

static const f32v *negated(const f32v *halves, size_t count, f32v *room)
{
    for (size_t i = 0; i < count; i++) {
        room[i] = -halves[i];
    }
    return room;
}

/* As factor_value in reference/blend.c. A factor that is not one of the operands is made in `room`. */
static const f32v *half_factors(xrast_blend_factor factor, const float constant[4], const half_operands *in,
                                size_t channel, f32v *room)
{
    const size_t count = in->count;
    switch (factor) {
    case XRAST_FACTOR_ZERO: break;
    case XRAST_FACTOR_ONE: return all_of(1, count, room);
    case XRAST_FACTOR_SRC_COLOR: return in->source[channel];
    case XRAST_FACTOR_SRC_ALPHA: return in->source[3];
    case XRAST_FACTOR_DST_COLOR: return in->destination[channel];
    case XRAST_FACTOR_DST_ALPHA: return in->destination[3];
    case XRAST_FACTOR_CONSTANT_COLOR: return all_of(constant[channel], count, room);
    case XRAST_FACTOR_CONSTANT_ALPHA: return all_of(constant[3], count, room);
    case XRAST_FACTOR_SRC_ALPHA_SATURATE:
        for (size_t i = 0; i < count; i++) {
            room[i] = channel == 3 ? f_splat(1)
                                   : f_min(in->source[3][i], nearest_half(1.0F - in->destination[3][i]));
        }
        return room;
    case XRAST_FACTOR_ONE_MINUS_SRC_COLOR: return one_minus(in->source[channel], count, room);
    case XRAST_FACTOR_ONE_MINUS_SRC_ALPHA: return one_minus(in->source[3], count, room);
    case XRAST_FACTOR_ONE_MINUS_DST_COLOR: return one_minus(in->destination[channel], count, room);
    case XRAST_FACTOR_ONE_MINUS_DST_ALPHA: return one_minus(in->destination[3], count, room);
    case XRAST_FACTOR_ONE_MINUS_CONSTANT_COLOR:
        return one_minus(all_of(constant[channel], count, room), count, room);
    case XRAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA:
        return one_minus(all_of(constant[3], count, room), count, room);
    }
    return all_of(0, count, room);
}

XR_INLINE bool differs_by_channel(xrast_blend_factor factor)
{
    return factor == XRAST_FACTOR_SRC_COLOR || factor == XRAST_FACTOR_ONE_MINUS_SRC_COLOR ||
           factor == XRAST_FACTOR_DST_COLOR || factor == XRAST_FACTOR_ONE_MINUS_DST_COLOR ||
           factor == XRAST_FACTOR_CONSTANT_COLOR || factor == XRAST_FACTOR_ONE_MINUS_CONSTANT_COLOR;
}

static void choose_halves(xrast_blend_op op, const half_operands *in, size_t channel, f32v *results)
{
    for (size_t i = 0; i < in->count; i++) {
        const f32v source = in->source[channel][i], destination = in->destination[channel][i];
        const f32v chosen = op == XRAST_BLEND_MIN ? f_min(source, destination) : f_max(source, destination);
        results[i] = f_select(f_is_number(destination), chosen, source);
    }
}

/* For the channels from `first` up to `end`. The results are still to be rounded to the nearest half. */
static void blend_half_channels(const xrast_blend_equation *equation, const float constant[4],
                                const half_operands *in, size_t first, size_t end,
                                f32v results[4][BLENDED_VECTORS])
{
    const xrast_blend_factor factors[] = {equation->source, equation->destination};
    f32v room[3][BLENDED_VECTORS];
    const f32v *operands[4] = {NULL};
    for (size_t channel = first; channel < end; channel++) {
        if (xr_replaces(equation)) {
            for (size_t i = 0; i < in->count; i++) {
                results[channel][i] = in->source[channel][i];
            }
            continue;
        }
        if (equation->op == XRAST_BLEND_MIN || equation->op == XRAST_BLEND_MAX) {
            choose_halves(equation->op, in, channel, results[channel]);
            continue;
        }
        for (size_t side = 0; side < 2; side++) {
            const f32v *own = side ? in->destination[channel] : in->source[channel];
            const bool is_subtracted = equation->op == (side ? XRAST_BLEND_SUB : XRAST_BLEND_REV_SUB);
            operands[2 * side] = is_subtracted ? negated(own, in->count, room[2]) : own;
            if (!operands[2 * side + 1] || differs_by_channel(factors[side])) {
                operands[2 * side + 1] = half_factors(factors[side], constant, in, channel, room[side]);
            }
        }
        sum_half_products(operands, in->count, results[channel]);
    }
}

/* Lanes that are not covered blend zeros, as whatever else they hold might take the slow way. sRGB bytes are
 * left for decode_srgb. */
XR_INLINE void unpack_halves(bool is_srgb, const u32v words[2], vmask covered,
                             f32v channels[4][BLENDED_VECTORS], size_t i)
{
    if (is_srgb) {
        channels[3][i] = (f32v)words[0];
        return;
    }
    EACH_OF (2, word) {
        f32v pair[2];
        halves_to_floats(u_where(covered, words[word]), pair);
        channels[2 * word][i] = pair[0];
        channels[2 * word + 1][i] = pair[1];
    }
}

/* The last channel holds the words at first. There are `count` vectors in each. */
static void decode_srgb(const xr_srgb_tables *tables, f32v channels[4][BLENDED_VECTORS], size_t count)
{
    for (size_t i = 0; i < count * LANES; i++) {
        uint32_t word;
        memcpy(&word, (const char *)channels[3] + i * sizeof word, sizeof word);
        EACH_OF (3, channel) {
            memcpy((char *)channels[channel] + i * sizeof word, &tables->decoded[word >> 8 * channel & 255],
                   sizeof word);
        }
    }
    for (size_t i = 0; i < count; i++) {
        channels[3][i] = truncate_to_half(i_to_float((i32v)((u32v)channels[3][i] >> 24)) / 255.0F);
    }
}

/* Takes the records from `first` on, until they fill the operands or one needs the result of another. Returns
 * the next. */
XR_INLINE size_t gather_halves(const tile *t, const blending *job, size_t first, bool is_srgb,
                               half_operands *in)
{
    const blending own = *job;
    const uint32_t *const planes[] = {t->colors[0], t->colors[1]};
    uint16_t taken[XR_TILE_STAMPS] = {0};
    size_t count = 0, i = first;
    for (; i < own.count && count + STAMP_VECTORS <= BLENDED_VECTORS; i++) {
        const stamp_record record = own.records[i];
        if (taken[record_stamp(record)] & record_pixels(record)) {
            break;
        }
        taken[record_stamp(record)] |= (uint16_t)record_pixels(record);
        EACH_OF (STAMP_VECTORS, vector) {
            if (!bits_of_vector(record_pixels(record), vector)) {
                continue;
            }
            const size_t at =
                own.sample * XR_TILE_PIXELS + record_stamp(record) * XR_STAMP_PIXELS + vector * LANES;
            const vmask covered = lanes_of_vector(record, vector);
            u32v source[2], destination[2];
            for (size_t word = 0; word < (is_srgb ? 1U : 2U); word++) {
                source[word] = load_for_stamp(own.packed + word * PACKED_STRIDE, own.spreads[i], vector);
                destination[word] = u_load(planes[word] + at);
            }
            unpack_halves(is_srgb, source, covered, in->source, count);
            unpack_halves(is_srgb, destination, covered, in->destination, count);
            in->covered[count] = covered;
            in->places[count++] = (uint32_t)at;
        }
    }
    in->count = count;
    return i;
}

static void store_halves(const tile *t, const half_operands *in, f32v results[4][BLENDED_VECTORS])
{
    for (size_t word = 0; word < 2; word++) {
        uint32_t *const plane = t->colors[word];
        const uint32_t written = t->shading.call->blend.written[word];
        for (size_t i = 0, end = in->count; i < end; i++) {
            store_bits(plane + in->places[i],
                       floats_to_halves_nearest(results[2 * word][i], results[2 * word + 1][i]),
                       in->covered[i], written);
        }
    }
}

static void store_srgb(const tile *t, const half_operands *in, f32v results[4][BLENDED_VECTORS])
{
    const size_t count = in->count;
    _Alignas(u32v) uint32_t words[XR_BATCH_LANES];
    srgb_steps steps;
    for (size_t i = 0; i < count; i++) {
        f32v color[4];
        EACH_OF (4, channel) {
            color[channel] = nearest_half(results[channel][i]);
        }
        begin_srgb(color, i * LANES, &steps, words);
    }
    finish_srgb(t->shading.srgb, &steps, count * LANES, words);
    for (size_t i = 0; i < count; i++) {
        store_bits(t->colors[0] + in->places[i], u_load(words + i * LANES), in->covered[i],
                   t->shading.call->blend.written[0]);
    }
}

static void blend_as_halves(const tile *t, const blending *job)
{
    const xrast_blend_state *state = &t->shading.call->draw->state.blend;
    const xr_srgb_tables *srgb = t->shading.srgb;
    half_operands in;
    f32v results[4][BLENDED_VECTORS];
    for (size_t next = 0; next < job->count;) {
        next = srgb ? gather_halves(t, job, next, true, &in) : gather_halves(t, job, next, false, &in);
        if (srgb) {
            decode_srgb(srgb, in.source, in.count);
            decode_srgb(srgb, in.destination, in.count);
        }
        blend_half_channels(&state->color, state->constant, &in, 0, 3, results);
        blend_half_channels(&state->alpha, state->constant, &in, 3, 4, results);
        srgb ? store_srgb(t, &in, results) : store_halves(t, &in, results);
    }
}
