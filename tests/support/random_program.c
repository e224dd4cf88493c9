#include "support/random_program.h"

#include <stdio.h>

#include "core/program/stage.h"
#include "support/rig.h"

/* A NaN's sign and payload differ between CPUs, so a float becomes an integer only through FLOAT_BITS, as in
 * compiled HLSL. Hence values have types. */
typedef enum type { FLOAT, INTEGER, MASK, TYPE_COUNT } type;

typedef struct made {
    xr_value value;
    bool unread;
} made;

typedef struct author {
    xr_task *task;
    dice *from;
    xr_builder *builder;
    bool in_fragment;
    int loop_depth;
    XR_LIST(made) pools[TYPE_COUNT];
    uint32_t varying_count;
} author;

static void write_steps(author *by, uint32_t count);

static void keep(author *by, type kind, xr_value value)
{
    XR_PUSH(by->task, by->pools[kind], (made){value, true});
}

static xr_value emit1(author *by, xr_op op, xr_value a)
{
    return xr_emit1(by->builder, op, a);
}

static xr_value emit2(author *by, xr_op op, xr_value a, xr_value b)
{
    return xr_emit2(by->builder, op, a, b);
}

static xr_value with_bits(author *by, xr_op op, xr_value a, uint32_t bits)
{
    return emit2(by, op, a, xr_constant_bits(by->builder, bits));
}

static xr_value with_number(author *by, xr_op op, xr_value a, float number)
{
    return emit2(by, op, a, xr_constant(by->builder, number));
}

static xr_value uniform_number(author *by)
{
    const uint32_t numbers =
        xr_declare_numbers(by->builder, "numbers", 1, 1, RANDOM_NUMBER_COUNT, XR_NOWHERE);
    return xr_uniform(by->builder, numbers, roll_below(by->from, RANDOM_NUMBER_COUNT));
}

static xr_value float_input(author *by)
{
    if (!by->in_fragment) {
        const uint32_t input = roll_below(by->from, XR_INPUT_VERTEX_INDEX);
        return xr_input(by->builder, input);
    }
    if (by->varying_count && !one_in(by->from, 4)) {
        return xr_varying(by->builder, roll_below(by->from, by->varying_count));
    }
    return xr_input(by->builder, roll_below(by->from, XR_FRAGMENT_FRONT));
}

static xr_value fetch_operand(author *by)
{
    xr_sample_request request = {.choice = XR_LEVEL_EXPLICIT, .overrides_sampler = true};
    request.texture = xr_declare_texture(by->builder, "operands", XRAST_UNIFORM_TEXTURE_2D, XR_NOWHERE);
    for (int i = 0; i < 2; i++) {
        const xr_value along = float_input(by);
        request.coordinates[i] = with_number(by, XR_OP_MUL, along, roll_float(by->from, 1, 90));
    }
    xr_value color[4];
    xr_sample(by->builder, &request, color);
    return color[0];
}

static xr_value float_leaf(author *by)
{
    switch (roll_below(by->from, 8)) {
    case 0: return xr_constant(by->builder, roll_any_float(by->from));
    case 1:
    case 2: return uniform_number(by);
    case 3: return fetch_operand(by);
    default: return float_input(by);
    }
}

static xr_value leaf(author *by, type kind)
{
    if (kind == FLOAT) {
        return float_leaf(by);
    }
    if (one_in(by->from, 4) && by->in_fragment == (kind == MASK)) {
        return kind == MASK ? xr_input(by->builder, XR_FRAGMENT_FRONT)
                            : xr_input(by->builder, XR_INPUT_VERTEX_INDEX);
    }
    const xr_value number = float_leaf(by);
    return kind == MASK ? with_number(by, XR_OP_LESS, number, 0.5F) : emit1(by, XR_OP_FLOAT_BITS, number);
}

/* Mostly a recent result. Fresh leaves keep NaN from spreading to everything. */
static xr_value pick(author *by, type kind)
{
    const uint32_t count = (uint32_t)by->pools[kind].count;
    if (count == 0 || one_in(by->from, 3)) {
        return leaf(by, kind);
    }
    const uint32_t reach = count > 4 && one_in(by->from, 2) ? 4 : count;
    made *chosen = &by->pools[kind].items[count - 1 - roll_below(by->from, reach)];
    chosen->unread = false;
    return chosen->value;
}

static type any_type(author *by)
{
    return (type)roll_below(by->from, TYPE_COUNT);
}

static bool is_between(xr_op op, xr_op first, xr_op last)
{
    return op >= first && op <= last;
}

