/* An allocator that fails on demand. */
#include "support/faults.h"

#include <check.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "support/thin.h"

/* The call that takes this from 1 to 0 fails. */
static atomic_llong countdown;

static void *reallocate_or_fail(void *user, void *memory, size_t size)
{
    (void)user;
    /* Relaxed, or every allocation would order the threads and hide their races from ThreadSanitizer. */
    return atomic_fetch_sub_explicit(&countdown, 1, memory_order_relaxed) == 1 ? NULL : realloc(memory, size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

/* This allocator is libc's too, so it can take over objects that exist already. */
void plan_fault(size_t successes)
{
    xrast_set_allocator(&(xrast_allocator){.reallocate = reallocate_or_fail, .release = release});
    atomic_store(&countdown, (long long)successes + 1);
}

bool end_fault(void)
{
    return atomic_exchange(&countdown, 0) <= 0;
}

/* AddressSanitizer gives every item of an arena its own allocation, and each fault repeats the work before
 * it. */
enum { UNTHINNED_FAULTS = 500 };

size_t fail_each_allocation(bool (*attempt)(void *data, xrast_diagnostics *diagnostics), void *data)
{
    for (size_t successes = 0;; successes++) {
        if (successes >= UNTHINNED_FAULTS && is_thinned_out((uint32_t)successes)) {
            continue;
        }
        xrast_diagnostics *diagnostics = xrast_diagnostics_create();
        plan_fault(successes);
        const bool done = attempt(data, diagnostics);
        const bool faulted = end_fault();
        const bool reported = xrast_diagnostics_find(diagnostics, "out-of-memory") != NULL;
        xrast_diagnostics_destroy(diagnostics);
        ck_assert_msg(done || faulted, "the attempt fails even with no fault");
        ck_assert_msg(done || reported, "fault %zu was not reported as out-of-memory", successes);
        if (!faulted) {
            return successes;
        }
    }
}
