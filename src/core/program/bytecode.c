/* Instruction selection: leaves out what is constant or not needed in a draw, and joins products to sums.
 * The second half of the file finds the bytecode and the constants for each draw. */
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
                      .selected = XR_NEW_ARRAY(scratch, xr_selected, stage->count)},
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

/* Whether the value is a product that its one reader can take over. */
static bool is_free_product(const chooser *job, xr_value value)
{
    return value >= job->stretch && job->readers[value] == 1 &&
           job->selection.selected[value].op == XR_OP_MUL;
}

/* Of two products the later is joined, so that a sum of several runs through the accumulator from left to
 * right. */
static void join_product(const chooser *job, xr_selected *sum)
{
    const bool is_free[] = {is_free_product(job, sum->in[0]), is_free_product(job, sum->in[1])};
    if (is_free[0] || is_free[1]) {
        const size_t k = is_free[1] && !(is_free[0] && sum->in[0] > sum->in[1]);
        xr_selected *product = &job->selection.selected[sum->in[k]];
        *sum = (xr_selected){
            XR_OP_ADD_PRODUCT, 3, {sum->in[1 - k], product->in[0], product->in[1]}, {sum->out[0]}};
        product->op = XR_OP_CONSTANT;
    }
}

static void select_operation(chooser *job, xr_value value)
{
    const xr_instruction *instruction = &job->selection.stage->code[value];
    xr_selected *selected = &job->selection.selected[value];
    *selected = (xr_selected){instruction->op, xr_operand_count(instruction->op), .out = {value}};
    for (uint32_t k = 0; k < selected->count; k++) {
        selected->in[k] = job->same_as[instruction->operands[k]];
    }
    switch (instruction->op) {
    case XR_OP_CHANNEL:
        job->selection.selected[selected->in[0]].out[instruction->detail] = value;
        selected->op = XR_OP_CONSTANT;
        break;
    case XR_OP_INPUT: selected->op = XR_OP_CONSTANT; break;
    case XR_OP_LOOP:
    case XR_OP_END_LOOP:
        job->stretch = value;
        selected->out[0] = 0;
        break;
    case XR_OP_SAMPLE:
    case XR_OP_STORE:
    case XR_OP_ARGUMENT:
    case XR_OP_CALL: selected->out[0] = 0; break;
    case XR_OP_RESULT: selected->count = 0; break;
    case XR_OP_CELL:
    case XR_OP_LOAD: selected->op = XR_OP_COPY; break;
    case XR_OP_ADD: join_product(job, selected); break;
    default: break;
    }
}

/* A square reads its operand once. */
static void select_square(xr_selected *selected)
{
    const bool multiplies = selected->op == XR_OP_MUL || selected->op == XR_OP_ADD_PRODUCT;
    if (multiplies && selected->in[selected->count - 2] == selected->in[selected->count - 1]) {
        selected->op = selected->op == XR_OP_MUL ? XR_OP_SQUARE : XR_OP_ADD_SQUARE;
        selected->count--;
    }
}

static void join_sums(xr_stage_code *code)
{
    static const struct {
        uint32_t first, follower; /* opcodes */
        xr_bytecode_op joined;
    } sums[] = {
        {XR_OPCODE(XR_OP_MUL, 0, 0, 0), XR_OPCODE(XR_OP_ADD_PRODUCT, 0, 0, 0), XR_OP_DOT},
        {XR_OPCODE(XR_OP_MUL, 0, 1, 0), XR_OPCODE(XR_OP_ADD_PRODUCT, 0, 0, 1), XR_OP_DOT_CONSTANTS},
        {XR_OPCODE(XR_OP_SQUARE, 0, 0, 0), XR_OPCODE(XR_OP_ADD_SQUARE, 0, 0, 0), XR_OP_SUM_OF_SQUARES},
    };
    for (size_t i = 0; i < code->steps.count; i++) {
        xr_batch_step *step = &code->steps.items[i];
        for (size_t k = 0; k < XR_COUNT(sums); k++) {
            uint32_t count = 0;
            while (step->opcode == sums[k].first && count < XR_MAX_FOLLOWERS &&
                   step[count].out[0] == XR_NO_OPERAND && step[count + 1].opcode == sums[k].follower) {
                count++;
            }
            step->opcode = count ? XR_JOINED_OPCODE(sums[k].joined, count) : step->opcode;
        }
    }
}

/* A loop turns until its slowest lane is done, so it wastes less on few lanes. But sampling is quicker on
 * many, and a loop that samples stays whole. */
