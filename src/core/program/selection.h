/* Bytecode is made in three passes: bytecode.c selects the operations, branches.c finds those that a batch
 * may jump over, and registers.c orders them and gives them registers. */
#ifndef XR_CORE_PROGRAM_SELECTION_H
#define XR_CORE_PROGRAM_SELECTION_H

#include "core/program/bytecode.h"
#include "core/program/constants.h"

/* An operation on values. Those that are left out have XR_OP_CONSTANT. */
typedef struct xr_selected {
    uint32_t op; /* xr_op or xr_bytecode_op */
    uint32_t count;
    xr_value in[4];
    xr_value out[4]; /* 0 where there is none. Those of a SAMPLE are its channels. */
} xr_selected;

/* The operations from `first` up to `end` are needed only if the mask is `truth` in some lane. Both ends are
 * selected operations. */
typedef struct xr_branch {
    xr_value first, end, mask;
    bool truth;
} xr_branch;

typedef struct xr_selection {
    xr_task *task, *scratch;
    const xr_stage *stage;
    const uint8_t *kinds;

    xr_selected *selected;          /* One for each instruction. */
    xr_value inputs[XR_MAX_INPUTS]; /* 0 for those that are not read */
    xr_value outputs[XR_MAX_OUTPUTS];
    uint32_t output_count;
    bool output_in_register[XR_MAX_OUTPUTS];
    XR_LIST(xr_branch) branches; /* In the order of their ends. Two either nest or lie apart. */
} xr_selection;

static inline bool xr_selection_is_constant(const xr_selection *selection, xr_value value)
{
    return selection->kinds[value] == XR_VALUE_CONSTANT;
}

void xr_find_branches(xr_selection *selection);
void xr_assign_registers(const xr_selection *selection, xr_stage_code *code);

#endif
