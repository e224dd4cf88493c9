/* Calls: the choice of an overload, and the types of intrinsics. */
#include <string.h>

#include "base/text.h"
#include "hlsl/check/check.h"
#include "hlsl/texture.h"

enum { LISTED_OVERLOADS = 4 };

void xr_fail_argument_count(xr_hlsl_unit *unit, const xr_token *name, size_t wanted, size_t given)
{
    xr_hlsl_fail(unit, name, "argument-count", "'%s' takes %zu argument%s, not %zu", name->name->text, wanted,
                 wanted == 1 ? "" : "s", given);
}

const xr_intrinsic *xr_intrinsic_find(const char *name)
{
    const xr_intrinsic *tables[] = {xr_vector_intrinsics, xr_component_intrinsics};
    for (size_t i = 0; i < XR_COUNT(tables); i++) {
        for (const xr_intrinsic *intrinsic = tables[i]; intrinsic->name; intrinsic++) {
            if (intrinsic->name[0] == name[0] && strcmp(intrinsic->name, name) == 0) {
                return intrinsic;
            }
        }
    }
    return NULL;
}

static const xr_type *with_floats(xr_hlsl_unit *unit, const xr_type *type)
{
    return xr_scalar_is_float(type->scalar) ? type : xr_type_with_scalar(unit, type, XR_SCALAR_FLOAT);
}

static const xr_type *with_numbers(xr_hlsl_unit *unit, const xr_type *type)
{
    return type->scalar == XR_SCALAR_BOOL ? xr_type_with_scalar(unit, type, XR_SCALAR_INT) : type;
}

/* What a letter of intrinsic.h stands for. */
static const xr_type *form_type(xr_hlsl_unit *unit, char form, const xr_type *common)
{
    switch (form) {
    case XR_FORM_FLOATS:
    case XR_FORM_SQUARE:
    case XR_FORM_OUT: return with_floats(unit, common);
    case XR_FORM_NUMBERS: return with_numbers(unit, common);
    case XR_FORM_WHOLE:
        return common->scalar == XR_SCALAR_INT ? common : xr_type_with_scalar(unit, common, XR_SCALAR_UINT);
    case XR_FORM_INTS: return xr_type_with_scalar(unit, common, XR_SCALAR_INT);
    case XR_FORM_UINTS: return xr_type_with_scalar(unit, common, XR_SCALAR_UINT);
    case XR_FORM_BOOLS: return xr_type_with_scalar(unit, common, XR_SCALAR_BOOL);
    case XR_FORM_FLOAT: return xr_type_scalar(unit, with_floats(unit, common)->scalar);
    case XR_FORM_NUMBER: return xr_type_scalar(unit, with_numbers(unit, common)->scalar);
    case XR_FORM_BOOL: return xr_type_scalar(unit, XR_SCALAR_BOOL);
    case XR_FORM_INT4: return xr_type_vector(unit, XR_SCALAR_INT, 4);
    case XR_FORM_TRANSPOSED:
        return xr_type_matrix(unit, with_numbers(unit, common)->scalar, common->columns, common->rows);
    case XR_FORM_VOID: return xr_type_void();
    default: return xr_type_vector(unit, with_floats(unit, common)->scalar, (uint32_t)(form - '0'));
    }
}

/* Inner sizes may differ: lowering takes the smaller. */
static const xr_type *product_type(xr_hlsl_unit *unit, const xr_type *a, const xr_type *b)
{
    if (a->size == 1 || b->size == 1) {
        return a->size == 1 ? b : a;
    }
    if (a->kind == XR_TYPE_MATRIX && b->kind == XR_TYPE_MATRIX) {
        return xr_type_matrix(unit, a->scalar, a->rows, b->columns);
    }
    return xr_type_vector(unit, a->scalar, b->kind == XR_TYPE_MATRIX ? b->columns : a->rows);
}

static const xr_type *check_product(xr_hlsl_unit *unit, const xr_token *name, xr_node **factors)
{
    const xr_type *a = xr_check_common_type(unit, name, factors[0]->type, factors[0]->type);
    const xr_type *b = xr_check_common_type(unit, name, factors[1]->type, factors[1]->type);
    xr_scalar scalar = with_numbers(unit, a->scalar > b->scalar ? a : b)->scalar;
    factors[0] = xr_check_convert(unit, factors[0], xr_type_with_scalar(unit, a, scalar));
    factors[1] = xr_check_convert(unit, factors[1], xr_type_with_scalar(unit, b, scalar));
    return product_type(unit, factors[0]->type, factors[1]->type);
}

