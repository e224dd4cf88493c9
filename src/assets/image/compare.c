/* Comparing two pictures pixel by pixel, and painting where they differ. */
#include <stdlib.h>
#include <string.h>
#include <xrast/image.h>

xrast_comparison_desc xrast_comparison_desc_default(void)
{
    return (xrast_comparison_desc){.alpha = true};
}

static int32_t depth_of(const uint8_t *pixel)
{
    return pixel[0] << 16 | pixel[1] << 8 | pixel[2];
}

static uint32_t pixel_error(const xrast_comparison_desc *desc, size_t pixel)
{
    if (desc->depth) {
        return (uint32_t)abs(depth_of(desc->expected + 4 * pixel) - depth_of(desc->actual + 4 * pixel));
    }
    int largest = 0;
    for (size_t i = 4 * pixel; i < 4 * pixel + (desc->alpha ? 4 : 3); i++) {
        int error = abs(desc->expected[i] - desc->actual[i]);
        largest = error > largest ? error : largest;
    }
    return (uint32_t)largest;
}

static void paint(const xrast_comparison_desc *desc, size_t pixel, uint32_t error)
{
    const uint8_t *expected = desc->expected + 4 * pixel;
    uint8_t dim =
        (uint8_t)((desc->depth ? 4 * expected[0] : expected[0] + 2 * expected[1] + expected[2]) / 10);
    const uint8_t grey[4] = {dim, dim, dim, 255};
    const uint8_t red_or_yellow[4] = {255, error > desc->tolerance ? 0 : 255, 0, 255};
    memcpy(desc->picture + 4 * pixel, error > 0 ? red_or_yellow : grey, 4);
}

/* Pixels come in row order. */
static void add_pixel(xrast_difference *difference, int32_t x, int32_t y)
{
    xrast_rect *bounds = &difference->bounds;
    if (difference->pixel_count++ == 0) {
        difference->first_x = x;
        difference->first_y = y;
        *bounds = (xrast_rect){x, y, 1, 1};
    }
    int32_t right = x < bounds->x + bounds->width ? bounds->x + bounds->width : x + 1;
    bounds->x = x < bounds->x ? x : bounds->x;
    bounds->width = right - bounds->x;
    bounds->height = y + 1 - bounds->y;
}

static void compare_row(const xrast_comparison_desc *desc, int32_t y, xrast_difference *difference)
{
    size_t pixel = (size_t)y * (size_t)desc->width;
    if (!desc->mask && !desc->picture && !desc->histogram &&
        memcmp(desc->expected + 4 * pixel, desc->actual + 4 * pixel, 4 * (size_t)desc->width) == 0) {
        return;
    }
    for (int32_t x = 0; x < desc->width; x++, pixel++) {
        uint32_t error = pixel_error(desc, pixel);
        difference->largest = error > difference->largest ? error : difference->largest;
        if (error > desc->tolerance) {
            add_pixel(difference, x, y);
        }
        if (desc->histogram) {
            desc->histogram[error ? 32 - __builtin_clz(error) : 0]++;
        }
        if (desc->mask) {
            desc->mask[pixel] = error > desc->tolerance ? 255 : 0;
        }
        if (desc->picture) {
            paint(desc, pixel, error);
        }
    }
}

xrast_difference xrast_compare_pixels(const xrast_comparison_desc *desc)
{
    if (!desc || !desc->expected || !desc->actual) {
        return (xrast_difference){.pixel_count = SIZE_MAX, .largest = UINT32_MAX};
    }
    xrast_difference difference = {0};
    for (int32_t y = 0; y < desc->height && desc->width > 0; y++) {
        compare_row(desc, y, &difference);
    }
    return difference;
}
