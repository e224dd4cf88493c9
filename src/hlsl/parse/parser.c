/* What the parts of the parser share: tokens, scopes and errors.
 *
 * There is no table for each scope. Each name points at its newest declaration, which points at the one that
 * it hides. Closing a scope takes its declarations off those chains again, so only globals stay. */
#include "hlsl/parse/parser.h"

bool xr_parser_accept(xr_parser *parser, int kind)
{
    bool matches = xr_parser_at(parser, kind);
    parser->next += matches;
    return matches;
}

const xr_token *xr_parser_require(xr_parser *parser, int kind, const char *wanted)
{
    if (!xr_parser_at(parser, kind)) {
        xr_parser_fail_expected(parser, wanted);
    }
    return parser->next++;
}

const xr_token *xr_parser_expect(xr_parser *parser, char kind)
{
    return xr_parser_require(parser, kind, (char[]){'\'', kind, '\'', '\0'});
}

void xr_parser_end_list(xr_parser *parser, char closing)
{
    xr_parser_require(parser, closing, closing == ')' ? "',' or ')'" : "',' or '}'");
}

const xr_token *xr_parser_expect_name(xr_parser *parser, const char *wanted)
{
    return xr_parser_require(parser, XR_TOKEN_IDENTIFIER, wanted);
}

static _Noreturn void fail_stray(xr_hlsl_unit *unit, const xr_token *token)
{
    const char *text = token->name->text;
    if (text[0] == '"') {
        xr_hlsl_fail(unit, token, "syntax", "this string has no closing quote");
    }
    if (text[0] > ' ' && text[0] <= '~') {
        xr_hlsl_fail(unit, token, "stray-character", "the character '%c' has no meaning in HLSL", text[0]);
    }
    xr_hlsl_fail(unit, token, "stray-character",
                 "this character (byte 0x%02X) may stand only in a comment; if it was pasted, type it again",
                 (uint8_t)text[0]);
}

void xr_parser_fail_expected(const xr_parser *parser, const char *wanted)
{
    xr_hlsl_unit *unit = parser->unit;
    const xr_token *token = parser->next;
    /* A listing that was copied with its line numbers gets a message of its own. But in a list, numbers that
     * start lines are more likely its items. */
    if (!strstr(wanted, "',' or")) {
        xr_refuse_pasted_line_numbers(unit->task, xr_token_place(token));
    }
    if (token->kind == XR_TOKEN_STRAY) {
        fail_stray(unit, token);
    }
    xr_parser_refuse_qualifier(parser);
    /* What is missing from the end of a line is shown there, not on the next. */
    const xr_token *previous = token > unit->tokens.items ? token - 1 : token;
    if (token->kind == XR_TOKEN_END) {
        xr_hlsl_fail(unit, previous, "syntax", "expected %s, but the program ends", wanted);
    }
    if (strcmp(wanted, "';'") == 0 &&
        (previous->origin != token->origin ||
         xr_place_line(xr_token_place(previous)) != xr_place_line(xr_token_place(token)))) {
        xr_hlsl_fail(unit, previous, "syntax", "expected ';' after this");
    }
    xr_hlsl_fail(unit, token, "syntax", "expected %s, not '%s'", wanted, token->name->text);
}

/* A hint from the names that have a meaning here, the commonest of the language, and the intrinsics. */
static const char *suggest_name(xr_hlsl_unit *unit, const char *misspelt)
{
    static const char *const common[] = {
        "float", "float2",    "float3",      "float4",    "half",         "half2",    "half3",    "half4",
        "fixed", "fixed2",    "fixed3",      "fixed4",    "float3x3",     "float4x4", "int",      "bool",
        "void",  "sampler2D", "samplerCUBE", "Texture2D", "SamplerState", "tex2D",    "tex2Dlod", "tex2Dproj",
        "tex3D", "texCUBE",   "return",      "struct",    "discard",
    };
    xr_strings words = {0};
    for (size_t i = unit->spellings.count; i-- > 0;) {
        const xr_name *name = unit->spellings.items[i];
        if (name->symbol || name->macro) {
            XR_PUSH(unit->task, words, name->text);
        }
    }
    for (size_t i = 0; i < XR_COUNT(common); i++) {
        XR_PUSH(unit->task, words, common[i]);
    }
    for (const xr_intrinsic *intrinsic = xr_intrinsics; intrinsic->name; intrinsic++) {
        XR_PUSH(unit->task, words, intrinsic->name);
    }
    return xr_did_you_mean(unit->task, misspelt, words.items, words.count, sizeof *words.items);
}

/* Shaders are often ported from GLSL. */
static const char *hlsl_for_glsl(const char *word)
{
    static const char *const pairs[][2] = {
        {"vec2", "float2"},       {"vec3", "float3"},   {"vec4", "float4"}, {"mat2", "float2x2"},
        {"mat3", "float3x3"},     {"mat4", "float4x4"}, {"mix", "lerp"},    {"fract", "frac"},
        {"mod", "fmod"},          {"texture", "tex2D"}, {"dFdx", "ddx"},    {"dFdy", "ddy"},
        {"inversesqrt", "rsqrt"},
    };
    const size_t row = xr_index_of(word, XR_WORDS(pairs));
    return row < XR_COUNT(pairs) ? pairs[row][1] : NULL;
}

