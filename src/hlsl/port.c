/* Finds an entry function, and flattens its parameters and its result into ports. */
#include "hlsl/port.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "hlsl/parse/parser.h"
#include "hlsl/preprocess/preprocessor.h"

enum { MAX_PORTS = 512, MAX_INDEX_DIGITS = 6 };

char *xr_semantic_in_capitals(xr_task *task, const xr_token *semantic)
{
    char *text = xr_string_copy(task, semantic->name->text);
    for (char *c = text; *c; c++) {
        *c = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    }
    return text;
}

static void read_semantic(xr_hlsl_unit *unit, const xr_token *semantic, xr_port *port)
{
    xr_hlsl_spend(unit, semantic, semantic->name->length);
    char *text = xr_semantic_in_capitals(unit->task, semantic);
    /* Direct3D 9 wrote the centroid modifier as "TEXCOORD1_centroid". */
    char *suffix = strrchr(text, '_');
    if (suffix && suffix > text && strcmp(suffix, "_CENTROID") == 0) {
        port->modifiers |= XR_MODIFIER_CENTROID;
        *suffix = '\0';
    }
    char *end = text + strlen(text), *digits = end;
    while (digits[-1] >= '0' && digits[-1] <= '9' && end - digits < MAX_INDEX_DIGITS) {
        digits--;
    }
    port->index = (uint32_t)strtoul(digits, NULL, 10);
    *digits = '\0';
    port->semantic = text;
    port->token = semantic;
}

static void add_declaration(xr_hlsl_unit *unit, xr_ports *ports, const xr_declaration *declaration,
                            xr_port *outer);

/* Advances the index and the values of `next`. */
static void add_type(xr_hlsl_unit *unit, xr_ports *ports, const xr_type *type, xr_port *next)
{
    if (!type->size) {
        return;
    }
    if (type->kind == XR_TYPE_STRUCT) {
        for (size_t i = 0; i < type->members.count; i++) {
            add_declaration(unit, ports, &type->members.items[i].declaration, next);
        }
    } else if (type->kind == XR_TYPE_ARRAY || type->kind == XR_TYPE_MATRIX) {
        const xr_type *part =
            type->element ? type->element : xr_type_vector(unit, type->scalar, type->columns);
        for (uint32_t i = 0; i < type->size / part->size; i++) {
            add_type(unit, ports, part, next);
        }
    } else if (!xr_type_is_numeric(type)) {
        xr_hlsl_fail(unit, next->token, "unsupported", "%s is not supported as a stage's input or output",
                     type->name);
    } else if (ports->count == MAX_PORTS) {
        xr_hlsl_fail(unit, next->token, "type-too-large", "a stage may have at most %d inputs or outputs",
                     MAX_PORTS);
    } else {
        next->type = type;
        XR_PUSH(unit->task, *ports, *next);
        next->index++;
        next->values += type->size;
    }
}

/* A struct's own semantic goes to the members that have none. */
static void add_declaration(xr_hlsl_unit *unit, xr_ports *ports, const xr_declaration *declaration,
                            xr_port *outer)
{
    xr_port next = *outer;
    next.declaration = declaration;
    next.modifiers |= declaration->modifiers;
    if (declaration->semantic) {
        read_semantic(unit, declaration->semantic, &next);
    } else if (!next.semantic[0]) {
        next.token = declaration->name;
        next.index = 0;
    }
    add_type(unit, ports, declaration->type, &next);
    outer->values = next.values;
    outer->index = declaration->semantic ? outer->index : next.index;
}

static bool is_uniform(const xr_declaration *parameter)
{
    return (parameter->modifiers & XR_MODIFIER_UNIFORM) ||
           (parameter->type->scalar == XR_SCALAR_HANDLE && parameter->type->kind != XR_TYPE_UNSUPPORTED);
}

