/* A program: two stages, each a flat list of instructions with no branches but loops. An instruction works on
 * one 32-bit scalar for each lane (a vertex or a fragment): a float, an integer, or a mask, which is all ones
 * for true and 0 for false. docs/arithmetic.md defines each result. */
#ifndef XR_CORE_PROGRAM_STAGE_H
#define XR_CORE_PROGRAM_STAGE_H

#include <xrast/mesh.h>
#include <xrast/shader.h>

#include "base/task.h"
#include "core/texture/texture.h"

/* Passing one of the first four fails the task at the builder's current place. */
enum {
    XR_MAX_INSTRUCTIONS = 1 << 18, /* in a stage */
    XR_MAX_VARYINGS = XRAST_MAX_VARYINGS,
    XR_MAX_UNIFORM_SLOTS = 1 << 16,
    XR_MAX_TEXTURES = 64,
    XR_MAX_LOOP_TURNS = 1 << 16, /* of all loops together, for one vertex or fragment; then the draw fails */
    XR_TURN_INSTRUCTIONS = 1 << 9, /* A turn counts once more for each this many, which bounds the time. */
};

/* X(name, operands): operations whose result depends on the same lane's operands alone. */
#define XR_PURE_OPS(X)                                                                   \
    X(ADD, 2)                                                                            \
    X(SUB, 2)                                                                            \
    X(MUL, 2)                                                                            \
    X(DIV, 2)                                                                            \
    X(MIN, 2) /* MIN and MAX of a NaN and a number give the number. */                   \
    X(MAX, 2)                                                                            \
    X(NEG, 1)                                                                            \
    X(ABS, 1)                                                                            \
    X(SATURATE, 1)                                                                       \
    X(SQRT, 1)                                                                           \
    X(RSQRT, 1) /* 1 / sqrt(a); normalize(v) is v * RSQRT(dot(v, v)). */                 \
    X(FLOOR, 1)                                                                          \
    X(CEIL, 1)                                                                           \
    X(TRUNC, 1)                                                                          \
    X(ROUND, 1) /* ties to even */                                                       \
    X(SIN, 1)                                                                            \
    X(COS, 1)                                                                            \
    X(EXP2, 1)                                                                           \
    X(LOG2, 1)                                                                           \
    X(POW, 2)   /* NaN for a < 0 */                                                      \
    X(ATAN2, 2) /* of y, x */                                                            \
    X(LESS, 2)                                                                           \
    X(LESS_EQUAL, 2)                                                                     \
    X(EQUAL, 2)                                                                          \
    X(NOT_EQUAL, 2)                                                                      \
    X(INT_ADD, 2)                                                                        \
    X(INT_SUB, 2)                                                                        \
    X(INT_MUL, 2)                                                                        \
    X(INT_DIV, 2) /* Division and remainder by zero give all ones. */                    \
    X(INT_MOD, 2)                                                                        \
    X(UINT_DIV, 2)                                                                       \
    X(UINT_MOD, 2)                                                                       \
    X(INT_LESS, 2)                                                                       \
    X(UINT_LESS, 2)                                                                      \
    X(INT_EQUAL, 2)                                                                      \
    X(SHIFT_LEFT, 2) /* Shifts take the low five bits of the count. */                   \
    X(INT_SHIFT_RIGHT, 2)                                                                \
    X(UINT_SHIFT_RIGHT, 2)                                                               \
    X(AND, 2)                                                                            \
    X(OR, 2)                                                                             \
    X(XOR, 2)                                                                            \
    X(NOT, 1)                                                                            \
    X(SELECT, 3)       /* mask ? b : c */                                                \
    X(FLOAT_TO_INT, 1) /* Conversions to integers truncate and saturate; NaN gives 0. */ \
    X(FLOAT_TO_UINT, 1)                                                                  \
    X(INT_TO_FLOAT, 1)                                                                   \
    X(UINT_TO_FLOAT, 1)                                                                  \
    X(FLOAT_BITS, 1) /* The only way to read a float as an integer: every NaN gives 0x7FC00000. */

