/* Operators, members, swizzles and indices. An operator works on each component by itself: "*" of two
 * matrices is no matrix product, and "<" of two vectors is a vector of bools. */
#include "hlsl/check/check.h"

xr_node *xr_check_constant(xr_hlsl_unit *unit, const xr_token *token, xr_scalar scalar, double number)
{
    return XR_NEW_NODE(unit, XR_NODE_CONSTANT, token, xr_type_scalar(unit, scalar), .number = number);
}

xr_node *xr_check_variable(xr_hlsl_unit *unit, const xr_token *token, xr_variable *variable)
{
    return XR_NEW_NODE(unit, XR_NODE_VARIABLE, token, variable->declaration.type, .variable = variable);
}

void xr_fail_no_member(xr_hlsl_unit *unit, const xr_token *name, const xr_type *owner, bool is_method)
{
    const size_t count = is_method ? owner->methods.count : owner->members.count;
    const char **names = XR_NEW_ARRAY(unit->task, const char *, count);
    for (size_t i = 0; i < count; i++) {
        names[i] =
            (is_method ? &owner->methods.items[i]->declaration : &owner->members.items[i])->name->name->text;
    }
    xr_hlsl_fail(unit, name, "unknown-member", "%s has no %s '%s'%s", owner->name,
                 is_method ? "method" : "member", name->name->text,
                 xr_did_you_mean(unit->task, name->name->text, names, count, sizeof *names));
}

/* These two return the number of components, or 0 if the text is no swizzle of that type. */

static uint32_t read_vector_swizzle(const char *text, const xr_type *type, uint8_t *swizzle)
{
    const char *letters = strchr("xyzw", text[0]) ? "xyzw" : "rgba";
    uint32_t count = 0;
    for (; *text; text++) {
        const char *letter = memchr(letters, *text, type->size);
        if (!letter || count == XR_MAX_SWIZZLE) {
            return 0;
        }
        swizzle[count++] = (uint8_t)(letter - letters);
    }
    return count;
}

/* _m01 counts from 0, and _12 from 1. One swizzle may not mix the two. */
static uint32_t read_matrix_swizzle(const char *text, const xr_type *type, uint8_t *swizzle)
{
    const char first = text[1] == 'm' ? '0' : '1';
    uint32_t count = 0;
    for (; *text; text += 2) {
        if (text[0] != '_' || (text[1] == 'm') != (first == '0') || count == XR_MAX_SWIZZLE) {
            return 0;
        }
        text += first == '0' ? 2 : 1;
        uint32_t row = (uint32_t)(text[0] - first);
        if (row >= type->rows || (uint32_t)(text[1] - first) >= type->columns) {
            return 0;
        }
        swizzle[count++] = (uint8_t)(row * type->columns + (uint32_t)(text[1] - first));
    }
    return count;
}

/* What follows a '.' is a struct's member, the Length of an array or a texture, or else a swizzle. */
xr_node *xr_check_member(xr_hlsl_unit *unit, const xr_token *name, xr_node *object)
{
    const xr_type *type = object->type;
    const xr_declaration *member = xr_type_member(type, name->name);
    if (member) {
        return XR_NEW_NODE(unit, XR_NODE_MEMBER, name, member->type, XR_CHILDREN(object), .member = member);
    }
    if (type->kind == XR_TYPE_ARRAY && xr_token_is(name, "Length")) {
        return xr_check_constant(unit, name, XR_SCALAR_UINT, type->length);
    }
    if (type->kind == XR_TYPE_TEXTURE && type->texture != XRAST_UNIFORM_TEXTURE_CUBE &&
        xr_token_is(name, "Length")) {
        return xr_check_texture_length(unit, name, object);
    }
    if (!xr_type_is_numeric(type)) {
        xr_fail_no_member(unit, name, type, false);
    }
    xr_node *node = XR_NEW_NODE(unit, XR_NODE_SWIZZLE, name, XR_CHILDREN(object));
    bool is_matrix = type->kind == XR_TYPE_MATRIX;
    uint32_t count =
        (is_matrix ? read_matrix_swizzle : read_vector_swizzle)(name->name->text, type, node->swizzle);
    if (!count && is_matrix) {
        xr_hlsl_fail(unit, name, "bad-swizzle", "%s has no '%s'; its elements are _m00 to _m%u%u", type->name,
                     name->name->text, (unsigned)type->rows - 1, (unsigned)type->columns - 1);
    }
    if (!count) {
        xr_hlsl_fail(unit, name, "bad-swizzle", "%s has no '%s'; use up to four letters of %.*s, or of %.*s",
                     type->name, name->name->text, (int)type->size, "xyzw", (int)type->size, "rgba");
    }
    node->type = xr_type_vector(unit, type->scalar, count);
    return node;
}

