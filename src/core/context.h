/* The inside of a context, and what the library's own layers can ask of one beyond xrast/raster.h. */
#ifndef XR_CORE_CONTEXT_H
#define XR_CORE_CONTEXT_H

#include <xrast/observer.h>

struct xrast_context {
    xrast_target *target; /* That of the commands since the last finish. Destroying it sets this to NULL. */
    const char *backend;
    struct xr_queue *queue; /* NULL for the reference. */
    bool is_observed;
    xrast_observer observer;
    xrast_recorder recorder;
};

/* Fewer draws than this are not worth sharing out. */
enum { XR_MANY_DRAWS = 64 };

/* Draws for one target. `describe` is called on all the context's threads at once, which are numbered from 0,
 * and perhaps twice for an index. The bindings that it gives need last only until that thread's next call. */
typedef struct xr_draw_list {
    size_t count;
    xrast_draw_desc (*describe)(void *data, size_t index, uint32_t thread);
    void *data;
} xr_draw_list;

/* As xrast_draw for each in turn, but describing, checking and queueing them is not serial. */
bool xr_draw_many(xrast_context *context, xrast_target *target, const xr_draw_list *draws,
                  xrast_diagnostics *diagnostics);

#endif
