/* What every command that draws starts with: INPUT loaded, and a context and a target to draw it with, all as
 * cli_drawing_options and cli_preview_options say. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include <xrast/scene.h>

#include "cli/arguments.h"
#include "cli/inputs.h"

typedef struct cli_session {
    const cli_arguments *arguments;
    xrast_diagnostics *diagnostics;
    cli_inputs inputs;
    xrast_scene *scene;
    xrast_scene_info info;
    xrast_render_desc render; /* With --time and --until. */
    xrast_context *context;
    xrast_target *target;
} cli_session;

xrast_scene_desc cli_scene_desc(const cli_arguments *arguments);

/* Close the session even after a failure. A command that needs a certain back end passes a copy of its
 * arguments that names it. */
bool cli_session_open(cli_session *session, const char *input, const cli_arguments *arguments,
                      xrast_diagnostics *diagnostics);
void cli_session_close(cli_session *session);

/* Draws session->render into session->target. */
bool cli_session_draw(cli_session *session);

/* How many draws of the last frame ran. */
size_t cli_session_draw_count(const cli_session *session);

/* Seconds on a clock that only goes forward. */
double cli_seconds(void);

#endif
