/* A program as the wide path runs it: only what varies within one draw, as steps on whole batches of lanes.
 * Bytecode depends on which values are constant (specialise.c) but not on what they are, so draws share it.
 */
#ifndef XR_CORE_PROGRAM_BYTECODE_H
#define XR_CORE_PROGRAM_BYTECODE_H

#include "base/map.h"
#include "core/program/stage.h"

enum { XR_BATCH_LANES = 256 };

/* A register is the offset of XR_BATCH_LANES words. A constant is the number of one word, with this flag. */
typedef uint32_t xr_operand;

#define XR_CONSTANT_OPERAND 0x80000000U
#define XR_NO_OPERAND UINT32_MAX

static inline bool xr_is_register(xr_operand operand)
{
    return operand < XR_CONSTANT_OPERAND;
}

/* The operations that bytecode has beside those of stage.h. A product is rounded before it is added. */
typedef enum xr_bytecode_op {
    XR_OP_COPY = XR_OP_RESULT + 1,
    XR_OP_SQUARE,
    XR_OP_ADD_SQUARE,  /* a + b * b */
    XR_OP_ADD_PRODUCT, /* a + b * c */
    XR_OP_BROADCAST,   /* Fills the accumulator with a constant. */
    /* Each of these three does the work of several steps; see XR_JOINED_OPCODE. */
    XR_OP_DOT,
    XR_OP_DOT_CONSTANTS,
    XR_OP_SUM_OF_SQUARES,
    XR_OP_SLICED_LOOP, /* A LOOP that runs to its end on one slice of the batch at a time. */
    XR_OP_IF,          /* Jumps unless its mask is true in some lane. */
    XR_OP_IF_NOT,      /* Jumps unless it is false in some. */
    XR_OP_END,
} xr_bytecode_op;

/* Most steps work on an accumulator, which the machine keeps in vector registers. One operand is there, and
 * the result replaces it, so a chain of operations touches memory only for its other operands. The steps that
 * are too long for that to matter read and write registers alone. */
static inline bool xr_uses_accumulator(uint32_t op)
{
    const bool is_long =
        (op >= XR_OP_SIN && op <= XR_OP_ATAN2) || (op >= XR_OP_INT_DIV && op <= XR_OP_UINT_MOD);
    return op <= XR_OP_DDY ? !is_long : op >= XR_OP_COPY && op < XR_OP_SLICED_LOOP;
}

/* These always find their first operand in the accumulator. */
#define XR_COMMUTATIVE_OPS(X) \
    X(ADD) X(MUL) X(EQUAL) X(NOT_EQUAL) X(INT_ADD) X(INT_MUL) X(INT_EQUAL) X(AND) X(OR) X(XOR)

/* An opcode is an operation in one form: which operand is in the accumulator, and which of the others, in[0]
 * and in[1], are constants. So the machine reaches a step's code with one jump. */
enum { XR_FORMS = 12 };

#define XR_OPCODE(op, accumulated, first_is_constant, second_is_constant) \
    ((op)*XR_FORMS + 4 * (accumulated) + 2 * (second_is_constant) + (first_is_constant))

/* A jump costs about as much as a step's arithmetic, so the first step of a sum of products takes an opcode
 * that also runs the `followers` steps after it. They keep their operands. */
enum { XR_MAX_FOLLOWERS = 3 };

#define XR_JOINED_OPCODE(op, followers) ((op)*XR_FORMS + (followers))

typedef struct xr_batch_step {
    uint32_t opcode;
    uint32_t detail; /* As in stage.h; for an IF and the ends of a loop, the step to jump to. */
    /* A register to put in the accumulator first, or XR_NO_OPERAND. Only a step that follows a stored result
     * can have one. */
    xr_operand load;
    xr_operand in[4];
    xr_operand out[4]; /* Where to store the result, if anywhere; for a SAMPLE, each channel. */
} xr_batch_step;

typedef struct xr_stage_code {
    XR_LIST(xr_batch_step) steps; /* The last is an END. */
    XR_LIST(xr_value) constants;  /* The value that each constant is taken from. */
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
    xr_map made;   /* By a program, and all else that its bytecode depends on. */
    xr_map latest; /* For each program, what its last draw needed. */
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
