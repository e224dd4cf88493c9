/* What the library's own layers and tests can ask of a context, beyond xrast/raster.h. */
#ifndef XR_CORE_CONTEXT_H
#define XR_CORE_CONTEXT_H

#include <xrast/raster.h>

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

/* How many pixels the wide path has run a fragment shader for, those that only complete a quad included.
 * Skipping hidden ones changes no byte, so this is how a test sees that it happens. */
uint64_t xr_shaded_pixels(const xrast_context *context);

#endif
