/* The kernels for WebAssembly's SIMD128: four lanes. */
#include "core/wide/wide.h"

#ifdef __wasm_simd128__
#define XR_ISA_SIMD128
#define KERNELS xr_simd128_kernels
#include "core/wide/kernels/kernels.inc"
#endif
