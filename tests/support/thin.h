/* With XRAST_THIN=N in the environment, long tests run about one case in N. It is for sanitizers and
 * emulators. */
#ifndef XR_TESTS_THIN_H
#define XR_TESTS_THIN_H

#include <stdbool.h>
#include <stdint.h>

/* At least 1. */
uint32_t thinning(void);

/* Case 0 always runs. The choice follows no pattern that nested loops could fall in step with. */
bool is_thinned_out(uint32_t case_number);

#endif
