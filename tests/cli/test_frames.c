/* Sequences of frames. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/task.h"
#include "square.h"
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

static void assert_square_starts_at(const char *path, int32_t x)
{
    ck_assert_uint_eq(picture_pixel(path, x - 1, 0), RED);
    ck_assert_uint_eq(picture_pixel(path, x, 0), GREEN);
}

START_TEST(a_frame_is_at_its_number_over_the_rate)
{
    const command_result result = run_expecting(0, "xrast render" SQUARE "--frames 1-3 -o f_%%04d.png");
    ck_assert_str_eq(result.err, "");
    ck_assert_uint_eq(count_folder_entries("."), 3);
    assert_square_starts_at("f_0001.png", 1);
    assert_square_starts_at("f_0002.png", 2);
    assert_square_starts_at("f_0003.png", 3);
    run_expecting(0, "xrast render" SQUARE "--frames 1 --fps 5 --time 0.1 -o one.png");
    assert_square_starts_at("one.png", 3);
}
END_TEST

START_TEST(a_numbered_name_means_all_the_scenes_frames)
{
    run_expecting(0, "mkdir a b && xrast render" SQUARE "-o a/%%d.png && xrast render" SQUARE
                     "-o b/%%d.png --fps 20");
    ck_assert_str_eq(run_expecting(0, "echo a/*").out, "a/0.png a/1.png a/2.png a/3.png\n");
    ck_assert_uint_eq(count_folder_entries("b"), 8);
    run_expecting(0, "cmp a/3.png b/6.png && xrast render" SQUARE "--dump dump%%d --frames all");
    ck_assert_uint_eq(picture_pixel("dump3/stencil.png", 6, 0), 0x070707FF);
}
END_TEST

static const struct {
    const char *given, *written;
} names[] = {
    {"%s%n%%d_%03d%.png", "%s%n%d_002%.png"},
    {"100%%d%s.png", "100%%d%s.png"},
    {"my%20demo.png", "my%20demo.png"},
    {"my%20demo_%d.png", "my%20demo_2.png"},
    {"100%done.png", "100%done.png"},
    {"a%3d%d0%b0%0d.png", "a%3d%d0%b0%0d.png"},
    {"%02dx.png", "02x.png"},
    {"eye_%d_left.png", "eye_2_left.png"},
};

START_TEST(only_a_placeholder_takes_the_number)
{
    run_expecting(0, "xrast render" SQUARE "--frames 2 -o '%s'", names[_i].given);
    assert_square_starts_at(names[_i].written, 2);
}
END_TEST

START_TEST(split_ranges_give_the_same_files)
{
    run_expecting(0,
                  "set -e; mkdir whole split\n"
                  "draw() { xrast render \"$REPOSITORY/scenes/passing.json\" --size 96x54 --fps 1 \"$@\"; }\n"
                  "draw --frames 0-5 -o whole/%%d.png --threads 3\n"
                  "draw --frames 3-5 -o split/%%d.png --threads 1\n"
                  "draw --frames 0-2 -o split/%%d.png --threads 2\n"
                  "diff -r whole split");
    ck_assert_str_eq(run_expecting(0, "cksum whole/* | cut -d' ' -f1 | sort -u | grep -c .").out, "6\n");
}
END_TEST

START_TEST(raw_frames_follow_one_another)
{
    enum { PIXELS = 8 * 4 };
    command_result result = run_expecting(0, "xrast render" SQUARE "--frames 0-1 --raw --threads 2");
    ck_assert_uint_eq(result.out_size, 2 * 3 * PIXELS);
    ck_assert_mem_eq(result.out + 3 * 3, "\0\xFF\0\xFF\0\0", 6);
    ck_assert_mem_eq(result.out + 3 * PIXELS, "\xFF\0\0\0\xFF\0", 6);
    result = run_expecting(0, "xrast render" SQUARE "--raw --alpha");
    ck_assert_uint_eq(result.out_size, 4 * PIXELS);
    ck_assert_mem_eq(result.out + 4 * 3, "\0\xFF\0\xFF\xFF\0\0\x66", 8);
}
END_TEST

START_TEST(png_frames_can_be_piped)
{
    run_expecting(0, "xrast render" SQUARE "-o - --frames all >piped && xrast render" SQUARE "-o %%d.png &&"
                     "cat 0.png 1.png 2.png 3.png | cmp - piped");
}
END_TEST

START_TEST(a_terminal_gets_progress_and_no_pixels)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const int kept_open = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    run_expecting(0, "xrast render" SQUARE "-o %%d.png 2>%s", ptsname(terminal));
    char shown[1024] = "";
    for (size_t length = 0; !strstr(shown, "4/4"); length = strlen(shown)) {
        ck_assert_int_gt(read(terminal, shown + length, sizeof shown - 1 - length), 0);
    }
    assert_contains(shown, "\r[#######                       ] 1/4");
    assert_contains(run_expecting(2, "xrast render" SQUARE "-o - >%s", ptsname(terminal)).err,
                    "is a terminal");
    close(kept_open);
    close(terminal);
}
END_TEST

const char suite_name[] = "cli/frames";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, a_frame_is_at_its_number_over_the_rate);
    tcase_add_test(tests, a_numbered_name_means_all_the_scenes_frames);
    tcase_add_loop_test(tests, only_a_placeholder_takes_the_number, 0, XR_COUNT(names));
    tcase_add_test(tests, split_ranges_give_the_same_files);
    tcase_add_test(tests, raw_frames_follow_one_another);
    tcase_add_test(tests, png_frames_can_be_piped);
    tcase_add_test(tests, a_terminal_gets_progress_and_no_pixels);
}
