/* stb_image_write, with our deflate and CRC in its hooks. */
#ifndef XR_BASE_PNG_STB_H
#define XR_BASE_PNG_STB_H

#include "base/zlib/deflate.h"

typedef struct xr_stb_job {
    size_t width, height, channels;
    uint8_t *rows;    /* Filtered, each after a spare byte for the number of its filter. */
    uint8_t *filters; /* Those numbers. */
    xr_deflater *deflater;
} xr_stb_job;

/* The file's bytes, which the caller frees; NULL if memory runs out. */
uint8_t *xr_stb_write_png(const xr_stb_job *job, size_t *size);

#endif
