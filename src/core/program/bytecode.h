/* A program as the wide path runs it: only what varies within one draw, as steps on whole batches of lanes.
 * Bytecode depends on which values are constant (constants.h) but not on what they are, so draws share it. */
#ifndef XR_CORE_PROGRAM_BYTECODE_H
#define XR_CORE_PROGRAM_BYTECODE_H

#include "base/map.h"
#include "core/program/stage.h"

enum { XR_BATCH_LANES = 256, XR_MAX_TERMS = 4 };

/* A register is the offset of XR_BATCH_LANES words. A constant is the number of one word, with this flag. */
typedef uint32_t xr_operand;

#define XR_CONSTANT_OPERAND 0x80000000U
#define XR_NO_OPERAND UINT32_MAX

static inline bool xr_is_register(xr_operand operand)
{
    return operand < XR_CONSTANT_OPERAND;
}

/* The operations that bytecode has beside those of ops.h. */
typedef enum xr_bytecode_op {
    XR_OP_BROADCAST = XR_OP_RESULT + 1,
    XR_OP_COPY,
    /* in[0] * in[1] + in[2] * in[3] + ... + in[XR_ADDEND], from left to right and with every rounding. The
     * second factors are all constants, or none is; the addend may be absent. */
    XR_OP_PRODUCTS,
    /* out[3] = RSQRT(the sum of the squares of in[0], in[1] and in[2]), and then out[k] = in[k] * out[3]. */
    XR_OP_NORMALIZE,
} xr_bytecode_op;

enum { XR_ADDEND = 2 * XR_MAX_TERMS, XR_STEP_OPERANDS };

typedef struct xr_batch_step {
    uint32_t op;     /* xr_op or xr_bytecode_op */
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

/* A constant is a value's bits, with those of `flip` inverted. */
typedef struct xr_constant_source {
    xr_value value;
    uint32_t flip;
} xr_constant_source;

typedef struct xr_stage_code {
    XR_LIST(xr_batch_step) steps;
    XR_LIST(xr_constant_source) constants;
    XR_LIST(uint32_t) inputs; /* Those that are read, in rising order. The nth goes to the nth register. */
    uint32_t register_count;
    /* For a shader in C: its program. The stage's constants then start with the draw's uniforms, whole. */
    const xrast_program *caller;
    uint32_t first_constant;
    xr_operand call_words; /* The first of the registers for a CALL's arguments and results. */
    xr_operand outputs[XR_MAX_OUTPUTS];
} xr_stage_code;

/* The vertex stage's varyings are packed: just those that the fragment stage reads, in its order. Its
 * outputs, and the fragment stage's depth and coverage, are registers. */
typedef struct xr_bytecode {
    xr_stage_code vertex, fragment;
    uint32_t varying_count;
    uint32_t fixed_input_count; /* The fragment inputs that come before the varyings. */
    bool flat[XR_MAX_VARYINGS], centroid[XR_MAX_VARYINGS], has_centroid;
    uint32_t smooth[XR_MAX_VARYINGS]; /* The opposite of `flat`, as masks. */
    bool tests_after_shading;
} xr_bytecode;

/* The bytecode made so far, which lives in the arena of one task. All zeros is empty. */
typedef struct xr_specialiser {
    xr_map made;
    XR_LIST(uint32_t) scratch;
} xr_specialiser;

typedef struct xr_specialised {
    const xr_bytecode *code;
    const uint32_t *vertex_constants, *fragment_constants;
    size_t size; /* About how many bytes this took from the arena. */
} xr_specialised;

/* The program as one draw runs it. Without `needs_color`, the colour outputs are zero. */
xr_specialised xr_specialise(xr_task *task, xr_specialiser *specialiser, const xrast_program *program,
                             const xr_uniform_values *uniforms,
                             const xr_constant_input defaults[XR_VERTEX_INPUT_COUNT], bool needs_color);

#endif
