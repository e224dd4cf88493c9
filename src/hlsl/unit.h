/* What all the stages of the compiler share: names, tokens, limits and the placing of errors. */
#ifndef XR_HLSL_UNIT_H
#define XR_HLSL_UNIT_H

#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "hlsl/compile.h"

/* docs/limits.md lists these. */
enum {
    XR_HLSL_MAX_FILE_SIZE = 16 << 20,
    XR_HLSL_MAX_INCLUDES = 4096,
    XR_HLSL_MAX_TOKENS = 1 << 20,
    XR_HLSL_MAX_NESTING = 128, /* of includes, macro arguments, brackets and statements */
    XR_HLSL_MAX_TREE_DEPTH = 512,
    XR_HLSL_MAX_INLINED_DEPTH = 1024,
    XR_HLSL_MAX_TYPE_DEPTH = 32,
    XR_HLSL_MAX_TYPE_SIZE = 1 << 16,
    XR_HLSL_MAX_FIELDS = 256, /* members of a struct; parameters of a function or a macro */
    XR_HLSL_MAX_WORK = 1 << 26,
};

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
    XR_MODIFIER_MAJORITY = 1 << 8,   /* row_major and column_major. These last three change no result. */
    XR_MODIFIER_NORMALISED = 1 << 9, /* snorm and unorm */
    XR_MODIFIER_IGNORED = 1 << 10,
} xr_modifier;

/* A spelling, with all that it means. A unit has one for each, so names are compared as pointers. */
typedef struct xr_name {
    const char *text;
    uint32_t length;
    uint8_t kind;       /* xr_token_kind */
    uint8_t operation;  /* For "+=", the kind of "+". */
    uint8_t precedence; /* How tightly a binary operator binds, from 1 for "||"; else 0. */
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

/* A token from a macro's body stands where the macro was used. */
typedef struct xr_token {
    xr_name *name;
    const xr_hlsl_span *origin; /* Each inclusion of a file has a span of its own. */
    uint32_t offset;
    uint8_t kind; /* xr_token_kind */
    bool after_blank;
    bool never_expand; /* It was met inside the expansion of its own macro. */
} xr_token;

typedef XR_LIST(xr_token) xr_tokens;

static inline bool xr_token_is_word(const xr_token *token)
{
    return token->kind >= XR_TOKEN_IDENTIFIER;
}

static inline bool xr_token_is(const xr_token *token, const char *text)
{
    return strcmp(token->name->text, text) == 0;
}

static inline xr_place xr_token_place(const xr_token *token)
{
    return (xr_place){token->origin->source, token->offset};
}

static inline bool xr_token_ends_line(const xr_token *token)
{
    return token->kind == XR_TOKEN_NEWLINE || token->kind == XR_TOKEN_END;
}

/* One text on its way through the compiler. */
struct xr_hlsl_unit {
    xr_task *task;
    xr_hlsl_input input;          /* What it points to lasts only as long as the preprocessor. */
    XR_LIST(xr_name *) spellings; /* Every name, in the order met. */
    xr_name **buckets;            /* The same, as a hash table. */
    size_t bucket_count;
    xr_name *characters[128];                     /* The names of one character, which need no hashing. */
    const struct xr_type *numeric_types[7][6][4]; /* By scalar, shape and columns. */
    xr_hlsl_directives directives;
    xr_tokens tokens;
    XR_LIST(struct xr_variable *) globals;
    XR_LIST(const xr_token *) unknown_names; /* The first in each function that was spared. */
    xr_place caller;            /* The user's line that led into the built-in function at hand. */
    struct xr_lowering *folder; /* Works out constant expressions; NULL until one needs it. */
    size_t work;
    uint32_t walks; /* Numbers each walk of the call graph. */
};

xr_hlsl_unit *xr_hlsl_unit_create(xr_task *task, const xr_hlsl_input *input);

/* The unit's one name for that spelling, which is made if it is new. */
xr_name *xr_hlsl_intern(xr_hlsl_unit *unit, const char *text, size_t length);
xr_name *xr_hlsl_name(xr_hlsl_unit *unit, const char *text);

/* The token's place or, for built-in text, the user's line that led there. */
xr_place xr_hlsl_blame(const xr_hlsl_unit *unit, const xr_token *token);

_Noreturn void xr_hlsl_fail(xr_hlsl_unit *unit, const xr_token *token, const char *id, const char *format,
                            ...) XR_PRINTF(4, 5);

/* Adds a note or a warning, at the place that xr_hlsl_blame gives. Built-in text gets no warnings. */
void xr_hlsl_report(xr_hlsl_unit *unit, const xr_token *token, xrast_severity severity, const char *id,
                    const char *format, ...) XR_PRINTF(5, 6);

#define XR_HLSL_WARN(unit, token, ...) xr_hlsl_report(unit, token, XRAST_SEVERITY_WARNING, __VA_ARGS__)

/* One budget bounds the time and memory of whatever a short text can multiply: macros, includes, inlining
 * and unrolling. A unit of work is a few nanoseconds, or four bytes. */
void xr_hlsl_spend(xr_hlsl_unit *unit, const xr_token *token, size_t work);

/* Counts one more level of recursion. The caller takes it off again. */
void xr_hlsl_descend(xr_hlsl_unit *unit, const xr_token *token, uint32_t *depth, uint32_t limit);

#endif
