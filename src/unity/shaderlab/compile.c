/* From a pass to a program: which macros a variant defines, and the text that is compiled with them.
 *
 * Unity compiles a program once for each combination of keywords, called a variant. Each multi_compile or
 * shader_feature line is a set of keywords, of which one at most is defined. xrast compiles only the
 * variants that a scene asks for. */
#include <math.h>
#include <string.h>

#include "core/adopt.h"
#include "unity/shaderlab/code.h"

/* Keywords. */

/* What is enabled, in two ranks: within one set, a keyword that was asked for beats one that a property
 * implies. */
typedef struct enabled_keywords {
    xr_map asked, implied;
} enabled_keywords;

typedef struct definer {
    xr_task *task;
    xr_defines defines;
    xr_map names;
} definer;

/* The keyword that Unity makes of a property's name and an ending. _Glow with "ON" gives _GLOW_ON, and
 * _Mode with the option "Soft Light" gives _MODE_SOFT_LIGHT. */
static const char *derived_keyword(xr_task *task, const xr_property *property, const char *ending)
{
    char *keyword = xr_upper_case(task, xr_format(task, "%s_%s", property->name, ending));
    for (char *space = keyword; (space = strchr(space, ' '));) {
        *space = '_';
    }
    return keyword;
}

/* The material's, or else the shader's default. */
static xr_property_value value_of(const xr_property *property, xr_property_lookup properties)
{
    xr_property_value value = {0};
    if (properties.find && properties.find(properties.user, property->name, &value)) {
        return value;
    }
    return (xr_property_value){.number = property->value[0]};
}

/* An attribute may also be written with the prefix of its C# class: [MaterialToggle]. */
static const xr_attribute *find_drawer(const xr_property *property, const char *class_name)
{
    const xr_attribute *attribute = xr_property_attribute(property, class_name + strlen("Material"));
    return attribute ? attribute : xr_property_attribute(property, class_name);
}

static bool is_switched_on(xr_task *task, const xr_property *property, xr_property_value value)
{
    const float threshold = 0.001F;
    if (value.word && !xr_equal_ignoring_case(value.word, "On") &&
        !xr_equal_ignoring_case(value.word, "Off")) {
        xr_fail(task, value.place.source ? value.place : property->place, "unknown-word",
                "%s is a toggle, which takes On, Off or a number, and not '%.80s'", property->name,
                value.word);
    }
    return value.word ? xr_equal_ignoring_case(value.word, "On") : fabsf(value.number) > threshold;
}

/* The option that the value names or numbers; NULL for a number past the last. */
static const char *chosen_option(xr_task *task, const xr_property *property, const char *options,
                                 xr_property_value value)
{
    const char *at = options;
    for (size_t index = 0; *at; index++) {
        const size_t length = strcspn(at, ",");
        const char *option = xr_lab_trim(task, at, length);
        if (value.word ? xr_equal_ignoring_case(value.word, option) : truncf(value.number) == (float)index) {
            return option;
        }
        at += length + (at[length] == ',');
    }
    if (value.word) {
        xr_fail(task, value.place.source ? value.place : property->place, "unknown-word",
                "%s takes one of %.200s, and not '%.80s'", property->name, options, value.word);
    }
    return NULL;
}

/* The keyword that a property's attribute enables at its present value, or NULL. In Unity the inspector
 * does this when the value is edited:
 *
 *     [Toggle]            NAME_ON, or the keyword in parentheses, while the value is not 0
 *     [ToggleOff]         NAME_OFF, or the keyword in parentheses, while it is 0
 *     [KeywordEnum(A, B)] NAME_A at 0, and NAME_B at 1 */
static const char *implied_keyword(xr_task *task, const xr_property *property, xr_property_lookup properties)
{
    const xr_attribute *on = find_drawer(property, "MaterialToggle");
    const xr_attribute *toggle = on ? on : find_drawer(property, "MaterialToggleOff");
    const xr_attribute *choice = find_drawer(property, "MaterialKeywordEnum");
    if (toggle && is_switched_on(task, property, value_of(property, properties)) == (toggle == on)) {
        return *toggle->arguments ? toggle->arguments : derived_keyword(task, property, on ? "ON" : "OFF");
    }
    const char *option =
        choice ? chosen_option(task, property, choice->arguments, value_of(property, properties)) : NULL;
    return option ? derived_keyword(task, property, option) : NULL;
}

