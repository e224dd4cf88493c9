#include "support/pictures.h"

#include <check.h>
#include <xrast/image.h>

static xrast_image *load(const char *path)
{
    xrast_image *image = xrast_image_load(path, NULL);
    ck_assert_msg(image, "cannot read the picture %s", path);
    return image;
}

uint32_t picture_pixel(const char *path, int32_t x, int32_t y)
{
    xrast_image *image = load(path);
    ck_assert(x < xrast_image_width(image) && y < xrast_image_height(image));
    const uint8_t *rgba = xrast_image_pixels(image) + 4 * (y * xrast_image_width(image) + x);
    const uint32_t pixel =
        (uint32_t)rgba[0] << 24 | (uint32_t)rgba[1] << 16 | (uint32_t)rgba[2] << 8 | rgba[3];
    xrast_image_destroy(image);
    return pixel;
}

void assert_picture_size(const char *path, int32_t width, int32_t height)
{
    xrast_image *image = load(path);
    ck_assert_int_eq(xrast_image_width(image), width);
    ck_assert_int_eq(xrast_image_height(image), height);
    xrast_image_destroy(image);
}
