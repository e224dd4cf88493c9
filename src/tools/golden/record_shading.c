/* The part of a draw's record that other draws may share: its program, its render state and its uniforms. As
 * in record.c, goldens keep these words, so none may be changed. */
#include <string.h>

#include "base/bytes.h"
#include "base/path.h"
#include "base/text.h"
#include "core/texture/texture.h"
#include "tools/golden/record.h"
#include "tools/replay/replay.h"
#include "unity/pipeline/builtins.h"
#include "unity/pipeline/loader.h"
#include "unity/shaderlab/code.h"

/* A 4x4 matrix is written out. A larger array gets only a hash. */
enum { MOST_NUMBERS_LISTED = 16 };

typedef struct recorder {
    xr_task *task;
    const xr_frame *frame;
    xr_map *cache;
} recorder;

/* A setting that is not in the table, such as ZTest or Queue, is always written, and can decide any test. */
static void add_setting(xr_task *task, xr_facts *facts, const xrast_setting *setting)
{
    static const struct {
        const char *name, *usual;
        xr_reach reach;
    } settings[] = {
        {"Cull", "Back", XR_REACH_CULLING},          {"ZClip", "On", XR_REACH_SHAPE},
        {"Offset", "0, 0", XR_REACH_TESTS},          {"Blend", "Off", XR_REACH_COLOR},
        {"BlendOp", "Add", XR_REACH_COLOR},          {"ColorMask", "RGBA", XR_REACH_COLOR},
        {"AlphaToMask", "Off", XR_REACH_TESTS},      {"Stencil Ref", "0", XR_REACH_TESTS},
        {"Stencil Comp", "Always", XR_REACH_TESTS},  {"Stencil Pass", "Keep", XR_REACH_TESTS},
        {"Stencil Fail", "Keep", XR_REACH_TESTS},    {"Stencil ZFail", "Keep", XR_REACH_TESTS},
        {"Stencil ReadMask", "255", XR_REACH_TESTS}, {"Stencil WriteMask", "255", XR_REACH_TESTS},
    };
    xr_fact fact = {setting->name, setting->value, XR_REACH_TESTS, .origin = setting->origin};
    const size_t i = xr_index_of(setting->name, XR_WORDS(settings));
    if (i < XR_COUNT(settings)) {
        fact.usual = settings[i].usual;
        fact.reach = settings[i].reach;
    }
    XR_PUSH(task, *facts, fact);
}

/* A texture from a file gets a hash of its texels. A capture, which holds what the frame itself has drawn,
 * and a stock texture are only named. */
static void add_texture(const recorder *writer, xr_fact_writer to, const char *uniform,
                        const xr_texture_use *use, xr_place place)
{
    static const char *const filters[] = {"point", "bilinear", "trilinear"};
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    xr_task *task = writer->task;
    const xr_texels *texels = use->texels;
    const char *name = xr_short_name(task, xr_path_name(texels->name ? texels->name : ""));
    if (!texels->capture && !xr_stock_texture_find(name)) {
        uint32_t *digest = xr_map_slot(task, writer->cache, &texels, sizeof(void *), sizeof *digest);
        *digest = *digest ? *digest : xr_texture_digest(texels->texture);
        name = xr_hashed_text(task, name, *digest);
    }
    if (texels->capture && !place.source) {
        return; /* The engine gives it by its name. */
    }
    const char *sampler = xr_format(task, "%s %s %s", filters[use->sampler.filter],
                                    wraps[xr_wrap_u(use->sampler.wrap)], wraps[xr_wrap_v(use->sampler.wrap)]);
    xr_add_fact(to, uniform, name, NULL, place);
    xr_add_fact(to, xr_format(task, "%s's sampler", uniform), sampler, "bilinear repeat repeat", place);
}

/* A program does not know which of its vectors are colours, so the name decides whether one may read as
 * #rrggbb. Numbers that the value lacks are zeros. */
static const char *uniform_text(xr_task *task, const xrast_uniform *uniform, xr_uniform_value value)
{
    const size_t size = (size_t)uniform->rows * uniform->columns * uniform->elements;
    const size_t count = xr_smaller_size(value.count, size);
    if (size > MOST_NUMBERS_LISTED) {
        return xr_hashed_text(task, xr_format(task, "%zu numbers", size),
                              xr_numbers_digest(value.numbers, count));
    }
    float numbers[MOST_NUMBERS_LISTED] = {0};
    memcpy(numbers, value.numbers, count * sizeof *numbers);
    const bool is_color = strstr(uniform->name, "Color") || strstr(uniform->name, "Tint");
    return is_color ? xr_channels_text(task, numbers, size) : xr_floats_text(task, numbers, size);
}

/* The value as the user gave it, or NULL. A value of a .mat file has no link back to that, so it is found by
 * its place. */
static const xr_value_desc *description_of(const xr_material *material, const xr_scene_value *value)
{
    if (value->usage) {
        return value->usage->given ? &value->usage->given->value : NULL;
    }
    for (; material && value->place.source; material = material->base) {
        for (size_t i = 0; material->given && i < material->given->properties.count; i++) {
            const xr_value_desc *saved = &material->given->properties.items[i].value;
            if (saved->place.source == value->place.source && saved->place.offset == value->place.offset) {
                return saved;
            }
        }
    }
    return NULL;
}

