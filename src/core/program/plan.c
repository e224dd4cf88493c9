/* Chooses a plan's steps: drops what is known or not needed, and joins products and sums. */
#include "core/program/optimise.h"
#include "core/program/planning.h"

typedef struct chooser {
    xr_planning planning;
    xr_value *same_as; /* The first value that is always equal to each. */
    uint32_t *readers;
    xr_value stretch; /* Where the code since the last LOOP or END_LOOP begins. */
} chooser;

static void find_equals(chooser *job)
{
    xr_planning *planning = &job->planning;
    for (xr_value i = 0; i < planning->stage->count; i++) {
        const xr_instruction *instruction = &planning->stage->code[i];
        const uint8_t fate = planning->fates[i];
        job->same_as[i] =
            fate >= XR_FATE_OPERAND ? job->same_as[instruction->operands[fate - XR_FATE_OPERAND]] : i;
        if (instruction->op == XR_OP_INPUT && fate == XR_FATE_VARIES) {
            xr_value *first = &planning->inputs[instruction->detail];
            job->same_as[i] = *first = *first ? *first : i;
        }
    }
}

static chooser begin_stage(xr_task *task, xr_task *scratch, const xr_stage *stage, xr_knowledge knowledge)
{
    chooser job = {
        .planning = {task, scratch, stage, knowledge.fates,
                     .steps = XR_NEW_ARRAY(scratch, xr_batch_step, stage->count)},
        .same_as = XR_NEW_ARRAY(scratch, xr_value, stage->count),
        .readers = XR_NEW_ARRAY(scratch, uint32_t, stage->count),
    };
    find_equals(&job);
    return job;
}

static void add_output(chooser *job, xr_value value, bool in_register)
{
    xr_planning *planning = &job->planning;
    planning->output_in_register[planning->output_count] = in_register;
    planning->outputs[planning->output_count++] = job->same_as[value];
    job->readers[job->same_as[value]]++;
}

static bool must_run(const chooser *job, xr_value value)
{
    return xr_has_effect(job->planning.stage->code[value].op) ||
           (job->readers[value] && !xr_planning_knows(&job->planning, value));
}

static void count_readers(chooser *job)
{
    const xr_stage *stage = job->planning.stage;
    for (xr_value i = stage->count; i-- > 0;) {
        const uint32_t count = must_run(job, i) ? xr_operand_count(stage->code[i].op) : 0;
        for (uint32_t k = 0; k < count; k++) {
            job->readers[job->same_as[stage->code[i].operands[k]]]++;
        }
    }
    for (size_t input = 0; input < XR_MAX_INPUTS; input++) {
        xr_value *value = &job->planning.inputs[input];
        *value = job->readers[*value] ? *value : 0;
    }
}

/* The step that makes a value, if it is a sum of products that its one reader can take over. */
static xr_batch_step *open_products(const chooser *job, xr_value value)
{
    if (xr_planning_knows(&job->planning, value) || value < job->stretch || job->readers[value] > 1) {
        return NULL;
    }
    xr_batch_step *step = &job->planning.steps[value];
    return step->op == XR_OP_PRODUCTS && step->in[XR_ADDEND] == XR_NO_OPERAND ? step : NULL;
}

static bool has_constant_factors(const chooser *job, const xr_batch_step *products)
{
    return xr_planning_knows(&job->planning, products->in[1]);
}

static void swap_operands(xr_batch_step *step)
{
    const xr_operand first = step->in[0];
    step->in[0] = step->in[1];
    step->in[1] = first;
}

/* a - b is exactly a + -b, which costs nothing where the sign can go into a constant. */
static void turn_into_sum(const chooser *job, xr_batch_step *difference)
{
    xr_batch_step *product = open_products(job, difference->in[1]);
    if (xr_planning_knows(&job->planning, difference->in[1])) {
        difference->op = XR_OP_ADD;
        difference->in[1] ^= XR_NEGATED;
    } else if (product && product->detail == 1 && has_constant_factors(job, product)) {
        difference->op = XR_OP_ADD;
        product->in[1] ^= XR_NEGATED;
    }
}

static void join_products(const chooser *job, xr_batch_step *sum)
{
    xr_batch_step *first = open_products(job, sum->in[0]);
    xr_batch_step *second = open_products(job, sum->in[1]);
    if (second && (!first || first->detail < second->detail)) {
        swap_operands(sum);
        xr_batch_step *longer = second;
        second = first;
        first = longer;
    }
    if (!first) {
        return;
    }
    if (second && second->detail == 1 && first->detail < XR_MAX_TERMS &&
        has_constant_factors(job, first) == has_constant_factors(job, second)) {
        first->in[2 * first->detail] = second->in[0];
        first->in[2 * first->detail + 1] = second->in[1];
        first->detail++;
        second->op = XR_OP_CONSTANT;
    } else {
        first->in[XR_ADDEND] = sum->in[1];
    }
    first->out[0] = sum->out[0];
    *sum = *first;
    first->op = XR_OP_CONSTANT;
}

