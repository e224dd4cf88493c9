/* Looking into the image files that a command wrote. */
#ifndef XR_TESTS_PICTURES_H
#define XR_TESTS_PICTURES_H

#include <stdint.h>

/* As 0xRRGGBBAA. */
uint32_t picture_pixel(const char *path, int32_t x, int32_t y);

void assert_picture_size(const char *path, int32_t width, int32_t height);

#endif
