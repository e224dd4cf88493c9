/* A changed buffer as people can read it: colour without holes, depth as a ramp, a colour for each stencil
 * value. */
#ifndef XR_TOOLS_GOLDEN_VIEWS_H
#define XR_TOOLS_GOLDEN_VIEWS_H

#include "tools/output/dump.h"
#include "tools/view/palette.h"

/* The golden has no pixels if it is missing, and the diff has none unless the two could be compared. */
typedef struct xr_plane_change {
    xr_plane plane;
    xrast_target_desc format;
    xr_image golden, actual, diff;
} xr_plane_change;

typedef struct xr_swatch {
    xr_rgb color;
    const char *label;
} xr_swatch;

typedef struct xr_comparison_view {
    const char *name;        /* The plane's, or "alpha". */
    xr_plane plane;          /* Whose diff goes with it. */
    bool has_own_pictures;   /* Otherwise the buffers are fit to be shown as they are. */
    xr_image golden, actual; /* Their pixels last only until they have been written. */
    xrast_rect changed;      /* All zeros if there is no diff. */
    int32_t middle;          /* The column that has half of the changed pixels on each side. */
    XR_LIST(xr_swatch) legend;
} xr_comparison_view;

enum { XR_MOST_VIEWS_OF_A_PLANE = 2 };

/* Returns how many views it made. Their legends are the keeper's. */
size_t xr_view_change(xr_task *task, xr_task *keeper, const xr_plane_change *change,
                      xr_comparison_view views[XR_MOST_VIEWS_OF_A_PLANE]);

#endif
