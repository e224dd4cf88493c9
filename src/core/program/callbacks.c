/* Shaders that are C functions. Each stage is an ordinary program that gathers its inputs as ARGUMENTs, makes
 * one CALL, and passes on the RESULTs, so neither back end needs a path of its own for them. */
#include "base/bytes.h"
#include "base/text.h"
#include "core/program/builder.h"
#include "core/simd/scalar.h"

/* A call's arguments are the stage's inputs, and its results the stage's outputs, each under its own number
 * (stage.h). The results then take the arguments' place. */
typedef struct call_lane {
    uint32_t *words;
    size_t stride;
} call_lane;

struct xrast_textures {
    const xr_texture_binding *bindings;
    uint32_t count, varying_count;
};

static void read_numbers(call_lane lane, size_t first, size_t count, float *numbers)
{
    for (size_t i = 0; i < count; i++) {
        numbers[i] = xr_float_of(lane.words[(first + i) * lane.stride]);
    }
}

static void write_numbers(call_lane lane, size_t first, size_t count, const float *numbers)
{
    for (size_t i = 0; i < count; i++) {
        lane.words[(first + i) * lane.stride] = xr_bits_of(numbers[i]);
    }
}

static void call_vertex(const xrast_program_desc *desc, xrast_vertex *vertex, call_lane lane)
{
    float *const attributes[] = {vertex->position, vertex->normal, vertex->tangent, vertex->color};
    for (size_t i = 0; i < XR_ATTRIBUTE_COUNT; i++) {
        read_numbers(lane, 4 * i, 4,
                     i < XRAST_ATTRIBUTE_TEXCOORD0 ? attributes[i]
                                                   : vertex->texcoord[i - XRAST_ATTRIBUTE_TEXCOORD0]);
    }
    vertex->index = lane.words[XR_INPUT_VERTEX_INDEX * lane.stride];
    vertex->instance = lane.words[XR_INPUT_INSTANCE_INDEX * lane.stride];
    memcpy(vertex->clip_position, vertex->position, sizeof vertex->position);
    memset(vertex->varyings, 0, desc->varying_count * sizeof(float));
    desc->vertex(vertex);
    write_numbers(lane, XR_OUTPUT_POSITION, 4, vertex->clip_position);
    write_numbers(lane, XR_OUTPUT_VARYINGS, desc->varying_count, vertex->varyings);
}

static void call_fragment(const xrast_program_desc *desc, xrast_fragment fragment, call_lane lane)
{
    read_numbers(lane, XR_FRAGMENT_X, 1, &fragment.x);
    read_numbers(lane, XR_FRAGMENT_Y, 1, &fragment.y);
    read_numbers(lane, XR_FRAGMENT_DEPTH, 1, &fragment.depth);
    read_numbers(lane, XR_FRAGMENT_W, 1, &fragment.w);
    fragment.primitive = lane.words[XR_FRAGMENT_PRIMITIVE * lane.stride];
    fragment.front_facing = lane.words[XR_FRAGMENT_FRONT * lane.stride] != 0;
    desc->fragment(&fragment);
    write_numbers(lane, XR_OUTPUT_COLOR, 4, fragment.color);
    write_numbers(lane, XR_OUTPUT_DEPTH, 1, &fragment.depth);
    lane.words[XR_OUTPUT_DISCARD * lane.stride] = fragment.discard ? UINT32_MAX : 0;
}

/* A quad's lanes are its top left, top right, bottom left and bottom right pixels. A pixel's derivatives are
 * the differences along its own row and its own column, with y going up. */
static void call_quad(const xrast_program_desc *desc, xrast_fragment fragment, call_lane quad)
{
    float varyings[4][XRAST_MAX_VARYINGS], ddx[2][XRAST_MAX_VARYINGS], ddy[2][XRAST_MAX_VARYINGS];
    for (size_t lane = 0; lane < 4; lane++) {
        read_numbers((call_lane){quad.words + lane, quad.stride}, XR_INPUT_VARYINGS, desc->varying_count,
                     varyings[lane]);
    }
    for (size_t i = 0; i < desc->varying_count; i++) {
        for (size_t k = 0; k < 2; k++) {
            ddx[k][i] = varyings[2 * k + 1][i] - varyings[2 * k][i];
            ddy[k][i] = varyings[k][i] - varyings[k + 2][i];
        }
    }
    for (size_t lane = 0; lane < 4; lane++) {
        fragment.varyings = varyings[lane];
        fragment.ddx = ddx[lane / 2];
        fragment.ddy = ddy[lane % 2];
        call_fragment(desc, fragment, (call_lane){quad.words + lane, quad.stride});
    }
}

void xr_call_shader(const xr_call *call)
{
    const xrast_program_desc *desc = &call->program->callbacks;
    const xrast_textures textures = {call->textures, desc->texture_count, desc->varying_count};
    if (call->is_fragment) {
        const xrast_fragment first = {.uniforms = call->uniforms, .textures = &textures, .color[3] = 1};
        for (size_t lane = 0; lane < call->lanes; lane += 4) {
            call_quad(desc, first, (call_lane){call->words + lane, call->stride});
        }
        return;
    }
    for (size_t lane = 0; lane < call->lanes; lane++) {
        xrast_vertex vertex; /* Mostly varyings that are not in use, so it is not cleared. */
        vertex.uniforms = call->uniforms;
        vertex.textures = &textures;
        call_vertex(desc, &vertex, (call_lane){call->words + lane, call->stride});
    }
}