static _Noreturn void fail_no_entry(xr_hlsl_unit *unit, xr_hlsl_word name, const char *stage)
{
    XR_LIST(const char *) functions = {0};
    for (size_t i = unit->spellings.count; i-- > 0;) {
        const xr_name *known = unit->spellings.items[i];
        if (known->symbol && known->symbol->kind == XR_SYMBOL_FUNCTION) {
            XR_PUSH(unit->task, functions, known->text);
        }
    }
    xr_fail(
        unit->task, name.place, "missing-entry", "there is no function '%s' for the %s stage%s", name.text,
        stage,
        xr_did_you_mean(unit->task, name.text, functions.items, functions.count, sizeof *functions.items));
}

static bool has_outputs(const xr_function *function)
{
    bool has = function->declaration.semantic || function->declaration.type->kind == XR_TYPE_STRUCT;
    for (size_t i = 0; i < function->parameters.count; i++) {
        has |= xr_parameter_is_out(&function->parameters.items[i]->declaration);
    }
    return has;
}

/* A helper may share its name with the entry function. */
static xr_function *likeliest_overload(const xr_symbol *newest)
{
    for (const xr_symbol *symbol = newest; symbol; symbol = symbol->older) {
        if (symbol->kind == XR_SYMBOL_FUNCTION && symbol->function->opening &&
            has_outputs(symbol->function)) {
            return symbol->function;
        }
    }
    return newest->function;
}

/* The name may be a macro for the function's. */
static xr_function *find_function(xr_hlsl_unit *unit, xr_hlsl_word name, const char *stage)
{
    const xr_symbol *symbol = xr_symbol_find_global(unit, name.text, XR_SYMBOL_FUNCTION);
    if (!symbol) {
        symbol = xr_symbol_find_global(unit, xr_macro_alias(unit, xr_hlsl_name(unit, name.text))->text,
                                       XR_SYMBOL_FUNCTION);
    }
    if (!symbol || !symbol->function->opening) {
        fail_no_entry(unit, name, stage);
    }
    return likeliest_overload(symbol);
}

xr_entry_point xr_entry_find(xr_lowering *lowering, xr_hlsl_word name, const char *stage)
{
    xr_hlsl_unit *unit = lowering->unit;
    xr_entry_point entry = {.function = find_function(unit, name, stage)};
    const xr_variables *parameters = &entry.function->parameters;
    unit->caller = name.place;
    lowering->token = entry.function->declaration.name;
    entry.result = xr_lower_allocate(lowering, entry.function->declaration.type->size);
    add_declaration(unit, &entry.outputs, &entry.function->declaration,
                    &(xr_port){.semantic = "", .values = entry.result});
    entry.arguments = XR_NEW_ARRAY(unit->task, xr_value *, parameters->count);
    for (size_t i = 0; i < parameters->count; i++) {
        const xr_declaration *parameter = &parameters->items[i]->declaration;
        entry.arguments[i] = xr_lower_allocate(lowering, parameter->type->size);
        if (xr_parameter_is_in(parameter) && !is_uniform(parameter)) {
            add_declaration(unit, &entry.inputs, parameter,
                            &(xr_port){.semantic = "", .values = entry.arguments[i]});
        }
        if (xr_parameter_is_out(parameter)) {
            add_declaration(unit, &entry.outputs, parameter,
                            &(xr_port){.semantic = "", .values = entry.arguments[i]});
        }
    }
    return entry;
}

void xr_entry_begin(xr_lowering *lowering, const xr_entry_point *entry)
{
    xr_function_walk(lowering->unit, entry->function, NULL, NULL);
    xr_lower_globals(lowering);
    for (size_t i = 0; i < entry->function->parameters.count; i++) {
        const xr_declaration *parameter = &entry->function->parameters.items[i]->declaration;
        const xr_value *values = is_uniform(parameter) ? xr_lower_uniform(lowering, parameter)
                                                       : xr_lower_allocate(lowering, parameter->type->size);
        memcpy(entry->arguments[i], values, parameter->type->size * sizeof *values);
    }
}

void xr_entry_run(xr_lowering *lowering, const xr_entry_point *entry)
{
    const xr_declaration *declaration = &entry->function->declaration;
    const xr_value *result = xr_lower_invoke(lowering, declaration->name, entry->function, entry->arguments);
    memcpy(entry->result, result, declaration->type->size * sizeof *result);
}
