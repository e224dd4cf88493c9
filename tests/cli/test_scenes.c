/* The project's own scenes are what they say they are. */
#include "base/task.h"
#include "support/command.h"
#include "support/scratch.h"
#include "support/suite.h"

START_TEST(every_scene_draws_without_a_message)
{
    const command_result result =
        run_expecting(0, "for scene in \"$REPOSITORY\"/scenes/*.json \"$REPOSITORY\"/scenes/xray/*.json "
                         "\"$REPOSITORY\"/scenes/bench/*.json; do\n"
                         "  xrast render \"$scene\" --size 32x18 -o a.png || exit\n"
                         "done");
    ck_assert_str_eq(result.err, "");
}
END_TEST

static const int effect_counts[] = {1, 4, 16};

START_TEST(three_methods_draw_the_same_effects)
{
    const command_result result = run_expecting(
        0,
        "for method in subshaders cameras two-pass; do\n"
        "  xrast render \"$REPOSITORY/scenes/effects/$method-%d.json\" --size 160x90 -o $method.png || exit\n"
        "done; cmp subshaders.png cameras.png && cmp subshaders.png two-pass.png",
        effect_counts[_i]);
    ck_assert_str_eq(result.err, "");
}
END_TEST

const char suite_name[] = "cli/scenes";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, three_methods_draw_the_same_effects, 0, XR_COUNT(effect_counts));
    tcase_add_test(tests, every_scene_draws_without_a_message);
}
