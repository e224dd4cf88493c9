/* Reads the commands of a Category, a SubShader or a Pass: those that set render state, such as ZTest and
 * Stencil, and those of the fixed-function pipeline, such as Lighting and SetTexture. */
#include <float.h>
#include <string.h>

#include "unity/shaderlab/code.h"

/* Render state. */

/* The command being read. Its settings all take its place. */
typedef struct command {
    xr_lab_lexer *lexer;
    xr_pass_state *state;
    xr_state_field field; /* the first that it sets */
    xr_place place;
} command;

/* reference := "[" name "]", where a stock shader may give further names, each after a "|" */
static const xr_property_reference *read_reference(xr_lab_lexer *lexer)
{
    const xr_property_reference *first = NULL;
    const xr_property_reference **link = &first;
    xr_lab_expect(lexer, "[");
    do {
        xr_property_reference *reference = XR_NEW(lexer->task, xr_property_reference);
        reference->name = xr_lab_expect_kind(lexer, XR_LAB_WORD, "a property's name");
        *link = reference;
        link = &reference->otherwise;
    } while (lexer->allows_alternatives && xr_lab_accept(lexer, "|"));
    xr_lab_expect(lexer, "]");
    return first;
}

/* value := word | number | "[" name "]". Ranges are checked when the state is resolved, since a pass that is
 * never drawn may ask for what xrast lacks. */
static xr_setting read_value(const command *reading, xr_state_field field)
{
    xr_lab_lexer *lexer = reading->lexer;
    xr_setting setting = {.place = reading->place};
    if (xr_lab_at(lexer, "[")) {
        setting.property = read_reference(lexer);
    } else if (xr_lab_at_number(lexer)) {
        setting.number = xr_lab_number(lexer);
    } else if (lexer->token.kind == XR_LAB_WORD) {
        setting.number =
            xr_state_word_number(lexer->task, field, lexer->token.text, lexer->token.place, NULL);
        xr_lab_next(lexer);
    } else {
        xr_lab_fail_expected(lexer, xr_format(lexer->task, "a value for %s", xr_state_field_name(field)));
    }
    return setting;
}

static void read_values(const command *reading, xr_state_field first, size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        reading->state->settings[i] = read_value(reading, (xr_state_field)i);
    }
}

static void read_single(const command *reading)
{
    read_values(reading, reading->field, 1);
}

/* "Offset" value "," value */
static void read_offset(const command *reading)
{
    read_values(reading, XR_STATE_OFFSET_FACTOR, 1);
    xr_lab_accept(reading->lexer, ",");
    read_values(reading, XR_STATE_OFFSET_UNITS, 1);
}

/* Reads the optional number of a render target. Only target 0 exists, so a command for another is dropped. */
static bool is_for_another_target(xr_lab_lexer *lexer)
{
    return lexer->token.kind == XR_LAB_NUMBER && xr_lab_number(lexer) != 0;
}

/* "ColorMask" value [target] */
static void read_color_mask(const command *reading)
{
    const xr_setting mask = read_value(reading, XR_STATE_COLOR_MASK);
    if (!is_for_another_target(reading->lexer)) {
        reading->state->settings[XR_STATE_COLOR_MASK] = mask;
    }
}

/* `count` values for colour, then ["," as many for alpha]. */
static void read_color_and_alpha(const command *reading, size_t count)
{
    xr_setting *color = &reading->state->settings[reading->field];
    read_values(reading, reading->field, count);
    if (xr_lab_accept(reading->lexer, ",")) {
        read_values(reading, (xr_state_field)(reading->field + count), count);
    } else {
        memcpy(color + count, color, count * sizeof *color);
    }
}

/* "Blend" [target] ("Off" | value value ["," value value]), or "BlendOp" [target] value ["," value] */
static void read_blending(const command *reading)
{
    xr_pass_state dropped = {0};
    command target = *reading;
    if (is_for_another_target(reading->lexer)) {
        target.state = &dropped;
    }
    if (reading->field == XR_STATE_BLEND_OP) {
        read_color_and_alpha(&target, 1);
        return;
    }
    if (!xr_lab_accept(reading->lexer, "Off") && !xr_lab_accept(reading->lexer, "False")) {
        read_color_and_alpha(&target, 2);
        return;
    }
    for (int field = XR_STATE_BLEND_SOURCE; field <= XR_STATE_BLEND_DESTINATION_ALPHA; field++) {
        target.state->settings[field] = (xr_setting){.place = reading->place,
                                                     .number = xr_state_field_default((xr_state_field)field),
                                                     .is_blend_off = true};
    }
}

