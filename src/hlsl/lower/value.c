/* Conversions and operators on components, and then references to variables and their parts.
 *
 * A program has no memory to index, so a variable index is compared with every element's number. Reading a[i]
 * becomes select(i == 1, a[1], select(i == 0, a[0], 0)), and writing it is a select for each element. A
 * reference is the list of those places, each with the mask of the lanes that mean it. */
#include "hlsl/lower/lower.h"

#define BUILDER builder
#include "core/program/formula.h"

enum { ALLOCATION_WORK = 4, LOCATION_WORK = sizeof(xr_location) / sizeof(uint32_t) };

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
    /* A handle and a number meet in "(S)0" where S holds a texture. That leaves the texture unassigned. */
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
    /* Every kind of float has 32 bits, and an int and a uint differ only in how they are read. */
    if (from_float == to_float) {
        return value;
    }
    if (to_float) {
        return xr_emit1(builder, from == XR_SCALAR_INT ? XR_OP_INT_TO_FLOAT : XR_OP_UINT_TO_FLOAT, value);
    }
    return xr_emit1(builder, to == XR_SCALAR_INT ? XR_OP_FLOAT_TO_INT : XR_OP_FLOAT_TO_UINT, value);
}

/* The component of `from` that a conversion takes one of its own from. A scalar spreads, a matrix keeps its
 * upper left, and anything else its first components. */
static uint32_t source_component(const xr_type *from, const xr_type *to, uint32_t component)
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
        uint32_t source = source_component(from, to, i);
        xr_scalar leaf = xr_type_leaf(to, i);
        /* A scalar that is spread is cast only once. */
        bool repeats = from->size == 1 && i > 0 && leaf == xr_type_leaf(to, i - 1);
        result[i] = repeats
                        ? result[i - 1]
                        : xr_lower_cast(lowering->builder, values[source], xr_type_leaf(from, source), leaf);
    }
    return result;
}

/* Both operands have that scalar. The program has fewer comparisons than the language: a > b is b < a. */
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
    /* This is C's fmod, whose result has the sign of a, though here each step is rounded. */
    if (is_float && operation == '%') {
        return OP2(SUB, a, OP2(MUL, b, OP1(TRUNC, OP2(DIV, a, b))));
    }
    const xr_op of_integers = scalar == XR_SCALAR_UINT ? ops[operation].of_uints : ops[operation].of_ints;
    return xr_emit2(builder, is_float ? ops[operation].of_floats : of_integers, a, b);
}

static xr_location *allocate_locations(xr_lowering *lowering, size_t count)
{
    xr_hlsl_spend(lowering->unit, lowering->token, count * LOCATION_WORK);
    return XR_NEW_ARRAY(lowering->unit->task, xr_location, count);
}

static size_t offset_of(const xr_location *location, size_t component)
{
    return location->offsets ? location->offsets[component] : component;
}

/* To a variable, or else to the value of an expression, as in f(x).y. */
static xr_reference whole_reference(xr_lowering *lowering, const xr_node *node)
{
    xr_reference reference = {.locations = allocate_locations(lowering, 1), .location_count = 1};
    reference.locations[0].mask = XR_TRUE;
    if (node->kind != XR_NODE_VARIABLE) {
        reference.values = xr_lower_expression(lowering, node);
    } else if (lowering == lowering->unit->folder) {
        reference.values = node->variable->folded;
    } else if (node->variable->is_live) {
        reference.locations[0].start = node->variable->slot;
    } else {
        xr_hlsl_fail(lowering->unit, node->token, "not-constant",
                     "'%s' has no value yet when statics are initialized", node->token->name->text);
    }
    return reference;
}

/* The location's components from that one on. */
static xr_location skip_components(xr_location location, size_t count)
{
    if (location.offsets) {
        location.offsets += count;
    } else {
        location.start += count;
    }
    return location;
}

/* Narrows the reference to a member, or to an element whose index is constant. */
static void narrow(xr_reference *reference, size_t first_component)
{
    for (size_t i = 0; i < reference->location_count; i++) {
        reference->locations[i] = skip_components(reference->locations[i], first_component);
    }
}

/* Narrows it to the components of a swizzle or a view, which need not follow each other. */
static void pick_components(xr_lowering *lowering, xr_reference *reference, const xr_node *node)
{
    const xr_type *whole = reference->type, *part = node->type;
    for (size_t i = 0; i < reference->location_count; i++) {
        uint32_t *offsets = xr_lower_allocate(lowering, part->size);
        for (uint32_t j = 0; j < part->size; j++) {
            const uint32_t picked =
                node->kind == XR_NODE_SWIZZLE ? node->swizzle[j] : source_component(whole, part, j);
            offsets[j] = (uint32_t)offset_of(&reference->locations[i], picked);
        }
        reference->locations[i].offsets = offsets;
    }
    /* Only the outermost cast of an out argument can change more than the precision of floats. */
    if (xr_type_is_numeric(whole) && xr_type_is_numeric(part)) {
        const xr_type *held_as = xr_type_with_scalar(lowering->unit, part, whole->scalar);
        reference->held_as = xr_type_alike(held_as, part) ? NULL : held_as;
    }
}