static type operand_type(xr_op op)
{
    const bool converts_float =
        op == XR_OP_FLOAT_TO_INT || op == XR_OP_FLOAT_TO_UINT || op == XR_OP_FLOAT_BITS;
    return op <= XR_OP_NOT_EQUAL || converts_float ? FLOAT : INTEGER;
}

static type result_type(xr_op op)
{
    if (is_between(op, XR_OP_LESS, XR_OP_NOT_EQUAL) || is_between(op, XR_OP_INT_LESS, XR_OP_INT_EQUAL)) {
        return MASK;
    }
    return op < XR_OP_LESS || op == XR_OP_INT_TO_FLOAT || op == XR_OP_UINT_TO_FLOAT ? FLOAT : INTEGER;
}

static void write_select(author *by)
{
    const type kind = any_type(by);
    const xr_value in[] = {pick(by, MASK), pick(by, kind), pick(by, kind)};
    keep(by, kind, xr_select(by->builder, in[0], in[1], in[2]));
}

static void write_operation(author *by, xr_op op)
{
    if (op == XR_OP_SELECT) {
        write_select(by);
        return;
    }
    const bool on_masks = is_between(op, XR_OP_AND, XR_OP_NOT) && one_in(by->from, 2);
    const type kind = on_masks ? MASK : operand_type(op);
    const xr_value a = pick(by, kind);
    const xr_value result = xr_operand_count(op) == 1 ? emit1(by, op, a) : emit2(by, op, a, pick(by, kind));
    keep(by, on_masks ? MASK : result_type(op), result);
}

static xr_value dot(author *by, const xr_value *a, const xr_value *b, uint32_t count)
{
    xr_value sum = emit2(by, XR_OP_MUL, a[0], b[0]);
    for (uint32_t i = 1; i < count; i++) {
        sum = emit2(by, XR_OP_ADD, sum, emit2(by, XR_OP_MUL, a[i], b[i]));
    }
    return sum;
}

static void write_normalize(author *by, const xr_value vector[3])
{
    const xr_value scale = emit1(by, XR_OP_RSQRT, dot(by, vector, vector, 3));
    for (int i = 0; i < 3; i++) {
        keep(by, FLOAT, emit2(by, XR_OP_MUL, vector[i], scale));
    }
}

/* The shapes that a back end may run as one larger operation. */
static void write_formula(author *by)
{
    xr_value in[8];
    for (size_t i = 0; i < XR_COUNT(in); i++) {
        in[i] = i < 3 ? pick(by, FLOAT) : leaf(by, FLOAT);
    }
    const xr_op combine = one_in(by->from, 2) ? XR_OP_ADD : XR_OP_SUB;
    xr_value result;
    switch (roll_below(by->from, 5)) {
    case 0: result = emit2(by, combine, emit2(by, XR_OP_MUL, in[0], in[1]), in[2]); break;
    case 1: result = emit2(by, combine, in[2], emit2(by, XR_OP_MUL, in[0], in[1])); break;
    case 2: result = dot(by, in, in + 4, 3 + roll_below(by->from, 2)); break;
    case 3:
        result = emit2(by, XR_OP_MUL, in[2], emit2(by, XR_OP_SUB, in[1], in[0]));
        result = emit2(by, XR_OP_ADD, in[0], result);
        break;
    default: write_normalize(by, in); return;
    }
    keep(by, FLOAT, one_in(by->from, 4) ? emit1(by, XR_OP_SATURATE, result) : result);
}

static uint32_t any_texture(author *by)
{
    static const char *const names[] = {"", "plane", "array", "volume", "cube"};
    const int32_t kind = one_in(by->from, 2) ? XRAST_UNIFORM_TEXTURE_2D : roll_int(by->from, 1, 4);
    return xr_declare_texture(by->builder, names[kind], (xrast_uniform_kind)kind, XR_NOWHERE);
}

static xr_sample_request roll_request(author *by)
{
    xr_sample_request request = {.texture = any_texture(by)};
    const bool automatic = by->in_fragment && one_in(by->from, 2);
    request.choice = automatic ? XR_LEVEL_AUTOMATIC : (xr_level_choice)roll_int(by->from, 1, 2);
    const bool has_level = request.choice != XR_LEVEL_GRADIENTS && one_in(by->from, 2);
    request.level = has_level ? pick(by, FLOAT) : xr_constant(by->builder, 0);
    request.overrides_sampler = one_in(by->from, 4);
    request.sampler =
        (xrast_sampler){(xrast_filter)roll_below(by->from, 3), (xrast_wrap)roll_below(by->from, 3)};
    for (int i = 0; i < 3; i++) {
        request.coordinates[i] = one_in(by->from, 2) ? float_input(by) : pick(by, FLOAT);
        if (request.choice == XR_LEVEL_GRADIENTS) {
            request.ddx[i] = with_number(by, XR_OP_MUL, pick(by, FLOAT), 0.1F);
            request.ddy[i] = with_number(by, XR_OP_MUL, pick(by, FLOAT), 0.1F);
        }
    }
    return request;
}

