#include <time.h>
#include <xrast/view.h>

#include "cli/frame_output.h"
#include "cli/frames.h"
#include "cli/messages.h"
#include "cli/watch.h"

static void print_json(const cli_session *session, const cli_frames *frames, const cli_stats *stats,
                       FILE *stream)
{
    const xrast_context_desc context = xrast_context_describe(session->context);
    cli_json json = {.stream = stream, .diagnostics = session->diagnostics};
    cli_json_begin_object(&json, NULL);
    cli_json_integer(&json, "width", session->info.width);
    cli_json_integer(&json, "height", session->info.height);
    cli_json_integer(&json, "first_frame", frames->first);
    cli_json_integer(&json, "frames", frames->count);
    cli_json_number(&json, "fps", frames->fps);
    cli_json_string(&json, "backend", context.backend);
    cli_json_integer(&json, "threads", context.threads);
    if (session->arguments->stats) {
        cli_stats_print_json(stats, &json, "stats");
    }
    cli_json_end_object(&json);
}

static bool render(cli_session *session)
{
    const cli_arguments *arguments = session->arguments;
    const cli_frames frames = cli_frames_wanted(session);
    FILE *stream = cli_pixels_use_stdout(arguments) ? stderr : stdout;
    cli_stats stats = {0};
    const bool rendered = cli_render_frames(session, &frames, &stats);
    if (rendered && arguments->json) {
        print_json(session, &frames, &stats, stream);
    } else if (rendered && arguments->stats) {
        cli_stats_print(&stats, stream);
    }
    cli_stats_release(&stats);
    return rendered;
}

/* One round of --watch: draw, report, and wait for a change. */
static bool render_and_wait(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    struct timespec started;
    clock_gettime(CLOCK_REALTIME, &started);
    cli_session session;
    const bool opened = cli_session_open(&session, arguments->operands.items[0], arguments, diagnostics);
    const bool rendered = opened && render(&session);
    /* No edit mends an output, so a failure to write ends the watch. */
    const bool goes_on = !xrast_diagnostics_find(diagnostics, "cannot-write") && fflush(stdout) == 0 &&
                         !session.inputs.out_of_memory;
    if (goes_on) {
        if (!opened) {
            cli_watch_folders(&session.inputs);
        }
        cli_print_diagnostics(diagnostics);
        fprintf(stderr, "xrast: %s; watching for changes (Ctrl-C stops)\n", rendered ? "drawn" : "not drawn");
        cli_wait_for_change(&session.inputs, started);
    }
    cli_session_close(&session);
    return goes_on;
}

static cli_status run_render(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    if (!cli_check_outputs(arguments, diagnostics)) {
        return CLI_BAD_INPUT;
    }
    if (arguments->fps.given && !cli_is_sequence(arguments)) {
        cli_fail(diagnostics, "bad-usage", "--fps needs frames to time; add --frames A-B or --frames all");
        return CLI_BAD_INPUT;
    }
    if (arguments->watch) {
        while (render_and_wait(arguments, diagnostics)) {
        }
        return CLI_BAD_INPUT;
    }
    cli_session session;
    const bool done =
        cli_session_open(&session, arguments->operands.items[0], arguments, diagnostics) && render(&session);
    cli_session_close(&session);
    return done ? CLI_DONE : CLI_BAD_INPUT;
}

static const cli_option output_options[] = {
    {"--output", "-o", "FILE", &cli_text_type, CLI_FIELD(output),
     "Write the picture here as a PNG. A dash is standard output."},
    {"--alpha", NULL, NULL, NULL, CLI_FIELD(alpha),
     "Keep alpha. Otherwise the picture is RGB, as a screen shows it."},
    {"--dump", NULL, "DIR", &cli_text_type, CLI_FIELD(dump),
     "Write the exact buffers into this folder: color.png, stencil.png and depth.png."},
    {"--stats", NULL, NULL, NULL, CLI_FIELD(stats),
     "Print the draw calls, triangles and fragments of each camera and pass."},
    {"--watch", NULL, NULL, NULL, CLI_FIELD(watch),
     "Stay, and draw again whenever a file that was read changes."},
};

static const cli_value_type view_type = {
    .expected = "view", .parse = cli_parse_text, .choice = xrast_view_name};

static const cli_option view_options[] = {
    {"--view", NULL, "NAME", &view_type, CLI_FIELD(view),
     "Instead of the picture, show depth, stencil, overdraw or objects; or a sheet of the buffers after each "
     "draw."},
    {"--no-legend", NULL, NULL, NULL, CLI_FIELD(no_legend),
     "Leave out the strip that explains a view's colours."},
};

static const cli_option sequence_options[] = {
    {"--frames", NULL, "A-B", &cli_range_type, CLI_FIELD(frames),
     "Draw these frames, both ends included; or one frame; or all. Number the files with %d or %04d in -o, "
     "which "
     "by itself means all."},
    {"--fps", NULL, "RATE", &cli_positive_type, CLI_FIELD(fps),
     "Use this many frames a second instead of the scene's rate."},
    {"--raw", NULL, NULL, NULL, CLI_FIELD(raw),
     "Write bare pixels instead of PNG, by default to standard output. To ffmpeg they are rgb24, or rgba "
     "with "
     "--alpha."},
};

static const cli_option_group output_group = {"Output", output_options, CLI_COUNT(output_options)};
static const cli_option_group view_group = {"Views", view_options, CLI_COUNT(view_options)};
static const cli_option_group sequence_group = {"Sequences", sequence_options, CLI_COUNT(sequence_options)};

const cli_command cli_render_command = {
    .name = "render",
    .operands = "INPUT",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Draw a scene, a shader or a mesh to PNG",
    .description =
        "Draws INPUT. Each file is written whole or not at all, and never over a file that was read.",
    .groups = {&output_group, &view_group, &sequence_group, &cli_drawing_options, &cli_preview_options,
               &cli_json_options},
    .examples =
        {
            {"Draw a scene", "xrast render scene.json -o frame.png"},
            {"See what a shader does", "xrast render XRay.shader -o preview.png"},
            {"Try a change without editing a file",
             "xrast render scene.json --set figure.queue=1999 -o try.png"},
            {"Count the work, and keep depth and stencil", "xrast render scene.json --stats --dump buffers"},
            {"See the stencil buffer after the second draw",
             "xrast render scene.json --view stencil --until 2 -o stencil.png"},
            {"Four seconds of an animation",
             "xrast render scene.json --frames 0-119 --fps 30 -o frame_%04d.png"},
            {"A video", "xrast render scene.json --frames all -o - | ffmpeg -r 30 -i - out.mp4"},
        },
    .run = run_render,
};
