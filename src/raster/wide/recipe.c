#include "raster/wide/recipe.h"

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

static uint32_t operation_word(xrast_stencil_op op, uint8_t reference)
{
    const uint32_t no_stop = XR_STENCIL_NO_STOP << XR_STENCIL_STOP_SHIFT;
    switch (op) {
    case XRAST_STENCIL_KEEP: return XR_STENCIL_KEEPS | no_stop;
    case XRAST_STENCIL_ZERO: return no_stop;
    case XRAST_STENCIL_REPLACE: return no_stop | reference;
    case XRAST_STENCIL_INCR_SAT: return XR_STENCIL_KEEPS | 255 << XR_STENCIL_STOP_SHIFT | 1;
    case XRAST_STENCIL_DECR_SAT: return XR_STENCIL_KEEPS | 255;
    case XRAST_STENCIL_INVERT: return XR_STENCIL_KEEPS | XR_STENCIL_INVERTS | no_stop;
    case XRAST_STENCIL_INCR_WRAP: return XR_STENCIL_KEEPS | no_stop | 1;
    default: return XR_STENCIL_KEEPS | no_stop | 255;
    }
}

xr_test_recipe xr_test_recipe_for(const xrast_state *state)
{
    const xrast_depth_state *depth = &state->depth;
    const xrast_stencil_state *stencil = &state->stencil;
    xr_test_recipe recipe = {
        .depth = depth->write                             ? XR_WRITTEN
                 : depth->compare == XRAST_COMPARE_ALWAYS ? XR_UNUSED
                                                          : XR_TESTED,
        .depth_comparison = comparison_for(depth->compare),
        .masked_reference = stencil->reference & stencil->read_mask,
        .read_mask = stencil->read_mask,
        .write_mask = stencil->write_mask,
    };
    bool tests = false, writes_on_failure = false, writes_on_pass = false;
    for (int front = 0; front < 2; front++) {
        const xrast_stencil_face *face = front ? &stencil->front : &stencil->back;
        recipe.faces[front] =
            (xr_face_recipe){comparison_for(face->compare), operation_word(face->fail, stencil->reference),
                             operation_word(face->depth_fail, stencil->reference),
                             operation_word(face->pass, stencil->reference)};
        tests |= face->compare != XRAST_COMPARE_ALWAYS;
        writes_on_failure |= stencil->write_mask &&
                             (face->fail != XRAST_STENCIL_KEEP || face->depth_fail != XRAST_STENCIL_KEEP);
        writes_on_pass |= stencil->write_mask && face->pass != XRAST_STENCIL_KEEP;
    }
    recipe.stencil = writes_on_failure || writes_on_pass ? XR_WRITTEN : tests ? XR_TESTED : XR_UNUSED;
    recipe.failure_is_final = !writes_on_failure && !(tests && writes_on_pass) &&
                              !(depth->write && depth->compare == XRAST_COMPARE_NOT_EQUAL);
    return recipe;
}

static void add_factor(xr_factor_recipe *recipe, xrast_blend_factor factor, uint32_t channels)
{
    static const xr_factor_recipe recipes[] = {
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
    recipe->source |= recipes[factor].source & channels;
    recipe->destination |= recipes[factor].destination & channels;
    recipe->source_alpha |= recipes[factor].source_alpha & channels;
    recipe->destination_alpha |= recipes[factor].destination_alpha & channels;
    recipe->saturated_alpha |= recipes[factor].saturated_alpha & channels;
    recipe->one_minus |= recipes[factor].one_minus & channels;
}

static bool adds(const xrast_blend_equation *equation, xrast_blend_factor source,
                 xrast_blend_factor destination)
{
    return equation->op == XRAST_BLEND_ADD && equation->source == source &&
           equation->destination == destination;
}

static xr_blend_kind kind_of(const xrast_blend_equation *equation)
{
    if (adds(equation, XRAST_FACTOR_ONE, XRAST_FACTOR_ZERO)) {
        return XR_BLEND_REPLACE;
    }
    if (adds(equation, XRAST_FACTOR_ONE, XRAST_FACTOR_ONE)) {
        return XR_BLEND_SUM;
    }
    if (adds(equation, XRAST_FACTOR_SRC_ALPHA, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA)) {
        return XR_BLEND_OVER;
    }
    return equation->op == XRAST_BLEND_ADD ? XR_BLEND_ANY_SUM : XR_BLEND_ANY;
}

static xr_blend_kind choose_kind(const xrast_blend_state *state, uint32_t written)
{
    const xr_blend_kind color = kind_of(&state->color);
    const xr_blend_kind alpha = kind_of(&state->alpha);
    if (!(written & COLOR_BYTES)) {
        return alpha;
    }
    if (state->srgb && color != XR_BLEND_REPLACE) {
        return XR_BLEND_WITH_LIGHT;
    }
    if (color == alpha || !(written & ALPHA_BYTE)) {
        return color;
    }
    return color == XR_BLEND_ANY || alpha == XR_BLEND_ANY ? XR_BLEND_ANY : XR_BLEND_ANY_SUM;
}

xr_blend_recipe xr_blend_recipe_for(const xrast_blend_state *state)
{
    xr_blend_recipe recipe = {0};
    for (int channel = 0; channel < 4; channel++) {
        recipe.written |= (state->write_mask >> channel & 1U) * 255 << 8 * channel;
    }
    for (int is_alpha = 0; is_alpha < 2; is_alpha++) {
        const xrast_blend_equation *equation = is_alpha ? &state->alpha : &state->color;
        const uint32_t channels = is_alpha ? ALPHA_BYTE : COLOR_BYTES;
        add_factor(&recipe.source, equation->source, channels);
        add_factor(&recipe.destination, equation->destination, channels);
        recipe.equations[equation->op] |= channels;
    }
    recipe.kind = choose_kind(state, recipe.written);
    return recipe;
}
