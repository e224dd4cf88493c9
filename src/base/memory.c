/* The one place that allocates, and the rest of xrast/base.h. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* All zeros stands for libc. */
static xrast_allocator chosen;

void xrast_set_allocator(const xrast_allocator *allocator)
{
    chosen = allocator && allocator->reallocate && allocator->release ? *allocator : (xrast_allocator){0};
}

/* A size of 0 becomes 1, since realloc may otherwise free the block, or give a NULL that is no failure. */
void *xr_realloc(void *memory, size_t size)
{
    size += size == 0;
    return chosen.reallocate ? chosen.reallocate(chosen.user, memory, size) : realloc(memory, size);
}

void *xr_malloc(size_t size)
{
    return xr_realloc(NULL, size);
}

void *xr_calloc(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        return NULL;
    }
    /* libc knows which pages are zero already, and leaves them untouched. */
    if (!chosen.reallocate) {
        return calloc(1, total + (total == 0));
    }
    void *memory = xr_malloc(total);
    return memory ? memset(memory, 0, total) : NULL;
}

void xr_free(void *memory)
{
    if (!chosen.release) {
        free(memory);
    } else if (memory) {
        chosen.release(chosen.user, memory);
    }
}

/* This passes the chosen allocator by, since the caller will use libc's free. */
void *xr_copy_for_caller(const void *bytes, size_t size)
{
    char *copy = malloc(size + 1);
    if (copy) {
        memcpy(copy, size ? bytes : "", size);
        copy[size] = '\0';
    }
    return copy;
}

const char *xrast_version(void)
{
    return XRAST_VERSION;
}
