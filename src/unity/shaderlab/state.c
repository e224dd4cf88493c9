/* The words and numbers that each field of the render state takes, and how a pass's settings become the
 * rasterizer's state. */
#include "unity/shaderlab/state.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

/* Settings hold the numbers of Unity's C# enums, since that is what a material's property gives. Most agree
 * with xrast's own enums. These do not: each comparison is one more than its xrast_compare, and a colour mask
 * has red in its highest bit. */
enum { UNITY_DISABLED = 0, UNITY_LEQUAL = 4, UNITY_ALWAYS = 8 };
enum { UNITY_A = 1, UNITY_B = 2, UNITY_G = 4, UNITY_R = 8 };

#define WORDS(list) list, XR_COUNT(list)

typedef struct named_number {
    const char *word;
    uint8_t number;
} named_number;

/* A list starts with ShaderLab's word for each value. Other spellings follow: those of Unity's C# enums, and
 * those that real files use. */
typedef struct vocabulary {
    const char *noun;
    const named_number *words;
    size_t count;
    uint8_t last; /* The numbers run from 0 to this. */
    bool any_number;
} vocabulary;

static const named_number switch_words[] = {{"Off", 0}, {"On", 1}, {"False", 0}, {"True", 1}};

static const named_number cull_words[] = {{"Off", 0},   {"Front", 1}, {"Back", 2}, {"None", 0},
                                          {"False", 0}, {"On", 2},    {"True", 2}};

static const named_number compare_words[] = {
    {"Disabled", 0}, {"Never", 1},     {"Less", 2},         {"Equal", 3},  {"LEqual", 4},
    {"Greater", 5},  {"NotEqual", 6},  {"GEqual", 7},       {"Always", 8}, {"Off", 0},
    {"False", 0},    {"LessEqual", 4}, {"GreaterEqual", 7}, {"On", 4},     {"True", 4},
};

static const named_number stencil_op_words[] = {
    {"Keep", 0},          {"Zero", 1},          {"Replace", 2},           {"IncrSat", 3},
    {"DecrSat", 4},       {"Invert", 5},        {"IncrWrap", 6},          {"DecrWrap", 7},
    {"IncrementWrap", 6}, {"DecrementWrap", 7}, {"IncrementSaturate", 3}, {"DecrementSaturate", 4},
};

static const named_number factor_words[] = {
    {"Zero", 0},
    {"One", 1},
    {"DstColor", 2},
    {"SrcColor", 3},
    {"OneMinusDstColor", 4},
    {"SrcAlpha", 5},
    {"OneMinusSrcColor", 6},
    {"DstAlpha", 7},
    {"OneMinusDstAlpha", 8},
    {"SrcAlphaSaturate", 9},
    {"OneMinusSrcAlpha", 10},
};

/* Those past Max are known only so that they can be refused by name. */
static const named_number blend_op_words[] = {
    {"Add", 0},
    {"Sub", 1},
    {"RevSub", 2},
    {"Min", 3},
    {"Max", 4},
    {"LogicalClear", 5},
    {"LogicalSet", 6},
    {"LogicalCopy", 7},
    {"LogicalCopyInverted", 8},
    {"LogicalNoop", 9},
    {"LogicalInvert", 10},
    {"LogicalAnd", 11},
    {"LogicalNand", 12},
    {"LogicalOr", 13},
    {"LogicalNor", 14},
    {"LogicalXor", 15},
    {"LogicalEquiv", 16},
    {"LogicalAndReverse", 17},
    {"LogicalAndInverted", 18},
    {"LogicalOrReverse", 19},
    {"LogicalOrInverted", 20},
    {"Multiply", 21},
    {"Screen", 22},
    {"Overlay", 23},
    {"Darken", 24},
    {"Lighten", 25},
    {"ColorDodge", 26},
    {"ColorBurn", 27},
    {"HardLight", 28},
    {"SoftLight", 29},
    {"Difference", 30},
    {"Exclusion", 31},
    {"HSLHue", 32},
    {"HSLSaturation", 33},
    {"HSLColor", 34},
    {"HSLLuminosity", 35},
    {"Subtract", 1},
    {"ReverseSubtract", 2},
};

