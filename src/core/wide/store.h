/* Memory that is taken piece by piece and given back all at once. It is not cleared, and its blocks are kept
 * for the next use, so a frame faults in no new pages. All zeros is an empty store. */
#ifndef XR_CORE_WIDE_STORE_H
#define XR_CORE_WIDE_STORE_H

#include <stddef.h>

typedef struct xr_store_mark {
    struct xr_block *block, *oversized;
    size_t used;  /* of that block */
    size_t total; /* since the store was emptied */
} xr_store_mark;

typedef struct xr_store {
    struct xr_block *blocks;
    xr_store_mark top;
} xr_store;

/* Aligned to a cache line; NULL if memory runs out. */
void *xr_store_take(xr_store *store, size_t size);

/* Gives back what was taken since `top` had this value. */
void xr_store_rewind(xr_store *store, xr_store_mark mark);

void xr_store_empty(xr_store *store);
void xr_store_release(xr_store *store);

#endif
