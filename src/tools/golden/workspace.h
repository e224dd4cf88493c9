/* The targets and contexts that a run's tests draw with. Their frames share a budget of memory, so a large
 * one has fewer others beside it, and takes their threads. One that is over the whole budget is drawn alone.
 */
#ifndef XR_TOOLS_GOLDEN_WORKSPACE_H
#define XR_TOOLS_GOLDEN_WORKSPACE_H

#include <xrast/raster.h>

#include "base/task.h"

typedef struct xr_workspaces xr_workspaces;

typedef struct xr_workspace {
    xrast_target *target; /* It may hold an earlier test's frame. */
    xrast_context *context;
    uint32_t threads; /* of the context */
} xr_workspace;

/* For at most as many tests at once as the desc has threads, which must not be 0. It goes with the task's
 * arena. */
xr_workspaces *xr_workspaces_create(xr_task *task, const xrast_context_desc *desc);

/* Waits for room, and gives the workspace back with the task's arena. Any thread may call this. */
xr_workspace xr_workspace_take(xr_task *task, xr_workspaces *all, const xrast_target_desc *format,
                               uint32_t least_threads);

#endif