static const named_number mask_words[] = {{"RGBA", 15}, {"RGB", 14},  {"All", 15}, {"None", 0}, {"Off", 0},
                                          {"Red", 8},   {"Green", 4}, {"Blue", 2}, {"Alpha", 1}};

static const vocabulary switches = {"a switch", WORDS(switch_words), 1, false};
static const vocabulary sides = {"a side", WORDS(cull_words), 2, false};
static const vocabulary comparisons = {"a comparison", WORDS(compare_words), 8, false};
static const vocabulary stencil_ops = {"a stencil operation", WORDS(stencil_op_words), 7, false};
static const vocabulary blend_factors = {"a blend factor", WORDS(factor_words), 10, false};
static const vocabulary blend_ops = {"a blend operation", WORDS(blend_op_words), 4, false};
static const vocabulary masks = {"letters from RGBA, or a number", WORDS(mask_words), 15, false};
static const vocabulary bytes = {"a number", NULL, 0, 255, false};
static const vocabulary any_numbers = {"a finite number", NULL, 0, 0, true};

static const struct {
    const char *name;
    const vocabulary *values;
    uint8_t initial;
} fields[XR_STATE_FIELD_COUNT] = {
    [XR_STATE_CULL] = {"Cull", &sides, XRAST_CULL_BACK},
    [XR_STATE_ZTEST] = {"ZTest", &comparisons, UNITY_LEQUAL},
    [XR_STATE_ZWRITE] = {"ZWrite", &switches, 1},
    [XR_STATE_ZCLIP] = {"ZClip", &switches, 1},
    [XR_STATE_OFFSET_FACTOR] = {"Offset", &any_numbers, 0},
    [XR_STATE_OFFSET_UNITS] = {"Offset", &any_numbers, 0},
    [XR_STATE_COLOR_MASK] = {"ColorMask", &masks, XRAST_CHANNEL_ALL},
    [XR_STATE_BLEND_SOURCE] = {"Blend", &blend_factors, XRAST_FACTOR_ONE},
    [XR_STATE_BLEND_DESTINATION] = {"Blend", &blend_factors, XRAST_FACTOR_ZERO},
    [XR_STATE_BLEND_SOURCE_ALPHA] = {"Blend", &blend_factors, XRAST_FACTOR_ONE},
    [XR_STATE_BLEND_DESTINATION_ALPHA] = {"Blend", &blend_factors, XRAST_FACTOR_ZERO},
    [XR_STATE_BLEND_OP] = {"BlendOp", &blend_ops, XRAST_BLEND_ADD},
    [XR_STATE_BLEND_OP_ALPHA] = {"BlendOp", &blend_ops, XRAST_BLEND_ADD},
    [XR_STATE_ALPHA_TO_MASK] = {"AlphaToMask", &switches, 0},
    [XR_STATE_STENCIL_REF] = {"Stencil Ref", &bytes, 0},
    [XR_STATE_STENCIL_READ_MASK] = {"Stencil ReadMask", &bytes, UINT8_MAX},
    [XR_STATE_STENCIL_WRITE_MASK] = {"Stencil WriteMask", &bytes, UINT8_MAX},
    [XR_STATE_STENCIL_COMP_FRONT] = {"Stencil Comp", &comparisons, UNITY_ALWAYS},
    [XR_STATE_STENCIL_PASS_FRONT] = {"Stencil Pass", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_FAIL_FRONT] = {"Stencil Fail", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_ZFAIL_FRONT] = {"Stencil ZFail", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_COMP_BACK] = {"Stencil CompBack", &comparisons, UNITY_ALWAYS},
    [XR_STATE_STENCIL_PASS_BACK] = {"Stencil PassBack", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_FAIL_BACK] = {"Stencil FailBack", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_ZFAIL_BACK] = {"Stencil ZFailBack", &stencil_ops, XRAST_STENCIL_KEEP},
};

const char *xr_state_field_name(xr_state_field field)
{
    return fields[field].name;
}

float xr_state_field_default(xr_state_field field)
{
    return fields[field].initial;
}

/* Such as "a side: Off (0), Front (1), Back (2)". A field that has no word for each of its numbers is
 * described by its range instead. */
