/* The depth that a fragment has, and what is done with it. */
#include <math.h>

#include "support/canvas.h"
#include "support/random.h"

const char suite_name[] = "depth";

static uint32_t depth_at(const canvas *on, int32_t x, int32_t y)
{
    return xrast_target_pixel(on->target, x, y).depth;
}

static canvas writer(xr_task *task, int backend, int32_t width, int32_t height)
{
    canvas on = canvas_create(task, backend, width, height);
    count_in_stencil(&on);
    return on;
}

TASK_TEST(a_flat_triangle_has_exactly_its_depth)
{
    static const struct {
        float z;
        uint32_t steps;
    } cases[] = {{-1, 0},          {-1 + 0x1p-23F, 1},       {-0.5F, 0x400000},   {0, 0x800000},
                 {0.5F, 0xBFFFFF}, {1 - 0x1p-23F, 0xFFFFFE}, {1, XRAST_DEPTH_MAX}};
    canvas on = writer(task, _i, 70, 5);
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        const float z = cases[i].z;
        on.draw.mesh =
            rig_triangles(task, (const float[]){-1.3F, -1, z, 1, -2, 9, 2 * z, 2, 15, -5, 4 * z, 4}, 1);
        draw_now(&on);
        for (int32_t k = 0; k < 70 * 5; k++) {
            expect(depth_at(&on, k % 70, k / 70) == cases[i].steps, "%s: z = %a gives %u", on.backend, z,
                   depth_at(&on, k % 70, k / 70));
        }
    }
}

/* The corners are on the subpixel grid and w is a power of two, so that the plane is known exactly. Returns
 * the largest error, in steps. */
static double error_over_triangle(canvas *on, dice *from, int32_t thickness)
{
    double at[3][3];
    float positions[3][4];
    for (int k = 0; k < 3; k++) {
        const double w = ldexp(1, roll_int(from, -3, 3));
        at[k][0] = roll_int(from, 0, 256 * 256) / 256.0;
        at[k][1] = roll_int(from, 0, 256 * 128) / 256.0;
        for (int axis = 0; axis < 2 && k == 2 && thickness; axis++) {
            at[2][axis] = at[1][axis] + roll_int(from, -thickness, thickness) / 256.0;
        }
        at[k][2] = roll_int(from, 0, 1 << 23) * 0x1p-23;
        const double clip[] = {at[k][0] / 128 - 1, 1 - at[k][1] / 64, 2 * at[k][2] - 1, 1};
        for (int i = 0; i < 4; i++) {
            positions[k][i] = (float)(clip[i] * w);
        }
    }
    on->draw.mesh = rig_triangles(on->task, positions[0], 1);
    clear_now(on);
    draw_now(on);
    double normal[3];
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        normal[i] =
            (at[1][j] - at[0][j]) * (at[2][k] - at[0][k]) - (at[1][k] - at[0][k]) * (at[2][j] - at[0][j]);
    }
    const double slope = fmax(fabs(normal[0]), fabs(normal[1])) / fabs(normal[2]);
    double worst = 0;
    for (int32_t y = 0; y < on->height; y++) {
        for (int32_t x = 0; x < on->width; x++) {
            const double z =
                at[0][2] - (normal[0] * (x + 0.5 - at[0][0]) + normal[1] * (y + 0.5 - at[0][1])) / normal[2];
            if (xrast_target_pixel(on->target, x, y).stencil) {
                worst = fmax(worst, fabs(depth_at(on, x, y) - z * XRAST_DEPTH_MAX) / (1 + 8 * slope));
            }
        }
    }
    return worst;
}

/* The limit is 2 steps, and 16 more for each whole depth range that the plane crosses in a pixel. */
TASK_TEST(depth_is_linear_on_the_screen_even_on_slivers)
{
    canvas on = writer(task, _i, 256, 128);
    dice from = {1};
    for (int i = 0; i < 24; i++) {
        ck_assert_double_le(error_over_triangle(&on, &from, i % 3 * i * 16), 2);
    }
}

TASK_TEST(a_unit_of_offset_is_two_steps)
{
    canvas on = writer(task, _i, 1, 1);
    on.draw.mesh = rig_cover(task, -0.5F);
    on.draw.state.depth.offset_factor = 100;
    for (int units = -3; units <= 3; units++) {
        on.draw.state.depth.offset_units = (float)units;
        draw_now(&on);
        ck_assert_int_eq(depth_at(&on, 0, 0), 0x400000 + 2 * units);
    }
}

/* Depth is 1/8 at the top left corner, and changes by 1/64 for a pixel one way and 1/256 the other. */
TASK_TEST(the_offset_factor_scales_the_steeper_slope)
{
    canvas on = writer(task, _i, 4, 4);
    on.draw.state.depth.offset_factor = -3;
    for (int i = 0; i < 4; i++) {
        const float slopes[] = {(i < 2 ? 1.0F : -1.0F) / 64, 1.0F / 256};
        const float right = -0.75F + 16 * slopes[i % 2];
        const float below = -0.75F + 16 * slopes[1 - i % 2];
        on.draw.mesh =
            rig_triangles(task, (const float[]){-1, 1, -0.75F, 1, 3, 1, right, 1, -1, -3, below, 1}, 1);
        draw_now(&on);
        const double z = 0.125 + 1.5 * (slopes[0] + slopes[1]) - 3.0 / 64;
        ck_assert_uint_eq(depth_at(&on, 1, 1), (uint32_t)(z * 0x1p24));
    }
}

