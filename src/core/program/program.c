/* Programs and their bindings: turns what the builder wrote into a program that owns its memory, and keeps
 * the values of its uniforms. */
#include <string.h>

#include "base/memory.h"
#include "base/source.h"
#include "base/text.h"
#include "core/program/builder_state.h"

typedef struct finishing {
    const xr_builder *builder;
    xr_stages optimised;
    bool *number_is_read;
    bool texture_is_read[XR_MAX_TEXTURES];
    xrast_program *program;
} finishing;

static void note_reads(finishing *job, const xr_stage *stage)
{
    for (xr_value i = 0; i < stage->count; i++) {
        const xr_instruction *instruction = &stage->code[i];
        if (instruction->op == XR_OP_UNIFORM) {
            job->number_is_read[instruction->detail] = true;
        } else if (instruction->op == XR_OP_TEXTURE_SIZE || instruction->op == XR_OP_TEXTURE_LOD ||
                   instruction->op == XR_OP_SAMPLE) {
            job->texture_is_read[xr_access_unpack(instruction->detail).slot] = true;
        }
    }
}

static bool is_read(const finishing *job, const xr_listed_uniform *listed)
{
    const xrast_uniform *uniform = &listed->uniform;
    if (uniform->kind != XRAST_UNIFORM_NUMBERS) {
        return job->texture_is_read[listed->slot];
    }
    bool read = false;
    for (uint32_t i = 0; i < uniform->rows * uniform->columns * uniform->elements && !read; i++) {
        read = job->number_is_read[listed->slot + i];
    }
    return read;
}

static void list_uniforms(xr_task *task, const finishing *job, xrast_program *program)
{
    program->uniforms = XR_NEW_ARRAY(task, xr_listed_uniform, job->builder->uniforms.count);
    for (size_t i = 0; i < job->builder->uniforms.count; i++) {
        xr_listed_uniform listed = job->builder->uniforms.items[i]->listed;
        if (program->callbacks.vertex || is_read(job, &listed)) {
            listed.uniform.name = xr_string_copy(task, listed.uniform.name);
            listed.uniform.file = xr_string_copy(task, listed.uniform.file);
            program->uniforms[program->uniform_count++] = listed;
        }
    }
    for (size_t i = 0; i < job->builder->declared_names.count; i++) {
        XR_PUSH(task, program->declared_names, xr_string_copy(task, job->builder->declared_names.items[i]));
    }
    program->number_slots = job->builder->number_slots;
    program->texture_slots = job->builder->texture_slots;
}

/* An endless loop is found while drawing, when the compiler's sources may be gone. */
static void keep_loop_places(xr_task *task, const xr_builder *builder, xrast_program *program)
{
    xr_map copies = {0};
    program->loops = XR_NEW_ARRAY(task, xr_place, builder->loops.count);
    for (size_t i = 0; i < builder->loops.count; i++) {
        const xr_place *place = &builder->loops.items[i];
        const xr_source *source = place->source;
        const xr_source *copy = xr_map_get(&copies, &place->source, sizeof place->source);
        if (source && !copy) {
            copy = xr_source_from_text(task, source->path, source->text, source->size);
            xr_map_put(task, &copies, &place->source, sizeof place->source, (void *)copy);
        }
        program->loops[i] = (xr_place){copy, place->offset};
    }
}

static xr_stages copy_stages(xr_task *task, const xr_stages *stages)
{
    xr_stages copy = *stages;
    copy.vertex.code = xr_copy(task, copy.vertex.code, copy.vertex.count * sizeof(xr_instruction));
    copy.fragment.code = xr_copy(task, copy.fragment.code, copy.fragment.count * sizeof(xr_instruction));
    return copy;
}

static bool reads_inputs(const xr_stage *stage, uint32_t first, uint32_t count)
{
    for (xr_value i = 0; i < stage->count; i++) {
        if (stage->code[i].op == XR_OP_INPUT && stage->code[i].detail - first < count) {
            return true;
        }
    }
    return false;
}

static void assemble(xr_task *task, void *data)
{
    finishing *job = data;
    const xr_builder *builder = job->builder;
    xrast_program *program = job->program = XR_NEW(task, xrast_program);
    program->arena = task->arena;
    program->written = copy_stages(task, &builder->stages);
    program->optimised = copy_stages(task, &job->optimised);
    program->writes_depth = builder->writes_depth;
    program->writes_coverage = builder->writes_coverage;
    program->tests_after_shading = builder->writes_depth || builder->writes_coverage ||
                                   builder->stages.fragment.outputs[XR_OUTPUT_DISCARD] != 0;
    program->uses_coverage = reads_inputs(&job->optimised.fragment, XR_FRAGMENT_COVERAGE, 1);
    program->callbacks = builder->callbacks;
    program->varying_count = builder->varying_count;
    for (uint32_t i = 0; i < builder->varying_count; i++) {
        program->flat[i] = builder->interpolation[i] == XRAST_INTERPOLATE_FLAT;
        program->centroid[i] = builder->interpolation[i] >= XRAST_INTERPOLATE_CENTROID;
        program->uses_coverage |= program->centroid[i];
    }
    list_uniforms(task, job, program);
    keep_loop_places(task, builder, program);
}

xrast_program *xr_builder_finish(xr_builder *builder)
{
    xr_task *task = builder->task;
    if (builder->stage == &builder->stages.vertex) {
        xr_builder_begin_fragment(builder);
    }
    xr_end_stage(builder);
    finishing job = {.builder = builder, .optimised = xr_optimise(task, &builder->stages)};
    job.number_is_read = XR_NEW_ARRAY(task, bool, builder->number_slots);
    note_reads(&job, &job.optimised.vertex);
    note_reads(&job, &job.optimised.fragment);

    xr_arena *arena = xr_arena_create(task->diagnostics);
    if (!xr_task_run(arena, task->diagnostics, assemble, &job)) {
        xr_arena_destroy(arena);
        xr_abandon(task);
    }
    return job.program;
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
           reads_inputs(&program->optimised.vertex, 4 * (uint32_t)attribute, 4);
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
    for (size_t i = 0; i < count; i++) {
        if (strcmp(names[i], search->name) == 0) {
            return;
        }
    }
    xr_fail(task, XR_NOWHERE, "unknown-uniform", "the program declares no uniform '%s'%s", search->name,
            xr_did_you_mean(task, search->name, names, count, sizeof *names));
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
