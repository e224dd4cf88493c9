/* Types, structs and declarators. Whether a word is a type depends on what has been declared so far, so the
 * parser looks at the symbols to tell a cast from a group, and a constructor from a call. */
#include "hlsl/parse/parser.h"

/* A declaration of one of those kinds hides the predefined type of its name, as in "float vector = 3;". */
static const xr_type *type_of_symbol(xr_hlsl_unit *unit, const xr_token *token, unsigned kinds)
{
    if (token->kind != XR_TOKEN_IDENTIFIER) {
        return NULL;
    }
    const xr_symbol *symbol = xr_symbol_find(unit, token, kinds);
    if (symbol) {
        return symbol->kind == XR_SYMBOL_TYPE ? symbol->type : NULL;
    }
    return xr_type_predefined(unit, token->name);
}

const xr_type *xr_type_at(xr_hlsl_unit *unit, const xr_token *token)
{
    return type_of_symbol(unit, token, XR_SYMBOL_TYPE | XR_SYMBOL_VARIABLE | XR_SYMBOL_FUNCTION);
}

/* modifiers: modifier*. Such a word is a name instead if no word follows it, or if it names a type. */
unsigned xr_parse_modifiers(xr_parser *parser)
{
    unsigned modifiers = 0;
    while (parser->next->name->modifiers && xr_token_is_word(parser->next + 1) &&
           !xr_symbol_find(parser->unit, parser->next, XR_SYMBOL_TYPE)) {
        const xr_token *word = parser->next++;
        if (modifiers & word->name->modifiers &
            (XR_MODIFIER_CONST | XR_MODIFIER_STATIC | XR_MODIFIER_MAJORITY)) {
            xr_hlsl_fail(parser->unit, word, "bad-modifier", "'%s' repeats or contradicts an earlier word",
                         word->name->text);
        }
        modifiers |= word->name->modifiers;
    }
    return modifiers;
}

/* The first `inherited` members are the base's, whose names the struct may use again. */
static void add_member(xr_parser *parser, xr_members *members, size_t inherited, xr_declaration member)
{
    xr_hlsl_unit *unit = parser->unit;
    if (xr_parser_at(parser, '(')) {
        xr_hlsl_fail(unit, member.name, "unsupported",
                     "a method without its body in the struct is not supported");
    }
    if (xr_type_lacks_length(member.type)) {
        xr_hlsl_fail(unit, member.name, "bad-array-length", "this array needs a length");
    }
    if (members->count == XR_HLSL_MAX_FIELDS) {
        xr_hlsl_fail(unit, member.name, "type-too-large", "a struct may have at most %d members",
                     XR_HLSL_MAX_FIELDS);
    }
    xr_check_declaration(unit, &member, XR_AS_MEMBER);
    for (size_t i = inherited; i < members->count; i++) {
        if (members->items[i].name->name == member.name->name) {
            xr_hlsl_fail(unit, member.name, "redefinition", "the struct already has a member '%s'",
                         member.name->name->text);
        }
    }
    XR_PUSH(unit->task, *members, member);
}

/* base: [":" type]. NULL if there is none. */
static const xr_type *parse_base(xr_parser *parser)
{
    if (!xr_parser_accept(parser, ':')) {
        return NULL;
    }
    const xr_token *name = xr_parser_expect_name(parser, "a struct's name");
    const xr_type *base = xr_type_at(parser->unit, name);
    if (!base || base->kind != XR_TYPE_STRUCT) {
        xr_hlsl_fail(parser->unit, name, "type-mismatch", "'%s' is no struct", name->name->text);
    }
    return base;
}

/* members: "{" (modifiers type declarator ("," declarator)* ";" | method | ";")* "}". The base's come first.
 */
static xr_members parse_members(xr_parser *parser, const xr_type *base, xr_method_starts *methods)
{
    xr_members members = {0};
    if (base) {
        members = base->members;
        XR_COPY_LIST(parser->unit->task, members);
    }
    const size_t inherited = members.count;
    /* The members of a struct inside a cbuffer are not that buffer's variables. */
    xr_cbuffer *cbuffer = parser->cbuffer;
    parser->cbuffer = NULL;
    xr_parser_descend(parser);
    xr_parser_expect(parser, '{');
    while (!xr_parser_accept(parser, '}')) {
        if (xr_parser_accept(parser, ';')) {
            continue;
        }
        const xr_token *start = parser->next;
        /* A method may use members that come after it, so it is parsed once the struct is complete. */
        if (xr_parser_skip_method(parser)) {
            XR_PUSH(parser->unit->task, *methods, start);
            continue;
        }
        unsigned modifiers = xr_parse_modifiers(parser);
        const xr_type *type = xr_parse_type(parser);
        do {
            add_member(parser, &members, inherited, xr_parse_declarator(parser, type, modifiers));
        } while (xr_parser_accept(parser, ','));
        xr_parser_expect(parser, ';');
    }
    parser->depth--;
    parser->cbuffer = cbuffer;
    return members;
}

