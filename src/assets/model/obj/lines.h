/* The text form that OBJ and MTL share: a keyword and its values on each line, # for comments, and a
 * backslash to go on to the next line. */
#ifndef XR_ASSETS_MODEL_OBJ_LINES_H
#define XR_ASSETS_MODEL_OBJ_LINES_H

#include "base/source.h"

typedef struct xr_lines {
    xr_task *task;
    const xr_source *source;
    const char *next;
    xr_place statement; /* Where the current one starts; nowhere before the first. */
    char word[16];      /* The latest word, in lower case, cut short if it is longer than any keyword. */
} xr_lines;

xr_lines xr_lines_of(xr_task *task, const xr_source *source);

/* Drops the rest of this statement, and reads the next one's keyword into `word`. False at the end. */
bool xr_lines_next_statement(xr_lines *lines);

/* Skips blanks, and says whether the statement has another value. */
bool xr_lines_has_more(xr_lines *lines);

xr_place xr_lines_place(const xr_lines *lines);

/* Whether a word or a number may end at `at`. */
bool xr_lines_is_boundary(const xr_lines *lines, const char *at);

/* Reads into `word`. */
void xr_lines_read_word(xr_lines *lines);

/* Reads the next value if it is a number. */
bool xr_lines_accept_number(xr_lines *lines, double *number);

/* The rest of the statement, which must be at least `least` numbers. Keeps and counts at most `most`. */
size_t xr_lines_read_numbers(xr_lines *lines, double *numbers, size_t least, size_t most);

/* The rest of the statement as a name, which may hold spaces and #. Quotes around it are dropped. */
char *xr_lines_read_name(xr_lines *lines);

#endif
