/* One pass with one material: its render state, the variant of its program, and a value for each uniform.
 * Names are looked up here, once, so that a frame only follows pointers. */
#include <string.h>

#include "core/program/stage.h"
#include "unity/pipeline/builtins.h"
#include "unity/pipeline/loader.h"

/* Values by name. */

static void mark_read(const xr_scene_value *value)
{
    if (value && value->usage) {
        value->usage->read = true;
    }
}

/* The value then counts as read, and so do those of shared materials that an object's own one hides. */
static const xr_scene_value *read_value(xr_loader *loader, const xr_shading *shading, const char *name)
{
    const xrast_scene *scene = loader->scene;
    xr_map_add_name(loader->keeper, &loader->assets->names_read, name);
    const xr_scene_value *value = xr_given_value(scene, shading, name);
    const xr_scene_value *global = xr_values_find(&scene->globals, name);
    mark_read(value);
    for (const xr_material *base = shading->material->base; value && base; base = base->base) {
        mark_read(xr_values_find(&base->values, name));
    }
    if (global && global != value) {
        global->usage->hidden = true;
    }
    return value;
}

/* Render state. */

typedef struct lookup {
    const xrast_scene *scene;
    const xr_shading *shading;
    xr_loader *loader;   /* while planning */
    const xr_pose *pose; /* for a frame */
    bool *read_animated;
} lookup;

/* Only planning records what was read; a frame must leave the scene as it is. */
static bool find_property(const void *user, const char *name, xr_property_value *found)
{
    const lookup *from = user;
    const xr_scene_value *value = from->loader ? read_value(from->loader, from->shading, name)
                                               : xr_given_value(from->scene, from->shading, name);
    value = value ? value : xr_builtin_constant(name);
    if (!value) {
        return false;
    }
    if (value->usage && from->loader) {
        value->usage->decides = true;
    }
    const bool animated = value->scope == XR_SCOPE_ANIMATED;
    *from->read_animated |= animated;
    found->place = value->place;
    if (value->kind == XR_VALUE_NUMBERS) {
        found->number = animated && from->pose ? from->pose->numbers[value->offset] : value->numbers[0];
    } else {
        found->word = value->kind == XR_VALUE_WORD ? value->word : value->texture->texels->name;
    }
    return true;
}

/* The pass's own state, and then what its role imposes. Normals and screen shadows are data, so they are
 * never stored as sRGB. */
static xrast_state resolve_state(xr_task *task, const lookup *from)
{
    const xrast_draw_role role = from->shading->role;
    xrast_state state =
        xr_state_resolve(task, from->shading->settings, (xr_property_lookup){find_property, from});
    state.blend.srgb =
        from->scene->linear && role != XRAST_ROLE_DEPTH_NORMALS && role != XRAST_ROLE_SCREEN_SHADOWS;
    if (role == XRAST_ROLE_SHADOW) {
        /* The filter reads texels to the side, where a sloping surface would otherwise shadow itself. */
        state.depth.offset_factor += (float)xr_shadow_reach(from->scene) + 0.5F;
        state.depth.offset_units += 1;
        /* A caster before the near plane is flattened onto it, and so still casts its shadow. */
        state.depth.clip = false;
    }
    if (xr_role_is_depth_only(role)) {
        state.blend.write_mask = 0;
    } else if (role == XRAST_ROLE_EFFECT) {
        state.cull = XRAST_CULL_OFF;
        state.depth = (xrast_depth_state){.compare = XRAST_COMPARE_ALWAYS};
    }
    return state;
}

xrast_state xr_shading_state(xr_task *task, const xrast_scene *scene, const xr_shading *shading,
                             const xr_pose *pose)
{
    return resolve_state(task, &(const lookup){scene, shading, NULL, pose, &(bool){false}});
}

/* Goes from the latest edit back. `edited` stays NULL until one applies to the pass. */
static void apply_edits(xr_loader *loader, const xr_shading *shading, const xr_state_edit *edit,
                        xr_pass_state **edited)
{
    for (; edit; edit = edit->earlier) {
        if (edit->pass && !xr_pass_is_named(shading->pass, shading->pass_index, edit->pass)) {
            continue;
        }
        if (!*edited) {
            xr_spend(loader, XR_BUDGET_UNIFORMS, sizeof **edited / sizeof(xr_scene_value *),
                     shading->material->place);
            *edited = XR_NEW(loader->task, xr_pass_state);
        }
        xr_state_underlay(*edited, edit->changes);
        if (edit->usage) {
            edit->usage->read = true;
        }
    }
}

/* A material's edits are for its own shader's visible passes, so they reach neither a replacement nor a pass
 * for depth. */
