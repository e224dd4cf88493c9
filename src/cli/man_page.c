/* The man page, in roff. docs/xrast.1 is a copy, which a test keeps current. */
#include "cli/help.h"

/* One line of text, which roff takes neither for a request nor for escapes. */
static void print_line(const char *text)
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

static void print_option(const cli_option *option)
{
    char label[128];
    snprintf(label, sizeof label, "%s%s%s%s%s", option->short_name ? option->short_name : "",
             option->short_name ? ", " : "", option->name, option->value_name ? " " : "",
             option->value_name ? option->value_name : "");
    fputs(".TP\n.B ", stdout);
    print_line(label);
    print_line(option->help);
}

static void print_group(const cli_option_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        print_option(&group->options[i]);
    }
}

static const cli_option_group *const shared_groups[] = {&cli_drawing_options, &cli_preview_options};

static bool is_shared(const cli_option_group *group)
{
    for (size_t i = 0; i < CLI_COUNT(shared_groups); i++) {
        if (group == shared_groups[i]) {
            return true;
        }
    }
    return false;
}

static void print_command(const cli_command *command)
{
    printf(".SS xrast %s%s%s\n", command->name, *command->operands ? " " : "", command->operands);
    print_line(command->description);
    for (size_t i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) {
        if (is_shared(command->groups[i])) {
            printf(".PP\nTakes the options under \\fB%s\\fR.\n", command->groups[i]->title);
        } else {
            print_group(command->groups[i]);
        }
    }
    for (size_t i = 0; i < CLI_MAX_EXAMPLES && command->examples[i].line; i++) {
        puts(".PP");
        print_line(command->examples[i].purpose);
        puts(".RS\n.EX");
        print_line(command->examples[i].line);
        puts(".EE\n.RE");
    }
}

void cli_print_man_page(void)
{
    fputs(".\\\" Made by: xrast help --man\n.TH XRAST 1 \"\" xrast\n.SH NAME\nxrast \\- ", stdout);
    print_line(cli_tagline);
    puts(".SH SYNOPSIS\n.B xrast\n.I COMMAND\n.RI [ OPTION ]...\n.br\n.B xrast \\-\\-version\n.SH "
         "DESCRIPTION");
    print_line(cli_introduction);
    puts(".SH COMMANDS");
    const cli_command *command = NULL;
    for (size_t i = 0; (command = cli_command_at(i)); i++) {
        if (!command->hidden) {
            print_command(command);
        }
    }
    puts(".SH SHARED OPTIONS");
    for (size_t i = 0; i < CLI_COUNT(shared_groups); i++) {
        printf(".SS %s\n", shared_groups[i]->title);
        print_group(shared_groups[i]);
    }
    puts(".SH EXIT STATUS");
    print_line(cli_exit_statuses);
}
