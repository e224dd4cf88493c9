#include "image/deflate.h"

#include <stdatomic.h>
#include <string.h>

#include "image/bytes.h"
#include "image/checksum.h"
#include "image/deflate_block.h"

/* Deflate with a 32 KiB window, at the fastest level. */
static const uint8_t zlib_header[] = {0x78, 0x01};

enum { ZLIB_TRAILER_SIZE = 4 };

typedef struct compressed_strip {
    uint8_t *bytes;
    size_t size;
    uint32_t adler;
} compressed_strip;

struct xr_deflater {
    xr_pool *pool;
    const uint8_t *bytes;
    size_t size, pixel_size;
    xr_matches *matches; /* for each worker */
    compressed_strip *strips;
    size_t strip_count;
    atomic_size_t next_strip;
    uint8_t *stream;
};

xr_deflater *xr_deflater_create(xr_task *task, xr_pool *pool, size_t size, size_t pixel_size)
{
    xr_deflater *deflater = XR_NEW(task, xr_deflater);
    *deflater = (xr_deflater){.pool = pool, .size = size, .pixel_size = pixel_size};
    size_t strip_size = xr_smaller_size(size, XR_DEFLATE_STRIP_SIZE);
    deflater->matches = XR_NEW_ARRAY(task, xr_matches, xr_pool_size(pool));
    for (size_t worker = 0; worker < xr_pool_size(pool); worker++) {
        deflater->matches[worker].sequences = XR_NEW_ARRAY(task, xr_sequence, strip_size / XR_SHORTEST_MATCH);
    }
    deflater->strip_count = xr_divide_up(size, XR_DEFLATE_STRIP_SIZE);
    deflater->strips = XR_NEW_ARRAY(task, compressed_strip, deflater->strip_count);
    /* Each strip is written at its worst-case place in the stream, and later moved down. */
    size_t bound = xr_block_bound(strip_size);
    deflater->stream =
        xr_alloc(task, sizeof zlib_header + deflater->strip_count * bound + ZLIB_TRAILER_SIZE, 1);
    for (size_t i = 0; i < deflater->strip_count; i++) {
        deflater->strips[i].bytes = deflater->stream + sizeof zlib_header + i * bound;
    }
    return deflater;
}

static xr_strip strip_at(const xr_deflater *deflater, size_t index)
{
    size_t start = index * XR_DEFLATE_STRIP_SIZE;
    return (xr_strip){.bytes = deflater->bytes + start,
                      .size = xr_smaller_size(deflater->size - start, XR_DEFLATE_STRIP_SIZE),
                      .history = xr_smaller_size(start, XR_DEFLATE_WINDOW)};
}

static void compress_strips(void *data, uint32_t worker)
{
    xr_deflater *deflater = data;
    xr_matches *matches = &deflater->matches[worker];
    for (size_t index; (index = atomic_fetch_add(&deflater->next_strip, 1)) < deflater->strip_count;) {
        xr_strip strip = strip_at(deflater, index);
        compressed_strip *result = &deflater->strips[index];
        result->adler = xr_adler32(strip.bytes, strip.size);
        xr_find_matches(strip, deflater->pixel_size, matches);
        result->size = xr_write_block(strip, matches, index + 1 == deflater->strip_count, result->bytes);
    }
}

uint8_t *xr_deflate(xr_deflater *deflater, const uint8_t *bytes, size_t *stream_size)
{
    deflater->bytes = bytes;
    xr_pool_run(deflater->pool, compress_strips, deflater);
    memcpy(deflater->stream, zlib_header, sizeof zlib_header);
    size_t size = sizeof zlib_header;
    uint32_t adler = XR_ADLER32_OF_NOTHING;
    for (size_t i = 0; i < deflater->strip_count; i++) {
        const compressed_strip *strip = &deflater->strips[i];
        memmove(deflater->stream + size, strip->bytes, strip->size);
        size += strip->size;
        adler = xr_adler32_join(adler, strip->adler, strip_at(deflater, i).size);
    }
    for (size_t i = 0; i < ZLIB_TRAILER_SIZE; i++) {
        deflater->stream[size++] = (uint8_t)(adler >> (24 - 8 * i));
    }
    *stream_size = size;
    return deflater->stream;
}
