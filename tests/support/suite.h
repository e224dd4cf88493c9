/* Each test_*.c file is a program of its own, which defines these two and gets its main from support/main.c.
 * Tests run from the root of the repository. */
#ifndef XR_TESTS_SUITE_H
#define XR_TESTS_SUITE_H

#include <check.h>

extern const char suite_name[];
void add_tests(TCase *tests);

#endif
