/* Functions and methods, and the walk of the call graph. A body is parsed at one of three times: the user's
 * own where it stands, a method's once its struct is complete, and a built-in one only when the walk finds a
 * call of it, as a shader uses few of the functions that it includes. */
#include "hlsl/parse/parser.h"

/* parameter: modifiers type [declarator ["=" initializer]] */
static xr_variable *parse_parameter(xr_parser *parser)
{
    xr_variable *parameter = XR_NEW(parser->unit->task, xr_variable);
    unsigned modifiers = xr_parse_modifiers(parser);
    const xr_token *start = parser->next;
    const xr_type *type = xr_parse_type(parser);
    /* A parameter need not have a name. The punctuator stands in, so that errors have a place. */
    if (xr_parser_at(parser, ',') || xr_parser_at(parser, ')')) {
        parameter->declaration = (xr_declaration){parser->next, type, .modifiers = modifiers};
        return parameter;
    }
    parameter->declaration = xr_parse_declarator(parser, type, modifiers);
    type = parameter->declaration.type;
    if (xr_type_lacks_length(type)) {
        xr_hlsl_fail(parser->unit, start, "bad-array-length", "this array needs a length");
    }
    if (xr_parser_accept(parser, '=')) {
        parameter->initializer = xr_parse_initializer(parser, type);
        /* A const with an initializer counts as a constant, but a caller may pass another value. */
        parameter->declaration.modifiers &= ~(unsigned)XR_MODIFIER_CONST;
    }
    return parameter;
}

/* parameters: "(" ["void" | parameter ("," parameter)*] ")" */
static void parse_parameters(xr_parser *parser, xr_variables *parameters)
{
    xr_parser_expect(parser, '(');
    if (xr_type_at(parser->unit, parser->next) == xr_type_void() && parser->next[1].kind == ')') {
        parser->next++;
    }
    for (bool more = !xr_parser_at(parser, ')'); more; more = xr_parser_accept(parser, ',')) {
        if (parameters->count == XR_HLSL_MAX_FIELDS) {
            xr_hlsl_fail(parser->unit, parser->next, "argument-count",
                         "a function may have at most %d parameters", XR_HLSL_MAX_FIELDS);
        }
        XR_PUSH(parser->unit->task, *parameters, parse_parameter(parser));
    }
    xr_parser_end_list(parser, ')');
}

/* Parameters that differ in precision, or in being in or out, make separate overloads. The result plays no
 * part. */
static bool same_signature(const xr_function *a, const xr_function *b)
{
    bool same = a->parameters.count == b->parameters.count;
    for (size_t i = 0; same && i < a->parameters.count; i++) {
        const xr_declaration *left = &a->parameters.items[i]->declaration;
        const xr_declaration *right = &b->parameters.items[i]->declaration;
        same = xr_type_equal(left->type, right->type) &&
               xr_parameter_is_out(left) == xr_parameter_is_out(right) &&
               xr_parameter_is_in(left) == xr_parameter_is_in(right);
    }
    return same;
}

static xr_function *find_same_signature(xr_hlsl_unit *unit, const xr_function *function)
{
    for (const xr_symbol *symbol = function->declaration.name->name->symbol; symbol; symbol = symbol->older) {
        xr_hlsl_spend(unit, function->declaration.name, 1 + function->parameters.count);
        if (symbol->kind == XR_SYMBOL_FUNCTION && same_signature(symbol->function, function)) {
            return symbol->function;
        }
    }
    return NULL;
}

/* Calls already point at the prototype, so the definition moves in there. */
static void complete_prototype(xr_hlsl_unit *unit, xr_function *prototype, const xr_function *definition)
{
    if (!xr_type_alike(prototype->declaration.type, definition->declaration.type)) {
        xr_hlsl_fail(unit, definition->declaration.name, "redefinition", "'%s' was declared to return %s",
                     definition->declaration.name->name->text, prototype->declaration.type->name);
    }
    for (size_t i = 0; i < definition->parameters.count; i++) {
        xr_variable *parameter = definition->parameters.items[i];
        const xr_variable *earlier = prototype->parameters.items[i];
        parameter->initializer = parameter->initializer ? parameter->initializer : earlier->initializer;
    }
    *prototype = *definition;
}

