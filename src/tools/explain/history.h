/* What xrast_explain gathers. */
#ifndef XR_TOOLS_EXPLAIN_HISTORY_H
#define XR_TOOLS_EXPLAIN_HISTORY_H

#include <xrast/explain.h>

#include "tools/replay/replay.h"

typedef struct xr_history_entry {
    xrast_history_event event;
    const xr_step *step; /* Only until the scene builds another frame. */
} xr_history_entry;

struct xrast_history {
    xr_arena *arena;
    int32_t x, y;
    XR_LIST(xr_history_entry) entries;
    xrast_pixel final;
    const char *summary, *text;
};

/* The whole history for people, from all its other fields. */
const char *xr_history_write_text(xr_task *task, const xrast_history *history, const xr_replay *replay);

#endif
