/* The Check header, and the library's side of testing. */
#include <xrast/check.h>

#include "support/command.h"
#include "support/faults.h"
#include "support/in_task.h"
#include "support/scratch.h"
#include "support/suite.h"
#include "tools/golden/files.h"

static xrast_target *target;
static char message[XRAST_CK_MESSAGE_SIZE];

static void make_target(void)
{
    unsetenv("XRAST_UPDATE");
    target = xrast_target_create(3, 2, NULL);
    xrast_target_set_pixel(target, 2, 1,
                           (xrast_pixel){.color = {10, 20, 30, 40}, .depth = 0x123456, .stencil = 7});
}

static void destroy_target(void)
{
    xrast_target_destroy(target);
}

#define assert_refused(call, words)      \
    do {                                 \
        ck_assert(!(call));              \
        assert_contains(message, words); \
    } while (0)

START_TEST(probes_accept_only_the_right_values)
{
    int32_t x = 2;
    ck_assert_xrast_color(target, x++, 1, 10, 20, 30, 40);
    ck_assert_int_eq(x, 3);
    ck_assert_xrast_color_tol(target, 2, 1, 12, 18, 30, 41, 2);
    ck_assert_xrast_depth(target, 0, 0, XRAST_DEPTH_MAX);
    ck_assert_xrast_depth_tol(target, 2, 1, 0x123459, 3);
    ck_assert_xrast_stencil(target, 2, 1, 7);
    for (int channel = 0; channel < 4; channel++) {
        int color[4] = {10, 20, 30, 40};
        color[channel] += 2;
        assert_refused(xrast_ck_color(message, target, 2, 1, color[0], color[1], color[2], color[3], 1),
                       "at (2, 1) is (10, 20, 30, 40), not");
    }
    assert_refused(xrast_ck_number(message, target, 2, 1, XRAST_BUFFER_DEPTH, 0x123459, 2),
                   "depth at (2, 1) is 1193046");
    assert_refused(xrast_ck_number(message, target, 2, 1, XRAST_BUFFER_STENCIL, 7 + 256, 0), "is 7, not 263");
    assert_refused(xrast_ck_number(message, target, 3, 1, XRAST_BUFFER_STENCIL, 0, 0),
                   "outside the target of 3x2");
    assert_refused(xrast_ck_color(message, target, 0, -1, 0, 0, 0, 0, 0), "outside");
}
END_TEST

START_TEST(a_target_is_held_to_its_goldens)
{
    assert_refused(xrast_ck_golden(message, target, "a/b", "golden"),
                   "XRAST_UPDATE=1\nFAILED  a/b\n        missing golden");
    setenv("XRAST_UPDATE", "1", 1);
    ck_assert_xrast_golden(target, "golden", "a/b");
    unsetenv("XRAST_UPDATE");
    ck_assert_xrast_golden(target, "golden", "a/b");
    xrast_target_set_pixel(target, 2, 1,
                           (xrast_pixel){.color = {10, 20, 30, 40}, .depth = 0x123456, .stencil = 6});
    assert_refused(xrast_ck_golden(message, target, "a/b", "golden"), "(2, 1) was 7 and is 6");
    assert_refused(xrast_ck_golden(message, target, "a/b", NULL), "no-goldens");
    assert_refused(xrast_ck_scene(message, "absent.json", "golden"), "absent.json");
}
END_TEST

static const xrast_target_desc formats[] = {
    {70, 6, XRAST_COLOR_RGBA8, XRAST_DEPTH_24_STENCIL_8, .samples = 1},
    {9, 66, XRAST_COLOR_RGBA16F, XRAST_DEPTH_FLOAT_STENCIL_8, .samples = 4},
};

/* The sizes have whole stamps in two tiles, and pixels left over on both sides. */
TASK_TEST(a_checksum_covers_every_pixel_of_its_buffer)
{
    xrast_target *drawn = xrast_target_create_from(&formats[_i], NULL);
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        const xr_file_bytes file = {"file", 4};
        const char *before = xr_has_plane(drawn, plane) ? xr_checksum_line(task, drawn, plane, file) : NULL;
        for (int32_t i = 0; before && i < formats[_i].width * formats[_i].height; i++) {
            const int32_t x = i % formats[_i].width, y = i / formats[_i].width;
            const xrast_pixel was = xrast_target_pixel(drawn, x, y);
            xrast_pixel is = was;
            is.color[i % 4] = plane == XR_PLANE_COLOR ? 255 : 0;
            is.half[i % 4] = plane == XR_PLANE_COLOR ? 0x3C00 : plane == XR_PLANE_HALF;
            is.depth -= plane == XR_PLANE_DEPTH;
            is.stencil = plane == XR_PLANE_STENCIL;
            xrast_target_set_pixel(drawn, x, y, is);
            ck_assert_str_ne(xr_checksum_line(task, drawn, plane, file), before);
            xrast_target_set_pixel(drawn, x, y, was);
        }
        ck_assert(!before || strcmp(xr_checksum_line(task, drawn, plane, file), before) == 0);
    }
    xrast_target_destroy(drawn);
}

TASK_TEST(a_checksum_covers_every_byte_of_its_file)
{
    uint8_t bytes[77] = {0};
    const xr_file_bytes file = {bytes, sizeof bytes};
    const char *before = xr_checksum_line(task, target, XR_PLANE_COLOR, file);
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = 0x80;
        ck_assert_str_ne(xr_checksum_line(task, target, XR_PLANE_COLOR, file), before);
        bytes[i] = 0;
    }
    ck_assert_str_ne(xr_checksum_line(task, target, XR_PLANE_COLOR, (xr_file_bytes){bytes, 76}), before);
}

