/* Sampling a batch of lanes, with the results of sample.c. It goes over the batch in stages, so that the
 * loads of many texels are under way at once. Include it after choosing an instruction set. */
#ifndef XR_CORE_WIDE_KERNELS_SAMPLE_INC
#define XR_CORE_WIDE_KERNELS_SAMPLE_INC

#include "core/simd/functions.h"
#include "core/texture/texture.h"

/* Arrays of lanes have room for SAMPLE_LANES. A group is four vectors, which have a vector's worth of quads.
 */
enum { SAMPLE_LANES = 256, GROUP_LANES = 4 * LANES };

/* A float for each lane, or with no words the same for all. */
typedef struct lane_numbers {
    const uint32_t *words;
    float all;
} lane_numbers;

typedef struct sample_request {
    xr_texture_binding binding;
    bool automatic; /* `level` is a bias on the quad's own level. */
    size_t lanes;
    const uint32_t *u, *v;
    lane_numbers level, layer;
    uint32_t *channels[4]; /* NULL for those that are not wanted */
} sample_request;

/* In 256ths. */
typedef struct chosen_levels {
    _Alignas(u32v) int32_t each[SAMPLE_LANES];
    bool by_quad; /* Word 4 * q + k of a quarter of `each` serves quad q of the group's vector k. */
} chosen_levels;

typedef struct texel_places {
    _Alignas(u32v) uint32_t pairs[SAMPLE_LANES];
    int32_t x[SAMPLE_LANES], y[SAMPLE_LANES]; /* The low bytes are the fractions. */
} texel_places;

XR_INLINE f32v read_numbers(lane_numbers numbers, size_t at)
{
    return numbers.words ? f_load(numbers.words + at) : f_splat(numbers.all);
}

XR_INLINE f32v rough_length(f32v x, f32v y)
{
    return f_max(f_abs(x), f_abs(y)) + f_min(f_abs(x), f_abs(y)) * (11.0F / 32);
}

XR_INLINE f32v footprint_of(const xrast_texture *texture, f32v du_dx, f32v dv_dx, f32v du_dy, f32v dv_dy)
{
    const xr_level *top = &texture->levels[0];
    const f32v across[] = {du_dx * top->width, dv_dx * top->height};
    const f32v down[] = {du_dy * top->width, dv_dy * top->height};
    const f32v straight = f_max(rough_length(across[0], across[1]), rough_length(down[0], down[1]));
    const f32v diagonal = f_max(rough_length(across[0] + down[0], across[1] + down[1]),
                                rough_length(across[0] - down[0], across[1] - down[1]));
    return f_clamp(f_max(straight, diagonal * (11.0F / 16)), f_splat(0x1p-32F), f_splat(0x1p32F));
}

/* corners[i] gets pixel i of all the quads of a group. */
XR_INLINE void load_corners(const uint32_t *group, u32v corners[4])
{
    XR_UNROLL
    for (size_t k = 0; k < 4; k++) {
        corners[k] = u_load(group + k * LANES);
    }
    transpose_quads(corners);
}

XR_INLINE f32v footprints_of_quads(const sample_request *request, size_t group)
{
    u32v u[4], v[4];
    load_corners(request->u + group, u);
    load_corners(request->v + group, v);
    return footprint_of(request->binding.texture, (f32v)u[1] - (f32v)u[0], (f32v)v[1] - (f32v)v[0],
                        (f32v)u[2] - (f32v)u[0], (f32v)v[2] - (f32v)v[0]);
}

/* From a vector with a lane for each quad of a group, those of its vector k. */
XR_INLINE u32v for_vector(u32v quads, size_t k)
{
    return k == 0   ? QUAD_LANE(quads, 0)
           : k == 1 ? QUAD_LANE(quads, 1)
           : k == 2 ? QUAD_LANE(quads, 2)
                    : QUAD_LANE(quads, 3);
}

/* The nearest level needs no logarithm, but for footprints so close to a boundary that its rounding decides.
 */
static bool choose_nearest_levels(const sample_request *request, chosen_levels *levels)
{
    enum { MARGIN = 1024 };
    const i32v last = i_splat(request->binding.texture->level_count - 1);
    vmask doubtful = mask_from_bits(0);
    for (size_t group = 0; group < request->lanes; group += GROUP_LANES) {
        const i32v bits = (i32v)((u32v)footprints_of_quads(request, group) + (MARGIN - XR_ROOT_OF_HALF_BITS));
        doubtful |= i_less(bits & 0x7FFFFF, i_splat(2 * MARGIN));
        i_store(levels->each + group / 4, i_min(i_max(bits >> 23, i_splat(0)), last) << 8);
    }
    return !mask_bits(doubtful);
}

