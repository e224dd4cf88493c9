/* The usual mistakes with depth, stencil and draw order, found by drawing a scene (docs/check.md). */
#ifndef XRAST_FINDINGS_H
#define XRAST_FINDINGS_H

#include <xrast/scene.h>

XRAST_BEGIN_DECLS

typedef struct xrast_finding {
    xrast_diagnostic diagnostic; /* A warning or a note, at the line to change. */
    const char *fix;             /* A change that was tried and mends it, in words; or "" if none did. */

    uint64_t pixels;     /* Where it happened. 0 if no pixel shows it, and then x and y are -1. */
    int32_t x, y;        /* One of those pixels. */
    const char *texture; /* The texture that they are in, or NULL for the picture. */

    /* At that pixel: the draw at fault, and the other draw concerned. 0 and NULL where there is none. */
    size_t draw, other_draw;
    const char *object, *other_object;

    /* If there is a fix: the same as --set values, where it can be said so; how many pixels it changes; and
     * the line to edit. */
    const char *const *sets;
    size_t set_count;
    uint64_t fix_pixels;
    const char *fix_file;
    uint32_t fix_line;

    /* The two fixes that --set cannot say. One moves the pass of a draw before that of another in their
     * shader; otherwise both numbers are 0. The other stops a camera, given by its index, from clearing. */
    size_t move_draw, move_before;
    bool keeps_buffers;
    size_t camera;
} xrast_finding;

typedef struct xrast_findings xrast_findings;

/* Draws one frame as xrast_scene_render does, looks at the history of every pixel, and tries fixes. The
 * findings leave out what the scene silences, and do not depend on the context. A NULL context or desc takes
 * the defaults. */
XRAST_API xrast_findings *xrast_scene_check(xrast_scene *scene, xrast_context *context,
                                            const xrast_render_desc *desc, xrast_diagnostics *diagnostics);
XRAST_API void xrast_findings_destroy(xrast_findings *findings);

XRAST_API size_t xrast_findings_count(const xrast_findings *findings);

/* Warnings come before notes, and likely causes before their effects. Valid until the findings are destroyed,
 * even if the scene is. NULL past the end. */
XRAST_API const xrast_finding *xrast_findings_get(const xrast_findings *findings, size_t index);

/* What `xrast check --json` prints: the diagnostics of loading, and then the findings. Either may be NULL.
 * The caller frees it. */
XRAST_API char *xrast_findings_json(const xrast_findings *findings, const xrast_diagnostics *loading,
                                    xrast_diagnostics *diagnostics);

/* Every id that a finding can have, such as "z-fighting". NULL past the last. */
XRAST_API const char *xrast_finding_id(size_t index);

XRAST_END_DECLS

#endif
