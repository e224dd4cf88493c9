/* Help and the man page, from the tables of command.h. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

/* What both say of the program as a whole. */
extern const char cli_tagline[], cli_introduction[], cli_exit_statuses[];

void cli_print_overview(FILE *stream);
void cli_print_command_help(const cli_command *command);
void cli_print_man_page(void);

#endif
