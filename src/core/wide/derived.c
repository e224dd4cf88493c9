/* Turns a state into masks and ranges, so that one loop serves many states with no branch inside it. */
#include "core/wide/wide.h"

#define COLOR_BYTES 0x00FFFFFFU
#define ALPHA_BYTE 0xFF000000U

/* Turns any compare function into one addition and one comparison.
 *
 * Take the 32-bit numbers as a circle. The values that a test can meet lie `step` apart on it, starting from
 * `least`. A compare function passes some of three groups: those below `equal`, `equal` itself, and those
 * above it. On a circle any choice of these is one arc, even NotEqual, and a value is on an arc if value -
 * first < length. Vectors compare only signed numbers, so both sides are moved by 2^31. */
static inline xr_comparison comparison_for(xrast_compare compare, uint32_t least, uint32_t equal,
                                           uint32_t step)
{
    const bool below = compare & 1, same = compare & 2, above = compare & 4;
    const uint32_t first = same ? (below ? least : equal) : (above ? equal + step : least);
    uint32_t length = (below ? equal - least : 0) + (same ? step : 0) + (above ? least - (equal + step) : 0);
    if (same && length == 0) {
        length = UINT32_MAX; /* The whole circle. No test meets the one number that this leaves out. */
    }
    return (xr_comparison){0x80000000U - first, (int32_t)(length ^ 0x80000000U)};
}

/* Less and greater change places, which are the lowest and highest of a function's three bits. */
static xrast_compare reversed(xrast_compare compare)
{
    return (xrast_compare)((compare & 2) | (compare & 1) << 2 | compare >> 2);
}

/* Zero subtracts 255, which stops at 0. Replace adds 255, which stops at 255, and then subtracts down to the
 * reference. DecrWrap adds 255 and wraps. */
static xr_derived_op operation_for(xrast_stencil_op op, uint8_t reference)
{
    const uint32_t one = 1U << XR_STENCIL_SHIFT, all = 255 * one;
    switch (op) {
    case XRAST_STENCIL_KEEP: break;
    case XRAST_STENCIL_ZERO: return (xr_derived_op){.lowered = all};
    case XRAST_STENCIL_REPLACE: return (xr_derived_op){.raised = all, .lowered = all - reference * one};
    case XRAST_STENCIL_INCR_SAT: return (xr_derived_op){.raised = one};
    case XRAST_STENCIL_DECR_SAT: return (xr_derived_op){.lowered = one};
    case XRAST_STENCIL_INVERT: return (xr_derived_op){.flipped = all};
    case XRAST_STENCIL_INCR_WRAP: return (xr_derived_op){.wrapped = one};
    case XRAST_STENCIL_DECR_WRAP: return (xr_derived_op){.wrapped = all};
    }
    return (xr_derived_op){0};
}

xr_derived_tests xr_derive_tests(const xr_draw *draw)
{
    const xrast_depth_state *depth = &draw->state.depth;
    const xrast_stencil_state *stencil = &draw->state.stencil;
    const xrast_compare depth_compare = draw->format.reversed_z ? reversed(depth->compare) : depth->compare;
    const uint32_t reference = (uint32_t)(stencil->reference & stencil->read_mask) << XR_STENCIL_SHIFT;
    xr_derived_tests derived = {
        .depth = depth->write                             ? XR_WRITTEN
                 : depth->compare == XRAST_COMPARE_ALWAYS ? XR_UNUSED
                                                          : XR_TESTED,
        .depth_steps = (float)xr_depth_layouts[draw->format.depth].steps,
        .depth_comparison = comparison_for(depth_compare, 0x80000000U, 0, 1),
        .read_bits = (uint32_t)stencil->read_mask << XR_STENCIL_SHIFT,
        .written_bits = (uint32_t)stencil->write_mask << XR_STENCIL_SHIFT,
    };
    bool tests = false, writes_on_failure = false, writes_on_pass = false;
    for (int front = 0; front < 2; front++) {
        const xrast_stencil_face *face = front ? &stencil->front : &stencil->back;
        /* The test reads "reference OP stored", but it is the stored byte that varies. */
        derived.faces[front] =
            (xr_derived_face){comparison_for(reversed(face->compare), 0, reference, 1U << XR_STENCIL_SHIFT),
                              operation_for(face->fail, stencil->reference),
                              operation_for(face->depth_fail, stencil->reference),
                              operation_for(face->pass, stencil->reference)};
        tests |= face->compare != XRAST_COMPARE_ALWAYS;
        writes_on_failure |= stencil->write_mask &&
                             (face->fail != XRAST_STENCIL_KEEP || face->depth_fail != XRAST_STENCIL_KEEP);
        writes_on_pass |= stencil->write_mask && face->pass != XRAST_STENCIL_KEEP;
    }
    derived.stencil = writes_on_failure ? XR_WRITTEN_ON_FAILURE
                      : writes_on_pass  ? XR_WRITTEN
                      : tests           ? XR_TESTED
                                        : XR_UNUSED;
    /* Under NotEqual, an earlier fragment that writes its depth can turn a later one's failure into a
     * pass. */
    derived.failure_is_final =
        !writes_on_failure && !(depth->write && depth->compare == XRAST_COMPARE_NOT_EQUAL);
    return derived;
}

