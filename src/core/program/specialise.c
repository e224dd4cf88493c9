/* Fits a program to one draw. Constant propagation finds which values are the same for all its vertices or
 * fragments: the wide path computes those once, and skips whatever only they needed. Draws whose values are
 * of the same kinds then share their bytecode. */
#include "core/program/selection.h"
#include "core/simd/scalar.h"

#define ONE_BITS 0x3F800000U

/* One of each for every instruction of a stage. All zeros before the first draw. */
typedef struct stage_values {
    uint8_t *kinds;
    uint32_t *bits; /* Meaningful where the kind is XR_VALUE_CONSTANT. */
    bool *differs;  /* From the draw before. */
} stage_values;

typedef struct value_state {
    xr_value_origin kind;
    uint32_t bits;
} value_state;

static const value_state varies = {XR_VALUE_VARYING, 0};

static value_state constant(uint32_t bits)
{
    return (value_state){XR_VALUE_CONSTANT, bits};
}

static value_state same_as_operand(const xr_instruction *instruction, uint32_t k, const stage_values *so_far)
{
    const xr_value operand = instruction->operands[k];
    return so_far->kinds[operand] == XR_VALUE_CONSTANT
               ? constant(so_far->bits[operand])
               : (value_state){(xr_value_origin)(XR_VALUE_COPY + k), 0};
}

/* For an operation of which only operand k is constant: x * 1, x / 1, x + 0 and x - 0 are x, and a mask of
 * all or nothing decides an AND or an OR. x * 0 is 0 even if x is a NaN, by the rule that reference/shader.c
 * explains. */
static value_state fold_with_one_constant(xr_op op, uint32_t k, uint32_t bits)
{
    const value_state other = {(xr_value_origin)(XR_VALUE_COPY + 1 - k), 0};
    const bool is_zero = bits << 1 == 0; /* of either sign */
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

static value_state fold_pure(const xr_instruction *instruction, const stage_values *so_far)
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

/* One pass, in order, as an instruction's kind follows from those of its operands. One draw mostly differs
 * from the last in a few numbers, so arithmetic is folded again only if an operand differs. Returns whether
 * any kind has changed. */
static bool fold_stage(const xr_stage *stage, const xr_uniform_values *uniforms,
                       const xr_constant_input *inputs, stage_values constants)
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

/* Brings both stages from the program's last draw to this one, and returns whether any kind has changed. A
 * varying is constant if the vertex stage's output is. */
static bool propagate_constants(const xr_stages *stages, const xr_uniform_values *uniforms,
                                const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT],
                                stage_values vertex, stage_values fragment)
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

/* A discard that this draw's uniforms turn off lets it test first, and shade only what passes. But a loop
 * that does not end must fail the draw at the same pixels as on the reference path, hidden ones included. */
static bool tests_after_shading(const xrast_program *program, stage_values fragment)
{
    const xr_value *outputs = program->optimised.fragment.outputs;
    const xr_value discard = outputs[XR_OUTPUT_DISCARD];
    const bool never_discards = fragment.kinds[discard] == XR_VALUE_CONSTANT && !fragment.bits[discard];
    return program->tests_after_shading && (program->writes_depth || program->writes_coverage ||
                                            !never_discards || outputs[XR_OUTPUT_OVERRUN]);
}

/* The words that the bytecode's constant operands refer to, with this draw's values. */
static const uint32_t *gather_constants(xr_task *task, const xr_stage_code *code, stage_values constants,
                                        const xr_uniform_values *uniforms, size_t *size)
{
    const size_t count = code->first_constant + code->constants.count;
    uint32_t *words = XR_NEW_ARRAY(task, uint32_t, count);
    memcpy(words, uniforms->numbers, code->first_constant * sizeof *words);
    for (size_t i = 0; i < code->constants.count; i++) {
        words[code->first_constant + i] = constants.bits[code->constants.items[i]];
    }
    *size += count * sizeof *words;
    return words;
}

/* A program's last draw. The next mostly differs only in numbers that change no kind, such as its matrix. */
typedef struct latest_draw {
    xr_bytecode_key *key;
    size_t key_size;
    stage_values vertex, fragment; /* Their kinds lie in the key. */
    const xr_bytecode *code;
} latest_draw;

/* Every value starts as varying. The first draw makes the constants and the uniforms differ from that, and
 * the change spreads to all that is computed from them. */
static latest_draw *create_latest(xr_task *task, const xrast_program *program, size_t *size)
{
    const size_t first = program->optimised.vertex.count, count = first + program->optimised.fragment.count;
    latest_draw *latest = XR_NEW(task, latest_draw);
    latest->key_size = offsetof(xr_bytecode_key, kinds) + count;
    latest->key = xr_alloc(task, 1, latest->key_size);
    latest->key->program = program;
    uint32_t *bits = XR_NEW_ARRAY(task, uint32_t, count);
    bool *differs = XR_NEW_ARRAY(task, bool, count);
    latest->vertex = (stage_values){latest->key->kinds, bits, differs};
    latest->fragment = (stage_values){latest->key->kinds + first, bits + first, differs + first};
    *size += latest->key_size + count * (sizeof *bits + sizeof *differs);
    return latest;
}

/* Makes the bytecode, unless an earlier draw had the same key. Adds the memory that this takes to `size`. */
static const xr_bytecode *find_bytecode(xr_task *task, xr_map *made, const latest_draw *draw, size_t *size)
{
    xr_bytecode *code = xr_map_get(made, draw->key, draw->key_size);
    if (!code) {
        code = xr_make_bytecode(task, draw->key);
        xr_map_put_copy(task, made, draw->key, draw->key_size, code);
        *size += draw->key_size + sizeof *code +
                 (code->vertex.steps.capacity + code->fragment.steps.capacity) * sizeof(xr_batch_step);
    }
    return code;
}

xr_specialised xr_specialise(xr_task *task, xr_specialiser *specialiser, const xrast_program *program,
                             const xr_uniform_values *uniforms,
                             const xr_constant_input defaults[XR_VERTEX_INPUT_COUNT], bool needs_color)
{
    xr_specialised result = {0};
    latest_draw *draw = xr_map_get(&specialiser->latest, &program, sizeof(void *));
    if (!draw) {
        draw = create_latest(task, program, &result.size);
        xr_map_put(task, &specialiser->latest, &draw->key->program, sizeof(void *), draw);
    }
    const bool kinds_differ =
        propagate_constants(&program->optimised, uniforms, defaults, draw->vertex, draw->fragment);
    const bool tests_late = tests_after_shading(program, draw->fragment);
    if (!draw->code || kinds_differ || needs_color != draw->key->needs_color ||
        tests_late != draw->key->tests_after_shading) {
        draw->key->needs_color = needs_color;
        draw->key->tests_after_shading = tests_late;
        draw->code = find_bytecode(task, &specialiser->made, draw, &result.size);
    }
    result.code = draw->code;
    result.vertex_constants =
        gather_constants(task, &draw->code->vertex, draw->vertex, uniforms, &result.size);
    result.fragment_constants =
        gather_constants(task, &draw->code->fragment, draw->fragment, uniforms, &result.size);
    return result;
}
