/* Sampling, against a model written from docs/arithmetic.md. */
#include <math.h>

#include "core/color.h"
#include "core/texture/texture.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "sampling";

enum { SIDE = 16, LANES = SIDE * SIDE, GREEN = 1, ALPHA = 3 };

static const xrast_wrap AXIS_MODES[] = {XRAST_WRAP_REPEAT, XRAST_WRAP_CLAMP, XRAST_WRAP_MIRROR};

/* One channel's bytes or halves, with rows from the bottom. */
typedef struct level {
    int width, height;
    int *bytes;
} level;

typedef struct model {
    level levels[15];
    int last;
    xrast_filter filter;
    xrast_wrap wraps[2];
    xrast_texel_format format; /* The alpha of an sRGB texel counts as RGBA8. */
} model;

static int wrapped(long index, int size, xrast_wrap wrap)
{
    const int in_two_periods = (int)((index % (2 * size) + 2 * size) % (2 * size));
    switch (wrap) {
    case XRAST_WRAP_REPEAT: return in_two_periods % size;
    case XRAST_WRAP_MIRROR: return in_two_periods < size ? in_two_periods : 2 * size - 1 - in_two_periods;
    default: return index < 0 ? 0 : index >= size ? size - 1 : (int)index;
    }
}

static int stored_at(const level *of, long x, long y, const xrast_wrap wraps[2])
{
    return of->bytes[wrapped(y, of->height, wraps[1]) * of->width + wrapped(x, of->width, wraps[0])];
}

/* A plain byte stays a whole number. */
static double decoded(xrast_texel_format format, int stored)
{
    return format == XRAST_TEXEL_RGBA16F    ? xrast_half_to_float((uint16_t)stored)
           : format == XRAST_TEXEL_SRGB8_A8 ? xr_srgb_decoded[stored] / 16384.0
                                            : stored;
}

static int resolved(xrast_texel_format format, double mean)
{
    return format == XRAST_TEXEL_RGBA16F    ? xr_resolve_halves(mean, 1)
           : format == XRAST_TEXEL_SRGB8_A8 ? xr_srgb_encode((float)(floor(mean * 16384) / 16384))
                                            : xr_float_to_byte((float)floor(mean * 257 + 0.5) / 65535);
}

/* Bilinear at each new centre, with fractions cut to 256ths. */
static level halved(xr_task *task, const level *from, xrast_texel_format format)
{
    static const xrast_wrap CLAMPED[] = {XRAST_WRAP_CLAMP, XRAST_WRAP_CLAMP};
    level to = {from->width > 1 ? from->width / 2 : 1, from->height > 1 ? from->height / 2 : 1, NULL};
    to.bytes = XR_NEW_ARRAY(task, int, (size_t)(to.width * to.height));
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            const double u = floor((x + 0.5) * from->width * 256 / to.width) / 256 - 0.5;
            const double v = floor((y + 0.5) * from->height * 256 / to.height) / 256 - 0.5;
            double sum = 0;
            for (int k = 0; k < 4; k++) {
                const int column = (int)u + k / 2;
                const int row = (int)v + k % 2;
                const double weight = (1 - fabs(u - column)) * (1 - fabs(v - row));
                sum += weight > 0 ? weight * decoded(format, stored_at(from, column, row, CLAMPED)) : 0;
            }
            to.bytes[y * to.width + x] = resolved(format, sum);
        }
    }
    return to;
}

static model model_of(xr_task *task, const xrast_texture_desc *desc, int channel)
{
    model made = {.levels = {{desc->width, desc->height,
                              XR_NEW_ARRAY(task, int, (size_t)(desc->width * desc->height))}},
                  .format = desc->format == XRAST_TEXEL_SRGB8_A8 && channel == ALPHA ? XRAST_TEXEL_RGBA8
                                                                                     : desc->format};
    for (int i = 0; i < desc->width * desc->height; i++) {
        const int at = 4 * ((desc->height - 1 - i / desc->width) * desc->width + i % desc->width) + channel;
        made.levels[0].bytes[i] = desc->format == XRAST_TEXEL_RGBA16F ? ((const uint16_t *)desc->texels)[at]
                                                                      : ((const uint8_t *)desc->texels)[at];
    }
    for (; desc->mipmaps && made.levels[made.last].width * made.levels[made.last].height > 1; made.last++) {
        made.levels[made.last + 1] = halved(task, &made.levels[made.last], made.format);
    }
    return made;
}