/* struct: "struct" [name] base members */
static const xr_type *parse_struct(xr_parser *parser)
{
    xr_hlsl_unit *unit = parser->unit;
    const xr_token *keyword = parser->next++;
    const xr_token *name =
        xr_parser_at(parser, '{') ? NULL : xr_parser_expect_name(parser, "the struct's name");
    const xr_symbol *older = name ? xr_symbol_find(unit, name, XR_SYMBOL_TYPE) : NULL;
    /* As in C, "struct S" may only name a struct that is already defined. */
    if (older && !xr_parser_at(parser, '{') && !xr_parser_at(parser, ':')) {
        if (strcmp(older->type->name, name->name->text) != 0) {
            xr_hlsl_fail(unit, name, "type-mismatch", "'%s' is a typedef, so leave out 'struct'",
                         name->name->text);
        }
        return older->type;
    }
    /* The user may define a struct that built-in text has too. The later then hides the earlier. */
    if (older && older->scope == parser->scope && !older->name->origin->built_in && !name->origin->built_in) {
        xr_hlsl_fail(unit, name, "redefinition", "the type '%s' is already defined", name->name->text);
    }
    const xr_type *base = parse_base(parser);
    xr_method_starts methods = {0};
    xr_type *type = xr_type_struct(unit, name ? name->name->text : "struct",
                                   parse_members(parser, base, &methods), keyword);
    type->base = base;
    if (name) {
        xr_symbol_declare(parser, name, XR_SYMBOL_TYPE)->type = type;
    }
    xr_parse_methods(unit, type, &methods);
    return type;
}

/* size: "," ("1" | "2" | "3" | "4") */
static uint32_t parse_dimension(xr_parser *parser)
{
    xr_parser_expect(parser, ',');
    const char *text = parser->next->name->text;
    if (text[0] < '1' || text[0] > '4' || text[1]) {
        xr_parser_fail_expected(parser, "a size from 1 to 4");
    }
    parser->next++;
    return (uint32_t)(text[0] - '0');
}

/* arguments: "<" modifiers type [size [size]] ">", after "vector", "matrix" or a texture */
static const xr_type *parse_type_arguments(xr_parser *parser, const xr_type *base)
{
    xr_parser_descend(parser);
    const xr_token *start = ++parser->next;
    xr_parse_modifiers(parser);
    const xr_type *type = xr_parse_type(parser);
    if (!xr_type_is_numeric(type)) {
        xr_hlsl_fail(parser->unit, start, "type-mismatch", "expected a type of number, not %s", type->name);
    }
    /* In Texture2D<float2>, the argument is the type that sampling gives. */
    if (base->kind == XR_TYPE_TEXTURE) {
        xr_type *texture = xr_copy(parser->unit->task, base, sizeof *base);
        texture->element = type;
        type = texture;
    } else {
        uint32_t size = parse_dimension(parser);
        type = base->kind == XR_TYPE_MATRIX
                   ? xr_type_matrix(parser->unit, type->scalar, size, parse_dimension(parser))
                   : xr_type_written_vector(parser->unit, type->scalar, size);
    }
    xr_parser_expect(parser, '>');
    parser->depth--;
    return type;
}

static _Noreturn void fail_type(const xr_parser *parser)
{
    const xr_token *token = parser->next;
    if (token->kind != XR_TOKEN_IDENTIFIER) {
        xr_parser_fail_expected(parser, "a type");
    }
    static const char *const refused[] = {
        "class", "interface", "namespace", "template", "enum",
        /* The rest belong to effect files. */
        "technique", "technique10", "technique11", "fxgroup", "string", "String", "Texture", "VertexShader",
        "PixelShader", "GeometryShader", "BlendState", "DepthStencilState", "RasterizerState"};
    if (xr_index_of(token->name->text, XR_WORDS(refused)) < XR_COUNT(refused)) {
        xr_hlsl_fail(parser->unit, token, "unsupported", "'%s' is not supported", token->name->text);
    }
    /* A word with a bracket after it is more likely a macro from a missing include than a type. */
    xr_parser_fail_unknown(parser, token, token[1].kind == '(' ? "identifier" : "type");
}

