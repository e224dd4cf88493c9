/* stb_image_write, with our deflate and CRC in its hooks. */
#ifndef XR_IMAGE_PNG_STB_H
#define XR_IMAGE_PNG_STB_H

#include <stddef.h>
#include <stdint.h>

typedef struct xr_stb_job {
    const uint8_t *pixels;
    size_t width, height, channels;
    /* Where stb puts the rows, each with its filter byte, after applying the Up filter. It may overlap pixels
     * that start at least a row and `height` bytes further on: they have been read by the time they are
     * reached. */
    uint8_t *filtered;
    /* Turns the filtered rows into a zlib stream, which stays its own. */
    uint8_t *(*compress)(void *data, size_t *stream_size);
    void *data;
} xr_stb_job;

/* The file's bytes, which the caller frees; NULL if memory runs out. */
uint8_t *xr_stb_write_png(const xr_stb_job *job, size_t *size);

#endif