static void forget_symbols(const xr_scope *scope)
{
    for (const xr_symbol *symbol = scope->symbols; symbol; symbol = symbol->sibling) {
        symbol->name->name->symbol = symbol->older;
    }
}

void xr_parser_fail_unknown(const xr_parser *parser, const xr_token *name, const char *what)
{
    xr_hlsl_unit *unit = parser->unit;
    /* The body is given up without an error; see try_body. Its locals must not stay visible. */
    if (parser->is_spared) {
        for (const xr_scope *scope = parser->scope; scope; scope = scope->outer) {
            forget_symbols(scope);
        }
        XR_PUSH(unit->task, unit->unknown_names, name);
        xr_abandon(unit->task);
    }
    const char *text = name->name->text, *hint;
    if (hlsl_for_glsl(text)) {
        hint = xr_format(unit->task, "; that is GLSL, where HLSL has '%s'", hlsl_for_glsl(text));
    } else if (name->name->macro) {
        hint = "; it is a macro, but not one that is defined above and used with its arguments";
    } else if (xr_symbol_find(unit, name, XR_SYMBOL_FUNCTION) || xr_intrinsic_find(text)) {
        hint = "; it is a function, and needs its arguments";
    } else if (name->name->symbol) {
        hint = "; that name is declared as something else";
    } else {
        hint = suggest_name(unit, text);
    }
    xr_hlsl_fail(unit, name, xr_format(unit->task, "unknown-%s", what), "unknown %s '%s'%s", what, text,
                 hint);
}

void xr_parser_skip_brackets(xr_parser *parser, char closing)
{
    const xr_token *opening = parser->next++;
    for (size_t depth = 1; depth; parser->next++) {
        if (xr_parser_at(parser, XR_TOKEN_END)) {
            xr_hlsl_fail(parser->unit, opening, "syntax", "this '%s' has no closing '%c'",
                         opening->name->text, closing);
        }
        depth += xr_parser_at(parser, opening->kind);
        depth -= xr_parser_at(parser, closing);
    }
}

void xr_parser_refuse_qualifier(const xr_parser *parser)
{
    if (xr_parser_at(parser, ':') && parser->next[1].kind == ':') {
        xr_hlsl_fail(parser->unit, parser->next, "unsupported",
                     "'::' is not supported; define a method inside its struct, and call it on a variable");
    }
}

void xr_parser_descend(xr_parser *parser)
{
    xr_hlsl_descend(parser->unit, parser->next, &parser->depth, XR_HLSL_MAX_NESTING);
}

void xr_scope_open(xr_parser *parser)
{
    parser->scope = xr_copy(parser->unit->task, &(xr_scope){.outer = parser->scope}, sizeof(xr_scope));
}

xr_node *xr_scope_close(xr_parser *parser, const xr_token *token, const xr_nodes *statements)
{
    const xr_scope *scope = parser->scope;
    forget_symbols(scope);
    parser->scope = scope->outer;
    return XR_NEW_NODE(parser->unit, XR_NODE_BLOCK, token, .children = statements->items,
                       .count = statements->count, .locals = &scope->locals);
}

xr_symbol *xr_symbol_declare(xr_parser *parser, const xr_token *name, xr_symbol_kind kind)
{
    xr_symbol *symbol = XR_NEW(parser->unit->task, xr_symbol);
    *symbol = (xr_symbol){.kind = kind, .name = name, .scope = parser->scope, .older = name->name->symbol};
    name->name->symbol = symbol;
    if (parser->scope) {
        symbol->sibling = parser->scope->symbols;
        parser->scope->symbols = symbol;
    }
    return symbol;
}

/* A built-in body is parsed late, when all the globals are declared, but must see only those above it. Tokens
 * lie in one array, so their addresses give their order. */
static bool is_visible(const xr_symbol *symbol, const xr_token *from, unsigned kinds)
{
    return symbol->name <= from && (symbol->kind & kinds);
}

xr_symbol *xr_symbol_find(xr_hlsl_unit *unit, const xr_token *name, unsigned kinds)
{
    xr_symbol *symbol = name->name->symbol;
    for (; symbol && !is_visible(symbol, name, kinds); symbol = symbol->older) {
        xr_hlsl_spend(unit, name, 1);
    }
    return symbol;
}

xr_functions xr_find_overloads(xr_hlsl_unit *unit, const xr_name *name, const xr_token *from,
                               const xr_function *except)
{
    xr_functions overloads = {0};
    for (const xr_symbol *symbol = name->symbol; symbol; symbol = symbol->older) {
        xr_hlsl_spend(unit, from, 4);
        if (is_visible(symbol, from, XR_SYMBOL_FUNCTION) && symbol->function != except) {
            XR_PUSH(unit->task, overloads, symbol->function);
        }
    }
    return overloads;
}

/* As seen from the last token, before which every function is declared. */
xr_functions xr_global_overloads(xr_hlsl_unit *unit, const char *name)
{
    return xr_find_overloads(unit, xr_hlsl_name(unit, name), &unit->tokens.items[unit->tokens.count - 1],
                             NULL);
}
