/* Appends instructions, folding those on constants, and keeps track of uniforms, varyings and loops. */
#include "core/program/builder.h"

#include "base/source.h"
#include "base/text.h"
#include "core/simd/scalar.h"

typedef struct xr_open_loop {
    xr_cell running;
    xr_value active; /* `running` as this turn began */
    uint32_t number; /* from 1 */
    size_t start;    /* in the code */
} open_loop;

xr_value xr_append(xr_builder *builder, xr_instruction instruction)
{
    if (builder->code.count == XR_MAX_INSTRUCTIONS) {
        xr_fail(builder->task, builder->place, "program-too-large",
                "with its calls inlined, this shader is over the limit of %d scalar operations",
                XR_MAX_INSTRUCTIONS);
    }
    XR_PUSH(builder->task, builder->code, instruction);
    return (xr_value)builder->code.count - 1;
}

/* A leaf is an instruction with no operands: a constant, a uniform, an input or the size of a texture. Each
 * is emitted once in a stage. */
static xr_value emit_leaf(xr_builder *builder, xr_op op, uint32_t detail)
{
    const uint32_t key[] = {op, detail};
    xr_value *after = xr_map_slot(builder->task, &builder->leaves, key, sizeof key, sizeof *after);
    if (!*after) { /* It holds the value plus one, as 0 is a value too. */
        *after = xr_append(builder, (xr_instruction){.op = op, .detail = detail}) + 1;
    }
    return *after - 1;
}

static void begin_stage(xr_builder *builder, xr_stage *stage, uint32_t output_count)
{
    builder->stage = stage;
    stage->output_count = output_count;
    builder->code.items = NULL;
    builder->code.count = builder->code.capacity = 0;
    builder->leaves = (xr_map){0};
    builder->turns = builder->overrun = 0;
    xr_constant_bits(builder, 0);          /* XR_ZERO */
    xr_constant_bits(builder, UINT32_MAX); /* XR_TRUE */
}

static void end_stage(xr_builder *builder)
{
    if (builder->overrun) {
        builder->stage->outputs[XR_OUTPUT_OVERRUN] = xr_cell_load(builder, builder->overrun);
    }
    builder->stage->code = builder->code.items;
    builder->stage->count = (uint32_t)builder->code.count;
}

xr_builder *xr_builder_create(xr_task *task)
{
    xr_builder *builder = XR_NEW(task, xr_builder);
    builder->task = task;
    begin_stage(builder, &builder->program.written.vertex, XR_OUTPUT_VARYINGS);
    return builder;
}

static bool is_linear_on_screen(xrast_interpolation interpolation)
{
    return interpolation == XRAST_INTERPOLATE_SCREEN || interpolation == XRAST_INTERPOLATE_SCREEN_CENTROID;
}

/* A varying that is linear on the screen travels multiplied by w, which undoes the perspective correction.
 * The fragment stage divides it by the w of the same point, which for a centroid must travel too. */
void xr_builder_begin_fragment(xr_builder *builder)
{
    xr_value *varyings = builder->stage->outputs + XR_OUTPUT_VARYINGS;
    const xr_value w = builder->stage->outputs[XR_OUTPUT_POSITION + 3];
    for (uint32_t i = 0; i < builder->program.varying_count; i++) {
        if (is_linear_on_screen(builder->interpolation[i])) {
            varyings[i] = xr_emit2(builder, XR_OP_MUL, varyings[i], w);
        }
        if (builder->interpolation[i] == XRAST_INTERPOLATE_SCREEN_CENTROID && !builder->centroid_w) {
            builder->centroid_w = xr_output_varying(builder, w, XRAST_INTERPOLATE_CENTROID);
        }
    }
    end_stage(builder);
    begin_stage(builder, &builder->program.written.fragment, XR_FRAGMENT_OUTPUT_COUNT);
}

xrast_program *xr_builder_finish(xr_builder *builder)
{
    end_stage(builder);
    builder->program.uniforms = builder->uniforms.items;
    builder->program.uniform_count = builder->uniforms.count;
    return xr_finish_program(builder->task, builder->program);
}

xr_value xr_constant_bits(xr_builder *builder, uint32_t bits)
{
    return emit_leaf(builder, XR_OP_CONSTANT, bits);
}

xr_value xr_constant(xr_builder *builder, float number)
{
    return xr_constant_bits(builder, xr_bits_of(number));
}

bool xr_is_constant(const xr_builder *builder, xr_value value, uint32_t *bits)
{
    const xr_instruction *instruction = &builder->code.items[value];
    *bits = instruction->detail;
    return instruction->op == XR_OP_CONSTANT;
}

/* An operand that the operation lacks is XR_ZERO, which is a constant too. */
static xr_value emit_folded(xr_builder *builder, xr_op op, xr_value a, xr_value b, xr_value c)
{
    uint32_t bits[3];
    if (xr_is_pure(op) && xr_is_constant(builder, a, &bits[0]) && xr_is_constant(builder, b, &bits[1]) &&
        xr_is_constant(builder, c, &bits[2])) {
        return xr_constant_bits(builder, xr_evaluate(op, bits[0], bits[1], bits[2]));
    }
    return xr_append(builder, (xr_instruction){.op = op, .operands = {a, b, c}});
}

