/* Makes nodes, and walks them. */
#include "hlsl/tree.h"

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
