/* Decides which passes a render pass draws for each material. */
#include "base/text.h"
#include "unity/pipeline/shading.h"

static const xr_technique *own_technique(xr_loader *loader, const xr_material *material)
{
    return xr_shader_choose(loader->task, material->shader, loader->scene->pipeline);
}

static void take_queue(xr_loader *loader, const xr_material *material, xr_pass_list *look)
{
    const xr_material *setter = material;
    while (setter && !setter->queue_place.source) {
        setter = setter->base;
    }
    if (setter) {
        look->queue = setter->queue;
        look->queue_place = setter->queue_place;
        return;
    }
    const xr_subshader *subshader = own_technique(loader, material)->subshader;
    const xr_tag *tag = xr_tags_find(&subshader->tags, "Queue");
    look->queue = subshader->queue;
    look->queue_place = tag ? tag->place : XR_NOWHERE;
}

/* NULL if neither the material nor its shader has the tag. */
static const char *tag_value(xr_loader *loader, const xr_material *material, const char *key)
{
    const xr_json *tags = xr_json_get(material->json, "tags");
    xr_spend(loader, XR_BUDGET_UNIFORMS, tags ? tags->count : 0, xr_json_place(tags));
    for (size_t i = 0; tags && i < tags->count; i++) {
        if (xr_equal_ignoring_case(xr_json_key_at(tags, i)->string, key)) {
            return xr_json_value_at(tags, i)->string;
        }
    }
    const xr_tag *tag = xr_tags_find(&own_technique(loader, material)->subshader->tags, key);
    return tag ? tag->value : NULL;
}

static void choose_replacement(xr_loader *loader, const xr_render_pass *render_pass,
                               const xr_material *material, xr_pass_list *look)
{
    const xr_pipeline pipeline = loader->scene->pipeline;
    if (!*render_pass->tag) {
        look->technique = xr_shader_choose(loader->task, render_pass->replacement, pipeline);
        return;
    }
    const char *value = tag_value(loader, material, render_pass->tag);
    look->technique = value ? xr_shader_choose_tagged(loader->task, render_pass->replacement, pipeline,
                                                      render_pass->tag, value)
                            : NULL;
    look->absence = look->technique ? XR_ABSENCE_NONE : value ? XR_ABSENCE_TAG_UNMATCHED : XR_ABSENCE_NO_TAG;
}

static bool has_further_light(const xrast_scene *scene, xr_light_type type)
{
    for (size_t i = 1; i < scene->lights.count; i++) {
        if (scene->lights.items[i].type == type) {
            return true;
        }
    }
    return false;
}

static bool is_listed(const xr_json *name, struct xr_drawn_pass drawn)
{
    return xr_json_is(name, XR_JSON_STRING) ? xr_pass_is_named(drawn.pass, drawn.index, name->string)
                                            : name->number == drawn.index;
}

static void check_listed_passes(xr_task *task, xr_items names, const xr_technique *technique)
{
    for (size_t i = 0; i < names.count; i++) {
        size_t pass = 0;
        while (pass < technique->offered.count &&
               !is_listed(&names.items[i], technique->offered.items[pass])) {
            pass++;
        }
        if (pass == technique->offered.count) {
            xr_fail(task, xr_json_place(&names.items[i]), "unknown-pass",
                    "the shader \"%s\" has no such pass; passes count from 0",
                    technique->subshader->shader->name);
        }
    }
}

/* `chosen` is a material's "passes", or NULL for all. */
static bool is_chosen(const xr_json *chosen, struct xr_drawn_pass drawn)
{
    for (size_t i = 0; chosen && i < chosen->count; i++) {
        if (is_listed(&chosen->items[i], drawn)) {
            return true;
        }
    }
    return !chosen;
}

static void add_pass(xr_loader *loader, xr_pass_list *look, const xr_material *material,
                     struct xr_drawn_pass drawn)
{
    const bool per_light = drawn.pass->light_mode == XR_LIGHT_MODE_FORWARD_ADD;
    for (xr_light_type type = XR_LIGHT_DIRECTIONAL; type <= XR_LIGHT_POINT; type++) {
        if (per_light ? has_further_light(loader->scene, type) : type == XR_LIGHT_DIRECTIONAL) {
            look->shadings[look->shading_count++] = (xr_shading){
                .pass = drawn.pass, .pass_index = drawn.index, .light_type = type, .material = material};
        }
    }
}