static void choose_levels(const sample_request *request, chosen_levels *levels)
{
    const int32_t last = request->binding.texture->level_count - 1;
    const f32v highest = f_splat((float)last);
    levels->by_quad = !request->level.words;
    if (levels->by_quad && request->level.all == 0 && request->automatic && last > 0 &&
        request->binding.sampler.filter != XRAST_FILTER_TRILINEAR && choose_nearest_levels(request, levels)) {
        return;
    }
    for (size_t group = 0; group < request->lanes; group += GROUP_LANES) {
        const f32v lods = request->automatic && last > 0
                              ? f_log2_unchecked(footprints_of_quads(request, group))
                              : f_splat(0);
        if (levels->by_quad) {
            i_store(levels->each + group / 4,
                    f_to_int(f_clamp(lods + request->level.all, f_splat(0), highest) * 256.0F));
            continue;
        }
        for (size_t k = 0; k < 4; k++) {
            const f32v lod =
                (f32v)for_vector((u32v)lods, k) + f_load(request->level.words + group + k * LANES);
            i_store(levels->each + group + k * LANES, f_to_int(f_clamp(lod, f_splat(0), highest) * 256.0F));
        }
    }
}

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

XR_INLINE void place_by_quad(const sample_request *request, xrast_sampler sampler,
                             const chosen_levels *levels, int32_t rounding, texel_places *places)
{
    const xrast_texture *texture = request->binding.texture;
    for (size_t group = 0; group < request->lanes; group += GROUP_LANES) {
        const i32v level = level_numbers(texture, levels->each + group / 4, rounding);
        if (mask_bits(i_equal(level, i_splat(level[0]))) == ALL_LANES) {
            const xr_level *only = &texture->levels[level[0]];
            const u32v shape[] = {(u32v)f_splat(only->width * 256), (u32v)f_splat(only->height * 256),
                                  (u32v)i_splat(only->stride), (u32v)i_splat(only->origin)};
            EACH_OF (4, k) {
                place_texels(request, sampler, group + k * LANES, shape, places);
            }
            continue;
        }
        u32v quads[4];
        look_up_levels(texture, level, quads);
        EACH_OF (4, k) {
            const u32v shape[] = {for_vector(quads[0], k), for_vector(quads[1], k), for_vector(quads[2], k),
                                  for_vector(quads[3], k)};
            place_texels(request, sampler, group + k * LANES, shape, places);
        }
    }
}

/* `rounding` is added to each level before its fraction is dropped. */
static void find_texels(const sample_request *request, const chosen_levels *levels, int32_t rounding,
                        texel_places *places)
{
    const xrast_texture *texture = request->binding.texture;
    const xrast_sampler sampler = request->binding.sampler;
    if (!levels->by_quad) {
        for (size_t at = 0; at < request->lanes; at += LANES) {
            u32v shape[4];
            look_up_levels(texture, level_numbers(texture, levels->each + at, rounding), shape);
            place_texels(request, sampler, at, shape, places);
        }
    } else if (sampler.wrap == XRAST_WRAP_REPEAT && sampler.filter != XRAST_FILTER_POINT) {
        place_by_quad(request, (xrast_sampler){XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT}, levels, rounding,
                      places);
    } else {
        place_by_quad(request, sampler, levels, rounding, places);
    }
    for (size_t at = 0; at < request->lanes && texture->desc.layers > 1; at += LANES) {
        const f32v last = f_splat((float)(texture->desc.layers - 1));
        const i32v layer = f_round_to_int(f_clamp(read_numbers(request->layer, at), f_splat(0), last));
        i_store(places->pairs + at, i_load(places->pairs + at) + layer * texture->layer_stride);
    }
}

/* The weights of the texel, the one above, the one beside and the one across, in both halves of each lane. */
XR_INLINE void bilinear_weights(const texel_places *places, size_t at, u16v weights[4])
{
    const u16v across = byte_in_halves(u_load(places->x + at), 0);
    const u16v up = byte_in_halves(u_load(places->y + at), 0);
    weights[3] = (across * up + 128) >> 8;
    weights[2] = across - weights[3];
    weights[1] = up - weights[3];
    weights[0] = (256 - up) - weights[2];
}

/* Equal to a division by 65535, for every 16-bit number. */
XR_INLINE f32v out_of_65535(u32v number)
{
    const f32v value = i_to_float((i32v)number);
    return value * 0x1p-16F + value * 0x1.0001p-32F;
}

