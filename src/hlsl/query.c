/* What a generator of code may ask about a unit. */
#include "hlsl/parse/parser.h"
#include "hlsl/port.h"

static xr_hlsl_field describe(xr_hlsl_unit *unit, const xr_declaration *declaration)
{
    return (xr_hlsl_field){
        .name = declaration->name->name->text,
        .type = declaration->type->name,
        .components = declaration->type->size,
        .semantic = declaration->semantic ? xr_semantic_in_capitals(unit->task, declaration->semantic) : NULL,
        .is_in = xr_parameter_is_in(declaration),
        .is_out = xr_parameter_is_out(declaration),
        .place = xr_hlsl_blame(unit, declaration->name),
    };
}

bool xr_hlsl_describe_struct(xr_hlsl_unit *unit, const char *name, xr_hlsl_fields *members)
{
    const xr_symbol *symbol = xr_symbol_find_global(unit, name, XR_SYMBOL_TYPE);
    if (!symbol || symbol->type->kind != XR_TYPE_STRUCT) {
        return false;
    }
    size_t count = symbol->type->members.count;
    xr_hlsl_field *fields = XR_NEW_ARRAY(unit->task, xr_hlsl_field, count);
    for (size_t i = 0; i < count; i++) {
        fields[i] = describe(unit, &symbol->type->members.items[i].declaration);
    }
    *members = (xr_hlsl_fields){fields, count};
    return true;
}

static const xr_symbol *next_overload(const xr_symbol *symbol)
{
    do {
        symbol = symbol->older;
    } while (symbol && symbol->kind != XR_SYMBOL_FUNCTION);
    return symbol;
}

bool xr_hlsl_describe_function(xr_hlsl_unit *unit, const char *name, size_t overload,
                               xr_hlsl_signature *signature)
{
    const xr_symbol *symbol = xr_symbol_find_global(unit, name, XR_SYMBOL_FUNCTION);
    for (; symbol && overload; overload--) {
        symbol = next_overload(symbol);
    }
    if (!symbol) {
        return false;
    }
    const xr_declaration *declaration = &symbol->function->declaration;
    const xr_variables *parameters = &symbol->function->parameters;
    xr_hlsl_field *fields = XR_NEW_ARRAY(unit->task, xr_hlsl_field, parameters->count);
    for (size_t i = 0; i < parameters->count; i++) {
        fields[i] = describe(unit, &parameters->items[i]->declaration);
        fields[i].has_default = parameters->items[i]->initializer != NULL;
    }
    *signature = (xr_hlsl_signature){declaration->type->name,
                                     {fields, parameters->count},
                                     declaration->name->origin->built_in,
                                     xr_hlsl_blame(unit, declaration->name)};
    return true;
}

typedef struct member_search {
    const xr_name *member;
    bool found;
} member_search;

static void look_for_member(const xr_node *node, void *context)
{
    member_search *search = context;
    for (size_t i = 0; i < node->count; i++) {
        const xr_node *part = node->children[i];
        for (; xr_node_writes(node, i) && xr_node_is_part(part); part = part->children[0]) {
            search->found |= part->kind == XR_NODE_MEMBER && part->token->name == search->member;
        }
    }
}

bool xr_hlsl_assigns_member(xr_hlsl_unit *unit, const char *function, const char *member)
{
    member_search search = {xr_hlsl_name(unit, member), false};
    for (const xr_symbol *symbol = xr_symbol_find_global(unit, function, XR_SYMBOL_FUNCTION); symbol;
         symbol = next_overload(symbol)) {
        xr_function_walk(unit, symbol->function, look_for_member, &search);
    }
    return search.found;
}

bool xr_hlsl_declares(xr_hlsl_unit *unit, const char *name)
{
    return xr_hlsl_name(unit, name)->symbol != NULL;
}