static void choose_arithmetic(const chooser *job, xr_batch_step *step)
{
    if (step->op == XR_OP_MUL) {
        if (xr_planning_knows(&job->planning, step->in[0])) {
            swap_operands(step);
        }
        step->op = XR_OP_PRODUCTS;
        step->detail = 1;
    }
    if (step->op == XR_OP_SUB) {
        turn_into_sum(job, step);
    }
    if (step->op == XR_OP_ADD) {
        join_products(job, step);
    }
}

static void choose_step(chooser *job, xr_value value)
{
    const xr_instruction *instruction = &job->planning.stage->code[value];
    xr_batch_step *step = &job->planning.steps[value];
    *step = xr_blank_step(instruction->op, instruction->detail);
    for (uint32_t k = 0; k < xr_operand_count(instruction->op); k++) {
        step->in[k] = job->same_as[instruction->operands[k]];
    }
    switch (instruction->op) {
    case XR_OP_CHANNEL:
        job->planning.steps[step->in[0]].out[instruction->detail] = value;
        step->op = XR_OP_CONSTANT;
        break;
    case XR_OP_INPUT: step->op = XR_OP_CONSTANT; break;
    case XR_OP_LOOP:
    case XR_OP_END_LOOP: job->stretch = value; break;
    case XR_OP_SAMPLE:
    case XR_OP_STORE: break;
    case XR_OP_CELL:
    case XR_OP_LOAD:
        step->op = XR_OP_COPY;
        step->out[0] = value;
        break;
    default: step->out[0] = value; choose_arithmetic(job, step);
    }
}

static void finish_stage(chooser *job, xr_stage_plan *plan)
{
    count_readers(job);
    for (xr_value i = 0; i < job->planning.stage->count; i++) {
        job->planning.steps[i].op = XR_OP_CONSTANT;
        if (must_run(job, i)) {
            choose_step(job, i);
        }
    }
    xr_assign_registers(&job->planning, plan);
}

static void plan_fragments(chooser *job, xr_plan *plan, bool writes_color, bool writes_depth)
{
    const xr_value *outputs = job->planning.stage->outputs;
    for (uint32_t i = 0; i < XR_FRAGMENT_OUTPUT_COUNT; i++) {
        const bool is_color = i >= XR_OUTPUT_COLOR && i < XR_OUTPUT_DEPTH;
        add_output(job, is_color && !writes_color ? 0 : outputs[i], i == XR_OUTPUT_DEPTH && writes_depth);
    }
    finish_stage(job, &plan->fragment);
}

static void plan_vertices(chooser *job, xr_plan *plan, const xrast_program *program)
{
    const xr_value *outputs = job->planning.stage->outputs;
    for (uint32_t i = 0; i < XR_OUTPUT_VARYINGS; i++) {
        add_output(job, outputs[i], i != XR_OUTPUT_OVERRUN);
    }
    for (size_t i = 0; i < plan->fragment.inputs.count; i++) {
        const uint32_t input = plan->fragment.inputs.items[i];
        if (input < XR_INPUT_VARYINGS) {
            plan->fixed_input_count++;
        } else {
            const bool flat = program->flat[input - XR_INPUT_VARYINGS];
            plan->smooth[plan->varying_count] = flat ? 0 : UINT32_MAX;
            plan->flat[plan->varying_count++] = flat;
            add_output(job, outputs[XR_OUTPUT_VARYINGS + input - XR_INPUT_VARYINGS], true);
        }
    }
    finish_stage(job, &plan->vertex);
}

xr_plan *xr_plan_create(xr_task *task, const xrast_program *program, xr_knowledge vertex,
                        xr_knowledge fragment, bool writes_color)
{
    const xr_stages *stages = &program->optimised;
    xr_task scratch = xr_task_scratch(task);
    xr_plan *plan = XR_NEW(task, xr_plan);
    plan->tests_after_shading = xr_tests_after_shading(program, &stages->fragment, fragment);
    if (writes_color || plan->tests_after_shading) {
        chooser job = begin_stage(task, &scratch, &stages->fragment, fragment);
        plan_fragments(&job, plan, writes_color, program->writes_depth);
    }
    chooser job = begin_stage(task, &scratch, &stages->vertex, vertex);
    plan_vertices(&job, plan, program);
    xr_arena_destroy(scratch.arena);
    return plan;
}

void xr_plan_fill_constants(const xr_stage_plan *plan, xr_knowledge knowledge, uint32_t *constants)
{
    for (size_t i = 0; i < plan->constants.count; i++) {
        constants[i] = knowledge.bits[plan->constants.items[i].value] ^ plan->constants.items[i].flip;
    }
}
