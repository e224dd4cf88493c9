/* Records a frame that a program draws with the raster API, so that the tools can look at it as they do at a
 * scene's (docs/inspecting.md).
 *
 *     xrast_recording *frame = xrast_record(context, target, draw_frame, &my_things, diagnostics);
 *     xrast_history *history = xrast_recording_explain(frame, x, y, diagnostics);
 *     fputs(xrast_history_text(history), stdout);
 *
 * Give each draw a `name` in its description, which is what the tools then call it. */
#ifndef XRAST_RECORDING_H
#define XRAST_RECORDING_H

#include <xrast/explain.h>
#include <xrast/view.h>

XRAST_BEGIN_DECLS

typedef struct xrast_recording xrast_recording;

/* Calls `draw`, which gives the context the frame's commands and returns whether they all succeeded. They run
 * as usual and are finished, and those for `target` are kept, each with its mesh, uniforms and textures as
 * they were at that moment. Only the programs are borrowed, so they must outlive the recording.
 *
 * It is an error if the frame is drawn over an earlier picture that it does not clear. */
XRAST_API xrast_recording *xrast_record(xrast_context *context, const xrast_target *target,
                                        bool (*draw)(void *user), void *user, xrast_diagnostics *diagnostics);
XRAST_API void xrast_recording_destroy(xrast_recording *recording);

/* They are numbered from 1, in the order that they were given. */
XRAST_API size_t xrast_recording_draw_count(const xrast_recording *recording);

/* As xrast_explain and xrast_scene_view. There is no camera, so a distance is the depth itself, from 0 (near)
 * to 1 (far). For a report, see xrast_report_desc in report.h. */
XRAST_API xrast_history *xrast_recording_explain(const xrast_recording *recording, int32_t x, int32_t y,
                                                 xrast_diagnostics *diagnostics);
XRAST_API xrast_image *xrast_recording_view(const xrast_recording *recording, const xrast_view_desc *view,
                                            xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
