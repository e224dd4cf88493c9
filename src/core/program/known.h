/* Which values are the same for every vertex or fragment of one draw, and what they are.
 *
 * The wide path computes those once, and skips whatever only they needed. That changes no result, with one
 * exception, which is therefore a rule of the arithmetic that the reference path follows too: a known zero
 * times a value that is not known is +0, and adding or subtracting a known zero leaves such a value as it is.
 */
#ifndef XR_CORE_PROGRAM_KNOWN_H
#define XR_CORE_PROGRAM_KNOWN_H

#include "core/program/stage.h"

/* Stored in a byte. */
typedef enum xr_fate {
    XR_FATE_VARIES,
    XR_FATE_KNOWN,
    XR_FATE_OPERAND, /* Plus k: it varies, and is always equal to its operand k. */
} xr_fate;

/* One of each for every instruction of a stage. */
typedef struct xr_knowledge {
    uint8_t *fates;
    uint32_t *bits; /* Meaningful where the fate is XR_FATE_KNOWN. */
} xr_knowledge;

typedef struct xr_known_input {
    bool known;
    uint32_t bits;
} xr_known_input;

/* Fills in both stages. A varying is known if the vertex stage's output is. */
void xr_find_known(const xr_stages *stages, const xr_uniform_values *uniforms,
                   const xr_known_input attributes[XR_VERTEX_INPUT_COUNT], xr_knowledge vertex,
                   xr_knowledge fragment);

/* Whether the draw must run its fragment shader before it can test depth and stencil. */
bool xr_tests_after_shading(const xrast_program *program, const xr_stage *fragment, xr_knowledge knowledge);

#endif
