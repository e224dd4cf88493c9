/* Reading a zlib stream (RFC 1950 and 1951) whose inflated size is known. */
#ifndef XR_ASSETS_IMAGE_PNG_INFLATE_H
#define XR_ASSETS_IMAGE_PNG_INFLATE_H

#include "assets/image/reader.h"

/* Both buffers must have this many bytes to spare after their stated size. */
#define XR_INFLATE_SLACK 32

/* No stream inflates by more: two bits give at most 258 bytes. */
#define XR_INFLATE_MAX_RATIO 1032

/* Fails unless the stream is sound and fills the output exactly. */
void xr_inflate(const xr_image_reader *reader, const uint8_t *stream, size_t stream_size, uint8_t *output,
                size_t output_size);

#endif
