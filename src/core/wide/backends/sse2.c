/* The kernels for SSE2, which every x86-64 CPU has: four lanes. */
#include "core/wide/wide.h"

#ifdef __x86_64__
#define XR_ISA_SSE2
#define KERNELS xr_sse2_kernels
#include "core/wide/kernels/kernels.inc"
#endif
