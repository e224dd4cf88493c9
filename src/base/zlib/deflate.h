/* Writing a zlib stream. Strips of a fixed size are compressed apart, so the threads cannot change a byte. */
#ifndef XR_BASE_ZLIB_DEFLATE_H
#define XR_BASE_ZLIB_DEFLATE_H

#include "base/pool.h"
#include "base/task.h"

#define XR_DEFLATE_STRIP_SIZE ((size_t)128 << 10)

typedef struct xr_deflater xr_deflater;

/* Takes all the memory that compressing `size` bytes needs, so that nothing later can fail. */
xr_deflater *xr_deflater_create(xr_task *task, xr_pool *pool, size_t size, size_t pixel_size);

/* Call it once. The stream belongs to the task. */
uint8_t *xr_deflate(xr_deflater *deflater, const uint8_t *bytes, size_t *stream_size);

#endif
