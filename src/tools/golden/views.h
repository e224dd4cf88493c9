/* A changed buffer as people can read it: colour without holes, depth as a ramp, a colour for each stencil
 * value. */
#ifndef XR_TOOLS_GOLDEN_VIEWS_H
#define XR_TOOLS_GOLDEN_VIEWS_H

#include "tools/golden/pictures.h"
#include "tools/view/palette.h"

typedef struct xr_swatch {
    xr_rgb color;
    char label[32];
} xr_swatch;

typedef struct xr_comparison_view {
    const char *name;        /* The plane's, or "alpha". */
    xr_plane plane;          /* Whose diff goes with it. */
    bool has_own_pictures;   /* Otherwise the buffers are fit to be shown as they are. */
    xr_image golden, actual; /* Their pixels last only until they have been written. */
    xrast_rect changed;      /* All zeros if there is no diff. */
    int32_t middle;          /* The column that has half of the changed pixels on each side. */
    bool is_grey;
    XR_LIST(xr_swatch) legend;
} xr_comparison_view;

typedef XR_LIST(xr_comparison_view) xr_comparison_views;

/* It paints over the change's pictures, unless they are of colour. Any further pixels are the scratch task's.
 */
xr_comparison_views xr_view_change(xr_task *task, xr_task *scratch, const xr_plane_change *change);

#endif
