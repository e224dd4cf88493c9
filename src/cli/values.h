/* The kinds of value that an option can take. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "cli/arguments.h"

typedef struct cli_value_type {
    const char *expected; /* Completes "--option takes ...", or for choices "unknown ...". */
    /* Stores the value in its field of cli_arguments; false if the text is no such value. */
    bool (*parse)(const char *text, void *field);
    /* If not NULL, lists the only words that are allowed, and gives NULL past the last. */
    const char *(*choice)(size_t index);
    bool repeats; /* The field is a cli_list, and parse is not used. */
} cli_value_type;

extern const cli_value_type cli_text_type;     /* const char *, not empty */
extern const cli_value_type cli_list_type;     /* cli_list */
extern const cli_value_type cli_integer_type;  /* cli_integer */
extern const cli_value_type cli_count_type;    /* cli_integer, from 1 */
extern const cli_value_type cli_threads_type;  /* cli_integer, from 1 to XRAST_MAX_THREADS */
extern const cli_value_type cli_number_type;   /* cli_number, finite */
extern const cli_value_type cli_positive_type; /* cli_number, above 0 */
extern const cli_value_type cli_size_type;     /* cli_size */
extern const cli_value_type cli_range_type;    /* cli_range */
extern const cli_value_type cli_backend_type;  /* const char * */

/* The parse of a type that has choices. */
bool cli_parse_text(const char *text, void *field);

/* Digits alone, up to INT32_MAX. For operands. */
bool cli_parse_whole_number(const char *text, uint32_t *value);

#endif
