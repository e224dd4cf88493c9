/* Constant expressions, for array sizes and case labels. They are lowered like any other, into a program that
 * is never run: the builder folds them, so they have the very arithmetic that drawing has. */
#include "hlsl/lower/lower.h"

/* Whether the node is made of numbers, const variables, operators and intrinsics alone. Gives those variables
 * their values on the way. */
static bool fold_variables(xr_lowering *folder, const xr_node *node)
{
    bool is_constant = node->type->size > 0 && node->kind != XR_NODE_CALL && node->kind != XR_NODE_SAMPLE &&
                       node->kind != XR_NODE_MEASURE;
    xr_hlsl_descend(folder->unit, node->token, &folder->depth, XR_HLSL_MAX_INLINED_DEPTH);
    xr_hlsl_spend(folder->unit, node->token, 1);
    for (size_t i = 0; is_constant && i < node->count; i++) {
        is_constant = !xr_node_writes(node, i) && fold_variables(folder, node->children[i]);
    }
    if (is_constant && node->kind == XR_NODE_VARIABLE && !node->variable->folded) {
        xr_variable *variable = node->variable;
        is_constant = (variable->declaration.modifiers & XR_MODIFIER_CONST) && variable->initializer &&
                      fold_variables(folder, variable->initializer);
        variable->folded = is_constant ? xr_lower_expression(folder, variable->initializer) : NULL;
    }
    folder->depth--;
    return is_constant;
}

bool xr_fold_integer(xr_hlsl_unit *unit, const xr_node *node, int32_t *number)
{
    if (!unit->folder) {
        xr_lowering *folder = unit->folder = XR_NEW(unit->task, xr_lowering);
        *folder = (xr_lowering){.unit = unit, .builder = xr_builder_create(unit->task), .is_fragment = true};
        folder->active = folder->all_lanes = xr_constant_bits(folder->builder, UINT32_MAX);
    }
    unit->folder->token = node->token;
    unit->folder->builder->place = xr_hlsl_blame(unit, node->token);
    uint32_t bits = 0;
    const bool is_constant =
        fold_variables(unit->folder, node) &&
        xr_is_constant(unit->folder->builder, xr_lower_expression(unit->folder, node)[0], &bits);
    *number = (int32_t)bits;
    return is_constant;
}
