/* While the main thread encodes and writes one frame, a second thread draws the next into another target.
 * It is that way round so that the only thread which takes signals is the one that writes: xrast_file_write
 * holds them off until its file is whole. */
#include "cli/frames.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>

#include "cli/frame_output.h"
#include "cli/messages.h"
#include "cli/progress.h"

/* As much as a main thread has. Some C libraries give other threads far less. */
enum { DRAWING_STACK_BYTES = 8 << 20 };

typedef struct drawing {
    cli_session *session;
    const cli_frames *frames;
    cli_stats *stats;
    int32_t frame;
    xrast_target *target;
    xrast_diagnostics *diagnostics; /* Its own, as the session's is the writer's. */
    bool drawn;
} drawing;

static int32_t to_frame(double number)
{
    return (int32_t)fmax(INT32_MIN, fmin(number, INT32_MAX));
}

cli_frames cli_frames_wanted(const cli_session *session)
{
    const cli_arguments *arguments = session->arguments;
    const xrast_scene_info *info = &session->info;
    cli_frames frames = {.count = 1, .start_time = session->render.time};
    frames.fps = arguments->fps.given ? arguments->fps.value : info->fps;
    if (arguments->frames.given && !arguments->frames.all) {
        frames.first = (int32_t)arguments->frames.first;
        frames.count = (int64_t)arguments->frames.last - frames.first + 1;
    } else if (cli_is_sequence(arguments)) {
        /* At another rate, the scene's frames stand for the same stretch of time. */
        const double ratio = frames.fps / info->fps;
        const int32_t last = to_frame(round((info->last_frame + 1.0) * ratio) - 1);
        frames.first = to_frame(round(info->first_frame * ratio));
        frames.count = last > frames.first ? (int64_t)last - frames.first + 1 : 1;
    }
    return frames;
}

static void *draw(void *data)
{
    drawing *job = data;
    const cli_session *session = job->session;
    xrast_render_desc render = session->render;
    render.time = xrast_frame_time(job->frames->start_time, job->frame, job->frames->fps);
    render.stats = session->arguments->stats;
    job->drawn =
        xrast_scene_render(session->scene, session->context, job->target, &render, job->diagnostics) &&
        (!render.stats || cli_stats_add_frame(job->stats, session, job->diagnostics));
    return NULL;
}

static bool start_drawing(pthread_t *thread, drawing *job)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    pthread_attr_setstacksize(&attributes, DRAWING_STACK_BYTES);
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    const bool started = pthread_create(thread, &attributes, draw, job) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

/* Writes the frame that the job has drawn, and draws the next. With a spare target the two overlap. */
static bool write_and_draw_next(drawing *job, xrast_target *spare)
{
    const xrast_target *finished = job->target;
    const int32_t frame = job->frame++;
    if (spare) {
        job->target = finished == spare ? job->session->target : spare;
    }
    pthread_t thread;
    const bool overlapped = spare && start_drawing(&thread, job);
    const bool written = cli_write_frame(job->session, finished, frame);
    if (overlapped) {
        pthread_join(thread, NULL);
    } else if (written) {
        draw(job);
    }
    return written;
}

static bool render_all(drawing *job, xrast_target *spare)
{
    cli_progress progress = cli_progress_start(job->frames->count);
    bool written = true;
    draw(job);
    for (int64_t done = 1; written && job->drawn && done <= job->frames->count; done++) {
        written = done < job->frames->count ? write_and_draw_next(job, spare)
                                            : cli_write_frame(job->session, job->target, job->frame);
        cli_progress_update(&progress, done);
    }
    cli_progress_end(&progress);
    return written && job->drawn;
}

bool cli_render_frames(cli_session *session, const cli_frames *frames, cli_stats *stats)
{
    drawing job = {.session = session,
                   .frames = frames,
                   .stats = stats,
                   .frame = frames->first,
                   .target = session->target,
                   .diagnostics = xrast_diagnostics_create()};
    if (!job.diagnostics) {
        return cli_fail_out_of_memory(session->diagnostics);
    }
    /* A view is drawn while its frame is written, and only one thread may use the scene. */
    const bool overlaps = frames->count > 1 && !session->arguments->view &&
                          xrast_context_describe(session->context).threads > 1;
    xrast_target *spare =
        overlaps ? xrast_target_create(session->info.width, session->info.height, NULL) : NULL;
    const bool rendered = render_all(&job, spare);
    xrast_target_destroy(spare);
    cli_move_diagnostics(job.diagnostics, session->diagnostics);
    xrast_diagnostics_destroy(job.diagnostics);
    return rendered;
}
