/* The parser: recursive descent over the unit's tokens, resolving names as it goes. Each function has its
 * rule above it, where [x] is optional, x* repeats, and "x" stands for itself. */
#ifndef XR_HLSL_PARSE_PARSER_H
#define XR_HLSL_PARSE_PARSER_H

#include "hlsl/check/check.h"

typedef enum xr_symbol_kind {
    XR_SYMBOL_VARIABLE = 1 << 0,
    XR_SYMBOL_FUNCTION = 1 << 1,
    XR_SYMBOL_TYPE = 1 << 2,
} xr_symbol_kind;

typedef struct xr_symbol {
    xr_symbol_kind kind;
    const xr_token *name; /* Only later tokens see it, even when a body is parsed out of turn. */
    const struct xr_scope *scope;
    bool is_loop_counter;    /* FXC leaves it in the scope around its loop, where it may be declared again. */
    struct xr_symbol *older; /* Of the same name. */
    struct xr_symbol *sibling; /* In the same scope. */
    union {
        xr_variable *variable;
        xr_function *function;
        const xr_type *type;
    };
} xr_symbol;

typedef struct xr_scope {
    struct xr_scope *outer;
    xr_symbol *symbols;
    xr_variables locals;
} xr_scope;

typedef struct xr_parser {
    xr_hlsl_unit *unit;
    const xr_token *next;
    xr_scope *scope;       /* NULL outside any function. */
    xr_function *function; /* likewise */
    uint32_t depth, loops;
    bool in_loop_header, in_switch, has_returned; /* `in_switch` counts only within the innermost loop. */
    struct xr_cbuffer *cbuffer;                   /* The one whose own variable is being declared, or NULL. */
    bool is_spared; /* An unknown name closes every scope and leaves the task, with no error. */
} xr_parser;

/* parser.c: tokens, scopes and errors */

static inline bool xr_parser_at(const xr_parser *parser, int kind)
{
    return parser->next->kind == kind;
}

bool xr_parser_accept(xr_parser *parser, int kind);

/* These fail unless that token comes next. `wanted` describes it for the message. */
const xr_token *xr_parser_require(xr_parser *parser, int kind, const char *wanted);
const xr_token *xr_parser_expect_name(xr_parser *parser, const char *wanted);
/* A punctuator of one character. */
const xr_token *xr_parser_expect(xr_parser *parser, char kind);
/* The ')' or '}' after items that commas part. */
void xr_parser_end_list(xr_parser *parser, char closing);
_Noreturn void xr_parser_fail_expected(const xr_parser *parser, const char *wanted);

/* `what` is "identifier", "function" or "type". */
_Noreturn void xr_parser_fail_unknown(const xr_parser *parser, const xr_token *name, const char *what);

/* From an opening bracket to just past its partner. */
void xr_parser_skip_brackets(xr_parser *parser, char closing);

/* Fails if "::" comes next. */
void xr_parser_refuse_qualifier(const xr_parser *parser);

void xr_parser_descend(xr_parser *parser);

void xr_scope_open(xr_parser *parser);

/* Closes the scope, as a block of those statements. */
xr_node *xr_scope_close(xr_parser *parser, const xr_token *token, const xr_nodes *statements);

xr_symbol *xr_symbol_declare(xr_parser *parser, const xr_token *name, xr_symbol_kind kind);

/* The newest symbol of one of those kinds that the token can see; or NULL. */
xr_symbol *xr_symbol_find(xr_hlsl_unit *unit, const xr_token *name, unsigned kinds);

/* The functions of that name that the token can see, newest first, leaving out `except`. */
xr_functions xr_find_overloads(xr_hlsl_unit *unit, const xr_name *name, const xr_token *from,
                               const xr_function *except);
xr_functions xr_global_overloads(xr_hlsl_unit *unit, const char *name);

/* type.c */

/* The type that the token names, if no variable hides it; or NULL. */
const xr_type *xr_type_at(xr_hlsl_unit *unit, const xr_token *token);
unsigned xr_parse_modifiers(xr_parser *parser);
const xr_type *xr_parse_type(xr_parser *parser);

/* Any "[length]"s. The first may be empty. */
const xr_type *xr_parse_array_suffix(xr_parser *parser, const xr_type *type);

/* A name, its array lengths, and what may follow a colon. */
xr_declaration xr_parse_declarator(xr_parser *parser, const xr_type *type, unsigned modifiers);

/* annotation.c */

typedef struct xr_cbuffer {
    size_t placed, unplaced; /* Its variables with and without a packoffset or a resource's register. */
} xr_cbuffer;

/* What may follow a colon. Returns the semantic, or NULL. The type is a variable's, or else NULL. */
const xr_token *xr_parse_semantic(xr_parser *parser, const xr_type *type);

/* Returns the count of an [unroll(count)], or 0. */
int32_t xr_parse_attributes(xr_parser *parser);

/* An effect file's <annotations>, and the settings of a sampler, which Unity does not read either. */
void xr_parse_effect_syntax(xr_parser *parser, const xr_type *type);

/* declaration.c */

void xr_parse_unit(xr_hlsl_unit *unit);
bool xr_parser_at_declaration(const xr_parser *parser);

/* Adds the assignments of any local initializers to the statements. */
void xr_parse_declaration(xr_parser *parser, xr_nodes *statements);

/* A value of that type, or a brace list. */
xr_node *xr_parse_initializer(xr_parser *parser, const xr_type *type);

/* function.c */

void xr_parse_function(xr_parser *parser, const xr_type *result);

/* Inside a struct: passes over a method, if one starts here. */
bool xr_parser_skip_method(xr_parser *parser);

typedef XR_LIST(const xr_token *) xr_method_starts;

/* Once the struct is complete: parses the methods that were passed over. */
void xr_parse_methods(xr_hlsl_unit *unit, xr_type *owner, const xr_method_starts *starts);

/* Visits every node that a call of the function can reach, the initializers of globals included. Bodies are
 * parsed as they are met. Each function and global that was reached has the unit's `walks` as its `walk`. */
void xr_function_walk(xr_hlsl_unit *unit, xr_function *function, xr_visitor *visit, void *context);

/* statement.c */

/* A function's body, in the scope that is open, which holds the parameters. It closes that scope. */
xr_node *xr_parse_body(xr_parser *parser);

/* expression.c */

xr_node *xr_parse_expression(xr_parser *parser);
xr_node *xr_parse_assignment(xr_parser *parser);

/* A constant expression, as one int constant. */
xr_node *xr_parse_constant(xr_parser *parser);

#endif
