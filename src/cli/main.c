#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/help.h"
#include "cli/messages.h"
#include "cli/parse.h"

static cli_status worse(cli_status a, cli_status b)
{
    return a > b ? a : b;
}

static cli_status run_command(const cli_command *command, char *const *words, xrast_diagnostics *diagnostics)
{
    cli_arguments arguments;
    cli_status status = CLI_DONE;
    if (!cli_parse(command, words, &arguments, diagnostics)) {
        status = CLI_BAD_INPUT;
    } else if (arguments.help) {
        cli_print_command_help(command);
    } else {
        status = command->run(&arguments, diagnostics);
        status = worse(status, cli_diagnostics_status(diagnostics, arguments.strict));
    }
    cli_arguments_release(command, &arguments);
    return status;
}

static cli_status run(char *const *words, xrast_diagnostics *diagnostics)
{
    if (!words[0]) {
        cli_print_overview(stderr);
        return CLI_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "-V") == 0) {
        printf("xrast %s\n", xrast_version());
        return CLI_DONE;
    }
    const bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0;
    const cli_command *command = wants_help ? &cli_help_command : cli_command_find(words[0], diagnostics);
    return command ? run_command(command, words + 1, diagnostics) : CLI_BAD_INPUT;
}

int main(int count, char **words)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    if (!diagnostics) {
        fputs("xrast: error: out of memory\n", stderr);
        return CLI_BAD_INPUT;
    }
    /* A closed pipe and a file size limit are then errors like any other failure to write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef M_ARENA_MAX
    /* Otherwise glibc reserves 64 MiB for each thread, and a dozen of them use up `ulimit -v`. */
    mallopt(M_ARENA_MAX, 2);
#endif
    cli_status status = run(words + (count > 0), diagnostics);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_fail(diagnostics, "cannot-write", "cannot write to standard output: %s", strerror(errno));
        status = CLI_BAD_INPUT;
    }
    cli_print_diagnostics(diagnostics);
    xrast_diagnostics_destroy(diagnostics);
    return (int)status;
}
