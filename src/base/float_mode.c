/* The default floating-point mode, and the compiler flags that it cannot live with. */
#include "base/float_mode.h"

/* The Makefile overrides the flags that change results. These catch what it cannot see, and other builds. */
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "xrast needs exact float arithmetic: compile it with -fno-fast-math -ffp-contract=off"
#endif
_Static_assert(sizeof 1.0 == sizeof(double),
               "xrast needs double constants: drop -fsingle-precision-constant");

/* The whole environment is saved, so the caller also gets back its exception flags as they were. */
fenv_t xr_float_mode_enter(void)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
#if defined(_WIN32) && defined(__x86_64__)
    /* mingw's default mode leaves out the SSE unit: round to nearest, keep denormals, mask every trap. */
    __builtin_ia32_ldmxcsr(0x1F80);
#endif
    return callers;
}

void xr_float_mode_leave(const fenv_t *callers)
{
    fesetenv(callers);
}
