/* From the words of a command line to cli_arguments: first the kinds of value, then the options. */
#include "cli/command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/view.h>

#include "base/text.h"

/* Two steps, so that the macro is expanded before it is quoted. */
#define QUOTE(text) #text
#define NUMBER_TEXT(macro) QUOTE(macro)

/* What follows the digits at the start of the text, or NULL if there are none or their number is too large.
 */
static const char *read_digits(const char *text, uint32_t *value)
{
    if (!xr_is_digit(*text)) {
        return NULL;
    }
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 10);
    *value = (uint32_t)number;
    return number <= INT32_MAX ? end : NULL;
}

bool cli_parse_whole_number(const char *text, uint32_t *value)
{
    const char *end = read_digits(text, value);
    return end && *end == '\0';
}

static bool parse_integer(const char *text, cli_integer *integer, uint32_t least, uint32_t most)
{
    integer->given = true;
    return cli_parse_whole_number(text, &integer->value) && integer->value >= least && integer->value <= most;
}

/* The program never calls setlocale, so strtod reads a point. */
static bool parse_number(const char *text, cli_number *number, double above)
{
    char *end = NULL;
    *number = (cli_number){.given = true, .value = strtod(text, &end)};
    return end != text && *end == '\0' && isfinite(number->value) && number->value > above;
}

static bool parse_size(const char *text, cli_size *size)
{
    const char *cross = read_digits(text, &size->width);
    return cross && (*cross == 'x' || *cross == 'X') && cli_parse_whole_number(cross + 1, &size->height) &&
           size->width >= 1 && size->width <= XRAST_MAX_SIDE && size->height >= 1 &&
           size->height <= XRAST_MAX_SIDE;
}

/* "A-B", one frame as "A", or "all". */
static bool parse_range(const char *text, cli_range *range)
{
    *range = (cli_range){.given = true, .all = strcmp(text, "all") == 0};
    const char *dash = read_digits(text, &range->first);
    range->last = range->first;
    if (dash && *dash == '-') {
        return cli_parse_whole_number(dash + 1, &range->last) && range->first <= range->last;
    }
    return range->all || (dash && *dash == '\0');
}

static bool parse_shard(const char *text, cli_shard *shard)
{
    const char *slash = read_digits(text, &shard->number);
    return slash && *slash == '/' && cli_parse_whole_number(slash + 1, &shard->count) && shard->number >= 1 &&
           shard->number <= shard->count;
}

/* Stores a value in its field of cli_arguments; false if the text is no such value. Choices have been
 * checked. */
static bool parse_value(xr_task *task, cli_value_kind kind, const char *text, void *field)
{
    switch (kind) {
    case CLI_LIST: XR_PUSH(task, *(xr_strings *)field, text); return true;
    case CLI_SAMPLES:
    case CLI_INTEGER: return parse_integer(text, field, 0, INT32_MAX);
    case CLI_COUNT: return parse_integer(text, field, 1, INT32_MAX);
    case CLI_THREADS: return parse_integer(text, field, 1, XRAST_MAX_THREADS);
    case CLI_NUMBER: return parse_number(text, field, -INFINITY);
    case CLI_POSITIVE: return parse_number(text, field, 0);
    case CLI_SIZE: return parse_size(text, field);
    case CLI_RANGE: return parse_range(text, field);
    case CLI_SHARD: return parse_shard(text, field);
    default: *(const char **)field = text; return *text != '\0';
    }
}

static const char *sample_count(size_t index)
{
    static const char *const counts[] = {"1", "2", "4", "8"};
    return index < XR_COUNT(counts) ? counts[index] : NULL;
}

static const char *graphics_api(size_t index)
{
    return index == 0 ? "opengl" : index == 1 ? "direct3d" : NULL;
}

const cli_value_type cli_value_types[] = {
    [CLI_TEXT] = {"a name", NULL},
    [CLI_INTEGER] = {"a whole number from 0", NULL},
    [CLI_COUNT] = {"a whole number from 1", NULL},
    [CLI_THREADS] = {"a whole number from 1 to " NUMBER_TEXT(XRAST_MAX_THREADS), NULL},
    [CLI_NUMBER] = {"a number, such as 1.5", NULL},
    [CLI_POSITIVE] = {"a number above 0", NULL},
    [CLI_SIZE] = {"a size such as 1920x1080, with sides from 1 to " NUMBER_TEXT(XRAST_MAX_SIDE), NULL},
    [CLI_RANGE] = {"a frame number, the first and the last such as 0-119, or all", NULL},
    [CLI_SHARD] = {"a part and the number of parts, from 1/4 to 4/4 for four", NULL},
    [CLI_SAMPLES] = {"number of samples", sample_count},
    [CLI_GRAPHICS_API] = {"graphics API", graphics_api},
    [CLI_BACKEND] = {"back end", xrast_backend_name},
    [CLI_VIEW] = {"view", xrast_view_name},
};

/* Options. */

static const cli_option json_options[] = {
    {"--json", NULL, NULL, CLI_FLAG, CLI_FIELD(json), "Print the result as JSON."},
};

static const cli_option help_option = {"--help", "-h", NULL, CLI_FLAG, CLI_FIELD(help), "Show this help."};

