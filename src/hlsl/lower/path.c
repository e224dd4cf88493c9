/* The slots of the present path, and the junctions where paths meet. */
#include <string.h>

#include "hlsl/lower/lower.h"

void xr_slots_add(xr_lowering *lowering, xr_variable *variable, const xr_value *values)
{
    uint32_t size = variable->declaration.type->size;
    xr_hlsl_spend(lowering->unit, lowering->token, 1 + 2 * (size_t)size);
    variable->slot = (uint32_t)lowering->slots.count;
    variable->is_live = true;
    for (uint32_t i = 0; i < size; i++) {
        XR_PUSH(lowering->unit->task, lowering->slots, values ? values[i] : lowering->zero);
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

bool xr_mask_is_empty(const xr_lowering *lowering, xr_value mask)
{
    uint32_t bits;
    return xr_is_constant(lowering->builder, mask, &bits) && bits == 0;
}

xr_junction xr_junction_open(const xr_lowering *lowering)
{
    return (xr_junction){.count = lowering->slots.count, .mask = lowering->zero};
}

void xr_junction_jump(xr_lowering *lowering, xr_junction *junction, xr_value mask)
{
    xr_builder *builder = lowering->builder;
    xr_value leaving = xr_emit2(builder, XR_OP_AND, lowering->active, mask);
    if (xr_mask_is_empty(lowering, leaving)) {
        return;
    }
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
        xr_junction_jump(lowering, junction, lowering->all_lanes);
        xr_slots_restore(lowering, junction->slots, junction->count);
        lowering->active = junction->mask;
    }
}
