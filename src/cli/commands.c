/* The list of commands, the choice among them, and those that tell of the program itself: help, with the man
 * page; complete; and info. */
#include <string.h>
#include <xrast/summary.h>

#include "cli/session.h"

static const cli_command help_command, complete_command, info_command;

/* In the order that help lists them. It leaves out complete, which only serves scripts. */
static const cli_command *const commands[] = {
    &cli_render_command,  &cli_explain_command, &cli_check_command, &cli_report_command, &cli_test_command,
    &cli_compare_command, &cli_bench_command,   &cli_init_command,  &info_command,       &help_command,
};

static const cli_command *find_command(const char *name)
{
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return commands[i];
        }
    }
    return strcmp(name, complete_command.name) == 0 ? &complete_command : NULL;
}

/* A word with a dot is more likely a file than a misspelt command. */
static const cli_command *require_command(xr_task *task, const char *name)
{
    if (find_command(name)) {
        return find_command(name);
    }
    if (strchr(name, '.')) {
        xr_fail(task, XR_NOWHERE, "unknown-command",
                "a command comes first, as in: xrast render %s -o out.png", name);
    }
    xr_strings names = {0};
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        XR_PUSH(task, names, commands[i]->name);
    }
    cli_fail_unknown(task, "unknown-command", "command", name, names);
}

/* Help for the terminal. */

enum { LINE_WIDTH = 80, SUMMARY_COLUMN = 12, OPTION_HELP_COLUMN = 24 };

static const char tagline[] = "draw Unity shaders and scenes without a GPU, with the same bytes on every CPU";

static const char introduction[] =
    "INPUT is a scene (.json or .unity); or a .shader or a .mat, which gets a preview; or a .prefab or a "
    "model (.obj, .gltf, .glb, .fbx), framed and lit. Pixel (0, 0) is the top left. Every command numbers "
    "draws in the same way.";

static const char exit_statuses[] =
    "Exit status is 0 when done, warnings included; 1 if a comparison or an expectation failed, or for a "
    "warning under --strict; 2 for bad usage, bad input, or output that cannot be written.";

/* Goes on from `column`, breaks between words, and ends the last line. If what is on the line already reaches
 * the indent, the text starts on the next. */
static void print_wrapped(FILE *stream, const char *text, int column, int indent)
{
    if (column >= indent && column > 0) {
        fputc('\n', stream);
        column = 0;
    }
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        /* The first word of a line is padded out to the indent, and later ones get one space. */
        const int gap = column <= indent ? indent - column : 1;
        fprintf(stream, "%*s%.*s", gap, "", length, text);
        column += gap + length;
        text += length + (text[length] == ' ');
    }
    fputc('\n', stream);
}

static void print_paragraph(FILE *stream, const char *text)
{
    fputc('\n', stream);
    print_wrapped(stream, text, 0, 0);
}

static void print_overview(FILE *stream)
{
    print_wrapped(stream, tagline, fprintf(stream, "xrast:"), (int)strlen("xrast: "));
    fputs("\nUsage: xrast COMMAND [OPTION]...\n       xrast --version\n\nCommands:\n", stream);
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        print_wrapped(stream, commands[i]->summary, fprintf(stream, "  %s", commands[i]->name),
                      SUMMARY_COLUMN);
    }
    fputs("\nExamples:\n", stream);
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        fprintf(stream, "  %s\n", commands[i]->examples[0].line);
    }
    print_paragraph(stream, introduction);
    print_paragraph(stream, exit_statuses);
}

/* Such as "-o, --output FILE". */
static const char *option_label(const cli_option *option, char label[LINE_WIDTH])
{
    snprintf(label, LINE_WIDTH, "%s%s%s%s%s", option->short_name ? option->short_name : "",
             option->short_name ? ", " : "", option->name, option->value_name ? " " : "",
             option->value_name ? option->value_name : "");
    return label;
}

static void print_command_help(const cli_command *command)
{
    printf("Usage: xrast %s%s%s [OPTION]...\n", command->name, *command->operands ? " " : "",
           command->operands);
    print_paragraph(stdout, command->description);
    if (strstr(command->operands, "INPUT")) {
        print_paragraph(stdout, introduction);
    }
    for (size_t i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) {
        printf("\n%s:\n", command->groups[i]->title);
        for (size_t j = 0; j < command->groups[i]->count; j++) {
            const cli_option *option = &command->groups[i]->options[j];
            char label[LINE_WIDTH];
            print_wrapped(stdout, option->help, printf("  %s", option_label(option, label)),
                          OPTION_HELP_COLUMN);
        }
    }
    for (size_t i = 0; i < CLI_MAX_EXAMPLES && command->examples[i].line; i++) {
        fputs(i == 0 ? "\nExamples:\n" : "", stdout);
        printf("  # %s\n  %s\n", command->examples[i].purpose, command->examples[i].line);
    }
}

/* The man page, in roff. docs/xrast.1 is a copy, which a test keeps current. */

/* One line of plain text. roff takes a line that starts with a dot or an apostrophe for a request, unless the
 * empty character \& comes first. A backslash would start an escape, and a hyphen or an apostrophe might be
 * typeset as a character that no shell accepts. */
static void print_roff(const char *text)
{
    if (*text == '.' || *text == '\'') {
        fputs("\\&", stdout);
    }
    for (; *text; text++) {
        switch (*text) {
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        default: putchar(*text);
        }
    }
    putchar('\n');
}

/* .TP starts a paragraph with a hanging label, which .B makes bold. */
static void print_man_group(const cli_option_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        char label[LINE_WIDTH];
        fputs(".TP\n.B ", stdout);
        print_roff(option_label(&group->options[i], label));
        print_roff(group->options[i].help);
    }
}

