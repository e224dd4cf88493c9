/* What is asked of a texture for a batch of lanes, and the choice of mip levels, with the results of
 * texture/sample.c. */

/* A group is four vectors. They have LANES quads, so one vector can work out the levels of them all. */
enum { GROUP_LANES = 4 * LANES };

/* A shader's value: a register with a word for each lane, or with no words the same bits for all. */
typedef struct lane_values {
    const uint32_t *words;
    uint32_t all;
} lane_values;

XR_INLINE f32v read_values(lane_values values, size_t at)
{
    return values.words ? f_load(values.words + at) : (f32v)u_splat(values.all);
}

typedef struct sample_request {
    xr_texture_binding binding;
    bool automatic; /* `level` is a bias on the quad's own level. */
    size_t lanes;
    const uint32_t *u, *v;
    lane_values level, layer;
    uint32_t *channels[4]; /* NULL for those that are not wanted */
} sample_request;

/* In 256ths. */
typedef struct chosen_levels {
    _Alignas(u32v) int32_t each[XR_BATCH_LANES];
    bool by_quad; /* Word 4 * q + k of a quarter of `each` serves quad q of the group's vector k. */
} chosen_levels;

/* How (u, v) changes from one pixel to the next, in texels of the largest level. */
typedef struct texel_steps {
    f32v across[2], down[2];
} texel_steps;

XR_INLINE texel_steps steps_of(const xrast_texture *texture, f32v du_dx, f32v dv_dx, f32v du_dy, f32v dv_dy)
{
    const xr_level *top = &texture->levels[0];
    return (texel_steps){{du_dx * top->width, dv_dx * top->height},
                         {du_dy * top->width, dv_dy * top->height}};
}

XR_INLINE f32v top_10_bits(f32v x)
{
    return (f32v)((u32v)x & ~0x3FFFU);
}

/* For a size that is already down to 10 bits. The factor is a little over 11/32, so that a tie rounds up;
 * adding a larger number and taking it away then rounds to a 2048th of the size's leading bit. */
XR_INLINE f32v minor_part(f32v size)
{
    const f32v rounder = (f32v)(((u32v)size & 0x7F800000U) + (12U << 23));
    return (size * 0x1.60001p-2F + rounder) - rounder;
}

XR_INLINE f32v rough_length(f32v x, f32v y)
{
    return f_max(f_abs(x), f_abs(y)) + minor_part(f_min(f_abs(x), f_abs(y)));
}

/* A larger size never has a smaller minor part, so the two can be put in order first. */
XR_INLINE f32v half_rough_diagonal(f32v x, f32v y)
{
    const f32v sizes[] = {top_10_bits(f_abs(x)), top_10_bits(f_abs(y))};
    const f32v larger = minor_part(f_max(sizes[0], sizes[1])),
               smaller = minor_part(f_min(sizes[0], sizes[1]));
    return top_10_bits(larger) + minor_part(top_10_bits(smaller));
}

/* The number whose logarithm is the level, if no step is huge. */
XR_INLINE f32v size_of_steps(const texel_steps *steps)
{
    const f32v across[] = {top_10_bits(steps->across[0]), top_10_bits(steps->across[1])};
    const f32v down[] = {top_10_bits(steps->down[0]), top_10_bits(steps->down[1])};
    const f32v straight = f_max(rough_length(across[0], across[1]), rough_length(down[0], down[1]));
    const f32v diagonal = f_max(half_rough_diagonal(across[0] + down[0], across[1] + down[1]),
                                half_rough_diagonal(across[0] - down[0], across[1] - down[1]));
    return f_max(straight, diagonal + diagonal);
}

/* Steps that are huge or not numbers are rare, and go the reference's way. */
static void size_each_lane(const texel_steps *steps, f32v *sizes)
{
    for (int lane = 0; lane < LANES; lane++) {
        (*sizes)[lane] = xr_texel_span(steps->across[0][lane], steps->across[1][lane], steps->down[0][lane],
                                       steps->down[1][lane]);
    }
}

XR_INLINE f32v span_of_steps(const texel_steps *steps)
{
    const f32v total =
        (f_abs(steps->across[0]) + f_abs(steps->across[1])) + (f_abs(steps->down[0]) + f_abs(steps->down[1]));
    if (__builtin_expect(mask_bits(f_less(total, f_splat(0x1p31F))) != ALL_LANES, 0)) {
        const texel_steps copy = *steps; /* so that the original can stay in registers */
        f32v sizes;
        size_each_lane(&copy, &sizes);
        return sizes;
    }
    return f_max(size_of_steps(steps), f_splat(0x1p-32F));
}

