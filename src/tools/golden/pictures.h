/* A frame's three buffers as pictures, in the forms of `render --dump`. */
#ifndef XR_TOOLS_GOLDEN_PICTURES_H
#define XR_TOOLS_GOLDEN_PICTURES_H

#include <xrast/target.h>

#include "assets/image/image.h"

typedef enum xr_plane { XR_PLANE_COLOR, XR_PLANE_DEPTH, XR_PLANE_STENCIL, XR_PLANE_COUNT } xr_plane;

/* "color", "depth" and "stencil". */
extern const char *const xr_plane_names[XR_PLANE_COUNT];

static inline size_t xr_picture_area(const xr_image *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

/* As reading its PNG would give it. */
xr_image xr_plane_picture(xr_task *task, const xrast_target *target, xr_plane plane);

void xr_plane_write(xr_task *task, const char *path, const xr_image *picture, xr_plane plane,
                    uint32_t threads);

/* Exact. The pictures are of one size. */
xrast_comparison_desc xr_plane_comparison(const xr_image *golden, const xr_image *actual, xr_plane plane);

/* One pixel's value, for people. */
const char *xr_plane_value(xr_task *task, const xr_image *picture, xr_plane plane, int32_t x, int32_t y);

#endif
