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

typedef struct xr_constants {
    /* One of each for every instruction of a stage. */
    uint8_t *kinds;
    uint32_t *bits; /* Meaningful where the kind is XR_VALUE_CONSTANT. */

    /* The instructions that the kinds of all the others follow from. */
    xr_value *watched;
    uint32_t watched_count;
} xr_constants;

/* Fills in both stages. A varying is constant if the vertex stage's output is. */
void xr_propagate_constants(const xr_stages *stages, const xr_uniform_values *uniforms,
                            const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT], xr_constants *vertex,
                            xr_constants *fragment);

/* The same for a later draw of the program, and several times quicker, as it visits only the constants.
 * Returns false, with the work unfinished, if the kind of some value may have changed. */
bool xr_refresh_constants(const xr_stages *stages, const xr_uniform_values *uniforms,
                          const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT], xr_constants *vertex,
                          xr_constants *fragment);

#endif
