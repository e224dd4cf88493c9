#include "hlsl/tree.h"

#include <math.h>
#include <string.h>

#include "hlsl/constant.h"
#include "hlsl/intrinsics/intrinsic.h"

xr_node *xr_node_create(xr_hlsl_unit *unit, xr_node_kind kind, const xr_type *type, const xr_token *token,
                        xr_node *const *children, size_t count)
{
    size_t size = sizeof(xr_node) + count * sizeof(xr_node *);
    xr_hlsl_spend(unit, token, size / sizeof(uint32_t));
    xr_node *node = xr_alloc(unit->task, 1, size);
    *node = (xr_node){
        .kind = kind, .type = type, .token = token, .children = (xr_node **)(node + 1), .count = count};
    uint32_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        node->children[i] = children[i];
        depth = children[i] && children[i]->depth > depth ? children[i]->depth : depth;
    }
    xr_hlsl_descend(unit, token, &depth, XR_HLSL_MAX_TREE_DEPTH);
    node->depth = (uint16_t)depth;
    return node;
}

static double wrap_integer(int64_t value, xr_scalar scalar)
{
    uint32_t bits = (uint32_t)value;
    return scalar == XR_SCALAR_INT && bits > INT32_MAX ? (double)bits - 0x1p32 : (double)bits;
}

static bool fold_conversion(double value, xr_scalar scalar, double *result)
{
    if (scalar == XR_SCALAR_BOOL || xr_scalar_is_float(scalar)) {
        *result = scalar == XR_SCALAR_BOOL ? value != 0 : value;
        return true;
    }
    bool fits = fabs(value) <= UINT32_MAX;
    *result = fits ? wrap_integer((int64_t)value, scalar) : 0;
    return fits;
}

static bool fold_floats(uint8_t operation, double a, double b, double *result)
{
    switch (operation) {
    case '+': *result = a + b; return true;
    case '-': *result = a - b; return true;
    case '*': *result = a * b; return true;
    case '/': *result = b == 0 ? 0 : a / b; return b != 0;
    default: return false;
    }
}

static bool fold_operator(const xr_node *node, double *result)
{
    bool is_unary = node->kind == XR_NODE_UNARY;
    double a = is_unary ? 0 : node->children[0]->number, b = node->children[node->count - 1]->number;
    if (xr_scalar_is_float(node->children[0]->type->scalar)) {
        return fold_floats(node->operation, a, b, result);
    }
    int64_t value = is_unary ? xr_integer_unary(node->operation, (int64_t)b)
                             : xr_integer_binary(node->operation, (int64_t)a, (int64_t)b);
    *result = wrap_integer(value, node->type->scalar);
    return true;
}

xr_node *xr_node_fold(xr_node *node)
{
    node->is_known = node->type->kind == XR_TYPE_SCALAR;
    for (size_t i = 0; i < node->count; i++) {
        node->is_known &= node->children[i]->is_known;
    }
    if (!node->is_known) {
        return node;
    }
    if (node->kind == XR_NODE_CHOICE) {
        node->number = node->children[node->children[0]->number != 0 ? 1 : 2]->number;
    } else if (node->kind == XR_NODE_UNARY || node->kind == XR_NODE_BINARY) {
        node->is_known = fold_operator(node, &node->number);
    } else {
        node->is_known = fold_conversion(node->children[0]->number, node->type->scalar, &node->number);
    }
    return node;
}

bool xr_node_writes(const xr_node *node, size_t child)
{
    switch (node->kind) {
    case XR_NODE_ASSIGN: return child == 0;
    case XR_NODE_CALL: return xr_parameter_is_out(&node->function->parameters.items[child]->declaration);
    case XR_NODE_INTRINSIC: return node->intrinsic->parameters[child] == XR_FORM_OUT;
    case XR_NODE_MEASURE: return child >= 2;
    default: return false;
    }
}

void xr_node_walk(xr_hlsl_unit *unit, const xr_node *node, xr_visitor *visit, void *context)
{
    if (!node) {
        return;
    }
    xr_hlsl_spend(unit, node->token, 1);
    visit(node, context);
    for (size_t i = 0; i < node->count; i++) {
        xr_node_walk(unit, node->children[i], visit, context);
    }
}
