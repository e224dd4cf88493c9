/* The frames of render: their names, the files of each, and the loop that draws one while it writes another.
 */
#include "cli/frames.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/view.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/jobs.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "tools/output/dump.h"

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
    return is_padded || (digits == 0 && !xr_is_letter(text[2]) && !xr_is_digit(text[2])) ? digits + 2 : 0;
}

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

/* How much of a frame's name is the user's own choice: the folders before the first placeholder, or all. */
static size_t named_length(const char *pattern, const char *name)
{
    size_t named = 0;
    for (size_t at = 0; *pattern && !placeholder_length(pattern); pattern += character_length(pattern)) {
        at++;
        named = xr_is_separator(*pattern) ? at : named;
    }
    return *pattern ? named : strlen(name);
}

/* -o, or "-" under --raw. NULL if there is none. */
static const char *picture_path(const cli_arguments *arguments)
{
    return arguments->raw && !arguments->output ? "-" : arguments->output;
}

bool cli_pixels_use_stdout(const cli_arguments *arguments)
{
    return xr_is_standard_output(picture_path(arguments));
}

/* Whether numbered frames are wanted, rather than a still picture. */
static bool is_sequence(const cli_arguments *arguments)
{
    return arguments->frames.given || is_pattern(arguments->output) || is_pattern(arguments->dump);
}

static bool may_be_many_frames(const cli_arguments *arguments)
{
    const cli_range *frames = &arguments->frames;
    return frames->given ? frames->all || frames->first < frames->last : is_sequence(arguments);
}

static void check_numbered(xr_task *task, const char *option, const char *name, const char *example)
{
    if (name && !is_pattern(name)) {
        xr_fail(task, XR_NOWHERE, "bad-output", "every frame would replace '%s'; number them, as in %s %s",
                name, option, example);
    }
}

void cli_check_outputs(xr_task *task, const cli_arguments *arguments)
{
    const char *path = picture_path(arguments);
    if (path) {
        cli_check_picture_path(task, path, arguments->raw ? ".raw" : ".png");
    } else if (arguments->view || (!arguments->dump && !arguments->stats && !arguments->save_scene)) {
        xr_fail(task, XR_NOWHERE, "no-output", "say where the picture goes, as in -o out.png");
    }
    if (may_be_many_frames(arguments)) {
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
    if (!xrast_scene_render(session->scene, session->context, job->target, &job->render, task->diagnostics) ||
        (job->stats && !xrast_stats_add(job->stats, session->scene, &job->render, task->diagnostics))) {
        xr_abandon(task);
    }
}

static xr_image draw_view(xr_task *task, const frame_job *job)
{
    const cli_arguments *arguments = job->session->arguments;
    xrast_view_desc view = xrast_view_desc_default();
    view.legend = !arguments->no_legend;
    for (size_t kind = 0; xrast_view_name(kind); kind++) {
        view.kind = strcmp(xrast_view_name(kind), arguments->view) == 0 ? (xrast_view_kind)kind : view.kind;
    }
    return adopt_image(task, xrast_scene_view(job->session->scene, &view, &job->render, task->diagnostics))
        ->content;
}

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
                       : xr_plane_encode(task, &picture, XR_PLANE_COLOR, arguments->threads.value);
    xr_guard_write(task, job->session->guard, path, named_length(picture_path(arguments), path), file.bytes,
                   file.size);
}

/* The folder ends with a separator. */
static const char *dump_file(xr_task *task, const char *folder, xr_plane plane)
{
    return xr_format(task, "%s%s", folder, xr_plane_files[plane]);
}

static void write_dump(xr_task *task, const frame_job *job, const char *folder, size_t named)
{
    const cli_session *session = job->session;
    if (!xr_make_folder(folder, task->diagnostics)) {
        xr_abandon(task);
    }
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (!xr_has_plane(job->target, plane)) {
            continue;
        }
        xr_task scratch = xr_task_scratch(task);
        const xr_image picture = xr_plane_picture(&scratch, job->target, plane);
        const xr_file_bytes file =
            xr_plane_encode(&scratch, &picture, plane, session->arguments->threads.value);
        xr_guard_write(task, session->guard, dump_file(task, folder, plane), named, file.bytes, file.size);
        xr_arena_destroy(scratch.arena);
    }
}

static void check_dump(xr_task *task, const frame_job *job, const char *folder, size_t named,
                       const char *picture)
{
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (!xr_has_plane(job->target, plane)) {
            continue;
        }
        const char *path = dump_file(task, folder, plane);
        xr_guard_check(task, job->session->guard, path);
        xr_refuse_links_under(task, xr_string_slice(task, path, named), path + named);
        if (picture) {
            xr_refuse_same_output(task, picture, path);
        }
    }
}

/* Writes nothing if one of the frame's files would replace an input or another output. */
static void write_frame(xr_task *task, void *data)
{
    const frame_job *job = data;
    const cli_arguments *arguments = job->session->arguments;
    const char *picture = frame_name(task, picture_path(arguments), job->number);
    if (picture) {
        xr_guard_check(task, job->session->guard, picture);
    }
    if (arguments->dump) {
        const char *pattern =
            xr_format(task, "%s%s", arguments->dump, *xr_path_name(arguments->dump) ? "/" : "");
        const char *folder = frame_name(task, pattern, job->number);
        check_dump(task, job, folder, named_length(pattern, folder), picture);
        write_dump(task, job, folder, named_length(pattern, folder));
    }
    if (picture) {
        write_picture(task, job, picture);
    }
}

/* The run of frames. */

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

/* The two frames that are in hand at a time. A view is drawn while its frame is written, and only one thread
 * may use the scene, so under --view they share a target and do not overlap. */
static void prepare_jobs(xr_task *task, const cli_session *session, xrast_render_summary *frames,
                         frame_job jobs[2])
{
    xrast_stats *stats =
        session->arguments->stats ? adopt_stats(task, xrast_stats_create(task->diagnostics)) : NULL;
    frames->stats = stats;
    jobs[0] = (frame_job){session, .render = session->render, .target = session->target, .stats = stats};
    jobs[0].render.stats = stats != NULL;
    jobs[1] = jobs[0];
    if (frames->frame_count > 1 && !session->arguments->view &&
        xrast_context_describe(session->context).threads > 1) {
        jobs[1].target = cli_session_make_target(task, session);
    }
}

xrast_render_summary cli_render_frames(xr_task *task, const cli_session *session)
{
    xrast_render_summary frames = frames_wanted(session);
    frame_job jobs[2];
    prepare_jobs(task, session, &frames, jobs);
    cli_progress *progress = cli_progress_start(task);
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
