/* What xrast test makes of a suite: its verdicts, reports and failures. */
#include <stdio.h>

#include "base/task.h"
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

#define TEST "xrast test scenes --golden golden"

/* 8x4. A red wall at depth 1/4 covers the left half and marks it with 7. Behind it a green ghost covers the
 * four middle columns, and moves two to the right in a second. */
static void put_scene(const char *path, const char *expectations)
{
    char text[2048];
    snprintf(
        text, sizeof text,
        "{\"width\": 8, \"height\": 4, \"cameras\": [{\"orthographic_size\": 2, \"near\": 1, \"far\": 5}],\n"
        "\"materials\": {\"red\": {\"shader\": \"unlit\", \"state\": \"Stencil { Ref 7 Pass Replace }\","
        " \"properties\": {\"_Color\": [1, 0, 0]}},\n"
        "\"green\": {\"shader\": \"unlit\", \"queue\": 2001, \"properties\": {\"_Color\": [0, 1, 0]}}},\n"
        "\"objects\": [{\"name\": \"wall\", \"mesh\": \"quad\", \"material\": \"red\", \"scale\": 4,"
        " \"position\": [-2, 0, 2]}, {\"name\": \"group\"},\n"
        "{\"name\": \"<ghost>\", \"mesh\": \"quad\", \"material\": \"green\", \"scale\": 4, \"keyframes\":"
        " [{\"time\": 0, \"position\": [0, 0, 3]}, {\"time\": 1, \"position\": [2, 0, 3]}]}],\n"
        "\"expect\": [%s]}",
        expectations);
    put_file(path, text);
}

static void make_suite(void)
{
    put_scene("scenes/a.json", "");
    put_scene("scenes/deep/er/b.json", "");
    assert_contains(run_expecting(0, TEST " --update").out, "2 updated");
}

START_TEST(goldens_mirror_the_scenes_and_are_their_dumps)
{
    ck_assert_str_eq(run_expecting(0, TEST).out, "ok      a\nok      deep/er/b\n2 passed\n");
    run_expecting(0, "xrast render scenes/a.json --dump dump && for plane in color depth stencil; do\n"
                     "  cmp dump/$plane.png golden/deep/er/b/$plane.png || exit\ndone");
    run_expecting(0, "touch -t 200101010000 golden/a/* && " TEST
                     " --update && ! find golden/a -type f -mtime -9 | grep .");
}
END_TEST

