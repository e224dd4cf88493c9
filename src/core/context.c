/* The public commands. Each is checked, told to any recorder, and then either run at once by the reference
 * back end or queued for the wide path. */
#include "core/context.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/os.h"
#include "core/backends.h"
#include "core/copy.h"
#include "core/reference/reference.h"
#include "core/wide/queue.h"

struct xrast_context {
    /* That of the commands since the last finish. The target points back here, and destroying it sets this to
     * NULL. It comes first, so that pointer also gives the context. */
    xrast_target *target;
    const xr_backend *backend;
    xr_queue *queue; /* NULL for the reference. */
    bool is_observed;
    xrast_observer observer;
    xrast_recorder recorder;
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

/* Forgets the commands that wait. Returns false, as every failure of a command ends here. */
static bool drop_commands(xrast_context *context)
{
    if (context && context->target) {
        context->target->holder = NULL;
        context->target = NULL;
    }
    if (context && context->queue) {
        xr_queue_drop(context->queue);
    }
    return false;
}

void xrast_context_destroy(xrast_context *context)
{
    if (context) {
        drop_commands(context);
        xr_queue_destroy(context->queue);
        xr_free(context);
    }
}

xrast_context_desc xrast_context_describe(const xrast_context *context)
{
    if (!context) {
        return xrast_context_desc_default();
    }
    return (xrast_context_desc){context->backend->name,
                                context->queue ? xr_queue_threads(context->queue) : 1};
}

double xrast_context_parallel_seconds(const xrast_context *context)
{
    return context && context->queue ? xr_queue_parallel_seconds(context->queue) : 0;
}

uint64_t xr_shaded_pixels(const xrast_context *context)
{
    return context->queue ? xr_queue_shaded_pixels(context->queue) : 0;
}

bool xrast_finish(xrast_context *context, xrast_diagnostics *diagnostics)
{
    const bool done = xr_require(context, "context", diagnostics) &&
                      (!context->queue || !context->target || xr_queue_run(context->queue, diagnostics));
    drop_commands(context);
    return done;
}

bool xrast_observe(xrast_context *context, const xrast_observer *observer, xrast_diagnostics *diagnostics)
{
    if (!xrast_finish(context, diagnostics)) {
        return false;
    }
    context->is_observed = observer != NULL;
    context->observer = observer ? *observer : (xrast_observer){0};
    return true;
}

bool xrast_set_recorder(xrast_context *context, const xrast_recorder *recorder,
                        xrast_diagnostics *diagnostics)
{
    if (!xrast_finish(context, diagnostics)) {
        return false;
    }
    context->recorder = recorder ? *recorder : (xrast_recorder){0};
    return true;
}

static bool has_arguments(const xrast_context *context, const xrast_target *target,
                          xrast_diagnostics *diagnostics)
{
    return xr_require(context, "context", diagnostics) && xr_require(target, "target", diagnostics);
}

static bool record(const xrast_context *context, xrast_command command, xrast_diagnostics *diagnostics)
{
    return !context->recorder.command ||
           context->recorder.command(context->recorder.user, &command, diagnostics);
}

/* Commands wait for one target at a time, and in one context at a time. Those of an observed context never
 * wait, and several threads may be observing their own parts of the target. */
static bool turn_to(xrast_context *context, xrast_target *target, xrast_diagnostics *diagnostics)
{
    if (context->target == target || context->is_observed) {
        return true;
    }
    if (!xrast_finish(context, diagnostics) ||
        (target->holder && !xrast_finish((xrast_context *)target->holder, diagnostics))) {
        return false;
    }
    context->target = target;
    target->holder = &context->target;
    return true;
}

static bool run_clear(xrast_context *context, xrast_target *target, const xr_clear *clear,
                      xrast_diagnostics *diagnostics)
{
    if (context->queue && !context->is_observed) {
        return xr_box_is_empty(clear->area) || xr_queue_clear(context->queue, target, clear, diagnostics);
    }
    const fenv_t callers = xr_float_mode_enter();
    xr_reference_clear(target, clear, &context->observer);
    xr_float_mode_leave(&callers);
    return true;
}

bool xrast_clear(xrast_context *context, xrast_target *target, const xrast_clear_desc *clear,
                 xrast_diagnostics *diagnostics)
{
    xrast_clear_desc desc = clear ? *clear : xrast_clear_desc_default();
    xr_clear prepared;
    const bool done =
        has_arguments(context, target, diagnostics) &&
        xr_prepare_clear(target, &desc, &prepared, diagnostics) &&
        record(context, (xrast_command){.kind = XRAST_COMMAND_CLEAR, .target = target, .clear = &desc},
               diagnostics) &&
        (context->recorder.skips_drawing ||
         (turn_to(context, target, diagnostics) && run_clear(context, target, &prepared, diagnostics)));
    return done || drop_commands(context);
}

static bool run_draw(xrast_context *context, xrast_target *target, const xr_draw *draw,
                     xrast_diagnostics *diagnostics)
{
    xr_add_to_stats(draw);
    if (xr_covers_nothing(draw)) {
        return true;
    }
    if (!context->queue) {
        return xr_reference_draw(target, draw, &context->observer, diagnostics);
    }
    return context->is_observed
               ? xr_queue_observe(context->queue, target, draw, &context->observer, diagnostics)
               : xr_queue_draw(context->queue, target, draw, diagnostics);
}

bool xrast_draw(xrast_context *context, xrast_target *target, const xrast_draw_desc *draw,
                xrast_diagnostics *diagnostics)
{
    xrast_draw_desc desc = draw ? *draw : xrast_draw_desc_default();
    xr_draw prepared;
    const bool done =
        has_arguments(context, target, diagnostics) &&
        xr_prepare_draw(target, &desc, &prepared, diagnostics) &&
        record(context, (xrast_command){.kind = XRAST_COMMAND_DRAW, .target = target, .draw = &desc},
               diagnostics) &&
        (context->recorder.skips_drawing ||
         (turn_to(context, target, diagnostics) && run_draw(context, target, &prepared, diagnostics)));
    return done || drop_commands(context);
}

/* A draw that the queue does not take, because it is full or the draw is faulty, goes the usual way. */
bool xr_draw_many(xrast_context *context, xrast_target *target, const xr_draw_list *draws,
                  xrast_diagnostics *diagnostics)
{
    const bool can_share = context->queue && xr_queue_threads(context->queue) > 1 && !context->is_observed &&
                           !context->recorder.command && !context->recorder.skips_drawing;
    for (size_t next = 0; next < draws->count;) {
        const xrast_draw_desc desc = draws->describe(draws->data, next++, 0);
        if (!xrast_draw(context, target, &desc, diagnostics)) {
            return false;
        }
        if (can_share && draws->count - next >= XR_MANY_DRAWS) {
            next += xr_queue_draws(context->queue, target, draws, next);
        }
    }
    return true;
}

bool xrast_copy(xrast_context *context, const xrast_target *target, int32_t x, int32_t y,
                xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    const xrast_command command = {
        .kind = XRAST_COMMAND_COPY, .target = target, .texture = texture, .x = x, .y = y};
    if (!has_arguments(context, target, diagnostics) || !xr_check_copy(target, x, y, texture, diagnostics) ||
        !record(context, command, diagnostics) || !xrast_finish(context, diagnostics)) {
        return drop_commands(context);
    }
    if (!context->recorder.skips_drawing) {
        if (!xr_texture_unshare(texture, diagnostics)) {
            return false;
        }
        const fenv_t callers = xr_float_mode_enter();
        xr_copy_to_texture(context->queue, target, x, y, texture);
        xr_float_mode_leave(&callers);
    }
    return true;
}
