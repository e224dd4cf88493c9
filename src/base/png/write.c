/* The PNG writer: filters the rows in parallel, then hands them to stb_image_write. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/file.h>
#include <xrast/image.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "base/png/filter.h"
#include "base/png/stb.h"

/* A thread is worth starting for this much work. */
#define BYTES_FOR_EACH_THREAD (2 * XR_DEFLATE_STRIP_SIZE)

/* Filters are chosen from about this many bytes, or one in MAX_SPARSENESS if that is more. */
#define SAMPLED_BYTES ((size_t)256 << 10)
#define MAX_SPARSENESS 8

typedef struct encoder {
    const xrast_png_desc *desc;
    xr_stb_job job;
    size_t row_size, sparseness, band_height;
    uint8_t *row_pairs; /* For each worker, two rows of zeros with slack on both sides. */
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
        xr_fail(task, XR_NOWHERE, "bad-argument",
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

/* Two pixels at a time; each store runs over into the next pixel, or the row's slack. */
static void drop_alpha(const uint8_t *rgba, uint8_t *rgb, size_t count)
{
    for (size_t i = 0; i + 1 < count; i += 2) {
        uint64_t pair = xr_load_little64(rgba + 4 * i);
        xr_store_little64(rgb + 3 * i, (pair & 0xFFFFFF) | (pair >> 8 & 0xFFFFFF000000));
    }
    memcpy(rgb + 3 * (count - 1), rgba + 4 * (count - 1), 3);
}

static void fetch_row(const encoder *state, size_t y, uint8_t *row)
{
    const uint8_t *pixels = state->desc->pixels;
    if (state->desc->format == XRAST_PNG_RGB_FROM_RGBA) {
        drop_alpha(pixels + 4 * state->job.width * y, row, state->job.width);
    } else {
        memcpy(row, pixels + state->row_size * y, state->row_size);
    }
}

static size_t padded_row_size(const encoder *state)
{
    return state->row_size + 2 * (size_t)XR_PNG_ROW_SLACK;
}

static void filter_band(void *data, uint32_t worker)
{
    const encoder *state = data;
    size_t first = xr_smaller_size(worker * state->band_height, state->job.height);
    uint8_t *pair = state->row_pairs + 2 * padded_row_size(state) * worker;
    const xr_stb_job *job = &state->job;
    uint8_t *rows[2] = {pair + XR_PNG_ROW_SLACK, pair + XR_PNG_ROW_SLACK + padded_row_size(state)};
    if (first > 0) {
        fetch_row(state, first - 1, rows[1 - first % 2]);
    }
    for (size_t y = first; y < xr_smaller_size(first + state->band_height, job->height); y++) {
        fetch_row(state, y, rows[y % 2]);
        xr_png_row row = {rows[y % 2], rows[1 - y % 2], state->row_size, job->channels};
        xr_png_filter filter = xr_png_choose_filter(row, state->sparseness);
        xr_png_apply_filter(filter, row, job->rows + y * (1 + row.size) + 1);
        job->filters[y] = (uint8_t)filter;
    }
}

static void filter_rows(xr_task *task, encoder *state, xr_pool *pool, size_t size)
{
    state->job.rows = xr_alloc_large(task, size);
    state->job.filters = xr_alloc(task, state->job.height, 1);
    state->row_pairs = xr_alloc(task, xr_pool_size(pool), 2 * padded_row_size(state));
    state->sparseness = xr_smaller_size(xr_divide_up(size, SAMPLED_BYTES), MAX_SPARSENESS);
    state->band_height = xr_divide_up(state->job.height, xr_pool_size(pool));
    xr_pool_run(pool, filter_band, state);
}

static void encode_task(xr_task *task, void *data)
{
    encoder *state = data;
    const xrast_png_desc *desc = state->desc;
    xr_stb_job *job = &state->job;
    check_desc(task, desc);
    job->width = (size_t)desc->width;
    job->height = (size_t)desc->height;
    job->channels = count_channels(task, desc->format);
    state->row_size = job->width * job->channels;
    size_t size = (1 + state->row_size) * job->height;
    xr_pool *pool = start_workers(task, desc->threads, size);
    job->deflater = xr_deflater_create(task, pool, size, job->channels);
    filter_rows(task, state, pool, size);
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
