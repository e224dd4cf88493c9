/* What happens to one fragment. Each step reads the event so far, and writes its result to `after`. */
#ifndef XR_CORE_REFERENCE_FRAGMENT_H
#define XR_CORE_REFERENCE_FRAGMENT_H

#include <xrast/observer.h>

/* The stencil test, the depth test, and what they write. Sets the outcome. */
void xr_fragment_test(const xrast_state *state, xrast_fragment_event *fragment);

/* Blends shader_color into the pixel. */
void xr_fragment_blend(const xrast_blend_state *state, xrast_fragment_event *fragment);

#endif
