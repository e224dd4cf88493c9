/* Errors and warnings. The program reports its own as the library does, and prints both alike. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <stdio.h>

#include "cli/command.h"

#define CLI_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))

/* These add an error and return false. */
bool cli_fail(xrast_diagnostics *diagnostics, const char *id, const char *format, ...) CLI_PRINTF(3, 4);
bool cli_fail_out_of_memory(xrast_diagnostics *diagnostics);

enum { CLI_MAX_WORDS = 64 };

/* The words that would have been right. */
typedef struct cli_words {
    const char *items[CLI_MAX_WORDS];
    size_t count;
} cli_words;

void cli_words_add(cli_words *words, const char *word);

/* "unknown KIND 'word'", then the nearest known word or, if none is near, all of them. */
bool cli_fail_unknown(xrast_diagnostics *diagnostics, const char *id, const char *kind, const char *word,
                      const cli_words *known);

/* Copies entries from one list to another, and clears the first. */
void cli_move_diagnostics(xrast_diagnostics *from, xrast_diagnostics *to);

/* What the worst entry means for the exit status. */
cli_status cli_diagnostics_status(const xrast_diagnostics *diagnostics, bool strict);

/* To standard error. Clears the list. */
void cli_print_diagnostics(xrast_diagnostics *diagnostics);

/* Prints a name from the user's files, with a question mark for each control character. */
void cli_print_name(FILE *stream, const char *name);

#endif
