/* Expressions, the inlining of calls, and constant expressions. An expression gives one value for each of its
 * components, so a float3 sum is three additions, and a swizzle or a constructor needs no instruction of its
 * own. */
#include <math.h>

#include "hlsl/lower/lower.h"

enum { REFERENCE_WORK = sizeof(xr_reference) / sizeof(uint32_t) };

void xr_lower_require_fragment(xr_lowering *lowering, const xr_token *token, const char *advice)
{
    if (!lowering->is_fragment) {
        xr_hlsl_fail(lowering->unit, token, "fragment-only", "'%s' cannot be used in the vertex stage%s",
                     token->name->text, advice);
    }
}

static xr_value *lower_constant(xr_lowering *lowering, const xr_node *node)
{
    xr_value *result = xr_lower_allocate(lowering, 1);
    if (xr_scalar_is_float(node->type->scalar)) {
        /* From here up, a double rounds to a float's infinity. */
        *result =
            xr_constant(lowering->builder, node->number >= 0x1.ffffffp127 ? INFINITY : (float)node->number);
    } else if (node->type->scalar != XR_SCALAR_BOOL) {
        *result = xr_constant_bits(lowering->builder, (uint32_t)(int64_t)node->number);
    } else if (node->number != 0) {
        *result = XR_TRUE;
    }
    return result;
}

static xr_value *lower_construct(xr_lowering *lowering, const xr_node *node)
{
    xr_value *result = xr_lower_allocate(lowering, node->type->size);
    uint32_t count = 0;
    for (size_t i = 0; i < node->count; i++) {
        const xr_type *type = node->children[i]->type;
        const xr_value *piece = xr_lower_expression(lowering, node->children[i]);
        for (uint32_t j = 0; j < type->size; j++, count++) {
            result[count] = xr_lower_cast(lowering->builder, piece[j], xr_type_leaf(type, j),
                                          xr_type_leaf(node->type, count));
        }
    }
    return result;
}

/* A bool is a mask of all ones or none, so "!" is the same operation as "~". */
static xr_value *lower_unary(xr_lowering *lowering, const xr_node *node)
{
    xr_value *values = xr_lower_expression(lowering, node->children[0]);
    for (uint32_t i = 0; i < node->type->size && node->operation != '+'; i++) {
        if (node->operation != '-') {
            values[i] = xr_emit1(lowering->builder, XR_OP_NOT, values[i]);
        } else if (xr_scalar_is_float(node->type->scalar)) {
            values[i] = xr_emit1(lowering->builder, XR_OP_NEG, values[i]);
        } else {
            values[i] = xr_emit2(lowering->builder, XR_OP_INT_SUB, XR_ZERO, values[i]);
        }
    }
    return values;
}

/* Applies the node's operator to each pair of components. The result replaces the right operand. */
static void combine(xr_lowering *lowering, const xr_node *node, const xr_value *left, xr_value *right)
{
    const xr_type *type = node->children[1]->type;
    /* FXC refuses to divide an integer by a constant zero, unless a ?: may throw the result away. */
    const bool divides =
        (node->operation == '/' || node->operation == '%') && !xr_scalar_is_float(type->scalar);
    for (uint32_t i = 0; i < type->size; i++) {
        if (divides && right[i] == XR_ZERO && !lowering->choices && !node->token->origin->built_in) {
            xr_hlsl_fail(lowering->unit, node->token, "division-by-zero", "this divides an integer by zero");
        }
        right[i] = xr_lower_binary(lowering->builder, node->operation, type->scalar, left[i], right[i]);
    }
}

/* "&&" and "||" are no exception: in FXC they work on each component, and evaluate both sides. */
static xr_value *lower_binary(xr_lowering *lowering, const xr_node *node)
{
    const xr_value *left = xr_lower_expression(lowering, node->children[0]);
    xr_value *right = xr_lower_expression(lowering, node->children[1]);
    combine(lowering, node, left, right);
    return right;
}

