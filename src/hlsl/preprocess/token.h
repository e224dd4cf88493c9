/* Names, tokens, and the lexer that makes them. */
#ifndef XR_HLSL_PREPROCESS_TOKEN_H
#define XR_HLSL_PREPROCESS_TOKEN_H

#include "hlsl/compile.h"

/* A punctuator of one character is that character. */
typedef enum xr_token_kind {
    XR_TOKEN_END = 0,
    XR_TOKEN_NEWLINE = '\n',
    XR_TOKEN_NUMBER = 128,
    XR_TOKEN_STRING,
    XR_TOKEN_STRAY, /* A character that HLSL has no use for. */
    XR_TOKEN_PASTE,
    XR_TOKEN_ELLIPSIS,
    XR_TOKEN_INCREMENT,
    XR_TOKEN_DECREMENT,
    XR_TOKEN_SHIFT_LEFT,
    XR_TOKEN_SHIFT_RIGHT,
    XR_TOKEN_LESS_EQUAL,
    XR_TOKEN_GREATER_EQUAL,
    XR_TOKEN_EQUAL,
    XR_TOKEN_NOT_EQUAL,
    XR_TOKEN_AND,
    XR_TOKEN_OR,
    XR_TOKEN_COMPOUND_ASSIGN,
    /* From here on, all are words, and may name macros. */
    XR_TOKEN_IDENTIFIER,
    XR_TOKEN_BREAK,
    XR_TOKEN_CASE,
    XR_TOKEN_CBUFFER,
    XR_TOKEN_CONTINUE,
    XR_TOKEN_DEFAULT,
    XR_TOKEN_DISCARD,
    XR_TOKEN_DO,
    XR_TOKEN_ELSE,
    XR_TOKEN_FALSE,
    XR_TOKEN_FOR,
    XR_TOKEN_IF,
    XR_TOKEN_RETURN,
    XR_TOKEN_STRUCT,
    XR_TOKEN_SWITCH,
    XR_TOKEN_TRUE,
    XR_TOKEN_TYPEDEF,
    XR_TOKEN_WHILE,
} xr_token_kind;

/* The words that may come before a type. None is reserved: shaders do name variables "sample" and "point". */
typedef enum xr_modifier {
    XR_MODIFIER_STATIC = 1 << 0,
    XR_MODIFIER_CONST = 1 << 1,
    XR_MODIFIER_UNIFORM = 1 << 2,
    XR_MODIFIER_IN = 1 << 3,
    XR_MODIFIER_OUT = 1 << 4,
    XR_MODIFIER_FLAT = 1 << 5,
    XR_MODIFIER_SCREEN = 1 << 6,
    XR_MODIFIER_CENTROID = 1 << 7,
    XR_MODIFIER_MAJORITY =
        1 << 8, /* row_major and column_major: only a buffer's layout, which we have not. */
    XR_MODIFIER_NORMALISED = 1 << 9,
    XR_MODIFIER_IGNORED = 1 << 10,
} xr_modifier;

/* A spelling, with all that it means. A unit has one for each, so names are compared as pointers. */
typedef struct xr_name {
    const char *text;
    uint32_t length;
    uint8_t kind;       /* xr_token_kind */
    uint8_t operation;  /* For "+=", the kind of "+". */
    uint16_t modifiers; /* xr_modifier */
    bool type_sought;   /* Whether `type` has been filled in. */
    uint8_t directive;  /* What it means after a '#': 0, or a row of the table in directive.c, from 1. */
    uint32_t hash;
    struct xr_name *next; /* In its bucket of the unit's table. */
    const struct xr_type *type;
    struct xr_macro *macro;
    const struct xr_rewrite *rewrite;
    struct xr_symbol *symbol; /* The newest declaration in scope. */
} xr_name;

/* A span, or one inclusion of a file. */
typedef struct xr_text_origin {
    const xr_source *source;
    bool built_in;
    xr_place blame;
} xr_text_origin;

/* A token from a macro's body stands where the macro was used. */
typedef struct xr_token {
    xr_name *name;
    const xr_text_origin *origin;
    uint32_t offset;
    uint8_t kind; /* xr_token_kind */
    bool after_blank;
    bool never_expand; /* It was met inside the expansion of its own macro. */
} xr_token;

typedef XR_LIST(xr_token) xr_tokens;

typedef struct xr_lexer {
    xr_hlsl_unit *unit;
    const xr_text_origin *origin;
    const char *at, *end;
} xr_lexer;

xr_lexer xr_lex_begin(xr_hlsl_unit *unit, const xr_hlsl_span *span);
xr_token xr_lex(xr_lexer *lexer);

/* Passes the rest of the line and its end, without making tokens. */
void xr_lex_skip_line(xr_lexer *lexer);

/* From the start of a line, goes to the next '#' that begins one, or to the end. */
void xr_lex_seek_directive(xr_lexer *lexer);

/* How tightly a binary operator binds, from 1 for "||"; 0 for any other token. */
int xr_operator_precedence(xr_token_kind kind);

static inline bool xr_token_is_word(const xr_token *token)
{
    return token->kind >= XR_TOKEN_IDENTIFIER;
}

static inline bool xr_token_ends_line(const xr_token *token)
{
    return token->kind == XR_TOKEN_NEWLINE || token->kind == XR_TOKEN_END;
}

#endif
