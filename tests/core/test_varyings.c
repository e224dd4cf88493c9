/* What a fragment shader is given: varyings, its position, and derivatives. */
#include <math.h>

#include "base/text.h"
#include "core/simd/scalar.h"
#include "support/lanes.h"

const char suite_name[] = "varyings";

/* The varying v is the position's w, unless the mesh has texture coordinates, whose u it then adds. */
static void show(canvas *on, const char *modifier, const char *expression)
{
    use_hlsl(
        on,
        xr_format(on->task,
                  "struct v2f { float4 p : SV_Position; %s float v : V; };\n"
                  "v2f vert(float4 p : POSITION, float u : TEXCOORD0) { v2f o = {p, p.w + u}; return o; }\n"
                  "float4 frag(v2f i) : SV_Target {\n"
                  "    return (asuint(%s) >> uint4(0, 8, 16, 24) & 255) / 255.0;\n"
                  "}\n",
                  modifier, expression));
    on->draw.state.cull = XRAST_CULL_OFF;
    draw_now(on);
}

static float shown(const canvas *on, int32_t x, int32_t y)
{
    return xr_float_of(pixel_word(on->target, x, y));
}

/* Covers the viewport, with w = 1 at its top left, 4 two widths to the right and 2 two heights below. */
static canvas receding(xr_task *task, int backend)
{
    canvas on = canvas_create(task, backend, 100, 70);
    on.draw.mesh = rig_triangles(task, (const float[]){-1, 1, 0, 1, 12, 4, 0, 4, -2, -6, 0, 2}, 1);
    return on;
}

static void assert_linear(const canvas *on, bool of_reciprocal, double first, double right, double below)
{
    for (int32_t y = 0; y < on->height; y++) {
        for (int32_t x = 0; x < on->width; x++) {
            const double linear = first + (right - first) * (x + 0.5) / (2 * on->width) +
                                  (below - first) * (y + 0.5) / (2 * on->height);
            const double exact = of_reciprocal ? 1 / linear : linear;
            expect(fabs(shown(on, x, y) / exact - 1) < 1e-6, "%s: pixel (%d, %d) has %.8f, not %.8f",
                   on->backend, x, y, shown(on, x, y), exact);
        }
    }
}

TASK_TEST(varyings_and_w_are_correct_in_perspective)
{
    canvas on = receding(task, _i);
    show(&on, "", "i.v");
    assert_linear(&on, true, 1, 0.25, 0.5);
    show(&on, "", "i.p.w");
    assert_linear(&on, true, 1, 0.25, 0.5);
}

TASK_TEST(noperspective_is_linear_on_the_screen)
{
    canvas on = receding(task, _i);
    show(&on, "noperspective", "i.v");
    assert_linear(&on, false, 1, 4, 2);
}

TASK_TEST(nointerpolation_takes_the_first_corner_even_if_it_is_cut_off)
{
    canvas on = canvas_create(task, _i, 4, 4);
    on.draw.mesh = rig_triangles(task, (const float[]){-3, 3, -4, 3, 12, 4, 4, 4, -2, -6, 2, 2}, 1);
    show(&on, "nointerpolation", "i.v");
    ck_assert_float_eq(shown(&on, 0, 0), 0);
    ck_assert_float_eq(shown(&on, 3, 3), 3);
}

/* A floor one unit below the eye that passes behind it: at a height of -h in clip space, w is 1 / h. */
TASK_TEST(clipping_keeps_varyings_in_place)
{
    canvas on = canvas_create(task, _i, 16, 64);
    on.draw.mesh = rig_triangles(task, (const float[]){-400, -1, 3, 4, 400, -1, 3, 4, 0, -1, -5, -4}, 1);
    show(&on, "", "i.v");
    for (int32_t y = 40; y < 64; y++) {
        ck_assert_double_eq_tol(shown(&on, y % 16, y), 32 / (y + 0.5 - 32), 1e-4);
    }
}

