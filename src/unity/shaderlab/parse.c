/* Parses a .shader file: its Properties, and the structure of Shader, Category, SubShader and Pass. */
#include <string.h>

#include "unity/shaderlab/code.h"

/* Properties. */

/* vector := "(" number {"," number} ")". What is left out comes from (0, 0, 0, 1). */
static void read_vector(xr_lab_lexer *lexer, float vector[4])
{
    size_t count = 0;
    vector[3] = 1;
    xr_lab_expect(lexer, "(");
    do {
        vector[count++] = xr_lab_number(lexer);
    } while (count < 4 && xr_lab_accept(lexer, ","));
    xr_lab_expect(lexer, ")");
}

/* attribute := "[" name ["(" any text ")"] "]" */
static xr_attribute read_attribute(xr_lab_lexer *lexer)
{
    const char *text = xr_lab_bracketed_text(lexer);
    const size_t name_length = strcspn(text, "(");
    xr_attribute attribute = {xr_lab_trim(lexer->task, text, name_length), ""};
    if (text[name_length]) {
        const char *arguments = text + name_length + 1;
        const char *end = strrchr(arguments, ')');
        attribute.arguments =
            xr_lab_trim(lexer->task, arguments, end ? (size_t)(end - arguments) : strlen(arguments));
    }
    return attribute;
}

/* type := word | "Range" "(" number "," number ")" | "Vector" "," number */
static xr_property_type read_type(xr_lab_lexer *lexer)
{
    static const struct {
        const char *word;
        xr_property_type type;
    } types[] = {
        {"Float", XR_PROPERTY_FLOAT},
        {"Range", XR_PROPERTY_FLOAT},
        {"Int", XR_PROPERTY_FLOAT},
        {"Integer", XR_PROPERTY_FLOAT},
        {"Color", XR_PROPERTY_COLOR},
        {"Vector", XR_PROPERTY_VECTOR},
        {"2D", XR_PROPERTY_TEXTURE_2D},
        {"Rect", XR_PROPERTY_TEXTURE_2D},
        {"Any", XR_PROPERTY_TEXTURE_2D},
        {"2DArray", XR_PROPERTY_TEXTURE_2D_ARRAY},
        {"3D", XR_PROPERTY_TEXTURE_3D},
        {"Cube", XR_PROPERTY_TEXTURE_CUBE},
        {"CubeArray", XR_PROPERTY_TEXTURE_CUBE},
    };
    const bool is_range = xr_lab_at(lexer, "Range");
    const size_t index = xr_lab_choice(lexer, "a property type", XR_WORDS(types));
    /* These only shape the inspector's controls. */
    if (is_range) {
        read_vector(lexer, (float[4]){0});
    } else if (xr_lab_accept(lexer, ",")) {
        xr_lab_number(lexer);
    }
    return types[index].type;
}

/* default := number | vector | string ["{" options that Unity ignores "}"] */
static void read_default(xr_lab_lexer *lexer, xr_property *property)
{
    if (property->type == XR_PROPERTY_FLOAT) {
        property->value[0] = xr_lab_number(lexer);
    } else if (property->type == XR_PROPERTY_COLOR || property->type == XR_PROPERTY_VECTOR) {
        read_vector(lexer, property->value);
    } else {
        property->texture = xr_lab_expect_kind(lexer, XR_LAB_STRING, "a texture's name, such as \"white\"");
        if (xr_lab_at(lexer, "{")) {
            xr_lab_skip_braces(lexer);
        }
    }
}

/* name "(" label "," type ")" "=" default */
static void read_declaration(xr_lab_lexer *lexer, xr_property *property)
{
    property->place = lexer->token.place;
    property->name = xr_lab_expect_kind(lexer, XR_LAB_WORD, "a property's name");
    xr_lab_expect(lexer, "(");
    property->label = xr_lab_expect_kind(lexer, XR_LAB_STRING, "the property's label in quotes");
    xr_lab_expect(lexer, ",");
    property->type = read_type(lexer);
    xr_lab_expect(lexer, ")");
    xr_lab_expect(lexer, "=");
    read_default(lexer, property);
}

