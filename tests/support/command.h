/* Runs the built program as a user does, from a shell. In a command line `xrast` is that program, and
 * "$REPOSITORY" is the root of the repository, also inside a scratch folder. If $EMULATOR is set, the program
 * is run through it. */
#ifndef XR_TESTS_COMMAND_H
#define XR_TESTS_COMMAND_H

#include <check.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

/* Valid until the next command ends. Both texts end with a 0, which the size leaves out. */
typedef struct command_result {
    int status; /* 128 and the signal's number if one ended it */
    const char *out, *err;
    size_t out_size;
} command_result;

command_result run_command(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, asserting the exit status. A failure shows the line and its standard error. */
command_result run_expecting(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Starts the program alone, with these words after its name, so that it can be sent a signal. One at a time.
 */
pid_t start_xrast(const char *words);
command_result finish_xrast(pid_t id);

#define assert_contains(text, part) ck_assert_msg(has_part(text, part), "no \"%s\" in: %.1500s", part, text)
#define assert_lacks(text, part) ck_assert_msg(!has_part(text, part), "\"%s\" in: %.1500s", part, text)
bool has_part(const char *text, const char *part);

/* The number after the first `"key": ` of a JSON text. */
double number_after_key(const char *json, const char *key);

#endif
