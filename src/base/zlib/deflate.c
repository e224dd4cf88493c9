/* Shares the strips among threads, and joins them into one stream. The aim is a file no larger than
 * stb_image_write's own deflate would make, in as little time as that allows. stb searches well for matches
 * but has only the fixed code, so a code made for each strip often gets there with far less search. Up to
 * three rounds go over the strips, and each choice depends on the bytes alone, never on the threads. */
#include "base/zlib/deflate.h"

#include <stdatomic.h>
#include <string.h>

#include "base/bytes.h"
#include "base/zlib/checksum.h"
#include "base/zlib/strip.h"

/* 0x78 is deflate with a 32 KiB window. 0x01 claims the fastest level, and makes the pair a multiple of 31,
 * which is the header's check. */
static const uint8_t zlib_header[] = {0x78, 0x01};

/* A strip has as many whole rows as fit in this. */
#define STRIP_SIZE ((size_t)128 << 10)

enum {
    ZLIB_TRAILER_SIZE = 4,
    /* See sparse_limit. */
    SAMPLE_EVERY = 8,
    FIRST_SAMPLE = 3,
    SPARSE_PERCENT = 85,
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
    size_t size;
    size_t fixed_code_size; /* after the quick search */
    size_t sparse_size;     /* for a sample */
    uint32_t adler;
} compressed_strip;

typedef struct workspace {
    xr_matches matches;
    uint8_t *rows; /* Room for a strip and its history. */
} workspace;

typedef struct compression {
    xr_deflate_rows rows;
    size_t strip_rows, history_rows;
    workspace *workspaces; /* for each worker */
    compressed_strip *strips;
    size_t strip_count;
    size_t sparse_limit; /* The size up to which a strip keeps what the sparse search gave. */
    atomic_size_t next_sample, next_strip, next_group;
} compression;

/* Workers cannot allocate, since an arena has no lock, so all that they could need is made here. */
static compression *prepare(xr_task *task, uint32_t workers, xr_deflate_rows rows)
{
    compression *job = XR_NEW(task, compression);
    job->rows = rows;
    job->strip_rows = xr_smaller_size(rows.count, STRIP_SIZE / rows.size);
    job->history_rows =
        xr_smaller_size(rows.count - job->strip_rows, xr_divide_up(XR_DEFLATE_WINDOW, rows.size));
    const size_t strip_size = job->strip_rows * rows.size;
    job->workspaces = XR_NEW_ARRAY(task, workspace, workers);
    for (workspace *space = job->workspaces; space < job->workspaces + workers; space++) {
        space->matches.sequences = XR_NEW_ARRAY(task, xr_sequence, strip_size / XR_SHORTEST_MATCH);
        space->rows = xr_alloc(task, job->strip_rows + job->history_rows, rows.size);
    }
    job->strip_count = xr_divide_up(rows.count, job->strip_rows);
    job->strips = XR_NEW_ARRAY(task, compressed_strip, job->strip_count);
    uint8_t *room = xr_alloc(task, job->strip_count, xr_block_bound(strip_size));
    for (size_t i = 0; i < job->strip_count; i++) {
        job->strips[i].bytes = room + i * xr_block_bound(strip_size);
    }
    return job;
}

static size_t rows_in_strip(const compression *job, size_t index)
{
    return xr_smaller_size(job->strip_rows, job->rows.count - index * job->strip_rows);
}

/* The rows before a strip are its history. Matches may reach back into them, since a reader will have
 * inflated them by then, whichever thread compressed them. */
static xr_strip fetch_strip(const compression *job, uint32_t worker, size_t index, size_t history_rows)
{
    const size_t first = index * job->strip_rows;
    const size_t before = xr_smaller_size(first, history_rows);
    uint8_t *rows = job->workspaces[worker].rows;
    job->rows.fetch(job->rows.data, worker, first - before, before + rows_in_strip(job, index), rows);
    return (xr_strip){.bytes = rows + before * job->rows.size,
                      .size = rows_in_strip(job, index) * job->rows.size,
                      .history = xr_smaller_size(before * job->rows.size, XR_DEFLATE_WINDOW),
                      .pixel_size = job->rows.pixel_size};
}

