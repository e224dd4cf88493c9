/* A program as the builder leaves it: the instructions of its two stages, and what they read and write. */
#ifndef XR_CORE_PROGRAM_STAGE_H
#define XR_CORE_PROGRAM_STAGE_H

#include "core/program/builder.h"
#include "core/texture/texture.h"

/* A value is the position of the instruction that makes it. The first instruction of a stage is always the
 * constant 0, which also stands for any operand or output that is not in use. */
typedef struct xr_instruction {
    xr_op op;
    uint32_t detail;
    xr_value operands[4];
} xr_instruction;

/* The vertex stage's inputs are the attributes' components, four each, and then two indices.
 * The fragment stage's are the xr_fragment_inputs, and then the varyings. */
enum {
    XR_ATTRIBUTE_COUNT = XRAST_ATTRIBUTE_TEXCOORD7 + 1,
    XR_INPUT_VERTEX_INDEX = 4 * XR_ATTRIBUTE_COUNT,
    XR_INPUT_INSTANCE_INDEX,
    XR_VERTEX_INPUT_COUNT,
    XR_INPUT_VARYINGS = XR_FRAGMENT_INPUT_COUNT,
    XR_MAX_INPUTS = XR_INPUT_VARYINGS + XR_MAX_VARYINGS,
};

enum {
    XR_OUTPUT_OVERRUN = 0, /* 0, or 1 + the number of the loop that passed XR_MAX_LOOP_TURNS */
    XR_OUTPUT_POSITION = 1,
    XR_OUTPUT_VARYINGS = 5,
    XR_OUTPUT_COLOR = 1,
    XR_OUTPUT_DEPTH = 5,
    XR_OUTPUT_DISCARD = 6,
    XR_OUTPUT_COVERAGE = 7,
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

typedef struct xr_stages {
    xr_stage vertex, fragment;
} xr_stages;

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
    xr_place *loops;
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
