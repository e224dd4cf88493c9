/* The structure of a .shader file: Shader, Category, SubShader and Pass. */
#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/code.h"
#include "unity/shaderlab/library.h"
#include "unity/shaderlab/properties.h"
#include "unity/shaderlab/tags.h"

typedef struct parser {
    xr_task *task;
    xr_lab_lexer *lexer;
    xr_shader *shader;
    size_t pass_count, category_count;
} parser;

/* What a block has said so far. The blocks inside it start from a copy. */
typedef struct scope {
    xr_pass_state state;
    xr_fixed_function fixed;
    xr_tags tags;
    int32_t lod;
} scope;

static scope enter(const scope *outer)
{
    scope inner = *outer;
    inner.fixed.stages_inherited = true;
    inner.tags = (xr_tags){0};
    return inner;
}

/* The commands that may stand in a Category, a SubShader and a Pass alike. Fails at anything else, and may
 * then suggest one of the block's own words, which end with NULL. */
static void read_command(parser *reader, scope *current, const char *block, const char *const *own_words)
{
    xr_lab_lexer *lexer = reader->lexer;
    if (xr_lab_accept(lexer, "Tags")) {
        xr_tags_read(lexer, &current->tags);
    } else if (xr_lab_accept(lexer, "LOD")) {
        const float lod = xr_lab_number(lexer);
        current->lod = lod > 0 && lod < (float)INT32_MAX ? (int32_t)lod : 0;
    } else if (!xr_state_read_command(lexer, &current->state) &&
               !xr_fixed_function_read_command(lexer, &current->fixed)) {
        xr_words known = {0};
        for (; *own_words; own_words++) {
            XR_PUSH(reader->task, known, *own_words);
        }
        XR_PUSH(reader->task, known, "Tags");
        XR_PUSH(reader->task, known, "LOD");
        xr_state_list_commands(reader->task, &known);
        xr_fixed_function_list_commands(reader->task, &known);
        xr_lab_fail_unknown(lexer, xr_format(reader->task, "a command of a %s", block), known.items,
                            known.count, sizeof *known.items);
    }
}

static const char *read_pass_name(parser *reader)
{
    return xr_lab_upper_case(reader->task, xr_lab_name(reader->lexer, "a name in quotes"));
}

static xr_pass new_pass(parser *reader, xr_pass_kind kind, xr_place place)
{
    xr_lab_check_room(reader->lexer, reader->pass_count++, XR_MAX_PASSES, "passes");
    xr_pass_code *code = XR_NEW(reader->task, xr_pass_code);
    code->includes = &reader->lexer->includes;
    return (xr_pass){.kind = kind, .shader = reader->shader, .place = place, .code = code};
}

/* A pass may offer GLSL beside its HLSL. */
static void read_program(parser *reader, xr_pass *pass)
{
    xr_lab_block *kept = &pass->code->program;
    const xr_lab_block program = xr_lab_next(reader->lexer).program;
    if (!kept->place.source || kept->language == XR_LAB_GLSL) {
        *kept = program;
    } else if (program.language != XR_LAB_GLSL) {
        xr_fail(reader->task, program.place, "syntax",
                "this Pass already has a program, at line %u; give each program a Pass of its own",
                xr_place_line(kept->place));
    }
    pass->kind = XR_PASS_PROGRAM;
}

/* A pass that needs a pipeline's package is that pipeline's, whatever its tags leave unsaid. */
static void read_pass_requirements(parser *reader, xr_pass *pass)
{
    struct xr_requirements needs = {0};
    xr_requirements_read(reader->lexer, &needs);
    if (needs.urp.source || needs.hdrp.source) {
        pass->light_mode = needs.hdrp.source ? XR_LIGHT_MODE_OTHER : XR_LIGHT_MODE_SRP_DEFAULT_UNLIT;
    }
}

/* "Pass" "{" {"Name" string | "PackageRequirements" block | program | command} "}"
 * "GrabPass" "{" {string | "Name" string | command} "}" */
