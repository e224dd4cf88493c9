/* Memory and failure for readers and compilers. Work runs as a task: all that it allocates belongs to one
 * arena, and an error leaves the task at once, so code in a task neither checks results nor frees. */
#ifndef XR_BASE_TASK_H
#define XR_BASE_TASK_H

#include <setjmp.h>
#include <stdlib.h>
#include <xrast/diagnostics.h>

#define XR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define XR_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

typedef struct xr_arena xr_arena;
typedef struct xr_source xr_source;

typedef struct xr_task {
    xr_arena *arena;
    xrast_diagnostics *diagnostics;
    jmp_buf *escape;
} xr_task;

/* A byte of a source (source.h). */
typedef struct xr_place {
    const xr_source *source;
    uint32_t offset;
} xr_place;

#define XR_NOWHERE ((xr_place){NULL, 0})

/* NULL, with a diagnostic, if memory runs out. */
xr_arena *xr_arena_create(xrast_diagnostics *diagnostics);

/* Runs the deferred calls, newest first, then frees everything. Accepts NULL. */
void xr_arena_destroy(xr_arena *arena);

/* Returns false if the body failed, or if the arena is NULL. The body runs in the default floating-point
 * mode, whatever the caller's is. Tasks may nest. */
bool xr_task_run(xr_arena *arena, xrast_diagnostics *diagnostics, void (*body)(xr_task *task, void *data),
                 void *data);

/* The same in an arena that is destroyed afterwards. */
bool xr_task_run_once(xrast_diagnostics *diagnostics, void (*body)(xr_task *task, void *data), void *data);

/* Runs `make` as a task in a new arena, and returns the object that it made. That object must keep
 * task->arena, and is freed by destroying it. After a failure this gives NULL, and the arena is gone. */
void *xr_task_make(xrast_diagnostics *diagnostics, void *(*make)(xr_task *task, void *data), void *data);

/* Runs a body whose failure the caller deals with, in the task's arena and with `said` for its diagnostics.
 * Returns its error, or NULL. Running out of memory still fails the task. */
const xrast_diagnostic *xr_task_try(xr_task *task, xrast_diagnostics *said,
                                    void (*body)(xr_task *task, void *data), void *data);

/* The same task, but allocating in that arena. */
static inline xr_task xr_task_in(const xr_task *task, xr_arena *arena)
{
    return (xr_task){arena, task->diagnostics, task->escape};
}

/* The same with an arena of its own, for what is needed only a while. Destroy that arena when done;
 * after a failure it goes with the parent's. */
xr_task xr_task_scratch(xr_task *task);

/* Adds an error and leaves the task. */
_Noreturn void xr_fail(xr_task *task, xr_place place, const char *id, const char *format, ...)
    XR_PRINTF(4, 5);

/* Leaves the task after a call that has already added its error. */
_Noreturn void xr_abandon(xr_task *task);

static inline void xr_abandon_unless(xr_task *task, bool succeeded)
{
    if (!succeeded) {
        xr_abandon(task);
    }
}

/* Adds a diagnostic and goes on. Needs no task. */
void xr_report(xrast_diagnostics *diagnostics, xrast_severity severity, xr_place place, const char *id,
               const char *format, ...) XR_PRINTF(5, 6);
void xr_report_out_of_memory(xrast_diagnostics *diagnostics);
_Noreturn void xr_fail_out_of_memory(xr_task *task);

/* Outside a task: adds an error that has no place, and is false. */
#define XR_REFUSE(diagnostics, ...) \
    (xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, __VA_ARGS__), false)

/* Passes on the result of an allocation, and adds the error if it is NULL. */
static inline void *xr_allocated(void *memory, xrast_diagnostics *diagnostics)
{
    if (!memory) {
        xr_report_out_of_memory(diagnostics);
    }
    return memory;
}

/* For a public call's arguments, which may be the NULL of a call that failed. If it is, this adds a
 * "null-argument" error that names it, and returns false. */
bool xr_require(const void *argument, const char *name, xrast_diagnostics *diagnostics);

/* An empty list that goes with the task's arena. */
xrast_diagnostics *xr_make_diagnostics(xr_task *task);

/* Adds a copy of each entry. Either list may be NULL. */
void xr_diagnostics_append(xrast_diagnostics *to, const xrast_diagnostics *from);

/* Zeroed, aligned for any type, and never NULL. */
void *xr_alloc(xr_task *task, size_t count, size_t size) __attribute__((returns_nonnull));
void *xr_copy(xr_task *task, const void *bytes, size_t size) __attribute__((returns_nonnull));

/* For pixels: as xr_alloc, but not always cleared. */
uint8_t *xr_alloc_large(xr_task *task, size_t size) __attribute__((returns_nonnull));

#define XR_NEW(task, type) ((type *)xr_alloc(task, 1, sizeof(type)))
#define XR_NEW_ARRAY(task, type, count) ((type *)xr_alloc(task, count, sizeof(type)))

/* Hands the arena an object from elsewhere. If even that fails, the object is released first. */
void xr_defer(xr_task *task, void (*release)(void *object), void *object);

/* xr_defer for the result of a call that gives NULL once it has added its error. Returns the object. */
void *xr_adopt(xr_task *task, void (*release)(void *object), void *object) __attribute__((returns_nonnull));

/* Defines `type *name(task, type *object)`, which is xr_adopt with the types checked. */
#define XR_DEFINE_ADOPT(name, type, destroy)                                      \
    static inline void name##_release(void *object)                               \
    {                                                                             \
        destroy(object);                                                          \
    }                                                                             \
    static inline __typeof__(type) *name(xr_task *task, __typeof__(type) *object) \
    {                                                                             \
        return xr_adopt(task, name##_release, object);                            \
    }

/* A growing array; all zeros is empty. Growing moves the items, and large old storage is freed. */
#define XR_LIST(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Storage for at least `needed` items that keeps the old ones; the rest are zero. */
void *xr_grow(xr_task *task, void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define XR_RESERVE(task, list, needed) \
    ((list).items = xr_grow(task, (list).items, &(list).capacity, needed, sizeof *(list).items))

/* Gives a copied list storage of its own. */
#define XR_COPY_LIST(task, list)     \
    ((list).capacity = (list).count, \
     (list).items = xr_copy(task, (list).items, (list).count * sizeof *(list).items))

/* qsort, which must not be given the NULL of an empty list. */
#define XR_SORT(list, compare) \
    ((list).count > 1 ? qsort((list).items, (list).count, sizeof *(list).items, compare) : (void)0)

/* -1, 0 or 1, as qsort's comparisons give. */
#define XR_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The value must not itself push to this list. */
#define XR_PUSH(task, list, ...)                      \
    do {                                              \
        if ((list).count == (list).capacity) {        \
            XR_RESERVE(task, list, (list).count + 1); \
        }                                             \
        (list).items[(list).count] = (__VA_ARGS__);   \
        (list).count++;                               \
    } while (0)

#endif
