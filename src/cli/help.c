/* Help for the terminal, and the same as a man page. */
#include "cli/help.h"

#include <string.h>

enum { LINE_WIDTH = 80, OPTION_HELP_COLUMN = 24 };

static const char tagline[] = "draw Unity shaders and scenes without a GPU, with the same bytes on every CPU";

static const char introduction[] =
    "INPUT is a scene (.json or .unity); or a .shader or a .mat, which gets a preview; or a .prefab or a "
    "model (.obj, .gltf, .glb, .fbx), framed and lit. Pixel (0, 0) is the top left. Every command numbers "
    "draws in the same way.";

static const char exit_statuses[] =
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

void cli_print_overview(const cli_command *const *commands, FILE *stream)
{
    enum { SUMMARY_COLUMN = 12 };
    print_wrapped(stream, tagline, fprintf(stream, "xrast:"), (int)strlen("xrast: "));
    fputs("\nUsage: xrast COMMAND [OPTION]...\n       xrast --version\n\nCommands:\n", stream);
    for (const cli_command *command, *const *each = commands; (command = *each); each++) {
        if (!command->hidden) {
            print_wrapped(stream, command->summary, fprintf(stream, "  %s", command->name), SUMMARY_COLUMN);
        }
    }
    fputs("\nExamples:\n", stream);
    for (const cli_command *command, *const *each = commands; (command = *each); each++) {
        if (command->examples[0].line) {
            fprintf(stream, "  %s\n", command->examples[0].line);
        }
    }
    print_paragraph(stream, introduction);
    print_paragraph(stream, exit_statuses);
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
        print_paragraph(stdout, introduction);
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

/* The man page, in roff. docs/xrast.1 is a copy, which a test keeps current. */

/* One line of text, which roff takes neither for a request nor for escapes. */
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

static void print_man_option(const cli_option *option)
{
    char label[128];
    snprintf(label, sizeof label, "%s%s%s%s%s", option->short_name ? option->short_name : "",
             option->short_name ? ", " : "", option->name, option->value_name ? " " : "",
             option->value_name ? option->value_name : "");
    fputs(".TP\n.B ", stdout);
    print_roff(label);
    print_roff(option->help);
}

static void print_man_group(const cli_option_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        print_man_option(&group->options[i]);
    }
}

static const cli_option_group *const shared_groups[] = {&cli_drawing_options, &cli_preview_options};

static bool is_shared(const cli_option_group *group)
{
    for (size_t i = 0; i < XR_COUNT(shared_groups); i++) {
        if (group == shared_groups[i]) {
            return true;
        }
    }
    return false;
}

static void print_man_command(const cli_command *command)
{
    printf(".SS xrast %s%s%s\n", command->name, *command->operands ? " " : "", command->operands);
    print_roff(command->description);
    for (size_t i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) {
        if (is_shared(command->groups[i])) {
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

void cli_print_man_page(const cli_command *const *commands)
{
    fputs(".\\\" Made by: xrast help --man\n.TH XRAST 1 \"\" xrast\n.SH NAME\nxrast \\- ", stdout);
    print_roff(tagline);
    puts(".SH SYNOPSIS\n.B xrast\n.I COMMAND\n.RI [ OPTION ]...\n.br\n.B xrast \\-\\-version\n.SH "
         "DESCRIPTION");
    print_roff(introduction);
    puts(".SH COMMANDS");
    for (const cli_command *command, *const *each = commands; (command = *each); each++) {
        if (!command->hidden) {
            print_man_command(command);
        }
    }
    puts(".SH SHARED OPTIONS");
    for (size_t i = 0; i < XR_COUNT(shared_groups); i++) {
        printf(".SS %s\n", shared_groups[i]->title);
        print_man_group(shared_groups[i]);
    }
    puts(".SH EXIT STATUS");
    print_roff(exit_statuses);
}