/* Returns the function that a body after this heading belongs to. Two bodies with one signature are an error,
 * unless one is built in: then calls from here on get the later. */
static xr_function *declare_function(xr_parser *parser, xr_function *function)
{
    const xr_token *name = function->declaration.name;
    xr_function *older = find_same_signature(parser->unit, function);
    if (older && !function->opening) {
        return older;
    }
    if (older && !older->opening) {
        complete_prototype(parser->unit, older, function);
        return older;
    }
    if (older && !older->declaration.name->origin->built_in && !name->origin->built_in) {
        xr_hlsl_fail(parser->unit, name, "redefinition",
                     "'%s' is already defined with these parameters, on line %u", name->name->text,
                     (unsigned)xr_place_line(xr_hlsl_blame(parser->unit, older->declaration.name)));
    }
    xr_symbol_declare(parser, name, XR_SYMBOL_FUNCTION)->function = function;
    return function;
}

/* What an identifier names, if that is something we leave out; or NULL. */
static const char *unsupported_name(xr_hlsl_unit *unit, const xr_token *token)
{
    /* Those that start with a capital are families of intrinsics, such as InterlockedAdd and
     * InterlockedMin. */
    static const char *const prefixes[] = {
        "Interlocked",
        "GroupMemoryBarrier",
        "DeviceMemoryBarrier",
        "AllMemoryBarrier",
        "EvaluateAttribute",
        "GetRenderTargetSample",
        "Process2DQuadTess",
        "ProcessIsolineTess",
        "ProcessQuadTess",
        "ProcessTriTess",
        "WaveActive",
        "WaveGetLane",
        "WaveIsFirstLane",
        "WavePrefix",
        "WaveReadLane",
        "QuadRead",
        "CheckAccessFullyMapped",
        "asdouble",
        "noise",
        "msad4",
        "errorf",
        "printf",
    };
    const xr_symbol *symbol = xr_symbol_find(unit, token, XR_SYMBOL_VARIABLE | XR_SYMBOL_FUNCTION);
    const xr_type *type = symbol && symbol->kind == XR_SYMBOL_VARIABLE ? symbol->variable->declaration.type
                                                                       : xr_type_at(unit, token);
    for (size_t i = 0; i < XR_COUNT(prefixes) && !symbol && token[1].kind == '('; i++) {
        /* Comparing the final 0 as well matches only the whole name. */
        const size_t length = strlen(prefixes[i]) + (prefixes[i][0] >= 'a');
        if (strncmp(token->name->text, prefixes[i], length) == 0) {
            return token->name->text;
        }
    }
    return type && type->kind == XR_TYPE_UNSUPPORTED ? type->name : NULL;
}

/* Searches the tokens of the parameters and the body for something that we do not support. Such a function is
 * not parsed, and is refused only if it is called: a block that several passes share may hold a geometry
 * stage that no drawn pass uses. */
static void find_refusal(xr_hlsl_unit *unit, xr_function *function)
{
    size_t depth = 0;
    for (const xr_token *token = function->declaration.name + 1; token->kind != XR_TOKEN_END; token++) {
        depth += token->kind == '{';
        if (token->kind == '}' && --depth == 0 && token > function->opening) {
            return;
        }
        if (token->kind == XR_TOKEN_IDENTIFIER && token[-1].kind != '.') {
            function->refused_name = unsupported_name(unit, token);
        }
        if (function->refused_name) {
            function->refused = token;
            return;
        }
    }
}

