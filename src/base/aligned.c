/* Aligned blocks on top of any allocator. */
#include <string.h>

#include "base/memory.h"
#include "base/os.h"

/* Asks for one alignment more than it needs, and moves up to the next multiple. The allocation's own address
 * is kept in the gap, just before the aligned one, for freeing. A large block is aligned to a huge page,
 * since the system gives those only for whole, aligned stretches of memory. */
static void *allocate(size_t size, bool zeroed)
{
    const size_t alignment = size >= XR_HUGE_PAGE ? XR_HUGE_PAGE : 2 * XR_CACHE_LINE;
    const size_t padded = (size + alignment - 1) / alignment * alignment;
    if (size > PTRDIFF_MAX) {
        return NULL;
    }
    char *whole = zeroed ? xr_calloc(1, padded + alignment) : xr_malloc(padded + alignment);
    if (!whole) {
        return NULL;
    }
    char *memory = whole + (alignment - (uintptr_t)whole % alignment);
    memcpy(memory - sizeof whole, &whole, sizeof whole);
    if (alignment == XR_HUGE_PAGE) {
        /* Faulting in 4 KiB pages would take longer than drawing a frame. */
        xr_os_advise_huge(memory, padded);
    }
    return memory;
}

void *xr_aligned_alloc(size_t size)
{
    return allocate(size, false);
}

void *xr_aligned_calloc(size_t size)
{
    return allocate(size, true);
}

void xr_aligned_free(void *memory)
{
    if (memory) {
        void *whole;
        memcpy(&whole, (char *)memory - sizeof whole, sizeof whole);
        xr_free(whole);
    }
}
