/* Worker threads. */
#ifndef XR_BASE_POOL_H
#define XR_BASE_POOL_H

#include <xrast/diagnostics.h>

typedef struct xr_pool xr_pool;

/* The cores that this process may use. */
uint32_t xr_core_count(void);

/* The calling thread is one of the workers. If a thread cannot start, the pool makes do with fewer. */
xr_pool *xr_pool_create(uint32_t workers, xrast_diagnostics *diagnostics);
void xr_pool_destroy(xr_pool *pool);
uint32_t xr_pool_size(const xr_pool *pool);

/* Calls work once on each worker, numbered from 0 (the caller), and waits for them all. The other workers run
 * in the default floating-point mode. */
void xr_pool_run(xr_pool *pool, void (*work)(void *data, uint32_t worker), void *data);

#endif
