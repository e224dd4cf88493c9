/* The kernels for any CPU: four lanes of plain C. */
#define KERNELS xr_portable_kernels
#include "core/wide/kernels/kernels.inc"