static void write_strip(const compression *job, size_t index, xr_strip strip, const xr_matches *matches)
{
    compressed_strip *result = &job->strips[index];
    result->size = xr_write_block(strip, matches, index + 1 == job->strip_count, result->bytes);
}

static void compress_sparsely(const compression *job, uint32_t worker, size_t index)
{
    xr_matches *matches = &job->workspaces[worker].matches;
    compressed_strip *result = &job->strips[index];
    const xr_strip strip = fetch_strip(job, worker, index, 0);
    result->adler = xr_adler32(strip.bytes, strip.size);
    xr_match_sparsely(strip, matches);
    write_strip(job, index, strip, matches);
}

static void compress_quickly(const compression *job, uint32_t worker, size_t index)
{
    xr_matches *matches = &job->workspaces[worker].matches;
    compressed_strip *result = &job->strips[index];
    const xr_strip strip = fetch_strip(job, worker, index, job->history_rows);
    result->adler = xr_adler32(strip.bytes, strip.size);
    if (index % SAMPLE_EVERY == FIRST_SAMPLE) {
        xr_match_sparsely(strip, matches);
        result->sparse_size = xr_block_size(strip, matches);
    }
    xr_match_quickly(strip, matches);
    result->fixed_code_size = xr_fixed_block_size(matches);
    write_strip(job, index, strip, matches);
}

/* The first round: one strip in SAMPLE_EVERY gets both the sparse and the quick search, for sparse_limit. */
static void compress_samples(void *data, uint32_t worker)
{
    compression *job = data;
    for (size_t index;
         (index = FIRST_SAMPLE + atomic_fetch_add(&job->next_sample, SAMPLE_EVERY)) < job->strip_count;) {
        compress_quickly(job, worker, index);
    }
}

/* The second round: the other strips get the sparse search, and the quick one if that was not good enough. */
static void compress_others(void *data, uint32_t worker)
{
    compression *job = data;
    for (size_t index; (index = atomic_fetch_add(&job->next_strip, 1)) < job->strip_count;) {
        if (index % SAMPLE_EVERY == FIRST_SAMPLE && !job->rows.quick) {
            continue;
        }
        if (job->sparse_limit > 0) {
            compress_sparsely(job, worker, index);
        }
        if (job->sparse_limit == 0 || job->strips[index].size > job->sparse_limit) {
            compress_quickly(job, worker, index);
        }
    }
}

/* stb's size is at least about four fifths of what the quick search gives in the fixed code. Shaded pictures
 * get there by a code of their own, with hardly any search. The samples tell whether this picture does, but
 * cannot speak for a strip that is much busier than all of them. 0 rules the sparse search out. */
static size_t sparse_limit(const compression *job)
{
    uint64_t sparse_size = 0;
    uint64_t fixed_code_size = 0;
    size_t largest = 0;
    for (size_t i = FIRST_SAMPLE; i < job->strip_count; i += SAMPLE_EVERY) {
        sparse_size += job->strips[i].sparse_size;
        fixed_code_size += job->strips[i].fixed_code_size;
        largest = job->strips[i].sparse_size > largest ? job->strips[i].sparse_size : largest;
    }
    const bool will_do =
        job->strip_count > SAMPLE_EVERY && 100 * sparse_size < SPARSE_PERCENT * fixed_code_size;
    return will_do ? largest + largest / 2 : 0;
}

/* Searches a strip again, and keeps the result if it is smaller. Returns whether that gained enough to go on
 * to the next strip. */
static bool improve_strip(const compression *job, uint32_t worker, size_t index)
{
    const size_t before = job->strips[index].size;
    if (before < rows_in_strip(job, index) * job->rows.size / FLAT_RATIO) {
        return true;
    }
    xr_matches *matches = &job->workspaces[worker].matches;
    const xr_strip strip = fetch_strip(job, worker, index, job->history_rows);
    xr_match_thoroughly(strip, matches);
    const size_t after = xr_block_size(strip, matches);
    if (after < before) {
        write_strip(job, index, strip, matches);
    }
    return after + before / USEFUL_FRACTION < before;
}

