/* Reads the fixed-function commands: Color, Material, Lighting, SetTexture and the rest. */
#include "unity/shaderlab/fixed_function/fixed_function.h"

#include <float.h>

#include "base/text.h"

/* components := "(" component {"," component} ")", each a number or "[" name "]" */
static void read_components(xr_lab_lexer *lexer, xr_fixed_value *value)
{
    size_t index = 0;
    value->value[3] = 1;
    do {
        if (xr_lab_at(lexer, "[")) {
            value->component_properties[index] = xr_lab_property_reference(lexer)->name;
        } else {
            value->value[index] = xr_lab_number(lexer);
        }
    } while (++index < 4 && xr_lab_accept(lexer, ","));
    xr_lab_expect(lexer, ")");
}

/* value := "[" name "]" | components | number */
static xr_fixed_value read_value(xr_lab_lexer *lexer)
{
    xr_fixed_value value = {.is_set = true};
    if (xr_lab_at(lexer, "[")) {
        value.property = xr_lab_property_reference(lexer)->name;
    } else if (xr_lab_accept(lexer, "(")) {
        read_components(lexer, &value);
    } else if (xr_lab_at_number(lexer)) {
        value.value[0] = xr_lab_number(lexer);
    } else {
        xr_lab_fail_expected(lexer, "(r, g, b, a), a number or a [_Property]");
    }
    return value;
}

/* Returns the word's index. */
static size_t read_choice(xr_lab_lexer *lexer, const char *wanted, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (xr_lab_accept(lexer, words[i])) {
            return i;
        }
    }
    xr_lab_fail_unknown(lexer, wanted, words, count, sizeof *words);
}

static bool read_switch(xr_lab_lexer *lexer)
{
    static const char *const words[] = {"Off", "On", "False", "True"};
    return read_choice(lexer, "On or Off", words, XR_COUNT(words)) % 2;
}

static void read_lighting(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    fixed->lighting = read_switch(lexer);
}

static void read_separate_specular(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    fixed->separate_specular = read_switch(lexer);
}

static void read_color(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    fixed->color = read_value(lexer);
}

static void read_color_material(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    static const char *const words[] = {
        [XR_COLOR_MATERIAL_NONE] = "Off",
        [XR_COLOR_MATERIAL_AMBIENT_AND_DIFFUSE] = "AmbientAndDiffuse",
        [XR_COLOR_MATERIAL_EMISSION] = "Emission",
    };
    fixed->color_material =
        (xr_color_material)read_choice(lexer, "AmbientAndDiffuse or Emission", words, XR_COUNT(words));
}

/* "Material" "{" {entry value} "}" */
static void read_material(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    static const char *const words[] = {"Diffuse", "Ambient", "Specular", "Emission", "Shininess"};
    xr_fixed_value *const entries[] = {&fixed->diffuse, &fixed->ambient, &fixed->specular, &fixed->emission,
                                       &fixed->shininess};
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        const size_t entry = read_choice(lexer, "an entry of a Material block", words, XR_COUNT(words));
        *entries[entry] = read_value(lexer);
    }
}

/* "AlphaTest" comparison [value] */
static void read_alpha_test(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    enum { NEVER };
    static const char *const words[] = {"Never",  "Less",   "Equal", "LEqual", "Greater", "NotEqual",
                                        "GEqual", "Always", "Off",   "False",  "On",      "True"};
    static const char *const operators[XR_COUNT(words)] = {"<", "<", "==", "<=", ">", "!=", ">="};
    const size_t comparison = read_choice(lexer, "a comparison", words, XR_COUNT(words));
    fixed->alpha_comparison = operators[comparison];
    fixed->alpha_cutoff =
        xr_lab_at(lexer, "[") || xr_lab_at_number(lexer) ? read_value(lexer) : (xr_fixed_value){0};
    if (comparison == NEVER) {
        fixed->alpha_cutoff = (xr_fixed_value){.value = {-FLT_MAX}};
    }
}

/* source := ["one" "-"] ("texture" | "primary" | "constant" | "previous") ["alpha"] */
static const char *read_source(xr_lab_lexer *lexer, xr_texture_stage *stage)
{
    static const char *const words[] = {"texture", "primary", "constant", "previous"};
    const bool inverted = xr_lab_accept(lexer, "one");
    if (inverted) {
        xr_lab_expect(lexer, "-");
    }
    const size_t source =
        read_choice(lexer, "texture, primary, constant or previous", words, XR_COUNT(words));
    stage->samples |= source == 0;
    return xr_format(lexer->task, "(%s%s%s)", inverted ? "1 - " : "", source ? words[source] : "texel",
                     xr_lab_accept(lexer, "alpha") ? ".aaaa" : "");
}

