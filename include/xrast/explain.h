/* The history of one pixel: each clear and fragment that reached it, in order.
 *
 *     xrast_history *history = xrast_explain(scene, x, y, NULL, diagnostics);
 *     fputs(xrast_history_text(history), stdout);
 *
 * See docs/inspecting.md. */
#ifndef XRAST_EXPLAIN_H
#define XRAST_EXPLAIN_H

#include <xrast/observer.h>
#include <xrast/scene.h>

XRAST_BEGIN_DECLS

/* One piece of a draw's render state, in ShaderLab's words. */
typedef struct xrast_setting {
    const char *name;  /* such as "Queue", "ZTest" or "Stencil Ref" */
    const char *value; /* such as "GEqual" */
    bool is_default;
    const char *origin;   /* For people: "default", "wall.shader:12" or "--set", and any property. */
    const char *file;     /* What set it: a path, "--set", or NULL. */
    uint32_t line;        /* From 1; 0 if it has none. */
    const char *property; /* The one that the value came from, or NULL. */
} xrast_setting;

/* A clear or a draw. */
typedef struct xrast_history_step {
    const char *label;     /* such as `draw 3 "wall"` or `the clear of camera 0` */
    uint32_t cleared;      /* xrast_buffer bits; 0 for a draw */
    xrast_scene_draw draw; /* A clear has only its camera, whose name is NULL at the start of the frame. */

    /* For a draw. */
    const char *file; /* The place of its Pass. */
    uint32_t line;
    xrast_state state;
    const xrast_setting *settings;
    size_t setting_count;
} xrast_history_step;

/* A clear, or what a fragment did at one sample. */
typedef struct xrast_history_event {
    const xrast_history_step *step;
    xrast_fragment_event fragment; /* A clear has only `before` and `after`, and no triangle. */

    /* The steps that wrote fragment.before; NULL before the first clear. */
    const xrast_history_step *color_writer, *depth_writer, *stencil_writer;

    /* From the eye along its axis, for the fragment's depth and for the buffer's. A cleared one is infinite.
     */
    double distance, distance_before, distance_after;
} xrast_history_event;

typedef struct xrast_history xrast_history;

/* Draws the frame, as xrast_scene_render would. A NULL desc takes the defaults. The history borrows names
 * from the scene, so destroy it first. */
XRAST_API xrast_history *xrast_explain(xrast_scene *scene, int32_t x, int32_t y,
                                       const xrast_render_desc *desc, xrast_diagnostics *diagnostics);
XRAST_API void xrast_history_destroy(xrast_history *history);

/* In the order that they happened. NULL past the last. */
XRAST_API const xrast_history_event *xrast_history_get(const xrast_history *history, size_t index);

/* What the buffers hold at the end, as xrast_target_pixel gives it. */
XRAST_API xrast_pixel xrast_history_final(const xrast_history *history);

/* A fragment that shows in the pixel read a texture that the frame itself drew. */
typedef struct xrast_history_read {
    const xrast_history_step *step; /* The draw that read it. */
    const char *texture;
    int32_t x, y;                 /* The pixel that the texel was taken from. */
    const xrast_history *history; /* Of that pixel, up to that moment. It goes with this history. */
} xrast_history_read;

/* NULL past the last. */
XRAST_API const xrast_history_read *xrast_history_get_read(const xrast_history *history, size_t index);

/* One sentence on why the pixel looks as it does. */
XRAST_API const char *xrast_history_summary(const xrast_history *history);

/* All of it, as `xrast explain` prints it. */
XRAST_API const char *xrast_history_text(const xrast_history *history);

/* The same as `xrast explain --json` prints it. The caller frees it. */
XRAST_API char *xrast_history_json(const xrast_history *history, xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
