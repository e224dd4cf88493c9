/* xrast render: the names of its frames, the files of each, the loop that draws one while it writes another,
 * and --watch. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/summary.h>
#include <xrast/view.h>

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/text.h"
#include "cli/session.h"
#include "tools/output/dump.h"

enum { POLL_MILLISECONDS = 50 };

XR_DEFINE_ADOPT(adopt_image, xrast_image, xrast_image_destroy)
XR_DEFINE_ADOPT(adopt_stats, xrast_stats, xrast_stats_destroy)

/* Names. A pattern such as frame_%04d.png is the user's, so it is never a printf format. */

/* The length of the placeholder at the start of the text, or 0. It is %04d and the like, or a %d that no
 * letter or digit follows. Other percent signs belong to names, as in my%20demo.png and 100%done.png. */
static size_t placeholder_length(const char *text)
{
    if (text[0] != '%') {
        return 0;
    }
    const size_t digits = strspn(text + 1, "0123456789");
    if (text[1 + digits] != 'd') {
        return 0;
    }
    const bool is_padded = text[1] == '0' && (digits == 2 || digits == 3);
    const bool is_plain = digits == 0 && (text[2] == '_' || !xr_is_letter_or_digit(text[2]));
    return is_padded || is_plain ? digits + 2 : 0;
}

/* In a pattern, %% is one character. */
static size_t character_length(const char *text)
{
    return text[0] == '%' && text[1] == '%' ? 2 : 1;
}

/* False for NULL. */
static bool is_pattern(const char *name)
{
    for (; name && *name; name += character_length(name)) {
        if (placeholder_length(name) > 0) {
            return true;
        }
    }
    return false;
}

/* In a pattern, each placeholder becomes the number padded with zeros, and %% becomes %. */
static const char *frame_name(xr_task *task, const char *pattern, int32_t frame)
{
    if (!is_pattern(pattern)) {
        return pattern;
    }
    xr_text name = {0};
    while (*pattern) {
        const size_t length = placeholder_length(pattern);
        if (length > 0) {
            xr_text_format(task, &name, "%0*d", (int)strtol(pattern + 1, NULL, 10), frame);
        } else {
            xr_text_add_bytes(task, &name, pattern, 1);
        }
        pattern += length > 0 ? length : character_length(pattern);
    }
    return name.items;
}

/* Only the part of a path that the user typed may lead through links: the folders before the pattern's first
 * placeholder, or all of a pattern that has none. xrast chose the rest, and a checked-out repository could
 * hold a link of that name. The path is `name`, which was made from the pattern, and then `file`. */
static void refuse_links(xr_task *task, const char *pattern, const char *name, const char *file)
{
    size_t chosen = 0;
    for (size_t at = 1; *pattern && !placeholder_length(pattern);
         pattern += character_length(pattern), at++) {
        chosen = xr_is_separator(*pattern) ? at : chosen;
    }
    chosen = *pattern ? chosen : strlen(name);
    xr_refuse_links_under(task, xr_string_slice(task, name, chosen),
                          xr_format(task, "%s%s", name + chosen, file));
}

/* Whether numbered frames are wanted, rather than a still picture. */
static bool is_sequence(const cli_arguments *arguments)
{
    return arguments->frames.given || is_pattern(arguments->output) || is_pattern(arguments->dump);
}

static void check_numbered(xr_task *task, const char *option, const char *name, const char *example)
{
    if (name && !is_pattern(name)) {
        xr_fail(task, XR_NOWHERE, "bad-output", "every frame would replace '%s'; number them, as in %s %s",
                name, option, example);
    }
}

/* Refuses a request whose outputs make no sense, before any work is done. */
static void check_outputs(xr_task *task, const cli_arguments *arguments)
{
    const char *path = cli_picture_path(arguments);
    if (path) {
        cli_check_picture_path(task, path, arguments->raw ? ".raw" : ".png");
    } else if (arguments->view || (!arguments->dump && !arguments->stats && !arguments->save_scene)) {
        xr_fail(task, XR_NOWHERE, "no-output", "say where the picture goes, as in -o out.png");
    }
    const cli_range *frames = &arguments->frames;
    /* Only if there may be more than one frame do the files need numbers. */
    if (frames->given ? frames->all || frames->first < frames->last : is_sequence(arguments)) {
        /* A pipe or a device takes one frame after another. */
        const bool streams =
            xr_is_standard_output(path) || (path && xr_os_status(path).kind == XR_FILE_OTHER);
        check_numbered(task, "-o", streams ? NULL : path, "frame_%04d.png");
        check_numbered(task, "--dump", arguments->dump, "dump_%04d");
    }
    if (arguments->fps.given && !is_sequence(arguments)) {
        xr_fail(task, XR_NOWHERE, "bad-usage",
                "--fps needs frames to time; add --frames A-B or --frames all");
    }
}