/* Mirroring folds the coordinate, not the texels, which decides the way that ties go. */
static double folded(double u, xrast_wrap wrap)
{
    return wrap == XRAST_WRAP_MIRROR ? fabs(remainder(u, 2)) : u;
}

/* Adds the texels of a level that has this share of 256. */
static float add_level(const model *of, int number, long share, double u, double v, float sum)
{
    const level *at = &of->levels[number];
    const double x = folded(u, of->wraps[0]) * at->width;
    const double y = folded(v, of->wraps[1]) * at->height;
    const bool is_point = of->filter == XRAST_FILTER_POINT;
    const long k[] = {is_point ? 256 * (long)floor(x) : lrint((x - 0.5) * 256),
                      is_point ? 256 * (long)floor(y) : lrint((y - 0.5) * 256)};
    /* Past an edge that does not repeat, there is no fraction. */
    const long a =
        of->wraps[0] != XRAST_WRAP_REPEAT && (k[0] < 0 || k[0] > 256 * (at->width - 1)) ? 0 : k[0] & 255;
    const long b =
        of->wraps[1] != XRAST_WRAP_REPEAT && (k[1] < 0 || k[1] > 256 * (at->height - 1)) ? 0 : k[1] & 255;
    const long right = (a * share + 128) >> 8;
    const long w11 = (right * b + 128) >> 8;
    const long w01 = ((share - right) * b + 127) >> 8;
    const long weights[] = {share - right - w01, w01, right - w11, w11};
    for (int i = 0; i < 4; i++) {
        const int stored = stored_at(at, (k[0] >> 8) + i / 2, (k[1] >> 8) + i % 2, of->wraps);
        sum += weights[i] ? (float)((double)weights[i] / 256 * decoded(of->format, stored)) : 0;
    }
    return sum;
}

static float modelled(const model *of, double u, double v, double lod)
{
    const double exact = floor(fmin(fmax(lod, 0), of->last) * 256) / 256;
    const double chosen = of->filter == XRAST_FILTER_TRILINEAR ? exact : floor(exact + 0.5);
    const long share = lround(256 * (chosen - floor(chosen)));
    const float sum =
        add_level(of, (int)ceil(chosen), share, u, v, add_level(of, (int)chosen, 256 - share, u, v, 0));
    return of->format == XRAST_TEXEL_RGBA8 ? (float)floor(sum * 257.0 + 0.5) / 65535 : sum;
}

static xrast_sampler sampler_of(const model *of)
{
    return (xrast_sampler){of->filter, xrast_wrap_axes(of->wraps[0], of->wraps[1])};
}

static void use_sample(canvas *on, int channel)
{
    xr_builder *builder = rig_fragment_builder(on->task);
    xr_sample_request request = {.choice = XR_LEVEL_EXPLICIT, .level = lane_operand(builder, "lods")};
    request.texture = xr_declare_texture(builder, "picture", XRAST_UNIFORM_TEXTURE_2D, XR_NOWHERE);
    request.coordinates[0] = lane_operand(builder, "us");
    request.coordinates[1] = lane_operand(builder, "vs");
    xr_value color[4];
    xr_sample(builder, &request, color);
    output_word(builder, xr_emit1(builder, XR_OP_FLOAT_BITS, color[channel]));
    use_bindings(on, rig_bindings(on->task, xr_builder_finish(builder)));
}

