/* What render and bench make of their options. */
#include <string.h>

#include "square.h"
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

START_TEST(the_picture_is_rgb_unless_alpha_is_kept)
{
    const command_result result = run_expecting(0, "xrast render" SQUARE "-o rgb.png");
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(result.err, "");
    assert_picture_size("rgb.png", 8, 4);
    ck_assert_uint_eq(picture_pixel("rgb.png", 3, 0), GREEN);
    ck_assert_uint_eq(picture_pixel("rgb.png", 4, 0), RED);
    run_expecting(0, "xrast render --alpha -orgba.png" SQUARE);
    ck_assert_uint_eq(picture_pixel("rgba.png", 4, 0), 0xFF000066);
}
END_TEST

START_TEST(a_dump_holds_the_three_buffers)
{
    run_expecting(0, "xrast render" SQUARE "--dump new/folder/ -o new/picture.png");
    ck_assert_uint_eq(picture_pixel("new/folder/color.png", 7, 3), 0xFF000066);
    ck_assert_uint_eq(picture_pixel("new/folder/stencil.png", 0, 0), 0x070707FF);
    ck_assert_uint_eq(picture_pixel("new/folder/stencil.png", 7, 3), 0x000000FF);
    ck_assert_uint_eq(picture_pixel("new/folder/depth.png", 3, 3), 0x400000FF);
    ck_assert_uint_eq(picture_pixel("new/folder/depth.png", 7, 3), 0xFFFFFFFF);
    ck_assert_uint_eq(picture_pixel("new/picture.png", 0, 0), GREEN);
}
END_TEST

