/* Conversions and operators, on components. */
#include "hlsl/lower/lower.h"

#define BUILDER builder
#include "core/program/formula.h"

enum { ALLOCATION_WORK = 4 };

xr_value *xr_lower_allocate(xr_lowering *lowering, size_t count)
{
    xr_hlsl_spend(lowering->unit, lowering->token, count + ALLOCATION_WORK);
    return XR_NEW_ARRAY(lowering->unit->task, xr_value, count);
}

xr_value *xr_lower_copy(xr_lowering *lowering, const xr_value *values, size_t count)
{
    return memcpy(xr_lower_allocate(lowering, count), values, count * sizeof *values);
}

xr_value xr_lower_cast(xr_builder *builder, xr_value value, xr_scalar from, xr_scalar to)
{
    bool from_float = xr_scalar_is_float(from), to_float = xr_scalar_is_float(to);
    if (from == to || from == XR_SCALAR_HANDLE || to == XR_SCALAR_HANDLE) {
        return from == to ? value : XR_ZERO;
    }
    /* A bool is a mask, so AND picks 1 or 0. */
    if (from == XR_SCALAR_BOOL) {
        return OP2(AND, value, to_float ? NUMBER(1) : BITS(1));
    }
    if (to == XR_SCALAR_BOOL) {
        return xr_lower_binary(builder, XR_TOKEN_NOT_EQUAL, from, value, XR_ZERO);
    }
    if (from_float == to_float) {
        return value;
    }
    if (to_float) {
        return xr_emit1(builder, from == XR_SCALAR_INT ? XR_OP_INT_TO_FLOAT : XR_OP_UINT_TO_FLOAT, value);
    }
    return xr_emit1(builder, to == XR_SCALAR_INT ? XR_OP_FLOAT_TO_INT : XR_OP_FLOAT_TO_UINT, value);
}

/* A scalar spreads, a matrix keeps its upper left, and anything else its first components. */
uint32_t xr_source_component(const xr_type *from, const xr_type *to, uint32_t component)
{
    if (from->size == 1) {
        return 0;
    }
    bool are_matrices = from->kind == XR_TYPE_MATRIX && to->kind == XR_TYPE_MATRIX;
    return are_matrices ? component / to->columns * from->columns + component % to->columns : component;
}

xr_value *xr_lower_convert(xr_lowering *lowering, xr_value *values, const xr_type *from, const xr_type *to)
{
    if (from == to) {
        return values;
    }
    xr_value *result = xr_lower_allocate(lowering, to->size);
    for (uint32_t i = 0; i < to->size; i++) {
        uint32_t source = xr_source_component(from, to, i);
        xr_scalar leaf = xr_type_leaf(to, i);
        /* A scalar that is spread is cast only once. */
        bool repeats = from->size == 1 && i > 0 && leaf == xr_type_leaf(to, i - 1);
        result[i] = repeats
                        ? result[i - 1]
                        : xr_lower_cast(lowering->builder, values[source], xr_type_leaf(from, source), leaf);
    }
    return result;
}

xr_value xr_lower_binary(xr_builder *builder, uint8_t operation, xr_scalar scalar, xr_value a, xr_value b)
{
    static const struct {
        xr_op of_ints, of_uints, of_floats;
    } ops[XR_TOKEN_IDENTIFIER] = {
        ['+'] = {XR_OP_INT_ADD, XR_OP_INT_ADD, XR_OP_ADD},
        ['-'] = {XR_OP_INT_SUB, XR_OP_INT_SUB, XR_OP_SUB},
        ['*'] = {XR_OP_INT_MUL, XR_OP_INT_MUL, XR_OP_MUL},
        ['/'] = {XR_OP_INT_DIV, XR_OP_UINT_DIV, XR_OP_DIV},
        ['<'] = {XR_OP_INT_LESS, XR_OP_UINT_LESS, XR_OP_LESS},
        [XR_TOKEN_EQUAL] = {XR_OP_INT_EQUAL, XR_OP_INT_EQUAL, XR_OP_EQUAL},
        [XR_TOKEN_LESS_EQUAL] = {.of_floats = XR_OP_LESS_EQUAL},
        [XR_TOKEN_NOT_EQUAL] = {.of_floats = XR_OP_NOT_EQUAL},
        ['%'] = {XR_OP_INT_MOD, .of_uints = XR_OP_UINT_MOD},
        ['&'] = {XR_OP_AND, .of_uints = XR_OP_AND},
        ['|'] = {XR_OP_OR, .of_uints = XR_OP_OR},
        ['^'] = {XR_OP_XOR, .of_uints = XR_OP_XOR},
        [XR_TOKEN_AND] = {.of_ints = XR_OP_AND},
        [XR_TOKEN_OR] = {.of_ints = XR_OP_OR},
        [XR_TOKEN_SHIFT_LEFT] = {XR_OP_SHIFT_LEFT, .of_uints = XR_OP_SHIFT_LEFT},
        [XR_TOKEN_SHIFT_RIGHT] = {XR_OP_INT_SHIFT_RIGHT, .of_uints = XR_OP_UINT_SHIFT_RIGHT},
    };
    const bool is_float = xr_scalar_is_float(scalar);
    if (operation == '>' || operation == XR_TOKEN_GREATER_EQUAL) {
        return xr_lower_binary(builder, operation == '>' ? '<' : XR_TOKEN_LESS_EQUAL, scalar, b, a);
    }
    /* With no NaN to mind, a <= b is !(b < a). */
    if (!is_float && (operation == XR_TOKEN_LESS_EQUAL || operation == XR_TOKEN_NOT_EQUAL)) {
        const uint8_t opposite = operation == XR_TOKEN_LESS_EQUAL ? '<' : XR_TOKEN_EQUAL;
        return OP1(NOT, xr_lower_binary(builder, opposite, scalar, b, a));
    }
    if (is_float && operation == '%') {
        return OP2(SUB, a, OP2(MUL, b, OP1(TRUNC, OP2(DIV, a, b))));
    }
    const xr_op of_integers = scalar == XR_SCALAR_UINT ? ops[operation].of_uints : ops[operation].of_ints;
    return xr_emit2(builder, is_float ? ops[operation].of_floats : of_integers, a, b);
}
