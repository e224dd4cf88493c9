/* render --stats: draw calls, triangles and fragments for each camera and pass. */
#ifndef CLI_STATS_H
#define CLI_STATS_H

#include "cli/json.h"
#include "cli/session.h"

/* All zeros is empty. It borrows the scene's strings. */
typedef struct cli_stats {
    struct cli_stats_row *rows;
    size_t count;
} cli_stats;

/* Adds the draws of the frame that the session drew last. */
bool cli_stats_add_frame(cli_stats *stats, const cli_session *session, xrast_diagnostics *diagnostics);
void cli_stats_release(cli_stats *stats);

void cli_stats_print(const cli_stats *stats, FILE *stream);
void cli_stats_print_json(const cli_stats *stats, cli_json *json, const char *key);

#endif