const cli_option_group cli_json_options = {"For scripts", json_options, XR_COUNT(json_options)};

const cli_option *cli_option_at(const cli_command *command, size_t index)
{
    for (size_t i = 0; i < CLI_MAX_GROUPS && command->groups[i]; i++) {
        if (index < command->groups[i]->count) {
            return &command->groups[i]->options[index];
        }
        index -= command->groups[i]->count;
    }
    return index == 0 ? &help_option : NULL;
}

const cli_option *cli_option_find(const cli_command *command, const char *name)
{
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (strcmp(option->name, name) == 0 ||
            (option->short_name && strcmp(option->short_name, name) == 0)) {
            break;
        }
    }
    return option;
}

/* A number gets the list of choices and no guess, since 3 is no misspelling of 2. */
void cli_fail_unknown(xr_task *task, const char *id, const char *kind, const char *word, xr_strings choices)
{
    const char *hint = xr_is_digit(*word)
                           ? ""
                           : xr_did_you_mean(task, word, choices.items, choices.count, sizeof *choices.items);
    xr_text all = {0};
    for (size_t i = 0; i < choices.count; i++) {
        xr_text_format(task, &all, "%s%s", i > 0 ? ", " : "; the choices are ", choices.items[i]);
    }
    xr_fail(task, XR_NOWHERE, id, "unknown %s '%s'%s", kind, word, *hint ? hint : all.items);
}

static void check_choice(xr_task *task, const cli_value_type *type, const char *value)
{
    xr_strings choices = {0};
    for (size_t i = 0; type->choice(i); i++) {
        if (strcmp(value, type->choice(i)) == 0) {
            return;
        }
        XR_PUSH(task, choices, type->choice(i));
    }
    cli_fail_unknown(task, "bad-value", type->expected, value, choices);
}

static _Noreturn void fail_unknown_option(xr_task *task, const cli_command *command, const char *word)
{
    xr_strings names = {0};
    for (size_t i = 0; cli_option_at(command, i); i++) {
        XR_PUSH(task, names, cli_option_at(command, i)->name);
    }
    cli_fail_unknown(task, "unknown-option", "option", xr_string_slice(task, word, strcspn(word, "=")),
                     names);
}

/* Returns whether it took the next word as its value. That word may be NULL. */
static bool parse_option(xr_task *task, const cli_command *command, const char *word, const char *next,
                         cli_arguments *arguments)
{
    /* A long name ends at "=", and a short one after its letter. What is left of the word is its value. */
    const size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *attached = word[length] == '\0' ? NULL : word + length + (word[length] == '=');
    const cli_option *option = cli_option_find(command, xr_string_slice(task, word, length));
    if (!option) {
        fail_unknown_option(task, command, word);
    }
    void *field = (char *)arguments + option->field;
    if (option->kind == CLI_FLAG) {
        if (attached) {
            xr_fail(task, XR_NOWHERE, "bad-value", "%s takes no value", option->name);
        }
        *(bool *)field = true;
        return false;
    }
    /* `-o --alpha` is a missing value, and not a file of that name. */
    if (!attached && (!next || xr_starts_with(next, "--"))) {
        xr_fail(task, XR_NOWHERE, "missing-value", "%s needs a value: %s %s", word, word, option->value_name);
    }
    const char *value = attached ? attached : next;
    const cli_value_type *type = &cli_value_types[option->kind];
    if (type->choice) {
        check_choice(task, type, value);
    }
    if (!parse_value(task, option->kind, value, field)) {
        xr_fail(task, XR_NOWHERE, "bad-value", "%s takes %s, not '%s'", option->name, type->expected, value);
    }
    return !attached;
}

/* A lone dash and a negative number are operands. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && !xr_is_digit(word[1]);
}

/* The usage line gives the count: one for each of its words. "[" makes them optional, and "..." allows any
 * more. */
static void check_operand_count(xr_task *task, const cli_command *command, const xr_strings *operands)
{
    const char *usage = command->operands;
    size_t named = *usage != '\0';
    for (const char *at = usage; *at; at++) {
        named += *at == ' ';
    }
    if (operands->count < named && *usage != '[') {
        xr_fail(task, XR_NOWHERE, "missing-operand", "%s needs %s; see 'xrast %s --help'", command->name,
                usage, command->name);
    }
    if (operands->count > named && !strstr(usage, "...")) {
        xr_fail(task, XR_NOWHERE, "extra-operand", "'%s' is one word too many; see 'xrast %s --help'",
                operands->items[named], command->name);
    }
}

cli_arguments cli_parse(xr_task *task, const cli_command *command, char *const *words)
{
    cli_arguments arguments = {0};
    for (bool options_ended = command->takes_no_options; *words; words++) {
        if (options_ended || !is_option(*words)) {
            XR_PUSH(task, arguments.operands, *words);
        } else if (strcmp(*words, "--") == 0) {
            options_ended = true;
        } else if (parse_option(task, command, words[0], words[1], &arguments)) {
            words++;
        }
    }
    /* `xrast render --help` needs no INPUT. */
    if (!arguments.help) {
        check_operand_count(task, command, &arguments.operands);
    }
    return arguments;
}
