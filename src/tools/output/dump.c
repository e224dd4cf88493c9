/* The one place that knows how a buffer is laid out in a PNG. */
#include "tools/output/dump.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const char *const xr_plane_names[XR_PLANE_COUNT] = {"color", "depth", "stencil"};
const char *const xr_plane_files[XR_PLANE_COUNT] = {"color.png", "depth.png", "stencil.png"};

static void read_depth(const xrast_target *target, const xr_image *picture)
{
    uint32_t *depths = (void *)picture->pixels;
    xrast_target_read_depth(target, depths);
    for (size_t i = 0; i < xr_picture_area(picture); i++) {
        const uint8_t pixel[4] = {(uint8_t)(depths[i] >> 16), (uint8_t)(depths[i] >> 8), (uint8_t)depths[i],
                                  255};
        memcpy(&depths[i], pixel, sizeof pixel);
    }
}

/* In place, so from the end. */
static void read_stencil(const xrast_target *target, const xr_image *picture)
{
    xrast_target_read_stencil(target, picture->pixels);
    for (size_t i = xr_picture_area(picture); i-- > 0;) {
        const uint8_t value = picture->pixels[i];
        memcpy(picture->pixels + 4 * i, (uint8_t[4]){value, value, value, 255}, 4);
    }
}

xr_image xr_plane_picture(xr_task *task, const xrast_target *target, xr_plane plane)
{
    xr_image picture = {xrast_target_width(target), xrast_target_height(target),
                        .has_alpha = plane == XR_PLANE_COLOR};
    if (plane == XR_PLANE_COLOR) {
        picture.pixels = (uint8_t *)xrast_target_color(target);
    } else {
        picture.pixels = xr_alloc_large(task, 4 * xr_picture_area(&picture));
        (plane == XR_PLANE_DEPTH ? read_depth : read_stencil)(target, &picture);
    }
    return picture;
}

static const uint8_t *first_channel(xr_task *task, const xr_image *picture)
{
    uint8_t *grey = xr_alloc(task, xr_picture_area(picture), 1);
    for (size_t i = 0; i < xr_picture_area(picture); i++) {
        grey[i] = picture->pixels[4 * i];
    }
    return grey;
}

xr_file_bytes xr_plane_encode(xr_task *task, const xr_image *picture, xr_plane plane, uint32_t threads)
{
    xrast_png_desc png = {picture->width, picture->height,
                          picture->has_alpha ? XRAST_PNG_RGBA : XRAST_PNG_RGB_FROM_RGBA, threads,
                          picture->pixels};
    if (plane == XR_PLANE_STENCIL) {
        png.format = XRAST_PNG_GREY;
        png.pixels = first_channel(task, picture);
    }
    size_t size = 0;
    const void *bytes = xr_adopt(task, free, xrast_png_encode(&png, &size, task->diagnostics));
    return (xr_file_bytes){bytes, size};
}

xrast_comparison_desc xr_plane_comparison(const xr_image *golden, const xr_image *actual, xr_plane plane)
{
    return (xrast_comparison_desc){golden->width,
                                   golden->height,
                                   golden->pixels,
                                   actual->pixels,
                                   .alpha = golden->has_alpha && actual->has_alpha,
                                   .depth = plane == XR_PLANE_DEPTH};
}

const char *xr_plane_value(xr_task *task, const xr_image *picture, xr_plane plane, int32_t x, int32_t y)
{
    const uint8_t *pixel = picture->pixels + 4 * ((size_t)y * (size_t)picture->width + (size_t)x);
    if (plane == XR_PLANE_COLOR) {
        return xr_format(task, "(%d, %d, %d, %d)", pixel[0], pixel[1], pixel[2], pixel[3]);
    }
    return xr_format(task, "%d",
                     plane == XR_PLANE_DEPTH ? pixel[0] << 16 | pixel[1] << 8 | pixel[2] : pixel[0]);
}
