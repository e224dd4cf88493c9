/* What the program shows besides its results: errors and warnings, and a progress bar. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/session.h"

/* An ANSI control sequence. */
#define ERASE_REST_OF_LINE "\033[K"

static const double redraw_seconds = 0.1;

size_t cli_count_diagnostics(const xrast_diagnostics *diagnostics, xrast_severity severity)
{
    size_t count = 0;
    for (size_t i = 0; i < xrast_diagnostics_count(diagnostics); i++) {
        count += xrast_diagnostics_get(diagnostics, i)->severity == severity;
    }
    return count;
}

cli_status cli_diagnostics_status(const xrast_diagnostics *diagnostics, bool strict)
{
    if (cli_count_diagnostics(diagnostics, XRAST_SEVERITY_ERROR) > 0) {
        return CLI_BAD_INPUT;
    }
    return strict && cli_count_diagnostics(diagnostics, XRAST_SEVERITY_WARNING) > 0 ? CLI_FAILED : CLI_DONE;
}

size_t cli_print_diagnostics_from(const xrast_diagnostics *diagnostics, size_t first)
{
    for (size_t i = first; i < xrast_diagnostics_count(diagnostics); i++) {
        char *text = xrast_diagnostic_format(xrast_diagnostics_get(diagnostics, i));
        fputs(text ? text : "xrast: error: out of memory\n", stderr);
        free(text);
    }
    return xrast_diagnostics_count(diagnostics);
}

void cli_print_diagnostics(xrast_diagnostics *diagnostics)
{
    cli_print_diagnostics_from(diagnostics, 0);
    xrast_diagnostics_clear(diagnostics);
}

void cli_print_made(xr_task *task, char *text, FILE *stream)
{
    fputs(xr_adopt(task, free, text), stream);
}

void cli_progress_wipe(cli_progress *progress)
{
    if (progress->shown) {
        fputs("\r" ERASE_REST_OF_LINE, stderr);
    }
    progress->shown = false;
}

XR_DEFINE_ADOPT(adopt_progress, cli_progress, cli_progress_wipe)

cli_progress *cli_progress_start(xr_task *task)
{
    cli_progress *progress = adopt_progress(task, XR_NEW(task, cli_progress));
    progress->start = xr_os_seconds();
    return progress;
}

/* A carriage return goes back to the start of the line, so each bar is drawn over the last. One that was
 * drawn a moment ago is left, unless this is the last step. */
void cli_progress_update(cli_progress *progress, int64_t done, int64_t total)
{
    static const char bar[] = "##############################";
    const int width = (int)sizeof bar - 1;
    const double now = xr_os_seconds();
    const bool is_fresh = progress->shown && done < total && now - progress->last_drawn < redraw_seconds;
    if (done == 0 || total < 2 || is_fresh || !xr_os_is_terminal(stderr)) {
        return;
    }
    *progress = (cli_progress){.shown = true, .start = progress->start, .last_drawn = now};
    const double rate = (double)done / (now - progress->start);
    fprintf(stderr, "\r[%-*.*s] %" PRId64 "/%" PRId64 ", %.1f a second, %.0f s left" ERASE_REST_OF_LINE,
            width, (int)(width * done / total), bar, done, total, rate, (double)(total - done) / rate);
}
