/* Implicit conversions, casts and constructors. */
#include "base/text.h"
#include "hlsl/check/check.h"

enum {
    COST_PRECISION = 1,
    COST_WIDEN = 16,
    COST_NARROW = 64,
    COST_SPREAD = XR_COST_RESHAPE,
    COST_CUT_COMPONENT = 16 * XR_COST_RESHAPE,
    COST_REGROUP = 16 * COST_CUT_COMPONENT,
};

static uint32_t scalar_cost(xr_scalar from, xr_scalar to)
{
    if (from == to) {
        return 0;
    }
    if (xr_scalar_is_float(from) && xr_scalar_is_float(to)) {
        return COST_PRECISION;
    }
    if (from < to) {
        return xr_scalar_is_float(to) ? COST_WIDEN + (to == XR_SCALAR_HALF) : COST_WIDEN / 2;
    }
    return COST_NARROW + (uint32_t)(from - to);
}

static bool is_line(const xr_type *type)
{
    return type->rows == 1 || type->columns == 1;
}

static uint32_t shape_cost(const xr_type *from, const xr_type *to)
{
    if (from->size == 1) {
        return to->size == 1 ? 0 : COST_SPREAD;
    }
    bool fits = from->kind == to->kind         ? to->rows <= from->rows && to->columns <= from->columns
                : is_line(from) && is_line(to) ? to->size <= from->size
                                               : to->size == from->size || to->size == 1;
    if (!fits) {
        return XR_COST_IMPOSSIBLE;
    }
    return (from->size - to->size) * COST_CUT_COMPONENT + (from->kind == to->kind ? 0 : XR_COST_RESHAPE);
}

static bool holds_values(const xr_type *type)
{
    return type->kind <= XR_TYPE_STRUCT;
}

/* FXC converts between any two such types, and shaders do pass one struct for another. */
static bool have_same_components(xr_hlsl_unit *unit, const xr_token *token, const xr_type *a,
                                 const xr_type *b)
{
    bool same = holds_values(a) && holds_values(b) && a->size == b->size;
    for (uint32_t i = 0; same && i < a->size; i++) {
        xr_hlsl_spend(unit, token, 1);
        xr_scalar left = xr_type_leaf(a, i), right = xr_type_leaf(b, i);
        same = left != XR_SCALAR_HANDLE && scalar_cost(left, right) <= COST_PRECISION;
    }
    return same;
}

uint32_t xr_conversion_cost(xr_hlsl_unit *unit, const xr_token *token, const xr_type *from, const xr_type *to)
{
    if (xr_type_is_numeric(from) && xr_type_is_numeric(to)) {
        return shape_cost(from, to) + scalar_cost(from->scalar, to->scalar);
    }
    if (xr_type_equal(from, to)) {
        return 0;
    }
    if (from->kind == XR_TYPE_ARRAY && to->kind == XR_TYPE_ARRAY && from->length == to->length &&
        from->size == to->size) {
        return xr_conversion_cost(unit, token, from->element, to->element);
    }
    if (have_same_components(unit, token, from, to)) {
        return COST_REGROUP;
    }
    bool are_samplers = xr_type_is_sampler(from) && xr_type_is_sampler(to) &&
                        (from->texture == XRAST_UNIFORM_NUMBERS || to->texture == XRAST_UNIFORM_NUMBERS);
    return are_samplers ? COST_WIDEN : XR_COST_IMPOSSIBLE;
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
    return xr_node_fold(xr_node_create(unit, XR_NODE_CONVERT, type, value->token, &value, 1));
}

xr_node *xr_check_cast(xr_hlsl_unit *unit, const xr_token *token, xr_node *value, const xr_type *type)
{
    const xr_type *from = value->type;
    bool is_flat = holds_values(from) && holds_values(type) &&
                   (from->size == 1 || type->size <= from->size) &&
                   !(from->kind == XR_TYPE_MATRIX && type->kind == XR_TYPE_MATRIX);
    if (!is_flat && type->kind != XR_TYPE_VOID) {
        xr_check_convertible(unit, token, from, type);
    }
    return xr_node_fold(xr_node_create(unit, XR_NODE_CONVERT, type, token, &value, 1));
}

xr_node *xr_check_construct(xr_hlsl_unit *unit, const xr_token *token, const xr_type *type,
                            const xr_nodes *pieces)
{
    size_t size = 0;
    for (size_t i = 0; i < pieces->count && size <= XR_HLSL_MAX_TYPE_SIZE; i++) {
        const xr_node *piece = pieces->items[i];
        if (!holds_values(piece->type) && xr_type_is_numeric(type)) {
            xr_check_convertible(unit, piece->token, piece->type, type);
        }
        size += piece->type->size;
    }
    if (type->kind == XR_TYPE_ARRAY && !type->length && type->element->size) {
        size_t length = (size + type->element->size - 1) / type->element->size;
        type = xr_type_array(unit, type->element, length ? (uint32_t)length : 1, token);
    }
    if (size != type->size) {
        xr_hlsl_fail(unit, token, "component-count", "%s needs %u components, but %zu %s given%s", type->name,
                     (unsigned)type->size, size, size == 1 ? "is" : "are",
                     size == 1 ? xr_format(unit->task, "; to spread one number, cast it: (%s)x", type->name)
                               : "");
    }
    return xr_node_fold(xr_node_create(unit, XR_NODE_CONSTRUCT, type, token, pieces->items, pieces->count));
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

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
        return xr_type_matrix(unit, scalar, smaller(a->rows, b->rows), smaller(a->columns, b->columns));
    }
    if (a->size != b->size && !(is_line(a) && is_line(b))) {
        xr_hlsl_fail(unit, token, "type-mismatch", "'%s' cannot combine %s and %s%s", token->name->text,
                     a->name, b->name, token->kind == '*' ? "; for a matrix product, use mul" : "");
    }
    return xr_type_vector(unit, scalar, smaller(a->size, b->size));
}
