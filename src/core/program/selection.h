/* How bytecode is made. specialise.c finds which values are constant in a draw. Then bytecode.c selects the
 * operations that are left, and registers.c orders them and gives them registers. */
#ifndef XR_CORE_PROGRAM_SELECTION_H
#define XR_CORE_PROGRAM_SELECTION_H

#include "core/program/bytecode.h"

/* The kind of a value in one draw, which is stored in a byte. */
typedef enum xr_value_origin {
    XR_VALUE_VARYING,
    XR_VALUE_CONSTANT,
    XR_VALUE_COPY, /* Plus k: it varies, and is always equal to its operand k. */
} xr_value_origin;

/* An operation on values. One that needs no step has XR_OP_CONSTANT: it is constant, unread, an input, or
 * part of another. */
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
    /* For registers.c: */
    uint32_t step;           /* Its IF. */
    struct xr_branch *inner; /* The next branch that begins at the same operation. */
} xr_branch;

typedef struct xr_selected_stage {
    xr_task *task, *scratch;
    const xr_stage *stage;

    /* These have an item for each instruction. */
    const uint8_t *kinds;
    xr_value *same_as; /* The first value that is always equal to it. */
    uint32_t *readers;
    xr_selected *selected;

    xr_value stretch; /* While selecting: where the code since the last LOOP or END_LOOP begins. */
    xr_value inputs[XR_MAX_INPUTS]; /* 0 for those that are not read */
    xr_value outputs[XR_MAX_OUTPUTS];
    uint32_t output_count;
    bool output_in_register[XR_MAX_OUTPUTS];
    XR_LIST(xr_branch) branches; /* In the order of their ends. Two either nest or lie apart. */
} xr_selected_stage;

/* All that bytecode depends on. */
typedef struct xr_bytecode_key {
    const xrast_program *program;
    uint32_t needs_color, tests_after_shading; /* Words, so that there is no padding to hash. */
    uint8_t kinds[];                           /* The optimised vertex stage's, then the fragment stage's. */
} xr_bytecode_key;

xr_bytecode *xr_make_bytecode(xr_task *task, const xr_bytecode_key *key);
void xr_assign_registers(xr_selected_stage *selection, xr_stage_code *code);

#endif
