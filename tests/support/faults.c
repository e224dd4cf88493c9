#include "support/faults.h"

#include <check.h>
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

#include "support/thin.h"

/* The call that takes this from 1 to 0 fails. */
static atomic_llong countdown;

void plan_fault(size_t successes)
{
    atomic_store(&countdown, (long long)successes + 1);
}

bool end_fault(void)
{
    return atomic_exchange(&countdown, 0) <= 0;
}

static bool fails_now(void)
{
    /* Relaxed, or every allocation would order the threads and hide their races from ThreadSanitizer. */
    if (atomic_fetch_sub_explicit(&countdown, 1, memory_order_relaxed) != 1) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

/* The linker sends calls of NAME to __wrap_NAME, and those of __real_NAME to libc. */
#define WRAP(type, name, failure, parameters, ...)                   \
    type __real_##name parameters;                                   \
    type __wrap_##name parameters;                                   \
    __attribute__((used)) type __wrap_##name parameters              \
    {                                                                \
        return fails_now() ? (failure) : __real_##name(__VA_ARGS__); \
    }

WRAP(void *, malloc, NULL, (size_t size), size)
WRAP(void *, calloc, NULL, (size_t count, size_t size), count, size)
WRAP(void *, realloc, NULL, (void *memory, size_t size), memory, size)
WRAP(void *, aligned_alloc, NULL, (size_t alignment, size_t size), alignment, size)
WRAP(int, posix_memalign, ENOMEM, (void **memory, size_t alignment, size_t size), memory, alignment, size)
WRAP(char *, strdup, NULL, (const char *text), text)
WRAP(FILE *, open_memstream, NULL, (char **text, size_t *size), text, size)
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*start)(void *), void *data), thread,
     attributes, start, data)

int __wrap_asprintf(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

__attribute__((used)) int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = fails_now() ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    return length;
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
