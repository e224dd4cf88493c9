#include "support/random_frame.h"

#include <string.h>

#include "base/text.h"
#include "core/adopt.h"
#include "core/color.h"
#include "core/program/stage.h"
#include "support/random_mesh.h"
#include "support/random_program.h"

enum { TEXTURE_COUNT = 5, SHARED_PROGRAMS = 4, CELL_WIDTH = 27, CELL_HEIGHT = 21, CELL_COUNT = 6 };

typedef struct director {
    xr_task *task;
    dice *from;
    frame made;
    bool uses_everything;
    const xrast_texture *operands;
    const xrast_texture *textures[TEXTURE_COUNT];
} director;

static uint8_t roll_stencil(dice *from)
{
    static const uint8_t edges[] = {0, 0, 1, 2, 127, 128, 254, 255};
    return one_in(from, 4) ? (uint8_t)roll_bits(from) : ROLL_ITEM(from, edges);
}

/* Often a depth that a flat triangle has. */
static uint32_t roll_depth(dice *from)
{
    static const uint32_t edges[] = {0, 0x400000, 0x800000, 0xBFFFFF, XRAST_DEPTH_MAX, XRAST_DEPTH_MAX};
    return one_in(from, 4) ? roll_bits(from) >> 8 : ROLL_ITEM(from, edges);
}

static xrast_target *roll_target(const director *by, int32_t width, int32_t height)
{
    xrast_target *target = rig_target(by->task, width, height);
    for (int32_t i = 0; i < width * height; i++) {
        xrast_pixel pixel = {.depth = roll_depth(by->from), .stencil = roll_stencil(by->from)};
        for (int channel = 0; channel < 4; channel++) {
            pixel.color[channel] = (uint8_t)roll_bits(by->from);
        }
        xrast_target_set_pixel(target, i % width, i / width, pixel);
    }
    return target;
}

static xrast_pixel roll_sample(dice *from, const xrast_target_desc *format)
{
    xrast_pixel value = {.depth = xrast_depth_from_number(format, (float)roll_depth(from) / XRAST_DEPTH_MAX)};
    value.stencil = roll_stencil(from);
    for (int channel = 0; channel < 4; channel++) {
        value.color[channel] = (uint8_t)roll_bits(from);
        value.half[channel] =
            one_in(from, 64) ? (uint16_t)roll_bits(from) : xr_half_nearest(roll_float(from, -0.5F, 2));
    }
    return value;
}

/* Half are left as new, so that their stamps are not yet split. */
static xrast_target *roll_formatted_target(const director *by, int32_t width, int32_t height)
{
    dice *from = by->from;
    xrast_target_desc format = {.width = width, .height = height};
    format.color = one_in(from, 12) ? XRAST_COLOR_NONE : (xrast_color_format)roll_below(from, 3);
    format.depth = (xrast_depth_format)roll_below(from, 3);
    format.reversed_z = one_in(from, 2);
    format.shows_srgb = one_in(from, 2);
    format.samples = 1U << roll_below(from, 4);
    xrast_target *target =
        xr_adopt_target(by->task, xrast_target_create_from(&format, by->task->diagnostics));
    for (int32_t i = one_in(from, 2) ? 0 : width * height * (int32_t)format.samples; i-- > 0;) {
        xrast_target_set_sample(target, i % width, i / width % height, (uint32_t)(i / width / height),
                                roll_sample(from, &format));
    }
    return target;
}

static xrast_texture *fill_texture(const director *by, xrast_texture_desc desc)
{
    const size_t count = (size_t)desc.width * (size_t)desc.height * (size_t)desc.layers;
    uint32_t *texels = XR_NEW_ARRAY(by->task, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        texels[i] =
            desc.format == XRAST_TEXEL_FLOAT ? xr_bits_of(roll_any_float(by->from)) : roll_bits(by->from);
    }
    desc.texels = texels;
    return rig_texture(by->task, &desc);
}

