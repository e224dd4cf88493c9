/* explain, check, the views and the report, as a user runs them. */
#include <stdio.h>
#include <stdlib.h>

#include <string.h>

#include "support/cards.h"
#include "support/command.h"
#include "support/scratch.h"
#include "support/suite.h"

/* The wall hides 4 x 10 pixels of the x-ray, which is drawn too early. */
static void put_scene(const char *path, const char *more)
{
    char *objects =
        cards_text("'width': 40, 'height': 40, 'cameras': [" CARD_CAMERA("") "], 'objects': [\n" CARD(
            "wall", -10, 26, 20, "#ff0000", 2000, "") "\n" CARD("ray", 1, 51, 10, "#0000ff", 1999,
                                                                "ZTest Greater ZWrite Off") "]");
    char *text = NULL;
    ck_assert_int_gt(asprintf(&text, "{%s%s}", more, objects), 0);
    put_file(path, text);
    free(text);
    free(objects);
}

START_TEST(explain_prints_json_and_obeys_until_and_set)
{
    put_scene("a.json", "");
    command_result result = run_expecting(0, "xrast explain a.json 18 16 --json");
    assert_contains(result.out, "\"outcome\": \"depth-fail\"");
    assert_contains(result.out, "\"final\"");
    assert_contains(run_expecting(0, "xrast explain a.json 18 16").out, "final: colour (255, 0, 0, 255)");
    assert_contains(run_expecting(0, "xrast explain a.json 18 16 --until 1").out,
                    "final: colour (0, 0, 0, 255)");
    result = run_expecting(0, "xrast explain a.json 18 16 --set ray.queue=2001");
    assert_contains(result.out, "final: colour (0, 0, 255, 255)");
    assert_contains(result.out, "Queue 2001 (--set)");
    assert_contains(run_expecting(2, "xrast explain a.json 40 0").err, "outside the picture");
    assert_contains(run_expecting(2, "xrast explain a.json 1.5 0").err, "whole number");
}
END_TEST

START_TEST(a_brief_explanation_is_the_last_sentence)
{
    put_scene("a.json", "");
    run_expecting(
        0,
        "xrast explain a.json 18 15 --brief >brief && xrast explain a.json 18 15 | tail -n 1 | cmp - brief");
}
END_TEST

START_TEST(check_gives_the_line_the_fix_and_a_command_that_runs)
{
    put_scene("it's here.json", "");
    const command_result result = run_expecting(0, "xrast check it* --set 'wall.0.Blend=One Zero' | tee out");
    assert_contains(result.out, "it's here.json:3:");
    assert_contains(result.out, "missed 40 pixels [occluder-drawn-later]");
    assert_contains(result.out, "fix: Give \"ray\" queue 2001");
    assert_contains(result.out, "\n  try: --set ray.queue=2001\n");
    ck_assert_ptr_null(strstr(result.out, "fix: \n"));
    assert_contains(result.out, "1 warning, 1 note");
    assert_contains(run_expecting(0, "eval \"$(sed -n 's/^  see: //p' out | head -n 1)\"").out,
                    "pixel (18, 15)");
}
END_TEST

START_TEST(check_fails_only_under_strict)
{
    put_scene("a.json", "");
    const command_result result = run_expecting(1, "xrast check a.json --strict --json");
    assert_contains(result.out, "\"severity\": \"warning\"");
    ck_assert(number_after_key(result.out, "line") == 3 && number_after_key(result.out, "pixels") == 40);
    assert_contains(result.out, "\"ray.queue=2001\"");
    run_expecting(0, "xrast check a.json --strict --set ray.queue=2001");
    run_expecting(0, "xrast check a.json --strict --until 1");
}
END_TEST

START_TEST(a_scene_can_silence_an_id)
{
    put_scene("a.json", "\"silence\": [\"occluder-drawn-later\"],");
    assert_contains(run_expecting(0, "xrast check a.json --strict").out, "0 warnings, 1 note");
    put_scene("a.json", "\"silence\": \"ocluder-drawn-later\",");
    assert_contains(run_expecting(0, "xrast check a.json").err, "did you mean 'occluder-drawn-later'?");
}
END_TEST

START_TEST(check_lists_an_error_in_its_json_too)
{
    put_scene("a.json", "\"wdith\": 3,");
    const command_result result = run_expecting(2, "xrast check a.json --json");
    assert_contains(result.out, "\"severity\": \"error\"");
    assert_contains(result.err, "a.json:1:2: error:");
}
END_TEST

START_TEST(the_x_ray_scenes_get_no_warning)
{
    run_expecting(0, "for scene in \"$REPOSITORY\"/scenes/first.json \"$REPOSITORY\"/scenes/xray/*.json; do\n"
                     "  xrast check \"$scene\" --size 160x90 --strict >&2 || exit\n"
                     "done");
}
END_TEST

START_TEST(a_view_takes_the_place_of_the_picture)
{
    put_scene("a.json", "");
    const command_result result = run_expecting(0, "xrast render a.json --view stencil --no-legend --raw");
    ck_assert_uint_eq(result.out_size, 40 * 40 * 3);
    ck_assert_int_eq(result.out[3 * (20 * 40 + 10)], 0);
    run_expecting(0,
                  "xrast render a.json --view sheet -o sheet.png --dump d && xrast render a.json -o a.png && "
                  "xrast compare a.png d/color.png");
    assert_contains(run_expecting(2, "xrast render a.json --view dpeth -o a.png").err,
                    "did you mean 'depth'");
    assert_contains(run_expecting(2, "xrast render a.json --view depth --stats").err, "-o");
}
END_TEST

START_TEST(each_frame_of_a_view_has_its_own_time)
{
    run_expecting(0, "set -- \"$REPOSITORY/scenes/passing.json\" --size 64x36 --view objects --fps 1\n"
                     "xrast render \"$@\" --frames 0-1 -o %%d.png && ! cmp 0.png 1.png &&\n"
                     "xrast render \"$@\" --frames 0 --time 1 -o later.png && cmp 1.png later.png");
}
END_TEST

START_TEST(report_writes_a_page_and_spares_its_inputs)
{
    put_scene("scene", "");
    assert_contains(run_expecting(1, "xrast report scene --strict -o a.html").err, "[occluder-drawn-later]");
    run_expecting(0, "xrast report scene --threads 1 --backend reference -o - | cmp - a.html");
    run_expecting(2, "xrast report scene -o scene");
    assert_contains(run_expecting(2, "xrast report scene").err, "-o report.html");
    assert_contains(run_expecting(2, "xrast report scene -o a.png").err, "use .html");
    assert_contains(run_expecting(2, "xrast report scene --size 2049x2048 -o b.html").err, "--size");
    ck_assert_uint_eq(count_folder_entries("."), 2);
}
END_TEST

const char suite_name[] = "cli/inspect";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, explain_prints_json_and_obeys_until_and_set);
    tcase_add_test(tests, a_brief_explanation_is_the_last_sentence);
    tcase_add_test(tests, check_gives_the_line_the_fix_and_a_command_that_runs);
    tcase_add_test(tests, check_fails_only_under_strict);
    tcase_add_test(tests, a_scene_can_silence_an_id);
    tcase_add_test(tests, check_lists_an_error_in_its_json_too);
    tcase_add_test(tests, the_x_ray_scenes_get_no_warning);
    tcase_add_test(tests, a_view_takes_the_place_of_the_picture);
    tcase_add_test(tests, each_frame_of_a_view_has_its_own_time);
    tcase_add_test(tests, report_writes_a_page_and_spares_its_inputs);
}
