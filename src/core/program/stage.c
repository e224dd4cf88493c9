/* What the back ends share in running a stage: how an instruction names its texture, and the loop limit. */
#include "core/program/stage.h"

#include <string.h>

_Static_assert(sizeof(xr_texture_access) == sizeof(uint32_t), "an access fits an instruction's detail");

uint32_t xr_operand_count(xr_op op)
{
#define OPERANDS(name, operands) operands,
    static const uint8_t counts[] = {XR_PURE_OPS(OPERANDS) XR_OTHER_OPS(OPERANDS)};
#undef OPERANDS
    return counts[op];
}

uint32_t xr_access_pack(xr_texture_access access)
{
    uint32_t detail;
    memcpy(&detail, &access, sizeof detail);
    return detail;
}

xr_texture_access xr_access_unpack(uint32_t detail)
{
    xr_texture_access access;
    memcpy(&access, &detail, sizeof access);
    return access;
}

xr_texture_binding xr_access_binding(uint32_t detail, const xr_texture_binding *textures)
{
    const xr_texture_access access = xr_access_unpack(detail);
    xr_texture_binding binding = textures[access.slot];
    if (access.sampler) {
        binding.sampler.filter = (xrast_filter)((access.sampler - 1) / XR_WRAP_COUNT);
        binding.sampler.wrap = (xrast_wrap)((access.sampler - 1) % XR_WRAP_COUNT);
    }
    if (binding.texture->desc.format == XRAST_TEXEL_FLOAT) {
        binding.sampler.filter = XRAST_FILTER_POINT;
    }
    if (binding.is_cube) {
        binding.sampler.wrap = XRAST_WRAP_CLAMP;
    }
    return binding;
}

float xr_measure_texture(uint32_t detail, const xr_texture_binding *textures)
{
    const xr_texture_binding binding = xr_access_binding(detail, textures);
    switch ((xr_texture_measure)xr_access_unpack(detail).measure) {
    case XR_TEXTURE_WIDTH: return (float)binding.texture->desc.width;
    case XR_TEXTURE_HEIGHT: return (float)binding.texture->desc.height;
    case XR_TEXTURE_LAYERS: return (float)binding.texture->desc.layers;
    case XR_TEXTURE_LEVELS: return (float)binding.texture->level_count;
    case XR_TEXTURE_FILTER: return (float)binding.sampler.filter;
    case XR_TEXTURE_WRAP: break;
    }
    return (float)xr_wrap_u(binding.sampler.wrap);
}

void xr_report_overrun(const xrast_program *program, uint32_t overrun, xrast_diagnostics *diagnostics)
{
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, program->loops[overrun - 1], "loop-limit",
              "this loop did not end: the limit is %d turns of all loops together for one vertex or pixel, "
              "and a turn of a long loop counts as several",
              XR_MAX_LOOP_TURNS);
}
