/* Blocks, branches, loops and jumps: the slots of the path being followed, and the junctions where paths
 * meet. The program that comes out has no branches, so
 *
 *     if (c) { x = a; } else { x = b; }      becomes      x = select(c, a, b)
 *
 * A break, a continue or a return takes its lanes off the path, and leaves their slots at a junction. When
 * lowering gets to that point, selects join them to the lanes that came the ordinary way. */
#include "hlsl/lower/lower.h"

void xr_slots_add(xr_lowering *lowering, xr_variable *variable, const xr_value *values)
{
    uint32_t size = variable->declaration.type->size;
    xr_hlsl_spend(lowering->unit, lowering->token, 1 + 2 * (size_t)size);
    variable->slot = (uint32_t)lowering->slots.count;
    variable->is_live = true;
    for (uint32_t i = 0; i < size; i++) {
        XR_PUSH(lowering->unit->task, lowering->slots, values ? values[i] : XR_ZERO);
    }
}

/* This and the next take the slots that can change, up to `count`. */
static xr_value *save_slots(xr_lowering *lowering, size_t count)
{
    return xr_lower_copy(lowering, lowering->slots.items + lowering->discard_slot,
                         count - lowering->discard_slot);
}

static void restore_slots(xr_lowering *lowering, const xr_value *saved, size_t count)
{
    memcpy(lowering->slots.items + lowering->discard_slot, saved,
           (count - lowering->discard_slot) * sizeof *saved);
}

xr_junction xr_junction_open(const xr_lowering *lowering)
{
    return (xr_junction){.count = lowering->slots.count};
}

/* Sends the active lanes in the mask to the junction. The rest stay on the path. */
static void jump(xr_lowering *lowering, xr_junction *junction, xr_value mask)
{
    xr_builder *builder = lowering->builder;
    xr_value leaving = xr_emit2(builder, XR_OP_AND, lowering->active, mask);
    if (leaving == XR_ZERO) {
        return;
    }
    /* The lanes that arrived earlier keep what they brought, and all others take the present values. */
    if (junction->slots) {
        const xr_value *present = lowering->slots.items + lowering->discard_slot;
        size_t count = junction->count - lowering->discard_slot;
        xr_hlsl_spend(lowering->unit, lowering->token, count);
        for (size_t i = 0; i < count; i++) {
            junction->slots[i] = xr_select(builder, junction->mask, junction->slots[i], present[i]);
        }
    } else {
        junction->slots = save_slots(lowering, junction->count);
    }
    junction->arrivals++;
    junction->mask = xr_emit2(builder, XR_OP_OR, junction->mask, leaving);
    lowering->active = xr_emit2(builder, XR_OP_AND, lowering->active, xr_emit1(builder, XR_OP_NOT, mask));
}

void xr_junction_close(xr_lowering *lowering, xr_junction *junction)
{
    if (junction->slots) {
        jump(lowering, junction, XR_TRUE);
        restore_slots(lowering, junction->slots, junction->count);
        lowering->active = junction->mask;
    }
}

/* All the block's variables get their slots as it begins, so that every junction inside it has the same. */
static void lower_block(xr_lowering *lowering, const xr_node *block)
{
    size_t outer_count = lowering->slots.count, locals = block->locals->count;
    for (size_t i = 0; i < locals; i++) {
        xr_slots_add(lowering, block->locals->items[i], NULL);
    }
    for (size_t i = 0; i < block->count && lowering->active != XR_ZERO; i++) {
        xr_lower_statement(lowering, block->children[i]);
    }
    for (size_t i = 0; i < locals; i++) {
        block->locals->items[i]->is_live = false;
    }
    lowering->slots.count = outer_count;
}

/* Returns whether every lane that entered the branch has come out at its end. */
static bool lower_branch(xr_lowering *lowering, const xr_node *branch, xr_value outer, xr_value condition)
{
    xr_value entering = xr_emit2(lowering->builder, XR_OP_AND, outer, condition);
    lowering->active = entering;
    xr_lower_statement(lowering, branch);
    return lowering->active == entering;
}

