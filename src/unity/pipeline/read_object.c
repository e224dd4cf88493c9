/* Objects: their meshes, materials, layers and parents. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

#define DEFAULT_LAYER "Default"

static xr_items object_list(const xr_loader *loader)
{
    return xr_read_list(loader->task, loader->scene->json, "objects");
}

void xr_request_object_models(xr_loader *loader)
{
    const xr_items objects = object_list(loader);
    xr_spend(loader, XR_BUDGET_OBJECTS, objects.count,
             xr_json_place(xr_json_get(loader->scene->json, "objects")));
    for (size_t i = 0; i < objects.count; i++) {
        const xr_json *mesh =
            xr_json_get(xr_check_keys(loader->task, &objects.items[i], XR_KEYS_OBJECT), "mesh");
        if (mesh) {
            xr_request_model(loader, mesh);
        }
    }
}

static uint64_t layer_bit(xr_loader *loader, const char *name, xr_place place)
{
    const uint64_t *known = xr_map_get_name(&loader->layers.map, name);
    if (known) {
        return *known;
    }
    xr_spend(loader, XR_BUDGET_LAYERS, 1, place);
    const uint64_t bit = (uint64_t)1 << loader->layers.names.count;
    xr_catalog_add(loader->task, &loader->layers, name, xr_copy(loader->task, &bit, sizeof bit));
    return bit;
}

uint64_t xr_read_layers(xr_loader *loader, const xr_json *object)
{
    const xr_json *json = xr_json_get(object, "layers");
    const xr_items names = xr_one_or_more(json);
    uint64_t layers = json ? 0 : XR_ALL_LAYERS;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = xr_json_string(loader->task, &names.items[i], "layers");
        const uint64_t *bit = xr_map_get_name(&loader->layers.map, name);
        if (bit) {
            layers |= *bit;
            continue;
        }
        const char *advice =
            xr_suggestion(loader->task, name, loader->layers.names.items, loader->layers.names.count);
        xr_report(loader->task->diagnostics, *advice ? XRAST_SEVERITY_WARNING : XRAST_SEVERITY_NOTE,
                  xr_json_place(&names.items[i]), "empty-layer", "no object is on the layer \"%s\"%s", name,
                  advice);
    }
    return layers;
}

static bool has_own_properties(const xr_json *json)
{
    const xr_items keyframes = xr_one_or_more(xr_json_get(json, "keyframes"));
    for (size_t i = 0; i < keyframes.count; i++) {
        if (xr_json_get(&keyframes.items[i], "properties")) {
            return true;
        }
    }
    return xr_json_get(json, "properties") != NULL;
}

/* Gives the parts from `first` on their own copies of their materials, with the object's properties. */
static void apply_own_properties(xr_loader *loader, const xr_object *object, size_t first)
{
    for (size_t i = first; i < loader->scene->parts.count; i++) {
        xr_part *part = &loader->scene->parts.items[i];
        part->material = xr_material_derive(loader, part->material, xr_json_place(object->json));
        xr_read_values(loader, object->json, "properties", part->material);
    }
}

static void add_part(xr_loader *loader, const xr_object *object, xr_material *material, size_t first,
                     size_t count)
{
    if (count > 0) {
        xr_spend(loader, XR_BUDGET_PARTS, 1, xr_json_place(object->json));
        XR_PUSH(loader->task, loader->scene->parts,
                (xr_part){object, material, (uint32_t)first, (uint32_t)count});
    }
}

/* As in Unity, materials go to the submeshes in turn, and those left over draw the last submesh again. Where
 * they run out, the last one covers the rest. */
static void add_listed_parts(xr_loader *loader, const xr_object *object, xr_items materials)
{
    const size_t meshes = object->geometry->mesh_count;
    for (size_t i = 0; i < materials.count; i++) {
        xr_material *material = xr_read_material_use(loader, &materials.items[i], object->name);
        const size_t first = i < meshes ? i : meshes - 1;
        add_part(loader, object, material, first,
                 meshes == 0               ? 0
                 : i + 1 < materials.count ? 1
                                           : meshes - first);
    }
}

