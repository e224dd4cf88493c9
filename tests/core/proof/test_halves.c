/* Half-float and sRGB targets: storing, every blend state, and the resolve. The model is in doubles, written
 * from docs/arithmetic.md, and shares only the two sRGB tables with the library. */
#include <math.h>

#include "base/text.h"
#include "core/color.h"
#include "support/lanes.h"
#include "support/random.h"
#include "support/thin.h"

const char suite_name[] = "halves and sRGB";

enum { FACTORS = 15, EQUATIONS = FACTORS * FACTORS * 5, WIDTH = 8, HEIGHT = 4, PIXELS = WIDTH * HEIGHT };

static int exponent(double x)
{
    return x == 0 ? -1000 : ilogb(x);
}

static double as_half(double x, double (*to_whole)(double))
{
    if (!isfinite(x)) {
        return x;
    }
    const double step = ldexp(1, (exponent(x) > -14 ? exponent(x) : -14) - 10);
    const double rounded = to_whole(x / step) * step;
    return fabs(rounded) <= 65504 ? rounded : copysign(to_whole == trunc ? 65504 : INFINITY, x);
}

static double odd(double x)
{
    return x == floor(x) ? x : 2 * floor(x / 2) + 1;
}

static double sum_of_products(double a, double b, double c, double d)
{
    const double first = a == 0 || b == 0 ? 0 : a * b, second = c == 0 || d == 0 ? 0 : c * d;
    if (!isfinite(first + second) || (first == 0 && second == 0)) {
        return first + second;
    }
    const double q = exp2(
        fmax(first == 0 ? -99 : exponent(a) + exponent(b), second == 0 ? -99 : exponent(c) + exponent(d)) -
        13);
    const double k = odd(first / q) + odd(second / q);
    return as_half((fabs(k) < 4096 && q > 0x1p-26 ? 2 * trunc(k / 2) : k) * q, rint);
}

static double factor_of(xrast_blend_factor factor, const double *s, const double *d, const double *c, int i)
{
    const double saturated = as_half(1 - d[3], rint);
    const double values[] = {
        0,        1,        d[i],     s[i],     1 - d[i],
        s[3],     1 - s[i], d[3],     1 - d[3], i == 3 ? 1 : s[3] < saturated ? s[3] : saturated,
        1 - s[3], c[i],     1 - c[i], c[3],     1 - c[3]};
    return as_half(values[factor], rint);
}

static double blended(xrast_blend_equation equation, const double *s, const double *d, const double *c, int i)
{
    if (equation.op >= XRAST_BLEND_MIN) {
        return equation.op == XRAST_BLEND_MIN ? fmin(s[i], d[i]) : fmax(s[i], d[i]);
    }
    return sum_of_products(
        equation.op == XRAST_BLEND_REV_SUB ? -s[i] : s[i], factor_of(equation.source, s, d, c, i),
        equation.op == XRAST_BLEND_SUB ? -d[i] : d[i], factor_of(equation.destination, s, d, c, i));
}

static double clamped(double x)
{
    return x > 0 ? fmin(x, 1) : 0;
}

static int encoded(double x, int channel)
{
    if (channel == 3) {
        const double half = as_half((float)(clamped(x) + (x >= 0.5 ? 0x1p-12 : 0)), trunc);
        return ((int)(half * 65536) * 255 + 32767) >> 16;
    }
    int byte = 255;
    while (xr_srgb_thresholds[byte] > clamped(x) * 16384) {
        byte--;
    }
    return byte;
}

static double decoded(int byte, int channel)
{
    return channel == 3 ? as_half(byte / 255.0, trunc) : xr_srgb_decoded[byte] / 16384.0;
}

/* A channel's half, or its sRGB byte. */
static double stored_in(const xrast_pixel *pixel, bool is_srgb, int channel)
{
    return is_srgb ? (double)pixel->color[channel] : xrast_half_to_float(pixel->half[channel]);
}

static double modelled(const xrast_blend_state *state, bool is_srgb, const float *output,
                       const xrast_pixel *before, int channel)
{
    double s[4], d[4], c[4];
    for (int i = 0; i < 4; i++) {
        s[i] = is_srgb ? decoded(encoded(output[i], i), i) : as_half(output[i], trunc);
        d[i] = is_srgb ? decoded(before->color[i], i) : stored_in(before, false, i);
        c[i] = as_half(is_srgb ? clamped(state->constant[i]) : state->constant[i], trunc);
    }
    const double result = blended(channel == 3 ? state->alpha : state->color, s, d, c, channel);
    return !(state->write_mask >> channel & 1) ? stored_in(before, is_srgb, channel)
           : is_srgb                           ? encoded(result, channel)
                                               : result;
}

static float roll_output(dice *from)
{
    const float scale = ldexpf(1, one_in(from, 2) ? 0 : roll_int(from, -27, 17));
    return one_in(from, 24) ? roll_any_float(from) : roll_float(from, one_in(from, 4) ? -1 : 0, 1) * scale;
}