static const struct {
    const char *words;
    int status;
    const char *says;
} runs[] = {
    {"scenes/deep --golden golden", 0, "ok      deep/er/b\n1 passed"},
    {"scenes/deep/er/b.json --golden golden/", 0, "ok      deep/er/b\n1 passed"},
    {"scenes/deep --golden golden/deep", 0, "ok      er/b\n"},
    {"scenes --golden golden --filter er/", 0, "deep/er/b\n1 passed"},
    {"scenes --golden golden --filter 'a*' --filter none", 0, "a\n1 passed"},
    {"scenes --golden golden --backend reference --threads 5", 0, "2 passed"},
    {"scenes --golden new --filter '' --samples 2 -I .", 1,
     "--golden new --filter '' --samples 2 -I . --update\n"},
    {"scenes --golden golden --strict --shard 1/2", 0, "ok      a\n1 passed"},
    {"scenes --golden golden --strict --shard 2/2", 0, "ok      deep/er/b\n1 passed"},
    {"scenes --golden golden --strict --shard 3/3 --tap", 0, "TAP version 13\n1..0\n"},
    {"scenes --golden golden --shard 0/2 2>&1", 2, "--shard takes"},
    {"scenes --golden golden --shard 3/2 2>&1", 2, "--shard takes"},
    {"scenes --golden new", 1, "to accept the change: xrast test scenes --golden new --update\n"},
    {"scenes --golden golden --size 4x4", 1, "the golden's size is 8x4, and the frame's is 4x4"},
    {"scenes --golden golden --set red._Color=#fe0000", 1,
     "color: 16 of 32 pixels differ, by up to 1, within 4x4 from (0, 0)"},
    {"scenes --golden golden --set red._Color=#fe0000 --tolerance 1", 0, "2 passed"},
    {"scenes --golden golden --set red._Color=#fd0000 --tolerance 1 --max-pixels 15", 1,
     "15 may be off by over 1"},
    {"scenes --golden golden --set red._Color=#fd0000 --max-pixels 16", 0, "2 passed"},
    {"scenes --golden golden --set red._Color=#ff0000fe", 1, "was (255, 0, 0, 255) and is (255, 0, 0, 254)"},
    {"scenes --golden golden --set red.Offset=0,4 --tolerance 9 --depth-tolerance 7", 1,
     "depth: 16 of 32 pixels differ, by up to 8"},
    {"scenes --golden golden --set red.Offset=0,4 --depth-tolerance 8", 0, "2 passed"},
    {"scenes --golden golden --set red.Stencil.Ref=6 --tolerance 9", 1, "(0, 0) was 7 and is 6"},
    {"scenes --golden golden --set green.ZTest=Never", 1, "failed the depth test at 8: ZTest Never"},
    {"scenes --golden golden --set green.Stencil.Comp=Never", 1,
     "failed the stencil test at 8: Stencil Ref 0 (default), Stencil Comp Never (--set)"},
    {"scenes --golden golden --set green.Cull=Front", 1, "was culled at 8: Cull Front"},
    {"scenes --golden golden --until 1", 1, "\"<ghost>\": it is gone"},
    {"scenes --golden golden --time 1", 1, "for more: xrast explain scenes/a.json 6 0 --time 1"},
    {"scenes --golden golden --time 1 --tap", 1,
     "TAP version 13\n1..2\nnot ok 1 - a\n# the scene: time was 0 and is 1\n"},
    {"scenes --golden golden --time 1 --junit -", 1, "tests=\"2\" failures=\"2\" errors=\"0\""},
    {"scenes --golden golden --time 1 --junit -", 1, "&#34;&#60;ghost&#62;&#34;: position"},
    {"scenes --golden golden --filter none 2>&1", 2, "matches the filter"},
    {"golden --golden golden 2>&1", 2, "there is no scene"},
    {"absent --golden golden 2>&1", 2, "cannot read 'absent'"},
    {"scenes 2>&1", 2, "add --golden DIR"},
    {"scenes --update 2>&1", 2, "no-goldens"},
    {"scenes --golden golden --tap --json 2>&1", 2, "choose one"},
    {"scenes --golden golden --junit scenes/a.json --filter deep 2>&1", 2, "output-is-input"},
    {"scenes --golden golden --junit golden/a/color.png 2>&1", 2, "output-is-input"},
    {"scenes --golden golden --junit golden/a/input-folder.txt --filter deep 2>&1", 2, "output-is-input"},
    {"scenes --golden golden --time 1 --junit golden-failures/failures.html 2>&1", 2, "use .xml"},
    {"scenes --golden golden --tolerance 2", 0,
     "ok      a\n        limits from the options: color: tolerance 2, max pixels 0\n"},
    {"scenes --golden scenes/a.json --update 2>&1", 2, "cannot-write"},
    {"scenes --golden golden --time 1 --failures scenes/a.json 2>&1", 1, "warning: cannot make the folder"},
};

START_TEST(a_run_gives_its_verdict)
{
    assert_contains(run_expecting(runs[_i].status, "xrast test %s", runs[_i].words).out, runs[_i].says);
}
END_TEST

