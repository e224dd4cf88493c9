/* Small pieces come from a list of blocks that is kept. A large one has a block of its own, which is freed.
 */
#include "core/wide/bump.h"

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

static void *take_oversized(xr_bump *bump, size_t size)
{
    xr_block *block = new_block(XR_CACHE_LINE + size, bump->top.oversized);
    if (!block) {
        return NULL;
    }
    bump->top.oversized = block;
    return (char *)block + XR_CACHE_LINE;
}

void *xr_bump_take(xr_bump *bump, size_t size)
{
    xr_bump_mark *top = &bump->top;
    size = (size + XR_CACHE_LINE - 1) / XR_CACHE_LINE * XR_CACHE_LINE;
    top->total += size;
    if (size > LARGEST_PIECE) {
        return take_oversized(bump, size);
    }
    if (!top->block || top->used + size > BLOCK_SIZE) {
        xr_block **next = top->block ? &top->block->next : &bump->blocks;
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

void xr_bump_rewind(xr_bump *bump, xr_bump_mark mark)
{
    free_blocks(bump->top.oversized, mark.oversized);
    bump->top = mark;
}

void xr_bump_empty(xr_bump *bump)
{
    xr_bump_rewind(bump, (xr_bump_mark){0});
}

void xr_bump_release(xr_bump *bump)
{
    xr_bump_empty(bump);
    free_blocks(bump->blocks, NULL);
    bump->blocks = NULL;
}
