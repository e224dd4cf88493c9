/* At -O2, GCC would leave stb's filter loop to go a byte at a time. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("tree-vectorize", "vect-cost-model=dynamic")
#endif

#include "image/png_stb.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <xrast/base.h>

#include "image/checksum.h"
#include "image/png_filter.h"

_Static_assert(5LL * XRAST_MAX_SIDE * XRAST_MAX_SIDE < INT_MAX, "stb counts the bytes of a file in an int");

typedef struct hook_context {
    const xr_stb_job *job;
    bool filtered_is_lent;
    uint8_t *stream;
    xr_crc_table crc_table;
} hook_context;

/* stb's hooks take no context. */
static _Thread_local hook_context *context;

static void *allocate(size_t size)
{
    const xr_stb_job *job = context->job;
    if (!context->filtered_is_lent && size == (job->width * job->channels + 1) * job->height) {
        context->filtered_is_lent = true;
        return job->filtered;
    }
    return malloc(size);
}

static void release(void *memory)
{
    if (memory != context->job->filtered && memory != context->stream) {
        free(memory);
    }
}

static uint8_t *compress(int *stream_size)
{
    size_t size;
    context->stream = context->job->compress(context->job->data, &size);
    *stream_size = (int)size;
    return context->stream;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_MALLOC(size) allocate(size)
#define STBIW_REALLOC(memory, size) realloc(memory, size)
#define STBIW_FREE(memory) release(memory)
#define STBIW_ZLIB_COMPRESS(filtered, size, stream_size, level) compress(stream_size)
#define STBIW_CRC32(bytes, size) xr_crc32(&context->crc_table, bytes, (size_t)(size))
#include <stb_image_write.h>

static void force_up_filter(void)
{
    stbi_write_force_png_filter = XR_PNG_FILTER_UP;
}

uint8_t *xr_stb_write_png(const xr_stb_job *job, size_t *size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, force_up_filter);
    hook_context hooks = {.job = job};
    xr_crc_table_fill(&hooks.crc_table);
    context = &hooks;
    int length = 0;
    uint8_t *file =
        stbi_write_png_to_mem(job->pixels, 0, (int)job->width, (int)job->height, (int)job->channels, &length);
    context = NULL;
    *size = (size_t)length;
    return file;
}
