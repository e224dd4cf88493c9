#include "core/wide/derived.h"

#include "core/target.h"

#define COLOR_BYTES 0x00FFFFFFU
#define ALPHA_BYTE 0xFF000000U

/* Each function passes one range of differences, if the range may wrap around. */
static xr_comparison comparison_for(xrast_compare compare)
{
    enum { SPAN = 1 << 24 };
    static const struct {
        int32_t first, count;
    } ranges[] = {
        [XRAST_COMPARE_NEVER] = {0, 0},         [XRAST_COMPARE_LESS] = {-SPAN, SPAN},
        [XRAST_COMPARE_EQUAL] = {0, 1},         [XRAST_COMPARE_LEQUAL] = {-SPAN, SPAN + 1},
        [XRAST_COMPARE_GREATER] = {1, SPAN},    [XRAST_COMPARE_NOT_EQUAL] = {1, -1},
        [XRAST_COMPARE_GEQUAL] = {0, SPAN + 1}, [XRAST_COMPARE_ALWAYS] = {-SPAN, 2 * SPAN + 1},
    };
    return (xr_comparison){0x80000000U - (uint32_t)ranges[compare].first, ranges[compare].count ^ INT32_MIN};
}

static xr_derived_op operation_for(xrast_stencil_op op, uint8_t reference)
{
    const uint32_t one = 1U << XR_STENCIL_SHIFT;
    return (xr_derived_op){
        .kept = op == XRAST_STENCIL_ZERO || op == XRAST_STENCIL_REPLACE ? 0 : 255 * one,
        .flipped = op == XRAST_STENCIL_REPLACE  ? reference * one
                   : op == XRAST_STENCIL_INVERT ? 255 * one
                                                : 0,
        .wrapped = op == XRAST_STENCIL_INCR_WRAP   ? one
                   : op == XRAST_STENCIL_DECR_WRAP ? 255 * one
                                                   : 0,
        .raised = op == XRAST_STENCIL_INCR_SAT ? one : 0,
        .lowered = op == XRAST_STENCIL_DECR_SAT ? one : 0,
    };
}

xr_derived_tests xr_derive_tests(const xrast_state *state)
{
    const xrast_depth_state *depth = &state->depth;
    const xrast_stencil_state *stencil = &state->stencil;
    xr_derived_tests derived = {
        .depth = depth->write                             ? XR_WRITTEN
                 : depth->compare == XRAST_COMPARE_ALWAYS ? XR_UNUSED
                                                          : XR_TESTED,
        .depth_comparison = comparison_for(depth->compare),
        .masked_reference = stencil->reference & stencil->read_mask,
        .read_mask = stencil->read_mask,
        .written_bits =
            (uint32_t)stencil->write_mask << XR_STENCIL_SHIFT | (depth->write ? XRAST_DEPTH_MAX : 0),
    };
    bool tests = false, writes_on_failure = false, writes_on_pass = false;
    for (int front = 0; front < 2; front++) {
        const xrast_stencil_face *face = front ? &stencil->front : &stencil->back;
        derived.faces[front] =
            (xr_derived_face){comparison_for(face->compare), operation_for(face->fail, stencil->reference),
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
    derived.failure_is_final =
        !writes_on_failure && !(depth->write && depth->compare == XRAST_COMPARE_NOT_EQUAL);
    return derived;
}

static void add_factor(xr_derived_factor *derived, xrast_blend_factor factor, uint32_t channels)
{
    static const xr_derived_factor factors[] = {
        [XRAST_FACTOR_ONE] = {.one_minus = UINT32_MAX},
        [XRAST_FACTOR_SRC_COLOR] = {.source = UINT32_MAX},
        [XRAST_FACTOR_DST_COLOR] = {.destination = UINT32_MAX},
        [XRAST_FACTOR_SRC_ALPHA] = {.source_alpha = UINT32_MAX},
        [XRAST_FACTOR_DST_ALPHA] = {.destination_alpha = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_SRC_COLOR] = {.source = UINT32_MAX, .one_minus = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_DST_COLOR] = {.destination = UINT32_MAX, .one_minus = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_SRC_ALPHA] = {.source_alpha = UINT32_MAX, .one_minus = UINT32_MAX},
        [XRAST_FACTOR_ONE_MINUS_DST_ALPHA] = {.destination_alpha = UINT32_MAX, .one_minus = UINT32_MAX},
        [XRAST_FACTOR_SRC_ALPHA_SATURATE] = {.saturated_alpha = COLOR_BYTES, .one_minus = ALPHA_BYTE},
    };
    derived->source |= factors[factor].source & channels;
    derived->destination |= factors[factor].destination & channels;
    derived->source_alpha |= factors[factor].source_alpha & channels;
    derived->destination_alpha |= factors[factor].destination_alpha & channels;
    derived->saturated_alpha |= factors[factor].saturated_alpha & channels;
    derived->one_minus |= factors[factor].one_minus & channels;
}

static bool is_by_alpha(const xr_derived_factor *factor)
{
    return !(factor->source | factor->destination | factor->destination_alpha | factor->saturated_alpha);
}

/* The channels for which it is Zero, or One. */
static uint32_t channels_at(const xr_derived_factor *factor, bool one)
{
    return ~(factor->source | factor->destination | factor->source_alpha | factor->destination_alpha |
             factor->saturated_alpha) &
           (one ? factor->one_minus : ~factor->one_minus);
}

static xr_blend_kind choose_kind(const xr_derived_blend *derived, bool srgb)
{
    const uint32_t adding_source = derived->equations[XRAST_BLEND_ADD] & channels_at(&derived->source, true);
    const uint32_t blended = derived->written & ~(adding_source & channels_at(&derived->destination, false));
    if (!blended) {
        return XR_BLEND_REPLACE;
    }
    if (srgb && blended & COLOR_BYTES) {
        return XR_BLEND_WITH_LIGHT;
    }
    if (derived->written == (adding_source & channels_at(&derived->destination, true))) {
        return XR_BLEND_SUM;
    }
    if (derived->equations[XRAST_BLEND_ADD] != UINT32_MAX) {
        return XR_BLEND_ANY;
    }
    return is_by_alpha(&derived->source) && is_by_alpha(&derived->destination) ? XR_BLEND_BY_ALPHA
                                                                               : XR_BLEND_ANY_SUM;
}

xr_derived_blend xr_derive_blend(const xrast_blend_state *state)
{
    static const xrast_blend_equation no_change = {XRAST_FACTOR_ZERO, XRAST_FACTOR_ONE, XRAST_BLEND_ADD};
    xr_derived_blend derived = {0};
    for (int channel = 0; channel < 4; channel++) {
        const uint32_t byte = 255U << 8 * channel;
        const bool written = state->write_mask >> channel & 1;
        const xrast_blend_equation *equation = !written             ? &no_change
                                               : byte == ALPHA_BYTE ? &state->alpha
                                                                    : &state->color;
        add_factor(&derived.source, equation->source, byte);
        add_factor(&derived.destination, equation->destination, byte);
        derived.equations[equation->op] |= byte;
        derived.written |= written ? byte : 0;
    }
    derived.kind = choose_kind(&derived, state->srgb);
    return derived;
}
