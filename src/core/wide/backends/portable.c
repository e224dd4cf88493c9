#define KERNELS xr_portable_kernels
#include "core/wide/kernels/kernels.inc"
