#include <string.h>
#include <xrast/file.h>
#include <xrast/golden.h>

#include "cli/frame_output.h"
#include "cli/json.h"
#include "cli/messages.h"
#include "cli/session.h"

static void print_changes(cli_json *json, const xrast_test_result *result)
{
    cli_json_begin_array(json, "changes");
    for (size_t i = 0; i < result->change_count; i++) {
        const xrast_difference *difference = &result->changes[i].difference;
        cli_json_begin_object(json, NULL);
        cli_json_string(json, "buffer", result->changes[i].buffer);
        cli_json_integer(json, "differing_pixels", (int64_t)difference->pixel_count);
        cli_json_integer(json, "largest_difference", difference->largest);
        cli_json_rect(json, "bounds", difference->bounds);
        cli_json_end_object(json);
    }
    cli_json_end_array(json);
}

static void print_suspect(cli_json *json, const xrast_test_suspect *suspect)
{
    cli_json_begin_object(json, NULL);
    cli_json_integer(json, "draw", (int64_t)suspect->draw);
    cli_json_string(json, "object", suspect->object);
    cli_json_integer(json, "pass", (int64_t)suspect->pass);
    for (xrast_outcome outcome = 0; outcome <= XRAST_OUTCOME_CULLED; outcome++) {
        cli_json_integer(json, xrast_outcome_name(outcome), (int64_t)suspect->pixels[outcome]);
    }
    cli_json_end_object(json);
}

static void print_result(cli_json *json, const xrast_test_result *result)
{
    cli_json_begin_object(json, NULL);
    cli_json_string(json, "name", result->name);
    cli_json_string(json, "scene", result->scene);
    cli_json_string(json, "status", xrast_test_status_name(result->status));
    cli_json_string(json, "details", result->details);
    print_changes(json, result);
    cli_json_begin_array(json, "draws");
    for (size_t i = 0; i < result->suspect_count; i++) {
        print_suspect(json, &result->suspects[i]);
    }
    cli_json_end_array(json);
    cli_json_end_object(json);
}

static void print_json(cli_json *json, const xrast_test_run *run)
{
    cli_json_begin_object(json, NULL);
    cli_json_boolean(json, "passed", xrast_test_run_status(run) < XRAST_TEST_FAILED);
    cli_json_integer(json, "arithmetic_version", XRAST_ARITHMETIC_VERSION);
    cli_json_begin_array(json, "tests");
    for (size_t i = 0; xrast_test_run_result(run, i); i++) {
        print_result(json, xrast_test_run_result(run, i));
    }
    cli_json_end_array(json);
    cli_json_begin_array(json, "orphans");
    for (size_t i = 0; xrast_test_run_orphan(run, i); i++) {
        cli_json_string(json, NULL, xrast_test_run_orphan(run, i));
    }
    cli_json_end_array(json);
    cli_json_string(json, "page", xrast_test_run_page(run));
    cli_json_end_object(json);
}

static bool write_junit(const char *path, const xrast_test_run *run, xrast_diagnostics *diagnostics)
{
    cli_inputs scenes = {0};
    for (size_t i = 0; xrast_test_run_result(run, i); i++) {
        cli_inputs_add(&scenes, xrast_test_run_result(run, i)->scene);
    }
    const char *xml = xrast_test_report(run, XRAST_REPORT_JUNIT);
    const bool written = cli_inputs_protect(&scenes, path, diagnostics) &&
                         xrast_file_write(path, xml, strlen(xml), diagnostics);
    cli_inputs_release(&scenes);
    return written;
}

/* The scenes' own messages come first, so that the summary is the last line. */
static cli_status report(const cli_arguments *arguments, const xrast_test_run *run,
                         xrast_diagnostics *diagnostics)
{
    const cli_status of_messages = cli_diagnostics_status(diagnostics, arguments->strict);
    cli_print_diagnostics(diagnostics);
    FILE *stream = cli_is_stdout(arguments->junit) ? stderr : stdout;
    if (arguments->json) {
        print_json(&(cli_json){.stream = stream, .diagnostics = diagnostics}, run);
    } else {
        fputs(xrast_test_report(run, arguments->tap ? XRAST_REPORT_TAP : XRAST_REPORT_TEXT), stream);
    }
    if ((arguments->junit && !write_junit(arguments->junit, run, diagnostics)) ||
        of_messages == CLI_BAD_INPUT) {
        return CLI_BAD_INPUT;
    }
    const bool failed = xrast_test_run_status(run) >= XRAST_TEST_FAILED ||
                        (arguments->strict && xrast_test_run_orphan(run, 0));
    return failed ? CLI_FAILED : of_messages;
}