static enabled_keywords find_enabled(xr_task *task, const xr_pass *pass, const xr_variant *variant)
{
    enabled_keywords enabled = {0};
    const xr_shader *shader = variant->material_shader ? variant->material_shader : pass->shader;
    for (size_t i = 0; i < variant->keyword_count; i++) {
        xr_map_add_name(task, &enabled.asked, variant->keywords[i]);
    }
    for (size_t i = 0; !variant->saved && i < shader->properties.count; i++) {
        const char *keyword = implied_keyword(task, &shader->properties.items[i], variant->properties);
        if (keyword) {
            xr_map_add_name(task, &enabled.implied, keyword);
        }
    }
    return enabled;
}

static const char *first_in(const xr_keyword_set *set, const xr_map *keywords)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->names[i] && xr_map_get_name(keywords, set->names[i])) {
            return set->names[i];
        }
    }
    return NULL;
}

/* The first value for a name stands. Accepts NULL for no name. */
static void define(definer *list, const char *name, const char *value)
{
    if (name && xr_map_add_name(list->task, &list->names, name)) {
        XR_PUSH(list->task, list->defines, (xrast_define){name, value});
    }
}

static void define_if(definer *list, bool condition, const char *name)
{
    define(list, condition ? name : NULL, "1");
}

/* Of each set, what the light has already defined; or else what is enabled; or else the first. */
static void define_keywords(definer *list, const xr_pragmas *pragmas, const enabled_keywords *enabled)
{
    for (size_t i = 0; i < pragmas->keyword_sets.count; i++) {
        const xr_keyword_set *set = &pragmas->keyword_sets.items[i];
        const char *keyword = first_in(set, &list->names);
        keyword = keyword ? keyword : first_in(set, &enabled->asked);
        keyword = keyword ? keyword : first_in(set, &enabled->implied);
        define(list, keyword || !set->count ? keyword : set->names[0], "1");
    }
    for (size_t i = 0; i < pragmas->branch_keywords.count; i++) {
        const char *keyword = pragmas->branch_keywords.items[i];
        const bool is_on =
            xr_map_get_name(&enabled->asked, keyword) || xr_map_get_name(&enabled->implied, keyword);
        define(list, keyword[strspn(keyword, "_")] ? keyword : NULL, is_on ? "1" : "0");
    }
}

bool xr_pass_declares_keyword(xr_task *task, const xr_pass *pass, const char *keyword)
{
    return xr_map_get_name(&xr_pass_pragmas(task, pass)->keywords, keyword) != NULL;
}

/* What Unity defines for a pass by its LightMode. */
static void define_light(definer *list, const xr_pass *pass, const xr_pragmas *pragmas, xr_light_type light)
{
    static const char *const names[] = {
        [XR_LIGHT_DIRECTIONAL] = "DIRECTIONAL", [XR_LIGHT_POINT] = "POINT", [XR_LIGHT_SPOT] = "SPOT"};
    if (pass->light_mode == XR_LIGHT_MODE_FORWARD_BASE) {
        define(list, "UNITY_PASS_FORWARDBASE", "1");
        define(list, "DIRECTIONAL", "1");
        define(list, "LIGHTPROBE_SH", "1");
    } else if (pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD) {
        define(list, "UNITY_PASS_FORWARDADD", "1");
        define(list, names[light], "1");
    } else if (pass->light_mode == XR_LIGHT_MODE_SHADOW_CASTER) {
        define(list, "UNITY_PASS_SHADOWCASTER", "1");
        define(list, "SHADOWS_DEPTH", "1");
    } else if (pragmas->expects_main_light) {
        define(list, "DIRECTIONAL", "1");
    }
}

/* These are also the key of the compiled program. Keywords that the pass does not declare are left out, so
 * materials that differ only in those share a program. */
