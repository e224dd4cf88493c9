/* The table of back ends, and asking the CPU which it can run. */
#include "core/backends.h"

#include <stdio.h>
#include <xrast/raster.h>

#include "base/text.h"
#include "core/wide/worker.h"

/* From the plainest to the fastest. A CPU that can run one can also run all those before it. */
static const xr_backend backends[] = {
    {"reference", NULL},        {"portable", &xr_portable_kernels},
#if defined(__x86_64__)
    {"sse2", &xr_sse2_kernels}, {"avx2", &xr_avx2_kernels},         {"avx512", &xr_avx512_kernels},
#elif defined(__AARCH64EL__)
    {"neon", &xr_neon_kernels},
#endif
};

static size_t runnable_count(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2")) {
        return XR_COUNT(backends) - 2;
    }
    if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl")) {
        return XR_COUNT(backends) - 1;
    }
#endif
    return XR_COUNT(backends);
}

const char *xrast_backend_name(size_t index)
{
    return index < runnable_count() ? backends[index].name : NULL;
}

const char *xrast_backend_default(void)
{
    return backends[runnable_count() - 1].name;
}

const xr_backend *xr_backend_find(const char *name, xrast_diagnostics *diagnostics)
{
    char names[80] = "";
    size_t length = 0;
    for (size_t i = 0; i < runnable_count(); i++) {
        if (xr_equal_ignoring_case(backends[i].name, name ? name : xrast_backend_default())) {
            return &backends[i];
        }
        length +=
            (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", backends[i].name);
    }
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "unknown-backend",
              "there is no back end '%s' on this CPU, which has: %s", name, names);
    return NULL;
}
