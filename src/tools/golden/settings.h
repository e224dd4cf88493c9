/* What xrast-golden.json says about the goldens in its folder and below. */
#ifndef XR_TOOLS_GOLDEN_SETTINGS_H
#define XR_TOOLS_GOLDEN_SETTINGS_H

#include "tools/output/dump.h"

#define XR_GOLDEN_SETTINGS_FILE "xrast-golden.json"

typedef struct xr_limit {
    xr_plane plane;
    uint32_t tolerance;
    size_t max_pixels;
} xr_limit;

typedef struct xr_golden_settings {
    const char *drawn_by;     /* Not NULL if something other than xrast drew them. */
    int32_t width, height;    /* 0 for the scene's own. */
    XR_LIST(xr_limit) limits; /* All must hold. Each plane has at least one. */
} xr_golden_settings;

/* Each key comes from the nearest file that has it, in the folder or above. The folder need not exist. */
xr_golden_settings xr_golden_settings_read(xr_task *task, const char *folder);

#endif
