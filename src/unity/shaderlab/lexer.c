/* Cuts ShaderLab into tokens, and takes each program block whole for the HLSL compiler. */
#include "unity/shaderlab/lexer.h"

#include <float.h>
#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/library.h"

static const char urp_package[] = "com.unity.render-pipelines.universal";

static const struct {
    const char *program, *include, *end;
} languages[] = {
    [XR_LAB_CG] = {"CGPROGRAM", "CGINCLUDE", "ENDCG"},
    [XR_LAB_HLSL] = {"HLSLPROGRAM", "HLSLINCLUDE", "ENDHLSL"},
    [XR_LAB_GLSL] = {"GLSLPROGRAM", "GLSLINCLUDE", "ENDGLSL"},
};

char *xr_lab_trim(xr_task *task, const char *text, size_t length)
{
    size_t begin = 0, end = 0;
    for (size_t at = 0; at < length;) {
        const size_t blank = xr_blank_length(text + at);
        if (!blank) {
            begin = end ? begin : at;
            end = at + 1;
        }
        at += blank ? blank : 1;
    }
    return xr_string_slice(task, text + begin, end - begin);
}

static const char *cursor(const xr_lab_lexer *lexer)
{
    return lexer->source->text + lexer->offset;
}

static xr_place here(const xr_lab_lexer *lexer)
{
    return (xr_place){lexer->source, lexer->offset};
}

static bool at_end(const xr_lab_lexer *lexer)
{
    return lexer->offset >= lexer->source->size;
}

static uint32_t word_length(const char *text)
{
    uint32_t length = 0;
    while (xr_is_letter_or_digit(text[length])) {
        length++;
    }
    return length;
}

/* Whether the word, which has no 0 after it, is those capitals in any letter case. */
static bool spells(const char *text, uint32_t length, const char *capitals)
{
    for (uint32_t i = 0; i < length; i++) {
        if (!capitals[i] || (text[i] != capitals[i] && text[i] != capitals[i] - 'A' + 'a')) {
            return false;
        }
    }
    return capitals[length] == '\0';
}

/* Errors. */

void xr_lab_fail_expected(const xr_lab_lexer *lexer, const char *wanted)
{
    const xr_lab_token *token = &lexer->token;
    xr_refuse_pasted_line_numbers(lexer->task, token->place);
    if (token->kind == XR_LAB_END) {
        xr_fail(lexer->task, token->place, "syntax", "expected %s, but the text ends here", wanted);
    }
    xr_fail(lexer->task, token->place, "syntax", "expected %s, but found %s'%.80s'", wanted,
            token->kind == XR_LAB_STRING ? "the string " : "", token->text);
}

void xr_lab_fail_unknown(const xr_lab_lexer *lexer, const char *wanted, const char *const *words,
                         size_t count, size_t stride)
{
    const xr_lab_token *token = &lexer->token;
    if (token->kind != XR_LAB_WORD) {
        xr_lab_fail_expected(lexer, wanted);
    }
    xr_refuse_pasted_line_numbers(lexer->task, token->place);
    xr_fail(lexer->task, token->place, "unknown-word", "'%.80s' is not %s%s", token->text, wanted,
            xr_did_you_mean(lexer->task, token->text, words, count, stride));
}

void xr_lab_check_room(const xr_lab_lexer *lexer, size_t count, size_t limit, const char *things)
{
    if (count >= limit) {
        xr_fail(lexer->task, lexer->token.place, "limit", "more than %zu %s", limit, things);
    }
}

static _Noreturn void fail_character(const xr_lab_lexer *lexer)
{
    const char *text = cursor(lexer);
    xr_refuse_pasted_line_numbers(lexer->task, here(lexer));
    if (strncmp(text, "\u201C", 3) == 0 || strncmp(text, "\u201D", 3) == 0) {
        xr_fail(lexer->task, here(lexer), "syntax", "a curly quotation mark; write a straight one (\")");
    }
    if (*text == '#') {
        xr_fail(lexer->task, here(lexer), "syntax", "a # directive must stand between CGPROGRAM and ENDCG");
    }
    if (*text == '&') {
        xr_fail(lexer->task, here(lexer), "syntax",
                "'&' has no meaning in ShaderLab; if this is an HTML entity, write the character itself");
    }
    xr_fail(lexer->task, here(lexer), "syntax",
            "this character (byte 0x%02X) may stand only in a comment or a string", (unsigned char)*text);
}

/* Scanning. */

static void skip_line(xr_lab_lexer *lexer)
{
    while (!at_end(lexer) && !xr_is_line_end(*cursor(lexer))) {
        lexer->offset++;
    }
}

/* Returns whether there was one. Comments are the same in ShaderLab and in HLSL, and do not nest. */
static bool skip_comment(xr_lab_lexer *lexer)
{
    const char *text = cursor(lexer);
    if (text[0] != '/' || (text[1] != '/' && text[1] != '*')) {
        return false;
    }
    if (text[1] == '/') {
        skip_line(lexer);
        return true;
    }
    const char *end = xr_find_word(text + 2, lexer->source->size - lexer->offset - 2, "*/");
    if (!end) {
        xr_fail(lexer->task, here(lexer), "syntax", "this comment has no closing */");
    }
    lexer->offset += (uint32_t)(end + 2 - text);
    return true;
}

