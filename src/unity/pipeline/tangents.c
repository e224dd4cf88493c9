/* Whether a program needs tangents. */
#include "core/program/stage.h"

bool xr_reads_tangents(const xrast_program *program);

bool xr_reads_tangents(const xrast_program *program)
{
    const xr_stage *vertex = &program->optimised.vertex;
    for (uint32_t i = 0; i < vertex->count; i++) {
        if (vertex->code[i].op == XR_OP_INPUT && vertex->code[i].detail / 4 == XRAST_ATTRIBUTE_TANGENT) {
            return true;
        }
    }
    return false;
}
