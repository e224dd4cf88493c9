/* Short names for writing instructions as formulas. A file first defines BUILDER as the expression that gives
 * its builder. C leaves the order of arguments open, so two compilers may emit the same operations in
 * different orders. The values are the same. */
#ifndef XR_CORE_PROGRAM_FORMULA_H
#define XR_CORE_PROGRAM_FORMULA_H

#include "core/program/builder.h"

#define NUMBER(x) xr_constant(BUILDER, x)
#define BITS(x) xr_constant_bits(BUILDER, x)
#define OP1(op, a) xr_emit1(BUILDER, XR_OP_##op, a)
#define OP2(op, a, b) xr_emit2(BUILDER, XR_OP_##op, a, b)
#define SELECT(mask, a, b) xr_select(BUILDER, mask, a, b)

#endif
