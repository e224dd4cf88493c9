/* Statements, and the scopes that they open. */
#include "hlsl/parse/parser.h"

static void parse_statement(xr_parser *parser, xr_nodes *statements);

/* Whether the block that began at `opening` ends here. */
static bool accept_closing(xr_parser *parser, const xr_token *opening)
{
    if (xr_parser_at(parser, XR_TOKEN_END)) {
        xr_hlsl_fail(parser->unit, opening, "syntax", "this '{' has no closing '}'");
    }
    return xr_parser_accept(parser, '}');
}

/* block: "{" statement* "}" */
xr_node *xr_parse_body(xr_parser *parser)
{
    const xr_token *opening = xr_parser_expect(parser, '{');
    xr_nodes statements = {0};
    while (!accept_closing(parser, opening)) {
        parse_statement(parser, &statements);
    }
    return xr_scope_close(parser, opening, &statements);
}

/* The body of an if or a loop, which is a scope even without braces. */
static xr_node *parse_branch_body(xr_parser *parser)
{
    const xr_token *start = parser->next;
    xr_scope_open(parser);
    xr_nodes statements = {0};
    parse_statement(parser, &statements);
    xr_node *block = xr_scope_close(parser, start, &statements);
    /* A lone statement that declares nothing needs no block, which keeps the tree shallow. */
    return block->count == 1 && !block->locals->count ? block->children[0] : block;
}

/* Inside it, a break or a continue belongs to this loop, and not to a switch around it. */
static xr_node *parse_loop_body(xr_parser *parser)
{
    const bool in_switch = parser->in_switch;
    parser->in_switch = false;
    parser->loops++;
    xr_node *body = parse_branch_body(parser);
    parser->loops--;
    parser->in_switch = in_switch;
    return body;
}

/* condition: "(" expression ")" */
static xr_node *parse_condition(xr_parser *parser)
{
    xr_parser_expect(parser, '(');
    xr_node *condition = xr_check_condition(parser->unit, xr_parse_expression(parser));
    xr_parser_expect(parser, ')');
    return condition;
}

/* if: "if" condition statement ["else" statement]. A chain of "else if" is read in a loop, so that it counts
 * as one level of nesting. Its nodes are then made from the last to the first. */
static xr_node *parse_if(xr_parser *parser)
{
    typedef struct branch {
        const xr_token *keyword;
        xr_node *condition, *then;
    } branch;
    XR_LIST(branch) branches = {0};
    bool has_else;
    do {
        const xr_token *keyword = parser->next++;
        xr_node *condition = parse_condition(parser);
        XR_PUSH(parser->unit->task, branches, (branch){keyword, condition, parse_branch_body(parser)});
        has_else = xr_parser_accept(parser, XR_TOKEN_ELSE);
    } while (has_else && xr_parser_at(parser, XR_TOKEN_IF));
    xr_node *rest = has_else ? parse_branch_body(parser) : NULL;
    while (branches.count) {
        const branch last = branches.items[--branches.count];
        rest =
            XR_NEW_NODE(parser->unit, XR_NODE_IF, last.keyword, XR_CHILDREN(last.condition, last.then, rest));
    }
    return rest;
}

/* while: "while" condition statement */
static xr_node *parse_while(xr_parser *parser)
{
    const xr_token *keyword = parser->next++;
    xr_node *condition = parse_condition(parser);
    xr_node *body = parse_loop_body(parser);
    return XR_NEW_NODE(parser->unit, XR_NODE_LOOP, keyword, XR_CHILDREN(body, NULL, condition));
}

/* do: "do" statement "while" condition ";" */
static xr_node *parse_do(xr_parser *parser)
{
    const xr_token *keyword = parser->next++;
    xr_node *body = parse_loop_body(parser);
    xr_parser_require(parser, XR_TOKEN_WHILE, "'while'");
    xr_node *condition = parse_condition(parser);
    xr_parser_expect(parser, ';');
    return XR_NEW_NODE(parser->unit, XR_NODE_LOOP, keyword, XR_CHILDREN(body, NULL, condition));
}

