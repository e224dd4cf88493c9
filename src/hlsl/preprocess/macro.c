/* Macro definition and expansion, by C's rules. A call is replaced by the macro's body, with the arguments
 * put in. Those tokens go on a stack of expansions, which is read before any more of the file, so they are
 * scanned again for further macros. A macro is switched off for as long as its own expansion is on the stack.
 * That is why "#define a (a + 1)" ends. */
#include "hlsl/preprocess/preprocessor.h"

/* A token's share of the work budget: its size, and the slack of a growing list. */
enum { TOKEN_WORK = 2 * sizeof(xr_token) / sizeof(uint32_t), FIRST_CAPACITY = 8 };

/* "#" and "##" take an argument as it was written. Any other use takes it with its macros expanded. */
typedef struct argument {
    xr_tokens raw, expanded;
    bool is_expanded;
} argument;

typedef struct invocation {
    xr_macro *macro;
    xr_token name;
    argument *arguments;
} invocation;

static void append(xr_hlsl_unit *unit, xr_tokens *tokens, const xr_token *token)
{
    xr_hlsl_spend(unit, token, tokens->count ? TOKEN_WORK : TOKEN_WORK * FIRST_CAPACITY);
    XR_PUSH(unit->task, *tokens, *token);
}

xr_tokens xr_read_line(xr_hlsl_unit *unit, xr_lexer *lexer)
{
    xr_tokens line = {0};
    for (xr_token token = xr_lex(lexer); !xr_token_ends_line(&token); token = xr_lex(lexer)) {
        append(unit, &line, &token);
    }
    return line;
}

/* parameters: ")" | (word ",")* (word | "...") ")" */
static void read_parameters(xr_hlsl_unit *unit, xr_macro *macro, xr_lexer *lexer)
{
    xr_token token = xr_lex(lexer);
    while (xr_token_is_word(&token) || token.kind == XR_TOKEN_ELLIPSIS) {
        macro->is_variadic = token.kind == XR_TOKEN_ELLIPSIS;
        const xr_name *name = macro->is_variadic ? xr_hlsl_name(unit, "__VA_ARGS__") : token.name;
        XR_PUSH(unit->task, macro->parameters, name);
        token = xr_lex(lexer);
        if (token.kind != ',' || macro->is_variadic || macro->parameters.count == XR_HLSL_MAX_FIELDS) {
            break;
        }
        token = xr_lex(lexer);
    }
    if (token.kind != ')') {
        xr_hlsl_fail(unit, &token, "bad-macro", "a macro takes up to %d parameter names, closed by ')'",
                     XR_HLSL_MAX_FIELDS);
    }
}

/* definition: ["(" parameters] token*, where no blank may come before the bracket */
static void read_definition(xr_hlsl_unit *unit, xr_macro *macro)
{
    xr_lexer *lexer = &macro->definition;
    if (macro->is_read) {
        return;
    }
    macro->takes_arguments = lexer->at < lexer->end && *lexer->at == '(';
    if (macro->takes_arguments) {
        lexer->at++;
        read_parameters(unit, macro, lexer);
    }
    macro->body = xr_read_line(unit, lexer);
    macro->is_read = true;
}

void xr_macro_define(xr_preprocessor *preprocessor, xr_lexer *lexer)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    xr_token name = xr_lex(lexer);
    if (!xr_token_is_word(&name)) {
        xr_hlsl_fail(unit, &name, "bad-macro", "expected the name of a macro");
    }
    xr_hlsl_spend(unit, &name, sizeof(xr_macro) / sizeof(uint32_t));
    xr_macro *macro = XR_NEW(unit->task, xr_macro);
    macro->definition = *lexer;
    xr_lex_skip_line(lexer);
    /* A mistake in the user's own macro is reported even if nothing uses it. */
    if (!lexer->origin->built_in && !preprocessor->directives_only) {
        read_definition(unit, macro);
    }
    name.name->macro = macro;
}

