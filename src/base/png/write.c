/* The PNG writer: filters and compresses the rows in parallel, then has stb_image_write make the file. */
#include <inttypes.h>
#include <string.h>
#include <xrast/png.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/png/filter.h"
#include "base/png/stb.h"

/* Filters are chosen from about this many bytes, or one in MAX_SPARSENESS if that is more. */
#define SAMPLED_BYTES ((size_t)256 << 10)
#define MAX_SPARSENESS 32

typedef struct encoder {
    const xrast_png_desc *desc;
    xr_stb_job job;
    size_t stride, row_size, sparseness;
    uint8_t *row_pairs; /* For each worker, two rows of zeros with slack on both sides. */
    /* The file is written to the path or, if there is none, copied for the caller. */
    const char *path;
    xrast_diagnostics *diagnostics;
    bool written;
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
    const uint8_t *pixels = state->job.pixels + y * state->stride;
    if (state->desc->format == XRAST_PNG_RGB_FROM_RGBA) {
        drop_alpha(pixels, row, state->job.width);
    } else {
        memcpy(row, pixels, state->row_size);
    }
}

static size_t padded_row_size(const encoder *state)
{
    return state->row_size + 2 * (size_t)XR_PNG_ROW_SLACK;
}

/* Each row of the result starts with the number of its filter. The row above the first is all zeros. */
static void filter_rows(void *data, uint32_t worker, size_t first, size_t count, uint8_t *filtered)
{
    const encoder *state = data;
    uint8_t *pair = state->row_pairs + 2 * padded_row_size(state) * worker;
    uint8_t *rows[2] = {pair + XR_PNG_ROW_SLACK, pair + XR_PNG_ROW_SLACK + padded_row_size(state)};
    if (first > 0) {
        fetch_row(state, first - 1, rows[1 - first % 2]);
    } else {
        memset(rows[1], 0, state->row_size);
    }
    for (size_t y = first; y < first + count; y++, filtered += 1 + state->row_size) {
        fetch_row(state, y, rows[y % 2]);
        const xr_png_row row = {rows[y % 2], rows[1 - y % 2], state->row_size, state->job.channels};
        const xr_png_filter filter = xr_png_choose_filter(row, state->sparseness);
        filtered[0] = (uint8_t)filter;
        xr_png_apply_filter(filter, row, filtered + 1);
    }
}

static void take_file(void *data, void *file, int size)
{
    encoder *state = data;
    if (state->path) {
        state->written = xr_write_file(state->path, file, (size_t)size, state->diagnostics);
    } else {
        state->file = xr_copy_for_caller(file, (size_t)size);
        state->file_size = state->file ? (size_t)size : 0;
    }
}

static void encode_task(xr_task *task, void *data)
{
    encoder *state = data;
    const xrast_png_desc *desc = state->desc;
    check_desc(task, desc);
    xr_stb_job *job = &state->job;
    *job = (xr_stb_job){(size_t)desc->width, (size_t)desc->height, count_channels(task, desc->format),
                        desc->pixels,        .take = take_file,    .data = state};
    state->row_size = job->width * job->channels;
    state->stride = desc->format == XRAST_PNG_RGB_FROM_RGBA ? 4 * job->width : state->row_size;
    const size_t size = (1 + state->row_size) * job->height;
    const uint32_t workers = xr_deflate_workers(desc->threads, size);
    state->row_pairs = xr_alloc(task, workers, 2 * padded_row_size(state));
    state->sparseness = xr_smaller_size(xr_divide_up(size, SAMPLED_BYTES), MAX_SPARSENESS);
    job->stream = xr_deflate_picture(
        task, workers,
        (xr_deflate_rows){job->height, 1 + state->row_size, job->channels, filter_rows, state, desc->quick});
    if (!xr_stb_write_png(job) || (!state->path && !state->file)) {
        xr_fail_out_of_memory(task);
    }
}

uint8_t *xrast_png_encode(const xrast_png_desc *desc, size_t *size, xrast_diagnostics *diagnostics)
{
    encoder state = {.desc = desc};
    if (xr_require(desc, "desc", diagnostics) && xr_require(size, "size", diagnostics)) {
        xr_task_run_once(diagnostics, encode_task, &state);
        *size = state.file_size;
    }
    return state.file;
}

bool xrast_png_write(const char *path, const xrast_png_desc *desc, xrast_diagnostics *diagnostics)
{
    encoder state = {.desc = desc, .path = path, .diagnostics = diagnostics};
    return xr_require(path, "path", diagnostics) && xr_require(desc, "desc", diagnostics) &&
           xr_task_run_once(diagnostics, encode_task, &state) && state.written;
}
