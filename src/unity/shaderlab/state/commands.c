/* Reads Cull, ZTest, Blend, Stencil and the other commands that set render state. */
#include "unity/shaderlab/state/commands.h"

#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/state/fields.h"

enum { FACE_FIELDS = XR_STATE_STENCIL_COMP_BACK - XR_STATE_STENCIL_COMP_FRONT };

/* The command being read. Its settings all take its place. */
typedef struct command {
    xr_lab_lexer *lexer;
    xr_pass_state *state;
    xr_state_field field; /* the first that it sets */
    xr_place place;
} command;

const xr_property_reference *xr_lab_property_reference(xr_lab_lexer *lexer)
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
        setting.property = xr_lab_property_reference(lexer);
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

/* What one Stencil block says. */
typedef struct stencil_block {
    xr_pass_state fields;
    xr_setting both_faces[FACE_FIELDS];
} stencil_block;

static void read_stencil_entry(xr_lab_lexer *lexer, stencil_block *block)
{
    static const struct {
        const char *word;
        xr_state_field field;
        bool both_faces;
    } entries[] = {
        {"Ref", XR_STATE_STENCIL_REF, false},
        {"ReadMask", XR_STATE_STENCIL_READ_MASK, false},
        {"WriteMask", XR_STATE_STENCIL_WRITE_MASK, false},
        {"Comp", XR_STATE_STENCIL_COMP_FRONT, true},
        {"Pass", XR_STATE_STENCIL_PASS_FRONT, true},
        {"Fail", XR_STATE_STENCIL_FAIL_FRONT, true},
        {"ZFail", XR_STATE_STENCIL_ZFAIL_FRONT, true},
        {"CompFront", XR_STATE_STENCIL_COMP_FRONT, false},
        {"PassFront", XR_STATE_STENCIL_PASS_FRONT, false},
        {"FailFront", XR_STATE_STENCIL_FAIL_FRONT, false},
        {"ZFailFront", XR_STATE_STENCIL_ZFAIL_FRONT, false},
        {"CompBack", XR_STATE_STENCIL_COMP_BACK, false},
        {"PassBack", XR_STATE_STENCIL_PASS_BACK, false},
        {"FailBack", XR_STATE_STENCIL_FAIL_BACK, false},
        {"ZFailBack", XR_STATE_STENCIL_ZFAIL_BACK, false},
    };
    const command reading = {.lexer = lexer, .place = lexer->token.place};
    for (size_t i = 0; i < XR_COUNT(entries); i++) {
        if (xr_lab_accept(lexer, entries[i].word)) {
            const xr_state_field field = entries[i].field;
            xr_setting *setting = entries[i].both_faces
                                      ? &block->both_faces[field - XR_STATE_STENCIL_COMP_FRONT]
                                      : &block->fields.settings[field];
            *setting = read_value(&reading, field);
            return;
        }
    }
    xr_lab_fail_unknown(lexer, "an entry of a Stencil block", &entries[0].word, XR_COUNT(entries),
                        sizeof entries[0]);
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
    stencil_block block = {0};
    const xr_place opener = xr_lab_open(reading->lexer);
    while (xr_lab_inside(reading->lexer, opener)) {
        read_stencil_entry(reading->lexer, &block);
    }
    for (size_t i = 0; i < FACE_FIELDS; i++) {
        if (block.both_faces[i].place.source) {
            block.fields.settings[XR_STATE_STENCIL_COMP_FRONT + i] = block.both_faces[i];
            block.fields.settings[XR_STATE_STENCIL_COMP_BACK + i] = block.both_faces[i];
        }
    }
    for (int field = XR_STATE_STENCIL_REF; field <= XR_STATE_STENCIL_ZFAIL_BACK; field++) {
        if (block.fields.settings[field].place.source) {
            reading->state->settings[field] = block.fields.settings[field];
        } else {
            note_kept_setting(reading, (xr_state_field)field);
        }
    }
}

static void read_conservative(const command *reading)
{
    const bool is_off = xr_lab_accept(reading->lexer, "False") || xr_lab_accept(reading->lexer, "Off");
    if (!is_off) {
        read_value(reading, XR_STATE_ZWRITE);
        xr_report(reading->lexer->task->diagnostics, XRAST_SEVERITY_WARNING, reading->place, "unsupported",
                  "conservative rasterization is not supported, so triangles cover only their usual pixels");
    }
}

static const struct {
    const char *word;
    void (*read)(const command *reading);
    xr_state_field field;
} commands[] = {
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

bool xr_state_read_command(xr_lab_lexer *lexer, xr_pass_state *state)
{
    const xr_place place = lexer->token.place;
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        if (xr_lab_accept(lexer, commands[i].word)) {
            commands[i].read(&(command){lexer, state, commands[i].field, place});
            return true;
        }
    }
    return false;
}

void xr_state_list_commands(xr_task *task, xr_words *words)
{
    for (size_t i = 0; i < XR_COUNT(commands); i++) {
        XR_PUSH(task, *words, commands[i].word);
    }
}

void xr_state_apply_text(xr_task *task, xr_pass_state *state, const char *origin, const char *text)
{
    xr_lab_lexer lexer = xr_lab_start(task, xr_source_from_text(task, origin, text, strlen(text)));
    while (lexer.token.kind != XR_LAB_END) {
        if (!xr_lab_accept(&lexer, ";") && !xr_state_read_command(&lexer, state)) {
            xr_lab_fail_unknown(&lexer, "a render state command", &commands[0].word, XR_COUNT(commands),
                                sizeof commands[0]);
        }
    }
}
