/* Makes the bytecode of a draw, in the order of finish_stage:
 *
 *     1. Count each value's readers, to leave out what is constant or not needed.
 *     2. Select an operation for each of the rest, and join products to the sums that read them.
 *     3. Find the branches that a batch may jump over.
 *     4. Order the operations and give them registers (registers.c).
 *     5. Give sums of products, and loops, the opcodes that run them quicker. */
#include "core/program/selection.h"

/* Finds what each value is the same as. A copy, such as x * 1, passes its readers on to its operand, and so
 * is left with none. */
static xr_selected_stage begin_stage(xr_task *task, xr_task *scratch, const xr_stage *stage,
                                     const uint8_t *kinds)
{
    xr_selected_stage job = {task,
                             scratch,
                             stage,
                             kinds,
                             .same_as = XR_NEW_ARRAY(scratch, xr_value, stage->count),
                             .readers = XR_NEW_ARRAY(scratch, uint32_t, stage->count),
                             .selected = XR_NEW_ARRAY(scratch, xr_selected, stage->count)};
    for (xr_value i = 0; i < stage->count; i++) {
        const xr_instruction *instruction = &stage->code[i];
        job.same_as[i] =
            kinds[i] >= XR_VALUE_COPY ? job.same_as[instruction->operands[kinds[i] - XR_VALUE_COPY]] : i;
        if (instruction->op == XR_OP_INPUT && kinds[i] == XR_VALUE_VARYING) {
            xr_value *first = &job.inputs[instruction->detail];
            job.same_as[i] = *first = *first ? *first : i;
        }
    }
    return job;
}

static void add_output(xr_selected_stage *job, xr_value value, bool in_register)
{
    job->output_in_register[job->output_count] = in_register;
    job->outputs[job->output_count++] = job->same_as[value];
    job->readers[job->same_as[value]]++;
}

static bool must_run(const xr_selected_stage *job, xr_value value)
{
    return xr_has_effect(job->stage->code[value].op) ||
           (job->readers[value] && job->kinds[value] != XR_VALUE_CONSTANT);
}

/* From the last instruction to the first, so that what only unneeded ones read is unneeded too. */
static void count_readers(xr_selected_stage *job)
{
    const xr_stage *stage = job->stage;
    for (xr_value i = stage->count; i-- > 0;) {
        const uint32_t count = must_run(job, i) ? xr_operand_count(stage->code[i].op) : 0;
        for (uint32_t k = 0; k < count; k++) {
            job->readers[job->same_as[stage->code[i].operands[k]]]++;
        }
    }
    for (size_t input = 0; input < XR_MAX_INPUTS; input++) {
        xr_value *value = &job->inputs[input];
        *value = job->readers[*value] ? *value : 0;
    }
}

/* Whether the value is a product that its one reader can take over. It must not move into a loop, where it
 * would be computed at every turn. */
static bool is_free_product(const xr_selected_stage *job, xr_value value)
{
    return value >= job->stretch && job->readers[value] == 1 && job->selected[value].op == XR_OP_MUL;
}

/* Of two products the later is joined, so that a sum of several runs through the accumulator from left to
 * right. */
static void join_product(const xr_selected_stage *job, xr_selected *sum)
{
    const bool is_free[] = {is_free_product(job, sum->in[0]), is_free_product(job, sum->in[1])};
    if (is_free[0] || is_free[1]) {
        const size_t k = is_free[1] && !(is_free[0] && sum->in[0] > sum->in[1]);
        xr_selected *product = &job->selected[sum->in[k]];
        *sum = (xr_selected){
            XR_OP_ADD_PRODUCT, 3, {sum->in[1 - k], product->in[0], product->in[1]}, {sum->out[0]}};
        product->op = XR_OP_CONSTANT;
    }
}

