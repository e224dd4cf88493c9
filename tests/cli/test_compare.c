/* xrast compare. */
#include <xrast/image.h>

#include "base/task.h"
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

static void put_picture(const char *path, int32_t width, xrast_png_format format, const void *pixels)
{
    const xrast_png_desc desc = {.width = width, .height = 2, .format = format, .pixels = pixels};
    ck_assert(xrast_png_write(path, &desc, NULL));
}

/* b is off by 1 at (1, 0), by 9 at (2, 0) and by 4 at (0, 1), and in alpha by 50 at (3, 1). */
static void put_pictures(void)
{
    static const uint8_t a[2][4][4] = {{{100, 100, 100, 7}, {1}, {0, 9}}};
    static const uint8_t b[2][4][4] = {{{100, 100, 100, 7}}, {{0, 0, 4}, {0}, {0}, {0, 0, 0, 50}}};
    put_picture("a.png", 4, XRAST_PNG_RGBA, a);
    put_picture("a-rgb.png", 4, XRAST_PNG_RGB_FROM_RGBA, a);
    put_picture("b.png", 4, XRAST_PNG_RGBA, b);
    put_picture("narrow.png", 2, XRAST_PNG_RGBA, a);
}

static const struct {
    const char *words;
    int status;
    const char *says;
} verdicts[] = {
    {"a.png a.png", 0, "identical: 0 of 8"},
    {"a.png a-rgb.png", 0, "on RGB\n"},
    {"a.png b.png", 1, "different: 4 of 8"},
    {"a-rgb.png b.png", 1, "different: 3 of 8"},
    {"a.png b.png", 1, "largest difference: 50\nbounding box:       4x2, from (0, 0) to (3, 1)\n"},
    {"a.png b.png --tolerance 1", 1, "at (2, 0), (0, 9, 0, 0) against (0, 0, 0, 0)"},
    {"a.png b.png --tolerance 49", 1, "1x1, from (3, 1)"},
    {"a.png b.png --tolerance 50", 0, "within limits: 0 of 8"},
    {"a.png b.png --max-pixels 3", 1, "tolerance 0, max pixels 3"},
    {"a.png b.png --max-pixels 4", 0, "within limits: 4 of 8"},
    {"a.png b.png --tolerance 4 --max-pixels 2", 0, "8-15         1 #"},
    {"a-rgb.png b.png --depth --tolerance 2304", 1, "at (1, 0), 65536 against 0"},
    {"a-rgb.png b.png --depth --tolerance 65536", 0, "largest difference: 65536"},
    {"a.png narrow.png --max-pixels 99", 1, "the sizes are 4x2 and 2x2"},
    {"a.png narrow.png --json", 1, "\"same_size\": false"},
};

START_TEST(the_verdict_follows_the_limits)
{
    assert_contains(run_expecting(verdicts[_i].status, "xrast compare %s", verdicts[_i].words).out,
                    verdicts[_i].says);
}
END_TEST

START_TEST(json_has_the_figures)
{
    const char *json =
        run_expecting(0, "xrast compare a-rgb.png b.png --tolerance 1 --json | tr -d ' \\n'").out;
    assert_contains(json, "{\"passed\":false,");
    assert_contains(json, "\"alpha\":false,\"tolerance\":1,\"max_pixels\":0,\"differing_pixels\":2,"
                          "\"largest_difference\":9,\"bounds\":{\"x\":0,\"y\":0,\"width\":3,\"height\":2},");
    assert_contains(json, "[{\"from\":0,\"to\":0,\"pixels\":5},{\"from\":1,\"to\":1,\"pixels\":1},"
                          "{\"from\":2,\"to\":3,\"pixels\":0},{\"from\":4,\"to\":7,\"pixels\":1},"
                          "{\"from\":8,\"to\":15,\"pixels\":1}]");
}
END_TEST

START_TEST(the_picture_marks_the_differences)
{
    run_expecting(1, "xrast compare a.png b.png --tolerance 1 --diff diff.png");
    ck_assert_uint_eq(picture_pixel("diff.png", 0, 0), 0x282828FF);
    ck_assert_uint_eq(picture_pixel("diff.png", 1, 0), 0xFFFF00FF);
    ck_assert_uint_eq(picture_pixel("diff.png", 2, 0), 0xFF0000FF);
    assert_contains(run_expecting(1, "xrast compare a.png b.png --tolerance 1 --diff - >piped.png").err,
                    "different");
    run_expecting(0, "cmp diff.png piped.png");
}
END_TEST

START_TEST(bad_input_is_no_verdict)
{
    put_file("text.png", "not a picture");
    assert_contains(run_expecting(2, "xrast compare a.png text.png").err, "text.png");
    assert_contains(run_expecting(2, "xrast compare absent.png a.png").err, "absent.png");
    assert_contains(run_expecting(2, "xrast compare a.png b.png --tolerance 256").err, "0 to 255");
    assert_contains(run_expecting(2, "xrast compare a.png b.png --diff ./b.png").err, "output-is-input");
    assert_contains(run_expecting(2, "xrast compare a.png b.png --diff no/diff.png").err, "cannot-write");
}
END_TEST

const char suite_name[] = "cli/compare";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_checked_fixture(tests, put_pictures, NULL);
    tcase_add_loop_test(tests, the_verdict_follows_the_limits, 0, XR_COUNT(verdicts));
    tcase_add_test(tests, json_has_the_figures);
    tcase_add_test(tests, the_picture_marks_the_differences);
    tcase_add_test(tests, bad_input_is_no_verdict);
}
