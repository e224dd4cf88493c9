/* xrast test: from its options to xrast_test_scenes, and from the results to an exit status. */
#include <string.h>
#include <xrast/golden.h>

#include "base/path.h"
#include "cli/session.h"

XR_DEFINE_ADOPT(adopt_run, xrast_test_run, xrast_test_run_destroy)

typedef struct printer {
    FILE *stream;
    const xrast_diagnostics *messages;
    size_t printed; /* of the messages */
    cli_progress *bar;
} printer;

/* A test's own messages come before its result, so that the summary is the last line. */
static void print_progress(void *user, const xrast_test_progress *progress)
{
    printer *out = user;
    if (*progress->text || out->printed < xrast_diagnostics_count(out->messages)) {
        cli_progress_wipe(out->bar);
        out->printed = cli_print_diagnostics_from(out->messages, out->printed);
        fputs(progress->text, out->stream);
        fflush(out->stream);
    }
    if (progress->done < progress->total) {
        cli_progress_update(out->bar, (int64_t)progress->done, (int64_t)progress->total);
    }
}

/* Which files the scenes read is known only after the run. The endings of most of them, and of the goldens
 * and scenes that a filter leaves out, can be refused before it. */
static void check_junit_path(xr_task *task, const char *path)
{
    if (cli_names_other_format(path, ".xml") && xr_os_status(path).kind == XR_FILE_REGULAR) {
        xr_fail(
            task, XR_NOWHERE, "output-is-input",
            "writing '%s' would replace a file of a kind that tests read; choose a name that ends in .xml",
            path);
    }
    cli_check_ending(task, path, ".xml");
}

static void check_usage(xr_task *task, const cli_arguments *arguments)
{
    if (arguments->tolerance.value > UINT8_MAX) {
        xr_fail(task, XR_NOWHERE, "bad-value", "--tolerance takes levels from 0 to 255");
    }
    if (arguments->tap && arguments->json) {
        xr_fail(task, XR_NOWHERE, "bad-usage", "--tap and --json both use standard output; choose one");
    }
    if (arguments->junit) {
        /* Both the name and, if it is a link, the file that it leads to. */
        check_junit_path(task, arguments->junit);
        check_junit_path(
            task, xr_is_standard_output(arguments->junit) ? "-" : xr_path_resolve(task, arguments->junit));
    }
}

static xrast_test_desc describe_tests(xr_task *task, const cli_arguments *arguments)
{
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = arguments->golden;
    desc.failures = arguments->failures;
    desc.update = arguments->update;
    /* Any one of these replaces all the limits of xrast-golden.json, so the others are then 0. */
    if (arguments->tolerance.given || arguments->depth_tolerance.given || arguments->max_pixels.given) {
        const xrast_test_limits limits = {arguments->tolerance.value, arguments->depth_tolerance.value,
                                          arguments->max_pixels.value};
        desc.limits = xr_copy(task, &limits, sizeof limits);
    }
    desc.filters = arguments->filters.items;
    desc.filter_count = arguments->filters.count;
    desc.shard = arguments->shard.number;
    desc.shard_count = arguments->shard.count;
    desc.scene = cli_scene_desc(arguments);
    desc.context.backend = arguments->backend;
    desc.context.threads = arguments->threads.value;
    desc.time = arguments->time.given ? &arguments->time.value : NULL;
    desc.last_draw = arguments->until.given ? arguments->until.value : XRAST_ALL_DRAWS;
    desc.progress_format = arguments->json  ? XRAST_REPORT_JSON
                           : arguments->tap ? XRAST_REPORT_TAP
                                            : XRAST_REPORT_TEXT;
    return desc;
}

/* The run has its own list of messages, which are printed among the results as they come. The task's list
 * would be printed a second time at the end. */
