/* PNG's row filters, which store each byte as its difference from a prediction made of its neighbours. */
#ifndef XR_IMAGE_PNG_FILTER_H
#define XR_IMAGE_PNG_FILTER_H

#include <stddef.h>
#include <stdint.h>

typedef enum xr_png_filter {
    XR_PNG_FILTER_NONE,
    XR_PNG_FILTER_SUB,
    XR_PNG_FILTER_UP,
    XR_PNG_FILTER_AVERAGE,
    XR_PNG_FILTER_PAETH,
} xr_png_filter;

/* Each row below must have this many bytes to spare after its size. */
#define XR_PNG_ROW_SLACK 16

/* Restores `row` from its filtered bytes. A pixel takes 1 to 8 bytes. */
void xr_png_unfilter(xr_png_filter filter, const uint8_t *filtered, const uint8_t *above, uint8_t *row,
                     size_t size, size_t pixel_size);

#endif