/* Unity does not say whether an inner Stencil block keeps what it leaves out of an outer one. */
static void note_kept_setting(const command *reading, xr_state_field field)
{
    const xr_setting *kept = &reading->state->settings[field];
    if (kept->place.source == reading->place.source && field < XR_STATE_STENCIL_COMP_BACK &&
        (kept->property || kept->number != xr_state_field_default(field))) {
        xr_report(
            reading->lexer->task->diagnostics, XRAST_SEVERITY_NOTE, reading->place, "stencil-merged",
            "this block keeps %s from line %u, which Unity may reset instead; repeat it here to be sure",
            xr_state_field_name(field), xr_place_line(kept->place));
    }
}

/* "Stencil" "{" {entry value} "}". Within a block a plain Comp wins over CompFront and CompBack, as in
 * Unity 6. */
static void read_stencil(const command *reading)
{
    /* In the order of their fields, except that the four for both faces come before the front's own. */
    static const char *const entries[] = {"Ref",        "ReadMask", "WriteMask", "Comp",      "Pass",
                                          "Fail",       "ZFail",    "CompFront", "PassFront", "FailFront",
                                          "ZFailFront", "CompBack", "PassBack",  "FailBack",  "ZFailBack"};
    enum { PLAIN_ENTRIES = 7, FACE_FIELDS = 4 };
    xr_lab_lexer *lexer = reading->lexer;
    xr_pass_state block = {0};
    xr_pass_state one_face = {0};
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        const command entry = {.lexer = lexer, .place = lexer->token.place};
        const size_t index = xr_lab_choice(lexer, "an entry of a Stencil block", XR_WORDS(entries));
        /* A plain entry waits in the front face's field of `block`, and one for a single face in
         * `one_face`. Afterwards the plain ones are copied to the back, and the others fill what is still
         * unset. */
        const bool is_plain = index < PLAIN_ENTRIES;
        const size_t field = XR_STATE_STENCIL_REF + (is_plain ? index : index - FACE_FIELDS);
        (is_plain ? &block : &one_face)->settings[field] = read_value(&entry, (xr_state_field)field);
    }
    memcpy(&block.settings[XR_STATE_STENCIL_COMP_BACK], &block.settings[XR_STATE_STENCIL_COMP_FRONT],
           FACE_FIELDS * sizeof(xr_setting));
    xr_state_underlay(&block, &one_face);
    for (int field = XR_STATE_STENCIL_REF; field <= XR_STATE_STENCIL_ZFAIL_BACK; field++) {
        if (block.settings[field].place.source) {
            reading->state->settings[field] = block.settings[field];
        } else {
            note_kept_setting(reading, (xr_state_field)field);
        }
    }
}

static void read_conservative(const command *reading)
{
    const bool is_off = xr_lab_accept(reading->lexer, "False") || xr_lab_accept(reading->lexer, "Off");
    if (!is_off) {
        /* The value is only skipped. It takes the same words as ZWrite does. */
        read_value(reading, XR_STATE_ZWRITE);
        xr_report(reading->lexer->task->diagnostics, XRAST_SEVERITY_WARNING, reading->place, "unsupported",
                  "conservative rasterization is not supported, so triangles cover only their usual pixels");
    }
}

static const struct {
    const char *word;
    void (*read)(const command *reading);
    xr_state_field field;
} state_commands[] = {
    {"Cull", read_single, XR_STATE_CULL},
    {"ZTest", read_single, XR_STATE_ZTEST},
    {"ZWrite", read_single, XR_STATE_ZWRITE},
    {"ZClip", read_single, XR_STATE_ZCLIP},
    {"AlphaToMask", read_single, XR_STATE_ALPHA_TO_MASK},
    {"Offset", read_offset, XR_STATE_OFFSET_FACTOR},
    {"ColorMask", read_color_mask, XR_STATE_COLOR_MASK},
    {"Blend", read_blending, XR_STATE_BLEND_SOURCE},
    {"BlendOp", read_blending, XR_STATE_BLEND_OP},
    {"Stencil", read_stencil, XR_STATE_STENCIL_REF},
    {.word = "Conservative", .read = read_conservative},
};

/* Returns false, having read nothing, if the token starts no such command. */
static bool read_state_command(xr_lab_lexer *lexer, xr_pass_state *state)
{
    const xr_place place = lexer->token.place;
    for (size_t i = 0; i < XR_COUNT(state_commands); i++) {
        if (xr_lab_accept(lexer, state_commands[i].word)) {
            state_commands[i].read(&(command){lexer, state, state_commands[i].field, place});
            return true;
        }
    }
    return false;
}