static xr_pass read_pass(parser *reader, const scope *outer, xr_pass_kind kind)
{
    static const char *const words[] = {"Name", "CGPROGRAM", "HLSLPROGRAM", "PackageRequirements", NULL};
    xr_lab_lexer *lexer = reader->lexer;
    xr_pass pass = new_pass(reader, kind, xr_lab_next(lexer).place);
    scope current = enter(outer);
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        if (kind == XR_PASS_GRAB && lexer->token.kind == XR_LAB_STRING) {
            const char *texture = xr_lab_next(lexer).text;
            pass.grab_texture = *texture ? texture : NULL;
        } else if (kind != XR_PASS_GRAB && lexer->token.kind == XR_LAB_PROGRAM) {
            read_program(reader, &pass);
        } else if (xr_lab_accept(lexer, "Name")) {
            pass.name = read_pass_name(reader);
        } else if (xr_lab_accept(lexer, "PackageRequirements")) {
            read_pass_requirements(reader, &pass);
        } else if (xr_lab_at(lexer, "Program")) {
            xr_fail(
                reader->task, lexer->token.place, "unsupported",
                "this is Unity's compiled output, which xrast does not read; give it the shader's source");
        } else if (xr_lab_at(lexer, "Pass") || xr_lab_at(lexer, "SubShader")) {
            xr_lab_fail_expected(lexer, xr_format(reader->task, "'}' to close the Pass of line %u",
                                                  xr_place_line(pass.place)));
        } else {
            read_command(reader, &current, "Pass", words);
        }
    }
    pass.tags = current.tags;
    pass.state = current.state;
    pass.code->fixed = current.fixed;
    return pass;
}

/* What generated passes add to the state is the doing of their #pragma. */
static void apply_surface_state(xr_task *task, xr_pass_state *state, const char *commands, xr_place pragma)
{
    xr_pass_state added = {0};
    xr_state_apply_text(task, &added, XR_BUILT_IN_FOLDER "generated", commands);
    for (size_t field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        if (added.settings[field].place.source) {
            state->settings[field] = added.settings[field];
            state->settings[field].place = pragma;
        }
    }
}

static void read_surface_program(parser *reader, scope *current, xr_subshader *subshader)
{
    xr_pass_code code = {.program = xr_lab_next(reader->lexer).program, .includes = &reader->lexer->includes};
    const xr_surface *surface =
        xr_pass_pragmas(reader->task, &(xr_pass){.shader = reader->shader, .code = &code})->surface;
    if (!surface) {
        xr_fail(reader->task, code.program.place, "syntax",
                "a program with no #pragma surface must stand inside a Pass { }");
    }
    apply_surface_state(reader->task, &current->state, surface->subshader_state, surface->place);
    for (size_t i = 0; i < surface->passes.count; i++) {
        const xr_surface_pass *generated = &surface->passes.items[i];
        xr_pass pass = new_pass(reader, XR_PASS_SURFACE, surface->place);
        *pass.code = code;
        pass.name = generated->name;
        pass.light_mode = generated->light_mode;
        pass.light_mode_name = pass.light_mode == XR_LIGHT_MODE_FORWARD_BASE  ? "ForwardBase"
                               : pass.light_mode == XR_LIGHT_MODE_FORWARD_ADD ? "ForwardAdd"
                                                                              : "ShadowCaster";
        pass.state = current->state;
        apply_surface_state(reader->task, &pass.state, generated->state, surface->place);
        XR_PUSH(reader->task, subshader->passes, pass);
    }
}

/* Waits for the SubShader's end, since its tags may follow its passes. */
static void settle_light_modes(xr_subshader *subshader)
{
    for (size_t i = 0; i < subshader->passes.count; i++) {
        xr_pass *pass = &subshader->passes.items[i];
        const xr_tag *tag = xr_light_mode_tag(pass, subshader);
        if (pass->kind == XR_PASS_SURFACE || pass->light_mode == XR_LIGHT_MODE_OTHER) {
            continue;
        }
        if (tag) {
            pass->light_mode = xr_light_mode_parse(tag->value);
            pass->light_mode_name = tag->value;
        } else if (pass->kind == XR_PASS_FIXED_FUNCTION && pass->code->fixed.lighting) {
            pass->light_mode = XR_LIGHT_MODE_VERTEX;
        }
    }
}