/* Both sides are lowered from the same slots, and then joined. A constant condition lowers only one side. */
static void lower_if(xr_lowering *lowering, const xr_node *node)
{
    xr_builder *builder = lowering->builder;
    xr_value condition = xr_lower_expression(lowering, node->children[0])[0], outer = lowering->active;
    uint32_t holds;
    if (xr_is_constant(builder, condition, &holds)) {
        xr_lower_statement(lowering, node->children[holds ? 1 : 2]);
        return;
    }
    xr_junction end = xr_junction_open(lowering);
    const xr_value *before = save_slots(lowering, end.count);
    bool keeps_lanes = lower_branch(lowering, node->children[1], outer, condition);
    xr_value after_then = lowering->active;
    if (after_then != XR_ZERO) {
        /* The bare condition tells the two paths apart, and is cheaper than their masks. */
        end = (xr_junction){end.count, save_slots(lowering, end.count), condition, 1};
    }
    restore_slots(lowering, before, end.count);
    keeps_lanes &= lower_branch(lowering, node->children[2], outer, xr_emit1(builder, XR_OP_NOT, condition));
    /* Unless a jump took lanes away, the mask is the one from before. Using that very value lets a constant
     * mask stay constant. */
    xr_value after_both = keeps_lanes ? outer : xr_emit2(builder, XR_OP_OR, after_then, lowering->active);
    xr_junction_close(lowering, &end);
    lowering->active = after_both;
}

static xr_value case_mask(xr_lowering *lowering, const xr_node *label, xr_value selector)
{
    xr_value number = xr_constant_bits(lowering->builder, (uint32_t)(int64_t)label->number);
    return xr_emit2(lowering->builder, XR_OP_INT_EQUAL, selector, number);
}

/* The lanes whose selector equals no label. */
static xr_value default_mask(xr_lowering *lowering, const xr_node *node, xr_value selector)
{
    xr_value matched = XR_ZERO;
    for (size_t i = 1; i < node->count; i++) {
        const xr_node *child = node->children[i];
        if (child->kind == XR_NODE_CASE && child->children[0]) {
            matched = xr_emit2(lowering->builder, XR_OP_OR, matched,
                               case_mask(lowering, child->children[0], selector));
        }
    }
    return xr_emit1(lowering->builder, XR_OP_NOT, matched);
}

/* Lets those lanes join the path, with the slots that they had as the switch began. */
static void enter_case(xr_lowering *lowering, const xr_junction *start, xr_value mask)
{
    xr_junction label = {start->count, NULL, xr_emit2(lowering->builder, XR_OP_AND, start->mask, mask), 1};
    if (label.mask != XR_ZERO) {
        label.slots = xr_lower_copy(lowering, start->slots, start->count - lowering->discard_slot);
        xr_junction_close(lowering, &label);
    }
}

/* Every lane first leaves the path, and joins it again at its label. With no default, the rest do so at the
 * end. */
static void lower_switch(xr_lowering *lowering, const xr_node *node)
{
    xr_value selector = xr_lower_expression(lowering, node->children[0])[0];
    xr_value unmatched = default_mask(lowering, node, selector);
    xr_junction start = xr_junction_open(lowering), end = start, *outer_break = lowering->on_break;
    jump(lowering, &start, XR_TRUE);
    lowering->on_break = &end;
    xr_hlsl_spend(lowering->unit, node->token, node->count);
    for (size_t i = 1; i < node->count; i++) {
        const xr_node *child = node->children[i];
        if (child->kind != XR_NODE_CASE) {
            xr_lower_statement(lowering, child);
        } else if (child->children[0]) {
            enter_case(lowering, &start, case_mask(lowering, child->children[0], selector));
        } else {
            enter_case(lowering, &start, unmatched);
            unmatched = XR_ZERO;
        }
    }
    enter_case(lowering, &start, unmatched);
    xr_junction_close(lowering, &end);
    lowering->on_break = outer_break;
}

/* A loop is unrolled for as long as its condition is constant and it stays within these budgets, of
 * instructions and of work. Its counter is then a constant in each turn, so an array that it indexes needs no
 * selects. Any turns that are left become a real loop, with a cell for each slot that they may change. */
