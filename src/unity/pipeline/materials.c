/* Materials: those of the description, each object's own copies, and those that a model brings. */
#include <string.h>

#include "base/path.h"
#include "base/trig.h"
#include "unity/pipeline/loader.h"

/* Shaders. */

extern const xr_memory_file xr_pipeline_files[];

const xr_shader *xr_own_shader(xr_loader *loader, const char *file)
{
    const char *path = xr_format(loader->task, "<xrast>/%s", file);
    const xr_shader **shader =
        xr_map_slot_name(loader->keeper, &loader->assets->own_shaders, path, sizeof(xr_shader *));
    if (!*shader) {
        *shader = xr_shader_load_text(loader->task, loader->scene->shaders, path,
                                      xr_memory_file_find(xr_pipeline_files, file)->bytes);
    }
    return *shader;
}

/* A name is a stock shader's, or else a path. One without a dot is taken for a misspelt stock name. */
static const xr_shader *find_shader(xr_loader *loader, xr_placed_text name)
{
    static const char *const own[] = {"lit", "unlit", "state"};
    xr_task *task = loader->task;
    xr_shader_library *library = loader->scene->shaders;
    const xr_shader *stock =
        xr_path_has_extension(name.text, ".shader") ? NULL : xr_shader_load_stock(task, library, name.text);
    if (!stock && !strchr(name.text, '.')) {
        xr_fail(task, name.place, "unknown-shader",
                "\"%s\" is neither a stock shader (lit, unlit, state) nor the path of a .shader file%s",
                name.text, xr_did_you_mean(task, name.text, XR_WORDS(own)));
    }
    return stock ? stock : xr_shader_load(task, library, xr_find_file(loader, name, "shader"), name.place);
}

/* Many materials name one shader, so answers are kept. A relative path starts at the file in which it is
 * written, so each such file has answers of its own. */
const xr_shader *xr_load_shader(xr_loader *loader, xr_placed_text name)
{
    xr_map *by_name = xr_map_slot(loader->keeper, &loader->assets->named_shaders, &name.place.source,
                                  sizeof(void *), sizeof *by_name);
    const xr_shader **shader = xr_map_slot_name(loader->keeper, by_name, name.text, sizeof(xr_shader *));
    if (!*shader) {
        *shader = find_shader(loader, name);
        loader->wants_urp |= xr_shader_wants_urp(*shader);
    }
    return *shader;
}

/* One whose source a program gave. Its name says where its includes are looked for. */
static const xr_shader *written_shader(xr_loader *loader, const xr_material_desc *given)
{
    const xr_source *scene = given->shader.place.source;
    const char *path = xr_path_beside(loader->task, scene ? scene->path : "", given->shader.text);
    const xr_shader *shader =
        xr_shader_load_text(loader->task, loader->scene->shaders, path, given->shader_text);
    loader->wants_urp |= xr_shader_wants_urp(shader);
    return shader;
}

/* They are made once for each shader, and shared by all its materials. */
const xr_map *xr_shader_defaults(xr_loader *loader, const xr_shader *shader)
{
    xr_task *keeper = loader->keeper;
    xr_map *defaults = xr_map_get(&loader->assets->defaults, &shader, sizeof shader);
    if (defaults) {
        return defaults;
    }
    defaults = XR_NEW(keeper, xr_map);
    for (size_t i = 0; i < shader->properties.count; i++) {
        /* Of two with one name, this finds the one that counts. */
        const xr_property *property = xr_shader_property(shader, shader->properties.items[i].name);
        const double numbers[] = {property->value[0], property->value[1], property->value[2],
                                  property->value[3]};
        xr_map_put_name(keeper, defaults, property->name,
                        property->texture
                            ? xr_stock_texture_value(loader, property->texture)
                            : xr_property_numbers(keeper, loader->scene->linear, property, numbers));
    }
    xr_map_put_copy(keeper, &loader->assets->defaults, &shader, sizeof shader, defaults);
    return defaults;
}

/* Render state. */

