/* Comparing two pictures pixel by pixel, and painting where they differ. */
#include <stdlib.h>
#include <string.h>
#include <xrast/image.h>

xrast_comparison_desc xrast_comparison_desc_default(void)
{
    return (xrast_comparison_desc){.alpha = true};
}

/* A depth is stored from its highest byte: 24 bits, or the 32 of a float. */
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

/* A channel as a number in which neighbouring values are one apart, so that an error counts steps. A half has
 * a sign and a magnitude, and its magnitudes rise as whole numbers do. Its two zeros become neighbours, so
 * that an exact match means every bit. */
static int channel_of(const xrast_comparison_desc *desc, const uint8_t *byte)
{
    if (!desc->halves) {
        return *byte;
    }
    const int magnitude = (*byte & 0x7F) << 8 | byte[low_bytes(desc)];
    return *byte & 0x80 ? -1 - magnitude : magnitude;
}

static inline bool is_same(const xrast_comparison_desc *desc, size_t pixel, size_t count)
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

/* Errors are counted by their number of bits. */
static size_t bucket_of(uint32_t error)
{
    const size_t bits = error ? 32 - (size_t)__builtin_clz(error) : 0;
    return bits < XRAST_HISTOGRAM_SIZE ? bits : XRAST_HISTOGRAM_SIZE - 1;
}

/* Red is past the tolerance, and yellow within it. The rest is the expected picture, dimmed. */
static void paint(const xrast_comparison_desc *desc, size_t pixel, uint32_t error)
{
    const uint8_t *expected = desc->expected + 4 * pixel;
    const uint8_t dim =
        (uint8_t)((desc->depth ? 4U * expected[0] : expected[0] + 2U * expected[1] + expected[2]) / 10);
    uint8_t *painted = desc->picture + 4 * pixel;
    painted[0] = error > 0 ? 255 : dim;
    painted[1] = error > desc->tolerance ? 0 : painted[0];
    painted[2] = error > 0 ? 0 : dim;
    painted[3] = 255;
}

/* Grows the bounds by a row that has `count` differences, from `first` to `last`. Rows come from the top, so
 * the first call also has the first pixel that differs. */
static void add_row(xrast_difference *difference, int32_t y, int32_t first, int32_t last, size_t count)
{
    xrast_rect *bounds = &difference->bounds;
    if (difference->pixel_count == 0) {
        difference->first_x = first;
        difference->first_y = y;
        *bounds = (xrast_rect){first, y, 1, 1};
    }
    const int32_t right = last < bounds->x + bounds->width ? bounds->x + bounds->width : last + 1;
    bounds->x = first < bounds->x ? first : bounds->x;
    bounds->width = right - bounds->x;
    bounds->height = y + 1 - bounds->y;
    difference->pixel_count += count;
}

/* The desc is a copy, so that the compiler knows that writing a byte cannot change it. */
static void compare_row(const xrast_comparison_desc desc, int32_t y, xrast_difference *difference)
{
    size_t pixel = (size_t)y * (size_t)desc.width, count = 0;
    if (!desc.mask && !desc.picture && !desc.histogram && is_same(&desc, pixel, (size_t)desc.width)) {
        return;
    }
    uint32_t largest = difference->largest;
    int32_t first = 0, last = 0;
    for (int32_t x = 0; x < desc.width; x++, pixel++) {
        const uint32_t error = is_same(&desc, pixel, 1) ? 0 : pixel_error(&desc, pixel);
        largest = error > largest ? error : largest;
        if (error > desc.tolerance) {
            first = count++ == 0 ? x : first;
            last = x;
        }
        if (desc.histogram) {
            desc.histogram[bucket_of(error)]++;
        }
        if (desc.mask) {
            desc.mask[pixel] = error > desc.tolerance ? 255 : 0;
        }
        if (desc.picture) {
            paint(&desc, pixel, error);
        }
    }
    difference->largest = largest;
    if (count > 0) {
        add_row(difference, y, first, last, count);
    }
}

/* A missing picture gives the greatest difference, so that a test whose image failed to load cannot pass. */
xrast_difference xrast_compare_pixels(const xrast_comparison_desc *desc)
{
    if (!desc || !desc->expected || !desc->actual) {
        return (xrast_difference){.pixel_count = SIZE_MAX, .largest = UINT32_MAX};
    }
    xrast_difference difference = {0};
    for (int32_t y = 0; y < desc->height && desc->width > 0; y++) {
        compare_row(*desc, y, &difference);
    }
    return difference;
}