static void write_sample(author *by)
{
    const xr_sample_request request = roll_request(by);
    const uint32_t channels = one_in(by->from, 2) ? 15 : roll_below(by->from, 16);
    xr_value color[4];
    xr_sample(by->builder, &request, color);
    for (int i = 0; i < 4; i++) {
        if (channels >> i & 1) {
            keep(by, FLOAT, color[i]);
        }
    }
    if (one_in(by->from, 8)) {
        const xr_texture_measure measure = (xr_texture_measure)roll_below(by->from, XR_TEXTURE_WRAP + 1);
        keep(by, FLOAT, xr_texture_size(by->builder, request.texture, measure));
    }
}

/* Mixes in every result from the given places in the pools that nothing has read, and forgets them all. */
static xr_value hash_unread(author *by, xr_value hash, const size_t starts[TYPE_COUNT])
{
    for (type kind = FLOAT; kind < TYPE_COUNT; kind++) {
        for (size_t i = starts[kind]; i < by->pools[kind].count; i++) {
            const made item = by->pools[kind].items[i];
            if (item.unread || one_in(by->from, 4)) {
                const xr_value bits = kind == FLOAT ? emit1(by, XR_OP_FLOAT_BITS, item.value) : item.value;
                hash = with_bits(by, XR_OP_INT_MUL, emit2(by, XR_OP_XOR, hash, bits), 0x9E3779B1);
                hash = emit2(by, XR_OP_XOR, hash, with_bits(by, XR_OP_UINT_SHIFT_RIGHT, hash, 15));
            }
        }
        by->pools[kind].count = starts[kind];
    }
    return hash;
}

/* A cell of each type, of which the mask is the loop's `running`. */
static void write_loop_body(author *by, const xr_cell cells[TYPE_COUNT], xr_cell turns_left)
{
    size_t starts[TYPE_COUNT];
    for (type kind = FLOAT; kind < TYPE_COUNT; kind++) {
        starts[kind] = by->pools[kind].count;
        keep(by, kind, xr_cell_load(by->builder, cells[kind]));
    }
    const xr_value left = with_bits(by, XR_OP_INT_SUB, xr_cell_load(by->builder, turns_left), 1);
    write_steps(by, roll_below(by->from, 6));
    xr_value again = emit2(by, XR_OP_INT_LESS, xr_constant_bits(by->builder, 0), left);
    if (one_in(by->from, 2)) {
        again = emit2(by, XR_OP_AND, again, pick(by, MASK));
    }
    xr_cell_store(by->builder, cells[FLOAT], pick(by, FLOAT));
    xr_cell_store(by->builder, cells[INTEGER], hash_unread(by, pick(by, INTEGER), starts));
    xr_cell_store(by->builder, turns_left, left);
    xr_cell_store(by->builder, cells[MASK], again);
}

static void write_loop(author *by)
{
    const xr_cell turns_left = xr_cell_create(by->builder, with_bits(by, XR_OP_AND, pick(by, INTEGER), 3));
    const xr_value enters = one_in(by->from, 2) ? pick(by, MASK) : xr_constant_bits(by->builder, UINT32_MAX);
    const xr_cell cells[] = {xr_cell_create(by->builder, pick(by, FLOAT)),
                             xr_cell_create(by->builder, pick(by, INTEGER)),
                             xr_cell_create(by->builder, enters)};
    xr_loop_begin(by->builder, cells[MASK]);
    by->loop_depth++;
    write_loop_body(by, cells, turns_left);
    by->loop_depth--;
    xr_loop_end(by->builder);
    keep(by, FLOAT, xr_cell_load(by->builder, cells[FLOAT]));
    keep(by, INTEGER, xr_cell_load(by->builder, cells[INTEGER]));
}

static void write_steps(author *by, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t choice = roll_below(by->from, 32);
        if (choice < 2 && by->loop_depth < 3) {
            write_loop(by);
        } else if (choice < 6) {
            write_sample(by);
        } else if (choice < 8 && by->in_fragment) {
            keep(by, FLOAT, emit1(by, choice == 6 ? XR_OP_DDX : XR_OP_DDY, pick(by, FLOAT)));
        } else if (choice < 12) {
            write_formula(by);
        } else if (choice < 14) {
            write_select(by);
        } else if (choice == 14) {
            keep(by, FLOAT, pick(by, INTEGER)); /* asfloat */
        } else {
            write_operation(by, (xr_op)roll_below(by->from, choice < 19 ? XR_OP_MIN : XR_OP_DDX));
        }
    }
}