/* An index out of range is an error only if it is written as a number, and only in code that runs. */
static void apply_constant_index(xr_lowering *lowering, xr_reference *reference, const xr_node *node,
                                 uint32_t index)
{
    const uint32_t stride = node->type->size, length = reference->type->size / stride;
    const xr_node *written = node->children[1];
    if (index >= length && written->kind == XR_NODE_CONSTANT) {
        xr_hlsl_fail(lowering->unit, written->token, "index-out-of-range",
                     "%s has no element %s; the last is %u", reference->type->name,
                     written->token->name->text, (unsigned)length - 1);
    }
    reference->location_count = index < length ? reference->location_count : 0;
    narrow(reference, index < length ? (size_t)index * stride : 0);
}

/* A variable index makes each location into one for every element, for the lanes that have that index. */
static void apply_index(xr_lowering *lowering, xr_reference *reference, const xr_node *node, xr_value index)
{
    xr_builder *builder = lowering->builder;
    uint32_t stride = node->type->size, length = reference->type->size / stride, constant;
    if (xr_is_constant(builder, index, &constant)) {
        apply_constant_index(lowering, reference, node, constant);
        return;
    }
    xr_location *locations = allocate_locations(lowering, reference->location_count * length);
    size_t count = 0;
    for (uint32_t element = 0; element < length; element++) {
        xr_value matches = xr_emit2(builder, XR_OP_INT_EQUAL, index, xr_constant_bits(builder, element));
        for (size_t i = 0; i < reference->location_count; i++) {
            locations[count] = skip_components(reference->locations[i], (size_t)element * stride);
            locations[count++].mask = xr_emit2(builder, XR_OP_AND, reference->locations[i].mask, matches);
        }
    }
    reference->locations = locations;
    reference->location_count = count;
}

xr_reference xr_lower_reference(xr_lowering *lowering, const xr_node *node)
{
    xr_hlsl_descend(lowering->unit, node->token, &lowering->depth, XR_HLSL_MAX_INLINED_DEPTH);
    /* FXC works out an index before what it indexes. */
    const xr_value index =
        node->kind == XR_NODE_INDEX ? xr_lower_expression(lowering, node->children[1])[0] : 0;
    xr_reference reference = xr_node_is_part(node) ? xr_lower_reference(lowering, node->children[0])
                                                   : whole_reference(lowering, node);
    xr_hlsl_spend(lowering->unit, node->token, 1 + reference.location_count);
    if (node->kind == XR_NODE_MEMBER) {
        narrow(&reference, node->member->offset);
    } else if (node->kind == XR_NODE_SWIZZLE || node->kind == XR_NODE_VIEW) {
        pick_components(lowering, &reference, node);
    } else if (node->kind == XR_NODE_INDEX) {
        apply_index(lowering, &reference, node, index);
    }
    reference.type = node->type;
    lowering->depth--;
    return reference;
}

/* A chain of selects, which starts from zero. With no variable index, the one mask is true and they all fold
 * away. */
xr_value *xr_reference_read(xr_lowering *lowering, const xr_reference *reference)
{
    const xr_value *source = reference->values ? reference->values : lowering->slots.items;
    xr_value *result = xr_lower_allocate(lowering, reference->type->size);
    for (size_t i = 0; i < reference->location_count; i++) {
        const xr_location *location = &reference->locations[i];
        for (uint32_t j = 0; j < reference->type->size; j++) {
            xr_value value = source[location->start + offset_of(location, j)];
            result[j] = xr_select(lowering->builder, location->mask, value, result[j]);
        }
    }
    return reference->held_as ? xr_lower_convert(lowering, result, reference->held_as, reference->type)
                              : result;
}

/* The active lanes play no part here: the others get their values back where the paths meet. */
void xr_reference_write(xr_lowering *lowering, const xr_reference *reference, xr_value *values,
                        const xr_type *type)
{
    values = xr_lower_convert(lowering, values, type, reference->type);
    values =
        reference->held_as ? xr_lower_convert(lowering, values, reference->type, reference->held_as) : values;
    for (size_t i = 0; i < reference->location_count; i++) {
        const xr_location *location = &reference->locations[i];
        for (uint32_t j = 0; j < reference->type->size; j++) {
            xr_value *slot = &lowering->slots.items[location->start + offset_of(location, j)];
            *slot = xr_select(lowering->builder, location->mask, values[j], *slot);
        }
    }
}