/* Unity's upgrader leaves #warning lines in old files. */
static void skip_space(xr_lab_lexer *lexer)
{
    static const char warning[] = "#warning";
    while (!at_end(lexer)) {
        const size_t blank = xr_is_line_end(*cursor(lexer)) ? 1 : xr_blank_length(cursor(lexer));
        if (blank) {
            lexer->offset += (uint32_t)blank;
        } else if (strncmp(cursor(lexer), warning, sizeof warning - 1) == 0) {
            skip_line(lexer);
        } else if (!skip_comment(lexer)) {
            return;
        }
    }
}

/* The bytes between an opening quote and the closing one, or the end of the line. */
static uint32_t string_length(const char *quote)
{
    return (uint32_t)strcspn(quote + 1, "\"\r\n");
}

/* An #include of one of URP's files is noticed here, before anything is compiled. */
static void skip_code_string(xr_lab_lexer *lexer)
{
    const char *text = cursor(lexer);
    const uint32_t length = string_length(text);
    lexer->includes_urp |= xr_find_word(text + 1, length, urp_package) != NULL;
    lexer->offset += length + (text[length + 1] == '"' ? 2 : 1);
}

/* Reads up to the closing word, which does not count inside a comment or a string. Meeting another opening
 * word first means that this block was never closed. */
static xr_lab_block scan_block(xr_lab_lexer *lexer, xr_lab_language language)
{
    xr_lab_block block = {language, lexer->token.place, lexer->offset, 0};
    for (bool reopened = false; !at_end(lexer) && !reopened;) {
        const char *text = cursor(lexer);
        const uint32_t length = word_length(text);
        if (*text == '"') {
            skip_code_string(lexer);
        } else if (!skip_comment(lexer)) {
            block.end = lexer->offset;
            lexer->offset += length ? length : 1;
        }
        for (size_t i = 0; length && i < XR_COUNT(languages); i++) {
            if (spells(text, length, languages[i].end)) {
                return block;
            }
            reopened |= spells(text, length, languages[i].program);
        }
    }
    xr_fail(lexer->task, block.place, "syntax", "this %s has no %s", lexer->token.text,
            languages[language].end);
}

/* Returns whether the word opened an include block, which yields no token. */
static bool scan_any_block(xr_lab_lexer *lexer)
{
    for (size_t i = 0; i < XR_COUNT(languages); i++) {
        if (xr_equal_ignoring_case(lexer->token.text, languages[i].program)) {
            lexer->token.kind = XR_LAB_PROGRAM;
            lexer->token.program = scan_block(lexer, (xr_lab_language)i);
        } else if (xr_equal_ignoring_case(lexer->token.text, languages[i].include)) {
            xr_lab_check_room(lexer, lexer->includes.count, XR_MAX_INCLUDE_BLOCKS, "include blocks");
            const xr_lab_block block = scan_block(lexer, (xr_lab_language)i);
            XR_PUSH(lexer->task, lexer->includes, block);
            return true;
        }
    }
    return false;
}

static void take(xr_lab_lexer *lexer, xr_lab_token_kind kind, uint32_t length)
{
    lexer->token.kind = kind;
    lexer->token.text = xr_string_slice(lexer->task, cursor(lexer), length);
    lexer->offset += length;
}

/* A property's label may run over several lines, as editors keep their settings in it. A comma follows a
 * label, which tells it from a string that lacks its closing quote. */
static uint32_t label_length(const char *quote)
{
    const char *end = strchr(quote + 1, '"');
    return end && end[1 + strspn(end + 1, " \t\r\n")] == ',' ? (uint32_t)(end - quote - 1)
                                                             : string_length(quote);
}

static void scan_string(xr_lab_lexer *lexer)
{
    const uint32_t length = label_length(cursor(lexer));
    if (cursor(lexer)[length + 1] != '"') {
        xr_fail(lexer->task, here(lexer), "syntax", "this string has no closing quote on its line");
    }
    lexer->offset++;
    take(lexer, XR_LAB_STRING, length);
    lexer->offset++;
}

/* "0.5f" is a number, and "2D" is a word. */
static bool scan_number(xr_lab_lexer *lexer)
{
    const char *text = cursor(lexer);
    double value = 0;
    uint32_t length = xr_is_digit(*text) || *text == '.' ? (uint32_t)xr_parse_number(text, &value) : 0;
    if (length && (text[length] == 'f' || text[length] == 'F')) {
        length++;
    }
    if (!length || xr_is_letter_or_digit(text[length])) {
        return false;
    }
    /* Converting a double that is too large for a float would be undefined. A sign is a token of its own. */
    lexer->token.number = (float)(value < FLT_MAX ? value : FLT_MAX);
    take(lexer, XR_LAB_NUMBER, length);
    return true;
}

