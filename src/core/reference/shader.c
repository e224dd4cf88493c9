/* Runs a shader one instruction at a time, as the compiler wrote it. Nothing is skipped, merged or worked out
 * ahead. ../program/stage.h lists the instructions, and xr_evaluate does their arithmetic.
 *
 * Each instruction gives one number for each of four lanes, and names its operands by the instructions that
 * gave them. A condition is a mask: all bits set for true, and none for false. run_instruction is the place
 * to start. */
#include "core/reference/reference.h"

static xr_quad uniform_quad(uint32_t bits)
{
    return (xr_quad){{bits, bits, bits, bits}, true};
}

static xr_quad varying_quad(xr_quad quad)
{
    quad.is_uniform = false;
    return quad;
}

xr_shader_stage *xr_shader_create(xr_task *task, const xr_draw *draw, uint32_t instance,
                                  const xr_shader_stage *vertex)
{
    xr_shader_stage *shader = XR_NEW(task, xr_shader_stage);
    shader->draw = draw;
    shader->stage = vertex ? &draw->program->written.fragment : &draw->program->written.vertex;
    shader->vertex = vertex;
    shader->values = XR_NEW_ARRAY(task, xr_quad, shader->stage->count);
    xr_constant_input constants[XR_VERTEX_INPUT_COUNT];
    xr_constant_inputs(draw, instance, constants);
    for (size_t i = 0; i < XR_VERTEX_INPUT_COUNT && !vertex; i++) {
        if (constants[i].is_constant) {
            shader->inputs[i] = uniform_quad(constants[i].bits);
        }
    }
    return shader;
}

static float number(const xr_quad *quad, int lane)
{
    return xr_float_of(quad->lanes[lane]);
}

/* Whether `zero` is a uniform 0 or -0, and `other` varies. */
static bool is_lone_zero(const xr_quad *zero, const xr_quad *other)
{
    return zero->is_uniform && number(zero, 0) == 0 && !other->is_uniform;
}

static bool is_uniform_mask(const xr_quad *quad, uint32_t mask)
{
    return quad->is_uniform && quad->lanes[0] == mask;
}

/* The one place where xrast departs from IEEE 754: a uniform zero times a varying value is +0, and adding or
 * subtracting a uniform zero changes nothing, even if that value is NaN, infinite or -0. So a feature that a
 * material turns off with a zero cannot spoil the picture, and the wide path may leave it out. */
static void apply_uniform_zero_rule(xr_op op, const xr_quad *a, const xr_quad *b, xr_quad *result)
{
    if (op == XR_OP_MUL && (is_lone_zero(a, b) || is_lone_zero(b, a))) {
        *result = uniform_quad(0);
    } else if ((op == XR_OP_ADD || op == XR_OP_SUB) && is_lone_zero(b, a)) {
        *result = *a;
    } else if (op == XR_OP_ADD && is_lone_zero(a, b)) {
        *result = *b;
    }
}

/* A result is uniform if the operands that decide it are. A uniform false decides an AND by itself, and a
 * uniform true an OR. An operand that an operation lacks is the constant 0. */
static bool has_uniform_result(xr_op op, const xr_quad *a, const xr_quad *b, const xr_quad *c)
{
    if (op == XR_OP_SELECT) {
        return a->is_uniform && (a->lanes[0] ? b : c)->is_uniform;
    }
    const uint32_t decisive = op == XR_OP_OR ? UINT32_MAX : 0;
    const bool is_decided =
        (op == XR_OP_AND || op == XR_OP_OR) && (is_uniform_mask(a, decisive) || is_uniform_mask(b, decisive));
    return is_decided || (a->is_uniform && b->is_uniform);
}

static xr_quad run_arithmetic(xr_op op, const xr_quad *a, const xr_quad *b, const xr_quad *c)
{
    xr_quad result = {.is_uniform = has_uniform_result(op, a, b, c)};
    for (int lane = 0; lane < 4; lane++) {
        result.lanes[lane] = xr_evaluate(op, a->lanes[lane], b->lanes[lane], c->lanes[lane]);
    }
    apply_uniform_zero_rule(op, a, b, &result);
    return result;
}

/* A derivative is the difference between the two pixels of the lane's row (right less left), or of its column
 * (top less bottom). This is why pixels are shaded in quads. Bit 0 of a lane's number is its column, and bit
 * 1 its row. */
static xr_quad run_derivative(xr_op op, const xr_quad *a)
{
    xr_quad result = {0};
    for (int lane = 0; lane < 4; lane++) {
        result.lanes[lane] = xr_bits_of(op == XR_OP_DDX ? number(a, lane | 1) - number(a, lane & 2)
                                                        : number(a, lane & 1) - number(a, lane | 2));
    }
    return result;
}

static xr_quad run_texture_lod(const xrast_texture *texture, const xr_quad *const in[4])
{
    xr_quad result = {0};
    for (int lane = 0; lane < 4; lane++) {
        result.lanes[lane] = xr_bits_of(xr_texture_lod(texture, number(in[0], lane), number(in[1], lane),
                                                       number(in[2], lane), number(in[3], lane)));
    }
    return result;
}

/* One mip level serves the whole quad. It comes from the changes of (u, v) along the top row and down the
 * left column. */
static float level_of_quad(const xrast_texture *texture, const xr_quad *u, const xr_quad *v)
{
    return xr_texture_lod(texture, number(u, 1) - number(u, 0), number(v, 1) - number(v, 0),
                          number(u, 2) - number(u, 0), number(v, 2) - number(v, 0));
}