static void check_submesh_names(xr_task *task, const xr_model *model, const xr_json *by_name)
{
    xr_task scratch = xr_task_scratch(task);
    xr_catalog names = {0};
    for (size_t i = 0; i < model->submesh_count; i++) {
        xr_catalog_add(&scratch, &names, model->submeshes[i].material->name, &names);
    }
    for (size_t i = 0; i < by_name->count; i++) {
        xr_catalog_require(&scratch, &names, xr_json_key_at(by_name, i), "submesh");
    }
    xr_arena_destroy(scratch.arena);
}

/* `by_name` may be NULL. Submeshes that it leaves out keep the model's own material. */
static void add_named_parts(xr_loader *loader, const xr_object *object, xr_model_asset *asset,
                            const xr_json *by_name)
{
    if (by_name) {
        check_submesh_names(loader->task, asset->model, by_name);
    }
    for (size_t i = 0; i < asset->model->submesh_count; i++) {
        const xr_json *given = xr_json_get(by_name, asset->model->submeshes[i].material->name);
        add_part(loader, object,
                 given ? xr_read_material_use(loader, given, object->name)
                       : xr_model_material_at(loader, asset, i),
                 i, 1);
    }
}

static void read_parts(xr_loader *loader, const xr_object *object, xr_model_asset *asset)
{
    const xr_json *one = xr_json_get(object->json, "material");
    const xr_json *many = xr_json_get(object->json, "materials");
    const size_t first = loader->scene->parts.count;
    if (one && many) {
        xr_fail(loader->task, xr_json_place(many), "conflicting-keys",
                "give \"material\" or \"materials\", not both");
    }
    const xr_items listed = xr_one_or_more(xr_json_is(many, XR_JSON_OBJECT) ? NULL : one ? one : many);
    if (listed.count) {
        add_listed_parts(loader, object, listed);
    } else {
        add_named_parts(loader, object, asset, xr_json_is(many, XR_JSON_OBJECT) ? many : NULL);
    }
    const xr_items overlays = xr_one_or_more(xr_json_get(object->json, "overlay"));
    for (size_t i = 0; i < overlays.count; i++) {
        add_part(loader, object, xr_read_material_use(loader, &overlays.items[i], object->name), 0,
                 object->geometry->mesh_count);
    }
    if (has_own_properties(object->json)) {
        apply_own_properties(loader, object, first);
    }
}

static void check_group(xr_task *task, const xr_json *json)
{
    static const char *const keys[] = {"material", "materials", "overlay", "properties", "animation", "fit"};
    for (size_t i = 0; i < XR_COUNT(keys); i++) {
        if (xr_json_get(json, keys[i])) {
            xr_fail(task, xr_json_place(json), "missing-key", "an object with \"%s\" needs a \"mesh\"",
                    keys[i]);
        }
    }
}

/* Centres the bounds and scales their longest side to `size`. */
static xr_mat4 fit_matrix(xr_bounds bounds, double size)
{
    const xr_vec3 sides = xr_vec3_subtract(bounds.max, bounds.min);
    const double longest = fmax(sides.x, fmax(sides.y, sides.z));
    const double scale = longest > 0 ? size / longest : 1;
    return xr_mat4_trs(xr_vec3_scale(xr_bounds_center(bounds), -scale), &XR_MAT4_IDENTITY,
                       (xr_vec3){scale, scale, scale});
}

