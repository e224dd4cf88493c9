/* render --watch. It polls, which works alike on every system and file system, and with every way of saving.
 */
#ifndef CLI_WATCH_H
#define CLI_WATCH_H

#include "cli/inputs.h"

/* Also follows the folders that hold the inputs, where a file that was missing is likely to appear. */
void cli_watch_folders(cli_inputs *inputs);

/* Returns once an input has changed and the changes have paused. `read_from` is when reading began. */
void cli_wait_for_change(cli_inputs *inputs, struct timespec read_from);

#endif
