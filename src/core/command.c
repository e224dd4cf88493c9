#include "core/command.h"

#include "base/float_mode.h"
#include "core/target.h"

/* Window coordinates span at most twice this, which keeps edge functions within 32 bits across a tile. */
enum { GUARD_BAND_PIXELS = 16384, WIDEST_GUARD = 16 };

xrast_clear_desc xrast_clear_desc_default(void)
{
    return (xrast_clear_desc){.buffers = XRAST_BUFFER_ALL,
                              .area = {0, 0, XRAST_MAX_SIDE, XRAST_MAX_SIDE},
                              .depth = XRAST_DEPTH_MAX};
}

xrast_draw_desc xrast_draw_desc_default(void)
{
    return (xrast_draw_desc){.state = xrast_state_default()};
}

static int32_t within_side(int64_t position, int32_t side)
{
    return position < 0 ? 0 : position > side ? side : (int32_t)position;
}

xr_pixel_box xr_box_on(const xrast_target *target, xrast_rect rect)
{
    return (xr_pixel_box){within_side(rect.x, target->width), within_side(rect.y, target->height),
                          within_side((int64_t)rect.x + rect.width, target->width),
                          within_side((int64_t)rect.y + rect.height, target->height)};
}

bool xr_prepare_clear(const xrast_target *target, const xrast_clear_desc *desc, xr_clear *clear,
                      xrast_diagnostics *diagnostics)
{
    if (desc->buffers > XRAST_BUFFER_ALL || desc->depth > XRAST_DEPTH_MAX) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  "the clear's %s is out of range",
                  desc->buffers > XRAST_BUFFER_ALL ? "set of buffers" : "depth");
        return false;
    }
    *clear = (xr_clear){.area = xr_box_on(target, desc->area),
                        .buffers = desc->buffers,
                        .value = {.depth = desc->depth, .stencil = desc->stencil}};
    /* The caller may have asked for a signal on comparing a NaN. */
    const fenv_t callers = xr_float_mode_enter();
    for (int channel = 0; channel < 4; channel++) {
        clear->value.color[channel] = xr_float_to_byte(desc->color[channel]);
    }
    xr_float_mode_leave(&callers);
    return true;
}

static xr_window window_of(const xrast_target *target, xrast_rect viewport)
{
    int32_t guard = WIDEST_GUARD;
    while (guard * xr_max_int(viewport.width, viewport.height) > 2 * GUARD_BAND_PIXELS) {
        guard /= 2;
    }
    const float half_width = (float)viewport.width / 2;
    const float half_height = (float)viewport.height / 2;
    return (xr_window){.scale_x = half_width,
                       .scale_y = -half_height,
                       .centre_x = (float)viewport.x + half_width,
                       .centre_y = (float)viewport.y + half_height,
                       .guard = (float)guard,
                       .scissor = xr_box_on(target, viewport)};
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

bool xr_prepare_draw(const xrast_target *target, const xrast_draw_desc *desc, xr_draw *draw,
                     xrast_diagnostics *diagnostics)
{
    xrast_rect viewport = desc->viewport;
    if (!desc->mesh || !desc->bindings) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument", "the draw has no %s",
                  desc->mesh ? "bindings" : "mesh");
        return false;
    }
    const char *fault = is_valid_viewport(viewport) ? xr_state_fault(&desc->state) : "viewport";
    if (fault) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  "the draw's %s is out of range", fault);
        return false;
    }
    if (!(viewport.x | viewport.y | viewport.width | viewport.height)) {
        viewport = (xrast_rect){0, 0, target->width, target->height};
    }
    *draw = (xr_draw){.mesh = desc->mesh,
                      .program = desc->bindings->program,
                      .uniforms = desc->bindings->values,
                      .state = desc->state,
                      .window = window_of(target, viewport),
                      .stats = desc->stats};
    return true;
}