/* "Fallback" ("Off" | name ["," number]) */
static bool read_fallback(parser *reader)
{
    xr_lab_lexer *lexer = reader->lexer;
    const xr_place place = lexer->token.place;
    if (!xr_lab_accept(lexer, "Fallback")) {
        return false;
    }
    const char *written = xr_lab_name(lexer, "Off, or a shader's name in quotes");
    const char *name = xr_lab_trim(reader->task, written, strlen(written));
    if (xr_lab_accept(lexer, ",")) {
        xr_lab_number(lexer);
    }
    reader->shader->fallback = *name && !xr_equal_ignoring_case(name, "Off") ? name : NULL;
    reader->shader->fallback_place = place;
    return true;
}

/* pass | "UsePass" string | surface program | "Name" string | "PackageRequirements" block | command */
static void read_subshader_item(parser *reader, scope *current, xr_subshader *subshader)
{
    static const char *const words[] = {"Pass", "UsePass", "GrabPass", "CGPROGRAM", "PackageRequirements",
                                        NULL};
    xr_lab_lexer *lexer = reader->lexer;
    const xr_place place = lexer->token.place;
    if (xr_lab_at(lexer, "Pass") || xr_lab_at(lexer, "GrabPass")) {
        const xr_pass pass =
            read_pass(reader, current, xr_lab_at(lexer, "Pass") ? XR_PASS_FIXED_FUNCTION : XR_PASS_GRAB);
        XR_PUSH(reader->task, subshader->passes, pass);
    } else if (xr_lab_accept(lexer, "UsePass")) {
        xr_pass pass = new_pass(reader, XR_PASS_USE, place);
        pass.name = xr_lab_expect_kind(lexer, XR_LAB_STRING, "\"Shader/Name/PASS\" in quotes");
        XR_PUSH(reader->task, subshader->passes, pass);
    } else if (lexer->token.kind == XR_LAB_PROGRAM) {
        read_surface_program(reader, current, subshader);
    } else if (xr_lab_accept(lexer, "Name")) {
        read_pass_name(reader);
    } else if (xr_lab_accept(lexer, "PackageRequirements")) {
        xr_requirements_read(lexer, &subshader->needs);
    } else if (!read_fallback(reader)) {
        read_command(reader, current, "SubShader", words);
    }
}

/* "SubShader" "{" {item} "}" */
static void read_subshader(parser *reader, const scope *outer)
{
    xr_lab_lexer *lexer = reader->lexer;
    xr_lab_check_room(lexer, reader->shader->subshaders.count, XR_MAX_SUBSHADERS, "SubShaders");
    xr_subshader subshader = {.shader = reader->shader, .place = xr_lab_next(lexer).place};
    scope current = enter(outer);
    current.tags = xr_tags_copy(reader->task, &outer->tags);
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        read_subshader_item(reader, &current, &subshader);
    }
    subshader.tags = current.tags;
    subshader.lod = current.lod;
    xr_subshader_apply_tags(reader->task, &subshader);
    settle_light_modes(&subshader);
    XR_PUSH(reader->task, reader->shader->subshaders, subshader);
}

/* "Category" "{" {subshader | category | command} "}" */
static void read_category(parser *reader, const scope *outer)
{
    static const char *const words[] = {"SubShader", "Category", NULL};
    xr_lab_lexer *lexer = reader->lexer;
    xr_lab_check_room(lexer, reader->category_count++, XR_MAX_CATEGORIES, "Category blocks");
    xr_lab_next(lexer);
    scope current = enter(outer);
    current.tags = xr_tags_copy(reader->task, &outer->tags);
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        if (xr_lab_at(lexer, "SubShader")) {
            read_subshader(reader, &current);
        } else if (xr_lab_at(lexer, "Category")) {
            read_category(reader, &current);
        } else if (!read_fallback(reader)) {
            read_command(reader, &current, "Category", words);
        }
    }
}

/* These concern only Unity's editor and its asset bundles. */
static bool skip_editor_line(xr_lab_lexer *lexer)
{
    if (!xr_lab_accept(lexer, "CustomEditor") && !xr_lab_accept(lexer, "CustomEditorForRenderPipeline") &&
        !xr_lab_accept(lexer, "Dependency")) {
        return false;
    }
    xr_lab_expect_kind(lexer, XR_LAB_STRING, "a name in quotes");
    if (xr_lab_accept(lexer, "=") || lexer->token.kind == XR_LAB_STRING) {
        xr_lab_expect_kind(lexer, XR_LAB_STRING, "a name in quotes");
    }
    return true;
}

