/* JPEG (ITU-T T.81), in three steps: markers (jpeg.c), scans to coefficients (scan.c), and coefficients
 * to pixels (pixels.c). */
#ifndef XR_ASSETS_IMAGE_JPEG_JPEG_H
#define XR_ASSETS_IMAGE_JPEG_JPEG_H

#include "assets/image/reader.h"

enum {
    XR_JPEG_SIDE = 8,
    XR_JPEG_BLOCK = XR_JPEG_SIDE * XR_JPEG_SIDE,
    XR_JPEG_MAX_COMPONENTS = 4,
    XR_JPEG_TABLE_SLOTS = 4,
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

typedef struct xr_jpeg {
    xr_image_reader *reader;
    /* From the frame's header. A unit, the standard's MCU, is the smallest rectangle that is whole blocks of
     * every component. */
    xr_image image;
    bool progressive;
    xr_jpeg_component components[XR_JPEG_MAX_COMPONENTS];
    size_t component_count;
    size_t max_sampling_x, max_sampling_y;
    size_t units_x, units_y;
    /* From the other segments so far. */
    xr_jpeg_code codes[2][XR_JPEG_TABLE_SLOTS]; /* DC, then AC */
    uint16_t quantizers[XR_JPEG_TABLE_SLOTS][XR_JPEG_BLOCK];
    bool has_quantizer[XR_JPEG_TABLE_SLOTS];
    size_t restart_interval, scan_count;
    bool has_jfif, has_adobe, adobe_transformed;
} xr_jpeg;

/* Reads a scan's header, and then the coded data that follows it in the file. */
void xr_jpeg_read_scan(xr_jpeg *file, xr_image_reader *header);

/* Fills the image's pixels. */
void xr_jpeg_make_pixels(xr_jpeg *file);

#endif