/* The value is worked out before the target, and the target only once, so "a[i++] += 1" steps i once. */
static xr_value *lower_assign(xr_lowering *lowering, const xr_node *node)
{
    const xr_type *type = node->children[1]->type;
    xr_value *value = xr_lower_expression(lowering, node->children[1]);
    xr_reference target = xr_lower_reference(lowering, node->children[0]);
    xr_value *old = NULL;
    if (node->operation) {
        old = xr_reference_read(lowering, &target);
        combine(lowering, node, xr_lower_convert(lowering, old, node->type, type), value);
    }
    value = xr_lower_convert(lowering, value, type, node->type);
    xr_reference_write(lowering, &target, value, node->type);
    return old && node->is_postfix ? old : value;
}

/* Both sides are evaluated, as in FXC. */
static xr_value *lower_choice(xr_lowering *lowering, const xr_node *node)
{
    const xr_value *condition = xr_lower_expression(lowering, node->children[0]);
    lowering->choices++;
    const xr_value *if_true = xr_lower_expression(lowering, node->children[1]);
    xr_value *result = xr_lower_expression(lowering, node->children[2]);
    lowering->choices--;
    for (uint32_t i = 0; i < node->type->size; i++) {
        xr_value mask = condition[node->children[0]->type->size == 1 ? 0 : i];
        result[i] = xr_select(lowering->builder, mask, if_true[i], result[i]);
    }
    return result;
}

/* These faults count only in a function that is called. Recursion is one, as every call is inlined. */
static void check_invocable(xr_hlsl_unit *unit, const xr_token *call, const xr_function *function)
{
    const char *name = function->declaration.name->name->text;
    if (function->refused) {
        xr_hlsl_fail(unit, function->refused, "unsupported", "%s is not supported", function->refused_name);
    }
    if (!function->body) {
        xr_hlsl_fail(unit, call, "undefined-function", "'%s' is declared, but has no body", name);
    }
    if (function->missing_return) {
        xr_hlsl_fail(unit, function->missing_return, "missing-return", "'%s' must return a %s", name,
                     function->declaration.type->name);
    }
    if (function->is_being_inlined) {
        xr_hlsl_fail(unit, call, "recursion", "'%s' calls itself, which HLSL does not allow", name);
    }
}

/* The call's slots are its result, and then its parameters. Each "return" writes the result and jumps to a
 * junction at the end of the body, so all the lanes that made the call are active again after it. */
xr_value *xr_lower_invoke(xr_lowering *lowering, const xr_token *call, xr_function *function,
                          xr_value *const *arguments)
{
    xr_hlsl_unit *unit = lowering->unit;
    const xr_place outer_caller = unit->caller;
    unit->caller = xr_hlsl_blame(unit, call);
    check_invocable(unit, call, function);

    xr_junction *outer_return = lowering->on_return;
    const size_t outer_result = lowering->result_slot, frame = lowering->slots.count;
    const xr_value active = lowering->active;
    xr_slots_add(lowering, &(xr_variable){.declaration = function->declaration}, NULL);
    for (size_t i = 0; i < function->parameters.count; i++) {
        xr_slots_add(lowering, function->parameters.items[i], arguments[i]);
    }
    xr_junction end = xr_junction_open(lowering);
    lowering->result_slot = frame;
    lowering->on_return = &end;
    function->is_being_inlined = true;
    xr_lower_statement(lowering, function->body);
    function->is_being_inlined = false;
    xr_junction_close(lowering, &end);

    for (size_t i = 0; i < function->parameters.count; i++) {
        xr_variable *parameter = function->parameters.items[i];
        memcpy(arguments[i], lowering->slots.items + parameter->slot,
               parameter->declaration.type->size * sizeof(xr_value));
        parameter->is_live = false;
    }
    lowering->active = active;
    lowering->on_return = outer_return;
    lowering->result_slot = outer_result;
    lowering->slots.count = frame;
    unit->caller = outer_caller;
    return xr_lower_copy(lowering, lowering->slots.items + frame, function->declaration.type->size);
}

