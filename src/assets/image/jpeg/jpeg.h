/* JPEG (ITU-T T.81), in three steps: markers (jpeg.c), scans to coefficients (scan.c), and coefficients
 * to pixels (pixels.c). */
#ifndef XR_ASSETS_IMAGE_JPEG_JPEG_H
#define XR_ASSETS_IMAGE_JPEG_JPEG_H

#include "assets/image/reader.h"

enum {
    XR_JPEG_SIDE = 8,
    XR_JPEG_BLOCK = XR_JPEG_SIDE * XR_JPEG_SIDE,
    XR_JPEG_MAX_COMPONENTS = 4,
    XR_JPEG_LONGEST_CODE = 16,
    XR_JPEG_QUICK_BITS = 9,
    XR_JPEG_MARKER_START = 0xFF,
    XR_JPEG_FIRST_RESTART = 0xD0,
    XR_JPEG_RESTARTS = 8,
};

/* A Huffman code. All zeros is one that the file has not defined, and matches nothing. */
typedef struct xr_jpeg_code {
    struct {
        uint8_t symbol, length; /* A length of 0 leaves it to the fields below. */
    } quick[1 << XR_JPEG_QUICK_BITS];
    /* By length: the code after the last one, and what turns a code into an index of `symbols`. */
    uint32_t end[XR_JPEG_LONGEST_CODE + 1], bias[XR_JPEG_LONGEST_CODE + 1];
    uint8_t symbols[256];
} xr_jpeg_code;

typedef struct xr_jpeg_component {
    uint8_t id, quantizer_index;
    size_t sampling_x, sampling_y; /* Its blocks in each unit of an interleaved scan. */
    size_t width, height;          /* In samples. */
    size_t blocks_x, blocks_y;     /* As stored: whole units. */
    size_t scanned; /* How many coefficients of a block its scans have covered, repeats included. */
    uint16_t quantizer[XR_JPEG_BLOCK];
    /* Block after block, each in zigzag order. The samples start a row of blocks earlier in the same memory,
     * and overwrite coefficients that are done with. */
    int16_t *coefficients;
    uint8_t *samples;
} xr_jpeg_component;

typedef enum xr_jpeg_color {
    XR_JPEG_GREY,
    XR_JPEG_YCBCR,
    XR_JPEG_RGB,
    XR_JPEG_CMYK,
    XR_JPEG_YCCK
} xr_jpeg_color;

typedef struct xr_jpeg_frame {
    xr_image image;
    bool progressive;
    xr_jpeg_component components[XR_JPEG_MAX_COMPONENTS];
    size_t component_count;
    size_t max_sampling_x, max_sampling_y;
    size_t units_x, units_y;
} xr_jpeg_frame;

typedef struct xr_jpeg_scan_part {
    xr_jpeg_component *component;
    const xr_jpeg_code *dc_code, *ac_code;
    int16_t last_dc;
} xr_jpeg_scan_part;

typedef struct xr_jpeg_scan {
    xr_jpeg_scan_part parts[XR_JPEG_MAX_COMPONENTS];
    size_t part_count;
    uint32_t first, last; /* The coefficients that it carries. */
    uint32_t shift;       /* How many of their low bits are left to later scans. */
    bool refines;
    size_t restart_interval;
} xr_jpeg_scan;

/* Reads the coded data at `offset`. Returns where to look for the next marker. */
size_t xr_jpeg_read_scan(const xr_image_reader *reader, size_t offset, const xr_jpeg_frame *frame,
                         xr_jpeg_scan *scan);

/* Fills the image's pixels. */
void xr_jpeg_make_pixels(const xr_image_reader *reader, xr_jpeg_frame *frame, xr_jpeg_color color);

#endif
