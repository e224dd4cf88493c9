/* Appends instructions, folding those on constants, and keeps track of uniforms, varyings and loops. */
#include "core/program/builder.h"

#include "base/source.h"
#include "base/text.h"
#include "core/program/builder_state.h"
#include "core/simd/scalar.h"

typedef struct leaf {
    uint32_t key[2];
    xr_value value;
} leaf;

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

static xr_value emit_leaf(xr_builder *builder, xr_op op, uint32_t detail)
{
    const uint32_t key[] = {op, detail};
    leaf *found = xr_map_get(&builder->leaves, key, sizeof key);
    if (!found) {
        found = XR_NEW(builder->task, leaf);
        *found = (leaf){{op, detail}, xr_append(builder, (xr_instruction){.op = op, .detail = detail})};
        xr_map_put(builder->task, &builder->leaves, found->key, sizeof key, found);
    }
    return found->value;
}

static void begin_stage(xr_builder *builder, xr_stage *stage, uint32_t output_count)
{
    builder->stage = stage;
    stage->output_count = output_count;
    builder->code.items = NULL;
    builder->code.count = builder->code.capacity = 0;
    builder->leaves = (xr_map){0};
    builder->turns = builder->overrun = 0;
    xr_constant_bits(builder, 0);
}

void xr_end_stage(xr_builder *builder)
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
    begin_stage(builder, &builder->stages.vertex, XR_OUTPUT_VARYINGS);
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
    for (uint32_t i = 0; i < builder->varying_count; i++) {
        if (is_linear_on_screen(builder->interpolation[i])) {
            varyings[i] = xr_emit2(builder, XR_OP_MUL, varyings[i], w);
        }
        if (builder->interpolation[i] == XRAST_INTERPOLATE_SCREEN_CENTROID && !builder->centroid_w) {
            builder->centroid_w = xr_output_varying(builder, w, XRAST_INTERPOLATE_CENTROID);
        }
    }
    xr_end_stage(builder);
    begin_stage(builder, &builder->stages.fragment, XR_FRAGMENT_OUTPUT_COUNT);
}

void xr_builder_set_place(xr_builder *builder, xr_place place)
{
    builder->place = place;
}

size_t xr_builder_size(const xr_builder *builder)
{
    return builder->code.count;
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
    if (bits) {
        *bits = instruction->detail;
    }
    return instruction->op == XR_OP_CONSTANT;
}

static bool is_constant_mask(const xr_builder *builder, xr_value value, bool truth)
{
    uint32_t bits;
    return xr_is_constant(builder, value, &bits) && bits == (truth ? UINT32_MAX : 0);
}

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
        const bool decisive = op == XR_OP_OR;
        if (is_constant_mask(builder, a, decisive) || is_constant_mask(builder, b, !decisive)) {
            return a;
        }
        if (is_constant_mask(builder, b, decisive) || is_constant_mask(builder, a, !decisive)) {
            return b;
        }
    }
    return emit_folded(builder, op, a, b, 0);
}

xr_value xr_select(xr_builder *builder, xr_value mask, xr_value if_true, xr_value if_false)
{
    if (if_true == if_false || is_constant_mask(builder, mask, true)) {
        return if_true;
    }
    return is_constant_mask(builder, mask, false)
               ? if_false
               : emit_folded(builder, XR_OP_SELECT, mask, if_true, if_false);
}

static uint32_t take_slots(xr_builder *builder, const xrast_uniform *uniform, xr_place place)
{
    const bool numbers = uniform->kind == XRAST_UNIFORM_NUMBERS;
    uint32_t *taken = numbers ? &builder->number_slots : &builder->texture_slots;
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
    xr_declared *declared = xr_map_get_name(&builder->uniforms_by_name, uniform.name);
    if (declared) {
        const xrast_uniform *first = &declared->listed.uniform;
        if (first->kind != uniform.kind || first->rows != uniform.rows || first->columns != uniform.columns ||
            first->elements != uniform.elements) {
            xr_fail(builder->task, place, "uniform-mismatch", "'%s' is used with two different types",
                    uniform.name);
        }
        return declared->number;
    }
    uniform.name = xr_string_copy(builder->task, uniform.name);
    uniform.file = place.source ? place.source->path : "";
    uniform.line = xr_place_line(place);
    declared = XR_NEW(builder->task, xr_declared);
    *declared =
        (xr_declared){{uniform, take_slots(builder, &uniform, place)}, (uint32_t)builder->uniforms.count};
    XR_PUSH(builder->task, builder->uniforms, declared);
    XR_PUSH(builder->task, builder->declared_names, uniform.name);
    xr_map_put_name(builder->task, &builder->uniforms_by_name, uniform.name, declared);
    return declared->number;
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
    return declare(builder, uniform, place);
}

void xr_declare_unused(xr_builder *builder, const char *name)
{
    XR_PUSH(builder->task, builder->declared_names, name);
}