/* One frame. */

typedef struct frame_job {
    const cli_session *session;
    int32_t number;
    xrast_render_desc render;
    xrast_target *target;
    xrast_stats *stats; /* or NULL */
} frame_job;

static void draw_frame(xr_task *task, void *data)
{
    const frame_job *job = data;
    const cli_session *session = job->session;
    xr_abandon_unless(task, xrast_scene_render(session->scene, session->context, job->target, &job->render,
                                               task->diagnostics));
    if (job->stats) {
        xr_abandon_unless(task, xrast_stats_add(job->stats, session->scene, &job->render, task->diagnostics));
    }
}

/* The parser has checked the view's name, so the search for it ends. */
static xr_image draw_view(xr_task *task, const frame_job *job)
{
    const cli_arguments *arguments = job->session->arguments;
    xrast_view_desc view = {.legend = !arguments->no_legend};
    while (strcmp(xrast_view_name(view.kind), arguments->view) != 0) {
        view.kind++;
    }
    return adopt_image(task, xrast_scene_view(job->session->scene, &view, &job->render, task->diagnostics))
        ->content;
}

/* A picture always has four bytes a pixel, so without alpha they are packed into three. */
static xr_file_bytes raw_pixels(xr_task *task, const xr_image *picture)
{
    const size_t area = xr_picture_area(picture);
    if (picture->has_alpha) {
        return (xr_file_bytes){picture->pixels, 4 * area};
    }
    uint8_t *rgb = xr_alloc(task, area, 3);
    for (size_t i = 0; i < area; i++) {
        memcpy(rgb + 3 * i, picture->pixels + 4 * i, 3);
    }
    return (xr_file_bytes){rgb, 3 * area};
}

static void write_picture(xr_task *task, const frame_job *job, const char *path)
{
    const cli_arguments *arguments = job->session->arguments;
    const xr_image shown = {xrast_target_width(job->target), xrast_target_height(job->target),
                            .pixels = (uint8_t *)xrast_target_color(job->target)};
    xr_image picture = arguments->view ? draw_view(task, job) : shown;
    picture.has_alpha = arguments->alpha;
    const xr_file_bytes file =
        arguments->raw ? raw_pixels(task, &picture)
                       : xr_plane_encode(task, &picture, XR_PLANE_COLOR, arguments->threads.value, false);
    refuse_links(task, cli_picture_path(arguments), path, "");
    xr_guard_write(task, job->session->guard, path, file.bytes, file.size);
}

/* Checks all of the dump's files before it writes any. `picture` is the path of the frame's other output, or
 * NULL. */
static void write_dump(xr_task *task, const frame_job *job, const char *picture)
{
    const cli_session *session = job->session;
    const char *pattern =
        xr_format(task, "%s%s", session->arguments->dump, *xr_path_name(session->arguments->dump) ? "/" : "");
    const char *folder = frame_name(task, pattern, job->number), *paths[XR_PLANE_COUNT] = {NULL};
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (xr_has_plane(job->target, plane)) {
            paths[plane] = xr_format(task, "%s%s", folder, xr_plane_files[plane]);
            xr_guard_check(task, session->guard, paths[plane]);
            refuse_links(task, pattern, folder, xr_plane_files[plane]);
            xr_refuse_same_output(task, picture, paths[plane]);
        }
    }
    xr_abandon_unless(task, xr_make_folder(folder, task->diagnostics));
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (paths[plane]) {
            xr_task scratch = xr_task_scratch(task);
            const xr_image pixels = xr_plane_picture(&scratch, job->target, plane);
            const xr_file_bytes file =
                xr_plane_encode(&scratch, &pixels, plane, session->arguments->threads.value, false);
            xr_guard_write(task, session->guard, paths[plane], file.bytes, file.size);
            xr_arena_destroy(scratch.arena);
        }
    }
}

/* Writes nothing if one of the frame's files would replace an input or another output. */
static void write_frame(xr_task *task, void *data)
{
    const frame_job *job = data;
    const cli_arguments *arguments = job->session->arguments;
    const char *picture = frame_name(task, cli_picture_path(arguments), job->number);
    if (picture) {
        xr_guard_check(task, job->session->guard, picture);
    }
    if (arguments->dump) {
        write_dump(task, job, picture);
    }
    if (picture) {
        write_picture(task, job, picture);
    }
}

/* The run of frames. */

