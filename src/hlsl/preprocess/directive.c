/* Reads the spans and their includes, and obeys the lines that start with '#'. It keeps two stacks: the files
 * that are open, and the #ifs that are. Text that an #if skips is only searched for directives, and no tokens
 * are made of it. */
#include "hlsl/preprocess/preprocessor.h"

enum { CONDITIONAL_WORK = 16 };

static xr_open_file *current_file(const xr_preprocessor *preprocessor)
{
    return &preprocessor->files.items[preprocessor->files.count - 1];
}

static xr_lexer *current_lexer(const xr_preprocessor *preprocessor)
{
    return &current_file(preprocessor)->lexer;
}

static void open_span(xr_preprocessor *preprocessor, const xr_hlsl_span *span, xr_included *included)
{
    xr_open_file file = {xr_lex_begin(preprocessor->unit, span), included,
                         .outer_conditionals = preprocessor->conditionals.count};
    XR_PUSH(preprocessor->unit->task, preprocessor->files, file);
}

/* Reads the line, which must start with a macro's name. */
static xr_name *read_macro_name(xr_preprocessor *preprocessor, const xr_token *directive)
{
    xr_token name = xr_lex(current_lexer(preprocessor));
    if (!xr_token_is_word(&name)) {
        xr_hlsl_fail(preprocessor->unit, directive, "bad-macro", "#%s needs the name of a macro",
                     directive->name->text);
    }
    xr_lex_skip_line(current_lexer(preprocessor));
    return name.name;
}

static bool is_skipping(const xr_preprocessor *preprocessor)
{
    size_t count = preprocessor->conditionals.count;
    return count && !preprocessor->conditionals.items[count - 1].is_taking;
}

/* The innermost #if, which must be this file's. */
static xr_conditional *open_conditional(const xr_preprocessor *preprocessor, const xr_token *directive)
{
    if (preprocessor->conditionals.count == current_file(preprocessor)->outer_conditionals) {
        xr_hlsl_fail(preprocessor->unit, directive, "unbalanced-if", "this #%s has no #if",
                     directive->name->text);
    }
    return &preprocessor->conditionals.items[preprocessor->conditionals.count - 1];
}

/* Reads the rest of the line, and returns whether this branch applies. An #else always does. */
static bool read_condition(xr_preprocessor *preprocessor, const xr_token *directive)
{
    bool is_ifdef = xr_token_is(directive, "ifdef");
    if (is_ifdef || xr_token_is(directive, "ifndef")) {
        return (read_macro_name(preprocessor, directive)->macro != NULL) == is_ifdef;
    }
    if (directive->kind == XR_TOKEN_ELSE) {
        xr_lex_skip_line(current_lexer(preprocessor));
        return true;
    }
    xr_tokens line = xr_read_line(preprocessor->unit, current_lexer(preprocessor));
    return xr_condition_holds(preprocessor, directive, &line);
}

/* #elif, #else, and the first branch of each kind of #if. */
static void obey_branch(xr_preprocessor *preprocessor, const xr_token *directive)
{
    xr_conditional *conditional = open_conditional(preprocessor, directive);
    if (conditional->has_else) {
        xr_hlsl_fail(preprocessor->unit, directive, "unbalanced-if", "this #%s comes after the #else",
                     directive->name->text);
    }
    conditional->has_else = directive->kind == XR_TOKEN_ELSE;
    conditional->is_taking = false;
    conditional->guard = NULL;
    if (conditional->has_taken) {
        xr_lex_skip_line(current_lexer(preprocessor));
    } else {
        conditional->has_taken = conditional->is_taking = read_condition(preprocessor, directive);
    }
}

/* An #if in skipped text counts as taken already, so none of its branches is. */
static void obey_if(xr_preprocessor *preprocessor, const xr_token *directive)
{
    xr_conditional conditional = {.directive = *directive, .has_taken = is_skipping(preprocessor)};
    xr_hlsl_spend(preprocessor->unit, directive, CONDITIONAL_WORK);
    XR_PUSH(preprocessor->unit->task, preprocessor->conditionals, conditional);
    xr_lexer line = *current_lexer(preprocessor);
    obey_branch(preprocessor, directive);
    /* An #ifndef that is the first thing in its file may be an include guard. obey_endif decides. */
    if (!current_file(preprocessor)->has_begun && xr_token_is(directive, "ifndef")) {
        open_conditional(preprocessor, directive)->guard = xr_lex(&line).name;
    }
}

