/* Compiling a shader and drawing with it. The default back end must agree with the reference on every byte,
 * and on whether the draw fails. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "fuzz/fuzz.h"
#include "support/hlsl.h"

enum { WIDTH = 4, HEIGHT = 3 };

typedef struct attempt {
    const xrast_program *program;
    const char *backend;
    const xrast_target *target;
} attempt;

static void draw(xr_task *task, void *data)
{
    attempt *job = data;
    job->target = draw_hlsl(task, job->program, job->backend, WIDTH, HEIGHT);
}

/* NULL if the draw fails. */
static const xrast_target *try_drawing(const xr_task *task, const xrast_program *program, const char *backend)
{
    attempt job = {program, backend, NULL};
    xr_task_run(task->arena, task->diagnostics, draw, &job);
    return job.target;
}

static bool same_pixels(const xrast_target *a, const xrast_target *b)
{
    uint32_t depths[2][WIDTH * HEIGHT];
    xrast_target_read_depth(a, depths[0]);
    xrast_target_read_depth(b, depths[1]);
    return memcmp(xrast_target_color(a), xrast_target_color(b), 4 * WIDTH * HEIGHT) == 0 &&
           memcmp(depths[0], depths[1], sizeof depths[0]) == 0;
}

typedef struct input {
    const char *text;
    size_t size;
} input;

static void compile_and_draw(xr_task *task, void *data)
{
    const input *given = data;
    const char *source = xr_string_slice(task, given->text, given->size);
    /* It could name any file of the machine. fuzz_hlsl.c covers includes. */
    if (strstr(source, "include")) {
        return;
    }
    const xrast_program *program = compile_hlsl(task, source);
    const xrast_target *wanted = try_drawing(task, program, "reference");
    const xrast_target *found = try_drawing(task, program, xrast_backend_default());
    if (wanted && found ? !same_pixels(wanted, found) : wanted != found) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xr_arena *arena = xr_arena_create(diagnostics);
    xr_task_run(arena, diagnostics, compile_and_draw, &(input){size ? (const char *)data : "", size});
    xr_arena_destroy(arena);
    xrast_diagnostics_destroy(diagnostics);
    return 0;
}