static const xr_pass_state *edited_settings(xr_loader *loader, const xr_render_pass *render_pass,
                                            const xr_shading *shading)
{
    xr_pass_state *edited = NULL;
    apply_edits(loader, shading, render_pass->edits, &edited);
    if (!render_pass->replacement && !xr_role_is_depth_only(render_pass->role)) {
        for (const xr_material *material = shading->material; material; material = material->base) {
            apply_edits(loader, shading, material->edits, &edited);
        }
    }
    if (edited) {
        xr_state_underlay(edited, &shading->pass->state);
    }
    return edited ? edited : &shading->pass->state;
}

/* The program. */

/* Also notes, by the address of its text, each one that some pass declares: the others get a warning. */
static void add_keywords(xr_loader *loader, const xr_pass *pass, const xr_placed_texts *keywords)
{
    for (size_t i = 0; i < keywords->count; i++) {
        const char *const *text = &keywords->items[i].text;
        XR_PUSH(loader->task, loader->keywords, *text);
        if (!xr_map_get(&loader->read_keywords, text, sizeof *text) &&
            xr_pass_declares_keyword(loader->task, pass, *text)) {
            xr_map_put(loader->task, &loader->read_keywords, text, sizeof *text, loader);
        }
    }
}

/* URP's lit passes read the shadow map themselves. In the built-in pipeline only the draw of screen shadows
 * does, and lit passes read its result. */
static void add_engine_keywords(xr_loader *loader, const xr_render_pass *render_pass,
                                const xr_shading *shading)
{
    static const char *const fogs[] = {
        [XR_FOG_LINEAR] = "FOG_LINEAR", [XR_FOG_EXP] = "FOG_EXP", [XR_FOG_EXP2] = "FOG_EXP2"};
    const xrast_scene *scene = loader->scene;
    const bool urp = scene->pipeline == XR_PIPELINE_URP;
    const xr_light_desc *light = scene->lights.items->given;
    const bool reads_map = shading->receives_shadows ? urp : render_pass->role == XRAST_ROLE_SCREEN_SHADOWS;
    const char *map_keyword =
        light->shadow_cascades > 1 ? "_MAIN_LIGHT_SHADOWS_CASCADE" : "_MAIN_LIGHT_SHADOWS";
    const char *const keywords[] = {
        render_pass->keyword,
        render_pass->role <= XRAST_ROLE_REDRAW ? fogs[scene->given->fog.mode] : NULL,
        urp && scene->lights.count > 1 ? "_ADDITIONAL_LIGHTS" : NULL,
        reads_map                   ? map_keyword
        : shading->receives_shadows ? "SHADOWS_SCREEN"
                                    : NULL,
        reads_map && light->shadows == XR_SHADOWS_SOFT ? "_SHADOWS_SOFT" : NULL,
    };
    for (size_t i = 0; i < XR_COUNT(keywords); i++) {
        if (keywords[i]) {
            XR_PUSH(loader->task, loader->keywords, keywords[i]);
        }
    }
}

/* What is worked out once for each program. */
typedef struct program_plan {
    uint32_t index; /* in the frame's resources */
    bool reads_tangents, reads_projection;
    const xr_scene_value **builtins; /* for each uniform, or NULL */
} program_plan;

static const program_plan *plan_program(xr_loader *loader, const xrast_program *program)
{
    program_plan *plan = xr_map_slot(loader->task, &loader->programs, &program, sizeof program, sizeof *plan);
    if (!plan->builtins) {
        xr_frame_resources *resources = &loader->scene->resources;
        const size_t count = xrast_program_uniform_count(program);
        plan->index = (uint32_t)resources->programs.count;
        plan->reads_tangents = xrast_program_reads_attribute(program, XRAST_ATTRIBUTE_TANGENT);
        plan->builtins = XR_NEW_ARRAY(loader->task, const xr_scene_value *, count);
        for (size_t i = 0; i < count; i++) {
            plan->builtins[i] = xr_builtin_find(xrast_program_uniform(program, i)->name);
            plan->reads_projection |= xr_builtin_is_projection(plan->builtins[i]);
        }
        XR_PUSH(loader->task, resources->programs, program);
    }
    return plan;
}

typedef struct compilation {
    const xr_pass *pass;
    xr_variant variant;
    const xrast_program *program;
} compilation;

static void compile_for_opengl(xr_task *task, void *data)
{
    compilation *job = data;
    job->variant.direct3d = false;
    job->program = xr_pass_program(task, job->pass, &job->variant);
}

/* Under Direct3D, Unity draws into a texture upside down, by negating the projection's y, so that v = 0 is
 * its bottom as in any other texture. Shaders make up for that through _ProjectionParams.x and
 * UNITY_UV_STARTS_AT_TOP. So clip space has y down for a program that uses the projection, and for an effect
 * whose corners or UVs change with the platform. Any other program makes its positions unaware of this, and
 * is drawn as on the screen itself. */