xr_node *xr_check_index(xr_hlsl_unit *unit, const xr_token *bracket, xr_node *object, xr_node *index)
{
    const xr_type *type = object->type;
    if (type->kind == XR_TYPE_TEXTURE) {
        return xr_check_texel_index(unit, bracket, object, index);
    }
    if (type->kind == XR_TYPE_SCALAR || type->kind > XR_TYPE_ARRAY || !type->size) {
        xr_hlsl_fail(unit, bracket, "type-mismatch", "%s cannot be indexed", type->name);
    }
    /* An element of a matrix is a row. row_major and column_major only say how a buffer would store it. */
    const xr_type *element = type->kind == XR_TYPE_ARRAY ? type->element
                             : type->kind == XR_TYPE_MATRIX
                                 ? xr_type_written_vector(unit, type->scalar, type->columns)
                                 : xr_type_scalar(unit, type->scalar);
    if (index->type->kind != XR_TYPE_SCALAR) {
        xr_hlsl_fail(unit, index->token, "type-mismatch", "an index must be a scalar, not %s",
                     index->type->name);
    }
    index = xr_check_integer(unit, index);
    return XR_NEW_NODE(unit, XR_NODE_INDEX, bracket, element, XR_CHILDREN(object, index));
}

static bool is_comparison(uint8_t operation)
{
    return operation == '<' || operation == '>' ||
           (operation >= XR_TOKEN_LESS_EQUAL && operation <= XR_TOKEN_NOT_EQUAL);
}

/* An operator may truncate one operand to the other, but unlike an intrinsic not both, as a float2x3 and a
 * float3x2 would need. */
static const xr_type *common_type(xr_hlsl_unit *unit, const xr_token *token, const xr_type *a,
                                  const xr_type *b)
{
    const xr_type *type = xr_check_common_type(unit, token, a, b);
    if (type->size < a->size && type->size < b->size) {
        xr_hlsl_fail(unit, token, "type-mismatch", "'%s' cannot combine %s and %s%s", token->name->text,
                     a->name, b->name, token->kind == '*' ? "; for a matrix product, use mul" : "");
    }
    return type;
}

/* The type in which an operation is done. */
static const xr_type *operand_type(xr_hlsl_unit *unit, const xr_token *token, uint8_t operation,
                                   const xr_type *left, const xr_type *right)
{
    const xr_type *type = common_type(unit, token, left, right);
    if (operation == XR_TOKEN_AND || operation == XR_TOKEN_OR || operation == '!') {
        return xr_type_with_scalar(unit, type, XR_SCALAR_BOOL);
    }
    bool is_shift = operation == XR_TOKEN_SHIFT_LEFT || operation == XR_TOKEN_SHIFT_RIGHT;
    bool is_bitwise =
        is_shift || operation == '&' || operation == '|' || operation == '^' || operation == '~';
    if (is_bitwise && xr_scalar_is_float(type->scalar)) {
        xr_hlsl_fail(unit, token, "type-mismatch", "'%s' needs integers, not %s%s", token->name->text,
                     type->name, operation == '^' ? "; for a power, use pow" : "");
    }
    /* A shift has the type of what is shifted, and arithmetic on bools is done on ints. */
    xr_scalar scalar = is_shift ? left->scalar : type->scalar;
    return xr_type_with_scalar(unit, type, scalar == XR_SCALAR_BOOL ? XR_SCALAR_INT : scalar);
}

