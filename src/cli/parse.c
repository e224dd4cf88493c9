/* From the words of a command line to cli_arguments: first the kinds of value, then the options. */
#include "cli/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/view.h>

#include "base/ascii.h"
#include "base/text.h"

#define QUOTE(text) #text
#define NUMBER_TEXT(macro) QUOTE(macro)

/* What follows the digits at the start of the text, or NULL if there are none or their number is too large.
 */
static const char *read_digits(const char *text, uint32_t *value)
{
    if (*text < '0' || *text > '9') {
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

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return *text != '\0';
}

static bool parse_integer(const char *text, void *field)
{
    cli_integer *integer = field;
    integer->given = true;
    return cli_parse_whole_number(text, &integer->value);
}

static bool parse_count(const char *text, void *field)
{
    return parse_integer(text, field) && ((const cli_integer *)field)->value > 0;
}

static bool parse_threads(const char *text, void *field)
{
    return parse_count(text, field) && ((const cli_integer *)field)->value <= XRAST_MAX_THREADS;
}

/* The program never calls setlocale, so strtod reads a point. */
static bool parse_number(const char *text, void *field)
{
    cli_number *number = field;
    char *end = NULL;
    *number = (cli_number){.given = true, .value = strtod(text, &end)};
    return end != text && *end == '\0' && isfinite(number->value);
}

static bool parse_positive(const char *text, void *field)
{
    return parse_number(text, field) && ((const cli_number *)field)->value > 0;
}

static bool is_side(uint32_t side)
{
    return side >= 1 && side <= XRAST_MAX_SIDE;
}

static bool parse_size(const char *text, void *field)
{
    uint32_t width = 0;
    uint32_t height = 0;
    const char *cross = read_digits(text, &width);
    if (!cross || (*cross != 'x' && *cross != 'X') || !cli_parse_whole_number(cross + 1, &height)) {
        return false;
    }
    *(cli_size *)field = (cli_size){.given = true, .width = (int32_t)width, .height = (int32_t)height};
    return is_side(width) && is_side(height);
}

static bool parse_range(const char *text, void *field)
{
    cli_range *range = field;
    *range = (cli_range){.given = true, .all = strcmp(text, "all") == 0};
    const char *dash = read_digits(text, &range->first);
    range->last = range->first;
    if (dash && *dash == '-') {
        return cli_parse_whole_number(dash + 1, &range->last) && range->first <= range->last;
    }
    return range->all || (dash && *dash == '\0');
}

static bool parse_shard(const char *text, void *field)
{
    cli_shard *shard = field;
    const char *slash = read_digits(text, &shard->number);
    return slash && *slash == '/' && cli_parse_whole_number(slash + 1, &shard->count) && shard->number >= 1 &&
           shard->number <= shard->count;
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

const cli_value_type cli_samples_type = {
    .expected = "number of samples", .parse = parse_integer, .choice = sample_count};
const cli_value_type cli_graphics_api_type = {
    .expected = "graphics API", .parse = parse_text, .choice = graphics_api};
const cli_value_type cli_text_type = {.expected = "a name", .parse = parse_text};
const cli_value_type cli_list_type = {.expected = "a name", .repeats = true};
const cli_value_type cli_integer_type = {.expected = "a whole number from 0", .parse = parse_integer};
const cli_value_type cli_count_type = {.expected = "a whole number from 1", .parse = parse_count};
const cli_value_type cli_threads_type = {
    .expected = "a whole number from 1 to " NUMBER_TEXT(XRAST_MAX_THREADS),
    .parse = parse_threads,
};
const cli_value_type cli_number_type = {.expected = "a number, such as 1.5", .parse = parse_number};
const cli_value_type cli_positive_type = {.expected = "a number above 0", .parse = parse_positive};
const cli_value_type cli_size_type = {
    .expected = "a size such as 1920x1080, with sides from 1 to " NUMBER_TEXT(XRAST_MAX_SIDE),
    .parse = parse_size,
};
const cli_value_type cli_range_type = {
    .expected = "a frame number, the first and the last such as 0-119, or all",
    .parse = parse_range,
};
const cli_value_type cli_shard_type = {.expected = "a part and the number of parts, from 1/4 to 4/4 for four",
                                       .parse = parse_shard};
const cli_value_type cli_backend_type = {
    .expected = "back end",
    .parse = parse_text,
    .choice = xrast_backend_name,
};
const cli_value_type cli_view_type = {.expected = "view", .parse = parse_text, .choice = xrast_view_name};

/* Options. */

static const cli_option json_options[] = {
    {"--json", NULL, NULL, NULL, CLI_FIELD(json), "Print the result as JSON."},
};

static const cli_option help_option = {"--help", "-h", NULL, NULL, CLI_FIELD(help), "Show this help."};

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

static bool is_name(const char *name, const char *word, size_t length)
{
    return name && strlen(name) == length && memcmp(name, word, length) == 0;
}

const cli_option *cli_option_find(const cli_command *command, const char *word, size_t length)
{
    const cli_option *option = NULL;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (is_name(option->name, word, length) || is_name(option->short_name, word, length)) {
            break;
        }
    }
    return option;
}

void cli_fail_unknown(xr_task *task, const char *id, const char *kind, const char *word, cli_list known)
{
    const char *hint =
        xr_is_digit(*word) ? "" : xr_did_you_mean(task, word, known.items, known.count, sizeof *known.items);
    xr_text choices = {0};
    for (size_t i = 0; i < known.count; i++) {
        xr_text_format(task, &choices, "%s%s", i > 0 ? ", " : "; the choices are ", known.items[i]);
    }
    xr_fail(task, XR_NOWHERE, id, "unknown %s '%s'%s", kind, word, *hint ? hint : choices.items);
}

typedef struct parser {
    xr_task *task;
    const cli_command *command;
    char *const *next_word;
    cli_arguments arguments;
} parser;

static void *field_of(parser *p, const cli_option *option)
{
    return (char *)&p->arguments + option->field;
}

static void check_choice(xr_task *task, const cli_value_type *type, const char *value)
{
    cli_list known = {0};
    for (size_t i = 0; type->choice(i); i++) {
        if (strcmp(value, type->choice(i)) == 0) {
            return;
        }
        XR_PUSH(task, known, type->choice(i));
    }
    cli_fail_unknown(task, "bad-value", type->expected, value, known);
}

static void store_value(parser *p, const cli_option *option, const char *value)
{
    const cli_value_type *type = option->type;
    if (type->choice) {
        check_choice(p->task, type, value);
    }
    if (type->repeats) {
        cli_list *list = field_of(p, option);
        XR_PUSH(p->task, *list, value);
    } else if (!type->parse(value, field_of(p, option))) {
        xr_fail(p->task, XR_NOWHERE, "bad-value", "%s takes %s, not '%s'", option->name, type->expected,
                value);
    }
}

static _Noreturn void fail_unknown_option(const parser *p, const char *word)
{
    cli_list known = {0};
    for (size_t i = 0; cli_option_at(p->command, i); i++) {
        XR_PUSH(p->task, known, cli_option_at(p->command, i)->name);
    }
    cli_fail_unknown(p->task, "unknown-option", "option", xr_string_slice(p->task, word, strcspn(word, "=")),
                     known);
}

/* So that `-o --alpha` is a missing value, and not a file of that name. */
static bool is_value(const char *word)
{
    return word && strncmp(word, "--", 2) != 0;
}

static void parse_option(parser *p, const char *word)
{
    const bool is_long = word[1] == '-';
    const size_t length = is_long ? strcspn(word, "=") : 2;
    const char *attached = word[length] == '\0' ? NULL : word + length + (word[length] == '=');
    const cli_option *option = cli_option_find(p->command, word, length);
    if (!option) {
        fail_unknown_option(p, word);
    } else if (!option->type && attached) {
        xr_fail(p->task, XR_NOWHERE, "bad-value", "%s takes no value", option->name);
    } else if (!option->type) {
        *(bool *)field_of(p, option) = true;
    } else if (attached || is_value(*p->next_word)) {
        store_value(p, option, attached ? attached : *p->next_word++);
    } else {
        xr_fail(p->task, XR_NOWHERE, "missing-value", "%s needs a value: %s %s", word, word,
                option->value_name);
    }
}

/* A lone dash and a negative number are operands. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && (word[1] < '0' || word[1] > '9');
}

static void check_operand_count(xr_task *task, const cli_command *command, const cli_list *operands)
{
    if (operands->count < command->min_operands) {
        xr_fail(task, XR_NOWHERE, "missing-operand", "%s needs %s; see 'xrast %s --help'", command->name,
                command->operands, command->name);
    }
    if (operands->count > command->max_operands) {
        xr_fail(task, XR_NOWHERE, "extra-operand", "'%s' is one word too many; see 'xrast %s --help'",
                operands->items[command->max_operands], command->name);
    }
}

cli_arguments cli_parse(xr_task *task, const cli_command *command, char *const *words)
{
    parser p = {.task = task, .command = command, .next_word = words};
    bool options_ended = command->hidden;
    while (*p.next_word) {
        const char *word = *p.next_word++;
        if (options_ended || !is_option(word)) {
            XR_PUSH(task, p.arguments.operands, word);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            parse_option(&p, word);
        }
    }
    if (!p.arguments.help) {
        check_operand_count(task, command, &p.arguments.operands);
    }
    return p.arguments;
}
