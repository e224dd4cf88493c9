/* Reads a program's #pragma lines, which name its entry points and keywords. Only the directives are followed
 * for this, since the keywords must be known before the program can be compiled. */
#include <string.h>

#include "unity/shaderlab/code.h"

/* The keywords that the engine turns on, which pragmas such as multi_compile_fog stand for. Each set
 * starts with NULL, so that by default none of it is on. */
static const xr_keyword_set fog_keywords = {(const char *const[]){NULL, "FOG_LINEAR", "FOG_EXP", "FOG_EXP2"},
                                            4};
static const xr_keyword_set shadow_keywords = {(const char *const[]){NULL, "SHADOWS_SCREEN"}, 2};

typedef struct reader {
    xr_task *lasting;
    const xr_shader *shader;
    xr_pragmas *pragmas;
} reader;

void xr_pass_add_spans(xr_task *task, const xr_pass *pass, xr_spans *spans)
{
    const xr_pass_code *code = pass->code;
    for (size_t i = 0; i <= code->includes->count; i++) {
        const xr_lab_block *block = i < code->includes->count ? &code->includes->items[i] : &code->program;
        if (block->language == code->program.language) {
            XR_PUSH(task, *spans, (xr_hlsl_span){block->place.source, block->begin, .end = block->end});
        }
    }
}

/* Only records the first such thing. It becomes an error if the pass is drawn, and many never are. */
static void refuse(xr_pragmas *pragmas, xr_place place, const char *what)
{
    if (!pragmas->unsupported.text) {
        pragmas->unsupported = (xr_hlsl_word){what, place};
    }
}

/* The built-in files hold no pragma that matters here, so they are left unread. */
static xr_hlsl_include resolve_users_files(xr_task *task, void *context, const char *name,
                                           const xr_source *includer, xr_place place)
{
    const reader *reading = context;
    if (strstr(name, "com.unity.render-pipelines.high-definition")) {
        refuse(reading->pragmas, place, XR_HDRP_REFUSAL);
        return (xr_hlsl_include){0};
    }
    const xr_hlsl_include found = xr_shader_find_include(task, reading->shader, name, includer, place);
    return found.built_in ? (xr_hlsl_include){0} : found;
}

/* People end these lines with a semicolon, and Unity lets them. */
static xr_hlsl_word keep_word(const reader *reading, xr_hlsl_word word)
{
    return (xr_hlsl_word){xr_string_slice(reading->lasting, word.text, strcspn(word.text, ";")), word.place};
}

/* Whether the pragma is `stem`, alone or with suffixes such as _local and _fragment. */
static bool is_keyword_pragma(const char *name, const char *stem)
{
    static const char *const suffixes[] = {"_local", "_vertex", "_fragment"};
    if (!xr_starts_with(name, stem)) {
        return false;
    }
    name += strlen(stem);
    for (size_t i = 0; i < XR_COUNT(suffixes); i++) {
        name += xr_starts_with(name, suffixes[i]) ? strlen(suffixes[i]) : 0;
    }
    return !*name;
}

static void add_set(const reader *reading, xr_keyword_set set)
{
    XR_PUSH(reading->lasting, reading->pragmas->keyword_sets, set);
    for (size_t i = 0; i < set.count; i++) {
        if (set.names[i]) {
            xr_map_add_name(reading->lasting, &reading->pragmas->keywords, set.names[i]);
        }
    }
}

/* A word of underscores alone stands for "none of these". So does a first one that `starts_off` adds. */
static void read_set(const reader *reading, const xr_hlsl_pragma *pragma, bool starts_off)
{
    const char **names = XR_NEW_ARRAY(reading->lasting, const char *, starts_off + pragma->word_count);
    for (size_t i = 0; i < pragma->word_count; i++) {
        const char *name = keep_word(reading, pragma->words[i]).text;
        names[starts_off + i] = name[strspn(name, "_")] ? name : NULL;
    }
    add_set(reading, (xr_keyword_set){names, starts_off + pragma->word_count});
}

static bool lists(const reader *reading, const xr_hlsl_pragma *pragma, const char *word)
{
    bool found = false;
    for (size_t i = 0; i < pragma->word_count; i++) {
        found |= xr_equal_ignoring_case(keep_word(reading, pragma->words[i]).text, word);
    }
    return found;
}