/* The parser is a new one, at the function's opening brace. */
static void parse_body(xr_parser parser)
{
    xr_function *function = parser.function;
    find_refusal(parser.unit, function);
    if (function->refused) {
        return;
    }
    xr_scope_open(&parser);
    for (size_t i = function->is_method; i < function->parameters.count; i++) {
        xr_variable *parameter = function->parameters.items[i];
        xr_symbol_declare(&parser, parameter->declaration.name, XR_SYMBOL_VARIABLE)->variable = parameter;
    }
    function->body = xr_parse_body(&parser);
    /* Only a body with no "return" at all counts. A path that misses one gives zero. */
    if (!parser.has_returned && function->declaration.type->kind != XR_TYPE_VOID) {
        function->missing_return = parser.next - 1;
    }
}

static void attempt_body(xr_task *task, void *data)
{
    const xr_parser *parser = data;
    *parser->unit->task = *task;
    parse_body(*parser);
}

/* Parses the user's body. With `spares_uncalled`, one that has an unknown name is left unparsed, and so fails
 * only if something calls it. The parser gives up by leaving its task, so the unit is lent an inner task for
 * the while. Any other error has been reported by then, and ends the outer task too. */
static void try_body(xr_hlsl_unit *unit, xr_function *function)
{
    const xr_task outer = *unit->task;
    const size_t spared = unit->unknown_names.count;
    xr_parser parser = {unit, function->opening, .function = function,
                        .is_spared = unit->input.spares_uncalled};
    const bool parsed = xr_task_run(outer.arena, outer.diagnostics, attempt_body, &parser);
    *unit->task = outer;
    xr_abandon_unless(unit->task, parsed || unit->unknown_names.count > spared);
}

/* function: name parameters semantic (";" | block) */
void xr_parse_function(xr_parser *parser, const xr_type *result)
{
    const xr_token *name = parser->next++;
    if (parser->scope) {
        xr_hlsl_fail(parser->unit, name, "syntax",
                     "a function cannot be declared inside another; is a '}' missing?");
    }
    xr_function *function = XR_NEW(parser->unit->task, xr_function);
    parse_parameters(parser, &function->parameters);
    xr_check_parameters(parser->unit, &function->parameters);
    function->declaration = (xr_declaration){name, result, .semantic = xr_parse_semantic(parser, NULL)};
    if (xr_parser_accept(parser, ';')) {
        declare_function(parser, function);
        return;
    }
    function->opening = xr_parser_expect(parser, '{');
    parser->next = function->opening;
    function = declare_function(parser, function);
    /* A built-in body waits until xr_function_walk finds a call of it. */
    if (!function->opening->origin->built_in) {
        try_body(parser->unit, function);
    }
    xr_parser_skip_brackets(parser, '}');
}

/* A method is told from a member by the "(" after two or more words, and by its body. */
bool xr_parser_skip_method(xr_parser *parser)
{
    xr_parser ahead = *parser;
    while (xr_parser_at(&ahead, XR_TOKEN_IDENTIFIER)) {
        ahead.next++;
    }
    if (ahead.next - parser->next < 2 || !xr_parser_at(&ahead, '(')) {
        return false;
    }
    const xr_token *name = ahead.next - 1;
    xr_parser_skip_brackets(&ahead, ')');
    xr_parse_semantic(&ahead, NULL);
    if (!xr_parser_at(&ahead, '{')) {
        return false;
    }
    if (parser->scope) {
        xr_hlsl_fail(parser->unit, name, "unsupported",
                     "a method is not supported in a struct inside a function; move the struct out");
    }
    xr_parser_skip_brackets(&ahead, '}');
    parser->next = ahead.next;
    return true;
}

