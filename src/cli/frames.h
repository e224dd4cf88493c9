/* Draws and writes a still picture or a run of frames. */
#ifndef CLI_FRAMES_H
#define CLI_FRAMES_H

#include "cli/stats.h"

typedef struct cli_frames {
    int32_t first;
    int64_t count;
    double start_time, fps;
} cli_frames;

/* From the arguments and the scene. A still picture is frame 0 alone. */
cli_frames cli_frames_wanted(const cli_session *session);

/* Under --stats, adds every frame to the stats. */
bool cli_render_frames(cli_session *session, const cli_frames *frames, cli_stats *stats);

#endif
