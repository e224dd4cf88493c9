/* Implicit conversions, casts and constructors, and what may be assigned to. One function,
 * xr_conversion_cost, says both whether a conversion is allowed and how it ranks among overloads. The checker
 * makes each one a node, so lowering never has to decide on one. */
#include "base/bytes.h"
#include "hlsl/check/check.h"

/* What it costs to change the kind of scalar. The small costs only break ties: of the floats, a float is
 * preferred to a half and a half to a double, and an integer prefers another integer to them all. */
static xr_cost scalar_cost(xr_scalar from, xr_scalar to)
{
    const xr_cost preference = to == XR_SCALAR_FLOAT    ? 1
                               : xr_scalar_is_float(to) ? 2 + (to == XR_SCALAR_DOUBLE)
                                                        : 0;
    if (from == to) {
        return 0;
    }
    /* Between floats: a literal has no precision to gain or lose. */
    if (xr_scalar_is_float(from) && xr_scalar_is_float(to)) {
        return preference + (from == XR_SCALAR_LITERAL ? 0 : from < to ? XR_COST_WIDEN : XR_COST_NARROW);
    }
    /* Where something is lost, an int is the first choice, then a uint, and then a bool. */
    const bool loses = xr_scalar_is_float(from) || to == XR_SCALAR_BOOL;
    return XR_COST_OTHER_CLASS +
           (loses ? XR_COST_NARROW + (to == XR_SCALAR_BOOL ? 2 : to == XR_SCALAR_UINT) : preference);
}

/* Whether it is one row or one column. */
static bool is_line(const xr_type *type)
{
    return type->rows == 1 || type->columns == 1;
}

static bool fits_within(const xr_type *inner, const xr_type *outer)
{
    return inner->rows <= outer->rows && inner->columns <= outer->columns;
}

/* A single number spreads to any shape. A vector or a matrix may be truncated to a smaller one or to a
 * scalar, but never grows. Between a vector and a matrix the sizes must be equal, unless a row or a column is
 * truncated to a shorter row. */
static xr_cost shape_cost(const xr_type *from, const xr_type *to)
{
    if (from->size == 1) {
        return to->size == 1 ? 0 : XR_COST_SPREAD;
    }
    const bool fits =
        from->kind == to->kind || to->size == 1
            ? fits_within(to, from)
            : to->size == from->size || (is_line(from) && to->rows == 1 && to->size < from->size);
    return !fits ? XR_COST_IMPOSSIBLE : to->size < from->size ? XR_COST_TRUNCATE : 0;
}

/* Whether it is a number, an array or a struct, and so has components that a cast can take. */
static bool holds_values(const xr_type *type)
{
    return type->kind <= XR_TYPE_STRUCT;
}

/* Whether the first `count` components are of one kind, but for precision. */
static bool have_same_components(xr_hlsl_unit *unit, const xr_token *token, const xr_type *a,
                                 const xr_type *b, uint32_t count)
{
    bool same = true;
    xr_hlsl_spend(unit, token, count);
    for (uint32_t i = 0; same && i < count; i++) {
        const xr_scalar left = xr_type_leaf(a, i), right = xr_type_leaf(b, i);
        same = left == right || (xr_scalar_is_float(left) && xr_scalar_is_float(right));
    }
    return same;
}

static bool is_aggregate(const xr_type *type)
{
    return type->kind == XR_TYPE_ARRAY || type->kind == XR_TYPE_STRUCT;
}

xr_cost xr_conversion_cost(xr_hlsl_unit *unit, const xr_token *token, const xr_type *from, const xr_type *to)
{
    if (xr_type_is_numeric(from) && xr_type_is_numeric(to)) {
        return shape_cost(from, to) + scalar_cost(from->scalar, to->scalar);
    }
    if (xr_type_equal(from, to)) {
        return 0;
    }
    /* FXC converts between any structs and arrays with the same components, and shaders do rely on it. */
    if (is_aggregate(from) && is_aggregate(to) && from->size == to->size &&
        have_same_components(unit, token, from, to, to->size)) {
        return xr_type_alike(from, to) ? XR_COST_WIDEN : XR_COST_TRUNCATE;
    }
    /* The plain "sampler", and a SamplerState, can stand for any sampler. */
    bool are_samplers = xr_type_is_sampler(from) && xr_type_is_sampler(to) &&
                        (from->texture == XRAST_UNIFORM_NUMBERS || to->texture == XRAST_UNIFORM_NUMBERS);
    return are_samplers ? XR_COST_OTHER_CLASS : XR_COST_IMPOSSIBLE;
}