static xrast_texture_desc roll_texture_desc(dice *from)
{
    static const int32_t sides[] = {1, 1, 2, 3, 4, 7, 16, 16, 21, 64};
    static const int32_t layers[] = {1, 1, 1, 2, 6};
    return (xrast_texture_desc){.width = ROLL_ITEM(from, sides),
                                .height = ROLL_ITEM(from, sides),
                                .layers = ROLL_ITEM(from, layers),
                                .format = one_in(from, 2) ? XRAST_TEXEL_RGBA8
                                                          : (xrast_texel_format)roll_below(from, 3),
                                .mipmaps = !one_in(from, 4)};
}

static void roll_textures(director *by)
{
    by->operands = fill_texture(by, (xrast_texture_desc){31, 29, 1, XRAST_TEXEL_FLOAT, false, NULL});
    for (int i = 0; i < TEXTURE_COUNT; i++) {
        by->textures[i] = fill_texture(by, roll_texture_desc(by->from));
    }
}

static uniform_setting roll_setting(const director *by, const char *name)
{
    dice *from = by->from;
    uniform_setting setting = {
        .texture = one_in(from, 16) ? NULL : ROLL_ITEM(from, by->textures),
        .sampler = {(xrast_filter)roll_below(from, 3), (xrast_wrap)roll_below(from, 3)}};
    for (size_t i = 0; i < XR_COUNT(setting.numbers); i++) {
        setting.numbers[i] =
            strcmp(name, "matrix") != 0
                ? roll_any_float(from)
                : (float)(i % 5 == 0) + (one_in(from, 4) ? roll_float(from, -0.1F, 0.1F) : 0);
    }
    if (strcmp(name, "operands") == 0) {
        setting.texture = by->operands;
    }
    return setting;
}

static frame_step draw_step(const director *by, xrast_bindings *bindings)
{
    const size_t count = xrast_program_uniform_count(bindings->program);
    uniform_setting *settings = XR_NEW_ARRAY(by->task, uniform_setting, count);
    for (size_t i = 0; i < count; i++) {
        settings[i] = roll_setting(by, xrast_program_uniform(bindings->program, i)->name);
    }
    return (frame_step){.draw = xrast_draw_desc_default(),
                        .bindings = bindings,
                        .settings = settings,
                        .counts = one_in(by->from, 2)};
}

static xrast_stencil_face roll_face(dice *from)
{
    xrast_stencil_op ops[3];
    for (int i = 0; i < 3; i++) {
        ops[i] = one_in(from, 3) ? XRAST_STENCIL_KEEP : (xrast_stencil_op)roll_below(from, 8);
    }
    const xrast_compare compare = one_in(from, 3) ? XRAST_COMPARE_ALWAYS : (xrast_compare)roll_below(from, 8);
    return (xrast_stencil_face){compare, ops[0], ops[1], ops[2]};
}

static xrast_stencil_state roll_stencil_state(dice *from)
{
    xrast_stencil_state stencil = {.reference = roll_stencil(from),
                                   .read_mask = one_in(from, 2) ? 255 : roll_stencil(from),
                                   .write_mask = one_in(from, 2) ? 255 : roll_stencil(from),
                                   .front = roll_face(from)};
    stencil.back = one_in(from, 2) ? stencil.front : roll_face(from);
    return stencil;
}

/* Half are the customary ones, for which a back end may have a path of its own. */
static xrast_blend_equation roll_equation(dice *from)
{
    static const xrast_blend_equation customary[] = {
        {XRAST_FACTOR_SRC_ALPHA, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA, XRAST_BLEND_ADD},
        {XRAST_FACTOR_ONE, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA, XRAST_BLEND_ADD},
        {XRAST_FACTOR_SRC_ALPHA, XRAST_FACTOR_ONE, XRAST_BLEND_ADD},
        {XRAST_FACTOR_ONE, XRAST_FACTOR_ONE, XRAST_BLEND_ADD},
        {XRAST_FACTOR_ONE, XRAST_FACTOR_ZERO, XRAST_BLEND_ADD},
        {XRAST_FACTOR_ZERO, XRAST_FACTOR_ONE, XRAST_BLEND_ADD},
        {XRAST_FACTOR_DST_COLOR, XRAST_FACTOR_ZERO, XRAST_BLEND_ADD},
    };
    const xrast_blend_equation any = {(xrast_blend_factor)roll_below(from, 11),
                                      (xrast_blend_factor)roll_below(from, 11),
                                      (xrast_blend_op)roll_below(from, 5)};
    return one_in(from, 2) ? any : ROLL_ITEM(from, customary);
}

