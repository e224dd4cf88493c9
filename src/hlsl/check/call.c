/* Calls: the types of intrinsics, and then the choice of an overload. Each overload costs the sum of the
 * conversions that its arguments need (conversion.c), and the cheapest wins. */
#include "hlsl/check/check.h"

enum { LISTED_OVERLOADS = 4 };

void xr_fail_argument_count(xr_hlsl_unit *unit, const xr_token *name, size_t wanted, size_t given)
{
    xr_hlsl_fail(unit, name, "argument-count", "'%s' takes %zu argument%s, not %zu", name->name->text, wanted,
                 xr_plural(wanted), given);
}

const xr_intrinsic *xr_intrinsic_find(const char *name)
{
    for (const xr_intrinsic *intrinsic = xr_intrinsics; intrinsic->name; intrinsic++) {
        if (intrinsic->name[0] == name[0] && strcmp(intrinsic->name, name) == 0) {
            return intrinsic;
        }
    }
    return NULL;
}

static xr_scalar as_number(xr_scalar scalar)
{
    return scalar == XR_SCALAR_BOOL ? XR_SCALAR_INT : scalar;
}

/* The type that a letter in the table of intrinsics (lower/intrinsic.c) stands for. `common` is the type that
 * the arguments have in common. A capital keeps its shape, and a float keeps its precision.
 *
 *     F  floats                         N  numbers: a bool becomes an int    I  ints
 *     V  floats, but no matrix          D  numbers, but no matrix            U  uints
 *     O  floats that are written to     M  numbers, but no vector            W  ints, or else uints
 *     Q  floats, in a square matrix     T  numbers, transposed               B  bools
 *     P  mul's own rules                C  32-bit numbers, for a bit cast
 *
 *     f  a float, to which a vector is truncated      n  a number      i     an int4      v  void
 *     s  a float, which must be one already           b  a bool        3, 4  a float3 and a float4 */
static const xr_type *form_type(xr_hlsl_unit *unit, char form, const xr_type *common)
{
    const xr_scalar real = xr_scalar_is_float(common->scalar) ? common->scalar : XR_SCALAR_FLOAT;
    const xr_scalar number = as_number(common->scalar);
    const uint32_t side = common->rows < common->columns ? common->rows : common->columns;
    switch (form) {
    case 'F':
    case 'V':
    case XR_FORM_OUT: return xr_type_with_scalar(unit, common, real);
    case 'N':
    case 'C':
    case 'D':
    case 'M': return xr_type_with_scalar(unit, common, number);
    case 'W':
        return xr_type_with_scalar(unit, common,
                                   common->scalar == XR_SCALAR_INT ? XR_SCALAR_INT : XR_SCALAR_UINT);
    case 'I': return xr_type_with_scalar(unit, common, XR_SCALAR_INT);
    case 'U': return xr_type_with_scalar(unit, common, XR_SCALAR_UINT);
    case 'B': return xr_type_with_scalar(unit, common, XR_SCALAR_BOOL);
    case 'Q': return xr_type_matrix(unit, real, side, side);
    case 'T': return xr_type_matrix(unit, number, common->columns, common->rows);
    case 's':
    case 'f': return xr_type_scalar(unit, real);
    case 'n': return xr_type_scalar(unit, number);
    case 'b': return xr_type_scalar(unit, XR_SCALAR_BOOL);
    case 'i': return xr_type_vector(unit, XR_SCALAR_INT, 4);
    case 'v': return xr_type_void();
    default: return xr_type_vector(unit, real, (uint32_t)(form - '0'));
    }
}

/* mul(a, b) scales if either is a scalar, and is otherwise the product of matrices, where a vector is a row
 * on the left and a column on the right. The inner sizes may differ: lowering takes the smaller. */
static const xr_type *check_product(xr_hlsl_unit *unit, const xr_token *name, xr_node **factors)
{
    const xr_type *a = xr_check_common_type(unit, name, factors[0]->type, factors[0]->type);
    const xr_type *b = xr_check_common_type(unit, name, factors[1]->type, factors[1]->type);
    const xr_scalar scalar = as_number(a->scalar > b->scalar ? a->scalar : b->scalar);
    factors[0] = xr_check_convert(unit, factors[0], xr_type_with_scalar(unit, a, scalar));
    factors[1] = xr_check_convert(unit, factors[1], xr_type_with_scalar(unit, b, scalar));
    if (a->kind == XR_TYPE_SCALAR || b->kind == XR_TYPE_SCALAR) {
        return factors[a->kind == XR_TYPE_SCALAR]->type;
    }
    if (a->kind == XR_TYPE_MATRIX && b->kind == XR_TYPE_MATRIX) {
        return xr_type_matrix(unit, scalar, a->rows, b->columns);
    }
    return xr_type_vector(unit, scalar, b->kind == XR_TYPE_MATRIX ? b->columns : a->rows);
}

