/* Which pixels a triangle covers: the fill rule, snapping, culling, viewports and clipping. */
#include <math.h>

#include "support/canvas.h"

const char suite_name[] = "coverage";

static canvas counter(xr_task *task, int backend, int32_t width, int32_t height)
{
    canvas on = canvas_create(task, backend, width, height);
    count_in_stencil(&on);
    return on;
}

static void assert_draws(const canvas *on, const char *picture)
{
    clear_now(on);
    draw_now(on);
    assert_stencil_picture(on, picture);
}

/* Every edge runs through pixel centres. Each triangle is tried from each corner, both ways round. */
TASK_TEST(a_centre_on_an_edge_belongs_to_a_top_or_left_edge)
{
    static const struct {
        float corners[3][2];
        const char *picture;
    } cases[] = {
        {{{0.5F, 0.5F}, {3.5F, 0.5F}, {0.5F, 3.5F}}, "111.11..1......."},
        {{{3.5F, 0.5F}, {3.5F, 3.5F}, {0.5F, 3.5F}}, "......1..11....."},
        {{{0.5F, 0.5F}, {3.5F, 0.5F}, {3.5F, 3.5F}}, "111..11...1....."},
        {{{0.5F, 0.5F}, {3.5F, 3.5F}, {0.5F, 3.5F}}, "....1...11......"},
    };
    canvas on = counter(task, _i, 4, 4);
    for (size_t i = 0; i < 6 * XR_COUNT(cases); i++) {
        float corners[6];
        for (size_t k = 0; k < 6; k++) {
            corners[k] = cases[i / 6].corners[(i + k / 2 * (1 + i / 3 % 2)) % 3][k % 2];
        }
        use_pixel_triangles(&on, corners, 1);
        assert_draws(&on, cases[i / 6].picture);
    }
}

/* The centre of the pixel is at 128/256, and a left or top edge there covers it. */
TASK_TEST(corners_snap_to_256ths_with_ties_to_even)
{
    static const struct {
        float in_256ths;
        const char *picture;
    } cases[] = {{128.25F, "1"}, {128.5F, "1"}, {128.75F, "."}, {129, "."}};
    canvas on = counter(task, _i, 1, 1);
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        const float at = cases[i].in_256ths / 256;
        use_pixel_triangles(&on, (const float[]){at, -2, 4, 0, at, 2}, 1);
        assert_draws(&on, cases[i].picture);
        use_pixel_triangles(&on, (const float[]){-2, at, 2, at, 0, 4}, 1);
        assert_draws(&on, cases[i].picture);
    }
    /* A slanted edge, which passes through the centre if its upper end goes down to 127. */
    use_pixel_triangles(&on, (const float[]){127.25F / 256, -1.5F, 4, 0, 129.0F / 256, 2.5F}, 1);
    assert_draws(&on, "1");
    use_pixel_triangles(&on, (const float[]){127.5F / 256, -1.5F, 4, 0, 129.0F / 256, 2.5F}, 1);
    assert_draws(&on, ".");
}

TASK_TEST(a_triangle_of_a_few_256ths_covers_a_centre)
{
    const float near = 0.5F - 1.0F / 256;
    const float far = 0.5F + 1.0F / 256;
    canvas on = counter(task, _i, 2, 1);
    use_pixel_triangles(&on, (const float[]){near, near, far, near, 0.5F, far, 1, 0, 1.4F, 0, 1, 1}, 2);
    assert_draws(&on, "1.");
}

TASK_TEST(a_triangle_with_no_area_covers_nothing)
{
    canvas on = counter(task, _i, 2, 2);
    use_pixel_triangles(&on,
                        (const float[]){0.5F, 0.5F, 1.5F, 1.5F, 1, 1, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F}, 2);
    assert_draws(&on, "....");
}

TASK_TEST(clockwise_is_the_front_unless_mirrored)
{
    static const char *const pictures[] = {"11", ".1", "1.", "11", "1.", ".1"};
    canvas on = counter(task, _i, 2, 1);
    use_hlsl(&on,
             PLAIN_VERTEX "float4 frag(bool front : SV_IsFrontFace) : SV_Target { return front ? 1 : 0.2; }");
    use_pixel_triangles(&on, (const float[]){0, 0, 1, 0, 0.5F, 1, 1, 0, 1.5F, 1, 2, 0}, 2);
    for (int i = 0; i < 6; i++) {
        on.draw.state.cull = (xrast_cull)(i % 3);
        on.draw.state.mirrored = i >= 3;
        assert_draws(&on, pictures[i]);
        if (on.draw.state.cull == XRAST_CULL_OFF) {
            assert_color(&on, i / 3, 0, 255, 255, 255, 255);
            assert_color(&on, 1 - i / 3, 0, 51, 51, 51, 51);
        }
    }
}

