/* Memory outside any arena, from the program's allocator (xrast_set_allocator). Each call gives NULL if
 * memory runs out. */
#ifndef XR_BASE_MEMORY_H
#define XR_BASE_MEMORY_H

#include <xrast/base.h>

enum { XR_CACHE_LINE = 64, XR_HUGE_PAGE = 2 << 20 };

/* As their namesakes in libc. */
void *xr_malloc(size_t size);
void *xr_calloc(size_t count, size_t size);
void *xr_realloc(void *memory, size_t size);
void xr_free(void *memory);

/* For pixels and vectors: not cleared, and aligned to the pair of cache lines that a CPU fetches together.
 * Freeing accepts NULL. */
void *xr_aligned_alloc(size_t size);
void *xr_aligned_calloc(size_t size); /* The same, but zeros. */
void xr_aligned_free(void *memory);

/* A copy with a 0 byte after it, for the results that a public call's caller releases with libc's free. */
void *xr_copy_for_caller(const void *bytes, size_t size);

#endif
