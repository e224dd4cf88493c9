#define KERNELS xr_portable_kernels
#include "raster/wide/kernels.h"
