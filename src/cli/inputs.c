#include "cli/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "cli/messages.h"

static struct stat status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static bool make_room(cli_inputs *inputs)
{
    if (inputs->count < inputs->capacity) {
        return true;
    }
    const size_t capacity = 2 * inputs->capacity + 16;
    cli_input *items = realloc(inputs->items, capacity * sizeof *items);
    if (items) {
        inputs->items = items;
        inputs->capacity = capacity;
    }
    return items != NULL;
}

void cli_inputs_add(cli_inputs *inputs, const char *path)
{
    char *copy = make_room(inputs) ? strdup(path) : NULL;
    if (copy) {
        inputs->items[inputs->count++] = (cli_input){copy, status_of(path)};
    } else {
        inputs->out_of_memory = true;
    }
}

void cli_inputs_release(cli_inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->items[i].path);
    }
    free(inputs->items);
    *inputs = (cli_inputs){0};
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool cli_inputs_protect(const cli_inputs *inputs, const char *output, xrast_diagnostics *diagnostics)
{
    if (inputs->out_of_memory) {
        return cli_fail_out_of_memory(diagnostics);
    }
    const struct stat status = status_of(output);
    for (size_t i = 0; S_ISREG(status.st_mode) && i < inputs->count; i++) {
        if (is_same_file(&status, &inputs->items[i].status)) {
            return cli_fail(diagnostics, "output-is-input",
                            "writing '%s' would replace the input '%s'; choose another name", output,
                            inputs->items[i].path);
        }
    }
    return true;
}

static bool is_unchanged(const struct stat *a, const struct stat *b)
{
    return is_same_file(a, b) && a->st_size == b->st_size && a->st_ctim.tv_sec == b->st_ctim.tv_sec &&
           a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

bool cli_inputs_poll(cli_inputs *inputs)
{
    bool changed = false;
    for (size_t i = 0; i < inputs->count; i++) {
        const struct stat status = status_of(inputs->items[i].path);
        changed |= !is_unchanged(&status, &inputs->items[i].status);
        inputs->items[i].status = status;
    }
    return changed;
}