static void read_object(xr_loader *loader, const xr_json *json, size_t index)
{
    xr_task *task = loader->task;
    xr_object *object = &loader->scene->objects.items[index];
    const xr_json *mesh = xr_json_get(json, "mesh");
    object->json = json;
    object->place = xr_json_place(json);
    object->name = xr_json_get_string(task, json, "name", mesh ? mesh->string : "group");
    object->layer =
        layer_bit(loader, xr_json_get_string(task, json, "layer", DEFAULT_LAYER), xr_json_place(json));
    xr_catalog_add(task, &loader->objects, object->name, object);
    xr_check_keyframes(loader, json, XR_KEYS_OBJECT_KEYFRAME);
    if (mesh) {
        xr_model_asset *asset = xr_request_model(loader, mesh);
        object->geometry = xr_read_geometry(loader, asset, xr_json_get(json, "animation"));
        read_parts(loader, object, asset);
    } else {
        check_group(task, json);
    }
    const double size = xr_read_positive(task, json, "fit", 0);
    const xr_mat4 fit = mesh && size > 0 ? fit_matrix(object->geometry->bounds, size) : XR_MAT4_IDENTITY;
    xr_read_node(loader, json, xr_transform_default(), size > 0 ? &fit : NULL, &object->node);
}

typedef enum order_mark { UNSEEN, ON_PATH, PLACED } order_mark;

typedef struct family_link {
    struct family_link *parent, *child; /* `child` is the way back down while placing. */
    xr_object *object;
    order_mark mark;
    bool has_namesake;
} family_link;

static family_link *link_of(const xr_loader *loader, family_link *links, const xr_object *object)
{
    return &links[object - loader->scene->objects.items];
}

static void link_parents(xr_loader *loader, family_link *links)
{
    const xrast_scene *scene = loader->scene;
    for (size_t i = 0; i < scene->objects.count; i++) {
        links[i].object = &scene->objects.items[i];
        const xr_object *first = xr_map_get_name(&loader->objects.map, links[i].object->name);
        link_of(loader, links, first)->has_namesake = first != links[i].object;
    }
    for (size_t i = 0; i < scene->objects.count; i++) {
        const xr_json *name = xr_json_get(links[i].object->json, "parent");
        if (!name) {
            continue;
        }
        links[i].parent =
            link_of(loader, links, xr_catalog_require(loader->task, &loader->objects, name, "object"));
        if (links[i].parent->has_namesake) {
            xr_fail(loader->task, xr_json_place(name), "ambiguous-name",
                    "several objects are named \"%s\"; give the parent a name of its own", name->string);
        }
        xr_node_motion(loader->task, &links[i].object->node)->parent = &links[i].parent->object->node;
    }
}

/* Adds the object to the moving nodes after its ancestors, without recursion. */
static void place_after_ancestors(xr_loader *loader, family_link *link)
{
    family_link *top = NULL;
    for (; link && link->mark == UNSEEN; top = link, link = link->parent) {
        link->mark = ON_PATH;
        link->child = top;
    }
    if (link && link->mark == ON_PATH) {
        xr_fail(loader->task, xr_json_place(xr_json_get(link->object->json, "parent")), "parent-cycle",
                "\"%s\" is its own ancestor", link->object->name);
    }
    for (; top; top = top->child) {
        top->mark = PLACED;
        xr_keep_if_moving(loader, &top->object->node);
    }
}

void xr_read_objects(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    const xr_items objects = object_list(loader);
    XR_RESERVE(loader->task, scene->objects, objects.count);
    XR_RESERVE(loader->task, scene->parts, objects.count);
    scene->objects.count = scene->info.object_count = objects.count;
    layer_bit(loader, DEFAULT_LAYER, XR_NOWHERE);
    for (size_t i = 0; i < objects.count; i++) {
        read_object(loader, &objects.items[i], i);
    }
    xr_task scratch = xr_task_scratch(loader->task);
    family_link *links = XR_NEW_ARRAY(&scratch, family_link, objects.count);
    link_parents(loader, links);
    for (size_t i = 0; i < objects.count; i++) {
        place_after_ancestors(loader, &links[i]);
    }
    xr_arena_destroy(scratch.arena);
}
