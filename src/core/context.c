/* A context: the choice of its back end, and the public commands. Each command is checked, told to any
 * recorder, and then either run at once by the reference back end or queued for the wide path. */
#include "core/context.h"

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/os.h"
#include "base/text.h"
#include "core/wide/wide.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

typedef struct backend_entry {
    const char *name;
    const xr_kernels *kernels; /* NULL for the reference. */
} backend_entry;

/* From the plainest to the fastest. A CPU that can run one can also run all those before it. */
static const backend_entry backends[] = {
    {"reference", NULL},        {"portable", &xr_portable_kernels},
#if defined(__x86_64__)
    {"sse2", &xr_sse2_kernels}, {"avx2", &xr_avx2_kernels},         {"avx512", &xr_avx512_kernels},
#elif defined(__AARCH64EL__)
    {"neon", &xr_neon_kernels},
#elif defined(__wasm_simd128__)
    {"simd128", &xr_simd128_kernels},
#endif
};

#define HAS_ALL(bits, wanted) (((bits) & (wanted)) == (wanted))

/* On x86, the CPU must have the instructions, and the system must save their registers.
 * __builtin_cpu_supports would need a compiler's run-time library, which not every toolchain for macOS has.
 */
static size_t runnable_count(void)
{
#ifdef __x86_64__
    /* Bits of XCR0: the SSE and AVX registers, and then AVX-512's three sets as well. */
    enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xE6 };
    uint32_t a, b, c, d, saved;
    __cpuid(1, a, b, c, d);
    if (!HAS_ALL(c, bit_OSXSAVE | bit_AVX | bit_F16C | bit_POPCNT)) {
        return XR_COUNT(backends) - 2;
    }
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    __cpuid_count(7, 0, a, b, c, d);
    if (!HAS_ALL(saved, SAVES_AVX) || !HAS_ALL(b, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return XR_COUNT(backends) - 2;
    }
    if (!HAS_ALL(saved, SAVES_AVX512) ||
        !HAS_ALL(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL)) {
        return XR_COUNT(backends) - 1;
    }
#endif
    return XR_COUNT(backends);
}

const char *xrast_backend_name(size_t index)
{
    return index < runnable_count() ? backends[index].name : NULL;
}

const char *xrast_backend_default(void)
{
    return backends[runnable_count() - 1].name;
}

/* A NULL name gives the default. */
static const backend_entry *find_backend(const char *name, xrast_diagnostics *diagnostics)
{
    char names[80] = "";
    size_t length = 0;
    const size_t count = runnable_count();
    for (size_t i = 0; i < count; i++) {
        if (name ? xr_equal_ignoring_case(backends[i].name, name) : i == count - 1) {
            return &backends[i];
        }
        length +=
            (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", backends[i].name);
    }
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "unknown-backend",
              "there is no back end '%s' on this CPU, which has: %s", name, names);
    return NULL;
}

xrast_context_desc xrast_context_desc_default(void)
{
    return (xrast_context_desc){0};
}