/* unsigned: "unsigned" [name], after the first word */
static const xr_type *parse_unsigned(xr_parser *parser, const xr_type *alone)
{
    const xr_type *shape = xr_type_at(parser->unit, parser->next);
    if (!shape) {
        return alone;
    }
    if (!xr_type_is_numeric(shape) || shape->scalar != XR_SCALAR_INT) {
        xr_hlsl_fail(parser->unit, parser->next, "type-mismatch", "only an int can be unsigned, not %s",
                     shape->name);
    }
    parser->next++;
    return xr_type_with_scalar(parser->unit, shape, XR_SCALAR_UINT);
}

/* Nothing can use a type that we do not support, so its arguments may be unknown. FXC's rule is that a buffer
 * holds no texture, and that a typed one holds four numbers at most. */
static void skip_unsupported_arguments(xr_parser *parser, const xr_type *container)
{
    const xr_token *name = parser->next + 1 + (parser->next[1].kind == XR_TOKEN_STRUCT);
    const xr_type *element = xr_type_at(parser->unit, name);
    /* The names of those that a shader can write to start with "RW" or "RasterizerOrdered". */
    const bool is_written = container->name[0] == 'R';
    const bool is_typed =
        strstr(container->name, "Texture") || (is_written && !strstr(container->name, "Structured"));
    bool fits = !element || !is_typed || (element->size <= 4 && element->kind != XR_TYPE_ARRAY);
    for (uint32_t i = 0; element && i < element->size && is_written; i++) {
        fits &= xr_type_leaf(element, i) != XR_SCALAR_HANDLE;
    }
    if (!fits) {
        xr_hlsl_fail(parser->unit, name, "type-mismatch", "a %s cannot hold %s", container->name,
                     element->name);
    }
    xr_hlsl_spend(parser->unit, name, element ? element->size : 0);
    xr_parser_skip_brackets(parser, '>');
}

/* type: struct | unsigned | name [arguments] */
const xr_type *xr_parse_type(xr_parser *parser)
{
    if (xr_parser_at(parser, XR_TOKEN_STRUCT)) {
        return parse_struct(parser);
    }
    const xr_token *name = parser->next;
    const xr_type *type = type_of_symbol(parser->unit, name, XR_SYMBOL_TYPE);
    if (!type) {
        fail_type(parser);
    }
    parser->next++;
    if (xr_token_is(name, "unsigned")) {
        return parse_unsigned(parser, type);
    }
    const bool takes_arguments = xr_token_is(name, "vector") || xr_token_is(name, "matrix") ||
                                 (type->scalar == XR_SCALAR_HANDLE && xr_token_is(name, type->name));
    if (!takes_arguments || !xr_parser_at(parser, '<')) {
        return type;
    }
    if (type->kind == XR_TYPE_UNSUPPORTED) {
        skip_unsupported_arguments(parser, type);
        return type;
    }
    return parse_type_arguments(parser, type);
}

/* length: constant */
static uint32_t parse_length(xr_parser *parser)
{
    const xr_node *length = xr_parse_constant(parser);
    if (length->number < 1 || length->number > XR_HLSL_MAX_TYPE_SIZE) {
        xr_hlsl_fail(parser->unit, length->token, "bad-array-length",
                     "an array's length must be from 1 to %d", XR_HLSL_MAX_TYPE_SIZE);
    }
    return (uint32_t)length->number;
}

/* suffix: ("[" [length] "]")* */
const xr_type *xr_parse_array_suffix(xr_parser *parser, const xr_type *type)
{
    const xr_token *bracket = parser->next;
    if (!xr_parser_accept(parser, '[')) {
        return type;
    }
    xr_parser_descend(parser);
    uint32_t length = xr_parser_at(parser, ']') ? 0 : parse_length(parser);
    xr_parser_expect(parser, ']');
    /* "float a[2][3]" is two of float[3], so the later brackets are applied first. */
    const xr_type *element = xr_parse_array_suffix(parser, type);
    parser->depth--;
    if (xr_type_lacks_length(element)) {
        xr_hlsl_fail(parser->unit, bracket, "bad-array-length",
                     "only an array's first length may be left out");
    }
    return xr_type_array(parser->unit, element, length, bracket);
}

/* declarator: name suffix semantic */
xr_declaration xr_parse_declarator(xr_parser *parser, const xr_type *type, unsigned modifiers)
{
    xr_declaration declaration = {.name = xr_parser_expect_name(parser, "a name"), .modifiers = modifiers};
    if (type->kind == XR_TYPE_VOID && !xr_parser_at(parser, '(')) {
        xr_hlsl_fail(parser->unit, declaration.name, "type-mismatch", "only a function may be void");
    }
    declaration.type = xr_parse_array_suffix(parser, type);
    declaration.semantic = xr_parse_semantic(parser, declaration.type);
    return declaration;
}
