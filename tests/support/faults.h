/* Makes the library's allocations fail on demand, and with them the starting of threads. */
#ifndef XR_TESTS_FAULTS_H
#define XR_TESTS_FAULTS_H

#include <xrast/diagnostics.h>

/* The next `successes` such calls, on any thread, succeed; the one after them fails. */
void plan_fault(size_t successes);

/* Drops the plan. Returns whether its fault happened. */
bool end_fault(void);

/* Runs the attempt once for each call of it that can fail, failing that call, and last with none failing.
 * Asserts that an attempt which returns false has reported "out-of-memory", and that the last one returns
 * true. The attempt frees all that it made; the sanitizer build finds what it leaks. XRAST_THIN thins the
 * faults after the first 500. Returns the number of calls, or with thinning a little more. */
size_t fail_each_allocation(bool (*attempt)(void *data, xrast_diagnostics *diagnostics), void *data);

#endif
