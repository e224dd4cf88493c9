/* The kernels for NEON on AArch64: four lanes. */
#include "core/wide/wide.h"

#ifdef __AARCH64EL__
#define XR_ISA_NEON
#define KERNELS xr_neon_kernels
#include "core/wide/kernels/kernels.inc"
#endif
