#include "cli/watch.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct timespec poll_interval = {.tv_nsec = 50000000};

void cli_watch_folders(cli_inputs *inputs)
{
    const size_t file_count = inputs->count;
    for (size_t i = 0; i < file_count; i++) {
        char *path = strdup(inputs->items[i].path);
        if (path) {
            cli_inputs_add(inputs, dirname(path));
        }
        free(path);
    }
}

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

/* An input's status is taken after it was read, so polling would miss a save between the two. A time in the
 * future is another machine's clock, and no such save. */
static bool changed_while_read(const cli_inputs *inputs, struct timespec read_from)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (size_t i = 0; i < inputs->count; i++) {
        const struct stat *status = &inputs->items[i].status;
        if (S_ISREG(status->st_mode) && is_before(read_from, status->st_ctim) &&
            is_before(status->st_ctim, now)) {
            return true;
        }
    }
    return false;
}

void cli_wait_for_change(cli_inputs *inputs, struct timespec read_from)
{
    for (bool changed = changed_while_read(inputs, read_from); !changed; changed = cli_inputs_poll(inputs)) {
        nanosleep(&poll_interval, NULL);
    }
    do {
        nanosleep(&poll_interval, NULL);
    } while (cli_inputs_poll(inputs));
}
