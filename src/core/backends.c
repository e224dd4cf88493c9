/* The table of back ends, and asking the CPU which it can run. */
#include "core/backends.h"

#include <stdio.h>
#include <xrast/raster.h>

#include "base/text.h"
#include "core/wide/worker.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

/* From the plainest to the fastest. A CPU that can run one can also run all those before it. */
static const xr_backend backends[] = {
    {"reference", NULL},        {"portable", &xr_portable_kernels},
#if defined(__x86_64__)
    {"sse2", &xr_sse2_kernels}, {"avx2", &xr_avx2_kernels},         {"avx512", &xr_avx512_kernels},
#elif defined(__AARCH64EL__)
    {"neon", &xr_neon_kernels},
#elif defined(__wasm_simd128__)
    {"simd128", &xr_simd128_kernels},
#endif
};

#ifdef __x86_64__
static bool has_all(uint32_t bits, uint32_t wanted)
{
    return (bits & wanted) == wanted;
}

/* The CPU must have the instructions, and the system must save their registers. __builtin_cpu_supports would
 * need a compiler's run-time library, which not every toolchain for macOS has. */
static size_t runnable_count(void)
{
    enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xE6 };
    uint32_t a, b, c, d, saved;
    __cpuid(1, a, b, c, d);
    if (!has_all(c, bit_OSXSAVE | bit_AVX | bit_F16C | bit_POPCNT)) {
        return XR_COUNT(backends) - 2;
    }
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    __cpuid_count(7, 0, a, b, c, d);
    if (!has_all(saved, SAVES_AVX) || !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return XR_COUNT(backends) - 2;
    }
    if (!has_all(saved, SAVES_AVX512) ||
        !has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL)) {
        return XR_COUNT(backends) - 1;
    }
    return XR_COUNT(backends);
}
#else
static size_t runnable_count(void)
{
    return XR_COUNT(backends);
}
#endif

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
    const size_t count = runnable_count();
    for (size_t i = 0; i < count; i++) {
        if (name ? xr_equal_ignoring_case(backends[i].name, name) : i == count - 1) {
            return &backends[i];
        }
        length +=
            (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "", backends[i].name);
    }
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "unknown-backend",
              "there is no back end '%s' on this CPU, which has: %s", name, names);
    return NULL;
}