TASK_TEST(mirroring_swaps_the_stencil_faces)
{
    canvas on = counter(task, _i, 1, 1);
    on.draw.state.stencil.front.pass = XRAST_STENCIL_KEEP;
    assert_draws(&on, ".");
    on.draw.state.mirrored = true;
    assert_draws(&on, "1");
}

TASK_TEST(nothing_is_drawn_outside_the_viewport)
{
    canvas on = counter(task, _i, 5, 3);
    on.draw.viewport = (xrast_rect){1, 1, 3, 1};
    assert_draws(&on, "......111......");
    on.draw.viewport = (xrast_rect){-2, -1, 4, 3};
    assert_draws(&on, "11...11........");
    on.draw.viewport = (xrast_rect){4, 2, XRAST_MAX_SIDE, XRAST_MAX_SIDE};
    assert_draws(&on, "..............1");
    on.draw.viewport = (xrast_rect){5, 0, 4, 4};
    assert_draws(&on, "...............");
    on.draw.viewport = (xrast_rect){1, 1, 0, 2};
    assert_draws(&on, "...............");
}

TASK_TEST(clip_space_fills_the_viewport_with_y_up)
{
    canvas on = counter(task, _i, 6, 3);
    on.draw.mesh = rig_triangles(task, (const float[]){0, 0, 0, 2, 0, 8, 0, 2, 8, 0, 0, 2}, 1);
    on.draw.viewport = (xrast_rect){1, 1, 4, 2};
    assert_draws(&on, ".........11.......");
}

/* z runs from -2 at the left of the viewport to 2 at its right. */
static const float steep[] = {-1, -1, -2, 1, -1, 3, -2, 1, 3, -1, 6, 1};

TASK_TEST(the_near_and_far_planes_cut)
{
    canvas on = counter(task, _i, 8, 1);
    on.draw.mesh = rig_triangles(task, steep, 1);
    assert_draws(&on, "..1111..");
}

TASK_TEST(without_depth_clipping_depth_is_clamped)
{
    canvas on = counter(task, _i, 8, 1);
    on.draw.mesh = rig_triangles(task, steep, 1);
    on.draw.state.depth.clip = false;
    assert_draws(&on, "11111111");
    ck_assert_uint_eq(xrast_target_pixel(on.target, 1, 0).depth, 0);
    ck_assert_uint_eq(xrast_target_pixel(on.target, 2, 0).depth, 0x200000);
    ck_assert_uint_eq(xrast_target_pixel(on.target, 6, 0).depth, XRAST_DEPTH_MAX);
}

TASK_TEST(a_triangle_in_a_plane_is_inside)
{
    canvas on = counter(task, _i, 1, 1);
    for (int side = -1; side <= 1; side += 2) {
        on.draw.mesh = rig_cover(task, (float)side);
        assert_draws(&on, "1");
        on.draw.mesh = rig_cover(task, (float)side * nextafterf(1, 2));
        assert_draws(&on, ".");
    }
}

/* A floor one unit below the eye, from 4 ahead to 4 behind, with z = w - 1 for a near plane at 0.5. */
TASK_TEST(a_triangle_that_passes_the_eye_is_drawn_only_in_front)
{
    canvas on = counter(task, _i, 2, 8);
    on.draw.mesh = rig_triangles(task, (const float[]){-40, -1, 3, 4, 40, -1, 3, 4, 0, -1, -5, -4}, 1);
    assert_draws(&on, "..........111111");
    on.draw.state.depth.clip = false;
    assert_draws(&on, "..........111111");
}

TASK_TEST(a_triangle_behind_the_eye_is_not_drawn)
{
    canvas on = counter(task, _i, 2, 2);
    on.draw.mesh = rig_triangles(task, (const float[]){1, 1, 0, -1, 1, -3, 0, -1, -3, 1, 0, -1}, 1);
    assert_draws(&on, "....");
    on.draw.state.depth.clip = false;
    assert_draws(&on, "....");
}

TASK_TEST(without_depth_clipping_the_cut_is_just_in_front_of_the_eye)
{
    canvas on = counter(task, _i, 1, 1);
    on.draw.state.depth.clip = false;
    for (int i = 0; i < 2; i++) {
        const float w = i ? 0x1p-16F : 0x1.fp-17F;
        on.draw.mesh =
            rig_triangles(task, (const float[]){-w, -w, 0, w, -w, 3 * w, 0, w, 3 * w, -w, 0, w}, 1);
        assert_draws(&on, i ? "1" : ".");
    }
}

