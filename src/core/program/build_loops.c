/* Loops and their cells. The limit on turns is counted in ordinary instructions, lane by lane, so that
 * whether a draw fails does not depend on how its lanes were batched. */
#include "core/program/draft.h"

xr_cell xr_cell_create(xr_builder *builder, xr_value first)
{
    return xr_append(builder, (xr_instruction){.op = XR_OP_CELL, .operands = {first}});
}

xr_value xr_cell_load(xr_builder *builder, xr_cell cell)
{
    return xr_append(builder, (xr_instruction){.op = XR_OP_LOAD, .operands = {cell}});
}

static void store_all_lanes(xr_builder *builder, xr_cell cell, xr_value value)
{
    xr_append(builder, (xr_instruction){.op = XR_OP_STORE, .operands = {cell, value}});
}

static const xr_open_loop *innermost(const xr_builder *builder)
{
    return builder->open_loops.count ? &builder->open_loops.items[builder->open_loops.count - 1] : NULL;
}

void xr_cell_store(xr_builder *builder, xr_cell cell, xr_value value)
{
    if (innermost(builder)) {
        value = xr_select(builder, innermost(builder)->active, value, xr_cell_load(builder, cell));
    }
    store_all_lanes(builder, cell, value);
}

void xr_loop_begin(xr_builder *builder, xr_cell running)
{
    if (!builder->turns) {
        builder->turns = xr_cell_create(builder, xr_constant_bits(builder, 0));
        builder->overrun = xr_cell_create(builder, xr_constant_bits(builder, 0));
    }
    const xr_value allowed = innermost(builder)
                                 ? innermost(builder)->active
                                 : xr_append(builder, (xr_instruction){.op = XR_OP_LANE_IN_USE});
    store_all_lanes(builder, running, xr_emit2(builder, XR_OP_AND, xr_cell_load(builder, running), allowed));
    xr_append(builder, (xr_instruction){.op = XR_OP_LOOP, .operands = {running}});

    XR_PUSH(builder->task, builder->loops, builder->place);
    const xr_open_loop loop = {running, xr_cell_load(builder, running), (uint32_t)builder->loops.count,
                               builder->code.count};
    XR_PUSH(builder->task, builder->open_loops, loop);
}

void xr_loop_end(xr_builder *builder)
{
    const xr_open_loop loop = builder->open_loops.items[--builder->open_loops.count];
    const uint32_t weight = 1 + (uint32_t)(builder->code.count - loop.start) / XR_TURN_INSTRUCTIONS;
    const xr_value turns =
        xr_emit2(builder, XR_OP_INT_ADD, xr_cell_load(builder, builder->turns),
                 xr_emit2(builder, XR_OP_AND, loop.active, xr_constant_bits(builder, weight)));
    store_all_lanes(builder, builder->turns, turns);

    const xr_value running = xr_cell_load(builder, loop.running);
    const xr_value spent =
        xr_emit2(builder, XR_OP_INT_LESS, xr_constant_bits(builder, XR_MAX_LOOP_TURNS), turns);
    const xr_value stopped = xr_emit2(builder, XR_OP_AND, running, spent);
    const xr_value blamed = xr_constant_bits(builder, loop.number);
    store_all_lanes(builder, builder->overrun,
                    xr_select(builder, stopped, blamed, xr_cell_load(builder, builder->overrun)));
    store_all_lanes(builder, loop.running, xr_emit2(builder, XR_OP_XOR, running, stopped));
    xr_append(builder, (xr_instruction){.op = XR_OP_END_LOOP});
}
