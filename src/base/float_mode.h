/* Results must not depend on the caller's rounding mode or its flushing of denormals, so every public call
 * that loads or draws brackets its work with these two. */
#ifndef XR_BASE_FLOAT_MODE_H
#define XR_BASE_FLOAT_MODE_H

#include <fenv.h>
#include <float.h>
#include <stdbool.h>

_Static_assert(FLT_EVAL_METHOD == 0, "xrast needs each float operation rounded to its own type");

typedef struct xr_float_mode {
    bool is_saved;
    fenv_t environment;
} xr_float_mode;

/* Sets the default mode and returns the caller's. */
xr_float_mode xr_float_mode_enter(void);
void xr_float_mode_leave(const xr_float_mode *callers);

#endif
