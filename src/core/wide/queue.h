/* The wide path: commands wait here, and then run on all threads in the rounds that worker.h describes. */
#ifndef XR_CORE_WIDE_QUEUE_H
#define XR_CORE_WIDE_QUEUE_H

#include "core/context.h"
#include "core/wide/worker.h"

typedef struct xr_queue xr_queue;

/* NULL if memory runs out. */
xr_queue *xr_queue_create(const xr_kernels *kernels, uint32_t threads);
void xr_queue_destroy(xr_queue *queue);

typedef struct xr_queue_totals {
    uint32_t threads;
    double parallel_seconds;
    uint64_t shaded_pixels;
} xr_queue_totals;

/* No queue is one thread that has done nothing. */
xr_queue_totals xr_queue_describe(const xr_queue *queue);

/* All the commands that wait must be for one target, and must have something to cover. Adding one may run the
 * others first. After a failure, drop them. */
bool xr_queue_clear(xr_queue *queue, xrast_target *target, const xr_clear *clear,
                    xrast_diagnostics *diagnostics);
bool xr_queue_draw(xr_queue *queue, xrast_target *target, const xr_draw *draw,
                   xrast_diagnostics *diagnostics);
bool xr_queue_run(xr_queue *queue, xrast_diagnostics *diagnostics);
void xr_queue_drop(xr_queue *queue);

/* Adds draws of the list from `first` on, with the help of all threads, and returns how many. It stops short
 * where there is no room or a draw is faulty. */
size_t xr_queue_draws(xr_queue *queue, xrast_target *target, const xr_draw_list *draws, size_t first);

/* With an empty queue: draws at once, on the calling thread, and tells the observer. */
bool xr_queue_observe(xr_queue *queue, xrast_target *target, const xr_draw *draw,
                      const xrast_observer *observer, xrast_diagnostics *diagnostics);

/* Calls the function once on each of the threads, and waits for them all. */
void xr_queue_share(xr_queue *queue, void (*function)(void *data, uint32_t worker), void *data);

#endif
