#include "support/command.h"

#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define INVOCATION "$EMULATOR \"$XRAST\""

enum { LINE_SIZE = 4096, KILLED_BY_SIGNAL = 128 };

typedef struct process {
    pid_t id;
    FILE *out, *err;
} process;

static process started;
static char *last_out;
static char *last_err;

/* Before any test leaves the root of the repository. */
__attribute__((constructor)) static void note_places(void)
{
    char path[PATH_MAX];
    setenv("REPOSITORY", realpath(".", path) ? path : ".", 1);
    setenv("XRAST", realpath(BUILD_FOLDER "/xrast", path) ? path : BUILD_FOLDER "/xrast", 1);
}

static process start(const char *prefix, const char *line)
{
    char script[2 * LINE_SIZE];
    snprintf(script, sizeof script, "%s%s", prefix, line);
    process shell = {.out = tmpfile(), .err = tmpfile()};
    ck_assert(shell.out && shell.err);
    shell.id = fork();
    if (shell.id == 0) {
        /* Whoever started the tests may be ignoring it. */
        signal(SIGINT, SIG_DFL);
        dup2(fileno(shell.out), STDOUT_FILENO);
        dup2(fileno(shell.err), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    ck_assert_int_gt(shell.id, 0);
    return shell;
}

static size_t take_text(FILE *file, char **text)
{
    ck_assert_int_eq(fseek(file, 0, SEEK_END), 0);
    const size_t size = (size_t)ftell(file);
    free(*text);
    *text = calloc(size + 1, 1);
    ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
    ck_assert_uint_eq(fread(*text, 1, size, file), size);
    fclose(file);
    return size;
}

static command_result finish(process shell)
{
    int status = 0;
    ck_assert_int_eq(waitpid(shell.id, &status, 0), shell.id);
    const size_t out_size = take_text(shell.out, &last_out);
    take_text(shell.err, &last_err);
    return (command_result){.status =
                                WIFEXITED(status) ? WEXITSTATUS(status) : KILLED_BY_SIGNAL + WTERMSIG(status),
                            .out = last_out,
                            .err = last_err,
                            .out_size = out_size};
}

__attribute__((format(printf, 2, 0))) static command_result run(char line[LINE_SIZE], const char *format,
                                                                va_list values)
{
    const int length = vsnprintf(line, LINE_SIZE, format, values);
    ck_assert_int_lt(length, LINE_SIZE);
    return finish(start("xrast() { " INVOCATION " \"$@\"; }\n", line));
}

command_result run_command(const char *format, ...)
{
    char line[LINE_SIZE];
    va_list values;
    va_start(values, format);
    const command_result result = run(line, format, values);
    va_end(values);
    return result;
}

command_result run_expecting(int status, const char *format, ...)
{
    char line[LINE_SIZE];
    va_list values;
    va_start(values, format);
    const command_result result = run(line, format, values);
    va_end(values);
    ck_assert_msg(result.status == status, "status %d, not %d, from: %.500s\n%.1500s", result.status, status,
                  line, result.err);
    return result;
}

pid_t start_xrast(const char *words)
{
    started = start("exec " INVOCATION " ", words);
    return started.id;
}

command_result finish_xrast(pid_t id)
{
    ck_assert_int_eq(id, started.id);
    return finish(started);
}

bool has_part(const char *text, const char *part)
{
    return strstr(text, part) != NULL;
}

double number_after_key(const char *json, const char *key)
{
    char label[128];
    const int length = snprintf(label, sizeof label, "\"%s\": ", key);
    const char *found = strstr(json, label);
    ck_assert_msg(found, "no %s in: %.1500s", label, json);
    return strtod(found + length, NULL);
}
