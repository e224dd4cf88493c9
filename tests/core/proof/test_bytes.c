/* Every boundary of the conversions from floats to colour bytes, and those of depth steps. */
#include <math.h>

#include "core/simd/scalar.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "floats to bytes";

/* Each 4096th and the floats on either side of it, then edge_bits; zeros fill the rest. */
enum { WIDTH = 128, HEIGHT = 97, COUNT = WIDTH * HEIGHT, BOUNDARY_COUNT = 3 * 4097 };

static const float *boundaries(xr_task *task)
{
    float *values = XR_NEW_ARRAY(task, float, COUNT + 3);
    for (int i = 0; i <= 4096; i++) {
        values[3 * i + 1] = (float)i / 4096;
        values[3 * i] = nextafterf(values[3 * i + 1], -1);
        values[3 * i + 2] = nextafterf(values[3 * i + 1], 2);
    }
    for (int i = 0; i < EDGE_COUNT; i++) {
        values[BOUNDARY_COUNT + i] = xr_float_of(edge_bits[i]);
    }
    return values;
}

/* The nearest 255th to the value cut to twelve bits; a tie goes down. */
static int byte_of(float value)
{
    return !(value > 0) ? 0 : value >= 1 ? 255 : (int)ceil(floor(value * 4096.0) / 4096 * 255 - 0.5);
}

static void assert_converted(const canvas *on, const float *values)
{
    const uint8_t *bytes = xrast_target_color(on->target);
    for (int i = 0; i < 4 * COUNT; i++) {
        const float value = values[i / 4 + i % 4];
        expect(bytes[i] == byte_of(value), "%s: %a gives %u in channel %d, not %d", on->backend, value,
               bytes[i], i % 4, byte_of(value));
    }
}

static xrast_rect pixel_numbered(int32_t number)
{
    return (xrast_rect){number % WIDTH, number / WIDTH, 1, 1};
}

START_TEST(the_model_has_the_measured_values)
{
    ck_assert_int_eq(byte_of(0.5F), 127);
    ck_assert_int_eq(byte_of(0.25F), 64);
    ck_assert_int_eq(byte_of(0.75F), 191);
    for (int byte = 0; byte < 256; byte++) {
        ck_assert_int_eq(byte_of((float)byte / 255), byte);
    }
}
END_TEST

/* On black, each of these blends leaves the source as it is. */
TASK_TEST(a_shader_output_at_every_boundary)
{
    static const xrast_blend_equation equations[] = {
        {XRAST_FACTOR_ONE, XRAST_FACTOR_ZERO, XRAST_BLEND_ADD},
        {XRAST_FACTOR_ONE, XRAST_FACTOR_ONE, XRAST_BLEND_ADD},
        {XRAST_FACTOR_ONE, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA, XRAST_BLEND_ADD},
        {XRAST_FACTOR_ONE_MINUS_DST_COLOR, XRAST_FACTOR_SRC_COLOR, XRAST_BLEND_SUB},
        {XRAST_FACTOR_ZERO, XRAST_FACTOR_ZERO, XRAST_BLEND_MAX},
    };
    static const char *const names[] = {"r", "g", "b", "a"};
    const float *values = boundaries(task);
    canvas on = canvas_create(task, _i, WIDTH, HEIGHT);
    xr_builder *builder = rig_fragment_builder(task);
    xr_value color[4];
    for (int i = 0; i < 4; i++) {
        color[i] = lane_operand(builder, names[i]);
    }
    xr_output(builder, XR_OUTPUT_COLOR, color, 4);
    use_bindings(&on, rig_bindings(task, xr_builder_finish(builder)));
    for (int i = 0; i < 4; i++) {
        set_operands(&on, names[i], values + i);
    }
    for (size_t i = 0; i < XR_COUNT(equations); i++) {
        on.draw.state.blend.color = on.draw.state.blend.alpha = equations[i];
        clear_now(&on);
        draw_now(&on);
        assert_converted(&on, values);
    }
}

TASK_TEST(a_uniform_color_at_every_boundary)
{
    const float *values = boundaries(task);
    canvas on = canvas_create(task, _i, WIDTH, HEIGHT);
    for (int32_t i = 0; i < COUNT; i++) {
        set_numbers(&on, "color", values + i, 4);
        on.draw.viewport = pixel_numbered(i);
        queue_draw(&on);
    }
    finish(&on);
    assert_converted(&on, values);
}

TASK_TEST(a_clear_at_every_boundary)
{
    const float *values = boundaries(task);
    const canvas on = canvas_create(task, _i, WIDTH, HEIGHT);
    xrast_clear_desc clear = xrast_clear_desc_default();
    for (int32_t i = 0; i < COUNT; i++) {
        memcpy(clear.color, values + i, sizeof clear.color);
        clear.area = pixel_numbered(i);
        queue_clear(&on, &clear);
    }
    finish(&on);
    assert_converted(&on, values);
}

/* The product is rounded to a float, and that to a whole number. */
TASK_TEST(a_shader_depth_becomes_the_nearest_step)
{
    const float *values = boundaries(task);
    canvas on = canvas_create(task, _i, WIDTH, HEIGHT);
    xr_builder *builder = rig_fragment_builder(task);
    xr_output(builder, XR_OUTPUT_DEPTH, &(xr_value){lane_operand(builder, "depths")}, 1);
    use_bindings(&on, rig_bindings(task, xr_builder_finish(builder)));
    set_operands(&on, "depths", values);
    draw_now(&on);
    for (int32_t i = 0; i < COUNT; i++) {
        const double z = values[i];
        const double steps = !(z > 0) ? 0
                             : z >= 1 ? XRAST_DEPTH_MAX
                                      : nearbyintf((float)(z * XRAST_DEPTH_MAX));
        const uint32_t depth = xrast_target_pixel(on.target, i % WIDTH, i / WIDTH).depth;
        expect(depth == steps, "%s: %a gives depth %u, not %.0f", on.backend, z, depth, steps);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_model_has_the_measured_values);
    add_backend_test(tests, a_shader_output_at_every_boundary);
    add_backend_test(tests, a_uniform_color_at_every_boundary);
    add_backend_test(tests, a_clear_at_every_boundary);
    add_backend_test(tests, a_shader_depth_becomes_the_nearest_step);
}