void xr_check_convertible(xr_hlsl_unit *unit, const xr_token *token, const xr_type *from, const xr_type *to)
{
    if (xr_conversion_cost(unit, token, from, to) >= XR_COST_IMPOSSIBLE) {
        bool widens = from->kind == XR_TYPE_VECTOR && to->kind == XR_TYPE_VECTOR;
        xr_hlsl_fail(unit, token, "type-mismatch", "cannot convert %s to %s%s", from->name, to->name,
                     widens ? "; a vector never widens, so give the missing components" : "");
    }
}

xr_node *xr_check_convert(xr_hlsl_unit *unit, xr_node *value, const xr_type *type)
{
    if (value->type == type) {
        return value;
    }
    xr_check_convertible(unit, value->token, value->type, type);
    return XR_NEW_NODE(unit, XR_NODE_CONVERT, value->token, type, XR_CHILDREN(value));
}

xr_node *xr_check_integer(xr_hlsl_unit *unit, xr_node *value)
{
    return xr_check_convert(unit, value, xr_type_scalar(unit, XR_SCALAR_INT));
}

/* A cast can also spread one number over any type, or take the first components of one. But a matrix that is
 * cast to or from something else must be used whole, unless it is a single row. */
static bool casts_by_components(xr_hlsl_unit *unit, const xr_token *token, const xr_type *from,
                                const xr_type *to)
{
    if (!holds_values(from) || !holds_values(to) || (xr_type_is_numeric(from) && xr_type_is_numeric(to))) {
        return false;
    }
    if (from->size == 1) {
        return true;
    }
    const bool needs_whole =
        (from->kind == XR_TYPE_MATRIX && !is_line(from)) || (to->kind == XR_TYPE_MATRIX && to->rows > 1);
    bool casts = needs_whole ? to->size == from->size : to->size <= from->size;
    xr_hlsl_spend(unit, token, to->size);
    /* A struct may hold textures, and no cast turns one into a number or a number into one. */
    for (uint32_t i = 0; casts && i < to->size; i++) {
        casts = (xr_type_leaf(from, i) == XR_SCALAR_HANDLE) == (xr_type_leaf(to, i) == XR_SCALAR_HANDLE);
    }
    return casts;
}

xr_node *xr_check_cast(xr_hlsl_unit *unit, const xr_token *token, xr_node *value, const xr_type *type)
{
    if (type->kind != XR_TYPE_VOID && !casts_by_components(unit, token, value->type, type)) {
        xr_check_convertible(unit, token, value->type, type);
    }
    return XR_NEW_NODE(unit, XR_NODE_CONVERT, token, type, XR_CHILDREN(value));
}

static void check_swizzle_target(xr_hlsl_unit *unit, const xr_node *target)
{
    for (uint32_t i = 1; i < target->type->size; i++) {
        if (memchr(target->swizzle, target->swizzle[i], i)) {
            xr_hlsl_fail(unit, target->token, "not-assignable",
                         "'%s' repeats a component, so it cannot be assigned", target->token->name->text);
        }
    }
}

/* A cast can be assigned to if it only picks components, as in (float2)position. With `may_convert` it may
 * also change their scalar, as an out argument does in f((int2)position). */
static void make_view(xr_hlsl_unit *unit, xr_node *cast, bool may_convert)
{
    const xr_type *whole = cast->children[0]->type, *part = cast->type;
    may_convert &= xr_type_is_numeric(whole) && xr_type_is_numeric(part);
    if (!part->size || part->size > whole->size ||
        !(may_convert || have_same_components(unit, cast->token, whole, part, part->size))) {
        xr_hlsl_fail(unit, cast->token, "not-assignable", "a cast from %s to %s cannot be assigned",
                     whole->name, part->name);
    }
    cast->kind = XR_NODE_VIEW;
}

