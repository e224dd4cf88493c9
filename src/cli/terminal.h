/* What the program shows besides its results: errors and warnings, and a progress bar. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdio.h>

#include "cli/command.h"

/* What the worst entry means for the exit status. */
cli_status cli_diagnostics_status(const xrast_diagnostics *diagnostics, bool strict);

/* To standard error. Clears the list. */
void cli_print_diagnostics(xrast_diagnostics *diagnostics);

/* Prints the entries from that index on, and returns the index of the next to come. */
size_t cli_print_diagnostics_from(const xrast_diagnostics *diagnostics, size_t first);

/* Prints and frees a text that the library made. NULL, which comes with its error, fails the task. */
void cli_print_made(xr_task *task, char *text, FILE *stream);

/* A bar on standard error, if that is a terminal and there is more than one step. */
typedef struct cli_progress {
    bool shown; /* It is on the screen now. */
    double start, last_drawn;
} cli_progress;

/* The bar is also wiped when the task's arena goes, so that an error starts on a clean line. */
cli_progress *cli_progress_start(xr_task *task);
void cli_progress_update(cli_progress *progress, int64_t done, int64_t total);
void cli_progress_wipe(cli_progress *progress);

#endif
