/* The descriptions of clears, draws and copies: their defaults, their checks, and what each means on its
 * target. Both back ends get their commands from here, so neither checks anything. */
#include "core/command.h"

#include <xrast/observer.h>

#include "base/bytes.h"
#include "base/float_mode.h"

/* The guard band reaches at most this far from the viewport's centre, which keeps edge functions within 32
 * bits across a tile. It is at most WIDEST_GUARD times the size of the viewport. */
enum { GUARD_BAND_PIXELS = 16384, WIDEST_GUARD = 16 };

static const xrast_rect EVERYWHERE = {0, 0, XRAST_MAX_SIDE, XRAST_MAX_SIDE};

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

xrast_clear_desc xrast_clear_desc_default(void)
{
    return (xrast_clear_desc){
        .buffers = XRAST_BUFFER_ALL, .area = EVERYWHERE, .depth = XRAST_DEPTH_MAX, .from_default = true};
}

xrast_draw_desc xrast_draw_desc_default(void)
{
    return (xrast_draw_desc){.state = xrast_state_default(), .depth_range = {0, 1}, .instances = 1};
}

#define NAME_IN(names, value) ((size_t)(value) < XR_COUNT(names) ? (names)[value] : NULL)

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

static int32_t within_side(int64_t position, int32_t side)
{
    return position < 0 ? 0 : position > side ? side : (int32_t)position;
}

xr_pixel_box xr_box_on(const xrast_target *target, xrast_rect rect)
{
    const int32_t width = target->desc.width, height = target->desc.height;
    return (xr_pixel_box){within_side(rect.x, width), within_side(rect.y, height),
                          within_side((int64_t)rect.x + rect.width, width),
                          within_side((int64_t)rect.y + rect.height, height)};
}

/* Whether a field of a description, which has no padding, was left out of its initialiser. */
static bool is_left_out(const void *field, size_t size)
{
    static const xrast_stencil_face zeros; /* as large as any such field */
    return memcmp(field, &zeros, size) == 0;
}

#define IS_LEFT_OUT(field) is_left_out(&(field), sizeof(field))

/* A command may treat plain bytes as sRGB bytes, since both lie in memory in the same way. */
static xrast_target_desc format_for(const xrast_target *target, bool srgb)
{
    xrast_target_desc format = target->desc;
    format.color = srgb && format.color == XRAST_COLOR_RGBA8 ? XRAST_COLOR_SRGB8_A8 : format.color;
    return format;
}

/* A clear's depth counts 24-bit steps from the near plane, whatever the target stores. */
static uint32_t cleared_depth(const xrast_target_desc *format, uint32_t depth)
{
    const uint32_t steps = format->reversed_z ? XRAST_DEPTH_MAX - depth : depth;
    return format->depth == XRAST_DEPTH_24_STENCIL_8
               ? steps
               : xr_stored_depth(format, (float)steps / XRAST_DEPTH_MAX);
}

static uint32_t buffers_of(const xrast_target *target)
{
    return XRAST_BUFFER_DEPTH | (target->picture ? XRAST_BUFFER_COLOR : 0U) |
           (xr_depth_layouts[target->desc.depth].has_stencil ? XRAST_BUFFER_STENCIL : 0U);
}

/* A depth of 0 and an empty set of buffers are real values. They count as left out only if the area, which
 * would otherwise clear nothing, is left out too. */
bool xr_prepare_clear(const xrast_target *target, xrast_clear_desc *desc, xr_clear *clear,
                      xrast_diagnostics *diagnostics)
{
    if (!desc->from_default && IS_LEFT_OUT(desc->area)) {
        desc->buffers = desc->buffers ? desc->buffers : XRAST_BUFFER_ALL;
        desc->area = EVERYWHERE;
        desc->depth = desc->depth ? desc->depth : XRAST_DEPTH_MAX;
    }
    desc->from_default = true;
    if (desc->buffers > XRAST_BUFFER_ALL || desc->depth > XRAST_DEPTH_MAX) {
        return XR_REFUSE(diagnostics, "bad-argument", "the clear's %s is out of range",
                         desc->buffers > XRAST_BUFFER_ALL ? "set of buffers" : "depth");
    }
    const xr_float_mode callers = xr_float_mode_enter();
    *clear =
        (xr_clear){.area = xr_box_on(target, desc->area),
                   .buffers = desc->buffers & buffers_of(target),
                   .value = {.depth = cleared_depth(&target->desc, desc->depth), .stencil = desc->stencil}};
    const xrast_target_desc format = format_for(target, desc->srgb);
    xr_encode_color(&format, desc->color, &clear->value);
    xr_float_mode_leave(&callers);
    return true;
}

/* z / w runs from -1 to 1, or under reversed Z from 1 to 0. Adding 0 turns a -0 into 0, since float depths
 * are compared by their bits. */
