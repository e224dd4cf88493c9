/* The back ends, and which of them this CPU can run. */
#ifndef XR_CORE_BACKENDS_H
#define XR_CORE_BACKENDS_H

#include <xrast/diagnostics.h>

typedef struct xr_backend {
    const char *name;
    const struct xr_kernels *kernels; /* NULL for the reference. */
} xr_backend;

/* A NULL name gives the default. Fails with a diagnostic. */
const xr_backend *xr_backend_find(const char *name, xrast_diagnostics *diagnostics);

#endif