enum {
    UNROLLED_INSTRUCTIONS = 1 << 13,
    UNROLLED_WORK = 1 << 19,
    /* Once lanes have left early, a real loop is the quicker: it stops when they all have. */
    DIVERGED_INSTRUCTIONS = 1 << 8,
};

/* The children of a loop. */
enum { BODY, STEP, CONDITION };

/* Sends the lanes that fail the condition to the loop's end. Returns whether it was constant. */
static bool test_condition(xr_lowering *lowering, const xr_node *loop)
{
    if (!loop->children[CONDITION] || lowering->active == XR_ZERO) {
        return true;
    }
    xr_value holds = xr_lower_expression(lowering, loop->children[CONDITION])[0];
    jump(lowering, lowering->on_break, xr_emit1(lowering->builder, XR_OP_NOT, holds));
    uint32_t bits;
    return xr_is_constant(lowering->builder, holds, &bits);
}

/* The body, the step, and the test for the next turn. Returns whether that condition was constant. */
static bool lower_turn(xr_lowering *lowering, const xr_node *loop)
{
    xr_junction end = xr_junction_open(lowering), *outer_continue = lowering->on_continue;
    lowering->on_continue = &end;
    xr_lower_statement(lowering, loop->children[BODY]);
    lowering->on_continue = outer_continue;
    xr_junction_close(lowering, &end);
    xr_lower_statement(lowering, loop->children[STEP]);
    return test_condition(lowering, loop);
}

typedef struct carried_slot {
    size_t slot;
    xr_cell cell;
} carried_slot;

typedef struct real_loop {
    xr_lowering *lowering;
    xr_value *may_change; /* For each slot: XR_TRUE or XR_ZERO. */
    XR_LIST(carried_slot) carried;
    xr_cell running, returned; /* The lanes that go round again, and those that have left by a return. */
    xr_value was_discarded;    /* before the loop */
    bool discards;
} real_loop;

static void mark_slots(const real_loop *loop, size_t start, size_t count)
{
    xr_hlsl_spend(loop->lowering->unit, loop->lowering->token, count);
    for (size_t i = start; i < start + count; i++) {
        loop->may_change[i] = XR_TRUE;
    }
}

/* Marks the member that is written, or the whole of the outermost array or vector that it is in. */
static void mark_target(const real_loop *loop, const xr_node *target)
{
    size_t offset = 0, size = target->type->size;
    for (; xr_node_is_part(target); target = target->children[0]) {
        offset = target->kind == XR_NODE_MEMBER ? offset + target->member->offset : 0;
        size = target->kind == XR_NODE_MEMBER ? size : target->children[0]->type->size;
    }
    if (target->variable->is_live) {
        mark_slots(loop, target->variable->slot + offset, size);
    }
}

/* A call may write any global that is ever written, and an intrinsic with no result may be clip(). */
static void mark_writes(const xr_node *node, void *context)
{
    const real_loop *loop = context;
    const xr_lowering *lowering = loop->lowering;
    for (size_t i = 0; i < node->count; i++) {
        if (xr_node_writes(node, i)) {
            mark_target(loop, node->children[i]);
        }
    }
    if (node->kind == XR_NODE_RETURN && node->children[0]) {
        mark_slots(loop, lowering->result_slot, node->children[0]->type->size);
    } else if (node->kind == XR_NODE_CALL) {
        mark_slots(loop, lowering->discard_slot, lowering->first_local_slot - lowering->discard_slot);
    } else if (node->kind == XR_NODE_DISCARD || (node->kind == XR_NODE_INTRINSIC && !node->type->size)) {
        mark_slots(loop, lowering->discard_slot, 1);
    }
}

/* The body of a real loop is lowered once for all its turns, so what it may write has to be known first.
 * Those slots go through cells, and the others keep their values, constants included. */
static void create_cells(real_loop *loop, const xr_node *node)
{
    xr_lowering *lowering = loop->lowering;
    loop->may_change = xr_lower_allocate(lowering, lowering->slots.count);
    xr_node_walk(lowering->unit, node, mark_writes, loop);
    for (size_t i = lowering->discard_slot; i < lowering->slots.count; i++) {
        if (loop->may_change[i] == XR_TRUE) {
            carried_slot carried = {i, xr_cell_create(lowering->builder, lowering->slots.items[i])};
            XR_PUSH(lowering->unit->task, loop->carried, carried);
        }
    }
    loop->running = xr_cell_create(lowering->builder, lowering->active);
    loop->returned = xr_cell_create(lowering->builder, XR_ZERO);
}

