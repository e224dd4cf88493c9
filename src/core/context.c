/* The public commands: each is checked, then run at once by the reference back end or queued for the wide
 * path. */
#include <stdlib.h>

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/pool.h"
#include "core/backends.h"
#include "core/copy.h"
#include "core/reference/reference.h"
#include "core/wide/queue.h"

struct xrast_context {
    const xr_backend *backend;
    xr_queue *queue; /* NULL for the reference. */
    xrast_observer observer;
};

xrast_context_desc xrast_context_desc_default(void)
{
    return (xrast_context_desc){0};
}

static uint32_t thread_count(const xrast_context_desc *desc)
{
    const uint32_t wanted = desc && desc->threads ? desc->threads : xr_core_count();
    return wanted < XRAST_MAX_THREADS ? wanted : XRAST_MAX_THREADS;
}

xrast_context *xrast_context_create(const xrast_context_desc *desc, xrast_diagnostics *diagnostics)
{
    const xr_backend *backend = xr_backend_find(desc ? desc->backend : NULL, diagnostics);
    if (!backend) {
        return NULL;
    }
    xrast_context *context = xr_calloc(1, sizeof *context);
    if (!context) {
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    context->backend = backend;
    if (backend->kernels) {
        context->queue = xr_queue_create(backend->kernels, thread_count(desc), diagnostics);
        if (!context->queue) {
            xr_free(context);
            return NULL;
        }
    }
    return context;
}

void xrast_context_destroy(xrast_context *context)
{
    if (context) {
        xr_queue_destroy(context->queue);
        xr_free(context);
    }
}

xrast_context_desc xrast_context_describe(const xrast_context *context)
{
    return (xrast_context_desc){context->backend->name,
                                context->queue ? xr_queue_threads(context->queue) : 1};
}

double xrast_context_parallel_seconds(const xrast_context *context)
{
    return context->queue ? xr_queue_parallel_seconds(context->queue) : 0;
}

/* Returns false. */
static bool drop_commands(xrast_context *context)
{
    if (context->queue) {
        xr_queue_drop(context->queue);
    }
    return false;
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
        return drop_commands(context);
    }
    if (context->queue) {
        return xr_box_is_empty(prepared.area) ||
               xr_queue_clear(context->queue, target, &prepared, diagnostics);
    }
    xr_reference_clear(target, &prepared, &context->observer);
    return true;
}

bool xrast_draw(xrast_context *context, xrast_target *target, const xrast_draw_desc *draw,
                xrast_diagnostics *diagnostics)
{
    xr_draw prepared;
    if (!xr_prepare_draw(target, draw, &prepared, diagnostics)) {
        return drop_commands(context);
    }
    if (draw->stats) {
        draw->stats->triangles += xrast_mesh_triangle_count(draw->mesh);
    }
    if (xr_box_is_empty(prepared.window.scissor)) {
        return true;
    }
    return context->queue ? xr_queue_draw(context->queue, target, &prepared, diagnostics)
                          : xr_reference_draw(target, &prepared, &context->observer, diagnostics);
}

bool xrast_copy(xrast_context *context, const xrast_target *target, int32_t x, int32_t y,
                xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    const fenv_t callers = xr_float_mode_enter();
    const bool done = xrast_finish(context, diagnostics) &&
                      xr_copy_to_texture(context->queue, target, x, y, texture, diagnostics);
    xr_float_mode_leave(&callers);
    return done;
}

bool xrast_finish(xrast_context *context, xrast_diagnostics *diagnostics)
{
    return !context->queue || xr_queue_finish(context->queue, diagnostics);
}
