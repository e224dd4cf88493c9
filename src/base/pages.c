#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

void *xr_pages_alloc(size_t size)
{
    const size_t alignment = size >= HUGE_PAGE ? HUGE_PAGE : XR_CACHE_LINE;
    const size_t padded = (size + alignment - 1) / alignment * alignment;
    void *memory = aligned_alloc(alignment, padded);
    if (memory && alignment == HUGE_PAGE) {
        /* Faulting in 4 KiB pages would take longer than drawing a frame. */
        madvise(memory, padded, MADV_HUGEPAGE);
    }
    return memory;
}
