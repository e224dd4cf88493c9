/* The PNG writer: the work before stb_image_write's filter pass, and between that and the finished stream. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <xrast/file.h>
#include <xrast/image.h>

#include "image/bytes.h"
#include "image/deflate.h"
#include "image/png_stb.h"

#define HUGE_PAGE_SIZE ((size_t)2 << 20)

/* A thread is worth starting for this much work. */
#define BYTES_FOR_EACH_THREAD (2 * XR_DEFLATE_STRIP_SIZE)

typedef struct encoder {
    const xrast_png_desc *desc;
    xr_stb_job job;
    size_t row_size;
    uint8_t *packed; /* RGB, made from RGBA */
    xr_pool *pool;
    xr_deflater *deflater;
    uint8_t *file;
    size_t file_size;
} encoder;

xrast_png_desc xrast_png_desc_default(void)
{
    return (xrast_png_desc){.format = XRAST_PNG_RGBA};
}

static size_t count_channels(xr_task *task, xrast_png_format format)
{
    switch (format) {
    case XRAST_PNG_RGBA: return 4;
    case XRAST_PNG_RGB_FROM_RGBA:
    case XRAST_PNG_RGB: return 3;
    case XRAST_PNG_GREY: return 1;
    }
    xr_fail(task, XR_NOWHERE, "bad-argument", "%d is not an xrast_png_format", (int)format);
}

static void check_desc(xr_task *task, const xrast_png_desc *desc)
{
    if (desc->width < 1 || desc->height < 1 || desc->width > XRAST_MAX_SIDE ||
        desc->height > XRAST_MAX_SIDE) {
        xr_fail(task, XR_NOWHERE, "bad-size",
                "cannot write a PNG of %" PRId32 "x%" PRId32 ": each side must be from 1 to %d", desc->width,
                desc->height, XRAST_MAX_SIDE);
    }
    if (!desc->pixels) {
        xr_fail(task, XR_NOWHERE, "bad-argument", "cannot write a PNG whose pixels are NULL");
    }
}

static void release_pool(void *pool)
{
    xr_pool_destroy(pool);
}

static xr_pool *start_workers(xr_task *task, uint32_t threads, size_t size)
{
    size_t workers =
        xr_smaller_size(threads > 0 ? threads : xr_core_count(), xr_divide_up(size, BYTES_FOR_EACH_THREAD));
    xr_pool *pool = xr_pool_create((uint32_t)workers, task->diagnostics);
    if (!pool) {
        xr_abandon(task);
    }
    xr_defer(task, release_pool, pool);
    return pool;
}

/* Not zeroed. In small pages, faults would cost a frame's rows more than filtering them does. */
static uint8_t *allocate_rows(xr_task *task, size_t size)
{
    if (size < HUGE_PAGE_SIZE) {
        return xr_alloc(task, size, 1);
    }
    size = xr_divide_up(size, HUGE_PAGE_SIZE) * HUGE_PAGE_SIZE;
    uint8_t *memory = malloc(size + HUGE_PAGE_SIZE);
    if (!memory) {
        xr_report_out_of_memory(task->diagnostics);
        xr_abandon(task);
    }
    xr_defer(task, free, memory);
    memory += HUGE_PAGE_SIZE - (uintptr_t)memory % HUGE_PAGE_SIZE;
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

/* Two pixels at a time. Each store runs over into the next pixel, so the last ones go alone. */
static void drop_alpha(const uint8_t *rgba, uint8_t *rgb, size_t count)
{
    size_t i = 0;
    for (; i + 2 < count; i += 2) {
        uint64_t pair = xr_load_little64(rgba + 4 * i);
        xr_store_little64(rgb + 3 * i, (pair & 0xFFFFFF) | pair >> 32 << 24);
    }
    for (; i < count; i++) {
        memcpy(rgb + 3 * i, rgba + 4 * i, 3);
    }
}

static void pack_share(void *data, uint32_t worker)
{
    const encoder *state = data;
    size_t pixels = state->job.width * state->job.height;
    size_t share = xr_divide_up(pixels, xr_pool_size(state->pool));
    size_t first = worker * share;
    const uint8_t *rgba = state->desc->pixels;
    drop_alpha(rgba + 4 * first, state->packed + 3 * first, xr_smaller_size(share, pixels - first));
}

static uint8_t *compress_rows(void *data, size_t *stream_size)
{
    encoder *state = data;
    return xr_deflate(state->deflater, state->job.filtered, stream_size);
}

static void encode_task(xr_task *task, void *data)
{
    encoder *state = data;
    const xrast_png_desc *desc = state->desc;
    xr_stb_job *job = &state->job;
    check_desc(task, desc);
    *job = (xr_stb_job){.pixels = desc->pixels,
                        .width = (size_t)desc->width,
                        .height = (size_t)desc->height,
                        .channels = count_channels(task, desc->format),
                        .compress = compress_rows,
                        .data = state};
    state->row_size = job->width * job->channels;
    size_t filtered_size = (1 + state->row_size) * job->height;
    state->pool = start_workers(task, desc->threads, filtered_size);
    state->deflater = xr_deflater_create(task, state->pool, filtered_size, job->channels);
    job->filtered = allocate_rows(task, filtered_size + state->row_size);
    if (desc->format == XRAST_PNG_RGB_FROM_RGBA) {
        job->pixels = state->packed = job->filtered + state->row_size + job->height;
        xr_pool_run(state->pool, pack_share, state);
    }
    state->file = xr_stb_write_png(job, &state->file_size);
    if (!state->file) {
        xr_report_out_of_memory(task->diagnostics);
    }
}

uint8_t *xrast_png_encode(const xrast_png_desc *desc, size_t *size, xrast_diagnostics *diagnostics)
{
    encoder state = {.desc = desc};
    xr_arena *arena = xr_arena_create(diagnostics);
    xr_task_run(arena, diagnostics, encode_task, &state);
    xr_arena_destroy(arena);
    *size = state.file_size;
    return state.file;
}

bool xrast_png_write(const char *path, const xrast_png_desc *desc, xrast_diagnostics *diagnostics)
{
    size_t size;
    uint8_t *file = xrast_png_encode(desc, &size, diagnostics);
    bool written = file && xrast_file_write(path, file, size, diagnostics);
    free(file);
    return written;
}
