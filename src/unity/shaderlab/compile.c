/* From a pass to a program. */
#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/code.h"
#include "unity/shaderlab/library.h"

static const char automatic_includes[] = "#include \"HLSLSupport.cginc\"\n"
                                         "#include \"UnityShaderVariables.cginc\"\n";

typedef struct request {
    const xr_pass *pass;
    const xr_variant *variant;
    xr_api_macros macros;
    const char *keys[XR_MACROS_OPENGL + 1]; /* Under which each try has looked in vain for its program. */
    const xrast_program *program;
    xr_program_origin *origin; /* of the program that is being compiled */
    xr_map included;           /* the paths in its spans */
} request;

static xr_hlsl_include resolve(xr_task *task, void *context, const char *name, const xr_source *includer,
                               xr_place place)
{
    request *wanted = context;
    const xr_hlsl_include found = xr_shader_find_include(task, wanted->pass->shader, name, includer, place);
    if (found.source && !found.built_in && !xr_map_get_name(&wanted->included, found.source->path)) {
        xr_task lasting = xr_library_task(task, wanted->pass->shader->library);
        xr_map_put_name(task, &wanted->included, found.source->path, wanted);
        XR_PUSH(&lasting, wanted->origin->spans,
                (xr_hlsl_span){found.source, .end = (uint32_t)found.source->size});
    }
    return found;
}

static void add_generated(xr_task *task, xr_spans *spans, const char *text, xr_place blame)
{
    const xr_source *source = xr_source_from_text(task, XR_BUILT_IN_FOLDER "generated", text, strlen(text));
    XR_PUSH(task, *spans, (xr_hlsl_span){source, 0, (uint32_t)source->size, true, blame});
}

static void check_program(xr_task *task, const xr_pass *pass, const xr_pragmas *pragmas)
{
    if (pragmas->unsupported.text) {
        xr_fail(task, pragmas->unsupported.place, "unsupported", "%s", pragmas->unsupported.text);
    }
    if (pass->kind == XR_PASS_SURFACE && !pragmas->surface) {
        xr_fail(task, pass->place, "syntax", "this #pragma surface is left out by an #if");
    }
    if (pass->kind != XR_PASS_PROGRAM || pragmas->vertex.text || pragmas->fragment.text) {
        return;
    }
    if (pragmas->surface) {
        xr_fail(
            task, pragmas->surface->place, "syntax",
            "a surface shader makes its own passes; move this program out of the Pass, into the SubShader");
    }
    xr_fail(task, pass->code->program.place, "no-entry-point",
            "this program names no functions to run; add #pragma vertex NAME and #pragma fragment NAME");
}

/* A stage that the pass lacks comes from its fixed-function commands. */
static xr_hlsl_word entry_point(const xr_pass *pass, xr_hlsl_word named, const char *surface,
                                const char *fixed)
{
    if (pass->kind == XR_PASS_SURFACE) {
        return (xr_hlsl_word){surface, pass->place};
    }
    return named.text ? named : (xr_hlsl_word){fixed, pass->place};
}

static xr_spans gather_text(xr_task *task, const xr_pass *pass, const xr_pragmas *pragmas)
{
    const bool is_surface = pass->kind == XR_PASS_SURFACE;
    const bool is_complete = is_surface || (pragmas->vertex.text && pragmas->fragment.text);
    xr_spans spans = {0};
    if (pass->code->program.language == XR_LAB_CG || is_surface || !is_complete) {
        add_generated(task, &spans, automatic_includes, pass->place);
    }
    if (pass->kind != XR_PASS_FIXED_FUNCTION) {
        xr_pass_add_spans(task, pass, &spans);
    }
    if (!is_complete) {
        add_generated(task, &spans, xr_fixed_function_write(task, &pass->code->fixed, pass->shader),
                      pass->place);
    }
    return spans;
}

static xr_hlsl_unit *parse(xr_task *task, request *wanted, const xr_defines *defines)
{
    const xr_pass *pass = wanted->pass;
    const xr_pragmas *pragmas = xr_pass_pragmas_under(task, pass, wanted->macros);
    const xr_spans spans = gather_text(task, pass, pragmas);
    xr_hlsl_input input = {.spans = spans.items,
                           .span_count = spans.count,
                           .defines = defines->items,
                           .define_count = defines->count,
                           .resolve = resolve,
                           .resolver_context = wanted,
                           .spares_uncalled = true};
    if (pass->kind == XR_PASS_SURFACE) {
        xr_surface_wrap(task, pragmas->surface, &input);
    }
    return xr_hlsl_parse(task, &input);
}

static void release_program(void *program)
{
    xrast_program_destroy(program);
}

static void begin_origin(xr_task *task, request *wanted, const xr_defines *defines)
{
    xr_task lasting = xr_library_task(task, wanted->pass->shader->library);
    xr_text keywords = {0};
    xr_text_add(task, &keywords, "");
    for (size_t i = 0; i < defines->count; i++) {
        const xrast_define *define = &defines->items[i];
        if (strcmp(define->value, "1") == 0 && xr_pass_declares_keyword(task, wanted->pass, define->name)) {
            xr_text_format(task, &keywords, "%s ", define->name);
        }
    }
    wanted->included = (xr_map){0};
    wanted->origin = XR_NEW(&lasting, xr_program_origin);
    wanted->origin->keywords = xr_string_copy(&lasting, keywords.items);
    if (wanted->pass->kind != XR_PASS_FIXED_FUNCTION) {
        xr_pass_add_spans(&lasting, wanted->pass, &wanted->origin->spans);
    }
}