static cli_status run_test(xr_task *task, const cli_arguments *arguments)
{
    check_usage(task, arguments);
    xr_guard *guard = xr_guard_create(task);
    xrast_diagnostics *messages = xr_make_diagnostics(task);
    printer out = {xr_is_standard_output(arguments->junit) ? stderr : stdout, messages,
                   .bar = cli_progress_start(task)};
    xrast_test_desc desc = describe_tests(task, arguments);
    desc.progress = print_progress;
    desc.user = &out;
    /* The library keeps its own outputs off the inputs. The JUnit file is written here, so for that this
     * guard must hear of them too. */
    desc.scene.file_read = arguments->junit ? xr_guard_add_input : NULL;
    desc.scene.user = guard;

    xrast_test_run *made = xrast_test_scenes(arguments->operands.items[0], &desc, messages);
    cli_progress_wipe(out.bar);
    cli_print_diagnostics_from(messages, out.printed);
    const xrast_test_run *run = adopt_run(task, made);
    if (arguments->junit) {
        const char *xml = xrast_test_report(run, XRAST_REPORT_JUNIT);
        xr_guard_write(task, guard, arguments->junit, xml, strlen(xml));
    }
    const cli_status of_messages = cli_diagnostics_status(messages, arguments->strict);
    /* A test that could not be carried out has left an error among the messages, which gives status 2. */
    const bool failed = xrast_test_run_status(run) >= XRAST_TEST_FAILED ||
                        (arguments->strict && xrast_test_run_orphan(run, 0));
    return failed && of_messages == CLI_DONE ? CLI_FAILED : of_messages;
}

static const cli_option options[] = {
    {"--golden", NULL, "DIR", CLI_TEXT, CLI_FIELD(golden),
     "The folder of goldens. Without it, only the scenes' expectations are checked."},
    {"--update", NULL, NULL, CLI_FLAG, CLI_FIELD(update),
     "Write the goldens that are missing or differ. It refuses a picture that fails an expectation, is blank "
     "or holds a stand-in, and leaves another renderer's images alone."},
    {"--filter", NULL, "PATTERN", CLI_LIST, CLI_FIELD(filters),
     "Test only the scenes whose relative path contains this text or matches it as a glob. May be repeated."},
    {"--shard", NULL, "I/N", CLI_SHARD, CLI_FIELD(shard),
     "Run part I of N, counting from 1, to split a suite among machines."},
    {"--tolerance", NULL, "LEVELS", CLI_INTEGER, CLI_FIELD(tolerance),
     "A colour differs only if a channel is further off than this. The default is 0."},
    {"--depth-tolerance", NULL, "STEPS", CLI_INTEGER, CLI_FIELD(depth_tolerance), "The same for depth."},
    {"--max-pixels", NULL, "N", CLI_INTEGER, CLI_FIELD(max_pixels),
     "Let this many pixels differ in each buffer. The default is 0."},
    {"--failures", NULL, "DIR", CLI_TEXT, CLI_FIELD(failures),
     "Leave the pictures and the HTML page of failures here. The default is the goldens' folder with "
     "\"-failures\" after its name."},
    {"--junit", NULL, "FILE", CLI_TEXT, CLI_FIELD(junit), "Also write the results as JUnit XML."},
    {"--tap", NULL, NULL, CLI_FLAG, CLI_FIELD(tap), "Print the results as TAP."},
};

static const cli_option_group group = {"Testing", options, XR_COUNT(options)};

const cli_command cli_test_command = {
    .name = "test",
    .operands = "SCENES",
    .summary = "Hold scenes to their golden images and expectations",
    .description = "Draws one input, or every .json and .unity scene under a folder and the other inputs "
                   "there that have a golden. It compares colour, depth and stencil exactly with the golden "
                   "at the same relative path, and checks each scene's \"expect\". A failure names its "
                   "likely cause and the command that accepts it, and exits with status 1. Goldens that have "
                   "no input are listed, and fail only under --strict.",
    .groups = {&group, &cli_drawing_options, &cli_json_options},
    .examples = {{"Make the goldens, or accept a change", "xrast test scenes --golden golden --update"},
                 {"Test", "xrast test scenes --golden golden"},
                 {"Some of them, for CI",
                  "xrast test scenes --golden golden --filter 'xray/*' --junit results.xml"}},
    .run = run_test,
};