START_TEST(an_unfinished_or_untouched_target_is_no_golden)
{
    setenv("XRAST_UPDATE", "1", 1);
    xrast_target *fresh = xrast_target_create(8, 8, NULL);
    assert_refused(xrast_ck_golden(message, fresh, "a", "golden"), "nothing was drawn");
    xrast_context *context = xrast_context_create(NULL, NULL);
    xrast_clear_desc clear = xrast_clear_desc_default();
    clear.color[0] = 1;
    ck_assert(xrast_clear(context, fresh, &clear, NULL));
    assert_refused(xrast_ck_golden(message, fresh, "a", "golden"), "call xrast_finish");
    assert_refused(xrast_ck_color(message, fresh, 0, 0, 0, 0, 0, 0, 0), "call xrast_finish");
    run_expecting(1, "test -e golden");
    ck_assert(xrast_finish(context, NULL));
    ck_assert_xrast_golden(fresh, "golden", "a");
    xrast_context_destroy(context);
    xrast_target_destroy(fresh);
}
END_TEST

START_TEST(the_null_of_a_failed_call_is_an_error)
{
    assert_refused(xrast_ck_golden(message, NULL, "a", "golden"), "null-argument");
    assert_refused(xrast_ck_scene(message, NULL, "golden"), "null-argument");
    assert_refused(xrast_ck_color(message, NULL, 0, 0, 0, 0, 0, 0, 0), "is NULL");
    ck_assert_int_eq(xrast_test_run_status(NULL), XRAST_TEST_ERROR);
    ck_assert(!xrast_test_run_result(NULL, 0) && !xrast_test_run_orphan(NULL, 0) &&
              !xrast_test_run_page(NULL));
    ck_assert_str_eq(xrast_test_report(NULL, XRAST_REPORT_TEXT), "");
}
END_TEST

typedef struct listener {
    char text[512];
    bool first_came_before_last;
} listener;

static void listen_to(void *user, const xrast_test_progress *progress)
{
    listener *heard = user;
    const size_t length = strlen(heard->text);
    heard->first_came_before_last |= *progress->text && progress->done < progress->total;
    snprintf(heard->text + length, sizeof heard->text - length, "%s", progress->text);
}

START_TEST(results_are_handed_on_as_they_come)
{
    run_expecting(0, "for name in a b c; do cp \"$REPOSITORY/tests/cli/square.json\" $name.json; done");
    listener heard = {0};
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = "golden";
    desc.context.threads = 1;
    desc.progress = listen_to;
    desc.progress_format = XRAST_REPORT_TAP;
    desc.user = &heard;
    desc.update = true;
    xrast_test_run *run = xrast_test_scenes(".", &desc, NULL);
    ck_assert(heard.first_came_before_last);
    ck_assert_str_eq(heard.text, xrast_test_report(run, XRAST_REPORT_TAP));
    assert_contains(heard.text, "ok 3 - c\n");
    xrast_test_run_destroy(run);
}
END_TEST

START_TEST(fails_on_purpose)
{
    ck_assert_xrast_stencil(target, 2, 1, 8);
}
END_TEST

START_TEST(a_failed_assertion_fails_its_test)
{
    TCase *inner = tcase_create("inner");
    tcase_add_test(inner, fails_on_purpose);
    Suite *suite = suite_create("inner");
    suite_add_tcase(suite, inner);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_SILENT);
    ck_assert_int_eq(srunner_ntests_failed(runner), 1);
    TestResult **failures = srunner_failures(runner);
    ck_assert_str_eq(tr_msg(failures[0]), "the stencil at (2, 1) is 7, not 8; tolerance 0");
    assert_contains(tr_lfile(failures[0]), "test_library.c");
    free(failures);
    srunner_free(runner);
}
END_TEST

/* The target has changed, so only an error or a failure is a right answer. */
static bool attempt_failing_test(void *data, xrast_diagnostics *diagnostics)
{
    bool *passed = data;
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = "golden";
    desc.context.threads = 1;
    xrast_test_run *run = xrast_test_target(target, "a", &desc, diagnostics);
    const xrast_test_status status = run ? xrast_test_run_status(run) : XRAST_TEST_ERROR;
    *passed |= status < XRAST_TEST_FAILED;
    xrast_test_run_destroy(run);
    return status == XRAST_TEST_FAILED;
}

START_TEST(running_out_of_memory_never_passes_a_test)
{
    setenv("XRAST_UPDATE", "1", 1);
    ck_assert_xrast_golden(target, "golden", "a");
    xrast_target_set_pixel(target, 2, 1,
                           (xrast_pixel){.color = {10, 20, 30, 41}, .depth = 0x123456, .stencil = 7});
    bool passed = false;
    ck_assert_uint_gt(fail_each_allocation(attempt_failing_test, &passed), 20);
    ck_assert(!passed);
}
END_TEST

const char suite_name[] = "golden/library";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_checked_fixture(tests, make_target, destroy_target);
    tcase_add_test(tests, probes_accept_only_the_right_values);
    tcase_add_test(tests, a_target_is_held_to_its_goldens);
    tcase_add_loop_test(tests, a_checksum_covers_every_pixel_of_its_buffer, 0, XR_COUNT(formats));
    tcase_add_test(tests, a_checksum_covers_every_byte_of_its_file);
    tcase_add_test(tests, an_unfinished_or_untouched_target_is_no_golden);
    tcase_add_test(tests, the_null_of_a_failed_call_is_an_error);
    tcase_add_test(tests, results_are_handed_on_as_they_come);
    tcase_add_test(tests, a_failed_assertion_fails_its_test);
    tcase_add_test(tests, running_out_of_memory_never_passes_a_test);
}
