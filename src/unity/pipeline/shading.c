/* One pass with one material: its state, and the variant of its program. */
#include "unity/pipeline/shading.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

typedef struct lookup {
    const xrast_scene *scene;
    const xr_shading *shading;
    const xr_pose *pose; /* NULL while loading, when the values that are read count as used. */
    bool *read_animated;
} lookup;

static bool find_property(const void *user, const char *name, xr_property_value *found)
{
    const lookup *from = user;
    const xr_scene_value *value =
        (from->pose ? xr_find_value : xr_given_value)(from->scene, from->shading, name);
    if (!value) {
        return false;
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

static xrast_state resolve_state(xr_task *task, const lookup *from)
{
    const xrast_draw_role role = from->shading->role;
    xrast_state state =
        xr_state_resolve(task, from->shading->settings, (xr_property_lookup){find_property, from});
    state.blend.srgb = from->scene->linear && role != XRAST_ROLE_DEPTH_NORMALS;
    if (role == XRAST_ROLE_DEPTH) {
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
    return resolve_state(task, &(const lookup){scene, shading, pose, &(bool){false}});
}

bool xr_shading_takes_light(const xrast_scene *scene, const xr_shading *shading, size_t light)
{
    if (shading->pass->light_mode != XR_LIGHT_MODE_FORWARD_ADD) {
        return light == 0;
    }
    return light > 0 && scene->lights.items[light].type == shading->light_type;
}

bool xr_pass_is_named(const xr_pass *pass, uint32_t index, const char *name)
{
    const bool is_index = *name && !name[strspn(name, "0123456789")];
    return is_index ? strtoull(name, NULL, 10) == index
                    : pass->name && xr_equal_ignoring_case(pass->name, name);
}

bool xr_passes_read(const xr_pass_list *look, const char *uniform)
{
    for (size_t i = 0; i < look->shading_count; i++) {
        const xrast_program *program = look->shadings[i].program;
        for (size_t j = 0; program && j < xrast_program_uniform_count(program); j++) {
            if (strcmp(xrast_program_uniform(program, j)->name, uniform) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void overlay(xr_pass_state *state, const xr_pass_state *changes)
{
    for (size_t field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        if (changes->settings[field].place.source) {
            state->settings[field] = changes->settings[field];
        }
    }
}

/* `edited` starts as NULL, and becomes a copy of the pass's state at the first edit that applies. */
static void apply_edits(xr_loader *loader, const xr_shading *shading, const xr_state_edits *edits,
                        xr_pass_state **edited)
{
    for (size_t i = 0; i < edits->count; i++) {
        xr_state_edit *edit = edits->items[i];
        if (edit->pass && !xr_pass_is_named(shading->pass, shading->pass_index, edit->pass)) {
            continue;
        }
        if (!*edited) {
            xr_spend(loader, XR_BUDGET_UNIFORMS, sizeof **edited / sizeof(xr_scene_value *),
                     xr_json_place(shading->material->json));
            *edited = xr_copy(loader->task, &shading->pass->state, sizeof **edited);
        }
        overlay(*edited, &edit->changes);
        edit->used = true;
    }
}

/* The chain is as long as the overrides that name one object, and no longer. */
static void apply_material_edits(xr_loader *loader, const xr_shading *shading, const xr_material *material,
                                 xr_pass_state **edited)
{
    if (material->base) {
        apply_material_edits(loader, shading, material->base, edited);
    }
    apply_edits(loader, shading, &material->edits, edited);
}

static const xr_pass_state *edited_settings(xr_loader *loader, const xr_render_pass *render_pass,
                                            const xr_shading *shading)
{
    xr_pass_state *edited = NULL;
    if (!render_pass->replacement && render_pass->role != XRAST_ROLE_DEPTH) {
        apply_material_edits(loader, shading, shading->material, &edited);
    }
    apply_edits(loader, shading, &render_pass->edits, &edited);
    return edited ? edited : &shading->pass->state;
}

static void add_keywords(xr_loader *loader, const xr_strings *keywords)
{
    for (size_t i = 0; i < keywords->count; i++) {
        XR_PUSH(loader->task, loader->variant_keywords, keywords->items[i]);
    }
}

static const xrast_program *compile(xr_loader *loader, const xr_shading *shading)
{
    const xrast_scene *scene = loader->scene;
    loader->variant_keywords.count = 0;
    add_keywords(loader, &loader->keywords);
    add_keywords(loader, &shading->material->keywords);
    xr_spend(loader, XR_BUDGET_UNIFORMS, loader->variant_keywords.count,
             xr_json_place(shading->material->json));
    const xr_variant variant = {
        .pipeline = scene->pipeline,
        .linear = scene->linear,
        .point_light = shading->light_type == XR_LIGHT_POINT,
        .keywords = loader->variant_keywords.items,
        .keyword_count = loader->variant_keywords.count,
        .material_shader = shading->material->shader,
        .properties = {find_property, &(const lookup){scene, shading, NULL, &(bool){false}}},
        .state = shading->settings,
    };
    return xr_pass_program(loader->task, shading->pass, &variant);
}

void xr_shading_prepare(xr_loader *loader, const xr_render_pass *render_pass, xr_shading *shading)
{
    xr_spend(loader, XR_BUDGET_SHADINGS, 1, xr_json_place(shading->material->json));
    if (shading->pass->kind == XR_PASS_GRAB) {
        const char *name = shading->pass->grab_texture;
        shading->grab = xr_capture(loader, name ? name : XR_GRAB_TEXTURE)->texture->texels;
        return;
    }
    if (!render_pass->replacement && shading->pass->shader != shading->material->shader) {
        shading->last_resort = xr_shader_defaults(loader, shading->pass->shader);
    }
    shading->settings = edited_settings(loader, render_pass, shading);
    shading->role = render_pass->role;
    bool animated = false;
    shading->state = resolve_state(loader->task, &(const lookup){loader->scene, shading, NULL, &animated});
    if (animated) {
        XR_PUSH(loader->task, loader->scene->animated_shadings, shading);
        shading->animated = (uint32_t)loader->scene->animated_shadings.count;
    }
    shading->program = compile(loader, shading);
    xr_shading_link(loader, shading);
}
