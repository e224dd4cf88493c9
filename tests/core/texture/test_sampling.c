/* Sampling, against a model written from docs/arithmetic.md. */
#include <math.h>

#include "core/simd/scalar.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "sampling";

enum { SIDE = 16, LANES = SIDE * SIDE, GREEN = 1, ALPHA = 3 };

/* One channel, with rows from the bottom. */
typedef struct level {
    int width, height;
    int *bytes;
} level;

typedef struct model {
    level levels[15];
    int last;
    xrast_sampler sampler;
    bool decodes;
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

static int byte_at(const level *of, long x, long y, xrast_wrap wrap)
{
    return of->bytes[wrapped(y, of->height, wrap) * of->width + wrapped(x, of->width, wrap)];
}

/* Bilinear at each new centre, with fractions cut to 256ths and a quarter added before rounding down. For
 * even sides that is (a + b + c + d + 1) >> 2. */
static level halved(xr_task *task, const level *from)
{
    level to = {from->width > 1 ? from->width / 2 : 1, from->height > 1 ? from->height / 2 : 1, NULL};
    to.bytes = XR_NEW_ARRAY(task, int, (size_t)(to.width * to.height));
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            const double u = floor((x + 0.5) * from->width * 256 / to.width) / 256 - 0.5;
            const double v = floor((y + 0.5) * from->height * 256 / to.height) / 256 - 0.5;
            double sum = 0.25;
            for (int k = 0; k < 4; k++) {
                const int column = (int)u + k % 2;
                const int row = (int)v + k / 2;
                sum += byte_at(from, column, row, XRAST_WRAP_CLAMP) * (1 - fabs(u - column)) *
                       (1 - fabs(v - row));
            }
            to.bytes[y * to.width + x] = (int)sum;
        }
    }
    return to;
}

static model model_of(xr_task *task, const xrast_texture_desc *desc, int channel)
{
    model made = {.levels = {{desc->width, desc->height,
                              XR_NEW_ARRAY(task, int, (size_t)(desc->width * desc->height))}},
                  .decodes = desc->format == XRAST_TEXEL_SRGB8_A8 && channel != ALPHA};
    for (int i = 0; i < desc->width * desc->height; i++) {
        const int from_top = desc->height - 1 - i / desc->width;
        made.levels[0].bytes[i] =
            ((const uint8_t *)desc->texels)[4 * (from_top * desc->width + i % desc->width) + channel];
    }
    for (; desc->mipmaps && made.levels[made.last].width * made.levels[made.last].height > 1; made.last++) {
        made.levels[made.last + 1] = halved(task, &made.levels[made.last]);
    }
    return made;
}

static long out_of_65535(const model *of, int byte)
{
    const double value = byte / 255.0;
    return lround(65535 * (!of->decodes       ? value
                           : value <= 0.04045 ? value / 12.92
                                              : pow((value + 0.055) / 1.055, 2.4)));
}

/* Mirroring folds the coordinate, not the texels, which decides the way that ties go. */
static double folded(double u, xrast_wrap wrap)
{
    return wrap == XRAST_WRAP_MIRROR ? fabs(remainder(u, 2)) : u;
}

static float modelled_level(const model *of, int number, double u, double v)
{
    const level *at = &of->levels[number];
    const xrast_wrap wrap = of->sampler.wrap;
    const double x = folded(u, wrap) * at->width;
    const double y = folded(v, wrap) * at->height;
    if (of->sampler.filter == XRAST_FILTER_POINT) {
        return (float)out_of_65535(of, byte_at(at, (long)floor(x), (long)floor(y), wrap)) / 65535;
    }
    const long k[] = {lrint((x - 0.5) * 256), lrint((y - 0.5) * 256)};
    const long a = k[0] & 255;
    const long b = k[1] & 255;
    const long w11 = (a * b + 128) >> 8;
    const long weights[] = {256 - a - b + w11, a - w11, b - w11, w11};
    long sum = 128;
    for (int i = 0; i < 4; i++) {
        sum += weights[i] * out_of_65535(of, byte_at(at, (k[0] >> 8) + i % 2, (k[1] >> 8) + i / 2, wrap));
    }
    return (float)(sum >> 8) / 65535;
}

