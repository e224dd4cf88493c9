/* What can be written around a declaration or a statement: semantics, registers, attributes, and the
 * leftovers of effect files. Only semantics and [unroll(n)] change a result; the rest is checked as FXC
 * checks it. */
#include "hlsl/lower/lower.h"
#include "hlsl/parse/parser.h"

/* Such as "t3": one of those letters, then digits. */
static bool is_register_name(const xr_token *token, const char *letters)
{
    const char *text = token->name->text;
    return strchr(letters, text[0]) && strspn(text + 1, "0123456789") == strlen(text + 1);
}

/* A profile names a stage by its first letter, as "ps" does the pixel shader. It may have a version, as in
 * "ps_5_0". */
static bool is_profile(const xr_token *token)
{
    const char *text = token->name->text;
    const bool has_version = token->name->length >= 6 && text[2] == '_' && text[3] >= '1' && text[3] <= '5';
    return strchr("vpghdc", text[0]) && text[1] == 's' && (!text[2] || has_version);
}

/* subscript: ["[" token* "]"] */
static void skip_subscript(xr_parser *parser)
{
    if (xr_parser_at(parser, '[')) {
        xr_parser_skip_brackets(parser, ']');
    }
}

/* register: "(" [profile ","] name subscript ["," space] ")" */
static void parse_register(xr_parser *parser, const xr_type *type)
{
    const xr_token *name = xr_parser_expect_name(parser, "a register");
    skip_subscript(parser);
    if (is_profile(name) && xr_parser_accept(parser, ',')) {
        name = xr_parser_expect_name(parser, "a register");
        skip_subscript(parser);
    }
    /* The letter gives the kind: s for a sampler, t for a texture, u for what is written, and b for a buffer.
     * For a variable that holds numbers, FXC does not mind what the name is. */
    const bool is_number = type && xr_type_innermost(type)->scalar != XR_SCALAR_HANDLE;
    if (!is_number && !is_register_name(name, type ? "stubSTUB" : "btBT")) {
        xr_hlsl_fail(parser->unit, name, "bad-register", "'%s' is no register for this", name->name->text);
    }
    if (parser->cbuffer && type && !is_register_name(name, "cC")) {
        parser->cbuffer->placed++;
    }
    if (xr_parser_at(parser, ',') && xr_starts_with(parser->next[1].name->text, "space")) {
        parser->next += 2;
    }
}

/* packoffset: "(" name ["." component] ")". A cbuffer is laid out in registers of four numbers, and "c2.y" is
 * the second number of the third. Only a scalar or a vector may start inside a register, and must fit. */
static void parse_packoffset(xr_parser *parser, const xr_type *type)
{
    const xr_token *name = xr_parser_expect_name(parser, "a register");
    const char *component =
        xr_parser_accept(parser, '.') ? xr_parser_expect_name(parser, "x, y, z or w")->name->text : "x";
    const char *letters = "xyzwrgba", *letter = component[1] ? NULL : strchr(letters, component[0]);
    const uint32_t first = letter ? (uint32_t)(letter - letters) % 4 : 0;
    const char *fault = NULL;
    if (!parser->cbuffer || !type) {
        fault = "only a variable of a cbuffer can have a packoffset";
    } else if (!letter || !is_register_name(name, "cC")) {
        fault = "a packoffset is written as c2 or c2.y";
    } else if (first && (type->kind > XR_TYPE_VECTOR || first + type->size > 4) &&
               type->scalar != XR_SCALAR_HANDLE) {
        fault = "this packoffset would make the variable straddle two registers";
    }
    if (fault) {
        xr_hlsl_fail(parser->unit, name, "bad-register", "%s", fault);
    }
    parser->cbuffer->placed++;
}

/* semantic: (":" (name | "register" register | "packoffset" packoffset))* */
const xr_token *xr_parse_semantic(xr_parser *parser, const xr_type *type)
{
    const xr_token *semantic = NULL;
    xr_parser_refuse_qualifier(parser);
    while (xr_parser_accept(parser, ':')) {
        const xr_token *name = xr_parser_expect_name(parser, "a semantic");
        const bool is_register = xr_token_is(name, "register");
        if ((is_register || xr_token_is(name, "packoffset")) && xr_parser_accept(parser, '(')) {
            (is_register ? parse_register : parse_packoffset)(parser, type);
            xr_parser_expect(parser, ')');
        } else {
            semantic = name;
        }
    }
    return semantic;
}

