/* Instruction selection: leaves out what is constant or not needed in a draw, and joins products and sums. */
#include <string.h>

#include "core/program/selection.h"

typedef struct chooser {
    xr_selection selection;
    xr_value *same_as; /* The first value that is always equal to each. */
    uint32_t *readers;
    xr_value stretch; /* Where the code since the last LOOP or END_LOOP begins. */
} chooser;

static void find_equals(chooser *job)
{
    xr_selection *selection = &job->selection;
    for (xr_value i = 0; i < selection->stage->count; i++) {
        const xr_instruction *instruction = &selection->stage->code[i];
        const uint8_t kind = selection->kinds[i];
        job->same_as[i] =
            kind >= XR_VALUE_COPY ? job->same_as[instruction->operands[kind - XR_VALUE_COPY]] : i;
        if (instruction->op == XR_OP_INPUT && kind == XR_VALUE_VARYING) {
            xr_value *first = &selection->inputs[instruction->detail];
            job->same_as[i] = *first = *first ? *first : i;
        }
    }
}

static chooser begin_stage(xr_task *task, xr_task *scratch, const xr_stage *stage, xr_constants constants)
{
    chooser job = {
        .selection = {task, scratch, stage, constants.kinds,
                      .steps = XR_NEW_ARRAY(scratch, xr_batch_step, stage->count)},
        .same_as = XR_NEW_ARRAY(scratch, xr_value, stage->count),
        .readers = XR_NEW_ARRAY(scratch, uint32_t, stage->count),
    };
    find_equals(&job);
    return job;
}

static void add_output(chooser *job, xr_value value, bool in_register)
{
    xr_selection *selection = &job->selection;
    selection->output_in_register[selection->output_count] = in_register;
    selection->outputs[selection->output_count++] = job->same_as[value];
    job->readers[job->same_as[value]]++;
}

static bool must_run(const chooser *job, xr_value value)
{
    return xr_has_effect(job->selection.stage->code[value].op) ||
           (job->readers[value] && !xr_selection_is_constant(&job->selection, value));
}

static void count_readers(chooser *job)
{
    const xr_stage *stage = job->selection.stage;
    for (xr_value i = stage->count; i-- > 0;) {
        const uint32_t count = must_run(job, i) ? xr_operand_count(stage->code[i].op) : 0;
        for (uint32_t k = 0; k < count; k++) {
            job->readers[job->same_as[stage->code[i].operands[k]]]++;
        }
    }
    for (size_t input = 0; input < XR_MAX_INPUTS; input++) {
        xr_value *value = &job->selection.inputs[input];
        *value = job->readers[*value] ? *value : 0;
    }
}

/* The step that makes a value, if it is a sum of products that its one reader can take over. */
static xr_batch_step *open_products(const chooser *job, xr_value value)
{
    if (xr_selection_is_constant(&job->selection, value) || value < job->stretch || job->readers[value] > 1) {
        return NULL;
    }
    xr_batch_step *step = &job->selection.steps[value];
    return step->op == XR_OP_PRODUCTS && step->in[XR_ADDEND] == XR_NO_OPERAND ? step : NULL;
}