static float roll_offset(dice *from)
{
    return !one_in(from, 4) ? 0 : one_in(from, 8) ? roll_any_float(from) : roll_float(from, -4, 4);
}

static xrast_state roll_state(dice *from)
{
    xrast_state state = xrast_state_default();
    state.cull = (xrast_cull)roll_below(from, 3);
    state.mirrored = one_in(from, 4);
    state.depth =
        (xrast_depth_state){one_in(from, 3) ? XRAST_COMPARE_LEQUAL : (xrast_compare)roll_below(from, 8),
                            !one_in(from, 3), !one_in(from, 5), roll_offset(from), roll_offset(from)};
    if (one_in(from, 2)) {
        state.stencil = roll_stencil_state(from);
    }
    if (!one_in(from, 3)) {
        state.blend.color = roll_equation(from);
        state.blend.alpha = one_in(from, 2) ? state.blend.color : roll_equation(from);
    }
    state.blend.write_mask = one_in(from, 8) ? 0 : one_in(from, 4) ? (uint8_t)roll_below(from, 16) : 15;
    state.blend.srgb = one_in(from, 6);
    return state;
}

/* Partly off the target at times. */
static xrast_rect roll_rect(dice *from, const xrast_target *target)
{
    const int32_t width = xrast_target_width(target);
    const int32_t height = xrast_target_height(target);
    return (xrast_rect){roll_int(from, -width / 4, width / 2), roll_int(from, -height / 4, height / 2),
                        roll_int(from, 1, width), roll_int(from, 1, height)};
}

static xrast_rect roll_viewport(dice *from, const xrast_target *target)
{
    if (one_in(from, 12)) {
        const int32_t side = roll_int(from, 1500, XRAST_MAX_SIDE);
        return (xrast_rect){-roll_int(from, 0, side - 9), -roll_int(from, 0, side - 9), side, side};
    }
    return one_in(from, 3) ? roll_rect(from, target)
                           : (xrast_rect){0, 0, xrast_target_width(target), xrast_target_height(target)};
}

static void roll_blend_constant(dice *from, xrast_blend_state *blend)
{
    xrast_blend_factor *factors[] = {&blend->color.source, &blend->color.destination, &blend->alpha.source,
                                     &blend->alpha.destination};
    for (int i = 0; i < 4; i++) {
        blend->constant[i] = one_in(from, 8) ? roll_any_float(from) : roll_float(from, 0, 1);
        if (one_in(from, 2)) {
            *factors[i] = (xrast_blend_factor)(XRAST_FACTOR_CONSTANT_COLOR + roll_below(from, 4));
        }
    }
}

static void roll_index_range(dice *from, xrast_draw_desc *draw)
{
    static const uint32_t steps[] = {3, 2, 1, 1};
    const size_t step = steps[xrast_mesh_topology(draw->mesh)];
    const uint32_t primitives = (uint32_t)xrast_mesh_triangle_count(draw->mesh);
    const uint32_t first = roll_below(from, primitives);
    draw->first_index = step * first;
    draw->index_count = step * roll_below(from, primitives - first + 1);
}

static void roll_further_settings(dice *from, const xrast_target *target, xrast_draw_desc *draw)
{
    xrast_state *state = &draw->state;
    state->front_face = (xrast_winding)roll_below(from, 2);
    state->fill = one_in(from, 8) ? XRAST_FILL_WIREFRAME : XRAST_FILL_SOLID;
    state->alpha_to_coverage = one_in(from, 6);
    state->flip_y = one_in(from, 6);
    draw->instances = one_in(from, 8) ? 3 : 1;
    if (one_in(from, 8)) {
        roll_blend_constant(from, &state->blend);
    }
    if (one_in(from, 6)) {
        draw->scissor = roll_rect(from, target);
    }
    if (one_in(from, 6)) {
        draw->depth_range[0] = roll_float(from, 0, 1);
        draw->depth_range[1] = roll_float(from, 0, 1);
    }
    if (one_in(from, 5)) {
        roll_index_range(from, draw);
    }
}