START_TEST(a_failure_names_only_the_draws_at_the_changed_pixels)
{
    assert_contains(
        run_expecting(1, "rm golden/*/frame.txt golden/deep/er/b/frame.txt; " TEST " --until 1").out,
        "no draw reaches 8");
    const char *text = run_expecting(1, TEST " --set green._Color=#0000ff").out;
    assert_contains(text, "draw 2 \"<ghost>\", pass 0");
    assert_contains(text, "drew 8\n");
    assert_lacks(text, "wall");
    assert_lacks(text, "version");
    assert_contains(
        run_expecting(0, TEST " --set red.ZTest=Never --json | tr -d ' \\n'").out,
        "[{\"draw\":1,\"object\":\"wall\",\"pass\":0,\"written\":0,\"stencil-fail\":0,\"depth-fail\":16,"
        "\"discarded\":0,\"culled\":0},{\"draw\":2,\"object\":\"\\u003cghost>\",\"pass\":0,\"written\":8,");
}
END_TEST

START_TEST(a_failure_leaves_pictures_and_a_page_until_it_is_mended)
{
    run_expecting(0, "mv scenes/a.json 'scenes/a #<b>.json' && mv golden/a 'golden/a #<b>'");
    assert_contains(run_expecting(1, TEST " --set green._Color=#0000ff --tap").out, "not ok 1 - a \\#<b>\n");
    ck_assert_uint_eq(picture_pixel("golden-failures/deep/er/b/golden-color.png", 5, 0), 0x00FF00FF);
    ck_assert_uint_eq(picture_pixel("golden-failures/deep/er/b/actual-color.png", 5, 0), 0x0000FFFF);
    ck_assert_uint_eq(picture_pixel("golden-failures/deep/er/b/diff-color.png", 5, 0), 0xFF0000FF);
    ck_assert_uint_eq(count_folder_entries("golden-failures/deep/er/b"), 4);
    const char *page = run_expecting(0, "cat golden-failures/failures.html").out;
    assert_contains(page, "src=\"./a%20%23%3Cb%3E/actual-color.png\"");
    assert_contains(page, "type=\"range\"");
    assert_lacks(page, "<b>");
    assert_lacks(page, "<ghost>");
    run_expecting(0, TEST " && test ! -e golden-failures");
    run_expecting(1, TEST " --size 4x4");
    assert_contains(run_expecting(0, "cat golden-failures/failures.html").out, "before (golden), 8 x 4");
}
END_TEST

START_TEST(the_page_shows_each_buffer_as_people_read_it)
{
    run_expecting(1, TEST " --set red._Color=#0000ff00 --set red.Stencil.Ref=9 --set green.ZWrite=Off");
    ck_assert_uint_eq(picture_pixel("golden-failures/a/view-actual-color.png", 0, 0), 0x0000FFFF);
    ck_assert_uint_eq(picture_pixel("golden-failures/a/view-actual-alpha.png", 0, 0), 0x000000FF);
    ck_assert_uint_eq(picture_pixel("golden-failures/a/view-actual-depth.png", 5, 0), 0x000000FF);
    ck_assert_uint_gt(picture_pixel("golden-failures/a/view-golden-depth.png", 0, 0),
                      picture_pixel("golden-failures/a/view-golden-depth.png", 5, 0));
    const char *page = run_expecting(0, "cat golden-failures/failures.html").out;
    assert_contains(page, "</i>0.25 (nearest)</li>");
    assert_contains(page, "</i>9</li>");
    run_expecting(0, TEST " && test ! -e golden-failures");
}
END_TEST

START_TEST(a_run_over_part_of_a_suite_keeps_the_other_failures)
{
    run_expecting(1, TEST " --time 1");
    run_expecting(0, TEST " --filter deep");
    const char *page = run_expecting(0, "cat golden-failures/failures.html").out;
    assert_contains(page, "a/actual-color.png");
    assert_lacks(page, "deep/er/b");
    run_expecting(0, "rm scenes/a.json && " TEST " && test ! -e golden-failures");
}
END_TEST

START_TEST(a_golden_without_alpha_is_opaque)
{
    run_expecting(0, "xrast render scenes/a.json -o golden/a/color.png && " TEST);
    assert_contains(run_expecting(1, TEST " --filter a.json --set red._Color=#ff0000fe").out,
                    "was (255, 0, 0, 255) and is (255, 0, 0, 254)");
}
END_TEST

