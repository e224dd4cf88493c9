/* Reading a zlib stream (RFC 1950 and 1951) whose inflated size is known, as in PNG, TIFF and FBX files. */
#ifndef XR_ASSETS_INFLATE_H
#define XR_ASSETS_INFLATE_H

#include "base/task.h"

/* Both buffers must have this many bytes to spare after their stated size. */
#define XR_INFLATE_SLACK 32

/* No stream inflates by more: two bits give at most 258 bytes. */
#define XR_INFLATE_MAX_RATIO 1032

/* How a damaged stream is reported: "this FORMAT file is damaged: ...". */
typedef struct xr_inflate_origin {
    xr_place place;
    const char *id, *format;
} xr_inflate_origin;

/* Fails unless the stream is sound and fills the output exactly. */
void xr_inflate(xr_task *task, xr_inflate_origin origin, const uint8_t *stream, size_t stream_size,
                uint8_t *output, size_t output_size);

/* The same for a stream with no slack after it. The result is the task's. */
uint8_t *xr_inflate_copy(xr_task *task, xr_inflate_origin origin, const uint8_t *stream, size_t stream_size,
                         size_t output_size);

#endif
