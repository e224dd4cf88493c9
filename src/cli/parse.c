#include "cli/parse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"

typedef struct parser {
    const cli_command *command;
    char *const *next_word;
    size_t word_count;
    cli_arguments *arguments;
    xrast_diagnostics *diagnostics;
} parser;

static void *field_of(cli_arguments *arguments, const cli_option *option)
{
    return (char *)arguments + option->field;
}

static bool append(parser *p, cli_list *list, const char *word)
{
    if (!list->items && !(list->items = calloc(p->word_count, sizeof *list->items))) {
        return cli_fail_out_of_memory(p->diagnostics);
    }
    list->items[list->count++] = word;
    return true;
}

static bool check_choice(parser *p, const cli_option *option, const char *value)
{
    cli_words known = {0};
    for (size_t i = 0; option->type->choice(i); i++) {
        if (strcmp(value, option->type->choice(i)) == 0) {
            return true;
        }
        cli_words_add(&known, option->type->choice(i));
    }
    return cli_fail_unknown(p->diagnostics, "bad-value", option->type->expected, value, &known);
}

static bool store_value(parser *p, const cli_option *option, const char *value)
{
    void *field = field_of(p->arguments, option);
    if (option->type->repeats) {
        return append(p, field, value);
    }
    if (option->type->choice && !check_choice(p, option, value)) {
        return false;
    }
    return option->type->parse(value, field) || cli_fail(p->diagnostics, "bad-value", "%s takes %s, not '%s'",
                                                         option->name, option->type->expected, value);
}

static bool fail_unknown_option(parser *p, const char *word)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    cli_words known = {0};
    for (size_t i = 0; cli_option_at(p->command, i); i++) {
        cli_words_add(&known, cli_option_at(p->command, i)->name);
    }
    return cli_fail_unknown(p->diagnostics, "unknown-option", "option", name, &known);
}

/* So that `-o --alpha` is a missing value, and not a file of that name. */
static bool is_value(const char *word)
{
    return word && strncmp(word, "--", 2) != 0;
}

static bool parse_option(parser *p, const char *word)
{
    const bool is_long = word[1] == '-';
    const size_t length = is_long ? strcspn(word, "=") : 2;
    const char *attached = word[length] == '\0' ? NULL : word + length + (word[length] == '=');
    const cli_option *option = cli_option_find(p->command, word, length);
    if (!option) {
        return fail_unknown_option(p, word);
    }
    if (!option->type) {
        *(bool *)field_of(p->arguments, option) = true;
        return !attached || cli_fail(p->diagnostics, "bad-value", "%s takes no value", option->name);
    }
    if (!attached && !is_value(*p->next_word)) {
        return cli_fail(p->diagnostics, "missing-value", "%s needs a value: %s %s", word, word,
                        option->value_name);
    }
    return store_value(p, option, attached ? attached : *p->next_word++);
}

/* A lone dash and a negative number are operands. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && (word[1] < '0' || word[1] > '9');
}

static bool check_operand_count(const parser *p)
{
    const cli_command *command = p->command;
    const cli_list *operands = &p->arguments->operands;
    if (operands->count < command->min_operands) {
        return cli_fail(p->diagnostics, "missing-operand", "%s needs %s; see 'xrast %s --help'",
                        command->name, command->operands, command->name);
    }
    if (operands->count > command->max_operands) {
        return cli_fail(p->diagnostics, "extra-operand", "'%s' is one word too many; see 'xrast %s --help'",
                        operands->items[command->max_operands], command->name);
    }
    return true;
}

bool cli_parse(const cli_command *command, char *const *words, cli_arguments *arguments,
               xrast_diagnostics *diagnostics)
{
    parser p = {.command = command, .next_word = words, .arguments = arguments, .diagnostics = diagnostics};
    *arguments = (cli_arguments){0};
    while (words[p.word_count]) {
        p.word_count++;
    }
    bool options_ended = command->hidden;
    while (*p.next_word) {
        const char *word = *p.next_word++;
        if (options_ended || !is_option(word)) {
            if (!append(&p, &arguments->operands, word)) {
                return false;
            }
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!parse_option(&p, word)) {
            return false;
        }
    }
    return arguments->help || check_operand_count(&p);
}

void cli_arguments_release(const cli_command *command, cli_arguments *arguments)
{
    free(arguments->operands.items);
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (option->type && option->type->repeats) {
            free(((cli_list *)field_of(arguments, option))->items);
        }
    }
}
