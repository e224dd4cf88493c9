/* stb makes the file around a compressed stream, which it asks of a hook. Its own filters and deflate run on
 * one thread and take ten times as long as ours, so it is told to filter nothing, and the hook answers with
 * the stream that our threads have made of the same picture. */
#include "base/png/stb.h"

#include <limits.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "base/png/filter.h"
#include "base/zlib/checksum.h"

_Static_assert(5LL * XRAST_MAX_SIDE * XRAST_MAX_SIDE < INT_MAX, "stb counts the bytes of a file in an int");

/* The rows that stb gathers go unread, so they may overlap, which keeps them in the cache. */
enum { UNREAD_STRIDE = 1 };

/* stb's hooks take no context. */
static _Thread_local const xr_deflated *current_stream;

/* The copy that stb has been given, until it frees it. It forgets to if its next allocation fails. */
static _Thread_local uint8_t *stream_copy;

static void release(void *memory)
{
    stream_copy = memory == stream_copy ? NULL : stream_copy;
    xr_aligned_free(memory);
}

static uint8_t *copy_stream(int *size)
{
    uint8_t *stream = stream_copy = xr_aligned_alloc(xr_deflated_size(current_stream));
    if (stream) {
        xr_deflated_copy(current_stream, stream);
    }
    *size = (int)xr_deflated_size(current_stream);
    return stream;
}

/* Until it knows the stream's size, stb has nothing to move but rows for the hook, which reads none of them.
 */
static void move_bytes(void *to, const void *from, size_t size)
{
    if (stream_copy) {
        memmove(to, from, size);
    }
}

static uint32_t crc_of(const uint8_t *bytes, int size)
{
    xr_crc_table table;
    xr_crc_table_fill(&table);
    return xr_crc32(&table, bytes, (size_t)size);
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_MALLOC(size) xr_aligned_alloc((size_t)(size))
#define STBIW_REALLOC(memory, size) NULL /* Only the deflate that we replace grows a block. */
#define STBIW_FREE(memory) release(memory)
#define STBIW_MEMMOVE(to, from, size) move_bytes(to, from, (size_t)(size))
#define STBIW_ZLIB_COMPRESS(rows, size, stream_size, level) copy_stream(stream_size)
#define STBIW_CRC32(bytes, size) crc_of(bytes, size)
#include <stb_image_write.h>

/* The setting is a global, so only the first caller writes it, and any other waits for that. */
static void force_no_filter(void)
{
    static atomic_flag started = ATOMIC_FLAG_INIT;
    static atomic_bool done;
    if (!atomic_flag_test_and_set(&started)) {
        stbi_write_force_png_filter = XR_PNG_FILTER_NONE;
        done = true;
    }
    while (!done) {
        xr_thread_yield();
    }
}

bool xr_stb_write_png(const xr_stb_job *job)
{
    force_no_filter();
    current_stream = job->stream;
    const bool written = stbi_write_png_to_func(job->take, job->data, (int)job->width, (int)job->height,
                                                (int)job->channels, job->pixels, UNREAD_STRIDE) != 0;
    release(stream_copy);
    return written;
}
