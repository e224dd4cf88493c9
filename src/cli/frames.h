/* What render draws and writes: a still picture or a run of frames, as PNG, as raw pixels or as a dump. */
#ifndef CLI_FRAMES_H
#define CLI_FRAMES_H

#include <xrast/summary.h>

#include "cli/session.h"

/* Refuses a request whose outputs make no sense, before any work is done. */
void cli_check_outputs(xr_task *task, const cli_arguments *arguments);

/* Whether pixels go to standard output, which then takes nothing else. */
bool cli_pixels_use_stdout(const cli_arguments *arguments);

/* Draws and writes the frames that the arguments ask for. The stats in the result go with the task. */
xrast_render_summary cli_render_frames(xr_task *task, const cli_session *session);

#endif