/* `sums` are out of 255 * 256, two to a lane. */
XR_INLINE void store_channels(const u16v *sums, size_t lanes, uint32_t *low, uint32_t *high)
{
    for (size_t at = 0; at < lanes && (low || high); at += LANES, sums++) {
        const u32v values = (u32v)(*sums + ((*sums + 128) >> 8));
        if (low) {
            f_store(low + at, out_of_65535(values & 0xFFFFU));
        }
        if (high) {
            f_store(high + at, out_of_65535(values >> 16));
        }
    }
}

static void filter_bytes(const sample_request *request, const texel_places *places,
                         uint32_t *const channels[4])
{
    const xr_texel_pair *pairs = request->binding.texture->pairs;
    u16v sums[2][SAMPLE_LANES / LANES];
    for (size_t at = 0, end = request->lanes; at < end; at += LANES) {
        u32v texels[4];
        u16v weights[4];
        gather_records(pairs, places->pairs + at, sizeof *pairs, texels);
        bilinear_weights(places, at, weights);
        u16v red_blue = u16_splat(0);
        u16v green_alpha = u16_splat(0);
        XR_UNROLL
        for (size_t k = 0; k < 4; k++) {
            red_blue += ((u16v)texels[k] & 255) * weights[k];
            green_alpha += ((u16v)texels[k] >> 8) * weights[k];
        }
        sums[0][at / LANES] = red_blue;
        sums[1][at / LANES] = green_alpha;
    }
    store_channels(sums[0], request->lanes, channels[0], channels[2]);
    store_channels(sums[1], request->lanes, channels[1], channels[3]);
}

static void filter_srgb(const sample_request *request, const texel_places *places,
                        uint32_t *const channels[4])
{
    const xr_texel_pair *pairs = request->binding.texture->pairs;
    filter_bytes(request, places, (uint32_t *const[]){NULL, NULL, NULL, channels[3]});
    for (size_t at = 0; at < request->lanes; at += LANES) {
        u32v texels[4];
        u16v weights[4];
        gather_records(pairs, places->pairs + at, sizeof *pairs, texels);
        bilinear_weights(places, at, weights);
        for (uint32_t channel = 0; channel < 3; channel++) {
            u32v sum = u_splat(128);
            for (size_t k = 0; k < 4 && channels[channel]; k++) {
                sum += look_up_bytes(xr_srgb_byte_to_linear, texels[k] >> 8 * channel) *
                       ((u32v)weights[k] >> 16);
            }
            if (channels[channel]) {
                f_store(channels[channel] + at, out_of_65535(sum >> 8));
            }
        }
    }
}

static void fetch_floats(const sample_request *request, const texel_places *places,
                         uint32_t *const channels[4])
{
    const xr_texel_pair *pairs = request->binding.texture->pairs;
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

static void sample_level(const sample_request *request, const chosen_levels *levels, int32_t rounding,
                         uint32_t *const channels[4])
{
    texel_places places;
    find_texels(request, levels, rounding, &places);
    switch (request->binding.texture->desc.format) {
    case XRAST_TEXEL_FLOAT: fetch_floats(request, &places, channels); break;
    case XRAST_TEXEL_SRGB8_A8: filter_srgb(request, &places, channels); break;
    default: filter_bytes(request, &places, channels); break;
    }
}

XR_INLINE f32v level_fractions(const chosen_levels *levels, size_t at)
{
    const u32v each = levels->by_quad
                          ? for_vector(u_load(levels->each + at / GROUP_LANES * LANES), at / LANES % 4)
                          : u_load(levels->each + at);
    return i_to_float((i32v)each & 255) * (1.0F / 256);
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

static void mix_in_smaller_level(const sample_request *request, const chosen_levels *levels)
{
    _Alignas(u32v) uint32_t smaller[4][SAMPLE_LANES];
    uint32_t *wanted[4];
    for (size_t channel = 0; channel < 4; channel++) {
        wanted[channel] = request->channels[channel] ? smaller[channel] : NULL;
    }
    sample_level(request, levels, 256, wanted);
    for (size_t at = 0; at < request->lanes; at += LANES) {
        const f32v share = level_fractions(levels, at);
        for (size_t channel = 0; channel < 4; channel++) {
            if (wanted[channel]) {
                const f32v larger = f_load(request->channels[channel] + at);
                f_store(request->channels[channel] + at,
                        larger + share * (f_load(smaller[channel] + at) - larger));
            }
        }
    }
}

static void sample_batch(const sample_request *request)
{
    const bool trilinear = request->binding.sampler.filter == XRAST_FILTER_TRILINEAR;
    chosen_levels levels;
    choose_levels(request, &levels);
    sample_level(request, &levels, trilinear ? 0 : 128, request->channels);
    if (trilinear && lies_between_levels(request, &levels)) {
        mix_in_smaller_level(request, &levels);
    }
}

#endif