static const char *describe(xr_task *task, const vocabulary *values)
{
    xr_text text = {0};
    xr_text_add(task, &text, values->noun);
    if (values->count > values->last) {
        for (size_t i = 0; i <= values->last; i++) {
            xr_text_format(task, &text, "%s %s (%zu)", i ? "," : ":", values->words[i].word, i);
        }
    } else if (!values->any_number) {
        xr_text_format(task, &text, " from 0 to %d", values->last);
    }
    return text.items;
}

static const char *subject(xr_task *task, xr_state_field field, const char *property)
{
    return property ? xr_format(task, "%s [%s]", fields[field].name, property) : fields[field].name;
}

/* Returns the number to use. `property` is where it came from, or NULL. */
static float check_number(xr_task *task, xr_state_field field, float number, xr_place place,
                          const char *property)
{
    const vocabulary *values = fields[field].values;
    /* As in Unity, a slider's fraction is cut off. */
    if (values->any_number ? isfinite(number) : number > -1 && number < (float)values->last + 1) {
        return number;
    }
    /* Unity loads a shader with any stencil number, and OpenGL clamps it. */
    if (values == &bytes && isfinite(number)) {
        const int clamped = number > 0 ? UINT8_MAX : 0;
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, place, "out-of-range",
                  "%s is %.0f, but the stencil buffer holds 0 to 255, so %d is used",
                  subject(task, field, property), (double)number, clamped);
        return (float)clamped;
    }
    /* A number past the last that still has a word is one of the blend operations that xrast lacks. */
    for (size_t i = 0; i < values->count; i++) {
        if (number == (float)values->words[i].number) {
            xr_fail(task, place, "unsupported", "%s is %s, which xrast does not support; it takes %s",
                    subject(task, field, property), values->words[i].word, describe(task, values));
        }
    }
    xr_text text = {0};
    xr_text_add_number(task, &text, number, FLT_DIG);
    xr_fail(task, place, "out-of-range", "%s is %s, but takes %s", subject(task, field, property), text.items,
            describe(task, values));
}

/* Unity's mask for letters such as "RG", or -1 unless the word is made of channels' letters. They are
 * listed from its lowest bit up. */
static int read_channels(const char *word)
{
    static const char letters[] = "ABGRabgr";
    int mask = *word ? 0 : -1;
    for (; *word; word++) {
        const char *letter = strchr(letters, *word);
        if (!letter) {
            return -1;
        }
        mask |= 1 << (letter - letters) % 4;
    }
    return mask;
}

/* Besides the field's own words, a ColorMask takes any letters of RGBA, and every field a number in quotes.
 */
float xr_state_word_number(xr_task *task, xr_state_field field, const char *word, xr_place place,
                           const char *property)
{
    const vocabulary *values = fields[field].values;
    const char *const *words = (const char *const *)values->words;
    const size_t index = xr_index_of_ignoring_case(word, words, values->count, sizeof(named_number));
    if (index < values->count) {
        return values->words[index].number;
    }
    if (values == &masks && read_channels(word) >= 0) {
        return (float)read_channels(word);
    }
    double number = 0;
    if (*word && !word[xr_parse_number(word, &number)] && fabs(number) <= FLT_MAX) {
        return (float)number;
    }
    const char *suggestion = xr_did_you_mean(task, word, words, values->count, sizeof(named_number));
    xr_fail(task, place, "unknown-word", "%s does not take '%.80s'%s", subject(task, field, property), word,
            *suggestion ? suggestion : xr_format(task, "; it takes %s", describe(task, values)));
}

/* Resolving. */

void xr_state_underlay(xr_pass_state *state, const xr_pass_state *earlier)
{
    for (size_t field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        if (!state->settings[field].place.source) {
            state->settings[field] = earlier->settings[field];
        }
    }
}

/* An error points at the material's value if that has a place, and otherwise at the command that reads it. */
static float property_number(xr_task *task, xr_state_field field, const xr_setting *setting,
                             xr_property_lookup properties)
{
    for (const xr_property_reference *choice = setting->property; choice; choice = choice->otherwise) {
        xr_property_value value = {0};
        if (properties.find && properties.find(properties.user, choice->name, &value)) {
            const xr_place place = value.place.source ? value.place : setting->place;
            const float number = value.word
                                     ? xr_state_word_number(task, field, value.word, place, choice->name)
                                     : value.number;
            return check_number(task, field, number, place, choice->name);
        }
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, setting->place, "state-property-missing",
              "%s reads %s, which neither the material nor the globals have, so it gets 0",
              xr_state_field_name(field), setting->property->name);
    return 0;
}

