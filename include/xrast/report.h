/* One HTML page that steps through a frame, and needs no server or network (docs/inspecting.md). */
#ifndef XRAST_REPORT_H
#define XRAST_REPORT_H

#include <xrast/findings.h>

XRAST_BEGIN_DECLS

typedef struct xrast_report xrast_report;

/* Records every fragment of the frame, and checks it as xrast_scene_check does. A frame that is too large for
 * a browser is an error. A NULL context or desc takes the defaults. */
XRAST_API xrast_report *xrast_scene_report(xrast_scene *scene, xrast_context *context,
                                           const xrast_render_desc *desc, xrast_diagnostics *diagnostics);
XRAST_API void xrast_report_destroy(xrast_report *report);

/* Both live as long as the report. The page is UTF-8. */
XRAST_API const char *xrast_report_html(const xrast_report *report);
XRAST_API const xrast_findings *xrast_report_findings(const xrast_report *report);

XRAST_END_DECLS

#endif