static bool rest_is_blank(xr_lexer lexer)
{
    xr_token token = xr_lex(&lexer);
    while (token.kind == XR_TOKEN_NEWLINE) {
        token = xr_lex(&lexer);
    }
    return token.kind == XR_TOKEN_END;
}

/* If this ends an include guard, the file need not be read again while that macro is defined. */
static void obey_endif(xr_preprocessor *preprocessor, const xr_token *directive)
{
    const xr_name *guard = open_conditional(preprocessor, directive)->guard;
    xr_open_file *file = current_file(preprocessor);
    preprocessor->conditionals.count--;
    xr_lex_skip_line(&file->lexer);
    if (guard && file->included && rest_is_blank(file->lexer)) {
        file->included->guard = guard;
    }
}

static void obey_define(xr_preprocessor *preprocessor, const xr_token *directive)
{
    (void)directive;
    xr_macro_define(preprocessor, current_lexer(preprocessor));
}

static void obey_undef(xr_preprocessor *preprocessor, const xr_token *directive)
{
    read_macro_name(preprocessor, directive)->macro = NULL;
}

static void obey_error(xr_preprocessor *preprocessor, const xr_token *directive)
{
    xr_tokens line = xr_read_line(preprocessor->unit, current_lexer(preprocessor));
    /* A scan has no keywords defined yet, and with them this line may be skipped. */
    if (!preprocessor->directives_only) {
        xr_hlsl_fail(preprocessor->unit, directive, "error-directive", "#error %s",
                     xr_tokens_spelling(preprocessor->unit, line.items, line.count));
    }
}

static void ignore_line(xr_preprocessor *preprocessor, const xr_token *directive)
{
    (void)directive;
    xr_lex_skip_line(current_lexer(preprocessor));
}

/* include: string | "<" token* ">" | a macro that gives either */
static const char *read_include_name(xr_preprocessor *preprocessor, const xr_token *directive, xr_token *at)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    xr_tokens line = xr_read_line(preprocessor->unit, current_lexer(preprocessor));
    if (line.count && xr_token_is_word(&line.items[0])) {
        line = xr_macro_expand_list(preprocessor, &line, directive);
    }
    *at = line.count ? line.items[0] : *directive;
    if (at->kind == XR_TOKEN_STRING) {
        return xr_string_slice(unit->task, at->name->text + 1, at->name->length - 2);
    }
    if (at->kind != '<' || line.items[line.count - 1].kind != '>') {
        xr_hlsl_fail(unit, at, "bad-include", "#include needs a file name in straight double quotes");
    }
    return xr_tokens_spelling(unit, line.items + 1, line.count - 2);
}

/* Lists the file among the unit's includes the first time, and returns what is known about it. */
static xr_included *note_include(xr_preprocessor *preprocessor, xr_hlsl_include include)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    if (!xr_map_get_name(&preprocessor->included, include.source->path)) {
        XR_PUSH(unit->task, unit->directives.includes, include);
    }
    return xr_map_slot_name(unit->task, &preprocessor->included, include.source->path, sizeof(xr_included));
}

static void obey_include(xr_preprocessor *preprocessor, const xr_token *directive)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    const xr_hlsl_input *input = &unit->input;
    xr_token at;
    const char *name = read_include_name(preprocessor, directive, &at);
    if (preprocessor->files.count > XR_HLSL_MAX_NESTING) {
        xr_hlsl_fail(unit, &at, "include-too-deep",
                     "includes are nested more than %d deep; does '%s' include itself?", XR_HLSL_MAX_NESTING,
                     name);
    }
    if (++preprocessor->include_count > XR_HLSL_MAX_INCLUDES) {
        xr_hlsl_fail(unit, &at, "too-many-includes", "there are more than %d includes", XR_HLSL_MAX_INCLUDES);
    }
    xr_place place = xr_hlsl_blame(unit, &at);
    xr_hlsl_include include = {0};
    if (input->resolve) {
        include = input->resolve(unit->task, input->resolver_context, name, at.origin->source, place);
    }
    if (!include.source && !preprocessor->directives_only) {
        xr_hlsl_fail(unit, &at, "include-not-found", "cannot find the include file '%s'", name);
    }
    xr_included *included = include.source ? note_include(preprocessor, include) : NULL;
    if (included && !included->is_once && !(included->guard && included->guard->macro)) {
        xr_hlsl_spend(unit, &at, include.source->size);
        open_span(preprocessor,
                  &(xr_hlsl_span){include.source, 0, (uint32_t)include.source->size, include.built_in, place},
                  included);
    }
}

