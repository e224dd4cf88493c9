/* Variables, typedefs and cbuffers. A cbuffer only groups uniforms for a GPU to load together, so its
 * variables are ordinary globals here. */
#include "hlsl/parse/parser.h"

/* Tells a declaration from an expression. Two names in a row can only be a declaration, so a misspelt type is
 * reported as an unknown type. The exception is a variable before a name, which lacks its ';'. */
bool xr_parser_at_declaration(const xr_parser *parser)
{
    const xr_token *token = parser->next;
    if (token->kind != XR_TOKEN_IDENTIFIER) {
        return token->kind == XR_TOKEN_STRUCT || token->kind == XR_TOKEN_TYPEDEF;
    }
    if (token[1].kind == XR_TOKEN_IDENTIFIER || token[1].kind == XR_TOKEN_STRUCT) {
        return !xr_symbol_find(parser->unit, token, XR_SYMBOL_VARIABLE) ||
               xr_symbol_find(parser->unit, token, XR_SYMBOL_TYPE);
    }
    return token[1].kind == '<' && xr_type_at(parser->unit, token);
}

/* list: "{" [item ("," item)* [","]] "}"; item: list | assignment. Inner braces mean nothing. */
static void parse_brace_list(xr_parser *parser, xr_nodes *pieces)
{
    xr_parser_descend(parser);
    xr_parser_expect(parser, '{');
    while (!xr_parser_at(parser, '}')) {
        if (xr_parser_at(parser, '{')) {
            parse_brace_list(parser, pieces);
        } else {
            XR_PUSH(parser->unit->task, *pieces, xr_parse_assignment(parser));
        }
        if (!xr_parser_accept(parser, ',')) {
            break;
        }
    }
    xr_parser_end_list(parser, '}');
    parser->depth--;
}

/* initializer: list | assignment */
xr_node *xr_parse_initializer(xr_parser *parser, const xr_type *type)
{
    const xr_token *start = parser->next;
    if (start->kind != '{') {
        xr_node *value = xr_parse_assignment(parser);
        /* "int b[] = a;" takes its length from a. */
        const bool takes_length = xr_type_lacks_length(type) && value->type->kind == XR_TYPE_ARRAY;
        type = takes_length ? xr_type_array(parser->unit, type->element, value->type->length, start) : type;
        return xr_check_convert(parser->unit, value, type);
    }
    xr_nodes pieces = {0};
    parse_brace_list(parser, &pieces);
    return xr_check_construct(parser->unit, start, type, &pieces);
}

/* A global is a uniform unless it is static. A static local keeps its value between calls, so it is stored as
 * a global is; but one that is also const has nothing to keep. */
static xr_storage storage_of(const xr_parser *parser, unsigned modifiers)
{
    if (!parser->scope) {
        return modifiers & XR_MODIFIER_STATIC ? XR_STORAGE_STATIC : XR_STORAGE_UNIFORM;
    }
    bool keeps_its_value = (modifiers & XR_MODIFIER_STATIC) && !(modifiers & XR_MODIFIER_CONST);
    return keeps_its_value ? XR_STORAGE_STATIC : XR_STORAGE_LOCAL;
}

/* A uniform that built-in text also declares, in the same way, is one variable, even if that text works out
 * its value. Returns the one that the name means. */
