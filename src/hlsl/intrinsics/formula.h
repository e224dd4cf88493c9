/* Short names for writing an intrinsic as a formula. Each uses the `call` that is in scope.
 *
 * C leaves the order of arguments open, so two compilers may emit the same operations in different orders.
 * The values are the same. */
#ifndef XR_HLSL_INTRINSICS_FORMULA_H
#define XR_HLSL_INTRINSICS_FORMULA_H

#include "hlsl/intrinsics/intrinsic.h"
#include "hlsl/lower/lower.h"

#define NUMBER(x) xr_constant(call->builder, x)
#define BITS(x) xr_constant_bits(call->builder, x)
#define OP1(op, a) xr_emit1(call->builder, XR_OP_##op, a)
#define OP2(op, a, b) xr_emit2(call->builder, XR_OP_##op, a, b)
#define SELECT(mask, a, b) xr_select(call->builder, mask, a, b)

/* These suit the call's scalar, be it a float or an integer. */
#define BINARY(operation, a, b) xr_lower_binary(call->builder, operation, call->scalar, a, b)
#define ADD(a, b) BINARY('+', a, b)
#define SUB(a, b) BINARY('-', a, b)
#define MUL(a, b) BINARY('*', a, b)
#define DIV(a, b) BINARY('/', a, b)
#define LESS(a, b) BINARY('<', a, b)

#endif
