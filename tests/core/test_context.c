/* Contexts, the order of their commands, and what they refuse. */
#include <string.h>
#include <xrast/hlsl.h>

#include "core/program/stage.h"
#include "support/canvas.h"
#include "support/faults.h"

const char suite_name[] = "contexts";

START_TEST(back_ends_run_from_the_reference_to_the_default)
{
    ck_assert_str_eq(xrast_backend_name(0), "reference");
    ck_assert_int_ge(backend_count(), 2);
    ck_assert_str_eq(xrast_backend_name((size_t)backend_count() - 1), xrast_backend_default());
    ck_assert_ptr_null(xrast_backend_name(SIZE_MAX));

    xrast_context *context = xrast_context_create(NULL, NULL);
    ck_assert_str_eq(xrast_context_describe(context).backend, xrast_backend_default());
    ck_assert_uint_ge(xrast_context_describe(context).threads, 1);
    xrast_context_destroy(context);
    xrast_context_destroy(NULL);
}
END_TEST

TASK_TEST(a_context_describes_what_it_uses)
{
    const xrast_context_desc desc = xrast_context_describe(rig_context(task, _i, 3));
    ck_assert_str_eq(desc.backend, xrast_backend_name((size_t)_i));
    ck_assert_uint_eq(desc.threads, _i ? 3 : 1);
}

TASK_TEST(too_many_threads_become_the_most)
{
    ck_assert_uint_eq(xrast_context_describe(rig_context(task, 1, UINT32_MAX)).threads, XRAST_MAX_THREADS);
}

TASK_TEST(an_unknown_back_end_is_refused_with_the_known_ones)
{
    const xrast_context_desc desc = {"vulkan", 1};
    assert_refused(task, xrast_context_create(&desc, task->diagnostics), "unknown-backend", "reference, ");
}

TASK_TEST(a_command_is_copied_when_it_is_given)
{
    canvas on = canvas_create(task, _i, 2, 1);

    xrast_bindings *brief = xrast_bindings_create(on.bindings->program, NULL);
    use_bindings(&on, brief);
    for (int32_t x = 0; x < 2; x++) {
        on.draw.viewport = (xrast_rect){x, 0, 1, 1};
        on.draw.state.blend.write_mask =
            x ? XRAST_CHANNEL_G | XRAST_CHANNEL_A : XRAST_CHANNEL_R | XRAST_CHANNEL_B;
        set_color(&on, x ? 1 : 0.2F, 0.4F, 0.6F, x ? 0.8F : 1);
        queue_draw(&on);
    }
    xrast_bindings_destroy(brief);
    memset(&on.draw, 0xFF, sizeof on.draw);
    finish(&on);
    assert_color(&on, 0, 0, 51, 0, 153, 0);
    assert_color(&on, 1, 0, 0, 102, 0, 204);
}

TASK_TEST(stats_add_up_triangles_fragments_and_writes)
{
    canvas on = canvas_create(task, _i, 4, 2);
    xrast_draw_stats stats = {100, 100, 100};
    use_hlsl(&on,
             PLAIN_VERTEX "float4 frag(float4 p : SV_Position) : SV_Target { clip(p.x - 1); return 1; }");
    use_pixel_triangles(&on, (const float[]){0, 0, 9, 0, 0, 9, 0, 0, 0, 9, 9, 0, 20, 0, 29, 0, 20, 9}, 3);
    xrast_target_set_pixel(on.target, 3, 1, (xrast_pixel){0});
    on.draw.stats = &stats;
    queue_draw(&on);
    on.draw.viewport = (xrast_rect){9, 9, 1, 1};
    draw_now(&on);
    ck_assert_uint_eq(stats.triangles, 106);
    ck_assert_uint_eq(stats.fragments, 108);
    ck_assert_uint_eq(stats.fragments_written, 105);
}