typedef struct state_text {
    xr_placed_text commands;
    xr_pass_state *state;
} state_text;

static void parse_commands(xr_task *task, void *data)
{
    const state_text *text = data;
    xr_state_apply_text(task, text->state, text->commands.text, text->commands.place);
}

/* The commands are a text of their own, so what is said of them is moved to the place that gave it. */
const xr_pass_state *xr_parse_state(xr_task *task, xr_placed_text commands)
{
    xr_pass_state *state = XR_NEW(task, xr_pass_state);
    xrast_diagnostics *found = xr_make_diagnostics(task);
    const bool parsed = xr_task_run(task->arena, found, parse_commands, &(state_text){commands, state});
    for (size_t i = 0; i < xrast_diagnostics_count(found); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(found, i);
        xr_report(task->diagnostics, entry->severity, commands.place, entry->id, "%s", entry->message);
    }
    xr_abandon_unless(task, parsed);
    return state;
}

const xr_state_edit *xr_state_edit_add(xr_task *task, const xr_state_edit *earlier, xr_placed_text commands)
{
    if (!commands.text) {
        return earlier;
    }
    const xr_state_edit edit = {.changes = xr_parse_state(task, commands), .earlier = earlier};
    return xr_copy(task, &edit, sizeof edit);
}

/* Materials. */

static xr_material *new_material(xr_loader *loader, xr_material first)
{
    first.defaults = xr_shader_defaults(loader, first.shader);
    return xr_copy(loader->task, &first, sizeof first);
}

static xr_material *add_material(xr_loader *loader, xr_material first, xr_place place)
{
    xr_spend(loader, XR_BUDGET_MATERIALS, 1, place);
    first.index = loader->scene->materials.count;
    xr_material *material = new_material(loader, first);
    XR_PUSH(loader->task, loader->scene->materials, material);
    return material;
}

xr_material *xr_own_material(xr_loader *loader, const char *name, const char *file)
{
    return new_material(loader,
                        (xr_material){name, .index = SIZE_MAX, .shader = xr_own_shader(loader, file)});
}

xr_material *xr_material_derive(xr_loader *loader, const xr_material *base, const xr_object *owner)
{
    return add_material(loader,
                        (xr_material){base->name, base->place, base->given, .shader = base->shader,
                                      .base = base, .owner = owner, .keywords = base->keywords},
                        owner->place);
}

void xr_material_set_numbers(xr_loader *loader, xr_material *material, const char *name,
                             const double numbers[4])
{
    const xr_property *property = xr_shader_property(material->shader, name);
    xr_map_put_name(loader->task, &material->values.map, name,
                    xr_property_numbers(loader->task, loader->scene->linear, property, numbers));
}

/* It borrows the index of the failed material, so what planning records about it counts for that one. */
const xr_material *xr_stand_in_material(xr_loader *loader, const xr_material *failed, bool is_sky)
{
    const xr_material *queued = failed->has_queue || !failed->base ? failed : failed->base;
    const xr_shader *shader =
        xr_shader_load_stock(loader->task, loader->scene->shaders, is_sky ? "Skybox/Procedural" : "lit");
    xr_material *plain = new_material(
        loader, (xr_material){failed->name, failed->place, .index = failed->index, .shader = shader,
                              .queue = queued->queue, .has_queue = queued->has_queue,
                              .queue_place = queued->queue_place});
    if (!is_sky) {
        xr_material_set_numbers(loader, plain, "_Color", (const double[]){0.6, 0.6, 0.6, 1});
    }
    return plain;
}

void xr_material_set_queue(xr_task *task, xr_material *material, const xr_queue_desc *queue)
{
    static const char *const names[] = {"Background", "Geometry", "AlphaTest", "Transparent", "Overlay"};
    material->queue = queue->number;
    material->has_queue = queue->name || queue->number >= 0;
    material->queue_place = queue->place;
    if (queue->name && !xr_queue_parse(queue->name, &material->queue)) {
        const char *word = xr_string_slice(task, queue->name, strcspn(queue->name, "+- "));
        xr_fail(task, queue->place, "unknown-queue",
                "\"%s\" is no queue: give a number, or a name such as \"Geometry+1\"%s", queue->name,
                xr_did_you_mean(task, word, XR_WORDS(names)));
    }
}

