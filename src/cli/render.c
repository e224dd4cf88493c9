/* xrast render, once or under --watch. Watching polls, which works alike on every system and file system, and
 * with every way of saving. */
#include "base/path.h"
#include "cli/frames.h"
#include "cli/terminal.h"

enum { POLL_MILLISECONDS = 50 };

typedef struct attempt {
    const cli_arguments *arguments;
    xr_guard *guard;
} attempt;

static void render(xr_task *task, void *data)
{
    const attempt *asked = data;
    const cli_session session = cli_session_open(task, asked->arguments, asked->guard);
    const xrast_render_summary summary = cli_render_frames(task, &session);
    FILE *stream = cli_pixels_use_stdout(asked->arguments) ? stderr : stdout;
    if (asked->arguments->json) {
        cli_print_made(task, xrast_render_json(&summary, task->diagnostics), stream);
    } else if (summary.stats) {
        cli_print_made(task, xrast_stats_text(summary.stats, task->diagnostics), stream);
    }
}

/* A load that failed may not have listed all that it needs, so the folders of its inputs are followed too. */
static void watch_folders(xr_task *task, xr_guard *guard)
{
    for (size_t i = 0, count = guard->inputs.count; i < count; i++) {
        xr_guard_add_input(guard, xr_path_folder(task, guard->inputs.items[i]->path));
    }
}

/* An input's status is taken after it was read, so polling would miss a save between the two. A time in the
 * future is another machine's clock, and no such save. */
static bool changed_while_read(const xr_guard *guard, int64_t read_from)
{
    for (size_t i = 0; i < guard->inputs.count; i++) {
        const xr_file_status *status = &guard->inputs.items[i]->status;
        if (status->kind == XR_FILE_REGULAR && read_from < status->changed && status->changed < xr_os_now()) {
            return true;
        }
    }
    return false;
}

/* How many of the missing inputs are there in another letter case, which is as good to a scene. */
static size_t count_other_spellings(xr_task *task, const xr_guard *guard)
{
    xr_task scratch = xr_task_scratch(task);
    xr_map listings = {0};
    size_t count = 0;
    for (size_t i = 0; i < guard->inputs.count; i++) {
        const xr_input_file *input = guard->inputs.items[i];
        count += input->status.kind == XR_FILE_MISSING && xr_path_find(&scratch, &listings, input->path);
    }
    xr_arena_destroy(scratch.arena);
    return count;
}

/* Waits a moment, then says whether any input has changed, appeared or gone since it was last looked at. */
static bool poll_inputs(const xr_guard *guard)
{
    bool changed = false;
    xr_os_sleep(POLL_MILLISECONDS);
    for (size_t i = 0; i < guard->inputs.count; i++) {
        xr_input_file *input = guard->inputs.items[i];
        const xr_file_status was = input->status, is = xr_os_status(input->path);
        changed |= is.kind != was.kind || is.id.number != was.id.number || is.size != was.size ||
                   is.changed != was.changed;
        input->status = is;
    }
    return changed;
}

/* One round of --watch: draw, report, and wait until an input has changed and the changes have paused.
 * Returns whether it drew. */
static bool render_and_wait(xr_task *task, const cli_arguments *arguments)
{
    const int64_t started = xr_os_now();
    attempt asked = {arguments, xr_guard_create(task)};
    xr_arena *drawing = xr_task_scratch(task).arena;
    const bool drawn = xr_task_run(drawing, task->diagnostics, render, &asked);
    xr_arena_destroy(drawing);
    /* No edit mends an output, so a failure to write ends the watch. */
    if (xrast_diagnostics_find(task->diagnostics, "cannot-write") || fflush(stdout) != 0 ||
        asked.guard->incomplete) {
        xr_abandon(task);
    }
    if (!drawn) {
        watch_folders(task, asked.guard);
    }
    const size_t spellings = count_other_spellings(task, asked.guard);
    cli_print_diagnostics(task->diagnostics);
    fprintf(stderr, "xrast: %s; watching for changes (Ctrl-C stops)\n", drawn ? "drawn" : "not drawn");
    for (bool changed = changed_while_read(asked.guard, started); !changed;) {
        changed = poll_inputs(asked.guard) || count_other_spellings(task, asked.guard) != spellings;
    }
    while (poll_inputs(asked.guard)) {
    }
    return drawn;
}

static cli_status run_render(xr_task *task, const cli_arguments *arguments)
{
    cli_check_outputs(task, arguments);
    for (cli_arguments next = *arguments; next.watch;) {
        xr_task round = xr_task_scratch(task);
        if (render_and_wait(&round, &next)) {
            next.save_scene = NULL; /* From now on it is the user's to edit. */
        }
        xr_arena_destroy(round.arena);
    }
    render(task, &(attempt){arguments, xr_guard_create(task)});
    return CLI_DONE;
}

static const cli_option output_options[] = {
    {"--output", "-o", "FILE", &cli_text_type, CLI_FIELD(output),
     "Write the picture here as a PNG. A dash is standard output."},
    {"--alpha", NULL, NULL, NULL, CLI_FIELD(alpha),
     "Keep alpha. Otherwise the picture is RGB, as a screen shows it."},
    {"--dump", NULL, "DIR", &cli_text_type, CLI_FIELD(dump),
     "Write the exact buffers into this folder: color.png, stencil.png and depth.png, and color-half.png for "
     "half floats."},
    {"--stats", NULL, NULL, NULL, CLI_FIELD(stats),
     "Print the draw calls, triangles and fragments of each camera and pass."},
    {"--watch", NULL, NULL, NULL, CLI_FIELD(watch),
     "Stay, and draw again whenever a file that was read changes, or a missing one arrives."},
};

static const cli_option view_options[] = {
    {"--view", NULL, "NAME", &cli_view_type, CLI_FIELD(view),
     "Instead of the picture, show depth, stencil, overdraw, objects, wireframe (the edges of the triangles) "
     "or shadow (the main light's shadow map); or a sheet of the buffers after each draw."},
    {"--no-legend", NULL, NULL, NULL, CLI_FIELD(no_legend),
     "Leave out the strip that explains a view's colours."},
};

static const cli_option sequence_options[] = {
    {"--frames", NULL, "A-B", &cli_range_type, CLI_FIELD(frames),
     "Draw these frames, both ends included; or one frame; or all. Number the files with %d or %04d in -o, "
     "which by itself means all."},
    {"--fps", NULL, "RATE", &cli_positive_type, CLI_FIELD(fps),
     "Use this many frames a second instead of the scene's rate."},
    {"--raw", NULL, NULL, NULL, CLI_FIELD(raw),
     "Write bare pixels instead of PNG, by default to standard output. To ffmpeg they are rgb24, or rgba "
     "with --alpha."},
};

static const cli_option_group output_group = {"Output", output_options, XR_COUNT(output_options)};
static const cli_option_group view_group = {"Views", view_options, XR_COUNT(view_options)};
static const cli_option_group sequence_group = {"Sequences", sequence_options, XR_COUNT(sequence_options)};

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