static void assert_draw_refused(canvas *on, const xrast_draw_desc *good, const char *part)
{
    xr_task *task = on->task;
    assert_refused(task, xrast_draw(on->context, on->target, &on->draw, task->diagnostics), "bad-argument",
                   part);
    on->draw = *good;
}

TASK_TEST(a_bad_draw_is_refused_by_the_name_of_its_field)
{
    canvas on = canvas_create(task, _i, 1, 1);
    const xrast_draw_desc good = on.draw;
    xrast_state *state = &on.draw.state;
#define REFUSE(change, part) ((change), assert_draw_refused(&on, &good, part))
    REFUSE(on.draw.mesh = NULL, "mesh");
    REFUSE(on.draw.bindings = NULL, "bindings");
    REFUSE(on.draw.viewport.x = -XRAST_MAX_SIDE - 1, "viewport");
    REFUSE(on.draw.viewport.y = XRAST_MAX_SIDE + 1, "viewport");
    REFUSE(on.draw.viewport.width = -1, "viewport");
    REFUSE(on.draw.viewport.height = XRAST_MAX_SIDE + 1, "viewport");
    REFUSE(state->cull = (xrast_cull)3, "cull");
    REFUSE(state->depth.compare = (xrast_compare)8, "depth.compare");
    REFUSE(state->stencil.front.compare = (xrast_compare)-1, "stencil.front");
    REFUSE(state->stencil.front.fail = (xrast_stencil_op)8, "stencil.front");
    REFUSE(state->stencil.back.depth_fail = (xrast_stencil_op)8, "stencil.back");
    REFUSE(state->stencil.back.pass = (xrast_stencil_op)8, "stencil.back");
    REFUSE(state->blend.color.source = (xrast_blend_factor)15, "blend.color");
    REFUSE(state->blend.color.destination = (xrast_blend_factor)15, "blend.color");
    REFUSE(state->blend.alpha.op = (xrast_blend_op)5, "blend.alpha");
    REFUSE(state->blend.write_mask = 16, "blend.write_mask");
#undef REFUSE
    draw_now(&on);
    assert_color(&on, 0, 0, 255, 255, 255, 255);
}

/* The waiting command's target is gone, so the sanitizers would see it run. */
TASK_TEST(a_failure_drops_the_commands_that_wait)
{
    canvas on = canvas_create(task, _i, 1, 1);
    xrast_target *kept = on.target;
    xrast_draw_stats stats = {0};
    on.target = xrast_target_create(1, 1, NULL);
    on.draw.stats = &stats;
    queue_draw(&on);
    ck_assert(!xrast_draw(on.context, kept, &(xrast_draw_desc){0}, NULL));
    xrast_target_destroy(on.target);
    stats.fragments = 0;
    finish(&on);
    ck_assert_uint_eq(stats.fragments, 0);
}

START_TEST(each_state_has_its_customary_name)
{
    ck_assert_str_eq(xrast_compare_name(XRAST_COMPARE_GEQUAL), "GEqual");
    ck_assert_str_eq(xrast_compare_name(XRAST_COMPARE_NOT_EQUAL), "NotEqual");
    ck_assert_str_eq(xrast_stencil_op_name(XRAST_STENCIL_DECR_WRAP), "DecrWrap");
    ck_assert_str_eq(xrast_blend_factor_name(XRAST_FACTOR_SRC_ALPHA_SATURATE), "SrcAlphaSaturate");
    ck_assert_str_eq(xrast_blend_op_name(XRAST_BLEND_REV_SUB), "RevSub");
    ck_assert_str_eq(xrast_cull_name(XRAST_CULL_FRONT), "Front");
    ck_assert_ptr_null(xrast_cull_name((xrast_cull)3));
}
END_TEST

