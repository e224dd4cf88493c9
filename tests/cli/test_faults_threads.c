/* Whichever allocation or thread fails, a command leaves only right files. It runs inside this program, where
 * faults can be planned. */
#include <stdio.h>

#include "cli/command.h"
#include "support/command.h"
#include "support/faults.h"
#include "support/scratch.h"
#include "support/suite.h"

static bool run(const char *const *words, xrast_diagnostics *diagnostics)
{
    return cli_run((char *const *)words, diagnostics) == CLI_DONE;
}

/* Each attempt has a folder of its own. */
static bool attempt_render(void *count, xrast_diagnostics *diagnostics)
{
    char dump[32], picture[64];
    snprintf(dump, sizeof dump, "out/%zu/%%d", ++*(size_t *)count);
    snprintf(picture, sizeof picture, "%s/frame.png", dump);
    return run((const char *[]){"render", "a.json", "--frames", "0-1", "--threads", "2", "--dump", dump, "-o",
                                picture, "--stats", "--json", "-I", ".", "--set", "a.ZWrite=On", NULL},
               diagnostics);
}

static bool attempt_bench(void *data, xrast_diagnostics *diagnostics)
{
    (void)data;
    return run((const char *[]){"bench", "a.json", "--runs", "1", "--json", NULL}, diagnostics);
}

static void put_scene(void)
{
    run_expecting(0, "cp \"$REPOSITORY/tests/scene/files/small.shader\" .");
    put_file("a.json", "{\"width\": 4, \"height\": 4, \"objects\": [{\"name\": \"a\", \"mesh\": \"quad\", "
                       "\"material\": {\"shader\": \"small.shader\"}}]}");
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stdout));
}

START_TEST(render_leaves_only_right_files)
{
    size_t attempts = 0;
    put_scene();
    ck_assert_uint_gt(fail_each_allocation(attempt_render, &attempts), 50);
    /* Nothing moves, so there are just four kinds of file. */
    ck_assert_str_eq(
        run_expecting(
            0, "find out -type f -exec cksum {} + | sed 's| out/.*/| |' | sort -u | cut -d' ' -f3 | sort")
            .out,
        "color.png\ndepth.png\nframe.png\nstencil.png\n");
    run_expecting(0, "rm -r out");
}
END_TEST

START_TEST(bench_fails_cleanly)
{
    put_scene();
    ck_assert_uint_gt(fail_each_allocation(attempt_bench, NULL), 50);
}
END_TEST

const char suite_name[] = "cli/faults";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, render_leaves_only_right_files);
    tcase_add_test(tests, bench_fails_cleanly);
}
