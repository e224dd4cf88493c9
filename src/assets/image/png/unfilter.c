/* Undoing PNG's row filters. */
#include "base/png/filter.h"

#include <stdbool.h>
#include <string.h>

#include "base/bytes.h"

/* Bytes that make whole pixels of any size. */
enum { STRETCH = 48 };

typedef uint8_t bytes16 __attribute__((vector_size(16)));
typedef uint8_t bytes8 __attribute__((vector_size(8)));

/* A lane for each byte of one pixel. Lanes beyond it hold rubbish, which the next pixel overwrites. */
typedef int16_t pixel_lanes __attribute__((vector_size(16)));

static inline pixel_lanes load_pixel(const uint8_t *bytes)
{
    bytes8 narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, pixel_lanes);
}

static inline void store_pixel(uint8_t *bytes, pixel_lanes pixel)
{
    bytes8 narrow = __builtin_convertvector(pixel, bytes8);
    memcpy(bytes, &narrow, sizeof narrow);
}

static inline pixel_lanes magnitude(pixel_lanes value)
{
    pixel_lanes sign = value >> 15;
    return (value ^ sign) - sign;
}

static inline pixel_lanes choose(pixel_lanes mask, pixel_lanes if_set, pixel_lanes if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

/* Whichever neighbour is nearest to left + above - corner, the earlier on a tie. */
static inline pixel_lanes paeth(pixel_lanes left, pixel_lanes above, pixel_lanes corner)
{
    pixel_lanes to_left = magnitude(above - corner);
    pixel_lanes to_above = magnitude(left - corner);
    pixel_lanes to_corner = magnitude(left + (above - corner - corner));
    return choose((to_left > to_above) | (to_left > to_corner), choose(to_above > to_corner, corner, above),
                  left);
}

static inline pixel_lanes predict(xr_png_filter filter, pixel_lanes left, pixel_lanes above,
                                  pixel_lanes corner)
{
    switch (filter) {
    case XR_PNG_FILTER_SUB: return left;
    case XR_PNG_FILTER_AVERAGE: return (left + above) >> 1;
    default: return paeth(left, above, corner);
    }
}

/* Where the left equals the corner, Paeth predicts the pixel above; and with no differences, that goes on. */
static inline bool repeats_above(const uint8_t *filtered, const uint8_t *above, const uint8_t *row,
                                 size_t pixel_size)
{
    static const uint8_t zeros[STRETCH];
    return memcmp(filtered, zeros, STRETCH) == 0 &&
           memcmp(row - pixel_size, above - pixel_size, pixel_size) == 0;
}

static inline __attribute__((always_inline)) void unfilter_pixels(xr_png_filter filter,
                                                                  const uint8_t *filtered,
                                                                  const uint8_t *above, uint8_t *row,
                                                                  size_t size, size_t pixel_size)
{
    pixel_lanes left = {0};
    pixel_lanes corner = {0};
    for (size_t i = 0; i < size;) {
        size_t end = xr_smaller_size(i + STRETCH, size);
        if (filter == XR_PNG_FILTER_PAETH && i > 0 && end == i + STRETCH &&
            repeats_above(filtered + i, above + i, row + i, pixel_size)) {
            memcpy(row + i, above + i, STRETCH);
            left = corner = load_pixel(above + end - pixel_size);
            i = end;
        }
        for (; i < end; i += pixel_size) {
            pixel_lanes up = load_pixel(above + i);
            left = (load_pixel(filtered + i) + predict(filter, left, up, corner)) & 0xFF;
            store_pixel(row + i, left);
            corner = up;
        }
    }
}

static void unfilter_up(const uint8_t *filtered, const uint8_t *above, uint8_t *row, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(bytes16)) {
        bytes16 sum;
        bytes16 prediction;
        memcpy(&sum, filtered + i, sizeof sum);
        memcpy(&prediction, above + i, sizeof prediction);
        sum += prediction;
        memcpy(row + i, &sum, sizeof sum);
    }
}

void xr_png_unfilter(xr_png_filter filter, const uint8_t *filtered, const uint8_t *above, uint8_t *row,
                     size_t size, size_t pixel_size)
{
    /* Naming the filter again gives each a loop of its own. */
    switch (filter) {
    case XR_PNG_FILTER_NONE: memcpy(row, filtered, size); break;
    case XR_PNG_FILTER_UP: unfilter_up(filtered, above, row, size); break;
    case XR_PNG_FILTER_SUB: unfilter_pixels(XR_PNG_FILTER_SUB, filtered, above, row, size, pixel_size); break;
    case XR_PNG_FILTER_AVERAGE:
        unfilter_pixels(XR_PNG_FILTER_AVERAGE, filtered, above, row, size, pixel_size);
        break;
    case XR_PNG_FILTER_PAETH:
        unfilter_pixels(XR_PNG_FILTER_PAETH, filtered, above, row, size, pixel_size);
        break;
    }
}
