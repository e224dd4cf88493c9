/* Expressions, from the tightest binding at the top of this file to the loosest. The checker makes each node
 * as soon as its operands are parsed, so every node has its type at once, and there is no second pass. */
#include "hlsl/lower/lower.h"
#include "hlsl/parse/parser.h"

static xr_node *parse_unary(xr_parser *parser);

/* arguments: "(" [assignment ("," assignment)*] ")". For a method, the object goes before them. */
static xr_nodes parse_arguments(xr_parser *parser, xr_node *object)
{
    xr_nodes arguments = {0};
    if (object) {
        XR_PUSH(parser->unit->task, arguments, object);
    }
    xr_parser_expect(parser, '(');
    for (bool more = !xr_parser_at(parser, ')'); more; more = xr_parser_accept(parser, ',')) {
        XR_PUSH(parser->unit->task, arguments, xr_parse_assignment(parser));
    }
    xr_parser_end_list(parser, ')');
    return arguments;
}

/* note: "__note" "(" string "," string ")" | "__unsupported" "(" string ")" */
static xr_node *parse_note(xr_parser *parser, const xr_token *name, int strings)
{
    for (int i = 0; i < strings; i++) {
        xr_parser_expect(parser, i ? ',' : '(');
        xr_parser_require(parser, XR_TOKEN_STRING, "a string");
    }
    xr_parser_expect(parser, ')');
    return XR_NEW_NODE(parser->unit, XR_NODE_NOTE, .token = name);
}

/* "this" inside a method, or else NULL. */
static xr_node *own_object(const xr_parser *parser, const xr_token *token)
{
    const xr_function *function = parser->function;
    return function && function->is_method
               ? xr_check_variable(parser->unit, token, function->parameters.items[0])
               : NULL;
}

/* call: note | name arguments */
static xr_node *parse_call(xr_parser *parser)
{
    const xr_token *name = parser->next++;
    bool is_note = xr_token_is(name, "__note");
    if (is_note || xr_token_is(name, "__unsupported")) {
        return parse_note(parser, name, is_note ? 2 : 1);
    }
    xr_node *object = own_object(parser, name);
    if (object && xr_methods_named(parser->unit, object->type, name).count) {
        xr_nodes arguments = parse_arguments(parser, object);
        return xr_check_method(parser->unit, name, &arguments);
    }
    /* A variable does not hide a function, so "float step = step(a, b);" works. Nor does a function hide the
     * intrinsic that it wraps. */
    const bool is_intrinsic = xr_intrinsic_find(name->name->text) != NULL;
    const xr_functions overloads =
        xr_find_overloads(parser->unit, name->name, name, is_intrinsic ? parser->function : NULL);
    /* An unknown name is reported before its arguments are read. It is most likely a macro from a missing
     * include, whose arguments need not be expressions. Only the checker knows the tex* functions. */
    if (!overloads.count && !is_intrinsic && !xr_starts_with(name->name->text, "tex")) {
        xr_parser_fail_unknown(parser, name, "function");
    }
    xr_nodes arguments = parse_arguments(parser, NULL);
    xr_node *call = xr_check_call(parser->unit, name, &overloads, &arguments);
    if (!call) {
        xr_parser_fail_unknown(parser, name, "function");
    }
    return call;
}

/* variable: name | "this". A method's members hide the globals. */
static xr_node *parse_variable_name(xr_parser *parser)
{
    const xr_token *name = parser->next++;
    const xr_symbol *symbol = xr_symbol_find(parser->unit, name, XR_SYMBOL_VARIABLE);
    xr_node *object = symbol && symbol->scope ? NULL : own_object(parser, name);
    if (object && xr_type_member(object->type, name->name)) {
        return xr_check_member(parser->unit, name, object);
    }
    if (object && xr_token_is(name, "this")) {
        return object;
    }
    if (!symbol) {
        xr_parser_fail_unknown(parser, name, "identifier");
    }
    return xr_check_variable(parser->unit, name, symbol->variable);
}

/* named: type arguments | call | variable */
static xr_node *parse_named(xr_parser *parser)
{
    const xr_token *name = parser->next;
    if (xr_type_at(parser->unit, name)) {
        const xr_type *type = xr_parse_type(parser);
        xr_nodes pieces = parse_arguments(parser, NULL);
        return xr_check_construct(parser->unit, name, type, &pieces);
    }
    return name[1].kind == '(' ? parse_call(parser) : parse_variable_name(parser);
}

/* primary: number | "true" | "false" | "(" expression ")" | named */
static xr_node *parse_primary(xr_parser *parser)
{
    const xr_token *token = parser->next;
    if (xr_parser_accept(parser, XR_TOKEN_NUMBER)) {
        xr_literal literal = xr_literal_read(parser->unit, token);
        return xr_check_constant(parser->unit, token, literal.scalar, literal.value);
    }
    if (xr_parser_accept(parser, XR_TOKEN_TRUE) || xr_parser_accept(parser, XR_TOKEN_FALSE)) {
        return xr_check_constant(parser->unit, token, XR_SCALAR_BOOL, token->kind == XR_TOKEN_TRUE);
    }
    if (xr_parser_accept(parser, '(')) {
        xr_node *inner = xr_parse_expression(parser);
        xr_parser_expect(parser, ')');
        return inner;
    }
    if (token->kind != XR_TOKEN_IDENTIFIER) {
        xr_parser_fail_expected(parser, "an expression");
    }
    return parse_named(parser);
}