/* sum := ("+" | "+" "-" | "-") source, where "+-" is the signed sum. Returns `left` if none follows. */
static const char *read_sum(xr_lab_lexer *lexer, xr_texture_stage *stage, const char *left)
{
    const bool adds = xr_lab_accept(lexer, "+");
    const bool subtracts = xr_lab_accept(lexer, "-");
    if (!adds && !subtracts) {
        return left;
    }
    return xr_format(lexer->task, "(%s %c %s%s)", left, adds ? '+' : '-', read_source(lexer, stage),
                     adds && subtracts ? " - 0.5" : "");
}

/* expression := source ("lerp" "(" source ")" source | ["*" source] [sum]) ["DOUBLE" | "QUAD"] */
static const char *read_expression(xr_lab_lexer *lexer, xr_texture_stage *stage)
{
    const char *result = read_source(lexer, stage);
    if (xr_lab_accept(lexer, "lerp")) {
        xr_lab_expect(lexer, "(");
        const char *weight = read_source(lexer, stage);
        xr_lab_expect(lexer, ")");
        result = xr_format(lexer->task, "lerp(%s, %s, %s.a)", read_source(lexer, stage), result, weight);
    } else {
        if (xr_lab_accept(lexer, "*")) {
            result = xr_format(lexer->task, "(%s * %s)", result, read_source(lexer, stage));
        }
        result = read_sum(lexer, stage, result);
    }
    const int scale = xr_lab_accept(lexer, "Double") ? 2 : xr_lab_accept(lexer, "Quad") ? 4 : 0;
    return scale ? xr_format(lexer->task, "(%s * %d)", result, scale) : result;
}

/* "ConstantColor" value | "Matrix" "[" name "]" | "Combine" expression ["," expression] */
static void read_stage_entry(xr_lab_lexer *lexer, xr_texture_stage *stage)
{
    enum { CONSTANT_COLOR, MATRIX, COMBINE };
    static const char *const words[] = {"ConstantColor", "Matrix", "Combine"};
    const size_t entry = read_choice(lexer, "an entry of a SetTexture block", words, XR_COUNT(words));
    if (entry == CONSTANT_COLOR) {
        stage->constant = read_value(lexer);
    } else if (entry == MATRIX) {
        stage->matrix = xr_lab_property_reference(lexer)->name;
    } else {
        stage->samples = false;
        stage->color = read_expression(lexer, stage);
        stage->alpha = xr_lab_accept(lexer, ",") ? read_expression(lexer, stage) : NULL;
    }
}

/* "SetTexture" "[" name "]" ["{" {entry} "}"] */
static void read_texture_stage(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    if (fixed->stages_inherited) {
        fixed->stages_inherited = false;
        fixed->stage_count = 0;
    }
    xr_lab_check_room(lexer, fixed->stage_count, XR_MAX_TEXTURE_STAGES, "SetTexture stages in a pass");
    xr_texture_stage *stage = XR_NEW(lexer->task, xr_texture_stage);
    *stage = (xr_texture_stage){
        .texture = xr_lab_property_reference(lexer)->name, .color = "texel", .samples = true};
    if (xr_lab_at(lexer, "{")) {
        const xr_place opener = xr_lab_open(lexer);
        while (xr_lab_inside(lexer, opener)) {
            read_stage_entry(lexer, stage);
        }
    }
    fixed->stages[fixed->stage_count++] = stage;
}

/* "BindChannels" "{" {"Bind" string "," target} "}". Only the choice of UV set for a stage has any effect. */
static void read_bind_channels(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        xr_lab_expect(lexer, "Bind");
        const char *channel = xr_lab_expect_kind(lexer, XR_LAB_STRING, "a vertex channel in quotes");
        xr_lab_expect(lexer, ",");
        const char *target = xr_lab_expect_kind(lexer, XR_LAB_WORD, "what to bind it to");
        for (size_t i = 0; i < XR_MAX_TEXTURE_STAGES; i++) {
            char stage[] = "texcoord0";
            stage[sizeof stage - 2] = (char)('0' + i);
            if (xr_equal_ignoring_case(target, "texcoord") || xr_equal_ignoring_case(target, stage)) {
                fixed->uses_second_uv[i] = xr_equal_ignoring_case(channel, "texcoord1");
            }
        }
    }
}

/* A Fog block adjusts the scene's fog, and scenes have none. */
static void read_fog(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    (void)fixed;
    xr_lab_skip_braces(lexer);
}

static const struct {
    const char *word;
    void (*read)(xr_lab_lexer *lexer, xr_fixed_function *fixed);
} commands[] = {
    {"Lighting", read_lighting},
    {"SeparateSpecular", read_separate_specular},
    {"Color", read_color},
    {"ColorMaterial", read_color_material},
    {"Material", read_material},
    {"AlphaTest", read_alpha_test},
    {"SetTexture", read_texture_stage},
    {"BindChannels", read_bind_channels},
    {"Fog", read_fog},
};

bool xr_fixed_function_read_command(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        if (xr_lab_accept(lexer, commands[i].word)) {
            commands[i].read(lexer, fixed);
            return true;
        }
    }
    return false;
}

void xr_fixed_function_list_commands(xr_task *task, xr_words *words)
{
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        XR_PUSH(task, *words, commands[i].word);
    }
}