/* Clamped, since an absurd --fps must not overflow. */
static int32_t to_frame(double number)
{
    return (int32_t)fmax(INT32_MIN, fmin(number, INT32_MAX));
}

/* A still picture is frame 0 alone. */
static xrast_render_summary frames_wanted(const cli_session *session)
{
    const cli_arguments *arguments = session->arguments;
    const xrast_scene_info *info = &session->info;
    xrast_render_summary frames = {.scene = session->scene, .context = session->context, .frame_count = 1};
    frames.fps = arguments->fps.given ? arguments->fps.value : info->fps;
    if (arguments->frames.given && !arguments->frames.all) {
        frames.first_frame = (int32_t)arguments->frames.first;
        frames.frame_count = (int64_t)arguments->frames.last - frames.first_frame + 1;
    } else if (is_sequence(arguments)) {
        /* At another rate, the scene's frames stand for the same stretch of time. */
        const double ratio = frames.fps / info->fps;
        /* The last frame lasts until the one after it would start, so it is that which is scaled. */
        const int32_t last = to_frame(round((info->last_frame + 1.0) * ratio) - 1);
        frames.first_frame = to_frame(round(info->first_frame * ratio));
        frames.frame_count = last > frames.first_frame ? (int64_t)last - frames.first_frame + 1 : 1;
    }
    return frames;
}

/* Writes one frame and draws the next, either of which may be NULL. With two targets, the two overlap. */
static void write_and_draw(xr_task *task, frame_job *finished, frame_job *next)
{
    xr_task scratch = xr_task_scratch(task);
    xr_jobs jobs = {0};
    if (finished) {
        xr_jobs_add(&scratch, &jobs, write_frame, finished);
    }
    if (next) {
        xr_jobs_add(&scratch, &jobs, draw_frame, next);
    }
    xr_jobs_run(&scratch, &jobs, finished && next && finished->target != next->target ? 2 : 1);
    xr_arena_destroy(scratch.arena);
}

/* The stats in the result go with the task. */
static xrast_render_summary render_frames(xr_task *task, const cli_session *session)
{
    xrast_render_summary frames = frames_wanted(session);
    xrast_stats *stats =
        session->arguments->stats ? adopt_stats(task, xrast_stats_create(task->diagnostics)) : NULL;
    frames.stats = stats;
    /* Two frames are in hand at a time. A view is drawn while its frame is written, and only one thread may
     * use the scene, so under --view they share a target and do not overlap. */
    frame_job jobs[2] = {{session, .render = session->render, .target = session->target, .stats = stats}};
    jobs[0].render.stats = stats != NULL;
    jobs[1] = jobs[0];
    if (frames.frame_count > 1 && !session->arguments->view &&
        xrast_context_describe(session->context).threads > 1) {
        jobs[1].target = cli_session_make_target(task, session);
    }
    cli_progress *progress = cli_progress_start(task);
    /* One more step than there are frames: the first only draws, and the last only writes. */
    for (int64_t done = 0; done <= frames.frame_count; done++) {
        frame_job *next = done < frames.frame_count ? &jobs[done % 2] : NULL;
        if (next) {
            next->number = (int32_t)(frames.first_frame + done);
            next->render.time = xrast_frame_time(session->render.time, next->number, frames.fps);
        }
        write_and_draw(task, done > 0 ? &jobs[(done - 1) % 2] : NULL, next);
        cli_progress_update(progress, done, frames.frame_count);
    }
    cli_progress_wipe(progress);
    return frames;
}

/* The data is a session that has only its arguments and its guard. The caller owns that guard, so that
 * --watch still has the list of inputs after a failure. */
static void render(xr_task *task, void *data)
{
    const cli_session *asked = data;
    const cli_session session = cli_session_open(task, asked->arguments, asked->guard);
    const xrast_render_summary summary = render_frames(task, &session);
    /* Text must not get in among the pixels, or into the saved scene. */
    const bool is_taken = xr_is_standard_output(cli_picture_path(asked->arguments)) ||
                          xr_is_standard_output(asked->arguments->save_scene);
    FILE *stream = is_taken ? stderr : stdout;
    if (asked->arguments->json) {
        cli_print_made(task, xrast_render_json(&summary, task->diagnostics), stream);
    } else if (summary.stats) {
        cli_print_made(task, xrast_stats_text(summary.stats, task->diagnostics), stream);
    }
}

/* Watching. It polls, which works alike on every system and file system, and with every way of saving. */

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

