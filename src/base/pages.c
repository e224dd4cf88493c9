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

uint8_t *xr_alloc_large(xr_task *task, size_t size)
{
    if (size < HUGE_PAGE) {
        return xr_alloc(task, size, 1);
    }
    uint8_t *memory = xr_pages_alloc(size);
    if (!memory) {
        xr_report_out_of_memory(task->diagnostics);
        xr_abandon(task);
    }
    xr_defer(task, free, memory);
    return memory;
}