/* Arguments are copied in, and those that are out are copied back afterwards, from left to right. */
static xr_value *lower_call(xr_lowering *lowering, const xr_node *node)
{
    xr_task *task = lowering->unit->task;
    xr_hlsl_spend(lowering->unit, node->token, node->count * REFERENCE_WORK);
    xr_value **arguments = XR_NEW_ARRAY(task, xr_value *, node->count);
    xr_reference *targets = XR_NEW_ARRAY(task, xr_reference, node->count);
    for (size_t i = 0; i < node->count; i++) {
        const xr_declaration *parameter = &node->function->parameters.items[i]->declaration;
        if (!xr_parameter_is_out(parameter)) {
            arguments[i] = xr_lower_expression(lowering, node->children[i]);
            continue;
        }
        targets[i] = xr_lower_reference(lowering, node->children[i]);
        arguments[i] = xr_parameter_is_in(parameter)
                           ? xr_lower_convert(lowering, xr_reference_read(lowering, &targets[i]),
                                              targets[i].type, parameter->type)
                           : xr_lower_allocate(lowering, parameter->type->size);
    }
    xr_value *result = xr_lower_invoke(lowering, node->token, node->function, arguments);
    for (size_t i = 0; i < node->count; i++) {
        if (xr_node_writes(node, i)) {
            xr_reference_write(lowering, &targets[i], arguments[i],
                               node->function->parameters.items[i]->declaration.type);
        }
    }
    return result;
}

static const char *unquote(xr_task *task, const xr_token *string)
{
    return xr_string_slice(task, string->name->text + 1, string->name->length - 2);
}

/* The tokens are: name "(" string ["," string] ")". */
static void lower_note(xr_hlsl_unit *unit, const xr_token *token)
{
    xr_hlsl_spend(unit, token, token[2].name->length);
    if (token[3].kind == ')') {
        xr_fail(unit->task, xr_hlsl_blame(unit, token), "unsupported", "%s", unquote(unit->task, &token[2]));
    }
    xr_hlsl_spend(unit, token, token[4].name->length);
    xr_hlsl_report(unit, token, XRAST_SEVERITY_NOTE, unquote(unit->task, &token[2]), "%s",
                   unquote(unit->task, &token[4]));
}

static xr_value *lower_by_kind(xr_lowering *lowering, const xr_node *node)
{
    xr_node *const *children = node->children;
    switch (node->kind) {
    case XR_NODE_CONSTANT: return lower_constant(lowering, node);
    case XR_NODE_CONVERT:
        return xr_lower_convert(lowering, xr_lower_expression(lowering, children[0]), children[0]->type,
                                node->type);
    case XR_NODE_CONSTRUCT: return lower_construct(lowering, node);
    case XR_NODE_UNARY: return lower_unary(lowering, node);
    case XR_NODE_BINARY: return lower_binary(lowering, node);
    case XR_NODE_ASSIGN: return lower_assign(lowering, node);
    case XR_NODE_CHOICE: return lower_choice(lowering, node);
    case XR_NODE_COMMA:
        xr_lower_expression(lowering, children[0]);
        return xr_lower_expression(lowering, children[1]);
    case XR_NODE_CALL: return lower_call(lowering, node);
    case XR_NODE_INTRINSIC: return xr_lower_intrinsic(lowering, node);
    case XR_NODE_SAMPLE: return xr_lower_sample(lowering, node);
    case XR_NODE_MEASURE: return xr_lower_measure(lowering, node);
    case XR_NODE_NOTE: lower_note(lowering->unit, node->token); return xr_lower_allocate(lowering, 0);
    /* A variable, or a part of a value. */
    default: {
        xr_reference reference = xr_lower_reference(lowering, node);
        return xr_reference_read(lowering, &reference);
    }
    }
}

xr_value *xr_lower_expression(xr_lowering *lowering, const xr_node *node)
{
    xr_hlsl_descend(lowering->unit, node->token, &lowering->depth, XR_HLSL_MAX_INLINED_DEPTH);
    xr_value *values = lower_by_kind(lowering, node);
    lowering->depth--;
    return values;
}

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

/* The node is lowered like any other, into a program that is never run. The builder folds it, so it has the
 * very arithmetic that drawing has. */
bool xr_fold_integer(xr_hlsl_unit *unit, const xr_node *node, int32_t *number)
{
    if (!unit->folder) {
        const xr_lowering folder = {unit, xr_builder_create(unit->task), .is_fragment = true,
                                    .active = XR_TRUE};
        unit->folder = xr_copy(unit->task, &folder, sizeof folder);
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
