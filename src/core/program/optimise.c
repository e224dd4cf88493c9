/* The optimiser: removes common subexpressions and dead code, once for each program. */
#include <string.h>

#include "core/program/builder_state.h"

static bool can_be_shared(xr_op op)
{
    return !xr_has_effect(op) && op != XR_OP_CELL && op != XR_OP_LOAD;
}

/* Points each reader at the first instruction that computes the same. What a loop computes is forgotten at
 * its end, as it may not have run. */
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

xr_stages xr_optimise(xr_task *task, const xr_stages *written)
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