/* Operations that read or change something else. The builder's own functions make all but the derivatives. */
#define XR_OTHER_OPS(X)                                                                   \
    X(DDX, 1)                                                                             \
    X(DDY, 1)                                                                             \
    X(CONSTANT, 0)     /* detail: the bits */                                             \
    X(UNIFORM, 0)      /* detail: the slot */                                             \
    X(INPUT, 0)        /* detail: which, as listed below */                               \
    X(LANE_IN_USE, 0)  /* false in the lanes that pad a batch */                          \
    X(TEXTURE_SIZE, 0) /* detail: xr_texture_access, with the measure */                  \
    X(TEXTURE_LOD, 4)  /* du/dx, dv/dx, du/dy, dv/dy; detail: xr_texture_access */        \
    X(SAMPLE, 4)       /* u, v, level or bias, layer; detail: xr_texture_access */        \
    X(CHANNEL, 1)      /* of a SAMPLE; detail: 0 to 3 */                                  \
    X(CELL, 1)         /* a variable that loops can change, with its first value */       \
    X(LOAD, 1)         /* cell */                                                         \
    X(STORE, 2)        /* cell, value */                                                  \
    X(LOOP, 1)         /* cell: jumps past its END_LOOP if no lane of it is true */       \
    X(END_LOOP, 0)     /* jumps back to its LOOP */                                       \
    X(ARGUMENT, 1)     /* for the CALL; detail: its number */                             \
    X(CALL, 0)         /* of a shader in C; detail: whether this is the fragment stage */ \
    X(RESULT, 1)       /* of the CALL; detail: its number */

#define XR_QUIET_NAN 0x7FC00000U

typedef enum xr_op {
#define XR_ENUMERATE(name, operands) XR_OP_##name,
    XR_PURE_OPS(XR_ENUMERATE) XR_OTHER_OPS(XR_ENUMERATE)
#undef XR_ENUMERATE
} xr_op;

static inline bool xr_is_pure(xr_op op)
{
    return op < XR_OP_DDX;
}

/* Whether an instruction matters even if no other reads it. */
static inline bool xr_has_effect(xr_op op)
{
    return op == XR_OP_STORE || op == XR_OP_LOOP || op == XR_OP_END_LOOP || op == XR_OP_ARGUMENT;
}

uint32_t xr_operand_count(xr_op op);

/* What a pure operation gives for one lane: the rules that machine.inc must match. Operands and the result
 * are bits, and operands that the operation lacks are ignored. */
uint32_t xr_evaluate(xr_op op, uint32_t a, uint32_t b, uint32_t c);

/* A value is the position in its stage of the instruction that makes it. Every stage, as it is written,
 * starts with two constants. The first is also false, and stands for any operand or output that is not in
 * use. */
typedef uint32_t xr_value;

enum { XR_ZERO, XR_TRUE };

typedef struct xr_instruction {
    xr_op op;
    uint32_t detail;
    xr_value operands[4];
} xr_instruction;

typedef enum xr_fragment_input {
    XR_FRAGMENT_X,         /* The pixel's centre, from the left of the target. */
    XR_FRAGMENT_Y,         /* From the bottom. */
    XR_FRAGMENT_DEPTH,     /* 0 to 1 */
    XR_FRAGMENT_W,         /* Clip w, not its reciprocal. */
    XR_FRAGMENT_FRONT,     /* A mask. */
    XR_FRAGMENT_PRIMITIVE, /* An integer: the triangle's number in its draw. */
    XR_FRAGMENT_COVERAGE,  /* A bit for each sample that the triangle covers, before any test. */
    XR_FRAGMENT_INPUT_COUNT,
} xr_fragment_input;

/* The vertex stage's inputs are the attributes' components, four each, and then two integer indices.
 * The fragment stage's are those of xr_fragment_input, and then the varyings. */
enum {
    XR_ATTRIBUTE_COUNT = XRAST_ATTRIBUTE_TEXCOORD7 + 1,
    XR_INPUT_VERTEX_INDEX = 4 * XR_ATTRIBUTE_COUNT,
    XR_INPUT_INSTANCE_INDEX,
    XR_VERTEX_INPUT_COUNT,
    XR_INPUT_VARYINGS = XR_FRAGMENT_INPUT_COUNT,
    XR_MAX_INPUTS = XR_INPUT_VARYINGS + XR_MAX_VARYINGS,
};

/* Both stages have the first output. The next two are the vertex stage's, the rest the fragment stage's. */
enum {
    XR_OUTPUT_OVERRUN = 0, /* 0, or 1 + the number of the loop that passed XR_MAX_LOOP_TURNS */
    XR_OUTPUT_POSITION = 1,
    XR_OUTPUT_VARYINGS = 5,
    XR_OUTPUT_COLOR = 1,
    XR_OUTPUT_DEPTH = 5,
    XR_OUTPUT_DISCARD = 6,  /* A mask. */
    XR_OUTPUT_COVERAGE = 7, /* A bit for each sample to keep. */
    XR_FRAGMENT_OUTPUT_COUNT,
    XR_MAX_OUTPUTS = XR_OUTPUT_VARYINGS + XR_MAX_VARYINGS,
};