static xr_defines variant_defines(xr_task *task, const xr_pass *pass, const xr_variant *variant,
                                  xr_api_macros macros)
{
    const xr_pragmas *pragmas = xr_pass_pragmas_under(task, pass, macros);
    definer list = {.task = task};
    xr_add_platform_defines(task, &list.defines, macros);
    define(&list, "SHADER_TARGET", pragmas->target);
    define_if(&list, !variant->linear, "UNITY_COLORSPACE_GAMMA");
    define_if(&list, pass->shader->stock, "XRAST_STOCK");
    define_if(&list, variant->pipeline == XR_PIPELINE_URP, "XRAST_URP");
    define_if(&list, variant->sky_light, "XRAST_SKY_LIGHT");
    define_light(&list, pass, pragmas, variant->light);
    if (pragmas->keyword_sets.count || pragmas->branch_keywords.count) {
        const enabled_keywords enabled = find_enabled(task, pass, variant);
        define_keywords(&list, pragmas, &enabled);
    }
    return list.defines;
}

/* Compiling. */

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

/* Also adds each of the user's files to the program's origin. */
static xr_hlsl_include resolve(xr_task *task, void *context, const char *name, const xr_source *includer,
                               xr_place place)
{
    request *wanted = context;
    const xr_hlsl_include found = xr_shader_find_include(task, wanted->pass->shader, name, includer, place);
    if (found.source && !found.built_in && xr_map_add_name(task, &wanted->included, found.source->path)) {
        xr_task lasting = xr_task_in(task, wanted->pass->shader->library->arena);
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

/* Fails for a pass that cannot be compiled, in words that say more than the compiler's would. */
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

/* As in Unity, a CGPROGRAM gets two includes without asking, and an HLSLPROGRAM gets none. */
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
        add_generated(task, &spans, xr_fixed_function_write(task, pass), pass->place);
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

/* Starts the record of what a program is made from, by which a golden test names what has changed. */
static void begin_origin(xr_task *task, request *wanted, const xr_defines *defines)
{
    xr_task lasting = xr_task_in(task, wanted->pass->shader->library->arena);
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
    xr_task lasting = xr_task_in(task, pass->shader->library->arena);
    wanted->origin->program = xr_adopt_program(&lasting, program);
    xr_map_put(&lasting, &pass->code->origins, &wanted->origin->program, sizeof(void *), wanted->origin);
    xr_library_spend(task, pass->shader->library,
                     xr_hlsl_work(fragment) + (vertex == fragment ? 0 : xr_hlsl_work(vertex)), pass->place);
    return program;
}

/* The definitions are the key. A program is also filed under the keys of the tries that failed before it, so
 * that they are not made again. */
static void find_or_compile(xr_task *task, void *data)
{
    request *wanted = data;
    xr_pass_code *code = wanted->pass->code;
    const xr_defines defines = variant_defines(task, wanted->pass, wanted->variant, wanted->macros);
    xr_text key = {0};
    for (size_t i = 0; i < defines.count; i++) {
        xr_text_format(task, &key, "%s=%s ", defines.items[i].name, defines.items[i].value);
    }
    xr_task lasting = xr_task_in(task, wanted->pass->shader->library->arena);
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

/* What shaders keep for Direct3D is often a stage or a resource that xrast lacks. So if its text fails, it
 * is tried again under each of the other xr_api_macros in turn. If all fail, the first try's errors are
 * the ones reported. */
static void compile_for_direct3d(xr_task *task, void *data)
{
    request *wanted = data;
    const xrast_diagnostics *first_try = NULL;
    for (; wanted->macros < XR_MACROS_OPENGL; wanted->macros++) {
        xrast_diagnostics *said = xr_make_diagnostics(task);
        if (!xr_task_try(task, said, find_or_compile, wanted)) {
            if (first_try) {
                warn_of_other_branches(task, first_try);
            }
            xr_diagnostics_append(task->diagnostics, said);
            return;
        }
        first_try = first_try ? first_try : said;
    }
    xr_diagnostics_append(task->diagnostics, first_try);
    xr_abandon(task);
}

/* The work is done in an arena that goes afterwards. Only the program and its keys stay, in the library's. */
const xrast_program *xr_pass_program(xr_task *task, const xr_pass *pass, const xr_variant *variant)
{
    request wanted = {pass, variant, .macros = variant->direct3d ? XR_MACROS_DIRECT3D : XR_MACROS_OPENGL};
    xr_abandon_unless(task,
                      xr_task_run_once(task->diagnostics,
                                       variant->direct3d ? compile_for_direct3d : find_or_compile, &wanted));
    return wanted.program;
}
