/* The tests of a run share a cache and their targets, and a failure is studied on several threads. */
#include "base/task.h"
#include "support/command.h"
#include "support/scratch.h"
#include "support/suite.h"

#define TEST "xrast test \"$REPOSITORY/scenes/xray\" --golden golden --size 96x54 --filter %s"
#define BROKEN                                                                                  \
    " --set 'wall.Offset=0,-9' --set wall.Stencil.Ref=9 --set wall.Stencil.Pass=Replace --set " \
    "'wall._Color=#ff0000' --json"

/* With one scene, all the threads go to its failure. */
static const char *const filters[] = {".json", "stencil.json"};

START_TEST(failures_do_not_depend_on_the_threads)
{
    run_expecting(0, TEST " --update --threads 3", filters[_i]);
    assert_contains(
        run_expecting(1, TEST BROKEN " --threads 1 >one; status=$?; cat one; exit $status", filters[_i]).out,
        "\"what\": \"Stencil Ref\"");
    run_expecting(0, "mv golden-failures first");
    run_expecting(1, TEST BROKEN " --threads 6 >six", filters[_i]);
    run_expecting(0, "cmp one six && diff -r first golden-failures");
}
END_TEST

const char suite_name[] = "cli/suite-threads";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, failures_do_not_depend_on_the_threads, 0, XR_COUNT(filters));
}
