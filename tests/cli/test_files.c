/* No failure loses a file or leaves half of one, and --watch follows every file that was read. */
#include <signal.h>
#include <time.h>

#include "square.h"
#include "support/command.h"
#include "support/pictures.h"
#include "support/scratch.h"
#include "support/suite.h"

static const char textured_scene[] =
    "{\"width\": 4, \"height\": 4, \"cameras\": [{\"position\": [0, 0, -0.5]}], \"objects\": [{\"mesh\": "
    "\"quad\", "
    "\"material\": {\"shader\": \"unlit\", \"properties\": {\"_MainTex\": \"maps/color.png\"}}}]}";

/* The limit only ends a test that would hang. */
static void wait_until(const char *condition)
{
    for (int tries = 0; run_command("%s", condition).status != 0; tries++) {
        ck_assert_msg(tries < 6000, "never true: %s", condition);
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    }
}

START_TEST(an_output_never_replaces_an_input)
{
    put_file("a.json", textured_scene);
    run_expecting(0, "mkdir maps && xrast render" SQUARE "-o maps/color.png && cp maps/color.png kept &&"
                     "ln -s a.json link.png && ln maps/color.png 1.png");
    static const char *const outputs[] = {"-o ./maps/../maps/color.png", "-o link.png",
                                          "--dump maps -o new.png", "-o %d.png --frames 1-2"};
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        assert_contains(run_expecting(2, "xrast render a.json %s", outputs[i]).err, "[output-is-input]");
    }
    assert_file_holds("a.json", textured_scene);
    run_expecting(0, "cmp maps/color.png kept && cmp 1.png kept");
    ck_assert_uint_eq(count_folder_entries("maps"), 1);
    ck_assert_uint_eq(count_folder_entries("."), 5);
}
END_TEST

START_TEST(a_failure_keeps_the_old_file)
{
    put_file("a.png", "old");
    /* Under make coverage, the limit would also cut gcov's own files short. */
    run_expecting(2,
                  "export GCOV_PREFIX=/dev/null GCOV_ERROR_FILE=/dev/null; ulimit -f 1; xrast render" SQUARE
                  "--size 2000x1000 -o a.png");
    run_expecting(2, "xrast render" SQUARE "--set nobody.queue=1 -o a.png");
    assert_contains(run_expecting(2, "xrast render" SQUARE "-o absent/a.png").err, "folder does not exist");
    assert_contains(run_expecting(2, "xrast render" SQUARE "-o /dev/full --frames all").err, "No space left");
    run_expecting(2, "xrast render" SQUARE "--dump a.png");
    assert_file_holds("a.png", "old");
    ck_assert_uint_eq(count_folder_entries("."), 1);
}
END_TEST

START_TEST(a_closed_pipe_stops_the_frames)
{
    const command_result result = run_expecting(
        0, "{ xrast render" SQUARE "--raw --frames 0-2000000000; echo \"status $?\" >&2; } | head -c 1");
    assert_contains(result.err, "standard output");
    assert_contains(result.err, "status 2\n");
}
END_TEST

START_TEST(an_interrupt_leaves_only_whole_files)
{
    const pid_t process = start_xrast("render" SQUARE "--frames 10-2000000000 --threads 2 -o %d.png");
    wait_until("test -e 20.png");
    kill(process, SIGINT);
    ck_assert_int_eq(finish_xrast(process).status, 128 + SIGINT);
    ck_assert_str_eq(run_expecting(0, "ls -A | xargs cksum | cut -d' ' -f1 | sort -u | grep -c .").out,
                     "1\n");
    ck_assert_str_eq(run_command("ls -A | grep -v '^[0-9]*.png$'").out, "");
}
END_TEST

START_TEST(watch_outlives_errors_and_follows_each_file)
{
    put_file("a.json", "{");
    put_file("log", "");
    run_expecting(0, "mkdir maps out && xrast render" SQUARE "--time 0.2 --size 2x8 -o out/green.png &&"
                     "xrast render" SQUARE "--until 0 -o out/red.png");
    const pid_t process = start_xrast("render a.json -o out/a.png --watch 2>log");
    wait_until("grep -q 'not drawn' log");
    put_file("a.json", textured_scene);
    wait_until("grep -q 'maps/color.png' log");
    run_expecting(0, "cp out/red.png maps/color.png");
    wait_until("test -e out/a.png");
    ck_assert_uint_eq(picture_pixel("out/a.png", 2, 2), RED);
    run_expecting(0, "mv out/a.png out/first.png && mv out/green.png maps/color.png");
    wait_until("test -e out/a.png && ! cmp -s out/a.png out/first.png");
    ck_assert_uint_eq(picture_pixel("out/a.png", 2, 2), GREEN);
    kill(process, SIGINT);
    ck_assert_int_eq(finish_xrast(process).status, 128 + SIGINT);
}
END_TEST

START_TEST(watch_ends_if_it_cannot_write)
{
    run_expecting(2, "xrast render" SQUARE "--watch -o absent/a.png");
}
END_TEST

const char suite_name[] = "cli/files";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, an_output_never_replaces_an_input);
    tcase_add_test(tests, a_failure_keeps_the_old_file);
    tcase_add_test(tests, a_closed_pipe_stops_the_frames);
    tcase_add_test(tests, an_interrupt_leaves_only_whole_files);
    tcase_add_test(tests, watch_outlives_errors_and_follows_each_file);
    tcase_add_test(tests, watch_ends_if_it_cannot_write);
}