static void read_shader_item(parser *reader)
{
    static const char *const words[] = {"Properties",   "SubShader",  "Category",  "Fallback",
                                        "CustomEditor", "Dependency", "CGINCLUDE", "HLSLINCLUDE"};
    static const scope defaults = {0};
    xr_lab_lexer *lexer = reader->lexer;
    if (xr_lab_accept(lexer, "Properties")) {
        xr_properties_read(lexer, reader->shader);
    } else if (xr_lab_at(lexer, "SubShader")) {
        read_subshader(reader, &defaults);
    } else if (xr_lab_at(lexer, "Category")) {
        read_category(reader, &defaults);
    } else if (!read_fallback(reader) && !skip_editor_line(lexer)) {
        xr_lab_fail_unknown(lexer, "Properties, SubShader, Category or Fallback", words, XR_COUNT(words),
                            sizeof *words);
    }
}

static void read_end(xr_lab_lexer *lexer)
{
    while (xr_lab_at(lexer, ";") || xr_lab_at(lexer, "}")) {
        const xr_lab_token token = xr_lab_next(lexer);
        if (*token.text == '}') {
            xr_report(lexer->task->diagnostics, XRAST_SEVERITY_WARNING, token.place, "stray-brace",
                      "this '}' closes nothing");
        }
    }
    if (lexer->token.kind != XR_LAB_END) {
        xr_lab_fail_expected(lexer, "the file to end after the Shader's closing '}'");
    }
}

/* Of two properties with one name, the first counts. */
static void index_properties(xr_task *task, xr_shader *shader)
{
    for (size_t i = shader->properties.count; i-- > 0;) {
        xr_property *property = &shader->properties.items[i];
        xr_map_put_name(task, &shader->properties_by_name, property->name, property);
    }
}

/* "Shader" string "{" {item} "}" */
void xr_shader_parse(xr_task *task, xr_shader *shader)
{
    /* The passes keep its list of include blocks. */
    xr_lab_lexer *lexer = XR_NEW(task, xr_lab_lexer);
    *lexer = xr_lab_start(task, shader->source);
    lexer->allows_alternatives = shader->stock;
    parser reader = {.task = task, .lexer = lexer, .shader = shader};
    shader->place = lexer->token.place;
    if (!xr_lab_accept(lexer, "Shader")) {
        xr_lab_fail_expected(lexer, "a ShaderLab file, which starts with Shader \"Name\" {");
    }
    shader->name = xr_lab_expect_kind(lexer, XR_LAB_STRING, "the shader's name in quotes");
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        read_shader_item(&reader);
    }
    read_end(lexer);
    shader->includes_urp = lexer->includes_urp;
    index_properties(task, shader);
}

/* Loading. */

static const xr_shader *load_source(xr_task *task, xr_shader_library *library, const xr_source *source)
{
    xr_shader *shader = xr_map_get(&library->shaders_by_source, &source, sizeof source);
    if (!shader) {
        xr_task lasting = xr_library_task(task, library);
        shader = XR_NEW(&lasting, xr_shader);
        *shader = (xr_shader){.source = source, .library = library};
        xr_shader_parse(&lasting, shader);
        xr_map_put(&lasting, &library->shaders_by_source, &shader->source, sizeof source, shader);
        if (!xr_map_get_name(&library->shaders_by_name, shader->name)) {
            xr_map_put_name(&lasting, &library->shaders_by_name, shader->name, shader);
        }
    }
    return shader;
}

const xr_shader *xr_shader_load(xr_task *task, xr_shader_library *library, const char *path,
                                xr_place wanted_at)
{
    return load_source(task, library, xr_library_read(task, library, path, wanted_at));
}

const xr_shader *xr_shader_load_text(xr_task *task, xr_shader_library *library, const char *path,
                                     const char *text)
{
    xr_task lasting = xr_library_task(task, library);
    return load_source(task, library, xr_source_from_text(&lasting, path, text, strlen(text)));
}