static const xr_type *check_by_forms(xr_hlsl_unit *unit, const xr_token *name, const xr_intrinsic *intrinsic,
                                     xr_node **arguments)
{
    const char *forms = intrinsic->parameters;
    const xr_type *common = arguments[0]->type;
    for (size_t i = 0; forms[i]; i++) {
        if (i == 0 || (forms[i] >= 'A' && forms[i] <= 'Z' && forms[i] != XR_FORM_OUT)) {
            common = xr_check_common_type(unit, name, common, arguments[i]->type);
        }
    }
    if (forms[0] == XR_FORM_SQUARE && common->rows != common->columns) {
        xr_hlsl_fail(unit, name, "type-mismatch", "'%s' needs a square matrix, not %s", name->name->text,
                     common->name);
    }
    for (size_t i = 0; forms[i]; i++) {
        const xr_type *type = form_type(unit, forms[i], common);
        if (forms[i] == XR_FORM_OUT) {
            xr_check_target(unit, arguments[i], type);
        } else {
            arguments[i] = xr_check_convert(unit, arguments[i], type);
        }
    }
    return form_type(unit, intrinsic->result, common);
}

/* The bit casts, such as asuint, have an entry for floats and then one for integers. */
static const xr_intrinsic *choose_variant(const xr_intrinsic *intrinsic, const xr_type *first)
{
    bool has_variant = intrinsic[1].name && strcmp(intrinsic[1].name, intrinsic->name) == 0;
    return has_variant && !xr_scalar_is_float(first->scalar) ? intrinsic + 1 : intrinsic;
}

static xr_node *check_intrinsic(xr_hlsl_unit *unit, const xr_token *name, const xr_intrinsic *intrinsic,
                                const xr_nodes *arguments)
{
    if (arguments->count != strlen(intrinsic->parameters)) {
        xr_fail_argument_count(unit, name, strlen(intrinsic->parameters), arguments->count);
    }
    intrinsic = choose_variant(intrinsic, arguments->items[0]->type);
    const xr_type *type = intrinsic->result == XR_FORM_PRODUCT
                              ? check_product(unit, name, arguments->items)
                              : check_by_forms(unit, name, intrinsic, arguments->items);
    xr_node *node = xr_node_create(unit, XR_NODE_INTRINSIC, type, name, arguments->items, arguments->count);
    node->intrinsic = intrinsic;
    return node;
}

static bool takes_count(const xr_function *function, size_t count)
{
    for (size_t i = count; i < function->parameters.count; i++) {
        if (!function->parameters.items[i]->initializer) {
            return false;
        }
    }
    return count <= function->parameters.count;
}

static uint64_t overload_cost(xr_hlsl_unit *unit, const xr_token *name, const xr_function *function,
                              const xr_nodes *arguments)
{
    if (!takes_count(function, arguments->count)) {
        return UINT64_MAX;
    }
    uint64_t total = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        const xr_declaration *parameter = &function->parameters.items[i]->declaration;
        const xr_type *given = arguments->items[i]->type;
        uint32_t in =
            xr_parameter_is_in(parameter) ? xr_conversion_cost(unit, name, given, parameter->type) : 0;
        uint32_t out =
            xr_parameter_is_out(parameter) ? xr_conversion_cost(unit, name, parameter->type, given) : 0;
        if (in >= XR_COST_IMPOSSIBLE || out >= XR_COST_IMPOSSIBLE) {
            return UINT64_MAX;
        }
        total += in + out;
    }
    return total;
}

static xr_node *check_function_call(xr_hlsl_unit *unit, const xr_token *name, xr_function *function,
                                    const xr_nodes *arguments)
{
    size_t count = function->parameters.count;
    if (!takes_count(function, arguments->count)) {
        xr_fail_argument_count(unit, name, count - function->is_method,
                               arguments->count - function->is_method);
    }
    xr_node **children = XR_NEW_ARRAY(unit->task, xr_node *, count);
    for (size_t i = 0; i < count; i++) {
        const xr_variable *parameter = function->parameters.items[i];
        const xr_declaration *declaration = &parameter->declaration;
        children[i] = i < arguments->count ? arguments->items[i] : parameter->initializer;
        if (!xr_parameter_is_out(declaration)) {
            children[i] = xr_check_convert(unit, children[i], declaration->type);
            continue;
        }
        xr_check_target(unit, children[i], declaration->type);
        if (xr_parameter_is_in(declaration)) {
            xr_check_convertible(unit, children[i]->token, children[i]->type, declaration->type);
        }
    }
    xr_node *node = xr_node_create(unit, XR_NODE_CALL, function->declaration.type, name, children, count);
    node->function = function;
    return node;
}