/* A shader_feature with one keyword is off by default. Otherwise the first of a set is the default.
 * Pragmas that are not named here, such as multi_compile_instancing, are ignored, and so their keywords
 * stay off. */
static void read_keywords(const reader *reading, const xr_hlsl_pragma *pragma)
{
    const char *name = pragma->name.text;
    if (is_keyword_pragma(name, "multi_compile")) {
        read_set(reading, pragma, false);
    } else if (is_keyword_pragma(name, "shader_feature")) {
        read_set(reading, pragma, pragma->word_count == 1);
    } else if (is_keyword_pragma(name, "dynamic_branch")) {
        for (size_t i = 0; i < pragma->word_count; i++) {
            const char *keyword = keep_word(reading, pragma->words[i]).text;
            XR_PUSH(reading->lasting, reading->pragmas->branch_keywords, keyword);
            xr_map_add_name(reading->lasting, &reading->pragmas->keywords, keyword);
        }
    } else if (strcmp(name, "multi_compile_fog") == 0) {
        add_set(reading, fog_keywords);
    } else if (xr_starts_with(name, "multi_compile_fwdbase")) {
        reading->pragmas->expects_main_light = true;
        if (!lists(reading, pragma, "noshadow") && !strstr(name, "alpha")) {
            add_set(reading, shadow_keywords);
        }
    }
}

static void read_surface(const reader *reading, const xr_hlsl_pragma *pragma)
{
    const xr_surface *surface = xr_surface_read(reading->lasting, pragma);
    reading->pragmas->surface = surface;
    if (!surface->no_fog) {
        add_set(reading, fog_keywords);
    }
    /* A surface with an alpha option receives no shadows. */
    if (!surface->no_shadow && surface->blend != XR_SURFACE_FADE &&
        surface->blend != XR_SURFACE_PREMULTIPLIED) {
        add_set(reading, shadow_keywords);
    }
    if (surface->tessellate.text) {
        refuse(reading->pragmas, surface->tessellate.place, "tessellation is not supported");
    }
}

/* "3.5" makes SHADER_TARGET 35. */
static void read_target(const reader *reading, const char *version)
{
    enum { HIGHEST = 9 };
    double number = 0;
    if (xr_parse_number(version, &number) && number > 0 && number < HIGHEST) {
        reading->pragmas->target = xr_format(reading->lasting, "%d", (int)(number * 10 + 0.5));
    }
}

/* Old files call glcore "opengl". An API is ruled out if exclude_renderers lists it, or if only_renderers
 * does not. */
static void read_renderers(const reader *reading, const xr_hlsl_pragma *pragma, bool lists_excluded)
{
    if (lists(reading, pragma, "d3d11") == lists_excluded) {
        reading->pragmas->excludes_direct3d = pragma->name.place;
    }
    if ((lists(reading, pragma, "glcore") || lists(reading, pragma, "opengl")) == lists_excluded) {
        reading->pragmas->excludes_opengl = pragma->name.place;
    }
}

static void read_pragma(const reader *reading, const xr_hlsl_pragma *pragma)
{
    xr_pragmas *pragmas = reading->pragmas;
    const char *name = pragma->name.text;
    if (strcmp(name, "geometry") == 0) {
        refuse(pragmas, pragma->name.place, "geometry shaders are not supported");
    } else if (strcmp(name, "hull") == 0 || strcmp(name, "domain") == 0) {
        refuse(pragmas, pragma->name.place, "tessellation (hull and domain shaders) is not supported");
    } else if (strcmp(name, "surface") == 0) {
        read_surface(reading, pragma);
    } else if (strcmp(name, "vertex") == 0 && pragma->word_count) {
        pragmas->vertex = keep_word(reading, pragma->words[0]);
    } else if (strcmp(name, "fragment") == 0 && pragma->word_count) {
        pragmas->fragment = keep_word(reading, pragma->words[0]);
    } else if (strcmp(name, "target") == 0 && pragma->word_count) {
        read_target(reading, pragma->words[0].text);
    } else if (strcmp(name, "only_renderers") == 0 || strcmp(name, "exclude_renderers") == 0) {
        read_renderers(reading, pragma, *name == 'e');
    } else {
        read_keywords(reading, pragma);
    }
}

static bool names_stage(const xr_source *source, size_t begin, size_t end)
{
    return xr_find_word(source->text + begin, end - begin, XR_STAGE_MACROS) != NULL;
}

