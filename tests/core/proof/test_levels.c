/* The wide path's short cuts to a mip level give the reference's level. */
#include <math.h>

#include "core/simd/scalar.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "short cuts to a mip level";

enum { SIDE = 64, PIXELS = SIDE * SIDE };

/* Random texels, so that a wrong level shows. */
static xrast_texture *roll_texture(xr_task *task, dice *from)
{
    uint32_t *texels = XR_NEW_ARRAY(task, uint32_t, PIXELS);
    for (size_t i = 0; i < PIXELS; i++) {
        texels[i] = roll_bits(from);
    }
    return rig_texture(task, &(xrast_texture_desc){SIDE, SIDE / 2, 1, XRAST_TEXEL_RGBA8, true, texels});
}

typedef struct trial {
    const char *expression;
    const xrast_texture *texture;
    xrast_filter filter;
    float xs[PIXELS], ys[PIXELS];
} trial;

static void assert_backends_give_the_same(xr_task *task, const trial *of)
{
    const xrast_target *expected = NULL;
    for (int backend = 0; backend < backend_count(); backend++) {
        canvas on = canvas_create(task, backend, SIDE, SIDE);
        use_expression(&on, of->expression);
        set_operands(&on, "xs", of->xs);
        set_operands(&on, "ys", of->ys);
        set_texture(&on, "picture", of->texture, (xrast_sampler){of->filter, XRAST_WRAP_REPEAT});
        draw_now(&on);
        expected = expected ? expected : on.target;
        const char *difference = first_difference(task, on.target, expected);
        ck_assert_msg(!difference, "%s: %s", on.backend, difference);
    }
}

/* Four rows are one batch. Its span starts near where the level changes and drifts a little, in any
 * direction, so that some batches lie just within a level and others just cross. A few have one stray pixel.
 */
static void roll_band(dice *from, trial *to, size_t top)
{
    const float boundary = to->filter == XRAST_FILTER_TRILINEAR ? 1 : ldexpf(sqrtf(2), roll_int(from, -1, 6));
    const float span = boundary * roll_float(from, 0.8F, 1.1F),
                drift = ldexpf(roll_float(from, -1, 1), -roll_int(from, 7, 12));
    const float angles[] = {one_in(from, 2) ? 0 : roll_float(from, 0, 7),
                            one_in(from, 2) ? 1.5708F : roll_float(from, 0, 7)};
    for (size_t i = 0; i < 4 * SIDE; i++) {
        const size_t column = i % SIDE, row = i / SIDE;
        const float across = span * (float)column * (1 + drift * (float)column), down = span * (float)row;
        to->xs[top * SIDE + i] = (across * cosf(angles[0]) + down * cosf(angles[1])) / SIDE;
        to->ys[top * SIDE + i] = (across * sinf(angles[0]) + down * sinf(angles[1])) / (SIDE / 2.0F);
    }
    if (one_in(from, 3)) {
        float *stray = (one_in(from, 2) ? to->xs : to->ys) + top * SIDE;
        const uint32_t pixel = one_in(from, 2) ? 4 * SIDE - 2 : roll_below(from, 4 * SIDE);
        stray[pixel] = roll_any_float(from);
    }
}

TASK_TEST(batches_near_the_end_of_a_level)
{
    dice from = {(uint64_t)_i};
    trial *made = XR_NEW(task, trial);
    made->expression = "dot(tex2D(picture, float2(x, y)), float4(1, 2, 3, 4))";
    made->texture = roll_texture(task, &from);
    made->filter = _i % 4 ? XRAST_FILTER_BILINEAR : XRAST_FILTER_TRILINEAR;
    for (size_t top = 0; top < SIDE; top += 4) {
        roll_band(&from, made, top);
    }
    assert_backends_give_the_same(task, made);
}

/* Each of the 512 significands that count is the minor step in turn, and some steps are not everyday numbers.
 */
TASK_TEST(every_rounding_of_a_step)
{
    dice from = {(uint64_t)_i};
    trial *made = XR_NEW(task, trial);
    made->expression =
        _i % 2 ? "dot(tex2Dgrad(picture, 0.3, float2(x, y), 0), float4(1, 2, 3, 4))"
               : "dot(tex2Dgrad(picture, 0.3, float2(x, y), float2(-y / 2, x * 1.7)), float4(1, 2, 3, 4))";
    made->texture = roll_texture(task, &from);
    made->filter = XRAST_FILTER_TRILINEAR;
    for (uint32_t i = 0; i < PIXELS; i++) {
        made->xs[i] = xr_float_of(xr_bits_of(0x1p-5F) + (i << 14 & 0x7FFFFF) + roll_below(&from, 1 << 14));
        made->ys[i] = one_in(&from, 64) ? roll_any_float(&from) : roll_float(&from, -0.25F, 0.25F);
    }
    assert_backends_give_the_same(task, made);
}

void add_tests(TCase *tests)
{
    add_seeded_test(tests, batches_near_the_end_of_a_level, 32);
    add_seeded_test(tests, every_rounding_of_a_step, 4);
}
