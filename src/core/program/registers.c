/* Turns selected operations into steps. It orders them in chains, each operation right after the one whose
 * result it takes, so that most results stay in the accumulator. The others get a register for as long as
 * they are needed. Registers are reused newest first, so that a batch stays in the first-level cache. */
#include "core/program/selection.h"

/* Where an instruction stands, and the live range of the value that it makes. */
typedef struct life {
    uint32_t uses;
    xr_value reader;    /* The last in the program. */
    xr_value stretch;   /* The last place, up to here, where a loop or a branch begins or ends; or 0. */
    xr_value loop;      /* The innermost LOOP around it, or 0. A loop's two ends are outside it. */
    xr_value other_end; /* of a LOOP or END_LOOP */
    xr_branch *branch;  /* The outermost that begins here, or NULL. */
    uint32_t position;  /* In the new order, from 1. It is 0 for inputs, and until the value is scheduled. */
    xr_value end;       /* The last instruction that needs the value, or 0 if it is needed for good. */
    xr_value ending;    /* A value whose life ends at this instruction, or 0... */
    xr_value next;      /* ...and the next that ends with this value. */
    xr_operand place;   /* The register, if it has one; for a LOOP, the number of its step. */
} life;

typedef struct allocator {
    xr_selected_stage *selection;
    const xr_selected *selected; /* The selection's. */
    xr_stage_code *code;
    life *lives;
    size_t ended; /* The branches that have all their steps. */
    XR_LIST(xr_value) order;
    XR_LIST(xr_operand) free;
    uint32_t words;       /* of all the registers so far */
    xr_value accumulated; /* The value in the accumulator, or 0. */
} allocator;

static bool varies(const allocator *job, xr_value value)
{
    return job->selection->kinds[value] != XR_VALUE_CONSTANT;
}

/* Of two branches that begin together, the outer one comes later in the list. */
static void mark_branches(allocator *job)
{
    for (size_t i = 0; i < job->selection->branches.count; i++) {
        xr_branch *branch = &job->selection->branches.items[i];
        branch->inner = job->lives[branch->first].branch;
        job->lives[branch->first].branch = branch;
        job->lives[branch->first].stretch = branch->first;
        job->lives[branch->end].stretch = branch->end;
    }
}

/* Also finds the loop and the stretch that each instruction is in. A stretch is code that runs straight
 * through, with no jump into it or out of it, so operations may change places within one. */
static void count_uses(allocator *job)
{
    const xr_selected_stage *selection = job->selection;
    xr_value stretch = 0, loop = 0;
    for (xr_value i = 0; i < selection->stage->count; i++) {
        const xr_selected *selected = &selection->selected[i];
        for (uint32_t k = 0; k < selected->count && selected->op != XR_OP_CONSTANT; k++) {
            job->lives[selected->in[k]].uses++;
            job->lives[selected->in[k]].reader = i;
        }
        if (selected->op == XR_OP_END_LOOP) {
            job->lives[i].other_end = loop;
            job->lives[loop].other_end = i;
            loop = job->lives[loop].loop;
        }
        job->lives[i].loop = loop;
        loop = selected->op == XR_OP_LOOP ? i : loop;
        stretch = selected->op == XR_OP_LOOP || selected->op == XR_OP_END_LOOP || job->lives[i].stretch
                      ? i
                      : stretch;
        job->lives[i].stretch = stretch;
    }
    for (uint32_t i = 0; i < selection->output_count; i++) {
        job->lives[selection->outputs[i]].uses++;
    }
}

/* Whether all its operands are scheduled. */
static bool is_ready(const allocator *job, const xr_selected *selected)
{
    bool ready = true;
    for (uint32_t k = 0; k < selected->count; k++) {
        const xr_value value = selected->in[k];
        ready &= job->lives[value].position || !varies(job, value) ||
                 job->selection->stage->code[value].op == XR_OP_INPUT;
    }
    return ready;
}

/* The value's only reader, if that can run now; or 0. Moving it up costs no register, as the one value takes
 * the other's place. A COPY stays where it is, because it may read a cell. */
static xr_value next_in_chain(const allocator *job, xr_value value)
{
    const life *made = &job->lives[value];
    const xr_selected *reader = &job->selected[made->reader];
    const bool can_move = xr_uses_accumulator(job->selected[value].op) && xr_uses_accumulator(reader->op) &&
                          reader->op != XR_OP_COPY && job->lives[made->reader].stretch == made->stretch;
    return made->uses == 1 && can_move && is_ready(job, reader) ? made->reader : 0;
}

