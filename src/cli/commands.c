/* The list of commands, the choice among them, and the two that only read that list: help and complete. */
#include <string.h>

#include "cli/help.h"
#include "cli/parse.h"
#include "cli/terminal.h"

static const cli_command help_command, complete_command;

/* In the order that help lists them. */
static const cli_command *const commands[] = {
    &cli_render_command, &cli_explain_command, &cli_check_command, &cli_report_command,
    &cli_test_command,   &cli_compare_command, &cli_bench_command, &cli_init_command,
    &cli_info_command,   &help_command,        &complete_command,  NULL,
};

static const cli_command *find_command(const char *name)
{
    const cli_command *const *each = commands;
    while (*each && strcmp(name, (*each)->name) != 0) {
        each++;
    }
    return *each;
}

static const cli_command *require_command(xr_task *task, const char *name)
{
    if (find_command(name)) {
        return find_command(name);
    }
    if (strchr(name, '.')) {
        xr_fail(task, XR_NOWHERE, "unknown-command",
                "a command comes first, as in: xrast render %s -o out.png", name);
    }
    cli_list known = {0};
    for (const cli_command *const *each = commands; *each; each++) {
        if (!(*each)->hidden) {
            XR_PUSH(task, known, (*each)->name);
        }
    }
    cli_fail_unknown(task, "unknown-command", "command", name, known);
}

typedef struct invocation {
    char *const *words;
    cli_status status;
} invocation;

static void run_command(xr_task *task, void *data)
{
    invocation *call = data;
    const char *name = call->words[0];
    const bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const cli_command *command = wants_help ? &help_command : require_command(task, name);
    const cli_arguments arguments = cli_parse(task, command, call->words + 1);
    if (arguments.help) {
        cli_print_command_help(command);
        return;
    }
    const cli_status own = command->run(task, &arguments);
    const cli_status of_messages = cli_diagnostics_status(task->diagnostics, arguments.strict);
    call->status = own > of_messages ? own : of_messages;
}

cli_status cli_run(char *const *words, xrast_diagnostics *diagnostics)
{
    if (!words[0]) {
        cli_print_overview(commands, stderr);
        return CLI_BAD_INPUT;
    }
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "-V") == 0) {
        printf("xrast %s\n", xrast_version());
        return CLI_DONE;
    }
    invocation call = {words, CLI_DONE};
    return xr_task_run_once(diagnostics, run_command, &call) ? call.status : CLI_BAD_INPUT;
}

/* xrast help */

static cli_status run_help(xr_task *task, const cli_arguments *arguments)
{
    if (arguments->man) {
        cli_print_man_page(commands);
    } else if (arguments->operands.count == 0) {
        cli_print_overview(commands, stdout);
    } else {
        cli_print_command_help(require_command(task, arguments->operands.items[0]));
    }
    return CLI_DONE;
}

static const cli_option options[] = {
    {"--man", NULL, NULL, NULL, CLI_FIELD(man), "Print the whole manual as a man page."},
};

static const cli_option_group group = {"Options", options, XR_COUNT(options)};

static const cli_command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .max_operands = 1,
    .summary = "Show a command's options and examples",
    .description = "Lists the commands, or describes one. 'xrast COMMAND --help' does the same.",
    .groups = {&group},
    .examples = {{"All about render", "xrast help render"}},
    .run = run_help,
};

/* xrast complete. The scripts in docs/completion only call this, so they never go stale. */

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
    for (const cli_command *command, *const *each = commands; (command = *each); each++) {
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
    } else if (command == &help_command) {
        offer_commands(typed);
    }
}

static cli_status run_complete(xr_task *task, const cli_arguments *arguments)
{
    (void)task;
    const char *const *words = arguments->operands.items;
    const size_t last = arguments->operands.count - 1;
    const cli_command *command = find_command(words[0]);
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

static const cli_command complete_command = {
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