const xr_program_origin *xr_pass_program_origin(const xr_pass *pass, const xrast_program *program)
{
    return xr_map_get(&pass->code->origins, &program, sizeof(void *));
}

/* The stages share one reading of the text, unless it tells them apart. */
static xrast_program *compile(xr_task *task, request *wanted, xr_defines defines)
{
    const xr_pass *pass = wanted->pass;
    const xr_pragmas *pragmas = xr_pass_pragmas_under(task, pass, wanted->macros);
    check_program(task, pass, pragmas);
    begin_origin(task, wanted, &defines);
    XR_PUSH(task, defines, (xrast_define){XR_STAGE_MACROS "VERTEX", "1"});
    xr_hlsl_unit *vertex = parse(task, wanted, &defines);
    defines.items[defines.count - 1].name = XR_STAGE_MACROS "FRAGMENT";
    xr_hlsl_unit *fragment = pragmas->tests_stage ? parse(task, wanted, &defines) : vertex;
    xrast_program *program = xr_hlsl_lower(
        (xr_hlsl_stage){vertex, entry_point(pass, pragmas->vertex, XR_SURFACE_VERTEX_ENTRY, XR_FIXED_VERTEX)},
        (xr_hlsl_stage){fragment,
                        entry_point(pass, pragmas->fragment, XR_SURFACE_FRAGMENT_ENTRY, XR_FIXED_FRAGMENT)});
    xr_task lasting = xr_library_task(task, pass->shader->library);
    xr_defer(&lasting, release_program, program);
    wanted->origin->program = program;
    xr_map_put(&lasting, &pass->code->origins, &wanted->origin->program, sizeof(void *), wanted->origin);
    xr_library_spend(task, pass->shader->library,
                     xr_hlsl_work(fragment) + (vertex == fragment ? 0 : xr_hlsl_work(vertex)), pass->place);
    return program;
}

static void find_or_compile(xr_task *task, void *data)
{
    request *wanted = data;
    xr_pass_code *code = wanted->pass->code;
    const xr_defines defines = xr_variant_defines(task, wanted->pass, wanted->variant, wanted->macros);
    xr_text key = {0};
    for (size_t i = 0; i < defines.count; i++) {
        xr_text_format(task, &key, "%s=%s ", defines.items[i].name, defines.items[i].value);
    }
    xr_task lasting = xr_library_task(task, wanted->pass->shader->library);
    xrast_program *program = xr_map_get_name(&code->programs, key.items);
    if (!program) {
        wanted->keys[wanted->macros] = xr_string_copy(&lasting, key.items);
        program = compile(task, wanted, defines);
    }
    for (size_t i = 0; i < XR_COUNT(wanted->keys); i++) {
        if (wanted->keys[i]) {
            xr_map_put_name(&lasting, &code->programs, wanted->keys[i], program);
        }
    }
    wanted->program = program;
}

/* The error that ended the first try, as a warning. */
static void warn_of_other_branches(xr_task *task, const xrast_diagnostics *first_try)
{
    xrast_diagnostic cause = *xrast_diagnostics_get(first_try, xrast_diagnostics_count(first_try) - 1);
    cause.severity = XRAST_SEVERITY_WARNING;
    cause.id = "direct3d-branch";
    cause.message = xr_format(
        task, "the text for OpenGL is compiled instead, since that for Direct3D fails: %s", cause.message);
    xrast_diagnostics_add(task->diagnostics, &cause);
}

/* What shaders keep for Direct3D is often a stage or a resource that xrast lacks. */
static void compile_for_direct3d(xr_task *task, void *data)
{
    request *wanted = data;
    const xrast_diagnostics *first_try = NULL;
    for (; wanted->macros < XR_MACROS_OPENGL; wanted->macros++) {
        xrast_diagnostics *said = xr_make_diagnostics(task);
        if (xr_task_run_once(said, find_or_compile, wanted)) {
            if (first_try) {
                warn_of_other_branches(task, first_try);
            }
            xr_diagnostics_append(task->diagnostics, said);
            return;
        }
        if (xrast_diagnostics_find(said, "out-of-memory")) {
            xr_fail_out_of_memory(task);
        }
        first_try = first_try ? first_try : said;
    }
    xr_diagnostics_append(task->diagnostics, first_try);
    xr_abandon(task);
}

const xrast_program *xr_pass_program(xr_task *task, const xr_pass *pass, const xr_variant *variant)
{
    request wanted = {pass, variant, .macros = variant->direct3d ? XR_MACROS_DIRECT3D : XR_MACROS_OPENGL};
    if (!xr_task_run_once(task->diagnostics, variant->direct3d ? compile_for_direct3d : find_or_compile,
                          &wanted)) {
        xr_abandon(task);
    }
    return wanted.program;
}
