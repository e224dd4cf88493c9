/* What the commands share: a loaded INPUT, checks on the names of outputs, and messages for the terminal. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include <xrast/scene.h>

#include "cli/command.h"
#include "tools/output/guard.h"

/* session.c */

/* What every command that draws starts with: INPUT loaded, and a context and a target to draw it with, all as
 * cli_drawing_options and cli_preview_options say. All of it goes with the task that opened it. */
typedef struct cli_session {
    const cli_arguments *arguments;
    xr_guard *guard; /* Knows the files that were read. */
    xrast_scene *scene;
    xrast_scene_info info;
    xrast_render_desc render; /* With --time and --until. */
    xrast_context *context;
    xrast_target *target;
} cli_session;

xrast_scene_desc cli_scene_desc(const cli_arguments *arguments);

/* The guard is told of each file that is read, even if opening then fails. */
cli_session cli_session_open(xr_task *task, const cli_arguments *arguments, xr_guard *guard);

/* Another target like the session's. */
xrast_target *cli_session_make_target(xr_task *task, const cli_session *session);

/* Whether the name of an output ends as those of another format do, so that the file would pass for what it
 * is not. `ending` is that of the format to be written. */
bool cli_names_other_format(const char *path, const char *ending);

/* Refuses such a name. The second call also refuses to send pixels to a terminal. */
void cli_check_ending(xr_task *task, const char *path, const char *ending);
void cli_check_picture_path(xr_task *task, const char *path, const char *ending);

/* -o, or "-" under --raw. NULL if there is none. */
const char *cli_picture_path(const cli_arguments *arguments);

/* terminal.c */

size_t cli_count_diagnostics(const xrast_diagnostics *diagnostics, xrast_severity severity);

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
