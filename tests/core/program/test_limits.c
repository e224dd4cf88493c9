/* The limits of a program, when it is built and when it runs. */
#include <math.h>

#include "base/text.h"
#include "support/canvas.h"

const char suite_name[] = "limits of programs";

/* The loop on line 3 turns `turns` times at the pixel or vertex whose x is `where`, and elsewhere not at all.
 */
static void use_loop(canvas *on, bool in_vertex, float where, float turns)
{
    use_hlsl(on, xr_format(
                     on->task,
                     "float where, turns;\n"
                     "float spin(float x) {\n"
                     "    float n = 0; while (x == where && n < turns) n++;\n"
                     "    return n > 0 ? 1 : 0.2;\n"
                     "}\n"
                     "float4 vert(float4 p : POSITION, out float v : V) : SV_Position { v = %s; return p; }\n"
                     "float4 frag(float v : V, float4 p : SV_Position) : SV_Target { return %s; }\n",
                     in_vertex ? "spin(p.x)" : "0", in_vertex ? "v" : "spin(p.x)"));
    set_numbers(on, "where", &where, 1);
    set_numbers(on, "turns", &turns, 1);
}

static bool try_draw(const canvas *on)
{
    xrast_diagnostics *diagnostics = on->task->diagnostics;
    return xrast_draw(on->context, on->target, &on->draw, diagnostics) &&
           xrast_finish(on->context, diagnostics);
}

TASK_TEST(an_endless_loop_fails_the_frame_with_its_place)
{
    canvas on = canvas_create(task, _i, 3, 1);
    for (int in_vertex = 0; in_vertex < 2; in_vertex++) {
        use_loop(&on, in_vertex, in_vertex ? 3 : 2.5F, INFINITY);
        const bool done = try_draw(&on);
        const xrast_diagnostic *error = xrast_diagnostics_get(task->diagnostics, 0);
        ck_assert(error && error->line == 3);
        assert_refused(task, done, "loop-limit", "65536 turns");
    }
    use_loop(&on, false, 1.5F, 2);
    clear_now(&on);
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 51, 51, 51);
    assert_color(&on, 1, 0, 255, 255, 255, 255);
}

/* A loop is stopped when it has passed the limit and wants yet another turn. */
TASK_TEST(the_limit_on_turns_is_the_same_on_every_back_end)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_loop(&on, false, 0.5F, XR_MAX_LOOP_TURNS);
    ck_assert(try_draw(&on));
    use_loop(&on, false, 0.5F, XR_MAX_LOOP_TURNS + 2);
    assert_refused(task, try_draw(&on), "loop-limit", "did not end");
}

TASK_TEST(a_pixel_whose_color_is_not_needed_cannot_fail_the_frame)
{
    canvas on = canvas_create(task, _i, 3, 1);
    use_loop(&on, false, 3.5F, INFINITY);
    ck_assert_msg(try_draw(&on), "outside the target");
    use_loop(&on, false, 1.5F, INFINITY);
    on.draw.state.blend.write_mask = 0;
    ck_assert_msg(try_draw(&on), "with no colour written");
    on.draw.state.blend.write_mask = XRAST_CHANNEL_ALL;
    xrast_target_set_pixel(on.target, 1, 0, (xrast_pixel){0});
    ck_assert_msg(try_draw(&on), "hidden");
}

static void add_instructions(xr_task *task, void *count)
{
    xr_builder *builder = xr_builder_create(task);
    xr_value value = xr_input(builder, XR_INPUT_VERTEX_INDEX);
    while (builder->code.count < *(size_t *)count) {
        value = xr_emit1(builder, XR_OP_NOT, value);
    }
}

static void add_varyings(xr_task *task, void *count)
{
    xr_builder *builder = xr_builder_create(task);
    for (size_t i = 0; i < *(size_t *)count; i++) {
        xr_output_varying(builder, 0, XRAST_INTERPOLATE_FLAT);
    }
}

static void add_numbers(xr_task *task, void *count)
{
    xr_builder *builder = xr_builder_create(task);
    xr_declare_numbers(builder, "first", 4, 4, 1, XR_NOWHERE);
    xr_declare_numbers(builder, "rest", 1, 1, (uint32_t) * (size_t *)count - 16, XR_NOWHERE);
}

static void add_textures(xr_task *task, void *count)
{
    xr_builder *builder = xr_builder_create(task);
    for (size_t i = 0; i < *(size_t *)count; i++) {
        xr_declare_texture(builder, xr_format(task, "t%zu", i), XRAST_UNIFORM_TEXTURE_2D, XR_NOWHERE);
    }
}

START_TEST(each_limit_may_be_reached_but_not_passed)
{
    static const struct {
        task_body *add;
        size_t limit;
        const char *id, *part;
    } limits[] = {
        {add_instructions, XR_MAX_INSTRUCTIONS, "program-too-large", "262144 scalar operations"},
        {add_varyings, XR_MAX_VARYINGS, "too-many-varyings", "128 numbers"},
        {add_numbers, XR_MAX_UNIFORM_SLOTS, "too-many-uniforms", "65536 uniform numbers"},
        {add_textures, XR_MAX_TEXTURES, "too-many-uniforms", "64 textures"},
    };
    for (size_t i = 0; i < XR_COUNT(limits); i++) {
        assert_task_succeeds(limits[i].add, &(size_t){limits[i].limit});
        assert_task_fails(limits[i].add, &(size_t){limits[i].limit + 1}, limits[i].id, limits[i].part);
    }
}
END_TEST

static void declare_twice(xr_task *task, void *data)
{
    (void)data;
    xr_builder *builder = xr_builder_create(task);
    xr_declare_numbers(builder, "tint", 1, 4, 1, XR_NOWHERE);
    xr_declare_numbers(builder, "tint", 1, 3, 1, XR_NOWHERE);
}

START_TEST(a_uniform_has_one_type)
{
    assert_task_fails(declare_twice, NULL, "uniform-mismatch", "'tint'");
}
END_TEST

void add_tests(TCase *tests)
{
    add_backend_test(tests, an_endless_loop_fails_the_frame_with_its_place);
    add_backend_test(tests, the_limit_on_turns_is_the_same_on_every_back_end);
    add_backend_test(tests, a_pixel_whose_color_is_not_needed_cannot_fail_the_frame);
    tcase_add_test(tests, each_limit_may_be_reached_but_not_passed);
    tcase_add_test(tests, a_uniform_has_one_type);
}
