#include "core/program/quad.h"

#include "core/program/evaluate.h"
#include "core/simd/scalar.h"
#include "core/texture/sample.h"

xr_quad_machine *xr_quad_machine_create(xr_task *task, const xr_stage *stage,
                                        const xr_uniform_values *uniforms)
{
    xr_quad_machine *machine = XR_NEW(task, xr_quad_machine);
    machine->stage = stage;
    machine->uniforms = uniforms;
    machine->knowledge.fates = XR_NEW_ARRAY(task, uint8_t, stage->count);
    machine->knowledge.bits = XR_NEW_ARRAY(task, uint32_t, stage->count);
    machine->values = XR_NEW_ARRAY(task, xr_quad, stage->count);
    return machine;
}

static xr_quad in_every_lane(uint32_t bits)
{
    return (xr_quad){{bits, bits, bits, bits}};
}

static float number(const xr_quad_machine *machine, xr_value value, int lane)
{
    return xr_float_of(machine->values[value].lanes[lane]);
}

static bool is_known(const xr_quad_machine *machine, xr_value value)
{
    return machine->knowledge.fates[value] == XR_FATE_KNOWN;
}

/* The rule for known zeros, which known.h explains. */
static bool apply_zero_rule(const xr_quad_machine *machine, const xr_instruction *instruction,
                            xr_quad *result)
{
    const xr_op op = instruction->op;
    for (int k = op == XR_OP_SUB; k < 2 && (op == XR_OP_MUL || op == XR_OP_ADD || op == XR_OP_SUB); k++) {
        const xr_value one = instruction->operands[k];
        const xr_value other = instruction->operands[1 - k];
        if (is_known(machine, one) && number(machine, one, 0) == 0 && !is_known(machine, other)) {
            *result = op == XR_OP_MUL ? in_every_lane(0) : machine->values[other];
            return true;
        }
    }
    return false;
}

static void run_pure(const xr_quad_machine *machine, const xr_instruction *instruction, xr_quad *result)
{
    if (apply_zero_rule(machine, instruction, result)) {
        return;
    }
    const uint32_t *a = machine->values[instruction->operands[0]].lanes;
    const uint32_t *b = machine->values[instruction->operands[1]].lanes;
    const uint32_t *c = machine->values[instruction->operands[2]].lanes;
    for (int lane = 0; lane < 4; lane++) {
        result->lanes[lane] = xr_evaluate(instruction->op, a[lane], b[lane], c[lane]);
    }
}

static float difference(const xr_quad_machine *machine, xr_value value, int lane, int less_lane)
{
    return number(machine, value, lane) - number(machine, value, less_lane);
}

static float level_of(const xr_quad_machine *machine, const xr_instruction *instruction, int lane)
{
    const xr_texture_access access = xr_access_unpack(instruction->detail);
    const xrast_texture *texture = machine->uniforms->textures[access.slot].texture;
    const xr_value *in = instruction->operands;
    if (instruction->op == XR_OP_TEXTURE_LOD) {
        return xr_texture_lod(texture, number(machine, in[0], lane), number(machine, in[1], lane),
                              number(machine, in[2], lane), number(machine, in[3], lane));
    }
    if (!access.automatic) {
        return number(machine, in[2], lane);
    }
    return xr_texture_lod(texture, difference(machine, in[0], 1, 0), difference(machine, in[1], 1, 0),
                          difference(machine, in[0], 2, 0), difference(machine, in[1], 2, 0)) +
           number(machine, in[2], lane);
}

/* The builder puts a SAMPLE's four CHANNELs right after it. */
static void run_sample(const xr_quad_machine *machine, const xr_instruction *sample, xr_quad channels[4])
{
    const xr_texture_binding binding = xr_access_binding(sample->detail, machine->uniforms->textures);
    const xr_value *in = sample->operands;
    for (int lane = 0; lane < 4; lane++) {
        float color[4];
        xr_texture_sample(&binding, number(machine, in[0], lane), number(machine, in[1], lane),
                          level_of(machine, sample, lane), number(machine, in[3], lane), color);
        for (int channel = 0; channel < 4; channel++) {
            channels[channel].lanes[lane] = xr_bits_of(color[channel]);
        }
    }
}

static float across_lanes(const xr_quad_machine *machine, const xr_instruction *instruction, int lane)
{
    switch (instruction->op) {
    case XR_OP_DDX: return difference(machine, instruction->operands[0], lane | 1, lane & 2);
    case XR_OP_DDY: return difference(machine, instruction->operands[0], lane & 1, lane | 2);
    default: return level_of(machine, instruction, lane);
    }
}

/* From a LOOP to its END_LOOP (step 1), or back (step -1). */
static xr_value other_end(const xr_stage *stage, xr_value at, int32_t step)
{
    for (int32_t depth = step; depth != 0;) {
        at += (xr_value)step;
        depth += (stage->code[at].op == XR_OP_LOOP) - (stage->code[at].op == XR_OP_END_LOOP);
    }
    return at;
}

static bool any_lane(const xr_quad *mask)
{
    return mask->lanes[0] | mask->lanes[1] | mask->lanes[2] | mask->lanes[3];
}

/* Returns the instruction to run next. */
static xr_value run_instruction(xr_quad_machine *machine, xr_value at)
{
    const xr_instruction *instruction = &machine->stage->code[at];
    xr_quad *result = &machine->values[at];
    xr_quad *first = &machine->values[instruction->operands[0]];
    switch (instruction->op) {
    case XR_OP_DDX:
    case XR_OP_DDY:
    case XR_OP_TEXTURE_LOD:
        for (int lane = 0; lane < 4; lane++) {
            result->lanes[lane] = xr_bits_of(across_lanes(machine, instruction, lane));
        }
        break;
    case XR_OP_CONSTANT:
    case XR_OP_UNIFORM:
    case XR_OP_TEXTURE_SIZE:
    case XR_OP_INPUT:
    case XR_OP_CHANNEL: break;
    case XR_OP_LANE_IN_USE: *result = in_every_lane(UINT32_MAX); break;
    case XR_OP_SAMPLE: run_sample(machine, instruction, result + 1); break;
    case XR_OP_CELL:
    case XR_OP_LOAD: *result = *first; break;
    case XR_OP_STORE: *first = machine->values[instruction->operands[1]]; break;
    case XR_OP_LOOP: return any_lane(first) ? at + 1 : other_end(machine->stage, at, 1) + 1;
    case XR_OP_END_LOOP: return other_end(machine->stage, at, -1);
    default: run_pure(machine, instruction, result); break;
    }
    return at + 1;
}

/* Constants, uniforms and inputs are set first, as they may stand in a loop that never runs. */
static void load_leaves(xr_quad_machine *machine)
{
    for (xr_value i = 0; i < machine->stage->count; i++) {
        const xr_instruction *instruction = &machine->stage->code[i];
        const xr_op op = instruction->op;
        if (op == XR_OP_CONSTANT || op == XR_OP_UNIFORM || op == XR_OP_TEXTURE_SIZE || op == XR_OP_INPUT) {
            machine->values[i] = is_known(machine, i) ? in_every_lane(machine->knowledge.bits[i])
                                                      : machine->inputs[instruction->detail];
        }
    }
}

void xr_quad_run(xr_quad_machine *machine)
{
    load_leaves(machine);
    for (xr_value at = 0; at < machine->stage->count;) {
        at = run_instruction(machine, at);
    }
}
