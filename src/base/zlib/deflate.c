#include "base/zlib/deflate.h"

#include <stdatomic.h>
#include <string.h>

#include "base/bytes.h"
#include "base/zlib/checksum.h"
#include "base/zlib/deflate_block.h"

/* Deflate with a 32 KiB window, at the fastest level. */
static const uint8_t zlib_header[] = {0x78, 0x01};

enum {
    ZLIB_TRAILER_SIZE = 4,
    /* See deserves_second_try. */
    SMALL_STREAM_SIZE = 300000,
    LONG_MATCHES_RATIO = 12,
    MANY_MATCHES_RATIO = 2,
    CODE_GAIN_FRACTION = 4,
    /* The second search passes over strips that have shrunk by this ratio, and leaves a group of strips once
     * it has saved less than this fraction of one. */
    FLAT_RATIO = 160,
    GROUP_STRIPS = 8,
    USEFUL_FRACTION = 20,
};

typedef struct compressed_strip {
    uint8_t *bytes;
    size_t size, fixed_code_size;
    uint32_t adler;
} compressed_strip;

struct xr_deflater {
    xr_pool *pool;
    const uint8_t *bytes;
    size_t size, pixel_size;
    xr_matches *matches; /* for each worker */
    compressed_strip *strips;
    size_t strip_count;
    atomic_size_t next_strip, next_group;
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
                      .history = xr_smaller_size(start, XR_DEFLATE_WINDOW),
                      .pixel_size = deflater->pixel_size};
}

static void write_strip(const xr_deflater *deflater, size_t index, const xr_matches *matches)
{
    compressed_strip *result = &deflater->strips[index];
    result->size =
        xr_write_block(strip_at(deflater, index), matches, index + 1 == deflater->strip_count, result->bytes);
}

static void compress_quickly(void *data, uint32_t worker)
{
    xr_deflater *deflater = data;
    for (size_t index; (index = atomic_fetch_add(&deflater->next_strip, 1)) < deflater->strip_count;) {
        xr_strip strip = strip_at(deflater, index);
        deflater->strips[index].adler = xr_adler32(strip.bytes, strip.size);
        xr_match_quickly(strip, &deflater->matches[worker]);
        deflater->strips[index].fixed_code_size = xr_fixed_block_size(&deflater->matches[worker]);
        write_strip(deflater, index, &deflater->matches[worker]);
    }
}

/* Returns whether to go on to the next strip. */
static bool improve_strip(const xr_deflater *deflater, size_t index, xr_matches *matches)
{
    xr_strip strip = strip_at(deflater, index);
    size_t before = deflater->strips[index].size;
    if (before < strip.size / FLAT_RATIO) {
        return true;
    }
    xr_match_thoroughly(strip, matches);
    size_t after = xr_block_size(strip, matches);
    if (after < before) {
        write_strip(deflater, index, matches);
    }
    return after + before / USEFUL_FRACTION < before;
}

static void compress_thoroughly(void *data, uint32_t worker)
{
    xr_deflater *deflater = data;
    for (size_t index;
         (index = atomic_fetch_add(&deflater->next_group, GROUP_STRIPS)) < deflater->strip_count;) {
        size_t end = xr_smaller_size(index + GROUP_STRIPS, deflater->strip_count);
        while (index < end && improve_strip(deflater, index, &deflater->matches[worker])) {
            index++;
        }
    }
}

/* stb_image_write's own deflate searches well but has only the fixed code, so ours is usually smaller after
 * the quick search alone. It may not be if the stream is small, if its matches are long, or if it has many
 * matches and yet gains little from a code of its own. */
static bool deserves_second_try(const xr_deflater *deflater)
{
    size_t size = 0;
    size_t fixed_code_size = 0;
    for (size_t i = 0; i < deflater->strip_count; i++) {
        size += deflater->strips[i].size;
        fixed_code_size += deflater->strips[i].fixed_code_size;
    }
    bool code_gains_little = size + size / CODE_GAIN_FRACTION > fixed_code_size;
    return deflater->size <= SMALL_STREAM_SIZE || size < deflater->size / LONG_MATCHES_RATIO ||
           (code_gains_little && size < deflater->size / MANY_MATCHES_RATIO);
}

/* Returns the size of the stream. */
static size_t join_strips(const xr_deflater *deflater)
{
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
    return size;
}

uint8_t *xr_deflate(xr_deflater *deflater, const uint8_t *bytes, size_t *stream_size)
{
    deflater->bytes = bytes;
    xr_pool_run(deflater->pool, compress_quickly, deflater);
    if (deserves_second_try(deflater)) {
        xr_pool_run(deflater->pool, compress_thoroughly, deflater);
    }
    *stream_size = join_strips(deflater);
    return deflater->stream;
}