/* The man page lists these once, and not under each command. */
static const cli_option_group *const shared_groups[] = {&cli_drawing_options, &cli_preview_options};

/* Each example is a paragraph (.PP) of its purpose, and its command indented (.RS) and not reflowed (.EX). */
static void print_man_command(const cli_command *command)
{
    printf(".SS xrast %s%s%s\n", command->name, *command->operands ? " " : "", command->operands);
    print_roff(command->description);
    for (size_t i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) {
        if (command->groups[i] == shared_groups[0] || command->groups[i] == shared_groups[1]) {
            printf(".PP\nTakes the options under \\fB%s\\fR.\n", command->groups[i]->title);
        } else {
            print_man_group(command->groups[i]);
        }
    }
    for (size_t i = 0; i < CLI_MAX_EXAMPLES && command->examples[i].line; i++) {
        puts(".PP");
        print_roff(command->examples[i].purpose);
        puts(".RS\n.EX");
        print_roff(command->examples[i].line);
        puts(".EE\n.RE");
    }
}

static void print_man_page(void)
{
    fputs(".\\\" Made by: xrast help --man\n.TH XRAST 1 \"\" xrast\n.SH NAME\nxrast \\- ", stdout);
    print_roff(tagline);
    puts(".SH SYNOPSIS\n.B xrast\n.I COMMAND\n.RI [ OPTION ]...\n.br\n.B xrast \\-\\-version\n.SH "
         "DESCRIPTION");
    print_roff(introduction);
    puts(".SH COMMANDS");
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        print_man_command(commands[i]);
    }
    puts(".SH SHARED OPTIONS");
    for (size_t i = 0; i < XR_COUNT(shared_groups); i++) {
        printf(".SS %s\n", shared_groups[i]->title);
        print_man_group(shared_groups[i]);
    }
    puts(".SH EXIT STATUS");
    print_roff(exit_statuses);
}

/* xrast help */

static cli_status run_help(xr_task *task, const cli_arguments *arguments)
{
    if (arguments->man) {
        print_man_page();
    } else if (arguments->operands.count == 0) {
        print_overview(stdout);
    } else {
        print_command_help(require_command(task, arguments->operands.items[0]));
    }
    return CLI_DONE;
}

static const cli_option options[] = {
    {"--man", NULL, NULL, CLI_FLAG, CLI_FIELD(man), "Print the whole manual as a man page."},
};

static const cli_option_group group = {"Options", options, XR_COUNT(options)};

static const cli_command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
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
    if (xr_starts_with(word, typed)) {
        const char *stop = strstr(description, ". ");
        const size_t length = stop ? (size_t)(stop + 1 - description) : strlen(description);
        printf("%s\t%.*s\n", word, (int)length, description);
    }
}

static void offer_commands(const char *typed)
{
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        offer(typed, commands[i]->name, commands[i]->summary);
    }
}

/* After an option that takes a value, only its choices are offered. Where nothing is, the shell completes
 * file names. */
static void offer_for_command(const cli_command *command, const char *previous, const char *typed)
{
    const cli_option *option = cli_option_find(command, previous);
    if (option && option->kind != CLI_FLAG) {
        const cli_value_type *type = &cli_value_types[option->kind];
        for (size_t i = 0; type->choice && type->choice(i); i++) {
            offer(typed, type->choice(i), type->expected);
        }
    } else if (typed[0] == '-') {
        for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
            offer(typed, option->name, option->help);
        }
    } else if (command == &help_command) {
        offer_commands(typed);
    }
}

/* The words are those after "xrast". The last is the one being typed, and may be empty. */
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
    .description =
        "Prints what the last word could become, a line for each: the word, a tab and a description. "
        "Prints nothing where a file name belongs.",
    .takes_no_options = true,
    .run = run_complete,
};

/* xrast info */

static cli_status run_info(xr_task *task, const cli_arguments *arguments)
{
    cli_print_made(task, (arguments->json ? xrast_info_json : xrast_info_text)(task->diagnostics), stdout);
    return CLI_DONE;
}

static const cli_command info_command = {
    .name = "info",
    .operands = "",
    .summary = "Show the version, and the back ends that run on this CPU",
    .description =
        "Shows the versions of the program and of its arithmetic, the back ends that run on this CPU, "
        "and the back end and thread count that are used by default.",
    .groups = {&cli_json_options},
    .examples = {{"For a bug report or a CI log", "xrast info"}},
    .run = run_info,
};

/* Running a command. */

typedef struct invocation {
    char *const *words;
    cli_status status;
} invocation;

/* A command's own status and that of its messages are joined by taking the worse. */
static void run_command(xr_task *task, void *data)
{
    invocation *call = data;
    const char *name = call->words[0];
    if (!name) {
        print_overview(stderr);
        xr_abandon(task);
    }
    if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0) {
        printf("xrast %s\n", xrast_version());
        return;
    }
    const bool wants_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const cli_command *command = require_command(task, wants_help ? "help" : name);
    const cli_arguments arguments = cli_parse(task, command, call->words + 1);
    if (arguments.help) {
        print_command_help(command);
        return;
    }
    const cli_status own = command->run(task, &arguments);
    const cli_status of_messages = cli_diagnostics_status(task->diagnostics, arguments.strict);
    call->status = own > of_messages ? own : of_messages;
}

cli_status cli_run(char *const *words, xrast_diagnostics *diagnostics)
{
    invocation call = {words, CLI_DONE};
    return xr_task_run_once(diagnostics, run_command, &call) ? call.status : CLI_BAD_INPUT;
}
