/* A golden test of a .shader, which xrast shows on a figure half hidden by a wall.
 *
 *     cc shader_golden.c $(pkg-config --cflags --libs xrast check)
 *     XRAST_UPDATE=1 ./a.out     # makes golden/ghost.shader/; look at the picture
 *     ./a.out */
#include <xrast/check.h>

START_TEST(the_ghost_looks_as_it_did) { ck_assert_xrast_scene("ghost.shader", "golden"); }
END_TEST

int main(void)
{
    TCase *tests = tcase_create("ghost");
    tcase_add_test(tests, the_ghost_looks_as_it_did);
    Suite *suite = suite_create("shaders");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
