/* Kept until its users have moved to scene.h. */
#include "unity/pipeline/scene.h"

#define xr_look_reads xr_passes_read
