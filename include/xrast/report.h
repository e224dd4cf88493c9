/* One HTML page that steps through a frame, and needs no server or network (docs/inspecting.md). */
#ifndef XRAST_REPORT_H
#define XRAST_REPORT_H

#include <xrast/findings.h>
#include <xrast/recording.h>

XRAST_BEGIN_DECLS

typedef struct xrast_report xrast_report;

/* Start from all zeros. Only the scene, or else the recording, must be set. */
typedef struct xrast_report_desc {
    xrast_scene *scene;
    const xrast_recording *recording; /* It gets no findings. */
    const xrast_context *context;     /* Says which back end and how many threads to use. */
    const xrast_render_desc *render;  /* The time, and the last draw. */
    const char *title; /* What was asked for, such as "wall.json --time 2". The scene's file. */
    const xrast_diagnostics *loading; /* What loading said, to be shown before the findings. */
    bool skips_check;                 /* The report then has no findings, and is made sooner. */
} xrast_report_desc;

/* Records every fragment of the frame, and checks it as xrast_scene_check does. A frame that is too large for
 * a browser is an error. */
XRAST_API xrast_report *xrast_report_create(const xrast_report_desc *desc, xrast_diagnostics *diagnostics);

/* The same in short. A NULL context or desc takes the defaults. */
XRAST_API xrast_report *xrast_scene_report(xrast_scene *scene, xrast_context *context,
                                           const xrast_render_desc *desc, xrast_diagnostics *diagnostics);
XRAST_API void xrast_report_destroy(xrast_report *report);

/* These live as long as the report. The page is UTF-8. The JSON is the frame inside it, for a page that
 * embeds the report's scripts; its form may change in any version. */
XRAST_API const char *xrast_report_html(const xrast_report *report);
XRAST_API const char *xrast_report_json(const xrast_report *report);
XRAST_API const xrast_findings *xrast_report_findings(const xrast_report *report);

XRAST_END_DECLS

#endif
