/* Bytecode is made in two passes: bytecode.c selects the steps, and registers.c gives them registers. */
#ifndef XR_CORE_PROGRAM_SELECTION_H
#define XR_CORE_PROGRAM_SELECTION_H

#include "core/program/bytecode.h"
#include "core/program/constants.h"

/* Marks a constant, among a step's operands, that is to be negated. */
#define XR_NEGATED 0x40000000U

typedef struct xr_selection {
    xr_task *task, *scratch;
    const xr_stage *stage;
    const uint8_t *kinds;

    /* One for each instruction, with values for operands. Those that are left out have XR_OP_CONSTANT. */
    xr_batch_step *steps;
    xr_value inputs[XR_MAX_INPUTS]; /* 0 for those that are not read */
    xr_value outputs[XR_MAX_OUTPUTS];
    uint32_t output_count;
    bool output_in_register[XR_MAX_OUTPUTS];
} xr_selection;

static inline bool xr_selection_is_constant(const xr_selection *selection, xr_value value)
{
    return selection->kinds[value & ~XR_NEGATED] == XR_VALUE_CONSTANT;
}

static inline xr_batch_step xr_blank_step(uint32_t op, uint32_t detail)
{
    const xr_operand none = XR_NO_OPERAND;
    return (xr_batch_step){
        op, detail, {none, none, none, none, none, none, none, none, none}, {none, none, none, none}};
}

void xr_assign_registers(const xr_selection *selection, xr_stage_code *code);

#endif
