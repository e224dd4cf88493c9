/* The ways into the compiler: those of compile.h, and the public call with its includes. */
#include "hlsl/compile.h"

#include "base/path.h"
#include "hlsl/parse/parser.h"
#include "hlsl/preprocess/preprocessor.h"

xr_hlsl_directives xr_hlsl_scan(xr_task *task, const xr_hlsl_input *input)
{
    return xr_hlsl_preprocess(task, input, true)->directives;
}

xr_hlsl_unit *xr_hlsl_parse(xr_task *task, const xr_hlsl_input *input)
{
    xr_hlsl_unit *unit = xr_hlsl_preprocess(task, input, false);
    xr_parse_unit(unit);
    return unit;
}

size_t xr_hlsl_work(const xr_hlsl_unit *unit)
{
    return unit->work;
}

static xr_hlsl_field describe(xr_hlsl_unit *unit, const xr_declaration *declaration)
{
    const char *semantic =
        declaration->semantic ? xr_upper_case(unit->task, declaration->semantic->name->text) : NULL;
    return (xr_hlsl_field){declaration->name->name->text, declaration->type->name, declaration->type->size,
                           semantic, xr_hlsl_blame(unit, declaration->name)};
}

bool xr_hlsl_describe_struct(xr_hlsl_unit *unit, const char *name, xr_hlsl_fields *members)
{
    const xr_symbol *symbol = xr_hlsl_name(unit, name)->symbol;
    while (symbol && symbol->kind != XR_SYMBOL_TYPE) {
        symbol = symbol->older;
    }
    if (!symbol || symbol->type->kind != XR_TYPE_STRUCT) {
        return false;
    }
    size_t count = symbol->type->members.count;
    xr_hlsl_field *fields = XR_NEW_ARRAY(unit->task, xr_hlsl_field, count);
    for (size_t i = 0; i < count; i++) {
        fields[i] = describe(unit, &symbol->type->members.items[i]);
    }
    *members = (xr_hlsl_fields){fields, count};
    return true;
}

bool xr_hlsl_describe_function(xr_hlsl_unit *unit, const char *name, size_t overload,
                               xr_hlsl_fields *parameters)
{
    const xr_functions overloads = xr_global_overloads(unit, name);
    if (overload >= overloads.count) {
        return false;
    }
    const xr_variables *variables = &overloads.items[overload]->parameters;
    xr_hlsl_field *fields = XR_NEW_ARRAY(unit->task, xr_hlsl_field, variables->count);
    for (size_t i = 0; i < variables->count; i++) {
        fields[i] = describe(unit, &variables->items[i]->declaration);
    }
    *parameters = (xr_hlsl_fields){fields, variables->count};
    return true;
}

typedef struct member_search {
    const xr_name *member;
    bool found;
} member_search;

/* A target such as o.Normal.xy is a chain of parts that ends in a variable. Any link may be the member. */
static void look_for_member(const xr_node *node, void *context)
{
    member_search *search = context;
    for (size_t i = 0; i < node->count; i++) {
        const xr_node *part = node->children[i];
        for (; xr_node_writes(node, i) && xr_node_is_part(part); part = part->children[0]) {
            search->found |= part->kind == XR_NODE_MEMBER && part->token->name == search->member;
        }
    }
}

bool xr_hlsl_assigns_member(xr_hlsl_unit *unit, const char *function, const char *member)
{
    member_search search = {xr_hlsl_name(unit, member), false};
    const xr_functions overloads = xr_global_overloads(unit, function);
    for (size_t i = 0; i < overloads.count; i++) {
        xr_function_walk(unit, overloads.items[i], look_for_member, &search);
    }
    return search.found;
}

bool xr_hlsl_declares(xr_hlsl_unit *unit, const char *name)
{
    return xr_hlsl_name(unit, name)->symbol != NULL;
}

void xr_hlsl_require_source_file(xr_task *task, const char *path, xr_place wanted_at)
{
    static const char *const endings[] = {".shader", ".cginc",   ".hlsl", ".hlslinc", ".hlsli", ".glslinc",
                                          ".cg",     ".compute", ".fx",   ".fxh",     ".h",     ".inc"};
    const bool is_named_so = xr_path_has_any_extension(path, endings, XR_COUNT(endings));
    if (!is_named_so || !xr_path_has_any_extension(xr_path_resolve(task, path), endings, XR_COUNT(endings))) {
        xr_fail(task, wanted_at, "not-shader-source",
                "'%s' %s not a shader's source: only files with an ending such as .shader, .cginc or .hlsl "
                "are read",
                path, is_named_so ? "is a link to a file that is" : "is");
    }
}

