/* What a draw's description can ask for beyond its state, and descriptions that are left incomplete. */
#include <math.h>
#include <xrast/xrast.h>

#include "core/adopt.h"
#include "core/texture/texture.h"
#include "support/canvas.h"

const char suite_name[] = "draws";

/* A point on each pixel of a row, from the left. */
static xrast_mesh *row_of_points(xr_task *task, int32_t width)
{
    float *positions = XR_NEW_ARRAY(task, float, (size_t)width);
    for (int32_t x = 0; x < width; x++) {
        positions[x] = (float)(2 * x + 1) / (float)width - 1;
    }
    return rig_mesh(task, &(xrast_mesh_desc){.vertex_count = (size_t)width,
                                             .attributes = {{positions, 1}},
                                             .topology = XRAST_TOPOLOGY_POINTS});
}

TASK_TEST(a_scissor_hides_pixels_and_moves_none)
{
    canvas on = canvas_create(task, _i, 6, 2);
    count_in_stencil(&on);
    use_pixel_triangles(&on, (const float[]){0, -9, 4, -9, 4, 99}, 1);
    on.draw.scissor = (xrast_rect){1, 1, 99, 1};
    draw_now(&on);
    assert_stencil_picture(&on, "......"
                                ".111..");
    on.draw.scissor = (xrast_rect){1, 1, 0, 0};
    draw_now(&on);
    assert_stencil_picture(&on, "......"
                                ".111..");
}

TASK_TEST(a_depth_range_means_the_same_in_both_conventions)
{
    for (int reversed = 0; reversed < 2; reversed++) {
        const xrast_target_desc format = {
            .width = 1, .height = 1, .depth = XRAST_DEPTH_FLOAT_STENCIL_8, .reversed_z = reversed};
        canvas on = canvas_in(task, _i, format);
        on.draw.mesh = rig_cover(task, reversed ? 0.75F : -0.5F); /* a quarter of the way out */
        on.draw.depth_range[0] = 0.25F;
        on.draw.depth_range[1] = 0.75F;
        draw_now(&on);
        ck_assert(xrast_depth_to_number(&format, xrast_target_pixel(on.target, 0, 0).depth) ==
                  (reversed ? 0.625 : 0.375));
        on.draw.mesh = rig_cover(task, reversed ? 9 : -9);
        on.draw.state.depth.clip = false;
        draw_now(&on);
        ck_assert(xrast_depth_to_number(&format, xrast_target_pixel(on.target, 0, 0).depth) ==
                  (reversed ? 0.75 : 0.25));
    }
}

TASK_TEST(the_front_can_be_either_winding_and_y_can_point_down)
{
    canvas on = canvas_create(task, _i, 1, 2);
    on.draw.state.stencil.front.pass = XRAST_STENCIL_INCR_SAT;
    use_pixel_triangles(&on, (const float[]){-1, 0, 0.5F, 1, 2, 0}, 1);
    draw_now(&on);
    assert_stencil_picture(&on, "..");
    on.draw.state.front_face = XRAST_COUNTERCLOCKWISE;
    draw_now(&on);
    assert_stencil_picture(&on, "1.");
    on.draw.state.mirrored = on.draw.state.flip_y = true;
    draw_now(&on);
    assert_stencil_picture(&on, "11");
}

/* The range starts and ends inside chunks, and spans a whole one. */
TASK_TEST(an_index_range_draws_its_primitives_and_numbers_them_from_0)
{
    enum { COUNT = 16384, FIRST = 4000, DRAWN = 4300 };
    canvas on = canvas_create(task, _i, COUNT, 1);
    xr_builder *builder = rig_fragment_builder(task);
    output_word(builder, xr_input(builder, XR_FRAGMENT_PRIMITIVE));
    use_bindings(&on, rig_bindings(task, xr_builder_finish(builder)));
    count_in_stencil(&on);
    xrast_draw_stats stats = {0};
    on.draw.mesh = row_of_points(task, COUNT);
    on.draw.first_index = FIRST;
    on.draw.index_count = DRAWN;
    on.draw.stats = &stats;
    draw_now(&on);
    for (int32_t x = 0; x < COUNT; x++) {
        const bool drawn = x >= FIRST && x < FIRST + DRAWN;
        expect(xrast_target_pixel(on.target, x, 0).stencil == drawn &&
                   pixel_word(on.target, x, 0) == (uint32_t)(drawn ? x - FIRST : 0),
               "%s: pixel %d", on.backend, x);
    }
    ck_assert_uint_eq(stats.triangles, DRAWN);
}

