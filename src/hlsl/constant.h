/* What #if shares with the language proper: literals, and the precedence of operators. */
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

#endif
