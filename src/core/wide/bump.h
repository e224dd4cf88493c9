/* Memory that is taken piece by piece and given back all at once. It is not cleared, and its blocks are kept
 * for the next use, so a frame faults in no new pages. All zeros is an empty bump. */
#ifndef XR_CORE_WIDE_BUMP_H
#define XR_CORE_WIDE_BUMP_H

#include <stddef.h>

typedef struct xr_bump_mark {
    struct xr_block *block, *oversized;
    size_t used;  /* of that block */
    size_t total; /* since the bump was emptied */
} xr_bump_mark;

typedef struct xr_bump {
    struct xr_block *blocks;
    xr_bump_mark top;
} xr_bump;

/* Aligned to a cache line; NULL if memory runs out. */
void *xr_bump_take(xr_bump *bump, size_t size);

/* Gives back what was taken since `top` had this value. */
void xr_bump_rewind(xr_bump *bump, xr_bump_mark mark);

void xr_bump_empty(xr_bump *bump);
void xr_bump_release(xr_bump *bump);

#endif
