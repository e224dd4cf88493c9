#include "support/in_task.h"

#include <stdlib.h>
#include <string.h>

bool attempt_task(void *call, xrast_diagnostics *diagnostics)
{
    const task_call *job = call;
    xr_arena *arena = xr_arena_create(diagnostics);
    const bool done = xr_task_run(arena, diagnostics, job->body, job->data);
    xr_arena_destroy(arena);
    return done;
}

static char *format_first(const xrast_diagnostics *diagnostics)
{
    const xrast_diagnostic *first = xrast_diagnostics_get(diagnostics, 0);
    return first ? xrast_diagnostic_format(first) : strdup("no diagnostic");
}

void assert_task_succeeds(task_body *body, void *data)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    if (!attempt_task(&(task_call){body, data}, diagnostics)) {
        ck_abort_msg("the task failed: %s", format_first(diagnostics));
    }
    xrast_diagnostics_destroy(diagnostics);
}

void assert_task_fails(task_body *body, void *data, const char *id, const char *part)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_msg(!attempt_task(&(task_call){body, data}, diagnostics), "expected %s, but nothing failed",
                  id);
    const xrast_diagnostic *entry = xrast_diagnostics_find(diagnostics, id);
    if (!entry) {
        ck_abort_msg("expected %s, but got %s", id, format_first(diagnostics));
    }
    char *text = xrast_diagnostic_format(entry);
    ck_assert_msg(strstr(text, part), "expected \"%s\" in %s", part, text);
    free(text);
    xrast_diagnostics_destroy(diagnostics);
}
