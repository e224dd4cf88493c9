/* The xrast program: it prepares the process, runs one command, and prints what is left to say. */
#include <errno.h>
#include <string.h>

#include "base/os.h"
#include "cli/session.h"

int main(int count, char **arguments)
{
    char **words = xr_os_start_program(arguments);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    if (!words || !diagnostics) {
        fputs("xrast: error: out of memory\n", stderr);
        return CLI_BAD_INPUT;
    }
    /* The first word is the program's name, unless whoever started it gave no words at all. */
    cli_status status = cli_run(words + (count > 0), diagnostics);
    /* Commands print without checking, so a full disk or a closed pipe is noticed here, once. */
    if (fflush(stdout) != 0 || ferror(stdout)) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "cannot-write",
                  "cannot write to standard output: %s", strerror(errno));
        status = CLI_BAD_INPUT;
    }
    cli_print_diagnostics(diagnostics);
    xrast_diagnostics_destroy(diagnostics);
    return (int)status;
}
