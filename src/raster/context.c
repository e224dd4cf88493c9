/* The public commands: each is checked, then run at once by the reference back end or queued for the wide
 * path. */
#include <stdlib.h>

#include "base/float_mode.h"
#include "base/pool.h"
#include "raster/backends.h"
#include "raster/copy.h"
#include "raster/reference/reference.h"

struct xrast_context {
    const xr_backend *backend;
    xrast_observer observer;
};

xrast_context_desc xrast_context_desc_default(void)
{
    return (xrast_context_desc){0};
}

xrast_context *xrast_context_create(const xrast_context_desc *desc, xrast_diagnostics *diagnostics)
{
    const xr_backend *backend = xr_backend_find(desc ? desc->backend : NULL, diagnostics);
    xrast_context *context = backend ? calloc(1, sizeof *context) : NULL;
    if (context) {
        context->backend = backend;
    } else if (backend) {
        xr_report_out_of_memory(diagnostics);
    }
    return context;
}

void xrast_context_destroy(xrast_context *context)
{
    free(context);
}

xrast_context_desc xrast_context_describe(const xrast_context *context)
{
    return (xrast_context_desc){context->backend->name, 1};
}

double xrast_context_parallel_seconds(const xrast_context *context)
{
    (void)context;
    return 0;
}

bool xrast_observe(xrast_context *context, const xrast_observer *observer, xrast_diagnostics *diagnostics)
{
    if (context->backend->kernels) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  "only the reference back end can be observed, not '%s'", context->backend->name);
        return false;
    }
    context->observer = observer ? *observer : (xrast_observer){0};
    return true;
}

bool xrast_clear(xrast_context *context, xrast_target *target, const xrast_clear_desc *clear,
                 xrast_diagnostics *diagnostics)
{
    xr_clear prepared;
    if (!xr_prepare_clear(target, clear, &prepared, diagnostics)) {
        return false;
    }
    xr_reference_clear(target, &prepared, &context->observer);
    return true;
}

bool xrast_draw(xrast_context *context, xrast_target *target, const xrast_draw_desc *draw,
                xrast_diagnostics *diagnostics)
{
    xr_draw prepared;
    if (!xr_prepare_draw(target, draw, &prepared, diagnostics)) {
        return false;
    }
    if (draw->stats) {
        draw->stats->triangles += xrast_mesh_triangle_count(draw->mesh);
    }
    return xr_bounds_empty(prepared.window.scissor) ||
           xr_reference_draw(target, &prepared, &context->observer, diagnostics);
}

bool xrast_copy(xrast_context *context, const xrast_target *target, int32_t x, int32_t y,
                xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    const fenv_t callers = xr_float_mode_enter();
    const bool done =
        xrast_finish(context, diagnostics) && xr_copy_to_texture(target, x, y, texture, diagnostics);
    xr_float_mode_leave(&callers);
    return done;
}

bool xrast_finish(xrast_context *context, xrast_diagnostics *diagnostics)
{
    (void)context;
    (void)diagnostics;
    return true;
}
