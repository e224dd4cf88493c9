/* What each pure operation gives for one lane: the rules that machine.inc must match. */
#ifndef XR_CORE_PROGRAM_EVALUATE_H
#define XR_CORE_PROGRAM_EVALUATE_H

#include <xrast/base.h>

#include "core/program/ops.h"

/* Operands and the result are bits. Operands that the operation lacks are ignored. */
uint32_t xr_evaluate(xr_op op, uint32_t a, uint32_t b, uint32_t c);

#endif
