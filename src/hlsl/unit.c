/* A unit: its table of names, which starts with the reserved words, and its errors and limits. */
#include "hlsl/unit.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/path.h"
#include "base/text.h"

enum { MESSAGE_SIZE = 1024, REPORT_WORK = 512, FIRST_BUCKETS = 2048 };

/* The binary operators, the other punctuators of several characters, the keywords, and the modifiers. */
static const xr_name reserved[] = {
    {"||", .kind = XR_TOKEN_OR, .precedence = 1},
    {"&&", .kind = XR_TOKEN_AND, .precedence = 2},
    {"|", .precedence = 3},
    {"^", .precedence = 4},
    {"&", .precedence = 5},
    {"==", .kind = XR_TOKEN_EQUAL, .precedence = 6},
    {"!=", .kind = XR_TOKEN_NOT_EQUAL, .precedence = 6},
    {"<=", .kind = XR_TOKEN_LESS_EQUAL, .precedence = 7},
    {">=", .kind = XR_TOKEN_GREATER_EQUAL, .precedence = 7},
    {"<", .precedence = 7},
    {">", .precedence = 7},
    {"<<", .kind = XR_TOKEN_SHIFT_LEFT, .precedence = 8},
    {">>", .kind = XR_TOKEN_SHIFT_RIGHT, .precedence = 8},
    {"+", .precedence = 9},
    {"-", .precedence = 9},
    {"*", .precedence = 10},
    {"/", .precedence = 10},
    {"%", .precedence = 10},
    {"##", .kind = XR_TOKEN_PASTE},
    {"...", .kind = XR_TOKEN_ELLIPSIS},
    {"++", .kind = XR_TOKEN_INCREMENT, .operation = '+'},
    {"--", .kind = XR_TOKEN_DECREMENT, .operation = '-'},
    {"+=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '+'},
    {"-=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '-'},
    {"*=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '*'},
    {"/=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '/'},
    {"%=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '%'},
    {"&=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '&'},
    {"|=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '|'},
    {"^=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = '^'},
    {"<<=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = XR_TOKEN_SHIFT_LEFT},
    {">>=", .kind = XR_TOKEN_COMPOUND_ASSIGN, .operation = XR_TOKEN_SHIFT_RIGHT},
    {"break", .kind = XR_TOKEN_BREAK},
    {"case", .kind = XR_TOKEN_CASE},
    {"cbuffer", .kind = XR_TOKEN_CBUFFER},
    {"tbuffer", .kind = XR_TOKEN_CBUFFER},
    {"continue", .kind = XR_TOKEN_CONTINUE},
    {"default", .kind = XR_TOKEN_DEFAULT},
    {"discard", .kind = XR_TOKEN_DISCARD},
    {"do", .kind = XR_TOKEN_DO},
    {"else", .kind = XR_TOKEN_ELSE},
    {"false", .kind = XR_TOKEN_FALSE},
    {"for", .kind = XR_TOKEN_FOR},
    {"if", .kind = XR_TOKEN_IF},
    {"return", .kind = XR_TOKEN_RETURN},
    {"struct", .kind = XR_TOKEN_STRUCT},
    {"switch", .kind = XR_TOKEN_SWITCH},
    {"true", .kind = XR_TOKEN_TRUE},
    {"typedef", .kind = XR_TOKEN_TYPEDEF},
    {"while", .kind = XR_TOKEN_WHILE},
    {"static", .modifiers = XR_MODIFIER_STATIC},
    {"const", .modifiers = XR_MODIFIER_CONST},
    {"uniform", .modifiers = XR_MODIFIER_UNIFORM},
    {"in", .modifiers = XR_MODIFIER_IN},
    {"out", .modifiers = XR_MODIFIER_OUT},
    {"inout", .modifiers = XR_MODIFIER_IN | XR_MODIFIER_OUT},
    {"nointerpolation", .modifiers = XR_MODIFIER_FLAT},
    {"noperspective", .modifiers = XR_MODIFIER_SCREEN},
    {"linear", .modifiers = XR_MODIFIER_IGNORED},
    {"centroid", .modifiers = XR_MODIFIER_CENTROID},
    {"sample", .modifiers = XR_MODIFIER_CENTROID},
    {"inline", .modifiers = XR_MODIFIER_IGNORED},
    {"export", .modifiers = XR_MODIFIER_IGNORED},
    {"extern", .modifiers = XR_MODIFIER_IGNORED},
    {"shared", .modifiers = XR_MODIFIER_IGNORED},
    {"groupshared", .modifiers = XR_MODIFIER_IGNORED},
    {"volatile", .modifiers = XR_MODIFIER_IGNORED},
    {"precise", .modifiers = XR_MODIFIER_IGNORED},
    {"row_major", .modifiers = XR_MODIFIER_MAJORITY},
    {"column_major", .modifiers = XR_MODIFIER_MAJORITY},
    {"snorm", .modifiers = XR_MODIFIER_NORMALISED},
    {"unorm", .modifiers = XR_MODIFIER_NORMALISED},
    {"point", .modifiers = XR_MODIFIER_IGNORED},
    {"line", .modifiers = XR_MODIFIER_IGNORED},
    {"triangle", .modifiers = XR_MODIFIER_IGNORED},
    {"lineadj", .modifiers = XR_MODIFIER_IGNORED},
    {"triangleadj", .modifiers = XR_MODIFIER_IGNORED},
};

/* Names are linked into a table of their own. Half of a short shader's time to compile goes on meeting the
 * names of its includes, and an xr_map would grow eight times on the way. */
static void link_name(xr_hlsl_unit *unit, xr_name *name)
{
    xr_name **bucket = &unit->buckets[name->hash & (unit->bucket_count - 1)];
    name->next = *bucket;
    *bucket = name;
}

static void make_buckets(xr_hlsl_unit *unit, size_t count)
{
    unit->buckets = XR_NEW_ARRAY(unit->task, xr_name *, count);
    unit->bucket_count = count;
    for (size_t i = 0; i < unit->spellings.count; i++) {
        link_name(unit, unit->spellings.items[i]);
    }
}

xr_name *xr_hlsl_intern(xr_hlsl_unit *unit, const char *text, size_t length)
{
    const uint32_t hash = (uint32_t)xr_hash(text, length);
    for (xr_name *name = unit->buckets[hash & (unit->bucket_count - 1)]; name; name = name->next) {
        if (name->hash == hash && name->length == length && memcmp(name->text, text, length) == 0) {
            return name;
        }
    }
    if (unit->spellings.count == unit->bucket_count) {
        make_buckets(unit, 4 * unit->bucket_count);
    }
    /* The spelling is stored right behind the struct. */
    xr_name *name = xr_alloc(unit->task, 1, sizeof *name + length + 1);
    name->text = memcpy(name + 1, text, length);
    name->length = (uint32_t)length;
    name->hash = hash;
    name->kind = XR_TOKEN_IDENTIFIER;
    link_name(unit, name);
    XR_PUSH(unit->task, unit->spellings, name);
    return name;
}

xr_name *xr_hlsl_name(xr_hlsl_unit *unit, const char *text)
{
    return xr_hlsl_intern(unit, text, strlen(text));
}

xr_hlsl_unit *xr_hlsl_unit_create(xr_task *task, const xr_hlsl_input *input)
{
    xr_hlsl_unit *unit = XR_NEW(task, xr_hlsl_unit);
    unit->task = task;
    unit->input = *input;
    make_buckets(unit, FIRST_BUCKETS);
    for (size_t i = 0; i < XR_COUNT(reserved); i++) {
        xr_name *name = xr_hlsl_name(unit, reserved[i].text);
        name->kind = reserved[i].modifiers ? XR_TOKEN_IDENTIFIER : reserved[i].kind;
        name->operation = reserved[i].operation;
        name->precedence = reserved[i].precedence;
        name->modifiers = reserved[i].modifiers;
    }
    /* The kind of a punctuator of one character is that character. */
    for (const char *character = "\n!#%&()*+,-./:;<=>?[]^{|}~"; *character; character++) {
        xr_name *name = xr_hlsl_intern(unit, character, 1);
        name->kind = (uint8_t)*character;
        unit->characters[name->kind] = name;
    }
    unit->characters[XR_TOKEN_END] = xr_hlsl_name(unit, "");
    return unit;
}

xr_place xr_hlsl_blame(const xr_hlsl_unit *unit, const xr_token *token)
{
    if (token->origin->built_in && unit->caller.source) {
        return unit->caller;
    }
    return token->origin->built_in && token->origin->blame.source ? token->origin->blame
                                                                  : xr_token_place(token);
}

void xr_hlsl_fail(xr_hlsl_unit *unit, const xr_token *token, const char *id, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    /* Where the user's line takes the blame for built-in text, the message still says where the fault
     * lies. */
    xr_place place = xr_hlsl_blame(unit, token);
    if (place.source == token->origin->source) {
        xr_fail(unit->task, place, id, "%s", message);
    }
    xr_fail(unit->task, place, id, "%s (in the built-in %s, line %u)", message,
            xr_path_name(token->origin->source->path), (unsigned)xr_place_line(xr_token_place(token)));
}

void xr_hlsl_report(xr_hlsl_unit *unit, const xr_token *token, xrast_severity severity, const char *id,
                    const char *format, ...)
{
    if (severity == XRAST_SEVERITY_WARNING && token->origin->built_in) {
        return;
    }
    const xr_place place = xr_hlsl_blame(unit, token);
    /* Finding the column reads the line up to there. */
    const size_t bytes_before = place.offset - place.source->line_starts[xr_place_line(place) - 1];
    xr_hlsl_spend(unit, token, REPORT_WORK + bytes_before / 4);
    xr_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    xr_text_vformat(unit->task, &message, format, arguments);
    va_end(arguments);
    xr_report(unit->task->diagnostics, severity, place, id, "%s", message.items);
}

void xr_hlsl_spend(xr_hlsl_unit *unit, const xr_token *token, size_t work)
{
    unit->work += work;
    if (unit->work > XR_HLSL_MAX_WORK) {
        xr_hlsl_fail(unit, token, "shader-too-large",
                     "the shader grows too large as its includes, macros, calls and loops are expanded");
    }
}

void xr_hlsl_descend(xr_hlsl_unit *unit, const xr_token *token, uint32_t *depth, uint32_t limit)
{
    if (++*depth > limit) {
        xr_hlsl_fail(unit, token, "nesting-too-deep", "this is nested more than %u levels deep",
                     (unsigned)limit);
    }
}