/* Whether an argument of that type suits the letter. A scalar suits every one. */
static bool suits_form(char form, const xr_type *type)
{
    switch (form) {
    case 's': return type->size == 1;
    case 'M':
    case 'Q': return type->kind != XR_TYPE_VECTOR;
    case 'V':
    case 'D':
    case 'f': return type->kind != XR_TYPE_MATRIX;
    case '3':
    case '4': return type->kind == XR_TYPE_SCALAR || (type->kind == XR_TYPE_VECTOR && type->size > 1);
    default: return true;
    }
}

/* Unlike an operator, an intrinsic never takes a vector for a matrix. */
static void check_shapes(xr_hlsl_unit *unit, const xr_token *name, const char *forms,
                         xr_node *const *arguments)
{
    const xr_type *shaped = NULL;
    for (size_t i = 0; forms[i]; i++) {
        const xr_type *type = arguments[i]->type;
        const bool has_shape = type->kind == XR_TYPE_VECTOR || type->kind == XR_TYPE_MATRIX;
        if (forms[i] == 'C' && (type->scalar == XR_SCALAR_BOOL || type->scalar == XR_SCALAR_DOUBLE)) {
            xr_hlsl_fail(unit, name, "type-mismatch", "'%s' needs 32-bit numbers, not %s", name->name->text,
                         type->name);
        }
        if (!suits_form(forms[i], type)) {
            xr_hlsl_fail(unit, name, "type-mismatch", "'%s' cannot take a %s", name->name->text, type->name);
        }
        if (has_shape && shaped && shaped->kind != type->kind) {
            xr_hlsl_fail(unit, name, "type-mismatch", "'%s' cannot combine %s and %s", name->name->text,
                         shaped->name, type->name);
        }
        shaped = has_shape ? type : shaped;
    }
}

/* Converts each argument to the type of its letter, and returns the type of the result. So lerp(float3,
 * float4, 0.5) works on three float3s. */
static const xr_type *check_by_forms(xr_hlsl_unit *unit, const xr_token *name, const xr_intrinsic *intrinsic,
                                     xr_node **arguments)
{
    const char *forms = intrinsic->parameters;
    const xr_type *common = arguments[0]->type;
    check_shapes(unit, name, forms, arguments);
    /* The first argument meets itself, which checks that it holds numbers. */
    for (size_t i = 0; forms[i]; i++) {
        if (i == 0 || (forms[i] >= 'A' && forms[i] <= 'Z' && forms[i] != XR_FORM_OUT)) {
            common = xr_check_common_type(unit, name, common, arguments[i]->type);
        }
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

static xr_node *check_intrinsic(xr_hlsl_unit *unit, const xr_token *name, const xr_intrinsic *intrinsic,
                                const xr_nodes *arguments)
{
    if (arguments->count != strlen(intrinsic->parameters)) {
        xr_fail_argument_count(unit, name, strlen(intrinsic->parameters), arguments->count);
    }
    const xr_type *type = intrinsic->result == 'P' ? check_product(unit, name, arguments->items)
                                                   : check_by_forms(unit, name, intrinsic, arguments->items);
    return XR_NEW_NODE(unit, XR_NODE_INTRINSIC, name, type, .children = arguments->items,
                       .count = arguments->count, .intrinsic = intrinsic);
}

/* Whether every parameter beyond that many has a default. */
static bool takes_count(const xr_function *function, size_t count)
{
    for (size_t i = count; i < function->parameters.count; i++) {
        if (!function->parameters.items[i]->initializer) {
            return false;
        }
    }
    return count <= function->parameters.count;
}

/* A whole number that is written out suits a float parameter nearly as well as an integer one. */
static xr_cost argument_cost(xr_hlsl_unit *unit, const xr_node *argument, const xr_type *wanted)
{
    const xr_node *bare = argument->kind == XR_NODE_UNARY ? argument->children[0] : argument;
    const bool is_literal = bare->kind == XR_NODE_CONSTANT && bare->type->scalar == XR_SCALAR_INT;
    const xr_type *given = is_literal && xr_scalar_is_float(wanted->scalar)
                               ? xr_type_scalar(unit, XR_SCALAR_LITERAL)
                               : argument->type;
    return xr_conversion_cost(unit, argument->token, given, wanted);
}

/* An argument is converted on the way in, on the way out, or both. */
static xr_cost overload_cost(xr_hlsl_unit *unit, const xr_function *function, const xr_nodes *arguments)
{
    xr_cost total = takes_count(function, arguments->count) ? 0 : XR_COST_IMPOSSIBLE;
    for (size_t i = 0; i < arguments->count && total < XR_COST_IMPOSSIBLE; i++) {
        const xr_declaration *parameter = &function->parameters.items[i]->declaration;
        const xr_node *given = arguments->items[i];
        total += xr_parameter_is_in(parameter) ? argument_cost(unit, given, parameter->type) : 0;
        total += xr_parameter_is_out(parameter)
                     ? xr_conversion_cost(unit, given->token, parameter->type, given->type)
                     : 0;
    }
    return total;
}

/* Fills in the defaults, and converts what is only passed in. An out argument stays the target that it is,
 * and lowering converts its value on the way in and out. */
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
        xr_check_out_argument(unit, children[i], declaration->type);
        if (xr_parameter_is_in(declaration)) {
            xr_check_convertible(unit, children[i]->token, children[i]->type, declaration->type);
        }
    }
    return XR_NEW_NODE(unit, XR_NODE_CALL, name, function->declaration.type, .children = children,
                       .count = count, .function = function);
}

