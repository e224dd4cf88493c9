/* What xrast_explain gathers: explain.c fills it in, and text.c and json.c put it into words. */
#ifndef XR_TOOLS_EXPLAIN_EXPLAIN_H
#define XR_TOOLS_EXPLAIN_EXPLAIN_H

#include <xrast/explain.h>

#include "tools/replay/replay.h"

typedef struct xr_history_entry {
    xrast_history_event event;
    const char *heading; /* Of its step, such as `draw 1 "wall", pass 0, camera 0`. */
} xr_history_entry;

/* What a sample holds at the end. */
typedef struct xr_final_sample {
    xrast_pixel value;
    double distance;
} xr_final_sample;

struct xrast_history {
    xr_arena *arena;
    int32_t x, y;
    xrast_target_desc format;
    bool has_cameras; /* Otherwise a distance is only the depth, from 0 (near) to 1 (far). */
    XR_LIST(xr_history_entry) entries;
    XR_LIST(xrast_history_read) reads;
    xr_final_sample samples[XRAST_MAX_SAMPLES];
    xrast_pixel final;
    const char *shown; /* What the pixel shows, for the sentence of a history that read it. */
    const char *summary, *text;
};

/* The whole history for people, from all its other fields. */
const char *xr_history_write_text(xr_task *task, const xrast_history *history);

#endif