TASK_TEST(an_offset_cannot_leave_the_range)
{
    canvas on = writer(task, _i, 1, 1);
    on.draw.state.depth.offset_units = 1e30F;
    draw_now(&on);
    ck_assert_uint_eq(depth_at(&on, 0, 0), XRAST_DEPTH_MAX);
    on.draw.state.depth.offset_units = -1e30F;
    draw_now(&on);
    ck_assert_uint_eq(depth_at(&on, 0, 0), 0);
    clear_now(&on);
    on.draw.state.depth.offset_units = NAN;
    draw_now(&on);
    ck_assert_uint_eq(depth_at(&on, 0, 0), 0);
}

TASK_TEST(a_second_pass_with_another_shader_has_equal_depth)
{
    canvas on = canvas_create(task, _i, 150, 90);
    xrast_draw_stats first = {0};
    xrast_draw_stats second = {0};
    on.draw.mesh = rig_triangles(task, (const float[]){-2, -1, -3, 0.7F, 0.3F, 3, 2, 3.1F, 90, -2, 7, 5}, 1);
    on.draw.stats = &first;
    draw_now(&on);
    use_hlsl(&on, "float4 vert(float4 p : POSITION, out float v : V) : SV_Position { v = p.x; return p; }\n"
                  "float4 frag(float v : V) : SV_Target { clip(v + 99); return v; }\n");
    on.draw.state.depth.compare = XRAST_COMPARE_EQUAL;
    on.draw.stats = &second;
    draw_now(&on);
    ck_assert_uint_gt(first.fragments_written, 1000);
    ck_assert_uint_eq(second.fragments_written, first.fragments_written);
}

TASK_TEST(a_shader_depth_is_what_is_tested_and_takes_no_offset)
{
    canvas on = canvas_create(task, _i, 2, 1);
    draw_now(&on);
    use_hlsl(&on, PLAIN_VERTEX "float4 frag(float4 p : SV_Position, out float z : SV_Depth) : SV_Target {\n"
                               "    z = p.x / 2;\n"
                               "    return 0.2;\n"
                               "}\n");
    on.draw.mesh = rig_cover(task, 0.9F);
    on.draw.state.depth.offset_units = 50;
    on.draw.state.stencil.front.depth_fail = XRAST_STENCIL_INCR_SAT;
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 51, 51, 51);
    assert_color(&on, 1, 0, 255, 255, 255, 255);
    ck_assert_uint_eq(depth_at(&on, 0, 0), 0x400000);
    ck_assert_uint_eq(depth_at(&on, 1, 0), 0x800000);
    assert_stencil_picture(&on, ".1");
}

TASK_TEST(a_discarded_fragment_changes_no_buffer)
{
    canvas on = canvas_create(task, _i, 4, 1);
    use_hlsl(&on, PLAIN_VERTEX "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                               "    clip(p.x - 1.5);\n"
                               "    if (p.x > 3) discard;\n"
                               "    return 1;\n"
                               "}\n");
    const xrast_stencil_op count = XRAST_STENCIL_INCR_SAT;
    on.draw.state.stencil.front = (xrast_stencil_face){XRAST_COMPARE_ALWAYS, count, count, count};
    draw_now(&on);
    on.draw.state.depth.compare = XRAST_COMPARE_NEVER;
    draw_now(&on);
    on.draw.state.stencil.front.compare = XRAST_COMPARE_NEVER;
    on.draw.state.blend.write_mask = 0;
    draw_now(&on);
    assert_stencil_picture(&on, ".33.");
    for (int32_t x = 0; x < 4; x++) {
        const int kept = x == 1 || x == 2 ? 255 : 0;
        assert_color(&on, x, 0, kept, kept, kept, kept);
        ck_assert_uint_eq(depth_at(&on, x, 0), kept ? 0x800000 : XRAST_DEPTH_MAX);
    }
}

TASK_TEST(an_x_ray_shows_only_where_a_wall_hides_the_figure)
{
    canvas on = canvas_create(task, _i, 4, 1);
    on.draw.viewport = (xrast_rect){0, 0, 2, 1};
    set_color(&on, 0.4F, 0, 0, 1);
    queue_draw(&on);

    on.draw.viewport = (xrast_rect){1, 0, 2, 1};
    on.draw.mesh = rig_cover(task, 0.5F);
    on.draw.state.depth = (xrast_depth_state){XRAST_COMPARE_GREATER, false, true, 0, 0};
    on.draw.state.blend.color.destination = XRAST_FACTOR_ONE;
    set_color(&on, 0, 0, 1, 1);
    queue_draw(&on);

    on.draw.state = xrast_state_default();
    set_color(&on, 0, 1, 0, 1);
    draw_now(&on);
    assert_color(&on, 0, 0, 102, 0, 0, 255);
    assert_color(&on, 1, 0, 102, 0, 255, 255);
    assert_color(&on, 2, 0, 0, 255, 0, 255);
    assert_color(&on, 3, 0, 0, 0, 0, 0);
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, a_flat_triangle_has_exactly_its_depth);
    add_backend_test(tests, depth_is_linear_on_the_screen_even_on_slivers);
    add_backend_test(tests, a_unit_of_offset_is_two_steps);
    add_backend_test(tests, the_offset_factor_scales_the_steeper_slope);
    add_backend_test(tests, an_offset_cannot_leave_the_range);
    add_backend_test(tests, a_second_pass_with_another_shader_has_equal_depth);
    add_backend_test(tests, a_shader_depth_is_what_is_tested_and_takes_no_offset);
    add_backend_test(tests, a_discarded_fragment_changes_no_buffer);
    add_backend_test(tests, an_x_ray_shows_only_where_a_wall_hides_the_figure);
}
