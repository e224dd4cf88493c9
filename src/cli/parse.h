/* Reads a command's words by its table. Options and operands may come in any order. A value follows as
 * `--size 64x64`, `--size=64x64`, `-o out.png` or `-Iinclude`, and `--` ends the options. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "cli/command.h"

/* `words` ends with NULL, and is borrowed. Release the arguments even after a failure. */
bool cli_parse(const cli_command *command, char *const *words, cli_arguments *arguments,
               xrast_diagnostics *diagnostics);
void cli_arguments_release(const cli_command *command, cli_arguments *arguments);

#endif