static void add_passes(xr_loader *loader, const xr_render_pass *render_pass, const xr_material *material,
                       xr_pass_list *look)
{
    const xr_technique *technique = look->technique;
    const xr_json *chosen = render_pass->replacement ? NULL : xr_json_get(material->json, "passes");
    const xr_drawn_passes *passes = chosen ? &technique->offered : &technique->passes;
    xr_spend(loader, XR_BUDGET_UNIFORMS, chosen ? chosen->count * passes->count : 0, xr_json_place(chosen));
    check_listed_passes(loader->task, xr_one_or_more(chosen), technique);
    const size_t most_per_pass = loader->scene->lights.count > 2 ? 2 : 1;
    look->shadings = XR_NEW_ARRAY(loader->task, xr_shading, passes->count * most_per_pass);
    for (size_t i = 0; i < passes->count; i++) {
        if (is_chosen(chosen, passes->items[i])) {
            add_pass(loader, look, material, passes->items[i]);
        }
    }
}

/* Its index in the SubShader that holds it, which may be a Fallback's. */
static uint32_t index_in_shader(const xr_pass *pass)
{
    for (size_t i = 0; i < pass->shader->subshaders.count; i++) {
        const xr_subshader *subshader = &pass->shader->subshaders.items[i];
        for (uint32_t index = 0; index < subshader->passes.count; index++) {
            if (&subshader->passes.items[index] == pass) {
                return index;
            }
        }
    }
    return 0;
}

static void add_depth_pass(xr_loader *loader, const xr_material *material, xr_pass_list *look)
{
    const xr_pass *pass = xr_shader_depth_pass(loader->task, material->shader, loader->scene->pipeline);
    if (!pass) {
        look->absence = XR_ABSENCE_NO_DEPTH_PASS;
        return;
    }
    look->technique = own_technique(loader, material);
    look->shadings = XR_NEW(loader->task, xr_shading);
    add_pass(loader, look, material, (struct xr_drawn_pass){pass, index_in_shader(pass)});
}

static void add_shadings(xr_loader *loader, const xr_render_pass *render_pass, const xr_material *material,
                         xr_pass_list *look)
{
    if (render_pass->event == XR_EVENT_DEPTH && look->queue > XR_LAST_OPAQUE_QUEUE) {
        look->absence = XR_ABSENCE_TRANSPARENT;
    } else if (render_pass->role == XRAST_ROLE_DEPTH) {
        add_depth_pass(loader, material, look);
    } else {
        if (render_pass->replacement) {
            choose_replacement(loader, render_pass, material, look);
        } else {
            look->technique = own_technique(loader, material);
        }
        if (look->technique) {
            add_passes(loader, render_pass, material, look);
        }
    }
    for (size_t i = 0; i < look->shading_count; i++) {
        xr_shading_prepare(loader, render_pass, &look->shadings[i]);
    }
}

/* `overriding` is the look of the render pass's own material, if it has one. NULL if the queue is not the
 * render pass's.
 */
static const xr_pass_list *make_look(xr_loader *loader, const xr_render_pass *render_pass,
                                     const xr_material *material, const xr_pass_list *overriding)
{
    xr_pass_list look = overriding ? *overriding : (xr_pass_list){0};
    take_queue(loader, material, &look);
    if (look.queue < render_pass->first_queue || look.queue > render_pass->last_queue) {
        return NULL;
    }
    if (!overriding) {
        add_shadings(loader, render_pass, material, &look);
    }
    xr_spend(loader, XR_BUDGET_UNIFORMS, sizeof look / sizeof(xr_scene_value *),
             xr_json_place(material->json));
    return xr_copy(loader->task, &look, sizeof look);
}

static const xr_pass_list *look_of(xr_loader *loader, const xr_render_pass *render_pass,
                                   xr_material *material, const xr_pass_list *overriding)
{
    if (render_pass->role == XRAST_ROLE_OBJECT && !render_pass->replacement) {
        material->own_look =
            material->own_look ? material->own_look : make_look(loader, render_pass, material, NULL);
        return material->own_look;
    }
    if (material->last_render_pass != render_pass) {
        material->last_render_pass = render_pass;
        material->last_look = make_look(loader, render_pass, material, overriding);
    }
    return material->last_look;
}

void xr_render_pass_fill(xr_loader *loader, xr_render_pass *render_pass, const xr_part *parts, size_t count)
{
    xr_pass_list overriding = {0};
    if (render_pass->material) {
        add_shadings(loader, render_pass, render_pass->material, &overriding);
    }
    xr_spend(loader, XR_BUDGET_VISITS, count, xr_json_place(render_pass->json));
    for (size_t i = 0; i < count; i++) {
        const xr_pass_list *look =
            parts[i].object->layer & render_pass->layers
                ? look_of(loader, render_pass, parts[i].material, render_pass->material ? &overriding : NULL)
                : NULL;
        if (look) {
            XR_PUSH(loader->task, render_pass->entries, (xr_draw_item){&parts[i], .passes = look});
        }
    }
}
