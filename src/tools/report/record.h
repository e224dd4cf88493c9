/* Every fragment of a frame, for the report. */
#ifndef XR_TOOLS_REPORT_RECORD_H
#define XR_TOOLS_REPORT_RECORD_H

#include "base/text.h"
#include "tools/replay/replay.h"

typedef struct xr_step_record {
    uint32_t end;     /* The number of fragments up to its end. */
    xrast_rect area;  /* What a clear reached, */
    uint8_t color[4]; /* and its colour. */
} xr_step_record;

/* Runs the replay, and adds the JSON members "chunks", "verdicts", "sentences" and "knots", each with a comma
 * after it. Returns a record for each step. */
const xr_step_record *xr_record_frame(xr_task *task, xr_text *json, xr_replay *replay);

#endif
