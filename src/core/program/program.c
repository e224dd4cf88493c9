/* Turns what the builder wrote into a program that owns its memory. */
#include "base/source.h"
#include "base/text.h"
#include "core/program/draft.h"
#include "core/program/optimise.h"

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
        if (is_read(job, &listed)) {
            listed.uniform.name = xr_string_copy(task, listed.uniform.name);
            listed.uniform.file = xr_string_copy(task, listed.uniform.file);
            program->uniforms[program->uniform_count++] = listed;
        }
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

static void assemble(xr_task *task, void *data)
{
    finishing *job = data;
    const xr_builder *builder = job->builder;
    xrast_program *program = job->program = XR_NEW(task, xrast_program);
    program->arena = task->arena;
    program->written = copy_stages(task, &builder->stages);
    program->optimised = copy_stages(task, &job->optimised);
    program->writes_depth = builder->writes_depth;
    program->varying_count = builder->varying_count;
    for (uint32_t i = 0; i < builder->varying_count; i++) {
        program->flat[i] = builder->interpolation[i] == XR_INTERPOLATE_FLAT;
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
    return program->uniform_count;
}

const xrast_uniform *xrast_program_uniform(const xrast_program *program, size_t index)
{
    return index < program->uniform_count ? &program->uniforms[index].uniform : NULL;
}
