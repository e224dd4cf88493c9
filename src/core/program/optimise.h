/* What can be saved before any uniform is known. It never reorders arithmetic, so no result changes. */
#ifndef XR_CORE_PROGRAM_OPTIMISE_H
#define XR_CORE_PROGRAM_OPTIMISE_H

#include "core/program/stage.h"

/* Merges repeated instructions, and drops those that nothing needs and the varyings that nothing reads. */
xr_stages xr_optimise(xr_task *task, const xr_stages *written);

/* Whether an instruction matters even if no other reads it. */
static inline bool xr_has_effect(xr_op op)
{
    return op == XR_OP_STORE || op == XR_OP_LOOP || op == XR_OP_END_LOOP || op == XR_OP_ARGUMENT;
}

#endif
