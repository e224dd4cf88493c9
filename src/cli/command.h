/* Commands and their options, as tables. Parsing, help, the man page and shell completion all read these.
 *
 * A new command is a cli_command, with a declaration here and a row in commands.c. After changing a table,
 * run `build/xrast help --man >docs/xrast.1`; a test fails until you do. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/arguments.h"

/* The exit status. */
typedef enum cli_status {
    CLI_DONE,
    CLI_FAILED, /* A comparison or an expectation, or a warning under --strict. */
    CLI_BAD_INPUT,
} cli_status;

typedef struct cli_value_type {
    const char *expected; /* Completes "--option takes ...", or for choices "unknown ...". */
    /* Stores the value in its field of cli_arguments; false if the text is no such value. */
    bool (*parse)(const char *text, void *field);
    /* If not NULL, lists the only words that are allowed, and gives NULL past the last. */
    const char *(*choice)(size_t index);
    bool repeats; /* The field is a cli_list, and parse is not used. */
} cli_value_type;

extern const cli_value_type cli_text_type;         /* const char *, not empty */
extern const cli_value_type cli_list_type;         /* cli_list */
extern const cli_value_type cli_integer_type;      /* cli_integer */
extern const cli_value_type cli_count_type;        /* cli_integer, from 1 */
extern const cli_value_type cli_threads_type;      /* cli_integer, from 1 to XRAST_MAX_THREADS */
extern const cli_value_type cli_number_type;       /* cli_number, finite */
extern const cli_value_type cli_positive_type;     /* cli_number, above 0 */
extern const cli_value_type cli_size_type;         /* cli_size */
extern const cli_value_type cli_range_type;        /* cli_range */
extern const cli_value_type cli_samples_type;      /* cli_integer */
extern const cli_value_type cli_graphics_api_type; /* const char * */
extern const cli_value_type cli_shard_type;        /* cli_shard */
extern const cli_value_type cli_backend_type;      /* const char * */
extern const cli_value_type cli_view_type;         /* const char * */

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

    /* What is left in the task's diagnostics is then printed. An error there makes the status CLI_BAD_INPUT,
     * and under --strict a warning makes it at least CLI_FAILED. */
    cli_status (*run)(xr_task *task, const cli_arguments *arguments);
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

/* Groups that several commands share. */
extern const cli_option_group cli_drawing_options; /* for cli_session_open */
extern const cli_option_group cli_preview_options; /* likewise */
extern const cli_option_group cli_json_options;

/* Carries out a whole command line: the words after the program's name, ending with NULL. */
cli_status cli_run(char *const *words, xrast_diagnostics *diagnostics);

#endif