/* simple: declaration | [expression] ";" */
static void parse_simple(xr_parser *parser, xr_nodes *statements)
{
    if (xr_parser_at_declaration(parser)) {
        xr_parse_declaration(parser, statements);
    } else if (!xr_parser_accept(parser, ';')) {
        xr_node *expression = xr_parse_expression(parser);
        xr_parser_expect(parser, ';');
        XR_PUSH(parser->unit->task, *statements, expression);
    }
}

/* for: "for" "(" simple [expression] ";" [expression] ")" statement. The first part joins the statements
 * around the loop, as FXC leaves its variables in that scope. */
static xr_node *parse_for(xr_parser *parser, xr_nodes *statements)
{
    const xr_token *keyword = parser->next++;
    xr_parser_expect(parser, '(');
    parser->in_loop_header = true;
    parse_simple(parser, statements);
    parser->in_loop_header = false;
    xr_node *condition =
        xr_parser_at(parser, ';') ? NULL : xr_check_condition(parser->unit, xr_parse_expression(parser));
    xr_parser_expect(parser, ';');
    xr_node *step = xr_parser_at(parser, ')') ? NULL : xr_parse_expression(parser);
    xr_parser_expect(parser, ')');
    xr_node *body = parse_loop_body(parser);
    return XR_NEW_NODE(parser->unit, XR_NODE_LOOP, keyword, XR_CHILDREN(body, step, condition));
}

/* case: ("case" constant | "default") ":" */
static xr_node *parse_case(xr_parser *parser, xr_map *labels)
{
    const xr_token *keyword = parser->next++;
    xr_node *label = keyword->kind == XR_TOKEN_CASE ? xr_parse_constant(parser) : NULL;
    /* The labels so far are a set of doubles. The default takes a key of the same size that no int has: the
     * eight bytes of its own name. */
    const void *key = label ? (const void *)&label->number : "default";
    if (!xr_map_add(parser->unit->task, labels, key, sizeof(double))) {
        xr_hlsl_fail(parser->unit, keyword, "redefinition", "the switch already has this case");
    }
    xr_parser_expect(parser, ':');
    return XR_NEW_NODE(parser->unit, XR_NODE_CASE, keyword, XR_CHILDREN(label));
}

/* switch: "switch" "(" expression ")" "{" (case | statement)* "}" */
static xr_node *parse_switch(xr_parser *parser)
{
    xr_hlsl_unit *unit = parser->unit;
    const xr_token *keyword = parser->next++;
    xr_nodes children = {0};
    xr_parser_expect(parser, '(');
    XR_PUSH(unit->task, children, xr_check_integer(unit, xr_parse_expression(parser)));
    xr_parser_expect(parser, ')');
    const xr_token *opening = xr_parser_expect(parser, '{');
    xr_scope_open(parser);
    xr_map labels = {0};
    const bool in_switch = parser->in_switch;
    parser->in_switch = true;
    while (!accept_closing(parser, opening)) {
        if (xr_parser_at(parser, XR_TOKEN_CASE) || xr_parser_at(parser, XR_TOKEN_DEFAULT)) {
            XR_PUSH(unit->task, children, parse_case(parser, &labels));
        } else {
            parse_statement(parser, &children);
        }
    }
    parser->in_switch = in_switch;
    xr_node *node =
        XR_NEW_NODE(unit, XR_NODE_SWITCH, keyword, .children = children.items, .count = children.count);
    xr_check_switch(unit, node);
    /* The variables that the cases declare belong to a block around the switch, as any case may use them. */
    return xr_scope_close(parser, keyword, &(xr_nodes){&node, 1, 1});
}

/* return: "return" [expression] ";" */
static xr_node *parse_return(xr_parser *parser)
{
    const xr_token *keyword = parser->next++;
    const xr_declaration *function = &parser->function->declaration;
    xr_node *value = NULL;
    if (!xr_parser_at(parser, ';') && function->type->kind == XR_TYPE_VOID) {
        xr_hlsl_fail(parser->unit, keyword, "type-mismatch", "'%s' is void, so it cannot return a value",
                     function->name->name->text);
    } else if (!xr_parser_at(parser, ';')) {
        value = xr_check_convert(parser->unit, xr_parse_expression(parser), function->type);
    } else if (function->type->kind != XR_TYPE_VOID) {
        xr_hlsl_fail(parser->unit, keyword, "missing-return", "'%s' must return a %s",
                     function->name->name->text, function->type->name);
    }
    xr_parser_expect(parser, ';');
    parser->has_returned = true;
    return XR_NEW_NODE(parser->unit, XR_NODE_RETURN, keyword, XR_CHILDREN(value));
}