/* Coordinates have so few bits that floats do not round them. Many are on the borders of texels. */
static void check_texture(canvas *on, dice *from, const xrast_texture_desc *desc)
{
    const int channel = roll_int(from, 0, 3);
    float operands[3][LANES];
    for (int i = 0; i < 3 * LANES; i++) {
        const int32_t steps = one_in(from, 3) ? 16 : 1 << 14;
        operands[i % 3][i / 3] =
            (float)roll_int(from, i % 3 == 2 ? -steps : -3 * steps, 5 * steps) / (float)steps;
    }
    use_sample(on, channel);
    set_operands(on, "us", operands[0]);
    set_operands(on, "vs", operands[1]);
    set_operands(on, "lods", operands[2]);
    const xrast_texture *texture = rig_texture(on->task, desc);
    model expected = model_of(on->task, desc, channel);
    for (int mode = 0; mode < 9; mode++) {
        expected.filter = (xrast_filter)(mode / 3);
        expected.wraps[0] = AXIS_MODES[mode % 3];
        expected.wraps[1] = AXIS_MODES[roll_below(from, 3)];
        set_texture(on, "picture", texture, sampler_of(&expected));
        draw_now(on);
        for (size_t i = 0; i < LANES; i++) {
            const float wanted = modelled(&expected, operands[0][i], operands[1][i], operands[2][i]);
            expect(xr_float_of(lane_result(on, i)) == wanted,
                   "%s: %dx%d of format %d, filter %d, wrap %d, at (%.9g, %.9g) and level %g gives %.9g, not "
                   "%.9g",
                   on->backend, desc->width, desc->height, desc->format, mode / 3, sampler_of(&expected).wrap,
                   operands[0][i], operands[1][i], operands[2][i], xr_float_of(lane_result(on, i)), wanted);
        }
    }
}

/* Halves are of every size and both signs, with denormals and now and then a positive infinity. */
static const void *random_texels(xr_task *task, dice *from, xrast_texel_format format, size_t count)
{
    uint16_t *halves = XR_NEW_ARRAY(task, uint16_t, count);
    for (size_t i = 0; i < count; i++) {
        if (format != XRAST_TEXEL_RGBA16F) {
            ((uint8_t *)halves)[i] = one_in(from, 4) ? 255 : (uint8_t)roll_bits(from);
        } else if (one_in(from, 200)) {
            halves[i] = XR_HALF_INFINITY;
        } else {
            halves[i] = (uint16_t)roll_below(from, XR_HALF_INFINITY);
            halves[i] |= one_in(from, 2) ? XR_HALF_SIGN : 0;
        }
    }
    return halves;
}

TASK_TEST(every_filter_and_wrap_on_textures_of_any_size)
{
    static const int32_t sides[][2] = {{1, 1},  {2, 2}, {1, 7},   {5, 1},   {16, 16},
                                       {32, 4}, {3, 3}, {21, 10}, {12, 31}, {100, 60}};
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    dice from = {1};
    static const xrast_texel_format formats[] = {XRAST_TEXEL_RGBA8, XRAST_TEXEL_RGBA8, XRAST_TEXEL_SRGB8_A8,
                                                 XRAST_TEXEL_RGBA16F};
    for (size_t i = 0; i < XR_COUNT(formats) * XR_COUNT(sides); i++) {
        const int32_t *side = sides[i / XR_COUNT(formats)];
        const size_t kind = i % XR_COUNT(formats);
        const void *texels = random_texels(task, &from, formats[kind], 4 * (size_t)(side[0] * side[1]));
        check_texture(&on, &from,
                      &(xrast_texture_desc){side[0], side[1], 1, formats[kind], kind != 1, texels});
    }
}

/* Texel i of the second level is the mean of four that add up to i, in every channel. */
TASK_TEST(each_sum_of_four_bytes_is_rounded_as_a_resolve_is)
{
    enum { SUMS = 4 * 255 + 1 };
    uint8_t *texels = XR_NEW_ARRAY(task, uint8_t, 16 * SUMS);
    for (int i = 0; i < 16 * SUMS; i++) {
        const int x = i / 4 % (2 * SUMS), y = i / (8 * SUMS);
        texels[i] = (uint8_t)((x / 2 + x % 2 + 2 * y) / 4);
    }
    const xrast_texture *texture =
        rig_texture(task, &(xrast_texture_desc){2 * SUMS, 2, 1, XRAST_TEXEL_RGBA8, true, texels});
    for (uint32_t sum = 0; sum < SUMS; sum++) {
        ck_assert_uint_eq(texture->pairs[(uint32_t)texture->levels[1].origin + sum].texel,
                          xr_resolve_bytes(sum, 4) * 0x01010101U);
    }
}

/* At its first texel, level n of this texture is 255 / 2^n in green. */
static const xrast_texture *level_meter(xr_task *task, model *expected)
{
    uint8_t *texels = XR_NEW_ARRAY(task, uint8_t, 4 * 64 * 32);
    for (int y = 0; y < 32; y++) {
        texels[4 * 64 * y + GREEN] = 255;
    }
    const xrast_texture_desc desc = {64, 32, 1, XRAST_TEXEL_RGBA8, true, texels};
    *expected = model_of(task, &desc, GREEN);
    expected->wraps[0] = expected->wraps[1] = XRAST_WRAP_CLAMP;
    return rig_texture(task, &desc);
}

