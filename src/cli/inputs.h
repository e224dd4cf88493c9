/* The files that a command has read: those that no output may replace, and those that --watch follows. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include <sys/stat.h>
#include <xrast/diagnostics.h>

typedef struct cli_input {
    char *path;
    struct stat status; /* When it was added; all zeros if it did not exist. */
} cli_input;

/* All zeros is empty. */
typedef struct cli_inputs {
    cli_input *items;
    size_t count, capacity;
    bool out_of_memory; /* Some are missing. */
} cli_inputs;

void cli_inputs_add(cli_inputs *inputs, const char *path);
void cli_inputs_release(cli_inputs *inputs);

/* Fails if writing to the path would replace one of them, under whatever name. */
bool cli_inputs_protect(const cli_inputs *inputs, const char *output, xrast_diagnostics *diagnostics);

/* Whether any has changed, appeared or gone since it was added, or since the last call. */
bool cli_inputs_poll(cli_inputs *inputs);

#endif