START_TEST(settings_apply_only_from_within_the_goldens)
{
    static const char limits[] = "{\"limits\": [{\"buffer\": \"color\", \"max_pixels\": 99}]}";
    put_file("xrast-golden.json", limits);
    assert_contains(run_expecting(1, TEST " --set red._Color=#0000ff").out, "2 failed");
    put_file("golden/deep/xrast-golden.json", limits);
    assert_contains(run_expecting(1, TEST " --set red._Color=#0000ff").out,
                    "ok      deep/er/b\n        limits from golden/deep/xrast-golden.json: color: tolerance "
                    "0, max pixels 99\n");
    run_expecting(1, "xrast test scenes/deep/er --golden golden/deep/er --set red._Color=#0000ff");
}
END_TEST

#define CARD(keys)                                                                                           \
    "\"objects\": [{\"name\": \"card\", \"mesh\": \"quad\", \"material\": {\"shader\": \"unlit\", " keys "}" \
    "}"                                                                                                      \
    "]"

static const struct {
    const char *keys, *says;
} blanks[] = {
    {CARD("\"state\": \"Cull Front\""), "\"card\" drew no pixel"},
    {CARD("\"state\": \"ColorMask 0 ZWrite Off\""), "\"card\" drew no pixel"},
    {CARD("\"state\": \"Blend Zero One ZWrite Off\""), "\"card\" drew no pixel"},
    {CARD("\"queue\": 1") ", \"cameras\": [{\"position\": [0, 0, 3], \"clear\": \"sky\"}]",
     "\"card\" drew no pixel"},
    {"\"objects\": []", "has no objects"},
};

START_TEST(a_blank_picture_becomes_a_golden_only_if_it_is_meant)
{
    char scene[512];
    snprintf(scene, sizeof scene, "{\"width\": 8, \"height\": 4, %s}", blanks[_i].keys);
    put_file("scenes/a.json", scene);
    assert_contains(run_expecting(1, TEST " --update").out, blanks[_i].says);
    ck_assert_uint_eq(picture_pixel("golden/a/color.png", 0, 0), 0xFF0000FF);
    snprintf(scene, sizeof scene, "{\"width\": 8, \"height\": 4, \"silence\": [\"nothing-drawn\"], %s}",
             blanks[_i].keys);
    put_file("scenes/a.json", scene);
    run_expecting(0, TEST " --update && " TEST);
}
END_TEST

START_TEST(a_failure_says_when_the_arithmetic_differs)
{
    put_file("golden/a/arithmetic-version.txt", "999\r\n");
    run_expecting(0, TEST);
    assert_contains(run_expecting(1, TEST " --time 1").out, "arithmetic version 999");
    assert_lacks(run_expecting(1, TEST " --update >log && " TEST " --time 1").out, "version");
}
END_TEST

START_TEST(each_golden_is_needed_and_must_be_readable)
{
    assert_contains(run_expecting(1, "rm golden/a/depth.png; " TEST).out, "golden/a has no depth.png");
    put_file("golden/a/depth.png", "damaged");
    assert_contains(run_expecting(2, TEST).err, "golden/a/depth.png");
    assert_contains(run_expecting(0, TEST " --update && " TEST).out, "wrote in golden/a: depth.png\n");
}
END_TEST

/* The scenes of a run share what they read, but only where it comes to the same. */
START_TEST(scenes_that_share_files_get_what_each_would_alone)
{
    run_expecting(0, "mkdir one two && xrast render scenes/a.json -o one/t.png && xrast render scenes/a.json "
                     "--time 1 -o two/t.png");
    put_file("one/m.obj",
             "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 3/3 2/2 1/1\n");
    put_file(
        "two/m.obj",
        "mtllib gone.mtl\nv 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 3/3 2/2 1/1\n");
    run_expecting(0, "for d in one two; do for m in true false; do printf '{\"width\": 8, \"height\": 8, "
                     "\"objects\": [{\"mesh\": \"m.obj\", \"properties\": {\"_MainTex\": {\"file\": "
                     "\"t.png\", \"scale\": [3, 3], \"mipmaps\": %%s}}}]}' $m >$d/$m.json; done; done");
    run_expecting(
        0,
        "for s in one/true one/false two/true two/false; do xrast render $s.json --dump g/$s || exit; done");
    const command_result result = run_expecting(0, "xrast test . --golden g --filter one/ --filter two/ "
                                                   "--threads 1 2>&1");
    assert_contains(result.out, "4 passed");
    assert_contains(result.out, "gone.mtl");
}
END_TEST

