#include <stdbool.h>
#include <stdlib.h>

#include "support/suite.h"

/* Only there to end a hang: emulators and sanitizers are many times slower than a plain run. */
enum { TIMEOUT_SECONDS = 600 };

int main(void)
{
    Suite *suite = suite_create(suite_name);
    TCase *tests = tcase_create(suite_name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