/* jump: ("break" | "continue" | "discard") ";" */
static xr_node *parse_jump(xr_parser *parser, xr_node_kind kind, bool is_allowed)
{
    const xr_token *keyword = parser->next++;
    if (!is_allowed) {
        xr_hlsl_fail(parser->unit, keyword, "syntax", "this '%s' is in no loop", keyword->name->text);
    }
    if (kind == XR_NODE_CONTINUE && parser->in_switch) {
        xr_hlsl_fail(parser->unit, keyword, "syntax", "HLSL does not allow 'continue' inside a switch");
    }
    xr_parser_expect(parser, ';');
    return XR_NEW_NODE(parser->unit, kind, .token = keyword);
}

/* NULL if the statement is a simple one. */
static xr_node *parse_compound(xr_parser *parser, xr_nodes *statements)
{
    switch (parser->next->kind) {
    case '{': xr_scope_open(parser); return xr_parse_body(parser);
    case XR_TOKEN_IF: return parse_if(parser);
    case XR_TOKEN_WHILE: return parse_while(parser);
    case XR_TOKEN_DO: return parse_do(parser);
    case XR_TOKEN_FOR: return parse_for(parser, statements);
    case XR_TOKEN_SWITCH: return parse_switch(parser);
    case XR_TOKEN_RETURN: return parse_return(parser);
    case XR_TOKEN_BREAK: return parse_jump(parser, XR_NODE_BREAK, parser->loops || parser->in_switch);
    case XR_TOKEN_CONTINUE: return parse_jump(parser, XR_NODE_CONTINUE, parser->loops);
    case XR_TOKEN_DISCARD: return parse_jump(parser, XR_NODE_DISCARD, true);
    default: return NULL;
    }
}

/* FXC ends a loop marked [unroll(n)] after n turns. So it gets a hidden counter, and its condition becomes
 * "condition && --counter". */
static xr_node *bound_turns(xr_parser *parser, const xr_node *loop, int32_t turns, xr_nodes *statements)
{
    xr_hlsl_unit *unit = parser->unit;
    const xr_token *at = loop->token;
    /* A "for" or a "while" also tests its condition before the first turn, so its counter starts one
     * higher. */
    xr_node *first = xr_check_constant(unit, at, XR_SCALAR_INT, (double)turns + (at->kind != XR_TOKEN_DO));
    xr_variable *variable = XR_NEW(unit->task, xr_variable);
    variable->declaration = (xr_declaration){.name = at, .type = first->type};
    XR_PUSH(unit->task, parser->scope->locals, variable);
    xr_node *counter = xr_check_variable(unit, at, variable);
    XR_PUSH(unit->task, *statements,
            XR_NEW_NODE(unit, XR_NODE_ASSIGN, at, first->type, XR_CHILDREN(counter, first)));

    xr_node *one = xr_check_constant(unit, at, XR_SCALAR_INT, 1);
    xr_node *left =
        XR_NEW_NODE(unit, XR_NODE_ASSIGN, at, first->type, XR_CHILDREN(counter, one), .operation = '-');
    xr_node *condition = xr_check_condition(unit, left);
    if (loop->children[2]) {
        condition = XR_NEW_NODE(unit, XR_NODE_BINARY, at, condition->type,
                                XR_CHILDREN(loop->children[2], condition), .operation = XR_TOKEN_AND);
    }
    return XR_NEW_NODE(unit, XR_NODE_LOOP, at, XR_CHILDREN(loop->children[0], loop->children[1], condition));
}

/* statement: attributes (block | if | while | do | for | switch | return | jump | simple) */
static void parse_statement(xr_parser *parser, xr_nodes *statements)
{
    xr_parser_descend(parser);
    const int32_t turns = xr_parse_attributes(parser);
    xr_node *statement = parse_compound(parser, statements);
    if (turns > 0 && statement && statement->kind == XR_NODE_LOOP) {
        statement = bound_turns(parser, statement, turns, statements);
    }
    if (statement) {
        XR_PUSH(parser->unit->task, *statements, statement);
    } else {
        parse_simple(parser, statements);
    }
    parser->depth--;
}