static void select_operation(xr_selected_stage *job, xr_value value)
{
    const xr_instruction *instruction = &job->stage->code[value];
    xr_selected *selected = &job->selected[value];
    *selected = (xr_selected){instruction->op, xr_operand_count(instruction->op), .out = {value}};
    for (uint32_t k = 0; k < selected->count; k++) {
        selected->in[k] = job->same_as[instruction->operands[k]];
    }
    switch (instruction->op) {
    case XR_OP_CHANNEL: /* It becomes a result of its SAMPLE. */
        job->selected[selected->in[0]].out[instruction->detail] = value;
        selected->op = XR_OP_CONSTANT;
        break;
    case XR_OP_INPUT: selected->op = XR_OP_CONSTANT; break; /* It is in its register from the start. */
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

/* A program has no branches of its own: it computes both sides of an `if`, and SELECTs choose between them.
 * But what only the one side of some SELECTs needs is wasted on a batch in which no lane takes that side.
 * Leaving it out changes no result, not even a derivative. So each operation gets a guard, which says in
 * which lanes it is needed, and a costly run of operations under one guard gets an IF before it. */
enum {
    MAX_DEPTH = 8,   /* Branches that lie deeper count as part of the one around them. */
    LEAST_COST = 20, /* In additions. A test costs about two. */
};

/* The lanes in which a value is needed: of those that `outer` has, the ones whose mask is `truth`. NULL
 * stands for all lanes. */
typedef struct guard {
    const struct guard *outer;
    xr_value mask;
    uint32_t truth;
    /* The fields above are its key. */
    uint32_t depth;
    xr_value last_mask; /* Of this guard and the outer ones, the mask that is computed last. */
} guard;

/* What the readers of a value, so far, need it in. */
typedef struct need {
    const guard *lanes;
    bool has_reader;
} need;

typedef struct finder {
    xr_selected_stage *selection;
    need *needs; /* One for each value. */
    xr_map guards;
} finder;

static uint32_t depth_of(const guard *lanes)
{
    return lanes ? lanes->depth : 0;
}

/* Each guard exists once, so that they can be compared as pointers. */
static const guard *inner_guard(finder *job, const guard *outer, xr_value mask, bool truth)
{
    const xr_value last_mask = outer && outer->last_mask > mask ? outer->last_mask : mask;
    const guard wanted = {outer, mask, truth, depth_of(outer) + 1, last_mask};
    guard *found =
        xr_map_slot(job->selection->scratch, &job->guards, &wanted, offsetof(guard, depth), sizeof wanted);
    *found = wanted;
    return found;
}

/* The innermost guard that holds both. */
static const guard *common_guard(const guard *a, const guard *b)
{
    while (a && b && a != b) {
        const bool is_deeper = a->depth >= b->depth;
        a = is_deeper ? a->outer : a;
        b = is_deeper ? b : b->outer;
    }
    return a == b ? a : NULL;
}

static void add_need(need *value, const guard *lanes)
{
    *value = (need){value->has_reader ? common_guard(value->lanes, lanes) : lanes, true};
}

/* A mask that is computed after an operation cannot spare it. */
static const guard *guard_of_operation(const finder *job, xr_value at)
{
    const xr_selected *selected = &job->selection->selected[at];
    need all = {0};
    for (size_t k = 0; k < XR_COUNT(selected->out); k++) {
        if (selected->out[k]) {
            add_need(&all, job->needs[selected->out[k]].lanes);
        }
    }
    while (all.lanes && all.lanes->last_mask >= at) {
        all.lanes = all.lanes->outer;
    }
    return all.lanes;
}

/* The SELECTs that store a loop's variables are left out, as the loop itself tests their mask. */
static bool is_branch(const finder *job, const xr_selected *selected)
{
    return selected->op == XR_OP_SELECT && job->selection->stage->code[selected->in[0]].op != XR_OP_LOAD;
}

/* From the last operation to the first. A SELECT needs each side only in the lanes that take it. */
static void find_needs(finder *job)
{
    const xr_selected_stage *selection = job->selection;
    for (uint32_t i = 0; i < selection->output_count; i++) {
        add_need(&job->needs[selection->outputs[i]], NULL);
    }
    for (xr_value i = selection->stage->count; i-- > 0;) {
        const xr_selected *selected = &selection->selected[i];
        if (selected->op == XR_OP_CONSTANT) {
            continue;
        }
        const guard *lanes = job->needs[i].lanes = guard_of_operation(job, i);
        const bool branches = is_branch(job, selected) && depth_of(lanes) < MAX_DEPTH;
        for (uint32_t k = 0; k < selected->count; k++) {
            add_need(&job->needs[selected->in[k]],
                     branches && k > 0 ? inner_guard(job, lanes, selected->in[0], k == 1) : lanes);
        }
    }
}

static uint32_t cost_of(uint32_t op)
{
    enum { LONG_STEP = 8, SAMPLE = 24 };
    return op == XR_OP_SAMPLE ? SAMPLE : xr_uses_accumulator(op) ? 1 : LONG_STEP;
}

/* A run of operations under one guard, which is still growing. */
typedef struct run {
    xr_value first;
    uint32_t cost_before;
} run;

static void end_run(const finder *job, const guard *lanes, run ended, xr_value end, uint32_t cost)
{
    if (cost - ended.cost_before >= LEAST_COST) {
        XR_PUSH(job->selection->scratch, job->selection->branches,
                (xr_branch){ended.first, end, lanes->mask, .truth = lanes->truth});
    }
}

/* A branch is a run of operations under one guard that costs enough to be worth a test. */
static void find_branches(xr_selected_stage *selection)
{
    finder job = {selection, XR_NEW_ARRAY(selection->scratch, need, selection->stage->count), {0}};
    find_needs(&job);
    run runs[MAX_DEPTH + 1] = {{0}}; /* by depth */
    const guard *open = NULL;
    uint32_t cost = 0;
    for (xr_value i = 0; i < selection->stage->count; i++) {
        if (selection->selected[i].op == XR_OP_CONSTANT) {
            continue;
        }
        const guard *lanes = job.needs[i].lanes, *kept = common_guard(open, lanes);
        for (; open && open != kept; open = open->outer) {
            end_run(&job, open, runs[open->depth], i, cost);
        }
        for (uint32_t depth = depth_of(kept); depth < depth_of(lanes); depth++) {
            runs[depth + 1] = (run){i, cost};
        }
        open = lanes;
        cost += cost_of(selection->selected[i].op);
    }
}

/* Gives the first step of each sum of products its joined opcode. A sum ends where a part of it is stored. */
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

static void finish_stage(xr_selected_stage *job, xr_stage_code *code)
{
    count_readers(job);
    for (xr_value i = 0; i < job->stage->count; i++) {
        job->selected[i].op = XR_OP_CONSTANT;
        if (must_run(job, i)) {
            select_operation(job, i);
        }
    }
    for (xr_value i = 0; i < job->stage->count; i++) {
        select_square(&job->selected[i]);
    }
    find_branches(job);
    xr_assign_registers(job, code);
    join_sums(code);
    slice_loops(code);
}

static void select_fragment_stage(xr_selected_stage *job, xr_bytecode *code, const xrast_program *program,
                                  bool needs_color)
{
    const xr_value *outputs = job->stage->outputs;
    for (uint32_t i = 0; i < XR_FRAGMENT_OUTPUT_COUNT; i++) {
        const bool is_color = i >= XR_OUTPUT_COLOR && i < XR_OUTPUT_DEPTH;
        const bool in_register = (i == XR_OUTPUT_DEPTH && program->writes_depth) ||
                                 (i == XR_OUTPUT_COVERAGE && program->writes_coverage);
        add_output(job, is_color && !needs_color ? 0 : outputs[i], in_register);
    }
    finish_stage(job, &code->fragment);
}

/* The outputs are the position, and then just the varyings that this draw's fragment stage reads. */
static void select_vertex_stage(xr_selected_stage *job, xr_bytecode *code, const xrast_program *program)
{
    const xr_value *outputs = job->stage->outputs;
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

/* For a draw that has no use for its fragment shader: no steps, and every output is zero. */
static void make_idle_stage(xr_task *task, xr_stage_code *code)
{
    XR_PUSH(task, code->steps, (xr_batch_step){.opcode = XR_OPCODE(XR_OP_END, 0, 0, 0)});
    XR_PUSH(task, code->constants, 0);
    for (size_t i = 0; i < XR_FRAGMENT_OUTPUT_COUNT; i++) {
        code->outputs[i] = XR_CONSTANT_OPERAND | code->first_constant;
    }
}

/* The fragment stage goes first, as it decides which varyings the vertex stage writes. */
xr_bytecode *xr_make_bytecode(xr_task *task, const xr_bytecode_key *key)
{
    const xrast_program *program = key->program;
    const xr_stages *stages = &program->optimised;
    xr_task scratch = xr_task_scratch(task);
    xr_bytecode *code = XR_NEW(task, xr_bytecode);
    code->tests_after_shading = key->tests_after_shading;
    if (program->callbacks.vertex) {
        code->vertex.caller = code->fragment.caller = program;
        code->vertex.first_constant = code->fragment.first_constant = program->number_slots;
    }
    if (key->needs_color || code->tests_after_shading) {
        xr_selected_stage job =
            begin_stage(task, &scratch, &stages->fragment, key->kinds + stages->vertex.count);
        select_fragment_stage(&job, code, program, key->needs_color);
    } else {
        make_idle_stage(task, &code->fragment);
    }
    xr_selected_stage job = begin_stage(task, &scratch, &stages->vertex, key->kinds);
    select_vertex_stage(&job, code, program);
    xr_arena_destroy(scratch.arena);
    return code;
}
