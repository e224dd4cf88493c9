/* Blocks, branches and jumps: the slots of the path being followed, and the junctions where paths meet. */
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

xr_value *xr_slots_save(xr_lowering *lowering, size_t count)
{
    return xr_lower_copy(lowering, lowering->slots.items + lowering->discard_slot,
                         count - lowering->discard_slot);
}

void xr_slots_restore(xr_lowering *lowering, const xr_value *saved, size_t count)
{
    memcpy(lowering->slots.items + lowering->discard_slot, saved,
           (count - lowering->discard_slot) * sizeof *saved);
}

xr_junction xr_junction_open(const xr_lowering *lowering)
{
    return (xr_junction){.count = lowering->slots.count};
}

void xr_junction_jump(xr_lowering *lowering, xr_junction *junction, xr_value mask)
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
        junction->slots = xr_slots_save(lowering, junction->count);
    }
    junction->arrivals++;
    junction->mask = xr_emit2(builder, XR_OP_OR, junction->mask, leaving);
    lowering->active = xr_emit2(builder, XR_OP_AND, lowering->active, xr_emit1(builder, XR_OP_NOT, mask));
}

void xr_junction_close(xr_lowering *lowering, xr_junction *junction)
{
    if (junction->slots) {
        xr_junction_jump(lowering, junction, XR_TRUE);
        xr_slots_restore(lowering, junction->slots, junction->count);
        lowering->active = junction->mask;
    }
}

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

/* Both sides are lowered from the same slots, and then joined. A constant condition lowers only its own side.
 */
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
    const xr_value *before = xr_slots_save(lowering, end.count);
    bool keeps_lanes = lower_branch(lowering, node->children[1], outer, condition);
    xr_value after_then = lowering->active;
    if (after_then != XR_ZERO) {
        /* The bare condition tells the two paths apart, and is cheaper than their masks. */
        end = (xr_junction){end.count, xr_slots_save(lowering, end.count), condition, 1};
    }
    xr_slots_restore(lowering, before, end.count);
    keeps_lanes &= lower_branch(lowering, node->children[2], outer, xr_emit1(builder, XR_OP_NOT, condition));
    xr_value after_both = keeps_lanes ? outer : xr_emit2(builder, XR_OP_OR, after_then, lowering->active);
    xr_junction_close(lowering, &end);
    lowering->active = after_both;
}

static xr_value case_mask(xr_lowering *lowering, const xr_node *label, xr_value selector)
{
    xr_value number = xr_constant_bits(lowering->builder, (uint32_t)(int64_t)label->number);
    return xr_emit2(lowering->builder, XR_OP_INT_EQUAL, selector, number);
}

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
    xr_junction_jump(lowering, &start, XR_TRUE);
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

static void lower_return(xr_lowering *lowering, const xr_node *value)
{
    if (value) {
        const xr_value *result = xr_lower_expression(lowering, value);
        memcpy(lowering->slots.items + lowering->result_slot, result, value->type->size * sizeof *result);
    }
    xr_junction_jump(lowering, lowering->on_return, XR_TRUE);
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
    case XR_NODE_LOOP: xr_lower_loop(lowering, node); break;
    case XR_NODE_SWITCH: lower_switch(lowering, node); break;
    case XR_NODE_BREAK: xr_junction_jump(lowering, lowering->on_break, XR_TRUE); break;
    case XR_NODE_CONTINUE: xr_junction_jump(lowering, lowering->on_continue, XR_TRUE); break;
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
