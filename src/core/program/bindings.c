#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "core/program/stage.h"

xrast_bindings *xrast_bindings_create(const xrast_program *program, xrast_diagnostics *diagnostics)
{
    const size_t textures_size = program->texture_slots * sizeof(xr_texture_binding);
    xrast_bindings *bindings =
        xr_calloc(1, sizeof *bindings + textures_size + program->number_slots * sizeof(float));
    if (!bindings) {
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    bindings->program = program;
    bindings->values.textures = (xr_texture_binding *)(bindings + 1);
    bindings->values.numbers = (float *)(bindings->values.textures + program->texture_slots);
    for (uint32_t i = 0; i < program->texture_slots; i++) {
        bindings->values.textures[i].texture = &xr_grey_texture;
    }
    return bindings;
}

void xrast_bindings_destroy(xrast_bindings *bindings)
{
    xr_free(bindings);
}

bool xrast_bindings_set_at(xrast_bindings *bindings, size_t index, const float *values, size_t count)
{
    const xrast_uniform *uniform = xrast_program_uniform(bindings->program, index);
    if (!uniform || uniform->kind != XRAST_UNIFORM_NUMBERS) {
        return false;
    }
    float *numbers = bindings->values.numbers + bindings->program->uniforms[index].slot;
    for (size_t i = 0; i < (size_t)uniform->rows * uniform->columns * uniform->elements; i++) {
        numbers[i] = i < count ? values[i] : 0;
    }
    return true;
}

bool xrast_bindings_set_texture_at(xrast_bindings *bindings, size_t index, const xrast_texture *texture,
                                   xrast_sampler sampler)
{
    const xrast_uniform *uniform = xrast_program_uniform(bindings->program, index);
    if (!uniform || uniform->kind == XRAST_UNIFORM_NUMBERS ||
        (uint32_t)sampler.filter > XRAST_FILTER_TRILINEAR || (uint32_t)sampler.wrap > XRAST_WRAP_MIRROR) {
        return false;
    }
    bindings->values.textures[bindings->program->uniforms[index].slot] = (xr_texture_binding){
        texture ? texture : &xr_grey_texture, sampler, uniform->kind == XRAST_UNIFORM_TEXTURE_CUBE};
    return true;
}

/* Past the last if there is none of that name. */
static size_t index_of(const xrast_program *program, const char *name)
{
    size_t index = 0;
    while (index < program->uniform_count && strcmp(program->uniforms[index].uniform.name, name) != 0) {
        index++;
    }
    return index;
}

bool xrast_bindings_set(xrast_bindings *bindings, const char *name, const float *values, size_t count)
{
    return xrast_bindings_set_at(bindings, index_of(bindings->program, name), values, count);
}

bool xrast_bindings_set_texture(xrast_bindings *bindings, const char *name, const xrast_texture *texture,
                                xrast_sampler sampler)
{
    return xrast_bindings_set_texture_at(bindings, index_of(bindings->program, name), texture, sampler);
}
