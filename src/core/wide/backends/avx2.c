/* The kernels for AVX2: eight lanes. */
#include "core/wide/wide.h"

#ifdef __x86_64__
#define XR_ISA_AVX2
#define XR_ISA_F16C /* Every CPU with AVX2 has it. */
#define KERNELS xr_avx2_kernels

#include <immintrin.h>
#include <math.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,f16c,popcnt"))), apply_to = function)
#else
#pragma GCC target("avx2,bmi,bmi2,f16c,popcnt")
#endif

#include "core/wide/kernels/kernels.inc"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
