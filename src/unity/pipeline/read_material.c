/* Materials: those that the scene writes, each object's own copies, and those that a model brings. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "unity/pipeline/loader.h"

enum { LAST_QUEUE = INT16_MAX };

const xr_shader *xr_read_shader(xr_loader *loader, const xr_json *name)
{
    static const char *const own[] = {"lit", "unlit", "state"};
    xr_task *task = loader->task;
    const char *text = xr_json_path(task, name, "shader");
    const xr_shader *shader = xr_map_get_name(&loader->shaders, text);
    if (shader) {
        return shader;
    }
    shader = xr_path_has_extension(text, ".shader")
                 ? NULL
                 : xr_shader_load_stock(task, loader->scene->shaders, text);
    if (!shader && !strchr(text, '.')) {
        xr_fail(task, xr_json_place(name), "unknown-shader",
                "\"%s\" is neither a stock shader (lit, unlit, state) nor the path of a .shader file%s", text,
                xr_suggestion(task, text, own, XR_COUNT(own)));
    }
    if (!shader) {
        shader = xr_shader_load(task, loader->scene->shaders, xr_find_file(loader, name, "shader"),
                                xr_json_place(name));
    }
    loader->wants_urp |= xr_shader_wants_urp(shader);
    xr_map_put_name(task, &loader->shaders, text, (void *)shader);
    return shader;
}

const xr_map *xr_shader_defaults(xr_loader *loader, const xr_shader *shader)
{
    xr_map *defaults = xr_map_get(&loader->defaults, &shader, sizeof shader);
    if (defaults) {
        return defaults;
    }
    defaults = XR_NEW(loader->task, xr_map);
    xr_map_put(loader->task, &loader->defaults, xr_copy(loader->task, &shader, sizeof shader), sizeof shader,
               defaults);
    for (size_t i = 0; i < shader->properties.count; i++) {
        const xr_property *property = xr_shader_property(shader, shader->properties.items[i].name);
        const double numbers[] = {property->value[0], property->value[1], property->value[2],
                                  property->value[3]};
        xr_map_put_name(loader->task, defaults, property->name,
                        property->texture ? xr_stock_texture_value(loader, property->texture)
                                          : xr_property_numbers(loader, property, numbers));
    }
    return defaults;
}

xr_material *xr_material_create(xr_loader *loader, const char *name, const xr_shader *shader, xr_place place)
{
    xr_spend(loader, XR_BUDGET_MATERIALS, 1, place);
    xr_material *material = XR_NEW(loader->task, xr_material);
    material->name = name;
    material->shader = shader;
    material->defaults = xr_shader_defaults(loader, shader);
    XR_PUSH(loader->task, loader->material_list, material);
    return material;
}

xr_material *xr_material_derive(xr_loader *loader, const xr_material *base, xr_place place)
{
    xr_material *material = xr_material_create(loader, base->name, base->shader, place);
    material->base = base;
    material->json = base->json;
    material->place = base->place;
    material->keywords = base->keywords;
    return material;
}

xr_scene_value *xr_material_value(const xr_material *material, const char *name)
{
    const xr_map *defaults = material->defaults;
    for (; material; material = material->base) {
        xr_scene_value *value = xr_map_get_name(&material->values, name);
        if (value) {
            return value;
        }
    }
    return xr_map_get_name(defaults, name);
}

void xr_read_queue(xr_task *task, const xr_json *json, xr_material *material)
{
    if (!xr_json_is(json, XR_JSON_STRING)) {
        material->queue = (int32_t)xr_json_integer(task, json, "queue", -1, LAST_QUEUE);
        material->queue_place = material->queue < 0 ? XR_NOWHERE : xr_json_place(json);
        return;
    }
    if (!xr_queue_parse(json->string, &material->queue)) {
        static const char *const names[] = {"Background", "Geometry", "AlphaTest", "Transparent", "Overlay"};
        const char *word = xr_string_slice(task, json->string, strcspn(json->string, "+- "));
        xr_fail(task, xr_json_place(json), "unknown-queue",
                "\"%s\" is no queue: give a number, or a name such as \"Geometry+1\"%s", json->string,
                xr_suggestion(task, word, names, XR_COUNT(names)));
    }
    material->queue_place = xr_json_place(json);
}

typedef struct edit_text {
    const char *commands;
    xr_pass_state *state;
} edit_text;

static void parse_commands(xr_task *task, void *data)
{
    const edit_text *text = data;
    xr_state_apply_text(task, text->state, "state", text->commands);
}

xr_state_edit *xr_parse_state_edit(xr_task *task, const char *commands, xr_place place)
{
    xr_state_edit *edit = XR_NEW(task, xr_state_edit);
    xrast_diagnostics *found = xr_make_diagnostics(task);
    const bool parsed =
        xr_task_run(task->arena, found, parse_commands, &(edit_text){commands, &edit->changes});
    for (size_t i = 0; i < xrast_diagnostics_count(found); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(found, i);
        xr_report(task->diagnostics, entry->severity, place, entry->id, "%s", entry->message);
    }
    if (!parsed) {
        xr_abandon(task);
    }
    for (size_t field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        xr_setting *setting = &edit->changes.settings[field];
        setting->place = setting->place.source ? place : XR_NOWHERE;
    }
    return edit;
}

void xr_read_state(xr_task *task, const xr_json *object, xr_state_edits *edits)
{
    const xr_json *state = xr_json_get_typed(task, object, "state", XR_JSON_STRING);
    if (state) {
        XR_PUSH(task, *edits, xr_parse_state_edit(task, state->string, xr_json_place(state)));
    }
}

static void check_tags_and_passes(xr_task *task, const xr_json *json)
{
    const xr_json *tags = xr_json_get_typed(task, json, "tags", XR_JSON_OBJECT);
    for (size_t i = 0; tags && i < tags->count; i++) {
        const xr_json *key = xr_json_key_at(tags, i);
        xr_json_string(task, xr_json_value_at(tags, i), key->string);
        if (xr_equal_ignoring_case(key->string, "Queue")) {
            xr_fail(task, xr_json_place(key), "queue-in-tags",
                    "a material sets its queue with \"queue\", not with a tag");
        }
    }
    const xr_items passes = xr_read_list(task, json, "passes");
    for (size_t i = 0; i < passes.count; i++) {
        xr_read_pass_name(task, &passes.items[i], "passes");
    }
}

static xr_material *read_material(xr_loader *loader, const xr_json *json, const char *name)
{
    xr_task *task = loader->task;
    const xr_json *shader = xr_json_get(xr_check_keys(task, json, XR_KEYS_MATERIAL), "shader");
    xr_material *material = xr_material_create(
        loader, name,
        shader ? xr_read_shader(loader, shader) : xr_shader_load_stock(task, loader->scene->shaders, "lit"),
        xr_json_place(json));
    material->json = json;
    material->place = xr_json_place(json);
    const xr_json *queue = xr_json_get(json, "queue");
    if (queue) {
        xr_read_queue(task, queue, material);
    }
    check_tags_and_passes(task, json);
    xr_read_strings(task, json, "keywords", &material->keywords);
    xr_read_state(task, json, &material->edits);
    xr_check_keyframes(loader, json, XR_KEYS_MATERIAL_KEYFRAME);
    xr_read_values(loader, json, "properties", material);
    return material;
}

void xr_read_materials(xr_loader *loader)
{
    const xr_json *materials =
        xr_json_get_typed(loader->task, loader->scene->json, "materials", XR_JSON_OBJECT);
    for (size_t i = 0; materials && i < materials->count; i++) {
        const char *name = xr_json_key_at(materials, i)->string;
        xr_catalog_add(loader->task, &loader->materials, name,
                       read_material(loader, xr_json_value_at(materials, i), name));
    }
}

xr_material *xr_read_material_use(xr_loader *loader, const xr_json *json, const char *owner)
{
    if (xr_json_is(json, XR_JSON_OBJECT)) {
        return read_material(loader, json, owner);
    }
    return xr_catalog_require(loader->task, &loader->materials, json, "material");
}

void xr_material_set_numbers(xr_loader *loader, xr_material *material, const char *listed,
                             const double numbers[4])
{
    xr_map_put_name(loader->task, &material->values, listed,
                    xr_property_numbers(loader, xr_shader_property(material->shader, listed), numbers));
}

static xr_material *material_of_model(xr_loader *loader, const xr_model_material *from, xr_place place)
{
    static const char *const shaders[] = {
        [XR_ALPHA_OPAQUE] = "lit", [XR_ALPHA_CUTOUT] = "lit-cutout", [XR_ALPHA_BLEND] = "lit-transparent"};
    const xr_shader *shader =
        xr_shader_load_stock(loader->task, loader->scene->shaders, shaders[from->alpha_mode]);
    const char *name = *from->name ? xr_string_copy(loader->task, from->name) : "default";
    xr_material *material = xr_material_create(loader, name, shader, place);
    xr_material_set_numbers(loader, material, "_Color", from->color);
    if (from->texture) {
        xr_map_put_name(loader->task, &material->values, "_MainTex",
                        xr_model_texture_value(loader, from->texture, place));
    }
    if (from->alpha_mode == XR_ALPHA_CUTOUT) {
        xr_material_set_numbers(loader, material, "_Cutoff", (const double[4]){from->alpha_cutoff});
    }
    if (from->double_sided) {
        XR_PUSH(loader->task, material->edits, xr_parse_state_edit(loader->task, "Cull Off", place));
    }
    return material;
}

xr_material *xr_model_material_at(xr_loader *loader, xr_model_asset *asset, size_t submesh)
{
    if (!asset->materials) {
        asset->materials = XR_NEW_ARRAY(loader->task, xr_material *, asset->model->submesh_count);
    }
    if (!asset->materials[submesh]) {
        asset->materials[submesh] =
            material_of_model(loader, asset->model->submeshes[submesh].material, asset->place);
    }
    return asset->materials[submesh];
}