void xr_check_target(xr_hlsl_unit *unit, xr_node *target, const xr_type *stored)
{
    xr_check_convertible(unit, target->token, stored, target->type);
    /* Goes down through the members, swizzles, indices and casts, to the variable that they are part of. */
    for (; xr_node_is_part(target) || target->kind == XR_NODE_CONVERT; target = target->children[0]) {
        if (target->kind == XR_NODE_SWIZZLE) {
            check_swizzle_target(unit, target);
        } else if (target->kind == XR_NODE_CONVERT) {
            make_view(unit, target, false);
        }
    }
    if (target->kind != XR_NODE_VARIABLE) {
        xr_hlsl_fail(unit, target->token, "not-assignable", "this is no variable, so it cannot be assigned");
    }
    if (target->variable->declaration.modifiers & XR_MODIFIER_CONST) {
        xr_hlsl_fail(unit, target->token, "not-assignable", "'%s' is const, so it cannot be assigned",
                     target->token->name->text);
    }
    target->variable->is_written = true;
}

void xr_check_out_argument(xr_hlsl_unit *unit, xr_node *target, const xr_type *stored)
{
    if (target->kind == XR_NODE_CONVERT) {
        xr_check_convertible(unit, target->token, target->type, stored);
        make_view(unit, target, true);
    }
    xr_check_target(unit, target, stored);
    if (stored->size < target->type->size) {
        xr_hlsl_fail(unit, target->token, "type-mismatch", "an out parameter of type %s cannot fill a %s",
                     stored->name, target->type->name);
    }
}

xr_node *xr_check_construct(xr_hlsl_unit *unit, const xr_token *token, const xr_type *type,
                            const xr_nodes *pieces)
{
    /* Only the count of components matters, not how the pieces group them: float4(a.xy, 0, 1), or the list
     * {1, 2, 3, 4} for two float2s. */
    const xr_type *element = xr_type_innermost(type);
    size_t size = 0;
    for (size_t i = 0; i < pieces->count && size <= XR_HLSL_MAX_TYPE_SIZE; i++) {
        const xr_node *piece = pieces->items[i];
        /* A texture or a sampler may fill only a component that is one. */
        if (!holds_values(piece->type) &&
            (!element->size || xr_type_leaf(element, (uint32_t)size) != XR_SCALAR_HANDLE)) {
            xr_check_convertible(unit, piece->token, piece->type, element);
        }
        size += piece->type->size;
    }
    if (xr_type_lacks_length(type) && type->element->size) {
        size_t length = xr_divide_up(size, type->element->size);
        type = xr_type_array(unit, type->element, length ? (uint32_t)length : 1, token);
    }
    if (size != type->size) {
        xr_hlsl_fail(unit, token, "component-count", "%s needs %u components, but %zu %s given%s", type->name,
                     (unsigned)type->size, size, size == 1 ? "is" : "are",
                     size == 1 ? xr_format(unit->task, "; to spread one number, cast it: (%s)x", type->name)
                               : "");
    }
    return XR_NEW_NODE(unit, XR_NODE_CONSTRUCT, token, type, .children = pieces->items,
                       .count = pieces->count);
}

/* As for the operands of "+": a float4 and an int2 have float2 in common. */
const xr_type *xr_check_common_type(xr_hlsl_unit *unit, const xr_token *token, const xr_type *a,
                                    const xr_type *b)
{
    if (!xr_type_is_numeric(a) || !xr_type_is_numeric(b)) {
        xr_hlsl_fail(unit, token, "type-mismatch", "'%s' needs numbers, not %s", token->name->text,
                     (xr_type_is_numeric(a) ? b : a)->name);
    }
    xr_scalar scalar = a->scalar > b->scalar ? a->scalar : b->scalar;
    if (a->size == 1 || b->size == 1) {
        return xr_type_with_scalar(unit, a->size == 1 ? b : a, scalar);
    }
    if (a->kind == XR_TYPE_MATRIX && b->kind == XR_TYPE_MATRIX) {
        return xr_type_matrix(unit, scalar, (uint32_t)xr_smaller_size(a->rows, b->rows),
                              (uint32_t)xr_smaller_size(a->columns, b->columns));
    }
    /* What is left is two vectors, or a vector and a matrix. Both give a vector. */
    if (a->size != b->size && !(is_line(a) && is_line(b))) {
        xr_hlsl_fail(unit, token, "type-mismatch", "'%s' cannot combine %s and %s%s", token->name->text,
                     a->name, b->name, token->kind == '*' ? "; for a matrix product, use mul" : "");
    }
    return xr_type_vector(unit, scalar, (uint32_t)xr_smaller_size(a->size, b->size));
}