static void map_depth(xr_window *window, bool reversed_z, float first, float last)
{
    const float at_near = reversed_z ? 1 - first : first + 0;
    const float at_far = reversed_z ? 1 - last : last + 0;
    window->scale_z = reversed_z ? at_near - at_far : (at_far - at_near) / 2;
    window->origin_z = reversed_z ? at_far : (at_far + at_near) / 2;
    window->least_z = xr_min(at_near, at_far);
    window->most_z = xr_max(at_near, at_far);
}

/* The factors of the viewport transform, which project in clip.c applies. */
static xr_window window_of(const xrast_target *target, const xrast_draw_desc *desc)
{
    const xrast_rect viewport = desc->viewport;
    int32_t guard = WIDEST_GUARD;
    while (guard * xr_max_int(viewport.width, viewport.height) > 2 * GUARD_BAND_PIXELS) {
        guard /= 2;
    }
    /* With the usual depth range all is exact, which saves a slow change of floating-point mode. */
    xr_window window = {.scale_x = (float)viewport.width / 2,
                        .scale_y = (float)(desc->state.flip_y ? viewport.height : -viewport.height) / 2,
                        .scale_z = target->desc.reversed_z ? 1 : 0.5F,
                        .origin_x = (float)(2 * viewport.x + viewport.width) / 2,
                        .origin_y = (float)(2 * viewport.y + viewport.height) / 2,
                        .origin_z = target->desc.reversed_z ? 0 : 0.5F,
                        .most_z = 1,
                        .guard = (float)guard,
                        .scissor =
                            xr_box_overlap(xr_box_on(target, viewport), xr_box_on(target, desc->scissor))};
    if (xr_bits_of(desc->depth_range[0]) != 0 || xr_bits_of(desc->depth_range[1]) != xr_bits_of(1)) {
        const xr_float_mode callers = xr_float_mode_enter();
        map_depth(&window, target->desc.reversed_z, desc->depth_range[0], desc->depth_range[1]);
        xr_float_mode_leave(&callers);
    }
    return window;
}

static bool is_valid_span(int32_t start, int32_t length)
{
    return start >= -XRAST_MAX_SIDE && start <= XRAST_MAX_SIDE && length >= 0 && length <= XRAST_MAX_SIDE;
}