/* Returns whether every call succeeded; then the picture must be right. */
static bool draw_with(xrast_context *context, xrast_target *target, xrast_bindings *bindings,
                      xrast_diagnostics *diagnostics)
{
    const float corners[] = {-1, -1, 0, -1, 90, 0, 90, -1, 0};
    const xrast_texture_desc shape = {2, 2, 1, XRAST_TEXEL_FLOAT, false, NULL};
    const xrast_clear_desc clear = xrast_clear_desc_default();
    xrast_mesh *mesh = xrast_mesh_create(
        &(xrast_mesh_desc){.vertex_count = 3, .attributes = {{corners, 3}}, .triangle_count = 1},
        diagnostics);
    xrast_texture *depths = xrast_texture_create(&shape, diagnostics);
    const xrast_draw_desc draw = {.mesh = mesh, .bindings = bindings};
    xrast_bindings_set_texture(bindings, "depths", depths, xrast_sampler_default());
    const bool done = mesh && depths && xrast_clear(context, target, &clear, diagnostics) &&
                      xrast_copy(context, target, 0, 0, depths, diagnostics) &&
                      xrast_draw(context, target, &draw, diagnostics) && xrast_finish(context, diagnostics);
    xrast_texture_destroy(depths);
    xrast_mesh_destroy(mesh);
    return done && xrast_target_pixel(target, 69, 0).color[0] == 255;
}

static bool attempt_frame(void *backend, xrast_diagnostics *diagnostics)
{
    const xrast_hlsl_desc source = {
        PLAIN_VERTEX
        "sampler2D depths; float4 frag(float4 p : SV_Position) : SV_Target { return tex2D(depths, p.xy); }",
        "depths.hlsl",
        "vert",
        "frag",
        NULL,
        0,
        NULL,
        0};
    xrast_context *context = xrast_context_create(&(xrast_context_desc){backend, 3}, diagnostics);
    xrast_target *target = xrast_target_create(70, 2, diagnostics);
    xrast_program *program = xrast_hlsl_compile(&source, diagnostics);
    xrast_bindings *bindings = program ? xrast_bindings_create(program, diagnostics) : NULL;
    const bool done = context && target && bindings && draw_with(context, target, bindings, diagnostics);
    xrast_context_destroy(context);
    xrast_bindings_destroy(bindings);
    xrast_program_destroy(program);
    xrast_target_destroy(target);
    return done;
}

START_TEST(a_frame_survives_the_failure_of_each_allocation)
{
    ck_assert_uint_gt(fail_each_allocation(attempt_frame, (void *)xrast_backend_name((size_t)_i)), 10);
}
END_TEST

TASK_TEST(a_target_is_unfinished_while_commands_wait)
{
    const canvas on = canvas_create(task, 1, 4, 4);
    ck_assert(!xrast_target_is_unfinished(on.target));
    queue_draw(&on);
    ck_assert(xrast_target_is_unfinished(on.target));
    finish(&on);
    ck_assert(!xrast_target_is_unfinished(on.target));

    xrast_target *abandoned = xrast_target_create(4, 4, NULL);
    ck_assert(xrast_draw(on.context, abandoned, &on.draw, NULL));
    xrast_target_destroy(abandoned);
    finish(&on);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_target_is_unfinished_while_commands_wait);
    tcase_add_test(tests, back_ends_run_from_the_reference_to_the_default);
    add_backend_test(tests, a_context_describes_what_it_uses);
    tcase_add_test(tests, too_many_threads_become_the_most);
    tcase_add_test(tests, an_unknown_back_end_is_refused_with_the_known_ones);
    add_backend_test(tests, a_command_is_copied_when_it_is_given);
    add_backend_test(tests, stats_add_up_triangles_fragments_and_writes);
    add_backend_test(tests, a_bad_draw_is_refused_by_the_name_of_its_field);
    add_backend_test(tests, a_failure_drops_the_commands_that_wait);
    tcase_add_test(tests, each_state_has_its_customary_name);
    add_backend_test(tests, a_frame_survives_the_failure_of_each_allocation);
}
