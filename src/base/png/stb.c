#include "base/png/stb.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <xrast/base.h>

#include "base/png/filter.h"
#include "base/zlib/checksum.h"

_Static_assert(5LL * XRAST_MAX_SIDE * XRAST_MAX_SIDE < INT_MAX, "stb counts the bytes of a file in an int");

typedef struct hook_context {
    const xr_stb_job *job;
    bool rows_are_lent;
    uint8_t *stream;
    xr_crc_table crc_table;
} hook_context;

/* stb's hooks take no context. */
static _Thread_local hook_context *context;

static size_t row_stride(const xr_stb_job *job)
{
    return 1 + job->width * job->channels;
}

/* stb gathers the rows in a buffer with the layout that they already have, so it is lent theirs. */
static void *allocate(size_t size)
{
    const xr_stb_job *job = context->job;
    if (!context->rows_are_lent && size == row_stride(job) * job->height) {
        context->rows_are_lent = true;
        return job->rows;
    }
    return malloc(size);
}

static void release(void *memory)
{
    if (memory != context->job->rows && memory != context->stream) {
        free(memory);
    }
}

static uint8_t *compress(int *stream_size)
{
    const xr_stb_job *job = context->job;
    for (size_t y = 0; y < job->height; y++) {
        job->rows[y * row_stride(job)] = job->filters[y];
    }
    size_t size;
    context->stream = xr_deflate(job->deflater, job->rows, &size);
    *stream_size = (int)size;
    return context->stream;
}

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_MALLOC(size) allocate(size)
#define STBIW_REALLOC(memory, size) realloc(memory, size)
#define STBIW_FREE(memory) release(memory)
#define STBIW_ZLIB_COMPRESS(rows, size, stream_size, level) compress(stream_size)
#define STBIW_CRC32(bytes, size) xr_crc32(&context->crc_table, bytes, (size_t)(size))
#include <stb_image_write.h>

/* The rows come filtered already, by several threads. stb's own search would take ten times as long. */
static void force_no_filter(void)
{
    stbi_write_force_png_filter = XR_PNG_FILTER_NONE;
}

uint8_t *xr_stb_write_png(const xr_stb_job *job, size_t *size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, force_no_filter);
    hook_context hooks = {.job = job};
    xr_crc_table_fill(&hooks.crc_table);
    context = &hooks;
    int length = 0;
    uint8_t *file = stbi_write_png_to_mem(job->rows + 1, (int)row_stride(job), (int)job->width,
                                          (int)job->height, (int)job->channels, &length);
    context = NULL;
    *size = (size_t)length;
    return file;
}