/* As stepped_log2 in texture/sample.c. It works in place, on at most BLOCK vectors. */
XR_INLINE void stepped_logarithms(f32v *spans, size_t count)
{
    f32v fractions[BLOCK];
    EACH_OF (count, k) {
        fractions[k] = (f32v)(((u32v)spans[k] & 0x7F8000U) | 0x3F804000U); /* (m + 0.5) / 256 */
    }
    unchecked_logarithms(fractions, count);
    EACH_OF (count, k) {
        const i32v bits = (i32v)spans[k];
        const i32v steps = i_select(i_equal(bits & 0x7F8000, i_splat(0)), i_splat(0),
                                    i_min(i_splat(255), f_to_int(256.0F * fractions[k] + 0.47F)));
        spans[k] = i_to_float(((bits >> 23) << 8) - 127 * 256 + steps) * (1.0F / 256);
    }
}

XR_INLINE texel_steps steps_of_quads(const sample_request *request, size_t group)
{
    u32v u[4], v[4];
    EACH_OF (4, k) {
        u[k] = u_load(request->u + group + k * LANES);
        v[k] = u_load(request->v + group + k * LANES);
    }
    /* Vector i then has pixel i of all the group's quads. */
    transpose_quads(u);
    transpose_quads(v);
    return steps_of(request->binding.texture, (f32v)u[1] - (f32v)u[0], (f32v)v[1] - (f32v)v[0],
                    (f32v)u[2] - (f32v)u[0], (f32v)v[2] - (f32v)v[0]);
}

/* Lane k of each quad fills that quad. From a lane for each quad of a group, this gives those of vector k. */
XR_INLINE f32v spread_lane(f32v quads, size_t k)
{
    return k == 0   ? QUAD_LANE(quads, 0)
           : k == 1 ? QUAD_LANE(quads, 1)
           : k == 2 ? QUAD_LANE(quads, 2)
                    : QUAD_LANE(quads, 3);
}

/* A vector for each group, with a lane for each of its quads. */
enum { MAX_GROUPS = XR_BATCH_LANES / GROUP_LANES };

static void find_quad_lods(const sample_request *request, f32v lods[MAX_GROUPS])
{
    const size_t count = (request->lanes + GROUP_LANES - 1) / GROUP_LANES;
    for (size_t group = 0; group < count; group++) {
        const texel_steps steps = steps_of_quads(request, group * GROUP_LANES);
        lods[group] = span_of_steps(&steps);
    }
    size_t group = 0;
    for (; group + BLOCK <= count; group += BLOCK) {
        stepped_logarithms(lods + group, BLOCK);
    }
    for (; group < count; group++) {
        stepped_logarithms(lods + group, 1);
    }
}

/* Adds the shader's bias or explicit level, and clamps. Unless that varies by lane, a quad has just one
 * level. */
static void choose_levels(const sample_request *request, chosen_levels *levels)
{
    const int32_t last = request->binding.texture->level_count - 1;
    const bool is_automatic = request->automatic && last > 0;
    const f32v highest = f_splat((float)last);
    f32v lods[MAX_GROUPS];
    if (is_automatic) {
        find_quad_lods(request, lods);
    }
    levels->by_quad = !request->level.words;
    for (size_t at = 0; at < request->lanes; at += GROUP_LANES) {
        const f32v own = is_automatic ? lods[at / GROUP_LANES] : f_splat(0);
        if (levels->by_quad) {
            i_store(levels->each + at / 4,
                    f_to_int(f_clamp(own + xr_float_of(request->level.all), f_splat(0), highest) * 256.0F));
            continue;
        }
        for (size_t k = 0; k < 4; k++) {
            const f32v lod = spread_lane(own, k) + f_load(request->level.words + at + k * LANES);
            i_store(levels->each + at + k * LANES, f_to_int(f_clamp(lod, f_splat(0), highest) * 256.0F));
        }
    }
}

/* Most batches lie within one level. To show that, it is enough that one quad does, with room to spare, and
 * that the steps of all the others are near enough to its steps. Without the GPU's roundings, which move it
 * by less than 1%, a quad's span is a norm of its four steps, and at most 1.85 times the longest. */

