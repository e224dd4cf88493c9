#include "base/float_mode.h"

fenv_t xr_float_mode_enter(void)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}

void xr_float_mode_leave(const fenv_t *callers)
{
    fesetenv(callers);
}
