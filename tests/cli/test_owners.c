/* A golden belongs to one input however the suite is called, and testing it loses and leaks no file. */
#include <stdio.h>

#include "base/task.h"
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

#define RED 0xFF0000FFU
#define BLUE 0x0000FFFFU

/* Makes the goldens as those of xrast 0.1 were, with no record of their inputs. */
#define FORGET_OWNERS "find golden -name input-folder.txt -exec rm {} +"

static void put_card(const char *path, const char *properties)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"width\": 2, \"height\": 2, \"cameras\": [{\"position\": [0, 0, -0.5]}], \"objects\": "
             "[{\"mesh\": \"quad\","
             " \"material\": {\"shader\": \"unlit\", \"properties\": {%s}}}]}",
             properties);
    put_file(path, text);
}

static void put_red(const char *path)
{
    put_card(path, "\"_Color\": \"#ff0000\"");
}

static void put_blue(const char *path)
{
    put_card(path, "\"_Color\": \"#0000ff\"");
}

static void assert_golden_is(const char *name, uint32_t color)
{
    char path[256];
    snprintf(path, sizeof path, "golden/%s/color.png", name);
    ck_assert_uint_eq(picture_pixel(path, 0, 0), color);
}

static const char *const calls_of_the_variant[] = {
    "xrast test variant --golden golden",
    "xrast test variant/scene.json --golden golden",
    "cd variant && xrast test . --golden ../golden",
    "xrast test \"$PWD/variant/\" --golden ./golden/",
    "ln -s variant .alias && xrast test .alias --golden golden",
};

START_TEST(a_subfolder_gets_goldens_of_its_own)
{
    put_red("scene.json");
    run_expecting(0, "xrast test . --golden golden --update");
    put_red("variant/scene.json");
    assert_contains(run_expecting(1, "%s", calls_of_the_variant[_i]).out, "missing golden");
    put_blue("variant/scene.json");
    run_expecting(0, "rm -f .alias; %s --update", calls_of_the_variant[_i]);
    assert_golden_is("scene", RED);
    assert_golden_is("variant/scene", BLUE);
    ck_assert_str_eq(run_expecting(0, "xrast test . --golden golden --strict").out,
                     "ok      scene\nok      variant/scene\n2 passed\n");
}
END_TEST

START_TEST(a_sibling_does_not_take_a_golden)
{
    put_red("s/hero/scene.json");
    put_blue("s/enemy/scene.json");
    run_expecting(0, "xrast test s/hero --golden golden --update");
    assert_contains(run_expecting(2, "xrast test s/enemy --golden golden --update").err,
                    "belongs to 's/hero/scene.json'");
    run_expecting(0, "xrast test s --golden golden --update && xrast test s/enemy --golden golden");
    assert_golden_is("scene", RED);
    assert_golden_is("enemy/scene", BLUE);

    put_blue("s/scene.json");
    assert_contains(run_expecting(2, "xrast test s --golden golden --update").err, "'golden/hero/scene'");
    run_expecting(
        0, "mkdir golden/hero && mv golden/scene golden/hero && xrast test s --golden golden --update");
    assert_golden_is("hero/scene", RED);
    assert_golden_is("scene", BLUE);
}
END_TEST

START_TEST(old_goldens_are_placed_by_their_inputs_or_not_at_all)
{
    put_red("scene.json");
    run_expecting(0, "xrast test . --golden golden --update && " FORGET_OWNERS);
    put_blue("variant/scene.json");
    assert_contains(run_expecting(2, "xrast test variant --golden golden --update").err,
                    "[ambiguous-golden]");
    assert_golden_is("scene", RED);
    run_expecting(0, "xrast test . --golden golden --update && " FORGET_OWNERS);
    assert_contains(run_expecting(0, "xrast test variant --golden golden").out, "ok      variant/scene\n");

    /* A project inside another is not confused with it. */
    run_expecting(0, "cd variant && xrast test . --golden golden --update && " FORGET_OWNERS
                     " && xrast test . --golden golden");
}
END_TEST

