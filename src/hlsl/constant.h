/* Literals, and the arithmetic that is done before lowering: for #if, array sizes and case labels. */
#ifndef XR_HLSL_CONSTANT_H
#define XR_HLSL_CONSTANT_H

#include "hlsl/type.h"

typedef struct xr_literal {
    xr_scalar scalar;
    double value;
} xr_literal;

xr_literal xr_literal_read(xr_hlsl_unit *unit, const xr_token *number);

/* How tightly a binary operator binds, from 1 for "||"; 0 for any other token. */
int xr_operator_precedence(xr_token_kind kind);

/* These wrap on overflow. Dividing by zero gives -1, as it does in a running shader. */
int64_t xr_integer_unary(xr_token_kind operation, int64_t a);
int64_t xr_integer_binary(xr_token_kind operation, int64_t a, int64_t b);

#endif
