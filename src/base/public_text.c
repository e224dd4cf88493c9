#include <stdlib.h>
#include <string.h>
#include <xrast/text.h>

#include "base/text.h"

const char *xrast_nearest_word(const char *word, const char *const *candidates, size_t count)
{
    return xr_nearest_word(word, candidates, count, sizeof *candidates);
}

typedef struct quotation {
    const char *text;
    xr_text quoted;
} quotation;

static void quote(xr_task *task, void *data)
{
    quotation *job = data;
    xr_text_add_json_string(task, &job->quoted, job->text);
}

char *xrast_json_quote(const char *text)
{
    quotation job = {.text = text};
    xr_arena *arena = xr_arena_create(NULL);
    char *quoted = xr_task_run(arena, NULL, quote, &job) ? strdup(job.quoted.items) : NULL;
    xr_arena_destroy(arena);
    return quoted;
}
