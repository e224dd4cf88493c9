/* The two tests that decide whether a sample is drawn.
 *
 * The depth buffer holds how far away the surface last drawn at each sample was. Passing only what is nearer
 * hides surfaces in whatever order they come. Passing only what is farther draws just the hidden ones.
 *
 * The stencil buffer holds a byte that means what the draws make it mean. One draw marks samples, and a later
 * one is let through only where it finds the mark. */
#include "core/reference/reference.h"

/* Both tests read "incoming OP stored". */
static bool passes(xrast_compare compare, bool is_less, bool is_equal)
{
    const bool is_greater = !is_less && !is_equal;
    switch (compare) {
    case XRAST_COMPARE_NEVER: return false;
    case XRAST_COMPARE_LESS: return is_less;
    case XRAST_COMPARE_EQUAL: return is_equal;
    case XRAST_COMPARE_LEQUAL: return is_less || is_equal;
    case XRAST_COMPARE_GREATER: return is_greater;
    case XRAST_COMPARE_NOT_EQUAL: return !is_equal;
    case XRAST_COMPARE_GEQUAL: return is_greater || is_equal;
    case XRAST_COMPARE_ALWAYS: return true;
    }
    return false;
}

/* (reference & read_mask) OP (stored & read_mask). The mask lets each effect keep to bits of its own. */
static bool stencil_passes(const xrast_stencil_state *stencil, xrast_compare compare, uint8_t stored)
{
    const uint8_t incoming = stencil->reference & stencil->read_mask;
    const uint8_t masked = stored & stencil->read_mask;
    return passes(compare, incoming < masked, incoming == masked);
}

/* "Less" means nearer, whichever way the target counts. Depths are compared as they would be stored, so two
 * surfaces that round to the same value are equal. */
static bool depth_passes(const xr_draw *draw, uint32_t incoming, uint32_t stored)
{
    return passes(draw->state.depth.compare, xrast_depth_is_nearer(&draw->format, incoming, stored),
                  incoming == stored);
}

/* What becomes of the stored byte. Replace leaves a mark, and the increments and decrements count surfaces.
 * The Sat forms stop at 0 and 255. The Wrap forms go round, so their count is the same in any order. */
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
    case XRAST_STENCIL_DECR_WRAP: return (uint8_t)(stored - 1);
    }
    return stored;
}

/* The stencil test comes first. Each of the three outcomes has a stencil operation of its own, so a sample
 * that is not drawn can still leave a mark; only one that passes both tests writes its depth. Front and back
 * faces have separate states, which lets a shadow volume count in on one and out on the other. */
void xr_test_sample(const xr_draw *draw, xrast_fragment_event *sample)
{
    const xrast_stencil_state *stencil = &draw->state.stencil;
    const xrast_stencil_face *face = sample->triangle->front_facing ? &stencil->front : &stencil->back;
    const uint8_t stored = sample->before.stencil;
    sample->stencil_passes = stencil_passes(stencil, face->compare, stored);
    sample->depth_passes = depth_passes(draw, sample->depth, sample->before.depth);

    if (!sample->stencil_passes) {
        sample->outcome = XRAST_OUTCOME_STENCIL_FAIL;
        sample->stencil_op = face->fail;
    } else if (!sample->depth_passes) {
        sample->outcome = XRAST_OUTCOME_DEPTH_FAIL;
        sample->stencil_op = face->depth_fail;
    } else {
        sample->outcome = XRAST_OUTCOME_WRITTEN;
        sample->stencil_op = face->pass;
        if (draw->state.depth.write) {
            sample->after.depth = sample->depth;
        }
    }

    /* The operation works on all eight bits, and then only those of the write mask are stored. */
    const uint8_t result = operate(sample->stencil_op, stored, stencil->reference);
    sample->after.stencil = (uint8_t)((stored & ~stencil->write_mask) | (result & stencil->write_mask));
}