/* An attribute may not be repeated, or be given together with its opposite. */
static bool attributes_clash(const xr_token *a, const xr_token *b)
{
    static const char *const opposites[][2] = {
        {"branch", "flatten"}, {"unroll", "loop"}, {"unroll", "fastopt"}};
    bool clash = a->name == b->name;
    for (size_t i = 0; i < 2 * XR_COUNT(opposites); i++) {
        clash |= xr_token_is(a, opposites[i / 2][i % 2]) && xr_token_is(b, opposites[i / 2][1 - i % 2]);
    }
    return clash;
}

/* arguments: "(" argument ("," argument)* ")"; argument: string | assignment. Returns the last assignment. */
static xr_node *parse_attribute_arguments(xr_parser *parser)
{
    xr_node *last = NULL;
    do {
        last = xr_parser_accept(parser, XR_TOKEN_STRING) ? last : xr_parse_assignment(parser);
    } while (xr_parser_accept(parser, ','));
    xr_parser_end_list(parser, ')');
    return last;
}

/* attributes: ("[" name [arguments] "]")* */
int32_t xr_parse_attributes(xr_parser *parser)
{
    xr_hlsl_unit *unit = parser->unit;
    XR_LIST(const xr_token *) names = {0};
    int32_t turns = 0;
    while (xr_parser_accept(parser, '[')) {
        const xr_token *name = xr_parser_expect_name(parser, "an attribute");
        xr_hlsl_spend(unit, name, 8 * names.count);
        for (size_t i = 0; i < names.count; i++) {
            if (attributes_clash(names.items[i], name)) {
                xr_hlsl_fail(unit, name, "bad-attribute", "[%s] cannot follow [%s]", name->name->text,
                             names.items[i]->name->text);
            }
        }
        XR_PUSH(unit->task, names, name);
        xr_node *count = xr_parser_accept(parser, '(') ? parse_attribute_arguments(parser) : NULL;
        if (count && xr_token_is(name, "unroll") &&
            !xr_fold_integer(unit, xr_check_integer(unit, count), &turns)) {
            turns = 0;
        }
        xr_parser_expect(parser, ']');
    }
    return turns;
}

/* setting: name ["[" number "]"] "=" value ";". Unity reads none, so any value will do. */
static void parse_setting(xr_parser *parser)
{
    xr_parser_expect_name(parser, "the name of a setting");
    if (xr_parser_accept(parser, '[')) {
        xr_parser_require(parser, XR_TOKEN_NUMBER, "a number");
        xr_parser_expect(parser, ']');
    }
    xr_parser_expect(parser, '=');
    if (xr_type_at(parser->unit, parser->next) && parser->next[1].kind == ';') {
        xr_parser_fail_expected(parser, "a value");
    }
    while (!xr_parser_at(parser, ';') && !xr_parser_at(parser, '}') && !xr_parser_at(parser, XR_TOKEN_END)) {
        if (xr_parser_at(parser, '{')) {
            xr_parser_skip_brackets(parser, '}');
        } else {
            parser->next++;
        }
    }
    xr_parser_expect(parser, ';');
}

/* settings: "{" setting* "}" */
static void parse_settings(xr_parser *parser)
{
    xr_parser_expect(parser, '{');
    while (!xr_parser_accept(parser, '}')) {
        parse_setting(parser);
    }
}

/* states: settings | "{" settings ("," settings)* "}", with one for each element of an array */
static void parse_states(xr_parser *parser, const xr_type *type)
{
    if (parser->next[1].kind != '{') {
        parse_settings(parser);
        return;
    }
    parser->next++;
    for (uint32_t i = 0; i < type->size; i++) {
        parse_settings(parser);
        xr_parser_expect(parser, i + 1 < type->size ? ',' : '}');
    }
}

/* effect: ["<" token* ">"] ["=" "sampler_state" settings | states] */
void xr_parse_effect_syntax(xr_parser *parser, const xr_type *type)
{
    if (xr_parser_at(parser, '<')) {
        xr_parser_skip_brackets(parser, '>');
    }
    if (xr_parser_at(parser, '=') && xr_token_is(parser->next + 1, "sampler_state")) {
        if (parser->scope || !xr_type_is_sampler(type)) {
            xr_hlsl_fail(parser->unit, parser->next + 1, "type-mismatch",
                         "only a global sampler can have a sampler_state");
        }
        parser->next += 2;
        parse_settings(parser);
    } else if (xr_parser_at(parser, '{') && xr_type_innermost(type)->scalar == XR_SCALAR_HANDLE) {
        parse_states(parser, type);
    }
}
