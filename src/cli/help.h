/* Help and the man page, from the tables of command.h. A list of commands ends with NULL. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

void cli_print_overview(const cli_command *const *commands, FILE *stream);
void cli_print_command_help(const cli_command *command);
void cli_print_man_page(const cli_command *const *commands);

#endif
