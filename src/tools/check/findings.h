/* Findings, for the other tools. */
#ifndef XR_TOOLS_CHECK_FINDINGS_H
#define XR_TOOLS_CHECK_FINDINGS_H

#include <xrast/findings.h>

#include "base/json_writer.h"
#include "tools/replay/replay.h"

/* As xrast_scene_check, in the task's arena: do not destroy them. */
xrast_findings *xr_check_frame(xr_task *task, xr_replay *replay);

/* The same for the findings that show at some pixels of the picture, with no fixes. `mask` is as for
 * xr_count_outcomes, and like that this looks at an even sample of many pixels. */
xrast_findings *xr_check_pixels(xr_task *task, xrast_scene *scene, const xrast_render_desc *desc,
                                const xrast_context *context, const uint8_t *mask);

/* A page is passed around, so it names a file without its folders, and quotes the line. */
typedef enum xr_findings_form { XR_FINDINGS_FOR_SCRIPTS, XR_FINDINGS_FOR_PAGE } xr_findings_form;

/* Adds the member "diagnostics": what loading said, and then the findings. Either may be NULL. */
void xr_put_findings(xr_json_writer *json, const xrast_diagnostics *loading, const xrast_findings *findings,
                     xr_findings_form form);

#endif