static frame_step roll_draw(const director *by, xrast_bindings *bindings, const xrast_target *target,
                            bool is_small)
{
    static const mesh_style styles[] = {MESH_AWKWARD, MESH_AWKWARD, MESH_AWKWARD, MESH_DUST, MESH_TAME};
    frame_step step = draw_step(by, bindings);
    xrast_rect *viewport = &step.draw.viewport;
    step.draw.state = roll_state(by->from);
    *viewport = is_small ? roll_rect(by->from, target) : roll_viewport(by->from, target);
    mesh_style style = one_in(by->from, 24) ? MESH_GRID : ROLL_ITEM(by->from, styles);
    if (is_small) {
        viewport->width = viewport->height = roll_int(by->from, 1, 9);
        style = MESH_AWKWARD;
    }
    const xrast_topology topology = by->uses_everything && one_in(by->from, 4)
                                        ? (xrast_topology)roll_below(by->from, 4)
                                        : XRAST_TOPOLOGY_TRIANGLES;
    step.draw.mesh = roll_mesh_of(by->task, by->from, style, topology, viewport->width, viewport->height);
    if (by->uses_everything) {
        roll_further_settings(by->from, target, &step.draw);
    }
    return step;
}

static frame_step roll_clear(dice *from, const xrast_target *target)
{
    frame_step step = {.kind = STEP_CLEAR, .clear = xrast_clear_desc_default()};
    step.clear.buffers = one_in(from, 2) ? XRAST_BUFFER_ALL : roll_below(from, 8);
    if (one_in(from, 2)) {
        step.clear.area = roll_rect(from, target);
    }
    for (int channel = 0; channel < 4; channel++) {
        step.clear.color[channel] = roll_any_float(from);
    }
    step.clear.depth = roll_depth(from);
    step.clear.stencil = roll_stencil(from);
    return step;
}

/* Later draws may sample the copy. A second copy to the same texture must wait for them. */
static frame_step roll_copy(director *by, const xrast_target *target, xrast_texture **texture)
{
    const int32_t width = xrast_target_width(target);
    const int32_t height = xrast_target_height(target);
    if (!*texture) {
        xrast_texture_desc desc = roll_texture_desc(by->from);
        desc.width = roll_int(by->from, 1, width);
        desc.height = roll_int(by->from, 1, height);
        desc.layers = 1;
        if (by->uses_everything) {
            desc.format =
                xrast_target_color(target) ? (xrast_texel_format)roll_below(by->from, 4) : XRAST_TEXEL_FLOAT;
        }
        by->textures[0] = by->textures[1] = *texture = rig_texture(by->task, &desc);
    }
    const xrast_texture_desc desc = xrast_texture_describe(*texture);
    return (frame_step){.kind = STEP_COPY,
                        .copy = *texture,
                        .copy_x = roll_int(by->from, 0, width - desc.width),
                        .copy_y = roll_int(by->from, 0, height - desc.height)};
}

static xrast_bindings *roll_bindings(const director *by, uint32_t most_steps, bool hashes)
{
    const program_recipe recipe = {roll_below(by->from, most_steps / 2), roll_below(by->from, most_steps),
                                   hashes, one_in(by->from, 4), one_in(by->from, 6)};
    return rig_bindings(by->task, roll_program(by->task, by->from, &recipe));
}

