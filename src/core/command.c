/* Checks the description of a clear or a draw, and works out what it means on its target. */
#include "core/command.h"

#include "base/float_mode.h"

/* Window coordinates span at most twice this, which keeps edge functions within 32 bits across a tile. */
enum { GUARD_BAND_PIXELS = 16384, WIDEST_GUARD = 16 };

static const xrast_rect EVERYWHERE = {0, 0, XRAST_MAX_SIDE, XRAST_MAX_SIDE};

xrast_clear_desc xrast_clear_desc_default(void)
{
    return (xrast_clear_desc){
        .buffers = XRAST_BUFFER_ALL, .area = EVERYWHERE, .depth = XRAST_DEPTH_MAX, .from_default = true};
}

xrast_draw_desc xrast_draw_desc_default(void)
{
    return (xrast_draw_desc){.state = xrast_state_default(), .depth_range = {0, 1}, .instances = 1};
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

static bool is_all_zeros(xrast_rect rect)
{
    return !(rect.x | rect.y | rect.width | rect.height);
}

static xrast_rect or_else(xrast_rect rect, xrast_rect fallback)
{
    return is_all_zeros(rect) ? fallback : rect;
}

static xrast_target_desc format_for(const xrast_target *target, bool srgb)
{
    xrast_target_desc format = target->desc;
    format.color = srgb && format.color == XRAST_COLOR_RGBA8 ? XRAST_COLOR_SRGB8_A8 : format.color;
    return format;
}

static bool refuse(const char *command, const char *field, xrast_diagnostics *diagnostics)
{
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument", "the %s's %s is out of range",
              command, field);
    return false;
}

/* From the scale of a clear to the target's. */
static uint32_t stored_depth(const xrast_target_desc *format, uint32_t depth)
{
    const uint32_t steps = format->reversed_z ? XRAST_DEPTH_MAX - depth : depth;
    return format->depth == XRAST_DEPTH_24_STENCIL_8
               ? steps
               : xrast_depth_from_number(format, (float)steps / XRAST_DEPTH_MAX);
}

static uint32_t buffers_of(const xrast_target *target)
{
    return XRAST_BUFFER_DEPTH | (target->picture ? XRAST_BUFFER_COLOR : 0U) |
           (xr_depth_layouts[target->desc.depth].has_stencil ? XRAST_BUFFER_STENCIL : 0U);
}

bool xr_prepare_clear(const xrast_target *target, xrast_clear_desc *desc, xr_clear *clear,
                      xrast_diagnostics *diagnostics)
{
    if (!desc->from_default && is_all_zeros(desc->area)) {
        desc->buffers = desc->buffers ? desc->buffers : XRAST_BUFFER_ALL;
        desc->area = EVERYWHERE;
        desc->depth = desc->depth ? desc->depth : XRAST_DEPTH_MAX;
    }
    desc->from_default = true;
    if (desc->buffers > XRAST_BUFFER_ALL || desc->depth > XRAST_DEPTH_MAX) {
        return refuse("clear", desc->buffers > XRAST_BUFFER_ALL ? "set of buffers" : "depth", diagnostics);
    }
    const fenv_t callers = xr_float_mode_enter();
    *clear =
        (xr_clear){.area = xr_box_on(target, desc->area),
                   .buffers = desc->buffers & buffers_of(target),
                   .value = {.depth = stored_depth(&target->desc, desc->depth), .stencil = desc->stencil}};
    const xrast_target_desc format = format_for(target, desc->srgb);
    xr_encode_color(&format, desc->color, &clear->value);
    xr_float_mode_leave(&callers);
    return true;
}

/* z / w runs from -1 to 1, or under reversed Z from 1 to 0. */
static void map_depth(xr_window *window, bool reversed_z, float first, float last)
{
    const float at_near = reversed_z ? 1 - first : first + 0;
    const float at_far = reversed_z ? 1 - last : last + 0;
    window->scale_z = reversed_z ? at_near - at_far : (at_far - at_near) / 2;
    window->origin_z = reversed_z ? at_far : (at_far + at_near) / 2;
    window->least_z = xr_min(at_near, at_far);
    window->most_z = xr_max(at_near, at_far);
}

static bool is_whole_range(const float range[2])
{
    return xr_bits_of(range[0]) == 0 && xr_bits_of(range[1]) == xr_bits_of(1);
}

static xr_window window_of(const xrast_target *target, const xrast_draw_desc *desc)
{
    const xrast_rect viewport = desc->viewport;
    int32_t guard = WIDEST_GUARD;
    while (guard * xr_max_int(viewport.width, viewport.height) > 2 * GUARD_BAND_PIXELS) {
        guard /= 2;
    }
    /* All this is exact, and so needs no particular floating-point mode. */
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
    if (!is_whole_range(desc->depth_range)) {
        const fenv_t callers = xr_float_mode_enter();
        map_depth(&window, target->desc.reversed_z, desc->depth_range[0], desc->depth_range[1]);
        xr_float_mode_leave(&callers);
    }
    return window;
}