static bool check_usage(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    if (arguments->tolerance.value > UINT8_MAX) {
        return cli_fail(diagnostics, "bad-value", "--tolerance takes levels from 0 to 255");
    }
    return !(arguments->tap && arguments->json) ||
           cli_fail(diagnostics, "bad-usage", "--tap and --json both use standard output; choose one");
}

static cli_status run_test(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    const xrast_test_limits limits = {arguments->tolerance.value, arguments->depth_tolerance.value,
                                      arguments->max_pixels.value};
    const bool limited =
        arguments->tolerance.given || arguments->depth_tolerance.given || arguments->max_pixels.given;
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = arguments->golden;
    desc.failures = arguments->failures;
    desc.update = arguments->update;
    desc.limits = limited ? &limits : NULL;
    desc.filters = arguments->filters.items;
    desc.filter_count = arguments->filters.count;
    desc.scene = cli_scene_desc(arguments);
    desc.context.backend = arguments->backend;
    desc.context.threads = arguments->threads.value;
    desc.time = arguments->time.given ? &arguments->time.value : NULL;
    desc.last_draw = arguments->until.given ? arguments->until.value : XRAST_ALL_DRAWS;

    xrast_test_run *run = check_usage(arguments, diagnostics)
                              ? xrast_test_scenes(arguments->operands.items[0], &desc, diagnostics)
                              : NULL;
    const cli_status status = run ? report(arguments, run, diagnostics) : CLI_BAD_INPUT;
    xrast_test_run_destroy(run);
    return status;
}

static const cli_option options[] = {
    {"--golden", NULL, "DIR", &cli_text_type, CLI_FIELD(golden),
     "The folder of goldens. Without it, only the scenes' expectations are checked."},
    {"--update", NULL, NULL, NULL, CLI_FIELD(update),
     "Write the goldens that are missing or differ, except where an expectation fails or a GPU drew them."},
    {"--filter", NULL, "PATTERN", &cli_list_type, CLI_FIELD(filters),
     "Test only the scenes whose relative path contains this text or matches it as a glob. May be repeated."},
    {"--tolerance", NULL, "LEVELS", &cli_integer_type, CLI_FIELD(tolerance),
     "A colour differs only if a channel is further off than this. The default is 0."},
    {"--depth-tolerance", NULL, "STEPS", &cli_integer_type, CLI_FIELD(depth_tolerance),
     "The same for depth."},
    {"--max-pixels", NULL, "N", &cli_integer_type, CLI_FIELD(max_pixels),
     "Let this many pixels differ in each buffer. The default is 0."},
    {"--failures", NULL, "DIR", &cli_text_type, CLI_FIELD(failures),
     "Leave the pictures and the HTML page of failures here. The default is the goldens' folder with "
     "\"-failures\" after its name."},
    {"--junit", NULL, "FILE", &cli_text_type, CLI_FIELD(junit), "Also write the results as JUnit XML."},
    {"--tap", NULL, NULL, NULL, CLI_FIELD(tap), "Print the results as TAP."},
};

static const cli_option_group group = {"Testing", options, CLI_COUNT(options)};

const cli_command cli_test_command = {
    .name = "test",
    .operands = "SCENES",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Hold scenes to their golden images and expectations",
    .description = "Draws every scene under a folder, or one scene, shader or mesh, and compares its colour, "
                   "depth and stencil "
                   "with the goldens at the same relative path, exactly. It also checks each scene's "
                   "\"expect\". A failure "
                   "names the draws that reached the changed pixels, and exits with status 1. Goldens that "
                   "have no scene are "
                   "listed, and fail only under --strict.",
    .groups = {&group, &cli_drawing_options, &cli_json_options},
    .examples = {{"Make the goldens, or accept a change", "xrast test scenes --golden golden --update"},
                 {"Test", "xrast test scenes --golden golden"},
                 {"Some of them, for CI",
                  "xrast test scenes --golden golden --filter 'xray/*' --junit results.xml"}},
    .run = run_test,
};
