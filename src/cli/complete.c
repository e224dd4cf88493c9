/* Shell completion. The scripts in docs/completion only call this, so they never go stale. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"

/* The description is cut to its first sentence. */
static void offer(const char *typed, const char *word, const char *description)
{
    if (strncmp(word, typed, strlen(typed)) == 0) {
        const char *stop = strstr(description, ". ");
        const size_t length = stop ? (size_t)(stop + 1 - description) : strlen(description);
        printf("%s\t%.*s\n", word, (int)length, description);
    }
}

static void offer_commands(const char *typed)
{
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        if (!command->hidden) {
            offer(typed, command->name, command->summary);
        }
    }
}

static void offer_for_command(const cli_command *command, const char *previous, const char *typed)
{
    const cli_option *option = cli_option_find(command, previous, strlen(previous));
    if (option && option->type) {
        for (size_t i = 0; option->type->choice && option->type->choice(i); i++) {
            offer(typed, option->type->choice(i), option->type->expected);
        }
    } else if (typed[0] == '-') {
        for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
            offer(typed, option->name, option->help);
        }
    } else if (command == &cli_help_command) {
        offer_commands(typed);
    }
}

static cli_status run_complete(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    (void)diagnostics;
    const char *const *words = arguments->operands.items;
    const size_t last = arguments->operands.count - 1;
    const cli_command *command = cli_command_find(words[0], NULL);
    if (last == 0 && words[0][0] == '-') {
        offer(words[0], "--help", "List the commands");
        offer(words[0], "--version", "Show the version");
    } else if (last == 0) {
        offer_commands(words[0]);
    } else if (command) {
        offer_for_command(command, words[last - 1], words[last]);
    }
    return CLI_DONE;
}

const cli_command cli_complete_command = {
    .name = "complete",
    .operands = "WORD...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .description =
        "Prints what the last word could become, a line for each: the word, a tab and a description. "
        "Prints nothing where a file name belongs.",
    .hidden = true,
    .run = run_complete,
};
