/* The reference back end's interpreter. It runs every instruction of a stage in order, as the compiler wrote
 * it, on the four lanes of one quad: 2x2 pixels, or four vertices. */
#ifndef XR_CORE_REFERENCE_SHADER_H
#define XR_CORE_REFERENCE_SHADER_H

#include "core/command.h"

typedef struct xr_quad {
    uint32_t lanes[4]; /* Top left, top right, bottom left, bottom right. */
    bool is_uniform;   /* It is the same for every vertex and pixel of the draw. */
} xr_quad;

typedef struct xr_shader_stage {
    const xr_draw *draw;
    const xr_stage *stage;
    const struct xr_shader_stage *vertex; /* For the fragment stage, the stage before it. */
    xr_quad inputs[XR_MAX_INPUTS];        /* The caller sets their lanes before each run. */
    xr_quad *values;                      /* The result of each instruction. */
    uint32_t call[XR_CALL_WORDS][4];      /* The arguments, and then the results, of a C function. */
} xr_shader_stage;

/* With no `vertex`, makes the vertex stage, and sets those of its inputs that are constant. */
xr_shader_stage *xr_shader_create(xr_task *task, const xr_draw *draw, uint32_t instance,
                                  const xr_shader_stage *vertex);

/* The vertex stage must have run before the fragment stage first does. */
void xr_shader_run(xr_shader_stage *shader);

static inline uint32_t xr_shader_output(const xr_shader_stage *shader, uint32_t output, size_t lane)
{
    return shader->values[shader->stage->outputs[output]].lanes[lane];
}

static inline float xr_shader_number(const xr_shader_stage *shader, uint32_t output, size_t lane)
{
    return xr_float_of(xr_shader_output(shader, output, lane));
}

#endif