/* "'f' cannot take (float); it takes (int2) or (int3)" */
static _Noreturn void fail_overloads(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                                     const xr_nodes *arguments, bool is_ambiguous)
{
    xr_text text = {0};
    size_t first = overloads->items[0]->is_method;
    xr_text_add(unit->task, &text, is_ambiguous ? "is ambiguous for (" : "cannot take (");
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
    xr_hlsl_fail(unit, name, is_ambiguous ? "ambiguous-overload" : "no-matching-overload", "'%s' %s)",
                 name->name->text, text.items);
}

/* Whether a tie between the two makes the call ambiguous. It does not if they differ only in the precision of
 * floats, or if one is built in: our includes may have overloads that Unity's lack. The newer then wins. */
static bool are_rivals(const xr_function *a, const xr_function *b, size_t arguments)
{
    bool differ = false;
    for (size_t i = 0; i < arguments; i++) {
        differ |= !xr_type_alike(a->parameters.items[i]->declaration.type,
                                 b->parameters.items[i]->declaration.type);
    }
    return differ && !a->declaration.name->origin->built_in && !b->declaration.name->origin->built_in;
}

typedef struct ranking {
    xr_function *best;  /* NULL if no overload can take the arguments. */
    xr_function *rival; /* One that takes them just as well, or NULL. */
    xr_cost cost;
} ranking;

static ranking rank_overloads(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                              const xr_nodes *arguments)
{
    ranking found = {.cost = XR_COST_IMPOSSIBLE};
    for (size_t i = 0; i < overloads->count; i++) {
        xr_function *overload = overloads->items[i];
        xr_hlsl_spend(unit, name, 1 + overload->parameters.count);
        const xr_cost cost = overload_cost(unit, overload, arguments);
        if (cost < found.cost) {
            found = (ranking){overload, NULL, cost};
        } else if (cost == found.cost && found.best && are_rivals(found.best, overload, arguments->count)) {
            found.rival = overload;
        }
    }
    return found;
}

/* Makes the call of the best overload. If there is only one, and it does not fit, it is checked all the same,
 * so that the error points at the argument that is wrong. */
static xr_node *check_overload(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                               ranking found, const xr_nodes *arguments)
{
    if (found.rival) {
        fail_overloads(unit, name, &(xr_functions){(xr_function *[]){found.rival, found.best}, 2, 2},
                       arguments, true);
    }
    if (!found.best && overloads->count > 1) {
        fail_overloads(unit, name, overloads, arguments, false);
    }
    return check_function_call(unit, name, found.best ? found.best : overloads->items[0], arguments);
}

xr_node *xr_check_call(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                       const xr_nodes *arguments)
{
    const ranking found = rank_overloads(unit, name, overloads, arguments);
    /* A function beats the intrinsic of its name, unless it would truncate an argument. */
    const xr_intrinsic *intrinsic = xr_intrinsic_find(name->name->text);
    bool intrinsic_fits = intrinsic && strlen(intrinsic->parameters) == arguments->count;
    xr_node *node = NULL;
    if (!found.best || (intrinsic_fits && (found.rival || found.cost >= XR_COST_TRUNCATE))) {
        node = intrinsic ? check_intrinsic(unit, name, intrinsic, arguments)
                         : xr_check_texture_call(unit, name, arguments);
    }
    return node || !overloads->count ? node : check_overload(unit, name, overloads, found, arguments);
}

/* As in C++, a struct's own methods hide all those of that name in its base. */
xr_functions xr_methods_named(xr_hlsl_unit *unit, const xr_type *owner, const xr_token *name)
{
    xr_functions methods = {0};
    for (; owner && !methods.count; owner = owner->base) {
        xr_hlsl_spend(unit, name, 1 + owner->methods.count);
        for (size_t i = 0; i < owner->methods.count; i++) {
            if (owner->methods.items[i]->declaration.name->name == name->name) {
                xr_hlsl_spend(unit, name, 4);
                XR_PUSH(unit->task, methods, owner->methods.items[i]);
            }
        }
    }
    return methods;
}

xr_node *xr_check_method(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments)
{
    const xr_type *owner = arguments->items[0]->type;
    if (owner->kind != XR_TYPE_STRUCT) {
        return xr_check_texture_method(unit, name, arguments);
    }
    const xr_functions methods = xr_methods_named(unit, owner, name);
    if (!methods.count) {
        xr_fail_no_member(unit, name, owner, true);
    }
    /* An inherited method gets only the base's part of the object, which is its first components. */
    const xr_type *declarer = methods.items[0]->parameters.items[0]->declaration.type;
    if (declarer != owner) {
        arguments->items[0] = xr_check_cast(unit, name, arguments->items[0], declarer);
    }
    return check_overload(unit, name, &methods, rank_overloads(unit, name, &methods, arguments), arguments);
}
