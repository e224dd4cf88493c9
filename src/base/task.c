/* Arenas, and the tasks that run in them. An arena is a list of blocks, which are freed together, and a list
 * of calls to make before that. A task is an arena, a list of diagnostics, and a jmp_buf that a failure
 * leaves by. Jumping is safe because all that the task holds is known to its arena. */
#include "base/task.h"

#include <stdalign.h>
#include <string.h>

#include "base/diagnostics.h"
#include "base/float_mode.h"
#include "base/memory.h"

/* macOS's own pair saves the signal mask, which costs a system call. */
#ifdef __APPLE__
#define setjmp _setjmp
#define longjmp _longjmp
#endif

/* Small allocations share blocks. These start small, since a scene may have an arena for each of many meshes.
 * A large allocation has a block to itself, so that it can grow in place. */
enum { FIRST_SHARED_BLOCK = 1024, LARGEST_SHARED_BLOCK = 32 * 1024, LARGEST_SHARED = 4 * 1024 };

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ADDRESS_SANITIZER
#endif
#endif

/* AddressSanitizer sees an overrun only at the end of a block, so under it nothing is shared. */
#if defined(__SANITIZE_ADDRESS__) || defined(ADDRESS_SANITIZER)
static const size_t largest_shared = 0;
#else
static const size_t largest_shared = LARGEST_SHARED;
#endif

typedef struct block {
    struct block *previous, *next;
    max_align_t data[];
} block;

typedef struct deferred {
    struct deferred *next;
    void (*release)(void *object);
    void *object;
} deferred;

struct xr_arena {
    block *blocks; /* A ring through one empty block, so that any other can be unlinked without its arena. */
    char *spare;
    size_t spare_size, shared_size; /* What is left of the newest shared block, and the size of them all. */
    deferred *deferred;
    deferred *in_parent; /* What destroys a scratch arena that outlives its use. */
};

xr_arena *xr_arena_create(xrast_diagnostics *diagnostics)
{
    xr_arena *arena = xr_calloc(1, sizeof *arena);
    block *ring = xr_malloc(sizeof *ring);
    if (!arena || !ring) {
        xr_free(arena);
        xr_free(ring);
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    ring->previous = ring->next = arena->blocks = ring;
    return arena;
}

void xr_arena_destroy(xr_arena *arena)
{
    if (!arena) {
        return;
    }
    /* The parent's deferred call stays in its list, but will now destroy NULL. */
    if (arena->in_parent) {
        arena->in_parent->object = NULL;
    }
    for (const deferred *call = arena->deferred; call; call = call->next) {
        call->release(call->object);
    }
    /* The deferred calls live in the blocks, so those go last. Opening the ring gives the loop an end. */
    arena->blocks->previous->next = NULL;
    for (block *each = arena->blocks, *next; each; each = next) {
        next = each->next;
        xr_free(each);
    }
    xr_free(arena);
}

/* A function of its own, so that no local variable is live across the jump: C leaves the value of one that
 * changed after setjmp undefined. */
static bool run_catching(xr_task *task, void (*body)(xr_task *task, void *data), void *data)
{
    if (setjmp(*task->escape)) {
        return false;
    }
    body(task, data);
    return true;
}

bool xr_task_run(xr_arena *arena, xrast_diagnostics *diagnostics, void (*body)(xr_task *task, void *data),
                 void *data)
{
    jmp_buf escape;
    xr_task task = {arena, diagnostics, &escape};
    const xr_float_mode callers = xr_float_mode_enter();
    const bool done = arena && run_catching(&task, body, data);
    xr_float_mode_leave(&callers);
    return done;
}

bool xr_task_run_once(xrast_diagnostics *diagnostics, void (*body)(xr_task *task, void *data), void *data)
{
    xr_arena *arena = xr_arena_create(diagnostics);
    const bool done = xr_task_run(arena, diagnostics, body, data);
    xr_arena_destroy(arena);
    return done;
}

typedef struct making {
    void *(*make)(xr_task *task, void *data);
    void *data, *result;
} making;

static void make_object(xr_task *task, void *data)
{
    making *job = data;
    job->result = job->make(task, job->data);
}

void *xr_task_make(xrast_diagnostics *diagnostics, void *(*make)(xr_task *task, void *data), void *data)
{
    xr_arena *arena = xr_arena_create(diagnostics);
    making job = {make, data, NULL};
    if (!xr_task_run(arena, diagnostics, make_object, &job)) {
        xr_arena_destroy(arena);
    }
    return job.result;
}

/* The error that ended the body is the last one that it added. */
const xrast_diagnostic *xr_task_try(xr_task *task, xrast_diagnostics *said,
                                    void (*body)(xr_task *task, void *data), void *data)
{
    const bool done = xr_task_run(task->arena, said, body, data);
    if (said->out_of_memory) {
        xr_fail_out_of_memory(task);
    }
    for (size_t i = said->entries.count; !done && i-- > 0;) {
        if (said->entries.items[i]->severity == XRAST_SEVERITY_ERROR) {
            return said->entries.items[i];
        }
    }
    return NULL;
}

void xr_abandon(xr_task *task)
{
    longjmp(*task->escape, 1);
}

void xr_report_out_of_memory(xrast_diagnostics *diagnostics)
{
    if (diagnostics) {
        diagnostics->out_of_memory = true;
    }
}

void xr_fail_out_of_memory(xr_task *task)
{
    xr_report_out_of_memory(task->diagnostics);
    xr_abandon(task);
}

/* Blocks come zeroed and their bytes are never reused, so an allocation needs no clearing of its own. */
static void *add_block(xr_arena *arena, size_t size)
{
    block *added = xr_calloc(1, sizeof(block) + size);
    if (!added) {
        return NULL;
    }
    added->previous = arena->blocks;
    added->next = arena->blocks->next;
    added->previous->next = added->next->previous = added;
    return added->data;
}

/* Takes the bytes from the newest shared block. If they do not fit, its rest is given up, and the next block
 * is a little larger than all the earlier ones together, up to a limit. */
static void *try_alloc(xr_arena *arena, size_t size)
{
    if (size > largest_shared || size == 0) {
        return add_block(arena, size);
    }
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > arena->spare_size) {
        const size_t wanted = FIRST_SHARED_BLOCK + arena->shared_size + size;
        const size_t block_size = wanted < LARGEST_SHARED_BLOCK ? wanted : LARGEST_SHARED_BLOCK;
        char *fresh = add_block(arena, block_size);
        if (!fresh) {
            return NULL;
        }
        arena->spare = fresh;
        arena->spare_size = block_size;
        arena->shared_size += block_size;
    }
    arena->spare += size;
    arena->spare_size -= size;
    return arena->spare - size;
}

