/* Every blend state on bytes, against a model in whole numbers written from docs/arithmetic.md. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/lanes.h"
#include "support/random.h"
#include "support/thin.h"

const char suite_name[] = "every blend state";

enum { FACTORS = 15, EQUATIONS = FACTORS * FACTORS * 5, ROUNDS = 2, SIDE = 16, PIXELS = SIDE * SIDE };

typedef uint8_t rgba[4];

/* Before the one rounding. A whole number over 255 is never within 1/510 of a tie. */
static double modelled(const xrast_blend_state *state, const rgba source, const rgba stored, int channel)
{
    const xrast_blend_equation equation = channel == 3 ? state->alpha : state->color;
    const double s = source[channel], d = stored[channel];
    const double c = roundf(state->constant[channel] * 255),
                 constant_alpha = roundf(state->constant[3] * 255);
    const double saturated = channel == 3 ? 255 : fmin(source[3], 255 - stored[3]);
    const double factors[] = {0,
                              255,
                              d,
                              s,
                              255 - d,
                              source[3],
                              255 - s,
                              stored[3],
                              255 - stored[3],
                              saturated,
                              255 - source[3],
                              c,
                              255 - c,
                              constant_alpha,
                              255 - constant_alpha};
    const double from_source = s * factors[equation.source] / 255;
    const double from_stored = d * factors[equation.destination] / 255;
    const double results[] = {from_source + from_stored, from_source - from_stored, from_stored - from_source,
                              fmin(s, d), fmax(s, d)};
    return state->write_mask & 1 << channel ? fmin(fmax(results[equation.op], 0), 255) : d;
}

static const char *equation_name(xr_task *task, xrast_blend_equation equation)
{
    return xr_format(task, "%s %s %s", xrast_blend_factor_name(equation.source),
                     xrast_blend_factor_name(equation.destination), xrast_blend_op_name(equation.op));
}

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
        expect(fabs(results[i] - exact) < 0.5,
               "%s: %s, %s, mask %u: (%u, %u, %u, %u) on (%u, %u, %u, %u) gives %u in channel %d, "
               "not %.3f",
               on->backend, equation_name(on->task, state->color), equation_name(on->task, state->alpha),
               state->write_mask, s[0], s[1], s[2], s[3], d[0], d[1], d[2], d[3], results[i], i % 4, exact);
    }
}

static xrast_blend_equation equation_numbered(uint32_t number)
{
    return (xrast_blend_equation){(xrast_blend_factor)(number % FACTORS),
                                  (xrast_blend_factor)(number / FACTORS % FACTORS),
                                  (xrast_blend_op)(number / FACTORS / FACTORS % 5)};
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

/* Each equation serves colour and alpha together; and then colour, while alpha goes through them in another
 * order, with a mask half the time. */
static xrast_blend_state state_numbered(uint32_t number)
{
    const bool apart = number >= EQUATIONS;
    return (xrast_blend_state){
        .color = equation_numbered(number),
        .alpha = equation_numbered(apart ? number * 37 + 200 : number),
        .write_mask = (uint8_t)(apart && number % 2 ? number / 2 % 16 : XRAST_CHANNEL_ALL),
        .constant = {(float)(number % 256) / 255, 0.2F, 1, (float)(number / 5 % 256) / 255}};
}

TASK_TEST(every_pair_of_factors_with_every_equation)
{
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    use_source_texture(&on);
    for (uint32_t number = 0; number < ROUNDS * EQUATIONS; number++) {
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
    for (uint32_t number = 0; number < ROUNDS * EQUATIONS; number++) {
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
