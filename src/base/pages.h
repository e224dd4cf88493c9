/* Large buffers of pixels. */
#ifndef XR_BASE_PAGES_H
#define XR_BASE_PAGES_H

#include "base/task.h"

enum { XR_CACHE_LINE = 64 };

/* Not cleared, and aligned to a cache line at least; NULL if memory runs out. Release it with free. */
void *xr_pages_alloc(size_t size);

/* As xr_alloc, but not always cleared. */
uint8_t *xr_alloc_large(xr_task *task, size_t size) __attribute__((returns_nonnull));

#endif