static void scan_token(xr_lab_lexer *lexer)
{
    skip_space(lexer);
    lexer->token = (xr_lab_token){.kind = XR_LAB_END, .place = here(lexer), .text = ""};
    if (at_end(lexer) || scan_number(lexer)) {
        return;
    }
    const char *text = cursor(lexer);
    if (*text && strchr("{}()[],=+-*:;|", *text)) {
        take(lexer, XR_LAB_SYMBOL, 1);
    } else if (*text == '"') {
        scan_string(lexer);
    } else if (xr_is_letter_or_digit(*text)) {
        take(lexer, XR_LAB_WORD, word_length(text));
    } else {
        fail_character(lexer);
    }
}

xr_lab_token xr_lab_next(xr_lab_lexer *lexer)
{
    const xr_lab_token token = lexer->token;
    do {
        scan_token(lexer);
    } while (lexer->token.kind == XR_LAB_WORD && scan_any_block(lexer));
    return token;
}

xr_lab_lexer xr_lab_start(xr_task *task, const xr_source *source)
{
    xr_lab_lexer lexer = {.task = task, .source = source};
    xr_lab_next(&lexer);
    return lexer;
}

/* Reading. */

bool xr_lab_at(const xr_lab_lexer *lexer, const char *text)
{
    return lexer->token.kind != XR_LAB_STRING && xr_equal_ignoring_case(lexer->token.text, text);
}

bool xr_lab_accept(xr_lab_lexer *lexer, const char *text)
{
    const bool found = xr_lab_at(lexer, text);
    if (found) {
        xr_lab_next(lexer);
    }
    return found;
}

void xr_lab_expect(xr_lab_lexer *lexer, const char *text)
{
    if (!xr_lab_accept(lexer, text)) {
        xr_lab_fail_expected(lexer, xr_format(lexer->task, "'%s'", text));
    }
}

const char *xr_lab_expect_kind(xr_lab_lexer *lexer, xr_lab_token_kind kind, const char *wanted)
{
    if (lexer->token.kind != kind) {
        xr_lab_fail_expected(lexer, wanted);
    }
    return xr_lab_next(lexer).text;
}

size_t xr_lab_choice(xr_lab_lexer *lexer, const char *wanted, const char *const *words, size_t count,
                     size_t stride)
{
    const size_t index = xr_index_of_ignoring_case(lexer->token.text, words, count, stride);
    if (index == count || lexer->token.kind != XR_LAB_WORD) {
        xr_lab_fail_unknown(lexer, wanted, words, count, stride);
    }
    xr_lab_next(lexer);
    return index;
}

const char *xr_lab_name(xr_lab_lexer *lexer, const char *wanted)
{
    return xr_lab_expect_kind(lexer, lexer->token.kind == XR_LAB_WORD ? XR_LAB_WORD : XR_LAB_STRING, wanted);
}

bool xr_lab_at_number(const xr_lab_lexer *lexer)
{
    return lexer->token.kind == XR_LAB_NUMBER || xr_lab_at(lexer, "-") || xr_lab_at(lexer, "+");
}

float xr_lab_number(xr_lab_lexer *lexer)
{
    const bool negative = xr_lab_accept(lexer, "-");
    if (!negative) {
        xr_lab_accept(lexer, "+");
    }
    const float number = lexer->token.number;
    xr_lab_expect_kind(lexer, XR_LAB_NUMBER, "a number");
    return negative ? -number : number;
}

xr_place xr_lab_open(xr_lab_lexer *lexer)
{
    const xr_place opener = lexer->token.place;
    xr_lab_expect(lexer, "{");
    return opener;
}

/* Unity lets a semicolon or a comma stand between any two entries of a block. */
bool xr_lab_inside(xr_lab_lexer *lexer, xr_place opener)
{
    while (xr_lab_accept(lexer, ";") || xr_lab_accept(lexer, ",")) {
    }
    if (lexer->token.kind == XR_LAB_END) {
        xr_fail(lexer->task, opener, "syntax", "this '{' is never closed");
    }
    return !xr_lab_accept(lexer, "}");
}

/* Stops at the first "}", as the blocks that are skipped hold no others. */
void xr_lab_skip_braces(xr_lab_lexer *lexer)
{
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        xr_lab_next(lexer);
    }
}

/* A "]" between parentheses is part of an argument, unless they are never closed. */
static size_t bracketed_length(const char *text)
{
    size_t length = 0;
    for (size_t depth = 0; text[length] && !xr_is_line_end(text[length]) && (depth || text[length] != ']');
         length++) {
        depth += text[length] == '(';
        depth -= depth && text[length] == ')';
    }
    return text[length] == ']' ? length : strcspn(text, "]\r\n");
}

char *xr_lab_bracketed_text(xr_lab_lexer *lexer)
{
    const char *text = cursor(lexer);
    const size_t length = bracketed_length(text);
    if (text[length] != ']') {
        xr_fail(lexer->task, lexer->token.place, "syntax", "this '[' has no ']' on its line");
    }
    lexer->offset += (uint32_t)length + 1;
    xr_lab_next(lexer);
    return xr_string_slice(lexer->task, text, length);
}