static void write_position(author *by)
{
    const uint32_t matrix = xr_declare_numbers(by->builder, "matrix", 4, 4, 1, XR_NOWHERE);
    xr_value position[4];
    xr_value transformed[4];
    for (uint32_t i = 0; i < 4; i++) {
        position[i] = xr_input(by->builder, 4 * XRAST_ATTRIBUTE_POSITION + i);
    }
    for (uint32_t i = 0; i < 4; i++) {
        xr_value row[4];
        for (uint32_t column = 0; column < 4; column++) {
            row[column] = xr_uniform(by->builder, matrix, 4 * i + column);
        }
        transformed[i] = dot(by, row, position, 4);
    }
    xr_output(by->builder, XR_OUTPUT_POSITION, one_in(by->from, 2) ? position : transformed, 4);
}

static xr_value hash_stage(author *by)
{
    return hash_unread(by, xr_constant_bits(by->builder, 1), (const size_t[TYPE_COUNT]){0});
}

/* The last varying carries the hash of the vertex stage. */
static void write_vertex_stage(author *by, uint32_t steps)
{
    write_position(by);
    write_steps(by, steps);
    by->varying_count = roll_below(by->from, one_in(by->from, 16) ? XR_MAX_VARYINGS : 8);
    for (uint32_t i = 0; i < by->varying_count; i++) {
        const uint32_t interpolation = one_in(by->from, 3) ? roll_below(by->from, 3) : 0;
        xr_output_varying(by->builder, pick(by, FLOAT), (xrast_interpolation)interpolation);
    }
    const xr_value hash = with_bits(by, XR_OP_UINT_SHIFT_RIGHT, hash_stage(by), 8);
    xr_output_varying(by->builder, emit1(by, XR_OP_INT_TO_FLOAT, hash), XRAST_INTERPOLATE_FLAT);
}

static void write_fragment_stage(author *by, const program_recipe *recipe)
{
    xr_builder_begin_fragment(by->builder);
    by->in_fragment = true;
    write_steps(by, recipe->fragment_steps);
    if (recipe->writes_depth) {
        xr_output(by->builder, XR_OUTPUT_DEPTH, &(xr_value){pick(by, FLOAT)}, 1);
    }
    if (recipe->discards) {
        xr_output(by->builder, XR_OUTPUT_DISCARD, &(xr_value){pick(by, MASK)}, 1);
    }
    if (!recipe->hashes) {
        xr_output(by->builder, XR_OUTPUT_COLOR,
                  (const xr_value[]){pick(by, FLOAT), pick(by, FLOAT), pick(by, FLOAT), pick(by, FLOAT)}, 4);
        return;
    }
    keep(by, FLOAT, float_input(by));
    for (uint32_t i = one_in(by->from, 4) ? 0 : by->varying_count; i <= by->varying_count; i++) {
        keep(by, FLOAT, xr_varying(by->builder, i));
    }
    output_word(by->builder, hash_stage(by));
}

xrast_program *roll_program(xr_task *task, dice *from, const program_recipe *recipe)
{
    author by = {.task = task, .from = from, .builder = xr_builder_create(task)};
    write_vertex_stage(&by, recipe->vertex_steps);
    write_fragment_stage(&by, recipe);
    return xr_builder_finish(by.builder);
}

static void print_stage(const char *name, const xr_stage *stage)
{
#define NAME(op, operands) #op,
    static const char *const op_names[] = {XR_PURE_OPS(NAME) XR_OTHER_OPS(NAME)};
#undef NAME
    printf("%s stage, with the outputs", name);
    for (uint32_t i = 0; i < stage->output_count; i++) {
        printf(" %u", stage->outputs[i]);
    }
    for (uint32_t i = 0; i < stage->count; i++) {
        const xr_instruction *instruction = &stage->code[i];
        printf("\n%5u  %s", i, op_names[instruction->op]);
        for (uint32_t k = 0; k < xr_operand_count(instruction->op); k++) {
            printf(" %u", instruction->operands[k]);
        }
        if (!xr_is_pure(instruction->op)) {
            printf(" [%#x]", instruction->detail);
        }
    }
    printf("\n");
}

void print_program(const xrast_program *program)
{
    print_stage("vertex", &program->written.vertex);
    print_stage("fragment", &program->written.fragment);
    fflush(stdout);
}