static bool is_flipped(xr_task *task, const xr_shading *shading, const xr_variant *variant, bool projects)
{
    if (projects || shading->role != XRAST_ROLE_EFFECT) {
        return projects;
    }
    compilation job = {shading->pass, *variant, NULL};
    if (xr_task_try(task, xr_make_diagnostics(task), compile_for_opengl, &job)) {
        return true;
    }
    const xr_stage *own = &shading->program->optimised.vertex;
    const xr_stage *other = &job.program->optimised.vertex;
    return own->count != other->count || memcmp(own->code, other->code, own->count * sizeof *own->code) != 0;
}

/* Gathers the keywords of the scene, the engine and the material, and gets that variant of the pass. */
static const program_plan *compile(xr_loader *loader, const xr_render_pass *render_pass, xr_shading *shading)
{
    const xrast_scene *scene = loader->scene;
    loader->keywords.count = 0;
    add_keywords(loader, shading->pass, &scene->given->keywords);
    add_engine_keywords(loader, render_pass, shading);
    add_keywords(loader, shading->pass, &shading->material->keywords);
    xr_spend(loader, XR_BUDGET_UNIFORMS, loader->keywords.count, shading->material->place);
    const xr_variant variant = {
        .pipeline = scene->pipeline,
        .linear = scene->linear,
        .sky_light = scene->given->ambient_mode != XR_AMBIENT_FLAT || scene->given->sky_material ||
                     scene->given->probes.count > 0,
        .saved = shading->material->given && shading->material->given->saved && !render_pass->replacement,
        .direct3d = xr_is_direct3d(scene),
        .light = shading->light_type,
        .keywords = loader->keywords.items,
        .keyword_count = loader->keywords.count,
        .material_shader = shading->material->shader,
        .properties = {find_property, &(const lookup){scene, shading, loader, NULL, &(bool){false}}},
    };
    shading->program = xr_pass_program(loader->task, shading->pass, &variant);
    const program_plan *plan = plan_program(loader, shading->program);
    shading->program_index = plan->index;
    shading->reads_tangents = plan->reads_tangents;
    shading->flipped =
        xr_is_direct3d(scene) && is_flipped(loader->task, shading, &variant, plan->reads_projection);
    return plan;
}

/* Uniforms. */

static const xr_scene_value zero = {.numbers = (float[]){0}, .count = 1};

/* A texture's NAME_HDR: the decoding that changes nothing. */
static const xr_scene_value plain_hdr = {.numbers = (float[]){1, 1}, .count = 2};

/* NULL unless it is of that kind. A default of another kind belongs to another shader's property. */
static const xr_scene_value *given_as(xr_loader *loader, const xr_shading *shading, const char *name,
                                      xr_value_kind kind)
{
    const xr_scene_value *value = read_value(loader, shading, name);
    if (value && value->usage && shading->pass->shader != shading->material->shader &&
        xr_is_plain_color(xr_shader_property(shading->pass->shader, name))) {
        /* Only this shader says that it is a colour. */
        xr_check_color_property(loader->task, value->usage->given);
    }
    if (!value || value->kind == kind) {
        return value;
    }
    if (value->usage) {
        xr_fail(loader->task, value->place, "value-type", "the shader \"%s\" reads \"%s\" as %s",
                shading->pass->shader->name, name,
                kind == XR_VALUE_TEXTURE ? "a texture: give a path, or a stock name such as \"white\""
                                         : "numbers: give a number, a list of numbers or \"#rrggbb\"");
    }
    return NULL;
}

/* An effect's _MainTex, or in older URP its _SourceTex, is the picture so far. */
static const xr_scene_value *find_texture(xr_loader *loader, const xr_shading *shading, const char *name)
{
    if (shading->role == XRAST_ROLE_EFFECT &&
        (strcmp(name, "_MainTex") == 0 || strcmp(name, "_SourceTex") == 0)) {
        return xr_capture(loader, XR_EFFECT_TEXTURE);
    }
    const xr_scene_value *value = given_as(loader, shading, name, XR_VALUE_TEXTURE);
    return value ? value : xr_engine_texture(loader, shading, name);
}

/* For a texture NAME, Unity fills NAME_TexelSize, NAME_ST and NAME_HDR. NULL for any other uniform. They
 * are (1 / width, 1 / height, width, height), the tiling and offset, and the factors that decode its
 * colours. */
