/* The reference back end's interpreter: every instruction as written, on the four lanes of one quad. */
#ifndef XR_CORE_PROGRAM_QUAD_H
#define XR_CORE_PROGRAM_QUAD_H

#include "core/program/known.h"

/* Top left, top right, bottom left, bottom right. */
typedef struct xr_quad {
    uint32_t lanes[4];
} xr_quad;

typedef struct xr_quad_machine {
    const xr_stage *stage;
    const xr_uniform_values *uniforms;
    xr_knowledge knowledge;
    xr_quad *values; /* One for each instruction. */
    xr_quad inputs[XR_MAX_INPUTS];
} xr_quad_machine;

/* Allocates for a stage. The caller then fills in the knowledge, and the inputs before each run. */
xr_quad_machine *xr_quad_machine_create(xr_task *task, const xr_stage *stage,
                                        const xr_uniform_values *uniforms);

void xr_quad_run(xr_quad_machine *machine);

static inline uint32_t xr_quad_output(const xr_quad_machine *machine, uint32_t output, int lane)
{
    return machine->values[machine->stage->outputs[output]].lanes[lane];
}

#endif
