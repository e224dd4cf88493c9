/* The order of drawing: by queue, then by distance, then as in the file. */
#ifndef XR_UNITY_PIPELINE_SORT_H
#define XR_UNITY_PIPELINE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct xr_sort_key {
    uint64_t order;
    double distance;
    size_t entry;
} xr_sort_key;

/* Opaque queues go near to far, and transparent ones far to near. Distances that agree to about 11 digits
 * tie, and NaN is farthest. */
xr_sort_key xr_sort_key_make(int32_t queue, double distance, size_t entry);

/* Keeps ties in order. `spare` has room for as many; returns whichever of the two holds the result. */
xr_sort_key *xr_sort(xr_sort_key *keys, xr_sort_key *spare, size_t count);

#endif