static const xr_scene_value *find_texture_detail(xr_loader *loader, const xr_shading *shading,
                                                 const char *name)
{
    if (strcmp(name, "_BlitTextureSize") == 0) {
        xr_scene_value *size = xr_copy(
            loader->task, &xr_capture(loader, XR_EFFECT_TEXTURE)->texture->texels->texel_size, sizeof *size);
        size->offset = size->count = 2; /* The width and the height alone. */
        return size;
    }
    enum { TEXEL_SIZE, TILING, HDR, NONE };
    static const char *const suffixes[] = {"_TexelSize", "_ST", "_HDR"};
    const char *suffix = strrchr(name, '_');
    const size_t detail = suffix && suffix != name ? xr_index_of(suffix, XR_WORDS(suffixes)) : NONE;
    char owner[256] = "";
    if (detail == NONE || (size_t)(suffix - name) >= sizeof owner) {
        return NULL;
    }
    memcpy(owner, name, (size_t)(suffix - name));
    const xr_scene_value *given = xr_given_value(loader->scene, shading, owner);
    if (given && given->kind != XR_VALUE_TEXTURE) {
        return NULL;
    }
    const xr_texture_use *texture = find_texture(loader, shading, owner)->texture;
    if (detail == HDR) {
        return &plain_hdr;
    }
    return detail == TILING ? &texture->tiling : &texture->texels->texel_size;
}

/* Rows are stored four wide, and a uniform takes its own width. */
static const xr_scene_value *repack(xr_loader *loader, const xr_scene_value *value,
                                    const xrast_uniform *uniform)
{
    const size_t count = value->count / 4 * uniform->columns;
    xr_spend(loader, XR_BUDGET_NUMBERS, count, value->place);
    xr_scene_value *packed = xr_numbers_value(loader->task, NULL, count);
    packed->place = value->place;
    for (size_t i = 0; i < count; i++) {
        packed->numbers[i] = value->numbers[i / uniform->columns * 4 + i % uniform->columns];
    }
    return packed;
}

/* What the user gives comes before what the engine does, except for the object's own matrices. Only the
 * engine is expected to fill a name that starts with unity_, so such a one is never reported as missing. */
static const xr_scene_value *find_numbers(xr_loader *loader, const xr_shading *shading,
                                          const xrast_uniform *uniform, const xr_scene_value *builtin)
{
    const bool places_object = builtin && builtin->scope == XR_SCOPE_OBJECT;
    const xr_scene_value *value =
        places_object ? NULL : given_as(loader, shading, uniform->name, XR_VALUE_NUMBERS);
    if (value) {
        return value->rows && uniform->columns != 4 ? repack(loader, value, uniform) : value;
    }
    if (builtin) {
        return xr_builtin_for(builtin, shading);
    }
    return xr_starts_with(uniform->name, "unity_") ? &zero
                                                   : find_texture_detail(loader, shading, uniform->name);
}

static void link_uniforms(xr_loader *loader, xr_shading *shading, const program_plan *plan)
{
    const size_t count = xrast_program_uniform_count(shading->program);
    xr_spend(loader, XR_BUDGET_UNIFORMS, count, shading->material->place);
    shading->values = XR_NEW_ARRAY(loader->task, const xr_scene_value *, count);
    for (size_t i = 0; i < count; i++) {
        const xrast_uniform *uniform = xrast_program_uniform(shading->program, i);
        shading->values[i] = uniform->kind == XRAST_UNIFORM_NUMBERS
                                 ? find_numbers(loader, shading, uniform, plan->builtins[i])
                                 : find_texture(loader, shading, uniform->name);
    }
}

void xr_plan_shading(xr_loader *loader, const xr_render_pass *render_pass, xr_shading *shading)
{
    xrast_scene *scene = loader->scene;
    xr_spend(loader, XR_BUDGET_SHADINGS, 1, shading->material->place);
    shading->role = render_pass->role;
    if (shading->pass->kind == XR_PASS_GRAB) {
        const char *name = shading->pass->grab_texture;
        shading->grab = xr_capture(loader, name ? name : XR_GRAB_TEXTURE)->texture->texels;
        return;
    }
    if (!render_pass->replacement && shading->pass->shader != shading->material->shader) {
        shading->last_resort = xr_shader_defaults(loader, shading->pass->shader);
    }
    for (const xr_material *each = shading->material; each && each->index != SIZE_MAX; each = each->base) {
        loader->material_plans[each->index].drawn = true;
        loader->material_plans[each->index].shaded |=
            !render_pass->replacement && render_pass->event != XR_EVENT_DEPTH;
    }
    shading->settings = edited_settings(loader, render_pass, shading);
    bool animated = false;
    shading->state = resolve_state(loader->task, &(const lookup){scene, shading, loader, NULL, &animated});
    if (animated) {
        XR_PUSH(loader->task, scene->animated_shadings, shading);
        shading->animated = (uint32_t)scene->animated_shadings.count;
    }
    link_uniforms(loader, shading, compile(loader, render_pass, shading));
}