TASK_TEST(a_position_that_is_not_finite_drops_its_triangle_alone)
{
    static const float spoilers[] = {NAN, INFINITY, -INFINITY};
    canvas on = counter(task, _i, 2, 1);
    for (int i = 0; i < 2 * 3 * 12; i++) {
        float positions[3][12];
        for (int k = 0; k < 3 * 12; k++) {
            positions[k / 12][k % 12] = (const float[]){-1, -1, 0, 1, -1, 3, 0, 1, 3, -1, 0, 1}[k % 12];
        }
        positions[1][i % 12] = spoilers[i / 12 % 3];
        on.draw.state.depth.clip = i < 3 * 12;
        on.draw.mesh = rig_triangles(task, positions[0], 3);
        assert_draws(&on, "22");
    }
}

TASK_TEST(huge_triangles_are_cut_to_size)
{
    static const float sizes[] = {17, 1e3F, 1e5F, 1e7F};
    canvas on = counter(task, _i, 4, 2);
    for (size_t i = 0; i < XR_COUNT(sizes); i++) {
        const float far = sizes[i];
        on.draw.mesh = rig_triangles(task, (const float[]){0, 0, 0, 1, 0, far, 0, 1, far, 0, 0, 1}, 1);
        assert_draws(&on, "..11....");
        on.draw.mesh =
            rig_triangles(task, (const float[]){-far, -far, 0, 1, 0, far, 0, 1, far, -far, 0, 1}, 1);
        assert_draws(&on, "11111111");
    }
}

TASK_TEST(only_the_ratios_of_a_position_matter_down_to_a_least_w)
{
    static const struct {
        float scale;
        const char *picture;
    } cases[] = {{0x1p100F, "1"}, {0x1p-60F, "1"}, {0x1p-61F, "."}, {0x1p-140F, "."}, {0, "."}};
    canvas on = counter(task, _i, 1, 1);
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        const float w = cases[i].scale;
        on.draw.mesh = rig_triangles(task, (const float[]){-w, -w, 0, w, -1, 3, 0, 1, 3, -1, 0, 1}, 1);
        assert_draws(&on, cases[i].picture);
    }
}

/* The edge moves one row in 16384 columns, so it crosses the centres of the middle row halfway along. */
TASK_TEST(the_longest_targets_are_exact_to_their_ends)
{
    for (int tall = 0; tall < 2; tall++) {
        canvas on = counter(task, _i, tall ? 3 : XRAST_MAX_SIDE, tall ? XRAST_MAX_SIDE : 3);
        const float corners[] = {0, 1, XRAST_MAX_SIDE, 2, XRAST_MAX_SIDE, 0, 0, 1, XRAST_MAX_SIDE, 0, 0, 0};
        float turned[12];
        for (int i = 0; i < 12; i++) {
            turned[i] = corners[i ^ tall];
        }
        use_pixel_triangles(&on, turned, 2);
        draw_now(&on);
        for (int32_t i = 0; i < 3 * XRAST_MAX_SIDE; i++) {
            const int32_t at[] = {i % XRAST_MAX_SIDE, i / XRAST_MAX_SIDE};
            const int wanted = at[1] == 0 || (at[1] == 1 && at[0] >= XRAST_MAX_SIDE / 2);
            expect(xrast_target_pixel(on.target, at[tall], at[!tall]).stencil == wanted, "%s: pixel (%d, %d)",
                   on.backend, at[tall], at[!tall]);
        }
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, a_centre_on_an_edge_belongs_to_a_top_or_left_edge);
    add_backend_test(tests, corners_snap_to_256ths_with_ties_to_even);
    add_backend_test(tests, a_triangle_of_a_few_256ths_covers_a_centre);
    add_backend_test(tests, a_triangle_with_no_area_covers_nothing);
    add_backend_test(tests, clockwise_is_the_front_unless_mirrored);
    add_backend_test(tests, mirroring_swaps_the_stencil_faces);
    add_backend_test(tests, nothing_is_drawn_outside_the_viewport);
    add_backend_test(tests, clip_space_fills_the_viewport_with_y_up);
    add_backend_test(tests, the_near_and_far_planes_cut);
    add_backend_test(tests, without_depth_clipping_depth_is_clamped);
    add_backend_test(tests, a_triangle_in_a_plane_is_inside);
    add_backend_test(tests, a_triangle_that_passes_the_eye_is_drawn_only_in_front);
    add_backend_test(tests, a_triangle_behind_the_eye_is_not_drawn);
    add_backend_test(tests, without_depth_clipping_the_cut_is_just_in_front_of_the_eye);
    add_backend_test(tests, a_position_that_is_not_finite_drops_its_triangle_alone);
    add_backend_test(tests, huge_triangles_are_cut_to_size);
    add_backend_test(tests, only_the_ratios_of_a_position_matter_down_to_a_least_w);
    add_backend_test(tests, the_longest_targets_are_exact_to_their_ends);
}
