/* One pass over each stage, in order: an instruction's kind follows from those of its operands. */
#include "core/program/constants.h"

#include "core/simd/scalar.h"
#include "core/texture/sample.h"

#define ONE_BITS 0x3F800000U

typedef struct value_state {
    xr_value_kind kind;
    uint32_t bits;
} value_state;

static const value_state varies = {XR_VALUE_VARYING, 0};

static value_state constant(uint32_t bits)
{
    return (value_state){XR_VALUE_CONSTANT, bits};
}

static value_state same_as_operand(const xr_instruction *instruction, uint32_t k, const xr_constants *so_far)
{
    const xr_value operand = instruction->operands[k];
    return so_far->kinds[operand] == XR_VALUE_CONSTANT ? constant(so_far->bits[operand])
                                                       : (value_state){(xr_value_kind)(XR_VALUE_COPY + k), 0};
}

/* For an operation of which only operand k is constant. */
static value_state fold_with_one_constant(xr_op op, uint32_t k, uint32_t bits)
{
    const value_state other = {(xr_value_kind)(XR_VALUE_COPY + 1 - k), 0};
    const bool is_zero = bits << 1 == 0;
    switch (op) {
    case XR_OP_MUL: return is_zero ? constant(0) : bits == ONE_BITS ? other : varies;
    case XR_OP_DIV: return k == 1 && bits == ONE_BITS ? other : varies;
    case XR_OP_ADD: return is_zero ? other : varies;
    case XR_OP_SUB: return k == 1 && is_zero ? other : varies;
    case XR_OP_AND: return bits == 0 ? constant(bits) : bits == UINT32_MAX ? other : varies;
    case XR_OP_OR: return bits == UINT32_MAX ? constant(bits) : bits == 0 ? other : varies;
    default: return varies;
    }
}

static value_state fold_pure(const xr_instruction *instruction, const xr_constants *so_far)
{
    const xr_value *operands = instruction->operands;
    const bool first_is_constant = so_far->kinds[operands[0]] == XR_VALUE_CONSTANT;
    const bool second_is_constant = so_far->kinds[operands[1]] == XR_VALUE_CONSTANT;
    const uint32_t first = so_far->bits[operands[0]];
    const uint32_t second = so_far->bits[operands[1]];
    if (instruction->op == XR_OP_SELECT) {
        return first_is_constant ? same_as_operand(instruction, first ? 1 : 2, so_far) : varies;
    }
    if (first_is_constant && second_is_constant) {
        return constant(xr_evaluate(instruction->op, first, second, 0));
    }
    if (first_is_constant || second_is_constant) {
        return fold_with_one_constant(instruction->op, second_is_constant,
                                      first_is_constant ? first : second);
    }
    return varies;
}

/* A texture of one texel gives the same wherever it is sampled. */
static value_state fold_channel(const xr_instruction *sample, uint32_t channel,
                                const xr_uniform_values *uniforms)
{
    const xr_texture_binding binding = xr_access_binding(sample->detail, uniforms->textures);
    if (!xr_has_one_texel(binding.texture)) {
        return varies;
    }
    float color[4];
    xr_texture_sample(&binding, 0, 0, 0, 0, color);
    return constant(xr_bits_of(color[channel]));
}

static value_state fold_other(const xr_stage *stage, const xr_instruction *instruction,
                              const xr_uniform_values *uniforms, const xr_constant_input *inputs)
{
    const uint32_t detail = instruction->detail;
    switch (instruction->op) {
    case XR_OP_CONSTANT: return constant(detail);
    case XR_OP_INPUT: return inputs[detail].is_constant ? constant(inputs[detail].bits) : varies;
    case XR_OP_TEXTURE_SIZE: return constant(xr_bits_of(xr_measure_texture(detail, uniforms->textures)));
    case XR_OP_CHANNEL: return fold_channel(&stage->code[instruction->operands[0]], detail, uniforms);
    default: return varies;
    }
}

/* One draw mostly differs from the last in a few numbers, so arithmetic is folded again only if an operand
 * differs. Returns whether any kind has changed. */
static bool fold_stage(const xr_stage *stage, const xr_uniform_values *uniforms,
                       const xr_constant_input *inputs, xr_constants constants)
{
    const xr_instruction *instruction = stage->code;
    bool *differs = constants.differs, any_kind_differs = false;
    for (xr_value i = 0, count = stage->count; i < count; i++, instruction++) {
        const xr_value *operands = instruction->operands;
        value_state found;
        if (instruction->op == XR_OP_UNIFORM) {
            found = constant(xr_bits_of(uniforms->numbers[instruction->detail]));
        } else if (!xr_is_pure(instruction->op)) {
            found = fold_other(stage, instruction, uniforms, inputs);
        } else if (differs[operands[0]] | differs[operands[1]] | differs[operands[2]]) {
            found = fold_pure(instruction, &constants);
        } else {
            differs[i] = false;
            continue;
        }
        const bool kind_differs = found.kind != constants.kinds[i];
        any_kind_differs |= kind_differs;
        differs[i] = kind_differs | (found.bits != constants.bits[i]);
        constants.kinds[i] = (uint8_t)found.kind;
        constants.bits[i] = found.bits;
    }
    return any_kind_differs;
}

bool xr_propagate_constants(const xr_stages *stages, const xr_uniform_values *uniforms,
                            const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT], xr_constants vertex,
                            xr_constants fragment)
{
    const bool vertex_differs = fold_stage(&stages->vertex, uniforms, attributes, vertex);
    xr_constant_input inputs[XR_MAX_INPUTS];
    memset(inputs, 0, XR_INPUT_VARYINGS * sizeof *inputs);
    for (uint32_t i = XR_OUTPUT_VARYINGS; i < stages->vertex.output_count; i++) {
        const xr_value output = stages->vertex.outputs[i];
        inputs[XR_INPUT_VARYINGS + i - XR_OUTPUT_VARYINGS] =
            (xr_constant_input){vertex.kinds[output] == XR_VALUE_CONSTANT, vertex.bits[output]};
    }
    return fold_stage(&stages->fragment, uniforms, inputs, fragment) || vertex_differs;
}
