/* Commands and their options, as tables. Parsing, help, the man page and shell completion all read these.
 *
 * A new option is a field of cli_arguments and a row in a command's table. A new command is a cli_command,
 * with a declaration here and a row in commands.c. After changing a table, run `build/xrast help --man
 * >docs/xrast.1`; a test fails until you do. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/text.h"

typedef struct cli_number {
    bool given;
    double value;
} cli_number;

typedef struct cli_integer {
    bool given;
    uint32_t value;
} cli_integer;

typedef struct cli_size {
    uint32_t width, height;
} cli_size;

/* Both ends are included. */
typedef struct cli_range {
    bool given, all;
    uint32_t first, last;
} cli_range;

/* Part `number` of `count`, from 1. */
typedef struct cli_shard {
    uint32_t number, count;
} cli_shard;

/* The command line, once read. An option means the same in every command that takes it, so one struct serves
 * them all. What was not given is zero. */
typedef struct cli_arguments {
    xr_strings operands;
    bool help, json, strict;
    const char *output;

    /* Every command that draws */
    cli_size size;
    cli_integer threads, until, samples;
    const char *backend, *graphics_api;
    cli_number time;
    xr_strings include_folders, overrides;
    const char *mesh, *wall, *mask, *replacement, *save_scene;

    /* render */
    const char *dump, *view;
    bool no_legend, alpha, raw, stats, watch;
    cli_range frames;
    cli_number fps;

    /* explain */
    bool brief;

    /* bench */
    cli_integer runs;
    cli_number duration;

    /* compare and test */
    cli_integer tolerance, depth_tolerance, max_pixels;
    const char *diff, *golden, *failures, *junit;
    bool as_depth, update, tap;
    xr_strings filters;
    cli_shard shard;

    /* help */
    bool man;
} cli_arguments;

/* The exit status. */
typedef enum cli_status {
    CLI_DONE,
    CLI_FAILED, /* A comparison or an expectation, or a warning under --strict. */
    CLI_BAD_INPUT,
} cli_status;

/* What an option takes, and the type of its field. */
typedef enum cli_value_kind {
    CLI_FLAG,         /* bool */
    CLI_TEXT,         /* const char *, not empty */
    CLI_LIST,         /* xr_strings: the option may be repeated */
    CLI_INTEGER,      /* cli_integer */
    CLI_COUNT,        /* cli_integer, from 1 */
    CLI_THREADS,      /* cli_integer, from 1 to XRAST_MAX_THREADS */
    CLI_NUMBER,       /* cli_number, finite */
    CLI_POSITIVE,     /* cli_number, above 0 */
    CLI_SIZE,         /* cli_size */
    CLI_RANGE,        /* cli_range */
    CLI_SHARD,        /* cli_shard */
    CLI_SAMPLES,      /* cli_integer */
    CLI_GRAPHICS_API, /* const char * */
    CLI_BACKEND,      /* const char * */
    CLI_VIEW,         /* const char * */
} cli_value_kind;

typedef struct cli_value_type {
    const char *expected; /* Completes "--option takes ...", or for choices "unknown ...". */
    /* If not NULL, lists the only words that are allowed, and gives NULL past the last. */
    const char *(*choice)(size_t index);
} cli_value_type;

extern const cli_value_type cli_value_types[]; /* by kind */

typedef struct cli_option {
    const char *name;       /* with its two dashes */
    const char *short_name; /* a dash and a letter, or NULL */
    const char *value_name; /* NULL for a flag */
    cli_value_kind kind;
    size_t field; /* CLI_FIELD(member) */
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
    /* As the usage line shows them, which also says how many there are: "INPUT X Y", "[COMMAND]" or
     * "WORD...". */
    const char *operands;
    const char *summary;                            /* One line. */
    const char *description;                        /* One paragraph. */
    const cli_option_group *groups[CLI_MAX_GROUPS]; /* Every command takes --help besides. */
    cli_example examples[CLI_MAX_EXAMPLES];
    bool takes_no_options; /* Even a word that starts with a dash is an operand. */

    /* What is left in the task's diagnostics is then printed. An error there makes the status CLI_BAD_INPUT,
     * and under --strict a warning makes it at least CLI_FAILED. */
    cli_status (*run)(xr_task *task, const cli_arguments *arguments);
} cli_command;

extern const cli_command cli_render_command, cli_explain_command, cli_check_command, cli_report_command,
    cli_bench_command, cli_compare_command, cli_test_command, cli_init_command;

/* Groups that several commands share. The first two are for cli_session_open. */
extern const cli_option_group cli_drawing_options, cli_preview_options, cli_json_options;

/* parse.c */

/* Reads the words after a command's name, which end with NULL and are borrowed. Options and operands may come
 * in any order. A value follows as `--size 64x64`, `--size=64x64`, `-o out.png` or `-Iinclude`, and `--` ends
 * the options. */
cli_arguments cli_parse(xr_task *task, const cli_command *command, char *const *words);

/* A command's options through all its groups, ending with --help. NULL past the last. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* By its long or its short name. NULL if there is none. */
const cli_option *cli_option_find(const cli_command *command, const char *name);

/* Digits alone, up to INT32_MAX. For operands. */
bool cli_parse_whole_number(const char *text, uint32_t *value);

/* "unknown KIND 'word'", then the nearest of the choices or, if none is near, all of them. */
_Noreturn void cli_fail_unknown(xr_task *task, const char *id, const char *kind, const char *word,
                                xr_strings choices);

/* commands.c: carries out a whole command line, the words after the program's name, ending with NULL. */
cli_status cli_run(char *const *words, xrast_diagnostics *diagnostics);

#endif