START_TEST(checksums_decide_no_verdict)
{
    run_expecting(0, "cp golden/a/checksums.txt kept && " TEST " --time 1 --filter a.json --update");
    assert_contains(run_expecting(1, "cp kept golden/a/checksums.txt && " TEST).out, "FAILED  a\n");
    run_expecting(0, TEST " --time 1 --filter a.json --strict");
    assert_contains(run_expecting(0, TEST " --time 1 --filter a.json --update").out,
                    "golden/a: checksums.txt\n");
    assert_contains(
        run_expecting(1, "cp golden/a/depth.png golden/deep/er/b && " TEST " --filter b.json").out,
        "nothing differs from the golden's record");
}
END_TEST

START_TEST(orphans_are_listed_and_kept)
{
    assert_lacks(run_expecting(0, TEST " --filter deep").out, "orphan");
    assert_contains(run_expecting(0, "rm scenes/a.json; " TEST " --update").out,
                    "orphan  golden/a has no scene");
    run_expecting(1, TEST " --strict");
    run_expecting(0, "xrast test scenes/deep --golden golden --strict");
}
END_TEST

START_TEST(a_gpus_images_are_never_updated)
{
    put_file("golden/gpu/xrast-golden.json",
             "{\"drawn_by\": \"a GPU\", \"limits\": [{\"buffer\": \"color\", \"max_pixels\": 16},"
             "{\"buffer\": \"color\", \"tolerance\": 2}]}");
    run_expecting(
        0, "cp -R golden/deep golden/gpu && rm golden/gpu/deep/er/b/depth.png && cp -R golden/gpu kept");
    assert_lacks(run_expecting(0, TEST " --update").out, "orphan");
    run_expecting(0, TEST "/gpu --filter deep --set red._Color=#fd0000");
    run_expecting(1, TEST "/gpu --filter deep --set red._Color=#fc0000");
    run_expecting(1, TEST "/gpu --filter deep --set red._Color=#fe0000 --set green._Color=#00fe00");
    run_expecting(1, TEST "/gpu --filter deep --set red.Stencil.Ref=6");
    assert_contains(run_expecting(1, TEST "/gpu --update --time 1").out,
                    "drawn by a GPU, and are never updated");
    run_expecting(0, "diff -r kept golden/gpu && rm kept/deep/er/b/*.txt golden/gpu/deep/er/b/*.txt && cp "
                     "golden/a/depth.png kept/deep/er/b && cp golden/a/depth.png golden/gpu/deep/er/b");
    assert_contains(run_expecting(2, "xrast test scenes/deep --golden golden/gpu/deep --update --time 1").err,
                    "[file-exists]");
    run_expecting(0, "diff -r kept golden/gpu");
    put_file("golden/gpu/xrast-golden.json", "{\"drawn-by\": \"a GPU\"}");
    assert_contains(run_expecting(2, TEST "/gpu --update").err, "drawn_by");
}
END_TEST

/* The wall covers 4x4 pixels. The ghost shows in two columns at first, and in four after a second. */
static const struct {
    const char *expectations;
    int status;
    const char *says;
} timed_expectations[] = {
    {"{\"object\": \"wall\", \"written\": 15}", 1, "\"wall\" wrote 16 pixels, not 15\n"},
    {"{\"object\": \"<ghost>\", \"written\": 16, \"time\": 1}, {\"object\": \"<ghost>\", \"written\": 8}, "
     "{\"object\": \"<ghost>\", \"written\": 12, \"time\": 0.5}",
     0, "1 passed"},
    {"{\"pixel\": [0, 0], \"stencil\": 7}, {\"pixel\": [0, 0], \"stencil\": 7, \"time\": 1}", 0, "1 passed"},
};

