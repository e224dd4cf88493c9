/* Finishes a program. The optimiser saves what it can before any uniform is known: repeated instructions,
 * those that nothing needs, and the varyings that nothing reads. It never reorders arithmetic, so no result
 * changes. */
#include <string.h>

#include "base/source.h"
#include "base/text.h"
#include "core/program/builder.h"

/* What a cell holds changes from one load to the next. */
static bool can_be_shared(xr_op op)
{
    return !xr_has_effect(op) && op != XR_OP_CELL && op != XR_OP_LOAD;
}

/* Common subexpressions: points each reader at the first instruction that computes the same. An instruction's
 * bytes are its key, once its operands have been pointed at their first too. What a loop computes is
 * forgotten at its end, as it may not have run. */
static void merge_repeats(xr_task *task, xr_instruction *code, xr_stage *stage)
{
    xr_value *first = XR_NEW_ARRAY(task, xr_value, stage->count);
    xr_map seen = {0};
    XR_LIST(xr_value) in_scope = {0};
    for (xr_value i = 0; i < stage->count; i++) {
        for (size_t k = 0; k < XR_COUNT(code[i].operands); k++) {
            code[i].operands[k] = first[code[i].operands[k]];
        }
        const xr_instruction *earlier =
            can_be_shared(code[i].op) ? xr_map_get(&seen, &code[i], sizeof *code) : NULL;
        first[i] = earlier ? (xr_value)(earlier - code) : i;
        if (!earlier) {
            xr_map_put(task, &seen, &code[i], sizeof *code, &code[i]);
            XR_PUSH(task, in_scope, i);
        }
        for (bool closing = code[i].op == XR_OP_END_LOOP; closing;) {
            const xr_instruction *inside = &code[in_scope.items[--in_scope.count]];
            xr_map_put(task, &seen, inside, sizeof *inside, NULL);
            closing = inside->op != XR_OP_LOOP;
        }
    }
    for (uint32_t i = 0; i < stage->output_count; i++) {
        stage->outputs[i] = first[stage->outputs[i]];
    }
}

/* An instruction is needed if it is an output, has an effect, or is read by one that is needed. Operands come
 * before their readers, so one pass backwards finds them all. XR_ZERO always keeps its place. */
static bool *find_needed(xr_task *task, const xr_stage *stage)
{
    bool *needed = XR_NEW_ARRAY(task, bool, stage->count);
    needed[0] = true;
    for (uint32_t i = 0; i < stage->output_count; i++) {
        needed[stage->outputs[i]] = true;
    }
    for (xr_value i = stage->count; i-- > 0;) {
        needed[i] = needed[i] || xr_has_effect(stage->code[i].op);
        for (size_t k = 0; k < XR_COUNT(stage->code[i].operands) && needed[i]; k++) {
            needed[stage->code[i].operands[k]] = true;
        }
    }
    return needed;
}

static void drop_unneeded(xr_task *task, xr_instruction *code, xr_stage *stage)
{
    const bool *needed = find_needed(task, stage);
    xr_value *moved_to = XR_NEW_ARRAY(task, xr_value, stage->count);
    uint32_t kept = 0;
    for (xr_value i = 0; i < stage->count; i++) {
        if (needed[i]) {
            code[kept] = code[i];
            for (size_t k = 0; k < XR_COUNT(code[i].operands); k++) {
                code[kept].operands[k] = moved_to[code[kept].operands[k]];
            }
            moved_to[i] = kept++;
        }
    }
    stage->count = kept;
    for (uint32_t i = 0; i < stage->output_count; i++) {
        stage->outputs[i] = moved_to[stage->outputs[i]];
    }
}

static void optimise_stage(xr_task *task, xr_stage *stage)
{
    xr_instruction *code = xr_copy(task, stage->code, stage->count * sizeof *code);
    stage->code = code;
    merge_repeats(task, code, stage);
    drop_unneeded(task, code, stage);
}

/* The fragment stage goes first, as it decides which varyings the vertex stage must still write. */
static xr_stages optimise(xr_task *task, const xr_stages *written)
{
    xr_stages stages = *written;
    optimise_stage(task, &stages.fragment);

    memset(&stages.vertex.outputs[XR_OUTPUT_VARYINGS], 0, XR_MAX_VARYINGS * sizeof(xr_value));
    for (xr_value i = 0; i < stages.fragment.count; i++) {
        const xr_instruction *instruction = &stages.fragment.code[i];
        if (instruction->op == XR_OP_INPUT && instruction->detail >= XR_INPUT_VARYINGS) {
            const uint32_t output = XR_OUTPUT_VARYINGS + instruction->detail - XR_INPUT_VARYINGS;
            stages.vertex.outputs[output] = written->vertex.outputs[output];
        }
    }
    optimise_stage(task, &stages.vertex);
    return stages;
}

