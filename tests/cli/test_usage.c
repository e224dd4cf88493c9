/* Parsing, help, the man page and completion. */
#include <xrast/raster.h>

#include "base/task.h"
#include "support/command.h"
#include "support/suite.h"

static const struct {
    const char *words, *message;
} mistakes[] = {
    {"", "Usage: xrast COMMAND"},
    {"rendr", "unknown command 'rendr'; did you mean 'render'?"},
    {"frobnicate", "the choices are render, "},
    {"scene.json", "xrast render scene.json -o out.png"},
    {"help benhc", "did you mean 'bench'?"},
    {"render", "render needs INPUT"},
    {"render a.json b.json", "'b.json' is one word too many"},
    {"info -- --json", "'--json' is one word too many"},
    {"render a.json --sise=1x1", "unknown option '--sise'; did you mean '--size'?"},
    {"render a.json -size 1x1", "did you mean '--size'?"},
    {"info --size 1x1", "unknown option '--size'"},
    {"render a.json -o", "-o needs a value: -o FILE"},
    {"render a.json -o --alpha", "-o needs a value"},
    {"render a.json -o ''", "--output takes a name"},
    {"render a.json --alpha=no", "--alpha takes no value"},
    {"render a.json --size 64", "not '64'"},
    {"render a.json --size 0x4", "sides from 1 to 16384"},
    {"render a.json --size 4x16385", "sides from 1 to 16384"},
    {"render a.json --size 4294967297x1", "sides from 1 to 16384"},
    {"render a.json --threads 0", "from 1 to 256"},
    {"render a.json --threads 257", "from 1 to 256"},
    {"render a.json --threads -1", "from 1 to 256"},
    {"render a.json --time nan", "--time takes a number"},
    {"render a.json --time 1,5", "such as 1.5"},
    {"render a.json --until 1.5", "--until takes a whole number"},
    {"explain a.json 0 0 --samples 3", "the choices are 1, 2, 4, 8"},
    {"test . --graphics-api direct3", "did you mean 'direct3d'?"},
    {"render a.json --fps 0", "a number above 0"},
    {"render a.json --frames 5-4", "--frames takes"},
    {"render a.json --frames 5-", "--frames takes"},
    {"render a.json --backend refrence", "did you mean 'reference'?"},
    {"render a.json", "say where the picture goes"},
    {"render a.json -o a.jpg", "use .png"},
    {"render a.json -o a.png --fps 30", "--fps needs frames"},
    {"render a.json -o a.png --frames 0-1", "every frame would replace 'a.png'"},
    {"render a.json -o a%s%n.png --frames all", "every frame would replace"},
    {"render a.json -o a%d.png --dump buffers", "every frame would replace 'buffers'"},
    {"render a.json -o a.png --wall b.shader", "are for previews"},
    {"render a.cginc -o a.png", "give the .shader that includes it"},
    {"bench a.json --runs 1000001", "at most 1000000"},
};

START_TEST(a_mistake_is_named)
{
    const command_result result = run_expecting(2, "xrast %s", mistakes[_i].words);
    assert_contains(result.err, mistakes[_i].message);
    ck_assert_str_eq(result.out, "");
}
END_TEST

START_TEST(the_version_is_the_librarys)
{
    ck_assert_str_eq(run_expecting(0, "xrast --version").out, "xrast " XRAST_VERSION "\n");
}
END_TEST

START_TEST(every_command_has_help_with_an_example)
{
    assert_contains(run_expecting(0, "xrast --help").out, "Examples:\n  xrast render");
    const command_result result =
        run_expecting(0, "for name in $(xrast complete '' | cut -f1); do\n"
                         "  xrast $name --help | grep -q \"^  xrast $name\" && echo $name &&\n"
                         "  [ \"$(xrast help $name)\" = \"$(xrast $name -h)\" ] || exit 1\n"
                         "done");
    assert_contains(result.out, "render\n");
}
END_TEST

START_TEST(the_man_page_is_current)
{
    const command_result result = run_command("xrast help --man | diff - docs/xrast.1");
    ck_assert_msg(result.status == 0, "run: build/xrast help --man >docs/xrast.1\n%.1000s", result.out);
}
END_TEST

static const struct {
    const char *words, *offered;
} completions[] = {
    {"ren", "render\n"},
    {"--v", "--version\n"},
    {"help be", "bench\n"},
    {"render a.json --thr", "--threads\n"},
    {"render --backend ref", "reference\n"},
    {"render -o ''", ""},
    {"render sce", ""},
    {"nothing --", ""},
};

START_TEST(completion_offers_what_may_follow)
{
    ck_assert_str_eq(run_expecting(0, "xrast complete %s | cut -f1", completions[_i].words).out,
                     completions[_i].offered);
}
END_TEST

START_TEST(info_lists_the_back_ends)
{
    const char *json = run_expecting(0, "xrast info --json | tr -d ' \\n'").out;
    assert_contains(json, "{\"version\":\"" XRAST_VERSION "\",");
    assert_contains(json, "\"backends\":[\"reference\"");
    const char *text = run_expecting(0, "xrast info | sed -n 's/^default *//p' | tr -d '\\n'").out;
    ck_assert_str_eq(text, xrast_backend_default());
}
END_TEST

START_TEST(text_that_cannot_be_written_is_an_error)
{
    assert_contains(run_expecting(2, "xrast info >&-").err, "cannot write to standard output");
}
END_TEST

const char suite_name[] = "cli/usage";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mistake_is_named, 0, XR_COUNT(mistakes));
    tcase_add_test(tests, the_version_is_the_librarys);
    tcase_add_test(tests, every_command_has_help_with_an_example);
    tcase_add_test(tests, the_man_page_is_current);
    tcase_add_loop_test(tests, completion_offers_what_may_follow, 0, XR_COUNT(completions));
    tcase_add_test(tests, info_lists_the_back_ends);
    tcase_add_test(tests, text_that_cannot_be_written_is_an_error);
}
