/* What render makes of a finished frame: -o as PNG or raw pixels, and --dump. */
#ifndef CLI_FRAME_OUTPUT_H
#define CLI_FRAME_OUTPUT_H

#include "cli/session.h"

/* -o, or "-" under --raw. NULL if there is none. */
const char *cli_picture_path(const cli_arguments *arguments);

/* Whether pixels go to standard output, which then takes nothing else. */
bool cli_pixels_use_stdout(const cli_arguments *arguments);

/* False for NULL. */
bool cli_is_stdout(const char *path);

/* Refuses a terminal, and a name that promises another format than PNG. */
bool cli_check_picture_path(const char *path, xrast_diagnostics *diagnostics);

/* Whether numbered frames are wanted, by --frames or by a numbered name, rather than a still picture. */
bool cli_is_sequence(const cli_arguments *arguments);

/* Refuses a request whose outputs make no sense, before any work is done. */
bool cli_check_outputs(const cli_arguments *arguments, xrast_diagnostics *diagnostics);

/* Writes nothing if one of the frame's files would replace an input. Under --view it draws the scene. */
bool cli_write_frame(const cli_session *session, const xrast_target *target, int32_t frame);

#endif
