/* The preprocessor and the compiler. What follows a form feed is the file that every #include finds; it
 * counts as built-in text if the name begins with 'U'. */
#include <string.h>

#include "fuzz/fuzz.h"
#include "hlsl/compile.h"

typedef struct input {
    const char *text;
    size_t size;
    const xr_source *included;
} input;

static xr_hlsl_include resolve(xr_task *task, void *context, const char *name, const xr_source *includer,
                               xr_place place)
{
    (void)task, (void)includer, (void)place;
    return (xr_hlsl_include){((const input *)context)->included, name[0] == 'U'};
}

static void compile(xr_task *task, void *data)
{
    input *given = data;
    const char *divider = memchr(given->text, '\f', given->size);
    const size_t size = divider ? (size_t)(divider - given->text) : given->size;
    const xr_source *source = xr_source_from_text(task, "main.hlsl", given->text, size);
    given->included =
        divider ? xr_source_from_text(task, "included.hlsl", divider + 1, given->size - size - 1) : NULL;
    const xr_hlsl_span span = {.source = source, .end = (uint32_t)source->size};
    const xr_hlsl_input whole = {.spans = &span,
                                 .span_count = 1,
                                 .resolve = resolve,
                                 .resolver_context = given,
                                 .spares_uncalled = size % 2};
    xr_hlsl_scan(task, &whole);

    xr_hlsl_unit *unit = xr_hlsl_parse(task, &whole);
    xr_hlsl_describe_struct(unit, "S", &(xr_hlsl_fields){0});
    xr_hlsl_describe_function(unit, "f", 1, &(xr_hlsl_fields){0});
    xr_hlsl_assigns_member(unit, "frag", "a");
    xrast_program_destroy(xr_hlsl_lower((xr_hlsl_stage){unit, {"vert", {source, 0}}},
                                        (xr_hlsl_stage){unit, {"frag", {source, 0}}}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xr_arena *arena = xr_arena_create(diagnostics);
    xr_task_run(arena, diagnostics, compile, &(input){size ? (const char *)data : "", size, NULL});
    xr_arena_destroy(arena);
    xrast_diagnostics_destroy(diagnostics);
    return 0;
}
