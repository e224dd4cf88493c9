/* Messages and the progress bar. */
#include "cli/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"

#define ERASE_REST_OF_LINE "\033[K"

static const double redraw_seconds = 0.1;

cli_status cli_diagnostics_status(const xrast_diagnostics *diagnostics, bool strict)
{
    cli_status status = CLI_DONE;
    for (size_t i = 0; i < xrast_diagnostics_count(diagnostics); i++) {
        const xrast_severity severity = xrast_diagnostics_get(diagnostics, i)->severity;
        if (severity == XRAST_SEVERITY_ERROR) {
            return CLI_BAD_INPUT;
        }
        if (severity == XRAST_SEVERITY_WARNING && strict) {
            status = CLI_FAILED;
        }
    }
    return status;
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
    if (!text) {
        xr_abandon(task);
    }
    fputs(text, stream);
    free(text);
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