static xrast_pixel roll_stored(dice *from)
{
    xrast_pixel pixel = {.depth = XRAST_DEPTH_MAX};
    for (int i = 0; i < 4; i++) {
        pixel.color[i] = (uint8_t)roll_bits(from);
        pixel.half[i] = xr_half_nearest(roll_output(from));
    }
    return pixel;
}

static xrast_blend_equation equation_numbered(uint32_t number)
{
    return (xrast_blend_equation){(xrast_blend_factor)(number % FACTORS),
                                  (xrast_blend_factor)(number / FACTORS % FACTORS),
                                  (xrast_blend_op)(number / FACTORS / FACTORS % 5)};
}

typedef struct trial {
    xrast_blend_state state;
    float outputs[4][PIXELS];
    xrast_pixel before[PIXELS];
    double wanted[PIXELS][4];
} trial;

static void roll_trial(uint32_t number, bool is_srgb, xrast_blend_equation color, trial *made)
{
    dice from = {number};
    made->state = (xrast_blend_state){.color = color,
                                      .alpha = number % 3 ? color : equation_numbered(number * 37 + 200),
                                      .write_mask = (uint8_t)(number % 7 ? XRAST_CHANNEL_ALL : number % 15)};
    for (int i = 0; i < 4; i++) {
        made->state.constant[i] = roll_output(&from);
    }
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        float output[4];
        for (int i = 0; i < 4; i++) {
            made->outputs[i][pixel] = output[i] = roll_output(&from);
        }
        made->before[pixel] = roll_stored(&from);
        for (int i = 0; i < 4; i++) {
            made->wanted[pixel][i] = modelled(&made->state, is_srgb, output, &made->before[pixel], i);
        }
    }
}

static const char *const channel_names[] = {"red", "green", "blue", "alpha"};

static canvas canvas_of_operands(xr_task *task, int backend, bool is_srgb)
{
    canvas on = canvas_in(task, backend,
                          (xrast_target_desc){.width = WIDTH,
                                              .height = HEIGHT,
                                              .color = is_srgb ? XRAST_COLOR_SRGB8_A8 : XRAST_COLOR_RGBA16F});
    xr_builder *builder = rig_fragment_builder(task);
    xr_value color[4];
    for (int i = 0; i < 4; i++) {
        color[i] = lane_operand(builder, channel_names[i]);
    }
    xr_output(builder, XR_OUTPUT_COLOR, color, 4);
    use_bindings(&on, rig_bindings(task, xr_builder_finish(builder)));
    return on;
}

static void assert_trial(canvas *on, bool is_srgb, const trial *tried)
{
    for (int i = 0; i < 4; i++) {
        set_operands(on, channel_names[i], tried->outputs[i]);
    }
    for (int i = 0; i < PIXELS; i++) {
        xrast_target_set_pixel(on->target, i % WIDTH, i / WIDTH, tried->before[i]);
    }
    on->draw.state.blend = tried->state;
    draw_now(on);
    for (int i = 0; i < 4 * PIXELS; i++) {
        const xrast_pixel pixel = xrast_target_pixel(on->target, i / 4 % WIDTH, i / 4 / WIDTH);
        const double is = stored_in(&pixel, is_srgb, i % 4), wanted = tried->wanted[i / 4][i % 4];
        const xrast_blend_equation *equation = i % 4 == 3 ? &tried->state.alpha : &tried->state.color;
        expect(is == wanted || (isnan(is) && isnan(wanted)),
               "%s, sRGB %d: %s %s %s gives %a in %s of pixel %d, not %a", on->backend, is_srgb,
               xrast_blend_factor_name(equation->source), xrast_blend_factor_name(equation->destination),
               xrast_blend_op_name(equation->op), is, channel_names[i % 4], i / 4, wanted);
    }
}

/* After all the equations, ordinary alpha blending gets many more operands, as it has a loop of its own. */
TASK_TEST(every_blend_state)
{
    static const xrast_blend_equation ordinary = {XRAST_FACTOR_SRC_ALPHA, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                  XRAST_BLEND_ADD};
    canvas *canvases = XR_NEW_ARRAY(task, canvas, (size_t)backend_count());
    for (int backend = 0; backend < backend_count(); backend++) {
        canvases[backend] = canvas_of_operands(task, backend, _i);
    }
    for (uint32_t number = 0; number < EQUATIONS + 300; number++) {
        if (!is_thinned_out(number)) {
            trial tried;
            roll_trial(number, _i, number < EQUATIONS ? equation_numbered(number) : ordinary, &tried);
            for (int backend = 0; backend < backend_count(); backend++) {
                assert_trial(&canvases[backend], _i, &tried);
            }
        }
    }
}

