/* Results must not depend on the caller's rounding mode or its flushing of denormals, so every public call
 * that loads or draws brackets its work with these two. */
#ifndef XR_BASE_FLOAT_MODE_H
#define XR_BASE_FLOAT_MODE_H

#include <fenv.h>
#include <float.h>

_Static_assert(FLT_EVAL_METHOD == 0, "xrast needs each float operation rounded to its own type");

/* Sets the default mode and returns the caller's. */
fenv_t xr_float_mode_enter(void);
void xr_float_mode_leave(const fenv_t *callers);

#endif
