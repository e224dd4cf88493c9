/* A program as the wide path runs it: only what varies within one draw, as operations on whole batches of
 * lanes. A plan depends on which values are known (known.h) but not on what they are, so draws can share one.
 */
#ifndef XR_CORE_PROGRAM_PLAN_H
#define XR_CORE_PROGRAM_PLAN_H

#include "core/program/known.h"

enum { XR_BATCH_LANES = 256, XR_MAX_TERMS = 4 };

/* A register is the offset of XR_BATCH_LANES words. A constant is the number of one word, with this flag. */
typedef uint32_t xr_operand;

#define XR_CONSTANT_OPERAND 0x80000000U
#define XR_NO_OPERAND UINT32_MAX

static inline bool xr_is_register(xr_operand operand)
{
    return operand < XR_CONSTANT_OPERAND;
}

/* The operations that plans have beside those of ops.h. */
typedef enum xr_plan_op {
    XR_OP_BROADCAST = XR_OP_END_LOOP + 1,
    XR_OP_COPY,
    /* in[0] * in[1] + in[2] * in[3] + ... + in[XR_ADDEND], from left to right and with every rounding. The
     * second factors are all constants, or none is; the addend may be absent. */
    XR_OP_PRODUCTS,
    /* out[3] = RSQRT(the sum of the squares of in[0], in[1] and in[2]), and then out[k] = in[k] * out[3]. */
    XR_OP_NORMALIZE,
} xr_plan_op;

enum { XR_ADDEND = 2 * XR_MAX_TERMS, XR_STEP_OPERANDS };

typedef struct xr_batch_step {
    uint32_t op;     /* xr_op or xr_plan_op */
    uint32_t detail; /* As in ops.h; the terms of PRODUCTS; the step that LOOP and END_LOOP jump to. */
    xr_operand in[XR_STEP_OPERANDS];
    xr_operand out[4]; /* Those of a SAMPLE are its channels, where they are needed. */
} xr_batch_step;

/* Whether the operation has loops for a constant operand. Others get a BROADCAST first. */
static inline bool xr_takes_constants(uint32_t op)
{
    return op <= XR_OP_MAX || op == XR_OP_LESS || op == XR_OP_LESS_EQUAL || op == XR_OP_PRODUCTS ||
           op == XR_OP_SAMPLE || op == XR_OP_COPY;
}

/* A constant is a known value's bits, with those of `flip` inverted. */
typedef struct xr_constant_source {
    xr_value value;
    uint32_t flip;
} xr_constant_source;

typedef struct xr_stage_plan {
    XR_LIST(xr_batch_step) steps;
    XR_LIST(xr_constant_source) constants;
    XR_LIST(uint32_t) inputs; /* Those that are read, in rising order. The nth goes to the nth register. */
    uint32_t register_count;
    xr_operand outputs[XR_MAX_OUTPUTS];
} xr_stage_plan;

/* The vertex stage's varyings are packed: just those that the fragment stage reads, in its order. Its
 * outputs, and the fragment stage's depth, are registers. */
typedef struct xr_plan {
    xr_stage_plan vertex, fragment;
    uint32_t varying_count;
    uint32_t fixed_input_count; /* The fragment inputs that come before the varyings. */
    bool flat[XR_MAX_VARYINGS];
    uint32_t smooth[XR_MAX_VARYINGS]; /* The opposite, as masks. */
    bool tests_after_shading;
} xr_plan;

/* Plans from program->optimised, for the fates that xr_find_known gave it. */
xr_plan *xr_plan_create(xr_task *task, const xrast_program *program, xr_knowledge vertex,
                        xr_knowledge fragment, bool writes_color);

void xr_plan_fill_constants(const xr_stage_plan *plan, xr_knowledge knowledge, uint32_t *constants);

#endif
