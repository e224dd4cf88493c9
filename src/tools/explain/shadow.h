/* Finds what casts the main light's shadow on a fragment. */
#ifndef XR_TOOLS_EXPLAIN_SHADOW_H
#define XR_TOOLS_EXPLAIN_SHADOW_H

#include "tools/explain/reads.h"

typedef struct xr_shadow {
    const char *clause;   /* For the pixel's sentence, such as `lies in the shadow of "wall" (draw 2)`. */
    struct xr_read texel; /* Where the shadow map holds the caster. */
} xr_shadow;

/* For the draw's fragment at that pixel and distance. The clause is NULL if it takes no shadow there. */
xr_shadow xr_find_shadow(xr_replay *replay, const xr_action *draw, int32_t x, int32_t y, double distance);

#endif