typedef struct compilation {
    const xrast_hlsl_desc *desc;
    xr_map sources; /* The includes read so far, by path. */
    xr_map listings;
    xrast_program *program;
} compilation;

/* Looks beside the file that includes it, and then in the caller's folders, in their order. */
static xr_hlsl_include find_include(xr_task *task, void *context, const char *name, const xr_source *includer,
                                    xr_place place)
{
    compilation *job = context;
    const char *path = xr_path_find(task, &job->listings, xr_path_beside(task, includer->path, name));
    for (size_t i = 0; !path && i < job->desc->include_folder_count; i++) {
        path = xr_path_find(task, &job->listings, xr_path_join(task, job->desc->include_folders[i], name));
    }
    xr_hlsl_include *include = xr_map_slot_name(task, &job->sources, path ? path : "", sizeof *include);
    if (path && !include->source) {
        xr_hlsl_require_source_file(task, path, place);
        include->source = xr_source_read_text(task, path, XR_HLSL_MAX_FILE_SIZE, place);
    }
    return *include;
}

/* The caller's choice, or else that of the last #pragma. */
static xr_hlsl_word choose_entry(xr_hlsl_unit *unit, const char *given, const char *stage, xr_place start)
{
    if (given) {
        return (xr_hlsl_word){given, start};
    }
    for (size_t i = unit->directives.pragmas.count; i-- > 0;) {
        const xr_hlsl_pragma *pragma = &unit->directives.pragmas.items[i];
        if (strcmp(pragma->name.text, stage) == 0 && pragma->word_count) {
            return pragma->words[0];
        }
    }
    xr_fail(unit->task, start, "missing-entry", "no %s function is named; add '#pragma %s NAME'", stage,
            stage);
}

static void refuse_other_stages(xr_hlsl_unit *unit)
{
    static const char *const stages[] = {"geometry", "hull", "domain", "kernel"};
    for (size_t i = 0; i < unit->directives.pragmas.count; i++) {
        const xr_hlsl_word *name = &unit->directives.pragmas.items[i].name;
        if (xr_index_of(name->text, XR_WORDS(stages)) < XR_COUNT(stages)) {
            xr_fail(unit->task, name->place, "unsupported", "the %s stage is not supported", name->text);
        }
    }
}

static void compile(xr_task *task, void *data)
{
    compilation *job = data;
    const xrast_hlsl_desc *desc = job->desc;
    const char *name = desc->name ? desc->name : xrast_hlsl_desc_default().name;
    if (!desc->source || strlen(desc->source) > XR_HLSL_MAX_FILE_SIZE) {
        xr_fail(task, XR_NOWHERE, "bad-argument", "%s needs a source of at most %d bytes", name,
                XR_HLSL_MAX_FILE_SIZE);
    }
    const xr_source *source = xr_source_from_text(task, name, desc->source, strlen(desc->source));
    xr_hlsl_span span = {.source = source, .end = (uint32_t)source->size};
    xr_hlsl_input input = {&span, 1, desc->defines, desc->define_count, find_include, job, false, false};
    xr_hlsl_unit *unit = xr_hlsl_parse(task, &input);
    refuse_other_stages(unit);
    xr_hlsl_word vertex = choose_entry(unit, desc->vertex, "vertex", (xr_place){source, 0});
    xr_hlsl_word fragment = choose_entry(unit, desc->fragment, "fragment", (xr_place){source, 0});
    job->program = xr_hlsl_lower((xr_hlsl_stage){unit, vertex}, (xr_hlsl_stage){unit, fragment});
}

xrast_hlsl_desc xrast_hlsl_desc_default(void)
{
    return (xrast_hlsl_desc){.name = "shader.hlsl"};
}

xrast_program *xrast_hlsl_compile(const xrast_hlsl_desc *desc, xrast_diagnostics *diagnostics)
{
    compilation job = {.desc = desc};
    if (xr_require(desc, "desc", diagnostics)) {
        xr_task_run_once(diagnostics, compile, &job);
    }
    return job.program;
}