START_TEST(options_change_what_is_drawn)
{
    run_expecting(0, "xrast render" SQUARE "-o a.png --size=16x8 --time 0.2 --backend reference --threads 3");
    assert_picture_size("a.png", 16, 8);
    ck_assert_uint_eq(picture_pixel("a.png", 3, 0), RED);
    ck_assert_uint_eq(picture_pixel("a.png", 4, 0), GREEN);
    run_expecting(0, "xrast render" SQUARE "-o a.png --until 0");
    ck_assert_uint_eq(picture_pixel("a.png", 0, 0), RED);
    run_expecting(0, "xrast render" SQUARE "-o a.png --set 'green._Color=#ffffff' --set square.ColorMask=B");
    ck_assert_uint_eq(picture_pixel("a.png", 0, 0), 0xFF00FFFF);
    run_expecting(2, "xrast render" SQUARE "-o b.png --until 3");
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

START_TEST(includes_are_found_through_each_folder)
{
    put_file("one/first.cginc", "#define FIRST 0, 0");
    put_file("two/second.cginc", "#define SECOND 1, 1");
    put_file("a.shader", "Shader \"a\" { SubShader { Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment f\n"
                         "#include \"first.cginc\"\n#include \"second.cginc\"\n"
                         "float4 v(float4 p : POSITION) : SV_POSITION { return float4(p.xy * 4, 0, 1); }\n"
                         "float4 f() : SV_Target { return float4(FIRST, SECOND); }\nENDCG } } }");
    put_file("a.json", "{\"objects\": [{\"mesh\": \"quad\", \"material\": {\"shader\": \"a.shader\"}}]}");
    assert_contains(run_expecting(2, "xrast render a.json -o a.png -I one").err, "a.shader:5:");
    run_expecting(0, "xrast render a.json -o a.png -I one -Itwo --size 4x4");
    ck_assert_uint_eq(picture_pixel("a.png", 1, 1), 0x0000FFFF);
}
END_TEST

START_TEST(stats_count_each_camera_and_pass)
{
    ck_assert_str_eq(run_expecting(0, "xrast render" SQUARE "--stats").out,
                     " draws   triangles   fragments     written\n"
                     "     1           2          16          16  first\n"
                     "     1           2          16          16    unlit, pass 0, from draw 1\n"
                     "     1           2          16          16  second\n"
                     "     1           2          16          16    unlit, pass 0, from draw 2\n"
                     "     2           4          32          32  total\n");
    const char *json =
        run_expecting(0, "xrast render" SQUARE "--stats --json --frames 0-2 --set green.ZTest=Less").out;
    ck_assert(number_after_key(json, "draws") == 6);
    ck_assert(number_after_key(json, "fragments") == 96);
    const char *second = strstr(json, "\"name\": \"second\"");
    ck_assert(number_after_key(second, "fragments") == 48);
    ck_assert(number_after_key(second, "fragments_written") == 0);
    ck_assert(number_after_key(run_expecting(0, "xrast render" SQUARE "--stats --json --until 1").out,
                               "draws") == 1);
}
END_TEST

START_TEST(names_stay_text)
{
    put_file("a.json", "{\"cameras\": [{\"name\": \"a\\\"\\u001b\", \"position\": [0, 0, -2]}],"
                       " \"objects\": [{\"mesh\": \"quad\"}], \"width\": 4, \"height\": 4}");
    assert_contains(run_expecting(0, "xrast render a.json --stats --json").out, "\"a\\\"\\u001b\"");
    assert_contains(run_expecting(0, "xrast render a.json --stats").out, " a\"?\n");
}
END_TEST

START_TEST(a_picture_on_standard_output_has_it_to_itself)
{
    const command_result result = run_expecting(0, "xrast render" SQUARE "-o - --stats >piped.png");
    assert_contains(result.err, "total");
    run_expecting(0, "xrast render" SQUARE "-o file.png && cmp file.png piped.png");
}
END_TEST

START_TEST(bad_input_is_shown_in_its_place)
{
    put_file("a.json", "{\n  \"widht\": 4\n}");
    const command_result result = run_expecting(2, "xrast render a.json -o a.png");
    assert_contains(result.err, "a.json:2:3: error: ");
    assert_contains(result.err, "\n  \"widht\": 4\n  ^\n");
    assert_contains(run_expecting(2, "xrast bench absent.json").err, "absent.json");
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

START_TEST(a_warning_fails_only_under_strict)
{
    put_file("empty.obj", "v 0 0 0\n");
    assert_contains(run_expecting(0, "xrast render empty.obj --size 4x4 -o a.png").err, "warning: ");
    run_expecting(1, "xrast render empty.obj --size 4x4 -o b.png --strict");
    run_expecting(0, "cmp a.png b.png && xrast render" SQUARE "-o a.png --strict");
}
END_TEST

START_TEST(bench_reports_its_frames)
{
    const char *json =
        run_expecting(0, "xrast bench" SQUARE "--json --runs 4 --backend reference --threads 1").out;
    assert_contains(json, "\"backend\": \"reference\"");
    ck_assert(number_after_key(json, "frames") == 4);
    ck_assert(number_after_key(json, "draws") == 2);
    ck_assert(number_after_key(json, "threads") == 1);
    ck_assert(number_after_key(json, "min_ms") > 0);
    ck_assert(number_after_key(json, "min_ms") <= number_after_key(json, "median_ms"));
    ck_assert(number_after_key(json, "median_ms") <= number_after_key(json, "max_ms"));
    ck_assert(number_after_key(json, "serial_share") >= 0 && number_after_key(json, "serial_share") <= 1);
    assert_contains(run_expecting(0, "xrast bench" SQUARE "--duration 1e-9").out, "ms a frame (median of 3;");
}
END_TEST

const char suite_name[] = "cli/render";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, the_picture_is_rgb_unless_alpha_is_kept);
    tcase_add_test(tests, a_dump_holds_the_three_buffers);
    tcase_add_test(tests, options_change_what_is_drawn);
    tcase_add_test(tests, includes_are_found_through_each_folder);
    tcase_add_test(tests, stats_count_each_camera_and_pass);
    tcase_add_test(tests, names_stay_text);
    tcase_add_test(tests, a_picture_on_standard_output_has_it_to_itself);
    tcase_add_test(tests, bad_input_is_shown_in_its_place);
    tcase_add_test(tests, a_warning_fails_only_under_strict);
    tcase_add_test(tests, bench_reports_its_frames);
}