/* Sets one channel's byte of each mask. Inverting a byte's bits takes it from 255, which is one minus it. */
static void add_factor(xr_derived_factor *derived, xrast_blend_factor factor, const float constant[4],
                       int channel)
{
    static const xr_derived_factor factors[] = {
        [XRAST_FACTOR_ONE] = {.flip = UINT32_MAX},
        [XRAST_FACTOR_SRC_COLOR] = {.source = UINT32_MAX},
        [XRAST_FACTOR_DST_COLOR] = {.destination = UINT32_MAX},
        [XRAST_FACTOR_SRC_ALPHA] = {.source_alpha = UINT32_MAX},
        [XRAST_FACTOR_DST_ALPHA] = {.destination_alpha = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_SRC_COLOR] = {.source = UINT32_MAX, .flip = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_DST_COLOR] = {.destination = UINT32_MAX, .flip = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_SRC_ALPHA] = {.source_alpha = UINT32_MAX, .flip = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_DST_ALPHA] = {.destination_alpha = UINT32_MAX, .flip = UINT32_MAX},
        [XRAST_FACTOR_SRC_ALPHA_SATURATE] = {.saturated_alpha = COLOR_BYTES, .flip = ALPHA_BYTE},
        [XRAST_FACTOR_ONE_MINUS_CONSTANT_COLOR] = {.flip = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA] = {.flip = UINT32_MAX},
    };
    const uint32_t byte = 255U << 8 * channel;
    derived->source |= factors[factor].source & byte;
    derived->destination |= factors[factor].destination & byte;
    derived->source_alpha |= factors[factor].source_alpha & byte;
    derived->destination_alpha |= factors[factor].destination_alpha & byte;
    derived->saturated_alpha |= factors[factor].saturated_alpha & byte;
    derived->flip |= factors[factor].flip & byte;
    if (factor >= XRAST_FACTOR_CONSTANT_COLOR) {
        derived->flip ^= (uint32_t)constant[factor >= XRAST_FACTOR_CONSTANT_ALPHA ? 3 : channel]
                         << 8 * channel;
    }
}

/* Whether the factor needs no operand but the source's alpha. */
static bool is_by_alpha(const xr_derived_factor *factor)
{
    return !(factor->source | factor->destination | factor->destination_alpha | factor->saturated_alpha);
}

/* Whether each channel that is written adds the source to this much of the destination. */
static bool adds_source_to(const xrast_blend_state *state, xrast_blend_factor destination)
{
    const xrast_blend_equation wanted = {XRAST_FACTOR_ONE, destination, XRAST_BLEND_ADD};
    return (!(state->write_mask & ~XRAST_CHANNEL_A) || !memcmp(&state->color, &wanted, sizeof wanted)) &&
           (!(state->write_mask & XRAST_CHANNEL_A) || !memcmp(&state->alpha, &wanted, sizeof wanted));
}

/* For plain bytes: fills in the masks, and chooses the simplest loop that serves them. */
static xr_blend_kind derive_bytes(const xrast_blend_state *state, xr_derived_blend *derived)
{
    static const xrast_blend_equation no_change = {XRAST_FACTOR_ZERO, XRAST_FACTOR_ONE, XRAST_BLEND_ADD};
    for (int channel = 0; channel < 4; channel++) {
        const xrast_blend_equation *equation = !(state->write_mask >> channel & 1) ? &no_change
                                               : channel == 3                      ? &state->alpha
                                                                                   : &state->color;
        add_factor(&derived->source, equation->source, state->constant, channel);
        add_factor(&derived->destination, equation->destination, state->constant, channel);
        derived->equations[equation->op] |= 255U << 8 * channel;
    }
    if (derived->equations[XRAST_BLEND_ADD] != UINT32_MAX) {
        return XR_BLEND_ANY;
    }
    if (adds_source_to(state, XRAST_FACTOR_ONE)) {
        return XR_BLEND_SUM;
    }
    const xr_derived_factor *source = &derived->source, *destination = &derived->destination;
    if (!is_by_alpha(source) || !is_by_alpha(destination)) {
        return XR_BLEND_ANY_SUM;
    }
    return source->source_alpha == destination->source_alpha && source->flip == ~destination->flip
               ? XR_BLEND_MIX
               : XR_BLEND_BY_ALPHA;
}

xr_derived_blend xr_derive_blend(const xr_draw *draw)
{
    const xrast_blend_state *state = &draw->state.blend;
    const uint32_t bits = draw->format.color == XRAST_COLOR_RGBA16F ? 16 : 8;
    xr_derived_blend derived = {.kind = XR_BLEND_REPLACE};
    for (uint32_t channel = 0; channel < 4; channel++) {
        if (state->write_mask >> channel & 1) {
            derived.written[channel * bits / 32] |= ((1U << bits) - 1) << channel * bits % 32;
        }
    }
    if (!adds_source_to(state, XRAST_FACTOR_ZERO)) {
        derived.kind =
            draw->format.color == XRAST_COLOR_RGBA8 ? derive_bytes(state, &derived) : XR_BLEND_HALVES;
    }
    return derived;
}
