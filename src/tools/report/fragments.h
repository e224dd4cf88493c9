/* Every fragment of a frame, packed for the report's page. */
#ifndef XR_TOOLS_REPORT_FRAGMENTS_H
#define XR_TOOLS_REPORT_FRAGMENTS_H

#include "base/json_writer.h"
#include "tools/replay/replay.h"

/* Traces the picture, and adds the members "chunks", "fragmentCount", "counts", "verdicts", "sentences" and
 * "knots". */
void xr_put_fragments(xr_json_writer *json, xr_replay *replay);

#endif
