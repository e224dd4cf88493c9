/* The commands on the project in scenes/unity, as its user would run them. */
#include "support/command.h"
#include "support/faults.h"
#include "support/pictures.h"
#include "support/unity.h"

#define SMALL " --size 96x54 "
#define TWO_PASS "Game/Assets/Scenes/TwoPass.unity"
#define LIST_FILES "find Game -type f | sort | xargs cksum"

static void copy_project(void)
{
    enter_scratch_folder();
    run_expecting(0, "cp -R \"$REPOSITORY/scenes/unity\" Game");
}

START_TEST(every_command_takes_a_scene_and_leaves_the_project_alone)
{
    run_expecting(0, LIST_FILES " > before.txt");
    ck_assert_str_eq(run_expecting(0, "xrast render " TWO_PASS SMALL "--strict -o out.png").err, "");
    run_expecting(0, "xrast check " TWO_PASS SMALL "--strict");
    run_expecting(0, "xrast report " TWO_PASS SMALL "-o out.html");
    run_expecting(0, "xrast test " TWO_PASS SMALL "--golden golden --update");
    run_expecting(0, "xrast test " TWO_PASS SMALL "--golden golden");
    const char *history = run_expecting(0, "xrast explain " TWO_PASS SMALL "42 34").out;
    assert_contains(history, "\"Body\", pass 0 \"XRAY\"");
    assert_contains(history, "ZTest Greater (TwoPass.shader:");
    run_expecting(0, LIST_FILES " | cmp - before.txt");
}
END_TEST

START_TEST(a_failure_names_the_line_in_unitys_file)
{
    run_expecting(0, "xrast test " TWO_PASS SMALL "--golden golden --update");
    run_expecting(0, "cd Game/Assets/Materials && sed 's/Queue: -1/Queue: 1000/' TwoPassHero.mat > new && mv "
                     "new TwoPassHero.mat");
    assert_contains(run_expecting(1, "xrast test " TWO_PASS SMALL "--golden golden").out,
                    "TwoPassHero.mat:9");
}
END_TEST

START_TEST(a_stand_in_is_not_saved_as_a_golden_unless_it_is_silenced)
{
    run_expecting(0, "rm Game/Assets/Shaders/TwoPass.shader");
    assert_contains(run_expecting(0, "xrast render " TWO_PASS SMALL "-o out.png").err, "[stand-in-material]");
    ck_assert_int_ne(run_command("xrast test " TWO_PASS SMALL "--golden golden --update").status, 0);
    run_expecting(1, "test -e golden/TwoPass.unity/color.png");
    put_file("scene.json", "{\"extends\": \"" TWO_PASS "\", \"silence\": [\"stand-in-material\"]}");
    run_expecting(0, "xrast test scene.json" SMALL "--golden golden --update");
}
END_TEST

static const char *const previewed[] = {
    "Game/Assets/Materials/TwoPassHero.mat",
    "Game/Assets/Materials/StencilHero.mat --wall Game/Assets/Materials/Wall.mat",
    "Game/Assets/Prefabs/StencilHero.prefab",
};

START_TEST(a_saved_preview_draws_the_same)
{
    run_expecting(0, "xrast render %s" SMALL "--strict -o preview.png --save-scene saved.json",
                  previewed[_i]);
    run_expecting(0, "xrast render saved.json --strict -o saved.png && xrast compare preview.png saved.png");
}
END_TEST

/* The hero's material is orange, and its variant's is blue. */
START_TEST(a_prefab_is_framed_in_its_own_materials)
{
    run_expecting(0, "xrast render Game/Assets/Prefabs/%s.prefab" SMALL "-o out.png",
                  _i ? "StencilHero" : "Hero");
    const uint32_t middle = picture_pixel("out.png", 48, 30);
    ck_assert_int_eq((middle >> 8 & 0xFF) > middle >> 24, _i);
    ck_assert_uint_eq(picture_pixel("out.png", 10, 30), 0xFF);
}
END_TEST

static void read_stencil_scene(xr_task *task, void *data)
{
    (void)data;
    ck_assert_uint_eq(read_description(task, "Game/stencil-xray.json")->objects.count, 8);
}

START_TEST(any_allocation_may_fail)
{
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){read_stencil_scene, NULL}), 10);
}
END_TEST

const char suite_name[] = "unity/project/commands";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, copy_project, leave_scratch_folder);
    tcase_add_test(tests, every_command_takes_a_scene_and_leaves_the_project_alone);
    tcase_add_test(tests, a_failure_names_the_line_in_unitys_file);
    tcase_add_test(tests, a_stand_in_is_not_saved_as_a_golden_unless_it_is_silenced);
    tcase_add_loop_test(tests, a_saved_preview_draws_the_same, 0, XR_COUNT(previewed));
    tcase_add_loop_test(tests, a_prefab_is_framed_in_its_own_materials, 0, 2);
    tcase_add_test(tests, any_allocation_may_fail);
}
