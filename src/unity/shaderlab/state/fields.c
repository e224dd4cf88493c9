/* The words and numbers that each field of the render state accepts, and Unity's number for each word. */
#include "unity/shaderlab/state/fields.h"

#include <float.h>
#include <string.h>

#include "base/text.h"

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
static const vocabulary factors = {"a blend factor", WORDS(factor_words), 10, false};
static const vocabulary blend_ops = {"a blend operation", WORDS(blend_op_words), 4, false};
static const vocabulary masks = {"letters from RGBA, or a number", WORDS(mask_words), 15, false};
static const vocabulary bytes = {"a number", NULL, 0, 255, false};
static const vocabulary numbers = {"a finite number", NULL, 0, 0, true};

static const struct {
    const char *name;
    const vocabulary *values;
    uint8_t initial;
} fields[XR_STATE_FIELD_COUNT] = {
    [XR_STATE_CULL] = {"Cull", &sides, XRAST_CULL_BACK},
    [XR_STATE_ZTEST] = {"ZTest", &comparisons, XR_UNITY_LEQUAL},
    [XR_STATE_ZWRITE] = {"ZWrite", &switches, 1},
    [XR_STATE_ZCLIP] = {"ZClip", &switches, 1},
    [XR_STATE_OFFSET_FACTOR] = {"Offset", &numbers, 0},
    [XR_STATE_OFFSET_UNITS] = {"Offset", &numbers, 0},
    [XR_STATE_COLOR_MASK] = {"ColorMask", &masks, XRAST_CHANNEL_ALL},
    [XR_STATE_BLEND_SOURCE] = {"Blend", &factors, XRAST_FACTOR_ONE},
    [XR_STATE_BLEND_DESTINATION] = {"Blend", &factors, XRAST_FACTOR_ZERO},
    [XR_STATE_BLEND_SOURCE_ALPHA] = {"Blend", &factors, XRAST_FACTOR_ONE},
    [XR_STATE_BLEND_DESTINATION_ALPHA] = {"Blend", &factors, XRAST_FACTOR_ZERO},
    [XR_STATE_BLEND_OP] = {"BlendOp", &blend_ops, XRAST_BLEND_ADD},
    [XR_STATE_BLEND_OP_ALPHA] = {"BlendOp", &blend_ops, XRAST_BLEND_ADD},
    [XR_STATE_ALPHA_TO_MASK] = {"AlphaToMask", &switches, 0},
    [XR_STATE_STENCIL_REF] = {"Stencil Ref", &bytes, 0},
    [XR_STATE_STENCIL_READ_MASK] = {"Stencil ReadMask", &bytes, UINT8_MAX},
    [XR_STATE_STENCIL_WRITE_MASK] = {"Stencil WriteMask", &bytes, UINT8_MAX},
    [XR_STATE_STENCIL_COMP_FRONT] = {"Stencil Comp", &comparisons, XR_UNITY_ALWAYS},
    [XR_STATE_STENCIL_PASS_FRONT] = {"Stencil Pass", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_FAIL_FRONT] = {"Stencil Fail", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_ZFAIL_FRONT] = {"Stencil ZFail", &stencil_ops, XRAST_STENCIL_KEEP},
    [XR_STATE_STENCIL_COMP_BACK] = {"Stencil CompBack", &comparisons, XR_UNITY_ALWAYS},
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

/* Such as "a side: Off (0), Front (1), Back (2)". */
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

/* Unity loads a shader with any stencil number, and OpenGL clamps it. */
static float clamp_to_byte(xr_task *task, xr_state_field field, float number, xr_place place,
                           const char *property)
{
    const int clamped = number > 0 ? UINT8_MAX : 0;
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, place, "out-of-range",
              "%s is %.0f, but the stencil buffer holds 0 to 255, so %d is used",
              subject(task, field, property), (double)number, clamped);
    return (float)clamped;
}

float xr_state_check_number(xr_task *task, xr_state_field field, float number, xr_place place,
                            const char *property)
{
    const vocabulary *values = fields[field].values;
    /* As in Unity, a slider's fraction is cut off. */
    if (values->any_number ? number >= -FLT_MAX && number <= FLT_MAX
                           : number > -1 && number < (float)values->last + 1) {
        return number;
    }
    if (values == &bytes && number >= -FLT_MAX && number <= FLT_MAX) {
        return clamp_to_byte(task, field, number, place, property);
    }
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

/* -1 unless the word is made of channels' letters. */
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

float xr_state_word_number(xr_task *task, xr_state_field field, const char *word, xr_place place,
                           const char *property)
{
    const vocabulary *values = fields[field].values;
    for (size_t i = 0; i < values->count; i++) {
        if (xr_equal_ignoring_case(word, values->words[i].word)) {
            return values->words[i].number;
        }
    }
    if (values == &masks && read_channels(word) >= 0) {
        return (float)read_channels(word);
    }
    double number = 0;
    if (*word && !word[xr_parse_number(word, &number)] && number >= -FLT_MAX && number <= FLT_MAX) {
        return (float)number;
    }
    const char *nearest =
        values->count ? xr_nearest_word(word, &values->words->word, values->count, sizeof *values->words)
                      : NULL;
    if (nearest) {
        xr_fail(task, place, "unknown-word", "%s does not take '%.80s'; did you mean '%s'?",
                subject(task, field, property), word, nearest);
    }
    xr_fail(task, place, "unknown-word", "%s does not take '%.80s'; it takes %s",
            subject(task, field, property), word, describe(task, values));
}
