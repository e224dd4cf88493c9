/* The kernels for AVX-512: sixteen lanes. */
#include "core/wide/wide.h"

#ifdef __x86_64__
#define XR_ISA_AVX512
#define KERNELS xr_avx512_kernels

#include <immintrin.h>
#include <math.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt"))), \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt")
#endif

#include "core/wide/kernels/kernels.inc"

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