/* Its colour depends on its instance, its primitive, its coverage and a centroid varying. */
static xrast_bindings *coverage_bindings(xr_task *task, bool writes_coverage)
{
    xr_builder *builder = xr_builder_create(task);
    const xr_value instance =
        xr_emit1(builder, XR_OP_UINT_TO_FLOAT, xr_input(builder, XR_INPUT_INSTANCE_INDEX));
    xr_value position[4];
    for (uint32_t i = 0; i < 4; i++) {
        position[i] = xr_input(builder, 4 * XRAST_ATTRIBUTE_POSITION + i);
    }
    position[0] = xr_emit2(builder, XR_OP_ADD, position[0],
                           xr_emit2(builder, XR_OP_MUL, instance, xr_constant(builder, 0.1F)));
    xr_output(builder, XR_OUTPUT_POSITION, position, 4);
    const uint32_t varyings[] = {xr_output_varying(builder, position[0], XRAST_INTERPOLATE_PERSPECTIVE),
                                 xr_output_varying(builder, position[1], XRAST_INTERPOLATE_CENTROID)};
    xr_builder_begin_fragment(builder);
    const xr_value centroid = xr_varying(builder, varyings[1]);
    const xr_value parts[] = {xr_emit1(builder, XR_OP_FLOAT_BITS, xr_varying(builder, varyings[0])),
                              xr_emit1(builder, XR_OP_FLOAT_BITS, centroid),
                              xr_emit1(builder, XR_OP_FLOAT_BITS, xr_emit1(builder, XR_OP_DDX, centroid)),
                              xr_input(builder, XR_FRAGMENT_PRIMITIVE),
                              xr_input(builder, XR_FRAGMENT_COVERAGE)};
    xr_value hash = xr_constant_bits(builder, 1);
    for (size_t i = 0; i < XR_COUNT(parts); i++) {
        hash = xr_emit2(builder, XR_OP_INT_MUL, xr_emit2(builder, XR_OP_XOR, hash, parts[i]),
                        xr_constant_bits(builder, 0x9E3779B1U));
    }
    output_word(builder, hash);
    if (writes_coverage) {
        xr_output(builder, XR_OUTPUT_COVERAGE,
                  &(xr_value){xr_emit2(builder, XR_OP_UINT_SHIFT_RIGHT, hash, xr_constant_bits(builder, 13))},
                  1);
    }
    return rig_bindings(task, xr_builder_finish(builder));
}

static int32_t roll_side(dice *from)
{
    static const int32_t edges[] = {1, 2, 3, 5, 63, 64, 65, 127, 128, 129};
    return one_in(from, 3) ? ROLL_ITEM(from, edges) : roll_int(from, 20, 150);
}

static void roll_scene_steps(director *by)
{
    xrast_bindings *programs[SHARED_PROGRAMS];
    for (int i = 0; i < SHARED_PROGRAMS; i++) {
        programs[i] = roll_bindings(by, 4, i == 0);
    }
    if (by->uses_everything) {
        programs[1] = coverage_bindings(by->task, one_in(by->from, 3));
        programs[2] = rig_flat_color(by->task, (const float[4]){0});
    }
    xrast_texture *copies[FRAME_TARGETS] = {0};
    const bool is_crowd = one_in(by->from, 8);
    for (int32_t left = is_crowd ? 300 : roll_int(by->from, 4, 12); left > 0; left--) {
        const int which = one_in(by->from, is_crowd ? 200 : 8);
        const xrast_target *target = by->made.starts[which];
        const uint32_t choice = roll_below(by->from, is_crowd ? 400 : 16);
        frame_step step = {.kind = STEP_FINISH};
        if (choice > 4) {
            step = roll_draw(by, ROLL_ITEM(by->from, programs), target, is_crowd);
        } else if (choice > 0) {
            step = choice > 2 ? roll_clear(by->from, target) : roll_copy(by, target, &copies[which]);
        }
        step.target = which;
        XR_PUSH(by->task, by->made.steps, step);
    }
}

frame roll_scene_frame(xr_task *task, uint32_t seed)
{
    director by = {.task = task, .from = &(dice){seed}, .made.seed = seed};
    const int32_t sides[] = {roll_side(by.from), roll_side(by.from), roll_int(by.from, 1, 70)};
    by.made.starts[0] = roll_target(&by, sides[0], sides[1]);
    by.made.starts[1] = roll_target(&by, sides[2], 19);
    roll_textures(&by);
    roll_scene_steps(&by);
    return by.made;
}