XR_INLINE float unrounded_length(float x, float y)
{
    return xr_max(fabsf(x), fabsf(y)) + xr_min(fabsf(x), fabsf(y)) * (11.0F / 32);
}

XR_INLINE float unrounded_span(const float across[2], const float down[2])
{
    const float straight = xr_max(unrounded_length(across[0], across[1]), unrounded_length(down[0], down[1]));
    const float diagonal = xr_max(unrounded_length(across[0] + down[0], across[1] + down[1]),
                                  unrounded_length(across[0] - down[0], across[1] - down[1]));
    return xr_max(straight, diagonal * (11.0F / 16));
}

/* The one level that serves a span, and in `room` how far the span can change while that stays so. A
 * trilinear filter takes one level only where the span is below 1. The others take the nearest level, which
 * changes at sqrt(2) times each power of two. The margins allow for the GPU's roundings. */
XR_INLINE int32_t level_of_span(const sample_request *request, float span, float *room)
{
    if (request->binding.sampler.filter == XRAST_FILTER_TRILINEAR) {
        *room = 0.98F - span;
        return 0;
    }
    const int32_t last = request->binding.texture->level_count - 1;
    const int32_t nearest = (int32_t)(xr_bits_of(span) - XR_ROOT_OF_HALF_BITS) >> 23;
    const int32_t level = xr_min_int(xr_max_int(nearest, 0), last);
    const float start = xr_float_of(XR_ROOT_OF_HALF_BITS + ((uint32_t)level << 23));
    *room = xr_min(level > 0 ? span - start * 1.015F : 1, start * 1.97F - span);
    return level;
}

/* The bits of how far the steps across and down of two vectors of quads are from the usual ones. As integers,
 * NaNs are the largest of all. */
XR_INLINE i32v strays_of(const uint32_t *values, size_t first_at, size_t second_at, f32v usual)
{
    const f32v first = f_load(values + first_at), second = f_load(values + second_at);
    return (i32v)f_abs(QUAD_SHUFFLE(first, second, 1, 2, 5, 6) - QUAD_SHUFFLE(first, second, 0, 0, 4, 4) -
                       usual);
}

/* For each coordinate. The last two vectors end with the last lane, and so may overlap others. */
XR_INLINE void find_farthest_steps(const uint32_t *const values[2], size_t lanes, const float across[2],
                                   const float down[2], i32v farthest[2])
{
    f32v usual[2];
    EACH_OF (2, k) {
        usual[k] = EVERY_QUAD(f32v, across[k], down[k], across[k], down[k]);
        farthest[k] =
            strays_of(values[k], lanes < 2 * LANES ? 0 : lanes - 2 * LANES, lanes - LANES, usual[k]);
    }
    for (size_t at = 0; at + 2 * LANES < lanes; at += 2 * LANES) {
        EACH_OF (2, k) {
            farthest[k] = i_max(farthest[k], strays_of(values[k], at, at + LANES, usual[k]));
        }
    }
}

/* The quad in the middle of the batch gives the usual steps. */
static bool find_common_automatic_level(const sample_request *request, int32_t *level)
{
    const uint32_t *const values[] = {request->u, request->v};
    const xr_level *top = &request->binding.texture->levels[0];
    const size_t middle = request->lanes / 8 * 4;
    float across[2], down[2], room = 0;
    i32v farthest[2];
    EACH_OF (2, k) {
        across[k] = xr_float_of(values[k][middle + 1]) - xr_float_of(values[k][middle]);
        down[k] = xr_float_of(values[k][middle + 2]) - xr_float_of(values[k][middle]);
    }
    find_farthest_steps(values, request->lanes, across, down, farthest);
    *level = level_of_span(request,
                           unrounded_span((const float[]){across[0] * top->width, across[1] * top->height},
                                          (const float[]){down[0] * top->width, down[1] * top->height}),
                           &room);
    return mask_bits(f_less((f32v)farthest[0] * (1.85F * top->width), f_splat(room)) &
                     f_less((f32v)farthest[1] * (1.85F * top->height), f_splat(room))) == ALL_LANES;
}

/* Whether all the lanes take one whole level, and which. It may fail to see that they do. */
static bool find_common_level(const sample_request *request, int32_t *level)
{
    const int32_t last = request->binding.texture->level_count - 1;
    *level = 0;
    if (last == 0 || request->level.words || xr_float_of(request->level.all) != 0) {
        return last == 0;
    }
    return !request->automatic || (request->lanes >= LANES && find_common_automatic_level(request, level));
}
