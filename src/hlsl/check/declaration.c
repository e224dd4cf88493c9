/* The rules for declarations and switches that change no result. They are checked all the same, since a
 * shader that FXC refuses would be magenta in Unity and must not pass its tests here. */
#include "hlsl/check/check.h"

/* A set of the things that can be declared has a bit for each. */
#define ROLE(name) (1u << XR_AS_##name)
#define VARIABLES (ROLE(GLOBAL) | ROLE(LOCAL) | ROLE(PARAMETER))

static void check_name(xr_hlsl_unit *unit, const xr_token *name, xr_declared_as role)
{
    /* Those from Direct3D 9's effect files are reserved in any letter case. */
    static const struct {
        const char *word;
        unsigned roles;
        bool in_any_case;
    } reserved[] = {
        {"float", ROLE(GLOBAL), false},
        {"double", ROLE(GLOBAL), false},
        {"matrix", ROLE(TYPEDEF), false},
        {"vector", ROLE(TYPEDEF), false},
        {"snorm", VARIABLES, false},
        {"unorm", VARIABLES, false},
        {"fxgroup", VARIABLES, false},
        {"String", ROLE(GLOBAL) | ROLE(TYPEDEF), false},
        {"string", VARIABLES | ROLE(TYPEDEF), false},
        {"technique", VARIABLES, true},
        {"PixelShader", ROLE(GLOBAL), true},
        {"VertexShader", ROLE(GLOBAL), true},
    };
    const char *text = name->name->text;
    for (size_t i = 0; i < XR_COUNT(reserved); i++) {
        if ((reserved[i].roles & 1u << role) &&
            (reserved[i].in_any_case ? xr_equal_ignoring_case(text, reserved[i].word)
                                     : strcmp(text, reserved[i].word) == 0)) {
            xr_hlsl_fail(unit, name, "reserved-word", "HLSL reserves '%s', so it cannot be a name here",
                         text);
        }
    }
}

/* NULL if the modifiers suit each other, the type and the role. */
static const char *modifier_fault(const xr_declaration *declaration, xr_declared_as role)
{
    static const struct {
        unsigned first, second;
        const char *fault;
    } clashes[] = {
        {XR_MODIFIER_STATIC, XR_MODIFIER_UNIFORM, "cannot be both static and uniform"},
        {XR_MODIFIER_OUT, XR_MODIFIER_UNIFORM, "cannot be both out and uniform"},
        {XR_MODIFIER_FLAT, XR_MODIFIER_CENTROID, "cannot be both nointerpolation and centroid"},
    };
    const unsigned modifiers = declaration->modifiers;
    const xr_type *element = xr_type_innermost(declaration->type);
    for (size_t i = 0; i < XR_COUNT(clashes); i++) {
        if ((modifiers & clashes[i].first) && (modifiers & clashes[i].second)) {
            return clashes[i].fault;
        }
    }
    if ((modifiers & (XR_MODIFIER_IN | XR_MODIFIER_OUT)) && role != XR_AS_PARAMETER && role != XR_AS_MEMBER) {
        return "is no parameter, so it cannot be in or out";
    }
    if ((modifiers & XR_MODIFIER_CONST) && !xr_parameter_is_in(declaration)) {
        return "cannot be both out and const";
    }
    if ((modifiers & XR_MODIFIER_UNIFORM) && (role == XR_AS_LOCAL || role == XR_AS_FUNCTION)) {
        return "is no global variable, so it cannot be uniform";
    }
    if ((modifiers & XR_MODIFIER_MAJORITY) && element->kind != XR_TYPE_MATRIX) {
        return "is no matrix, so it cannot be row_major or column_major";
    }
    const bool is_float = xr_scalar_is_float(element->scalar);
    return (modifiers & XR_MODIFIER_NORMALISED) && !is_float ? "is no float, so it cannot be snorm or unorm"
                                                             : NULL;
}

void xr_check_declaration(xr_hlsl_unit *unit, const xr_declaration *declaration, xr_declared_as role)
{
    if (declaration->name->origin->built_in) {
        return;
    }
    check_name(unit, declaration->name, role);
    const char *fault = modifier_fault(declaration, role);
    if (fault) {
        xr_hlsl_fail(unit, declaration->name, "bad-modifier", "'%s' %s", declaration->name->name->text,
                     fault);
    }
}

void xr_check_parameters(xr_hlsl_unit *unit, const xr_variables *parameters)
{
    for (size_t i = 0; i < parameters->count; i++) {
        const xr_variable *parameter = parameters->items[i];
        const xr_token *name = parameter->declaration.name;
        xr_check_declaration(unit, &parameter->declaration, XR_AS_PARAMETER);
        if (parameter->initializer && xr_parameter_is_out(&parameter->declaration)) {
            xr_hlsl_fail(unit, name, "bad-default", "an out parameter cannot have a default");
        }
        if (i > 0 && parameters->items[i - 1]->initializer && !parameter->initializer) {
            xr_hlsl_fail(unit, name, "bad-default",
                         "this parameter needs a default, as the one before has one");
        }
        for (size_t j = 0; j < i && name->kind == XR_TOKEN_IDENTIFIER; j++) {
            if (parameters->items[j]->declaration.name->name == name->name) {
                xr_hlsl_fail(unit, name, "redefinition", "there is already a parameter '%s'",
                             name->name->text);
            }
        }
    }
}

/* FXC works out a uniform's initializer as it compiles, so that cannot read another uniform. */
static void refuse_uniform(const xr_node *node, void *unit)
{
    if (node->kind == XR_NODE_VARIABLE && node->variable->storage == XR_STORAGE_UNIFORM &&
        !(node->variable->declaration.modifiers & XR_MODIFIER_CONST)) {
        xr_hlsl_fail(unit, node->token, "not-constant",
                     "one uniform cannot be initialized from another; declare the new variable static");
    }
}

void xr_check_uniform_initializer(xr_hlsl_unit *unit, const xr_node *value)
{
    xr_node_walk(unit, value, refuse_uniform, unit);
}

/* Whether every path through the statement ends in a break or a return. */
static bool always_leaves(const xr_node *statement)
{
    if (!statement) {
        return false;
    }
    if (statement->kind == XR_NODE_IF) {
        const xr_node *condition = statement->children[0];
        const bool is_true = condition->kind == XR_NODE_CONSTANT && condition->number != 0;
        return always_leaves(statement->children[1]) && (is_true || always_leaves(statement->children[2]));
    }
    bool leaves = statement->kind == XR_NODE_BREAK || statement->kind == XR_NODE_RETURN;
    for (size_t i = 0; i < statement->count && statement->kind == XR_NODE_BLOCK; i++) {
        leaves |= always_leaves(statement->children[i]);
    }
    return leaves;
}

void xr_check_switch(xr_hlsl_unit *unit, const xr_node *node)
{
    const xr_node *label = NULL;
    bool leaves = true;
    /* Child 0 is the selector. The end of the switch counts as one more label, which closes the last case. */
    for (size_t i = 1; i <= node->count; i++) {
        const xr_node *child = i < node->count ? node->children[i] : NULL;
        if (child && child->kind != XR_NODE_CASE) {
            leaves |= always_leaves(child);
            continue;
        }
        /* Labels that follow each other share one body. */
        if (!leaves && !(child && node->children[i - 1] == label)) {
            xr_hlsl_fail(unit, label->token, "missing-break",
                         "this case must end in break or return, as HLSL does not let a case fall through");
        }
        label = child;
        leaves = false;
    }
}