static void push_expansion(xr_preprocessor *preprocessor, const xr_tokens *tokens, xr_macro *macro)
{
    const xr_token *end = tokens->count ? tokens->items + tokens->count : tokens->items;
    XR_PUSH(preprocessor->unit->task, preprocessor->expansions,
            (xr_expansion){tokens->items, end, macro, false});
    if (macro) {
        macro->is_expanding = true;
    }
}

/* From the innermost expansion that has a token left, or else from the file. */
static xr_token next_unexpanded(xr_preprocessor *preprocessor)
{
    while (preprocessor->expansions.count) {
        xr_expansion *top = &preprocessor->expansions.items[preprocessor->expansions.count - 1];
        if (top->next != top->end) {
            xr_token token = *top->next++;
            /* A macro's name inside its own expansion stays as it is, for good. */
            token.never_expand |= token.name->macro && token.name->macro->is_expanding;
            return token;
        }
        if (top->is_enclosed) {
            return (xr_token){.kind = XR_TOKEN_END};
        }
        if (top->macro) {
            top->macro->is_expanding = false;
        }
        preprocessor->expansions.count--;
    }
    if (preprocessor->lookahead.name) {
        xr_token token = preprocessor->lookahead;
        preprocessor->lookahead.name = NULL;
        return token;
    }
    return xr_preprocessor_read_file(preprocessor);
}

/* Undoes the last next_unexpanded. */
static void put_back(xr_preprocessor *preprocessor, const xr_token *token)
{
    if (!preprocessor->expansions.count) {
        preprocessor->lookahead = *token;
    } else if (token->kind != XR_TOKEN_END) {
        preprocessor->expansions.items[preprocessor->expansions.count - 1].next--;
    }
}

/* Reads the next token, without expanding it, if it has that name. */
static bool accept(xr_preprocessor *preprocessor, const xr_name *name, xr_token *token)
{
    *token = next_unexpanded(preprocessor);
    if (token->name != name) {
        put_back(preprocessor, token);
    }
    return token->name == name;
}

/* The list is expanded as if nothing came after it: a call inside cannot take its arguments from beyond. */
xr_tokens xr_macro_expand_list(xr_preprocessor *preprocessor, const xr_tokens *tokens, const xr_token *at)
{
    xr_hlsl_descend(preprocessor->unit, at, &preprocessor->depth, XR_HLSL_MAX_NESTING);
    push_expansion(preprocessor, tokens, NULL);
    preprocessor->expansions.items[preprocessor->expansions.count - 1].is_enclosed = true;
    xr_tokens result = {0};
    for (xr_token token = xr_macro_next(preprocessor); token.kind; token = xr_macro_next(preprocessor)) {
        append(preprocessor->unit, &result, &token);
    }
    preprocessor->expansions.count--;
    preprocessor->depth--;
    return result;
}

/* Returns the comma or bracket that ends it. */
static uint8_t read_argument(xr_preprocessor *preprocessor, const invocation *call, bool takes_commas,
                             xr_tokens *tokens)
{
    for (size_t brackets = 0;;) {
        xr_token token = next_unexpanded(preprocessor);
        if (token.kind == XR_TOKEN_END) {
            xr_hlsl_fail(preprocessor->unit, &call->name, "macro-arguments",
                         "the arguments of the macro '%s' have no closing ')'", call->name.name->text);
        }
        if (!brackets && (token.kind == ')' || (token.kind == ',' && !takes_commas))) {
            return token.kind;
        }
        brackets += token.kind == '(';
        brackets -= token.kind == ')';
        append(preprocessor->unit, tokens, &token);
    }
}

/* A variadic macro's last argument takes the commas, and may be left out. Any beyond those wanted are only
 * counted. */
static void read_arguments(xr_preprocessor *preprocessor, invocation *call)
{
    size_t wanted = call->macro->parameters.count, given = 0;
    xr_hlsl_spend(preprocessor->unit, &call->name, (wanted + 1) * sizeof(argument) / sizeof(uint32_t));
    call->arguments = XR_NEW_ARRAY(preprocessor->unit->task, argument, wanted + 1);
    for (uint8_t end = ','; end == ','; given++) {
        xr_tokens *tokens = &call->arguments[given < wanted ? given : wanted].raw;
        end = read_argument(preprocessor, call, call->macro->is_variadic && given + 1 == wanted, tokens);
    }
    /* "F()" reads as one empty argument, which is also how a macro with no parameters is called. */
    bool is_empty = wanted == 0 && given == 1 && call->arguments[0].raw.count == 0;
    if (given != wanted && !is_empty && !(call->macro->is_variadic && given + 1 == wanted)) {
        xr_hlsl_fail(preprocessor->unit, &call->name, "macro-arguments",
                     "the macro '%s' takes %zu arguments, not %zu", call->name.name->text, wanted, given);
    }
}