xr_value xr_emit1(xr_builder *builder, xr_op op, xr_value a)
{
    return emit_folded(builder, op, a, 0, 0);
}

xr_value xr_emit2(xr_builder *builder, xr_op op, xr_value a, xr_value b)
{
    if (op == XR_OP_AND || op == XR_OP_OR) {
        /* One constant mask decides the result, and the other leaves the second operand as it is. */
        const xr_value decisive = op == XR_OP_OR ? XR_TRUE : XR_ZERO;
        const xr_value neutral = op == XR_OP_OR ? XR_ZERO : XR_TRUE;
        if (a == decisive || b == neutral) {
            return a;
        }
        if (b == decisive || a == neutral) {
            return b;
        }
    }
    return emit_folded(builder, op, a, b, 0);
}

xr_value xr_select(xr_builder *builder, xr_value mask, xr_value if_true, xr_value if_false)
{
    if (if_true == if_false || mask == XR_TRUE) {
        return if_true;
    }
    return mask == XR_ZERO ? if_false : emit_folded(builder, XR_OP_SELECT, mask, if_true, if_false);
}

/* Numbers and textures have slots of their own, each counted from 0. Returns the uniform's first. */
static uint32_t take_slots(xr_builder *builder, const xrast_uniform *uniform, xr_place place)
{
    const bool numbers = uniform->kind == XRAST_UNIFORM_NUMBERS;
    uint32_t *taken = numbers ? &builder->program.number_slots : &builder->program.texture_slots;
    const uint32_t limit = numbers ? XR_MAX_UNIFORM_SLOTS : XR_MAX_TEXTURES;
    const uint64_t wanted = (uint64_t)uniform->rows * uniform->columns * uniform->elements;
    if (wanted > limit - *taken) {
        xr_fail(builder->task, place, "too-many-uniforms", "'%s' takes the shader past the limit of %u %s",
                uniform->name, limit, numbers ? "uniform numbers" : "textures");
    }
    *taken += (uint32_t)wanted;
    return *taken - (uint32_t)wanted;
}

static uint32_t declare(xr_builder *builder, xrast_uniform uniform, xr_place place)
{
    xr_task *task = builder->task;
    const xr_listed_uniform *first = xr_map_get_name(&builder->uniforms_by_name, uniform.name);
    if (first) {
        if (first->uniform.kind != uniform.kind || first->uniform.rows != uniform.rows ||
            first->uniform.columns != uniform.columns || first->uniform.elements != uniform.elements) {
            xr_fail(task, place, "uniform-mismatch", "'%s' is used with two different types", uniform.name);
        }
        return first->slot;
    }
    uniform.name = xr_string_copy(task, uniform.name);
    uniform.file = place.source ? place.source->path : "";
    uniform.line = xr_place_line(place);
    const xr_listed_uniform listed = {uniform, take_slots(builder, &uniform, place)};
    XR_PUSH(task, builder->uniforms, listed);
    XR_PUSH(task, builder->program.declared_names, uniform.name);
    xr_map_put_name(task, &builder->uniforms_by_name, uniform.name, xr_copy(task, &listed, sizeof listed));
    return listed.slot;
}

uint32_t xr_declare_numbers(xr_builder *builder, const char *name, uint32_t rows, uint32_t columns,
                            uint32_t elements, xr_place place)
{
    const xrast_uniform uniform = {.name = name, .rows = rows, .columns = columns, .elements = elements};
    return declare(builder, uniform, place);
}

uint32_t xr_declare_texture(xr_builder *builder, const char *name, xrast_uniform_kind kind, xr_place place)
{
    const xrast_uniform uniform = {.name = name, .kind = kind, .rows = 1, .columns = 1, .elements = 1};
    const uint32_t slot = declare(builder, uniform, place);
    builder->texture_kinds[slot] = kind;
    return slot;
}

xr_value xr_uniform(xr_builder *builder, uint32_t slot, uint32_t number)
{
    return emit_leaf(builder, XR_OP_UNIFORM, slot + number);
}

xr_value xr_texture_size(xr_builder *builder, uint32_t texture, xr_texture_measure measure)
{
    const xr_texture_access access = {.slot = (uint8_t)texture, .measure = (uint8_t)measure};
    return emit_leaf(builder, XR_OP_TEXTURE_SIZE, xr_access_pack(access));
}

xr_value xr_input(xr_builder *builder, uint32_t input)
{
    return emit_leaf(builder, XR_OP_INPUT, input);
}

xr_value xr_varying(xr_builder *builder, uint32_t varying)
{
    const xr_value value = xr_input(builder, XR_INPUT_VARYINGS + varying);
    if (!is_linear_on_screen(builder->interpolation[varying])) {
        return value;
    }
    const bool is_centroid = builder->interpolation[varying] == XRAST_INTERPOLATE_SCREEN_CENTROID;
    const xr_value w =
        is_centroid ? xr_varying(builder, builder->centroid_w) : xr_input(builder, XR_FRAGMENT_W);
    return xr_emit2(builder, XR_OP_DIV, value, w);
}