/* `is_read` has a flag for each slot of a texture, and then one for each slot of a number. */
static void note_reads(const xr_stage *stage, bool *is_read)
{
    for (xr_value i = 0; i < stage->count; i++) {
        const xr_op op = stage->code[i].op;
        if (op == XR_OP_UNIFORM) {
            is_read[XR_MAX_TEXTURES + stage->code[i].detail] = true;
        } else if (op == XR_OP_TEXTURE_SIZE || op == XR_OP_TEXTURE_LOD || op == XR_OP_SAMPLE) {
            is_read[xr_access_unpack(stage->code[i].detail).slot] = true;
        }
    }
}

/* A uniform stays in the list if any of its numbers is read. No slot moves, as instructions refer to them. */
static void drop_unread_uniforms(xr_task *task, xrast_program *program)
{
    bool *is_read = XR_NEW_ARRAY(task, bool, XR_MAX_TEXTURES + program->number_slots);
    note_reads(&program->optimised.vertex, is_read);
    note_reads(&program->optimised.fragment, is_read);
    size_t kept = 0;
    for (size_t i = 0; i < program->uniform_count; i++) {
        const xrast_uniform *uniform = &program->uniforms[i].uniform;
        const size_t first =
            program->uniforms[i].slot + (uniform->kind == XRAST_UNIFORM_NUMBERS ? XR_MAX_TEXTURES : 0);
        if (memchr(is_read + first, true, (size_t)uniform->rows * uniform->columns * uniform->elements)) {
            program->uniforms[kept++] = program->uniforms[i];
        }
    }
    program->uniform_count = kept;
}

/* An endless loop is found while drawing, when the compiler's sources may be gone. Each is copied once. */
static void copy_loop_places(xr_task *task, xrast_program *program)
{
    xr_map copies = {0};
    XR_COPY_LIST(task, program->loops);
    for (size_t i = 0; i < program->loops.count; i++) {
        const xr_source *source = program->loops.items[i].source;
        const xr_source **copy = xr_map_slot(task, &copies, &source, sizeof(void *), sizeof(void *));
        if (source && !*copy) {
            *copy = xr_source_from_text(task, source->path, source->text, source->size);
        }
        program->loops.items[i].source = *copy;
    }
}

/* The copy has all that it points to in the task's arena. */
static void *copy_program(xr_task *task, void *draft)
{
    xrast_program *program = xr_copy(task, draft, sizeof *program);
    program->arena = task->arena;
    xr_stage *stages[] = {&program->written.vertex, &program->written.fragment, &program->optimised.vertex,
                          &program->optimised.fragment};
    for (size_t i = 0; i < XR_COUNT(stages); i++) {
        stages[i]->code = xr_copy(task, stages[i]->code, stages[i]->count * sizeof(xr_instruction));
    }
    program->uniforms = xr_copy(task, program->uniforms, program->uniform_count * sizeof *program->uniforms);
    for (size_t i = 0; i < program->uniform_count; i++) {
        xrast_uniform *uniform = &program->uniforms[i].uniform;
        uniform->name = xr_string_copy(task, uniform->name);
        uniform->file = xr_string_copy(task, uniform->file);
    }
    XR_COPY_LIST(task, program->declared_names);
    for (size_t i = 0; i < program->declared_names.count; i++) {
        program->declared_names.items[i] = xr_string_copy(task, program->declared_names.items[i]);
    }
    copy_loop_places(task, program);
    return program;
}

xrast_program *xr_finish_program(xr_task *task, xrast_program draft)
{
    draft.optimised = optimise(task, &draft.written);
    draft.uses_coverage |= xr_reads_inputs(&draft.optimised.fragment, XR_FRAGMENT_COVERAGE, 1);
    draft.tests_after_shading = draft.writes_depth || draft.writes_coverage ||
                                draft.written.fragment.outputs[XR_OUTPUT_DISCARD] != XR_ZERO;
    if (!draft.callbacks.vertex) { /* A C function may read any. */
        drop_unread_uniforms(task, &draft);
    }
    xrast_program *program = xr_task_make(task->diagnostics, copy_program, &draft);
    xr_abandon_unless(task, program != NULL);
    return program;
}