xr_node *xr_check_unary(xr_hlsl_unit *unit, const xr_token *sign, xr_node *operand)
{
    const xr_type *type = operand_type(unit, sign, sign->kind, operand->type, operand->type);
    operand = xr_check_convert(unit, operand, type);
    return XR_NEW_NODE(unit, XR_NODE_UNARY, sign, type, XR_CHILDREN(operand), .operation = sign->kind);
}

xr_node *xr_check_binary(xr_hlsl_unit *unit, const xr_token *sign, xr_node *left, xr_node *right)
{
    const xr_type *type = operand_type(unit, sign, sign->kind, left->type, right->type);
    left = xr_check_convert(unit, left, type);
    right = xr_check_convert(unit, right, type);
    type = is_comparison(sign->kind) ? xr_type_with_scalar(unit, type, XR_SCALAR_BOOL) : type;
    return XR_NEW_NODE(unit, XR_NODE_BINARY, sign, type, XR_CHILDREN(left, right), .operation = sign->kind);
}

/* Each component has a condition of its own. So the condition has the values' shape, unless one of the two is
 * a single number. */
static const xr_type *choice_type(xr_hlsl_unit *unit, const xr_token *token, const xr_type *condition,
                                  const xr_type *values)
{
    xr_check_common_type(unit, token, condition, condition);
    if (condition->size == 1 || (condition->rows == values->rows && condition->columns == values->columns)) {
        return values;
    }
    if (values->size > 1) {
        xr_hlsl_fail(unit, token, "type-mismatch",
                     "a condition of type %s cannot choose between values of type %s", condition->name,
                     values->name);
    }
    return xr_type_with_scalar(unit, condition, values->scalar);
}

xr_node *xr_check_choice(xr_hlsl_unit *unit, const xr_token *token, xr_node *condition, xr_node *if_true,
                         xr_node *if_false)
{
    const xr_type *type = if_true->type;
    if (xr_type_is_numeric(type)) {
        type = choice_type(unit, token, condition->type, common_type(unit, token, type, if_false->type));
        condition = xr_check_convert(unit, condition, xr_type_with_scalar(unit, type, XR_SCALAR_BOOL));
    } else {
        condition = xr_check_condition(unit, condition);
    }
    if_true = xr_check_convert(unit, if_true, type);
    if_false = xr_check_convert(unit, if_false, type);
    return XR_NEW_NODE(unit, XR_NODE_CHOICE, token, type, XR_CHILDREN(condition, if_true, if_false));
}

xr_node *xr_check_assign(xr_hlsl_unit *unit, const xr_token *sign, xr_node *target, xr_node *value)
{
    /* "a *= b" is done in the type of "a * b", and only then converted: an int 3 times 1.5 becomes 4. */
    uint8_t operation = sign->name->operation;
    const xr_type *type =
        operation ? operand_type(unit, sign, operation, target->type, value->type) : target->type;
    value = xr_check_convert(unit, value, type);
    xr_check_target(unit, target, type);
    return XR_NEW_NODE(unit, XR_NODE_ASSIGN, sign, target->type, XR_CHILDREN(target, value),
                       .operation = operation);
}

xr_node *xr_check_condition(xr_hlsl_unit *unit, xr_node *value)
{
    if (xr_type_is_numeric(value->type) && value->type->size > 1) {
        xr_hlsl_fail(unit, value->token, "type-mismatch",
                     "a condition must be a scalar, not %s; use any() or all()", value->type->name);
    }
    return xr_check_convert(unit, value, xr_type_scalar(unit, XR_SCALAR_BOOL));
}