/* A vertex input that is the same throughout a draw, such as an attribute that the mesh lacks. */
typedef struct xr_constant_input {
    bool is_constant;
    uint32_t bits;
} xr_constant_input;

typedef struct xr_stage {
    const xr_instruction *code;
    uint32_t count;
    uint32_t output_count;
    xr_value outputs[XR_MAX_OUTPUTS];
} xr_stage;

/* Whether the stage reads any of those inputs. */
bool xr_reads_inputs(const xr_stage *stage, uint32_t first, uint32_t count);

typedef struct xr_stages {
    xr_stage vertex, fragment;
} xr_stages;

typedef enum xr_texture_measure {
    XR_TEXTURE_WIDTH,
    XR_TEXTURE_HEIGHT,
    XR_TEXTURE_LAYERS,
    XR_TEXTURE_LEVELS,
    XR_TEXTURE_FILTER, /* These two are of the sampler. */
    XR_TEXTURE_WRAP,
} xr_texture_measure;

/* The detail of the operations on textures. */
typedef struct xr_texture_access {
    uint8_t slot;
    uint8_t sampler; /* 0 for the bound one, else 1 + XR_WRAP_COUNT * filter + wrap */
    uint8_t measure; /* xr_texture_measure */
    bool automatic;  /* SAMPLE takes its level from the quad, and its third operand is a bias. */
} xr_texture_access;

uint32_t xr_access_pack(xr_texture_access access);
xr_texture_access xr_access_unpack(uint32_t detail);

/* The texture, and the sampler in force, for an instruction. */
xr_texture_binding xr_access_binding(uint32_t detail, const xr_texture_binding *textures);

/* The result of a TEXTURE_SIZE. */
float xr_measure_texture(uint32_t detail, const xr_texture_binding *textures);

/* Such a texture gives the same wherever it is sampled. */
static inline bool xr_has_one_texel(const xrast_texture *texture)
{
    return texture->desc.width == 1 && texture->desc.height == 1 && texture->desc.layers == 1;
}

typedef struct xr_listed_uniform {
    xrast_uniform uniform;
    uint32_t slot; /* Of its first number, or of its texture. */
} xr_listed_uniform;

struct xrast_program {
    xr_arena *arena;
    xr_stages written;   /* What the reference back end runs. */
    xr_stages optimised; /* What the wide path makes its bytecode from. */
    uint32_t varying_count;
    bool flat[XR_MAX_VARYINGS], centroid[XR_MAX_VARYINGS];
    bool uses_coverage; /* It reads XR_FRAGMENT_COVERAGE, or has a centroid varying. */
    bool writes_depth, writes_coverage;
    bool tests_after_shading;    /* It writes one of those, or may discard. */
    xr_listed_uniform *uniforms; /* Those that can affect the result. */
    size_t uniform_count;
    XR_LIST(const char *) declared_names; /* of all uniforms, whether they are listed or not */
    uint32_t number_slots, texture_slots;
    XR_LIST(xr_place) loops;
    xrast_program_desc callbacks; /* All zeros unless the shaders are C functions. */
};

/* What a draw's uniforms are set to, by slot. */
typedef struct xr_uniform_values {
    float *numbers;
    xr_texture_binding *textures;
} xr_uniform_values;

struct xrast_bindings {
    const xrast_program *program;
    xr_uniform_values values;
};

/* A copy in the task's arena. Its textures are values.textures[0] up to the program's texture_slots. */
xrast_bindings *xr_bindings_copy(xr_task *task, const xrast_bindings *bindings);

/* Adds the error for an XR_OUTPUT_OVERRUN that is not 0. */
void xr_report_overrun(const xrast_program *program, uint32_t overrun, xrast_diagnostics *diagnostics);

/* The arguments and the results of a CALL share this many words for each lane. */
enum { XR_CALL_WORDS = XR_MAX_INPUTS };

_Static_assert((int)XR_CALL_WORDS >= (int)XR_MAX_OUTPUTS, "a call's results fit where its arguments were");

/* A CALL on some lanes: for the fragment stage, whole quads. */
typedef struct xr_call {
    const xrast_program *program;
    bool is_fragment;
    const void *uniforms;
    const xr_texture_binding *textures;
    uint32_t *words; /* Argument or result n of a lane is words[n * stride + lane]. */
    size_t stride, lanes;
} xr_call;

void xr_call_shader(const xr_call *call);

#endif