static xr_variable *declare_variable(xr_parser *parser, const xr_declaration *declaration)
{
    xr_hlsl_unit *unit = parser->unit;
    const xr_token *name = declaration->name;
    xr_storage storage = storage_of(parser, declaration->modifiers);
    const xr_symbol *older = xr_symbol_find(unit, name, XR_SYMBOL_VARIABLE);
    if (older && older->scope == parser->scope) {
        bool either_is_built_in = !parser->scope && (older->name->origin->built_in || name->origin->built_in);
        /* The user's bare declaration may also stand for a static whose value the built-in text works out. */
        bool is_supplied = older->variable->storage == XR_STORAGE_UNIFORM ||
                           (older->name->origin->built_in && parser->next->kind != '=');
        if (either_is_built_in && storage == XR_STORAGE_UNIFORM && is_supplied &&
            xr_type_alike(older->variable->declaration.type, declaration->type)) {
            return older->variable;
        }
        /* The counter of a "for" stays in the scope around its loop, so it may share a name with another
         * variable there. The later one wins. */
        if (!either_is_built_in && !older->is_loop_counter && !parser->in_loop_header) {
            xr_hlsl_fail(unit, name, "redefinition", "'%s' is already declared, on line %u", name->name->text,
                         (unsigned)xr_place_line(xr_hlsl_blame(unit, older->name)));
        }
    }
    xr_variable *variable = XR_NEW(unit->task, xr_variable);
    *variable = (xr_variable){.declaration = *declaration, .storage = storage};
    xr_symbol *symbol = xr_symbol_declare(parser, name, XR_SYMBOL_VARIABLE);
    symbol->variable = variable;
    symbol->is_loop_counter = parser->in_loop_header;
    if (parser->scope && storage == XR_STORAGE_LOCAL) {
        XR_PUSH(unit->task, parser->scope->locals, variable);
    } else {
        XR_PUSH(unit->task, unit->globals, variable);
    }
    return variable;
}

/* A local's initializer becomes an assignment where it stands. A static's is run as a stage begins. A
 * uniform's is ignored, as it is in Unity, where the value comes from the material. */
static void initialize(xr_hlsl_unit *unit, xr_variable *variable, const xr_token *name, xr_node *value,
                       xr_nodes *statements)
{
    variable->initializer = value;
    variable->declaration.type = value->type;
    if (variable->storage == XR_STORAGE_LOCAL) {
        xr_node *target = xr_check_variable(unit, name, variable);
        xr_node *assignment =
            XR_NEW_NODE(unit, XR_NODE_ASSIGN, name, value->type, XR_CHILDREN(target, value));
        XR_PUSH(unit->task, *statements, assignment);
    } else if (variable->storage == XR_STORAGE_UNIFORM) {
        xr_check_uniform_initializer(unit, value);
        XR_HLSL_WARN(unit, name, "ignored-initializer",
                     "'%s' is a uniform, so its initializer is ignored and it is zero until it is set; "
                     "declare it static to keep the value",
                     name->name->text);
    }
}

/* variable: declarator effect ["=" initializer] */
static void parse_variable(xr_parser *parser, const xr_type *type, unsigned modifiers, xr_nodes *statements)
{
    xr_hlsl_unit *unit = parser->unit;
    const size_t placed = parser->cbuffer ? parser->cbuffer->placed : 0;
    xr_declaration declaration = xr_parse_declarator(parser, type, modifiers);
    const xr_token *name = declaration.name;
    /* A packoffset or a register in the declarator would have counted it as placed. */
    if (parser->cbuffer && parser->cbuffer->placed == placed && !(modifiers & XR_MODIFIER_STATIC)) {
        parser->cbuffer->unplaced++;
    }
    xr_check_declaration(unit, &declaration, parser->scope ? XR_AS_LOCAL : XR_AS_GLOBAL);
    /* As in C, the name is in scope within its own initializer. */
    xr_variable *variable = declare_variable(parser, &declaration);
    xr_parse_effect_syntax(parser, declaration.type);
    if (xr_parser_accept(parser, '=')) {
        initialize(unit, variable, name, xr_parse_initializer(parser, declaration.type), statements);
    } else if (parser->scope && (modifiers & XR_MODIFIER_CONST) && !(modifiers & XR_MODIFIER_STATIC)) {
        xr_hlsl_fail(unit, name, "missing-initializer", "'%s' is const, so it needs a value",
                     name->name->text);
    }
    if (xr_type_lacks_length(variable->declaration.type)) {
        xr_hlsl_fail(unit, name, "bad-array-length", "this array needs a length, or a list of values");
    }
}