float xr_state_number(xr_task *task, const xr_pass_state *state, xr_state_field field,
                      xr_property_lookup properties)
{
    const xr_setting *setting = &state->settings[field];
    if (!setting->place.source) {
        return xr_state_field_default(field);
    }
    if (setting->property) {
        return property_number(task, field, setting, properties);
    }
    return check_number(task, field, setting->number, setting->place, NULL);
}

/* Unity's 0, Disabled, turns the test off, so everything passes. */
static xrast_compare comparison(int number)
{
    return number == UNITY_DISABLED ? XRAST_COMPARE_ALWAYS : (xrast_compare)(number - 1);
}

/* Takes a face's Comp, Pass, Fail and ZFail. A disabled test runs no operation either. */
static xrast_stencil_face stencil_face(const float numbers[4])
{
    xrast_stencil_face face = {.compare = comparison((int)numbers[0])};
    if ((int)numbers[0] != UNITY_DISABLED) {
        face.pass = (xrast_stencil_op)(int)numbers[1];
        face.fail = (xrast_stencil_op)(int)numbers[2];
        face.depth_fail = (xrast_stencil_op)(int)numbers[3];
    }
    return face;
}

static uint8_t channels(int mask)
{
    return (uint8_t)((mask & UNITY_R ? XRAST_CHANNEL_R : 0) | (mask & UNITY_G ? XRAST_CHANNEL_G : 0) |
                     (mask & UNITY_B ? XRAST_CHANNEL_B : 0) | (mask & UNITY_A ? XRAST_CHANNEL_A : 0));
}

/* Takes the source and destination factors. */
static xrast_blend_equation equation(const float factors[2], float op)
{
    return (xrast_blend_equation){(xrast_blend_factor)(int)factors[0], (xrast_blend_factor)(int)factors[1],
                                  (xrast_blend_op)(int)op};
}

xrast_state xr_state_resolve(xr_task *task, const xr_pass_state *state, xr_property_lookup properties)
{
    float numbers[XR_STATE_FIELD_COUNT];
    for (int field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        numbers[field] = xr_state_number(task, state, (xr_state_field)field, properties);
    }
    /* Without a Blend command blending is off, and not even Min or Max applies. */
    const xr_setting *blend = &state->settings[XR_STATE_BLEND_SOURCE];
    if (!blend->place.source || blend->is_blend_off) {
        numbers[XR_STATE_BLEND_OP] = numbers[XR_STATE_BLEND_OP_ALPHA] = XRAST_BLEND_ADD;
    }
    return (xrast_state){
        .cull = (xrast_cull)(int)numbers[XR_STATE_CULL],
        .depth = {.compare = comparison((int)numbers[XR_STATE_ZTEST]),
                  .write = numbers[XR_STATE_ZWRITE] >= 1,
                  .clip = numbers[XR_STATE_ZCLIP] >= 1,
                  .offset_factor = numbers[XR_STATE_OFFSET_FACTOR],
                  .offset_units = numbers[XR_STATE_OFFSET_UNITS]},
        .alpha_to_coverage = numbers[XR_STATE_ALPHA_TO_MASK] >= 1,
        .stencil = {.reference = (uint8_t)numbers[XR_STATE_STENCIL_REF],
                    .read_mask = (uint8_t)numbers[XR_STATE_STENCIL_READ_MASK],
                    .write_mask = (uint8_t)numbers[XR_STATE_STENCIL_WRITE_MASK],
                    .front = stencil_face(&numbers[XR_STATE_STENCIL_COMP_FRONT]),
                    .back = stencil_face(&numbers[XR_STATE_STENCIL_COMP_BACK])},
        .blend = {.color = equation(&numbers[XR_STATE_BLEND_SOURCE], numbers[XR_STATE_BLEND_OP]),
                  .alpha = equation(&numbers[XR_STATE_BLEND_SOURCE_ALPHA], numbers[XR_STATE_BLEND_OP_ALPHA]),
                  .write_mask = channels((int)numbers[XR_STATE_COLOR_MASK])},
    };
}