xrast_context *xrast_context_create(const xrast_context_desc *desc, xrast_diagnostics *diagnostics)
{
    const backend_entry *backend = find_backend(desc ? desc->backend : NULL, diagnostics);
    xrast_context *context = backend ? xr_allocated(xr_calloc(1, sizeof *context), diagnostics) : NULL;
    if (!context) {
        return NULL;
    }
    context->backend = backend->name;
    if (backend->kernels) {
        const uint32_t wanted = desc && desc->threads ? desc->threads : xr_core_count();
        context->queue =
            xr_queue_create(backend->kernels, wanted < XRAST_MAX_THREADS ? wanted : XRAST_MAX_THREADS);
        if (!xr_allocated(context->queue, diagnostics)) {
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
    return (xrast_context_desc){context->backend, xr_queue_describe(context->queue).threads};
}

double xrast_context_parallel_seconds(const xrast_context *context)
{
    return context ? xr_queue_describe(context->queue).parallel_seconds : 0;
}

/* The commands of a target that has been destroyed are still in the queue, and are dropped without
 * running. */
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

/* A target's commands take effect in order, even if they were given to different contexts. */
static bool finish_holder(const xrast_target *target, xrast_diagnostics *diagnostics)
{
    return !target->holder || xrast_finish(target->holder, diagnostics);
}

/* Commands wait for one target at a time, and in one context at a time. Those of an observed context never
 * wait, and several threads may be observing their own parts of the target. */
static bool turn_to(xrast_context *context, xrast_target *target, xrast_diagnostics *diagnostics)
{
    if (context->target == target) {
        return true;
    }
    if (!xrast_finish(context, diagnostics) || !finish_holder(target, diagnostics)) {
        return false;
    }
    if (!context->is_observed) {
        context->target = target;
        target->holder = context;
    }
    return true;
}

/* An observed clear takes the reference's way on every back end. */
static bool run_clear(xrast_context *context, xrast_target *target, const xr_clear *clear,
                      xrast_diagnostics *diagnostics)
{
    if (context->queue && !context->is_observed) {
        return xr_box_is_empty(clear->area) || xr_queue_clear(context->queue, target, clear, diagnostics);
    }
    const xr_float_mode callers = xr_float_mode_enter();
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
    if (draw->chunk_count == 0) {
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
    const bool can_share = xr_queue_describe(context->queue).threads > 1 && !context->is_observed &&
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

/* A copy is not queued. The commands before it must run first, both to fill the target and because they may
 * read the texels that it replaces. */
bool xrast_copy(xrast_context *context, const xrast_target *target, int32_t x, int32_t y,
                xrast_texture *texture, xrast_diagnostics *diagnostics)
{
    const xrast_command command = {
        .kind = XRAST_COMMAND_COPY, .target = target, .texture = texture, .x = x, .y = y};
    if (!has_arguments(context, target, diagnostics) || !xr_require(texture, "texture", diagnostics) ||
        !xr_check_copy(target, x, y, texture, diagnostics) || !record(context, command, diagnostics) ||
        !xrast_finish(context, diagnostics)) {
        return drop_commands(context);
    }
    if (!context->recorder.skips_drawing) {
        if (!finish_holder(target, diagnostics) || !xr_texture_unshare(texture, diagnostics)) {
            return false;
        }
        const xr_float_mode callers = xr_float_mode_enter();
        xr_copy_to_texture(context->queue, target, x, y, texture);
        xr_float_mode_leave(&callers);
    }
    return true;
}

/* This is here, and not with the textures, because it must finish the draws that read the old texels. */
bool xrast_texture_update(xrast_context *context, xrast_texture *texture, int32_t layer, xrast_rect area,
                          const void *texels, xrast_diagnostics *diagnostics)
{
    if (!xr_require(context, "context", diagnostics) || !xr_require(texture, "texture", diagnostics) ||
        !xr_require(texels, "texels", diagnostics)) {
        return false;
    }
    const xrast_texture_desc *desc = &texture->desc;
    if (area.x == 0 && area.y == 0 && area.width == 0 && area.height == 0) {
        area = (xrast_rect){0, 0, desc->width, desc->height};
    }
    if (layer < 0 || layer >= desc->layers || area.x < 0 || area.y < 0 || area.width <= 0 ||
        area.height <= 0 || area.width > desc->width - area.x || area.height > desc->height - area.y) {
        return XR_REFUSE(
            diagnostics, "bad-argument",
            "an area of %dx%d at (%d, %d) of layer %d does not fit a texture of %dx%d with %d layers",
            area.width, area.height, area.x, area.y, layer, desc->width, desc->height, desc->layers);
    }
    if (!xrast_finish(context, diagnostics) || !xr_texture_unshare(texture, diagnostics)) {
        return false;
    }
    xr_texture_put(texture, layer, 0, area, texels);
    xr_texture_complete(texture, layer);
    return true;
}
