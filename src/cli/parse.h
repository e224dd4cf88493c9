/* Reads a command's words by its table. Options and operands may come in any order. A value follows as
 * `--size 64x64`, `--size=64x64`, `-o out.png` or `-Iinclude`, and `--` ends the options. */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include "cli/command.h"

/* `words` ends with NULL, and is borrowed. */
cli_arguments cli_parse(xr_task *task, const cli_command *command, char *const *words);

/* A command's options through all its groups, ending with --help. NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* By its long or its short name, which is the first `length` bytes of the word. NULL if there is none. */
const cli_option *cli_option_find(const cli_command *command, const char *word, size_t length);

/* Digits alone, up to INT32_MAX. For operands. */
bool cli_parse_whole_number(const char *text, uint32_t *value);

/* "unknown KIND 'word'", then the nearest known word or, if none is near, all of them. */
_Noreturn void cli_fail_unknown(xr_task *task, const char *id, const char *kind, const char *word,
                                cli_list known);

#endif