/* A pragma's words are runs of tokens with no blank between them, so "alpha:fade" is one. */
static xr_hlsl_pragma split_pragma(xr_hlsl_unit *unit, const xr_tokens *line)
{
    xr_hlsl_word *words = XR_NEW_ARRAY(unit->task, xr_hlsl_word, line->count);
    size_t count = 0;
    for (size_t begin = 0, end = 1; begin < line->count; begin = end++) {
        while (end < line->count && !line->items[end].after_blank) {
            end++;
        }
        words[count].text = xr_tokens_spelling(unit, &line->items[begin], end - begin);
        words[count++].place = xr_hlsl_blame(unit, &line->items[begin]);
    }
    return (xr_hlsl_pragma){words[0], words + 1, count - 1};
}

/* Two pragmas concern the preprocessor. The rest are collected for the caller, who knows what they mean. */
static void obey_pragma(xr_preprocessor *preprocessor, const xr_token *directive)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    xr_tokens line = xr_read_line(preprocessor->unit, current_lexer(preprocessor));
    /* A ';' at the end is a common slip, and no part of the last word. */
    line.count -= line.count && line.items[line.count - 1].kind == ';';
    if (!line.count) {
        return;
    }
    xr_hlsl_pragma pragma = split_pragma(unit, &line);
    if (strcmp(pragma.name.text, "once") == 0) {
        xr_included *included = xr_map_get_name(&preprocessor->included, directive->origin->source->path);
        if (included) {
            included->is_once = true;
        }
    } else if (strcmp(pragma.name.text, "rewrite_call") == 0 && line.count == 4) {
        xr_rewrite rewrite = {line.items[2].name, line.items[3].name};
        line.items[1].name->rewrite = xr_copy(unit->task, &rewrite, sizeof rewrite);
    } else {
        XR_PUSH(unit->task, unit->directives.pragmas, pragma);
    }
}

static const struct {
    const char *name;
    void (*obey)(xr_preprocessor *preprocessor, const xr_token *directive);
    bool is_conditional; /* It is obeyed in skipped text too. */
} directives[] = {
    {"define", obey_define, false},
    {"endif", obey_endif, true},
    {"if", obey_if, true},
    {"ifdef", obey_if, true},
    {"ifndef", obey_if, true},
    {"else", obey_branch, true},
    {"elif", obey_branch, true},
    {"undef", obey_undef, false},
    {"include", obey_include, false},
    {"include_with_pragmas", obey_include, false},
    {"pragma", obey_pragma, false},
    {"error", obey_error, false},
    {"line", ignore_line, false},
    {"warning", ignore_line, false},
};

static void obey_directive(xr_preprocessor *preprocessor)
{
    xr_token directive = xr_lex(current_lexer(preprocessor));
    if (xr_token_ends_line(&directive)) {
        return;
    }
    const size_t row = directive.name->directive;
    if (row && (directives[row - 1].is_conditional || !is_skipping(preprocessor))) {
        directives[row - 1].obey(preprocessor, &directive);
        return;
    }
    if (!is_skipping(preprocessor)) {
        xr_hlsl_fail(preprocessor->unit, &directive, "unknown-directive", "unknown directive '#%s'%s",
                     directive.name->text,
                     xr_did_you_mean(preprocessor->unit->task, directive.name->text, XR_WORDS(directives)));
    }
    ignore_line(preprocessor, &directive);
}

static void check_conditionals_closed(const xr_preprocessor *preprocessor)
{
    size_t count = preprocessor->conditionals.count;
    if (count > current_file(preprocessor)->outer_conditionals) {
        const xr_token *directive = &preprocessor->conditionals.items[count - 1].directive;
        xr_hlsl_fail(preprocessor->unit, directive, "unbalanced-if", "this #%s has no #endif",
                     directive->name->text);
    }
}