static float modelled(const model *of, double u, double v, double lod)
{
    const double chosen = floor(fmin(fmax(lod, 0), of->last) * 256) / 256;
    if (of->sampler.filter != XRAST_FILTER_TRILINEAR) {
        return modelled_level(of, (int)floor(chosen + 0.5), u, v);
    }
    const float larger = modelled_level(of, (int)floor(chosen), u, v);
    const float smaller = modelled_level(of, (int)ceil(chosen), u, v);
    return larger + (float)(chosen - floor(chosen)) * (smaller - larger);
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
        expected.sampler = (xrast_sampler){(xrast_filter)(mode / 3), (xrast_wrap)(mode % 3)};
        set_texture(on, "picture", texture, expected.sampler);
        draw_now(on);
        for (size_t i = 0; i < LANES; i++) {
            const float wanted = modelled(&expected, operands[0][i], operands[1][i], operands[2][i]);
            expect(xr_float_of(lane_result(on, i)) == wanted,
                   "%s: %dx%d, filter %d, wrap %d, at (%.9g, %.9g) and level %g gives %.9g, not %.9g",
                   on->backend, desc->width, desc->height, mode / 3, mode % 3, operands[0][i], operands[1][i],
                   operands[2][i], xr_float_of(lane_result(on, i)), wanted);
        }
    }
}

TASK_TEST(every_filter_and_wrap_on_textures_of_any_size)
{
    static const int32_t sides[][2] = {{1, 1},  {2, 2}, {1, 7},   {5, 1},   {16, 16},
                                       {32, 4}, {3, 3}, {21, 10}, {12, 31}, {100, 60}};
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    dice from = {1};
    for (size_t i = 0; i < 3 * XR_COUNT(sides); i++) {
        uint8_t *texels = XR_NEW_ARRAY(task, uint8_t, 4 * 100 * 60);
        for (int32_t k = 0; k < 4 * sides[i / 3][0] * sides[i / 3][1]; k++) {
            texels[k] = one_in(&from, 4) ? 255 : (uint8_t)roll_bits(&from);
        }
        const xrast_texel_format format = i % 3 == 2 ? XRAST_TEXEL_SRGB8_A8 : XRAST_TEXEL_RGBA8;
        check_texture(&on, &from,
                      &(xrast_texture_desc){sides[i / 3][0], sides[i / 3][1], 1, format, i % 3 != 1, texels});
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
    expected->sampler = (xrast_sampler){XRAST_FILTER_TRILINEAR, XRAST_WRAP_CLAMP};
    return rig_texture(task, &desc);
}

static double rough_length(double x, double y)
{
    return fmax(fabs(x), fabs(y)) + fmin(fabs(x), fabs(y)) * 11 / 32;
}

/* From the changes of u and v to the right, and then downward, in texels. */
static double modelled_lod(const float d[4])
{
    const double diagonal =
        fmax(rough_length(d[0] + d[2], d[1] + d[3]), rough_length(d[0] - d[2], d[1] - d[3]));
    return log2(fmax(fmax(rough_length(d[0], d[1]), rough_length(d[2], d[3])), diagonal * 11 / 16));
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
        const int doublings = roll_int(&from, -7, -1);
        for (int k = 0; k < 4; k++) {
            changes[quad][k] = ldexpf((float)roll_int(&from, -100, 100), doublings);
            coordinates[k % 2][k / 2][2 * quad + (k < 2)] = changes[quad][k] / (k % 2 ? 32 : 64);
        }
        coordinates[0][1][2 * quad + 1] = 99;
    }
    for (size_t i = 0; i < XR_COUNT(expressions); i++) {
        use_expression(&on, expressions[i]);
        set_texture(&on, "picture", meter, expected.sampler);
        set_operands(&on, "xs", coordinates[0]);
        set_operands(&on, "ys", coordinates[1]);
        draw_now(&on);
        for (size_t quad = 0; quad < LANES; quad++) {
            const double lod = modelled_lod(changes[quad]) + (i == 1 ? 0.75 : 0);
            const float result = xr_float_of(lane_result(&on, 2 * quad));
            expect(result == modelled(&expected, 0, 0, lod - 1e-6) ||
                       result == modelled(&expected, 0, 0, lod + 1e-6),
                   "%s: %s is not at level %g", on.backend, expressions[i], lod);
        }
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, every_filter_and_wrap_on_textures_of_any_size);
    add_backend_test(tests, the_level_comes_from_the_quad_or_from_given_gradients);
}