TASK_TEST(a_range_that_is_not_in_the_mesh_is_refused)
{
    static const size_t ranges[][2] = {{1, 0}, {0, 2}, {0, 6}, {6, 0}, {3, SIZE_MAX}};
    canvas on = canvas_create(task, 0, 1, 1);
    for (size_t i = 0; i < XR_COUNT(ranges); i++) {
        on.draw.first_index = ranges[i][0];
        on.draw.index_count = ranges[i][1];
        assert_refused(task, xrast_draw(on.context, on.target, &on.draw, task->diagnostics), "bad-index",
                       "the mesh's 3 indices");
    }
    on.draw.depth_range[0] = NAN;
    assert_refused(task, xrast_draw(on.context, on.target, &on.draw, task->diagnostics), "bad-argument",
                   "depth_range");
}

TASK_TEST(instances_are_numbered_and_drawn_in_order)
{
    canvas on = canvas_create(task, _i, 4, 1);
    use_hlsl(&on,
             "float4 vert(float4 p : POSITION, uint id : SV_InstanceID, out float v : V) : SV_Position {\n"
             "    v = id;\n"
             "    return p + float4(0.5 * id, 0, 0, 0);\n"
             "}\n"
             "float4 frag(float v : V) : SV_Target { return v / 255; }\n");
    use_pixel_triangles(&on, (const float[]){0, -9, 2, 0.5F, 0, 9}, 1);
    count_in_stencil(&on);
    on.draw.instances = 3;
    draw_now(&on);
    assert_stencil_picture(&on, "1221");
    assert_color(&on, 1, 0, 1, 1, 1, 1);
    assert_color(&on, 2, 0, 2, 2, 2, 2);
}

TASK_TEST(attributes_may_be_interleaved)
{
    static const struct vertex {
        float position[2];
        char other;
        float shade;
    } vertices[] = {{{-1, -1}, 'a', 0.2F}, {{-1, 3}, 'b', 0.2F}, {{3, -1}, 'c', 0.2F}};
    xrast_mesh_desc desc = {
        .vertex_count = XR_COUNT(vertices),
        .triangle_count = 1,
        .attributes = {{vertices->position, 2}, [XRAST_ATTRIBUTE_TEXCOORD7] = {&vertices->shade, 1}},
        .strides = {sizeof *vertices, [XRAST_ATTRIBUTE_TEXCOORD7] = sizeof *vertices}};
    canvas on = canvas_create(task, _i, 1, 1);
    use_hlsl(&on,
             "float4 vert(float4 p : POSITION, inout float4 uv : TEXCOORD7) : SV_Position { return p; }\n"
             "float4 frag(float4 uv : TEXCOORD7) : SV_Target { return uv; }\n");
    on.draw.mesh = rig_mesh(task, &desc);
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 0, 0, 255);
    desc.strides[0] = 3;
    assert_refused(task, xrast_mesh_create(&desc, task->diagnostics), "bad-argument", "stride of 3");
}

TASK_TEST(a_draw_keeps_what_its_mesh_held_at_the_call)
{
    canvas on = canvas_create(task, _i, 4, 1);
    count_in_stencil(&on);
    xrast_mesh_desc desc = {
        .vertex_count = 1, .attributes = {{(const float[]){-0.75F}, 1}}, .topology = XRAST_TOPOLOGY_POINTS};
    xrast_mesh *mesh = xrast_mesh_create(&desc, NULL);
    const xrast_mesh *clone = xr_adopt_mesh(task, xrast_mesh_clone(mesh, NULL));
    on.draw.mesh = mesh;
    queue_draw(&on);
    desc.attributes[0].values = (const float[]){0.25F};
    ck_assert(xrast_mesh_update(mesh, &desc, NULL));
    desc.index_count = 2;
    assert_refused(task, xrast_mesh_update(mesh, &desc, task->diagnostics), "bad-index",
                   "point 1 uses vertex 1");
    queue_draw(&on);
    xrast_mesh_destroy(mesh);
    on.draw.mesh = clone;
    draw_now(&on);
    assert_stencil_picture(&on, "2.1.");
}

TASK_TEST(descriptions_that_are_mostly_zeros_draw)
{
    canvas on = canvas_create(task, _i, 2, 1);
    queue_clear(&on, &(xrast_clear_desc){.color = {1, 0, 0, 1}});
    use_pixel_triangles(&on, (const float[]){0, -9, 0, 9, 1, 0.5F}, 1);
    on.draw = (xrast_draw_desc){.mesh = on.draw.mesh, .bindings = on.bindings};
    draw_now(&on);
    assert_color(&on, 0, 0, 255, 255, 255, 255);
    assert_color(&on, 1, 0, 255, 0, 0, 255);

    set_color(&on, 0, 1, 0, 1);
    on.draw.state.depth.compare = XRAST_COMPARE_LESS; /* What is given is kept. */
    draw_now(&on);
    assert_color(&on, 0, 0, 255, 255, 255, 255);
    queue_clear(&on, NULL);
    finish(&on);
    assert_color(&on, 0, 0, 0, 0, 0, 0);
}