static _Noreturn void fail_overloads(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                                     const xr_nodes *arguments)
{
    xr_text text = {0};
    size_t first = overloads->items[0]->is_method;
    xr_text_add(unit->task, &text, "(");
    for (size_t i = first; i < arguments->count && i < XR_HLSL_MAX_FIELDS; i++) {
        xr_text_format(unit->task, &text, "%s%.64s", i > first ? ", " : "", arguments->items[i]->type->name);
    }
    for (size_t i = 0; i < overloads->count && i < LISTED_OVERLOADS; i++) {
        const xr_variables *parameters = &overloads->items[i]->parameters;
        xr_text_add(unit->task, &text, i ? ") or (" : "); it takes (");
        for (size_t j = first; j < parameters->count; j++) {
            xr_text_format(unit->task, &text, "%s%.64s", j > first ? ", " : "",
                           parameters->items[j]->declaration.type->name);
        }
    }
    xr_hlsl_fail(unit, name, "no-matching-overload", "'%s' cannot take %s)", name->name->text, text.items);
}

/* NULL if none can take the arguments. */
static xr_function *cheapest_overload(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                                      const xr_nodes *arguments, uint64_t *best_cost)
{
    xr_function *best = NULL;
    *best_cost = UINT64_MAX;
    for (size_t i = 0; i < overloads->count; i++) {
        xr_hlsl_spend(unit, name, 1 + overloads->items[i]->parameters.count);
        uint64_t cost = overload_cost(unit, name, overloads->items[i], arguments);
        best = cost < *best_cost ? overloads->items[i] : best;
        *best_cost = cost < *best_cost ? cost : *best_cost;
    }
    return best;
}

/* If there is no best and only one overload, this fails at the argument that is wrong. */
static xr_node *check_overload(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                               xr_function *best, const xr_nodes *arguments)
{
    if (!best && overloads->count > 1) {
        fail_overloads(unit, name, overloads, arguments);
    }
    return check_function_call(unit, name, best ? best : overloads->items[0], arguments);
}

xr_node *xr_check_call(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                       const xr_nodes *arguments)
{
    uint64_t cost;
    xr_function *best = cheapest_overload(unit, name, overloads, arguments, &cost);
    /* An intrinsic takes every shape, so it beats an overload that would change one. */
    const xr_intrinsic *intrinsic = xr_intrinsic_find(name->name->text);
    bool intrinsic_fits = intrinsic && strlen(intrinsic->parameters) == arguments->count;
    xr_node *node = NULL;
    if (!best || (cost >= XR_COST_RESHAPE && intrinsic_fits)) {
        node = intrinsic ? check_intrinsic(unit, name, intrinsic, arguments)
                         : xr_check_texture_call(unit, name, arguments);
    }
    return node || !overloads->count ? node : check_overload(unit, name, overloads, best, arguments);
}

xr_functions xr_methods_named(xr_hlsl_unit *unit, const xr_type *owner, const xr_token *name)
{
    xr_functions methods = {0};
    for (size_t i = 0; i < owner->methods.count; i++) {
        if (owner->methods.items[i]->declaration.name->name == name->name) {
            xr_hlsl_spend(unit, name, 4);
            XR_PUSH(unit->task, methods, owner->methods.items[i]);
        }
    }
    return methods;
}

xr_node *xr_check_struct_method(xr_hlsl_unit *unit, const xr_token *name, xr_node *object,
                                const xr_nodes *arguments)
{
    const xr_type *owner = object->type;
    xr_functions methods = xr_methods_named(unit, owner, name);
    if (!methods.count) {
        const char **names = XR_NEW_ARRAY(unit->task, const char *, owner->methods.count);
        for (size_t i = 0; i < owner->methods.count; i++) {
            names[i] = owner->methods.items[i]->declaration.name->name->text;
        }
        xr_hlsl_fail(unit, name, "unknown-member", "%s has no method '%s'%s", owner->name, name->name->text,
                     xr_hlsl_suggest(unit, name->name->text, names, owner->methods.count, sizeof *names));
    }
    xr_nodes all = {0};
    for (size_t i = 0; i <= arguments->count; i++) {
        XR_PUSH(unit->task, all, i ? arguments->items[i - 1] : object);
    }
    uint64_t cost;
    return check_overload(unit, name, &methods, cheapest_overload(unit, name, &methods, &all, &cost), &all);
}