/* A linear scene decodes its colours, but its author knows them as they were typed. */
static xr_uniform_value as_typed(const xr_shading *shading, const xr_scene_value *given, const char *name,
                                 xr_uniform_value value, float room[4])
{
    const xr_property *property = xr_shader_property(shading->material->shader, name);
    if (!given || given->scope != XR_SCOPE_SCENE || !property || property->type != XR_PROPERTY_COLOR) {
        return value;
    }
    if (given == xr_map_get_name(shading->material->defaults, name)) {
        return (xr_uniform_value){property->value, 4, NULL};
    }
    const xr_value_desc *typed = description_of(shading->material, given);
    if (!typed || typed->form > XR_FORM_COLOR || typed->count < 3) {
        return value;
    }
    for (size_t i = 0; i < 4; i++) {
        room[i] = i < typed->count ? (float)typed->numbers[i] : 1;
    }
    return (xr_uniform_value){room, 4, NULL};
}

/* Where the user gave the value: in the scene, or else as a default among the shader's Properties. */
static xr_place place_of_property(const recorder *writer, const xr_shading *shading, const char *name)
{
    const xr_scene_value *given = xr_given_value(writer->frame->scene, shading, name);
    const xr_shader *shader = shading->material->shader;
    const xr_property *property = shader->stock ? NULL : xr_shader_property(shader, name);
    return given && given->place.source ? given->place : property ? property->place : XR_NOWHERE;
}

/* What the engine fills follows from the scene, the camera and the transform, which are recorded instead. */
static void add_uniform(const recorder *writer, xr_facts *facts, const xr_command *draw, size_t index)
{
    const xr_shading *shading = draw->draw.shading;
    const xrast_uniform *uniform = xrast_program_uniform(shading->program, index);
    const xr_scene_value *given = shading->values[index];
    /* Unity keeps the tiling and the offset of the texture _Name in _Name_ST. */
    const bool is_tiling = xr_path_has_extension(uniform->name, "_ST");
    const char *property =
        xr_string_slice(writer->task, uniform->name, strlen(uniform->name) - (is_tiling ? strlen("_ST") : 0));
    const xr_place place =
        given && given->place.source ? given->place : place_of_property(writer, shading, property);
    if ((given && (given->scope > XR_SCOPE_ANIMATED || given == xr_builtin_find(uniform->name))) ||
        (!place.source && xr_starts_with(uniform->name, "unity_"))) {
        return;
    }
    float spare[16];
    const xr_uniform_value value =
        as_typed(shading, given, uniform->name, xr_command_uniform(writer->frame, draw, index, spare), spare);
    const xr_fact_writer to = {writer->task, facts,
                               xr_uniform_may_move_pixels(shading->program, index) ? XR_REACH_SHAPE
                                                                                   : XR_REACH_COLOR};
    const char *name = xr_short_name(to.task, uniform->name);
    if (value.texture) {
        add_texture(writer, to, name, value.texture, place);
    } else {
        xr_add_fact(to, name, uniform_text(to.task, uniform, value), is_tiling ? "(1, 1, 0, 0)" : NULL,
                    place);
    }
}

typedef struct program_facts {
    const char *name, *keywords;
    xr_facts source;
} program_facts;

static const program_facts *describe_program(const recorder *writer, const xr_command *draw)
{
    xr_task *task = writer->task;
    const xr_shading *shading = draw->draw.shading;
    program_facts *program =
        xr_map_slot(task, writer->cache, &shading->program, sizeof(void *), sizeof *program);
    if (!program->name) {
        const char *keywords = xr_pass_program_origin(shading->pass, shading->program)->keywords;
        program->name = xr_hashed_text(task, xr_format(task, "\"%s\"", shading->pass->shader->name),
                                       xr_program_digest(task, shading->program));
        /* The list has a space after its last keyword too. */
        program->keywords = *keywords ? xr_string_slice(task, keywords, strlen(keywords) - 1) : "none";
        program->source = xr_source_digests(task, shading->pass, shading->program);
    }
    return program;
}

/* Draws that share these facts get the same list. Mirroring is the one thing that a draw adds to its
 * shading's state. */
static xr_facts shading_facts(const recorder *writer, const xr_command *draw)
{
    const xr_shading *shading = draw->draw.shading;
    const uintptr_t key[] = {(uintptr_t)shading, (uintptr_t)draw->draw.item->passes,
                             (uintptr_t)draw->draw.state, xr_affine_determinant(draw->draw.to_world) < 0};
    xr_facts *facts = xr_map_slot(writer->task, writer->cache, key, sizeof key, sizeof *facts);
    if (facts->count > 0) {
        return *facts;
    }
    const xrast_history_step *step = xr_command_explain(writer->task, writer->frame, draw);
    const program_facts *program = describe_program(writer, draw);
    const xr_fact_writer to = {writer->task, facts, XR_REACH_SHAPE};
    xr_add_fact(to, XR_PROGRAM_FACT, program->name, NULL,
                shading->pass->shader->stock ? shading->material->place : shading->pass->place);
    xr_add_fact(to, XR_KEYWORDS_FACT, program->keywords, "none", shading->material->place);
    for (size_t i = 0; i < step->setting_count; i++) {
        add_setting(writer->task, facts, &step->settings[i]);
    }
    for (size_t i = 0; i < xrast_program_uniform_count(shading->program); i++) {
        add_uniform(writer, facts, draw, i);
    }
    return *facts;
}

void xr_record_shading(xr_task *task, const xr_frame *frame, xr_map *cache, xr_record_entry *draw)
{
    const recorder writer = {task, frame, cache};
    draw->shading = shading_facts(&writer, draw->command);
    draw->source = describe_program(&writer, draw->command)->source;
}