START_TEST(every_half_and_what_lies_between_rounds_as_stated)
{
    for (uint16_t bits = 0; bits < (uint16_t)XR_HALF_INFINITY; bits++) {
        const float value = xrast_half_to_float(bits);
        const float step = ldexpf(1, (bits >> 10 ? bits >> 10 : 1) - 25);
        expect(value == (float)((bits >> 10 ? 1024 : 0) + (bits & 1023)) * step, "half %X is not %a", bits,
               value);
        expect(xr_half_toward_zero(-nextafterf(value + step, 0)) == (bits | XR_HALF_SIGN), "just under %X",
               bits + 1);
        expect(xr_half_nearest(value + step / 2) == bits + bits % 2, "the tie above %X", bits);
        expect(xr_resolve_halves(2.0 * value + step, 2) == bits + 1, "the mean of %X and the next", bits);
    }
    ck_assert_uint_eq(xr_half_toward_zero(1e30F), XR_HALF_LARGEST);
    ck_assert_uint_eq(xr_half_toward_zero(INFINITY), XR_HALF_INFINITY);
    ck_assert_uint_eq(xr_half_nearest(-NAN), XR_HALF_NAN);
}
END_TEST

START_TEST(the_srgb_tables_follow_the_curve_and_undo_each_other)
{
    for (int byte = 0; byte < 256; byte++) {
        const double light = xr_srgb_decode((uint8_t)byte);
        const double curve = light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
        expect(fabs(255 * curve - byte) < 0.45 && light == as_half(light, rint), "%d decodes to %a", byte,
               light);
        expect(xr_srgb_encode((float)light) == byte, "%d changes in colour", byte);
        expect(xr_srgb_encode_alpha(xr_srgb_decode_alpha((uint8_t)byte)) == byte, "%d changes in alpha",
               byte);
        for (uint32_t count = 2; count <= 8; count *= 2) {
            expect(xr_resolve_bytes((uint32_t)byte * count, count) == byte &&
                       xr_resolve_srgb_alpha((uint32_t)byte * count, count) == byte,
                   "%u samples of %d have another mean", count, byte);
        }
    }
}
END_TEST

static double modelled_mean(const xrast_pixel *samples, uint32_t count, xrast_color_format format,
                            int channel)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double value = stored_in(&samples[i], format != XRAST_COLOR_RGBA16F, channel);
        sum += format == XRAST_COLOR_SRGB8_A8 && channel < 3 ? decoded((int)value, channel) : value;
    }
    const float mean = (float)floor((sum * 257 + count / 2.0) / count) / 65535;
    switch (format) {
    case XRAST_COLOR_RGBA8: return floor((floor(mean * 4096.0) * 255 + 2047) / 4096);
    case XRAST_COLOR_SRGB8_A8: return encoded(channel < 3 ? sum / count : mean, channel);
    default: return as_half(sum / count, round);
    }
}

/* For bytes, the pixels have every sum that their samples can. A draw that changes nothing makes the back end
 * resolve them itself. */
static void assert_resolves(xr_task *task, int backend, xrast_color_format format, uint32_t count)
{
    enum { SIDE = 46 };
    canvas on = canvas_in(
        task, backend, (xrast_target_desc){.width = SIDE, .height = SIDE, .color = format, .samples = count});
    xrast_pixel(*samples)[XRAST_MAX_SAMPLES] = xr_alloc(task, (size_t)SIDE * SIDE, sizeof *samples);
    dice from = {count};
    for (uint32_t i = 0; i < SIDE * SIDE * count; i++) {
        const uint32_t pixel = i / count, sample = i % count;
        samples[pixel][sample] = roll_stored(&from);
        samples[pixel][sample].color[1] = samples[pixel][sample].color[3] =
            (uint8_t)((pixel + sample) / count);
        xrast_target_set_sample(on.target, (int32_t)pixel % SIDE, (int32_t)pixel / SIDE, sample,
                                samples[pixel][sample]);
    }
    on.draw.state.blend.color = on.draw.state.blend.alpha =
        (xrast_blend_equation){XRAST_FACTOR_ZERO, XRAST_FACTOR_ONE, XRAST_BLEND_ADD};
    draw_now(&on);
    for (int i = 0; i < 4 * SIDE * SIDE; i++) {
        const xrast_pixel pixel = xrast_target_pixel(on.target, i / 4 % SIDE, i / 4 / SIDE);
        const double is = stored_in(&pixel, format != XRAST_COLOR_RGBA16F, i % 4);
        const double wanted = modelled_mean(samples[i / 4], count, format, i % 4);
        expect(is == wanted || (isnan(is) && isnan(wanted)),
               "%s: %u samples of %s in pixel %d give %a, not %a", on.backend, count,
               xrast_color_format_name(format), i / 4, is, wanted);
        expect(format != XRAST_COLOR_RGBA16F ||
                   xrast_target_color(on.target)[i] == xr_float_to_byte((float)wanted),
               "%s: the byte of %a", on.backend, wanted);
    }
}

TASK_TEST(samples_resolve_to_their_mean_in_each_format)
{
    for (uint32_t i = 0; i < 9; i++) {
        assert_resolves(task, _i, (xrast_color_format)(i % 3), 2U << i / 3);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_blend_state, 0, 2);
    tcase_add_test(tests, every_half_and_what_lies_between_rounds_as_stated);
    tcase_add_test(tests, the_srgb_tables_follow_the_curve_and_undo_each_other);
    add_backend_test(tests, samples_resolve_to_their_mean_in_each_format);
}