START_TEST(inputs_and_goldens_may_move)
{
    put_red("project/scenes/a.json");
    run_expecting(
        0,
        "set -e; cd project; xrast test scenes --golden golden --update\n"
        "cp -R . ../copy; xrast test ../copy/scenes --golden ../copy/golden --strict\n"
        "mv scenes/a.json scenes/b.json; mv golden/a golden/b; xrast test scenes --golden golden --strict\n"
        "mv scenes looks; xrast test looks --golden golden --strict");
}
END_TEST

START_TEST(text_files_survive_gits_line_ends)
{
    put_red("s/hero/scene.json");
    put_red("s/enemy/scene.json");
    run_expecting(0, "xrast test s/hero --golden golden --update && for file in golden/scene/*.txt; do\n"
                     "  awk '{printf \"%%s\\r\\n\", $0}' $file >crlf && mv crlf $file\ndone");
    assert_contains(run_expecting(0, "xrast test s/hero --golden golden --update").out, "ok      scene\n");
    run_expecting(2, "xrast test s/enemy --golden golden");
}
END_TEST

START_TEST(a_folder_run_tests_or_lists_every_golden)
{
    put_red("s/a.json");
    put_file("s/deep/tint.shader", "Shader \"Tint\" { SubShader { Pass { Color (1, 0, 0, 1) } } }");
    put_file("s/untested.shader", "not even a shader");
    put_file("s/wedge.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 3\nf 3 2 1\n");
    put_file("golden/xrast-golden.json", "{\"size\": [32, 18]}");
    run_expecting(0, "for input in s s/deep/tint.shader s/wedge.obj; do xrast test $input --golden golden "
                     "--update || exit; done");
    ck_assert_str_eq(run_expecting(0, "xrast test s --golden golden --strict").out,
                     "ok      a\nok      deep/tint.shader\nok      wedge.obj\n3 passed\n");
    put_file("s/deep/tint.shader", "Shader \"Tint\" { SubShader { Pass { Color (0, 1, 0, 1) } } }");
    assert_contains(run_expecting(1, FORGET_OWNERS "; xrast test s --golden golden").out,
                    "FAILED  deep/tint.shader");
    assert_contains(
        run_expecting(1,
                      "rm s/deep/tint.shader golden/deep/*/color.png; xrast test s --golden golden --strict")
            .out,
        "orphan  golden/deep/tint.shader");
}
END_TEST

START_TEST(an_update_replaces_no_input_of_any_scene)
{
    put_red("s/a.json");
    put_card("s/z.json", "\"_MainTex\": \"../golden/a/color.png\"");
    run_expecting(
        0, "xrast test s --golden golden --update --threads 1 && xrast test s --golden golden --update");
    put_blue("s/a.json");
    assert_contains(run_expecting(2, "xrast test s --golden golden --update --threads 1").err,
                    "[output-is-input]");
    assert_golden_is("a", RED);

    /* Nor a picture that is no golden, though this run has no scene that reads it. */
    run_expecting(0, "mkdir s/a && cp golden/a/color.png s/a");
    assert_contains(run_expecting(2, "xrast test s/a.json --golden s --update").err, "[file-exists]");
    ck_assert_uint_eq(picture_pixel("s/a/color.png", 0, 0), RED);
}
END_TEST

static const char *const names_of_a_golden[] = {"color.png",     "color-half.png", "depth.png", "stencil.png",
                                                "checksums.txt", "format.txt",     "frame.txt"};

START_TEST(an_update_replaces_nothing_in_a_folder_that_is_no_golden)
{
    put_red("s/a.json");
    run_expecting(0, "mkdir s/a && echo mine >s/a/%s", names_of_a_golden[_i]);
    assert_contains(run_expecting(2, "xrast test s --golden s --update").err, "[file-exists]");
    ck_assert_str_eq(run_expecting(0, "cat s/a/*").out, "mine\n");
}
END_TEST