uint32_t xr_output_varying(xr_builder *builder, xr_value value, xrast_interpolation interpolation)
{
    xrast_program *program = &builder->program;
    const uint32_t varying = program->varying_count++;
    if (varying == XR_MAX_VARYINGS) {
        xr_fail(builder->task, builder->place, "too-many-varyings",
                "the vertex shader passes on more than the limit of %d numbers", XR_MAX_VARYINGS);
    }
    builder->stage->outputs[builder->stage->output_count++] = value;
    builder->interpolation[varying] = interpolation;
    program->flat[varying] = interpolation == XRAST_INTERPOLATE_FLAT;
    program->centroid[varying] = interpolation >= XRAST_INTERPOLATE_CENTROID;
    program->uses_coverage |= program->centroid[varying];
    return varying;
}

void xr_output(xr_builder *builder, uint32_t first, const xr_value *values, size_t count)
{
    memcpy(&builder->stage->outputs[first], values, count * sizeof *values);
    builder->program.writes_depth |= first == XR_OUTPUT_DEPTH;
    builder->program.writes_coverage |= first == XR_OUTPUT_COVERAGE;
}

xr_cell xr_cell_create(xr_builder *builder, xr_value first)
{
    return xr_append(builder, (xr_instruction){.op = XR_OP_CELL, .operands = {first}});
}

xr_value xr_cell_load(xr_builder *builder, xr_cell cell)
{
    return xr_append(builder, (xr_instruction){.op = XR_OP_LOAD, .operands = {cell}});
}

static void store_all_lanes(xr_builder *builder, xr_cell cell, xr_value value)
{
    xr_append(builder, (xr_instruction){.op = XR_OP_STORE, .operands = {cell, value}});
}

static const open_loop *innermost(const xr_builder *builder)
{
    return builder->open_loops.count ? &builder->open_loops.items[builder->open_loops.count - 1] : NULL;
}

void xr_cell_store(xr_builder *builder, xr_cell cell, xr_value value)
{
    if (innermost(builder)) {
        value = xr_select(builder, innermost(builder)->active, value, xr_cell_load(builder, cell));
    }
    store_all_lanes(builder, cell, value);
}

void xr_loop_begin(xr_builder *builder, xr_cell running)
{
    /* All the loops of a stage share two cells: the turns that each lane has taken, and the number of the
     * loop that it was in when they ran out. */
    if (!builder->turns) {
        builder->turns = xr_cell_create(builder, XR_ZERO);
        builder->overrun = xr_cell_create(builder, XR_ZERO);
    }
    /* No lane may enter that has left the loop around this one, or that only pads the batch. */
    const xr_value allowed = innermost(builder)
                                 ? innermost(builder)->active
                                 : xr_append(builder, (xr_instruction){.op = XR_OP_LANE_IN_USE});
    store_all_lanes(builder, running, xr_emit2(builder, XR_OP_AND, xr_cell_load(builder, running), allowed));
    xr_append(builder, (xr_instruction){.op = XR_OP_LOOP, .operands = {running}});

    XR_PUSH(builder->task, builder->program.loops, builder->place);
    const open_loop loop = {running, xr_cell_load(builder, running), (uint32_t)builder->program.loops.count,
                            builder->code.count};
    XR_PUSH(builder->task, builder->open_loops, loop);
}

/* The limit on turns is counted by ordinary instructions, lane by lane, so that whether a draw fails does not
 * depend on how its lanes were batched. */
void xr_loop_end(xr_builder *builder)
{
    const open_loop loop = builder->open_loops.items[--builder->open_loops.count];
    const uint32_t weight = 1 + (uint32_t)(builder->code.count - loop.start) / XR_TURN_INSTRUCTIONS;
    const xr_value turns =
        xr_emit2(builder, XR_OP_INT_ADD, xr_cell_load(builder, builder->turns),
                 xr_emit2(builder, XR_OP_AND, loop.active, xr_constant_bits(builder, weight)));
    store_all_lanes(builder, builder->turns, turns);

    const xr_value running = xr_cell_load(builder, loop.running);
    const xr_value spent =
        xr_emit2(builder, XR_OP_INT_LESS, xr_constant_bits(builder, XR_MAX_LOOP_TURNS), turns);
    const xr_value stopped = xr_emit2(builder, XR_OP_AND, running, spent);
    const xr_value blamed = xr_constant_bits(builder, loop.number);
    store_all_lanes(builder, builder->overrun,
                    xr_select(builder, stopped, blamed, xr_cell_load(builder, builder->overrun)));
    /* The stopped lanes are among the running ones, so this takes them out. */
    store_all_lanes(builder, loop.running, xr_emit2(builder, XR_OP_XOR, running, stopped));
    xr_append(builder, (xr_instruction){.op = XR_OP_END_LOOP});
}
