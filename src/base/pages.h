/* Large buffers of pixels. */
#ifndef XR_BASE_PAGES_H
#define XR_BASE_PAGES_H

#include <stddef.h>

enum { XR_CACHE_LINE = 64 };

/* Not cleared, and aligned to a cache line at least; NULL if memory runs out. Release it with free. */
void *xr_pages_alloc(size_t size);

#endif