void xr_load_materials(xr_loader *loader)
{
    const xr_description *description = loader->scene->given;
    for (size_t i = 0; i < description->materials.count; i++) {
        const xr_material_desc *given = description->materials.items[i];
        const xr_shader *shader =
            given->shader_text ? written_shader(loader, given) : xr_load_shader(loader, given->shader);
        xr_material *material = add_material(
            loader,
            (xr_material){given->name, given->place, given, .shader = shader, .keywords = given->keywords},
            given->place);
        xr_material_set_queue(loader->task, material, &given->queue);
        material->edits = xr_state_edit_add(loader->task, NULL, given->state);
        xr_set_properties(loader, material, &given->properties);
    }
}

/* A model's own materials. */

/* `mapping` names the uniform that has what tiling and offset cannot say. */
static void put_texture(xr_loader *loader, xr_material *material, const char *name, const char *mapping,
                        const xr_model_texture *texture)
{
    if (texture) {
        xr_map_put_name(loader->task, &material->values.map, name, xr_model_texture_value(loader, texture));
    }
    xr_material_set_numbers(loader, material, mapping,
                            texture ? (const double[4]){texture->shear[0], texture->shear[1], texture->uv_set}
                                    : NULL);
}

static void put_model_values(xr_loader *loader, xr_material *material, const xr_model_material *from)
{
    /* _EmissionColor is [HDR], so it is not decoded as _Color is. */
    double emission[] = {0, 0, 0, 1};
    for (size_t i = 0; i < XR_COUNT(from->emission); i++) {
        emission[i] = loader->scene->linear ? xr_srgb_to_linear(from->emission[i]) : from->emission[i];
    }
    xr_material_set_numbers(loader, material, "_Color", from->color);
    xr_material_set_numbers(loader, material, "_EmissionColor", emission);
    xr_material_set_numbers(loader, material, "_VertexColors", (const double[4]){from->vertex_colors});
    xr_material_set_numbers(loader, material, "_Unlit", (const double[4]){from->unlit});
    put_texture(loader, material, "_MainTex", "_MainTex_Map", from->texture);
    put_texture(loader, material, "_EmissionMap", "_EmissionMap_Map", from->emission_texture);
    if (from->alpha_mode == XRAST_ALPHA_CUTOUT) {
        xr_material_set_numbers(loader, material, "_Cutoff", (const double[4]){from->alpha_cutoff});
    }
}

/* Whether it is more than an opaque colour, as a primitive's is not, and so needs the slower variant of its
 * shader. */
static bool is_elaborate(const xr_model_material *from)
{
    return from->texture || from->vertex_colors || from->double_sided || from->unlit || from->color[3] != 1 ||
           from->emission[0] + from->emission[1] + from->emission[2] > 0;
}

static xr_material *material_of_model(xr_loader *loader, const xr_model_material *from, xr_place place)
{
    static const char *const shaders[] = {[XRAST_ALPHA_OPAQUE] = "lit",
                                          [XRAST_ALPHA_CUTOUT] = "lit-cutout",
                                          [XRAST_ALPHA_BLEND] = "lit-transparent"};
    xr_task *task = loader->task;
    const xr_shader *shader = xr_shader_load_stock(task, loader->scene->shaders, shaders[from->alpha_mode]);
    const char *name = *from->name ? xr_string_copy(task, from->name) : "default";
    xr_material *material = add_material(loader, (xr_material){name, .shader = shader}, place);
    put_model_values(loader, material, from);
    if (is_elaborate(from)) {
        XR_PUSH(task, material->keywords, (xr_placed_text){.text = "STOCK_MODEL"});
    }
    if (from->double_sided) {
        material->edits = xr_state_edit_add(task, NULL, (xr_placed_text){"Cull Off", place});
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