/* property := {attribute} declaration */
static void read_properties(xr_lab_lexer *lexer, xr_shader *shader)
{
    xr_property property = {0};
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        if (xr_lab_at(lexer, "[")) {
            xr_lab_check_room(lexer, property.attributes.count, XR_MAX_ATTRIBUTES,
                              "attributes on a property");
            const xr_attribute attribute = read_attribute(lexer);
            XR_PUSH(lexer->task, property.attributes, attribute);
        } else {
            xr_lab_check_room(lexer, shader->properties.count, XR_MAX_PROPERTIES, "properties");
            read_declaration(lexer, &property);
            XR_PUSH(lexer->task, shader->properties, property);
            property = (xr_property){0};
        }
    }
}

const xr_property *xr_shader_property(const xr_shader *shader, const char *name)
{
    return xr_map_get_name(&shader->properties_by_name, name);
}

const xr_attribute *xr_property_attribute(const xr_property *property, const char *name)
{
    for (size_t i = 0; i < property->attributes.count; i++) {
        if (xr_equal_ignoring_case(property->attributes.items[i].name, name)) {
            return &property->attributes.items[i];
        }
    }
    return NULL;
}

/* Passes. */

typedef struct parser {
    xr_task *task;
    xr_lab_lexer *lexer;
    xr_shader *shader;
    size_t pass_count, category_count;
} parser;

/* A block starts with all that the outer one has said up to this point. So a command that follows a Pass
 * does not reach it. */
static xr_lab_scope enter(const parser *reader, const xr_lab_scope *outer)
{
    xr_lab_scope inner = *outer;
    inner.fixed.stages_inherited = true;
    XR_COPY_LIST(reader->task, inner.tags);
    return inner;
}

static xr_pass new_pass(parser *reader, xr_pass_kind kind, xr_place place)
{
    xr_lab_check_room(reader->lexer, reader->pass_count++, XR_MAX_PASSES, "passes");
    xr_pass_code *code = XR_NEW(reader->task, xr_pass_code);
    code->includes = &reader->lexer->includes;
    return (xr_pass){.kind = kind, .shader = reader->shader, .place = place, .code = code};
}

/* A pass may offer GLSL beside its HLSL, in either order, and then the HLSL counts. */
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
static xr_pass read_pass(parser *reader, const xr_lab_scope *outer, xr_pass_kind kind)
{
    static const char *const words[] = {"Name", "CGPROGRAM", "HLSLPROGRAM", "PackageRequirements",
                                        "Tags", "LOD",       NULL};
    xr_lab_lexer *lexer = reader->lexer;
    xr_pass pass = new_pass(reader, kind, xr_lab_next(lexer).place);
    xr_lab_scope current = enter(reader, outer);
    current.tags = (xr_tags){0}; /* A pass keeps only its own. */
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        if (kind == XR_PASS_GRAB && lexer->token.kind == XR_LAB_STRING) {
            const char *texture = xr_lab_next(lexer).text;
            pass.grab_texture = *texture ? texture : NULL;
        } else if (kind != XR_PASS_GRAB && lexer->token.kind == XR_LAB_PROGRAM) {
            read_program(reader, &pass);
        } else if (xr_lab_accept(lexer, "Name")) {
            pass.name = xr_upper_case(reader->task, xr_lab_name(lexer, "a name in quotes"));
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
            xr_lab_read_command(lexer, &current, "Pass", words);
        }
    }
    pass.tags = current.tags;
    pass.state = current.state;
    pass.code->fixed = current.fixed;
    return pass;
}

/* `commands` go over the state that it inherits, as the doing of the #pragma. Each pass gets its own copy
 * of the code, which will hold that pass's compiled programs. */