/* "++" and "--" are "+= 1" and "-= 1". The token's name has the operation. */
static xr_node *step_by_one(xr_hlsl_unit *unit, const xr_token *sign, xr_node *target)
{
    return xr_check_assign(unit, sign, target, xr_check_constant(unit, sign, XR_SCALAR_INT, 1));
}

/* selection: name [arguments], after a "." */
static xr_node *parse_selection(xr_parser *parser, xr_node *object)
{
    const xr_token *name = xr_parser_expect_name(parser, "a member or a swizzle");
    if (!xr_parser_at(parser, '(')) {
        return xr_check_member(parser->unit, name, object);
    }
    const xr_nodes arguments = parse_arguments(parser, object);
    return xr_check_method(parser->unit, name, &arguments);
}

/* postfix: primary ("." selection | "[" expression "]" | "++" | "--")* */
static xr_node *parse_postfix(xr_parser *parser)
{
    xr_node *node = parse_primary(parser);
    for (;;) {
        const xr_token *token = parser->next;
        if (xr_parser_accept(parser, '.')) {
            node = parse_selection(parser, node);
        } else if (xr_parser_accept(parser, '[')) {
            node = xr_check_index(parser->unit, token, node, xr_parse_expression(parser));
            xr_parser_expect(parser, ']');
        } else if (xr_parser_accept(parser, XR_TOKEN_INCREMENT) ||
                   xr_parser_accept(parser, XR_TOKEN_DECREMENT)) {
            node = step_by_one(parser->unit, token, node);
            node->is_postfix = true;
        } else {
            return node;
        }
    }
}

/* cast: "(" modifiers type suffix ")" unary. NULL if the bracket starts something else. */
static xr_node *parse_cast(xr_parser *parser)
{
    const xr_token *bracket = parser->next++;
    xr_parse_modifiers(parser);
    const bool has_type = xr_parser_at(parser, XR_TOKEN_STRUCT) || xr_type_at(parser->unit, parser->next);
    const xr_type *type = has_type ? xr_parse_type(parser) : NULL;
    /* In "(float2(a, b) * c)" the type begins a constructor, so the bracket is read again as a group. */
    if (!type || xr_parser_at(parser, '(')) {
        parser->next = bracket;
        return NULL;
    }
    type = xr_parse_array_suffix(parser, type);
    xr_parser_expect(parser, ')');
    return xr_check_cast(parser->unit, bracket, parse_unary(parser), type);
}

/* unary: ("+" | "-" | "!" | "~" | "++" | "--") unary | cast | postfix */
static xr_node *parse_unary(xr_parser *parser)
{
    xr_parser_descend(parser);
    const xr_token *token = parser->next;
    xr_node *node = NULL;
    if (token->kind == '+' || token->kind == '-' || token->kind == '!' || token->kind == '~') {
        parser->next++;
        node = xr_check_unary(parser->unit, token, parse_unary(parser));
    } else if (xr_parser_accept(parser, XR_TOKEN_INCREMENT) || xr_parser_accept(parser, XR_TOKEN_DECREMENT)) {
        node = step_by_one(parser->unit, token, parse_unary(parser));
    } else if (token->kind == '(') {
        node = parse_cast(parser);
    }
    node = node ? node : parse_postfix(parser);
    parser->depth--;
    return node;
}

/* binary: unary (operator unary)*, for the operators that bind tighter than `looser`. This is precedence
 * climbing: the right side takes only what binds tighter than this operator, so equal ones group to the
 * left. */
static xr_node *parse_binary(xr_parser *parser, int looser)
{
    xr_node *left = parse_unary(parser);
    while (parser->next->name->precedence > looser) {
        const xr_token *sign = parser->next++;
        xr_node *right = parse_binary(parser, sign->name->precedence);
        left = xr_check_binary(parser->unit, sign, left, right);
    }
    return left;
}

/* assignment: binary ["?" expression ":" assignment | ("=" | "+=" | ...) assignment] */
xr_node *xr_parse_assignment(xr_parser *parser)
{
    xr_node *node = parse_binary(parser, 0);
    const xr_token *token = parser->next;
    xr_parser_descend(parser);
    if (xr_parser_accept(parser, '?')) {
        xr_node *if_true = xr_parse_expression(parser);
        xr_parser_expect(parser, ':');
        node = xr_check_choice(parser->unit, token, node, if_true, xr_parse_assignment(parser));
    } else if (xr_parser_accept(parser, '=') || xr_parser_accept(parser, XR_TOKEN_COMPOUND_ASSIGN)) {
        node = xr_check_assign(parser->unit, token, node, xr_parse_assignment(parser));
    }
    parser->depth--;
    return node;
}

/* expression: assignment ("," assignment)* */
xr_node *xr_parse_expression(xr_parser *parser)
{
    xr_node *node = xr_parse_assignment(parser);
    while (xr_parser_at(parser, ',')) {
        const xr_token *comma = parser->next++;
        xr_node *second = xr_parse_assignment(parser);
        node = XR_NEW_NODE(parser->unit, XR_NODE_COMMA, comma, second->type, XR_CHILDREN(node, second));
    }
    return node;
}

/* constant: assignment */
xr_node *xr_parse_constant(xr_parser *parser)
{
    const xr_token *start = parser->next;
    xr_node *node = xr_check_integer(parser->unit, xr_parse_assignment(parser));
    int32_t number;
    if (!xr_fold_integer(parser->unit, node, &number)) {
        xr_hlsl_fail(parser->unit, start, "not-constant",
                     "this must be a constant, made of numbers, const variables, operators and intrinsics");
    }
    return xr_check_constant(parser->unit, node->token, XR_SCALAR_INT, number);
}
