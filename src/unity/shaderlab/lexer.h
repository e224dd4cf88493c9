/* ShaderLab's tokens. Line breaks mean nothing, and words ignore letter case. */
#ifndef XR_UNITY_SHADERLAB_LEXER_H
#define XR_UNITY_SHADERLAB_LEXER_H

#include "base/source.h"

typedef enum xr_lab_language {
    XR_LAB_CG,
    XR_LAB_HLSL,
    XR_LAB_GLSL,
} xr_lab_language;

/* The text between CGPROGRAM and ENDCG, or a pair like them. */
typedef struct xr_lab_block {
    xr_lab_language language;
    xr_place place; /* of the opening word */
    uint32_t begin, end;
} xr_lab_block;

typedef XR_LIST(xr_lab_block) xr_lab_blocks;

typedef enum xr_lab_token_kind {
    XR_LAB_END,
    XR_LAB_WORD,
    XR_LAB_NUMBER,
    XR_LAB_STRING,
    XR_LAB_SYMBOL,
    XR_LAB_PROGRAM,
} xr_lab_token_kind;

typedef struct xr_lab_token {
    xr_lab_token_kind kind;
    xr_place place;
    const char *text; /* A string's is without its quotes. */
    float number;
    xr_lab_block program;
} xr_lab_token;

typedef struct xr_lab_lexer {
    xr_task *task;
    const xr_source *source;
    uint32_t offset; /* just after the token */
    xr_lab_token token;
    xr_lab_blocks includes;   /* CGINCLUDE and its like may stand anywhere, so they are set aside here. */
    bool includes_urp;        /* Some block names a file of that package. */
    bool allows_alternatives; /* [_First | _Second], which only the stock shaders use */
} xr_lab_lexer;

/* Has the first token ready. */
xr_lab_lexer xr_lab_start(xr_task *task, const xr_source *source);

/* Returns the token and moves on. */
xr_lab_token xr_lab_next(xr_lab_lexer *lexer);

/* `text` is a word or a symbol. */
bool xr_lab_at(const xr_lab_lexer *lexer, const char *text);
bool xr_lab_accept(xr_lab_lexer *lexer, const char *text);
void xr_lab_expect(xr_lab_lexer *lexer, const char *text);

/* `wanted` completes "expected ...". */
const char *xr_lab_expect_kind(xr_lab_lexer *lexer, xr_lab_token_kind kind, const char *wanted);

/* Reads one of a table's words, which XR_WORDS gives, and returns its index. */
size_t xr_lab_choice(xr_lab_lexer *lexer, const char *wanted, const char *const *words, size_t count,
                     size_t stride);

/* A string, or one word without the quotes, as old files have it. */
const char *xr_lab_name(xr_lab_lexer *lexer, const char *wanted);

/* Numbers may have a sign. */
bool xr_lab_at_number(const xr_lab_lexer *lexer);
float xr_lab_number(xr_lab_lexer *lexer);

/* For `opener = xr_lab_open(lexer); while (xr_lab_inside(lexer, opener)) ...`, which reads "{" ... "}". */
xr_place xr_lab_open(xr_lab_lexer *lexer);
bool xr_lab_inside(xr_lab_lexer *lexer, xr_place opener);
void xr_lab_skip_braces(xr_lab_lexer *lexer);

/* At "[": returns the raw text up to the matching "]", and moves past it. */
char *xr_lab_bracketed_text(xr_lab_lexer *lexer);

/* Fails at the token. The second form names the nearest of the words; see xr_nearest_word. */
_Noreturn void xr_lab_fail_expected(const xr_lab_lexer *lexer, const char *wanted);
_Noreturn void xr_lab_fail_unknown(const xr_lab_lexer *lexer, const char *wanted, const char *const *words,
                                   size_t count, size_t stride);

/* Fails at the token if `count` things are already the most that are allowed. */
void xr_lab_check_room(const xr_lab_lexer *lexer, size_t count, size_t limit, const char *things);

/* The slice of the text without the blanks around it. */
char *xr_lab_trim(xr_task *task, const char *text, size_t length);

#endif