static void add_surface_pass(parser *reader, xr_subshader *subshader, xr_pass pass, xr_light_mode mode,
                             const char *mode_name, const char *commands)
{
    xr_lab_check_room(reader->lexer, reader->pass_count++, XR_MAX_PASSES, "passes");
    pass.code = xr_copy(reader->task, pass.code, sizeof *pass.code);
    pass.name = mode == XR_LIGHT_MODE_SHADOW_CASTER ? "SHADOWCASTER" : "FORWARD";
    pass.light_mode = mode;
    pass.light_mode_name = mode_name;
    xr_state_apply_text(reader->task, &pass.state, commands, pass.place);
    XR_PUSH(reader->task, subshader->passes, pass);
}

/* A program outside any Pass stands for those that Unity would generate from its #pragma surface. The base
 * pass draws the main light and ambient light, the next is added once for each further light, and
 * addshadow asks for a ShadowCaster. Without that, shadows come from the Fallback. */
static void read_surface_program(parser *reader, xr_lab_scope *current, xr_subshader *subshader)
{
    /* Unity writes the state of an alpha option into the SubShader, where later passes inherit it. */
    static const struct {
        const char *subshader, *base, *add;
    } states[] = {
        [XR_SURFACE_OPAQUE] = {"", "", "ZWrite Off Blend One One"},
        [XR_SURFACE_FADE] = {"ZWrite Off ColorMask RGB", "Blend SrcAlpha OneMinusSrcAlpha",
                             "Blend SrcAlpha One"},
        [XR_SURFACE_PREMULTIPLIED] = {"ZWrite Off ColorMask RGB", "Blend One OneMinusSrcAlpha",
                                      "Blend One One"},
        [XR_SURFACE_DECAL_ADD] = {"", "ZWrite Off Blend One One", "ZWrite Off Blend One One"},
        [XR_SURFACE_DECAL_BLEND] = {"", "ZWrite Off Blend SrcAlpha OneMinusSrcAlpha",
                                    "ZWrite Off Blend SrcAlpha One"},
    };
    xr_pass_code code = {.program = xr_lab_next(reader->lexer).program, .includes = &reader->lexer->includes};
    xr_pass pass = {XR_PASS_SURFACE, reader->shader, .code = &code};
    const xr_surface *surface = xr_pass_pragmas(reader->task, &pass)->surface;
    if (!surface) {
        xr_fail(reader->task, code.program.place, "syntax",
                "a program with no #pragma surface must stand inside a Pass { }");
    }
    pass.place = surface->place;
    xr_state_apply_text(reader->task, &current->state, states[surface->blend].subshader, pass.place);
    pass.state = current->state;
    if (surface->alpha_test.text) {
        xr_state_apply_text(reader->task, &pass.state, "ColorMask RGB", pass.place);
    }
    add_surface_pass(reader, subshader, pass, XR_LIGHT_MODE_FORWARD_BASE, "ForwardBase",
                     states[surface->blend].base);
    if (!surface->no_forward_add) {
        add_surface_pass(reader, subshader, pass, XR_LIGHT_MODE_FORWARD_ADD, "ForwardAdd",
                         states[surface->blend].add);
    }
    if (surface->add_shadow) {
        add_surface_pass(reader, subshader, pass, XR_LIGHT_MODE_SHADOW_CASTER, "ShadowCaster",
                         "ZWrite On ZTest LEqual");
    }
}

/* SubShaders, and the whole. */

/* "Fallback" ("Off" | name ["," number]) Returns false, having read nothing, at any other word. */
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
static void read_subshader_item(parser *reader, xr_lab_scope *current, xr_subshader *subshader)
{
    static const char *const words[] = {"Pass", "UsePass", "GrabPass", "CGPROGRAM", "PackageRequirements",
                                        "Tags", "LOD",     NULL};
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
        xr_lab_name(lexer, "a name in quotes");
    } else if (xr_lab_accept(lexer, "PackageRequirements")) {
        xr_requirements_read(lexer, &subshader->needs);
    } else if (!read_fallback(reader)) {
        xr_lab_read_command(lexer, current, "SubShader", words);
    }
}

