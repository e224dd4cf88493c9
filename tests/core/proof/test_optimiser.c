/* The reference back end gives the same bytes whether it runs a program as written or as optimised. */
#include "core/program/stage.h"
#include "support/canvas.h"
#include "support/random.h"
#include "support/random_frame.h"

const char suite_name[] = "the optimiser";

/* The reference interpreter wants all four CHANNELs right after their SAMPLE, as the builder leaves them. */
static xr_stage with_all_channels(xr_task *task, const xr_stage *stage)
{
    xr_value *moved_to = XR_NEW_ARRAY(task, xr_value, stage->count);
    XR_LIST(xr_instruction) code = {0};
    for (xr_value i = 0; i < stage->count; i++) {
        xr_instruction instruction = stage->code[i];
        for (size_t k = 0; k < XR_COUNT(instruction.operands); k++) {
            instruction.operands[k] = moved_to[instruction.operands[k]];
        }
        if (instruction.op == XR_OP_CHANNEL) {
            moved_to[i] = instruction.operands[0] + 1 + instruction.detail;
            continue;
        }
        moved_to[i] = (xr_value)code.count;
        XR_PUSH(task, code, instruction);
        for (uint32_t channel = 0; channel < 4 && instruction.op == XR_OP_SAMPLE; channel++) {
            XR_PUSH(task, code, (xr_instruction){XR_OP_CHANNEL, channel, {moved_to[i]}});
        }
    }
    xr_stage whole = {code.items, (uint32_t)code.count, stage->output_count, {0}};
    for (uint32_t i = 0; i < stage->output_count; i++) {
        whole.outputs[i] = moved_to[stage->outputs[i]];
    }
    return whole;
}

static void assert_optimising_changes_nothing(xr_task *task, const frame *played)
{
    xrast_context *reference = rig_context(task, 0, 1);
    const frame_result expected = play_frame(task, played, played->steps.count, reference);
    for (size_t i = 0; i < played->steps.count; i++) {
        if (played->steps.items[i].kind == STEP_DRAW) {
            xrast_program *program = (xrast_program *)played->steps.items[i].bindings->program;
            program->written.vertex = with_all_channels(task, &program->optimised.vertex);
            program->written.fragment = with_all_channels(task, &program->optimised.fragment);
        }
    }
    const frame_result actual = play_frame(task, played, played->steps.count, reference);
    const char *difference = frame_difference(task, played, &actual, &expected);
    ck_assert_msg(!difference, "seed %u: %s", played->seed, difference);
}

TASK_TEST(random_programs_give_the_same_bytes)
{
    const frame programs = roll_program_frame(task, (uint32_t)_i);
    assert_optimising_changes_nothing(task, &programs);
}

static uint32_t count_of(const xr_stage *stage, xr_op op)
{
    uint32_t count = 0;
    for (xr_value i = 0; i < stage->count; i++) {
        count += stage->code[i].op == op;
    }
    return count;
}

TASK_TEST(repeats_are_merged_and_unread_work_is_dropped)
{
    const xrast_bindings *bindings =
        rig_hlsl(task, "struct v2f { float4 p : SV_Position; float read : A; float unread : B; };\n"
                       "v2f vert(float4 p : POSITION) { v2f o = {p, exp2(p.x), log2(p.y)}; return o; }\n"
                       "float4 frag(v2f i) : SV_Target { return sin(i.read) + sin(i.read); }\n");
    const xrast_program *program = bindings->program;
    ck_assert_uint_eq(count_of(&program->written.fragment, XR_OP_SIN), 2);
    ck_assert_uint_eq(count_of(&program->optimised.fragment, XR_OP_SIN), 1);
    ck_assert_uint_eq(count_of(&program->optimised.vertex, XR_OP_EXP2), 1);
    ck_assert_uint_eq(count_of(&program->optimised.vertex, XR_OP_LOG2), 0);
}

TASK_TEST(work_in_a_loop_that_never_runs_is_not_reused)
{
    canvas on = canvas_create(task, _i, 2, 1);
    use_hlsl(&on, PLAIN_VERTEX "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                               "    float sum = 0;\n"
                               "    for (int i = 0; i < p.x - 9; i++) sum += p.x * 0.4;\n"
                               "    return sum + p.x * 0.4;\n"
                               "}\n");
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 51, 51, 51);
    assert_color(&on, 1, 0, 153, 153, 153, 153);
}

void add_tests(TCase *tests)
{
    add_seeded_test(tests, random_programs_give_the_same_bytes, 60);
    tcase_add_test(tests, repeats_are_merged_and_unread_work_is_dropped);
    add_backend_test(tests, work_in_a_loop_that_never_runs_is_not_reused);
}