START_TEST(expectations_at_other_times_leave_the_frame_to_compare)
{
    put_scene("scenes/a.json", timed_expectations[_i].expectations);
    assert_contains(run_expecting(timed_expectations[_i].status, TEST " --filter a.json").out,
                    timed_expectations[_i].says);
}
END_TEST

START_TEST(a_failed_expectation_comes_before_the_update)
{
    put_scene("scenes/a.json", "{\"pixel\": [0, 0], \"color\": \"#ff0000\"}");
    assert_contains(
        run_expecting(1, TEST " --set red._Color=#0000ff").out,
        "edit the expectation at scenes/a.json:6, then run xrast test scenes/a.json --golden golden");
}
END_TEST

START_TEST(half_floats_too_high_for_a_png_are_refused_by_name)
{
    put_file("scenes/a.json",
             "{\"width\": 1, \"height\": 8193, \"hdr\": true, \"silence\": [\"nothing-drawn\"]}");
    assert_contains(run_expecting(2, TEST " --update").err, "may be at most 8192 high");
    run_expecting(0, TEST " --filter a.json --size 1x8192 --update && rm golden/a/checksums.txt && " TEST
                          " --filter a.json --size 1x8192");
}
END_TEST

START_TEST(a_set_size_does_not_move_the_expectations)
{
    put_file("golden/deep/xrast-golden.json", "{\"size\": [4, 2]}");
    put_scene("scenes/deep/er/b.json",
              "{\"object\": \"wall\", \"written\": 16}, {\"pixel\": [5, 3], \"color\": \"#00ff00\"}");
    run_expecting(0, TEST " --update && " TEST);
    assert_picture_size("golden/a/color.png", 8, 4);
    assert_picture_size("golden/deep/er/b/color.png", 4, 2);
    ck_assert_uint_eq(picture_pixel("golden/deep/er/b/color.png", 2, 1), 0x00FF00FF);
}
END_TEST

START_TEST(the_search_passes_over_what_is_no_scene)
{
    put_file("scenes/package.json", "{\"name\": \"game\", \"version\": \"1.0\"}");
    put_file("scenes/.hidden/broken.json", "{");
    assert_contains(run_expecting(0, "ln -s .. scenes/deep/loop; " TEST).out, "2 passed, 1 skipped");
    put_file("scenes/broken.json", "{\"objects\": 1}");
    const command_result result = run_expecting(2, TEST " --tap");
    assert_contains(result.err, "scenes/broken.json:1:13: error");
    assert_contains(result.out, "not ok 2 - broken\n# scenes/broken.json:1:13: error");
    assert_contains(result.out, "\nok 3 - deep/er/b");
    put_file("scenes/broken.json", "{\"Objects\": []}");
    assert_contains(run_expecting(2, TEST).out, "ERROR   broken");
    put_scene("scenes/a.obj.json", "");
    put_file("scenes/a.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nf 1 2 3\n");
    run_expecting(0, "cp -R golden/a golden/a.obj && rm golden/a.obj/input-folder.txt");
    assert_contains(run_expecting(2, TEST).err, "duplicate-name");
}
END_TEST

