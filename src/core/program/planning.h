/* What the two halves of the planner share: plan.c chooses the steps, and plan_registers.c lays them out. */
#ifndef XR_CORE_PROGRAM_PLANNING_H
#define XR_CORE_PROGRAM_PLANNING_H

#include "core/program/plan.h"

/* Marks a known value, among a step's operands, that is to be negated. */
#define XR_NEGATED 0x40000000U

typedef struct xr_planning {
    xr_task *task, *scratch;
    const xr_stage *stage;
    const uint8_t *fates;

    /* One for each instruction, with values for operands. Those that are left out have XR_OP_CONSTANT. */
    xr_batch_step *steps;
    xr_value inputs[XR_MAX_INPUTS]; /* 0 for those that are not read */
    xr_value outputs[XR_MAX_OUTPUTS];
    uint32_t output_count;
    bool output_in_register[XR_MAX_OUTPUTS];
} xr_planning;

static inline bool xr_planning_knows(const xr_planning *planning, xr_value value)
{
    return planning->fates[value & ~XR_NEGATED] == XR_FATE_KNOWN;
}

static inline xr_batch_step xr_blank_step(uint32_t op, uint32_t detail)
{
    const xr_operand none = XR_NO_OPERAND;
    return (xr_batch_step){
        op, detail, {none, none, none, none, none, none, none, none, none}, {none, none, none, none}};
}

void xr_assign_registers(const xr_planning *planning, xr_stage_plan *plan);

#endif
