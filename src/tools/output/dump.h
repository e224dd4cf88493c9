/* A frame's buffers as pictures, and as the files of `render --dump` and of a golden. */
#ifndef XR_TOOLS_OUTPUT_DUMP_H
#define XR_TOOLS_OUTPUT_DUMP_H

#include <xrast/target.h>

#include "assets/image/image.h"
#include "base/bytes.h"

typedef enum xr_plane {
    XR_PLANE_COLOR,
    XR_PLANE_HALF,  /* Twice as high as the frame: the halves' high bytes, and below them the low bytes. */
    XR_PLANE_DEPTH, /* The number as it is stored, high byte first. The 32 bits of a float take alpha too. */
    XR_PLANE_STENCIL,
    XR_PLANE_COUNT,
} xr_plane;

/* "color", "color-half", "depth" and "stencil", and the same with ".png". */
extern const char *const xr_plane_names[XR_PLANE_COUNT], *const xr_plane_files[XR_PLANE_COUNT];

/* Every target has each plane but that of halves. A buffer that it lacks is all zeros. */
bool xr_has_plane(const xrast_target *target, xr_plane plane);

/* Such as "4 samples, half-float colour, reversed float depth". */
const char *xr_format_text(xr_task *task, const xrast_target_desc *format);

static inline size_t xr_picture_area(const xr_image *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

/* As reading its PNG would give it. The colour's pixels may be the target's own. */
xr_image xr_plane_picture(xr_task *task, const xrast_target *target, xr_plane plane);

typedef struct xr_file_bytes {
    const void *bytes;
    size_t size;
} xr_file_bytes;

/* The PNG file. It has alpha if the picture has. `quick` is for files that are soon thrown away. */
xr_file_bytes xr_plane_encode(xr_task *task, const xr_image *picture, xr_plane plane, uint32_t threads,
                              bool quick);

/* Exact. The pictures are of one size. */
xrast_comparison_desc xr_plane_comparison(const xr_image *golden, const xr_image *actual, xr_plane plane);

/* The height of the frame that the picture of a plane is of. */
static inline int32_t xr_plane_height(const xr_image *picture, xr_plane plane)
{
    return plane == XR_PLANE_HALF ? picture->height / 2 : picture->height;
}

/* A float's last byte is the picture's alpha, so a picture whose alpha is not all 255 holds floats. */
bool xr_holds_float_depth(const xr_image *depth);

/* One value out of such a picture. */
static inline uint32_t xr_plane_depth(const xr_image *picture, size_t pixel)
{
    const uint32_t bits = xr_load_big32(picture->pixels + 4 * pixel);
    return picture->has_alpha ? bits : bits >> 8;
}

uint16_t xr_plane_half(const xr_image *picture, size_t pixel, size_t channel);

/* For people: a stored depth, the first `count` channels of a colour, and one pixel of a picture.
 */
const char *xr_depth_text(xr_task *task, uint32_t depth, bool is_float);
const char *xr_color_text(xr_task *task, const uint8_t *bytes, size_t count);
const char *xr_halves_text(xr_task *task, const uint16_t *halves, size_t count);
const char *xr_plane_value(xr_task *task, const xr_image *picture, xr_plane plane, int32_t x, int32_t y);

#endif
