/* The PNG writer. stb_image_write makes the file, and asks a hook for the compressed rows. Its own filters
 * and deflate run on one thread and take ten times as long as ours. So it is told to filter nothing, and the
 * hook filters and compresses the picture on all the threads. */
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <xrast/png.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/png/filter.h"
#include "base/zlib/checksum.h"
#include "base/zlib/deflate.h"

_Static_assert(5LL * XRAST_MAX_SIDE * XRAST_MAX_SIDE < INT_MAX, "stb counts the bytes of a file in an int");

/* Filters are chosen from about this many bytes, or one in MAX_SPARSENESS if that is more. */
#define SAMPLED_BYTES ((size_t)256 << 10)
#define MAX_SPARSENESS 32

typedef struct encoder {
    const xrast_png_desc *desc;
    const char *path; /* Where the file goes. If it is NULL, the caller gets a copy. */
    xr_task *task;
    size_t channels, stride, row_size, sparseness;
    uint8_t *row_pairs;       /* For each worker, two rows of zeros with slack on both sides. */
    uint8_t *largest, *spare; /* See allocate. */
    size_t largest_size, spare_size;
    uint8_t *file, *copy;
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

/* Two pixels at a time; each store runs over into the next pixel, or the row's slack. The last pixel is
 * copied alone, since an odd one has no partner to be loaded with. */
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
    const uint8_t *pixels = (const uint8_t *)state->desc->pixels + y * state->stride;
    if (state->desc->format == XRAST_PNG_RGB_FROM_RGBA) {
        drop_alpha(pixels, row, (size_t)state->desc->width);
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
    /* The two rows are used by turns, so row y is always in rows[y % 2]. */
    if (first > 0) {
        fetch_row(state, first - 1, rows[1 - first % 2]);
    } else {
        memset(rows[1], 0, state->row_size);
    }
    for (size_t y = first; y < first + count; y++, filtered += 1 + state->row_size) {
        fetch_row(state, y, rows[y % 2]);
        const xr_png_row row = {rows[y % 2], rows[1 - y % 2], state->row_size, state->channels};
        const xr_png_filter filter = xr_png_choose_filter(row, state->sparseness);
        filtered[0] = (uint8_t)filter;
        xr_png_apply_filter(filter, row, filtered + 1);
    }
}

/* The hook. It reads the caller's pixels and not stb's copy of them, which has neither filters nor, for
 * XRAST_PNG_RGB_FROM_RGBA, the right channels. */
static uint8_t *compress_picture(encoder *state, int *stream_size)
{
    const xrast_png_desc *desc = state->desc;
    const xr_deflate_rows rows = {
        (size_t)desc->height, 1 + state->row_size, state->channels, filter_rows, state, desc->quick};
    const uint32_t workers = xr_deflate_workers(desc->threads, rows.count * rows.size);
    state->row_pairs = xr_alloc(state->task, workers, 2 * padded_row_size(state));
    state->sparseness = xr_smaller_size(xr_divide_up(rows.count * rows.size, SAMPLED_BYTES), MAX_SPARSENESS);
    size_t size;
    uint8_t *stream = xr_deflate_picture(state->task, workers, rows, &size);
    *stream_size = (int)size;
    return stream;
}

static uint32_t crc_of(const uint8_t *bytes, int size)
{
    xr_crc_table table;
    xr_crc_table_fill(&table);
    return xr_crc32(&table, bytes, (size_t)size);
}

/* stb's memory is the task's, so a failure may leave stb at any point. Fresh pages take longer to get than
 * to fill, so once the largest block is released, later ones are cut from it. */
static void *allocate(encoder *state, size_t size)
{
    size = xr_divide_up(size, XR_CACHE_LINE) * XR_CACHE_LINE;
    if (size <= state->spare_size) {
        state->spare_size -= size;
        return state->spare + state->spare_size;
    }
    uint8_t *memory = xr_alloc_large(state->task, size);
    if (size > state->largest_size) {
        state->largest = memory;
        state->largest_size = size;
    }
    return memory;
}

static void release(encoder *state, void *memory)
{
    if (memory && memory == state->largest) {
        state->spare = state->largest;
        state->spare_size = state->largest_size;
        state->largest = NULL;
    }
}

/* stb's hooks take no context. */
static _Thread_local encoder *current;

/* stb is compiled here, as static functions, with our own memory, deflate and CRC in place of its own. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_MALLOC(size) allocate(current, (size_t)(size))
#define STBIW_REALLOC(memory, size) NULL /* Only the deflate that we replace grows a block. */
#define STBIW_FREE(memory) release(current, memory)
#define STBIW_ZLIB_COMPRESS(rows, size, stream_size, level) compress_picture(current, stream_size)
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

/* stb hands over the finished file through this. */
static void add_to_file(void *data, void *bytes, int size)
{
    encoder *state = data;
    uint8_t *longer = allocate(state, state->file_size + (size_t)size);
    memcpy(longer + state->file_size, bytes, (size_t)size);
    state->file = state->file ? memcpy(longer, state->file, state->file_size) : longer;
    state->file_size += (size_t)size;
}

static void encode(xr_task *task, void *data)
{
    encoder *state = current = data;
    const xrast_png_desc *desc = state->desc;
    check_desc(task, desc);
    state->task = task;
    state->channels = count_channels(task, desc->format);
    state->row_size = (size_t)desc->width * state->channels;
    state->stride = desc->format == XRAST_PNG_RGB_FROM_RGBA ? 4 * (size_t)desc->width : state->row_size;
    force_no_filter();
    if (!stbi_write_png_to_func(add_to_file, state, desc->width, desc->height, (int)state->channels,
                                desc->pixels, (int)state->stride)) {
        xr_fail_out_of_memory(task);
    }
    if (!state->path) {
        state->copy = xr_allocated(xr_copy_for_caller(state->file, state->file_size), task->diagnostics);
        xr_abandon_unless(task, state->copy != NULL);
    } else {
        xr_abandon_unless(task, xr_write_file(state->path, state->file, state->file_size, task->diagnostics));
    }
}

uint8_t *xrast_png_encode(const xrast_png_desc *desc, size_t *size, xrast_diagnostics *diagnostics)
{
    encoder state = {.desc = desc};
    if (xr_require(desc, "desc", diagnostics) && xr_require(size, "size", diagnostics)) {
        *size = xr_task_run_once(diagnostics, encode, &state) ? state.file_size : 0;
    }
    return state.copy;
}

bool xrast_png_write(const char *path, const xrast_png_desc *desc, xrast_diagnostics *diagnostics)
{
    return xr_require(path, "path", diagnostics) && xr_require(desc, "desc", diagnostics) &&
           xr_task_run_once(diagnostics, encode, &(encoder){.desc = desc, .path = path});
}