static void slice_loops(xr_stage_code *code)
{
    size_t next_sample = code->steps.count;
    for (size_t i = code->steps.count; i-- > 0;) {
        xr_batch_step *step = &code->steps.items[i];
        if (step->opcode / XR_FORMS == XR_OP_SAMPLE) {
            next_sample = i;
        } else if (step->opcode / XR_FORMS == XR_OP_LOOP && step->detail <= next_sample) {
            step->opcode = XR_OPCODE(XR_OP_SLICED_LOOP, 0, 0, 0);
        }
    }
}

static void finish_stage(chooser *job, xr_stage_code *code)
{
    count_readers(job);
    for (xr_value i = 0; i < job->selection.stage->count; i++) {
        job->selection.selected[i].op = XR_OP_CONSTANT;
        if (must_run(job, i)) {
            select_operation(job, i);
        }
    }
    for (xr_value i = 0; i < job->selection.stage->count; i++) {
        select_square(&job->selection.selected[i]);
    }
    xr_find_branches(&job->selection);
    xr_assign_registers(&job->selection, code);
    join_sums(code);
    slice_loops(code);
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

/* For a draw that has no use for its fragment shader: no steps, and every output is zero. */
static void make_idle_stage(xr_task *task, xr_stage_code *code)
{
    XR_PUSH(task, code->steps, (xr_batch_step){.opcode = XR_OPCODE(XR_OP_END, 0, 0, 0)});
    XR_PUSH(task, code->constants, 0);
    for (size_t i = 0; i < XR_FRAGMENT_OUTPUT_COUNT; i++) {
        code->outputs[i] = XR_CONSTANT_OPERAND | code->first_constant;
    }
}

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
    } else {
        make_idle_stage(task, &code->fragment);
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
        words[code->first_constant + i] = constants.bits[code->constants.items[i]];
    }
    *size += count * sizeof *words;
    return words;
}

/* A program's last draw. The next one mostly differs only in numbers that change no kind, such as its matrix.
 */
typedef struct latest_draw {
    key_start *key;
    size_t key_size;
    xr_constants vertex, fragment; /* Their kinds lie in the key. */
    const xr_bytecode *code;
} latest_draw;

static latest_draw *create_latest(xr_task *task, const xrast_program *program, size_t *size)
{
    const size_t first = program->optimised.vertex.count, count = first + program->optimised.fragment.count;
    latest_draw *latest = XR_NEW(task, latest_draw);
    latest->key_size = sizeof(key_start) + count;
    latest->key = xr_alloc(task, 1, latest->key_size);
    latest->key->program = program;
    uint8_t *kinds = (uint8_t *)(latest->key + 1);
    uint32_t *bits = XR_NEW_ARRAY(task, uint32_t, count);
    bool *differs = XR_NEW_ARRAY(task, bool, count);
    latest->vertex = (xr_constants){kinds, bits, differs};
    latest->fragment = (xr_constants){kinds + first, bits + first, differs + first};
    *size += latest->key_size + count * (sizeof *bits + sizeof *differs);
    return latest;
}

static const xr_bytecode *find_bytecode(xr_task *task, xr_map *made, const latest_draw *draw, size_t *size)
{
    xr_bytecode *code = xr_map_get(made, draw->key, draw->key_size);
    if (!code) {
        code = make_bytecode(task, *draw->key, draw->vertex, draw->fragment);
        xr_map_put(task, made, xr_copy(task, draw->key, draw->key_size), draw->key_size, code);
        *size += draw->key_size + sizeof *code +
                 (code->vertex.steps.capacity + code->fragment.steps.capacity) * sizeof(xr_batch_step);
    }
    return code;
}

xr_specialised xr_specialise(xr_task *task, xr_specialiser *specialiser, const xrast_program *program,
                             const xr_uniform_values *uniforms,
                             const xr_constant_input defaults[XR_VERTEX_INPUT_COUNT], bool needs_color)
{
    xr_specialised result = {0};
    latest_draw *draw = xr_map_get(&specialiser->latest, &program, sizeof(void *));
    if (!draw) {
        draw = create_latest(task, program, &result.size);
        xr_map_put(task, &specialiser->latest, &draw->key->program, sizeof(void *), draw);
    }
    const bool kinds_differ =
        xr_propagate_constants(&program->optimised, uniforms, defaults, draw->vertex, draw->fragment);
    const key_start start = {program, needs_color, tests_after_shading(program, draw->fragment)};
    if (!draw->code || kinds_differ || start.needs_color != draw->key->needs_color ||
        start.tests_after_shading != draw->key->tests_after_shading) {
        *draw->key = start;
        draw->code = find_bytecode(task, &specialiser->made, draw, &result.size);
    }
    result.code = draw->code;
    result.vertex_constants =
        gather_constants(task, &draw->code->vertex, draw->vertex, uniforms, &result.size);
    result.fragment_constants =
        gather_constants(task, &draw->code->fragment, draw->fragment, uniforms, &result.size);
    return result;
}