static void load_cells(const real_loop *loop)
{
    for (size_t i = 0; i < loop->carried.count; i++) {
        const carried_slot *carried = &loop->carried.items[i];
        loop->lowering->slots.items[carried->slot] = xr_cell_load(loop->lowering->builder, carried->cell);
    }
}

/* The lanes that share a quad with one in the mask. Where a derivative is not zero, the neighbour differs. */
static xr_value whole_quads(xr_builder *builder, xr_value mask)
{
    static const xr_op differences[] = {XR_OP_DDX, XR_OP_DDY};
    for (size_t i = 0; i < XR_COUNT(differences); i++) {
        xr_value change =
            xr_emit1(builder, differences[i], xr_lower_cast(builder, mask, XR_SCALAR_BOOL, XR_SCALAR_FLOAT));
        mask = xr_emit2(builder, XR_OP_OR, mask,
                        xr_lower_cast(builder, change, XR_SCALAR_FLOAT, XR_SCALAR_BOOL));
    }
    return mask;
}

/* A discard may be the loop's only way out, or may guard it from values with which it never ends. So a
 * discarded lane goes round only while a neighbour does, whose derivatives need it. */
static xr_value without_idle_discards(const xr_lowering *lowering, xr_value again)
{
    xr_builder *builder = lowering->builder;
    xr_value live = xr_emit2(builder, XR_OP_AND, again,
                             xr_emit1(builder, XR_OP_NOT, lowering->slots.items[lowering->discard_slot]));
    return xr_emit2(builder, XR_OP_AND, again, whole_quads(builder, live));
}

/* Lowers one turn, and joins all the paths out of it, so that each lane stores what it ended with. Returns
 * whether any of them was a return. */
static bool lower_real_turn(real_loop *loop, const xr_node *node)
{
    xr_lowering *lowering = loop->lowering;
    xr_builder *builder = lowering->builder;
    xr_junction broken = xr_junction_open(lowering), returned = broken;
    xr_junction *outer_break = lowering->on_break, *outer_return = lowering->on_return;
    xr_value turn_began_with = lowering->slots.items[lowering->discard_slot];
    lowering->on_break = &broken;
    lowering->on_return = &returned;
    lower_turn(lowering, node);
    lowering->on_break = outer_break;
    lowering->on_return = outer_return;

    xr_value again = lowering->active;
    xr_cell_store(builder, loop->returned, returned.mask);
    xr_junction_close(lowering, &broken);
    xr_junction_close(lowering, &returned);
    for (size_t i = 0; i < loop->carried.count; i++) {
        xr_cell_store(builder, loop->carried.items[i].cell,
                      lowering->slots.items[loop->carried.items[i].slot]);
    }
    loop->discards = lowering->slots.items[lowering->discard_slot] != turn_began_with;
    bool any_discarded = loop->discards || loop->was_discarded != XR_ZERO;
    xr_cell_store(builder, loop->running, any_discarded ? without_idle_discards(lowering, again) : again);
    return returned.slots != NULL;
}

static void lower_real_loop(xr_lowering *lowering, const xr_node *node)
{
    xr_builder *builder = lowering->builder;
    real_loop loop = {.lowering = lowering, .was_discarded = lowering->slots.items[lowering->discard_slot]};
    create_cells(&loop, node);
    xr_value entering = lowering->active;
    const xr_value *before = save_slots(lowering, lowering->slots.count);

    builder->place = xr_hlsl_blame(lowering->unit, node->token);
    xr_loop_begin(builder, loop.running);
    load_cells(&loop);
    lowering->active = xr_cell_load(builder, loop.running);
    bool returns = lower_real_turn(&loop, node);
    builder->place = xr_hlsl_blame(lowering->unit, node->token);
    xr_loop_end(builder);

    /* No value from inside the loop may be used after it, so all comes from before it or from a cell. */
    restore_slots(lowering, before, lowering->slots.count);
    load_cells(&loop);
    /* A call was only suspected of discarding. If the mask stays a constant, the draw can test depth before
     * it shades. */
    if (!loop.discards) {
        lowering->slots.items[lowering->discard_slot] = loop.was_discarded;
    }
    lowering->active = entering;
    /* The lanes that met a "return" only left the loop. Now they leave the function. */
    if (returns) {
        jump(lowering, lowering->on_return, xr_cell_load(builder, loop.returned));
    }
}