/* typedef: "typedef" modifiers type declarator ("," declarator)* ";" */
static void parse_typedef(xr_parser *parser)
{
    const unsigned modifiers = xr_parse_modifiers(parser);
    const xr_type *type = xr_parse_type(parser);
    do {
        xr_declaration alias = xr_parse_declarator(parser, type, modifiers);
        xr_check_declaration(parser->unit, &alias, XR_AS_TYPEDEF);
        if (!parser->scope && (xr_token_is(alias.name, "float") || xr_token_is(alias.name, "dword"))) {
            xr_hlsl_fail(parser->unit, alias.name, "redefinition", "the type '%s' is already defined",
                         alias.name->name->text);
        }
        if (xr_type_lacks_length(alias.type)) {
            xr_hlsl_fail(parser->unit, alias.name, "bad-array-length", "this array needs a length");
        }
        xr_symbol_declare(parser, alias.name, XR_SYMBOL_TYPE)->type = alias.type;
    } while (xr_parser_accept(parser, ','));
    xr_parser_expect(parser, ';');
}

/* declaration: typedef | struct ";" | modifiers type (function | variable ("," variable)* ";") */
void xr_parse_declaration(xr_parser *parser, xr_nodes *statements)
{
    if (xr_parser_accept(parser, XR_TOKEN_TYPEDEF)) {
        parse_typedef(parser);
        return;
    }
    unsigned modifiers = xr_parse_modifiers(parser);
    bool is_struct = xr_parser_at(parser, XR_TOKEN_STRUCT) && parser->next[1].kind != '{';
    const xr_type *type = xr_parse_type(parser);
    bool names_follow = xr_parser_at(parser, XR_TOKEN_IDENTIFIER);
    /* Two names after a struct start another declaration, so its ';' is missing. */
    if (is_struct && (!names_follow || parser->next[1].kind == XR_TOKEN_IDENTIFIER)) {
        xr_parser_expect(parser, ';');
        return;
    }
    if (names_follow && parser->next[1].kind == '(') {
        xr_check_declaration(parser->unit, &(xr_declaration){parser->next, type, .modifiers = modifiers},
                             XR_AS_FUNCTION);
        xr_parse_function(parser, type);
        return;
    }
    do {
        parse_variable(parser, type, modifiers, statements);
    } while (xr_parser_accept(parser, ','));
    xr_parser_expect(parser, ';');
}

static void parse_global(xr_parser *parser);

/* cbuffer: "cbuffer" [name] semantic effect "{" global* "}" */
static void parse_cbuffer(xr_parser *parser)
{
    const xr_token *keyword = parser->next - 1;
    xr_cbuffer cbuffer = {0}, *outer = parser->cbuffer;
    xr_parser_descend(parser);
    xr_parser_accept(parser, XR_TOKEN_IDENTIFIER);
    xr_parse_semantic(parser, NULL);
    xr_parse_effect_syntax(parser, xr_type_void());
    xr_parser_expect(parser, '{');
    parser->cbuffer = &cbuffer;
    while (!xr_parser_accept(parser, '}')) {
        parse_global(parser);
    }
    if (cbuffer.placed && cbuffer.unplaced) {
        xr_hlsl_fail(parser->unit, keyword, "bad-register",
                     "a cbuffer must give the place of all its variables, or of none");
    }
    parser->cbuffer = outer;
    parser->depth--;
}

/* global: ";" | cbuffer | attributes declaration */
static void parse_global(xr_parser *parser)
{
    if (xr_parser_accept(parser, XR_TOKEN_CBUFFER)) {
        parse_cbuffer(parser);
    } else if (!xr_parser_accept(parser, ';')) {
        const xr_token *start = parser->next;
        const size_t variables = parser->unit->globals.count;
        xr_parse_attributes(parser);
        xr_parse_declaration(parser, &(xr_nodes){0});
        if (start->kind == '[' && parser->unit->globals.count > variables && parser->next[-1].kind == ';') {
            xr_hlsl_fail(parser->unit, start, "bad-attribute", "a variable cannot have an attribute here");
        }
    }
}

/* unit: global* */
void xr_parse_unit(xr_hlsl_unit *unit)
{
    xr_parser parser = {.unit = unit, .next = unit->tokens.items};
    while (!xr_parser_at(&parser, XR_TOKEN_END)) {
        parse_global(&parser);
    }
}
