/* Gives each value a register for as long as it is needed. Registers are reused newest first, so that a batch
 * stays in the first-level cache. */
#include "core/program/selection.h"

typedef struct life {
    xr_value end;       /* The last instruction that needs the value. */
    xr_value ending;    /* A value whose life ends at this instruction, or 0... */
    xr_value next;      /* ...and the next that ends with this value. */
    xr_value other_end; /* of a LOOP or END_LOOP */
    xr_operand place;   /* The register; for a LOOP, the number of its step. */
} life;

typedef struct allocator {
    const xr_selection *selection;
    xr_stage_code *code;
    life *lives;
    XR_LIST(xr_operand) free;
    XR_LIST(xr_value) loops;
} allocator;

static bool varies(const allocator *job, xr_value value)
{
    return value != XR_NO_OPERAND && !xr_selection_is_constant(job->selection, value);
}

static void match_loops(allocator *job)
{
    XR_RESERVE(job->selection->scratch, job->loops, 1);
    for (xr_value i = 0; i < job->selection->stage->count; i++) {
        const uint32_t op = job->selection->steps[i].op;
        if (op == XR_OP_LOOP) {
            XR_PUSH(job->selection->scratch, job->loops, i);
        } else if (op == XR_OP_END_LOOP) {
            job->lives[i].other_end = job->loops.items[--job->loops.count];
            job->lives[job->lives[i].other_end].other_end = i;
        }
    }
}

/* A value from before a loop is needed by all its turns. Inputs are there before everything. */
static void note_reading(allocator *job, xr_value value, xr_value reader)
{
    const xr_value born = job->selection->stage->code[value].op == XR_OP_INPUT ? 0 : value;
    xr_value end = reader;
    for (size_t depth = job->loops.count; depth > 0 && job->loops.items[depth - 1] > born; depth--) {
        end = job->lives[job->loops.items[depth - 1]].other_end;
    }
    job->lives[value].end = end > job->lives[value].end ? end : job->lives[value].end;
}

static void find_lives(allocator *job)
{
    const xr_selection *selection = job->selection;
    for (xr_value i = 0; i < selection->stage->count; i++) {
        const xr_batch_step *step = &selection->steps[i];
        if (step->op == XR_OP_LOOP) {
            job->loops.items[job->loops.count++] = i;
        }
        job->loops.count -= step->op == XR_OP_END_LOOP;
        for (size_t k = 0; k < XR_STEP_OPERANDS && step->op != XR_OP_CONSTANT; k++) {
            if (varies(job, step->in[k])) {
                note_reading(job, step->in[k], i);
            }
        }
    }
    for (uint32_t i = 0; i < selection->output_count; i++) {
        job->lives[selection->outputs[i]].end = 0;
    }
    for (xr_value i = 1; i < selection->stage->count; i++) {
        life *last_reader = &job->lives[job->lives[i].end];
        job->lives[i].next = last_reader->ending;
        last_reader->ending = i;
    }
}

static xr_operand take_register(allocator *job)
{
    return job->free.count ? job->free.items[--job->free.count]
                           : job->code->register_count++ * XR_BATCH_LANES;
}

static void release_values(allocator *job, xr_value reader)
{
    for (xr_value value = job->lives[reader].ending; value; value = job->lives[value].next) {
        XR_PUSH(job->selection->scratch, job->free, job->lives[value].place);
    }
}

static xr_operand operand_for(allocator *job, xr_value value)
{
    if (value == XR_NO_OPERAND) {
        return XR_NO_OPERAND;
    }
    if (varies(job, value)) {
        return job->lives[value].place;
    }
    const xr_constant_source source = {value & ~XR_NEGATED, value & XR_NEGATED ? 0x80000000U : 0};
    XR_PUSH(job->selection->task, job->code->constants, source);
    return XR_CONSTANT_OPERAND | (job->code->first_constant + (uint32_t)job->code->constants.count - 1);
}

static bool is_products(const xr_batch_step *step, uint32_t terms)
{
    return step->op == XR_OP_PRODUCTS && step->detail == terms && step->in[XR_ADDEND] == XR_NO_OPERAND;
}

/* Joined, the five steps of a normalize multiply while they wait for the divider. */
static void join_normalize(xr_stage_code *code)
{
    enum { STEPS = 5 };
    if (code->steps.count < STEPS) {
        return;
    }
    xr_batch_step *steps = code->steps.items + code->steps.count - STEPS;
    const xr_operand scale = steps[0].out[0];
    if (!is_products(&steps[0], 3) || steps[1].op != XR_OP_RSQRT || steps[1].in[0] != scale ||
        steps[1].out[0] != scale) {
        return;
    }
    xr_batch_step joined = xr_blank_step(XR_OP_NORMALIZE, 0);
    joined.out[3] = scale;
    for (size_t k = 0; k < 3; k++) {
        const xr_batch_step *product = &steps[2 + k];
        const xr_operand part = steps[0].in[2 * k];
        const bool replaced = part == scale || part == joined.out[0] || part == joined.out[1] ||
                              scale == joined.out[0] || scale == joined.out[1];
        if (steps[0].in[2 * k + 1] != part || !is_products(product, 1) || product->in[0] != part ||
            product->in[1] != scale || replaced) {
            return;
        }
        joined.in[k] = part;
        joined.out[k] = product->out[0];
    }
    steps[0] = joined;
    code->steps.count -= STEPS - 1;
}