/* Waits briefly, then says whether any input has changed, appeared or gone since it was last looked at. */
static bool poll_inputs(const xr_guard *guard)
{
    bool changed = false;
    xr_os_sleep(POLL_MILLISECONDS);
    for (size_t i = 0; i < guard->inputs.count; i++) {
        xr_input_file *input = guard->inputs.items[i];
        const xr_file_status was = input->status, is = xr_os_status(input->path);
        /* An editor that saves by renaming a new file into place changes the number. */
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
    cli_session asked = {arguments, .guard = xr_guard_create(task)};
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
    while (poll_inputs(asked.guard)) { /* An editor may save in several steps. */
    }
    return drawn;
}

/* Under --watch the loop never ends, but for an interrupt or a failure. Each round has its own arena, so
 * memory does not grow. */
static cli_status run_render(xr_task *task, const cli_arguments *arguments)
{
    check_outputs(task, arguments);
    for (cli_arguments next = *arguments; next.watch;) {
        xr_task round = xr_task_scratch(task);
        if (render_and_wait(&round, &next)) {
            next.save_scene = NULL; /* From now on it is the user's to edit. */
        }
        xr_arena_destroy(round.arena);
    }
    render(task, &(cli_session){arguments, .guard = xr_guard_create(task)});
    return CLI_DONE;
}

static const cli_option output_options[] = {
    {"--output", "-o", "FILE", CLI_TEXT, CLI_FIELD(output),
     "Write the picture here as a PNG. A dash is standard output."},
    {"--alpha", NULL, NULL, CLI_FLAG, CLI_FIELD(alpha),
     "Keep alpha. Otherwise the picture is RGB, as a screen shows it."},
    {"--dump", NULL, "DIR", CLI_TEXT, CLI_FIELD(dump),
     "Write the exact buffers into this folder: color.png, stencil.png and depth.png, and color-half.png for "
     "half floats."},
    {"--stats", NULL, NULL, CLI_FLAG, CLI_FIELD(stats),
     "Print the draw calls, triangles and fragments of each camera and pass."},
    {"--watch", NULL, NULL, CLI_FLAG, CLI_FIELD(watch),
     "Stay, and draw again whenever a file that was read changes, or a missing one arrives."},
};

static const cli_option view_options[] = {
    {"--view", NULL, "NAME", CLI_VIEW, CLI_FIELD(view),
     "Instead of the picture, show depth, stencil, overdraw, objects, wireframe (the edges of the triangles) "
     "or shadow (the main light's shadow map); or a sheet of the buffers after each draw."},
    {"--no-legend", NULL, NULL, CLI_FLAG, CLI_FIELD(no_legend),
     "Leave out the strip that explains a view's colours."},
};

static const cli_option sequence_options[] = {
    {"--frames", NULL, "A-B", CLI_RANGE, CLI_FIELD(frames),
     "Draw these frames, both ends included; or one frame; or all. Number the files with %d or %04d in -o, "
     "which by itself means all."},
    {"--fps", NULL, "RATE", CLI_POSITIVE, CLI_FIELD(fps),
     "Use this many frames a second instead of the scene's rate."},
    {"--raw", NULL, NULL, CLI_FLAG, CLI_FIELD(raw),
     "Write bare pixels instead of PNG, by default to standard output. To ffmpeg they are rgb24, or rgba "
     "with --alpha."},
};

static const cli_option_group output_group = {"Output", output_options, XR_COUNT(output_options)};
static const cli_option_group view_group = {"Views", view_options, XR_COUNT(view_options)};
static const cli_option_group sequence_group = {"Sequences", sequence_options, XR_COUNT(sequence_options)};

const cli_command cli_render_command = {
    .name = "render",
    .operands = "INPUT",
    .summary = "Draw a scene, a shader or a mesh to PNG",
    .description =
        "Draws INPUT. Each file is written whole or not at all, and never over a file that was read.",
    .groups = {&output_group, &view_group, &sequence_group, &cli_drawing_options, &cli_preview_options,
               &cli_json_options},
    .examples = {{"Draw a scene", "xrast render scene.json -o frame.png"},
                 {"See what a shader does", "xrast render XRay.shader -o preview.png"},
                 {"Try a change without editing a file",
                  "xrast render scene.json --set figure.queue=1999 -o try.png"},
                 {"Count the work, and keep depth and stencil",
                  "xrast render scene.json --stats --dump buffers"},
                 {"See the stencil buffer after the second draw",
                  "xrast render scene.json --view stencil --until 2 -o stencil.png"},
                 {"Four seconds of an animation",
                  "xrast render scene.json --frames 0-119 --fps 30 -o frame_%04d.png"},
                 {"A video", "xrast render scene.json --frames all -o - | ffmpeg -r 30 -i - out.mp4"}},
    .run = run_render,
};
