/* Comparing two pictures pixel by pixel, and painting where they differ. */
#include <stdlib.h>
#include <string.h>
#include <xrast/image.h>

xrast_comparison_desc xrast_comparison_desc_default(void)
{
    return (xrast_comparison_desc){.alpha = true};
}

static uint32_t depth_of(const xrast_comparison_desc *desc, const uint8_t *pixel)
{
    const uint32_t high = (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
    return desc->float_depth ? high << 8 | pixel[3] : high;
}

/* How far a channel's low byte lies after its high one. It is 0 unless the pictures hold halves. */
static size_t low_bytes(const xrast_comparison_desc *desc)
{
    return desc->halves ? 4 * (size_t)desc->width * (size_t)desc->height : 0;
}

/* Neighbouring values are one apart. The two zeros of a half are neighbours, so that exact means every bit.
 */
static int channel_of(const xrast_comparison_desc *desc, const uint8_t *byte)
{
    if (!desc->halves) {
        return *byte;
    }
    const int magnitude = (*byte & 0x7F) << 8 | byte[low_bytes(desc)];
    return *byte & 0x80 ? -1 - magnitude : magnitude;
}

static bool is_same(const xrast_comparison_desc *desc, size_t pixel, size_t count)
{
    const uint8_t *expected = desc->expected + 4 * pixel, *actual = desc->actual + 4 * pixel;
    return memcmp(expected, actual, 4 * count) == 0 &&
           (!desc->halves || memcmp(expected + low_bytes(desc), actual + low_bytes(desc), 4 * count) == 0);
}

static uint32_t pixel_error(const xrast_comparison_desc *desc, size_t pixel)
{
    const uint8_t *expected = desc->expected + 4 * pixel, *actual = desc->actual + 4 * pixel;
    if (desc->depth) {
        const uint32_t a = depth_of(desc, expected), b = depth_of(desc, actual);
        return a > b ? a - b : b - a;
    }
    int largest = 0;
    for (size_t i = 0; i < (desc->alpha ? 4U : 3U); i++) {
        const int error = abs(channel_of(desc, expected + i) - channel_of(desc, actual + i));
        largest = error > largest ? error : largest;
    }
    return (uint32_t)largest;
}

static size_t bucket_of(uint32_t error)
{
    const size_t bits = error ? 32 - (size_t)__builtin_clz(error) : 0;
    return bits < XRAST_HISTOGRAM_SIZE ? bits : XRAST_HISTOGRAM_SIZE - 1;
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
    if (!desc->mask && !desc->picture && !desc->histogram && is_same(desc, pixel, (size_t)desc->width)) {
        return;
    }
    for (int32_t x = 0; x < desc->width; x++, pixel++) {
        const uint32_t error = is_same(desc, pixel, 1) ? 0 : pixel_error(desc, pixel);
        difference->largest = error > difference->largest ? error : difference->largest;
        if (error > desc->tolerance) {
            add_pixel(difference, x, y);
        }
        if (desc->histogram) {
            desc->histogram[bucket_of(error)]++;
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