void xr_state_apply_text(xr_task *task, xr_pass_state *state, const char *text, xr_place place)
{
    xr_lab_lexer lexer = xr_lab_start(task, xr_source_from_text(task, "state", text, strlen(text)));
    while (lexer.token.kind != XR_LAB_END) {
        if (!xr_lab_accept(&lexer, ";") && !read_state_command(&lexer, state)) {
            xr_lab_fail_unknown(&lexer, "a render state command", XR_WORDS(state_commands));
        }
    }
    for (size_t field = 0; place.source && field < XR_STATE_FIELD_COUNT; field++) {
        if (state->settings[field].place.source == lexer.source) {
            state->settings[field].place = place;
        }
    }
}

/* The fixed-function pipeline. */

/* components := "(" component {"," component} ")", each a number or "[" name "]" As in a property's
 * default, those that are left out come from (0, 0, 0, 1). */
static void read_components(xr_lab_lexer *lexer, xr_fixed_value *value)
{
    size_t index = 0;
    value->value[3] = 1;
    do {
        if (xr_lab_at(lexer, "[")) {
            value->component_properties[index] = read_reference(lexer)->name;
        } else {
            value->value[index] = xr_lab_number(lexer);
        }
    } while (++index < 4 && xr_lab_accept(lexer, ","));
    xr_lab_expect(lexer, ")");
}

/* value := "[" name "]" | components | number */
static xr_fixed_value read_fixed_value(xr_lab_lexer *lexer)
{
    xr_fixed_value value = {.is_set = true};
    if (xr_lab_at(lexer, "[")) {
        value.property = read_reference(lexer)->name;
    } else if (xr_lab_accept(lexer, "(")) {
        read_components(lexer, &value);
    } else if (xr_lab_at_number(lexer)) {
        value.value[0] = xr_lab_number(lexer);
    } else {
        xr_lab_fail_expected(lexer, "(r, g, b, a), a number or a [_Property]");
    }
    return value;
}

static bool read_switch(xr_lab_lexer *lexer)
{
    static const char *const words[] = {"Off", "On", "False", "True"};
    return xr_lab_choice(lexer, "On or Off", XR_WORDS(words)) % 2;
}

/* "Material" "{" {entry value} "}" */
static void read_material(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    static const char *const words[] = {"Diffuse", "Ambient", "Specular", "Emission", "Shininess"};
    xr_fixed_value *const entries[] = {&fixed->diffuse, &fixed->ambient, &fixed->specular, &fixed->emission,
                                       &fixed->shininess};
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        const size_t entry = xr_lab_choice(lexer, "an entry of a Material block", XR_WORDS(words));
        *entries[entry] = read_fixed_value(lexer);
    }
}

/* "AlphaTest" comparison [value]. Never becomes a test that no alpha passes; from Always on there is no test.
 */
static void read_alpha_test(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    enum { NEVER };
    static const char *const words[] = {"Never",  "Less",   "Equal", "LEqual", "Greater", "NotEqual",
                                        "GEqual", "Always", "Off",   "False",  "On",      "True"};
    static const char *const operators[XR_COUNT(words)] = {"<", "<", "==", "<=", ">", "!=", ">="};
    const size_t comparison = xr_lab_choice(lexer, "a comparison", XR_WORDS(words));
    fixed->alpha_comparison = operators[comparison];
    fixed->alpha_cutoff =
        xr_lab_at(lexer, "[") || xr_lab_at_number(lexer) ? read_fixed_value(lexer) : (xr_fixed_value){0};
    if (comparison == NEVER) {
        fixed->alpha_cutoff = (xr_fixed_value){.value = {-FLT_MAX}};
    }
}

/* source := ["one" "-"] ("texture" | "primary" | "constant" | "previous") ["alpha"]
 *
 * This and the next two functions turn a Combine into HLSL as they read it. "primary" is the colour from
 * the vertices, and "previous" is the result of the stage before. */