/* Half of the address space is refused, so that callers can add to a size without overflow. */
static size_t total_size(xr_task *task, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2) {
        xr_fail_out_of_memory(task);
    }
    return total;
}

void *xr_alloc(xr_task *task, size_t count, size_t size)
{
    void *memory = try_alloc(task->arena, total_size(task, count, size));
    if (!memory) {
        xr_fail_out_of_memory(task);
    }
    return memory;
}

void *xr_copy(xr_task *task, const void *bytes, size_t size)
{
    void *copy = xr_alloc(task, size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

void xr_defer(xr_task *task, void (*release)(void *object), void *object)
{
    deferred *call = try_alloc(task->arena, sizeof *call);
    if (!call) {
        release(object);
        xr_fail_out_of_memory(task);
    }
    *call = (deferred){task->arena->deferred, release, object};
    task->arena->deferred = call;
}

void *xr_adopt(xr_task *task, void (*release)(void *object), void *object)
{
    xr_abandon_unless(task, object != NULL);
    xr_defer(task, release, object);
    return object;
}

/* Below the size of a huge page, an ordinary block is as quick. */
uint8_t *xr_alloc_large(xr_task *task, size_t size)
{
    if (size < XR_HUGE_PAGE) {
        return xr_alloc(task, size, 1);
    }
    return xr_adopt(task, xr_aligned_free, xr_allocated(xr_aligned_alloc(size), task->diagnostics));
}

XR_DEFINE_ADOPT(adopt_arena, xr_arena, xr_arena_destroy)

/* Adopting the arena has just put its call at the head of the parent's list. */
xr_task xr_task_scratch(xr_task *task)
{
    xr_arena *arena = adopt_arena(task, xr_arena_create(task->diagnostics));
    arena->in_parent = task->arena->deferred;
    return xr_task_in(task, arena);
}

/* realloc may move the block, so its neighbours in the ring are pointed at it again. It stays in the arena
 * that it came from. */
static void *grow_block(xr_task *task, void *data, size_t old_size, size_t size)
{
    block *moved = xr_realloc((char *)data - offsetof(block, data), sizeof(block) + size);
    if (!moved) {
        xr_fail_out_of_memory(task);
    }
    moved->previous->next = moved->next->previous = moved;
    memset((char *)moved->data + old_size, 0, size - old_size);
    return moved->data;
}

/* Growing by half each time keeps the cost of all the pushes linear. Storage that has a block to itself is
 * reallocated; smaller storage is copied, and the old bytes stay in their shared block. */
void *xr_grow(xr_task *task, void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity) {
        return items;
    }
    const size_t usual = *capacity + *capacity / 2 + 4;
    const size_t count = needed > usual ? needed : usual;
    const size_t old_size = items ? *capacity * size : 0;
    void *grown;
    if (old_size > largest_shared) {
        grown = grow_block(task, items, old_size, total_size(task, count, size));
    } else {
        grown = xr_alloc(task, count, size);
        if (old_size) {
            memcpy(grown, items, old_size);
        }
    }
    *capacity = count;
    return grown;
}