static bool is_between(int32_t value, int32_t low, int32_t high)
{
    return value >= low && value <= high;
}

static bool is_valid_viewport(xrast_rect viewport)
{
    return is_between(viewport.x, -XRAST_MAX_SIDE, XRAST_MAX_SIDE) &&
           is_between(viewport.width, 0, XRAST_MAX_SIDE) &&
           is_between(viewport.y, -XRAST_MAX_SIDE, XRAST_MAX_SIDE) &&
           is_between(viewport.height, 0, XRAST_MAX_SIDE);
}

/* By its bits, since the caller may have asked for a signal on comparing a NaN. */
static bool is_from_0_to_1(float value)
{
    return xr_bits_of(value) <= xr_bits_of(1) || xr_bits_of(value) == xr_bits_of(-0.0F);
}

/* Sets the draw's primitives. The indices of a strip overlap, so it can be entered anywhere. */
static bool find_primitives(const xrast_draw_desc *desc, xr_draw *draw)
{
    const xr_mesh_data *geometry = desc->mesh->geometry;
    if (!desc->first_index && !desc->index_count) {
        draw->primitive_count = geometry->primitive_count;
        return true;
    }
    const size_t step = xr_index_step(geometry->topology);
    const size_t left = geometry->index_count - desc->first_index;
    const size_t count = desc->index_count ? desc->index_count : left;
    draw->first_primitive = desc->first_index / step;
    draw->primitive_count = xr_count_primitives(geometry->topology, count);
    return desc->first_index <= geometry->index_count && count <= left && desc->first_index % step == 0 &&
           count % step == 0;
}

static void complete_draw(const xrast_target *target, xrast_draw_desc *desc)
{
    xr_state_complete(&desc->state);
    desc->viewport = or_else(desc->viewport, (xrast_rect){0, 0, target->desc.width, target->desc.height});
    desc->scissor = or_else(desc->scissor, EVERYWHERE);
    desc->instances = desc->instances ? desc->instances : 1;
    if (!(xr_bits_of(desc->depth_range[0]) | xr_bits_of(desc->depth_range[1]))) {
        desc->depth_range[1] = 1;
    }
}

static const char *fault_of(const xrast_draw_desc *desc)
{
    return !is_valid_viewport(desc->viewport)                    ? "viewport"
           : desc->scissor.width < 0 || desc->scissor.height < 0 ? "scissor"
           : !is_from_0_to_1(desc->depth_range[0]) || !is_from_0_to_1(desc->depth_range[1])
               ? "depth_range"
               : xr_state_fault(&desc->state);
}

static bool uses_constant(const xrast_blend_equation *equation)
{
    return equation->source >= XRAST_FACTOR_CONSTANT_COLOR ||
           equation->destination >= XRAST_FACTOR_CONSTANT_COLOR;
}

static void round_constant(float constant[4], xrast_color_format format)
{
    const fenv_t callers = xr_float_mode_enter();
    for (int channel = 0; channel < 4; channel++) {
        const float value =
            format == XRAST_COLOR_RGBA16F ? constant[channel] : xr_clamp(constant[channel], 0, 1);
        constant[channel] = format == XRAST_COLOR_RGBA8 ? (float)xr_float_to_byte(value)
                                                        : xrast_half_to_float(xr_half_toward_zero(value));
    }
    xr_float_mode_leave(&callers);
}

static void fit_state(xrast_state *state, const xrast_target *target)
{
    if (uses_constant(&state->blend.color) || uses_constant(&state->blend.alpha)) {
        round_constant(state->blend.constant, format_for(target, state->blend.srgb).color);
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
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument", "the draw has no %s",
                  desc->mesh ? "bindings" : "mesh");
        return false;
    }
    complete_draw(target, desc);
    const char *fault = fault_of(desc);
    if (fault) {
        return refuse("draw", fault, diagnostics);
    }
    *draw = (xr_draw){.geometry = desc->mesh->geometry,
                      .instances = desc->instances,
                      .program = desc->bindings->program,
                      .uniforms = desc->bindings->values,
                      .format = format_for(target, desc->state.blend.srgb),
                      .state = desc->state,
                      .window = window_of(target, desc),
                      .stats = desc->stats};
    fit_state(&draw->state, target);
    if (!find_primitives(desc, draw)) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-index",
                  "the draw's first_index, %zu, and index_count, %zu, must pick whole %s from the mesh's %zu "
                  "indices",
                  desc->first_index, desc->index_count, xrast_topology_name(draw->geometry->topology),
                  draw->geometry->index_count);
        return false;
    }
    return true;
}

void xr_constant_inputs(const xr_draw *draw, uint32_t instance,
                        xr_constant_input inputs[XR_VERTEX_INPUT_COUNT])
{
    memcpy(inputs, draw->geometry->defaults, sizeof draw->geometry->defaults);
    inputs[XR_INPUT_INSTANCE_INDEX] = (xr_constant_input){true, instance};
}