/* Returns false if turns are left. */
static bool unroll(xr_lowering *lowering, const xr_node *loop)
{
    size_t first_size = lowering->builder->code.count, first_work = lowering->unit->work;
    xr_value entering = lowering->active;
    bool is_constant = loop->token->kind == XR_TOKEN_DO || test_condition(lowering, loop);
    while (lowering->active != XR_ZERO) {
        size_t size = lowering->builder->code.count, work = lowering->unit->work;
        size_t budget = lowering->active == entering ? UNROLLED_INSTRUCTIONS : DIVERGED_INSTRUCTIONS;
        /* Unrolling also stops at a quarter of either limit, to leave room for the rest of the shader. */
        if (!is_constant || size - first_size > budget || size > XR_MAX_INSTRUCTIONS / 4 ||
            work - first_work > UNROLLED_WORK || work > XR_HLSL_MAX_WORK / 4) {
            return false;
        }
        xr_value active = lowering->active;
        size_t exits = lowering->on_break->arrivals + lowering->on_return->arrivals;
        is_constant = lower_turn(lowering, loop);
        /* If no lane left, the mask is the same, though the joins of the turn have made it a new value. */
        if (lowering->on_break->arrivals + lowering->on_return->arrivals == exits) {
            lowering->active = active;
        }
    }
    return true;
}

static void lower_loop(xr_lowering *lowering, const xr_node *loop)
{
    xr_junction end = xr_junction_open(lowering), *outer_break = lowering->on_break;
    xr_value entering = lowering->active;
    size_t returns = lowering->on_return->arrivals;
    lowering->on_break = &end;
    if (!unroll(lowering, loop)) {
        lower_real_loop(lowering, loop);
    }
    lowering->on_break = outer_break;
    xr_junction_close(lowering, &end);
    /* Every lane that entered has come out, unless some returned. */
    if (lowering->on_return->arrivals == returns) {
        lowering->active = entering;
    }
}

static void lower_return(xr_lowering *lowering, const xr_node *value)
{
    if (value) {
        const xr_value *result = xr_lower_expression(lowering, value);
        memcpy(lowering->slots.items + lowering->result_slot, result, value->type->size * sizeof *result);
    }
    jump(lowering, lowering->on_return, XR_TRUE);
}

void xr_lower_statement(xr_lowering *lowering, const xr_node *node)
{
    if (!node || lowering->active == XR_ZERO) {
        return;
    }
    xr_hlsl_descend(lowering->unit, node->token, &lowering->depth, XR_HLSL_MAX_INLINED_DEPTH);
    xr_hlsl_spend(lowering->unit, node->token, 1);
    lowering->token = node->token;
    lowering->builder->place = xr_hlsl_blame(lowering->unit, node->token);
    switch (node->kind) {
    case XR_NODE_BLOCK: lower_block(lowering, node); break;
    case XR_NODE_IF: lower_if(lowering, node); break;
    case XR_NODE_LOOP: lower_loop(lowering, node); break;
    case XR_NODE_SWITCH: lower_switch(lowering, node); break;
    case XR_NODE_BREAK: jump(lowering, lowering->on_break, XR_TRUE); break;
    case XR_NODE_CONTINUE: jump(lowering, lowering->on_continue, XR_TRUE); break;
    case XR_NODE_RETURN: lower_return(lowering, node->children[0]); break;
    case XR_NODE_DISCARD:
        /* The lane goes on, as its neighbours' derivatives need it. */
        xr_lower_require_fragment(lowering, node->token, "");
        lowering->slots.items[lowering->discard_slot] = XR_TRUE;
        break;
    default: xr_lower_expression(lowering, node); break;
    }
    lowering->depth--;
}