/* Takes the operations in order, but follows the chain from each for as far as it goes. */
static void schedule(allocator *job)
{
    const xr_selected *selected = job->selected;
    for (xr_value first = 0; first < job->selection->stage->count; first++) {
        for (xr_value i = first; selected[i].op != XR_OP_CONSTANT && !job->lives[i].position;
             i = next_in_chain(job, i)) {
            XR_PUSH(job->selection->scratch, job->order, i);
            job->lives[i].position = (uint32_t)job->order.count;
            /* A SAMPLE's channels have no step of their own, and are ready when it is. */
            for (size_t k = 0; k < XR_COUNT(selected->out) && selected[i].op == XR_OP_SAMPLE; k++) {
                job->lives[selected[i].out[k]].position = selected[i].out[k] ? job->lives[i].position : 0;
            }
        }
    }
}

/* Makes the value live until that reader. A value from before a loop is needed by all its turns, so it lives
 * to the end of the outermost loop that it is read in and was not made in. */
static void note_reading(allocator *job, xr_value value, xr_value reader)
{
    life *read = &job->lives[value];
    const bool opens_loop = job->selected[reader].op == XR_OP_LOOP;
    for (xr_value loop = opens_loop ? reader : job->lives[reader].loop;
         loop && job->lives[loop].position > read->position; loop = job->lives[loop].loop) {
        reader = job->lives[loop].other_end;
    }
    read->end = job->lives[reader].position > job->lives[read->end].position ? reader : read->end;
}

/* Files each value under the last instruction that needs it. Those of the outputs go under 0, which never
 * runs. */
