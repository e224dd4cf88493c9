/* The targets and contexts that a run's tests draw with. A test hands its own on to the next, since the
 * system takes longer to supply fresh memory than a small frame takes to draw.
 *
 * The frames share a budget of memory, so a large one has fewer others beside it, and takes their threads.
 * One that is over the whole budget is drawn alone. */
#include "base/pool.h"
#include "tools/golden/run.h"

/* The sizes are estimates: colour and depth for each sample, and the pictures that comparing makes for each
 * pixel. Half floats count double. */
enum { FRAME_BUDGET = 256 << 20, BYTES_PER_SAMPLE = 8, COMPARING_BYTES_PER_PIXEL = 16 };

struct xr_workspaces {
    xrast_context_desc desc;
    xr_monitor *monitor; /* for the rest */
    uint64_t bytes;      /* of the frames that are being drawn or compared */
    xr_workspace *idle;
    size_t idle_count;
};

typedef struct loan {
    xr_workspaces *all;
    xr_workspace workspace;
    uint64_t bytes;
} loan;

static void discard(const xr_workspace *workspace)
{
    xrast_context_destroy(workspace->context);
    xrast_target_destroy(workspace->target);
}

static void destroy_all(xr_workspaces *all)
{
    for (size_t i = 0; i < all->idle_count; i++) {
        discard(&all->idle[i]);
    }
}

XR_DEFINE_ADOPT(adopt_all, xr_workspaces, destroy_all)

xr_workspaces *xr_workspaces_create(xr_task *task, const xrast_context_desc *desc)
{
    xr_workspaces *all = XR_NEW(task, xr_workspaces);
    *all = (xr_workspaces){*desc, xr_make_monitor(task),
                           .idle = XR_NEW_ARRAY(task, xr_workspace, desc->threads)};
    return adopt_all(task, all);
}

/* One that a test left in the middle of a frame is not used again. */
static void give_back(loan *taken)
{
    xr_workspaces *all = taken->all;
    const xr_workspace *workspace = &taken->workspace;
    const bool is_sound = workspace->context && workspace->target &&
                          !xrast_target_is_unfinished(workspace->target) &&
                          xrast_finish(workspace->context, NULL);
    if (!is_sound) {
        discard(workspace);
    }
    xr_monitor_lock(all->monitor);
    if (is_sound) {
        all->idle[all->idle_count++] = *workspace;
    }
    all->bytes -= taken->bytes;
    xr_monitor_wake_all(all->monitor);
    xr_monitor_unlock(all->monitor);
}

XR_DEFINE_ADOPT(adopt_loan, loan, give_back)

static bool is_same_format(xrast_target_desc a, const xrast_target_desc *b)
{
    return a.width == b->width && a.height == b->height && a.color == b->color && a.depth == b->depth &&
           a.reversed_z == b->reversed_z && a.samples == b->samples && a.shows_srgb == b->shows_srgb;
}

xr_workspace xr_workspace_take(xr_task *task, xr_workspaces *all, const xrast_target_desc *format,
                               uint32_t least_threads)
{
    const uint64_t area = (uint64_t)format->width * (uint64_t)format->height, samples = format->samples;
    const uint64_t bytes = area * (samples * BYTES_PER_SAMPLE + COMPARING_BYTES_PER_PIXEL) *
                           (format->color == XRAST_COLOR_RGBA16F ? 2 : 1);
    /* The threads are divided among as many frames of this size as the budget holds. */
    const uint64_t share = all->desc.threads / (bytes < FRAME_BUDGET ? FRAME_BUDGET / bytes : 1);
    const xrast_context_desc context = {all->desc.backend,
                                        share > least_threads ? (uint32_t)share : least_threads};
    loan *taken = XR_NEW(task, loan);
    xr_monitor_lock(all->monitor);
    while (all->bytes > 0 && all->bytes + bytes > FRAME_BUDGET) {
        xr_monitor_wait(all->monitor);
    }
    all->bytes += bytes;
    *taken = (loan){all, all->idle_count > 0 ? all->idle[--all->idle_count] : (xr_workspace){0}, bytes};
    xr_monitor_unlock(all->monitor);
    xr_workspace *workspace = &adopt_loan(task, taken)->workspace;
    /* Whichever of its two parts does not fit this frame is made anew. */
    if (!workspace->target || !is_same_format(xrast_target_describe(workspace->target), format)) {
        xrast_target_destroy(workspace->target);
        workspace->target = xrast_target_create_from(format, task->diagnostics);
    }
    if (workspace->target && workspace->threads != context.threads) {
        xrast_context_destroy(workspace->context);
        workspace->context = xrast_context_create(&context, task->diagnostics);
        workspace->threads = context.threads;
    }
    xr_abandon_unless(task, workspace->target && workspace->context);
    return *workspace;
}
