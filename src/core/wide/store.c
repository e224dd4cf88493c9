#include "core/wide/store.h"

#include <stdlib.h>

#include "base/memory.h"

enum { BLOCK_SIZE = 2 << 20, LARGEST_PIECE = BLOCK_SIZE / 4 };

/* The first cache line of its own memory. */
typedef struct xr_block {
    struct xr_block *next;
} xr_block;

static xr_block *new_block(size_t size, xr_block *next)
{
    xr_block *block = xr_aligned_alloc(size);
    if (block) {
        block->next = next;
    }
    return block;
}

static void free_blocks(xr_block *block, const xr_block *end)
{
    while (block != end) {
        xr_block *next = block->next;
        xr_aligned_free(block);
        block = next;
    }
}

static void *take_oversized(xr_store *store, size_t size)
{
    xr_block *block = new_block(XR_CACHE_LINE + size, store->top.oversized);
    if (!block) {
        return NULL;
    }
    store->top.oversized = block;
    return (char *)block + XR_CACHE_LINE;
}

void *xr_store_take(xr_store *store, size_t size)
{
    xr_store_mark *top = &store->top;
    size = (size + XR_CACHE_LINE - 1) / XR_CACHE_LINE * XR_CACHE_LINE;
    top->total += size;
    if (size > LARGEST_PIECE) {
        return take_oversized(store, size);
    }
    if (!top->block || top->used + size > BLOCK_SIZE) {
        xr_block **next = top->block ? &top->block->next : &store->blocks;
        *next = *next ? *next : new_block(BLOCK_SIZE, NULL);
        if (!*next) {
            return NULL;
        }
        top->block = *next;
        top->used = XR_CACHE_LINE;
    }
    top->used += size;
    return (char *)top->block + top->used - size;
}

void xr_store_rewind(xr_store *store, xr_store_mark mark)
{
    free_blocks(store->top.oversized, mark.oversized);
    store->top = mark;
}

void xr_store_empty(xr_store *store)
{
    xr_store_rewind(store, (xr_store_mark){0});
}

void xr_store_release(xr_store *store)
{
    xr_store_empty(store);
    free_blocks(store->blocks, NULL);
    store->blocks = NULL;
}
