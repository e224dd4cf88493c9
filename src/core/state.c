/* The default state, the names of its values, and checking one. */
#include <xrast/observer.h>

#include "base/task.h"
#include "core/command.h"

#define NAME_IN(names, value) ((size_t)(value) < XR_COUNT(names) ? (names)[value] : NULL)

xrast_state xrast_state_default(void)
{
    const xrast_stencil_face untouched = {.compare = XRAST_COMPARE_ALWAYS};
    const xrast_blend_equation replace = {XRAST_FACTOR_ONE, XRAST_FACTOR_ZERO, XRAST_BLEND_ADD};
    return (xrast_state){
        .cull = XRAST_CULL_BACK,
        .depth = {.compare = XRAST_COMPARE_LEQUAL, .write = true, .clip = true},
        .stencil = {.read_mask = 255, .write_mask = 255, .front = untouched, .back = untouched},
        .blend = {.color = replace, .alpha = replace, .write_mask = XRAST_CHANNEL_ALL},
        .from_default = true,
    };
}

static bool is_zero_face(const xrast_stencil_face *face)
{
    return !(face->compare || face->fail || face->depth_fail || face->pass);
}

static bool is_zero_equation(const xrast_blend_equation *equation)
{
    return !(equation->source || equation->destination || equation->op);
}

void xr_state_complete(xrast_state *state)
{
    if (state->from_default) {
        return;
    }
    const xrast_state defaults = xrast_state_default();
    const xrast_depth_state *depth = &state->depth;
    const xrast_stencil_state *stencil = &state->stencil;
    const xrast_blend_state *blend = &state->blend;
    const bool has_depth = depth->compare || depth->write || depth->clip;
    const bool has_stencil = stencil->reference || stencil->read_mask || stencil->write_mask ||
                             !is_zero_face(&stencil->front) || !is_zero_face(&stencil->back);
    const bool has_blend =
        blend->write_mask || !is_zero_equation(&blend->color) || !is_zero_equation(&blend->alpha);
    if (!has_stencil) {
        state->stencil = defaults.stencil;
        state->depth = has_depth ? *depth : defaults.depth;
        state->blend = has_blend ? *blend : defaults.blend;
    }
    state->from_default = true;
}

const char *xrast_compare_name(xrast_compare compare)
{
    static const char *const names[] = {"Never",   "Less",     "Equal",  "LEqual",
                                        "Greater", "NotEqual", "GEqual", "Always"};
    return NAME_IN(names, compare);
}

const char *xrast_stencil_op_name(xrast_stencil_op op)
{
    static const char *const names[] = {"Keep",    "Zero",   "Replace",  "IncrSat",
                                        "DecrSat", "Invert", "IncrWrap", "DecrWrap"};
    return NAME_IN(names, op);
}

const char *xrast_blend_factor_name(xrast_blend_factor factor)
{
    static const char *const names[] = {"Zero",
                                        "One",
                                        "DstColor",
                                        "SrcColor",
                                        "OneMinusDstColor",
                                        "SrcAlpha",
                                        "OneMinusSrcColor",
                                        "DstAlpha",
                                        "OneMinusDstAlpha",
                                        "SrcAlphaSaturate",
                                        "OneMinusSrcAlpha",
                                        "ConstantColor",
                                        "OneMinusConstantColor",
                                        "ConstantAlpha",
                                        "OneMinusConstantAlpha"};
    return NAME_IN(names, factor);
}

const char *xrast_blend_op_name(xrast_blend_op op)
{
    static const char *const names[] = {"Add", "Sub", "RevSub", "Min", "Max"};
    return NAME_IN(names, op);
}

const char *xrast_cull_name(xrast_cull cull)
{
    static const char *const names[] = {"Off", "Front", "Back"};
    return NAME_IN(names, cull);
}

const char *xrast_outcome_name(xrast_outcome outcome)
{
    static const char *const names[] = {"written", "stencil-fail", "depth-fail", "discarded", "culled"};
    return NAME_IN(names, outcome);
}

static bool is_valid_face(const xrast_stencil_face *face)
{
    return xrast_compare_name(face->compare) && xrast_stencil_op_name(face->fail) &&
           xrast_stencil_op_name(face->depth_fail) && xrast_stencil_op_name(face->pass);
}

static bool is_valid_equation(const xrast_blend_equation *equation)
{
    return xrast_blend_factor_name(equation->source) && xrast_blend_factor_name(equation->destination) &&
           xrast_blend_op_name(equation->op);
}

const char *xr_state_fault(const xrast_state *state)
{
    const struct {
        const char *field;
        bool valid;
    } checks[] = {
        {"cull", xrast_cull_name(state->cull) != NULL},
        {"front_face", (uint32_t)state->front_face <= XRAST_COUNTERCLOCKWISE},
        {"fill", (uint32_t)state->fill <= XRAST_FILL_WIREFRAME},
        {"depth.compare", xrast_compare_name(state->depth.compare) != NULL},
        {"stencil.front", is_valid_face(&state->stencil.front)},
        {"stencil.back", is_valid_face(&state->stencil.back)},
        {"blend.color", is_valid_equation(&state->blend.color)},
        {"blend.alpha", is_valid_equation(&state->blend.alpha)},
        {"blend.write_mask", state->blend.write_mask <= XRAST_CHANNEL_ALL},
    };
    for (size_t i = 0; i < XR_COUNT(checks); i++) {
        if (!checks[i].valid) {
            return checks[i].field;
        }
    }
    return NULL;
}
