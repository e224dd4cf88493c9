/* A program's uniforms, and setting them. */
#include <math.h>
#include <string.h>

#include "core/program/stage.h"
#include "support/canvas.h"

const char suite_name[] = "bindings";

static const char source[] =
    PLAIN_VERTEX "float unread; sampler2D unsampled;\n"
                 "float2x3 grid; int count; float2 pairs[3];\n"
                 "samplerCUBE sky;\n"
                 "float4 frag() : SV_Target {\n"
                 "    float ignored = unread + tex2D(unsampled, 0).r;\n"
                 "    return float4(grid[1][0], count / 2 * 0.2, pairs[2].x, texCUBE(sky, 1).r);\n"
                 "}\n";

static const xrast_uniform *find(const xrast_program *program, const char *name)
{
    for (size_t i = 0; i < xrast_program_uniform_count(program); i++) {
        if (strcmp(xrast_program_uniform(program, i)->name, name) == 0) {
            return xrast_program_uniform(program, i);
        }
    }
    ck_abort_msg("there is no uniform '%s'", name);
    return NULL;
}

TASK_TEST(only_uniforms_that_matter_are_listed)
{
    const xrast_program *program = rig_hlsl(task, source)->program;
    ck_assert_uint_eq(xrast_program_uniform_count(program), 4);
    ck_assert_ptr_null(xrast_program_uniform(program, 4));
    const xrast_uniform *grid = find(program, "grid");
    ck_assert(grid->kind == XRAST_UNIFORM_NUMBERS && grid->rows == 2 && grid->columns == 3 &&
              grid->elements == 1);
    ck_assert_str_eq(grid->file, "shader.hlsl");
    ck_assert_uint_eq(grid->line, 3);
    ck_assert_uint_eq(find(program, "pairs")->elements, 3);
    ck_assert_int_eq(find(program, "sky")->kind, XRAST_UNIFORM_TEXTURE_CUBE);
}

TASK_TEST(numbers_start_as_zero_and_are_set_as_floats_row_by_row)
{
    canvas on = canvas_create(task, _i, 1, 1);
    use_hlsl(&on, source);
    draw_now(&on);
    assert_color(&on, 0, 0, 0, 0, 0, 128);
    set_numbers(&on, "grid", (const float[]){1, 1, 1, 0.2F, 1, 1, 1, 1, 1, 1, 1, 1}, 12);
    set_numbers(&on, "count", (const float[]){5}, 1);
    set_numbers(&on, "pairs", (const float[]){1, 1, 1, 1, 0.6F}, 5);
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 102, 153, 128);
    set_numbers(&on, "grid", (const float[]){1, 1, 1, 1}, 3);
    set_numbers(&on, "pairs", NULL, 0);
    draw_now(&on);
    assert_color(&on, 0, 0, 0, 102, 0, 128);
}

TASK_TEST(a_wrong_name_kind_or_sampler_is_refused)
{
    xrast_bindings *bindings = rig_hlsl(task, source);
    const xrast_sampler sampler = xrast_sampler_default();
    const float one = 1;
    ck_assert(!xrast_bindings_set(bindings, "unread", &one, 1));
    ck_assert(!xrast_bindings_set(bindings, "Grid", &one, 1));
    ck_assert(!xrast_bindings_set(bindings, "sky", &one, 1));
    ck_assert(!xrast_bindings_set_at(bindings, 4, &one, 1));
    ck_assert(!xrast_bindings_set_texture(bindings, "grid", NULL, sampler));
    ck_assert(!xrast_bindings_set_texture_at(bindings, SIZE_MAX, NULL, sampler));
    ck_assert(!xrast_bindings_set_texture(bindings, "sky", NULL, (xrast_sampler){.filter = (xrast_filter)3}));
    ck_assert(!xrast_bindings_set_texture(bindings, "sky", NULL, (xrast_sampler){.wrap = (xrast_wrap)9}));
    ck_assert(xrast_bindings_set_texture(bindings, "sky", NULL, sampler));
    xrast_bindings_destroy(NULL);
    xrast_program_destroy(NULL);
}

TASK_TEST(a_mistyped_name_can_be_told_from_one_that_was_optimised_away)
{
    const xrast_program *program =
        rig_hlsl(task, PLAIN_VERTEX "struct lamp { float3 color; }; lamp lamps[2]; sampler2D unsampled;\n"
                                    "float glow; static float own;\n"
                                    "float4 frag() : SV_Target { return glow; }\n")
            ->program;
    ck_assert(xrast_program_declares(program, "glow", NULL));
    ck_assert(xrast_program_declares(program, "unsampled", NULL));
    ck_assert(xrast_program_declares(program, "lamps[1].color", NULL));
    ck_assert(!xrast_program_declares(program, "lamps[2].color", NULL));
    ck_assert(!xrast_program_declares(program, "own", NULL));
    assert_refused(task, xrast_program_declares(program, "Glow", task->diagnostics), "unknown-uniform",
                   "did you mean 'glow'");
}

TASK_TEST(the_null_of_a_failed_call_does_no_harm)
{
    const float one = 1;
    assert_refused(task, xrast_bindings_create(NULL, task->diagnostics) != NULL, "null-argument", "program");
    ck_assert_uint_eq(xrast_program_uniform_count(NULL), 0);
    ck_assert_ptr_null(xrast_program_uniform(NULL, 0));
    ck_assert(!xrast_program_declares(NULL, "a", NULL));
    ck_assert(!xrast_program_reads_attribute(NULL, XRAST_ATTRIBUTE_POSITION));
    ck_assert(!xrast_bindings_set(NULL, "a", &one, 1));
    ck_assert(!xrast_bindings_set_texture(NULL, "a", NULL, xrast_sampler_default()));
    ck_assert(!xrast_bindings_set_uniforms(NULL, &one, sizeof one));
}

/* One frame has draws in which the uniform is 0, 1 and neither, for which the wide path makes different
 * bytecode. */
TASK_TEST(a_uniform_zero_wipes_out_even_nan)
{
    static const float scales[] = {0, 1, 2, -0.0F};
    canvas on = canvas_create(task, _i, 4, 1);
    use_hlsl(&on, PLAIN_VERTEX "float scale, spoiler;\n"
                               "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                               "    return float4(sqrt(-p.x), p.x * 0.4 / p.x, spoiler, 0) * scale + 0.2;\n"
                               "}\n");
    set_numbers(&on, "spoiler", (const float[]){NAN}, 1);
    for (int32_t x = 0; x < 4; x++) {
        set_numbers(&on, "scale", &scales[x], 1);
        on.draw.viewport = (xrast_rect){x, 0, 1, 1};
        queue_draw(&on);
    }
    finish(&on);
    assert_color(&on, 0, 0, 51, 51, 0, 51);
    assert_color(&on, 1, 0, 0, 153, 0, 51);
    assert_color(&on, 2, 0, 0, 255, 0, 51);
    assert_color(&on, 3, 0, 51, 51, 0, 51);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_uniforms_that_matter_are_listed);
    add_backend_test(tests, numbers_start_as_zero_and_are_set_as_floats_row_by_row);
    tcase_add_test(tests, a_wrong_name_kind_or_sampler_is_refused);
    tcase_add_test(tests, a_mistyped_name_can_be_told_from_one_that_was_optimised_away);
    tcase_add_test(tests, the_null_of_a_failed_call_does_no_harm);
    add_backend_test(tests, a_uniform_zero_wipes_out_even_nan);
}
