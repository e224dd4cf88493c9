/* A finished program, and its bindings: the values that a draw gives its uniforms. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "core/program/stage.h"

bool xr_reads_inputs(const xr_stage *stage, uint32_t first, uint32_t count)
{
    for (xr_value i = 0; i < stage->count; i++) {
        /* An input below `first` wraps round to a large number. */
        if (stage->code[i].op == XR_OP_INPUT && stage->code[i].detail - first < count) {
            return true;
        }
    }
    return false;
}

void xrast_program_destroy(xrast_program *program)
{
    if (program) {
        xr_arena_destroy(program->arena);
    }
}

size_t xrast_program_uniform_count(const xrast_program *program)
{
    return program ? program->uniform_count : 0;
}

const xrast_uniform *xrast_program_uniform(const xrast_program *program, size_t index)
{
    return index < xrast_program_uniform_count(program) ? &program->uniforms[index].uniform : NULL;
}

bool xrast_program_reads_attribute(const xrast_program *program, xrast_attribute attribute)
{
    return program && (uint32_t)attribute < XR_ATTRIBUTE_COUNT &&
           xr_reads_inputs(&program->optimised.vertex, 4 * (uint32_t)attribute, 4);
}

typedef struct name_search {
    const xrast_program *program;
    const char *name;
} name_search;

static void find_declared(xr_task *task, void *data)
{
    const name_search *search = data;
    const char *const *names = search->program->declared_names.items;
    const size_t count = search->program->declared_names.count;
    if (xr_index_of(search->name, names, count, sizeof *names) == count) {
        xr_fail(task, XR_NOWHERE, "unknown-uniform", "the program declares no uniform '%s'%s", search->name,
                xr_did_you_mean(task, search->name, names, count, sizeof *names));
    }
}

bool xrast_program_declares(const xrast_program *program, const char *name, xrast_diagnostics *diagnostics)
{
    return xr_require(program, "program", diagnostics) && xr_require(name, "name", diagnostics) &&
           xr_task_run_once(diagnostics, find_declared, &(name_search){program, name});
}

xrast_bindings *xrast_bindings_create(const xrast_program *program, xrast_diagnostics *diagnostics)
{
    if (!xr_require(program, "program", diagnostics)) {
        return NULL;
    }
    /* One block holds the struct, then the textures, and then the numbers. */
    const size_t textures_size = program->texture_slots * sizeof(xr_texture_binding);
    xrast_bindings *bindings =
        xr_calloc(1, sizeof *bindings + textures_size + program->number_slots * sizeof(float));
    if (!xr_allocated(bindings, diagnostics)) {
        return NULL;
    }
    bindings->program = program;
    bindings->values.textures = (xr_texture_binding *)(bindings + 1);
    bindings->values.numbers = (float *)(bindings->values.textures + program->texture_slots);
    /* A texture that is never set is grey, so no back end has to test for a missing one. */
    for (uint32_t i = 0; i < program->texture_slots; i++) {
        bindings->values.textures[i].texture = &xr_grey_texture;
    }
    return bindings;
}

xrast_bindings *xr_bindings_copy(xr_task *task, const xrast_bindings *bindings)
{
    const xrast_program *program = bindings->program;
    const xr_uniform_values values = {
        xr_copy(task, bindings->values.numbers, program->number_slots * sizeof *values.numbers),
        xr_copy(task, bindings->values.textures, program->texture_slots * sizeof *values.textures)};
    return xr_copy(task, &(xrast_bindings){program, values}, sizeof *bindings);
}

void xrast_bindings_destroy(xrast_bindings *bindings)
{
    xr_free(bindings);
}

bool xrast_bindings_set_at(xrast_bindings *bindings, size_t index, const float *values, size_t count)
{
    const xrast_uniform *uniform = bindings ? xrast_program_uniform(bindings->program, index) : NULL;
    if (!uniform || uniform->kind != XRAST_UNIFORM_NUMBERS || (count && !values)) {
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
    const xrast_uniform *uniform = bindings ? xrast_program_uniform(bindings->program, index) : NULL;
    if (!uniform || uniform->kind == XRAST_UNIFORM_NUMBERS ||
        (uint32_t)sampler.filter > XRAST_FILTER_TRILINEAR || (uint32_t)sampler.wrap >= XR_WRAP_COUNT) {
        return false;
    }
    bindings->values.textures[bindings->program->uniforms[index].slot] = (xr_texture_binding){
        texture ? texture : &xr_grey_texture, sampler, uniform->kind == XRAST_UNIFORM_TEXTURE_CUBE};
    return true;
}

/* Past the last if there is none of that name. */
static size_t index_of(const xrast_bindings *bindings, const char *name)
{
    for (size_t i = 0; bindings && name && i < bindings->program->uniform_count; i++) {
        if (strcmp(bindings->program->uniforms[i].uniform.name, name) == 0) {
            return i;
        }
    }
    return SIZE_MAX;
}

bool xrast_bindings_set(xrast_bindings *bindings, const char *name, const float *values, size_t count)
{
    return xrast_bindings_set_at(bindings, index_of(bindings, name), values, count);
}

bool xrast_bindings_set_texture(xrast_bindings *bindings, const char *name, const xrast_texture *texture,
                                xrast_sampler sampler)
{
    return xrast_bindings_set_texture_at(bindings, index_of(bindings, name), texture, sampler);
}

bool xrast_bindings_set_uniforms(xrast_bindings *bindings, const void *uniforms, size_t size)
{
    if (!bindings || !uniforms || size != bindings->program->callbacks.uniform_size) {
        return false;
    }
    memcpy(bindings->values.numbers, uniforms, size);
    return true;
}
