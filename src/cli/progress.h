/* A progress bar on standard error, if that is a terminal and there is more than one step. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <xrast/base.h>

typedef struct cli_progress {
    bool shown;
    int64_t total;
    double start, last_drawn;
} cli_progress;

cli_progress cli_progress_start(int64_t total);
void cli_progress_update(cli_progress *progress, int64_t done);

/* Wipes the bar. */
void cli_progress_end(const cli_progress *progress);

#endif
