#include "cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/session.h"

#define ERASE_REST_OF_LINE "\033[K"

static const double redraw_seconds = 0.1;

cli_progress cli_progress_start(int64_t total)
{
    return (cli_progress){
        .shown = total > 1 && isatty(STDERR_FILENO), .total = total, .start = cli_seconds()};
}

void cli_progress_update(cli_progress *progress, int64_t done)
{
    static const char bar[] = "##############################";
    const int width = (int)sizeof bar - 1;
    const double now = cli_seconds();
    if (!progress->shown || (done < progress->total && now - progress->last_drawn < redraw_seconds)) {
        return;
    }
    progress->last_drawn = now;
    const double rate = (double)done / (now - progress->start);
    fprintf(stderr, "\r[%-*.*s] %lld/%lld, %.1f a second, %.0f s left" ERASE_REST_OF_LINE, width,
            (int)(width * done / progress->total), bar, (long long)done, (long long)progress->total, rate,
            (double)(progress->total - done) / rate);
}

void cli_progress_end(const cli_progress *progress)
{
    if (progress->shown) {
        fputs("\r" ERASE_REST_OF_LINE, stderr);
    }
}
