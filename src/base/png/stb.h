/* stb_image_write, with our deflate and CRC in its hooks. */
#ifndef XR_BASE_PNG_STB_H
#define XR_BASE_PNG_STB_H

#include "base/zlib/deflate.h"

typedef struct xr_stb_job {
    size_t width, height, channels;
    const uint8_t *pixels;
    const xr_deflated *stream; /* The same rows, filtered and compressed. */
    /* Gets the whole file, at once. */
    void (*take)(void *data, void *file, int size);
    void *data;
} xr_stb_job;

/* False if memory runs out. */
bool xr_stb_write_png(const xr_stb_job *job);

#endif