/* The third round, which few pictures need. */
static void compress_thoroughly(void *data, uint32_t worker)
{
    compression *job = data;
    for (size_t index; (index = atomic_fetch_add(&job->next_group, GROUP_STRIPS)) < job->strip_count;) {
        const size_t end = xr_smaller_size(index + GROUP_STRIPS, job->strip_count);
        while (index < end && improve_strip(job, worker, index)) {
            index++;
        }
    }
}

static size_t total_size(const compression *job)
{
    size_t size = sizeof zlib_header + ZLIB_TRAILER_SIZE;
    for (size_t i = 0; i < job->strip_count; i++) {
        size += job->strips[i].size;
    }
    return size;
}

/* The quick search may fall short if the stream is small, if its matches are long, or if it has many matches
 * and yet gains little from a code of its own. */
static bool deserves_second_try(const compression *job)
{
    const size_t whole = job->rows.count * job->rows.size;
    const size_t size = total_size(job);
    size_t fixed_code_size = 0;
    for (size_t i = 0; i < job->strip_count; i++) {
        fixed_code_size += job->strips[i].fixed_code_size;
    }
    const bool code_gains_little = size + size / CODE_GAIN_FRACTION > fixed_code_size;
    return whole <= SMALL_STREAM_SIZE || size < whole / LONG_MATCHES_RATIO ||
           (code_gains_little && size < whole / MANY_MATCHES_RATIO);
}

/* zlib's header, the strips, and the checksum of all their rows. */
static void join_strips(const compression *job, uint8_t *stream)
{
    memcpy(stream, zlib_header, sizeof zlib_header);
    stream += sizeof zlib_header;
    uint32_t adler = XR_ADLER32_OF_NOTHING;
    for (size_t i = 0; i < job->strip_count; i++) {
        const compressed_strip *strip = &job->strips[i];
        memcpy(stream, strip->bytes, strip->size);
        stream += strip->size;
        adler = xr_adler32_join(adler, strip->adler, rows_in_strip(job, i) * job->rows.size);
    }
    for (size_t i = 0; i < ZLIB_TRAILER_SIZE; i++) {
        stream[i] = (uint8_t)(adler >> (24 - 8 * i));
    }
}

/* A thread pays for its start only if it gets about two strips. */
uint32_t xr_deflate_workers(uint32_t threads, size_t size)
{
    return (uint32_t)xr_smaller_size(threads > 0 ? threads : xr_core_count(),
                                     xr_divide_up(size, 2 * STRIP_SIZE));
}

XR_DEFINE_ADOPT(adopt_pool, xr_pool, xr_pool_destroy)

uint8_t *xr_deflate_picture(xr_task *task, uint32_t workers, xr_deflate_rows rows, size_t *stream_size)
{
    xr_task scratch = xr_task_scratch(task);
    xr_pool *pool = adopt_pool(&scratch, xr_pool_create(workers, task->diagnostics));
    compression *job = prepare(&scratch, xr_pool_size(pool), rows);
    if (!rows.quick) {
        xr_pool_run(pool, compress_samples, job);
    }
    job->sparse_limit = rows.quick ? SIZE_MAX : sparse_limit(job);
    xr_pool_run(pool, compress_others, job);
    if (job->sparse_limit == 0 && deserves_second_try(job)) {
        xr_pool_run(pool, compress_thoroughly, job);
    }
    *stream_size = total_size(job);
    uint8_t *stream = xr_alloc_large(task, *stream_size);
    join_strips(job, stream);
    xr_arena_destroy(scratch.arena);
    return stream;
}

static void fetch_bytes(void *bytes, uint32_t worker, size_t first, size_t count, uint8_t *rows)
{
    (void)worker;
    memcpy(rows, (const uint8_t *)bytes + first, count);
}

/* Plain bytes are a picture whose rows and pixels are one byte each. */
uint8_t *xr_deflate_bytes(xr_task *task, const uint8_t *bytes, size_t size, size_t *stream_size)
{
    const xr_deflate_rows rows = {size, 1, 1, fetch_bytes, (void *)bytes, false};
    return xr_deflate_picture(task, 1, rows, stream_size);
}