TASK_TEST(a_varying_that_is_the_same_at_each_corner_is_exact)
{
    const float positions[] = {-1.1F, 1.3F, 0, 1, 12, 4, 0, 3.3F, -2, -6, 0, 1.7F};
    const xrast_mesh_desc desc = {
        .vertex_count = 3,
        .attributes = {{positions, 4}, [XRAST_ATTRIBUTE_TEXCOORD0] = {(float[]){1e9F, 1e9F, 1e9F}, 1}},
        .triangle_count = 1};
    canvas on = canvas_create(task, _i, 9, 9);
    on.draw.mesh = rig_mesh(task, &desc);
    show(&on, "", "i.v");
    for (int32_t i = 0; i < 81; i++) {
        ck_assert_float_eq(shown(&on, i % 9, i / 9), 1e9F);
    }
}

TASK_TEST(the_position_is_the_pixel_centre_from_the_bottom_left_of_the_target)
{
    canvas on = canvas_create(task, _i, 70, 67);
    on.draw.viewport = (xrast_rect){3, 1, 67, 65};
    on.draw.mesh = rig_cover(task, -0.5F);
    show(&on, "", "i.p.x + 100 * i.p.y + i.p.z");
    ck_assert_float_eq(shown(&on, 3, 1), 3.5F + 6550 + 0.25F);
    ck_assert_float_eq(shown(&on, 69, 65), 69.5F + 150 + 0.25F);
}

/* Quads start at even columns and rows from the top, wherever the viewport is. Here rows are at y = 4.5, 3.5
 * and so on, and the viewport has only one pixel of each of four quads. */
TASK_TEST(derivatives_are_differences_within_the_quad)
{
    canvas on = canvas_create(task, _i, 4, 5);
    on.draw.viewport = (xrast_rect){1, 1, 2, 2};
    show(&on, "", "ddx(i.p.x * i.p.x * i.p.y)");
    ck_assert_float_eq(shown(&on, 1, 1), (2.25F - 0.25F) * 3.5F);
    ck_assert_float_eq(shown(&on, 2, 2), (12.25F - 6.25F) * 2.5F);
    show(&on, "", "ddy(i.p.y * i.p.y * i.p.x)");
    ck_assert_float_eq(shown(&on, 1, 1), (20.25F - 12.25F) * 1.5F);
    ck_assert_float_eq(shown(&on, 2, 2), (6.25F - 2.25F) * 2.5F);
}

TASK_TEST(derivatives_see_pixels_that_are_discarded_or_take_another_branch)
{
    canvas on = canvas_create(task, _i, 2, 2);
    use_hlsl(&on, PLAIN_VERTEX "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                               "    clip(p.y - 1);\n"
                               "    if (p.x > 1) return 1;\n"
                               "    return float4(ddx(p.x * 0.2), ddy(p.y * 0.4), 0, 0);\n"
                               "}\n");
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 102, 0, 0);
}

TASK_TEST(varyings_go_on_beyond_the_edge_for_derivatives)
{
    const float positions[] = {-1, 1, 0, 1, 0.25F, 1, 0, 1, -1, -0.25F, 0, 1};
    const xrast_mesh_desc desc = {
        .vertex_count = 3,
        .attributes = {{positions, 4}, [XRAST_ATTRIBUTE_TEXCOORD0] = {(float[]){0, 5, 10}, 1}},
        .triangle_count = 1};
    canvas on = canvas_create(task, _i, 2, 2);
    on.draw.mesh = rig_mesh(task, &desc);
    show(&on, "", "ddx(i.v) + 10 * ddy(i.v)");
    ck_assert_float_eq_tol(shown(&on, 0, 0), 4 - 80, 1e-4F);
    ck_assert_float_eq(shown(&on, 1, 0), 0);
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, varyings_and_w_are_correct_in_perspective);
    add_backend_test(tests, noperspective_is_linear_on_the_screen);
    add_backend_test(tests, nointerpolation_takes_the_first_corner_even_if_it_is_cut_off);
    add_backend_test(tests, clipping_keeps_varyings_in_place);
    add_backend_test(tests, a_varying_that_is_the_same_at_each_corner_is_exact);
    add_backend_test(tests, the_position_is_the_pixel_centre_from_the_bottom_left_of_the_target);
    add_backend_test(tests, derivatives_are_differences_within_the_quad);
    add_backend_test(tests, derivatives_see_pixels_that_are_discarded_or_take_another_branch);
    add_backend_test(tests, varyings_go_on_beyond_the_edge_for_derivatives);
}
