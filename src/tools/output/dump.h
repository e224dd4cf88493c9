/* A frame's three buffers as pictures, and as the files of `render --dump` and of a golden. */
#ifndef XR_TOOLS_OUTPUT_DUMP_H
#define XR_TOOLS_OUTPUT_DUMP_H

#include <xrast/target.h>

#include "assets/image/image.h"

typedef enum xr_plane { XR_PLANE_COLOR, XR_PLANE_DEPTH, XR_PLANE_STENCIL, XR_PLANE_COUNT } xr_plane;

/* "color", "depth" and "stencil", and the same with ".png". */
extern const char *const xr_plane_names[XR_PLANE_COUNT], *const xr_plane_files[XR_PLANE_COUNT];

static inline size_t xr_picture_area(const xr_image *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

/* As reading its PNG would give it. The colour's pixels are the target's own. */
xr_image xr_plane_picture(xr_task *task, const xrast_target *target, xr_plane plane);

typedef struct xr_file_bytes {
    const void *bytes;
    size_t size;
} xr_file_bytes;

/* The PNG file. It has alpha if the picture has. */
xr_file_bytes xr_plane_encode(xr_task *task, const xr_image *picture, xr_plane plane, uint32_t threads);

/* Exact. The pictures are of one size. */
xrast_comparison_desc xr_plane_comparison(const xr_image *golden, const xr_image *actual, xr_plane plane);

/* One pixel's value, for people. */
const char *xr_plane_value(xr_task *task, const xr_image *picture, xr_plane plane, int32_t x, int32_t y);

#endif
