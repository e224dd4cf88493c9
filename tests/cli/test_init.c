/* xrast init. */
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

START_TEST(a_new_project_draws_an_xray)
{
    run_expecting(0, "xrast init 'new/my project'");
    const command_result result =
        run_expecting(0, "cd 'new/my project' && xrast render scene.json -o ../with.png --strict &&"
                         "xrast render scene.json -o ../without.png --set hero.Hidden.ZTest=Never");
    ck_assert_str_eq(result.err, "");
    ck_assert_uint_gt(picture_pixel("new/with.png", 305, 130) & 0xFF00,
                      picture_pixel("new/without.png", 305, 130) & 0xFF00);
    ck_assert_uint_eq(picture_pixel("new/with.png", 335, 130), picture_pixel("new/without.png", 335, 130));
}
END_TEST

START_TEST(a_new_project_has_a_golden_test)
{
    assert_contains(run_expecting(0, "xrast init . && xrast test . --golden golden").out, "1 passed");
    assert_contains(run_expecting(1, "sed 's/Blend One One//' xray.shader >edited && mv edited xray.shader "
                                     "&& xrast test . --golden golden")
                        .out,
                    "\"figure\", pass 0 \"HIDDEN\"");
    assert_contains(run_expecting(2, "rm scene.json xray.shader && xrast init .").err,
                    "golden/scene' exists");
}
END_TEST

START_TEST(the_users_files_are_left_alone)
{
    put_file("taken/xray.shader", "mine");
    assert_contains(run_expecting(2, "xrast init taken").err, "'taken/xray.shader' exists");
    assert_file_holds("taken/xray.shader", "mine");
    ck_assert_uint_eq(count_folder_entries("taken"), 1);
    run_expecting(2, "mkdir linked && ln -s nowhere linked/scene.json && xrast init linked");
    ck_assert_uint_eq(count_folder_entries("linked"), 1);
    run_expecting(2, "xrast init taken/xray.shader");

    put_file("shared/notes.txt", "mine");
    run_expecting(0, "xrast init shared");
    assert_file_holds("shared/notes.txt", "mine");
}
END_TEST

START_TEST(git_ignores_the_failures)
{
    run_expecting(0, "xrast init new");
    assert_file_holds("new/.gitignore", "golden-failures/\n");
    put_file("old/.gitignore", "Library/\r\nTemp/");
    run_expecting(0, "xrast init old");
    assert_file_holds("old/.gitignore", "Library/\r\nTemp/\r\ngolden-failures/\r\n");
}
END_TEST

const char suite_name[] = "cli/init";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, a_new_project_draws_an_xray);
    tcase_add_test(tests, a_new_project_has_a_golden_test);
    tcase_add_test(tests, git_ignores_the_failures);
    tcase_add_test(tests, the_users_files_are_left_alone);
}
