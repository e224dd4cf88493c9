/* Writing a zlib stream of a picture's rows. Strips of rows are fetched and compressed apart, so the whole is
 * never in memory, and the threads cannot change a byte. */
#ifndef XR_BASE_ZLIB_DEFLATE_H
#define XR_BASE_ZLIB_DEFLATE_H

#include "base/pool.h"
#include "base/task.h"

typedef struct xr_deflate_rows {
    size_t count, size, pixel_size;
    /* Called on any worker, and perhaps twice for a row. */
    void (*fetch)(void *data, uint32_t worker, size_t first, size_t count, uint8_t *rows);
    void *data;
    bool quick; /* Search only sparsely, whatever size that gives. */
} xr_deflate_rows;

/* How many workers are worth starting, of `threads` (0 for every core). */
uint32_t xr_deflate_workers(uint32_t threads, size_t size);

/* The whole stream, in the task's arena. */
uint8_t *xr_deflate_picture(xr_task *task, uint32_t workers, xr_deflate_rows rows, size_t *stream_size);

/* The stream of one byte or more, made on the calling thread. */
uint8_t *xr_deflate_bytes(xr_task *task, const uint8_t *bytes, size_t size, size_t *stream_size);

#endif
