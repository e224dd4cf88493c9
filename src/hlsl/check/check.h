/* HLSL's rules of type. The parser calls these to make each expression's node. */
#ifndef XR_HLSL_CHECK_CHECK_H
#define XR_HLSL_CHECK_CHECK_H

#include "hlsl/tree.h"

/* conversion.c */

/* What an implicit conversion costs, for ranking overloads as FXC does. No sum of costs of one kind reaches
 * the next kind. */
typedef uint64_t xr_cost;

#define XR_COST_SPREAD ((xr_cost)1 << 12)
#define XR_COST_WIDEN ((xr_cost)1 << 22)
#define XR_COST_OTHER_CLASS ((xr_cost)1 << 32) /* between bools, ints, uints and floats */
#define XR_COST_NARROW ((xr_cost)1 << 42)
#define XR_COST_TRUNCATE ((xr_cost)1 << 52)
#define XR_COST_IMPOSSIBLE ((xr_cost)1 << 62)

xr_cost xr_conversion_cost(xr_hlsl_unit *unit, const xr_token *token, const xr_type *from, const xr_type *to);
void xr_check_convertible(xr_hlsl_unit *unit, const xr_token *token, const xr_type *from, const xr_type *to);
xr_node *xr_check_convert(xr_hlsl_unit *unit, xr_node *value, const xr_type *type);
xr_node *xr_check_integer(xr_hlsl_unit *unit, xr_node *value);
xr_node *xr_check_cast(xr_hlsl_unit *unit, const xr_token *token, xr_node *value, const xr_type *type);

/* A constructor or a brace list. An array with no length takes it from the pieces. */
xr_node *xr_check_construct(xr_hlsl_unit *unit, const xr_token *token, const xr_type *type,
                            const xr_nodes *pieces);

/* The shape that both are truncated or spread to, with the higher-ranking scalar. */
const xr_type *xr_check_common_type(xr_hlsl_unit *unit, const xr_token *token, const xr_type *a,
                                    const xr_type *b);

/* operator.c */

xr_node *xr_check_constant(xr_hlsl_unit *unit, const xr_token *token, xr_scalar scalar, double number);
xr_node *xr_check_variable(xr_hlsl_unit *unit, const xr_token *token, xr_variable *variable);
xr_node *xr_check_member(xr_hlsl_unit *unit, const xr_token *name, xr_node *object);
_Noreturn void xr_fail_no_member(xr_hlsl_unit *unit, const xr_token *name, const xr_type *owner,
                                 bool is_method);
xr_node *xr_check_index(xr_hlsl_unit *unit, const xr_token *bracket, xr_node *object, xr_node *index);
xr_node *xr_check_unary(xr_hlsl_unit *unit, const xr_token *sign, xr_node *operand);
xr_node *xr_check_binary(xr_hlsl_unit *unit, const xr_token *sign, xr_node *left, xr_node *right);
xr_node *xr_check_choice(xr_hlsl_unit *unit, const xr_token *token, xr_node *condition, xr_node *if_true,
                         xr_node *if_false);

/* For "=", "+=" and the like, and for "++" and "--" with a value of 1. */
xr_node *xr_check_assign(xr_hlsl_unit *unit, const xr_token *sign, xr_node *target, xr_node *value);

/* Fails unless a value of that type can be stored there, and marks the variable as written. Any casts in the
 * target become views. */
void xr_check_target(xr_hlsl_unit *unit, xr_node *target, const xr_type *stored);

/* The same for an out argument, which may also be cast to another kind of scalar. */
void xr_check_out_argument(xr_hlsl_unit *unit, xr_node *target, const xr_type *stored);

/* Of an if or a loop. */
xr_node *xr_check_condition(xr_hlsl_unit *unit, xr_node *value);

/* call.c */

const xr_intrinsic *xr_intrinsic_find(const char *name);

/* Chooses among the overloads, newest first, and the intrinsics. NULL if there is none of either. */
xr_node *xr_check_call(xr_hlsl_unit *unit, const xr_token *name, const xr_functions *overloads,
                       const xr_nodes *arguments);

xr_functions xr_methods_named(xr_hlsl_unit *unit, const xr_type *owner, const xr_token *name);

/* Of a struct or of a texture, which is the first argument. */
xr_node *xr_check_method(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments);

_Noreturn void xr_fail_argument_count(xr_hlsl_unit *unit, const xr_token *name, size_t wanted, size_t given);

/* texture.c */

/* NULL if the name is no tex* function. */
xr_node *xr_check_texture_call(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments);
xr_node *xr_check_texture_method(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments);
xr_node *xr_check_texture_length(xr_hlsl_unit *unit, const xr_token *name, xr_node *object);
xr_node *xr_check_texel_index(xr_hlsl_unit *unit, const xr_token *bracket, xr_node *object, xr_node *index);

/* declaration.c */

typedef enum xr_declared_as {
    XR_AS_GLOBAL,
    XR_AS_LOCAL,
    XR_AS_PARAMETER,
    XR_AS_MEMBER,
    XR_AS_FUNCTION,
    XR_AS_TYPEDEF,
} xr_declared_as;

/* Fails if the name or a modifier is not allowed there. */
void xr_check_declaration(xr_hlsl_unit *unit, const xr_declaration *declaration, xr_declared_as role);
void xr_check_parameters(xr_hlsl_unit *unit, const xr_variables *parameters);
void xr_check_uniform_initializer(xr_hlsl_unit *unit, const xr_node *value);

/* Fails if a case runs on into the next, or past the end. */
void xr_check_switch(xr_hlsl_unit *unit, const xr_node *node);

#endif
