/* Splits text into tokens. It passes over blanks, comments and line continuations, and fails only at a
 * comment that never ends: any other oddity is a token, since it may lie in text that #if skips. */
#include "base/bytes.h"
#include "base/text.h"
#include "hlsl/preprocess/preprocessor.h"

xr_lexer xr_lex_begin(xr_hlsl_unit *unit, const xr_hlsl_span *span)
{
    const char *text = span->source->text;
    return (xr_lexer){unit, xr_copy(unit->task, span, sizeof *span), text + span->begin, text + span->end};
}

/* A backslash that ends a line, with any blanks that an editor left after it. */
static size_t continuation_length(const char *at)
{
    if (*at != '\\') {
        return 0;
    }
    size_t length = 1;
    while (xr_blank_length(at + length)) {
        length += xr_blank_length(at + length);
    }
    length += at[length] == '\r' && at[length + 1] == '\n';
    return xr_is_line_end(at[length]) ? length + 1 : 0;
}

static xr_token token_at(const xr_lexer *lexer, const char *at)
{
    return (xr_token){.origin = lexer->origin, .offset = (uint32_t)(at - lexer->origin->source->text)};
}

/* Stops at the end of the line. As in C, a backslash there carries the comment on to the next. */
static const char *skip_line_comment(const xr_lexer *lexer, const char *at)
{
    for (;;) {
        at += strcspn(at, "\n\r\\");
        if (at >= lexer->end || xr_is_line_end(*at)) {
            return at < lexer->end ? at : lexer->end;
        }
        /* In Shift JIS and GBK a character can end in the byte of a backslash. */
        const size_t length = (uint8_t)at[-1] < 0x80 ? continuation_length(at) : 0;
        at += length ? length : 1;
    }
}

static const char *skip_block_comment(const xr_lexer *lexer, const char *start)
{
    for (const char *at = start + 2; at + 1 < lexer->end; at++) {
        if (at[0] == '*' && at[1] == '/') {
            return at + 2;
        }
    }
    xr_token token = token_at(lexer, start);
    xr_hlsl_fail(lexer->unit, &token, "unterminated-comment", "this comment has no closing */");
}

/* Past blanks, comments and continuations. */
static const char *skip_blanks(const xr_lexer *lexer, const char *at)
{
    while (at < lexer->end) {
        if (*at == ' ' || *at == '\t') {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = skip_line_comment(lexer, at);
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_block_comment(lexer, at);
        } else if (*at == '\n' || (*at > ' ' && *at <= '~' && *at != '\\')) {
            return at;
        } else {
            size_t length = *at == '\\' ? continuation_length(at) : xr_blank_length(at);
            if (!length) {
                return at;
            }
            at += length;
        }
    }
    return lexer->end;
}

/* Goes past the closing quote, or else to the end of the line. Only \" is an escape, because the strings in
 * shaders are mostly #include paths, which may have Windows' backslashes. */
static const char *skip_string(const xr_lexer *lexer, const char *at, bool *closed)
{
    for (at++; at < lexer->end && *at != '"' && !xr_is_line_end(*at); at++) {
        at += at[0] == '\\' && at[1] == '"' && at + 1 < lexer->end;
    }
    *closed = at < lexer->end && *at == '"';
    return at + *closed;
}

/* A source ends in a 0, so only the result need be held to the span's end. */
static const char *skip_word(const xr_lexer *lexer, const char *at)
{
    while (xr_is_letter_or_digit(*at)) {
        at++;
    }
    return at < lexer->end ? at : lexer->end;
}

/* A number takes in any letters that follow it, as in C: they may be its suffix or exponent, or a piece of a
 * name that "##" is building. A swizzle is left out, as 1.xxx and 0.5.rrr are common. */
static const char *skip_number(const xr_lexer *lexer, const char *start)
{
    const char *at = skip_word(lexer, start);
    bool is_hexadecimal = start[0] == '0' && (start[1] == 'x' || start[1] == 'X');
    if (at < lexer->end && at[0] == '.' && at[1] != 'x' && at[1] != 'r' && !is_hexadecimal) {
        at = skip_word(lexer, at + (xr_starts_with(at, ".#INF") ? 2 : 1));
    }
    /* The sign of an exponent, as in 1e-3. But 0xE-3 is a subtraction. */
    if (at < lexer->end && (at[-1] == 'e' || at[-1] == 'E') && (*at == '+' || *at == '-') &&
        !is_hexadecimal) {
        at = skip_word(lexer, at + 1);
    }
    return at;
}

