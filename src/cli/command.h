/* Commands and their options, as tables. Parsing, help, the man page and shell completion all read these.
 *
 * A new command is a file that defines a cli_command, a declaration here and a row in commands.c. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <xrast/diagnostics.h>

#include "cli/values.h"

#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The exit status. */
typedef enum cli_status {
    CLI_DONE,
    CLI_FAILED, /* A comparison or an expectation, or a warning under --strict. */
    CLI_BAD_INPUT,
} cli_status;

typedef struct cli_option {
    const char *name;           /* with its two dashes */
    const char *short_name;     /* a dash and a letter, or NULL */
    const char *value_name;     /* NULL for a flag */
    const cli_value_type *type; /* NULL for a flag, whose field is a bool */
    size_t field;               /* CLI_FIELD(member) */
    const char *help;
} cli_option;

#define CLI_FIELD(member) offsetof(cli_arguments, member)

typedef struct cli_option_group {
    const char *title;
    const cli_option *options;
    size_t count;
} cli_option_group;

typedef struct cli_example {
    const char *purpose, *line;
} cli_example;

enum { CLI_MAX_GROUPS = 6, CLI_MAX_EXAMPLES = 8 };

typedef struct cli_command {
    const char *name;
    const char *operands; /* As the usage line shows them, such as "INPUT X Y". */
    size_t min_operands, max_operands;
    const char *summary;                            /* One line. */
    const char *description;                        /* One paragraph. */
    const cli_option_group *groups[CLI_MAX_GROUPS]; /* Every command takes --help besides. */
    cli_example examples[CLI_MAX_EXAMPLES];
    bool hidden; /* Left out of lists: it serves scripts, and all its words are operands. */

    /* What is left in the diagnostics is then printed. An error there makes the status CLI_BAD_INPUT, and
     * under --strict a warning makes it at least CLI_FAILED. */
    cli_status (*run)(const cli_arguments *arguments, xrast_diagnostics *diagnostics);
} cli_command;

extern const cli_command cli_render_command;
extern const cli_command cli_explain_command;
extern const cli_command cli_check_command;
extern const cli_command cli_report_command;
extern const cli_command cli_bench_command;
extern const cli_command cli_compare_command;
extern const cli_command cli_test_command;
extern const cli_command cli_init_command;
extern const cli_command cli_info_command;
extern const cli_command cli_help_command;
extern const cli_command cli_complete_command;

/* In the order that help lists them. NULL past the last. */
const cli_command *cli_command_at(size_t index);

/* NULL, with an error that names the nearest command, if there is none of that name. */
const cli_command *cli_command_find(const char *name, xrast_diagnostics *diagnostics);

/* A command's options through all its groups, ending with --help. NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* By its long or its short name, which is the first `length` bytes of the word. NULL if there is none. */
const cli_option *cli_option_find(const cli_command *command, const char *word, size_t length);

/* Groups that several commands share. */
extern const cli_option_group cli_drawing_options; /* for cli_session_open */
extern const cli_option_group cli_preview_options; /* likewise */
extern const cli_option_group cli_json_options;

#endif