static void emit(allocator *job, xr_batch_step step)
{
    if (step.op == XR_OP_COPY && !xr_is_register(step.in[0])) {
        step.op = XR_OP_BROADCAST;
    }
    XR_PUSH(job->selection->task, job->code->steps, step);
    join_normalize(job->code);
}

static xr_operand broadcast(allocator *job, xr_operand constant)
{
    xr_batch_step step = xr_blank_step(XR_OP_BROADCAST, 0);
    step.in[0] = constant;
    step.out[0] = take_register(job);
    emit(job, step);
    return step.out[0];
}

static void place_operands(allocator *job, xr_batch_step *step)
{
    xr_operand borrowed[XR_STEP_OPERANDS];
    size_t count = 0;
    for (size_t k = 0; k < XR_STEP_OPERANDS; k++) {
        step->in[k] = operand_for(job, step->in[k]);
        const bool is_coordinate = step->op == XR_OP_SAMPLE && k < 2;
        if (step->in[k] != XR_NO_OPERAND && !xr_is_register(step->in[k]) &&
            (is_coordinate || !xr_takes_constants(step->op))) {
            step->in[k] = borrowed[count++] = broadcast(job, step->in[k]);
        }
    }
    /* A sample reads its operands again after it has written results. */
    for (size_t k = 0; k < XR_COUNT(step->out) && step->op == XR_OP_SAMPLE; k++) {
        if (step->out[k] != XR_NO_OPERAND) {
            step->out[k] = job->lives[step->out[k]].place = take_register(job);
        }
    }
    while (count > 0) {
        count--;
        XR_PUSH(job->selection->scratch, job->free, borrowed[count]);
    }
}

static void link_loop(allocator *job, xr_batch_step *step, xr_value at)
{
    const uint32_t number = (uint32_t)job->code->steps.count;
    if (step->op == XR_OP_LOOP) {
        job->lives[at].place = number;
    } else if (step->op == XR_OP_END_LOOP) {
        step->detail = job->lives[job->lives[at].other_end].place;
        job->code->steps.items[step->detail].detail = number + 1;
    }
}

static xr_batch_step copy_step(xr_operand from, xr_operand to)
{
    xr_batch_step step = xr_blank_step(XR_OP_COPY, 0);
    step.in[0] = from;
    step.out[0] = to;
    return step;
}

static void place_step(allocator *job, xr_value at)
{
    xr_batch_step step = job->selection->steps[at];
    const xr_operand call_word = job->code->call_words + step.detail * XR_BATCH_LANES;
    if (step.op == XR_OP_STORE) {
        step = copy_step(operand_for(job, step.in[1]), job->lives[step.in[0]].place);
        release_values(job, at);
    } else if (step.op == XR_OP_ARGUMENT) {
        step = copy_step(operand_for(job, step.in[0]), call_word);
        release_values(job, at);
    } else if (step.op == XR_OP_RESULT) {
        step = copy_step(call_word, job->lives[at].place = take_register(job));
    } else {
        place_operands(job, &step);
        release_values(job, at);
        if (step.op != XR_OP_SAMPLE && step.out[0] != XR_NO_OPERAND) {
            step.out[0] = job->lives[at].place = take_register(job);
        }
    }
    link_loop(job, &step, at);
    emit(job, step);
}

void xr_assign_registers(const xr_selection *selection, xr_stage_code *code)
{
    allocator job = {selection, code,
                     .lives = XR_NEW_ARRAY(selection->scratch, life, selection->stage->count)};
    match_loops(&job);
    find_lives(&job);
    for (uint32_t input = 0; input < XR_MAX_INPUTS; input++) {
        if (selection->inputs[input]) {
            XR_PUSH(selection->task, code->inputs, input);
            job.lives[selection->inputs[input]].place = take_register(&job);
        }
    }
    if (code->caller) {
        code->call_words = code->register_count * XR_BATCH_LANES;
        code->register_count += XR_CALL_WORDS;
    }
    for (xr_value i = 0; i < selection->stage->count; i++) {
        if (selection->steps[i].op != XR_OP_CONSTANT) {
            place_step(&job, i);
        }
    }
    for (uint32_t i = 0; i < selection->output_count; i++) {
        const xr_operand output = operand_for(&job, selection->outputs[i]);
        code->outputs[i] =
            selection->output_in_register[i] && !xr_is_register(output) ? broadcast(&job, output) : output;
    }
}