xr_value xr_uniform(xr_builder *builder, uint32_t uniform, uint32_t number)
{
    return emit_leaf(builder, XR_OP_UNIFORM, builder->uniforms.items[uniform]->listed.slot + number);
}

xr_value xr_texture_size(xr_builder *builder, uint32_t texture, xr_texture_measure measure)
{
    const xr_texture_access access = {.slot = (uint8_t)builder->uniforms.items[texture]->listed.slot,
                                      .measure = (uint8_t)measure};
    return emit_leaf(builder, XR_OP_TEXTURE_SIZE, xr_access_pack(access));
}

xr_value xr_vertex_attribute(xr_builder *builder, xrast_attribute attribute, uint32_t component)
{
    return emit_leaf(builder, XR_OP_INPUT, 4 * (uint32_t)attribute + component);
}

xr_value xr_vertex_index(xr_builder *builder)
{
    return emit_leaf(builder, XR_OP_INPUT, XR_INPUT_VERTEX_INDEX);
}

xr_value xr_instance_index(xr_builder *builder)
{
    return emit_leaf(builder, XR_OP_INPUT, XR_INPUT_INSTANCE_INDEX);
}

xr_value xr_fragment(xr_builder *builder, xr_fragment_input input)
{
    return emit_leaf(builder, XR_OP_INPUT, input);
}

xr_value xr_varying(xr_builder *builder, uint32_t varying)
{
    const xr_value value = emit_leaf(builder, XR_OP_INPUT, XR_INPUT_VARYINGS + varying);
    if (!is_linear_on_screen(builder->interpolation[varying])) {
        return value;
    }
    const bool is_centroid = builder->interpolation[varying] == XRAST_INTERPOLATE_SCREEN_CENTROID;
    const xr_value w =
        is_centroid ? xr_varying(builder, builder->centroid_w) : xr_fragment(builder, XR_FRAGMENT_W);
    return xr_emit2(builder, XR_OP_DIV, value, w);
}

uint32_t xr_output_varying(xr_builder *builder, xr_value value, xrast_interpolation interpolation)
{
    if (builder->varying_count == XR_MAX_VARYINGS) {
        xr_fail(builder->task, builder->place, "too-many-varyings",
                "the vertex shader passes on more than the limit of %d numbers", XR_MAX_VARYINGS);
    }
    builder->stage->outputs[builder->stage->output_count++] = value;
    builder->interpolation[builder->varying_count] = interpolation;
    return builder->varying_count++;
}

void xr_output_position(xr_builder *builder, const xr_value position[4])
{
    memcpy(&builder->stage->outputs[XR_OUTPUT_POSITION], position, 4 * sizeof *position);
}

void xr_output_color(xr_builder *builder, const xr_value color[4])
{
    memcpy(&builder->stage->outputs[XR_OUTPUT_COLOR], color, 4 * sizeof *color);
}

void xr_output_depth(xr_builder *builder, xr_value depth)
{
    builder->stage->outputs[XR_OUTPUT_DEPTH] = depth;
    builder->writes_depth = true;
}

void xr_output_discard(xr_builder *builder, xr_value mask)
{
    builder->stage->outputs[XR_OUTPUT_DISCARD] = mask;
}

void xr_output_coverage(xr_builder *builder, xr_value samples)
{
    builder->stage->outputs[XR_OUTPUT_COVERAGE] = samples;
    builder->writes_coverage = true;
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

static const xr_open_loop *innermost(const xr_builder *builder)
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
    if (!builder->turns) {
        builder->turns = xr_cell_create(builder, xr_constant_bits(builder, 0));
        builder->overrun = xr_cell_create(builder, xr_constant_bits(builder, 0));
    }
    const xr_value allowed = innermost(builder)
                                 ? innermost(builder)->active
                                 : xr_append(builder, (xr_instruction){.op = XR_OP_LANE_IN_USE});
    store_all_lanes(builder, running, xr_emit2(builder, XR_OP_AND, xr_cell_load(builder, running), allowed));
    xr_append(builder, (xr_instruction){.op = XR_OP_LOOP, .operands = {running}});

    XR_PUSH(builder->task, builder->loops, builder->place);
    const xr_open_loop loop = {running, xr_cell_load(builder, running), (uint32_t)builder->loops.count,
                               builder->code.count};
    XR_PUSH(builder->task, builder->open_loops, loop);
}

/* The limit on turns is counted by ordinary instructions, lane by lane, so that whether a draw fails does not
 * depend on how its lanes were batched. */
void xr_loop_end(xr_builder *builder)
{
    const xr_open_loop loop = builder->open_loops.items[--builder->open_loops.count];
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
    store_all_lanes(builder, loop.running, xr_emit2(builder, XR_OP_XOR, running, stopped));
    xr_append(builder, (xr_instruction){.op = XR_OP_END_LOOP});
}