/* The end of an include goes back to the file that named it. Only the end of the span is an END. */
xr_token xr_preprocessor_read_file(xr_preprocessor *preprocessor)
{
    for (;;) {
        xr_open_file *file = current_file(preprocessor);
        bool starts_line = !file->is_mid_line;
        if (starts_line && (preprocessor->directives_only || is_skipping(preprocessor))) {
            xr_lex_seek_directive(&file->lexer);
        }
        xr_token token = xr_lex(&file->lexer);
        if (starts_line && token.name->text[0] == '#') {
            /* An #include moves the list of files, and adds to it. */
            const size_t number = preprocessor->files.count - 1;
            obey_directive(preprocessor);
            preprocessor->files.items[number].has_begun = true;
        } else if (token.kind == XR_TOKEN_END) {
            check_conditionals_closed(preprocessor);
            if (preprocessor->files.count == 1) {
                return token;
            }
            preprocessor->files.count--;
        } else {
            file->is_mid_line = token.kind != XR_TOKEN_NEWLINE;
            /* The parser sees no line ends. To the "#" operator, one counts as a blank. */
            token.after_blank |= starts_line;
            if (file->is_mid_line) {
                file->has_begun = true;
                return token;
            }
        }
    }
}

/* The caller's defines are read as built-in text, with a line of "NAME VALUE" for each. One with no value is
 * 1, as with a C compiler's -D. */
static void predefine(xr_preprocessor *preprocessor, const xrast_define *defines, size_t count)
{
    xr_task *task = preprocessor->unit->task;
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        const char *const parts[] = {defines[i].name, " ", defines[i].value ? defines[i].value : "1", "\n"};
        for (size_t k = 0; k < XR_COUNT(parts); k++) {
            xr_text_add(task, &text, parts[k]);
        }
    }
    const xr_source *source = xr_source_from_text(task, "defines", count ? text.items : "", text.count);
    xr_lexer lexer = xr_lex_begin(preprocessor->unit,
                                  &(xr_hlsl_span){source, 0, (uint32_t)source->size, true, XR_NOWHERE});
    while (lexer.at < lexer.end) {
        xr_macro_define(preprocessor, &lexer);
    }
}

/* Adds the span's tokens to the unit, with macros expanded, and returns the END that follows them. */
static xr_token read_span(xr_preprocessor *preprocessor, const xr_hlsl_span *span)
{
    xr_hlsl_unit *unit = preprocessor->unit;
    preprocessor->files.count = 0;
    unit->work += span->end - span->begin;
    open_span(preprocessor, span, NULL);
    for (;;) {
        xr_token token = xr_macro_next(preprocessor);
        if (token.kind == XR_TOKEN_END) {
            return token;
        }
        if (unit->tokens.count == XR_HLSL_MAX_TOKENS) {
            xr_hlsl_fail(unit, &token, "shader-too-large", "the shader expands to more than %d tokens",
                         XR_HLSL_MAX_TOKENS);
        }
        XR_PUSH(unit->task, unit->tokens, token);
    }
}

xr_hlsl_unit *xr_hlsl_preprocess(xr_task *task, const xr_hlsl_input *input, bool directives_only)
{
    xr_hlsl_unit *unit = xr_hlsl_unit_create(task, input);
    xr_preprocessor preprocessor = {
        .unit = unit,
        .directives_only = directives_only,
        .defined = xr_hlsl_name(unit, "defined"),
        .line = xr_hlsl_name(unit, "__LINE__"),
    };
    for (size_t i = 0; i < XR_COUNT(directives); i++) {
        xr_hlsl_name(unit, directives[i].name)->directive = (uint8_t)(i + 1);
    }
    predefine(&preprocessor, input->defines, input->define_count);
    xr_token end = {.name = unit->characters[XR_TOKEN_END], .kind = XR_TOKEN_END};
    for (size_t i = 0; i < input->span_count; i++) {
        end = read_span(&preprocessor, &input->spans[i]);
    }
    XR_PUSH(task, unit->tokens, end);
    unit->directives.work = unit->work;
    return unit;
}
