/* Constant propagation for one draw: which values are the same for all its vertices or fragments, and what
 * they are. The wide path computes those once, and skips whatever only they needed. A uniform zero makes a
 * product constant too, by the rule that reference/shader.c explains. */
#ifndef XR_CORE_PROGRAM_CONSTANTS_H
#define XR_CORE_PROGRAM_CONSTANTS_H

#include "core/program/stage.h"

/* Stored in a byte. */
typedef enum xr_value_kind {
    XR_VALUE_VARYING,
    XR_VALUE_CONSTANT,
    XR_VALUE_COPY, /* Plus k: it varies, and is always equal to its operand k. */
} xr_value_kind;

/* One of each for every instruction of a stage. All zeros before the first draw. */
typedef struct xr_constants {
    uint8_t *kinds;
    uint32_t *bits; /* Meaningful where the kind is XR_VALUE_CONSTANT. */
    bool *differs;  /* From the draw before. */
} xr_constants;

/* Brings both stages from the program's last draw to this one, and returns whether any kind has changed. A
 * varying is constant if the vertex stage's output is. */
bool xr_propagate_constants(const xr_stages *stages, const xr_uniform_values *uniforms,
                            const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT], xr_constants vertex,
                            xr_constants fragment);

#endif
