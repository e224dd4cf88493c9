#include <stdlib.h>

#include "cli/json.h"
#include "cli/messages.h"
#include "cli/session.h"

enum { MIN_FRAMES = 3, MAX_FRAMES = 1000000 };

static const double default_seconds = 1;

typedef struct timing {
    size_t frames;
    double median_ms, min_ms, max_ms;
    double serial_share;
} timing;

static int compare_times(const void *a, const void *b)
{
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

static void summarise(timing *result, double *seconds)
{
    const size_t count = result->frames;
    qsort(seconds, count, sizeof *seconds, compare_times);
    result->median_ms = 1000 * (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
    result->min_ms = 1000 * seconds[0];
    result->max_ms = 1000 * seconds[count - 1];
}

static bool wants_more(const cli_arguments *arguments, size_t frames, double seconds)
{
    if (arguments->runs.given) {
        return frames < arguments->runs.value;
    }
    const double duration = arguments->duration.given ? arguments->duration.value : default_seconds;
    return frames < MIN_FRAMES || (seconds < duration && frames < MAX_FRAMES);
}

static bool time_frames(cli_session *session, double *seconds, timing *result)
{
    /* The first frame also pays for the pages of the buffers. */
    if (!cli_session_draw(session)) {
        return false;
    }
    const double parallel_before = xrast_context_parallel_seconds(session->context);
    double total = 0;
    do {
        const double start = cli_seconds();
        if (!cli_session_draw(session)) {
            return false;
        }
        seconds[result->frames] = cli_seconds() - start;
        total += seconds[result->frames++];
    } while (wants_more(session->arguments, result->frames, total));
    result->serial_share = 1 - (xrast_context_parallel_seconds(session->context) - parallel_before) / total;
    summarise(result, seconds);
    return true;
}

static void print_json(const cli_session *session, const timing *result)
{
    const xrast_context_desc context = xrast_context_describe(session->context);
    cli_json json = {.stream = stdout, .diagnostics = session->diagnostics};
    cli_json_begin_object(&json, NULL);
    cli_json_number(&json, "median_ms", result->median_ms);
    cli_json_number(&json, "min_ms", result->min_ms);
    cli_json_number(&json, "max_ms", result->max_ms);
    cli_json_integer(&json, "frames", (int64_t)result->frames);
    cli_json_number(&json, "serial_share", result->serial_share);
    cli_json_integer(&json, "cameras", (int64_t)session->info.camera_count);
    cli_json_integer(&json, "draws", (int64_t)cli_session_draw_count(session));
    cli_json_integer(&json, "width", session->info.width);
    cli_json_integer(&json, "height", session->info.height);
    cli_json_string(&json, "backend", context.backend);
    cli_json_integer(&json, "threads", context.threads);
    cli_json_end_object(&json);
}

static void print_text(const cli_session *session, const timing *result)
{
    const xrast_context_desc context = xrast_context_describe(session->context);
    printf("%.3f ms a frame (median of %zu; min %.3f, max %.3f)\n", result->median_ms, result->frames,
           result->min_ms, result->max_ms);
    printf("%dx%d, draws %zu, back end %s, threads %u, serial share %.1f%%\n", session->info.width,
           session->info.height, cli_session_draw_count(session), context.backend, context.threads,
           100 * result->serial_share);
}

static bool measure(cli_session *session)
{
    double *seconds = malloc(MAX_FRAMES * sizeof *seconds);
    if (!seconds) {
        return cli_fail_out_of_memory(session->diagnostics);
    }
    timing result = {0};
    const bool timed = time_frames(session, seconds, &result);
    free(seconds);
    if (timed) {
        (session->arguments->json ? print_json : print_text)(session, &result);
    }
    return timed;
}

static cli_status run_bench(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    if (arguments->runs.value > MAX_FRAMES) {
        cli_fail(diagnostics, "bad-value", "--runs takes at most %d", MAX_FRAMES);
        return CLI_BAD_INPUT;
    }
    cli_session session;
    const bool done =
        cli_session_open(&session, arguments->operands.items[0], arguments, diagnostics) && measure(&session);
    cli_session_close(&session);
    return done ? CLI_DONE : CLI_BAD_INPUT;
}

static const cli_option options[] = {
    {"--duration", NULL, "SECONDS", &cli_positive_type, CLI_FIELD(duration),
     "Go on for this long, and for at least 3 frames. The default is 1."},
    {"--runs", NULL, "N", &cli_count_type, CLI_FIELD(runs), "Time exactly this many frames instead."},
};

static const cli_option_group group = {"Timing", options, CLI_COUNT(options)};

const cli_command cli_bench_command = {
    .name = "bench",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Time whole frames",
    .description =
        "Draws one frame to warm up, then times whole frames: culling, sorting, clears, vertices and pixels, "
        "until the colour is in row order in memory. Loading and PNG writing are left out, and no frame "
        "reuses "
        "a result of an earlier one. The serial share is the part of that time which more threads cannot "
        "shorten.",
    .groups = {&group, &cli_drawing_options, &cli_preview_options, &cli_json_options},
    .examples = {{"How long does a frame take?", "xrast bench scene.json --size 1920x1080"},
                 {"One core, for a script", "xrast bench scene.json --threads 1 --json"}},
    .run = run_bench,
};