TASK_TEST(the_null_of_a_failed_call_can_be_passed_on)
{
    const canvas on = canvas_create(task, _i, 1, 1);
    xrast_diagnostics *errors = task->diagnostics;
    assert_refused(task, xrast_draw(NULL, on.target, &on.draw, errors), "null-argument", "context");
    assert_refused(task, xrast_draw(on.context, NULL, &on.draw, errors), "null-argument", "target");
    assert_refused(task, xrast_draw(on.context, on.target, NULL, errors), "bad-argument", "no mesh");
    assert_refused(task, xrast_clear(on.context, NULL, NULL, errors), "null-argument", "target");
    assert_refused(task, xrast_copy(on.context, on.target, 0, 0, NULL, errors), "null-argument", "texture");
    assert_refused(task, xrast_finish(NULL, errors), "null-argument", "context");
    assert_refused(task, xrast_observe(NULL, NULL, errors), "null-argument", "context");
    assert_refused(task, xrast_mesh_create(NULL, errors), "null-argument", "description");
    assert_refused(task, xrast_mesh_clone(NULL, errors), "null-argument", "mesh");
    assert_refused(task, xrast_target_clone(NULL, errors), "null-argument", "target");
    assert_refused(task, xrast_target_write_png(NULL, "unused.png", errors), "null-argument", "target");
    xrast_target_read_depth(NULL, NULL);
    xrast_target_write_color(NULL, NULL);
    xrast_target_write_color(on.target, xrast_target_color(NULL));
    xrast_target_set_pixel(NULL, 0, 0, xrast_target_pixel(NULL, 0, 0));
    ck_assert(xrast_target_width(NULL) == 0 && !xrast_target_color(NULL) &&
              xrast_mesh_triangle_count(NULL) == 0);
    ck_assert(xrast_context_describe(NULL).threads == 0);
    ck_assert_uint_eq(xrast_depth_far(NULL), XRAST_DEPTH_MAX);
}

TASK_TEST(an_unfinished_picture_is_not_written_and_a_second_context_waits_its_turn)
{
    canvas on = canvas_create(task, _i, 1, 1);
    queue_draw(&on);
    assert_refused(task, xrast_target_write_png(on.target, "unused.png", task->diagnostics), "bad-argument",
                   "xrast_finish");
    on.context = rig_context(task, _i, 1);
    set_color(&on, 1, 0, 0, 1);
    on.draw.state.depth.compare = XRAST_COMPARE_EQUAL;
    draw_now(&on);
    assert_color(&on, 0, 0, 255, 0, 0, 255);
}

TASK_TEST(an_observed_draw_comes_after_those_that_wait_in_another_context)
{
    canvas on = canvas_create(task, _i, 1, 1);
    queue_draw(&on);
    on.context = rig_context(task, _i, 1);
    ck_assert(xrast_observe(on.context, &(xrast_observer){0}, task->diagnostics));
    set_color(&on, 1, 0, 0, 1);
    on.draw.state.depth.compare = XRAST_COMPARE_EQUAL;
    draw_now(&on);
    assert_color(&on, 0, 0, 255, 0, 0, 255);
}

TASK_TEST(a_copy_sees_the_draws_that_wait_in_another_context)
{
    canvas on = canvas_create(task, _i, 1, 1);
    set_color(&on, 1, 0, 0, 1);
    queue_draw(&on);
    const xrast_texture_desc desc = {.width = 1, .height = 1};
    xrast_texture *copy = xr_adopt_texture(task, xrast_texture_create(&desc, task->diagnostics));
    ck_assert(xrast_copy(rig_context(task, _i, 1), on.target, 0, 0, copy, task->diagnostics));
    ck_assert_uint_eq(copy->pairs[copy->levels[0].origin].texel, 0xFF0000FFU);
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, a_scissor_hides_pixels_and_moves_none);
    add_backend_test(tests, a_depth_range_means_the_same_in_both_conventions);
    add_backend_test(tests, the_front_can_be_either_winding_and_y_can_point_down);
    add_backend_test(tests, an_index_range_draws_its_primitives_and_numbers_them_from_0);
    tcase_add_test(tests, a_range_that_is_not_in_the_mesh_is_refused);
    add_backend_test(tests, instances_are_numbered_and_drawn_in_order);
    add_backend_test(tests, attributes_may_be_interleaved);
    add_backend_test(tests, a_draw_keeps_what_its_mesh_held_at_the_call);
    add_backend_test(tests, descriptions_that_are_mostly_zeros_draw);
    add_backend_test(tests, the_null_of_a_failed_call_can_be_passed_on);
    add_backend_test(tests, an_unfinished_picture_is_not_written_and_a_second_context_waits_its_turn);
    add_backend_test(tests, an_observed_draw_comes_after_those_that_wait_in_another_context);
    add_backend_test(tests, a_copy_sees_the_draws_that_wait_in_another_context);
}
