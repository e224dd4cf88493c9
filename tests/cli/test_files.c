/* No failure loses a file or leaves half of one, and --watch follows every file that was read. */
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "base/task.h"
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
        ck_assert_msg(tries < 2000, "never true: %s", condition);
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
    for (size_t i = 0; i < XR_COUNT(outputs); i++) {
        assert_contains(run_expecting(2, "xrast render a.json %s", outputs[i]).err, "[output-is-input]");
    }
    assert_file_holds("a.json", textured_scene);
    run_expecting(0, "cmp maps/color.png kept && cmp 1.png kept");
    ck_assert_uint_eq(count_folder_entries("maps"), 1);
    ck_assert_uint_eq(count_folder_entries("."), 5);
}
END_TEST

static const struct {
    const char *words, *id;
} clashes[] = {
    {SQUARE "--dump d -o d/depth.png", "output-twice"},
    {SQUARE "--dump d/ -o ./d/../d/color.png", "output-twice"},
    {SQUARE "--dump d%d -o d%d/stencil.png", "output-twice"},
    {SQUARE "--raw -o d.png", "bad-output"},
    {"a.shader --save-scene d -o d", "output-twice"},
    {"a.shader --save-scene - --raw", "output-twice"},
    {"a.shader --save-scene a.json", "file-exists"},
    {SQUARE "--dump planted", "output-is-link"},
    {SQUARE "-o planted/%d.png --frames 1", "output-is-link"},
    {SQUARE "--dump planted/%d --frames 2", "output-is-link"},
};

START_TEST(outputs_that_would_lose_a_file_are_refused)
{
    put_file("a.json", textured_scene);
    put_file("a.shader", "Shader \"a\" { SubShader { Pass { } } }");
    run_expecting(
        0, "mkdir planted && cd planted && ln -s ../a.json depth.png && ln -s ../a.json 1.png && ln -s .. 2");
    assert_contains(run_expecting(2, "xrast render %s --size 8x8", clashes[_i].words).err, clashes[_i].id);
    assert_file_holds("a.json", textured_scene);
    ck_assert_uint_eq(count_folder_entries("."), 3);
    ck_assert_uint_eq(count_folder_entries("planted"), 3);
}
END_TEST

static const char *const printing_commands[] = {"explain a.shader 1 1", "check a.shader",
                                                "bench a.shader --runs 1"};

START_TEST(a_saved_scene_does_not_get_in_among_a_printed_result)
{
    put_file("a.shader", "Shader \"a\" { SubShader { Pass { } } }");
    const char *command = printing_commands[_i];
    assert_contains(run_expecting(2, "xrast %s --size 8x8 --save-scene - >out", command).err, "output-twice");
    assert_file_holds("out", "");
    run_expecting(0, "xrast %s --size 8x8 --save-scene a.json && test -s a.json", command);
}
END_TEST

START_TEST(a_frame_does_not_replace_a_file_of_another)
{
    run_expecting(0, "for n in 1 2 3 4 5 6 7 8 9 10; do mkdir d1$n; done");
    assert_contains(
        run_expecting(2, "xrast render" SQUARE "--frames 1-11 --dump d%%d -o d1%%d/depth.png").err,
        "output-twice");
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
#ifdef __linux__
    assert_contains(run_expecting(2, "xrast render" SQUARE "-o /dev/full --frames all").err, "No space left");
#endif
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

START_TEST(an_interrupt_of_many_writers_leaves_no_temporary_file)
{
    run_expecting(0, "mkdir s && for n in 1 2 3 4 5 6; do for m in 1 2 3 4 5 6 7 8; do cp" SQUARE
                     "s/$n$m.json; done; done && mkfifo pipe");
    /* The pipe has no reader, so the run cannot end before the signal. */
    const pid_t process = start_xrast("test s --golden g --update --threads 8 --junit pipe");
    wait_until("test -e g/13");
    kill(process, SIGINT);
    ck_assert_int_eq(finish_xrast(process).status, 128 + SIGINT);
    ck_assert_str_eq(run_expecting(0, "find g -name '.*'").out, "");
}
END_TEST

static const struct {
    const char *input, *arrival;
} latecomers[] = {
    {"m.obj", "cp red.png maps/late.png"},
    {"m.obj", "cp red.png maps/Late.PNG"},
    {"a.shader", "echo >maps/late.cginc"},
};

START_TEST(watch_draws_when_a_missing_file_arrives)
{
    put_file("m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
    put_file("m.mtl", "newmtl a\nmap_Kd maps/late.png\n");
    put_file("a.shader", "Shader \"a\" { SubShader { Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment "
                         "f\n#include \"maps/late.cginc\"\n"
                         "float4 v(float4 p : POSITION) : SV_POSITION { return p; }\nfloat4 f() : SV_Target "
                         "{ return 1; }\nENDCG } } }");
    run_expecting(0, "mkdir maps && touch log && xrast render" SQUARE "-o red.png");
    char words[128];
    snprintf(words, sizeof words, "render %s --size 8x8 -o a.png --watch 2>log", latecomers[_i].input);
    const pid_t process = start_xrast(words);
    wait_until("grep -q watching log");
    run_expecting(0, "%s", latecomers[_i].arrival);
    wait_until("test $(grep -c watching log) = 2");
    kill(process, SIGINT);
    finish_xrast(process);
    run_expecting(0, "tail -n 1 log | grep 'xrast: drawn'");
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
    tcase_add_loop_test(tests, outputs_that_would_lose_a_file_are_refused, 0, XR_COUNT(clashes));
    tcase_add_loop_test(tests, a_saved_scene_does_not_get_in_among_a_printed_result, 0,
                        XR_COUNT(printing_commands));
    tcase_add_test(tests, a_frame_does_not_replace_a_file_of_another);
    tcase_add_test(tests, a_failure_keeps_the_old_file);
    tcase_add_test(tests, a_closed_pipe_stops_the_frames);
    tcase_add_test(tests, an_interrupt_leaves_only_whole_files);
    tcase_add_test(tests, an_interrupt_of_many_writers_leaves_no_temporary_file);
    tcase_add_loop_test(tests, watch_draws_when_a_missing_file_arrives, 0, XR_COUNT(latecomers));
    tcase_add_test(tests, watch_outlives_errors_and_follows_each_file);
    tcase_add_test(tests, watch_ends_if_it_cannot_write);
}
