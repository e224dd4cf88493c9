#include "core/reference/fragment.h"

static bool passes(xrast_compare compare, uint32_t incoming, uint32_t stored)
{
    switch (compare) {
    case XRAST_COMPARE_NEVER: return false;
    case XRAST_COMPARE_LESS: return incoming < stored;
    case XRAST_COMPARE_EQUAL: return incoming == stored;
    case XRAST_COMPARE_LEQUAL: return incoming <= stored;
    case XRAST_COMPARE_GREATER: return incoming > stored;
    case XRAST_COMPARE_NOT_EQUAL: return incoming != stored;
    case XRAST_COMPARE_GEQUAL: return incoming >= stored;
    default: return true;
    }
}

static uint8_t operate(xrast_stencil_op op, uint8_t stored, uint8_t reference)
{
    switch (op) {
    case XRAST_STENCIL_KEEP: return stored;
    case XRAST_STENCIL_ZERO: return 0;
    case XRAST_STENCIL_REPLACE: return reference;
    case XRAST_STENCIL_INCR_SAT: return stored == 255 ? stored : (uint8_t)(stored + 1);
    case XRAST_STENCIL_DECR_SAT: return stored == 0 ? stored : (uint8_t)(stored - 1);
    case XRAST_STENCIL_INVERT: return (uint8_t)~stored;
    case XRAST_STENCIL_INCR_WRAP: return (uint8_t)(stored + 1);
    default: return (uint8_t)(stored - 1);
    }
}

void xr_fragment_test(const xrast_state *state, xrast_fragment_event *fragment)
{
    const xrast_stencil_state *stencil = &state->stencil;
    const xrast_stencil_face *face = fragment->triangle->front_facing ? &stencil->front : &stencil->back;
    const uint8_t stored = fragment->before.stencil;
    fragment->stencil_passes =
        passes(face->compare, stencil->reference & stencil->read_mask, stored & stencil->read_mask);
    fragment->depth_passes = passes(state->depth.compare, fragment->depth, fragment->before.depth);

    if (!fragment->stencil_passes) {
        fragment->outcome = XRAST_OUTCOME_STENCIL_FAIL;
        fragment->stencil_op = face->fail;
    } else if (!fragment->depth_passes) {
        fragment->outcome = XRAST_OUTCOME_DEPTH_FAIL;
        fragment->stencil_op = face->depth_fail;
    } else {
        fragment->outcome = XRAST_OUTCOME_WRITTEN;
        fragment->stencil_op = face->pass;
        if (state->depth.write) {
            fragment->after.depth = fragment->depth;
        }
    }
    const uint8_t result = operate(fragment->stencil_op, stored, stencil->reference);
    fragment->after.stencil = (uint8_t)((stored & ~stencil->write_mask) | (result & stencil->write_mask));
}
