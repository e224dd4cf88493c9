#include "image/large.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "image/bytes.h"

#define HUGE_PAGE_SIZE ((size_t)2 << 20)

uint8_t *xr_alloc_large(xr_task *task, size_t size)
{
    if (size < HUGE_PAGE_SIZE) {
        return xr_alloc(task, size, 1);
    }
    size = xr_divide_up(size, HUGE_PAGE_SIZE) * HUGE_PAGE_SIZE;
    uint8_t *memory = malloc(size + HUGE_PAGE_SIZE);
    if (!memory) {
        xr_report_out_of_memory(task->diagnostics);
        xr_abandon(task);
    }
    xr_defer(task, free, memory);
    memory += HUGE_PAGE_SIZE - (uintptr_t)memory % HUGE_PAGE_SIZE;
    madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}