/* Fills in the four CHANNEL instructions that follow a SAMPLE. */
static void run_sample(const xr_shader_stage *shader, uint32_t detail, const xr_quad *const in[4],
                       xr_quad channels[4])
{
    const xr_texture_binding binding = xr_access_binding(detail, shader->draw->uniforms.textures);
    const bool is_automatic = xr_access_unpack(detail).automatic;
    const float quad_level = is_automatic ? level_of_quad(binding.texture, in[0], in[1]) : 0;
    for (int lane = 0; lane < 4; lane++) {
        float color[4];
        xr_texture_sample(&binding, number(in[0], lane), number(in[1], lane),
                          quad_level + number(in[2], lane), number(in[3], lane), color);
        for (int channel = 0; channel < 4; channel++) {
            channels[channel].lanes[lane] = xr_bits_of(color[channel]);
            channels[channel].is_uniform = xr_has_one_texel(binding.texture);
        }
    }
}

/* For a shader that is a C function. ARGUMENT instructions have filled in `call`, and RESULTs will read
 * it. */
static void run_call(xr_shader_stage *shader)
{
    xr_call_shader(&(xr_call){.program = shader->draw->program,
                              .is_fragment = shader->vertex != NULL,
                              .uniforms = shader->draw->uniforms.numbers,
                              .textures = shader->draw->uniforms.textures,
                              .words = (uint32_t *)shader->call,
                              .stride = 4,
                              .lanes = 4});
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

/* Returns the instruction to run next. A shader has no branches: the compiler works out both sides of an `if`
 * and selects between them. A loop goes round while any lane needs it, and a variable that it changes is a
 * CELL, which STORE overwrites. */
static xr_value run_instruction(xr_shader_stage *shader, xr_value at)
{
    const xr_instruction *instruction = &shader->stage->code[at];
    const xr_value *operands = instruction->operands;
    const uint32_t detail = instruction->detail;
    xr_quad *values = shader->values, *result = &values[at];
    const xr_quad *const in[] = {&values[operands[0]], &values[operands[1]], &values[operands[2]],
                                 &values[operands[3]]};
    switch (instruction->op) {
    case XR_OP_CONSTANT:
    case XR_OP_UNIFORM:
    case XR_OP_TEXTURE_SIZE:
    case XR_OP_INPUT:
    case XR_OP_CHANNEL: break; /* load_leaves or a SAMPLE has set these. */
    case XR_OP_DDX:
    case XR_OP_DDY: *result = run_derivative(instruction->op, in[0]); break;
    case XR_OP_TEXTURE_LOD:
        *result = run_texture_lod(xr_access_binding(detail, shader->draw->uniforms.textures).texture, in);
        break;
    case XR_OP_SAMPLE: run_sample(shader, detail, in, result + 1); break;
    case XR_OP_LANE_IN_USE: *result = varying_quad(uniform_quad(UINT32_MAX)); break;
    case XR_OP_CELL:
    case XR_OP_LOAD: *result = varying_quad(*in[0]); break;
    case XR_OP_STORE: values[operands[0]] = *in[1]; break;
    case XR_OP_LOOP: return any_lane(in[0]) ? at + 1 : other_end(shader->stage, at, 1) + 1;
    case XR_OP_END_LOOP: return other_end(shader->stage, at, -1);
    case XR_OP_ARGUMENT: memcpy(shader->call[detail], in[0]->lanes, sizeof result->lanes); break;
    case XR_OP_CALL: run_call(shader); break;
    case XR_OP_RESULT: memcpy(result->lanes, shader->call[detail], sizeof result->lanes); break;
    default: *result = run_arithmetic(instruction->op, in[0], in[1], in[2]); break;
    }
    return at + 1;
}

/* A varying to which the vertex stage gives a uniform value needs no interpolation, and stays uniform. */
static xr_quad read_input(const xr_shader_stage *shader, uint32_t input)
{
    const xr_shader_stage *vertex = shader->vertex;
    if (vertex && input >= XR_INPUT_VARYINGS) {
        const xr_value output = vertex->stage->outputs[XR_OUTPUT_VARYINGS + input - XR_INPUT_VARYINGS];
        return vertex->values[output].is_uniform ? vertex->values[output] : shader->inputs[input];
    }
    return shader->inputs[input];
}

/* Constants, uniforms and inputs have no operands, and each appears once, where it is first used. That may be
 * in a loop that never runs, so they are loaded before anything else. */
static void load_leaves(xr_shader_stage *shader)
{
    for (xr_value i = 0; i < shader->stage->count; i++) {
        const uint32_t detail = shader->stage->code[i].detail;
        xr_quad *value = &shader->values[i];
        switch (shader->stage->code[i].op) {
        case XR_OP_CONSTANT: *value = uniform_quad(detail); break;
        case XR_OP_UNIFORM: *value = uniform_quad(xr_bits_of(shader->draw->uniforms.numbers[detail])); break;
        case XR_OP_TEXTURE_SIZE:
            *value = uniform_quad(xr_bits_of(xr_measure_texture(detail, shader->draw->uniforms.textures)));
            break;
        case XR_OP_INPUT: *value = read_input(shader, detail); break;
        default: break;
        }
    }
}

void xr_shader_run(xr_shader_stage *shader)
{
    load_leaves(shader);
    for (xr_value at = 0; at < shader->stage->count;) {
        at = run_instruction(shader, at);
    }
}
