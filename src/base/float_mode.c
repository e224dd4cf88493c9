/* The default floating-point mode, and the compiler flags that it cannot live with. */
#include "base/float_mode.h"

/* The Makefile overrides the flags that change results. These catch what it cannot see, and other builds. */
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "xrast needs exact float arithmetic: compile it with -fno-fast-math -ffp-contract=off"
#endif
_Static_assert(sizeof 1.0 == sizeof(double),
               "xrast needs double constants: drop -fsingle-precision-constant");

/* The SSE unit's control word: round to nearest, keep denormals, mask every trap. Its low bits are flags. */
enum { SSE_DEFAULT = 0x1F80, SSE_FLAGS = 0x3F };

xr_float_mode xr_float_mode_enter(void)
{
    xr_float_mode callers = {0};
#ifdef __x86_64__
    /* Here a change of mode takes 100 ns, which is too long for calls that are made for each pixel. */
    if ((__builtin_ia32_stmxcsr() & ~(unsigned)SSE_FLAGS) == SSE_DEFAULT && fegetround() == FE_TONEAREST) {
        return callers;
    }
#endif
    callers.is_saved = true;
    fegetenv(&callers.environment);
    fesetenv(FE_DFL_ENV);
#if defined(_WIN32) && defined(__x86_64__)
    __builtin_ia32_ldmxcsr(SSE_DEFAULT); /* mingw's default mode leaves out the SSE unit. */
#endif
    return callers;
}

void xr_float_mode_leave(const xr_float_mode *callers)
{
    if (callers->is_saved) {
        fesetenv(&callers->environment);
    }
}