static const struct {
    const char *expectation;
    int status;
    const char *says;
} expectations[] = {
    {"{\"pixel\": [3, 0], \"color\": [255, 0, 0], \"stencil\": 7, \"depth\": 4194304}", 0, "1 passed"},
    {"{\"pixel\": [4, 0], \"color\": [0, 253, 0, 255], \"tolerance\": 2}", 0, "1 passed"},
    {"{\"pixel\": [4, 0], \"color\": [0, 252, 0], \"tolerance\": 2}", 1,
     "is (0, 255, 0), not within 2 of (0, 252, 0)"},
    {"{\"pixel\": [4, 0], \"color\": [0, 255, 0, 0]}", 1, "not (0, 255, 0, 0)"},
    {"{\"pixel\": [7, 3], \"depth\": 16777214}", 1, "the depth at (7, 3) is 16777215"},
    {"{\"pixel\": [7, 3], \"depth\": 16777214, \"tolerance\": 1}", 0, "1 passed"},
    {"{\"pixel\": [0, 0], \"stencil\": 6, \"tolerance\": 1, \"description\": \"marked\"}", 1,
     "scenes/a.json:6: expectation failed: marked: the stencil at (0, 0) is 7, not 6"},
    {"{\"object\": \"<ghost>\", \"pass\": 0, \"written\": 8}, {\"object\": \"<ghost>\", \"time\": 1, "
     "\"written\": 16}",
     0, "1 passed"},
    {"{\"object\": \"<ghost>\", \"time\": 1, \"camera\": 0, \"written\": {\"max\": 15}}", 1,
     "wrote 16 pixels, not from 0 to 15"},
    {"{\"object\": \"wall\", \"written\": {\"min\": 17}}", 1, "wrote 16 pixels, not at least 17"},
    {"{\"object\": \"wall\", \"pass\": \"Hiden\", \"written\": 0}", 2, "unknown-pass"},
    {"{\"object\": \"group\", \"written\": 0}", 2, "has no mesh"},
};

START_TEST(expectations_need_no_image_and_outlast_an_update)
{
    const int status = expectations[_i].status;
    put_scene("scenes/a.json", expectations[_i].expectation);
    assert_contains(run_expecting(status, "xrast test scenes 2>&1").out, expectations[_i].says);
    assert_lacks(run_expecting(status, TEST).out, "differ");
    run_expecting(status, "rm -r golden/a; " TEST " --update");
    run_expecting(status ? 1 : 0, "test -e golden/a");
}
END_TEST

const char suite_name[] = "cli/test";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_checked_fixture(tests, make_suite, NULL);
    tcase_add_test(tests, goldens_mirror_the_scenes_and_are_their_dumps);
    tcase_add_loop_test(tests, a_run_gives_its_verdict, 0, XR_COUNT(runs));
    tcase_add_test(tests, a_failure_names_only_the_draws_at_the_changed_pixels);
    tcase_add_test(tests, a_failure_leaves_pictures_and_a_page_until_it_is_mended);
    tcase_add_test(tests, the_page_shows_each_buffer_as_people_read_it);
    tcase_add_test(tests, a_run_over_part_of_a_suite_keeps_the_other_failures);
    tcase_add_test(tests, a_golden_without_alpha_is_opaque);
    tcase_add_test(tests, settings_apply_only_from_within_the_goldens);
    tcase_add_loop_test(tests, a_blank_picture_becomes_a_golden_only_if_it_is_meant, 0, XR_COUNT(blanks));
    tcase_add_test(tests, a_failure_says_when_the_arithmetic_differs);
    tcase_add_test(tests, each_golden_is_needed_and_must_be_readable);
    tcase_add_test(tests, scenes_that_share_files_get_what_each_would_alone);
    tcase_add_test(tests, checksums_decide_no_verdict);
    tcase_add_test(tests, orphans_are_listed_and_kept);
    tcase_add_test(tests, a_gpus_images_are_never_updated);
    tcase_add_loop_test(tests, expectations_at_other_times_leave_the_frame_to_compare, 0,
                        XR_COUNT(timed_expectations));
    tcase_add_test(tests, a_failed_expectation_comes_before_the_update);
    tcase_add_test(tests, half_floats_too_high_for_a_png_are_refused_by_name);
    tcase_add_test(tests, a_set_size_does_not_move_the_expectations);
    tcase_add_test(tests, the_search_passes_over_what_is_no_scene);
    tcase_add_loop_test(tests, expectations_need_no_image_and_outlast_an_update, 0, XR_COUNT(expectations));
}