static const char *read_source(xr_lab_lexer *lexer, xr_texture_stage *stage)
{
    static const char *const words[] = {"texture", "primary", "constant", "previous"};
    const bool inverted = xr_lab_accept(lexer, "one");
    if (inverted) {
        xr_lab_expect(lexer, "-");
    }
    const size_t source = xr_lab_choice(lexer, "texture, primary, constant or previous", XR_WORDS(words));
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

/* expression := source ("lerp" "(" source ")" source | ["*" source] [sum]) ["DOUBLE" | "QUAD"]
 *
 * "a lerp (t) b" gives a where the alpha of t is 1, which is the other way round from HLSL's lerp. */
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

/* "ConstantColor" value | "Matrix" "[" name "]" | "Combine" expression ["," expression]
 *
 * The second expression is for alpha. Without it, the first serves for that too. */
static void read_stage_entry(xr_lab_lexer *lexer, xr_texture_stage *stage)
{
    enum { CONSTANT_COLOR, MATRIX, COMBINE };
    static const char *const words[] = {"ConstantColor", "Matrix", "Combine"};
    const size_t entry = xr_lab_choice(lexer, "an entry of a SetTexture block", XR_WORDS(words));
    if (entry == CONSTANT_COLOR) {
        stage->constant = read_fixed_value(lexer);
    } else if (entry == MATRIX) {
        stage->matrix = read_reference(lexer)->name;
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
    *stage = (xr_texture_stage){.texture = read_reference(lexer)->name, .color = "texel", .samples = true};
    if (xr_lab_at(lexer, "{")) {
        const xr_place opener = xr_lab_open(lexer);
        while (xr_lab_inside(lexer, opener)) {
            read_stage_entry(lexer, stage);
        }
    }
    fixed->stages[fixed->stage_count++] = stage;
}

/* "BindChannels" "{" {"Bind" string "," target} "}". Only the choice of UV set for a stage has any effect.
 * The target "texcoord" means every stage. */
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

/* "Fog" "{" {"Mode" word | "Color" value | anything} "}". Unity now takes the formula and its numbers from
 * the scene, so Density and Range are passed over, and every mode but Off means the scene's. */
static void read_fog(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        if (xr_lab_accept(lexer, "Mode")) {
            fixed->fog_off = xr_lab_at(lexer, "Off") || xr_lab_at(lexer, "False");
        } else if (xr_lab_accept(lexer, "Color")) {
            fixed->fog_color = read_fixed_value(lexer);
        } else {
            xr_lab_next(lexer);
        }
    }
}

/* Returns false, having read nothing, if the token starts no such command. */
static bool read_fixed_command(xr_lab_lexer *lexer, xr_fixed_function *fixed)
{
    static const char *const replaced[] = {"Off", "AmbientAndDiffuse",
                                           "Emission"}; /* as in xr_color_material */
    if (xr_lab_accept(lexer, "Lighting")) {
        fixed->lighting = read_switch(lexer);
    } else if (xr_lab_accept(lexer, "SeparateSpecular")) {
        fixed->separate_specular = read_switch(lexer);
    } else if (xr_lab_accept(lexer, "Color")) {
        fixed->color = read_fixed_value(lexer);
    } else if (xr_lab_accept(lexer, "ColorMaterial")) {
        fixed->color_material =
            (xr_color_material)xr_lab_choice(lexer, "AmbientAndDiffuse or Emission", XR_WORDS(replaced));
    } else if (xr_lab_accept(lexer, "Material")) {
        read_material(lexer, fixed);
    } else if (xr_lab_accept(lexer, "AlphaTest")) {
        read_alpha_test(lexer, fixed);
    } else if (xr_lab_accept(lexer, "SetTexture")) {
        read_texture_stage(lexer, fixed);
    } else if (xr_lab_accept(lexer, "BindChannels")) {
        read_bind_channels(lexer, fixed);
    } else if (xr_lab_accept(lexer, "Fog")) {
        read_fog(lexer, fixed);
    } else {
        return false;
    }
    return true;
}

/* Any command. */

void xr_lab_read_command(xr_lab_lexer *lexer, xr_lab_scope *scope, const char *block,
                         const char *const *own_words)
{
    static const char *const fixed_commands[] = {"Lighting",      "SeparateSpecular", "Color",
                                                 "ColorMaterial", "Material",         "AlphaTest",
                                                 "SetTexture",    "BindChannels",     "Fog"};
    xr_task *task = lexer->task;
    if (xr_lab_accept(lexer, "Tags")) {
        xr_tags_read(lexer, &scope->tags);
    } else if (xr_lab_accept(lexer, "LOD")) {
        /* It rules a SubShader out only under a maximum that a script sets, and xrast runs no scripts. */
        xr_lab_number(lexer);
    } else if (!read_state_command(lexer, &scope->state) && !read_fixed_command(lexer, &scope->fixed)) {
        /* Nothing matched, so gather every word that could stand here, to suggest the nearest. */
        xr_strings words = {0};
        for (; *own_words; own_words++) {
            XR_PUSH(task, words, *own_words);
        }
        for (size_t i = 0; i < XR_COUNT(state_commands); i++) {
            XR_PUSH(task, words, state_commands[i].word);
        }
        for (size_t i = 0; i < XR_COUNT(fixed_commands); i++) {
            XR_PUSH(task, words, fixed_commands[i]);
        }
        xr_lab_fail_unknown(lexer, xr_format(task, "a command of a %s", block), words.items, words.count,
                            sizeof *words.items);
    }
}
