/* A loop is unrolled for as long as its condition is constant and it stays small. Any turns that are left
 * become a real loop, with a cell for each slot that they may change. */
#include "hlsl/lower/lower.h"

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
    xr_junction_jump(lowering, lowering->on_break, xr_emit1(lowering->builder, XR_OP_NOT, holds));
    uint32_t bits;
    return xr_is_constant(lowering->builder, holds, &bits);
}

/* Returns what test_condition does. */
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
    const xr_value *before = xr_slots_save(lowering, lowering->slots.count);

    builder->place = xr_hlsl_blame(lowering->unit, node->token);
    xr_loop_begin(builder, loop.running);
    load_cells(&loop);
    lowering->active = xr_cell_load(builder, loop.running);
    bool returns = lower_real_turn(&loop, node);
    builder->place = xr_hlsl_blame(lowering->unit, node->token);
    xr_loop_end(builder);

    xr_slots_restore(lowering, before, lowering->slots.count);
    load_cells(&loop);
    if (!loop.discards) {
        lowering->slots.items[lowering->discard_slot] = loop.was_discarded;
    }
    lowering->active = entering;
    if (returns) {
        xr_junction_jump(lowering, lowering->on_return, xr_cell_load(builder, loop.returned));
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

void xr_lower_loop(xr_lowering *lowering, const xr_node *loop)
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
    if (lowering->on_return->arrivals == returns) {
        lowering->active = entering;
    }
}