frame roll_format_frame(xr_task *task, uint32_t seed)
{
    director by = {.task = task, .from = &(dice){seed}, .made.seed = seed, .uses_everything = true};
    const int32_t sides[] = {roll_side(by.from), roll_int(by.from, 1, 80), roll_int(by.from, 1, 40)};
    by.made.starts[0] = roll_formatted_target(&by, sides[0], sides[1]);
    by.made.starts[1] = roll_formatted_target(&by, sides[2], 19);
    roll_textures(&by);
    roll_scene_steps(&by);
    return by.made;
}

frame roll_program_frame(xr_task *task, uint32_t seed)
{
    director by = {.task = task, .from = &(dice){seed}, .made.seed = seed};
    by.made.starts[0] = rig_target(task, CELL_COUNT * CELL_WIDTH, CELL_HEIGHT);
    by.made.starts[1] = rig_target(task, 1, 1);
    roll_textures(&by);
    for (int32_t i = 0; i < CELL_COUNT; i++) {
        frame_step step = draw_step(&by, roll_bindings(&by, i % 2 ? 40 : 8, true));
        step.draw.state.cull = XRAST_CULL_OFF;
        step.draw.viewport = (xrast_rect){i * CELL_WIDTH, 0, CELL_WIDTH, CELL_HEIGHT};
        step.draw.mesh = roll_mesh(task, by.from, MESH_TAME, CELL_WIDTH, CELL_HEIGHT);
        XR_PUSH(task, by.made.steps, step);
    }
    return by.made;
}

frame roll_empty_frame(xr_task *task, uint32_t seed, int32_t width, int32_t height)
{
    const director by = {.task = task, .from = &(dice){seed}};
    return (frame){.seed = seed, .starts = {roll_target(&by, width, height), rig_target(task, 1, 1)}};
}

/* The statements may read `at`, the clip position as a varying, and `numbers`. */
static xrast_bindings *plain_bindings(xr_task *task, const char *statements)
{
    return rig_hlsl(task,
                    xr_format(task,
                              "float4 numbers;\n"
                              "float4 vert(float4 p : POSITION, out float4 at : AT) : SV_Position {\n"
                              "    return at = p;\n"
                              "}\n"
                              "float4 frag(float4 at : AT, float4 p : SV_Position) : SV_Target { %s }\n",
                              statements));
}

void add_random_draws(xr_task *task, frame *to, const xrast_mesh *mesh, xrast_rect viewport)
{
    static const char *const plain[] = {"return numbers;", "return float4(numbers.rgb, at.x);",
                                        "clip(frac(at.x * 9) - 0.3); return frac(at * 7);",
                                        "clip(numbers.x); return at;"};
    director by = {.task = task, .from = &(dice){(uint64_t)to->seed << 32 | to->steps.count}};
    roll_textures(&by);
    frame_step step = draw_step(&by, one_in(by.from, 3) ? roll_bindings(&by, 4, true)
                                                        : plain_bindings(task, ROLL_ITEM(by.from, plain)));
    step.draw = (xrast_draw_desc){.mesh = mesh, .state = roll_state(by.from), .viewport = viewport};
    XR_PUSH(task, to->steps, step);

    step = draw_step(&by, plain_bindings(task, "return asuint(at * p.z) % 251 / 255.0;"));
    step.draw.mesh = mesh;
    step.draw.viewport = viewport;
    xrast_state *state = &step.draw.state;
    state->cull = XRAST_CULL_OFF;
    state->depth.compare = XRAST_COMPARE_ALWAYS;
    state->stencil.front.pass = XRAST_STENCIL_INCR_WRAP;
    state->stencil.back.pass = XRAST_STENCIL_INVERT;
    state->blend.color = state->blend.alpha = (xrast_blend_equation){
        XRAST_FACTOR_ONE_MINUS_DST_COLOR, XRAST_FACTOR_ONE_MINUS_SRC_COLOR, XRAST_BLEND_ADD};
    XR_PUSH(task, to->steps, step);
}