/* "SubShader" "{" {item} "}" */
static void read_subshader(parser *reader, const xr_lab_scope *outer)
{
    xr_lab_lexer *lexer = reader->lexer;
    xr_lab_check_room(lexer, reader->shader->subshaders.count, XR_MAX_SUBSHADERS, "SubShaders");
    xr_subshader subshader = {.shader = reader->shader, .place = xr_lab_next(lexer).place};
    xr_lab_scope current = enter(reader, outer);
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        read_subshader_item(reader, &current, &subshader);
    }
    subshader.tags = current.tags;
    xr_subshader_apply_tags(reader->task, &subshader);
    XR_PUSH(reader->task, reader->shader->subshaders, subshader);
}

/* "Category" "{" {subshader | category | command} "}" */
static void read_category(parser *reader, const xr_lab_scope *outer)
{
    static const char *const words[] = {"SubShader", "Category", "Tags", "LOD", NULL};
    xr_lab_lexer *lexer = reader->lexer;
    xr_lab_check_room(lexer, reader->category_count++, XR_MAX_CATEGORIES, "Category blocks");
    xr_lab_next(lexer);
    xr_lab_scope current = enter(reader, outer);
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        if (xr_lab_at(lexer, "SubShader")) {
            read_subshader(reader, &current);
        } else if (xr_lab_at(lexer, "Category")) {
            read_category(reader, &current);
        } else if (!read_fallback(reader)) {
            xr_lab_read_command(lexer, &current, "Category", words);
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
    static const xr_lab_scope defaults = {0};
    xr_lab_lexer *lexer = reader->lexer;
    if (xr_lab_accept(lexer, "Properties")) {
        read_properties(lexer, reader->shader);
    } else if (xr_lab_at(lexer, "SubShader")) {
        read_subshader(reader, &defaults);
    } else if (xr_lab_at(lexer, "Category")) {
        read_category(reader, &defaults);
    } else if (!read_fallback(reader) && !skip_editor_line(lexer)) {
        xr_lab_fail_unknown(lexer, "Properties, SubShader, Category or Fallback", XR_WORDS(words));
    }
}

/* A brace too many after the Shader changes nothing in it, so that is only a warning. */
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

/* "Shader" string "{" {item} "}" */
xr_shader *xr_shader_parse(xr_task *task, xr_shader_library *library, const xr_source *source, bool stock)
{
    /* The passes keep its list of include blocks. */
    xr_lab_lexer *lexer = XR_NEW(task, xr_lab_lexer);
    *lexer = xr_lab_start(task, source);
    lexer->allows_alternatives = stock;
    xr_shader *shader = XR_NEW(task, xr_shader);
    *shader = (xr_shader){.source = source, .place = lexer->token.place, .library = library, .stock = stock};
    parser reader = {.task = task, .lexer = lexer, .shader = shader};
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
    /* Of two properties with one name, the first counts. */
    for (size_t i = shader->properties.count; i-- > 0;) {
        xr_property *property = &shader->properties.items[i];
        xr_map_put_name(task, &shader->properties_by_name, property->name, property);
    }
    return shader;
}

/* Loading. */

/* Parses each source once. Of several shaders that declare one name, a Fallback or UsePass finds the one
 * that was loaded first. */
static const xr_shader *load_source(xr_task *task, xr_shader_library *library, const xr_source *source)
{
    xr_shader *shader = xr_map_get(&library->shaders_by_source, &source, sizeof source);
    if (!shader) {
        xr_task lasting = xr_task_in(task, library->arena);
        shader = xr_shader_parse(&lasting, library, source, false);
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
    xr_task lasting = xr_task_in(task, library->arena);
    return load_source(task, library, xr_source_from_text(&lasting, path, text, strlen(text)));
}