/* By its bits, since the caller may have asked for a signal on comparing a NaN. */
static bool is_from_0_to_1(float value)
{
    return xr_bits_of(value) <= xr_bits_of(1) || xr_bits_of(value) == xr_bits_of(-0.0F);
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

/* The name of a field that is out of range, or NULL. */
static const char *fault_of(const xrast_draw_desc *desc)
{
    const xrast_rect viewport = desc->viewport;
    const xrast_state *state = &desc->state;
    const struct {
        const char *field;
        bool valid;
    } checks[] = {
        {"viewport", is_valid_span(viewport.x, viewport.width) && is_valid_span(viewport.y, viewport.height)},
        {"scissor", desc->scissor.width >= 0 && desc->scissor.height >= 0},
        {"depth_range", is_from_0_to_1(desc->depth_range[0]) && is_from_0_to_1(desc->depth_range[1])},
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

/* Sets the draw's primitives. The indices of a strip overlap, so it can be entered anywhere. */
static bool find_primitives(const xrast_draw_desc *desc, xr_draw *draw)
{
    const xr_mesh_data *geometry = desc->mesh->geometry;
    if (!desc->first_index && !desc->index_count) {
        draw->primitive_count = geometry->primitive_count;
        return true;
    }
    const size_t step = geometry->index_step;
    const size_t left = geometry->index_count - desc->first_index;
    const size_t count = desc->index_count ? desc->index_count : left;
    draw->first_primitive = desc->first_index / step;
    draw->primitive_count = xr_count_primitives(geometry, count);
    return desc->first_index <= geometry->index_count && count <= left && desc->first_index % step == 0 &&
           count % step == 0;
}

/* Zeros are real values in a state: Never, and masks of no bits. But a stencil state of all zeros would draw
 * nothing, so it is taken as the sign of an initialiser that left parts out. */
static void complete_state(xrast_state *state)
{
    const xrast_depth_state *depth = &state->depth;
    const xrast_stencil_state *stencil = &state->stencil;
    const xrast_blend_state *blend = &state->blend;
    if (!state->from_default && !stencil->reference && !stencil->read_mask && !stencil->write_mask &&
        IS_LEFT_OUT(stencil->front) && IS_LEFT_OUT(stencil->back)) {
        const xrast_state defaults = xrast_state_default();
        const bool has_depth = depth->compare || depth->write || depth->clip;
        const bool has_blend = blend->write_mask || !IS_LEFT_OUT(blend->color) || !IS_LEFT_OUT(blend->alpha);
        state->stencil = defaults.stencil;
        state->depth = has_depth ? *depth : defaults.depth;
        state->blend = has_blend ? *blend : defaults.blend;
    }
    state->from_default = true;
}

static void complete_draw(const xrast_target *target, xrast_draw_desc *desc)
{
    const xrast_rect whole = {0, 0, target->desc.width, target->desc.height};
    complete_state(&desc->state);
    desc->viewport = IS_LEFT_OUT(desc->viewport) ? whole : desc->viewport;
    desc->scissor = IS_LEFT_OUT(desc->scissor) ? EVERYWHERE : desc->scissor;
    desc->instances = desc->instances ? desc->instances : 1;
    if (IS_LEFT_OUT(desc->depth_range)) {
        desc->depth_range[1] = 1;
    }
}

static bool uses_constant(const xrast_blend_equation *equation)
{
    return equation->source >= XRAST_FACTOR_CONSTANT_COLOR ||
           equation->destination >= XRAST_FACTOR_CONSTANT_COLOR;
}

/* The blend constant is an operand like the source, so it is rounded to what the target blends. */
static void round_constant(float constant[4], xrast_color_format format)
{
    const xr_float_mode callers = xr_float_mode_enter();
    for (int channel = 0; channel < 4; channel++) {
        const float value =
            format == XRAST_COLOR_RGBA16F ? constant[channel] : xr_clamp(constant[channel], 0, 1);
        constant[channel] = format == XRAST_COLOR_RGBA8 ? (float)xr_float_to_byte(value)
                                                        : xrast_half_to_float(xr_half_toward_zero(value));
    }
    xr_float_mode_leave(&callers);
}

/* Leaves the state as xr_draw describes it. */
static void fit_state(xr_draw *draw, const xrast_target *target)
{
    xrast_state *state = &draw->state;
    if (uses_constant(&state->blend.color) || uses_constant(&state->blend.alpha)) {
        round_constant(state->blend.constant, draw->format.color);
    }
    state->mirrored ^= state->front_face == XRAST_COUNTERCLOCKWISE;
    if (!(buffers_of(target) & XRAST_BUFFER_STENCIL)) {
        state->stencil = xrast_state_default().stencil;
    }
    if (!(buffers_of(target) & XRAST_BUFFER_COLOR)) {
        state->blend.write_mask = 0;
    }
}

bool xr_prepare_draw(const xrast_target *target, xrast_draw_desc *desc, xr_draw *draw,
                     xrast_diagnostics *diagnostics)
{
    if (!desc->mesh || !desc->bindings) {
        return XR_REFUSE(diagnostics, "bad-argument", "the draw has no %s", desc->mesh ? "bindings" : "mesh");
    }
    complete_draw(target, desc);
    const char *fault = fault_of(desc);
    if (fault) {
        return XR_REFUSE(diagnostics, "bad-argument", "the draw's %s is out of range", fault);
    }
    *draw = (xr_draw){.geometry = desc->mesh->geometry,
                      .instances = desc->instances,
                      .program = desc->bindings->program,
                      .uniforms = desc->bindings->values,
                      .format = format_for(target, desc->state.blend.srgb),
                      .state = desc->state,
                      .window = window_of(target, desc),
                      .stats = desc->stats};
    fit_state(draw, target);
    if (!find_primitives(desc, draw)) {
        return XR_REFUSE(
            diagnostics, "bad-index",
            "the draw's first_index, %zu, and index_count, %zu, must pick whole %s from the mesh's %zu "
            "indices",
            desc->first_index, desc->index_count, xrast_topology_name(draw->geometry->topology),
            draw->geometry->index_count);
    }
    if (draw->primitive_count && !xr_box_is_empty(draw->window.scissor)) {
        const size_t each = draw->geometry->chunk_size, first = draw->first_primitive / each;
        draw->chunks = draw->geometry->chunks.items + first;
        draw->chunk_count = xr_divide_up(draw->first_primitive + draw->primitive_count, each) - first;
    }
    return true;
}

bool xr_check_copy(const xrast_target *target, int32_t x, int32_t y, const xrast_texture *texture,
                   xrast_diagnostics *diagnostics)
{
    const xrast_texture_desc *desc = &texture->desc;
    if (desc->layers > 1 || x < 0 || y < 0 || x > target->desc.width - desc->width ||
        y > target->desc.height - desc->height) {
        return XR_REFUSE(
            diagnostics, "bad-argument",
            "a copy needs a texture of one layer that fits the target: this one is %dx%dx%d, at (%d, "
            "%d) of %dx%d",
            desc->width, desc->height, desc->layers, x, y, target->desc.width, target->desc.height);
    }
    if (!target->picture && desc->format != XRAST_TEXEL_FLOAT) {
        return XR_REFUSE(diagnostics, "bad-argument",
                         "a depth-only target can be copied only to an XRAST_TEXEL_FLOAT texture");
    }
    return true;
}

void xr_constant_inputs(const xr_draw *draw, uint32_t instance,
                        xr_constant_input inputs[XR_VERTEX_INPUT_COUNT])
{
    memcpy(inputs, draw->geometry->defaults, sizeof draw->geometry->defaults);
    inputs[XR_INPUT_INSTANCE_INDEX] = (xr_constant_input){true, instance};
}