/* The longest punctuator that starts here, or NULL. */
static xr_name *read_punctuator(const xr_lexer *lexer, const char *at)
{
    uint8_t first = (uint8_t)at[0];
    xr_name *single =
        first && first < XR_COUNT(lexer->unit->characters) ? lexer->unit->characters[first] : NULL;
    /* Each longer one has '=' second, or its first character again. "((" and "))" are too common to be worth
     * a look in the table. */
    if (single && first != '(' && first != ')' && (at[1] == '=' || at[1] == at[0])) {
        for (size_t length = xr_smaller_size(3, (size_t)(lexer->end - at)); length >= 2; length--) {
            xr_name *name = xr_hlsl_intern(lexer->unit, at, length);
            if (name->kind != XR_TOKEN_IDENTIFIER) { /* The kind of any spelling that is not reserved. */
                return name;
            }
        }
    }
    return single;
}

/* Finds the end and the kind of any token but a punctuator. Words take their kind from their name. */
static const char *skip_spelling(const xr_lexer *lexer, const char *at, uint8_t *kind)
{
    if (xr_is_letter(*at)) {
        *kind = XR_TOKEN_IDENTIFIER;
        return skip_word(lexer, at);
    }
    if (xr_is_digit(*at) || *at == '.') {
        *kind = XR_TOKEN_NUMBER;
        return skip_number(lexer, at);
    }
    bool closed = false;
    at = *at == '"' ? skip_string(lexer, at, &closed) : at + 1;
    /* A stray character is one token, however many bytes of UTF-8 it has. */
    while (!closed && at < lexer->end && xr_utf8_continues(*at)) {
        at++;
    }
    *kind = closed ? XR_TOKEN_STRING : XR_TOKEN_STRAY;
    return at;
}

xr_token xr_lex(xr_lexer *lexer)
{
    /* Most tokens follow nothing but spaces, which are quicker to pass here than in skip_blanks. */
    const char *at = lexer->at;
    while (at < lexer->end && *at == ' ') {
        at++;
    }
    if (at >= lexer->end || *at < '!' || *at > '~' || *at == '/' || *at == '\\') {
        at = skip_blanks(lexer, at);
    }
    xr_token token = token_at(lexer, at);
    token.after_blank = at != lexer->at;
    if (at == lexer->end || xr_is_line_end(*at)) {
        token.kind = at == lexer->end ? XR_TOKEN_END : XR_TOKEN_NEWLINE;
        token.name = lexer->unit->characters[token.kind];
        lexer->at = at + (at < lexer->end);
        return token;
    }
    /* A '.' before a digit begins a number, as in .5. */
    token.name = at[0] == '.' && xr_is_digit(at[1]) ? NULL : read_punctuator(lexer, at);
    if (token.name) {
        token.kind = token.name->kind;
        lexer->at = at + token.name->length;
        return token;
    }
    lexer->at = skip_spelling(lexer, at, &token.kind);
    token.name = xr_hlsl_intern(lexer->unit, at, (size_t)(lexer->at - at));
    if (token.kind == XR_TOKEN_IDENTIFIER) {
        token.kind = token.name->kind;
    }
    return token;
}

void xr_lex_skip_line(xr_lexer *lexer)
{
    const char *at = lexer->at;
    while (at < lexer->end) {
        /* A comment or a backslash can carry the line on, and a string can hide the start of a comment. */
        at += strcspn(at, "\n\r\"/\\");
        if (at >= lexer->end || xr_is_line_end(*at)) {
            break;
        }
        bool closed;
        const char *next = *at == '"' ? skip_string(lexer, at, &closed) : skip_blanks(lexer, at);
        at = next == at ? at + 1 : next;
    }
    lexer->at = at < lexer->end ? at + 1 : lexer->end;
}

void xr_lex_seek_directive(xr_lexer *lexer)
{
    for (;;) {
        lexer->at = skip_blanks(lexer, lexer->at);
        if (lexer->at == lexer->end || *lexer->at == '#') {
            return;
        }
        xr_lex_skip_line(lexer);
    }
}
