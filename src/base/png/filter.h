/* PNG's row filters, which store each byte as its difference from a prediction made of its neighbours. */
#ifndef XR_BASE_PNG_FILTER_H
#define XR_BASE_PNG_FILTER_H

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

/* A row to be filtered. Both rows must follow a pixel of zeros. */
typedef struct xr_png_row {
    const uint8_t *bytes, *above;
    size_t size, pixel_size;
} xr_png_row;

/* The filter that leaves the smallest differences, judged by one in `sparseness` pieces of the row. */
xr_png_filter xr_png_choose_filter(xr_png_row row, size_t sparseness);

/* Writes exactly row.size bytes. */
void xr_png_apply_filter(xr_png_filter filter, xr_png_row row, uint8_t *filtered);

#endif
