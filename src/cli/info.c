#include <xrast/raster.h>

#include "cli/command.h"
#include "cli/json.h"

static void print_json(xrast_context_desc defaults, xrast_diagnostics *diagnostics)
{
    cli_json json = {.stream = stdout, .diagnostics = diagnostics};
    cli_json_begin_object(&json, NULL);
    cli_json_string(&json, "version", xrast_version());
    cli_json_integer(&json, "arithmetic_version", XRAST_ARITHMETIC_VERSION);
    cli_json_begin_array(&json, "backends");
    for (size_t i = 0; xrast_backend_name(i); i++) {
        cli_json_string(&json, NULL, xrast_backend_name(i));
    }
    cli_json_end_array(&json);
    cli_json_string(&json, "backend", defaults.backend);
    cli_json_integer(&json, "threads", defaults.threads);
    cli_json_end_object(&json);
}

static void print_text(xrast_context_desc defaults)
{
    printf("version     %s\narithmetic  version %d\nback ends  ", xrast_version(), XRAST_ARITHMETIC_VERSION);
    for (size_t i = 0; xrast_backend_name(i); i++) {
        printf(" %s", xrast_backend_name(i));
    }
    printf("\ndefault     %s\nthreads     %u\n", defaults.backend, defaults.threads);
}

static cli_status run_info(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    xrast_context *context = xrast_context_create(NULL, diagnostics);
    if (!context) {
        return CLI_BAD_INPUT;
    }
    if (arguments->json) {
        print_json(xrast_context_describe(context), diagnostics);
    } else {
        print_text(xrast_context_describe(context));
    }
    xrast_context_destroy(context);
    return CLI_DONE;
}

const cli_command cli_info_command = {
    .name = "info",
    .operands = "",
    .summary = "Show the version, and the back ends that run on this CPU",
    .description =
        "Shows the versions of the program and of its arithmetic, the back ends that run on this CPU, "
        "and the back end and thread count that are used by default.",
    .groups = {&cli_json_options},
    .examples = {{"For a bug report or a CI log", "xrast info"}},
    .run = run_info,
};
