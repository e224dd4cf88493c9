/* The preprocessor: lexer.c makes tokens, directive.c reads files, macro.c expands what they hold, and
 * condition.c decides #if. */
#ifndef XR_HLSL_PREPROCESS_PREPROCESSOR_H
#define XR_HLSL_PREPROCESS_PREPROCESSOR_H

#include "hlsl/unit.h"

typedef struct xr_lexer {
    xr_hlsl_unit *unit;
    const xr_hlsl_span *origin;
    const char *at, *end;
} xr_lexer;

xr_lexer xr_lex_begin(xr_hlsl_unit *unit, const xr_hlsl_span *span);
xr_token xr_lex(xr_lexer *lexer);

/* Passes the rest of the line and its end, without making tokens. */
void xr_lex_skip_line(xr_lexer *lexer);

/* From the start of a line, goes to the next '#' that begins one, or to the end. */
void xr_lex_seek_directive(xr_lexer *lexer);

typedef struct xr_macro {
    /* Most built-in macros are never used, so a definition is read only when it is needed. */
    xr_lexer definition;
    bool is_read;
    bool takes_arguments, is_variadic;
    bool is_expanding;
    XR_LIST(const xr_name *) parameters;
    xr_tokens body;
} xr_macro;

/* From "#pragma rewrite_call". */
typedef struct xr_rewrite {
    const xr_name *first_argument;
    xr_name *replacement;
} xr_rewrite;

/* Tokens that come before any more of the file. */
typedef struct xr_expansion {
    const xr_token *next, *end;
    xr_macro *macro;
    bool is_enclosed; /* Nothing beyond it may be read. */
} xr_expansion;

/* What may keep a file from being read again. */
typedef struct xr_included {
    bool is_once;         /* It has "#pragma once". */
    const xr_name *guard; /* All of it lies inside one #ifndef of this name. */
} xr_included;

typedef struct xr_open_file {
    xr_lexer lexer;
    xr_included *included; /* NULL for a span. */
    bool is_mid_line, has_begun;
    size_t outer_conditionals;
} xr_open_file;

typedef struct xr_conditional {
    xr_token directive;
    const xr_name *guard; /* For an #ifndef that begins its file, until it has another branch. */
    bool is_taking, has_taken, has_else;
} xr_conditional;

typedef struct xr_preprocessor {
    xr_hlsl_unit *unit;
    bool directives_only;
    XR_LIST(xr_open_file) files;
    XR_LIST(xr_conditional) conditionals;
    XR_LIST(xr_expansion) expansions;
    xr_map included; /* From a path to an xr_included. */
    uint32_t include_count, depth;
    bool in_condition; /* "defined" is an operator. */
    const xr_name *defined, *line;
    xr_token lookahead; /* Read from a file and put back, unless its name is NULL. */
} xr_preprocessor;

/* Makes a unit, with its directives and, unless those alone are wanted, its tokens. */
xr_hlsl_unit *xr_hlsl_preprocess(xr_task *task, const xr_hlsl_input *input, bool directives_only);

/* The next token of text, after obeying any directives before it. */
xr_token xr_preprocessor_read_file(xr_preprocessor *preprocessor);

/* The rest of the line, with no macro expanded. */
xr_tokens xr_read_line(xr_hlsl_unit *unit, xr_lexer *lexer);

/* Reads a name from the lexer, and takes the rest of the line as its definition. */
void xr_macro_define(xr_preprocessor *preprocessor, xr_lexer *lexer);

/* The next token, with macros expanded. */
xr_token xr_macro_next(xr_preprocessor *preprocessor);

xr_tokens xr_macro_expand_list(xr_preprocessor *preprocessor, const xr_tokens *tokens, const xr_token *at);

/* What the name comes to through macros of one token. */
const xr_name *xr_macro_alias(xr_hlsl_unit *unit, const xr_name *name);

/* The tokens as text, with one space wherever there were blanks. */
const char *xr_tokens_spelling(xr_hlsl_unit *unit, const xr_token *tokens, size_t count);

bool xr_condition_holds(xr_preprocessor *preprocessor, const xr_token *directive, const xr_tokens *line);

#endif
