#include "cli/help.h"

#include <string.h>

enum { LINE_WIDTH = 80, OPTION_HELP_COLUMN = 24 };

const char cli_tagline[] = "draw Unity shaders and scenes without a GPU, with the same bytes on every CPU";

const char cli_introduction[] =
    "INPUT is a scene (.json); or a .shader, shown on a figure half hidden by a wall; or a mesh (.obj, "
    ".gltf, "
    ".glb), framed and lit. Pixel (0, 0) is the top left. Every command numbers draws in the same way.";

const char cli_exit_statuses[] =
    "Exit status is 0 when done, warnings included; 1 if a comparison or an expectation failed, or for a "
    "warning under --strict; 2 for bad usage, bad input, or output that cannot be written.";

/* Goes on from `column`, breaks between words, and ends the last line. */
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

static void print_example(FILE *stream, const cli_example *example)
{
    fprintf(stream, "  # %s\n  %s\n", example->purpose, example->line);
}

void cli_print_overview(FILE *stream)
{
    enum { SUMMARY_COLUMN = 12 };
    const cli_command *command = NULL;
    print_wrapped(stream, cli_tagline, fprintf(stream, "xrast:"), (int)strlen("xrast: "));
    fputs("\nUsage: xrast COMMAND [OPTION]...\n       xrast --version\n\nCommands:\n", stream);
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        if (!command->hidden) {
            print_wrapped(stream, command->summary, fprintf(stream, "  %s", command->name), SUMMARY_COLUMN);
        }
    }
    fputs("\nExamples:\n", stream);
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        if (command->examples[0].line) {
            fprintf(stream, "  %s\n", command->examples[0].line);
        }
    }
    print_paragraph(stream, cli_introduction);
    print_paragraph(stream, cli_exit_statuses);
}

static void print_option(const cli_option *option)
{
    int column = printf("  ");
    if (option->short_name) {
        column += printf("%s, ", option->short_name);
    }
    column += printf("%s", option->name);
    if (option->value_name) {
        column += printf(" %s", option->value_name);
    }
    print_wrapped(stdout, option->help, column, OPTION_HELP_COLUMN);
}

void cli_print_command_help(const cli_command *command)
{
    printf("Usage: xrast %s%s%s [OPTION]...\n", command->name, *command->operands ? " " : "",
           command->operands);
    print_paragraph(stdout, command->description);
    if (strstr(command->operands, "INPUT")) {
        print_paragraph(stdout, cli_introduction);
    }
    for (size_t i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) {
        printf("\n%s:\n", command->groups[i]->title);
        for (size_t j = 0; j < command->groups[i]->count; j++) {
            print_option(&command->groups[i]->options[j]);
        }
    }
    for (size_t i = 0; i < CLI_MAX_EXAMPLES && command->examples[i].line; i++) {
        fputs(i == 0 ? "\nExamples:\n" : "", stdout);
        print_example(stdout, &command->examples[i]);
    }
}

static cli_status run_help(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    if (arguments->man) {
        cli_print_man_page();
    } else if (arguments->operands.count == 0) {
        cli_print_overview(stdout);
    } else {
        const cli_command *command = cli_command_find(arguments->operands.items[0], diagnostics);
        if (!command) {
            return CLI_BAD_INPUT;
        }
        cli_print_command_help(command);
    }
    return CLI_DONE;
}

static const cli_option options[] = {
    {"--man", NULL, NULL, NULL, CLI_FIELD(man), "Print the whole manual as a man page."},
};

static const cli_option_group group = {"Options", options, CLI_COUNT(options)};

const cli_command cli_help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .max_operands = 1,
    .summary = "Show a command's options and examples",
    .description = "Lists the commands, or describes one. 'xrast COMMAND --help' does the same.",
    .groups = {&group},
    .examples = {{"All about render", "xrast help render"}},
    .run = run_help,
};
