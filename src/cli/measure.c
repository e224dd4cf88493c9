/* The commands that measure the machine: bench and info. */
#include <xrast/summary.h>

#include "cli/session.h"
#include "cli/terminal.h"

/* xrast bench */

static void print_timing(const xrast_bench_result *result)
{
    printf("%.3f ms a frame (median of %zu; min %.3f, max %.3f)\n", result->median_ms, result->frames,
           result->min_ms, result->max_ms);
    printf("%dx%d, draws %zu, back end %s, threads %u, serial share %.1f%%\n", result->width, result->height,
           result->draws, result->context.backend, result->context.threads, 100 * result->serial_share);
}

static cli_status run_bench(xr_task *task, const cli_arguments *arguments)
{
    if (arguments->runs.value > XRAST_MAX_BENCH_FRAMES) {
        xr_fail(task, XR_NOWHERE, "bad-value", "--runs takes at most %d", XRAST_MAX_BENCH_FRAMES);
    }
    const cli_session session = cli_session_open(task, arguments, xr_guard_create(task));
    const xrast_bench_desc desc = {&session.render, arguments->runs.value, arguments->duration.value};
    xrast_bench_result result;
    if (!xrast_scene_bench(session.scene, session.context, session.target, &desc, &result,
                           task->diagnostics)) {
        xr_abandon(task);
    }
    if (arguments->json) {
        cli_print_made(task, xrast_bench_json(&result, task->diagnostics), stdout);
    } else {
        print_timing(&result);
    }
    return CLI_DONE;
}

static const cli_option options[] = {
    {"--duration", NULL, "SECONDS", &cli_positive_type, CLI_FIELD(duration),
     "Go on for this long, and for at least 3 frames. The default is 1."},
    {"--runs", NULL, "N", &cli_count_type, CLI_FIELD(runs), "Time exactly this many frames instead."},
};

static const cli_option_group group = {"Timing", options, XR_COUNT(options)};

const cli_command cli_bench_command = {
    .name = "bench",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Time whole frames",
    .description =
        "Draws one frame to warm up, then times whole frames: culling, sorting, clears, vertices and pixels, "
        "until the colour is in row order in memory. Loading and PNG writing are left out, and no frame "
        "reuses a result of an earlier one. The serial share is the part of that time which more threads "
        "cannot "
        "shorten.",
    .groups = {&group, &cli_drawing_options, &cli_preview_options, &cli_json_options},
    .examples = {{"How long does a frame take?", "xrast bench scene.json --size 1920x1080"},
                 {"One core, for a script", "xrast bench scene.json --threads 1 --json"}},
    .run = run_bench,
};

/* xrast info */

static cli_status run_info(xr_task *task, const cli_arguments *arguments)
{
    cli_print_made(task, (arguments->json ? xrast_info_json : xrast_info_text)(task->diagnostics), stdout);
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