START_TEST(the_pictures_of_a_failure_replace_no_input)
{
    put_red("s/a.json");
    run_expecting(0, "xrast test s --golden golden --update");
    put_blue("s/a.json");
    run_expecting(1, "xrast test s --golden golden");
    put_red("s/a.json");
    put_card("s/z.json", "\"_MainTex\": \"../golden-failures/a/actual-color.png\"");
    run_expecting(1, "xrast test s --golden golden");
    ck_assert_uint_eq(picture_pixel("golden-failures/a/actual-color.png", 0, 0), BLUE);
}
END_TEST

static const struct {
    const char *planted, *options;
    int status;
} links[] = {
    {"ln -s private golden-failures", "", 1},
    {"mkdir golden-failures && ln -s ../private golden-failures/a", "", 1},
    {"mkdir golden-failures && ln -s ../private/actual-color.png golden-failures/failures.html", "", 1},
    {"mkdir -p golden-failures/a && ln -s ../../private/color.png golden-failures/a/diff-color.png", "", 1},
    {"rm -r golden/a && ln -s ../private golden/a", "--update", 2},
    {"ln -sf ../../private/color.png golden/a/color.png", "--update", 2},
    {"ln -sf ../../private/new.txt golden/a/arithmetic-version.txt", "--update", 2},
    {"ln -s ../private/color.png golden/xrast-golden.json", "", 2},
    {"ln -s ../private/color.png s/b.json", "", 2},
};

START_TEST(a_planted_link_is_not_followed)
{
    put_red("s/a.json");
    run_expecting(0, "xrast test s --golden golden --update");
    put_blue("s/a.json");
    put_file("private/color.png", "secret");
    put_file("private/actual-color.png", "secret");
    assert_lacks(run_expecting(links[_i].status, "%s && xrast test s --golden golden %s 2>&1",
                               links[_i].planted, links[_i].options)
                     .out,
                 "secret");
    assert_file_holds("private/color.png", "secret");
    assert_file_holds("private/actual-color.png", "secret");
    ck_assert_uint_eq(count_folder_entries("private"), 2);
}
END_TEST

START_TEST(control_codes_in_names_stay_off_the_terminal)
{
    put_red("s/a\xC2\x9B\x1B.json");
    run_expecting(0, "{ xrast test s --golden golden --update; xrast test s --golden golden --size 1x1 "
                     "--tap; xrast test s --golden golden --json\n"
                     "xrast test s --golden golden --junit -; mv s/*.json s/b.json; xrast test s --golden "
                     "golden; } >log 2>&1; true");
    const char *log = run_expecting(0, "cat log").out;
    assert_contains(log, "orphan  golden/a?");
    assert_lacks(log, "\xC2\x9B");
    assert_lacks(log, "\x1B");
}
END_TEST

const char suite_name[] = "cli/owners";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_subfolder_gets_goldens_of_its_own, 0, XR_COUNT(calls_of_the_variant));
    tcase_add_test(tests, a_sibling_does_not_take_a_golden);
    tcase_add_test(tests, old_goldens_are_placed_by_their_inputs_or_not_at_all);
    tcase_add_test(tests, inputs_and_goldens_may_move);
    tcase_add_test(tests, text_files_survive_gits_line_ends);
    tcase_add_test(tests, a_folder_run_tests_or_lists_every_golden);
    tcase_add_test(tests, an_update_replaces_no_input_of_any_scene);
    tcase_add_loop_test(tests, an_update_replaces_nothing_in_a_folder_that_is_no_golden, 0,
                        XR_COUNT(names_of_a_golden));
    tcase_add_test(tests, the_pictures_of_a_failure_replace_no_input);
    tcase_add_loop_test(tests, a_planted_link_is_not_followed, 0, XR_COUNT(links));
    tcase_add_test(tests, control_codes_in_names_stay_off_the_terminal);
}
