#include "core/program/known.h"

#include "core/program/evaluate.h"
#include "core/simd/scalar.h"
#include "core/texture/sample.h"

#define ONE_BITS 0x3F800000U

typedef struct verdict {
    xr_fate fate;
    uint32_t bits;
} verdict;

static const verdict varies = {XR_FATE_VARIES, 0};

static verdict known(uint32_t bits)
{
    return (verdict){XR_FATE_KNOWN, bits};
}

static verdict same_as_operand(const xr_instruction *instruction, uint32_t k, xr_knowledge so_far)
{
    const xr_value operand = instruction->operands[k];
    return so_far.fates[operand] == XR_FATE_KNOWN ? known(so_far.bits[operand])
                                                  : (verdict){(xr_fate)(XR_FATE_OPERAND + k), 0};
}

/* For an operation of which only operand k is known. */
static verdict judge_half_known(xr_op op, uint32_t k, uint32_t bits)
{
    const verdict other = {(xr_fate)(XR_FATE_OPERAND + 1 - k), 0};
    const bool is_zero = bits << 1 == 0;
    switch (op) {
    case XR_OP_MUL: return is_zero ? known(0) : bits == ONE_BITS ? other : varies;
    case XR_OP_DIV: return k == 1 && bits == ONE_BITS ? other : varies;
    case XR_OP_ADD: return is_zero ? other : varies;
    case XR_OP_SUB: return k == 1 && is_zero ? other : varies;
    case XR_OP_AND: return bits == 0 ? known(bits) : bits == UINT32_MAX ? other : varies;
    case XR_OP_OR: return bits == UINT32_MAX ? known(bits) : bits == 0 ? other : varies;
    default: return varies;
    }
}

static verdict judge_pure(const xr_instruction *instruction, xr_knowledge so_far)
{
    const xr_value *operands = instruction->operands;
    const bool first_known = so_far.fates[operands[0]] == XR_FATE_KNOWN;
    const bool second_known = so_far.fates[operands[1]] == XR_FATE_KNOWN;
    const uint32_t first = so_far.bits[operands[0]];
    const uint32_t second = so_far.bits[operands[1]];
    if (instruction->op == XR_OP_SELECT) {
        return first_known ? same_as_operand(instruction, first ? 1 : 2, so_far) : varies;
    }
    if (first_known && second_known) {
        return known(xr_evaluate(instruction->op, first, second, 0));
    }
    if (first_known || second_known) {
        return judge_half_known(instruction->op, second_known, first_known ? first : second);
    }
    return varies;
}

static float measure_texture(uint32_t detail, const xr_uniform_values *uniforms)
{
    const xr_texture_binding binding = xr_access_binding(detail, uniforms->textures);
    switch ((xr_texture_measure)xr_access_unpack(detail).measure) {
    case XR_TEXTURE_WIDTH: return (float)binding.texture->desc.width;
    case XR_TEXTURE_HEIGHT: return (float)binding.texture->desc.height;
    case XR_TEXTURE_LAYERS: return (float)binding.texture->desc.layers;
    case XR_TEXTURE_LEVELS: return (float)binding.texture->level_count;
    case XR_TEXTURE_FILTER: return (float)binding.sampler.filter;
    default: return (float)binding.sampler.wrap;
    }
}

/* A texture of one texel gives the same wherever it is sampled. */
static verdict judge_channel(const xr_instruction *sample, uint32_t channel,
                             const xr_uniform_values *uniforms)
{
    const xr_texture_binding binding = xr_access_binding(sample->detail, uniforms->textures);
    const xrast_texture_desc *desc = &binding.texture->desc;
    if (desc->width > 1 || desc->height > 1 || desc->layers > 1) {
        return varies;
    }
    float color[4];
    xr_texture_sample(&binding, 0, 0, 0, 0, color);
    return known(xr_bits_of(color[channel]));
}

static verdict judge(const xr_stage *stage, const xr_instruction *instruction,
                     const xr_uniform_values *uniforms, const xr_known_input *inputs, xr_knowledge so_far)
{
    if (xr_is_pure(instruction->op)) {
        return judge_pure(instruction, so_far);
    }
    const uint32_t detail = instruction->detail;
    switch (instruction->op) {
    case XR_OP_CONSTANT: return known(detail);
    case XR_OP_UNIFORM: return known(xr_bits_of(uniforms->numbers[detail]));
    case XR_OP_INPUT: return inputs[detail].known ? known(inputs[detail].bits) : varies;
    case XR_OP_TEXTURE_SIZE: return known(xr_bits_of(measure_texture(detail, uniforms)));
    case XR_OP_CHANNEL: return judge_channel(&stage->code[instruction->operands[0]], detail, uniforms);
    default: return varies;
    }
}

static void judge_stage(const xr_stage *stage, const xr_uniform_values *uniforms,
                        const xr_known_input *inputs, xr_knowledge knowledge)
{
    for (xr_value i = 0; i < stage->count; i++) {
        const verdict found = judge(stage, &stage->code[i], uniforms, inputs, knowledge);
        knowledge.fates[i] = (uint8_t)found.fate;
        knowledge.bits[i] = found.bits;
    }
}

void xr_find_known(const xr_stages *stages, const xr_uniform_values *uniforms,
                   const xr_known_input attributes[XR_VERTEX_INPUT_COUNT], xr_knowledge vertex,
                   xr_knowledge fragment)
{
    judge_stage(&stages->vertex, uniforms, attributes, vertex);

    xr_known_input inputs[XR_MAX_INPUTS];
    memset(inputs, 0, XR_INPUT_VARYINGS * sizeof *inputs);
    for (uint32_t i = XR_OUTPUT_VARYINGS; i < stages->vertex.output_count; i++) {
        const xr_value output = stages->vertex.outputs[i];
        inputs[XR_INPUT_VARYINGS + i - XR_OUTPUT_VARYINGS] =
            (xr_known_input){vertex.fates[output] == XR_FATE_KNOWN, vertex.bits[output]};
    }
    judge_stage(&stages->fragment, uniforms, inputs, fragment);
}

bool xr_tests_after_shading(const xrast_program *program, const xr_stage *fragment, xr_knowledge knowledge)
{
    const xr_value discard = fragment->outputs[XR_OUTPUT_DISCARD];
    return program->writes_depth || knowledge.fates[discard] != XR_FATE_KNOWN || knowledge.bits[discard];
}