static double cut(double x)
{
    int exponent;
    const double significand = trunc(1024 * frexp(x, &exponent));
    return ldexp(significand, exponent - 10);
}

static double minor_part(double x)
{
    int exponent;
    const long significand = (long)(1024 * frexp(fabs(x), &exponent));
    return ldexp((double)((11 * significand + 4) >> 3), exponent - 12);
}

static double rough_length(double x, double y)
{
    return cut(fmax(fabs(x), fabs(y))) + minor_part(fmin(fabs(x), fabs(y)));
}

/* From the changes of u and v to the right, and then downward, in texels. */
static double modelled_lod(const float changes[4])
{
    const double d[] = {cut(changes[0]), cut(changes[1]), cut(changes[2]), cut(changes[3])};
    const double diagonal = fmax(rough_length(2 * minor_part(d[0] + d[2]), 2 * minor_part(d[1] + d[3])),
                                 rough_length(2 * minor_part(d[0] - d[2]), 2 * minor_part(d[1] - d[3])));
    int exponent;
    const double m = floor(
        512 * frexp(fmax(fmax(rough_length(d[0], d[1]), rough_length(d[2], d[3])), diagonal), &exponent));
    return exponent - 1 + (m == 256 ? 0 : fmin(255, floor(256 * log2((m + 0.5) / 256) + 0.47)) / 256);
}

TASK_TEST(the_level_has_every_step_of_the_logarithm)
{
    const xrast_texture *one = rig_texture(task, &(xrast_texture_desc){.width = 1, .height = 1});
    for (int m = 256; m < 512; m++) {
        ck_assert(xr_texture_lod(one, (float)m, 0, 0, 0) == modelled_lod((const float[]){(float)m, 0, 0, 0}));
    }
}

/* Each quad's top left pixel is at (0, 0). Its bottom right one is far off, and must not count. */
TASK_TEST(the_level_comes_from_the_quad_or_from_given_gradients)
{
    static const char *const expressions[] = {
        "tex2D(picture, float2(x, y)).g", "tex2Dbias(picture, float4(x, y, 0, 0.75)).g",
        "tex2Dgrad(picture, float2(x, y), ddx(float2(x, y)), ddy(float2(x, y))).g"};
    canvas on = canvas_create(task, _i, 2 * LANES, 2);
    model expected;
    const xrast_texture *meter = level_meter(task, &expected);
    dice from = {1};
    float changes[LANES][4];
    float coordinates[2][2][2 * LANES] = {0};
    for (int quad = 0; quad < LANES; quad++) {
        const int doublings = roll_int(&from, -14, -8);
        for (int k = 0; k < 4; k++) {
            changes[quad][k] = ldexpf((float)roll_int(&from, -12000, 12000), doublings);
            coordinates[k % 2][k / 2][2 * quad + (k < 2)] = changes[quad][k] / (k % 2 ? 32 : 64);
        }
        coordinates[0][1][2 * quad + 1] = 99;
    }
    for (size_t trial = 0; trial < 2 * XR_COUNT(expressions); trial++) {
        const size_t i = trial / 2;
        expected.filter = trial % 2 ? XRAST_FILTER_BILINEAR : XRAST_FILTER_TRILINEAR;
        use_expression(&on, expressions[i]);
        set_texture(&on, "picture", meter, sampler_of(&expected));
        set_operands(&on, "xs", coordinates[0]);
        set_operands(&on, "ys", coordinates[1]);
        draw_now(&on);
        for (size_t quad = 0; quad < LANES; quad++) {
            const double lod = modelled_lod(changes[quad]) + (i == 1 ? 0.75 : 0);
            const float result = xr_float_of(lane_result(&on, 2 * quad));
            expect(result == modelled(&expected, 0, 0, lod), "%s: %s is not at level %g", on.backend,
                   expressions[i], lod);
        }
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, every_filter_and_wrap_on_textures_of_any_size);
    tcase_add_test(tests, each_sum_of_four_bytes_is_rounded_as_a_resolve_is);
    tcase_add_test(tests, the_level_has_every_step_of_the_logarithm);
    add_backend_test(tests, the_level_comes_from_the_quad_or_from_given_gradients);
}