/* If the user's text never asks which stage it is compiled for, both can share one parse. */
static bool tests_stage(const xr_spans *spans, const xr_hlsl_directives *directives)
{
    bool tests = false;
    for (size_t i = 0; i < spans->count; i++) {
        tests |= names_stage(spans->items[i].source, spans->items[i].begin, spans->items[i].end);
    }
    for (size_t i = 0; i < directives->includes.count; i++) {
        const xr_source *source = directives->includes.items[i].source;
        tests |= names_stage(source, 0, source->size);
    }
    return tests;
}

void xr_add_platform_defines(xr_task *task, xr_defines *defines, xr_api_macros macros)
{
    /* What Unity's editor defines for a desktop of the highest graphics tier. */
    static const char *const desktop[] = {
        "SHADER_API_DESKTOP",
        "UNITY_HARDWARE_TIER3",
        "UNITY_PBS_USE_BRDF1",
        "UNITY_ENABLE_DETAIL_NORMALMAP",
        "UNITY_ENABLE_REFLECTION_BUFFERS",
        "UNITY_SPECCUBE_BLENDING",
        "UNITY_SPECCUBE_BOX_PROJECTION",
        "UNITY_USE_DITHER_MASK_FOR_ALPHABLENDED_SHADOWS",
        "UNITY_LIGHT_PROBE_PROXY_VOLUME",
        "UNITY_LIGHTMAP_FULL_HDR",
    };
    for (size_t i = 0; i < XR_COUNT(desktop); i++) {
        XR_PUSH(task, *defines, (xrast_define){desktop[i], "1"});
    }
    XR_PUSH(task, *defines,
            (xrast_define){macros == XR_MACROS_DIRECT3D ? "SHADER_API_D3D11" : "SHADER_API_GLCORE", "1"});
    if (macros <= XR_MACROS_CONVENTIONS) {
        XR_PUSH(task, *defines, (xrast_define){"UNITY_REVERSED_Z", "1"});
        XR_PUSH(task, *defines, (xrast_define){"UNITY_UV_STARTS_AT_TOP", "1"});
    }
    if (macros != XR_MACROS_OPENGL) {
        XR_PUSH(task, *defines, (xrast_define){"XRAST_DIRECT3D", "1"});
    }
    /* Unity 2022.3.0, which is written as its year, its minor number and its patch. */
    XR_PUSH(task, *defines, (xrast_define){"UNITY_VERSION", "202230"});
}

static void scan(xr_task *task, const xr_pass *pass, xr_api_macros macros, reader *reading)
{
    xr_spans spans = {0};
    xr_defines defines = {0};
    xr_pass_add_spans(task, pass, &spans);
    xr_add_platform_defines(task, &defines, macros);
    const xr_hlsl_input input = {.spans = spans.items,
                                 .span_count = spans.count,
                                 .defines = defines.items,
                                 .define_count = defines.count,
                                 .resolve = resolve_users_files,
                                 .resolver_context = reading};
    const xr_hlsl_directives directives = xr_hlsl_scan(task, &input);
    xr_library_spend(task, pass->shader->library, directives.work, pass->code->program.place);
    reading->pragmas->tests_stage = tests_stage(&spans, &directives);
    for (size_t i = 0; i < directives.pragmas.count; i++) {
        read_pragma(reading, &directives.pragmas.items[i]);
    }
}

const xr_pragmas *xr_pass_pragmas_under(xr_task *task, const xr_pass *pass, xr_api_macros macros)
{
    xr_pass_code *code = pass->code;
    if (code->pragmas[macros]) {
        return code->pragmas[macros];
    }
    xr_task lasting = xr_task_in(task, pass->shader->library->arena);
    reader reading = {&lasting, pass->shader, XR_NEW(&lasting, xr_pragmas)};
    reading.pragmas->target = "25"; /* Unity's default, 2.5 */
    if (code->program.language == XR_LAB_GLSL) {
        refuse(reading.pragmas, code->program.place,
               "GLSL programs are not supported; xrast compiles HLSL and Cg");
    } else if (code->program.place.source) {
        xr_task scratch = xr_task_scratch(task);
        scan(&scratch, pass, macros, &reading);
        xr_arena_destroy(scratch.arena);
    } else if (pass->kind == XR_PASS_FIXED_FUNCTION && !code->fixed.fog_off) {
        add_set(&reading, fog_keywords);
    }
    code->pragmas[macros] = reading.pragmas;
    return code->pragmas[macros];
}