static bool has_constant_factors(const chooser *job, const xr_batch_step *products)
{
    return xr_selection_is_constant(&job->selection, products->in[1]);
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
    if (xr_selection_is_constant(&job->selection, difference->in[1])) {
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
        if (xr_selection_is_constant(&job->selection, step->in[0])) {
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
    const xr_instruction *instruction = &job->selection.stage->code[value];
    xr_batch_step *step = &job->selection.steps[value];
    *step = xr_blank_step(instruction->op, instruction->detail);
    for (uint32_t k = 0; k < xr_operand_count(instruction->op); k++) {
        step->in[k] = job->same_as[instruction->operands[k]];
    }
    switch (instruction->op) {
    case XR_OP_CHANNEL:
        job->selection.steps[step->in[0]].out[instruction->detail] = value;
        step->op = XR_OP_CONSTANT;
        break;
    case XR_OP_INPUT: step->op = XR_OP_CONSTANT; break;
    case XR_OP_LOOP:
    case XR_OP_END_LOOP: job->stretch = value; break;
    case XR_OP_SAMPLE:
    case XR_OP_STORE:
    case XR_OP_ARGUMENT:
    case XR_OP_CALL: break;
    case XR_OP_RESULT:
        step->in[0] = XR_NO_OPERAND;
        step->out[0] = value;
        break;
    case XR_OP_CELL:
    case XR_OP_LOAD:
        step->op = XR_OP_COPY;
        step->out[0] = value;
        break;
    default: step->out[0] = value; choose_arithmetic(job, step);
    }
}

static void finish_stage(chooser *job, xr_stage_code *code)
{
    count_readers(job);
    for (xr_value i = 0; i < job->selection.stage->count; i++) {
        job->selection.steps[i].op = XR_OP_CONSTANT;
        if (must_run(job, i)) {
            choose_step(job, i);
        }
    }
    xr_assign_registers(&job->selection, code);
}

static void select_fragment_stage(chooser *job, xr_bytecode *code, const xrast_program *program,
                                  bool needs_color)
{
    const xr_value *outputs = job->selection.stage->outputs;
    for (uint32_t i = 0; i < XR_FRAGMENT_OUTPUT_COUNT; i++) {
        const bool is_color = i >= XR_OUTPUT_COLOR && i < XR_OUTPUT_DEPTH;
        const bool in_register = (i == XR_OUTPUT_DEPTH && program->writes_depth) ||
                                 (i == XR_OUTPUT_COVERAGE && program->writes_coverage);
        add_output(job, is_color && !needs_color ? 0 : outputs[i], in_register);
    }
    finish_stage(job, &code->fragment);
}

static void select_vertex_stage(chooser *job, xr_bytecode *code, const xrast_program *program)
{
    const xr_value *outputs = job->selection.stage->outputs;
    for (uint32_t i = 0; i < XR_OUTPUT_VARYINGS; i++) {
        add_output(job, outputs[i], i != XR_OUTPUT_OVERRUN);
    }
    for (size_t i = 0; i < code->fragment.inputs.count; i++) {
        const uint32_t input = code->fragment.inputs.items[i];
        if (input < XR_INPUT_VARYINGS) {
            code->fixed_input_count++;
        } else {
            const bool flat = program->flat[input - XR_INPUT_VARYINGS];
            code->smooth[code->varying_count] = flat ? 0 : UINT32_MAX;
            code->centroid[code->varying_count] = program->centroid[input - XR_INPUT_VARYINGS];
            code->has_centroid |= code->centroid[code->varying_count];
            code->flat[code->varying_count++] = flat;
            add_output(job, outputs[XR_OUTPUT_VARYINGS + input - XR_INPUT_VARYINGS], true);
        }
    }
    finish_stage(job, &code->vertex);
}

/* A discard that this draw's uniforms turn off lets it test first, and shade only what passes. But a loop
 * that does not end must fail the draw at the same pixels as on the reference path, hidden ones included. */
static bool tests_after_shading(const xrast_program *program, xr_constants fragment)
{
    const xr_value *outputs = program->optimised.fragment.outputs;
    const xr_value discard = outputs[XR_OUTPUT_DISCARD];
    const bool never_discards = fragment.kinds[discard] == XR_VALUE_CONSTANT && !fragment.bits[discard];
    return program->tests_after_shading && (program->writes_depth || program->writes_coverage ||
                                            !never_discards || outputs[XR_OUTPUT_OVERRUN]);
}

/* All that bytecode depends on, but for the kinds of the values, which follow it in a key. */
typedef struct key_start {
    const xrast_program *program;
    uint32_t needs_color, tests_after_shading;
} key_start;

static xr_bytecode *make_bytecode(xr_task *task, key_start key, xr_constants vertex, xr_constants fragment)
{
    const xrast_program *program = key.program;
    xr_task scratch = xr_task_scratch(task);
    xr_bytecode *code = XR_NEW(task, xr_bytecode);
    code->tests_after_shading = key.tests_after_shading;
    if (program->callbacks.vertex) {
        code->vertex.caller = code->fragment.caller = program;
        code->vertex.first_constant = code->fragment.first_constant = program->number_slots;
    }
    if (key.needs_color || code->tests_after_shading) {
        chooser job = begin_stage(task, &scratch, &program->optimised.fragment, fragment);
        select_fragment_stage(&job, code, program, key.needs_color);
    }
    chooser job = begin_stage(task, &scratch, &program->optimised.vertex, vertex);
    select_vertex_stage(&job, code, program);
    xr_arena_destroy(scratch.arena);
    return code;
}

static const uint32_t *gather_constants(xr_task *task, const xr_stage_code *code, xr_constants constants,
                                        const xr_uniform_values *uniforms, size_t *size)
{
    const size_t count = code->first_constant + code->constants.count;
    uint32_t *words = XR_NEW_ARRAY(task, uint32_t, count);
    memcpy(words, uniforms->numbers, code->first_constant * sizeof *words);
    for (size_t i = 0; i < code->constants.count; i++) {
        const xr_constant_source source = code->constants.items[i];
        words[code->first_constant + i] = constants.bits[source.value] ^ source.flip;
    }
    *size += count * sizeof *words;
    return words;
}

xr_specialised xr_specialise(xr_task *task, xr_specialiser *specialiser, const xrast_program *program,
                             const xr_uniform_values *uniforms,
                             const xr_constant_input defaults[XR_VERTEX_INPUT_COUNT], bool needs_color)
{
    /* The scratch words hold the bits of every value, and then the key. */
    const xr_stages *stages = &program->optimised;
    const size_t values = (size_t)stages->vertex.count + stages->fragment.count;
    const size_t key_size = sizeof(key_start) + values;
    if (specialiser->scratch.capacity <= values + key_size / sizeof(uint32_t)) {
        XR_RESERVE(task, specialiser->scratch, values + key_size / sizeof(uint32_t) + 1);
    }
    uint8_t *key = (uint8_t *)(specialiser->scratch.items + values);
    const xr_constants vertex = {key + sizeof(key_start), specialiser->scratch.items};
    const xr_constants fragment = {vertex.kinds + stages->vertex.count, vertex.bits + stages->vertex.count};
    xr_propagate_constants(stages, uniforms, defaults, vertex, fragment);
    const key_start start = {program, needs_color, tests_after_shading(program, fragment)};
    memcpy(key, &start, sizeof start);

    xr_specialised result = {.code = xr_map_get(&specialiser->made, key, key_size)};
    if (!result.code) {
        xr_bytecode *code = make_bytecode(task, start, vertex, fragment);
        xr_map_put(task, &specialiser->made, xr_copy(task, key, key_size), key_size, code);
        result.code = code;
        result.size = key_size + sizeof *code +
                      (code->vertex.steps.capacity + code->fragment.steps.capacity) * sizeof(xr_batch_step);
    }
    result.vertex_constants = gather_constants(task, &result.code->vertex, vertex, uniforms, &result.size);
    result.fragment_constants =
        gather_constants(task, &result.code->fragment, fragment, uniforms, &result.size);
    return result;
}
