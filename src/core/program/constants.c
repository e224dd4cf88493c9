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

static inline value_state fold(const xr_stage *stage, const xr_instruction *instruction,
                               const xr_uniform_values *uniforms, const xr_constant_input *inputs,
                               const xr_constants *so_far)
{
    if (xr_is_pure(instruction->op)) {
        return fold_pure(instruction, so_far);
    }
    const uint32_t detail = instruction->detail;
    switch (instruction->op) {
    case XR_OP_CONSTANT: return constant(detail);
    case XR_OP_UNIFORM: return constant(xr_bits_of(uniforms->numbers[detail]));
    case XR_OP_INPUT: return inputs[detail].is_constant ? constant(inputs[detail].bits) : varies;
    case XR_OP_TEXTURE_SIZE: return constant(xr_bits_of(xr_measure_texture(detail, uniforms->textures)));
    case XR_OP_CHANNEL: return fold_channel(&stage->code[instruction->operands[0]], detail, uniforms);
    default: return varies;
    }
}

static void fold_stage(const xr_stage *stage, const xr_uniform_values *uniforms,
                       const xr_constant_input *inputs, xr_constants *constants)
{
    constants->watched_count = 0;
    for (xr_value i = 0; i < stage->count; i++) {
        const xr_op op = stage->code[i].op;
        const value_state found = fold(stage, &stage->code[i], uniforms, inputs, constants);
        constants->kinds[i] = (uint8_t)found.kind;
        constants->bits[i] = found.bits;
        if (found.kind == XR_VALUE_CONSTANT ? op != XR_OP_CONSTANT
                                            : op == XR_OP_INPUT || op == XR_OP_CHANNEL) {
            constants->watched[constants->watched_count++] = i;
        }
    }
}

/* The constants that fold_with_one_constant and a SELECT treat in their own way. */
static bool is_special(uint32_t bits)
{
    return bits << 1 == 0 || bits == ONE_BITS || bits == UINT32_MAX;
}

static bool refresh_stage(const xr_stage *stage, const xr_uniform_values *uniforms,
                          const xr_constant_input *inputs, const xr_constants *constants)
{
    for (uint32_t i = 0; i < constants->watched_count; i++) {
        const xr_value value = constants->watched[i];
        const value_state found = fold(stage, &stage->code[value], uniforms, inputs, constants);
        const uint32_t before = constants->bits[value];
        if (found.kind != constants->kinds[value] ||
            (found.bits != before && (is_special(found.bits) || is_special(before)))) {
            return false;
        }
        constants->bits[value] = found.bits;
    }
    return true;
}

static const xr_constant_input *fragment_inputs(const xr_stage *stage, const xr_constants *vertex,
                                                xr_constant_input inputs[XR_MAX_INPUTS])
{
    memset(inputs, 0, XR_INPUT_VARYINGS * sizeof *inputs);
    for (uint32_t i = XR_OUTPUT_VARYINGS; i < stage->output_count; i++) {
        const xr_value output = stage->outputs[i];
        inputs[XR_INPUT_VARYINGS + i - XR_OUTPUT_VARYINGS] =
            (xr_constant_input){vertex->kinds[output] == XR_VALUE_CONSTANT, vertex->bits[output]};
    }
    return inputs;
}

void xr_propagate_constants(const xr_stages *stages, const xr_uniform_values *uniforms,
                            const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT], xr_constants *vertex,
                            xr_constants *fragment)
{
    xr_constant_input inputs[XR_MAX_INPUTS];
    fold_stage(&stages->vertex, uniforms, attributes, vertex);
    fold_stage(&stages->fragment, uniforms, fragment_inputs(&stages->vertex, vertex, inputs), fragment);
}

bool xr_refresh_constants(const xr_stages *stages, const xr_uniform_values *uniforms,
                          const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT], xr_constants *vertex,
                          xr_constants *fragment)
{
    xr_constant_input inputs[XR_MAX_INPUTS];
    return refresh_stage(&stages->vertex, uniforms, attributes, vertex) &&
           refresh_stage(&stages->fragment, uniforms, fragment_inputs(&stages->vertex, vertex, inputs),
                         fragment);
}