static argument *argument_named(const invocation *call, const xr_token *token)
{
    for (size_t i = 0; i < call->macro->parameters.count; i++) {
        if (call->macro->parameters.items[i] == token->name) {
            return &call->arguments[i];
        }
    }
    return NULL;
}

const char *xr_tokens_spelling(xr_hlsl_unit *unit, const xr_token *tokens, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        xr_hlsl_spend(unit, &tokens[i], tokens[i].name->length);
        xr_text_add(unit->task, &text, i && tokens[i].after_blank ? " " : "");
        xr_text_add(unit->task, &text, tokens[i].name->text);
    }
    return text.count ? text.items : "";
}

static xr_token respell(xr_hlsl_unit *unit, xr_token token, uint8_t kind, const char *text)
{
    token.name = xr_hlsl_name(unit, text);
    token.kind = kind;
    return token;
}

/* Joins the token to the last one. Where the two make no single token, FXC keeps both, and shaders rely on
 * it: "name##.xy". */
static void paste(xr_hlsl_unit *unit, xr_tokens *result, const xr_token *right)
{
    xr_token *left = &result->items[result->count - 1];
    size_t length = (size_t)left->name->length + right->name->length;
    xr_hlsl_spend(unit, left, length + TOKEN_WORK);
    const char *text = xr_format(unit->task, "%s%s", left->name->text, right->name->text);
    /* The two make one token if the lexer takes their text whole. It must not see a comment begin. */
    xr_source source = {.text = text, .size = length};
    xr_lexer lexer = {unit, &(xr_hlsl_span){.source = &source}, text, text + length};
    bool opens_comment = left->kind == '/' && right->kind != '=';
    xr_token joined = opens_comment ? *left : xr_lex(&lexer);
    if (joined.name->length == length) {
        *left = respell(unit, *left, joined.kind, text);
        left->never_expand = false;
    } else {
        append(unit, result, right);
    }
}

/* What stands for the body's token at *index, which moves on past a "#" operator. `single` is storage. */
static xr_tokens replace_token(xr_preprocessor *preprocessor, const invocation *call, size_t *index,
                               xr_token *single)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    const xr_token *token = &call->macro->body.items[*index];
    const xr_token *next = *index + 1 < call->macro->body.count ? token + 1 : NULL;
    argument *given = argument_named(call, token);
    if (given) {
        /* An argument is expanded before it goes in, unless it is to be pasted. */
        if ((*index && token[-1].kind == XR_TOKEN_PASTE) || (next && next->kind == XR_TOKEN_PASTE)) {
            return given->raw;
        }
        if (!given->is_expanded) {
            given->expanded = xr_macro_expand_list(preprocessor, &given->raw, &call->name);
            given->is_expanded = true;
        }
        return given->expanded;
    }
    /* A token of the body takes the place of the call, so that errors point at the user's line. */
    *single = *token;
    single->origin = call->name.origin;
    single->offset = call->name.offset;
    given = token->kind == '#' && next ? argument_named(call, next) : NULL;
    if (given) {
        const char *text = xr_tokens_spelling(unit, given->raw.items, given->raw.count);
        *single = respell(unit, *single, XR_TOKEN_STRING, xr_format(unit->task, "\"%s\"", text));
        ++*index;
    }
    return (xr_tokens){single, 1, 1};
}