void xrast_sample_level(const xrast_textures *textures, uint32_t texture, float u, float v, float layer,
                        float level, float color[4])
{
    if (!textures || texture >= textures->count) {
        memset(color, 0, 4 * sizeof *color);
        return;
    }
    const uint32_t access = xr_access_pack((xr_texture_access){.slot = (uint8_t)texture});
    const xr_texture_binding binding = xr_access_binding(access, textures->bindings);
    xr_texture_sample(&binding, u, v, level, layer, color);
}

void xrast_sample(const xrast_fragment *fragment, uint32_t texture, uint32_t uv, float color[4])
{
    const xrast_textures *textures = fragment ? fragment->textures : NULL;
    if (!textures || texture >= textures->count || (uint64_t)uv + 1 >= textures->varying_count) {
        memset(color, 0, 4 * sizeof *color);
        return;
    }
    const float *ddx = fragment->ddx + uv, *ddy = fragment->ddy + uv;
    const float level = xr_texture_lod(textures->bindings[texture].texture, ddx[0], ddx[1], ddy[0], ddy[1]);
    xrast_sample_level(textures, texture, fragment->varyings[uv], fragment->varyings[uv + 1], 0, level,
                       color);
}

static void pass_argument(xr_builder *builder, uint32_t number, xr_value value)
{
    xr_append(builder, (xr_instruction){XR_OP_ARGUMENT, number, {value}});
}

static void output_results(xr_builder *builder, xr_value call, uint32_t first, uint32_t count)
{
    for (uint32_t i = first; i < first + count; i++) {
        const xr_value result = xr_append(builder, (xr_instruction){XR_OP_RESULT, i, {call}});
        xr_output(builder, i, &result, 1);
    }
}

static void write_vertex_stage(xr_builder *builder, const xrast_program_desc *desc)
{
    for (uint32_t i = 0; i < XR_VERTEX_INPUT_COUNT; i++) {
        pass_argument(builder, i, xr_input(builder, i));
    }
    const xr_value call = xr_append(builder, (xr_instruction){.op = XR_OP_CALL});
    output_results(builder, call, XR_OUTPUT_POSITION, 4);
    for (uint32_t i = 0; i < desc->varying_count; i++) {
        const xr_instruction result = {XR_OP_RESULT, XR_OUTPUT_VARYINGS + i, {call}};
        xr_output_varying(builder, xr_append(builder, result),
                          desc->interpolation ? desc->interpolation[i] : XRAST_INTERPOLATE_PERSPECTIVE);
    }
}

static void write_fragment_stage(xr_builder *builder, const xrast_program_desc *desc)
{
    xr_builder_begin_fragment(builder);
    for (uint32_t i = 0; i <= XR_FRAGMENT_PRIMITIVE; i++) {
        pass_argument(builder, i, xr_input(builder, i));
    }
    for (uint32_t i = 0; i < desc->varying_count; i++) {
        pass_argument(builder, XR_INPUT_VARYINGS + i, xr_varying(builder, i));
    }
    const xr_value call = xr_append(builder, (xr_instruction){.op = XR_OP_CALL, .detail = true});
    output_results(builder, call, XR_OUTPUT_COLOR, 4);
    output_results(builder, call, XR_OUTPUT_DISCARD, 1);
    if (desc->writes_depth) {
        output_results(builder, call, XR_OUTPUT_DEPTH, 1);
    }
}

static void check_limit(xr_task *task, const char *field, size_t value, size_t limit)
{
    if (value > limit) {
        xr_fail(task, XR_NOWHERE, "bad-argument", "the program's %s is %zu, and may be at most %zu", field,
                value, limit);
    }
}

static void check_desc(xr_task *task, const xrast_program_desc *desc)
{
    if (!desc || !desc->vertex || !desc->fragment) {
        xr_fail(task, XR_NOWHERE, "bad-argument",
                "a program needs a vertex function and a fragment function");
    }
    check_limit(task, "varying_count", desc->varying_count, XRAST_MAX_VARYINGS);
    check_limit(task, "texture_count", desc->texture_count, XR_MAX_TEXTURES);
    check_limit(task, "uniform_size", desc->uniform_size, XR_MAX_UNIFORM_SLOTS * sizeof(float));
    for (uint32_t i = 0; i < desc->varying_count && desc->interpolation; i++) {
        check_limit(task, "interpolation", (size_t)desc->interpolation[i], XRAST_INTERPOLATE_SCREEN_CENTROID);
    }
}

typedef struct creation {
    const xrast_program_desc *desc;
    xrast_program *program;
} creation;

static void create(xr_task *task, void *data)
{
    creation *job = data;
    check_desc(task, job->desc);
    xr_builder *builder = xr_builder_create(task);
    builder->program.callbacks = *job->desc;
    builder->program.callbacks.interpolation = NULL;
    /* The user's struct of uniforms is kept, as bytes, in the slots that a compiled shader has for
     * numbers. */
    builder->program.number_slots = (uint32_t)xr_divide_up(job->desc->uniform_size, sizeof(float));
    for (uint32_t i = 0; i < job->desc->texture_count; i++) {
        xr_declare_texture(builder, xr_format(task, "texture%u", (unsigned)i), XRAST_UNIFORM_TEXTURE_2D,
                           XR_NOWHERE);
    }
    write_vertex_stage(builder, job->desc);
    write_fragment_stage(builder, job->desc);
    job->program = xr_builder_finish(builder);
}

xrast_program *xrast_program_create(const xrast_program_desc *desc, xrast_diagnostics *diagnostics)
{
    creation job = {.desc = desc};
    xr_task_run_once(diagnostics, create, &job);
    return job.program;
}
