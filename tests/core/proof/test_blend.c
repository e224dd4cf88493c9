/* Every blend state, against a model in whole numbers written from docs/arithmetic.md. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/lanes.h"
#include "support/random.h"
#include "support/thin.h"

const char suite_name[] = "every blend state";

enum { EQUATIONS = 11 * 11 * 5, SIDE = 16, PIXELS = SIDE * SIDE };

typedef uint8_t rgba[4];

/* Of colours in which `one` is the most. */
static double combined(xrast_blend_equation equation, const double *source, const double *stored, int channel,
                       double one)
{
    const double s = source[channel];
    const double d = stored[channel];
    const double saturated = channel == 3 ? one : fmin(source[3], one - stored[3]);
    const double factors[] = {
        0, one, d, s, one - d, source[3], one - s, stored[3], one - stored[3], saturated, one - source[3]};
    const double from_source = s * factors[equation.source] / one;
    const double from_stored = d * factors[equation.destination] / one;
    const double results[] = {from_source + from_stored, from_source - from_stored, from_stored - from_source,
                              fmin(s, d), fmax(s, d)};
    return fmin(fmax(results[equation.op], 0), one);
}

static double decoded(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static double encoded(double light)
{
    return light <= 0.0031308 ? light * 12.92 : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

/* Before the one rounding. A whole number over 255 is never within 1/510 of a tie. */
static double modelled(const xrast_blend_state *state, const rgba source, const rgba stored, int channel)
{
    if (!(state->write_mask & 1 << channel)) {
        return stored[channel];
    }
    const bool in_light = state->srgb && channel < 3;
    double s[4];
    double d[4];
    for (int i = 0; i < 4; i++) {
        s[i] = in_light ? source[i] / 255.0 : source[i];
        d[i] = !in_light ? stored[i]
               : i < 3   ? round(decoded(stored[i] / 255.0) * 65535) / 65535
                         : stored[i] / 255.0;
    }
    return in_light ? 255 * encoded(combined(state->color, s, d, channel, 1))
                    : combined(channel == 3 ? state->alpha : state->color, s, d, channel, 255);
}

static const char *equation_name(xr_task *task, xrast_blend_equation equation)
{
    return xr_format(task, "%s %s %s", xrast_blend_factor_name(equation.source),
                     xrast_blend_factor_name(equation.destination), xrast_blend_op_name(equation.op));
}

/* Only sRGB, whose curve is worked out in floats, can come near enough to a tie to go either way. */
static void assert_blends(const canvas *on, rgba *sources, rgba *stored)
{
    const xrast_blend_state *state = &on->draw.state.blend;
    xrast_target_write_color(on->target, stored[0]);
    draw_now(on);
    const uint8_t *results = xrast_target_color(on->target);
    for (int i = 0; i < 4 * PIXELS; i++) {
        const uint8_t *s = sources[i / 4];
        const uint8_t *d = stored[i / 4];
        const double exact = modelled(state, s, d, i % 4);
        expect(fabs(results[i] - exact) < 0.501,
               "%s: %s, %s, mask %u, sRGB %d: (%u, %u, %u, %u) on (%u, %u, %u, %u) gives %u in channel %d, "
               "not %.3f",
               on->backend, equation_name(on->task, state->color), equation_name(on->task, state->alpha),
               state->write_mask, state->srgb, s[0], s[1], s[2], s[3], d[0], d[1], d[2], d[3], results[i],
               i % 4, exact);
    }
}

static xrast_blend_equation equation_numbered(uint32_t number)
{
    return (xrast_blend_equation){(xrast_blend_factor)(number % 11), (xrast_blend_factor)(number / 11 % 11),
                                  (xrast_blend_op)(number / 121 % 5)};
}

static void roll_colors(dice *from, rgba colors[PIXELS])
{
    static const uint8_t edges[] = {0, 1, 127, 128, 254, 255};
    for (int i = 0; i < 4 * PIXELS; i++) {
        colors[i / 4][i % 4] = one_in(from, 3) ? ROLL_ITEM(from, edges) : (uint8_t)roll_bits(from);
    }
}

static void use_source_texture(canvas *on)
{
    use_hlsl(on, xr_format(on->task,
                           PLAIN_VERTEX "sampler2D sources;\n"
                                        "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                                        "    return tex2Dlod(sources, float4(p.xy / float2(%d, %d), 0, 0));\n"
                                        "}\n",
                           on->width, on->height));
}

/* Each equation serves colour and alpha together; then colour, while alpha goes through them in another
 * order; then with a mask; and last in sRGB. */
static xrast_blend_state state_numbered(uint32_t number)
{
    const uint32_t round = number / EQUATIONS;
    return (xrast_blend_state){.color = equation_numbered(number),
                               .alpha = equation_numbered(round % 2 ? number * 37 + 200 : number),
                               .write_mask = (uint8_t)(round == 2 ? number % 15 : XRAST_CHANNEL_ALL),
                               .srgb = round == 3};
}

TASK_TEST(every_pair_of_factors_with_every_equation)
{
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    use_source_texture(&on);
    for (uint32_t number = 0; number < 4 * EQUATIONS; number++) {
        if (!is_thinned_out(number)) {
            dice from = {number};
            rgba sources[PIXELS];
            rgba stored[PIXELS];
            roll_colors(&from, sources);
            roll_colors(&from, stored);
            set_texels(&on, "sources", XRAST_TEXEL_RGBA8, sources);
            on.draw.state.blend = state_numbered(number);
            assert_blends(&on, sources, stored);
        }
    }
}

/* A back end may convert such a colour once, and may skip the blend where alpha is 0 or 1. */
TASK_TEST(every_state_with_one_color_for_the_whole_draw)
{
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    for (uint32_t number = 0; number < 4 * EQUATIONS; number++) {
        if (!is_thinned_out(number)) {
            dice from = {number};
            rgba sources[PIXELS];
            rgba stored[PIXELS];
            roll_colors(&from, stored);
            for (int i = 0; i < PIXELS; i++) {
                memcpy(sources[i], stored[number % PIXELS], sizeof(rgba));
            }
            const uint8_t *bytes = sources[0];
            set_color(&on, bytes[0] / 255.0F, bytes[1] / 255.0F, bytes[2] / 255.0F, bytes[3] / 255.0F);
            on.draw.state.blend = state_numbered(number);
            assert_blends(&on, sources, stored);
        }
    }
}

/* A round has each source byte in a column and each stored byte in one of the colour channels of 86 rows.
 * Alpha differs from pixel to pixel, and rises by one each round. */
enum { ROWS = 86 };

static void blend_round(canvas *on, int round)
{
    rgba *sources = XR_NEW_ARRAY(on->task, rgba, 256 * ROWS);
    rgba *stored = XR_NEW_ARRAY(on->task, rgba, 256 * ROWS);
    for (int i = 0; i < 256 * ROWS; i++) {
        const int x = i % 256;
        const int y = i / 256;
        memcpy(sources[i], (rgba){(uint8_t)x, (uint8_t)x, (uint8_t)x, (uint8_t)(x + y + round)},
               sizeof(rgba));
        memcpy(stored[i], (rgba){(uint8_t)y, (uint8_t)(y + ROWS), (uint8_t)(y + 2 * ROWS), (uint8_t)x},
               sizeof(rgba));
    }
    set_texels(on, "sources", XRAST_TEXEL_RGBA8, sources);
    xrast_target_write_color(on->target, stored[0]);
    draw_now(on);
    const uint8_t *results = xrast_target_color(on->target);
    for (int i = 0; i < 4 * 256 * ROWS; i++) {
        const int source = sources[i / 4][i % 4];
        const int alpha = sources[i / 4][3];
        const int old = stored[i / 4][i % 4];
        const int error = 255 * results[i] - (255 * old + alpha * (source - old));
        expect(error >= -127 && error <= 127, "%s: %d with alpha %d on %d gives %u", on->backend, source,
               alpha, old, results[i]);
    }
}

TASK_TEST(every_source_destination_and_alpha)
{
    canvas on = canvas_create(task, _i, 256, ROWS);
    use_source_texture(&on);
    on.draw.state.blend.color = on.draw.state.blend.alpha =
        (xrast_blend_equation){XRAST_FACTOR_SRC_ALPHA, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA, XRAST_BLEND_ADD};
    for (int round = 0; round < 256; round++) {
        if (!is_thinned_out((uint32_t)round)) {
            xr_task scratch = xr_task_scratch(task);
            on.task = &scratch;
            blend_round(&on, round);
            xr_arena_destroy(scratch.arena);
        }
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, every_pair_of_factors_with_every_equation);
    add_backend_test(tests, every_state_with_one_color_for_the_whole_draw);
    add_backend_test(tests, every_source_destination_and_alpha);
}