static void find_ends(allocator *job)
{
    const xr_selected_stage *selection = job->selection;
    for (size_t i = 0; i < job->order.count; i++) {
        const xr_value at = job->order.items[i];
        const xr_selected *selected = &selection->selected[at];
        for (uint32_t k = 0; k < selected->count; k++) {
            if (varies(job, selected->in[k])) {
                note_reading(job, selected->in[k], at);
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

/* Returns the offset of the first. */
static xr_operand reserve_words(allocator *job, uint32_t count)
{
    job->words += count;
    job->code->register_count = (job->words + XR_BATCH_LANES - 1) / XR_BATCH_LANES;
    return job->words - count;
}

/* Each new register is followed by a gap of 32 words. Without it, the same slice of every register would
 * compete for a few sets of the first-level cache. */
static xr_operand take_register(allocator *job)
{
    enum { GAP = 32 };
    return job->free.count ? job->free.items[--job->free.count] : reserve_words(job, XR_BATCH_LANES + GAP);
}

static void release_register(allocator *job, xr_operand place)
{
    if (place != XR_NO_OPERAND) {
        XR_PUSH(job->selection->scratch, job->free, place);
    }
}

static void release_values(allocator *job, xr_value reader)
{
    for (xr_value value = job->lives[reader].ending; value; value = job->lives[value].next) {
        release_register(job, job->lives[value].place);
    }
}

static xr_operand operand_for(allocator *job, xr_value value)
{
    if (varies(job, value)) {
        return job->lives[value].place;
    }
    XR_PUSH(job->selection->task, job->code->constants, value);
    return XR_CONSTANT_OPERAND | (job->code->first_constant + (uint32_t)job->code->constants.count - 1);
}

static xr_batch_step blank_step(uint32_t op)
{
    const xr_operand none = XR_NO_OPERAND;
    return (xr_batch_step){
        XR_OPCODE(op, 0, 0, 0), 0, none, {none, none, none, none}, {none, none, none, none}};
}

static void emit(allocator *job, xr_batch_step step)
{
    XR_PUSH(job->selection->task, job->code->steps, step);
}

/* Puts a constant in the accumulator, and in the register if one is given. Returns that. */
static xr_operand broadcast(allocator *job, xr_operand constant, xr_operand place)
{
    xr_batch_step step = blank_step(XR_OP_BROADCAST);
    step.in[0] = constant;
    step.out[0] = place;
    emit(job, step);
    return place;
}

/* The operand for the accumulator: the one that is there already, or else the first that varies. */
static uint32_t choose_accumulated(const allocator *job, const xr_selected *selected)
{
    uint32_t chosen = 0;
    for (uint32_t k = selected->count; k-- > 0;) {
        if (job->accumulated && selected->in[k] == job->accumulated) {
            return k;
        }
        chosen = varies(job, selected->in[k]) ? k : chosen;
    }
    return chosen;
}

static bool is_commutative(uint32_t op)
{
#define IS(name) op == XR_OP_##name ||
    return XR_COMMUTATIVE_OPS(IS) false;
#undef IS
}

/* Where the last two operands may change places, the machine has a form for one order only: the accumulator
 * first, and a constant last. Returns which operand is in the accumulator. */
static uint32_t arrange_operands(const allocator *job, xr_selected *selected)
{
    const uint32_t accumulated = choose_accumulated(job, selected), last = selected->count - 1;
    if (!is_commutative(selected->op) && selected->op != XR_OP_ADD_PRODUCT) {
        return accumulated;
    }
    const xr_value other = selected->in[last - 1];
    if (accumulated == last || !varies(job, other)) {
        selected->in[last - 1] = selected->in[last];
        selected->in[last] = other;
    }
    return accumulated - (accumulated == last);
}

/* Loads the accumulator unless it holds the operand already, and picks the form that suits the other
 * operands. */
static xr_batch_step accumulator_step(allocator *job, xr_selected selected)
{
    xr_batch_step step = blank_step(selected.op);
    const uint32_t accumulated = arrange_operands(job, &selected);
    const xr_value value = selected.in[accumulated];
    if (!varies(job, value)) {
        broadcast(job, operand_for(job, value), XR_NO_OPERAND);
    } else if (value != job->accumulated) {
        step.load = job->lives[value].place;
    }
    bool is_constant[2] = {false, false};
    for (uint32_t k = 0, count = 0; k < selected.count; k++) {
        if (k != accumulated) {
            is_constant[count] = !varies(job, selected.in[k]);
            step.in[count++] = operand_for(job, selected.in[k]);
        }
    }
    step.opcode = XR_OPCODE(selected.op, accumulated, is_constant[0], is_constant[1]);
    return step;
}

/* Whether all that reads the result of the operation at that place in the order is the next one. */
static bool stays_in_accumulator(const allocator *job, size_t index)
{
    const life *made = &job->lives[job->order.items[index]];
    const xr_value next = index + 1 < job->order.count ? job->order.items[index + 1] : 0;
    const xr_selected *reader = &job->selected[next];
    const bool is_stored = reader->op == XR_OP_STORE && reader->in[1] == job->order.items[index];
    return made->uses == 1 && made->reader == next && job->lives[next].stretch == made->stretch &&
           (xr_uses_accumulator(reader->op) || is_stored);
}

/* A STORE, an ARGUMENT and a RESULT each move a value to or from a fixed register, so they become COPYs. The
 * operands give up their registers first, and the result may take one of them. */
static void place_accumulator_step(allocator *job, size_t index)
{
    const xr_value at = job->order.items[index];
    const xr_selected *selected = &job->selected[at];
    const xr_operand call_word =
        job->code->call_words + job->selection->stage->code[at].detail * XR_BATCH_LANES;
    xr_batch_step step = blank_step(XR_OP_COPY);
    if (selected->op == XR_OP_STORE || selected->op == XR_OP_ARGUMENT) {
        step = accumulator_step(job, (xr_selected){XR_OP_COPY, 1, .in = {selected->in[selected->count - 1]}});
        step.out[0] = selected->op == XR_OP_STORE ? job->lives[selected->in[0]].place : call_word;
    } else if (selected->op == XR_OP_RESULT) {
        step.load = call_word;
    } else {
        step = accumulator_step(job, *selected);
    }
    release_values(job, at);
    if (selected->out[0]) {
        step.out[0] = job->lives[at].place =
            stays_in_accumulator(job, index) ? XR_NO_OPERAND : take_register(job);
    }
    job->accumulated = selected->out[0];
    emit(job, step);
}

/* Each end of a loop gets the step that it jumps to: a LOOP the one after its END_LOOP, and that the LOOP. */
static void link_loop(allocator *job, xr_batch_step *step, xr_value at)
{
    const uint32_t op = job->selected[at].op, number = (uint32_t)job->code->steps.count;
    if (op == XR_OP_LOOP) {
        job->lives[at].place = number;
    } else if (op == XR_OP_END_LOOP) {
        step->detail = job->lives[job->lives[at].other_end].place;
        job->code->steps.items[step->detail].detail = number + 1;
    }
}

/* A step that does not use the accumulator. Its operands are all registers, but for the level and the layer
 * of a SAMPLE, so any other constant borrows one. The results get their registers while the operands still
 * have theirs, so a step may read an operand after it has begun to write. */
static void place_register_step(allocator *job, xr_value at)
{
    const xr_selected *selected = &job->selected[at];
    xr_batch_step step = blank_step(selected->op);
    xr_operand borrowed[] = {XR_NO_OPERAND, XR_NO_OPERAND, XR_NO_OPERAND, XR_NO_OPERAND};
    step.detail = job->selection->stage->code[at].detail;
    for (uint32_t k = 0; k < selected->count; k++) {
        step.in[k] = operand_for(job, selected->in[k]);
        if (!xr_is_register(step.in[k]) && !(selected->op == XR_OP_SAMPLE && k >= 2)) {
            step.in[k] = borrowed[k] = broadcast(job, step.in[k], take_register(job));
        }
    }
    for (size_t k = 0; k < XR_COUNT(selected->out); k++) {
        if (selected->out[k]) {
            step.out[k] = job->lives[selected->out[k]].place = take_register(job);
        }
    }
    for (size_t k = 0; k < XR_COUNT(borrowed); k++) {
        release_register(job, borrowed[k]);
    }
    release_values(job, at);
    link_loop(job, &step, at);
    job->accumulated = 0;
    emit(job, step);
}

/* Ends the branches that end before this operation, and begins those that begin with it, the outer first. */
static void link_branches(allocator *job, xr_value at)
{
    const xr_branch *branches = job->selection->branches.items;
    for (; job->ended < job->selection->branches.count && branches[job->ended].end == at; job->ended++) {
        job->code->steps.items[branches[job->ended].step].detail = (uint32_t)job->code->steps.count;
        job->accumulated = 0;
    }
    for (xr_branch *branch = job->lives[at].branch; branch; branch = branch->inner) {
        xr_batch_step step = blank_step(branch->truth ? XR_OP_IF : XR_OP_IF_NOT);
        step.in[0] = job->lives[branch->mask].place;
        branch->step = (uint32_t)job->code->steps.count;
        job->accumulated = 0;
        emit(job, step);
    }
}

/* The inputs lie side by side with no gaps, where the kernels put them. */
static void place_inputs(allocator *job)
{
    for (uint32_t input = 0; input < XR_MAX_INPUTS; input++) {
        if (job->selection->inputs[input]) {
            XR_PUSH(job->selection->task, job->code->inputs, input);
            job->lives[job->selection->inputs[input]].place = reserve_words(job, XR_BATCH_LANES);
        }
    }
    if (job->code->caller) {
        job->code->call_words = reserve_words(job, XR_CALL_WORDS * XR_BATCH_LANES);
    }
}

void xr_assign_registers(xr_selected_stage *selection, xr_stage_code *code)
{
    allocator job = {selection, selection->selected, code,
                     .lives = XR_NEW_ARRAY(selection->scratch, life, selection->stage->count)};
    mark_branches(&job);
    count_uses(&job);
    schedule(&job);
    find_ends(&job);
    place_inputs(&job);
    for (size_t i = 0; i < job.order.count; i++) {
        const uint32_t op = selection->selected[job.order.items[i]].op;
        link_branches(&job, job.order.items[i]);
        if (xr_uses_accumulator(op) || op == XR_OP_STORE || op == XR_OP_ARGUMENT || op == XR_OP_RESULT) {
            place_accumulator_step(&job, i);
        } else {
            place_register_step(&job, job.order.items[i]);
        }
    }
    for (uint32_t i = 0; i < selection->output_count; i++) {
        /* The kernels read some outputs as whole vectors, so a constant there is spread over a register. */
        const xr_operand output = operand_for(&job, selection->outputs[i]);
        const bool needs_register = selection->output_in_register[i] && !xr_is_register(output);
        code->outputs[i] = needs_register ? broadcast(&job, output, take_register(&job)) : output;
    }
    emit(&job, blank_step(XR_OP_END));
}
