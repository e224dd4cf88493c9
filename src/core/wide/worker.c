/* The memory that a worker keeps from round to round. */
#include "core/wide/wide.h"

/* A bump's small pieces come from a list of blocks that is kept. A large one has a block of its own. */
enum { BLOCK_SIZE = 2 << 20, LARGEST_PIECE = BLOCK_SIZE / 4 };

/* The first cache line of its own memory. */
typedef struct xr_block {
    struct xr_block *next;
} xr_block;

static bool push_block(xr_block **list, size_t size)
{
    xr_block *block = xr_aligned_alloc(size);
    if (block) {
        block->next = *list;
        *list = block;
    }
    return block != NULL;
}

static void free_blocks(xr_block *block, const xr_block *end)
{
    while (block != end) {
        xr_block *next = block->next;
        xr_aligned_free(block);
        block = next;
    }
}

void *xr_bump_take(xr_bump *bump, size_t size)
{
    xr_bump_mark *top = &bump->top;
    size = xr_divide_up(size, XR_CACHE_LINE) * XR_CACHE_LINE;
    top->total += size;
    if (size > LARGEST_PIECE) {
        return push_block(&top->oversized, XR_CACHE_LINE + size) ? (char *)top->oversized + XR_CACHE_LINE
                                                                 : NULL;
    }
    if (!top->block || top->used + size > BLOCK_SIZE) {
        xr_block **next = top->block ? &top->block->next : &bump->blocks;
        if (!*next && !push_block(next, BLOCK_SIZE)) {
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

static void *required(const xr_worker *worker, void *memory)
{
    xr_abandon_unless(worker->task, memory != NULL);
    return memory;
}

void *xr_worker_take(xr_worker *worker, size_t size)
{
    return required(worker, xr_bump_take(&worker->memory, size));
}

uint32_t *xr_worker_registers(xr_worker *worker, const xr_stage_code *code)
{
    /* A spread load reads a little to either side, so the first and last registers are spare. */
    const uint32_t capacity = code->register_count + 2;
    if (capacity > worker->register_capacity) {
        const size_t size = (size_t)capacity * XR_BATCH_LANES * sizeof(uint32_t);
        uint32_t *registers = memset(required(worker, xr_aligned_alloc(size)), 0, size);
        xr_aligned_free(worker->registers);
        worker->registers = registers;
        worker->register_capacity = capacity;
    }
    return worker->registers + XR_BATCH_LANES;
}

void xr_worker_overrun(xr_worker *worker, const xr_draw_call *call, uint32_t overrun)
{
    worker->overrun_program = call->draw->program;
    worker->overrun = overrun;
    xr_abandon(worker->task);
}

void xr_worker_begin_round(xr_worker *worker, xrast_target *target)
{
    const size_t tiles = (size_t)target->tiles_across * (size_t)target->tiles_down;
    worker->target = target;
    worker->specialiser = (xr_specialiser){0};
    worker->call = NULL;
    worker->load = 0;
    xr_bump_rewind(&worker->memory, (xr_bump_mark){0});
    if (!worker->space) {
        worker->space = required(worker, xr_malloc(sizeof *worker->space));
    }
    if (!worker->tile) {
        worker->tile = required(worker, xr_aligned_alloc(worker->kernels->tile_size));
    }
    worker->bins = xr_worker_take(worker, tiles * sizeof *worker->bins);
    worker->cell_counts = xr_worker_take(worker, tiles * sizeof *worker->cell_counts);
    memset(worker->bins, 0, tiles * sizeof *worker->bins);
    memset(worker->cell_counts, 0, tiles * sizeof *worker->cell_counts);
}

/* Made when first needed. One look-up then encodes a value, where xr_srgb_encode has to search. */
const xr_srgb_tables *xr_worker_srgb(xr_worker *worker)
{
    if (!worker->srgb) {
        xr_srgb_tables *tables = worker->srgb = required(worker, xr_calloc(1, sizeof *tables));
        for (uint32_t steps = 0, byte = 0; steps <= XR_SRGB_STEPS; steps++) {
            byte += byte < 255 && xr_srgb_thresholds[byte + 1] <= steps;
            tables->encoded[steps] = (uint8_t)byte;
        }
        for (uint32_t byte = 0; byte < 256; byte++) {
            tables->decoded[byte] = xr_srgb_decode((uint8_t)byte);
        }
    }
    return worker->srgb;
}

void xr_worker_release(xr_worker *worker)
{
    free_blocks(worker->memory.blocks, NULL);
    free_blocks(worker->memory.top.oversized, NULL);
    free_blocks(worker->uniforms.blocks, NULL); /* Dropping the commands has freed the rest. */
    xr_free(worker->space);
    xr_aligned_free(worker->registers);
    xr_aligned_free(worker->tile);
    xr_free(worker->srgb);
}