/* The macro's body, with the arguments put in and each "##" carried out. An empty argument pastes nothing. */
static xr_tokens substitute(xr_preprocessor *preprocessor, const invocation *call)
{
    xr_tokens result = {0};
    bool is_pasting = false, has_left_side = false;
    xr_hlsl_spend(preprocessor->unit, &call->name,
                  1 + call->macro->body.count * (1 + call->macro->parameters.count / 4));
    for (size_t i = 0; i < call->macro->body.count; i++) {
        if (call->macro->body.items[i].kind == XR_TOKEN_PASTE) {
            is_pasting = has_left_side;
            continue;
        }
        xr_token single;
        xr_tokens piece = replace_token(preprocessor, call, &i, &single);
        for (size_t j = 0; j < piece.count; j++) {
            (j == 0 && is_pasting ? paste : append)(preprocessor->unit, &result, &piece.items[j]);
        }
        has_left_side = is_pasting || piece.count;
        is_pasting = false;
    }
    return result;
}

/* False if the macro takes arguments and none follow. */
static bool expand(xr_preprocessor *preprocessor, const xr_token *name)
{
    invocation call = {name->name->macro, *name, NULL};
    read_definition(preprocessor->unit, call.macro);
    if (call.macro->takes_arguments) {
        xr_token bracket;
        if (!accept(preprocessor, preprocessor->unit->characters['('], &bracket)) {
            return false;
        }
        read_arguments(preprocessor, &call);
    }
    xr_tokens result = substitute(preprocessor, &call);
    push_expansion(preprocessor, &result, call.macro);
    return true;
}

/* Renames the token if "(first_argument," follows it, and leaves only the bracket. */
static void rewrite_call(xr_preprocessor *preprocessor, xr_token *name)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    const xr_rewrite *rewrite = name->name->rewrite;
    const xr_name *pattern[] = {unit->characters['('], rewrite->first_argument, unit->characters[',']};
    xr_tokens matched = {0};
    xr_token token;
    while (matched.count < XR_COUNT(pattern) && accept(preprocessor, pattern[matched.count], &token)) {
        append(unit, &matched, &token);
    }
    if (matched.count == XR_COUNT(pattern)) {
        name->name = rewrite->replacement;
        matched.count = 1;
    }
    push_expansion(preprocessor, &matched, NULL);
}

/* defined: "defined" word | "defined" "(" word ")" */
static xr_token read_defined(xr_preprocessor *preprocessor, const xr_token *keyword)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    xr_token bracket;
    bool is_bracketed = accept(preprocessor, unit->characters['('], &bracket);
    xr_token name = next_unexpanded(preprocessor);
    if (!xr_token_is_word(&name) ||
        (is_bracketed && !accept(preprocessor, unit->characters[')'], &bracket))) {
        xr_hlsl_fail(unit, keyword, "bad-condition", "'defined' takes one name, as in defined(NAME)");
    }
    return respell(unit, *keyword, XR_TOKEN_NUMBER, name.name->macro ? "1" : "0");
}

/* After a macro is expanded, the loop goes round to read the first token of what it gave. */
xr_token xr_macro_next(xr_preprocessor *preprocessor)
{
    for (;;) {
        xr_token token = next_unexpanded(preprocessor);
        if (!xr_token_is_word(&token)) {
            return token;
        }
        if (token.name == preprocessor->defined && preprocessor->in_condition) {
            return read_defined(preprocessor, &token);
        }
        if (token.name == preprocessor->line) {
            unsigned line = xr_place_line(xr_token_place(&token));
            return respell(preprocessor->unit, token, XR_TOKEN_NUMBER,
                           xr_format(preprocessor->unit->task, "%u", line));
        }
        if (token.name->rewrite) {
            rewrite_call(preprocessor, &token);
        }
        if (!token.name->macro || token.never_expand || !expand(preprocessor, &token)) {
            return token;
        }
    }
}

/* The count of steps ends a ring, such as "#define a b" with "#define b a". */
const xr_name *xr_macro_alias(xr_hlsl_unit *unit, const xr_name *name)
{
    for (int steps = 0; name->macro && steps < XR_HLSL_MAX_NESTING; steps++) {
        read_definition(unit, name->macro);
        if (name->macro->takes_arguments || name->macro->body.count != 1) {
            break;
        }
        name = name->macro->body.items[0].name;
    }
    return name;
}