/* method: modifiers type name parameters semantic block */
static xr_function *parse_method_heading(xr_hlsl_unit *unit, const xr_type *owner, const xr_token *start)
{
    xr_parser parser = {.unit = unit, .next = start};
    xr_parse_modifiers(&parser);
    const xr_type *result = xr_parse_type(&parser);
    const xr_token *name = xr_parser_expect_name(&parser, "the method's name");
    /* A method is a function whose first parameter is its object. That counts as inout until the body has
     * shown whether it is written. */
    xr_variable *object = XR_NEW(unit->task, xr_variable);
    object->declaration = (xr_declaration){name, owner, .modifiers = XR_MODIFIER_IN | XR_MODIFIER_OUT};
    xr_function *method = XR_NEW(unit->task, xr_function);
    method->is_method = true;
    XR_PUSH(unit->task, method->parameters, object);
    parse_parameters(&parser, &method->parameters);
    method->declaration = (xr_declaration){name, result, .semantic = xr_parse_semantic(&parser, NULL)};
    method->opening = xr_parser_expect(&parser, '{');
    return method;
}

/* All the headings come first, so that a method may call a later one. */
void xr_parse_methods(xr_hlsl_unit *unit, xr_type *owner, const xr_method_starts *starts)
{
    for (size_t i = 0; i < starts->count; i++) {
        if (i == XR_HLSL_MAX_FIELDS) {
            xr_hlsl_fail(unit, starts->items[i], "type-too-large", "a struct may have at most %d methods",
                         XR_HLSL_MAX_FIELDS);
        }
        XR_PUSH(unit->task, owner->methods, parse_method_heading(unit, owner, starts->items[i]));
    }
    for (size_t i = 0; i < starts->count; i++) {
        xr_function *method = owner->methods.items[i];
        parse_body((xr_parser){unit, method->opening, .function = method});
        /* A method that leaves its object alone may be called on a const one. */
        xr_variable *object = method->parameters.items[0];
        object->declaration.modifiers = XR_MODIFIER_IN | (object->is_written ? XR_MODIFIER_OUT : 0);
    }
}

/* A body or an initializer that is still to be visited. */
typedef struct pending {
    xr_function *function;
    const xr_node *initializer;
    xr_place caller;
} pending;

typedef struct graph_walk {
    xr_hlsl_unit *unit;
    XR_LIST(pending) queue;
    xr_visitor *visit;
    void *context;
} graph_walk;

/* Queues each function and static the first time that this walk meets it. The place goes along, so that an
 * error in a built-in body can be blamed on the user's call. */
static void follow(const xr_node *node, void *context)
{
    graph_walk *walk = context;
    xr_hlsl_unit *unit = walk->unit;
    if (node->kind == XR_NODE_CALL && node->function->walk != unit->walks) {
        node->function->walk = unit->walks;
        XR_PUSH(unit->task, walk->queue, (pending){node->function, NULL, xr_hlsl_blame(unit, node->token)});
    } else if (node->kind == XR_NODE_VARIABLE && node->variable->walk != unit->walks) {
        node->variable->walk = unit->walks;
        if (node->variable->storage == XR_STORAGE_STATIC) {
            XR_PUSH(unit->task, walk->queue,
                    (pending){NULL, node->variable->initializer, xr_hlsl_blame(unit, node->token)});
        }
    }
    if (walk->visit) {
        walk->visit(node, walk->context);
    }
}

/* Breadth first, from a queue, so that a long chain of calls needs no deep stack. */
void xr_function_walk(xr_hlsl_unit *unit, xr_function *function, xr_visitor *visit, void *context)
{
    graph_walk walk = {.unit = unit, .visit = visit, .context = context};
    function->walk = ++unit->walks;
    XR_PUSH(unit->task, walk.queue, (pending){function, NULL, unit->caller});
    for (size_t i = 0; i < walk.queue.count; i++) {
        pending next = walk.queue.items[i];
        unit->caller = next.caller;
        if (next.function && next.function->opening && !next.function->body && !next.function->refused) {
            parse_body((xr_parser){unit, next.function->opening, .function = next.function});
        }
        xr_node_walk(unit, next.function ? next.function->body : next.initializer, follow, &walk);
    }
    unit->caller = walk.queue.items[0].caller;
}
